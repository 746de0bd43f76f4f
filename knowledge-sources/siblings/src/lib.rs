//! Finds a statement's siblings: similar code, in a similar context, with a similar history.
//!
//! - **Reads** `SiblingsWanted` and `Unit`, and `Spectra` and [`Inquiry`] where there are any.
//! - **Posts** a shortlist after each step, and at last `Siblings`.
//! - **Must not know** how a fix is found or tested.
//!
//! | Source | Step |
//! |---|---|
//! | `finder` | Statements whose trees are near, with the mapping of their nodes |
//! | `contexts` | Their reaching definitions and their neighbours |
//! | `historian` | The commits that made and changed them |
//! | `judge` | Weighs what the three measured |

mod contexts;
mod distance;
mod finder;
mod fitting;
mod flow;
mod historian;
mod judge;
mod likeness;
mod mapping;
mod outline;
mod scout;
mod shortlist;
mod signals;
mod subject;
mod tree;

use plansight_blackboard::Scheduler;

pub use judge::POSSIBLE;
pub use scout::worth_reading;
pub use shortlist::{Inquiry, Step};

/// Adds the sources that answer `SiblingsWanted`. They do nothing until some are wanted.
pub fn join(team: Scheduler<'_>) -> Scheduler<'_> {
    team.with(finder::Finder).with(contexts::Contexts).with(historian::Historian::default()).with(judge::Judge)
}
