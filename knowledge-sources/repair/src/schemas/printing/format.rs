//! A string as `printf` reads it.

use plansight_rewrite::{conversions, string_literal};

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
        let plain = |text: &[u8]| {
            let mut text = text.to_vec();
            text.dedup_by(|a, b| *a == b'%' && *b == b'%');
            text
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
