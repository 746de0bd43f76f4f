//! Combines all the clues into one ranking.
//!
//! A statement's evidence is the sum of its clues' strengths, each times the weight of its signal. Its share of the
//! exponentials of those sums is the chance that it holds the fault.

use plansight_blackboard::{Bid, Board, Kind, KnowledgeSource, News, Posts};
use plansight_evidence::{Clue, Signal, Weighed};
use plansight_model::ranking::{RankedStatement, Ranking, Suspect, Technique};

use crate::formulas::Counts;
use crate::statements::{in_order, suspects};

/// Fitted by `tools/fit_weights.py`.
fn weight(signal: Signal) -> f64 {
    match signal {
        Signal::Coverage => 2.9,
        Signal::Failing => 1.5,
        Signal::Closer => 3.4,
        Signal::SmallEdit => 4.9,
        Signal::HarmlessFix => 1.7,
        Signal::WrongByte => 2.6,
        Signal::EndsShort => 2.6,
        // It explains a failure, but has not been found to rank any better.
        Signal::Crash => 0.0,
    }
}

/// It is run once, when all the clues are in.
pub struct Weigher;

impl KnowledgeSource for Weigher {
    fn name(&self) -> &'static str {
        "weigher"
    }

    fn wakes_on(&self) -> Vec<Kind> {
        vec![Kind::of::<Clue>()]
    }

    fn bid(&self, board: &Board, _: News) -> Option<Bid> {
        Bid::each(board.all::<Clue>().count(), 1.0, 1)
    }

    fn run(&self, board: &Board, _: News, posts: &mut Posts) {
        let Some((first, ranking)) = board.first::<Ranking>() else { return };
        let spectra = &board[ranking.spectra];
        let mut evidence = vec![0.0; spectra.statements.len()];
        for (_, clue) in board.all::<Clue>() {
            evidence[clue.statement.index()] += weight(clue.signal) * clue.strength;
        }
        // A statement that no failing test runs has no chance.
        let odds = |it: &RankedStatement| if it.failing > 0 { evidence[it.statement.index()].exp() } else { 0.0 };
        let total: f64 = ranking.statements.iter().map(odds).sum();
        let scored = ranking.statements.iter().map(|it| (0, RankedStatement { score: odds(it) / total, ..*it }));
        let weighed = Ranking { statements: in_order(scored.collect()), ..*ranking };

        let leaders = weighed.statements.iter().take_while(|it| it.rank == 1).map(|it| it.statement);
        let leaders: Vec<_> = leaders.collect();
        let decisive = board.all::<Clue>().filter(|(_, clue)| leaders.binary_search(&clue.statement).is_ok());
        let basis: Vec<_> = [first.any()].into_iter().chain(decisive.map(|(id, _)| id.any())).collect();
        let suspects = suspects(spectra, &weighed);
        let weighed = posts.post(weighed, &basis);
        posts.post(Weighed(weighed), &[weighed.any()]);
        for routine in suspects {
            posts.post(Suspect(routine), &[weighed.any()]);
        }
    }
}

/// What the spectra say against each statement that a failing test runs.
pub fn spectral_clues(ranking: &Ranking, failed: u32, passed: u32) -> Vec<Clue> {
    let clues = ranking.statements.iter().filter(|it| it.failing > 0).flat_map(|it| {
        let counts = Counts { ef: it.failing, ep: it.passing, nf: failed - it.failing, np: passed - it.passing };
        [
            (Signal::Coverage, counts.score(Technique::Ochiai)),
            (Signal::Failing, f64::from(it.failing) / f64::from(failed)),
        ]
        .map(|(signal, strength)| Clue { statement: it.statement, signal, strength, sentence: None })
    });
    clues.collect()
}
