//! `plansight plans stats`.

use crate::commands::scope::{Scope, choose, open, report_unread};
use crate::commands::{LibraryArgs, Outcome, report_skipped};
use crate::curation::stats;
use crate::recognition::{self, Request};
use crate::report::{self, Format, curation};

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  plansight plans stats src\n  plansight plans stats . --top 100")]
pub(super) struct Args {
    #[command(flatten)]
    scope: Scope,
    /// Show this many rows of each list; the JSON has them all
    #[arg(long, value_name = "N", default_value_t = 15)]
    top: usize,
}

pub(super) fn run(args: Args, library: LibraryArgs, format: Format) -> anyhow::Result<Outcome> {
    let places = args.scope.places();
    let (catalogue, sources, project) = open(&places, &library)?;
    let outcome = report_skipped(&sources);
    if sources.files.is_empty() {
        return Ok(Outcome::Failed);
    }
    let all = recognition::definitions(&project, &sources);
    let chosen = choose(&all, &sources, &places, &args.scope.function)?;
    let progress = report::progress(chosen.len(), "functions");
    let found =
        recognition::recognise(&project, &catalogue.library, &all, &chosen, Request::default(), || progress.inc(1));
    drop(progress);
    report_unread(&found.unparsed, &found.crashed);
    format.print(&stats::of(found, &catalogue), |out, stats| curation::stats(out, stats, args.top))?;
    Ok(outcome)
}
