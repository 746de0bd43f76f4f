//! The common functions of the standard library.

use super::Fault;
use super::machine::Machine;
use super::memory::Memory;
use super::value::{Conversion, IntType, Value};

pub(crate) type Builtin = fn(&mut Machine, &[Value]) -> Result<Value, Fault>;

type Outcome = Result<Value, Fault>;

/// The names of `div` and its kin, which the compiler handles because their results have fields.
pub(super) const DIVISIONS: [&str; 3] = ["div", "ldiv", "lldiv"];

pub(crate) fn is_builtin(name: &str) -> bool {
    builtin(name).is_some() || magnitude(name).is_some() || DIVISIONS.contains(&name)
}

/// The type that a function such as `abs` works in.
pub(super) fn magnitude(name: &str) -> Option<Conversion> {
    Some(match name.strip_prefix("__builtin_").unwrap_or(name) {
        "abs" => Conversion::Int { bits: 32, signed: true },
        "labs" | "llabs" => Conversion::Int { bits: 64, signed: true },
        "fabsf" => Conversion::Float,
        "fabs" | "fabsl" => Conversion::Double,
        _ => return None,
    })
}

pub(crate) fn builtin(name: &str) -> Option<Builtin> {
    Some(match name.strip_prefix("__builtin_").unwrap_or(name) {
        "expect" => |_, a| Ok(at(a, 0)),
        "sqrt" | "sqrtl" => |_, a| real(a, |x, _| x.sqrt()),
        "sqrtf" => |_, a| real(a, |x, _| x.sqrt()).map(single),
        "pow" | "powl" => |_, a| real(a, f64::powf),
        "powf" => |_, a| real(a, f64::powf).map(single),
        "floor" | "floorf" => |_, a| real(a, |x, _| x.floor()),
        "ceil" | "ceilf" => |_, a| real(a, |x, _| x.ceil()),
        "round" | "roundf" => |_, a| real(a, |x, _| x.round()),
        "exp" => |_, a| real(a, |x, _| x.exp()),
        "log" => |_, a| real(a, |x, _| x.ln()),
        "log2" => |_, a| real(a, |x, _| x.log2()),
        "log10" => |_, a| real(a, |x, _| x.log10()),
        "fmod" | "fmodf" => |_, a| real(a, |x, y| x % y),
        "fmax" | "fmaxf" => |_, a| real(a, f64::max),
        "fmin" | "fminf" => |_, a| real(a, f64::min),
        "isalnum" => |_, a| class(a, u8::is_ascii_alphanumeric),
        "isalpha" => |_, a| class(a, u8::is_ascii_alphabetic),
        "isdigit" => |_, a| class(a, u8::is_ascii_digit),
        "isxdigit" => |_, a| class(a, u8::is_ascii_hexdigit),
        "islower" => |_, a| class(a, u8::is_ascii_lowercase),
        "isupper" => |_, a| class(a, u8::is_ascii_uppercase),
        "ispunct" => |_, a| class(a, u8::is_ascii_punctuation),
        "isprint" => |_, a| class(a, |c| (b' '..=b'~').contains(c)),
        "isblank" => |_, a| class(a, |c| b" \t".contains(c)),
        "isspace" => |_, a| class(a, is_space),
        "tolower" => |_, a| recase(a, u8::to_ascii_lowercase),
        "toupper" => |_, a| recase(a, u8::to_ascii_uppercase),

        "strlen" | "wcslen" => |m, a| Ok(Value::Int(length(&mut m.memory, at(a, 0))?, IntType::SIZE)),
        "strcmp" | "strcoll" => |m, a| compare(&mut m.memory, a, i64::MAX, true, |c| c),
        "strncmp" => |m, a| compare(&mut m.memory, a, whole(a, 2)?, true, |c| c),
        "strcasecmp" => |m, a| compare(&mut m.memory, a, i64::MAX, true, |c| c.to_ascii_lowercase()),
        "strncasecmp" => |m, a| compare(&mut m.memory, a, whole(a, 2)?, true, |c| c.to_ascii_lowercase()),
        "memcmp" => |m, a| match m.memory.width(at(a, 0).address()?.object) {
            0 | 1 => compare(&mut m.memory, a, whole(a, 2)?, false, |c| c),
            _ => Err(Fault::Unsupported),
        },
        "strchr" => |m, a| {
            let (text, wanted) = (m.memory.text(at(a, 0))?, whole(a, 1)? as u8);
            let (start, found) = (at(a, 0).address()?, text.iter().chain(&[0]).position(|&c| c == wanted));
            Ok(found.map_or(Value::ZERO, |index| Value::Pointer(start.offset(index as i64))))
        },
        "strcpy" => |m, a| copy_string(&mut m.memory, a, 0),
        "strcat" => |m, a| length(&mut m.memory, at(a, 0)).and_then(|end| copy_string(&mut m.memory, a, end)),
        "strncpy" => |m, a| {
            let padded = m.memory.text(at(a, 1))?.into_iter().chain(std::iter::repeat(0));
            m.memory.store_bytes(at(a, 0).address()?, padded.take(whole(a, 2)? as usize)).map(|()| at(a, 0))
        },
        "strdup" => |m, a| m.memory.text(at(a, 0)).map(|text| Value::Pointer(m.memory.string(&text).at(0))),
        "atoi" => |m, a| Ok(Value::int(super::streams::leading_integer(&m.memory.text(at(a, 0))?))),
        "memcpy" | "memmove" => |m, a| {
            let (to, from) = (at(a, 0).address()?, at(a, 1).address()?);
            m.memory.view(to.object, m.memory.width(from.object))?;
            let cells = 0..m.memory.cells_in(from, whole(a, 2)?);
            let values: Vec<_> = cells.map(|n| m.memory.take(from.offset(n))).collect::<Result<_, _>>()?;
            (0..).zip(values).try_for_each(|(n, value)| m.memory.place(to.offset(n), value)).map(|()| at(a, 0))
        },
        "memset" => |m, a| {
            let to = at(a, 0).address()?;
            let repeated = i64::from_ne_bytes([whole(a, 1)? as u8; 8]);
            let bits = 8 * m.memory.width(to.object).clamp(1, 8) as u8;
            let value = Value::Int(repeated, IntType::LONG).converted(Conversion::Int { bits, signed: true });
            let cells = m.memory.cells_in(to, whole(a, 2)?);
            m.fuel = m.fuel.checked_sub(cells as u64 / 16).ok_or(Fault::OutOfFuel)?;
            (0..cells).try_for_each(|n| m.memory.place(to.offset(n), value)).map(|()| at(a, 0))
        },

        "malloc" | "alloca" => |m, a| Ok(m.memory.allocate(whole(a, 0)?, false)),
        "calloc" => |m, a| Ok(m.memory.allocate(whole(a, 0)?.saturating_mul(whole(a, 1)?), true)),
        "realloc" => reallocate,
        "free" => |m, a| match at(a, 0) {
            Value::Int(0, _) => Ok(Value::Unknown),
            pointer => m.memory.free(pointer.address()?).map(|()| Value::Unknown),
        },
        "exit" | "_exit" | "_Exit" | "abort" => |_, _| Err(Fault::Exited),
        "assert" => |_, a| if at(a, 0).truth() == Ok(false) { Err(Fault::Exited) } else { Ok(Value::Unknown) },

        "printf" => |m, a| m.streams.print(&mut m.memory, a),
        "fprintf" => |m, a| m.streams.print(&mut m.memory, a.get(1..).unwrap_or_default()),
        "puts" => |m, a| Ok(m.streams.put_text(&m.memory.text(at(a, 0))?, b"\n")),
        "fputs" => |m, a| Ok(m.streams.put_text(&m.memory.text(at(a, 0))?, b"")),
        "putchar" | "putc" | "fputc" => |m, a| Ok(m.streams.put_text(&[whole(a, 0)? as u8], b"")),
        "scanf" => |m, a| m.streams.scan(&mut m.memory, a),
        "fscanf" => |m, a| m.streams.scan(&mut m.memory, a.get(1..).unwrap_or_default()),
        "getchar" | "getc" | "fgetc" => |m, _| Ok(Value::int(m.streams.next_byte().map_or(-1, i64::from))),
        "feof" => |m, _| Ok(Value::int(m.streams.ended.into())),
        _ => return None,
    })
}

/// An argument. One that the call leaves out is not known.
pub(super) fn at(arguments: &[Value], position: usize) -> Value {
    arguments.get(position).copied().unwrap_or(Value::Unknown)
}

pub(super) fn is_space(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

fn whole(arguments: &[Value], position: usize) -> Result<i64, Fault> {
    at(arguments, position).whole()
}

fn single(value: Value) -> Value {
    value.converted(Conversion::Float)
}

fn real(arguments: &[Value], function: fn(f64, f64) -> f64) -> Outcome {
    if let Some(&poisoned) = arguments.iter().find(|argument| argument.number().is_none()) {
        return Ok(poisoned);
    }
    let [x, y] = [0, 1].map(|position| at(arguments, position).number().unwrap_or(f64::NAN));
    Ok(Value::Double(function(x, y)))
}

fn class(arguments: &[Value], test: fn(&u8) -> bool) -> Outcome {
    Ok(Value::int(u8::try_from(whole(arguments, 0)?).is_ok_and(|byte| test(&byte)).into()))
}

fn recase(arguments: &[Value], change: fn(&u8) -> u8) -> Outcome {
    let character = whole(arguments, 0)?;
    Ok(Value::int(u8::try_from(character).map_or(character, |byte| change(&byte).into())))
}

fn length(memory: &mut Memory, string: Value) -> Result<i64, Fault> {
    let (start, mut length) = (string.address()?, 0);
    while memory.load(start.offset(length))?.truth()? {
        length += 1;
    }
    Ok(length)
}

fn compare(memory: &mut Memory, arguments: &[Value], limit: i64, stops_at_zero: bool, fold: fn(u8) -> u8) -> Outcome {
    let (left, right) = (at(arguments, 0).address()?, at(arguments, 1).address()?);
    for n in 0..limit {
        let a = fold(memory.load(left.offset(n))?.whole()? as u8);
        let b = fold(memory.load(right.offset(n))?.whole()? as u8);
        if a != b || (a == 0 && stops_at_zero) {
            return Ok(Value::int(i64::from(a) - i64::from(b)));
        }
    }
    Ok(Value::ZERO)
}

fn copy_string(memory: &mut Memory, arguments: &[Value], offset: i64) -> Outcome {
    let text = memory.text(at(arguments, 1))?;
    memory.store_bytes(at(arguments, 0).address()?.offset(offset), text.into_iter().chain([0]))?;
    Ok(at(arguments, 0))
}

/// Initialises an array from a string, whose final zero need not fit.
pub(super) fn initialise(machine: &mut Machine, arguments: &[Value]) -> Outcome {
    let (array, text) = (at(arguments, 0).address()?, machine.memory.text(at(arguments, 1))?);
    machine.memory.clear_array(array.object);
    let room = machine.memory.length(array.object);
    machine.memory.store_bytes(array, text.into_iter().take(room)).map(|()| Value::Unknown)
}

fn reallocate(machine: &mut Machine, arguments: &[Value]) -> Outcome {
    let memory = &mut machine.memory;
    let fresh = memory.allocate(whole(arguments, 1)?, false);
    if let (Value::Pointer(old), Value::Pointer(new)) = (at(arguments, 0), fresh) {
        memory.view(new.object, memory.width(old.object))?;
        for index in 0..memory.length(old.object).min(memory.length(new.object)) {
            let value = memory.take(old.object.at(index))?;
            memory.place(new.object.at(index), value)?;
        }
        memory.free(old)?;
    }
    Ok(fresh)
}
