//! The phase in which evidence beyond the spectra is gathered, within a budget.

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use plansight_blackboard::{Board, Budget, Scheduler};
use plansight_coverage::Progress;
use plansight_localizer::Shortlister;
use plansight_model::spectra::Caveat;
use plansight_mutation::{Breeder, Follower, Guesser, Mutator, Watcher};
use plansight_symptoms::{Crash, Echo, Origin, Output, Sanitizer, Tracer, Tracker};

use crate::budget;

/// Draws the evidence that needs no further run.
pub fn read(board: &mut Board) {
    Scheduler::default().with(Tracker).with(Echo).run(board, Budget::UNLIMITED);
    Scheduler::default().with(Shortlister).run(board, Budget::UNLIMITED);
}

/// `is_halted` is clear only while this works. Setting it from outside ends the work early.
pub fn gather(board: &mut Board, time: Duration, is_halted: &AtomicBool, progress: &dyn Progress) {
    let cut_short = budget::spend(time, is_halted, |budget, must_stop| {
        Scheduler::default()
            .with(Tracer)
            .with(Output)
            .with(Origin)
            .with(Crash)
            .with(Sanitizer)
            .with(Breeder)
            .with(Mutator { progress, must_stop })
            .with(Watcher { must_stop })
            .with(Guesser { must_stop })
            .with(Follower { must_stop })
            .run(board, budget)
    });
    if let Some(cause) = cut_short {
        board.give(Caveat(format!("{cause}, so the ranking rests on only part of the evidence")));
    }
}
