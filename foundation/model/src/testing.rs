//! Tests, and what it takes to run them.

use std::ffi::OsString;
use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use plansight_blackboard::{Board, Fact};

use crate::source::{without_mark, without_returns};

/// Given: how a program is built, and which tests judge it.
#[derive(Clone, Debug)]
pub struct TestSetup {
    /// The files that go to the compiler. The program's other files are included by these.
    pub compiled: Vec<PathBuf>,
    pub toolchain: Toolchain,
    pub tests: TestFolder,
    pub comparison: Comparison,
    pub limits: Limits,
}

/// The user's compiler and flags, as words.
#[derive(Clone, Debug)]
pub struct Toolchain {
    /// The command, and any words that follow it in `$CC`. Never empty.
    pub compiler: Vec<OsString>,
    pub flags: Vec<OsString>,
    pub libraries: Vec<OsString>,
}

#[derive(Clone, Debug, Default)]
pub struct TestFolder {
    pub path: PathBuf,
    /// Globs over the names of tests. With none, every test is chosen.
    pub only: Vec<String>,
    pub skip: Vec<String>,
}

/// When an output counts as the expected one. By default, white space at the ends of lines and of the output is
/// ignored.
#[derive(Clone, Debug, Default)]
pub struct Comparison {
    /// White space counts everywhere.
    pub exact: bool,
    /// A regular expression. Only its matches are compared, or their groups where it has any.
    pub extract: Option<String>,
    /// By how much numbers may differ.
    pub tolerance: Option<f64>,
}

/// What one test may do.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// A step is a turn of a loop, a jump or a call. Input and output take several.
    pub steps: u64,
    /// For calls that block, and so take no steps.
    pub time: Duration,
    pub confined: bool,
}

impl Default for Limits {
    fn default() -> Self {
        Self { steps: 1_000_000_000, time: Duration::from_secs(10), confined: true }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Test {
    pub name: String,
    pub input: Vec<u8>,
    pub arguments: Vec<Vec<u8>>,
    pub expected: Vec<u8>,
    /// Without it, any status will do.
    pub status: Option<u8>,
}

/// The chosen tests of a folder, ordered by name.
#[derive(Debug, Default)]
pub struct Suite {
    pub tests: Vec<Test>,
    /// The files and folders that a test finds in its working folder.
    pub fixtures: Vec<PathBuf>,
}

impl Suite {
    /// Takes out what an editor on Windows puts into text: a byte-order mark, and the carriage returns that a program
    /// there never sees. The expected output tells whether a test was saved so.
    pub fn take_as_text(&mut self) {
        // An output with no line break goes by the others.
        let mut votes = self.tests.iter().filter_map(|test| is_crlf(&test.expected)).peekable();
        let all_are = votes.peek().is_some() && votes.all(|it| it);
        for Test { input, expected, .. } in &mut self.tests {
            let has_returns = is_crlf(expected).unwrap_or(all_are);
            if has_returns || has_mark(expected) {
                for text in [input, expected] {
                    let rest = without_mark(text);
                    *text =
                        if has_returns && is_crlf(rest) == Some(true) { without_returns(rest) } else { rest.into() };
                }
            }
        }
    }
}

impl Test {
    /// Whether its input has what an editor on Windows adds, which may also be just what is being tested.
    pub fn has_windows_input(&self) -> bool {
        has_mark(&self.input) || is_crlf(&self.input) == Some(true)
    }
}

fn has_mark(text: &[u8]) -> bool {
    without_mark(text).len() < text.len()
}

/// Whether all its line breaks are CRLF, if it has any.
fn is_crlf(text: &[u8]) -> Option<bool> {
    let mut breaks = memchr::memchr_iter(b'\n', text).peekable();
    breaks.peek().is_some().then(|| breaks.all(|at| text[..at].ends_with(b"\r")))
}

/// How a run came to an end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Exited(u8),
    Signalled(i32),
    OutOfSteps(u64),
    OutOfTime(Duration),
    /// It printed or stored more than is allowed.
    WroteTooMuch,
}

/// Why a test failed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Failure {
    /// The first piece of output that differs, with its line where lines are compared. `None` is the output's end.
    Output {
        line: Option<u32>,
        expected: Option<String>,
        actual: Option<String>,
    },
    Status {
        expected: u8,
        actual: u8,
    },
    /// It says so itself, in this line if in any.
    Reported(String),
    /// Of an earlier run, as a predicate.
    Recorded(String),
    /// Any ending but an exit.
    Stopped(Ending),
}

/// Failure: the work cannot go on. The text names the cause and the way out.
#[derive(Clone, Debug)]
pub struct Obstacle(pub String);

/// A predicate: "test 3 ...".
impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Exited(status) => write!(f, "ends with status {status}"),
            Self::Signalled(4) => write!(f, "crashes on an illegal instruction (SIGILL)"),
            Self::Signalled(6) => write!(f, "aborts (SIGABRT)"),
            Self::Signalled(8) => write!(f, "crashes on an arithmetic error (SIGFPE)"),
            Self::Signalled(11) => write!(f, "crashes on a bad memory access (SIGSEGV)"),
            Self::Signalled(signal) => write!(f, "is killed by signal {signal}"),
            Self::OutOfSteps(steps) => write!(f, "does not end within {steps} steps (see --steps)"),
            Self::OutOfTime(time) => write!(f, "does not end within {time:?} (see --timeout)"),
            Self::WroteTooMuch => write!(f, "is stopped for writing too much"),
        }
    }
}

/// A predicate: "test 3 ...".
impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Output { line, expected, actual } => {
                match (actual, expected) {
                    (Some(actual), Some(expected)) => write!(f, "prints {actual:?} instead of {expected:?}"),
                    (Some(actual), None) => write!(f, "prints an extra {actual:?}"),
                    (None, expected) => write!(f, "does not print {:?}", expected.as_deref().unwrap_or_default()),
                }?;
                line.map_or(Ok(()), |line| write!(f, " on line {line} of its output"))
            }
            Self::Status { expected, actual } => write!(f, "ends with status {actual} instead of {expected}"),
            Self::Reported(line) if line.is_empty() => write!(f, "is left before its end"),
            Self::Reported(line) => write!(f, "fails with {line:?}"),
            Self::Recorded(predicate) => predicate.fmt(f),
            Self::Stopped(ending) => ending.fmt(f),
        }
    }
}

impl Fact for TestSetup {
    fn describe(&self, _: &Board) -> String {
        format!("tests in {}, built by {}", self.tests.path.display(), self.toolchain.compiler[0].display())
    }
}

impl Fact for Suite {
    fn describe(&self, _: &Board) -> String {
        format!("{} tests, {} fixtures", self.tests.len(), self.fixtures.len())
    }
}

impl Fact for Obstacle {
    fn describe(&self, _: &Board) -> String {
        format!("cannot go on: {}", self.0.lines().next().unwrap_or_default())
    }
}
