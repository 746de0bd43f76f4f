//! The values and types of numbers, characters and strings.

use plansight_model::types::Type;

use super::lexer::splice_length;
use super::{Kind, Token};

#[derive(Clone, Copy, Debug)]
pub enum Number {
    /// An unsigned 64-bit value keeps its bits.
    Int(i64),
    Float(f64),
}

/// The value of a number or character token.
pub fn number(token: &Token) -> Option<(Number, Type)> {
    if token.kind == Kind::Char {
        return character(token.text);
    }
    if let [digit @ b'0'..=b'9'] = token.text {
        return Some((Number::Int(i64::from(digit - b'0')), Type::INT));
    }
    let text: String =
        token.text.iter().filter(|&&byte| byte != b'\'').map(|byte| char::from(byte.to_ascii_lowercase())).collect();
    match text.as_bytes() {
        [b'0', b'x', ..] if text.contains('p') => float(&text[2..], hexadecimal_float),
        [b'0', b'x', ..] => integer(&text[2..], 16),
        [b'0', b'b', ..] => integer(&text[2..], 2),
        _ if text.contains(['.', 'e']) => float(&text, |digits| digits.parse().ok()),
        [b'0', ..] => integer(&text, 8),
        _ => integer(&text, 10),
    }
}

fn integer(text: &str, radix: u32) -> Option<(Number, Type)> {
    let digits = text.trim_end_matches(['u', 'l']);
    let suffix = &text[digits.len()..];
    let value = u64::from_str_radix(digits, radix).ok()?;
    let (unsigned, long) = (suffix.contains('u'), suffix.contains('l'));
    let ty = if !long && !unsigned && i32::try_from(value).is_ok() {
        Type::INT
    } else if !long && (unsigned || radix != 10) && u32::try_from(value).is_ok() {
        Type::Int { bits: 32, signed: false }
    } else {
        Type::Int { bits: 64, signed: !unsigned && i64::try_from(value).is_ok() }
    };
    Some((Number::Int(value as i64), ty))
}

fn float(text: &str, parse: fn(&str) -> Option<f64>) -> Option<(Number, Type)> {
    let (value, bits) = match (text.strip_suffix('f'), text.strip_suffix('l')) {
        (Some(digits), _) => (f64::from(parse(digits)? as f32), 32),
        (_, Some(digits)) => (parse(digits)?, 128),
        _ => (parse(text)?, 64),
    };
    Some((Number::Float(value), Type::Float { bits }))
}

fn hexadecimal_float(text: &str) -> Option<f64> {
    let (digits, exponent) = text.split_once('p')?;
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let mut digits = whole.chars().chain(fraction.chars());
    let mantissa = digits.try_fold(0.0, |sum, digit| Some(sum * 16.0 + f64::from(digit.to_digit(16)?)))?;
    let exponent = exponent.parse::<f64>().ok()? - 4.0 * fraction.len() as f64;
    // In two steps, since the scale alone may be out of range where the product is not.
    let half = (exponent / 2.0).trunc();
    Some(mantissa * half.exp2() * (exponent - half).exp2())
}

fn character(text: &[u8]) -> Option<(Number, Type)> {
    let mut units = Vec::new();
    let (value, ty) = match (unescape(text, &mut units), &units[..]) {
        (_, []) => return None,
        (Type::CHAR, &[unit]) => (i64::from(unit as i8), Type::INT),
        (Type::CHAR, _) => (i64::from(units.iter().fold(0, |all, unit| all << 8 | unit & 0xff) as i32), Type::INT),
        (wide, &[.., last]) => (i64::from(last), wide),
    };
    Some((Number::Int(value), ty))
}

/// Adjacent strings, joined: their bytes (unless they are wide) and their type. `None` if anything else is among them.
pub fn string(tokens: &[Token]) -> Option<(Option<Vec<u8>>, Type)> {
    let (mut units, mut element) = (Vec::new(), Type::CHAR);
    for token in tokens {
        match (token.kind == Kind::Text).then(|| unescape(token.text, &mut units))? {
            Type::CHAR => {}
            wide => element = wide,
        }
    }
    let bytes = (element == Type::CHAR).then(|| units.iter().map(|&unit| unit as u8).collect());
    Some((bytes, Type::Array(element.into(), Some(units.len() as u32 + 1))))
}

/// Appends the code units between a literal's quotes, and returns their type.
fn unescape(literal: &[u8], units: &mut Vec<u32>) -> Type {
    let (ty, mut rest) = match literal {
        [b'L', _, body @ .., _] => (Type::INT, body),
        [b'U', _, body @ .., _] => (Type::Int { bits: 32, signed: false }, body),
        [b'u', b'8', _, body @ .., _] => (Type::CHAR, body),
        [b'u', _, body @ .., _] => (Type::Int { bits: 16, signed: false }, body),
        [_, body @ .., _] => (Type::CHAR, body),
        _ => return Type::CHAR,
    };
    let push_text = |units: &mut Vec<u32>, text: &[u8]| match ty {
        Type::CHAR => units.extend(text.iter().map(|&byte| u32::from(byte))),
        _ => units.extend(String::from_utf8_lossy(text).chars().map(u32::from)),
    };
    while let Some(backslash) = memchr::memchr(b'\\', rest) {
        push_text(units, &rest[..backslash]);
        rest = &rest[backslash..];
        let splice = splice_length(rest);
        rest = match rest[1..] {
            _ if splice > 0 => &rest[splice..],
            [] => &[],
            [letter @ (b'u' | b'U'), ..] => {
                let (code, rest) = digits(&rest[2..], 16, if letter == b'u' { 4 } else { 8 });
                push_text(units, char::from_u32(code).unwrap_or_default().encode_utf8(&mut [0; 4]).as_bytes());
                rest
            }
            [letter, ..] => {
                let (unit, rest) = match letter {
                    b'0'..=b'7' => digits(&rest[1..], 8, 3),
                    b'x' => digits(&rest[2..], 16, usize::MAX),
                    _ => (control_character(letter).into(), &rest[2..]),
                };
                units.push(unit);
                rest
            }
        };
    }
    push_text(units, rest);
    ty
}

fn control_character(letter: u8) -> u8 {
    match letter {
        b'a' => 0x07,
        b'b' => 0x08,
        b'e' => 0x1b,
        b'f' => 0x0c,
        b'n' => b'\n',
        b'r' => b'\r',
        b't' => b'\t',
        b'v' => 0x0b,
        _ => letter,
    }
}

/// The value of the leading digits, and what follows them.
fn digits(text: &[u8], radix: u32, most: usize) -> (u32, &[u8]) {
    let digits = text.iter().take(most).map_while(|&byte| char::from(byte).to_digit(radix));
    let (value, count) = digits.fold((0u32, 0), |(sum, n), digit| (sum.wrapping_mul(radix).wrapping_add(digit), n + 1));
    (value, &text[count..])
}
