//! Finds and reads the C files that a user names.

use std::fmt;
use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use ignore::WalkBuilder;
use plansight_model::source::SourceFile;
use rayon::prelude::*;

/// A syntax tree takes some forty times the memory of its text.
const MAX_FILE_MIB: u64 = 32;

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
        let mut sources = Self::default();
        let mut wanted = Vec::new();
        for path in paths.iter().map(|path| shown(path)) {
            if path.is_dir() {
                wanted.extend(sources.walk(path).into_iter().map(|path| (path, false)));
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

    fn walk(&mut self, folder: PathBuf) -> Vec<PathBuf> {
        let mut found = Vec::new();
        for entry in walker(&folder).build() {
            match entry {
                Ok(entry) => {
                    let is_c = entry.path().extension().is_some_and(|extension| extension == "c" || extension == "h");
                    // The second test follows a symbolic link.
                    if is_c && (entry.file_type().is_some_and(|kind| kind.is_file()) || entry.path().is_file()) {
                        found.push(entry.path().strip_prefix(".").unwrap_or(entry.path()).to_owned());
                    }
                }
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
    let cause = match read_bounded(&path) {
        Ok(bytes) if bytes[..bytes.len().min(SNIFFED_BYTES)].contains(&0) => {
            "this is a binary file, not C text; if it is UTF-16, save it as UTF-8".into()
        }
        Ok(bytes) => return Ok(Arc::new(SourceFile::new(path, bytes))),
        Err(error) => match error.kind() {
            ErrorKind::NotFound => "no such file or folder".into(),
            ErrorKind::IsADirectory => "this is a folder; name a C file".into(),
            ErrorKind::FileTooLarge => {
                format!("larger than the limit of {MAX_FILE_MIB} MiB; split it into smaller files")
            }
            _ => format!("cannot be read: {error}"),
        },
    };
    Err(Skipped { path, cause, named })
}

fn read_bounded(path: &Path) -> io::Result<Vec<u8>> {
    let limit = MAX_FILE_MIB << 20;
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    if size <= limit {
        // A pipe has no size until it has been read.
        let mut bytes = Vec::with_capacity(size as usize);
        if file.take(limit + 1).read_to_end(&mut bytes)? as u64 <= limit {
            return Ok(bytes);
        }
    }
    Err(ErrorKind::FileTooLarge.into())
}
