//! The facts through which evidence of a fault is gathered and weighed: the [`Probes`] from which any source can make a
//! build of its own, the [`Rig`] that makes and runs one, and the [`Clue`]s that sources post against statements.
//!
//! This crate must not know how a clue is found, nor what it weighs.

mod bids;
mod clue;
mod fuel;
pub mod omens;
pub mod order;
mod probes;
mod project;
mod rig;
mod signal;
mod trail;

pub use bids::Afterwards;
pub use clue::{Clue, Shortlist, Weighed, quoted, share};
pub use fuel::fuelled_sites;
pub use probes::{Costs, Probe, Probes, Warnings, blamed_lines, build_with, quick_to_build};
pub use project::{Tested, TestedProject};
pub use rig::{Build, Measured, Rig, Runner};
pub use signal::Signal;
pub use trail::{Leg, Trail, Trails};
