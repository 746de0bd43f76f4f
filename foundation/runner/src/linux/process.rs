//! Starts a process under limits, and rules on the system calls that its filter holds.

use std::fs::File;
use std::io::{self, IoSlice, IoSliceMut};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, FromRawFd, OwnedFd, RawFd};
use std::os::unix::fs::FileExt;
use std::os::unix::net::UnixStream;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus};
use std::time::Instant;

use landlock::{RulesetCreated, RulesetStatus};
use plansight_model::testing::Ending;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::net::{self, RecvAncillaryBuffer, RecvAncillaryMessage, SendAncillaryBuffer, SendAncillaryMessage};
use rustix::process::{self as sys, Pid, Resource, Rlimit, Signal};
use rustix::thread::{CapabilitySet, capabilities, remove_capability_from_bounding_set, set_capabilities};
use seccompiler::BpfProgram;

use super::janitor::Janitor;
use super::syscalls::Request;
use crate::{Error, Result};

/// Where the runtime looks for the shared memory.
const SHARED_FILE: RawFd = 3;
/// How many files a compiler or a single program may have open.
pub const OPEN_FILES: u64 = 256;

/// The flags with which a new process sends its listener. Nobody can answer that call, so no filter may hold it.
pub const HANDING_OVER: net::SendFlags = net::SendFlags::DONTROUTE.union(net::SendFlags::NOSIGNAL);

/// What a process starts with, beyond what a [`Command`] can say.
pub struct Terms {
    pub confinement: Option<(RulesetCreated, &'static BpfProgram)>,
    pub memory_bytes: Option<u64>,
    pub file_bytes: u64,
    pub open_files: u64,
    pub shared_memory: Option<RawFd>,
}

/// A process and all its descendants, which cannot leave its group. They are killed when this is dropped.
pub struct Process<'a> {
    child: Child,
    /// Readable once the process has ended.
    handle: OwnedFd,
    listener: Option<OwnedFd>,
    janitor: &'a Janitor,
    status: Option<ExitStatus>,
}

pub enum Event {
    Held(Call),
    Ended(Ending),
    OutOfTime,
}

/// A system call that waits for an answer.
pub struct Call {
    id: u64,
    /// The thread that made it.
    pub caller: u32,
    pub request: Request,
    pub data: libc::seccomp_data,
}

impl Call {
    /// Bytes of the caller, and zeros past the end of its memory. They may change at any time, so a ruling that rests
    /// on them stops only accidents.
    pub fn bytes_at<const N: usize>(&self, address: u64) -> Option<[u8; N]> {
        let mut bytes = [0; N];
        File::open(format!("/proc/{}/mem", self.caller)).ok()?.read_at(&mut bytes, address).ok().map(|_| bytes)
    }

    /// Likewise, a path.
    pub fn text_at(&self, address: u64) -> Option<String> {
        let bytes = self.bytes_at::<4096>(address)?;
        Some(String::from_utf8_lossy(bytes.split(|&byte| byte == 0).next()?).into())
    }
}

#[derive(Clone, Copy)]
pub enum Answer {
    Proceed,
    Fail(i32),
    /// Do nothing, and give this result.
    Pretend(i32),
}

impl<'a> Process<'a> {
    pub fn start(mut command: Command, mut terms: Terms, janitor: &'a Janitor) -> Result<Self> {
        let confined = terms.confinement.is_some();
        let (ours, theirs) = UnixStream::pair()?;
        let (parent, mark) = (sys::getpid(), janitor.mark());
        // SAFETY: `prepare` makes system calls only. It allocates nothing and takes no lock.
        unsafe { command.process_group(0).pre_exec(move || prepare(&mut terms, parent, mark, theirs.as_fd())) };
        let started = command.spawn();
        let program = command.get_program().to_owned();
        drop(command);
        let listener = receive(&ours);
        let mut child = started.map_err(|cause| match listener {
            None if confined
                && cause.kind() != io::ErrorKind::OutOfMemory
                && cause.kind() != io::ErrorKind::WouldBlock =>
            {
                Error::CannotConfine(format!("Landlock or seccomp answers: {cause}"))
            }
            _ if cause.kind() == io::ErrorKind::NotFound && !program.as_encoded_bytes().contains(&b'/') => {
                Error::NoProgram(program.display().to_string())
            }
            _ => Error::File { action: "start", path: program.into(), cause },
        })?;
        let handle = sys::pidfd_open(Pid::from_child(&child), sys::PidfdFlags::empty()).inspect_err(|_| {
            let _ = (child.kill(), child.wait());
        });
        let process = Self { handle: handle.map_err(io::Error::from)?, child, listener, janitor, status: None };
        janitor.watch(process.id(), confined)?;
        Ok(process)
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    pub fn next_event(&mut self, deadline: Instant) -> io::Result<Event> {
        loop {
            // A process that makes held calls without pause must meet its deadline too.
            let Some(left) = deadline.checked_duration_since(Instant::now()) else { return Ok(Event::OutOfTime) };
            let watched = [&self.handle, self.listener.as_ref().unwrap_or(&self.handle)];
            let mut watched = watched.map(|file| PollFd::new(file, PollFlags::IN));
            match poll(&mut watched, Timespec::try_from(left).ok().as_ref()) {
                Err(rustix::io::Errno::INTR) => continue,
                result => result?,
            };
            let [ended, held] = watched.map(|it| it.revents());
            if !ended.is_empty() || held.contains(PollFlags::HUP) {
                return Ok(Event::Ended(ending(self.end()?)));
            }
            if let Some(call) = held.contains(PollFlags::IN).then(|| self.take_call()).flatten() {
                return Ok(Event::Held(call));
            }
        }
    }

    /// `None` where the caller was killed meanwhile.
    fn take_call(&self) -> Option<Call> {
        // SAFETY: zeros are a valid `seccomp_notif`, which is what the request fills in.
        let held = unsafe {
            let mut held: libc::seccomp_notif = std::mem::zeroed();
            let listener = self.listener.as_ref()?.as_raw_fd();
            (libc::ioctl(listener, libc::SECCOMP_IOCTL_NOTIF_RECV, &raw mut held) == 0).then_some(held)?
        };
        let request = Request::of(&held.data);
        Some(Call { id: held.id, caller: held.pid, request, data: held.data })
    }

    pub fn answer(&self, call: &Call, answer: Answer) {
        let Some(listener) = &self.listener else { return };
        let (val, error, flags) = match answer {
            Answer::Proceed => (0, 0, libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32),
            Answer::Fail(error) => (0, -error, 0),
            Answer::Pretend(result) => (result.into(), 0, 0),
        };
        let mut response = libc::seccomp_notif_resp { id: call.id, val, error, flags };
        // SAFETY: the request reads a `seccomp_notif_resp`. It fails only where the caller no longer waits.
        unsafe { libc::ioctl(listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SEND, &raw mut response) };
    }

    /// Opens a file in the caller, and returns the answer that tells it so.
    pub fn hand_over(&self, call: &Call, file: &File) -> Answer {
        let srcfd = file.as_raw_fd() as u32;
        let mut request = libc::seccomp_notif_addfd { id: call.id, flags: 0, srcfd, newfd: 0, newfd_flags: 0 };
        // SAFETY: the request reads a `seccomp_notif_addfd`.
        let add = |listener: &OwnedFd| unsafe {
            libc::ioctl(listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_ADDFD, &raw mut request)
        };
        self.listener.as_ref().map(add).filter(|&file| file >= 0).map_or(Answer::Fail(libc::EMFILE), Answer::Pretend)
    }

    /// The answer that keeps a process to itself, for a caller with no more to say on the request.
    pub fn usual_answer(&self, request: Request) -> Answer {
        let group = self.id() as i32;
        let is_descendant = |target| {
            let target = Pid::from_raw(target).filter(|target| target.as_raw_pid() != group);
            target.is_some_and(|target| sys::getpgid(Some(target)).is_ok_and(|it| it.as_raw_pid() == group))
        };
        match request {
            Request::Forbidden(error) => Answer::Fail(error),
            Request::Unknown(_) => Answer::Fail(libc::ENOSYS),
            Request::ChangeMode | Request::OpenSocket => Answer::Fail(libc::EPERM),
            Request::Signal(target) if target == 0 || target == -group => Answer::Proceed,
            Request::Signal(target) if target < 0 || !is_descendant(target) => Answer::Fail(libc::EPERM),
            _ => Answer::Proceed,
        }
    }

    /// Kills whatever is left of the group.
    fn end(&mut self) -> io::Result<ExitStatus> {
        if let Some(status) = self.status {
            return Ok(status);
        }
        // Until it is waited for, the leader keeps its number from going to another group.
        let _ = sys::kill_process_group(Pid::from_child(&self.child), Signal::KILL);
        let forgotten = self.janitor.forget(self.id());
        let status = *self.status.insert(self.child.wait()?);
        if let Some(listener) = &self.listener {
            // It hangs up when the last descendant is gone, and none may write into the next test's files.
            let _ = poll(
                &mut [PollFd::new(listener, PollFlags::empty())],
                Some(&Timespec { tv_sec: 0, tv_nsec: 100_000_000 }),
            );
        }
        forgotten.map(|()| status)
    }
}

impl Drop for Process<'_> {
    fn drop(&mut self) {
        let _ = self.end();
    }
}

pub fn ending(status: ExitStatus) -> Ending {
    match status.signal() {
        Some(libc::SIGXFSZ) => Ending::WroteTooMuch,
        Some(signal) => Ending::Signalled(signal),
        None => Ending::Exited(status.code().unwrap_or_default() as u8),
    }
}

/// Runs in the new process, before its program does.
fn prepare(terms: &mut Terms, parent: Pid, mark: u64, socket: BorrowedFd) -> io::Result<()> {
    // This covers the moment before the janitor knows of the process.
    sys::set_parent_process_death_signal(Some(Signal::KILL))?;
    if sys::getppid() != Some(parent) {
        return Err(io::ErrorKind::BrokenPipe.into());
    }
    // SAFETY: neither call touches memory, and the process can do without them.
    unsafe {
        // Fixed addresses make a program that prints or reads stray pointers do the same on every run.
        libc::personality(libc::ADDR_NO_RANDOMIZE as _);
        libc::syscall(libc::SYS_close_range, SHARED_FILE, u32::MAX, libc::CLOSE_RANGE_CLOEXEC);
    }
    if let Some((rules, filter)) = terms.confinement.take() {
        confine(rules, filter, socket)?;
    }
    for (resource, limit) in [
        // Only a limit of 1 also keeps the kernel from starting a crash reporter.
        (Resource::Core, Some(1)),
        (Resource::Nofile, Some(terms.open_files)),
        (Resource::As, terms.memory_bytes),
        (Resource::Fsize, Some(terms.file_bytes)),
    ] {
        let limit = [limit, sys::getrlimit(resource).maximum].into_iter().flatten().min();
        sys::setrlimit(resource, Rlimit { current: limit, maximum: limit })?;
    }
    // Linux ignores this limit, which makes it a mark that outlasts a change of session or environment.
    let _ = sys::setrlimit(Resource::Locks, Rlimit { current: Some(mark), ..sys::getrlimit(Resource::Locks) });
    if let Some(file) = terms.shared_memory {
        // SAFETY: the parent keeps `file` open, and nothing here needs what had the other number.
        if unsafe { libc::dup2(file, SHARED_FILE) < 0 || libc::fcntl(SHARED_FILE, libc::F_SETFD, 0) < 0 } {
            return Err(io::Error::last_os_error());
        }
    }
    Ok(())
}

fn confine(rules: RulesetCreated, filter: &BpfProgram, socket: BorrowedFd) -> io::Result<()> {
    // Root keeps only the power to read sources that belong to someone else, and so cannot raise its limits.
    let kept = CapabilitySet::DAC_OVERRIDE | CapabilitySet::DAC_READ_SEARCH;
    let mut powers = capabilities(None)?;
    for power in (powers.permitted - kept).iter() {
        // A program that could regain a power would have its addresses made random again.
        let _ = remove_capability_from_bounding_set(power);
    }
    powers.permitted &= kept;
    (powers.effective, powers.inheritable) = (powers.effective & powers.permitted, CapabilitySet::empty());
    set_capabilities(None, powers)?;
    if !rules.restrict_self().is_ok_and(|status| status.no_new_privs && status.ruleset != RulesetStatus::NotEnforced) {
        return Err(rustix::io::Errno::NOTSUP.into());
    }

    let program = libc::sock_fprog { len: filter.len() as u16, filter: filter.as_ptr().cast_mut().cast() };
    let install = |flags: libc::c_ulong| {
        let flags = flags | libc::SECCOMP_FILTER_FLAG_NEW_LISTENER;
        // SAFETY: the kernel only reads the program, and a result that is not negative is a new descriptor.
        unsafe {
            let listener = libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, flags, &raw const program);
            (listener >= 0).then(|| OwnedFd::from_raw_fd(listener as RawFd)).ok_or_else(io::Error::last_os_error)
        }
    };
    // Since Linux 5.19 a held call can be kept from failing when the program handles a signal.
    let listener = install(libc::SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV).or_else(|_| install(0))?;
    let files = [listener.as_fd()];
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
    let mut message = SendAncillaryBuffer::new(&mut space);
    message.push(SendAncillaryMessage::ScmRights(&files));
    net::sendmsg(socket, &[IoSlice::new(&[0])], &mut message, HANDING_OVER)?;
    Ok(())
}

/// The listener that [`confine`] has sent, if it got that far.
fn receive(socket: &UnixStream) -> Option<OwnedFd> {
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
    let mut message = RecvAncillaryBuffer::new(&mut space);
    let flags = net::RecvFlags::DONTWAIT | net::RecvFlags::CMSG_CLOEXEC;
    net::recvmsg(socket, &mut [IoSliceMut::new(&mut [0])], &mut message, flags).ok()?;
    let RecvAncillaryMessage::ScmRights(mut files) = message.drain().next()? else { return None };
    files.next()
}
