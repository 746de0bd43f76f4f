//! `plansight check`.

use super::scope::{Opened, Scope, report_unread};
use super::{LibraryArgs, Outcome};
use crate::checking::{self, Baseline};
use crate::report;
use crate::report::Format::{self, Html, Json, Lines, Markdown, Sarif, Text};
use crate::report::remarks::Remarks;

const EXAMPLES: &str = "\
Examples:
  plansight check src                               Look for near misses in every function under src
  plansight check stats.c:42                        Only in the function at that line
  plansight check . --since main --format markdown  Only those that this branch brings, for its pull request

A comment that says `plansight: ignore`, or `plansight: ignore PLAN`, silences a finding on its line or the next.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(flatten)]
    scope: Scope,
    /// Only the findings that are new since this git revision, in the files that have changed
    #[arg(long, value_name = "REV")]
    since: Option<String>,
    /// How to give the results
    #[arg(long, default_value = "text", value_parser = Format::offering(&[Html, Lines, Sarif, Markdown]))]
    format: Format,
    #[command(flatten)]
    library: LibraryArgs,
}

pub(super) fn run(args: Args) -> anyhow::Result<Outcome> {
    let baseline = args.since.as_deref().map(Baseline::at).transpose()?;
    let Some(mut opened) = args.scope.open(&args.library)? else { return Ok(Outcome::Failed) };
    if let Some(baseline) = &baseline {
        let has_changed: Vec<_> = opened.sources.files.iter().map(|file| baseline.has_changed(file)).collect();
        opened.chosen.retain(|&index| has_changed[opened.all[index].key.0 as usize]);
    }
    let (Opened { catalogue, sources, project, all, .. }, chosen) = (&opened, opened.definitions());
    let progress = report::progress(chosen.len(), "functions");
    let mut check =
        checking::check_again(&args.scope.memo("check", &opened), project, catalogue, &chosen, || progress.inc(1));
    drop(progress);
    baseline.iter().for_each(|it| it.subtract(&mut check, sources, catalogue));

    report_unread(&check.unparsed, &check.crashed);
    match args.format {
        Text => report::print(|out| report::check::draw(out, &check))?,
        Json => report::print_json(&check)?,
        Html => report::html::check(&check, all, project, catalogue)?,
        other => Remarks::of_check(&check, &catalogue.library).print(other)?,
    }
    Ok(opened.leave().max(if check.findings.is_empty() { Outcome::Done } else { Outcome::Findings }))
}
