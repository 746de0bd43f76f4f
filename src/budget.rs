//! Bounds a phase of work on a program's board.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use plansight_blackboard::{Budget, Stop};

/// The budget is spent in steps, so that the answer is the same on any machine. The clock is for work that steps do not
/// count, as when tests sleep, and allows this many times as long and a little more.
const CLOCK_FACTOR: u32 = 4;
const CLOCK_MARGIN: Duration = Duration::from_secs(10);

/// Gives `work` the steps for so much of one core's time, and a test of whether it must stop. Says why it was cut short,
/// if it was. `is_halted` is clear only while this works, and setting it from outside ends the work early.
pub fn spend(
    time: Duration,
    is_halted: &AtomicBool,
    work: impl FnOnce(Budget, &(dyn Fn() -> bool + Sync)) -> Stop,
) -> Option<&'static str> {
    let start = Instant::now();
    let is_late = || start.elapsed() > time.saturating_mul(CLOCK_FACTOR).saturating_add(CLOCK_MARGIN);
    let budget = Budget { steps: time.as_micros().try_into().unwrap_or(u64::MAX), interrupt: Some(is_halted) };
    is_halted.store(false, Ordering::Relaxed);
    let stop = work(budget, &|| is_halted.load(Ordering::Relaxed) || is_late());
    if is_halted.swap(true, Ordering::Relaxed) {
        Some("the work was interrupted")
    } else if is_late() {
        Some("the work took too long (see --budget)")
    } else {
        (stop == Stop::OutOfSteps).then_some("the budget ran out (see --budget)")
    }
}
