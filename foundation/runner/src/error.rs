//! What can stop a build or a run. Each message names the cause and the way out.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot {action} {}: {cause}", path.display())]
    File { action: &'static str, path: PathBuf, cause: io::Error },
    #[error("{} holds no tests: a test is a pair of files, NAME.in and NAME.out", .0.display())]
    NoTests(PathBuf),
    #[error("--test and --skip leave none of the {count} tests in {}", folder.display())]
    NoneChosen { folder: PathBuf, count: usize },
    #[error("{} is missing: write the expected output there, or leave the test out with --skip '{name}'", path.display())]
    NoExpectedOutput { path: PathBuf, name: String },
    #[error("{}: {problem}", path.display())]
    BadTestFile { path: PathBuf, problem: &'static str },
    #[error("the arguments of test {0} take more than 2 MB, which is more than a program can be given")]
    LongArguments(String),
    #[error("bad glob for --test or --skip: {0}")]
    Glob(#[from] globset::Error),
    #[error("bad pattern for --extract: {0}")]
    Pattern(#[from] regex::Error),
    #[error("${0} has a quote that is not closed")]
    Variable(&'static str),
    #[error("cannot find the C compiler `{0}`: install one, or name it in $CC")]
    NoCompiler(String),
    /// With the compiler's own messages.
    #[error("the program does not compile:\n{}", first_lines(.0))]
    Compile(String),
    #[error("the program compiles as it is, but not with probes; try it without the macros on these lines:\n{}", first_lines(.0))]
    Edited(String),
    #[error("the program has more than {} statements, which is more than can be counted", crate::probe::MAX_COUNTERS)]
    TooManyStatements,
    #[error(
        "the program {0} before it reaches `main`: check that its shared libraries can be found (LD_LIBRARY_PATH), \
         and that its global arrays fit in memory"
    )]
    NoStart(plansight_model::testing::Ending),
    #[error(
        "this kernel cannot confine the program ({0}). If you trust the program with all your files, pass --unconfined"
    )]
    CannotConfine(String),
    #[error("running tests needs Linux on x86-64 or AArch64; use a container or WSL 2")]
    Unsupported,
    /// What stopped a project's own build or tests.
    #[error("{0}")]
    Project(String),
    #[error("cannot find `{0}`: install it, or add its folder to $PATH")]
    NoProgram(String),
    #[error(
        "the disk is full at {0}; make room, or name another folder in $TMPDIR or, for the cache, in $PLANSIGHT_CACHE"
    )]
    Full(String),
    #[error("running tests takes files of {0} MiB, which `ulimit -f` forbids; raise that limit")]
    SmallFiles(u64),
    #[error("the build was stopped")]
    Stopped,
    #[error("cannot run the program: {0}")]
    System(io::Error),
}

/// A disk is shared by all that runs, and what has filled it may be gone by the time that the others end.
static LAST_FULL: Mutex<Option<(Instant, String)>> = Mutex::new(None);

/// Fails if any build or run has found a disk full since some time. No verdict of that time can be trusted.
pub fn had_room(since: Instant) -> Result<()> {
    let last = LAST_FULL.lock().unwrap_or_else(PoisonError::into_inner);
    last.as_ref().filter(|(time, _)| *time >= since).map_or(Ok(()), |(_, place)| Err(Error::Full(place.clone())))
}

pub(crate) fn is_for_room(cause: &io::Error) -> bool {
    matches!(cause.kind(), io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded)
}

impl From<io::Error> for Error {
    fn from(cause: io::Error) -> Self {
        if is_for_room(&cause) { Self::full("the scratch folder or the cache") } else { Self::System(cause) }
    }
}

impl Error {
    pub(crate) fn full(place: impl ToString) -> Self {
        *LAST_FULL.lock().unwrap_or_else(PoisonError::into_inner) = Some((Instant::now(), place.to_string()));
        Self::Full(place.to_string())
    }

    /// Whether it says nothing of the program, which may build and pass on another try.
    pub fn is_of_the_machine(&self) -> bool {
        use Error::{File, Full, NoCompiler, NoProgram, System};
        matches!(self, File { .. } | Full(_) | NoCompiler(_) | NoProgram(_) | System(_))
    }

    /// For `map_err`.
    pub fn file(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| {
            if is_for_room(&cause) {
                Self::full(path.display())
            } else {
                Self::File { action, path: path.into(), cause }
            }
        }
    }
}

/// The first messages of a compiler are the ones to act on.
fn first_lines(messages: &str) -> String {
    const SHOWN: usize = 30;
    let mut lines: Vec<_> = messages.lines().take(SHOWN + 1).collect();
    if let Some(last) = lines.get_mut(SHOWN) {
        *last = "...";
    }
    lines.join("\n")
}
