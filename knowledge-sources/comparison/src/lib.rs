//! Compares suspect code with code that is known to be right.
//!
//! [`PlanWitness`] reads the `ChunkSummary`s and [`Slip`]s of suspect functions, and posts `Clue`s against code that
//! misses its plan, or carries out one that the reference does without. [`Collator`] reads a [`Reference`], and posts
//! `Clue`s against the statements that differ from it. [`Historian`] does the same for [`Changes`].
//!
//! It must not know what a clue weighs, nor how plans are found or tests are run.

mod changes;
mod collator;
mod plans;
mod wording;

use plansight_blackboard::{Board, Fact};
use plansight_model::ranking::PlanSummary;
use plansight_model::syntax::Unit;

pub use changes::{Changes, Historian};
pub use collator::Collator;
pub use plans::{PlanWitness, Slip};

/// Given: a correct program for the same job.
pub struct Reference {
    pub units: Vec<Unit>,
    /// Those of its chunks.
    pub plans: Vec<PlanSummary>,
}

impl Fact for Reference {
    fn describe(&self, _: &Board) -> String {
        format!("a correct program of {} files, with {} plans", self.units.len(), self.plans.len())
    }
}
