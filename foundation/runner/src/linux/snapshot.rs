//! A copy of all the memory that a server can write.
//!
//! Most of the cost of a small test is in `fork`: copying page tables, faulting pages back in, and tearing it all down.
//! So a test gets a process of its own but borrows the server's memory, and this puts every byte back afterwards. That
//! is as good as a fork while the layout of the memory stays the same. The runtime resets the heap's end and the deep
//! stack, and the filter holds every other call that could change the layout.

use std::fs;

use libc::iovec;
use rustix::process::{Resource, getrlimit};

use super::shared::CLEARED_STACK_BYTES;

/// Past this, a fork is quicker.
const MAX_BYTES: usize = 2 << 20;

pub struct Snapshot {
    process: libc::pid_t,
    /// Addresses in the other process.
    ranges: Vec<iovec>,
    bytes: Vec<u8>,
}

impl Snapshot {
    /// `None` where it would be slow or incomplete, or the system does not allow it.
    pub fn take(process: u32, stack_floor: usize) -> Option<Self> {
        getrlimit(Resource::Stack).current.filter(|&limit| limit <= CLEARED_STACK_BYTES)?;
        let mut ranges = Vec::new();
        for line in String::from_utf8_lossy(&fs::read(format!("/proc/{process}/maps")).ok()?).lines() {
            let (range, rest) = line.split_once(' ')?;
            if let [_, b'w', _, b'p', ..] = rest.as_bytes() {
                let (start, end) = range.split_once('-')?;
                let (start, end) = (usize::from_str_radix(start, 16).ok()?, usize::from_str_radix(end, 16).ok()?);
                let start = if (start..end).contains(&stack_floor) { stack_floor } else { start };
                ranges.push(iovec { iov_base: start as *mut _, iov_len: end - start });
            }
        }
        let size = Some(ranges.iter().map(|range| range.iov_len).sum()).filter(|&size| size <= MAX_BYTES)?;
        let mut snapshot = Self { process: process as libc::pid_t, ranges, bytes: vec![0; size] };
        (snapshot.copy(libc::process_vm_readv) && snapshot.restore()).then_some(snapshot)
    }

    /// Whether it worked.
    pub fn restore(&mut self) -> bool {
        self.copy(libc::process_vm_writev)
    }

    fn copy(&mut self, transfer: Transfer) -> bool {
        let ours = iovec { iov_base: self.bytes.as_mut_ptr().cast(), iov_len: self.bytes.len() };
        // SAFETY: of this process's memory, the call touches only `bytes`.
        let copied = unsafe { transfer(self.process, &ours, 1, self.ranges.as_ptr(), self.ranges.len() as _, 0) };
        copied == self.bytes.len() as isize
    }
}

type Transfer =
    unsafe extern "C" fn(libc::pid_t, *const iovec, libc::c_ulong, *const iovec, libc::c_ulong, libc::c_ulong) -> isize;
