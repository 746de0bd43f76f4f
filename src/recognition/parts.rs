//! The results of shards, and how they are joined.

use std::path::PathBuf;

use anyhow::{Context, ensure};
use plansight_model::input;
use serde::{Deserialize, Serialize};

use super::{Recognition, Summary};
use crate::shard::Shard;

/// Of the output of one shard.
const MOST_MIB: u64 = 1024;

#[derive(Serialize, Deserialize)]
pub struct Part {
    pub shard: Shard,
    /// How many the whole job has; likewise its functions.
    pub files: usize,
    pub all_functions: usize,
    #[serde(flatten)]
    pub recognition: Recognition,
}

/// With the number of files. The parts may be named in any order, and must all be there.
pub fn merge(paths: &[PathBuf]) -> anyhow::Result<(Recognition, usize)> {
    let read = |path: &PathBuf| {
        let bytes = input::read(path, MOST_MIB).with_context(|| format!("{}: cannot be read", path.display()))?;
        let part = serde_json::from_slice::<Part>(&bytes);
        Ok((
            part.with_context(|| format!("{}: this is not the whole output of `recognize --shard`", path.display()))?,
            path.clone(),
        ))
    };
    let mut parts = paths.iter().map(read).collect::<anyhow::Result<Vec<_>>>()?;
    parts.sort_by_key(|(part, _)| part.shard);
    let job = |it: &Part| (it.shard.count, it.files, it.all_functions, it.recognition.summary.library_plans);
    let first @ (count, files, _, library_plans) =
        parts.first().map(|(it, _)| job(it)).context("name the shards' outputs")?;
    let mut whole = Recognition { summary: Summary { library_plans, ..Summary::default() }, ..Recognition::default() };
    let mut wanted = 1..=count;
    for (part, path) in parts {
        let (path, number) = (path.display(), part.shard.number);
        ensure!(
            job(&part) == first,
            "{path}: this shard is of another job; run them all with the same files and options"
        );
        let next = wanted
            .next()
            .filter(|&it| it <= number)
            .with_context(|| format!("{path}: shard {number}/{count} is named twice"))?;
        ensure!(next == number, "shard {next}/{count} is missing");
        whole.functions.extend(part.recognition.functions);
        whole.unparsed.extend(part.recognition.unparsed);
        whole.crashed.extend(part.recognition.crashed);
        whole.summary.add(&part.recognition.summary);
    }
    wanted.next().map_or(Ok((whole, files)), |next| anyhow::bail!("shard {next}/{count} is missing"))
}

impl Summary {
    fn add(&mut self, other: &Self) {
        self.functions += other.functions;
        self.unparsed += other.unparsed;
        self.crashed += other.crashed;
        self.partly_read += other.partly_read;
        self.partial += other.partial;
        self.plans += other.plans;
        self.loops += other.loops;
        self.loops_explained += other.loops_explained;
        self.chunks_queried += other.chunks_queried;
        self.plans_tried += other.plans_tried;
    }
}
