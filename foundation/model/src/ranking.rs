//! The facts that lead from spectra to the chunk that likely holds a fault.

use std::sync::Arc;

use plansight_blackboard::{Board, Fact, Id};

use crate::Name;
use crate::source::Span;
use crate::spectra::{Routine, Spectra, StatementId};

/// Given: the formula to rank by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Technique {
    #[default]
    Cgfl,
    Cpfl,
    Ochiai,
    Tarantula,
    Dstar,
    Crosstab,
}

impl Technique {
    pub const ALL: [Self; 6] = [Self::Cgfl, Self::Cpfl, Self::Ochiai, Self::Tarantula, Self::Dstar, Self::Crosstab];

    pub fn name(self) -> &'static str {
        match self {
            Self::Cgfl => "cgfl",
            Self::Cpfl => "cpfl",
            Self::Ochiai => "ochiai",
            Self::Tarantula => "tarantula",
            Self::Dstar => "dstar",
            Self::Crosstab => "crosstab",
        }
    }
}

/// Every statement, the most suspicious first. Ties are in source order.
#[derive(Debug)]
pub struct Ranking {
    pub spectra: Id<Spectra>,
    pub technique: Technique,
    pub statements: Vec<RankedStatement>,
}

#[derive(Clone, Copy, Debug)]
pub struct RankedStatement {
    pub statement: StatementId,
    /// One more than the number of statements that are more suspicious.
    pub rank: u32,
    /// It may be infinite, and is never NaN.
    pub score: f64,
    /// How many failing tests run it.
    pub failing: u32,
    pub passing: u32,
}

/// A function that holds some of the most suspicious statements, so that its chunks and plans are wanted.
#[derive(Debug)]
pub struct Suspect(pub Arc<Routine>);

/// Given: a chunk of a suspect function, as that function's own board knows it.
#[derive(Clone, Debug)]
pub struct ChunkSummary {
    pub routine: Arc<Routine>,
    /// Of its statements.
    pub spans: Vec<Span>,
    pub inputs: Vec<String>,
    pub outputs: Vec<String>,
    pub plan: Option<PlanSummary>,
}

#[derive(Clone, Debug)]
pub struct PlanSummary {
    pub name: Name,
    /// What the plan does, in the code's own names.
    pub sentence: String,
}

/// A chunk that may hold the fault. They are posted the most suspicious first.
#[derive(Debug)]
pub struct RankedChunk {
    pub chunk: Id<ChunkSummary>,
    /// One more than the number of chunks that are more suspicious.
    pub rank: u32,
    /// The executable statements that it holds, in source order.
    pub members: Vec<StatementId>,
    /// Its most suspicious statements, which tie.
    pub worst: Vec<RankedStatement>,
}

/// A piece of evidence against a chunk, in a sentence.
#[derive(Debug)]
pub struct Reason {
    pub chunk: Id<RankedChunk>,
    pub text: String,
}

impl Fact for Technique {
    fn describe(&self, _: &Board) -> String {
        format!("rank by {}", self.name())
    }
}

impl Fact for Ranking {
    fn describe(&self, _: &Board) -> String {
        let first = self.statements.iter().take_while(|it| it.rank == 1).count();
        format!("{} ranking of {} statements, {first} in first place", self.technique.name(), self.statements.len())
    }
}

impl Fact for Suspect {
    fn describe(&self, _: &Board) -> String {
        format!("suspect function {}", self.0.name)
    }
}

impl Fact for ChunkSummary {
    fn describe(&self, _: &Board) -> String {
        let plan = self.plan.as_ref().map_or("no plan", |plan| &plan.name);
        format!("chunk of {} ({}) -> ({}): {plan}", self.routine.name, self.inputs.join(", "), self.outputs.join(", "))
    }
}

impl Fact for RankedChunk {
    fn describe(&self, board: &Board) -> String {
        format!("rank {}: {} statements of {}", self.rank, self.members.len(), board[self.chunk].routine.name)
    }
}

impl Fact for Reason {
    fn describe(&self, _: &Board) -> String {
        format!("reason: {}", self.text)
    }
}
