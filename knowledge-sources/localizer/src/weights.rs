//! What each signal weighs, as `tools/fit_weights.py` has fitted it.

use plansight_blackboard::Board;
use plansight_evidence::{Signal, Trails};

/// In a project, a statement's odds are the product of its own and of its whole function's, each to a power.
pub const POWER_OF_A_STATEMENT: f64 = 0.7;
pub const POWER_OF_ITS_FUNCTION: f64 = 0.5;

/// A program mostly has many failing tests and an edit that cures them. A project has one, and code that is missing.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Subject {
    Program,
    Project,
}

impl Subject {
    pub fn of(board: &Board) -> Self {
        if board.first::<Trails>().is_some() { Self::Project } else { Self::Program }
    }

    pub fn weight(self, signal: Signal) -> f64 {
        let (in_a_program, in_a_project) = match signal {
            Signal::Coverage => (1.4, 3.0),
            Signal::Failing => (1.1, 0.0),
            Signal::Shared => (0.0, 0.9),
            Signal::Rare => (0.0, 2.0),
            Signal::Fork => (0.0, 2.6),
            Signal::Size => (0.0, 2.9),
            Signal::Input => (-1.1, 0.0),
            Signal::Late => (0.0, 2.9),
            Signal::Last => (0.0, 0.7),
            Signal::Novel => (0.0, 1.8),
            Signal::Named => (0.0, 3.8),
            Signal::Quoted => (0.0, 2.6),
            Signal::BestChange => (2.6, 3.3),
            Signal::SmallEdit => (2.1, 0.0),
            Signal::Closer => (1.4, 0.0),
            Signal::HarmlessFix => (0.8, 0.0),
            Signal::WrongByte => (2.3, 0.0),
            Signal::EndsShort => (0.5, 0.0),
            Signal::Wording => (2.2, 0.0),
            Signal::Warning => (4.7, 0.0),
            Signal::Crash => (0.0, 2.5),
            // Projects have too few of these to fit them by.
            Signal::Cure => (0.9, 0.9),
            Signal::NearMiss => (1.3, 1.3),
            // `Changed` is not fitted. It is taken to say what a reference says.
            Signal::Differs | Signal::Changed => (4.8, 4.8),
            // These explain a failure, but have not been found to rank any better.
            Signal::OtherPlan | Signal::State | Signal::Origin | Signal::Unset | Signal::Sanitizer => (0.0, 0.0),
        };
        if self == Self::Program { in_a_program } else { in_a_project }
    }
}
