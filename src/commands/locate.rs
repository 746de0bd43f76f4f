//! `plansight locate`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Context;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use plansight_coverage::Recorded;
use plansight_localizer::KnownFault;
use plansight_model::ranking::Technique;

use super::testing::{Bar, ProjectArgs, TestArgs, halt_on_interrupt, seconds};
use super::{LibraryArgs, Outcome, report_skipped};
use crate::location::{Depth, LocateOptions, last, locate, project_sources};
use crate::report::Format::{self, Html, Json, Lines, Markdown, Sarif, Text};
use crate::report::remarks::Remarks;
use crate::{Sources, cache, replacing, report};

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
    /// Explain this many chunks; JSON and HTML have them all
    #[arg(long, value_name = "N", default_value_t = 3)]
    top: usize,
    /// How to write the result
    #[arg(long, default_value = "text", value_parser = Format::offering(&[Html, Lines, Sarif, Markdown]))]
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

fn technique() -> impl TypedValueParser<Value = Technique> {
    PossibleValuesParser::new(Technique::ALL.map(Technique::name))
        .try_map(|name| Technique::ALL.into_iter().find(|it| it.name() == name).ok_or("no such technique"))
}

fn known_fault(text: &str) -> Result<KnownFault, &'static str> {
    let fault =
        text.rsplit_once(':').and_then(|(file, line)| Some(KnownFault { file: file.into(), line: line.parse().ok()? }));
    fault.ok_or("give a file and a line, as in median.c:21")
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
    let library = || args.library.load_through(cache);
    let located =
        locate(&sources, options, Depth::Full, library, &*halt_on_interrupt()?, &Bar::new("tests and mutants"))?;
    if args.trace {
        report::trace(&located.trace());
    }
    located.caveats().iter().for_each(report::warning);
    if let Some(path) = &args.save
        && let Some(saved) = located.saved()?
    {
        replacing::write(path, &saved).with_context(|| format!("cannot save the spectra to {}", path.display()))?;
    }
    let location = located.location();
    if !args.no_cache {
        last::save(&located, location.as_ref().ok());
    }
    let location = location?;
    match args.format {
        Text => report::print(|out| report::locate::draw(out, &location, args.top))?,
        Json => report::print_json(&location)?,
        Html => report::html::locate(&location, &located)?,
        other => Remarks::of_location(&location, args.top).print(other)?,
    }
    Ok(Outcome::Done)
}
