//! What can stop a project's build or tests. Each message names the cause and the way out.

use std::io;
use std::path::{Path, PathBuf};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Runner(#[from] plansight_runner::Error),
    #[error(
        "{} has no CMakeLists.txt, meson.build, configure script, or Makefile with a `test` or `check` target; run this \
         in a project's root, give its test command after `--`, or name C files and --tests",
        .0.display()
    )]
    NoSystem(PathBuf),
    #[error("`{command}` {ending}:\n{}", last_lines(log))]
    Step { command: String, ending: String, log: String },
    #[error(
        "the project lists no tests; switch them on with --configure, or give the command that runs them after `--`"
    )]
    NoTests,
    #[error("{}, line {line}: a quote is not closed", path.display())]
    BadCommand { path: PathBuf, line: usize },
    #[error("cannot read the project's list of tests: {0}")]
    BadList(#[from] serde_json::Error),
    #[error("bad glob: {0}")]
    Glob(#[from] globset::Error),
    #[error("bad pattern for --failure: {0}")]
    Pattern(#[from] regex::Error),
    #[error("{} has more than {limit} files; run this in the root of one project", root.display())]
    TooManyFiles { root: PathBuf, limit: usize },
}

impl From<io::Error> for Error {
    fn from(cause: io::Error) -> Self {
        plansight_runner::Error::from(cause).into()
    }
}

impl From<Error> for plansight_runner::Error {
    fn from(error: Error) -> Self {
        if let Error::Runner(error) = error { error } else { Self::Project(error.to_string()) }
    }
}

impl Error {
    /// For `map_err`.
    pub(crate) fn file(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| plansight_runner::Error::file(action, path)(cause).into()
    }
}

/// A build says last what stopped it.
fn last_lines(log: &str) -> String {
    const SHOWN: usize = 25;
    const CHARACTERS: usize = 1000;
    let lines: Vec<String> = log.lines().rev().take(SHOWN).map(|it| it.chars().take(CHARACTERS).collect()).collect();
    lines.into_iter().rev().collect::<Vec<_>>().join("\n").replace('\x1b', "?")
}
