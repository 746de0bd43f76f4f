//! Reads a unified diff.

use std::ops::Range;
use std::path::PathBuf;

use diffy::patch_set::{FileOperation, ParseOptions, PatchSet, PatchSetParseError};
use diffy::{Hunk, HunkRange, Line};
use plansight_model::source::without_mark;

#[derive(Debug, thiserror::Error)]
#[error("this is not a unified diff ({0}); make one with `git diff` or `diff -u`")]
pub struct Malformed(PatchSetParseError);

#[derive(Debug)]
pub struct FileDiff {
    /// As the diff names it, so with git's `a/` if it has that. For a new file, its new name.
    pub path: PathBuf,
    pub changes: Vec<Change>,
}

/// A run of changed lines, with no unchanged line among them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Change {
    /// The first line that is taken out or, where none is, the one that the new lines go before.
    pub old_line: u32,
    pub new_line: u32,
    /// Whole lines, with their line breaks.
    pub removed: Vec<u8>,
    pub added: Vec<u8>,
}

impl Change {
    pub fn old_lines(&self) -> Range<u32> {
        lines_from(self.old_line, &self.removed)
    }

    pub fn new_lines(&self) -> Range<u32> {
        lines_from(self.new_line, &self.added)
    }
}

fn lines_from(first: u32, text: &[u8]) -> Range<u32> {
    let count = memchr::memchr_iter(b'\n', text).count() + usize::from(text.last().is_some_and(|&it| it != b'\n'));
    first..first.saturating_add(count as u32)
}

/// As [`read`], but text with no hunk in it, which git prints where nothing differs, has no changes.
pub fn read_any(diff: &[u8]) -> Result<Vec<FileDiff>, Malformed> {
    if memchr::memmem::find(diff, b"\n@@ ").is_some() { read(diff) } else { Ok(Vec::new()) }
}

/// The changes to each text file. What stands before and between the files, such as a commit's message, is skipped.
pub fn read(diff: &[u8]) -> Result<Vec<FileDiff>, Malformed> {
    let files = PatchSet::parse_bytes(without_mark(diff), ParseOptions::unidiff()).map(|file| {
        let file = file.map_err(Malformed)?;
        let (FileOperation::Create(path)
        | FileOperation::Delete(path)
        | FileOperation::Modify { original: path, .. }
        | FileOperation::Rename { from: path, .. }
        | FileOperation::Copy { from: path, .. }) = file.operation();
        let hunks = file.patch().as_text().map_or(&[][..], |patch| patch.hunks());
        let path = String::from_utf8_lossy(path).trim_end().into();
        Ok(FileDiff { path, changes: hunks.iter().flat_map(changes).collect() })
    });
    files.collect()
}

fn changes(hunk: &Hunk<[u8]>) -> Vec<Change> {
    // An empty range is numbered by the line before it.
    let first =
        |range: HunkRange| u32::try_from(range.start()).unwrap_or(u32::MAX).saturating_add(range.is_empty().into());
    let (mut old_line, mut new_line) = (first(hunk.old_range()), first(hunk.new_range()));
    let mut changes = Vec::new();
    let is_changed = |line: &Line<[u8]>| !matches!(line, Line::Context(_));
    for run in hunk.lines().chunk_by(|a, b| is_changed(a) && is_changed(b)) {
        let mut change = Change { old_line, new_line, ..Change::default() };
        for line in run {
            match line {
                Line::Delete(text) => change.removed.extend_from_slice(text),
                Line::Insert(text) => change.added.extend_from_slice(text),
                Line::Context(_) => {}
            }
            old_line = old_line.saturating_add(u32::from(!matches!(line, Line::Insert(_))));
            new_line = new_line.saturating_add(u32::from(!matches!(line, Line::Delete(_))));
        }
        changes.extend(is_changed(&run[0]).then_some(change));
    }
    changes
}
