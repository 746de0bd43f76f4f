//! Siblings of a line or of a change: one board for the files that may hold any.

mod difference;
mod results;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::ensure;
use plansight_blackboard::{Board, Budget, Scheduler};
use plansight_model::siblings::{Among, SiblingsWanted};
use plansight_model::source::SourceFile;
use plansight_parser::Project;
use plansight_siblings::{Inquiry, Step, worth_reading};
use rayon::prelude::*;

use difference::Difference;
pub use results::{FoundSibling, Origin, SiblingReport};

use crate::Sources;

/// What siblings are wanted of.
#[derive(Clone, Debug)]
pub enum SiblingsOf {
    /// The statement at a line, counted from 1.
    Line(PathBuf, u32),
    /// Each change since a git revision, or in a range such as `A..B`. If nothing has changed since the revision, its
    /// own changes.
    Diff(String),
}

/// The answer, and the board that it was read from.
pub fn find(sources: &Sources, of: &SiblingsOf, last_step: Step) -> anyhow::Result<(SiblingReport, Board)> {
    let (wanted, difference) = match of {
        SiblingsOf::Line(path, line) => {
            let file = Sources::read(path)?;
            let span = file.line_span(*line);
            ensure!(*line > 0 && span.start < span.end, "{} has no line {line}", file.path.display());
            (vec![SiblingsWanted { file, span, among: Among::All, fix: None }], None)
        }
        SiblingsOf::Diff(revision) => {
            let difference = Difference::of(revision)?;
            (difference.wanted.clone(), Some(difference))
        }
    };
    let others =
        sources.files.iter().map(|file| difference.as_ref().and_then(|it| it.as_it_was(&file.path)).unwrap_or(file));
    let files = distinct(wanted.iter().map(|it| &it.file).chain(others));
    let files = distinct(wanted.iter().flat_map(|it| worth_reading(it, &files)));

    let mut board = Board::default();
    board.give(Inquiry { last_step, commit: difference.as_ref().map(|it| it.base.clone()) });
    let project = Project::new(files.clone());
    // The parser's own source would read the files one after another.
    let units: Vec<_> = files.par_iter().map(|file| project.unit(file)).collect();
    units.into_iter().for_each(|it| _ = board.give(it));
    wanted.into_iter().for_each(|it| _ = board.give(it));
    plansight_siblings::join(Scheduler::default()).run(&mut board, Budget::UNLIMITED);

    let report = SiblingReport::read(&board, difference.as_ref());
    match of {
        SiblingsOf::Line(path, line) => ensure!(
            !report.origins.is_empty(),
            "{}:{line}: there is no statement here; name a line of code in a function's body",
            path.display()
        ),
        SiblingsOf::Diff(revision) => {
            ensure!(!report.origins.is_empty(), "--diff {revision}: no statement of a function has changed");
        }
    }
    Ok((report, board))
}

/// The first file of each path, ordered by path.
fn distinct<'f>(files: impl Iterator<Item = &'f Arc<SourceFile>>) -> Vec<Arc<SourceFile>> {
    let mut files: Vec<_> = files.cloned().collect();
    files.sort_by(|a, b| a.path.cmp(&b.path));
    files.dedup_by(|a, b| a.path == b.path);
    files
}
