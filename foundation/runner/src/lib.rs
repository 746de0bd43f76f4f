//! Builds C programs and runs their tests, confined.
//!
//! A [`Sandbox`] owns a scratch folder. It compiles there, and hands each core a [`Worker`], which runs tests one after
//! another for a few dozen microseconds each. [`probe`] has the C expressions through which a program reports to it,
//! [`watch`] those that show its values, [`read_suite`] reads a tests folder, and a [`Judge`] gives verdicts.
//!
//! A [`Yard`] runs a project's own commands instead, which report through a [`record`].
//!
//! This crate must not know what the probes stand for, or what becomes of the results.

mod cores;
mod distance;
mod error;
mod includes;
mod judge;
mod layouts;
pub mod probe;
pub mod record;
mod suite;
mod toolchain;
mod warnings;
pub mod watch;

#[cfg_attr(can_run, path = "linux/mod.rs")]
#[cfg_attr(not(can_run), path = "unsupported.rs")]
mod system;

use plansight_model::testing::Ending;

pub use cores::share_out;
pub use distance::distance;
pub use error::{Error, Result, had_room};
pub use includes::with_included_files;
pub use judge::Judge;
pub use suite::read_suite;
pub use system::{Executable, Janitor, Sandbox, Worker, Yard};
pub use toolchain::{search_beside, toolchain_from_environment};
pub use warnings::Warning;
use watch::{Operand, Question, Watch};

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
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Setting {
    /// What the [`probe::switch`] holds.
    pub switch: u32,
    pub watch: Watch,
    /// The counters are neither cleared nor read, which saves time where they are many.
    pub ignores_counts: bool,
    /// A project's tests are logged statement by statement.
    pub logs_laps: bool,
}

impl Setting {
    /// As the program finds it, from the switch on. runtime/watch.c has the same layout.
    fn bytes(&self) -> Vec<u8> {
        // The switch, the first point that is watched and how many counters on from it are, a gap, and the mutant
        // again.
        let (mut words, mut question, mut constant) = ([self.switch, 0, 0, 0, self.switch], [0; 4], 0.0);
        match self.watch {
            Watch::Nothing => {}
            Watch::Everything => words[2] = u32::MAX,
            Watch::Ask(point, Question { value, orders, other }) => {
                words[..3].copy_from_slice(&[0, point.counter as u32, 1]);
                question = [value as u8, u8::MAX, orders.iter().rfold(0, |bits, &it| bits << 1 | u8::from(it)), 0];
                match other {
                    Operand::Value(other) => question[1] = other as u8,
                    Operand::Constant(other) => constant = other,
                }
            }
        }
        [words.map(u32::to_ne_bytes).as_flattened(), &question, &f64::to_ne_bytes(constant)].concat()
    }
}

/// Is asked before each run and during a project's build, so that work can be cut short.
pub type MustStop<'a> = &'a (dyn Fn() -> bool + Sync);

/// For work that is always finished.
pub const NEVER: MustStop = &|| false;

/// What a command in a [`Yard`] may take.
#[derive(Clone, Copy)]
pub struct Allowance<'a> {
    pub time: std::time::Duration,
    /// For a build that may run tests too: a program of the project's that runs for longer is killed, and the build
    /// goes on.
    pub time_of_a_program: Option<std::time::Duration>,
    /// The file to which it prints, and which may not grow without end.
    pub output: &'a std::path::Path,
    pub must_stop: MustStop<'a>,
}

/// How a command in a [`Yard`] went.
#[derive(Debug)]
pub struct Finished {
    pub ending: Ending,
    pub time: std::time::Duration,
    /// The part of that which went on waiting for what never ended.
    pub waited: std::time::Duration,
    /// The XML files that it wrote, read before another command could. They are seen only where it is confined.
    pub reports: Vec<Vec<u8>>,
    /// As in a [`Run`].
    pub refused: Option<String>,
    /// It was stopped as it first named `/tmp`, which it may use when it is run again.
    pub must_repeat: bool,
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
