//! `plansight check`.

use super::scope::{Scope, choose, open, report_unread};
use super::{LibraryArgs, Outcome, report_skipped};
use crate::{checking, recognition, report};

const EXAMPLES: &str = "\
Examples:
  plansight check src                  Look for near misses in every function under src
  plansight check stats.c:42           Only in the function at that line
  plansight check src --format json    The same findings for a program to read

A comment that says `plansight: ignore`, or `plansight: ignore PLAN`, silences a finding on its line or the next.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(flatten)]
    scope: Scope,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    library: LibraryArgs,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
    /// One page for a browser, which needs no network
    Html,
}

pub(super) fn run(args: Args) -> anyhow::Result<Outcome> {
    let places = args.scope.places();
    let (catalogue, sources, project) = open(&places, &args.library)?;
    let outcome = report_skipped(&sources);
    if sources.files.is_empty() {
        return Ok(Outcome::Failed);
    }

    let all = recognition::definitions(&project, &sources);
    let chosen: Vec<_> =
        choose(&all, &sources, &places, &args.scope.function)?.into_iter().map(|index| &all[index]).collect();
    let progress = report::progress(chosen.len(), "functions");
    let check = checking::check(&project, &catalogue, &chosen, || progress.inc(1));
    drop(progress);

    report_unread(&check.unparsed, &check.crashed);
    match args.format {
        Format::Json => report::print_json(&check)?,
        Format::Html => report::html::check(&check, &all, &project, &catalogue)?,
        Format::Text => report::print(|out| report::check::draw(out, &check))?,
    }
    // The process is about to end, and freeing a large project piece by piece takes a while.
    std::mem::forget((all, project, catalogue));
    Ok(outcome.max(if check.findings.is_empty() { Outcome::Done } else { Outcome::Findings }))
}
