//! Which files a held call names.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use libc::*;

use super::process::Call;
use super::syscalls::{RENAMEAT, Request};

const FCHMODAT2: c_long = 452;

/// The calls that change a file in ways that Landlock does not guard, each with the places among its arguments of a
/// descriptor and of a path.
#[rustfmt::skip]
pub const UNGUARDED: &[(c_long, Option<usize>, Option<usize>)] = &[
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
pub const NAMING: &[(c_long, Option<usize>, usize)] = &[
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

#[allow(non_upper_case_globals)]
pub fn is_mkdir(call: c_long) -> bool {
    match call {
        #[cfg(target_arch = "x86_64")]
        SYS_mkdir => true,
        call => call == SYS_mkdirat,
    }
}

/// The real path of the file that a call opens to write, but for a device.
pub fn opened(call: &Call) -> Option<PathBuf> {
    let Request::OpenToWrite(name) = call.request else { return None };
    let folder = (c_long::from(call.data.nr) == SYS_openat).then_some(0);
    real(&given(call, folder, Some(name))?).filter(|it| !it.starts_with("/dev"))
}

/// The real paths of the names that a call makes or removes.
pub fn named(call: &Call) -> Vec<PathBuf> {
    let (number, arguments) = (c_long::from(call.data.nr), call.data.args);
    let paths =
        NAMING.iter().filter(|it| it.0 == number).map(|&(_, folder, at)| given(call, folder, Some(arguments[at])));
    let socket = (number == SYS_bind).then(|| socket_file(call, arguments[1]));
    paths.chain(socket).filter_map(|path| in_real_folder(&path?)).collect()
}

/// The file that the socket address at `address` names, if any.
pub fn socket_file(call: &Call, address: u64) -> Option<PathBuf> {
    let [low, high, first] = call.bytes_at(address)?;
    (c_int::from(u16::from_ne_bytes([low, high])) == AF_UNIX && first != 0)
        .then(|| given(call, None, Some(address + 2)))?
}

/// What a call names: by the descriptor among its arguments, by the path at an address, or by that path from that
/// descriptor.
pub fn given(call: &Call, file: Option<usize>, path: Option<u64>) -> Option<PathBuf> {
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

pub fn real(path: &Path) -> Option<PathBuf> {
    if path.starts_with("/dev") { Some(path.into()) } else { path.canonicalize().ok().or_else(|| in_real_folder(path)) }
}

/// A link at its end is not followed.
fn in_real_folder(path: &Path) -> Option<PathBuf> {
    Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
}
