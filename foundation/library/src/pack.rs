//! A pack: the compiled plans of one shelf, end to end in a file that is replaced whole and never changed.
//!
//! A reader keeps it open and needs no lock, so it can fetch a plan long after another process has replaced the pack.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::Key;

/// Where some bytes lie in a pack, and their checksum.
#[derive(Clone, Copy, Hash, Serialize, Deserialize)]
pub(crate) struct Extent {
    offset: u64,
    length: u32,
    sum: Key,
}

pub(crate) struct Pack {
    path: PathBuf,
    file: Mutex<File>,
}

/// A stored value that has not been read yet.
pub struct Body(pub(crate) Arc<Pack>, pub(crate) Extent);

impl Pack {
    /// Writes the bodies and then a seal, which ties the pack to the extents that are returned.
    pub fn write<'a>(path: &Path, bodies: impl Iterator<Item = &'a [u8]>) -> io::Result<(Key, Vec<Extent>)> {
        let unfinished = path.with_file_name("unfinished");
        let mut out = BufWriter::new(File::create(&unfinished)?);
        let (mut extents, mut offset) = (Vec::new(), 0);
        for body in bodies {
            out.write_all(body)?;
            extents.push(Extent { offset, length: body.len() as u32, sum: Key::of(body) });
            offset += body.len() as u64;
        }
        let seal = Key::of(&extents);
        out.write_all(&seal.bytes())?;
        out.flush()?;
        fs::rename(unfinished, path)?;
        Ok((seal, extents))
    }

    pub fn open(path: PathBuf, seal: Key) -> Option<Self> {
        let (mut file, mut end) = (File::open(&path).ok()?, [0; 8]);
        file.seek(SeekFrom::End(-8)).and_then(|_| file.read_exact(&mut end)).ok()?;
        (end == seal.bytes()).then(|| Self { path, file: Mutex::new(file) })
    }
}

impl Body {
    pub fn encode(value: &impl Serialize) -> Vec<u8> {
        postcard::to_stdvec(value).unwrap_or_default()
    }

    /// Finding damage removes the pack, so that the next run makes it again.
    pub fn bytes(&self) -> Option<Vec<u8>> {
        let Self(pack, Extent { offset, length, sum }) = self;
        let mut bytes = vec![0; *length as usize];
        let read = {
            let mut file = pack.file.lock().unwrap_or_else(PoisonError::into_inner);
            file.seek(SeekFrom::Start(*offset)).and_then(|_| file.read_exact(&mut bytes))
        };
        if read.is_ok() && Key::of(bytes.as_slice()) == *sum {
            return Some(bytes);
        }
        let _ = fs::remove_file(&pack.path);
        None
    }

    pub fn decode<T: DeserializeOwned>(&self) -> Option<T> {
        postcard::from_bytes(&self.bytes()?).ok()
    }
}
