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

/// A set of names that can tell at a glance that none of them [`says`] a word.
#[derive(Default)]
pub struct Glance([u64; 16]);

/// What a word has in common with any that [`says`] takes for it: its first letters, or its last.
pub fn ends(word: &[u8]) -> [u16; 2] {
    let word = word.strip_prefix(b"=").unwrap_or(word);
    let length = word.len().min(4);
    [&word[..length], &word[word.len() - length..]]
        .map(|it| (Word::new(it).0.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 54) as u16)
}

impl Glance {
    pub fn add(&mut self, name: &[u8]) {
        words(name).flat_map(ends).for_each(|end| self.0[usize::from(end / 64)] |= 1 << (end % 64));
    }

    pub fn may_have(&self, end: u16) -> bool {
        self.0[usize::from(end / 64)] >> (end % 64) & 1 != 0
    }
}

/// Whether a name has one of some words, in any case. C runs words together, so one of four letters or more may also
/// start or end a longer one: `sdsfree`, `writev`, but not `freeze` or `reader`. One that is written `=read` may not.
pub fn says(name: &[u8], wanted: &[impl AsRef<str>]) -> bool {
    let is = |letters: &[u8], word: &[u8]| letters.eq_ignore_ascii_case(word);
    // Most names do not even have the first pairs of a word's letters.
    let bit = |pair: &[u8]| 1_u128 << ((u32::from(pair[0] & 31) * 29 + u32::from(pair[1] & 31)) % 128);
    let pairs = name.windows(2).fold(0, |pairs, pair| pairs | bit(pair));
    wanted.iter().any(|it| {
        let whole = it.as_ref().strip_prefix('=');
        let part = whole.unwrap_or(it.as_ref()).as_bytes();
        let may_join = whole.is_none() && part.len() >= 4;
        let is_in = |word: &[u8]| match word.len().checked_sub(part.len()) {
            Some(rest) if rest == 0 || may_join => {
                (rest != 2 && is(&word[..part.len()], part)) || is(&word[rest..], part)
            }
            _ => false,
        };
        part.windows(2).take(2).all(|pair| pairs & bit(pair) != 0) && words(name).any(is_in)
    })
}
