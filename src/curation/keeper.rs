//! Changes the files of a folder so that a kill at any moment leaves each either as it was or as it should be.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};

use crate::plans::file::SUFFIX;

/// Hidden, and no plan file. The next write in its folder takes the place of one that a kill left.
const UNFINISHED: &str = ".plansight-unfinished";

/// The right to change a folder. Other commands that would change it wait, and those that only read do not.
pub struct Keeper {
    pub folder: PathBuf,
    lock: Option<File>,
}

/// What a write may take the place of.
#[derive(Clone, Copy)]
pub enum Over<'a> {
    Nothing,
    /// The bytes that the new ones were made from.
    Exactly(&'a [u8]),
    Anything,
}

impl Keeper {
    /// A folder that is missing is made by the first write.
    pub fn new(folder: PathBuf) -> Self {
        Self { lock: lock(&folder), folder }
    }

    /// Where a new plan goes. A family that could not be a folder's name has none.
    pub fn path_for(&self, name: &str, family: &str) -> PathBuf {
        self.folder.join(if is_plain(family) { family } else { "" }).join(format!("{name}{SUFFIX}"))
    }

    /// Says whether anything had to change.
    pub fn write(&mut self, path: &Path, bytes: &[u8], over: Over) -> anyhow::Result<bool> {
        let unwritable = || format!("{}: cannot be written; choose a folder that can", path.display());
        // A link stays a link.
        let real = path.canonicalize().unwrap_or_else(|_| Path::new(".").join(path));
        fs::create_dir_all(real.parent().unwrap_or(&self.folder)).with_context(unwritable)?;
        self.lock = self.lock.take().or_else(|| lock(&self.folder));
        let old = match fs::read(&real) {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            read => Some(read.with_context(unwritable)?),
        };
        match (over, old.as_deref()) {
            (_, Some(old)) if old == bytes => return Ok(false),
            (Over::Nothing, Some(_)) => bail!("{} exists, and differs; give --force to replace it", path.display()),
            (Over::Exactly(expected), old) => {
                ensure!(old == Some(expected), "{} was changed while this command ran; run it again", path.display());
            }
            _ => {}
        }
        replace(&real, bytes).with_context(unwritable)?;
        Ok(true)
    }

    pub fn remove(&self, path: &Path) -> anyhow::Result<()> {
        fs::remove_file(path).with_context(|| format!("{}: cannot be removed", path.display()))?;
        // A family's folder goes with its last plan.
        path.parent().filter(|&it| it != self.folder).inspect(|folder| _ = fs::remove_dir(folder));
        Ok(())
    }
}

/// It can be the name of a file on any system.
pub fn is_plain(name: &str) -> bool {
    name.starts_with(char::is_alphanumeric) && name.chars().all(|it| it.is_alphanumeric() || "-_.+".contains(it))
}

/// The system releases it when its holder dies. Where folders cannot be locked, [`Over`] still guards each file.
fn lock(folder: &Path) -> Option<File> {
    File::open(Path::new(".").join(folder)).ok().filter(|folder| folder.lock().is_ok())
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let unfinished = path.with_file_name(UNFINISHED);
    // Made anew, so that nothing is written through a link of that name.
    let _ = fs::remove_file(&unfinished);
    let mut file = File::create_new(&unfinished)?;
    file.write_all(bytes)?;
    if let Ok(old) = path.metadata() {
        file.set_permissions(old.permissions())?;
    }
    file.sync_data()?;
    fs::rename(unfinished, path)
}
