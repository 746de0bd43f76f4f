//! What the failing tests of a project did on their way to failing.

use plansight_blackboard::{Board, Fact};
use plansight_model::spectra::StatementId;

#[derive(Debug)]
pub struct Trails(pub Vec<Trail>);

/// One test, up to its first failure.
#[derive(Debug)]
pub struct Trail {
    /// Its place in the suite.
    pub test: usize,
    pub legs: Vec<Leg>,
    /// Whether the last leg is known to be the one that failed.
    pub is_cut: bool,
    /// What it printed of the failure.
    pub message: Vec<u8>,
}

/// What one statement of test code led to, or a whole test where those are not told apart.
#[derive(Debug)]
pub struct Leg {
    /// The statement of test code, or nothing.
    pub code: String,
    /// In the order in which they last began, each with how many statements began after that within the leg.
    pub ran: Vec<(StatementId, u32)>,
}

impl Trail {
    /// The legs that run any of the project's code, from the failure back.
    pub fn back(&self) -> impl Iterator<Item = &Leg> {
        self.legs.iter().rev().filter(|leg| !leg.ran.is_empty())
    }
}

impl Fact for Trails {
    fn describe(&self, _: &Board) -> String {
        format!("{} failing tests have been followed to their first failure", self.0.len())
    }
}
