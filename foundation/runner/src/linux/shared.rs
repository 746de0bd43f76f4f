//! The memory that plansight shares with a program: a header, the counters, and the test's arguments.
//!
//! The program can write anything there at any time, so no reference into it is ever made, and nothing that is read
//! from it is used as an address or a length.

use std::fs::File;
use std::io;
use std::mem::offset_of;
use std::os::fd::{AsRawFd, RawFd};
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::ptr;

use plansight_model::testing::Test;
use rustix::fs::{MemfdFlags, SealFlags, fcntl_add_seals, memfd_create};
use rustix::mm::{MapFlags, ProtFlags, mmap, munmap};

use crate::probe::{ADDRESS, COUNTERS, MAX_COUNTERS, SWITCH};
use crate::{Error, Result, Setting};

// These and the header are as in runtime/runtime.c.
const BYTES: usize = 16 << 20;
pub const CLEARED_STACK_BYTES: u64 = 64 << 20;

#[repr(C)]
struct Header {
    fuel: i64,
    status: i32,
    argc: i32,
    argv: usize,
    clone_flags: u64,
    stack_floor: usize,
}

/// No process ends with this status.
const UNFINISHED: i32 = -1;
const PROGRAM_NAME: &[u8] = b"./program";
/// For the pointers to the environment, and the auxiliary vector.
const ENVIRONMENT_BYTES: usize = 1024;
const ARGUMENT_BYTES: usize = 2 << 20;

const _: () = assert!(size_of::<Header>() <= SWITCH && COUNTERS + 4 * MAX_COUNTERS + ARGUMENT_BYTES < BYTES);

pub struct Shared {
    file: File,
    start: *mut u8,
    counters: usize,
    /// The arguments as they were last laid out.
    arguments: Vec<u8>,
}

impl Shared {
    pub fn new(counters: usize, clone_flags: u64) -> io::Result<Self> {
        assert!(counters <= MAX_COUNTERS);
        let file = File::from(memfd_create("shared", MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING)?);
        file.set_len(BYTES as u64)?;
        fcntl_add_seals(&file, SealFlags::SHRINK)?;
        // SAFETY: a new mapping of a file that cannot shrink.
        let start =
            unsafe { mmap(ptr::null_mut(), BYTES, ProtFlags::READ | ProtFlags::WRITE, MapFlags::SHARED, &file, 0) }?;
        let shared = Self { file, start: start.cast(), counters, arguments: Vec::new() };
        shared.write(offset_of!(Header, clone_flags), &clone_flags.to_ne_bytes());
        Ok(shared)
    }

    pub fn descriptor(&self) -> RawFd {
        self.file.as_raw_fd()
    }

    /// Clears the counters, and sets the fuel, the setting and the arguments.
    pub fn lay_out(&mut self, test: &Test, fuel: u64, setting: &Setting) -> Result<()> {
        let words = || [PROGRAM_NAME].into_iter().chain(test.arguments.iter().map(Vec::as_slice));
        let argc = words().count();
        let argv = (COUNTERS + self.counters * size_of::<u32>()).next_multiple_of(size_of::<usize>());
        let pointer_bytes = (argc + 1) * size_of::<usize>() + ENVIRONMENT_BYTES;
        if pointer_bytes + words().map(|word| word.len() + 1).sum::<usize>() > ARGUMENT_BYTES {
            return Err(Error::LongArguments(test.name.clone()));
        }
        let stale = if setting.ignores_counts { argv } else { COUNTERS };
        // SAFETY: the last test's counters and arguments lay within the mapping.
        unsafe { self.start.add(stale).write_bytes(0, argv - stale + self.arguments.len()) };

        self.arguments.clear();
        self.arguments.resize(pointer_bytes, 0);
        for (index, word) in words().enumerate() {
            let pointer = (ADDRESS + argv + self.arguments.len()).to_ne_bytes();
            self.arguments[index * pointer.len()..][..pointer.len()].copy_from_slice(&pointer);
            self.arguments.extend_from_slice(word);
            self.arguments.push(0);
        }
        self.write(argv, &self.arguments);
        self.write(offset_of!(Header, fuel), &fuel.to_ne_bytes());
        self.write(SWITCH, &setting.bytes());
        self.write(offset_of!(Header, status), &UNFINISHED.to_ne_bytes());
        self.write(offset_of!(Header, argc), &(argc as i32).to_ne_bytes());
        self.write(offset_of!(Header, argv), &(ADDRESS + argv).to_ne_bytes());
        Ok(())
    }

    /// How the test ended, once the server has seen it end.
    pub fn status(&self) -> Option<ExitStatus> {
        let status = self.header().status;
        (status != UNFINISHED).then(|| ExitStatus::from_raw(status))
    }

    /// `None` where it ran out.
    pub fn fuel_left(&self) -> Option<u64> {
        self.header().fuel.try_into().ok()
    }

    /// The runtime clears the stack below this address. `None` until the runtime has started.
    pub fn stack_floor(&self) -> Option<usize> {
        Some(self.header().stack_floor).filter(|&floor| floor != 0)
    }

    pub fn read_counts(&self, counts: &mut Vec<u32>) {
        counts.resize(self.counters, 0);
        // SAFETY: the counters lie within the mapping, and any bits are a `u32`.
        unsafe { ptr::copy_nonoverlapping(self.start.add(COUNTERS).cast(), counts.as_mut_ptr(), self.counters) };
    }

    fn header(&self) -> Header {
        // SAFETY: the mapping begins with a header, and any bits are one.
        unsafe { self.start.cast::<Header>().read_volatile() }
    }

    fn write(&self, offset: usize, bytes: &[u8]) {
        assert!(offset + bytes.len() <= BYTES);
        // SAFETY: just checked.
        unsafe { ptr::copy_nonoverlapping(bytes.as_ptr(), self.start.add(offset), bytes.len()) };
    }
}

impl Drop for Shared {
    fn drop(&mut self) {
        // SAFETY: nothing else points into the mapping.
        let _ = unsafe { munmap(self.start.cast(), BYTES) };
    }
}
