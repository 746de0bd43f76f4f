//! The looser confinement in which a project's own build and tests run: they read anything, write only in one folder
//! and under names of their own in `/tmp`, and reach no other machine.
//!
//! Some rulings read the caller's memory, which a second thread could change in between. That stops a fault or a mutant
//! from doing harm, and not code that is written to get out.

use std::collections::BTreeMap;
use std::fs;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{LazyLock, Mutex, PoisonError};
use std::time::Instant;

use libc::*;
use plansight_model::testing::Ending;
use rustix::process::{Pid, getpgid};
use seccompiler::SeccompCmpArgLen::{Dword, Qword};
use seccompiler::SeccompCmpOp::{Eq, MaskedEq, Ne};
use seccompiler::{BpfProgram, SeccompAction, SeccompCondition, SeccompRule};

use super::footprint::{Excess, FILE_BYTES, Footprint, PROCESSES};
use super::janitor::Janitor;
use super::paths::{NAMING, UNGUARDED, given, is_mkdir, named, opened, real, socket_file};
use super::process::{Answer, Call, Event, HANDING_OVER, Process, Terms};
use super::syscalls::{self, Request};
use super::tmp::{Claims, TMP};
use super::{TICK, access, room};
use crate::{Allowance, Error, Finished, Result, record};

/// Looking at a command that writes many files takes no more than one part of the time in so many.
const LOOKING: u32 = 20;
const OPEN_FILES: u64 = 4096;

#[rustfmt::skip]
const HELD: &[c_long] = &[
    SYS_socket, SYS_connect, SYS_sendmmsg, SYS_setsid, SYS_setpgid, SYS_kill, SYS_tkill, SYS_tgkill,
    SYS_rt_sigqueueinfo, SYS_io_uring_setup, SYS_openat2, SYS_bind,
];

static FILTER: LazyLock<BpfProgram> = LazyLock::new(|| {
    let rule = |argument, length, op, value| {
        let condition = SeccompCondition::new(argument, length, op, value).expect(syscalls::VALID);
        SeccompRule::new(vec![condition]).expect(syscalls::VALID)
    };
    let writing =
        |flags| [O_WRONLY, O_RDWR, O_TRUNC, O_CREAT].map(|bit| rule(flags, Dword, MaskedEq(bit as u64), bit as u64));
    let mut held = BTreeMap::from([
        (SYS_openat, writing(2).into()),
        #[cfg(target_arch = "x86_64")]
        (SYS_open, writing(1).into()),
        (SYS_sendmsg, vec![rule(2, Dword, Ne, HANDING_OVER.bits().into())]),
        (SYS_sendto, vec![rule(4, Qword, Ne, 0)]),
        (SYS_ioctl, vec![rule(1, Dword, Eq, TIOCSTI as _)]),
    ]);
    let on_files = UNGUARDED.iter().map(|it| it.0).chain(NAMING.iter().map(|it| it.0));
    held.extend(on_files.chain(HELD.iter().copied()).map(|call| (call, Vec::new())));
    syscalls::compile(held, SeccompAction::Allow, syscalls::HOLD)
});

/// A folder, and the means to run commands in it. Every process goes when this is dropped or plansight dies.
pub struct Yard {
    janitor: Janitor,
    folder: PathBuf,
    is_confined: bool,
    /// Tests may share the files that they write, so those that write any take turns.
    writer: Mutex<()>,
    claims: Claims,
    opened: Instant,
}

impl Yard {
    /// Without a folder to keep, it makes one that goes with it.
    pub fn new(kept: Option<&Path>, is_confined: bool) -> Result<Self> {
        room::allows_files_of(record::BYTES)?;
        let (opened, janitor) = (Instant::now(), Janitor::start()?);
        let folder =
            kept.map_or(Ok(janitor.scratch().into()), |it| it.canonicalize().map_err(Error::file("use", it)))?;
        let yard = Self { janitor, folder, is_confined, writer: Mutex::default(), claims: Claims::default(), opened };
        yard.has_had_room().map(|()| yard)
    }

    /// Once a disk has been full, nothing that was built can be trusted, and every command fails so.
    pub fn has_had_room(&self) -> Result<()> {
        self.writable().into_iter().try_for_each(|folder| room::try_out(folder, self.opened))
    }

    /// Landlock cannot grant names that are yet to be made, so in `/tmp` the rulings alone guard the others. It stays
    /// closed for a project that does not need it.
    fn writable(&self) -> Vec<&Path> {
        [self.folder(), self.scratch()].into_iter().chain((!self.claims.is_empty()).then_some(&**TMP)).collect()
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// A folder that commands can write in too, and that is never kept.
    pub fn scratch(&self) -> &Path {
        self.janitor.scratch()
    }

    pub fn run(&self, command: Command, allowance: Allowance) -> Result<Finished> {
        let writable = self.writable();
        let mut process = self.start(command, &writable)?;
        let mut footprint = Footprint::new(allowance, self.folder(), process.id());
        let (mut start, mut turn, mut refused, mut reports) = (Instant::now(), None, None, Vec::new());
        let (mut next_look, mut must_repeat) = (start + TICK, false);
        let ending = loop {
            let event = process.next_event(next_look.min(start + allowance.time))?;
            writable.iter().try_for_each(|folder| room::look(folder, self.opened))?;
            let call = match event {
                Event::Held(call) => call,
                Event::Ended(ending) => break ending,
                Event::OutOfTime if start.elapsed() >= allowance.time => break Ending::OutOfTime(allowance.time),
                Event::OutOfTime if (allowance.must_stop)() => return Err(Error::Stopped),
                Event::OutOfTime => {
                    let looked = Instant::now();
                    self.janitor.vouch()?;
                    match footprint.excess(self.is_confined) {
                        Some(Excess::Writing) => break Ending::WroteTooMuch,
                        Some(Excess::Processes) => {
                            refused = Some(format!("run more than {PROCESSES} processes"));
                            break Ending::Signalled(SIGKILL);
                        }
                        None => next_look = Instant::now() + TICK.max(LOOKING * looked.elapsed()),
                    }
                    continue;
                }
            };
            let written = opened(&call);
            let changed: Vec<_> = written.iter().cloned().chain(named(&call)).collect();
            changed.iter().try_for_each(|path| self.claims.take(path, &self.janitor))?;
            if changed.iter().any(|path| self.claims.holds(path)) {
                self.janitor.vouch()?;
                must_repeat = !writable.contains(&&**TMP);
            }
            if must_repeat {
                break Ending::Signalled(SIGKILL);
            }
            let is_shared = written.as_ref().is_some_and(|it| it.extension().is_none_or(|it| it != "record"));
            if turn.is_none() && (is_shared || call.request == Request::ChangeFiles) {
                let asked = Instant::now();
                turn = Some(self.writer.lock().unwrap_or_else(PoisonError::into_inner));
                start += asked.elapsed();
            }
            changed.iter().filter(|path| self.holds(path)).for_each(|path| footprint.note(call.caller, path));
            reports.extend(written.filter(|path| path.extension().is_some_and(|it| it == "xml")));
            let ruling = self.rule(&call, &process, changed)?;
            process.answer(&call, *ruling.as_ref().unwrap_or(&Answer::Fail(EACCES)));
            refused = refused.or(ruling.err());
        };
        let time = start.elapsed();
        drop(process);
        if ending != Ending::Exited(0) {
            self.has_had_room()?;
        }
        if ending == Ending::WroteTooMuch {
            footprint.erase();
        }
        let reports = reports.iter().filter(|path| path.is_file()).filter_map(|path| fs::read(path).ok()).collect();
        let waited = if let Ending::OutOfTime(time) = ending { time } else { footprint.waited };
        Ok(Finished { ending, time, waited, reports, refused, must_repeat })
    }

    fn start(&self, mut command: Command, writable: &[&Path]) -> Result<Process<'_>> {
        command.envs(["TMPDIR", "TMP", "TEMP"].map(|name| (name, self.scratch())));
        let rules = self.is_confined.then(|| access::open_rules(writable)).transpose()?;
        let terms = Terms {
            confinement: rules.map(|rules| (rules, &*FILTER)),
            memory_bytes: None,
            file_bytes: FILE_BYTES,
            open_files: OPEN_FILES,
            shared_memory: None,
        };
        Process::start(command, terms, &self.janitor)
    }

    /// The answer, or else what is refused. `changed` are the paths that the call writes, makes or removes.
    #[allow(non_upper_case_globals)]
    fn rule(
        &self,
        call: &Call,
        process: &Process,
        changed: Vec<PathBuf>,
    ) -> Result<std::result::Result<Answer, String>> {
        let (number, arguments) = (c_long::from(call.data.nr), call.data.args);
        let if_ours = |deed: &str, paths: &[PathBuf]| match paths.iter().find(|it| !self.holds(it)) {
            Some(path) => Err(format!("{deed} {}", path.display())),
            None => Ok(Answer::Proceed),
        };
        if let Some(&(_, file, path)) = UNGUARDED.iter().find(|&&(known, ..)| known == number) {
            let path = given(call, file, path.map(|path| arguments[path])).and_then(|it| real(&it));
            return Ok(if_ours("change", &[path.unwrap_or_default()]));
        }
        Ok(match (number, call.request) {
            (SYS_socket, _) if [AF_UNIX, AF_INET, AF_INET6, AF_NETLINK].contains(&(arguments[0] as c_int)) => {
                Ok(Answer::Proceed)
            }
            (SYS_connect, _) => self.reach(call, arguments[1]),
            (SYS_sendto, _) => self.reach(call, arguments[4]),
            (SYS_sendmsg, _) => self.reach(call, call.bytes_at(arguments[1]).map_or(0, u64::from_ne_bytes)),
            // Every process must stay where it can be killed.
            (SYS_setsid | SYS_setpgid, _) => Ok(Answer::Pretend(0)),
            (_, Request::Signal(target)) => {
                let group = Pid::from_raw(target.max(0)).and_then(|it| getpgid(Some(it)).ok());
                let is_ours = group.is_some_and(|group| group.as_raw_pid() == process.id() as i32);
                Ok(if is_ours { Answer::Proceed } else { Answer::Fail(ESRCH) })
            }
            (_, Request::OpenNameless) => Ok(process.hand_over(call, &tempfile::tempfile_in(self.scratch())?)),
            (_, Request::OpenToWrite(_)) => if_ours("write", &changed),
            _ if number == SYS_bind || NAMING.iter().any(|it| it.0 == number) => {
                // Landlock guards the other folders, and lets `mkdir -p` hear that one exists.
                let is_in_tmp = |path: &PathBuf| path.starts_with(&*TMP) && !(is_mkdir(number) && path.exists());
                if_ours("change", &changed.into_iter().filter(is_in_tmp).collect::<Vec<_>>())
            }
            (_, Request::Forbidden(error)) => Ok(Answer::Fail(error)),
            _ => Ok(Answer::Fail(ENOSYS)),
        })
    }

    fn holds(&self, path: &Path) -> bool {
        path.starts_with(self.folder()) || path.starts_with(self.scratch()) || self.claims.holds(path)
    }

    /// The ruling on sending to the socket address at `address`.
    fn reach(&self, call: &Call, address: u64) -> std::result::Result<Answer, String> {
        let Some(family) = call.bytes_at(address).map(u16::from_ne_bytes) else { return Ok(Answer::Proceed) };
        let host = match c_int::from(family) {
            AF_INET => call.bytes_at::<4>(address + 4).map(|it| IpAddr::from(Ipv4Addr::from(it))),
            AF_INET6 => call.bytes_at::<16>(address + 8).map(|it| Ipv6Addr::from(it).to_canonical()),
            AF_UNIX => {
                let path = socket_file(call, address).and_then(|it| real(&it));
                // The C library tries the system's own sockets, and does without.
                return Ok(if path.is_some_and(|it| self.holds(&it)) {
                    Answer::Proceed
                } else {
                    Answer::Fail(ECONNREFUSED)
                });
            }
            _ => None,
        };
        host.filter(|it| !it.is_loopback() && !it.is_unspecified())
            .map_or(Ok(Answer::Proceed), |it| Err(format!("reach {it}")))
    }
}
