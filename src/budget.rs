//! Bounds a phase of work on a program's board.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use plansight_blackboard::{Budget, Stop};
use plansight_runner::had_room;

/// The budget is spent in steps, so that the answer is the same on any machine. The clock is for work that steps do not
/// count, as when tests sleep, and allows this many times as long and a little more.
const CLOCK_FACTOR: u32 = 4;
const CLOCK_MARGIN: Duration = Duration::from_secs(10);

/// Why work ended before it was done.
pub enum Cut {
    Interrupted,
    FullDisk(plansight_runner::Error),
    Late,
    OutOfSteps,
}

impl Cut {
    pub fn cause(&self) -> &'static str {
        match self {
            Self::Interrupted => "the work was interrupted",
            Self::FullDisk(_) => "the disk was full",
            Self::Late => "the work took too long (see --budget)",
            Self::OutOfSteps => "the budget ran out (see --budget)",
        }
    }
}

/// Gives `work` the steps for so much of one core's time, and a test of whether it must stop. Says why it was cut short,
/// if it was. `is_halted` is clear only while this works, and setting it from outside ends the work early.
pub fn spend(
    time: Duration,
    is_halted: &AtomicBool,
    work: impl FnOnce(Budget, &(dyn Fn() -> bool + Sync)) -> Stop,
) -> Option<Cut> {
    let start = Instant::now();
    let is_late = || start.elapsed() > time.saturating_mul(CLOCK_FACTOR).saturating_add(CLOCK_MARGIN);
    let budget = Budget { steps: time.as_micros().try_into().unwrap_or(u64::MAX), interrupt: Some(is_halted) };
    is_halted.store(false, Ordering::Relaxed);
    let stop = work(budget, &|| is_halted.load(Ordering::Relaxed) || is_late() || had_room(start).is_err());
    if is_halted.swap(true, Ordering::Relaxed) {
        Some(Cut::Interrupted)
    } else if let Err(error) = had_room(start) {
        Some(Cut::FullDisk(error))
    } else if is_late() {
        Some(Cut::Late)
    } else {
        (stop == Stop::OutOfSteps).then_some(Cut::OutOfSteps)
    }
}
