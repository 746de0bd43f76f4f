//! What the commands that run tests have in common.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use clap::ValueEnum;
use indicatif::ProgressBar;
use plansight_coverage::Progress;
use plansight_model::testing::{Comparison, Limits, TestFolder};
use plansight_workshop::ProjectSetup;
use signal_hook::consts::SIGINT;
use signal_hook::flag;

use crate::location::LocateOptions;
use crate::report;

#[derive(clap::Args)]
#[command(next_help_heading = "A project with its own build")]
#[group(conflicts_with = "tests")]
pub struct ProjectArgs {
    /// The command that builds the project and runs its tests, if that is not the usual one of its build system
    #[arg(last = true, value_name = "COMMAND")]
    command: Vec<String>,
    /// After the build, run each line of this file as a test
    #[arg(long, value_name = "FILE")]
    commands: Option<PathBuf>,
    /// Pass this to cmake, meson setup or configure; may be repeated
    #[arg(long, value_name = "ARGUMENT", allow_hyphen_values = true)]
    configure: Vec<String>,
    /// Rank these files though they look like test code; may be repeated
    #[arg(long, value_name = "GLOB")]
    include: Vec<String>,
    /// Do not rank these files; may be repeated
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,
    /// Fail a test whose output matches this regular expression, whatever its status
    #[arg(long, value_name = "REGEX", allow_hyphen_values = true)]
    failure: Option<String>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Tests")]
pub struct TestArgs {
    /// The folder of tests
    #[arg(long, value_name = "DIR", requires = "files")]
    tests: Option<PathBuf>,
    /// Run only the tests whose names match; may be repeated
    #[arg(long, value_name = "GLOB")]
    test: Vec<String>,
    /// Leave out the tests whose names match; may be repeated
    #[arg(long, value_name = "GLOB")]
    skip: Vec<String>,
    /// How to compare outputs [default: lines]
    #[arg(long, value_enum, value_name = "HOW", requires = "tests")]
    compare: Option<Compare>,
    /// Compare only the matches of this regular expression, or their groups where it has any
    #[arg(long, value_name = "REGEX", allow_hyphen_values = true, requires = "tests")]
    extract: Option<String>,
    /// Let numbers in the output differ by this much
    #[arg(long, value_name = "X", value_parser = tolerance, requires = "tests")]
    tolerance: Option<f64>,
    /// Fail a test that takes more steps: turns of loops, jumps and calls [default: a billion; ten in a project]
    #[arg(long, value_name = "N")]
    steps: Option<u64>,
    /// Fail a test that takes longer, as one does that waits for ever [default: 10; 300 in a project]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
    /// Let the program and its compiler do all that you can
    #[arg(long)]
    unconfined: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Compare {
    /// Ignore white space at the ends of lines and of the output
    Lines,
    /// Compare bytes
    Exact,
}

fn tolerance(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|number| (0.0..f64::INFINITY).contains(number)).ok_or("give a number, 0 or more")
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.001..=1e6).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("give a number of seconds, from 0.001 to 1000000")
}

impl TestArgs {
    pub fn options(self, project: ProjectArgs, cache: Option<PathBuf>) -> LocateOptions {
        if self.tests.is_none() {
            let Self { test: only, skip, steps, timeout, unconfined, .. } = self;
            let ProjectArgs { command, commands, configure, include, exclude, failure } = project;
            let usual = ProjectSetup::new(".".into());
            let (steps, time) = (steps.unwrap_or(usual.steps), timeout.unwrap_or(usual.time));
            let project = ProjectSetup {
                command,
                commands,
                configure,
                include,
                exclude,
                only,
                skip,
                failure,
                steps,
                time,
                unconfined,
                cache,
                ..usual
            };
            return LocateOptions { project: Some(project), ..LocateOptions::default() };
        }
        self.of_a_folder(Limits::default().steps)
    }

    pub fn of_a_folder(self, usual_steps: u64) -> LocateOptions {
        let Self { test: only, skip, steps, timeout, unconfined, .. } = self;
        let (path, usual) = (self.tests.unwrap_or_default(), Limits { steps: usual_steps, ..Limits::default() });
        LocateOptions {
            tests: TestFolder { path, only, skip },
            comparison: Comparison {
                exact: self.compare == Some(Compare::Exact),
                extract: self.extract,
                tolerance: self.tolerance,
            },
            limits: Limits {
                steps: steps.unwrap_or(usual.steps),
                time: timeout.unwrap_or(usual.time),
                confined: !unconfined,
            },
            ..LocateOptions::default()
        }
    }
}

pub struct Bar(ProgressBar);

impl Bar {
    pub fn new(unit: &'static str) -> Self {
        Self(report::progress(0, unit))
    }
}

impl Progress for Bar {
    fn begin(&self, runs: usize) {
        self.0.inc_length(runs as u64);
    }

    fn finish_one(&self) {
        self.0.inc(1);
    }
}

/// Ctrl-C sets the flag where it is clear, which is while a budget is spent. At any other time it ends the process.
pub fn halt_on_interrupt() -> std::io::Result<Arc<AtomicBool>> {
    let is_halted = Arc::new(AtomicBool::new(true));
    flag::register_conditional_default(SIGINT, is_halted.clone())?;
    flag::register(SIGINT, is_halted.clone())?;
    Ok(is_halted)
}
