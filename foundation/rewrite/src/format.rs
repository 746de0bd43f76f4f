//! A string as `printf` reads it.

use std::ops::Range;

use crate::string_literal;

/// Where a format has a `%` that takes an argument, up to its letter.
pub fn conversions(format: &[u8]) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    let mut at = 0;
    while let Some(start) = format[at..].iter().position(|&byte| byte == b'%').map(|offset| at + offset) {
        let is_modifier = |byte: &u8| byte.is_ascii_digit() || b"-+ #.*hlLzjt".contains(byte);
        let Some(length) = format[start + 1..].iter().position(|byte| !is_modifier(byte)) else { break };
        at = start + length + 2;
        if format[at - 1].is_ascii_alphabetic() {
            found.push(start..at);
        }
    }
    found
}

/// A string, cut at its conversions.
#[derive(Clone, PartialEq)]
pub struct Format {
    /// One more than there are conversions.
    pub texts: Vec<Vec<u8>>,
    pub conversions: Vec<Vec<u8>>,
}

impl Format {
    pub fn of(value: &[u8]) -> Self {
        let found = conversions(value);
        let starts = [0].into_iter().chain(found.iter().map(|it| it.end));
        let ends = found.iter().map(|it| it.start).chain([value.len()]);
        // Two percent signs print one.
        let plain = |text: &[u8]| {
            let runs = text.chunk_by(|a, b| a == b);
            runs.flat_map(|run| if run[0] == b'%' { &run[run.len() / 2..] } else { run }).copied().collect()
        };
        Self {
            texts: starts.zip(ends).map(|(start, end)| plain(&value[start..end])).collect(),
            conversions: found.into_iter().map(|it| value[it].into()).collect(),
        }
    }

    pub fn literal(&self) -> String {
        let escaped = |text: &Vec<u8>| text.split(|&it| it == b'%').collect::<Vec<_>>().join(&b"%%"[..]);
        let conversions = self.conversions.iter().cloned().chain([Vec::new()]);
        string_literal(
            &self.texts.iter().map(escaped).zip(conversions).flat_map(<[_; 2]>::from).flatten().collect::<Vec<_>>(),
        )
    }

    pub fn with(&self, index: usize, text: Vec<u8>) -> Self {
        let mut changed = self.clone();
        changed.texts[index] = text;
        changed
    }

    pub fn with_each(&self, change: impl Fn(usize, &[u8]) -> Vec<u8>) -> Self {
        Self { texts: self.texts.iter().enumerate().map(|(index, text)| change(index, text)).collect(), ..self.clone() }
    }

    /// With each conversion of a number written in a shape.
    pub fn reshaped(&self, shape: &str) -> Self {
        let reshape = |old: &Vec<u8>| {
            let letters = &old[old.iter().position(u8::is_ascii_alphabetic).unwrap_or_default()..];
            let shape = match (letters.last(), shape.starts_with('.')) {
                (Some(b'd' | b'i' | b'u'), false) | (Some(b'f' | b'g' | b'e'), true) => shape.to_owned(),
                (Some(b'f' | b'g' | b'e'), false) => format!("{shape}.0"),
                _ => return old.clone(),
            };
            [b"%", shape.as_bytes(), letters]
                .concat()
                .into_iter()
                .map(|it| if it == b'g' || it == b'e' { b'f' } else { it })
                .collect()
        };
        Self { conversions: self.conversions.iter().map(reshape).collect(), ..self.clone() }
    }
}
