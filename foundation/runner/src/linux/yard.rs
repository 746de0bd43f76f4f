//! The looser confinement in which a project's own build and tests run: they read anything, write only in one folder
//! and under names of their own in `/tmp`, and reach no other machine.
//!
//! Some rulings read the caller's memory, which a second thread could change in between. That stops a fault or a mutant
//! from doing harm, and not code that is written to get out.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::os::unix::ffi::OsStrExt;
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
use super::syscalls::{self, RENAMEAT, Request};
use super::tmp::{Claims, TMP};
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

/// The calls that make or remove a name, likewise. A rename comes twice.
#[rustfmt::skip]
const NAMING: &[(c_long, Option<usize>, usize)] = &[
    (SYS_mkdirat, Some(0), 1), (SYS_mknodat, Some(0), 1), (SYS_unlinkat, Some(0), 1), (SYS_symlinkat, Some(1), 2),
    (SYS_linkat, Some(2), 3), (RENAMEAT, Some(0), 1), (RENAMEAT, Some(2), 3), (SYS_renameat2, Some(0), 1),
    (SYS_renameat2, Some(2), 3),
    #[cfg(target_arch = "x86_64")] (SYS_creat, None, 0),
    #[cfg(target_arch = "x86_64")] (SYS_mkdir, None, 0),
    #[cfg(target_arch = "x86_64")] (SYS_mknod, None, 0),
    #[cfg(target_arch = "x86_64")] (SYS_rmdir, None, 0),
    #[cfg(target_arch = "x86_64")] (SYS_unlink, None, 0),
    #[cfg(target_arch = "x86_64")] (SYS_symlink, None, 1),
    #[cfg(target_arch = "x86_64")] (SYS_link, None, 1),
    #[cfg(target_arch = "x86_64")] (SYS_rename, None, 0),
    #[cfg(target_arch = "x86_64")] (SYS_rename, None, 1),
];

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
}

impl Yard {
    /// Without a folder to keep, it makes one that goes with it.
    pub fn new(kept: Option<&Path>, is_confined: bool) -> Result<Self> {
        let janitor = Janitor::start()?;
        let folder =
            kept.map_or(Ok(janitor.scratch().into()), |it| it.canonicalize().map_err(Error::file("use", it)))?;
        Ok(Self { janitor, folder, is_confined, writer: Mutex::default(), claims: Claims::default() })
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
        // Landlock cannot grant names that are yet to be made, so in `/tmp` the rulings alone guard the others. It stays
        // closed for a project that does not need it.
        let has_tmp = !self.claims.is_empty();
        let writable: Vec<_> = [self.folder(), self.scratch()].into_iter().chain(has_tmp.then_some(&**TMP)).collect();
        let rules = self.is_confined.then(|| access::open_rules(&writable)).transpose()?;
        let confinement = rules.map(|rules| (rules, &*FILTER));
        let terms = Terms {
            confinement,
            memory_bytes: None,
            file_bytes: FILE_BYTES,
            open_files: OPEN_FILES,
            shared_memory: None,
        };
        let mut process = Process::start(command, terms, &self.janitor)?;
        let (mut start, mut turn, mut refused, mut reports) = (Instant::now(), None, None, Vec::new());
        let mut must_repeat = false;
        let ending = loop {
            let call = match process.next_event(start + time)? {
                Event::Held(call) => call,
                Event::Ended(ending) => break ending,
                Event::OutOfTime => break Ending::OutOfTime(time),
            };
            let (written, named) = (opened(&call), named(&call));
            written.iter().chain(&named).for_each(|path| self.claims.take(path));
            if !has_tmp && written.iter().chain(&named).any(|path| self.claims.holds(path)) {
                must_repeat = true;
                break Ending::Signalled(SIGKILL);
            }
            let is_shared = written.as_ref().is_some_and(|it| it.extension().is_none_or(|it| it != "record"));
            if turn.is_none() && (is_shared || call.request == Request::ChangeFiles) {
                let asked = Instant::now();
                turn = Some(self.writer.lock().unwrap_or_else(PoisonError::into_inner));
                start += asked.elapsed();
            }
            reports.extend(written.clone().filter(|path| path.extension().is_some_and(|it| it == "xml")));
            let ruling = self.rule(&call, &process, written.into_iter().chain(named).collect())?;
            process.answer(&call, *ruling.as_ref().unwrap_or(&Answer::Fail(EACCES)));
            refused = refused.or(ruling.err());
        };
        let reports = reports.iter().filter(|path| path.is_file()).filter_map(|path| fs::read(path).ok()).collect();
        Ok(Finished { ending, time: start.elapsed(), reports, refused, must_repeat })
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

#[allow(non_upper_case_globals)]
fn is_mkdir(call: c_long) -> bool {
    match call {
        #[cfg(target_arch = "x86_64")]
        SYS_mkdir => true,
        call => call == SYS_mkdirat,
    }
}

/// The real path of the file that a call opens to write, but for a device.
fn opened(call: &Call) -> Option<PathBuf> {
    let Request::OpenToWrite(name) = call.request else { return None };
    let folder = (c_long::from(call.data.nr) == SYS_openat).then_some(0);
    real(&given(call, folder, Some(name))?).filter(|it| !it.starts_with("/dev"))
}

/// The real paths of the names that a call makes or removes.
fn named(call: &Call) -> Vec<PathBuf> {
    let (number, arguments) = (c_long::from(call.data.nr), call.data.args);
    let paths =
        NAMING.iter().filter(|it| it.0 == number).map(|&(_, folder, at)| given(call, folder, Some(arguments[at])));
    let socket = (number == SYS_bind).then(|| socket_file(call, arguments[1]));
    paths.chain(socket).filter_map(|path| in_real_folder(&path?)).collect()
}

/// The file that the socket address at `address` names, if any.
fn socket_file(call: &Call, address: u64) -> Option<PathBuf> {
    let [low, high, first] = call.bytes_at(address)?;
    (c_int::from(u16::from_ne_bytes([low, high])) == AF_UNIX && first != 0)
        .then(|| given(call, None, Some(address + 2)))?
}

/// What a call names: by the descriptor among its arguments, by the path at an address, or by that path from that
/// descriptor.
fn given(call: &Call, file: Option<usize>, path: Option<u64>) -> Option<PathBuf> {
    let file = file.map(|file| call.data.args[file] as c_int).filter(|&file| file != AT_FDCWD);
    let own = PathBuf::from(format!("/proc/{}", call.caller));
    let bytes = path.and_then(|address| call.bytes_at::<4096>(address));
    let path =
        Path::new(OsStr::from_bytes(bytes.iter().flat_map(|it| it.split(|&byte| byte == 0)).next().unwrap_or(&[])));
    if path.is_absolute() {
        return Some(path.strip_prefix("/proc/self").map_or(path.into(), |rest| own.join(rest)));
    }
    let base = fs::read_link(own.join(file.map_or("cwd".into(), |file| format!("fd/{file}")))).ok()?;
    Some(base.components().chain(path.components()).collect())
}

fn real(path: &Path) -> Option<PathBuf> {
    if path.starts_with("/dev") { Some(path.into()) } else { path.canonicalize().ok().or_else(|| in_real_folder(path)) }
}

/// A link at its end is not followed.
fn in_real_folder(path: &Path) -> Option<PathBuf> {
    Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
}
