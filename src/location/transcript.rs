//! What went into a failing test and what came out, cut to a size that a report can show.

use plansight_model::source::without_mark;
use plansight_model::spectra::Spectrum;
use plansight_model::testing::{Failure, Test};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const LINES: usize = 24;
const LINES_BEFORE: u32 = 5;
const LINE_BYTES: usize = 200;

/// A failing test's input and output. `...` stands for what is left out of a long line or text.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Transcript {
    pub arguments: Vec<String>,
    pub input: String,
    /// The line of the output at which `expected` and `actual` start, a little before they first differ.
    pub first_line: u32,
    /// A project's tests judge themselves, and have none.
    pub expected: Option<String>,
    /// What it printed or, in a project, what it said of its failure.
    pub actual: String,
}

impl Transcript {
    /// `is_compared` says whether the test is judged by its expected output.
    pub(super) fn new(test: &Test, run: &Spectrum, is_compared: bool) -> Option<Self> {
        let first_line = match run.failure {
            Some(Failure::Output { line: Some(line), .. }) => line.saturating_sub(LINES_BEFORE).max(1),
            _ => 1,
        };
        (is_compared || !run.output.is_empty()).then(|| Self {
            arguments: test.arguments.iter().take(LINES).map(|it| window(it, 1)).collect(),
            input: window(&test.input, 1),
            first_line,
            expected: is_compared.then(|| window(&test.expected, first_line)),
            actual: window(&run.output, first_line),
        })
    }
}

fn window(text: &[u8], first_line: u32) -> String {
    let mut lines = without_mark(text).split_inclusive(|&byte| byte == b'\n').skip(first_line as usize - 1);
    let mut shown = Vec::new();
    for line in lines.by_ref().take(LINES) {
        let (kept, rest) = line.split_at(line.len().min(LINE_BYTES));
        shown.extend([kept, if rest.is_empty() { b"" } else { b"...\n" }].concat());
    }
    shown.extend(lines.next().map_or(&b""[..], |_| b"...\n"));
    String::from_utf8_lossy(&shown).into()
}
