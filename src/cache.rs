//! Where results that can always be made again are kept between runs.

use std::fs;
use std::hash::Hash;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use plansight_library::{Key, all_but_latest};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tempfile::NamedTempFile;

/// How many files a folder of the cache keeps.
const FILES_KEPT: usize = 32;

/// `$PLANSIGHT_CACHE`, or else plansight's part of the user's cache folder.
pub fn folder() -> Option<PathBuf> {
    match std::env::var_os("PLANSIGHT_CACHE").filter(|folder| !folder.is_empty()) {
        Some(folder) => Some(folder.into()),
        None => Some(dirs::cache_dir()?.join("plansight")),
    }
}

/// Tells this build from every other, so that nobody has to remember to raise a version when an analysis changes.
pub fn build_identity() -> Option<Key> {
    let executable = std::env::current_exe().ok()?;
    let metadata = executable.metadata().ok()?;
    Some(Key::of((executable, metadata.len(), metadata.modified().ok()?)))
}

/// Writes a file of the cache whole, as others may be reading it, and removes the oldest of those beside it.
pub fn put(path: &Path, parts: &[&[u8]]) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    let mut file = NamedTempFile::new_in(folder)?;
    parts.iter().try_for_each(|part| file.write_all(part))?;
    file.persist(path)?;
    all_but_latest(folder, FILES_KEPT, |_| true).iter().try_for_each(fs::remove_file)
}

/// The last answer to one question, which holds for as long as its inputs stay the same. Nothing here can fail: an
/// answer that is missing, stale, damaged or cannot be written is worked out again.
#[derive(Default)]
pub struct Memo(Option<(PathBuf, Key)>);

impl Memo {
    pub fn new(question: impl Hash, inputs: impl Hash) -> Self {
        let name = Key::of((std::env::current_dir().ok(), question)).to_string();
        let path = folder().map(|it| it.join("answers").join(name));
        Self(path.zip(build_identity()).map(|(path, build)| (path, Key::of((build, inputs)))))
    }

    pub fn recall<T: DeserializeOwned>(&self) -> Option<T> {
        let (path, inputs) = self.0.as_ref()?;
        let bytes = fs::read(path).ok()?;
        let (seal, answer) = bytes.split_first_chunk()?;
        (*seal == Key::of((inputs, answer)).bytes()).then(|| serde_json::from_slice(answer).ok())?
    }

    pub fn keep(&self, answer: &impl Serialize) {
        if let Some(((path, inputs), answer)) = self.0.as_ref().zip(serde_json::to_vec(answer).ok()) {
            let _ = put(path, &[&Key::of((inputs, &answer[..])).bytes(), &answer]);
        }
    }

    pub fn or_else<T: Serialize + DeserializeOwned>(&self, work: impl FnOnce() -> T) -> T {
        self.recall().unwrap_or_else(|| {
            let answer = work();
            self.keep(&answer);
            answer
        })
    }
}
