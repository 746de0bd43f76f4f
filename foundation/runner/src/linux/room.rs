//! Notices a full disk, which makes sound programs fail to compile or to pass.
//!
//! Their failed writes cannot be seen from outside, and they may tidy up before they end. So the disk is looked at
//! before each call that could free room, and at the end.

use std::io::Write;
use std::path::Path;
use std::time::Instant;

use rustix::fs::statvfs;
use rustix::process::{Resource, geteuid, getrlimit};

use crate::error::is_for_room;
use crate::{Error, Result, had_room};

/// A file system may refuse a write while it still counts some blocks or files as free.
const LEAST_BYTES: u64 = 1 << 20;
const LEAST_FILES: u64 = 16;

/// Fails if a folder's disk is full, or any has been found so since some time.
pub fn look(folder: &Path, since: Instant) -> Result<()> {
    let is_full = statvfs(folder).is_ok_and(|disk| {
        let blocks = if geteuid().is_root() { disk.f_bfree } else { disk.f_bavail };
        // Some file systems count neither.
        disk.f_blocks > 0 && blocks.saturating_mul(disk.f_frsize) < LEAST_BYTES
            || disk.f_files > 0 && disk.f_favail < LEAST_FILES
    });
    if is_full { Err(Error::full(folder.display())) } else { had_room(since) }
}

/// The same, and slower. Only a write shows that a quota is used up.
pub fn try_out(folder: &Path, since: Instant) -> Result<()> {
    look(folder, since)?;
    let written = tempfile::tempfile_in(folder).and_then(|mut file| file.write_all(&[0; 4096]));
    if written.is_err_and(|cause| is_for_room(&cause)) { Err(Error::full(folder.display())) } else { Ok(()) }
}

/// Fails if the user's own limit on files is below what a test may need.
pub fn allows_files_of(bytes: u64) -> Result<()> {
    let is_lower = getrlimit(Resource::Fsize).current.is_some_and(|limit| limit < bytes);
    if is_lower { Err(Error::SmallFiles(bytes.div_ceil(1 << 20))) } else { Ok(()) }
}
