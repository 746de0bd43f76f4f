//! Reads and writes one build's store: for each shelf, its records in sled and their bodies in a [`Pack`].
//!
//! sled admits one process, so it is open only while bytes are copied. A process that dies between writing a pack and
//! its records leaves a seal that does not agree, and the shelf counts as empty.

use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;
use sled::{Db, IVec};

use crate::Key;
use crate::folder::{Lock, all_but_latest, patiently};
use crate::pack::{Body, Extent, Pack};

/// The version of this layout. A store of any other is rebuilt.
const FORMAT: &str = "2";
const FORMAT_KEY: &str = "format";

const DATABASE: &str = "index";
const SHELVES_KEPT: usize = 64;

/// sled's log only grows, so the database is made anew once it is this much larger than twice what it holds.
const SPARE_BYTES: u64 = 4 << 20;

/// A shelf's pack, and its records as they are stored.
type Shelf = (Arc<Pack>, IVec);

pub struct Store {
    folder: PathBuf,
    analyser: Key,
}

impl Store {
    /// The store in `folder` of the plans that this build of the analyser compiled.
    pub fn new(folder: PathBuf, analyser: Key) -> Self {
        Self { folder, analyser }
    }

    /// What was last saved on each of these shelves.
    pub fn load<T: DeserializeOwned>(&self, shelves: &[Key]) -> Vec<Vec<(T, Body)>> {
        let mut found = self.read(shelves).unwrap_or_default();
        found.resize_with(shelves.len(), || None);
        let decode = |(pack, bytes): Shelf| {
            let (_, extents, records): (Key, Vec<Extent>, Vec<T>) = postcard::from_bytes(&bytes).ok()?;
            Some(records.into_iter().zip(extents.into_iter().map(|extent| Body(pack.clone(), extent))).collect())
        };
        found.into_iter().map(|shelf| shelf.and_then(decode).unwrap_or_default()).collect()
    }

    /// Replaces a shelf with these records, each with its encoded body.
    pub fn save<T: Serialize>(&self, shelf: Key, entries: &[(T, Vec<u8>)]) {
        let Some(lock) = Lock::take(&self.folder) else { return };
        let path = lock.store_of(self.analyser.0);
        if write(&path, shelf, entries).is_none() {
            let _ = fs::remove_dir_all(&path).or_else(|_| fs::remove_file(&path));
            write(&path, shelf, entries);
        }
        lock.prune();
    }

    fn read(&self, shelves: &[Key]) -> Option<Vec<Option<Shelf>>> {
        let lock = Lock::take(&self.folder)?;
        let path = Some(lock.store_of(self.analyser.0)).filter(|path| path.exists())?;
        with_database(&path, |db| {
            let read = |shelf: &Key| {
                let bytes = db.get(shelf.bytes()).ok()??;
                let (seal, _) = postcard::take_from_bytes(&bytes).ok()?;
                Some((Arc::new(Pack::open(pack_of(&path, &shelf.bytes()), seal)?), bytes))
            };
            Some(shelves.iter().map(read).collect())
        })
    }
}

fn pack_of(store: &Path, shelf: &[u8]) -> PathBuf {
    store.join("packs").join(shelf.iter().map(|byte| format!("{byte:02x}")).collect::<String>())
}

/// Fails if the store is damaged.
fn write<T: Serialize>(path: &Path, shelf: Key, entries: &[(T, Vec<u8>)]) -> Option<()> {
    let packs = path.join("packs");
    fs::create_dir_all(&packs).ok()?;
    let (seal, extents) = Pack::write(&pack_of(path, &shelf.bytes()), entries.iter().map(|it| it.1.as_slice())).ok()?;
    all_but_latest(&packs, SHELVES_KEPT, |_| true).iter().for_each(|stale| _ = fs::remove_file(stale));
    let records: Vec<_> = entries.iter().map(|it| &it.0).collect();
    let value = postcard::to_stdvec(&(seal, extents, records)).ok()?;

    let database = path.join(DATABASE);
    let (wanted, size) = with_database(path, |db| {
        db.insert(shelf.bytes(), value).and_then(|_| db.flush()).ok()?;
        let mut wanted: Vec<_> = db.iter().collect::<Result<_, _>>().ok()?;
        wanted.retain(|(key, _)| pack_of(path, key).exists());
        Some((wanted, db.size_on_disk().ok()?))
    })?;
    if size > SPARE_BYTES + 2 * wanted.iter().map(|(_, value)| value.len() as u64).sum::<u64>() {
        fs::remove_dir_all(database).ok()?;
        with_database(path, |db| {
            wanted
                .into_iter()
                .try_for_each(|(key, value)| db.insert(key, value).map(drop))
                .and_then(|()| db.flush())
                .ok()
        })?;
    }
    Some(())
}

fn with_database<T>(store: &Path, work: impl FnOnce(&Db) -> Option<T>) -> Option<T> {
    // sled's own lock can outlive its last user by a few milliseconds, and only its message tells that from damage.
    let is_busy = |error: &sled::Error| error.to_string().contains("could not acquire lock");
    let open_and_work = || {
        let db = patiently(|| sled::Config::new().path(store.join(DATABASE)).flush_every_ms(None).open(), is_busy)?;
        match db.get(FORMAT_KEY).ok()? {
            Some(format) => (format == FORMAT).then_some(())?,
            None => drop(db.is_empty().then(|| db.insert(FORMAT_KEY, FORMAT))?.ok()?),
        }
        work(&db)
    };
    // sled meets some damage, and a full disk, with a panic.
    catch_unwind(AssertUnwindSafe(open_and_work)).ok()?
}
