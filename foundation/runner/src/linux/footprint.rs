//! Keeps count of what one of a project's commands uses: its files, its output and its processes.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;
use rustix::process::{Pid, Signal, kill_process};

use crate::Allowance;

pub const FILE_BYTES: u64 = 2 << 30;
const NAMES: usize = 250_000;
const OUTPUT_BYTES: u64 = 256 << 20;
pub const PROCESSES: usize = 1024;

pub enum Excess {
    Writing,
    Processes,
}

pub struct Footprint<'a> {
    allowance: Allowance<'a>,
    /// Where the project's own programs are.
    folder: &'a Path,
    group: i32,
    /// Each name that it has changed, with the length that was there.
    names: BTreeMap<PathBuf, Option<u64>>,
    /// When each process of one of the project's programs was first seen.
    programs: FxHashMap<Pid, Instant>,
    /// How long it has been kept waiting by programs that were then killed.
    pub waited: Duration,
}

impl<'a> Footprint<'a> {
    pub fn new(allowance: Allowance<'a>, folder: &'a Path, group: u32) -> Self {
        let (names, programs, waited) = Default::default();
        Self { allowance, folder, group: group as i32, names, programs, waited }
    }

    /// Before a process changes what is at a path. What a build's tools write does not count.
    pub fn note(&mut self, process: u32, path: &Path) {
        if !self.names.contains_key(path) && (self.allowance.time_of_a_program.is_none() || self.is_program(process)) {
            self.names.insert(path.into(), length(path));
        }
    }

    /// Also kills the programs whose time is up.
    pub fn excess(&mut self, is_confined: bool) -> Option<Excess> {
        let processes = self.processes();
        self.stop_late_programs(&processes);
        let growth = |(path, before): (&PathBuf, &Option<u64>)| Some(length(path)?.saturating_sub(before.unwrap_or(0)));
        if is_confined && processes.len() > PROCESSES {
            return Some(Excess::Processes);
        }
        (self.names.len() > NAMES
            || self.names.iter().filter_map(growth).sum::<u64>() > FILE_BYTES
            || length(self.allowance.output) > Some(OUTPUT_BYTES))
        .then_some(Excess::Writing)
    }

    /// Removes the files and folders that it has made.
    pub fn erase(&self) {
        // A link may have been put on the way there since.
        let is_real = |path: &Path| path.parent().is_some_and(|it| it.canonicalize().is_ok_and(|real| real == it));
        for (path, _) in self.names.iter().rev().filter(|(path, before)| before.is_none() && is_real(path)) {
            let _ = fs::remove_file(path).or_else(|_| fs::remove_dir(path));
        }
    }

    fn processes(&self) -> Vec<Pid> {
        let all = fs::read_dir("/proc").into_iter().flatten().flatten();
        let all = all.filter_map(|entry| Pid::from_raw(entry.file_name().to_str()?.parse().ok()?));
        // SAFETY: it touches no memory. The kernel's own threads are in group 0, which a `Pid` cannot be.
        all.filter(|process| unsafe { libc::getpgid(process.as_raw_pid()) } == self.group).collect()
    }

    fn is_program(&self, process: impl std::fmt::Display) -> bool {
        fs::read_link(format!("/proc/{process}/exe")).is_ok_and(|it| it.starts_with(self.folder))
    }

    fn stop_late_programs(&mut self, processes: &[Pid]) {
        let Some(time) = self.allowance.time_of_a_program else { return };
        let own = processes.iter().filter(|it| self.is_program(it.as_raw_pid()));
        self.programs = own.map(|&it| (it, self.programs.get(&it).copied().unwrap_or_else(Instant::now))).collect();
        let late = self.programs.iter().filter(|(_, seen)| seen.elapsed() > time);
        if late.filter(|&(&process, _)| kill_process(process, Signal::KILL).is_ok()).count() > 0 {
            self.waited += time;
        }
    }
}

fn length(path: &Path) -> Option<u64> {
    path.symlink_metadata().ok().map(|it| it.len())
}
