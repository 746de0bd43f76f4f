//! A process that outlives plansight just long enough to clean up after it, however it dies. Where it dies too, the next
//! run does its work.

use std::collections::BTreeSet;
use std::fs::{self, File, Permissions};
use std::hash::BuildHasher;
use std::io::{self, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};
use std::time::{Duration, SystemTime};
use std::{env, iter};

use rustc_hash::FxBuildHasher;

use crate::{Error, Result};

// These are as in the script.
const SCRIPT: &str = include_str!("../../runtime/janitor.sh");
const JOURNAL: &str = "janitor.journal";
const WORK: &str = "work";

const PREFIX: &str = "plansight-";
/// A change that comes so long after [`Janitor::vouch`] is not plansight's.
const VOUCHED: Duration = Duration::from_secs(2);

/// A scratch folder, and a list of changes outside it. When this is dropped or plansight dies, the folder goes with
/// every process that was started for it, and the changes are undone.
pub struct Janitor {
    /// Holds the scratch folder, and beside it what no confined process may change.
    root: PathBuf,
    scratch: PathBuf,
    journal: File,
    duties: Mutex<Duties>,
}

struct Duties {
    shell: Child,
    groups: BTreeSet<u32>,
    /// How many lines the journal has.
    changes: usize,
    /// A process that is not confined can leave its group.
    may_have_strays: bool,
}

impl Janitor {
    pub fn start() -> Result<Self> {
        static SWEPT: Once = Once::new();
        SWEPT.call_once(|| abandoned().for_each(|(root, lock)| _ = script(&root, lock).arg("late").status()));
        let start = || {
            let folder =
                tempfile::Builder::new().prefix(PREFIX).permissions(Permissions::from_mode(0o700)).tempdir()?;
            let (root, lock) = (folder.path().canonicalize()?, File::open(&folder)?);
            // A file system that has no locks just keeps what is abandoned.
            let _ = lock.lock();
            let journal = File::options().append(true).create(true).open(root.join(JOURNAL))?;
            fs::create_dir(root.join(WORK))?;
            let shell = script(&root, lock).stdin(Stdio::piped()).spawn()?;
            let _ = folder.keep();
            let duties = Duties { shell, groups: BTreeSet::new(), changes: 0, may_have_strays: false };
            Ok(Self { scratch: root.join(WORK), root, journal, duties: Mutex::new(duties) })
        };
        start().map_err(Error::file("make a scratch folder (see $TMPDIR) in", &env::temp_dir()))
    }

    /// Only this user can enter it.
    pub(super) fn scratch(&self) -> &Path {
        &self.scratch
    }

    /// A process that has this number as one of its limits is killed at the end. Its children inherit that.
    pub(super) fn mark(&self) -> u64 {
        mark(&self.root)
    }

    /// Has a process group killed if plansight dies before [`Self::forget`].
    pub(super) fn watch(&self, group: u32, is_confined: bool) -> io::Result<()> {
        let mut duties = self.duties();
        duties.may_have_strays |= !is_confined;
        duties.groups.insert(group);
        duties.tell()
    }

    pub(super) fn forget(&self, group: u32) -> io::Result<()> {
        let mut duties = self.duties();
        duties.groups.remove(&group);
        duties.tell()
    }

    /// Has whatever is made at an absolute path removed.
    pub fn remove_later(&self, path: &Path) -> io::Result<()> {
        self.note(path, |_| Ok("-".into()))
    }

    /// Has the plain file at an absolute path put back as it is now.
    pub fn restore_later(&self, path: &Path) -> io::Result<()> {
        self.note(path, |number| {
            let kept = self.root.join(number.to_string());
            fs::copy(path, &kept)?;
            let (original, kept) = (path.metadata()?, File::open(kept)?);
            // Only root can keep another's file theirs.
            let _ = std::os::unix::fs::fchown(&kept, Some(original.uid()), Some(original.gid()));
            kept.set_modified(original.modified()?).map(|()| number.to_string())
        })
    }

    /// Lets all the changes so far stand, in one step.
    pub fn keep_changes(&self) -> io::Result<()> {
        self.journal.set_len(0).map(|()| self.duties().changes = 0)
    }

    /// Says that what changes at those paths about now is still plansight's doing.
    pub(super) fn vouch(&self) -> io::Result<()> {
        self.journal.set_modified(SystemTime::now() + VOUCHED)
    }

    fn note(&self, path: &Path, undoing: impl FnOnce(usize) -> io::Result<String>) -> io::Result<()> {
        let (mut duties, path) = (self.duties(), path.as_os_str().as_bytes());
        if path.contains(&b'\n') {
            return Err(io::ErrorKind::InvalidFilename.into());
        }
        duties.changes += 1;
        (&self.journal).write_all(&[undoing(duties.changes)?.as_bytes(), b" ", path, b"\n"].concat())?;
        self.vouch()
    }

    fn duties(&self) -> MutexGuard<'_, Duties> {
        self.duties.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Duties {
    fn tell(&mut self) -> io::Result<()> {
        let line: String = self.groups.iter().map(|it| format!("{it} ")).chain(iter::once("\n".into())).collect();
        self.shell.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?.write_all(line.as_bytes())
    }
}

impl Drop for Janitor {
    fn drop(&mut self) {
        let mut duties = self.duties();
        if duties.changes == 0 && !duties.may_have_strays {
            // This is quicker than the script, which gets whatever is left.
            let _ = fs::remove_dir_all(&self.root);
        }
        let _ = duties.shell.wait();
    }
}

/// It holds the folder's lock for as long as it runs.
fn script(root: &Path, lock: File) -> Command {
    let mut command = Command::new("/bin/sh");
    command.args(["-c", SCRIPT, "plansight-janitor"]).arg(root).arg(mark(root).to_string()).process_group(0);
    command.stdin(Stdio::null()).stdout(lock).stderr(Stdio::null());
    command
}

/// It is too large to be anything else.
fn mark(root: &Path) -> u64 {
    FxBuildHasher.hash_one(root) >> 2 | 1 << 62
}

/// This user's scratch folders that no janitor looks after, each with its lock.
fn abandoned() -> impl Iterator<Item = (PathBuf, File)> {
    let entries = env::temp_dir().canonicalize().and_then(fs::read_dir).into_iter().flatten().flatten();
    entries.filter(|entry| entry.file_name().as_bytes().starts_with(PREFIX.as_bytes())).filter_map(|entry| {
        let (root, found) = (entry.path(), entry.metadata().ok()?);
        let is_own = found.is_dir() && found.uid() == rustix::process::geteuid().as_raw() && found.mode() & 0o77 == 0;
        // The journal is made once the lock is held.
        let lock = (is_own && root.join(JOURNAL).exists()).then(|| File::open(&root))?.ok()?;
        lock.try_lock().is_ok().then_some((root, lock))
    })
}
