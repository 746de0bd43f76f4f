//! Source files as bytes, and places in them.

use std::borrow::Cow;
use std::ops::{Range, RangeInclusive};
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};

/// A range of bytes in a file, as it is on disk.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn contains(self, other: Self) -> bool {
        self.start <= other.start && other.end <= self.end
    }

    /// The smallest span that holds both.
    pub fn join(self, other: Self) -> Self {
        Self { start: self.start.min(other.start), end: self.end.max(other.end) }
    }
}

/// A file's bytes, in whatever encoding they were saved.
#[derive(Debug)]
pub struct SourceFile {
    /// As it is shown to the user.
    pub path: PathBuf,
    pub bytes: Vec<u8>,
    line_starts: Vec<u32>,
}

impl SourceFile {
    pub fn new(path: impl Into<PathBuf>, bytes: impl Into<Vec<u8>>) -> Self {
        let bytes = bytes.into();
        // As for a compiler, a carriage return on its own ends a line too.
        let line_ends = memchr::memchr2_iter(b'\n', b'\r', &bytes).filter(|&at| !bytes[at..].starts_with(b"\r\n"));
        let line_starts = [0].into_iter().chain(line_ends.map(|at| at as u32 + 1)).collect();
        Self { path: path.into(), bytes, line_starts }
    }

    /// The line, counted from 1, that holds a byte.
    pub fn line(&self, offset: u32) -> u32 {
        self.line_starts.partition_point(|&start| start <= offset) as u32
    }

    pub fn lines(&self, span: Span) -> RangeInclusive<u32> {
        self.line(span.start)..=self.line(span.end.saturating_sub(1).max(span.start))
    }

    /// A line with its line break. Empty past the end of the file.
    pub fn line_span(&self, line: u32) -> Span {
        let start_of = |line: u32| self.line_starts.get(line as usize).copied().unwrap_or(self.bytes.len() as u32);
        Span { start: start_of(line.saturating_sub(1)), end: start_of(line) }
    }

    /// Text for showing. Anything that edits works on `bytes`.
    pub fn text(&self, span: Span) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.bytes[span.range()])
    }
}

/// Text as editors save it, without the byte-order mark that some of them add.
pub fn without_mark(text: &[u8]) -> &[u8] {
    text.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(text)
}

/// With each CRLF as a plain line break.
pub fn without_returns(text: &[u8]) -> Vec<u8> {
    let kept = text.iter().enumerate().filter(|&(at, _)| !text[at..].starts_with(b"\r\n"));
    kept.map(|(_, &byte)| byte).collect()
}

/// Without `.` and `..`, so that one file has one name.
pub fn normalised(path: &Path) -> PathBuf {
    let mut result = PathBuf::new();
    for part in path.components() {
        match part {
            Component::ParentDir => drop(result.pop()),
            Component::CurDir => {}
            _ => result.push(part),
        }
    }
    result
}
