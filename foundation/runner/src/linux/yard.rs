//! The looser confinement in which a project's own build and tests run: they read anything, write only in one folder,
//! and reach no other machine.
//!
//! Some rulings read the caller's memory, which a second thread could change in between. That stops a fault or a mutant
//! from doing harm, and not code that is written to get out.

use std::collections::BTreeMap;
use std::fs;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{LazyLock, Mutex, PoisonError};
use std::time::{Duration, Instant};

use libc::*;
use plansight_model::testing::Ending;
use rustix::process::{Pid, getpgid};
use seccompiler::SeccompCmpArgLen::{Dword, Qword};
use seccompiler::SeccompCmpOp::{Eq, MaskedEq, Ne};
use seccompiler::{BpfProgram, SeccompAction, SeccompCondition, SeccompRule};

use super::access;
use super::janitor::Janitor;
use super::process::{Answer, Call, Event, HANDING_OVER, Process, Terms};
use super::syscalls::{self, Request};
use crate::{Error, Finished, Result};

const FILE_BYTES: u64 = 2 << 30;
const OPEN_FILES: u64 = 4096;
const FCHMODAT2: c_long = 452;

/// The calls that change a file in ways that Landlock does not guard, each with the places among its arguments of a
/// descriptor and of a path.
#[rustfmt::skip]
const UNGUARDED: &[(c_long, Option<usize>, Option<usize>)] = &[
    (SYS_fchmod, Some(0), None), (SYS_fchown, Some(0), None), (SYS_fsetxattr, Some(0), None),
    (SYS_fremovexattr, Some(0), None), (SYS_fchmodat, Some(0), Some(1)), (FCHMODAT2, Some(0), Some(1)),
    (SYS_fchownat, Some(0), Some(1)), (SYS_utimensat, Some(0), Some(1)), (SYS_setxattr, None, Some(0)),
    (SYS_lsetxattr, None, Some(0)), (SYS_removexattr, None, Some(0)), (SYS_lremovexattr, None, Some(0)),
    (SYS_truncate, None, Some(0)),
    #[cfg(target_arch = "x86_64")] (SYS_chmod, None, Some(0)),
    #[cfg(target_arch = "x86_64")] (SYS_chown, None, Some(0)),
    #[cfg(target_arch = "x86_64")] (SYS_lchown, None, Some(0)),
    #[cfg(target_arch = "x86_64")] (SYS_utime, None, Some(0)),
    #[cfg(target_arch = "x86_64")] (SYS_utimes, None, Some(0)),
    #[cfg(target_arch = "x86_64")] (SYS_futimesat, Some(0), Some(1)),
];

#[rustfmt::skip]
const HELD: &[c_long] = &[
    SYS_socket, SYS_connect, SYS_sendmmsg, SYS_setsid, SYS_setpgid, SYS_kill, SYS_tkill, SYS_tgkill,
    SYS_rt_sigqueueinfo, SYS_io_uring_setup, SYS_mkdirat, SYS_unlinkat, SYS_renameat2,
    #[cfg(target_arch = "x86_64")] SYS_mkdir,
    #[cfg(target_arch = "x86_64")] SYS_unlink,
    #[cfg(target_arch = "x86_64")] SYS_rename,
];

static FILTER: LazyLock<BpfProgram> = LazyLock::new(|| {
    let rule = |argument, length, op, value| {
        let condition = SeccompCondition::new(argument, length, op, value).expect(syscalls::VALID);
        SeccompRule::new(vec![condition]).expect(syscalls::VALID)
    };
    let writing = [O_WRONLY, O_RDWR, O_TRUNC].map(|bit| rule(2, Dword, MaskedEq(bit as u64), bit as u64));
    let mut held = BTreeMap::from([
        (SYS_openat, writing.into()),
        (SYS_sendmsg, vec![rule(2, Dword, Ne, HANDING_OVER.bits().into())]),
        (SYS_sendto, vec![rule(4, Qword, Ne, 0)]),
        (SYS_ioctl, vec![rule(1, Dword, Eq, TIOCSTI as _)]),
    ]);
    held.extend(UNGUARDED.iter().map(|&(call, ..)| call).chain(HELD.iter().copied()).map(|call| (call, Vec::new())));
    syscalls::compile(held, SeccompAction::Allow, syscalls::HOLD)
});

/// A folder, and the means to run commands in it. Every process goes when this is dropped or plansight dies.
pub struct Yard {
    janitor: Janitor,
    folder: PathBuf,
    is_confined: bool,
    /// Tests may share the files that they write, so those that write any take turns.
    writer: Mutex<()>,
}

impl Yard {
    /// Without a folder to keep, it makes one that goes with it.
    pub fn new(kept: Option<&Path>, is_confined: bool) -> Result<Self> {
        let janitor = Janitor::start()?;
        let folder =
            kept.map_or(Ok(janitor.scratch().into()), |it| it.canonicalize().map_err(Error::file("use", it)))?;
        Ok(Self { janitor, folder, is_confined, writer: Mutex::default() })
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// A folder that commands can write in too, and that is never kept.
    pub fn scratch(&self) -> &Path {
        self.janitor.scratch()
    }

    pub fn run(&self, mut command: Command, time: Duration) -> Result<Finished> {
        command.envs(["TMPDIR", "TMP", "TEMP"].map(|name| (name, self.scratch())));
        let rules = self.is_confined.then(|| access::open_rules([self.folder(), self.scratch()])).transpose()?;
        let confinement = rules.map(|rules| (rules, &*FILTER));
        let terms = Terms {
            confinement,
            memory_bytes: None,
            file_bytes: FILE_BYTES,
            open_files: OPEN_FILES,
            shared_memory: None,
        };
        let mut process = Process::start(command, terms, &self.janitor)?;
        let (mut start, mut turn, mut refused, mut all_written) = (Instant::now(), None, None, Vec::new());
        let ending = loop {
            let call = match process.next_event(start + time)? {
                Event::Held(call) => call,
                Event::Ended(ending) => break ending,
                Event::OutOfTime => break Ending::OutOfTime(time),
            };
            let written = match call.request {
                Request::OpenToWrite(name) => {
                    place(&call, Some(0), call.text_at(name)).filter(|it| !it.starts_with("/dev"))
                }
                _ => None,
            };
            let is_shared = written.as_ref().is_some_and(|it| it.extension().is_none_or(|it| it != "record"));
            if turn.is_none() && (is_shared || call.request == Request::ChangeFiles) {
                let asked = Instant::now();
                turn = Some(self.writer.lock().unwrap_or_else(PoisonError::into_inner));
                start += asked.elapsed();
            }
            all_written.extend(written.clone());
            let ruling = self.rule(&call, &process, written)?;
            process.answer(&call, *ruling.as_ref().unwrap_or(&Answer::Fail(EACCES)));
            refused = refused.or(ruling.err());
        };
        Ok(Finished { ending, time: start.elapsed(), written: all_written, refused })
    }

    /// The answer, or else what is refused.
    #[allow(non_upper_case_globals)]
    fn rule(
        &self,
        call: &Call,
        process: &Process,
        written: Option<PathBuf>,
    ) -> Result<std::result::Result<Answer, String>> {
        let (number, arguments) = (c_long::from(call.data.nr), call.data.args);
        let if_ours = |deed: &str, path: Option<PathBuf>| match path.filter(|it| !self.holds(it)) {
            Some(path) => Err(format!("{deed} {}", path.display())),
            None => Ok(Answer::Proceed),
        };
        if let Some(&(_, file, path)) = UNGUARDED.iter().find(|&&(known, ..)| known == number) {
            let path = path.and_then(|path| call.text_at(arguments[path]));
            return Ok(if_ours("change", Some(place(call, file, path).unwrap_or_default())));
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
            (_, Request::OpenToWrite(_)) => if_ours("write", written),
            (_, Request::ChangeFiles) => Ok(Answer::Proceed),
            (_, Request::Forbidden(error)) => Ok(Answer::Fail(error)),
            _ => Ok(Answer::Fail(ENOSYS)),
        })
    }

    fn holds(&self, path: &Path) -> bool {
        path.starts_with(self.folder()) || path.starts_with(self.scratch())
    }

    /// The ruling on sending to the socket address at `address`.
    fn reach(&self, call: &Call, address: u64) -> std::result::Result<Answer, String> {
        let Some(family) = call.bytes_at(address).map(u16::from_ne_bytes) else { return Ok(Answer::Proceed) };
        let host = match c_int::from(family) {
            AF_INET => call.bytes_at::<4>(address + 4).map(|it| IpAddr::from(Ipv4Addr::from(it))),
            AF_INET6 => call.bytes_at::<16>(address + 8).map(|it| Ipv6Addr::from(it).to_canonical()),
            AF_UNIX => {
                let path =
                    call.text_at(address + 2).filter(|it| !it.is_empty()).and_then(|it| place(call, None, Some(it)));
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

/// The real path of what a call names: by the descriptor among its arguments, by a path, or by a path from that
/// descriptor.
fn place(call: &Call, file: Option<usize>, path: Option<String>) -> Option<PathBuf> {
    let file = file.map(|file| call.data.args[file] as c_int).filter(|&file| file != AT_FDCWD);
    let own = PathBuf::from(format!("/proc/{}", call.caller));
    let base = fs::read_link(own.join(file.map_or("cwd".into(), |file| format!("fd/{file}")))).ok()?;
    let path = path.filter(|it| !it.is_empty()).map_or(base.clone(), |path| base.join(path));
    let path = path.strip_prefix("/proc/self").map_or(path.clone(), |rest| own.join(rest));
    if path.starts_with("/dev") {
        return Some(path);
    }
    path.canonicalize().ok().or_else(|| Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?)))
}
