//! The command line. One file a command: arguments in, a report out, no analysis.
//!
//! A command is a module with `Args` and `run(Args) -> anyhow::Result<Outcome>`, and one line in each of `Command` and
//! `dispatch`.

mod batch;
mod check;
mod chunks;
mod describe;
mod locate;
mod lsp;
mod plans;
mod recognize;
mod repair;
mod scope;
mod settings;
mod siblings;
mod testing;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use plansight_model::syntax::STACK_BYTES;

use crate::plans::Catalogue;
use crate::{Sources, report};

const EXAMPLES: &str = "\
Examples:
  plansight recognize src                  Outline every function under src
  plansight recognize . --plan bubble-sort Find one plan in a code base
  plansight check src                      Find plans that are nearly right
  plansight chunks stats.c                 Show how each function is cut
  plansight locate main.c --tests tests    Find the fault that fails some tests
  plansight repair main.c --tests tests    Find a patch that passes them
  plansight siblings --diff HEAD           Find where else a fix belongs
  plansight batch class --tests tests      Mark a whole class's submissions
  plansight plans list                     List the plans that are known

Exit status: 0 done; 1 something was found to be wrong; 2 the job could not be done.";

/// Recognises what C code does, and finds its faults
#[derive(Parser)]
#[command(name = "plansight", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Work on this many threads [default: one for each core]
    #[arg(long, global = true, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// Do not read plansight.toml
    #[arg(long, global = true)]
    no_settings: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Outline each function: its plans, their roles, one sentence each
    Recognize(recognize::Args),
    /// Find plans that are nearly right, each with an input that shows the fault
    Check(check::Args),
    /// Show a file's primes, dependency graphs, chunks and signatures
    Chunks(chunks::Args),
    /// Run a program's tests, and say which chunk likely holds the fault, and why
    Locate(Box<locate::Args>),
    /// Find a small patch that passes the tests
    Repair(Box<repair::Args>),
    /// Find the other places that need the same change
    Siblings(siblings::Args),
    /// Browse, learn, mine, test and share the plans of the libraries
    Plans(plans::Args),
    /// Test a class's submissions, and find their approaches and mistakes
    Batch(Box<batch::Args>),
    /// Give the same answers in an editor, as a language server
    Lsp(lsp::Args),
    /// Write a shell's completions
    Completions(describe::Completions),
    /// Write the manual pages
    Man(describe::Man),
    /// Write the JSON Schema of a command's output
    Schema(describe::Schema),
}

fn dispatch(command: Command) -> anyhow::Result<Outcome> {
    match command {
        Command::Recognize(args) => recognize::run(args),
        Command::Check(args) => check::run(args),
        Command::Chunks(args) => chunks::run(args),
        Command::Locate(args) => locate::run(*args),
        Command::Repair(args) => repair::run(*args),
        Command::Siblings(args) => siblings::run(args),
        Command::Batch(args) => batch::run(*args),
        Command::Plans(args) => plans::run(args),
        Command::Lsp(_) => lsp::run(),
        Command::Completions(args) => describe::completions(args),
        Command::Man(args) => describe::man(args),
        Command::Schema(args) => describe::schema(args),
    }
}

/// How a command ended, with its exit status. An error is printed, and ends it as `Failed`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Outcome {
    Done = 0,
    /// The job was done, and found something wrong.
    Findings = 1,
    /// The job, or a part that was asked for by name, could not be done. The cause has been printed.
    Failed = 2,
}

/// Which plans a command knows.
#[derive(clap::Args)]
struct LibraryArgs {
    /// Add the plan files in this folder, which win over all others of the same name (may be repeated)
    #[arg(long, global = true, value_name = "DIR")]
    library: Vec<PathBuf>,
    /// Leave out the built-in plans
    #[arg(long, global = true)]
    no_built_in: bool,
}

impl LibraryArgs {
    /// Loads the plans, and names each file that gave none.
    fn load(&self) -> anyhow::Result<Catalogue> {
        self.load_through(crate::cache::folder())
    }

    fn load_through(&self, cache: Option<PathBuf>) -> anyhow::Result<Catalogue> {
        let catalogue = Catalogue::load_through(cache, !self.no_built_in, &self.library)?;
        for problem in &catalogue.problems {
            report::warning(format_args!("{problem} (this plan file is left out)"));
        }
        Ok(catalogue)
    }
}

/// Names each file that was left out. Leaving out one that the user named fails the command, once the rest are done.
fn report_skipped(sources: &Sources) -> Outcome {
    for skipped in &sources.skipped {
        if skipped.named { report::error(skipped) } else { report::warning(skipped) }
    }
    if sources.skipped.iter().any(|skipped| skipped.named) { Outcome::Failed } else { Outcome::Done }
}

/// Runs the command that the process's arguments give.
pub fn command_line() -> ExitCode {
    // A write past `ulimit -f` is then an error like any other, and does not kill the process.
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Default::default());
    let matches = settings::matches(Cli::command(), std::env::args_os().collect());
    let outcome = matches.and_then(|it| on_deep_stacks(Cli::from_arg_matches(&it)?)).unwrap_or_else(|error| {
        report::error(format_args!("{error:#}"));
        Outcome::Failed
    });
    ExitCode::from(outcome as u8)
}

/// The command works on trees too, so it gets a stack as deep as the pool's.
fn on_deep_stacks(cli: Cli) -> anyhow::Result<Outcome> {
    const NO_THREAD: &str = "cannot start a thread; try a smaller --threads, or a higher `ulimit -v`";
    let pool = crate::deep_pool().num_threads(cli.threads.map_or(0, NonZeroUsize::get));
    pool.build_global().context(NO_THREAD)?;
    let worker = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(|| dispatch(cli.command));
    // A panic has printed its own message.
    worker.context(NO_THREAD)?.join().unwrap_or(Ok(Outcome::Failed))
}
