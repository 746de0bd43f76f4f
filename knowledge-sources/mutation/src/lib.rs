//! Tries small changes to the statements that failing tests run, and reports those that help.
//!
//! [`Breeder`] reads the `Probes`, the `Costs` and the first `Ranking`, and posts one build that holds every mutant.
//! [`Mutator`] then runs them a batch at a turn, the most suspicious statements first. Where none is a cure,
//! [`Watcher`] finds the tests of values that tell failing runs from passing ones, and [`Guesser`] makes mutants act
//! only where such a test holds. [`Follower`] takes what helps at the use of a macro or a global to its definition. All
//! post `Clue`s.
//!
//! It must not know what a clue weighs, nor anything of chunks and plans.

mod breeder;
mod brood;
mod clues;
mod follower;
mod guesser;
mod mutator;
mod panel;
mod trial;
mod watcher;

pub use breeder::Breeder;
pub use follower::Follower;
pub use guesser::Guesser;
pub use mutator::Mutator;
use plansight_runner::MustStop;
pub use watcher::Watcher;
