//! Builds and tests a copy of a project with the project's own tools, confined.
//!
//! A [`Workshop`] keeps the copy in step with the project, but for the files that it is given other text for. It finds
//! the [`Job`]s, which are the commands that run tests, and a [`Bench`] runs one and says how each test in it went.
//!
//! This crate must not know what the other text is for, or what becomes of the results.

mod backup;
mod bench;
mod compilers;
mod copy;
mod error;
mod jobs;
mod junit;
mod setup;
mod state;
mod system;
mod verdicts;
mod workshop;

pub use bench::Bench;
pub use copy::{is_source, project_files};
pub use error::{Error, Result};
pub use jobs::Job;
pub use setup::{ProjectSetup, globs};
pub use verdicts::{Outcome, Verdict};
pub use workshop::{Text, Workshop};
