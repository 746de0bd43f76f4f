//! Bounds the work that runs a program's tests again and again.
//!
//! A budget is spent in steps, so that the answer is the same on any machine. The clock is for what steps do not count.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use plansight_runner::had_room;

/// Tests may sleep, so the clock allows a program of a few files this many times its budget, and a little more.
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

/// Work that has begun.
pub struct Spending<'a> {
    /// The scheduler's steps for all of it.
    pub steps: u64,
    start: Instant,
    allowed: Duration,
    is_of_a_project: bool,
    is_halted: &'a AtomicBool,
}

impl<'a> Spending<'a> {
    /// `time` is one core's. A project's steps are only a guess from the time of its tests, so its real bound is the
    /// time that it is allowed by the clock. `is_halted` is clear until [`Self::end`], and setting it from outside ends
    /// the work early.
    pub fn begin(time: Duration, allowed_for_a_project: Option<Duration>, is_halted: &'a AtomicBool) -> Self {
        is_halted.store(false, Ordering::Relaxed);
        Self {
            steps: steps(time),
            start: Instant::now(),
            allowed: allowed_for_a_project.unwrap_or(time.saturating_mul(CLOCK_FACTOR).saturating_add(CLOCK_MARGIN)),
            is_of_a_project: allowed_for_a_project.is_some(),
            is_halted,
        }
    }

    pub fn must_stop(&self) -> bool {
        self.cut().is_some()
    }

    /// Says why the work was cut short, if it was.
    pub fn end(&self, is_out_of_steps: bool) -> Option<Cut> {
        let cut = self.cut().or(is_out_of_steps.then_some(Cut::OutOfSteps));
        if self.is_halted.swap(true, Ordering::Relaxed) { Some(Cut::Interrupted) } else { cut }
    }

    fn cut(&self) -> Option<Cut> {
        if self.is_halted.load(Ordering::Relaxed) {
            Some(Cut::Interrupted)
        } else if let Err(error) = had_room(self.start) {
            Some(Cut::FullDisk(error))
        } else {
            (self.start.elapsed() > self.allowed).then_some(if self.is_of_a_project {
                Cut::OutOfSteps
            } else {
                Cut::Late
            })
        }
    }
}

/// A step is about a microsecond of work.
pub fn steps(time: Duration) -> u64 {
    time.as_micros().try_into().unwrap_or(u64::MAX)
}
