//! `plansight completions`, `man` and `schema`: descriptions of plansight for other programs, made from its own types.

use std::path::PathBuf;

use anyhow::Context;
use clap::{CommandFactory, ValueEnum};
use clap_complete::Shell;
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;

use super::{Cli, Outcome};
use crate::report::{self, curation, plans};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  plansight completions bash > ~/.local/share/bash-completion/completions/plansight
  plansight completions zsh > ~/.zfunc/_plansight
  plansight completions fish > ~/.config/fish/completions/plansight.fish")]
pub(super) struct Completions {
    /// The shell to write them for
    shell: Shell,
}

#[derive(clap::Args)]
#[command(after_help = "Example:\n  plansight man ~/.local/share/man/man1")]
pub(super) struct Man {
    /// The folder that gets plansight.1 and a page for each command
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

#[derive(clap::Args)]
#[command(after_help = "Example:\n  plansight schema check > check.schema.json")]
pub(super) struct Schema {
    /// Whose JSON to describe
    #[arg(value_enum)]
    output: Output,
}

#[derive(Clone, Copy, ValueEnum)]
enum Output {
    Recognize,
    Check,
    Chunks,
    Locate,
    Repair,
    /// `repair --rate`
    Rating,
    Siblings,
    /// The summary, and class.json
    Batch,
    /// A line of a batch's results.jsonl
    Submission,
    /// Also `plans search`
    PlansList,
    PlansShow,
    PlansLint,
    PlansLearn,
    PlansMine,
    PlansStats,
    /// Also `plans remove`, `import` and `export`
    PlansAdd,
}

pub(super) fn completions(Completions { shell }: Completions) -> anyhow::Result<Outcome> {
    // clap_complete panics if it cannot write.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "plansight", &mut script);
    report::print_bytes(&script).map(|()| Outcome::Done)
}

pub(super) fn man(Man { folder }: Man) -> anyhow::Result<Outcome> {
    let written = std::fs::create_dir_all(&folder).and_then(|()| clap_mangen::generate_to(Cli::command(), &folder));
    written.map(|()| Outcome::Done).with_context(|| format!("{}: the pages cannot be written", folder.display()))
}

pub(super) fn schema(Schema { output }: Schema) -> anyhow::Result<Outcome> {
    fn of<T: JsonSchema>() -> schemars::Schema {
        SchemaSettings::draft2020_12().for_serialize().into_generator().into_root_schema_for::<T>()
    }
    let schema = match output {
        Output::Recognize => of::<crate::Recognition>(),
        Output::Check => of::<crate::Check>(),
        Output::Chunks => of::<crate::chunking::results::Chunking>(),
        Output::Locate => of::<crate::Location>(),
        Output::Repair => of::<crate::Repair>(),
        Output::Rating => of::<crate::Rating>(),
        Output::Siblings => of::<crate::SiblingReport>(),
        Output::Batch => of::<crate::batch::Class>(),
        Output::Submission => of::<crate::batch::Marked>(),
        Output::PlansList => of::<plans::Listing>(),
        Output::PlansShow => of::<plans::Entry>(),
        Output::PlansLint => of::<plans::Linted>(),
        Output::PlansLearn => of::<curation::Learnt>(),
        Output::PlansMine => of::<curation::Mining>(),
        Output::PlansStats => of::<crate::curation::stats::Stats>(),
        Output::PlansAdd => of::<curation::Deeds>(),
    };
    report::print_bytes(format!("{:#}\n", schema.as_value()).as_bytes()).map(|()| Outcome::Done)
}
