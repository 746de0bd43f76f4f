//! Slips: single tokens that are at odds with the code around them, though no one symptom proves it.
//!
//! Each token is described by [`Clues`], beside each other token that could stand in its place. One fitted forest picks
//! the few that are worth a trial. A trial makes the edit, finds its plan and runs both versions, and a second forest
//! weighs what came of that.

mod census;
mod classes;
mod clues;
mod forest;
mod habits;
mod layout;
mod phrases;
mod priors;
mod reader;
mod runs;
mod setting;
mod study;
mod trial;

pub use clues::Clues;
use reader::{Reader, Spot};
pub use study::Study;
pub(crate) use trial::Suspect;
