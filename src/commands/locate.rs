//! `plansight locate`.

use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use anyhow::Context;
use clap::ValueEnum;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use indicatif::ProgressBar;
use plansight_coverage::{Progress, Recorded};
use plansight_localizer::KnownFault;
use plansight_model::ranking::Technique;
use plansight_model::testing::{Comparison, Limits, TestFolder};
use plansight_workshop::ProjectSetup;
use signal_hook::consts::SIGINT;
use signal_hook::flag;

use super::{Format, LibraryArgs, Outcome, report_skipped};
use crate::location::{LocateOptions, locate, project_sources};
use crate::{Sources, cache, report};

const EXAMPLES: &str = "\
A test is NAME.in (standard input) and NAME.out (expected output), and optionally NAME.args (shell words) and NAME.exit
(expected status). Anything else in the folder is a fixture, which tests find in their working folder.
The program is built with $CC, $CFLAGS and $LDLIBS.

Examples:
  plansight locate
  plansight locate -- make test
  plansight locate median.c --tests tests
  plansight locate src --tests tests --skip 'slow-*' --format json
  plansight locate area.c --tests tests --extract 'area: (\\S+)' --tolerance 0.001";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(group = clap::ArgGroup::new("given").multiple(true).args(["tests", "passing", "failing", "spectra"]))]
pub(super) struct Args {
    /// The program's C files, or folders of them. Without any, the project in this folder is built and tested
    #[arg(value_name = "FILE", requires = "given")]
    files: Vec<PathBuf>,
    /// Rank by this formula alone, which is quicker than weighing all the evidence
    #[arg(long, value_name = "NAME", value_parser = technique())]
    technique: Option<Technique>,
    /// Spend about this much of one core's time on evidence beyond coverage [default: 10, or by a project's build]
    #[arg(long, value_name = "SECONDS", value_parser = seconds, conflicts_with = "technique")]
    budget: Option<Duration>,
    /// Compare with this correct program: a C file, or a folder of them
    #[arg(long, value_name = "PATH", conflicts_with = "technique")]
    reference: Option<PathBuf>,
    /// Suspect more what has changed since this git revision
    #[arg(long, value_name = "REV", conflicts_with = "technique")]
    since: Option<String>,
    /// Save the spectra, to merge or rank again with --spectra
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Measure every technique against a fault on this line; may be repeated
    #[arg(long, value_name = "FILE:LINE", value_parser = known_fault, conflicts_with = "technique")]
    known_fault: Vec<KnownFault>,
    /// Explain this many chunks in the text report
    #[arg(long, value_name = "N", default_value_t = 3)]
    top: usize,
    /// How to write the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Show which knowledge source posted what, and why, on standard error
    #[arg(long)]
    trace: bool,
    /// Reuse nothing from an earlier run
    #[arg(long)]
    no_cache: bool,
    #[command(flatten)]
    library: LibraryArgs,
    #[command(flatten)]
    tests: TestArgs,
    #[command(flatten)]
    project: ProjectArgs,
    #[command(flatten)]
    recorded: RecordedArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Coverage that is already recorded")]
#[group(conflicts_with_all = ["tests", "command", "commands", "test", "skip"])]
struct RecordedArgs {
    /// A passing test's lcov tracefile or gcov or llvm-cov JSON, or a folder with an entry for each test; may be
    /// repeated
    #[arg(long, value_name = "PATH")]
    passing: Vec<PathBuf>,
    /// Likewise for failing tests
    #[arg(long, value_name = "PATH")]
    failing: Vec<PathBuf>,
    /// Spectra from --save, or a matrix with verdicts; may be repeated, which merges them
    #[arg(long, value_name = "FILE")]
    spectra: Vec<PathBuf>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "A project with its own build")]
#[group(conflicts_with = "tests")]
struct ProjectArgs {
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
struct TestArgs {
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

fn technique() -> impl TypedValueParser<Value = Technique> {
    PossibleValuesParser::new(Technique::ALL.map(Technique::name))
        .try_map(|name| Technique::ALL.into_iter().find(|it| it.name() == name).ok_or("no such technique"))
}

fn known_fault(text: &str) -> Result<KnownFault, &'static str> {
    let fault =
        text.rsplit_once(':').and_then(|(file, line)| Some(KnownFault { file: file.into(), line: line.parse().ok()? }));
    fault.ok_or("give a file and a line, as in median.c:21")
}

fn tolerance(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|number| (0.0..f64::INFINITY).contains(number)).ok_or("give a number, 0 or more")
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.001..=1e6).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("give a number of seconds, from 0.001 to 1000000")
}

impl TestArgs {
    fn options(self, project: ProjectArgs, cache: Option<PathBuf>) -> LocateOptions {
        let Self { test: only, skip, steps, timeout, unconfined, .. } = self;
        let Some(path) = self.tests else {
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
        };
        let usual = Limits::default();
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

struct Bar(ProgressBar);

impl Progress for Bar {
    fn begin(&self, runs: usize) {
        self.0.inc_length(runs as u64);
    }

    fn finish_one(&self) {
        self.0.inc(1);
    }
}

pub(super) fn run(args: Args) -> anyhow::Result<Outcome> {
    let sources = if args.files.is_empty() { project_sources()? } else { Sources::find(&args.files) };
    if report_skipped(&sources) == Outcome::Failed {
        return Ok(Outcome::Failed);
    }
    let cache = cache::folder().filter(|_| !args.no_cache);
    let (usual, budget) = (args.tests.options(args.project, cache.clone()), args.budget);
    let (technique, reference, known_faults) = (args.technique, args.reference, args.known_fault);
    let RecordedArgs { passing, failing, spectra } = args.recorded;
    let is_recorded = [&passing, &failing, &spectra].iter().any(|paths| !paths.is_empty());
    let recorded = is_recorded.then_some(Recorded { passing, failing, spectra });
    // Files that are named are ranked, whatever they look like.
    let project = usual.project.clone().filter(|_| args.files.is_empty());
    let options =
        LocateOptions { project, recorded, technique, budget, reference, since: args.since, known_faults, ..usual };
    // Ctrl-C sets the flag where it is clear, which is while evidence is gathered. At any other time it ends the
    // process.
    let is_halted = Arc::new(AtomicBool::new(true));
    flag::register_conditional_default(SIGINT, is_halted.clone())?;
    flag::register(SIGINT, is_halted.clone())?;
    let library = || args.library.load_through(cache);
    let located = locate(&sources, options, library, &is_halted, &Bar(report::progress(0, "tests and mutants")))?;
    if args.trace {
        // With standard error gone there is nowhere left to complain.
        let _ = std::io::stderr().write_all(located.trace().as_bytes());
    }
    located.caveats().iter().for_each(report::warning);
    if let Some(path) = &args.save
        && let Some(saved) = located.saved()?
    {
        std::fs::write(path, saved).with_context(|| format!("cannot save the spectra to {}", path.display()))?;
    }
    let location = located.location()?;
    match args.format {
        Format::Text => report::print(|out| report::locate::draw(out, &location, args.top))?,
        Format::Json => report::print_json(&location)?,
    }
    Ok(Outcome::Done)
}
