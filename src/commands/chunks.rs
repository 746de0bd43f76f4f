//! `plansight chunks`.

use std::path::PathBuf;

use anyhow::ensure;
use clap::ValueEnum;
use plansight_parser::Project;

use super::scope::{choose, report_unread};
use super::{LibraryArgs, Outcome};
use crate::report::{self, chunks, chunks_dot};
use crate::{Sources, chunking, files};

const EXAMPLES: &str = "\
Examples:
  plansight chunks stats.c                              Every function's primes, dependencies and chunks
  plansight chunks stats.c --function spread            One function
  plansight chunks stats.c:42 --format dot | dot -Tsvg  Draw the graphs of the function at a line";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// A C file; FILE:LINE is the function at that line
    file: PathBuf,
    /// Only the functions of this name (may be repeated)
    #[arg(long, value_name = "NAME")]
    function: Vec<String>,
    /// How to give the results
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    library: LibraryArgs,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
    /// The dependency graphs, for Graphviz
    Dot,
    /// The normal form and the value graph, which is what a plan is matched against
    Values,
}

pub(super) fn run(args: Args) -> anyhow::Result<Outcome> {
    let place = files::split_line(&args.file);
    let file = Sources::read(&place.0)?;
    let sources = Sources { files: vec![file.clone()], skipped: Vec::new() };
    let (catalogue, project) = rayon::join(|| args.library.load(), || Project::new(sources.files.clone()));
    let all = project.definitions(0);
    ensure!(!all.is_empty(), "{}: no function is defined here; name a C file that has one", file.path.display());
    let chosen: Vec<_> = choose(&all, &sources, &[place], &args.function)?.into_iter().map(|it| &all[it]).collect();

    let chunking = chunking::chunk(&project, &catalogue?.library, &chosen);
    report_unread(&chunking.unparsed, &chunking.crashed);
    match args.format {
        Format::Text => report::print(|out| chunks::draw(out, &chunking))?,
        Format::Json => report::print_json(&chunking)?,
        Format::Values => report::print(|out| chunks::draw_listings(out, &chunking))?,
        Format::Dot => report::print(|out| chunks_dot::draw(out, &chunking))?,
    }
    let did_none = chunking.functions.is_empty() && !chosen.is_empty();
    Ok(if did_none { Outcome::Failed } else { Outcome::Done })
}
