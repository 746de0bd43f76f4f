//! Builds drafts and candidates, and runs the tests on them.

pub mod assessor;
pub mod berths;
mod drift;
pub mod regions;
pub mod stage;
pub mod switchyard;
pub mod trial;
pub mod trier;
