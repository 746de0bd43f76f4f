//! Builds C programs and runs their tests, confined.
//!
//! A [`Sandbox`] owns a scratch folder. It compiles there, and hands each core a [`Worker`], which runs tests one after
//! another for a few dozen microseconds each. [`probe`] has the C expressions through which a program reports to it,
//! [`watch`] those that show its values, [`read_suite`] reads a tests folder, and a [`Judge`] gives verdicts.
//!
//! This crate must not know what the probes stand for, or what becomes of the results.

mod distance;
mod error;
mod includes;
mod judge;
pub mod probe;
mod suite;
mod toolchain;
pub mod watch;

#[cfg_attr(can_run, path = "linux/mod.rs")]
#[cfg_attr(not(can_run), path = "unsupported.rs")]
mod system;

use plansight_model::testing::Ending;

pub use error::{Error, Result};
pub use includes::with_included_files;
pub use judge::Judge;
pub use suite::read_suite;
pub use system::{Executable, Sandbox, Worker};
pub use toolchain::toolchain_from_environment;

/// Is told how a batch of test runs is going.
pub trait Progress: Sync {
    /// A batch of this many runs begins.
    fn begin(&self, runs: usize);
    fn finish_one(&self);
}

/// Nobody is watching.
impl Progress for () {
    fn begin(&self, _: usize) {}
    fn finish_one(&self) {}
}

/// A file of the program, with the text to compile in its place.
#[derive(Clone, Copy, Debug)]
pub struct Replacement<'a> {
    pub path: &'a std::path::Path,
    pub text: &'a [u8],
}

/// How a worker's runs are steered, and what is kept of them.
#[derive(Clone, Copy, Debug, Default)]
pub struct Setting {
    /// What the [`probe::switch`] holds.
    pub switch: u32,
    pub watch: watch::Watch,
    /// The counters are neither cleared nor read, which saves time where they are many.
    pub ignores_counts: bool,
}

/// What one run of a test did.
#[derive(Debug)]
pub struct Run<'a> {
    pub ending: Ending,
    pub output: &'a [u8],
    /// How often each [`probe::count`] was evaluated.
    pub counts: &'a [u32],
    /// How much fuel it burnt.
    pub steps: u64,
    /// Something that it tried, and confinement forbade: "open a socket". Refused reads are not seen.
    pub refused: Option<String>,
}

/// Text as editors save it, without the byte-order mark that some of them add.
fn without_mark(text: &[u8]) -> &[u8] {
    text.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(text)
}
