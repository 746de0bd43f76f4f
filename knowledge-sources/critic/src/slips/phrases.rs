//! What the rest of a file says of a token: code repeats itself, and a slip breaks the pattern.

use std::cell::RefCell;
use std::hash::BuildHasher;
use std::rc::Rc;
use std::sync::Arc;

use memchr::{memchr, memmem};
use plansight_model::source::{SourceFile, Span};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::clues::{Clues, scale};

/// So many uses of a token are looked at on each side of a place, and so many tokens on each side of each use.
const NEAREST: usize = 40;
const LONGEST: usize = 12;

/// A token, by its hash.
pub(super) type Word = u32;

pub(super) fn word(text: &[u8]) -> Word {
    FxBuildHasher.hash_one(text) as Word
}

pub(super) fn number(value: i64) -> Word {
    FxBuildHasher.hash_one(value) as Word
}

/// A file's tokens, without comments and parentheses.
#[derive(Default)]
pub(super) struct Phrases {
    starts: Vec<u32>,
    words: Vec<Word>,
    /// The same, but that all names of one letter are alike.
    loose: Vec<Word>,
    /// And that all names, and all numbers, are.
    shapes: Vec<Word>,
    uses: FxHashMap<Word, Vec<u32>>,
}

thread_local! {
    /// A thread mostly takes the functions of a file one after another.
    static LAST: RefCell<Option<(Arc<SourceFile>, Rc<Phrases>)>> = const { RefCell::new(None) };
}

impl Phrases {
    pub fn of(file: &Arc<SourceFile>) -> Rc<Self> {
        LAST.with_borrow_mut(|last| {
            last.take_if(|it| !Arc::ptr_eq(&it.0, file));
            last.get_or_insert_with(|| (file.clone(), Rc::new(Self::read(&file.bytes)))).1.clone()
        })
    }

    fn read(bytes: &[u8]) -> Self {
        let (mut phrases, mut at, mut follows_operand) = (Self::default(), 0, false);
        while at < bytes.len() {
            let (start, rest) = (at, &bytes[at..]);
            at += token_length(rest, follows_operand);
            let text = &bytes[start..at];
            let exact = match text {
                [b'/', b'/' | b'*', ..] | [..=b' '] => continue,
                [parenthesis @ (b'(' | b')')] => {
                    follows_operand = *parenthesis == b')';
                    continue;
                }
                [b'0'..=b'9', ..] | b"-1" => integer(text).map_or_else(|| word(text), number),
                _ => word(text),
            };
            follows_operand = text != b"return" && text.last().is_some_and(|it| is_name(it) || b"]'".contains(it));
            phrases.uses.entry(exact).or_default().push(phrases.words.len() as u32);
            phrases.starts.push(start as u32);
            phrases.words.push(exact);
            phrases.shapes.push(match text {
                b"for" | b"while" | b"if" | b"return" => exact,
                [b'0'..=b'9' | b'\'' | b'"', ..] => 1,
                _ if is_name(&text[0]) => 0,
                _ => exact,
            });
            phrases.loose.push(if matches!(text, [b'a'..=b'z']) { 0 } else { exact });
        }
        phrases
    }

    /// The place of the first token in a span, if it is this one. What a macro made is not there.
    pub fn find(&self, span: Span, wanted: Word) -> Option<usize> {
        let place = self.starts.partition_point(|&it| it < span.start);
        (*self.starts.get(place)? < span.end && self.words[place] == wanted).then_some(place)
    }

    pub fn start(&self, place: usize) -> u32 {
        self.starts[place]
    }

    fn uses(&self, word: Word) -> &[u32] {
        self.uses.get(&word).map_or(&[], Vec::as_slice)
    }

    pub fn count(&self, word: Word, span: Span) -> usize {
        let before = |end| self.uses(word).partition_point(|&it| self.starts[it as usize] < end);
        before(span.end) - before(span.start)
    }

    /// How like a place are the others where a token stands.
    pub fn describe(&self, place: usize, word: Word, clues: &mut Clues) {
        let uses = self.uses(word);
        let middle = uses.partition_point(|&it| (it as usize) < place);
        let nearest = &uses[middle.saturating_sub(NEAREST)..uses.len().min(middle + NEAREST)];
        let names = ["left", "right", "each_side", "phrase", "around", "lefts", "rights", "triples", "fives"];
        let shapes = [
            "like_left",
            "like_right",
            "like_each_side",
            "like_phrase",
            "like_around",
            "like_lefts",
            "like_rights",
            "like_triples",
            "like_fives",
        ];
        for (words, names, unit) in [(&self.loose, names, 1), (&self.shapes, shapes, 3)] {
            names.into_iter().zip(likeness(words, place, nearest, unit)).for_each(|(name, it)| clues.put(name, it));
        }
        clues.put("uses", scale(uses.len()));
    }
}

/// The most words that any of some places shares with one on each side, and how many share one or two `unit`s of them.
fn likeness(words: &[Word], place: usize, others: &[u32], unit: usize) -> [usize; 9] {
    let (before, after) = (&words[..place], &words[place + 1..]);
    let (mut longest, mut counts) = ([0; 5], [0; 4]);
    for &other in others {
        let other = other as usize;
        let (left, right) =
            (common(before.iter().rev(), words[..other].iter().rev()), common(after.iter(), words[other + 1..].iter()));
        if other == place || left + right < unit {
            continue;
        }
        let least = left.min(right);
        let lengths = [left, right, least, left + right, if least > 0 { left + right } else { 0 }];
        longest = std::array::from_fn(|it| lengths[it].max(longest[it]));
        let matches = [left >= 2 * unit, right >= 2 * unit, least >= unit, least >= 2 * unit];
        counts = std::array::from_fn(|it| counts[it] + usize::from(matches[it]));
    }
    std::array::from_fn(|it| longest.get(it).copied().unwrap_or_else(|| scale(counts[it - longest.len()]).into()))
}

#[inline]
fn common<'a>(a: impl Iterator<Item = &'a Word>, b: impl Iterator<Item = &'a Word>) -> usize {
    a.zip(b).take(LONGEST).take_while(|(a, b)| a == b).count()
}

fn is_name(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || *byte == b'_'
}

fn token_length(text: &[u8], follows_operand: bool) -> usize {
    let length = match *text {
        [b'/', b'/', ..] => memchr(b'\n', text),
        [b'/', b'*', ..] => memmem::find(&text[2..], b"*/").map(|it| it + 4),
        [quote @ (b'"' | b'\''), ..] => {
            let mut is_escaped = true;
            let closes = |&byte: &u8| {
                let is_plain = !is_escaped;
                is_escaped = is_plain && byte == b'\\';
                is_plain && (byte == quote || byte == b'\n')
            };
            text.iter().position(closes).map(|it| it + 1)
        }
        [b'-', b'1', next, ..] if !follows_operand && !is_name(&next) => Some(2),
        [first, ..] if is_name(&first) => text.iter().position(|it| !is_name(it)),
        [b'-', b'>', ..] => Some(2),
        [first, b'=', ..] if b"+-*/%<>=!&|^".contains(&first) => Some(2),
        [first, second, ..] if first == second && b"+-<>&|".contains(&first) => Some(2),
        _ => Some(1),
    };
    length.unwrap_or(text.len())
}

fn integer(text: &[u8]) -> Option<i64> {
    let digits = str::from_utf8(text).ok()?.trim_end_matches(['u', 'U', 'l', 'L']);
    match digits.strip_prefix("0x") {
        Some(hexadecimal) => i64::from_str_radix(hexadecimal, 16).ok(),
        None => digits.parse().ok(),
    }
}
