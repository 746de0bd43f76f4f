//! Decides whether a run passes its test.

use std::sync::LazyLock;

use plansight_model::testing::{Comparison, Ending, Failure, Test};
use regex::bytes::{Regex, RegexBuilder};

use crate::{Result, Run, without_mark};

/// How much of a differing line a failure keeps, before and after the first difference.
const EXCERPT_BYTES: usize = 40;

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

    fn difference(&self, expected: &[u8], actual: &[u8]) -> Option<Failure> {
        if expected == actual {
            return None;
        }
        let (mut expected, mut actual) = (self.pieces(expected), self.pieces(actual));
        for line in 1.. {
            match (expected.next(), actual.next()) {
                (None, None) => break,
                (Some(expected), Some(actual)) if self.same(expected, actual) => {}
                (expected, actual) => {
                    let pairs = expected.unwrap_or_default().iter().zip(actual.unwrap_or_default());
                    let at = pairs.take_while(|(a, b)| a == b).count();
                    return Some(Failure::Output {
                        line: self.extract.is_none().then_some(line),
                        expected: expected.map(|piece| excerpt(piece, at)),
                        actual: actual.map(|piece| excerpt(piece, at)),
                    });
                }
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
