//! Finds where failing tests first show that something is wrong.
//!
//! [`Tracer`] reads the `Probes` and runs some failing tests again, in a build that says who printed what and where
//! each run stopped. From those traces [`Output`] posts `Clue`s against the statements that print wrong text,
//! [`Origin`] against those that the text comes from, and [`Crash`] against those that crash and the loops that do not
//! end. [`Sanitizer`] makes a build of its own, and blames undefined behaviour. [`Warner`] blames what the compiler
//! warns of, and [`Wording`] the strings that are nearly what a test expects. Those two run nothing.
//!
//! In a project, [`Tracker`] reads the `Trails` and blames what runs last before a failure, and [`Echo`] the code that
//! has its words.
//!
//! It must not know what a clue weighs, nor anything of chunks and plans.

mod crash;
mod dependence;
mod echo;
mod origin;
mod output;
mod sanitizer;
mod tracer;
mod tracker;
mod unset;
mod warnings;
mod wording;

use std::collections::BTreeMap;

use plansight_evidence::{Clue, Signal};
use plansight_model::spectra::StatementId;

pub use crash::Crash;
pub use echo::Echo;
pub use origin::Origin;
pub use output::Output;
pub use sanitizer::Sanitizer;
pub use tracer::Tracer;
pub use tracker::Tracker;
pub use warnings::Warner;
pub use wording::Wording;

/// What one test says against a statement.
struct Blame {
    statement: StatementId,
    test: usize,
    strength: f64,
    sentence: Option<String>,
}

/// A clue for each statement that is blamed, with the mean over so many tests and the first one's sentence. Blames come
/// test by test, and only the first of a test counts.
fn tally(signal: Signal, blames: impl IntoIterator<Item = Blame>, tests: usize) -> impl Iterator<Item = Clue> {
    let mut clues = BTreeMap::new();
    for Blame { statement, test, strength, sentence } in blames {
        let clue = clues.entry(statement).or_insert(Clue::new(statement, signal, 0.0, sentence));
        if clue.tests.last() != Some(&test) {
            clue.tests.push(test);
            clue.strength += strength / tests as f64;
        }
    }
    clues.into_values()
}
