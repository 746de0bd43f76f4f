//! Decides whether a run passes its test.

use std::sync::LazyLock;

use plansight_model::source::without_mark;
use plansight_model::testing::{Comparison, Ending, Failure, Test};
use regex::bytes::{Regex, RegexBuilder};

use crate::distance::{common_prefix, distance};
use crate::{Result, Run};

/// How much of a differing line a failure keeps, before and after the first difference.
const EXCERPT_BYTES: usize = 40;

const FLOOD_BYTES: usize = 1024;

/// `None` is the end of the output.
type Piece<'a> = Option<&'a [u8]>;

static NUMBER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?-u)[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?").expect("the pattern is valid"));

/// A [`Comparison`], ready for use.
#[derive(Debug)]
pub struct Judge {
    exact: bool,
    extract: Option<Regex>,
    tolerance: Option<f64>,
}

impl Judge {
    pub fn new(comparison: &Comparison) -> Result<Self> {
        // Output comes in any encoding, so patterns match bytes.
        let extract = comparison.extract.as_ref().map(|pattern| RegexBuilder::new(pattern).unicode(false).build());
        Ok(Self { exact: comparison.exact, extract: extract.transpose()?, tolerance: comparison.tolerance })
    }

    /// Why the run fails its test, if it does.
    pub fn failure(&self, test: &Test, run: &Run) -> Option<Failure> {
        let Ending::Exited(actual) = run.ending else { return Some(Failure::Stopped(run.ending)) };
        let wrong_status = test.status.filter(|&expected| expected != actual);
        self.difference(&test.expected, run.output)
            .or(wrong_status.map(|expected| Failure::Status { expected, actual }))
    }

    /// How far an output is from the expected one, in bytes to put in or take out. What is not compared does not count.
    pub fn distance(&self, expected: &[u8], actual: &[u8]) -> usize {
        // Only so much of a flood of output is looked at.
        let (seen, flood) = actual.split_at(actual.len().min(2 * expected.len() + FLOOD_BYTES));
        let [expected, seen] = [expected, seen].map(|text| self.pieces(text).collect::<Vec<_>>());
        let settled = seen.iter().enumerate().map(|(index, &piece)| {
            expected.get(index).copied().filter(|expected| self.same(expected, piece)).unwrap_or(piece)
        });
        let gap: &[u8] = if self.exact && self.extract.is_none() { b"" } else { b"\n" };
        distance(&expected.join(gap), &settled.collect::<Vec<_>>().join(gap)) + flood.len()
    }

    /// How many bytes of an output are compared.
    pub fn length(&self, output: &[u8]) -> usize {
        self.pieces(output).map(|piece| piece.len() + 1).sum()
    }

    /// Where an output first goes wrong: the offset of a byte, or of the place where something is missing.
    pub fn first_wrong_byte(&self, expected: &[u8], actual: &[u8]) -> Option<usize> {
        let (_, wanted, found) = self.first_difference(expected, actual)?;
        let Some(found) = found else { return Some(actual.len()) };
        // A group that matched nothing is no part of the output.
        let start = found.as_ptr().addr().checked_sub(actual.as_ptr().addr()).filter(|&at| at <= actual.len())?;
        Some(start + common_prefix(wanted.unwrap_or_default(), found))
    }

    fn difference(&self, expected: &[u8], actual: &[u8]) -> Option<Failure> {
        let (line, expected, actual) = self.first_difference(expected, actual)?;
        let at = common_prefix(expected.unwrap_or_default(), actual.unwrap_or_default());
        Some(Failure::Output {
            line: self.extract.is_none().then_some(line),
            expected: expected.map(|piece| excerpt(piece, at)),
            actual: actual.map(|piece| excerpt(piece, at)),
        })
    }

    /// The first pieces that differ, with their number.
    fn first_difference<'a>(&'a self, expected: &'a [u8], actual: &'a [u8]) -> Option<(u32, Piece<'a>, Piece<'a>)> {
        if expected == actual {
            return None;
        }
        let (mut expected, mut actual) = (self.pieces(expected), self.pieces(actual));
        for number in 1.. {
            match (expected.next(), actual.next()) {
                (None, None) => break,
                (Some(expected), Some(actual)) if self.same(expected, actual) => {}
                (expected, actual) => return Some((number, expected, actual)),
            }
        }
        None
    }

    /// The parts of an output that count: its lines, or what is extracted from it.
    fn pieces<'a>(&'a self, text: &'a [u8]) -> Box<dyn Iterator<Item = &'a [u8]> + 'a> {
        let is_break = |byte: &u8| *byte == b'\n';
        match &self.extract {
            Some(pattern) => Box::new(pattern.captures_iter(text).flat_map(|groups| {
                let first = usize::from(groups.len() > 1);
                (first..groups.len()).map(move |group| groups.get(group).map_or(&[][..], |it| it.as_bytes()))
            })),
            None if self.exact => Box::new(text.split_inclusive(is_break)),
            None => Box::new(trim_end(without_mark(text)).split_inclusive(is_break).map(trim_end)),
        }
    }

    fn same(&self, expected: &[u8], actual: &[u8]) -> bool {
        let close = |tolerance: f64| {
            let numbers = |text| NUMBER.find_iter(text).map(|it| it.as_bytes());
            NUMBER.split(expected).eq(NUMBER.split(actual))
                && numbers(expected).zip(numbers(actual)).all(|(a, b)| a == b || within(a, b, tolerance))
        };
        expected == actual || self.tolerance.is_some_and(close)
    }
}

fn within(a: &[u8], b: &[u8], tolerance: f64) -> bool {
    let [a, b] = [a, b].map(|text| String::from_utf8_lossy(text).parse().unwrap_or(f64::NAN));
    // In binary, 1.01 - 1.00 is a hair more than 0.01.
    (a - b).abs() <= tolerance + a.abs().max(b.abs()).min(f64::MAX) * f64::EPSILON
}

/// White space is what C's `isspace` says it is.
fn trim_end(text: &[u8]) -> &[u8] {
    &text[..text.iter().rposition(|byte| !matches!(byte, b' ' | b'\t'..=b'\r')).map_or(0, |last| last + 1)]
}

fn excerpt(piece: &[u8], at: usize) -> String {
    let (start, end) = (at.saturating_sub(EXCERPT_BYTES), piece.len().min(at + EXCERPT_BYTES));
    let dots = |cut: bool| if cut { "..." } else { "" };
    format!("{}{}{}", dots(start > 0), String::from_utf8_lossy(&piece[start..end]), dots(end < piece.len()))
}
