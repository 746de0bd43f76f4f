//! Blames what has changed of late.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use plansight_blackboard::{Bid, Board, Fact, Kind, KnowledgeSource, News, Posts};
use plansight_evidence::{Afterwards, Clue, Signal};
use plansight_model::spectra::Spectra;
use rustc_hash::FxHashMap;

/// Given: the lines that differ from a revision. Where some were only taken out, it has those on either side.
pub struct Changes {
    pub revision: String,
    /// By the paths that the program's files have.
    pub lines: FxHashMap<PathBuf, Vec<RangeInclusive<u32>>>,
}

pub struct Historian;

impl KnowledgeSource for Historian {
    fn name(&self) -> &'static str {
        "historian"
    }

    fn wakes_on(&self) -> Vec<Kind> {
        vec![Kind::of::<Changes>()]
    }

    fn bid(&self, board: &Board, _: News) -> Option<Bid> {
        Some(Afterwards::Reading.bid(board.first::<Spectra>()?.1.statements.len() as u64))
    }

    fn run(&self, board: &Board, _: News, posts: &mut Posts) {
        let (Some((_, spectra)), Some((id, Changes { revision, lines }))) =
            (board.first::<Spectra>(), board.first::<Changes>())
        else {
            return;
        };
        for (statement, it) in spectra.statements.iter_enumerated() {
            let mut changed = lines.get(&it.routine.file.path).into_iter().flatten();
            if let Some(line) = changed.find_map(|changed| it.lines().find(|line| changed.contains(line))) {
                let sentence = Some(format!("The code at line {line} has changed since {revision}."));
                posts.post(Clue::new(statement, Signal::Changed, 1.0, sentence), &[id.any()]);
            }
        }
    }
}

impl Fact for Changes {
    fn describe(&self, _: &Board) -> String {
        format!("{} files have changed since {}", self.lines.len(), self.revision)
    }
}
