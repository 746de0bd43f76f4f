//! Reads a user's file whole, and never waits for one or runs out of memory on one.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::Path;

/// The bytes of a file of at most so many MiB. A pipe is read only by the name that a shell gives it, since opening any
/// other may wait for ever.
pub fn read(path: &Path, most_mib: u64) -> io::Result<Vec<u8>> {
    let metadata = path.metadata()?;
    let is_stream = || {
        ["/dev/stdin", "/dev/fd", "/proc/self/fd"].iter().any(|known| path.starts_with(known))
            || path.canonicalize().is_ok_and(|real| real == Path::new("/dev/null"))
    };
    if metadata.is_dir() {
        Err(ErrorKind::IsADirectory.into())
    } else if !metadata.is_file() && !is_stream() {
        Err(io::Error::new(ErrorKind::InvalidInput, "it is a pipe or a device, and not a file"))
    } else if metadata.len() > most_mib << 20 {
        Err(too_large(most_mib))
    } else {
        fill(Vec::with_capacity(metadata.len() as usize), File::open(path)?, most_mib)
    }
}

/// As [`read`], for what has no size until it has been read.
pub fn read_stream(stream: impl Read, most_mib: u64) -> io::Result<Vec<u8>> {
    fill(Vec::new(), stream, most_mib)
}

fn fill(mut bytes: Vec<u8>, stream: impl Read, most_mib: u64) -> io::Result<Vec<u8>> {
    let mut stream = stream.take(most_mib << 20);
    stream.read_to_end(&mut bytes)?;
    if stream.limit() == 0 && stream.into_inner().read(&mut [0])? > 0 { Err(too_large(most_mib)) } else { Ok(bytes) }
}

fn too_large(most_mib: u64) -> io::Error {
    io::Error::new(ErrorKind::FileTooLarge, format!("larger than the limit of {most_mib} MiB"))
}
