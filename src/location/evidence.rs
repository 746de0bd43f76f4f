//! The phase in which evidence beyond the spectra is gathered, within a budget.

use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use plansight_blackboard::{Board, Budget, Scheduler, Stop};
use plansight_coverage::Progress;
use plansight_evidence::Tested;
use plansight_localizer::Shortlister;
use plansight_model::spectra::Caveat;
use plansight_mutation::{Breeder, Follower, Guesser, Mutator, Watcher};
use plansight_symptoms::{Crash, Echo, Origin, Output, Sanitizer, Tracer, Tracker};

use crate::budget;

/// A project's steps are only a guess from the time of its tests, and a mutant may take ten times that. So the clock
/// allows it just the budget, spread over the cores, and this.
const MARGIN_OF_A_PROJECT: Duration = Duration::from_secs(2);

/// Draws the evidence that needs no further run.
pub fn read(board: &mut Board) {
    Scheduler::default().with(Tracker).with(Echo).run(board, Budget::UNLIMITED);
    Scheduler::default().with(Shortlister).run(board, Budget::UNLIMITED);
}

/// `is_halted` is clear only while this works. Setting it from outside ends the work early.
pub fn gather(board: &mut Board, time: Duration, is_halted: &AtomicBool, progress: &dyn Progress) {
    let (start, is_project) = (Instant::now(), board.first::<Tested>().is_some());
    let allowed = (time / rayon::current_num_threads() as u32).saturating_add(MARGIN_OF_A_PROJECT);
    let is_spent = || is_project && start.elapsed() > allowed;
    let cut_short = budget::spend(time, is_halted, |budget, must_stop| {
        let must_stop = &|| must_stop() || is_spent();
        let stop = Scheduler::default()
            .with(Tracer)
            .with(Output)
            .with(Origin)
            .with(Crash)
            .with(Sanitizer)
            .with(Breeder { budget: budget.steps })
            .with(Mutator { progress, must_stop })
            .with(Watcher { must_stop })
            .with(Guesser { must_stop })
            .with(Follower { must_stop })
            .run(board, budget);
        if is_spent() { Stop::OutOfSteps } else { stop }
    });
    if let Some(cause) = cut_short.map(|it| it.cause()) {
        board.give(Caveat(format!("{cause}, so the ranking rests on only part of the evidence")));
    }
}
