//! Where results that can always be made again are kept between runs.

use std::fs;
use std::hash::Hash;
use std::io::Write;
use std::path::PathBuf;

use plansight_library::{Key, all_but_latest};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tempfile::NamedTempFile;

/// How many questions keep their answers.
const MEMOS_KEPT: usize = 32;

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
        let write = || {
            let (path, inputs) = self.0.as_ref()?;
            let (folder, answer) = (path.parent()?, serde_json::to_vec(answer).ok()?);
            fs::create_dir_all(folder).ok()?;
            all_but_latest(folder, MEMOS_KEPT, |_| true).iter().for_each(|stale| _ = fs::remove_file(stale));
            let mut file = NamedTempFile::new_in(folder).ok()?;
            file.write_all(&Key::of((inputs, &answer[..])).bytes()).and_then(|()| file.write_all(&answer)).ok()?;
            file.persist(path).ok()
        };
        write();
    }

    pub fn or_else<T: Serialize + DeserializeOwned>(&self, work: impl FnOnce() -> T) -> T {
        self.recall().unwrap_or_else(|| {
            let answer = work();
            self.keep(&answer);
            answer
        })
    }
}
