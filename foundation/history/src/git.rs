//! Runs git, to read only.

use std::ffi::OsStr;
use std::path::Path;
use std::process::{Command, Stdio};

/// Diffs of the form that [`crate::diff`] reads, whatever the user has configured, and blind to white space.
pub const PLAIN_DIFF: [&str; 9] = [
    "--unified=0",
    "--inter-hunk-context=0",
    "--ignore-all-space",
    "--no-color",
    "--no-ext-diff",
    "--no-textconv",
    "--no-renames",
    "--no-prefix",
    "--relative",
];

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("git cannot be run ({0}); install it")]
    Missing(#[from] std::io::Error),
    #[error("git says: {0}")]
    Refused(String),
    #[error(transparent)]
    Malformed(#[from] crate::diff::Malformed),
}

/// What a command prints in a folder.
pub fn run(folder: &Path, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Result<Vec<u8>, Error> {
    let mut git = Command::new("git");
    git.arg("-C").arg(folder).args(["--no-optional-locks", "-c", "core.fsmonitor=false"]).args(arguments);
    // A partial clone would fetch what it lacks.
    let output = git.env("GIT_NO_LAZY_FETCH", "1").stdin(Stdio::null()).output()?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    let said = String::from_utf8_lossy(&output.stderr);
    Err(Error::Refused(said.lines().next().unwrap_or_default().trim_start_matches("fatal: ").into()))
}

/// The hash of the commit that a revision names in the working folder's repository.
pub fn commit(revision: &str) -> Result<String, Error> {
    let hash = run(".".as_ref(), ["rev-parse", "--verify", "--end-of-options", &format!("{revision}^{{commit}}")])?;
    Ok(String::from_utf8_lossy(&hash).trim().into())
}
