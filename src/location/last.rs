//! The top of the last ranking made in each working folder, kept for editors to show.
//!
//! It holds no source text: lines are known by their hashes. It is a convenience, so a failure to keep it is no error.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fs, io};

use plansight_model::source::{SourceFile, Span};
use plansight_model::spectra::Spectra;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use super::{Located, LocatedChunk, LocatedStatement, Location};
use crate::cache;

/// As many statements as the text report lists.
const STATEMENTS: usize = 10;

#[derive(Serialize, Deserialize)]
pub struct LastRanking {
    made: SystemTime,
    pub failed: usize,
    pub passed: usize,
    /// Every file of the program, by its real path.
    pub files: BTreeMap<PathBuf, RankedFile>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct RankedFile {
    /// The file's [`line_keys`] when it was ranked, if it has suspects.
    pub lines: Vec<u64>,
    pub suspects: Vec<Suspect>,
}

#[derive(Serialize, Deserialize)]
pub struct Suspect {
    pub line: u32,
    pub end_line: u32,
    pub rank: u32,
    /// How many failing tests run it.
    pub failing: u32,
    pub passing: u32,
    pub reasons: Vec<String>,
}

pub fn folder() -> Option<PathBuf> {
    Some(cache::folder()?.join("rankings"))
}

/// A hash of each line, which is the same whatever its white space and its encoding.
pub fn line_keys(file: &SourceFile) -> Vec<u64> {
    let key = |line: Span| {
        let visible: Vec<_> = file.bytes[line.range()].iter().copied().filter(u8::is_ascii_graphic).collect();
        FxBuildHasher.hash_one(visible)
    };
    (1..=file.line(file.bytes.len() as u32)).map(|line| key(file.line_span(line))).collect()
}

/// Keeps a ranking, or that every test passes. A run that came to neither says nothing new.
pub fn save<C>(located: &Located<C>, location: Option<&Location>) {
    let Some((_, spectra)) = located.board.first::<Spectra>() else { return };
    if location.is_none() && spectra.failed() > 0 {
        return;
    }
    // One name that is not Unicode must not lose the rest.
    let real = |file: &SourceFile| file.path.canonicalize().ok().filter(|path| path.to_str().is_some());
    let mut files: BTreeMap<_, _> =
        located.files.iter().filter_map(|file| Some((real(file)?, RankedFile::default()))).collect();
    if let Some(Location { statements, chunks, .. }) = location {
        for statement in statements.iter().filter(|it| it.failing > 0).take(STATEMENTS) {
            if let Some(file) = real(&statement.source).and_then(|path| files.get_mut(&path)) {
                file.add(statement, chunks);
            }
        }
    }
    let _ = LastRanking { made: SystemTime::now(), failed: spectra.failed(), passed: spectra.passed(), files }.write();
}

/// Those of all folders, the newest first.
pub fn read() -> Vec<LastRanking> {
    let mut all: Vec<_> = paths().iter().filter_map(|path| LastRanking::read(path)).collect();
    all.sort_by_key(|it| Reverse(it.made));
    all
}

/// Removes every ranking of the program that a file is part of.
pub fn forget(file: &Path) -> io::Result<()> {
    let has_it = |path: &PathBuf| LastRanking::read(path).is_some_and(|it| it.files.contains_key(file));
    paths().into_iter().filter(has_it).try_for_each(fs::remove_file)
}

fn paths() -> Vec<PathBuf> {
    let entries = folder().and_then(|folder| fs::read_dir(folder).ok());
    entries.into_iter().flatten().flatten().map(|entry| entry.path()).collect()
}

impl RankedFile {
    fn add(&mut self, statement: &LocatedStatement, chunks: &[LocatedChunk]) {
        let &LocatedStatement { line, end_line, rank, failing, passing, .. } = statement;
        if self.suspects.is_empty() {
            self.lines = line_keys(&statement.source);
        }
        if self.suspects.iter().all(|it| it.line != line) {
            let is_it = |it: &LocatedStatement| it.file == statement.file && it.span == statement.span;
            let chunk = chunks.iter().find(|chunk| chunk.statements.iter().any(is_it));
            let reasons = chunk.map(|chunk| chunk.reasons.clone()).unwrap_or_default();
            self.suspects.push(Suspect { line, end_line, rank, failing, passing, reasons });
        }
    }
}

impl LastRanking {
    fn read(path: &Path) -> Option<Self> {
        serde_json::from_slice(&fs::read(path).ok()?).ok()
    }

    fn write(&self) -> io::Result<()> {
        let Some(folder) = folder() else { return Ok(()) };
        let name = format!("{:016x}.json", FxBuildHasher.hash_one(std::env::current_dir()?));
        cache::put(&folder.join(name), &[&serde_json::to_vec(self)?])
    }
}
