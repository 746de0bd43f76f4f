//! The folder of results. It keeps a record of each submission that is done, so that a run can go on from there.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use tempfile::Builder;

use super::Marked;

const RECORDS: &str = "records";
/// Begins the name of a file that is being written.
const UNFINISHED: &str = ".unfinished-";

pub struct Records(PathBuf);

impl Records {
    /// A folder that holds anything else is the user's, and is not written in.
    pub fn open(folder: &Path) -> anyhow::Result<Self> {
        let is_empty = fs::read_dir(folder).map_or(true, |mut entries| entries.next().is_none());
        let records = folder.join(RECORDS);
        ensure!(
            is_empty || records.is_dir(),
            "{} holds other files; name a new or empty folder with --out",
            folder.display()
        );
        fs::create_dir_all(&records)
            .with_context(|| format!("cannot create {}; name another folder with --out", records.display()))?;
        // With the lock, no shard is writing, and such a file is what a killed run has left.
        if let Ok(lock) = File::open(&records)
            && lock.try_lock().is_ok()
        {
            let entries = fs::read_dir(&records).into_iter().flatten().flatten();
            let left = entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(UNFINISHED));
            left.for_each(|entry| _ = fs::remove_file(entry.path()));
        }
        Ok(Self(folder.into()))
    }

    pub fn folder(&self) -> &Path {
        &self.0
    }

    fn name(key: u64) -> PathBuf {
        Path::new(RECORDS).join(format!("{key:016x}.json"))
    }

    /// One that cannot be read is made again.
    pub(super) fn read(&self, key: u64) -> Option<Marked> {
        serde_json::from_slice(&fs::read(self.0.join(Self::name(key))).ok()?).ok()
    }

    pub(super) fn write(&self, key: u64, marked: &Marked) -> anyhow::Result<()> {
        self.put(&Self::name(key), &serde_json::to_vec(marked)?)
    }

    /// Writes a file of the folder whole or not at all.
    pub fn put(&self, name: &Path, bytes: &[u8]) -> anyhow::Result<()> {
        let path = self.0.join(name);
        let write = || {
            fs::create_dir_all(path.parent().unwrap_or(&self.0))?;
            let records = self.0.join(RECORDS);
            let _lock = File::open(&records).inspect(|lock| _ = lock.lock_shared());
            let file = Builder::new().prefix(UNFINISHED).make_in(records, |path| File::create_new(path))?;
            file.as_file().write_all(bytes)?;
            file.persist(&path).map(drop).map_err(|it| it.error)
        };
        write().with_context(|| format!("cannot write {}", path.display()))
    }
}
