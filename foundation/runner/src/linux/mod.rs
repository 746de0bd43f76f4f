//! The sandbox on Linux.
//!
//! Landlock decides which files a process may touch ([`access`]). A seccomp filter lets harmless system calls through
//! and holds the others for a ruling from outside ([`syscalls`], [`process`]). Those rulings also tell a [`Worker`]
//! what a test has disturbed, so that it cleans up after the rare test that needs it and no other.

mod access;
mod compile;
mod folder;
mod footprint;
mod janitor;
mod paths;
mod process;
mod room;
mod shared;
mod snapshot;
mod syscalls;
mod tmp;
mod wear;
mod worker;
mod yard;

use std::fs;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use plansight_model::testing::{Suite, TestSetup};
use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};

pub use compile::Executable;
pub use janitor::Janitor;
pub use worker::Worker;
pub use yard::Yard;

use crate::{Error, Result, cores};

/// The system calls that runtime/project.h makes.
pub const CALLS: &[(&str, i64)] = {
    use libc::*;
    &[
        ("close", SYS_close),
        ("flock", SYS_flock),
        ("getcwd", SYS_getcwd),
        ("getpid", SYS_getpid),
        ("kill", SYS_kill),
        ("lseek", SYS_lseek),
        ("madvise", SYS_madvise),
        ("mmap", SYS_mmap),
        ("openat", SYS_openat),
        ("read", SYS_read),
        ("readlinkat", SYS_readlinkat),
        ("write", SYS_write),
    ]
};

/// How often a process that runs on is looked at.
const TICK: Duration = Duration::from_millis(100);

/// A scratch folder, and the means to compile and run in it. It goes, with every process, when this is dropped or
/// plansight dies.
pub struct Sandbox {
    setup: TestSetup,
    /// The real path of the tests folder, which nothing confined may read but for its fixtures.
    hidden: PathBuf,
    janitor: Janitor,
    folders: AtomicUsize,
}

impl Sandbox {
    pub fn new(setup: &TestSetup) -> Result<Self> {
        let tests = &setup.tests.path;
        let hidden = tests.canonicalize().map_err(Error::file("read the tests folder", tests))?;
        room::allows_files_of(worker::FILE_BYTES)?;
        let janitor = Janitor::start()?;
        room::look(janitor.scratch(), Instant::now())?;
        Ok(Self { setup: setup.clone(), hidden, janitor, folders: AtomicUsize::new(0) })
    }

    /// Does `work` for each item, on as many cores as rayon has threads, and returns the results in order.
    pub fn each<I: Sync, T: Send>(
        &self,
        executable: &Executable,
        suite: &Suite,
        items: &[I],
        work: impl Fn(&mut Worker, &I) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let cores = cores_to_keep_to(cores::threads_for(items.len()));
        let start = |number: usize| {
            if let Some(core) = cores.get(number) {
                // It is only slower where this fails.
                let _ = sched_setaffinity(None, core);
            }
            Worker::new(self, executable, suite)
        };
        cores::share_out(items, start, work)
    }

    /// All have names of one length, since the length of a program's environment moves its stack.
    fn new_folder(&self) -> Result<PathBuf> {
        let folder = self.janitor.scratch().join(format!("{:06}", self.folders.fetch_add(1, Ordering::Relaxed)));
        fs::create_dir(&folder).map_err(Error::file("create", &folder))?;
        Ok(folder)
    }
}

/// A worker, its server and its test take turns, and waking another core for each turn costs more than a small test.
/// So workers keep to a core each, provided that they fill the machine and cannot crowd others onto a part of it.
fn cores_to_keep_to(workers: usize) -> Vec<CpuSet> {
    let Some(allowed) = sched_getaffinity(None).ok().filter(|it| it.count() as usize == workers) else {
        return Vec::new();
    };
    let only = |core| {
        let mut set = CpuSet::new();
        set.set(core);
        set
    };
    (0..CpuSet::MAX_CPU).filter(|&core| allowed.is_set(core)).map(only).collect()
}
