//! Measures each technique against a fault whose place is known.

use std::collections::BTreeSet;
use std::path::PathBuf;

use plansight_blackboard::{Bid, Board, Fact, Kind, KnowledgeSource, News, Posts};
use plansight_evidence::Afterwards;
use plansight_evidence::Weighed;
use plansight_model::ranking::{Ranking, Technique};
use plansight_model::spectra::{Caveat, Spectra, StatementId};
use plansight_model::testing::Obstacle;

use crate::statements::rank;

/// Given: a line that holds the fault.
#[derive(Clone, Debug)]
pub struct KnownFault {
    pub file: PathBuf,
    pub line: u32,
}

/// The statements that hold the known faults.
#[derive(Debug)]
pub struct Faulty(pub BTreeSet<StatementId>);

/// How many statements must be read to reach a known fault, with ties in the best order and the worst, and on average.
#[derive(Clone, Copy, Debug)]
pub struct Standing {
    /// `None` for the ranking that weighs all the evidence.
    pub technique: Option<Technique>,
    pub best: u32,
    pub average: f64,
    pub worst: u32,
}

pub struct Examiner;

impl KnowledgeSource for Examiner {
    fn name(&self) -> &'static str {
        "examiner"
    }

    fn wakes_on(&self) -> Vec<Kind> {
        vec![Kind::of::<KnownFault>()]
    }

    fn bid(&self, board: &Board, _: News) -> Option<Bid> {
        let runs = board[board.first::<Ranking>()?.1.spectra].runs.len();
        Some(Afterwards::Telling.bid((runs * Technique::ALL.len()) as u64))
    }

    fn run(&self, board: &Board, news: News, posts: &mut Posts) {
        let Some((id, spectra)) = board.first::<Spectra>() else { return };
        let mut basis = vec![id.any()];
        let (mut faulty, mut missed) = (BTreeSet::new(), Vec::new());
        for (given, fault) in news.of::<KnownFault>() {
            let statements = fault.statements(spectra);
            if statements.is_empty() {
                missed.push(fault.to_string());
            }
            faulty.extend(statements);
            basis.push(given.any());
        }
        if !missed.is_empty() {
            let problem = format!("--known-fault: no statement is ranked at {}", missed.join(", "));
            if faulty.is_empty() {
                posts.post(Obstacle(problem + "; name a line that has one"), &basis);
                return;
            }
            posts.post(Caveat(problem), &basis);
        }
        let weighed =
            board.all::<Weighed>().next_back().map(|(_, &Weighed(ranking))| standing(None, &board[ranking], &faulty));
        let alone = Technique::ALL.map(|it| standing(Some(it), &rank(id, spectra, it), &faulty));
        for standing in weighed.into_iter().chain(alone).flatten() {
            posts.post(standing, &basis);
        }
        posts.post(Faulty(faulty), &basis);
    }
}

impl KnownFault {
    /// Those that begin on its line, or else those that go on to it.
    fn statements(&self, spectra: &Spectra) -> Vec<StatementId> {
        let Ok(file) = self.file.canonicalize() else { return Vec::new() };
        let around = spectra.statements.iter_enumerated().filter(|(_, it)| {
            it.lines().contains(&self.line) && it.routine.file.path.canonicalize().is_ok_and(|path| path == file)
        });
        let (beginning, going_on): (Vec<_>, Vec<_>) = around.partition(|(_, it)| *it.lines().start() == self.line);
        if beginning.is_empty() { going_on } else { beginning }.into_iter().map(|(id, _)| id).collect()
    }
}

fn standing(technique: Option<Technique>, ranking: &Ranking, faulty: &BTreeSet<StatementId>) -> Option<Standing> {
    let best = ranking.statements.iter().find(|it| faulty.contains(&it.statement))?.rank;
    let tied = ranking.statements.iter().filter(|it| it.rank == best);
    let (hits, tied) = (tied.clone().filter(|it| faulty.contains(&it.statement)).count() as u32, tied.count() as u32);
    let average = f64::from(best - 1) + f64::from(tied + 1) / f64::from(hits + 1);
    Some(Standing { technique, best, average, worst: best + tied - hits })
}

impl std::fmt::Display for KnownFault {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}:{}", self.file.display(), self.line)
    }
}

impl Fact for KnownFault {
    fn describe(&self, _: &Board) -> String {
        format!("known fault at {self}")
    }
}

impl Fact for Faulty {
    fn describe(&self, _: &Board) -> String {
        format!("{} statements are known to be faulty", self.0.len())
    }
}

impl Fact for Standing {
    fn describe(&self, _: &Board) -> String {
        let name = self.technique.map_or("all the evidence", Technique::name);
        format!("by {name}, the fault is among statements {} to {}", self.best, self.worst)
    }
}
