//! A test's working folder, which shows the fixtures and nothing that an earlier test left.
//!
//! It starts with links to the fixtures, which cost nothing however large those are. They become copies before the
//! first call that could change them or tell the difference.

use std::fs::{self, File, Metadata, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use rustc_hash::FxHashMap;

/// What tells an untouched copy from any other file: its inode, size, mode and time of change. A copy has its
/// original's time, so that even a write in the same tick of the clock shows.
type Stamp = (u64, u64, u32, Option<SystemTime>);

pub struct Folder {
    path: PathBuf,
    /// Where each fixture is, and where it shows.
    fixtures: Vec<(PathBuf, PathBuf)>,
    /// `None` while they are links.
    copies: Option<FxHashMap<PathBuf, Stamp>>,
}

impl Folder {
    pub fn new(path: PathBuf, fixtures: &[PathBuf]) -> io::Result<Self> {
        let place =
            |fixture: &PathBuf| Ok((std::path::absolute(fixture)?, path.join(fixture.file_name().unwrap_or_default())));
        let fixtures: Vec<_> = fixtures.iter().map(place).collect::<io::Result<_>>()?;
        fixtures.iter().try_for_each(|(original, shown)| symlink(original, shown))?;
        Ok(Self { path, fixtures, copies: None })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Turns the links into copies, unless that has been done.
    pub fn make_private(&mut self) -> io::Result<()> {
        if self.copies.is_none() { self.reset() } else { Ok(()) }
    }

    /// Removes what is not an untouched copy of a fixture, and copies what is then missing.
    pub fn reset(&mut self) -> io::Result<()> {
        let before = self.copies.take().unwrap_or_default();
        let mut copies = FxHashMap::default();
        fs::create_dir_all(&self.path)?;
        keep_untouched(&self.path, &before, &mut copies)?;
        if copies.len() < before.len() || before.is_empty() {
            for (original, shown) in &self.fixtures {
                copy_missing(original, shown, &mut copies).map_err(|cause| {
                    io::Error::new(cause.kind(), format!("cannot copy the fixture {}: {cause}", original.display()))
                })?;
            }
        }
        self.copies = Some(copies);
        Ok(())
    }

    /// How much more it holds than the fixtures.
    pub fn added_bytes(&self) -> u64 {
        let copied: u64 = self.copies.iter().flatten().map(|(_, stamp)| stamp.1).sum();
        bytes_in(&self.path).saturating_sub(copied)
    }
}

fn stamp(metadata: &Metadata) -> Stamp {
    if metadata.is_dir() {
        (metadata.ino(), 0, metadata.mode(), None)
    } else {
        (metadata.ino(), metadata.len(), metadata.mode(), metadata.modified().ok())
    }
}

fn keep_untouched(
    folder: &Path,
    before: &FxHashMap<PathBuf, Stamp>,
    kept: &mut FxHashMap<PathBuf, Stamp>,
) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let (path, metadata) = (entry.path(), entry.metadata()?);
        match (before.get(&path) == Some(&stamp(&metadata)), metadata.is_dir()) {
            (true, is_folder) => {
                if is_folder {
                    keep_untouched(&path, before, kept)?;
                }
                kept.insert(path, stamp(&metadata));
            }
            (false, true) => {
                fs::remove_dir_all(&path).or_else(|_| unlock(&path).and_then(|()| fs::remove_dir_all(&path)))?
            }
            (false, false) => fs::remove_file(&path)?,
        }
    }
    Ok(())
}

/// A test can make folders that their owner may not read.
fn unlock(folder: &Path) -> io::Result<()> {
    fs::set_permissions(folder, Permissions::from_mode(0o700))?;
    let mut inner = fs::read_dir(folder)?.flatten().filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
    inner.try_for_each(|entry| unlock(&entry.path()))
}

fn copy_missing(original: &Path, shown: &Path, copies: &mut FxHashMap<PathBuf, Stamp>) -> io::Result<()> {
    let metadata = original.symlink_metadata()?;
    if !copies.contains_key(shown) {
        if metadata.is_dir() {
            fs::create_dir(shown)?;
        } else if metadata.is_file() {
            fs::copy(original, shown)?;
            File::open(shown)?.set_modified(metadata.modified()?)?;
        } else {
            symlink(original, shown)?;
        }
        copies.insert(shown.into(), stamp(&shown.symlink_metadata()?));
    }
    if metadata.is_dir() {
        for entry in fs::read_dir(original)? {
            let name = entry?.file_name();
            copy_missing(&original.join(&name), &shown.join(&name), copies)?;
        }
    }
    Ok(())
}

fn bytes_in(folder: &Path) -> u64 {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let size = |entry: fs::DirEntry| {
        Some(entry.metadata().ok()?).map(|it| if it.is_dir() { bytes_in(&entry.path()) } else { it.len() })
    };
    entries.filter_map(size).sum()
}
