//! The folder that holds one store for each build of the analyser, and the lock that lets one process in at a time.

use std::cmp::Reverse;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::thread::sleep;
use std::time::{Duration, Instant};

/// A process that is stopped while it holds the lock must not stop the others.
const PATIENCE: Duration = Duration::from_secs(1);

/// How many builds keep their stores, so that an installed one and one in development do not evict each other.
const BUILDS_KEPT: usize = 4;

/// The right to use every store in a folder, until it is dropped.
pub(crate) struct Lock<'a> {
    folder: &'a Path,
    _file: File,
}

impl<'a> Lock<'a> {
    pub fn take(folder: &'a Path) -> Option<Self> {
        fs::create_dir_all(folder).ok()?;
        let file = File::options().create(true).append(true).open(folder.join("lock")).ok()?;
        patiently(|| file.try_lock(), |error| matches!(error, TryLockError::WouldBlock))?;
        Some(Self { folder, _file: file })
    }

    pub fn store_of(&self, analyser: u64) -> PathBuf {
        self.folder.join(format!("{analyser:016x}"))
    }

    /// Removes the stores of all but the latest builds.
    pub fn prune(&self) {
        let is_store = |path: &Path| {
            let analyser = path.file_name().and_then(|name| u64::from_str_radix(name.to_str()?, 16).ok());
            analyser.is_some_and(|analyser| path == self.store_of(analyser))
        };
        all_but_latest(self.folder, BUILDS_KEPT, is_store).iter().for_each(|stale| _ = fs::remove_dir_all(stale));
    }
}

/// The paths of some kind in a folder, without those that were changed last.
pub fn all_but_latest(folder: &Path, kept: usize, is_of_kind: impl Fn(&Path) -> bool) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<_> = entries.map(|entry| entry.path()).filter(|path| is_of_kind(path)).collect();
    paths.sort_by_cached_key(|path| Reverse(path.metadata().and_then(|it| it.modified()).ok()));
    paths.split_off(kept.min(paths.len()))
}

/// Tries again for as long as the failure says that another process is in the way, up to [`PATIENCE`].
pub(crate) fn patiently<T, E>(attempt: impl Fn() -> Result<T, E>, is_busy: impl Fn(&E) -> bool) -> Option<T> {
    let start = Instant::now();
    loop {
        match attempt() {
            Err(error) if is_busy(&error) && start.elapsed() < PATIENCE => sleep(Duration::from_millis(1)),
            result => return result.ok(),
        }
    }
}
