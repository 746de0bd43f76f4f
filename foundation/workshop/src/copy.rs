//! The copy of a project: its sources and data, without what an earlier build has left among them.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::hash::BuildHasher;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use ignore::{DirEntry, WalkBuilder};
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use crate::{Error, Result};

const MAX_FILES: usize = 200_000;

const BUILT_FOLDERS: [&str; 8] =
    [".git", ".hg", ".svn", ".deps", ".libs", "CMakeFiles", "autom4te.cache", "meson-private"];
const BUILT_FILES: [&str; 5] = ["CMakeCache.txt", "config.status", "config.cache", "libtool", "stamp-h1"];
const BUILT_EXTENSIONS: [&str; 8] = ["o", "lo", "la", "d", "gch", "gcda", "gcno", "trs"];
/// Where a compiled file is a test's input.
const DATA_FOLDERS: [&str; 6] = ["data", "testdata", "fixtures", "samples", "corpus", "inputs"];

/// The files of a project that are no product of a build, by their paths from its root, in order.
pub fn project_files(root: &Path) -> Result<Vec<PathBuf>> {
    let is_wanted = |entry: &DirEntry| entry.depth() == 0 || !is_built(entry);
    let walk =
        WalkBuilder::new(root).standard_filters(false).filter_entry(is_wanted).sort_by_file_name(Ord::cmp).build();
    let files = walk.flatten().filter(|entry| entry.depth() > 0);
    let paths: Vec<_> =
        files.filter_map(|it| Some(it.path().strip_prefix(root).ok()?.to_owned())).take(MAX_FILES + 1).collect();
    if paths.len() > MAX_FILES { Err(Error::TooManyFiles { root: root.into(), limit: MAX_FILES }) } else { Ok(paths) }
}

/// Whether a file is one that a C or C++ compiler is given.
pub fn is_source(path: &Path) -> bool {
    path.extension().is_some_and(|own| ["c", "cc", "cpp", "cxx"].iter().any(|it| own == *it))
}

fn is_built(entry: &DirEntry) -> bool {
    let (path, name) = (entry.path(), &*entry.file_name().to_string_lossy());
    let Some(kind) = entry.file_type() else { return true };
    if kind.is_dir() {
        let is_build = ["CMakeCache.txt", "meson-private", "config.status", "CACHEDIR.TAG"]
            .iter()
            .any(|it| path.join(it).exists());
        let is_source = ["CMakeLists.txt", "configure"].iter().any(|it| path.join(it).exists());
        return BUILT_FOLDERS.contains(&name) || is_build && !is_source;
    }
    if path.iter().rev().take(entry.depth()).any(|part| DATA_FOLDERS.iter().any(|it| part == *it)) {
        return !kind.is_file() && !kind.is_symlink();
    }
    let is_generated =
        name == "Makefile" && ["Makefile.in", "cmake_install.cmake"].iter().any(|it| path.with_file_name(it).exists());
    let is_compiled = || {
        let mut start = [0; 4];
        path.is_file()
            && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
            && matches!(&start, b"\x7fELF" | b"!<ar")
    };
    !kind.is_file() && !kind.is_symlink()
        || BUILT_FILES.contains(&name)
        || path.extension().is_some_and(|own| BUILT_EXTENSIONS.iter().any(|it| own == *it))
        || is_generated
        || is_compiled()
}

/// A file's length and time, which change when it does.
pub type Stamp = (u64, SystemTime);

/// What the copy holds, so that only what has changed is written again, and built again.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Manifest(BTreeMap<PathBuf, (u64, Option<Stamp>)>);

pub fn stamp(path: &Path) -> Option<Stamp> {
    let metadata = path.symlink_metadata().ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}

impl Manifest {
    pub fn has_just(&self, paths: &[PathBuf]) -> bool {
        self.0.len() == paths.len() && paths.iter().all(|path| self.0.contains_key(path))
    }

    /// Makes a file of the copy what it is in the project, or else gives it `text`. Says whether that changed one that
    /// was there.
    pub fn put(&mut self, [root, copy]: [&Path; 2], path: &Path, text: Option<&[u8]>) -> Result<bool> {
        let (from, to) = (root.join(path), copy.join(path));
        let metadata = from.symlink_metadata().map_err(Error::file("read", &from))?;
        let source = text.map_or_else(
            || FxBuildHasher.hash_one(stamp(&from).filter(|_| !metadata.is_dir())),
            |text| FxBuildHasher.hash_one(text),
        );
        let known = self.0.get(path).copied();
        if known.is_some_and(|known| metadata.is_dir() || known == (source, stamp(&to))) {
            return Ok(false);
        }
        let write = || -> io::Result<()> {
            if metadata.is_dir() {
                return fs::create_dir_all(&to);
            }
            // What is there may be a link, and must not be written through.
            let _ = fs::remove_file(&to);
            match text {
                None if metadata.is_symlink() => {
                    let target = fs::read_link(&from)?;
                    // One that leaves the project must still do so from the copy.
                    let real = from.canonicalize().ok().filter(|real| target.is_absolute() || !real.starts_with(root));
                    return link(
                        real.map_or(target, |real| real.strip_prefix(root).map_or(real.clone(), |it| copy.join(it))),
                        &to,
                    );
                }
                None => _ = fs::copy(&from, &to)?,
                Some(text) => fs::write(&to, text)?,
            }
            // Autotools remakes its scripts if their times are out of order, and make misses a change that looks old.
            File::open(&to)?.set_modified(if known.is_some() { SystemTime::now() } else { metadata.modified()? })
        };
        write().map_err(Error::file("make the copy", &to))?;
        self.0.insert(path.into(), (source, stamp(&to)));
        Ok(known.is_some())
    }

    /// Makes a file look new.
    pub fn touch(&mut self, copy: &Path, path: &Path) -> io::Result<()> {
        let to = copy.join(path);
        if let Some((_, known)) = self.0.get_mut(path).filter(|_| !to.is_symlink()) {
            File::open(&to)?.set_modified(SystemTime::now())?;
            *known = stamp(&to);
        }
        Ok(())
    }
}

#[cfg(unix)]
use std::os::unix::fs::symlink as link;
#[cfg(windows)]
use std::os::windows::fs::symlink_file as link;
