//! Searches for a small patch that passes a program's tests.
//!
//! Reads the `Probes`, the `Costs` and the last `Ranking`, the fact that a patch is [`Wanted`], any [`Remedy`] for a near
//! miss and any [`Exemplar`]. Posts a `ProgramFile` for each file that it edits, to have it parsed, and at last each
//! [`Patch`] that a plain build confirms.
//!
//! | Source | Wakes on | Posts |
//! |---|---|---|
//! | stager | The wish for a patch | What every build needs, and the first draft |
//! | assessor | A draft | Its tests' results, and how suspicious each statement now is |
//! | schemas, planner, transplanter | An assessment | Candidate edits |
//! | trier | Candidates | What each does to the tests |
//! | synthesiser | Candidates that help some tests only | Candidates with a condition |
//! | chooser | Candidates that help | A draft with the best of them |
//! | shrinker | A draft that passes | Drafts with a step less, and then the smallest |
//! | spreader | That | A wish for the siblings of each edit, and a draft with each of those |
//! | confirmer | The finished draft | A patch |
//!
//! It must not know how a fault is ranked or a plan is recognised.

mod chooser;
mod confirmer;
mod draft;
mod editing;
mod order;
mod patch;
mod planned;
mod proposer;
mod schemas;
mod shrinker;
mod spreader;
mod synthesis;
mod transplants;
mod trying;

pub use patch::{Explained, Patch};
pub use planned::Remedy;
use plansight_blackboard::{Board, Budget, Scheduler, Stop};
use plansight_runner::{MustStop, Progress};
pub use transplants::Exemplar;
pub use trying::stage::Wanted;

use crate::proposer::Proposer;
use crate::trying::assessor::Assessment;

/// Works on a board until there is a patch. `others` must have the sources that parse files and find siblings.
pub fn search<'a>(
    board: &mut Board,
    others: Scheduler<'a>,
    budget: Budget,
    progress: &'a dyn Progress,
    must_stop: MustStop<'a>,
) -> Stop {
    let team = others
        .with(trying::stage::Stager)
        .with(trying::assessor::Assessor)
        .with(Proposer::SCHEMAS)
        .with(Proposer::PLANS)
        .with(Proposer::REFERENCE)
        .with(trying::trier::Trier { progress, must_stop })
        .with(synthesis::Synthesiser { must_stop })
        .with(chooser::Chooser { must_stop })
        .with(shrinker::Shrinker)
        .with(spreader::Spreader)
        .with(confirmer::Confirmer);
    let stop = team.run(board, budget);
    // What passes is finished, whatever that costs.
    if stop == Stop::OutOfSteps {
        board.give(order::Closed);
        team.run(board, Budget { steps: u64::MAX, ..budget });
    }
    stop
}

/// How many edits were tried, and the fewest tests that any draft fails.
pub fn effort(board: &Board) -> (usize, Option<usize>) {
    let built = board.all::<Assessment>().map(|(_, it)| it).filter(|it| !it.runs.is_empty());
    (trying::trier::count(board), built.map(|it| it.failing.len()).min())
}
