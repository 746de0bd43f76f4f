//! `plansight plans mine`.

use std::path::PathBuf;

use crate::commands::scope::open;
use crate::commands::{LibraryArgs, Outcome, report_skipped};
use crate::curation::history;
use crate::curation::keeper::{Keeper, Over};
use crate::curation::mining::{Mine, Settings};
use crate::plans::layer;
use crate::recognition;
use crate::report::{self, Format, curation};

const EXAMPLES: &str = "\
Examples:
  plansight plans mine src                 Draft the 20 most useful plans that the library lacks
  plansight plans mine . --history         Also draft bugs from the commits that fixed them
  plansight plans add .plansight/drafts/trim-loop.plan.c   Keep one";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// C files, or folders to search for them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Write at most this many drafts of plans
    #[arg(long, value_name = "N", default_value_t = 20)]
    top: usize,
    /// Draft only what is found in this many functions
    #[arg(long, value_name = "N", default_value_t = 2)]
    min_places: usize,
    /// Also draft a bug for each commit that fixed code which has a plan
    #[arg(long)]
    history: bool,
    /// Look at this many of the latest commits that speak of a fix
    #[arg(long, value_name = "N", default_value_t = 1000, requires = "history")]
    commits: usize,
    /// Write the drafts here [default: .plansight/drafts in the project]
    #[arg(long, short, value_name = "DIR")]
    output: Option<PathBuf>,
    /// Replace drafts of the same names
    #[arg(long)]
    force: bool,
    /// Do not hold drafts to `plans lint`, nor give them examples, which is much quicker for thousands
    #[arg(long)]
    no_lint: bool,
}

pub(super) fn run(args: Args, library: LibraryArgs, format: Format) -> anyhow::Result<Outcome> {
    let places: Vec<_> = args.paths.iter().map(|path| (path.clone(), None)).collect();
    let (catalogue, sources, project) = open(&places, &library)?;
    let mut outcome = report_skipped(&sources);
    if sources.files.is_empty() {
        return Ok(Outcome::Failed);
    }
    let folder = &args.output.unwrap_or_else(layer::drafts_folder);
    let mut fixes = Vec::new();
    for path in args.paths.iter().filter(|it| args.history && it.exists()) {
        fixes.extend(history::fixes(path, args.commits)?);
    }
    let all = if args.top > 0 { recognition::definitions(&project, &sources) } else { Vec::new() };
    let progress = report::progress(all.len() + fixes.len(), "functions and commits");
    let mine = Mine::survey(&project, &all, &catalogue, || progress.inc(1));
    let drafts = mine.drafts(&Settings { top: args.top, least: args.min_places, lints: !args.no_lint, folder });
    let (bugs, extensions) = history::draft(&catalogue, &fixes, folder, || progress.inc(1));
    drop(progress);

    let (mut keeper, over) = (Keeper::new(folder.clone()), if args.force { Over::Anything } else { Over::Nothing });
    for file in drafts.iter().map(|it| &it.file).chain(&extensions) {
        if let Err(error) = keeper.write(&file.source.path, &file.source.bytes, over) {
            report::error(format_args!("{error:#}"));
            outcome = Outcome::Failed;
        }
    }
    let drafts = drafts.into_iter().map(curation::Drafted::new).collect();
    let fixes = args.history.then_some(fixes.len());
    format.print(&curation::Mining { folder, pieces: mine.pieces(), drafts, fixes, bugs }, curation::mining)?;
    Ok(outcome)
}
