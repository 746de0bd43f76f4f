//! Takes the copy and its build back to what they were, so that the next run need not build again what held mutants.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use ignore::{DirEntry, WalkBuilder};

use crate::copy::{Manifest, Stamp, stamp};

/// A larger copy has no backup.
const MAX_BYTES: u64 = 512 << 20;

pub struct Backup {
    /// Each file of the copy, with the one that holds its bytes.
    files: BTreeMap<PathBuf, (Stamp, PathBuf)>,
    manifest: Manifest,
}

fn files(copy: &Path) -> impl Iterator<Item = (PathBuf, Stamp)> {
    let entries = WalkBuilder::new(copy).standard_filters(false).build().flatten();
    let paths = entries.filter(|it| it.file_type().is_some_and(|kind| kind.is_file())).map(DirEntry::into_path);
    paths.filter_map(|path| stamp(&path).map(|stamp| (path, stamp)))
}

impl Backup {
    pub fn of(copy: &Path, folder: PathBuf, manifest: Manifest) -> io::Result<Self> {
        let files: Vec<_> = files(copy).collect();
        if files.iter().map(|(_, (bytes, _))| bytes).sum::<u64>() > MAX_BYTES {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        fs::create_dir_all(&folder)?;
        let kept = files.into_iter().enumerate().map(|(number, (path, stamp))| {
            let kept = folder.join(number.to_string());
            fs::copy(&path, &kept).map(|_| (path, (stamp, kept)))
        });
        // Half a backup would only take the room that the tests need.
        Ok(Self { files: kept.collect::<io::Result<_>>().inspect_err(|_| _ = fs::remove_dir_all(&folder))?, manifest })
    }

    /// Gives what the copy then holds.
    pub fn restore(mut self, copy: &Path) -> io::Result<Manifest> {
        for (path, now) in files(copy).collect::<Vec<_>>() {
            if self.files.get(&path).is_some_and(|(then, _)| *then == now) {
                self.files.remove(&path);
            } else {
                fs::remove_file(path)?;
            }
        }
        for (path, ((_, time), kept)) in self.files {
            // A test may have left a link there, or on the way there, which must not be written through.
            if path.is_symlink() || path.parent().map(Path::canonicalize).transpose()?.as_deref() != path.parent() {
                return Err(io::ErrorKind::InvalidData.into());
            }
            fs::copy(kept, &path)?;
            File::open(path)?.set_modified(time)?;
        }
        Ok(self.manifest)
    }
}
