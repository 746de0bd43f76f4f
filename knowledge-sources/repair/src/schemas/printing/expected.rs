//! What the expected outputs say of how a program should print.
//!
//! Their numbers are answers, and nothing here passes one on.

use std::ops::Range;

use memchr::memmem;
use plansight_model::source::without_mark;
use plansight_model::syntax::ExprKind;
use plansight_rewrite::Format;
use rustc_hash::FxHashSet;
use similar::{Algorithm, DiffTag, capture_diff_slices};

use crate::proposer::Patient;

/// How many tests' outputs are read, how much of each, and how many failing ones are compared.
const READ: usize = 30;
const BYTES: usize = 1500;
const COMPARED: usize = 4;
/// How many of each finding are kept.
const HUNKS: usize = 24;
const LINES: usize = 12;
const SEPARATORS: usize = 5;

#[derive(Default)]
pub struct Expected {
    pub outputs: Vec<Vec<u8>>,
    pub hunks: Vec<Hunk>,
    /// The commonest first.
    pub lines: Vec<Template>,
    /// What stands between items, the commonest first.
    pub separators: Vec<Vec<u8>>,
    /// For each way in which numbers are written, what a conversion would have between its `%` and its letter.
    pub shapes: Vec<String>,
    /// The letters of each string of the program as its author wrote it.
    originals: FxHashSet<Vec<u8>>,
}

/// A place where a failing test prints one thing and should print another.
#[derive(PartialEq)]
pub struct Hunk {
    /// The pieces on either side.
    pub before: Vec<u8>,
    pub old: Vec<u8>,
    pub new: Vec<u8>,
    pub after: Vec<u8>,
}

/// The texts around the numbers of a line.
#[derive(Clone, PartialEq)]
pub struct Template(pub Vec<Vec<u8>>);

pub fn has_digit(text: &[u8]) -> bool {
    text.iter().any(u8::is_ascii_digit)
}

pub fn letters(text: &[u8]) -> Vec<u8> {
    text.iter().copied().filter(|it| it.is_ascii_alphabetic() || !it.is_ascii()).collect()
}

/// Words, numbers and single other bytes.
fn pieces(text: &[u8]) -> Vec<&[u8]> {
    let is_letter = |byte: &u8| byte.is_ascii_alphabetic() || !byte.is_ascii();
    let (mut pieces, mut rest) = (Vec::new(), text);
    while let Some(first) = rest.first() {
        let digits = |from: usize| from + rest[from..].iter().take_while(|it| it.is_ascii_digit()).count();
        let is_signed = *first == b'-' && digits(1) > 1 && pieces.last().is_none_or(|it: &&[u8]| !has_digit(it));
        let whole = digits(usize::from(is_signed));
        let length = match rest.get(whole..) {
            _ if is_letter(first) => rest.iter().take_while(|it| is_letter(it)).count(),
            Some([b'.', b'0'..=b'9', ..]) if whole > 0 => digits(whole + 1),
            _ => whole.max(1),
        };
        pieces.push(&rest[..length]);
        rest = &rest[length..];
    }
    pieces
}

/// Each once, the commonest first.
fn commonest<T: PartialEq>(items: impl IntoIterator<Item = T>, most: usize) -> Vec<T> {
    let mut counts: Vec<(T, usize)> = Vec::new();
    for item in items {
        match counts.iter().position(|it| it.0 == item) {
            Some(at) => counts[at].1 += 1,
            None if counts.len() < 200 => counts.push((item, 1)),
            None => {}
        }
    }
    counts.sort_by_key(|it| std::cmp::Reverse(it.1));
    counts.into_iter().take(most).map(|(item, _)| item).collect()
}

impl Expected {
    pub fn of(patient: &Patient) -> Self {
        let (tests, assessment) = (&patient.board[patient.stage.suite].tests, patient.assessment);
        let cut = |text: &[u8]| -> Vec<u8> { text.iter().copied().take(BYTES).filter(|&it| it != b'\r').collect() };
        let read = assessment.failing.iter().take(READ / 2).chain(&assessment.passing).take(READ);
        let outputs: Vec<_> =
            read.map(|&test| cut(without_mark(&tests[test].expected))).filter(|it| !it.is_empty()).collect();
        let printed = assessment
            .failing
            .iter()
            .filter_map(|&test| Some((assessment.runs[test].output.as_ref()?, &tests[test].expected)));
        let hunks = printed.take(COMPARED).flat_map(|(actual, expected)| hunks(&cut(actual), &cut(expected)));
        let lines = || outputs.iter().flat_map(|it| it.split_inclusive(|&byte| byte == b'\n'));
        let template = |line: &[u8]| Template(pieces(line).split(|it| has_digit(it)).map(<[_]>::concat).collect());
        let separators = outputs.iter().flat_map(|output| {
            let pieces = pieces(output);
            let gaps = pieces
                .split(|it| it[0].is_ascii_alphanumeric() || it.len() > 1)
                .filter(|it| it.len() <= 3)
                .map(<[_]>::concat);
            let blanks = output.iter().filter(|it| it.is_ascii_whitespace()).map(|&it| vec![it]);
            gaps.filter(|it| !it.is_empty() && it.iter().all(|byte| b" \t\n,;:.".contains(byte)))
                .chain(blanks)
                .collect::<Vec<_>>()
        });
        let shape = |number: &[u8]| match number.iter().position(|&it| it == b'.') {
            Some(point) => format!(".{}", number.len() - point - 1),
            None if number.len() > 1 && number[0] == b'0' => format!("0{}", number.len()),
            None => String::new(),
        };
        let functions = patient.stage.files.iter().flat_map(|it| &patient.board[it.unit].functions);
        let strings = functions.flat_map(|it| &it.expressions).filter(|_| !outputs.is_empty());
        let strings = strings.filter_map(|it| if let ExprKind::Text(text) = &it.kind { Some(text) } else { None });
        Self {
            hunks: commonest(hunks, HUNKS),
            lines: commonest(lines().map(template), LINES),
            separators: commonest(separators, SEPARATORS),
            shapes: commonest(outputs.iter().flat_map(|it| pieces(it)).filter(|it| has_digit(it)).map(shape), 3),
            originals: strings.map(|it| letters(&Format::of(it).texts.concat())).collect(),
            outputs,
        }
    }

    pub fn is_original(&self, text: &[u8]) -> bool {
        self.originals.contains(&letters(text))
    }

    /// Whether a text is part of the way in which answers are given, and not one answer itself.
    pub fn is_common(&self, text: &[u8]) -> bool {
        self.support(text) > 1 && self.outputs.iter().any(|it| *it != self.outputs[0])
    }

    /// In how many tests' outputs a text stands.
    pub fn support(&self, text: &[u8]) -> usize {
        self.outputs.iter().filter(|it| memmem::find(it, text).is_some()).count()
    }
}

fn hunks(actual: &[u8], expected: &[u8]) -> Vec<Hunk> {
    let (old, new) = (pieces(actual), pieces(expected));
    // Wrong numbers must not pull the words around them apart.
    let [a, b] = [&old, &new]
        .map(|it| it.iter().map(|&piece| if has_digit(piece) { &b"0"[..] } else { piece }).collect::<Vec<_>>());
    let steps = capture_diff_slices(Algorithm::Myers, &a, &b).into_iter().filter(|it| it.tag() != DiffTag::Equal);
    let changes: Vec<[Range<usize>; 2]> = steps.map(|it| [it.old_range(), it.new_range()]).collect();
    // A space that two phrases happen to share does not part them.
    let phrases = changes.chunk_by(|a, b| b[0].start - a[0].end <= 1).filter(|it| it.len() > 1);
    let phrases = phrases.map(|it| [0, 1].map(|side| it[0][side].start..it[it.len() - 1][side].end));
    let hunk = |[was, is]: [Range<usize>; 2]| Hunk {
        before: a[..was.start].last().copied().unwrap_or_default().into(),
        after: a.get(was.end).copied().unwrap_or_default().into(),
        old: a[was].concat(),
        new: b[is].concat(),
    };
    phrases.chain(changes.iter().cloned()).map(hunk).filter(|it| !has_digit(&it.new) && !has_digit(&it.old)).collect()
}
