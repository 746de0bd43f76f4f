//! `plansight lsp`.

use anyhow::Context;
use clap::{CommandFactory, FromArgMatches};

use super::{Cli, LibraryArgs, Outcome, settings};
use crate::lsp::{self, Ending, Plans};

#[derive(clap::Args)]
#[command(after_help = "An editor starts this itself. docs/editors.md has the lines that set each one up.")]
pub(super) struct Args {
    /// Talk over standard input and output, as it always does; some editors pass this
    #[arg(long)]
    stdio: bool,
    #[command(flatten)]
    library: LibraryArgs,
}

pub(super) fn run() -> anyhow::Result<Outcome> {
    Ok(match lsp::serve(plans, settings::FILE)? {
        Ending::ShutDown => Outcome::Done,
        // The protocol asks for status 1.
        Ending::Abandoned => Outcome::Findings,
    })
}

/// The arguments are read again, since the settings that count are the workspace's, as they now are.
fn plans() -> anyhow::Result<Plans> {
    let matches = settings::matches(Cli::command(), std::env::args_os().collect())?;
    let LibraryArgs { library, no_built_in } =
        Args::from_arg_matches(matches.subcommand().context("no command")?.1)?.library;
    Ok(Plans { built_in: !no_built_in, folders: library })
}
