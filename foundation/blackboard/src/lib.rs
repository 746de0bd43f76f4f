//! The blackboard: an append-only record of typed facts, the [`KnowledgeSource`] trait, and the [`Scheduler`] that
//! decides which source works next.
//!
//! This crate knows nothing of C, plans or tests.

mod board;
mod scheduler;
mod source;

pub use board::{Board, Entry, Fact, FactId, Id, Kind};
pub use scheduler::{Budget, Scheduler, Stop, Turn};
pub use source::{Bid, KnowledgeSource, News, Posts};
