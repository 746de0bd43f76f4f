//! Which system calls a confined process may make.
//!
//! The filter lets through those that touch only the caller. Every other is held until [`Request::of`] has said what it
//! amounts to. That reads only the call's registers, which the caller cannot change while it waits.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use libc::*;
use seccompiler::SeccompCmpArgLen::{Dword, Qword};
use seccompiler::SeccompCmpOp::{Eq, MaskedEq};
use seccompiler::{BpfProgram, SeccompAction, SeccompCondition, SeccompFilter, SeccompRule};

use super::shared::CLEARED_STACK_BYTES;

#[rustfmt::skip]
const HARMLESS: &[c_long] = &[
    SYS_read, SYS_write, SYS_readv, SYS_writev, SYS_pread64, SYS_pwrite64, SYS_preadv, SYS_pwritev, SYS_lseek,
    SYS_close, SYS_close_range, SYS_dup, SYS_dup3, SYS_pipe2, SYS_fstat, SYS_statfs, SYS_fstatfs, SYS_faccessat,
    SYS_faccessat2, SYS_getcwd, SYS_umask, SYS_ftruncate, SYS_fsync, SYS_fdatasync, SYS_splice, SYS_copy_file_range,
    SYS_brk, SYS_msync, SYS_mincore, SYS_execve, SYS_exit, SYS_exit_group, SYS_wait4, SYS_waitid,
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigsuspend, SYS_rt_sigpending, SYS_rt_sigtimedwait,
    SYS_sigaltstack, SYS_signalfd4, SYS_restart_syscall, SYS_getitimer, SYS_setitimer, SYS_timer_create,
    SYS_timer_settime, SYS_timer_gettime, SYS_timer_delete, SYS_timerfd_create, SYS_timerfd_settime, SYS_nanosleep,
    SYS_clock_nanosleep, SYS_clock_gettime, SYS_clock_getres, SYS_gettimeofday, SYS_times, SYS_getrusage,
    SYS_futex, SYS_set_tid_address, SYS_set_robust_list, SYS_rseq, SYS_sched_yield, SYS_sched_getaffinity, SYS_getcpu,
    SYS_sched_getparam, SYS_sched_getscheduler, SYS_sched_get_priority_min, SYS_sched_get_priority_max,
    SYS_getpid, SYS_getppid, SYS_gettid, SYS_getpgid, SYS_getsid, SYS_getuid, SYS_geteuid, SYS_getgid, SYS_getegid,
    SYS_getgroups, SYS_getresuid, SYS_getresgid, SYS_getpriority, SYS_uname, SYS_sysinfo, SYS_getrandom,
    SYS_ppoll, SYS_pselect6, SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait, SYS_eventfd2, SYS_get_robust_list,
    // The only sockets to be had are connected pairs.
    SYS_sendmsg, SYS_recvmsg, SYS_sendto, SYS_recvfrom, SYS_shutdown,
];

#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
const HARMLESS_HERE: &[c_long] = &[
    SYS_stat, SYS_access, SYS_dup2, SYS_pipe, SYS_poll, SYS_select, SYS_pause, SYS_alarm, SYS_time, SYS_getpgrp,
    SYS_arch_prctl, SYS_epoll_create, SYS_epoll_wait, SYS_getrlimit, SYS_setrlimit, SYS_sendfile, SYS_fadvise64,
];
#[cfg(not(target_arch = "x86_64"))]
const HARMLESS_HERE: &[c_long] = &[];

const MAPPING: [c_long; 5] = [SYS_mmap, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise];

const WRITING: c_int = O_WRONLY | O_RDWR | O_CREAT | O_TRUNC;

pub const VALID: &str = "the filter is well formed";
/// seccompiler has no action that notifies a supervisor, so one for a tracer stands in until a filter is compiled.
pub const HOLD: SeccompAction = SeccompAction::Trace(0);

/// The filter for most processes.
pub static FILTER: LazyLock<BpfProgram> = LazyLock::new(|| filter(&MAPPING));

/// The filter for a server that lends its memory to tests, and has to know when one changes the layout.
pub static FILTER_HOLDING_MAPPINGS: LazyLock<BpfProgram> = LazyLock::new(|| filter(&[]));

fn filter(also_harmless: &[c_long]) -> BpfProgram {
    let test = |argument, length, op, value| SeccompCondition::new(argument, length, op, value).expect(VALID);
    let rule = |conditions| SeccompRule::new(conditions).expect(VALID);
    let lacks = |argument, bits: c_int| vec![rule(vec![test(argument, Dword, MaskedEq(bits as u64), 0)])];
    let one_of = |argument, values: &[c_int]| {
        values.iter().map(|&value| rule(vec![test(argument, Dword, Eq, value as u64)])).collect::<Vec<_>>()
    };
    let clears_stack = vec![test(1, Qword, Eq, CLEARED_STACK_BYTES), test(2, Dword, Eq, MADV_DONTNEED as u64)];
    let mut allowed = BTreeMap::from([
        (SYS_openat, lacks(2, WRITING | O_NOFOLLOW)),
        (SYS_newfstatat, lacks(3, AT_SYMLINK_NOFOLLOW)),
        (SYS_statx, lacks(2, AT_SYMLINK_NOFOLLOW)),
        (SYS_fcntl, one_of(1, &[F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_GETLK])),
        (SYS_ioctl, one_of(1, &[TCGETS as c_int, TIOCGWINSZ as c_int, FIONREAD as c_int, FIOCLEX as c_int])),
        (SYS_prctl, one_of(0, &[PR_GET_TID_ADDRESS, PR_SET_NAME, PR_GET_NAME])),
        (SYS_prlimit64, one_of(0, &[0])),
        (SYS_madvise, vec![rule(clears_stack)]),
    ]);
    allowed.extend(HARMLESS.iter().chain(HARMLESS_HERE).chain(also_harmless).map(|&call| (call, Vec::new())));
    compile(allowed, HOLD, SeccompAction::Allow)
}

pub fn compile(
    rules: BTreeMap<c_long, Vec<SeccompRule>>,
    otherwise: SeccompAction,
    on_match: SeccompAction,
) -> BpfProgram {
    let architecture = std::env::consts::ARCH.try_into().expect(VALID);
    let filter = SeccompFilter::new(rules, otherwise, on_match, architecture);
    let mut program = BpfProgram::try_from(filter.expect(VALID)).expect(VALID);
    for instruction in
        program.iter_mut().filter(|it| u32::from(it.code) == BPF_RET | BPF_K && it.k == SECCOMP_RET_TRACE)
    {
        instruction.k = SECCOMP_RET_USER_NOTIF;
    }
    program
}

/// What a held call amounts to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Request {
    StartProcess,
    StartThread,
    /// Creates, changes or removes a file, if Landlock lets it.
    ChangeFiles,
    /// The same, by opening the file whose name is at this address.
    OpenToWrite(u64),
    /// Makes a file with no name, as `tmpfile` does in `/tmp` whatever `$TMPDIR` says.
    OpenNameless,
    OpenSocket,
    /// Could tell a link to a fixture from the fixture.
    InspectFiles,
    /// Changes a file's permissions, which Landlock does not guard.
    ChangeMode,
    ChangeMappings,
    /// Changes an open file in a way that outlasts the process.
    ChangeOpenFile,
    /// Sends a signal, to a target as `kill` names it.
    Signal(pid_t),
    Harmless,
    /// It is to fail with this error.
    Forbidden(c_int),
    /// Any other call, by its number.
    Unknown(c_int),
}

impl Request {
    #[allow(non_upper_case_globals)]
    pub fn of(call: &seccomp_data) -> Self {
        let argument = |index: usize| call.args[index] as c_int;
        match c_long::from(call.nr) {
            SYS_clone if argument(0) & (CLONE_NEWUSER | CLONE_PARENT) != 0 => Self::Forbidden(EPERM),
            SYS_clone if argument(0) & CLONE_THREAD != 0 => Self::StartThread,
            SYS_clone => Self::StartProcess,
            SYS_openat => Self::opening(call.args[1], argument(2)),
            SYS_mkdirat | SYS_mknodat | SYS_unlinkat | SYS_renameat2 | SYS_linkat | SYS_symlinkat => Self::ChangeFiles,
            SYS_newfstatat | SYS_statx | SYS_getdents64 | SYS_readlinkat | SYS_chdir | SYS_fchdir => Self::InspectFiles,
            SYS_fchmod | SYS_fchmodat => Self::ChangeMode,
            SYS_fcntl if argument(1) == F_SETFL && argument(2) & O_ASYNC == 0 => Self::ChangeOpenFile,
            SYS_fcntl if matches!(argument(1), F_SETLK | F_SETLKW) => Self::ChangeOpenFile,
            SYS_flock => Self::ChangeOpenFile,
            SYS_kill | SYS_tkill | SYS_tgkill | SYS_rt_sigqueueinfo => Self::Signal(argument(0)),
            SYS_socketpair if argument(0) == AF_UNIX && argument(1) & 0xf == SOCK_STREAM => Self::Harmless,
            SYS_ioctl => Self::Forbidden(ENOTTY),
            SYS_socket | SYS_socketpair => Self::OpenSocket,
            SYS_setsid | SYS_setpgid | SYS_fcntl => Self::Forbidden(EPERM),
            call if MAPPING.contains(&call) => Self::ChangeMappings,
            #[cfg(target_arch = "x86_64")]
            SYS_fork | SYS_vfork => Self::StartProcess,
            #[cfg(target_arch = "x86_64")]
            SYS_open => Self::opening(call.args[0], argument(1)),
            #[cfg(target_arch = "x86_64")]
            SYS_creat | SYS_mkdir | SYS_rmdir | SYS_unlink | SYS_rename | SYS_link | SYS_symlink => Self::ChangeFiles,
            #[cfg(target_arch = "x86_64")]
            SYS_lstat | SYS_readlink | SYS_getdents => Self::InspectFiles,
            #[cfg(target_arch = "x86_64")]
            SYS_chmod => Self::ChangeMode,
            RENAMEAT => Self::ChangeFiles,
            // Its flags are in memory, where they cannot be judged. C libraries fall back on clone.
            SYS_clone3 => Self::Forbidden(ENOSYS),
            _ => Self::Unknown(call.nr),
        }
    }

    fn opening(name: u64, flags: c_int) -> Self {
        if flags & O_TRUNC != 0 && !matches!(flags & O_ACCMODE, O_WRONLY | O_RDWR) {
            // Landlock before Linux 6.2 takes this for a read.
            Self::Forbidden(EACCES)
        } else if flags & O_TMPFILE == O_TMPFILE {
            Self::OpenNameless
        } else if flags & WRITING != 0 {
            Self::OpenToWrite(name)
        } else if flags & O_NOFOLLOW != 0 {
            Self::InspectFiles
        } else {
            Self::Harmless
        }
    }
}

/// The libc crate names it for some targets only.
pub const RENAMEAT: c_long = if cfg!(target_arch = "x86_64") { 264 } else { 38 };
