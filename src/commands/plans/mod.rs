//! `plansight plans`.

mod browse;
mod exchange;
mod learn;
mod lint;
mod mine;
mod stats;
mod target;

use std::io::{self, Write};

use anyhow::ensure;
use serde::Serialize;

use super::{LibraryArgs, Outcome};
use crate::report::{self, Format};

const EXAMPLES: &str = "\
Examples:
  plansight plans list                            Every plan, by family
  plansight plans list --format html > plans.html The same, to browse
  plansight plans search largest element          Plans that speak of these words
  plansight plans show binary-search              One plan, with its file
  plansight plans learn src/a.c:40 --name trim    Make a plan of the loop at that line
  plansight plans mine src                        Draft the plans that this code lacks
  plansight plans stats src                       See which plans fire, and what has none
  plansight plans lint my-plans                   Test a folder of new plan files

Plans come from the built-in library, yours, the project's (.plansight/plans) and each --library. A later one wins.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(subcommand)]
    action: Action,
    /// How to give the results
    #[arg(long, global = true, default_value = "text", value_parser = Format::offering(&[Format::Html]))]
    format: Format,
    #[command(flatten)]
    library: LibraryArgs,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List the plans, by family
    #[command(after_help = "Examples:\n  plansight plans list\n  plansight plans list --family sort --format json")]
    List {
        /// Only this family
        #[arg(long)]
        family: Option<String>,
    },
    /// Show one plan: what it does, its relatives, and its file
    #[command(after_help = "Example:\n  plansight plans show binary-search")]
    Show { id: String },
    /// Find the plans that speak of all these words, best first
    #[command(after_help = "Examples:\n  plansight plans search linked list\n  plansight plans search strlen")]
    Search {
        #[arg(required = true, value_name = "WORD")]
        words: Vec<String>,
    },
    /// Make a plan of a piece of code, or add the piece to a plan, and show the matches gained and lost
    Learn(learn::Args),
    /// Draft plans for code that recurs and has none, the most useful first
    Mine(mine::Args),
    /// Show which plans fire on some code, and what stays unexplained
    Stats(stats::Args),
    /// Run plan files' own examples, and find plans that duplicate or hide others; exit status 1 if any is wrong
    #[command(
        after_help = "Examples:\n  plansight plans lint\n  plansight plans lint sum mean\n  plansight plans lint my-plans"
    )]
    Lint {
        /// Plans' names, or plan files and folders of them, which join the library [default: every plan]
        #[arg(value_name = "ID|PATH")]
        targets: Vec<String>,
    },
    /// Copy plan files that pass lint into a library, or bring back a disabled plan by its name
    #[command(
        after_help = "Examples:\n  plansight plans add trim.plan.c\n  plansight plans add --user my-plans\n  plansight plans add swap"
    )]
    Add(exchange::Incoming),
    /// Delete a library's own file of a plan or, if it has none, disable the plan there
    #[command(after_help = "Examples:\n  plansight plans remove trim\n  plansight plans remove --user swap")]
    Remove(exchange::Removal),
    /// Copy an exported library into this one, without linting it
    #[command(after_help = "Example:\n  plansight plans import course.tar")]
    Import(exchange::Incoming),
    /// Copy plan files out, to an archive or a folder
    #[command(
        after_help = "Examples:\n  plansight plans export -o course.tar\n  plansight plans export sum mean -o my-plans"
    )]
    Export(exchange::Export),
}

pub(super) fn run(Args { action, format, library }: Args) -> anyhow::Result<Outcome> {
    ensure!(
        format != Format::Html || matches!(action, Action::List { .. } | Action::Show { .. } | Action::Search { .. }),
        "of the actions of `plans`, only list, show and search have an HTML page; use --format text or json"
    );
    match action {
        Action::List { family } => browse::list(&library.load()?, family.as_deref(), format),
        Action::Show { id } => browse::show(&library.load()?, &id, format),
        Action::Search { words } => browse::search(&library.load()?, &words, format),
        Action::Learn(args) => learn::run(args, library, format),
        Action::Mine(args) => mine::run(args, library, format),
        Action::Stats(args) => stats::run(args, library, format),
        Action::Lint { targets } => lint::run(&targets, library, format),
        Action::Add(args) => exchange::add(args, true, library, format),
        Action::Import(args) => exchange::add(args, false, library, format),
        Action::Remove(args) => exchange::remove(args, library, format),
        Action::Export(args) => exchange::export(args, library, format),
    }
}

impl Format {
    fn print<T: Serialize>(
        self,
        result: &T,
        draw: impl FnOnce(&mut dyn Write, &T) -> io::Result<()>,
    ) -> anyhow::Result<()> {
        match self {
            Self::Json => report::print_json(result),
            _ => report::print(|out| draw(out, result)),
        }
    }
}
