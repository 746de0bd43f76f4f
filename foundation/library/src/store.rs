//! Reads and writes one build's store. sled admits one process, so it is open only while bytes are copied.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::panic::catch_unwind;
use std::path::{Path, PathBuf};

use plansight_model::index::SignatureIndex;
use plansight_model::plan::Plan;
use rayon::prelude::*;
use serde::de::DeserializeOwned;
use sled::{Batch, Db, IVec};

use crate::Library;
use crate::folder::{Lock, patiently};

/// How many entries that are not wanted may stay: those of an edited plan, or of a folder that is given only at times.
const SPARE_ENTRIES: usize = 64;

/// The hash of what something was made from. A key means nothing to another build, which has a store of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key(u64);

impl Key {
    pub fn of(content: impl Hash) -> Self {
        let mut hasher = DefaultHasher::new();
        content.hash(&mut hasher);
        Self(hasher.finish())
    }

    fn bytes(self) -> [u8; 8] {
        self.0.to_be_bytes()
    }
}

/// What a store holds of a library.
pub struct Stored {
    /// One for each key.
    pub plans: Vec<Option<Plan>>,
    pub index: Option<SignatureIndex>,
}

impl Stored {
    pub fn nothing(keys: &[Key]) -> Self {
        Self { plans: vec![None; keys.len()], index: None }
    }
}

pub struct Store {
    folder: PathBuf,
    analyser: Key,
}

impl Store {
    /// The store in `folder` of the plans that this build of the analyser compiled.
    pub fn new(folder: PathBuf, analyser: Key) -> Self {
        Self { folder, analyser }
    }

    /// The plans that have these keys, and the index that was saved with exactly these keys.
    pub fn load(&self, keys: &[Key]) -> Stored {
        let Some(mut values) = self.read(keys) else { return Stored::nothing(keys) };
        let index = values.pop().flatten();
        let (plans, index) = rayon::join(|| values.par_iter().map(decode).collect(), || decode(&index));
        Stored { plans, index }
    }

    /// Stores the library that the files with `keys` gave. `compiled` has the key of each of its plans.
    pub fn save(&self, keys: &[Key], compiled: &[Key], library: &Library) {
        let plans = compiled.iter().zip(&library.plans).map(|(&key, plan)| (key, postcard::to_stdvec(plan)));
        let entries = plans.chain([(Key::of(keys), postcard::to_stdvec(&library.index))]);
        let entries: Vec<_> = entries.filter_map(|(key, bytes)| Some((key, bytes.ok()?))).collect();

        let Some(lock) = Lock::take(&self.folder) else { return };
        let path = lock.store_of(self.analyser.0);
        if write(&path, &entries).is_none() {
            // sled's log only grows, so a new store is also the quickest to read.
            let _ = fs::remove_dir_all(&path).or_else(|_| fs::remove_file(&path));
            write(&path, &entries);
        }
        lock.prune();
    }

    /// The value of each key, and then the index.
    fn read(&self, keys: &[Key]) -> Option<Vec<Option<IVec>>> {
        let lock = Lock::take(&self.folder)?;
        let path = Some(lock.store_of(self.analyser.0)).filter(|path| path.exists())?;
        with_database(&path, |db| keys.iter().chain([&Key::of(keys)]).map(|key| db.get(key.bytes()).ok()).collect())
    }
}

/// Adds the entries that are not there. Fails if the store is damaged, or holds too much that is no longer wanted.
fn write(path: &Path, entries: &[(Key, Vec<u8>)]) -> Option<()> {
    with_database(path, |db| {
        let mut batch = Batch::default();
        let mut spare = db.iter().try_fold(0, |count, entry| entry.map(|_| count + 1)).ok()?;
        for (key, bytes) in entries {
            match db.get(key.bytes()).ok()? {
                Some(stored) if stored == bytes => spare -= 1,
                _ => batch.insert(&key.bytes(), bytes.as_slice()),
            }
        }
        (spare <= SPARE_ENTRIES).then_some(())?;
        db.apply_batch(batch).and_then(|()| db.flush()).ok().map(drop)
    })
}

fn with_database<T>(path: &Path, work: impl FnOnce(&Db) -> Option<T> + std::panic::UnwindSafe) -> Option<T> {
    // sled's own lock can outlive its last user by a few milliseconds, and only its message tells that from damage.
    let is_busy = |error: &sled::Error| error.to_string().contains("could not acquire lock");
    // sled meets some damage, and a full disk, with a panic.
    catch_unwind(|| work(&patiently(|| sled::Config::new().path(path).flush_every_ms(None).open(), is_busy)?)).ok()?
}

fn decode<T: DeserializeOwned>(bytes: &Option<IVec>) -> Option<T> {
    postcard::from_bytes(bytes.as_ref()?).ok()
}
