//! plansight recognises what C code does, and finds its faults.
//!
//! This package puts the knowledge sources together, and turns what they post into results and reports. It analyses
//! nothing itself.

mod commands;
mod files;
mod report;

pub use commands::command_line;
pub use files::{Skipped, Sources};
