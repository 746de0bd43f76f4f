//! The names in `/tmp` that a project's commands use, whatever `$TMPDIR` says. They are left as they were found.

use std::collections::BTreeSet;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};
use std::{fs, io};

use super::janitor::Janitor;

pub static TMP: LazyLock<PathBuf> = LazyLock::new(|| fs::canonicalize("/tmp").unwrap_or("/tmp".into()));

/// A larger file is not lent.
const LENT_BYTES: u64 = 16 << 20;

/// The entries of `/tmp` that are taken.
#[derive(Default)]
pub struct Claims(Mutex<BTreeSet<PathBuf>>);

impl Claims {
    pub fn is_empty(&self) -> bool {
        self.taken().is_empty()
    }

    /// Whether a real path is, or is in, an entry that is taken.
    pub fn holds(&self, path: &Path) -> bool {
        let taken = self.taken();
        path.ancestors().any(|it| taken.contains(it))
    }

    /// Takes a name directly in `/tmp` that is free, or is that of a plain file of this user's, as an earlier run of the
    /// same tests may have left. It is not taken unless the janitor can undo what becomes of it.
    pub fn take(&self, path: &Path, janitor: &Janitor) -> io::Result<()> {
        let mut taken = self.taken();
        if path.parent() != Some(&TMP) || taken.contains(path) {
            return Ok(());
        }
        let noted = match path.symlink_metadata() {
            Err(_) => janitor.remove_later(path),
            Ok(found) if can_be_lent(&found) => janitor.restore_later(path),
            Ok(_) => return Ok(()),
        };
        match noted {
            Ok(()) => _ = taken.insert(path.into()),
            Err(cause) if crate::error::is_for_room(&cause) => return Err(cause),
            Err(_) => {}
        }
        Ok(())
    }

    fn taken(&self) -> MutexGuard<'_, BTreeSet<PathBuf>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn can_be_lent(file: &fs::Metadata) -> bool {
    file.uid() == rustix::process::geteuid().as_raw() && file.is_file() && file.nlink() == 1 && file.len() <= LENT_BYTES
}
