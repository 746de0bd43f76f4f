//! Spectra: which statements each test runs, and whether it passes.

use std::ops::RangeInclusive;
use std::sync::Arc;

use fixedbitset::FixedBitSet;
use index_vec::IndexVec;
use plansight_blackboard::{Board, Fact, Id};
use rustc_hash::FxHashMap;

use crate::Name;
use crate::source::{SourceFile, Span};
use crate::testing::{Failure, Suite};

index_vec::define_index_type! { pub struct StatementId = u32; }

/// A function of the program under test, or a constant.
#[derive(Debug)]
pub struct Routine {
    pub file: Arc<SourceFile>,
    pub name: Name,
    pub span: Span,
}

/// A place that can hold a fault. That of a loop or a conditional is its header.
#[derive(Clone, Debug)]
pub struct Statement {
    pub routine: Arc<Routine>,
    pub span: Span,
    /// The others are declarations and constants. They count as run with the statements that name them, and are ranked
    /// only where there is other evidence against them.
    pub is_executable: bool,
}

impl Statement {
    pub fn lines(&self) -> RangeInclusive<u32> {
        self.routine.file.lines(self.span)
    }
}

/// Finds statements by their place in the text.
pub struct Places(FxHashMap<usize, Vec<(Span, StatementId)>>);

impl Places {
    pub fn new(statements: &IndexVec<StatementId, Statement>) -> Self {
        let mut files: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (id, statement) in statements.iter_enumerated() {
            files.entry(Arc::as_ptr(&statement.routine.file).addr()).or_default().push((statement.span, id));
        }
        files.values_mut().for_each(|places| places.sort_unstable());
        Self(files)
    }

    pub fn holding(&self, file: &Arc<SourceFile>, span: Span) -> Option<StatementId> {
        let places = self.0.get(&Arc::as_ptr(file).addr())?;
        let &(place, id) = places[..places.partition_point(|(place, _)| place.start <= span.start)].last()?;
        place.contains(span).then_some(id)
    }
}

/// One test's run.
#[derive(Clone, Debug)]
pub struct Spectrum {
    /// `None` for a pass.
    pub failure: Option<Failure>,
    /// If it failed, the start of what it printed or, in a project, what it said of the failure.
    pub output: Vec<u8>,
    /// By [`StatementId`]: whether the statement began to run.
    pub covered: FixedBitSet,
}

#[derive(Debug)]
pub struct Spectra {
    pub suite: Id<Suite>,
    /// The executable ones come first: file by file, in source order.
    pub statements: IndexVec<StatementId, Statement>,
    /// One for each test of the suite, in its order.
    pub runs: Vec<Spectrum>,
    failed: usize,
}

impl Spectra {
    pub fn new(suite: Id<Suite>, statements: IndexVec<StatementId, Statement>, runs: Vec<Spectrum>) -> Self {
        Self { suite, statements, failed: runs.iter().filter(|run| run.failure.is_some()).count(), runs }
    }

    /// The line on which a statement begins.
    pub fn line(&self, statement: StatementId) -> u32 {
        *self.statements[statement].lines().start()
    }

    pub fn executable(&self) -> usize {
        self.statements.raw.partition_point(|statement| statement.is_executable)
    }

    /// Ochiai's score for something that holds in these shares of the failing and the passing tests.
    pub fn ochiai(&self, failing: f64, passing: f64) -> f64 {
        if failing == 0.0 {
            0.0
        } else {
            failing / (failing + passing * self.passed() as f64 / self.failed() as f64).sqrt()
        }
    }

    /// By their places in the suite.
    pub fn failing_tests(&self) -> Vec<usize> {
        (0..self.runs.len()).filter(|&test| self.runs[test].failure.is_some()).collect()
    }

    pub fn failed(&self) -> usize {
        self.failed
    }

    pub fn passed(&self) -> usize {
        self.runs.len() - self.failed()
    }
}

/// Something that limits how far the spectra can be trusted, in a sentence.
#[derive(Clone, Debug)]
pub struct Caveat(pub String);

impl Fact for Spectra {
    fn describe(&self, _: &Board) -> String {
        format!("spectra of {} statements: {} tests pass, {} fail", self.executable(), self.passed(), self.failed())
    }
}

impl Fact for Caveat {
    fn describe(&self, _: &Board) -> String {
        format!("caveat: {}", self.0)
    }
}
