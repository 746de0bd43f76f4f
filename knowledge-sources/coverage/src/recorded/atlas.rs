//! From the files and places that coverage names to the program's statements.

use std::cmp::Reverse;
use std::ffi::OsString;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use fixedbitset::FixedBitSet;
use index_vec::IndexVec;
use plansight_model::source::SourceFile;
use plansight_model::spectra::{Statement, StatementId};
use plansight_model::syntax::Unit;
use rustc_hash::FxHashMap;

/// A line and a column, both from 1.
pub type Position = (u32, u32);

/// By the last part of a path.
pub struct Atlas<'a>(FxHashMap<OsString, Vec<Page<'a>>>);

/// One file's statements.
pub struct Page<'a> {
    pub file: &'a SourceFile,
    /// As text, like the names in coverage.
    path: PathBuf,
    /// In order. A tool may count a statement of several lines on any of them, so the start of each later line is here
    /// too, as column 0.
    places: Vec<(Position, usize)>,
}

pub fn position(file: &SourceFile, offset: u32) -> Position {
    let line = file.line(offset);
    (line, offset - file.line_span(line).start + 1)
}

impl<'a> Atlas<'a> {
    pub fn new(units: &[&'a Unit], statements: &IndexVec<StatementId, Statement>) -> Self {
        let mut places = FxHashMap::<_, Vec<_>>::default();
        for (index, it) in statements.iter().enumerate() {
            let later = it.lines().skip(1).map(|line| (line, 0));
            let own = [position(&it.routine.file, it.span.start)].into_iter().chain(later);
            places.entry(Arc::as_ptr(&it.routine.file)).or_default().extend(own.map(|at| (at, index)));
        }
        let mut pages = FxHashMap::<_, Vec<_>>::default();
        for Unit { file, .. } in units {
            let mut places = places.remove(&Arc::as_ptr(file)).unwrap_or_default();
            places.sort_unstable();
            let path = PathBuf::from(&*file.path.to_string_lossy());
            pages.entry(path.file_name().unwrap_or_default().into()).or_default().push(Page { file, path, places });
        }
        Self(pages)
    }

    /// Coverage names files as they were where it was recorded, which may have been on Windows. This is the one whose
    /// path ends most alike, if one does.
    pub fn page(&self, name: &str) -> Option<&Page<'a>> {
        let name = PathBuf::from(name.replace('\\', "/"));
        let alike = |path: &Path| path.iter().rev().zip(name.iter().rev()).take_while(|(a, b)| a == b).count();
        let is_relative = name.is_relative() && !name.iter().next()?.as_encoded_bytes().ends_with(b":");
        let is_whole = |path: &Path| {
            alike(path) == path.iter().count() || path.is_absolute() || path.starts_with("..") || is_relative
        };
        let pages = self.0.get(name.file_name()?)?.iter().filter(|it| is_whole(&it.path));
        pages.max_by_key(|it| (alike(&it.path), Reverse(it.path.iter().count())))
    }
}

impl Page<'_> {
    pub fn mark_line(&self, line: u32, covered: &mut FixedBitSet) {
        covered.extend(self.within((line, 0)..(line, u32::MAX)).map(|it| it.1));
    }

    /// Marks the statements that start in some text.
    pub fn mark(&self, text: Range<Position>, covered: &mut FixedBitSet) {
        covered.extend(self.within(text).filter(|((_, column), _)| *column > 0).map(|it| it.1));
    }

    fn within(&self, text: Range<Position>) -> impl Iterator<Item = &(Position, usize)> {
        self.places[self.places.partition_point(|it| it.0 < text.start)..].iter().take_while(move |it| it.0 < text.end)
    }
}
