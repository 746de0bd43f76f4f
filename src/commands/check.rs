//! `plansight check`.

use std::path::PathBuf;

use plansight_parser::Project;

use super::recognize::{choose, report_unread};
use super::{Format, LibraryArgs, Outcome, report_skipped};
use crate::{Sources, checking, files, recognition, report};

const EXAMPLES: &str = "\
Examples:
  plansight check src                  Look for near misses in every function under src
  plansight check stats.c:42           Only in the function at that line
  plansight check src --format json    The same findings for a program to read

A comment that says `plansight: ignore`, or `plansight: ignore PLAN`, silences a finding on its line or the next.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// C files, or folders to search for them; FILE:LINE is the function at that line
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Only the functions of this name (may be repeated)
    #[arg(long, value_name = "NAME")]
    function: Vec<String>,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    library: LibraryArgs,
}

pub(super) fn run(args: Args) -> anyhow::Result<Outcome> {
    let places: Vec<_> = args.paths.iter().map(|path| files::split_line(path)).collect();
    let read = || {
        let sources = Sources::find(&places.iter().map(|(path, _)| path.clone()).collect::<Vec<_>>());
        let project = Project::new(sources.files.clone());
        (sources, project)
    };
    let (catalogue, (sources, project)) = rayon::join(|| args.library.load(), read);
    let catalogue = catalogue?;
    let outcome = report_skipped(&sources);
    if sources.files.is_empty() {
        return Ok(Outcome::Failed);
    }

    let all = recognition::definitions(&project, &sources);
    let chosen: Vec<_> =
        choose(&all, &sources, &places, &args.function)?.into_iter().map(|index| &all[index]).collect();
    let progress = report::progress(chosen.len(), "functions");
    let check = checking::check(&project, &catalogue, &chosen, || progress.inc(1));
    drop(progress);

    report_unread(&check.unparsed, &check.crashed);
    match args.format {
        Format::Json => report::print_json(&check)?,
        Format::Text => report::print(|out| report::check::draw(out, &check))?,
    }
    // The process is about to end, and freeing a large project piece by piece takes a while.
    std::mem::forget((all, project, catalogue));
    Ok(outcome.max(if check.findings.is_empty() { Outcome::Done } else { Outcome::Findings }))
}
