//! `plansight repair`.

use std::path::PathBuf;
use std::time::Duration;

use super::testing::{Bar, ProjectArgs, TestArgs, halt_on_interrupt, seconds};
use super::{LibraryArgs, Outcome, report_skipped};
use crate::location::{LocateOptions, project_sources};
use crate::repair::{RepairOptions, search};
use crate::report::Format::{self, Diff, Html, Json, Lines, Markdown, Sarif, Text};
use crate::report::remarks::Remarks;
use crate::{Sources, cache, rate, report};

const EXAMPLES: &str = "\
The program and its tests are given as for `plansight locate`.

Examples:
  plansight repair median.c --tests tests
  plansight repair --apply -- make test
  plansight repair main.c --tests tests --reference solution.c --format diff
  git diff | plansight repair --rate -";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(group = clap::ArgGroup::new("given").args(["tests", "rate"]))]
pub(super) struct Args {
    /// The program's C files, or folders of them. Without any, the project in this folder is built and tested
    #[arg(value_name = "FILE", requires = "given")]
    files: Vec<PathBuf>,
    /// Make the changes of the best patch in the files
    #[arg(long)]
    apply: bool,
    /// Show up to this many other patches too
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = clap::value_parser!(u8).range(..=20))]
    alternatives: u8,
    /// Spend about this much of one core's time on the search [default: 20, or by a project's build]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    budget: Option<Duration>,
    /// Take pieces from this correct program: a C file, or a folder of them
    #[arg(long, value_name = "PATH")]
    reference: Option<PathBuf>,
    /// Suspect more what has changed since this git revision
    #[arg(long, value_name = "REV")]
    since: Option<String>,
    /// Run nothing, and say whether a simple search would likely find this patch; `-` is standard input
    #[arg(long, value_name = "DIFF", conflicts_with_all = ["apply", "alternatives", "budget", "reference", "since", "command"])]
    rate: Option<PathBuf>,
    /// How to write the result
    #[arg(long, default_value = "text", value_parser = Format::offering(&[Diff, Html, Lines, Sarif, Markdown]))]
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
}

pub(super) fn run(args: Args) -> anyhow::Result<Outcome> {
    let sources = match (&args.files[..], &args.rate) {
        ([], Some(_)) => Sources::find(&[".".into()]),
        ([], None) => project_sources()?,
        (files, _) => Sources::find(files),
    };
    if report_skipped(&sources) == Outcome::Failed {
        return Ok(Outcome::Failed);
    }
    if let Some(diff) = &args.rate {
        let rating = rate(diff, &sources)?;
        match args.format {
            Json => report::print_json(&rating)?,
            Text | Diff => report::print(|out| report::rating::draw(out, &rating))?,
            _ => anyhow::bail!("a rating is given only as text or JSON; use --format text or json"),
        }
        return Ok(Outcome::Done);
    }
    let cache = cache::folder().filter(|_| !args.no_cache);
    let usual = args.tests.options(args.project, cache.clone());
    let locate = LocateOptions { budget: args.budget, reference: args.reference, since: args.since, ..usual };
    let options = RepairOptions { locate, alternatives: args.alternatives.into() };
    let library = || args.library.load_through(cache);
    let searched = search(&sources, options, library, &*halt_on_interrupt()?, &Bar::new("tests and edits"))?;
    if args.trace {
        report::trace(&searched.trace());
    }
    searched.caveats().iter().for_each(report::warning);
    let repair = searched.repair()?;
    let best = repair.patches.first();
    let applied = best.filter(|_| args.apply).map(|patch| {
        anyhow::ensure!(!searched.was_interrupted(), "no file was changed, as the work was interrupted");
        patch.apply()
    });
    let is_applied = matches!(applied, Some(Ok(())));
    match (args.format, best) {
        (Text, _) => report::print(|out| report::repair::draw(out, &repair, is_applied))?,
        (Html, _) => report::html::repair(&repair, &searched.located, is_applied)?,
        (Json, _) => report::print_json(&repair)?,
        (Diff, Some(patch)) => report::print_bytes(&patch.diff)?,
        (Diff, None) => report::warning(report::repair::failure(&repair)),
        (other, _) => Remarks::of_repair(&repair, searched.caveats()).print(other)?,
    }
    applied.transpose()?;
    Ok(if best.is_some() { Outcome::Done } else { Outcome::Findings })
}
