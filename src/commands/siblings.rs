//! `plansight siblings`.

use std::path::PathBuf;

use anyhow::bail;
use plansight_siblings::Step;

use super::{Outcome, report_skipped};
use crate::files::split_line;
use crate::report::Format::{self, Json, Lines, Markdown, Sarif, Text};
use crate::report::remarks::Remarks;
use crate::{SiblingsOf, Sources, report, siblings};

const EXAMPLES: &str = "\
Examples:
  plansight siblings list.c:88         Where else would a fix to this statement belong?
  plansight siblings --diff HEAD       Where else does the fix that I just made belong?
  plansight siblings --diff v1..v1.1   The same for the changes between two commits";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// The statement that needs a fix
    #[arg(value_name = "FILE:LINE", required_unless_present = "diff", conflicts_with = "diff")]
    place: Option<PathBuf>,
    /// Take the fix from git: what has changed since this revision, or else what it changed; or a range A..B
    #[arg(long, value_name = "REV")]
    diff: Option<String>,
    /// Look in this file or folder (may be repeated)
    #[arg(long = "in", value_name = "PATH", default_value = ".")]
    within: Vec<PathBuf>,
    /// Compare only trees (1), contexts too (2), or git history as well (3)
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u8).range(1..=3))]
    steps: u8,
    /// Show every doubtful look-alike, however unlikely
    #[arg(long)]
    all: bool,
    /// Show on standard error who posted what, and why
    #[arg(long)]
    trace: bool,
    /// How to give the results
    #[arg(long, default_value = "text", value_parser = Format::offering(&[Lines, Sarif, Markdown]))]
    format: Format,
}

pub(super) fn run(args: Args) -> anyhow::Result<Outcome> {
    let of = match args.place.as_deref().map(split_line) {
        Some((path, Some(line))) => SiblingsOf::Line(path, line),
        Some((path, None)) => bail!("{}: name a line too, as in list.c:88", path.display()),
        None => SiblingsOf::Diff(args.diff.unwrap_or_default()),
    };
    let sources = Sources::find(&args.within);
    let last_step = [Step::Trees, Step::Contexts, Step::History][usize::from(args.steps) - 1];
    let (found, board) = siblings::find(&sources, &of, last_step)?;
    let outcome = report_skipped(&sources);
    if args.trace {
        report::trace(&board.trace());
    }
    match args.format {
        Json => report::print_json(&found)?,
        Text => report::print(|out| report::siblings::draw(out, &found, args.all))?,
        other => Remarks::of_siblings(&found).print(other)?,
    }
    Ok(outcome)
}
