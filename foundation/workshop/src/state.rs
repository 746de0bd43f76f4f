//! What is kept of a project from one run to the next.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::hash::BuildHasher;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use crate::copy::Manifest;

const FILE: &str = "state";

#[derive(Default, Serialize, Deserialize)]
pub struct State {
    /// Of all that the copy was configured with. 0 until it has been.
    pub key: u64,
    pub manifest: Manifest,
    /// Each file's first counter, and how many it has room for.
    counters: BTreeMap<PathBuf, (usize, usize)>,
    /// How many processes with test code the last build started.
    pub started: usize,
    /// What the first build and run of the tests took.
    pub pace: Option<Duration>,
}

/// A project's folder in the cache, with the lock for which another run on the same project waits.
pub fn folder(cache: &Path, root: &Path) -> io::Result<(PathBuf, File)> {
    let projects = cache.join("projects");
    let folder = projects.join(format!("{:016x}", FxBuildHasher.hash_one(root)));
    fs::create_dir_all(&folder)?;
    // The project's own folder may be private.
    #[cfg(unix)]
    fs::set_permissions(&projects, std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
    // Backups pass such a folder over, and so does the copy of a project that holds it.
    fs::write(projects.join("CACHEDIR.TAG"), "Signature: 8a477f597d28d172789f06886806bc55\n")?;
    let lock = File::create(folder.with_extension("lock"))?;
    lock.lock()?;
    Ok((folder, lock))
}

impl State {
    /// Its file goes until [`Self::keep`], so a run that is killed leaves none.
    pub fn take(folder: &Path) -> Option<Self> {
        let bytes = fs::read(folder.join(FILE)).ok()?;
        fs::remove_file(folder.join(FILE)).ok()?;
        postcard::from_bytes(&bytes).ok()
    }

    /// Where this fails, the next run just starts afresh.
    pub fn keep(&self, folder: &Path) {
        let _ = postcard::to_stdvec(self).map(|bytes| fs::write(folder.join(FILE), bytes));
    }

    pub fn first_counter(&mut self, path: &Path, count: usize) -> usize {
        let known = self.counters.get(path).copied().filter(|&(_, room)| count <= room);
        let slot = known.unwrap_or_else(|| (self.counters(), count + count / 4 + 16));
        self.counters.insert(path.into(), slot);
        slot.0
    }

    pub fn counters(&self) -> usize {
        self.counters.values().map(|(first, room)| first + room).max().unwrap_or(1)
    }
}
