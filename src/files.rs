//! Finds and reads the C files that a user names.

use std::collections::BTreeSet;
use std::fmt;
use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use ignore::WalkBuilder;
use plansight_model::input;
use plansight_model::source::SourceFile;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

/// A syntax tree takes some forty times the memory of its text.
pub const MAX_FILE_MIB: u64 = 32;

/// As git does, a file is taken to be binary if a zero byte comes this early.
const SNIFFED_BYTES: usize = 8000;

/// The files under some paths, each list ordered by path.
#[derive(Debug, Default)]
pub struct Sources {
    pub files: Vec<Arc<SourceFile>>,
    pub skipped: Vec<Skipped>,
}

/// A path that gave no C text.
#[derive(Debug)]
pub struct Skipped {
    pub path: PathBuf,
    pub cause: String,
    /// The user named it, so it was not merely met in a folder.
    pub named: bool,
}

impl fmt::Display for Skipped {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {}", self.path.display(), self.cause)
    }
}

impl std::error::Error for Skipped {}

impl Sources {
    /// Reads each named file, and the `.c` and `.h` files in each named folder that are neither hidden nor ignored.
    pub fn find(paths: &[PathBuf]) -> Self {
        Self::find_with(paths, Links::Followed)
    }

    pub(crate) fn find_with(paths: &[PathBuf], links: Links) -> Self {
        let mut sources = Self::default();
        let mut wanted = Vec::new();
        for path in paths.iter().map(|path| shown(path)) {
            if path.is_dir() {
                wanted.extend(sources.walk(path, links).into_iter().map(|path| (path, false)));
            } else {
                wanted.push((path, true));
            }
        }
        wanted.sort_by(|(a, a_named), (b, b_named)| a.cmp(b).then(b_named.cmp(a_named)));
        wanted.dedup_by(|(a, _), (b, _)| a == b);

        let read: Vec<_> = wanted.into_par_iter().map(|(path, named)| read_shown(path, named)).collect();
        for result in read {
            match result {
                Ok(file) => sources.files.push(file),
                Err(skipped) => sources.skipped.push(skipped),
            }
        }
        sources.skipped.sort_by(|a, b| a.path.cmp(&b.path));
        sources
    }

    /// Reads one file that the user named.
    pub fn read(path: &Path) -> Result<Arc<SourceFile>, Skipped> {
        read_shown(shown(path), true)
    }

    fn walk(&mut self, folder: PathBuf, links: Links) -> Vec<PathBuf> {
        let is_c = |path: &Path| path.extension().is_some_and(|extension| extension == "c" || extension == "h");
        let mut found = Vec::new();
        for entry in walk(&folder, walker, links, is_c) {
            match entry {
                Ok(path) => found.push(path.strip_prefix(".").unwrap_or(&path).to_owned()),
                Err(error) => {
                    self.skipped.push(Skipped { path: folder.clone(), cause: error.to_string(), named: false })
                }
            }
        }
        if found.is_empty() {
            let cause = "no C files (.c or .h) in this folder; hidden and ignored files are read only when named";
            self.skipped.push(Skipped { path: folder, cause: cause.into(), named: true });
        }
        found
    }
}

/// What is done with the symbolic links to folders that are met in a folder.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Links {
    Followed,
    PassedOver,
}

/// The wanted entries under a folder that are no folders themselves, each once, and by its own path rather than through
/// a link. A link to a folder above one that is walked is passed over: it is a loop, or a way to the whole disk.
pub fn walk(
    folder: &Path,
    walker: impl Fn(&Path) -> WalkBuilder,
    links: Links,
    is_wanted: impl Fn(&Path) -> bool,
) -> Vec<Result<PathBuf, ignore::Error>> {
    let (mut found, mut linked) = (Vec::new(), Vec::new());
    let (mut seen, mut walked) = (FxHashSet::default(), FxHashSet::default());
    let (mut pending, top) = (BTreeSet::from([folder.to_owned()]), folder.canonicalize().unwrap_or_default());
    while let Some(root) = pending.pop_first() {
        let real_root = root.canonicalize().unwrap_or_default();
        if root != folder && top.starts_with(&real_root) || walked.contains(&real_root) {
            continue;
        }
        for entry in walker(&root).build() {
            let Ok(entry) = entry.map_err(|error| found.push(Err(error))) else { continue };
            let (is_link, path) = (entry.depth() > 0 && entry.path_is_symlink(), entry.path());
            let real = || real_root.join(path.strip_prefix(&root).unwrap_or(path));
            if is_link && path.is_dir() {
                pending.extend((links == Links::Followed).then(|| path.to_owned()));
            } else if entry.file_type().is_some_and(|kind| kind.is_dir()) {
                walked.insert(real());
            } else if is_wanted(path) && is_link {
                linked.push(entry.into_path());
            } else if is_wanted(path) && seen.insert(real()) {
                found.push(Ok(entry.into_path()));
            }
        }
    }
    linked.sort();
    linked.retain(|link| link.canonicalize().ok().is_none_or(|real| seen.insert(real)));
    found.extend(linked.into_iter().map(Ok));
    found
}

/// Walks what is neither hidden nor ignored in a folder.
pub fn walker(folder: &Path) -> WalkBuilder {
    // In a repository the rules are git's. Outside one, only ignore files within the folder count.
    let in_repository = folder.canonicalize().is_ok_and(|real| real.ancestors().any(|at| at.join(".git").exists()));
    let mut walker = WalkBuilder::new(folder);
    walker.require_git(in_repository).parents(in_repository);
    walker
}

/// A path as results give it: relative to the working folder where it lies inside, and with no leading `./`.
pub fn shown(path: &Path) -> PathBuf {
    let here = std::env::current_dir().unwrap_or_default();
    let parts = path.strip_prefix(here).unwrap_or(path).components();
    let path: PathBuf = parts.filter(|part| *part != Component::CurDir).collect();
    if path.as_os_str().is_empty() { ".".into() } else { path }
}

/// Parts `FILE:LINE`. A path that exists is taken whole, whatever its name.
pub fn split_line(argument: &Path) -> (PathBuf, Option<u32>) {
    let parted = argument.to_str().filter(|_| !argument.exists()).and_then(|text| text.rsplit_once(':'));
    match parted.and_then(|(path, line)| Some((path, line.parse().ok()?))) {
        Some((path, line)) => (path.into(), Some(line)),
        None => (argument.into(), None),
    }
}

fn read_shown(path: PathBuf, named: bool) -> Result<Arc<SourceFile>, Skipped> {
    match read_c(&path, MAX_FILE_MIB) {
        Ok(bytes) => Ok(Arc::new(SourceFile::new(path, bytes))),
        Err(cause) => Err(Skipped { path, cause, named }),
    }
}

/// The bytes of a C file, or why there are none.
pub fn read_c(path: &Path, most_mib: u64) -> Result<Vec<u8>, String> {
    let bytes = input::read(path, most_mib).map_err(|error| match error.kind() {
        ErrorKind::NotFound if path.is_symlink() => "this is a link that leads nowhere".into(),
        ErrorKind::NotFound => "no such file or folder".into(),
        ErrorKind::IsADirectory => "this is a folder; name a C file".into(),
        ErrorKind::FileTooLarge => format!("{error}; split it into smaller files"),
        _ => format!("cannot be read: {error}"),
    })?;
    if bytes[..bytes.len().min(SNIFFED_BYTES)].contains(&0) {
        return Err("this is a binary file, not C text; if it is UTF-16, save it as UTF-8".into());
    }
    Ok(bytes)
}
