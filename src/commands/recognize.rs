//! `plansight recognize`.

use std::path::PathBuf;

use super::{Outcome, report_skipped};
use crate::Sources;

#[derive(clap::Args)]
pub(super) struct Args {
    /// C files, or folders to search for them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
}

pub(super) fn run(args: Args) -> anyhow::Result<Outcome> {
    report_skipped(&Sources::find(&args.paths));
    anyhow::bail!("recognition is not implemented yet")
}
