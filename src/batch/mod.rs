//! A whole class's submissions: each is tested, recognised and located on a core of its own.

mod class;
mod marking;
mod mistakes;
mod records;
mod results;
mod submissions;

use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use anyhow::Context;
use clap::ValueEnum;
use plansight_coverage::Progress;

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
    let mark = |submission| {
        let sources = submissions::read(submission);
        let key = marker.key(submission, &sources);
        let known = records.read(key);
        let is_new = known.is_none();
        let marked = known.unwrap_or_else(|| marker.mark(submission, sources));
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
    on_own_cores(&all, mark)
}

/// The files of a submission that has been marked.
pub fn sources(options: &BatchOptions, Marked { name, .. }: &Marked) -> crate::Sources {
    let path = crate::files::shown(&options.submissions.join(name));
    submissions::read(&submissions::Submission { name: name.clone(), path })
}

/// A pool of one thread keeps all the work for one item on its thread, which wastes less than sharing out each run.
fn on_own_cores<'a, I: Sync, T: Send>(
    items: &'a [I],
    work: impl Fn(&'a I) -> anyhow::Result<T> + Sync,
) -> anyhow::Result<Vec<T>> {
    let next = AtomicUsize::new(0);
    let serve = || {
        let pool = crate::deep_pool().num_threads(1).build()?;
        let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        let results =
            indices.map_while(|at| Some((at, items.get(at)?))).map(|(at, item)| Ok((at, pool.install(|| work(item))?)));
        results.collect::<anyhow::Result<Vec<_>>>().inspect_err(|_| next.store(items.len(), Ordering::Relaxed))
    };
    let shares = thread::scope(|scope| {
        let threads: Vec<_> = (0..rayon::current_num_threads()).map(|_| scope.spawn(serve)).collect();
        threads.into_iter().map(|it| it.join().ok().context("a thread has failed")?).collect::<anyhow::Result<Vec<_>>>()
    })?;
    let mut results: Vec<_> = shares.into_iter().flatten().collect();
    results.sort_by_key(|&(at, _)| at);
    Ok(results.into_iter().map(|(_, result)| result).collect())
}
