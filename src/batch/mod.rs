//! A whole class's submissions: each is tested, recognised and located on a core of its own.

mod class;
mod marking;
mod mistakes;
mod records;
mod results;
mod submissions;

use std::path::PathBuf;
use std::time::Instant;

use clap::ValueEnum;
use plansight_runner::{Progress, had_room, share_out};

pub use class::{Class, Tally};
pub use records::Records;
pub use results::{Fault, Marked, Status};

use crate::location::LocateOptions;
use crate::plans::Catalogue;
use crate::shard::Shard;
use marking::Marker;

/// How much a student is told of a fault.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
pub enum Hint {
    /// Only which tests fail
    None,
    /// The lines that work together there
    Chunk,
    /// The one line
    #[default]
    Line,
    /// A patch, where one is found, which takes some five times as long
    Patch,
}

/// What feedback keeps from students unless it is asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Secret {
    /// Inputs, expected outputs, and the evidence that quotes them
    Tests,
    /// Pieces of the reference, in patches and evidence
    Reference,
}

#[derive(Clone, Debug, Default)]
pub struct BatchOptions {
    /// Each C file and each folder in it is a submission.
    pub submissions: PathBuf,
    /// The tests, the harness and the reference. Its budget is for each submission.
    pub locate: LocateOptions,
    /// Plans that each submission must carry out.
    pub required: Vec<String>,
    pub hint: Hint,
    pub revealed: Vec<Secret>,
    pub shard: Option<Shard>,
}

/// Marks the submissions that have no record yet, and gives them all in order. `keep` is called with each as soon as it
/// is marked, and then its record is written.
pub fn mark_all(
    options: &BatchOptions,
    catalogue: &Catalogue,
    records: &Records,
    keep: impl Fn(&Marked) -> anyhow::Result<()> + Sync,
    progress: &dyn Progress,
) -> anyhow::Result<Vec<Marked>> {
    let marker = Marker::new(options, catalogue)?;
    let mut all = submissions::list(options, records.folder())?;
    if let Some(shard) = options.shard {
        all = all.drain(shard.range(all.len())).collect();
    }
    progress.begin(all.len());
    let start = Instant::now();
    let mark = |submission| {
        let sources = submissions::read(submission);
        let key = marker.key(submission, &sources);
        let known = records.read(key);
        let is_new = known.is_none();
        let marked = known.unwrap_or_else(|| marker.mark(submission, sources));
        had_room(start)?;
        if is_new {
            keep(&marked)?;
        }
        // What kept it from running may have been the machine's fault, so it gets another try.
        if is_new && marked.status != Status::NotRun {
            records.write(key, &marked)?;
        }
        progress.finish_one();
        Ok(marked)
    };
    // A pool of one thread keeps all the work for one submission on its core, which wastes less than sharing out each run.
    let pool = |_| Ok(crate::deep_pool().num_threads(1).build()?);
    share_out(&all, pool, |pool, submission| pool.install(|| mark(submission)))
}
