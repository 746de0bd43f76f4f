//! The names in `/tmp` that a project's commands use, whatever `$TMPDIR` says. They are left as they were found.

use std::collections::BTreeMap;
use std::fs::{self, Permissions};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

pub static TMP: LazyLock<PathBuf> = LazyLock::new(|| fs::canonicalize("/tmp").unwrap_or("/tmp".into()));

/// A larger file is not lent.
const LENT_BYTES: u64 = 16 << 20;

/// Each entry of `/tmp` that is taken, with the file that was there.
type Taken = BTreeMap<PathBuf, Option<(Vec<u8>, Permissions)>>;

#[derive(Default)]
pub struct Claims(Mutex<Taken>);

impl Claims {
    pub fn is_empty(&self) -> bool {
        self.taken().is_empty()
    }

    /// Whether a real path is, or is in, an entry that is taken.
    pub fn holds(&self, path: &Path) -> bool {
        let taken = self.taken();
        path.ancestors().any(|it| taken.contains_key(it))
    }

    /// Takes a name directly in `/tmp` that is free, or is that of a plain file of this user's, as an earlier run of the
    /// same tests may have left.
    pub fn take(&self, path: &Path) {
        let mut taken = self.taken();
        if path.parent() != Some(&TMP) || taken.contains_key(path) {
            return;
        }
        let Ok(found) = path.symlink_metadata() else { return drop(taken.insert(path.into(), None)) };
        let is_own = found.uid() == rustix::process::geteuid().as_raw();
        if is_own
            && found.is_file()
            && found.nlink() == 1
            && found.len() <= LENT_BYTES
            && let Ok(bytes) = fs::read(path)
        {
            taken.insert(path.into(), Some((bytes, found.permissions())));
        }
    }

    fn taken(&self) -> MutexGuard<'_, Taken> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Claims {
    fn drop(&mut self) {
        for (path, found) in self.taken().iter() {
            let _ = fs::remove_file(path).or_else(|_| fs::remove_dir_all(path));
            if let Some((bytes, permissions)) = found {
                // Anyone may put a link there meanwhile, which a rename does not follow.
                let _ = tempfile::NamedTempFile::new_in(&*TMP).and_then(|file| {
                    fs::write(&file, bytes)?;
                    fs::set_permissions(&file, permissions.clone())?;
                    Ok(file.persist(path)?)
                });
            }
        }
    }
}
