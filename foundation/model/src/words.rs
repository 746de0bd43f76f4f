//! The words that a name is made of.

use std::fmt::{self, Write};

use serde::{Deserialize, Serialize};

/// The first twelve letters of a word, packed so that words compare in one step, alphabetically and in any case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Word(u64);

impl Word {
    const LETTERS: usize = 12;

    pub const fn new(letters: &[u8]) -> Self {
        let (mut packed, mut index) = (0, 0);
        while index < Self::LETTERS {
            packed = packed << 5 | if index < letters.len() { letters[index] as u64 & 31 } else { 0 };
            index += 1;
        }
        Self(packed)
    }
}

impl fmt::Display for Word {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let letters = (0..Self::LETTERS).rev().map(|index| (self.0 >> (5 * index)) as u8 & 31);
        letters.take_while(|&letter| letter != 0).try_for_each(|letter| f.write_char(char::from(b'a' - 1 + letter)))
    }
}

/// The runs of letters in `snake_case`, `camelCase` or `UPPER_CASE`.
pub fn words(name: &[u8]) -> impl Iterator<Item = &[u8]> {
    let continues = |a: &u8, b: &u8| {
        (a.is_ascii_alphabetic() && b.is_ascii_lowercase()) || (a.is_ascii_uppercase() && b.is_ascii_uppercase())
    };
    name.chunk_by(continues).filter(|run| run[0].is_ascii_alphabetic())
}

/// Whether a name has one of some words, in any case. C runs words together, so one of four letters or more may also
/// start or end a longer one: `sdsfree`, `writev`. One that is written `=read` may not.
pub fn says(name: &[u8], wanted: &[impl AsRef<str>]) -> bool {
    let is = |letters: &[u8], word: &[u8]| letters[0] | 0x20 == word[0] && letters.eq_ignore_ascii_case(word);
    words(name).any(|word| {
        wanted.iter().any(|it| match it.as_ref().as_bytes() {
            [] | [b'='] => false,
            [b'=', whole @ ..] => is(word, whole),
            short @ ([_] | [_, _] | [_, _, _]) => is(word, short),
            part => {
                word.len() >= part.len()
                    && (is(&word[..part.len()], part) || is(&word[word.len() - part.len()..], part))
            }
        })
    })
}
