//! Input and output: one stream each way, whichever file the code names.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;

use super::Fault;
use super::libc::{at, is_space};
use super::memory::Memory;
use super::value::{Conversion, IntType, Value};

#[derive(Debug, Default)]
pub struct Streams {
    pub input: Vec<u8>,
    pub output: Vec<u8>,
    /// The last number that `printf` was given.
    pub(crate) last_number: Option<Value>,
    /// A hash of the words printed, without the numbers among them.
    pub(crate) wording: u64,
    pub(crate) ended: bool,
    consumed: usize,
}

/// One `%` conversion of a format.
#[derive(Default)]
struct Directive {
    left: bool,
    zeros: bool,
    plus: bool,
    suppressed: bool,
    width: usize,
    precision: Option<usize>,
    long: bool,
    letter: u8,
}

impl Directive {
    /// Takes a directive off the front of a format, after its `%`.
    fn take(format: &mut &[u8]) -> Self {
        let flags = take_while(format, |c| b"-+0 #*".contains(c));
        let number =
            |format: &mut &[u8]| leading_integer(take_while(format, u8::is_ascii_digit)).clamp(0, 512) as usize;
        Self {
            left: flags.contains(&b'-'),
            zeros: flags.contains(&b'0'),
            plus: flags.contains(&b'+'),
            suppressed: flags.contains(&b'*'),
            width: number(format),
            precision: (!take_while(format, |&c| c == b'.').is_empty()).then(|| number(format)),
            long: take_while(format, |c| b"hlLzjt".contains(c)).iter().any(|&c| c != b'h'),
            letter: format.split_off_first().copied().unwrap_or(0),
        }
    }

    fn render(&self, value: Value, memory: &mut Memory) -> Result<Vec<u8>, Fault> {
        let integer =
            |signed| value.converted(Conversion::Int { bits: if self.long { 64 } else { 32 }, signed }).whole();
        let sign = |negative: bool| if self.plus && !negative { "+" } else { "" };
        let text = match self.letter {
            _ if value == Value::Unknown => "?".to_owned(),
            b's' if value.number().is_some() => "?".to_owned(),
            b'c' => return Ok(vec![value.whole()? as u8]),
            b's' => return Ok(memory.text(value)?.into_iter().take(self.precision.unwrap_or(usize::MAX)).collect()),
            b'd' | b'i' => integer(true).map(|n| format!("{}{n}", sign(n < 0)))?,
            b'u' => (integer(false)? as u64).to_string(),
            b'o' => format!("{:o}", integer(false)?),
            b'x' => format!("{:x}", integer(false)?),
            b'X' => format!("{:X}", integer(false)?),
            b'f' | b'F' => {
                let x = value.number().ok_or(value.misuse())?;
                format!("{}{x:.*}", sign(x < 0.0), self.precision.unwrap_or(6))
            }
            // Other conversions keep the value, though not its exact look.
            _ => value.number().map_or("?".to_owned(), |x| x.to_string()),
        };
        Ok(text.into_bytes())
    }
}

fn take_while<'a>(bytes: &mut &'a [u8], wanted: impl Fn(&u8) -> bool) -> &'a [u8] {
    let taken;
    (taken, *bytes) = bytes.split_at(bytes.iter().take_while(|&byte| wanted(byte)).count());
    taken
}

/// The number that a text opens with, as `atoi` reads it.
pub(super) fn leading_integer(mut text: &[u8]) -> i64 {
    take_while(&mut text, is_space);
    let sign = if text.first() == Some(&b'-') { -1 } else { 1 };
    let digits = text.strip_prefix(b"-").or(text.strip_prefix(b"+")).unwrap_or(text).iter();
    let append = |n: i64, digit: &u8| n.wrapping_mul(10).wrapping_add(sign * i64::from(digit - b'0'));
    digits.take_while(|c| c.is_ascii_digit()).fold(0, append)
}

impl Streams {
    pub(crate) fn clear(&mut self) {
        self.input.clear();
        self.output.clear();
        (self.last_number, self.wording, self.ended, self.consumed) = (None, 0, false, 0);
    }

    fn say(&mut self, words: &[u8]) {
        let mut hasher = FxHasher::default();
        (self.wording, words).hash(&mut hasher);
        self.wording = hasher.finish();
    }

    pub(super) fn put_text(&mut self, text: &[u8], ending: &[u8]) -> Value {
        self.say(text);
        self.output.extend(text.iter().chain(ending));
        Value::int(1)
    }

    pub(super) fn print(&mut self, memory: &mut Memory, arguments: &[Value]) -> Result<Value, Fault> {
        let (format, before) = (memory.text(at(arguments, 0))?, self.output.len());
        self.say(&format);
        let (mut format, mut values) = (&format[..], arguments.iter().skip(1).copied());
        loop {
            self.output.extend(take_while(&mut format, |&c| c != b'%'));
            if format.split_off_first().is_none() {
                return Ok(Value::int((self.output.len() - before) as i64));
            }
            let directive = Directive::take(&mut format);
            if directive.letter == b'%' {
                self.output.push(b'%');
                continue;
            } else if directive.suppressed {
                values.next();
            }
            let value = values.next().unwrap_or(Value::Unknown);
            let mut text = directive.render(value, memory)?;
            if value.number().is_some() {
                self.last_number = Some(value);
            }
            let (place, filler) = match (directive.left, directive.zeros) {
                (true, _) => (text.len(), b' '),
                (_, true) => (text.iter().take_while(|c| b"+-".contains(c)).count(), b'0'),
                _ => (0, b' '),
            };
            text.splice(place..place, std::iter::repeat_n(filler, directive.width.saturating_sub(text.len())));
            self.output.extend(text);
        }
    }

    pub(super) fn next_byte(&mut self) -> Option<u8> {
        self.next_if(|_| true)
    }

    fn next_if(&mut self, wanted: impl Fn(&u8) -> bool) -> Option<u8> {
        self.ended |= self.consumed == self.input.len();
        let byte = self.input.get(self.consumed).copied().filter(wanted)?;
        self.consumed += 1;
        Some(byte)
    }

    fn word(&mut self, limit: usize, wanted: impl Fn(&u8) -> bool) -> Vec<u8> {
        while self.next_if(is_space).is_some() {}
        std::iter::from_fn(|| self.next_if(&wanted)).take(if limit == 0 { usize::MAX } else { limit }).collect()
    }

    pub(super) fn scan(&mut self, memory: &mut Memory, arguments: &[Value]) -> Result<Value, Fault> {
        let format = memory.text(at(arguments, 0))?;
        let (mut format, mut stored) = (&format[..], 0);
        while let Some(&byte) = format.split_off_first() {
            if is_space(&byte) {
                while self.next_if(is_space).is_some() {}
                continue;
            } else if byte != b'%' {
                if self.next_if(|&c| c == byte).is_none() {
                    break;
                }
                continue;
            }
            let Directive { letter, width, long, suppressed, .. } = Directive::take(&mut format);
            let word = match letter {
                b'c' => self.next_byte().into_iter().collect(),
                b's' => self.word(width, |c| !is_space(c)),
                b'd' | b'i' | b'u' => self.word(width, |c| c.is_ascii_digit() || b"+-".contains(c)),
                b'f' | b'g' | b'e' => self.word(width, |c| c.is_ascii_digit() || b"+-.eE".contains(c)),
                _ => return Err(Fault::Unsupported),
            };
            if word.is_empty() {
                break;
            } else if suppressed {
                continue;
            }
            let target = at(arguments, stored + 1).address()?;
            match letter {
                b'c' => memory.store_bytes(target, word)?,
                b's' => memory.store_bytes(target, word.into_iter().chain([0]))?,
                b'd' | b'i' | b'u' if long => {
                    memory.store(target, Value::Int(leading_integer(&word), IntType::LONG))?
                }
                b'd' | b'i' | b'u' => memory.store(target, Value::int(leading_integer(&word)))?,
                _ => match String::from_utf8_lossy(&word).parse() {
                    Ok(x) => memory.store(target, Value::Double(x))?,
                    Err(_) => break,
                },
            }
            stored += 1;
        }
        Ok(Value::int(if stored == 0 && self.ended { -1 } else { stored as i64 }))
    }
}
