//! Spectra: which statements each test runs, and whether it passes.

use std::ops::RangeInclusive;
use std::sync::Arc;

use fixedbitset::FixedBitSet;
use index_vec::IndexVec;
use plansight_blackboard::{Board, Fact, Id};

use crate::Name;
use crate::source::{SourceFile, Span};
use crate::testing::{Failure, Suite};

index_vec::define_index_type! { pub struct StatementId = u32; }

/// A function of the program under test.
#[derive(Debug)]
pub struct Routine {
    pub file: Arc<SourceFile>,
    pub name: Name,
    pub span: Span,
}

/// An executable statement. That of a loop or a conditional is its header.
#[derive(Clone, Debug)]
pub struct Statement {
    pub routine: Arc<Routine>,
    pub span: Span,
}

impl Statement {
    pub fn lines(&self) -> RangeInclusive<u32> {
        self.routine.file.lines(self.span)
    }
}

/// One test's run.
#[derive(Clone, Debug)]
pub struct Spectrum {
    /// `None` for a pass.
    pub failure: Option<Failure>,
    /// By [`StatementId`]: whether the statement began to run.
    pub covered: FixedBitSet,
}

#[derive(Debug)]
pub struct Spectra {
    pub suite: Id<Suite>,
    /// File by file, in source order.
    pub statements: IndexVec<StatementId, Statement>,
    /// One for each test of the suite, in its order.
    pub runs: Vec<Spectrum>,
}

impl Spectra {
    pub fn failed(&self) -> usize {
        self.runs.iter().filter(|run| run.failure.is_some()).count()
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
        format!("spectra of {} statements: {} tests pass, {} fail", self.statements.len(), self.passed(), self.failed())
    }
}

impl Fact for Caveat {
    fn describe(&self, _: &Board) -> String {
        format!("caveat: {}", self.0)
    }
}
