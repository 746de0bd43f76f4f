//! Finds the file that an `#include` means, with or without compiler flags to go by.

use std::ffi::OsString;
use std::fs;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use plansight_model::source::{SourceFile, normalised};
use rustc_hash::FxHashMap;

use super::FileId;
use super::commands::Commands;

/// A larger header is not read from disk.
const LARGEST_HEADER: u64 = 16 << 20;

/// How many folders above the including file are searched on disk.
const FOLDERS_UP: usize = 4;

const SYSTEM_HEADERS: &str = "alloca assert complex ctype dirent dlfcn endian errno fcntl features fenv float fnmatch \
    getopt glob grp inttypes iso646 langinfo libgen limits locale malloc math memory netdb poll pthread pwd regex \
    sched search semaphore setjmp signal spawn stdalign stdarg stdatomic stdbit stdbool stdckdint stddef stdint stdio \
    stdlib stdnoreturn string strings syslog termios tgmath threads time uchar unistd wchar wctype";

const SYSTEM_FOLDERS: [&str; 4] = ["sys/", "bits/", "arpa/", "netinet/"];

/// The text that an editor has for a path.
pub type Unsaved<'a> = dyn Fn(&Path) -> Option<Vec<u8>> + 'a;

pub struct Resolver<'u> {
    /// Each known file's absolute path.
    paths: Vec<PathBuf>,
    /// With `None` for a path that was tried in vain.
    by_path: FxHashMap<PathBuf, Option<FileId>>,
    /// The files that were given.
    by_file_name: FxHashMap<OsString, Vec<FileId>>,
    answers: FxHashMap<(PathBuf, String, bool), Option<FileId>>,
    /// Read from disk since this was last emptied. They are numbered on from the known files.
    pub loaded: Vec<Arc<SourceFile>>,
    commands: Commands,
    unsaved: &'u Unsaved<'u>,
}

impl<'u> Resolver<'u> {
    pub fn new<'a>(files: impl Iterator<Item = &'a Path>, commands: Commands, unsaved: &'u Unsaved) -> Self {
        let working_folder = std::env::current_dir().unwrap_or_default();
        let paths: Vec<_> = files.map(|path| normalised(&working_folder.join(path))).collect();
        let mut by_file_name = FxHashMap::<_, Vec<_>>::default();
        for (file, path) in paths.iter().enumerate() {
            by_file_name.entry(path.file_name().unwrap_or_default().to_owned()).or_default().push(file);
        }
        let by_path = paths.iter().cloned().zip((0..).map(Some)).collect();
        Self { paths, by_path, by_file_name, answers: FxHashMap::default(), loaded: Vec::new(), commands, unsaved }
    }

    pub fn resolve(&mut self, from: FileId, name: &str, quoted: bool) -> Option<FileId> {
        let question = (self.paths[from].parent()?.to_owned(), name.to_owned(), quoted);
        if let Some(&answer) = self.answers.get(&question) {
            return answer;
        }
        let searched = self.commands.of(&self.paths[from]).map(|flags| flags.folders.clone()).unwrap_or_default();
        let answer = self.search(&question.0, &searched, name, quoted);
        self.answers.insert(question, answer);
        answer
    }

    fn search(&mut self, folder: &Path, searched: &[PathBuf], name: &str, quoted: bool) -> Option<FileId> {
        let is_system = SYSTEM_FOLDERS.iter().any(|folder| name.starts_with(folder))
            || name.strip_suffix(".h").is_some_and(|stem| SYSTEM_HEADERS.split(' ').any(|known| known == stem));
        if Path::new(name).has_root() || is_system && !quoted {
            return None;
        }
        let own =
            searched.iter().filter(|it| !it.starts_with("/usr") || it.starts_with("/usr/src")).map(PathBuf::as_path);
        let found = [folder].into_iter().chain(own).find_map(|folder| self.open(&folder.join(name)));
        if found.is_some() || is_system {
            return found;
        }
        self.nearest_given(folder, Path::new(name)).or_else(|| {
            let above = folder.ancestors().take(FOLDERS_UP + 1).filter(|above| !is_system_root(above));
            above
                .flat_map(|above| ["include", "inc", ""].map(|sub| above.join(sub).join(name)))
                .find_map(|path| self.open(&path))
        })
    }

    /// Of the given files whose paths end with the name, the one that shares most folders with the includer.
    fn nearest_given(&self, folder: &Path, name: &Path) -> Option<FileId> {
        let suffix: PathBuf = name.components().filter(|part| matches!(part, Component::Normal(_))).collect();
        let candidates = self.by_file_name.get(name.file_name()?)?.iter().copied();
        candidates.filter(|&file| self.paths[file].ends_with(&suffix)).min_by_key(|&file| {
            let path = &self.paths[file];
            (std::cmp::Reverse(shared_folders(path, folder)), path.components().count(), path)
        })
    }

    fn open(&mut self, path: &Path) -> Option<FileId> {
        // From a folder that is reached through a link, `..` leads above the real one.
        let is_linked = |it: &Path| it.ancestors().any(Path::is_symlink);
        let left = path.ancestors().filter(|it| it.ends_with("..")).last().and_then(Path::parent);
        let real = left.filter(|it| is_linked(it)).and_then(|_| path.canonicalize().ok());
        let path = real.unwrap_or_else(|| normalised(path));
        if let Some(&known) = self.by_path.get(&path) {
            return known;
        }
        // Devices, pipes and the kernel's files of no stated size could block or never end.
        let is_fit = fs::metadata(&path).is_ok_and(|file| file.is_file() && (1..=LARGEST_HEADER).contains(&file.len()));
        // Links to folders can give a header any number of paths.
        let place = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
        let place = is_fit.then(place).flatten().unwrap_or_else(|| path.clone());
        let file = self.by_path.get(&place).copied().flatten().or_else(|| {
            let bytes = (self.unsaved)(&path).or_else(|| is_fit.then(|| fs::read(&path).ok())?)?;
            self.loaded.push(Arc::new(SourceFile::new(&path, bytes)));
            self.paths.push(path.clone());
            Some(self.paths.len() - 1)
        });
        self.by_path.insert(place, file);
        self.by_path.insert(path, file);
        file
    }
}

pub fn shared_folders(a: &Path, b: &Path) -> usize {
    a.components().zip(b.components()).take_while(|(a, b)| a == b).count()
}

/// Whether a folder's `include` would hold the system's headers rather than a project's.
fn is_system_root(folder: &Path) -> bool {
    ["/", "/usr", "/usr/local"].iter().any(|root| folder == Path::new(root))
}
