//! The phase in which evidence beyond the spectra is gathered, within a budget.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use plansight_blackboard::{Board, Budget, Scheduler, Stop};
use plansight_coverage::Progress;
use plansight_localizer::Shortlister;
use plansight_model::spectra::Caveat;
use plansight_mutation::{Breeder, Follower, Guesser, Mutator, Watcher};
use plansight_symptoms::{Crash, Echo, Origin, Output, Sanitizer, Tracer, Tracker};

/// The budget is spent in steps, so that the answer is the same on any machine. The clock is for work that steps do not
/// count, as when tests sleep, and allows this many times as long and a little more.
const CLOCK_FACTOR: u32 = 4;
const CLOCK_MARGIN: Duration = Duration::from_secs(10);

/// `is_halted` is clear only while this works. Setting it from outside ends the work early.
pub fn gather(board: &mut Board, budget: Duration, is_halted: &AtomicBool, progress: &dyn Progress) {
    Scheduler::default().with(Tracker).with(Echo).run(board, Budget::UNLIMITED);
    Scheduler::default().with(Shortlister).run(board, Budget::UNLIMITED);

    let start = Instant::now();
    let is_late = || start.elapsed() > budget.saturating_mul(CLOCK_FACTOR).saturating_add(CLOCK_MARGIN);
    let must_stop = &|| is_halted.load(Ordering::Relaxed) || is_late();
    let scheduler = Scheduler::default()
        .with(Tracer)
        .with(Output)
        .with(Origin)
        .with(Crash)
        .with(Sanitizer)
        .with(Breeder)
        .with(Mutator { progress, must_stop })
        .with(Watcher { must_stop })
        .with(Guesser { must_stop })
        .with(Follower { must_stop });
    let steps = budget.as_micros().try_into().unwrap_or(u64::MAX);

    is_halted.store(false, Ordering::Relaxed);
    let stop = scheduler.run(board, Budget { steps, interrupt: Some(is_halted) });
    let cause = if is_halted.swap(true, Ordering::Relaxed) {
        "the work was interrupted"
    } else if is_late() {
        "the work took too long (see --budget)"
    } else if stop == Stop::OutOfSteps {
        "the budget ran out (see --budget)"
    } else {
        return;
    };
    board.give(Caveat(format!("{cause}, so the ranking rests on only part of the evidence")));
}
