//! Combines all the clues into one ranking.
//!
//! A statement's evidence is the sum of its clues' strengths, each times the weight of its signal. Its share of the
//! exponentials of those sums is the chance that it holds the fault.

use plansight_blackboard::{Bid, Board, Kind, KnowledgeSource, News, Posts};
use plansight_evidence::{Clue, Signal, Weighed};
use plansight_model::ranking::{RankedStatement, Ranking, Suspect};
use plansight_model::spectra::{Spectra, StatementId};

use crate::statements::{counts, in_order, suspects};

/// Fitted by `tools/fit_weights.py`.
fn weight(signal: Signal) -> f64 {
    match signal {
        Signal::Coverage => 1.5,
        Signal::Failing => 0.6,
        Signal::Input => -1.0,
        Signal::BestChange => 2.4,
        Signal::SmallEdit => 2.0,
        Signal::Closer => 1.5,
        Signal::HarmlessFix => 0.8,
        Signal::Cure => 1.0,
        Signal::WrongByte => 2.5,
        Signal::EndsShort => 0.1,
        Signal::NearMiss => 1.2,
        // `Changed` is not fitted. It is taken to say what a reference says.
        Signal::Differs | Signal::Changed => 4.8,
        // These explain a failure, but have not been found to rank any better.
        Signal::OtherPlan | Signal::State | Signal::Origin | Signal::Unset | Signal::Sanitizer | Signal::Crash => 0.0,
    }
}

/// It is run when all the clues are in.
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
        let clues = Clue::strongest(board).map(|(_, clue)| (clue.statement, clue.signal, clue.strength));
        let weighed = Ranking { statements: weigh(spectra, &spectra.failing_tests(), clues), ..*ranking };

        let leaders = weighed.statements.iter().take_while(|it| it.rank == 1).map(|it| it.statement);
        let leaders: Vec<_> = leaders.collect();
        let decisive = Clue::strongest(board).filter(|(_, clue)| leaders.binary_search(&clue.statement).is_ok());
        let basis: Vec<_> = [first.any()].into_iter().chain(decisive.map(|(id, _)| id.any())).collect();
        let suspects = suspects(spectra, &weighed);
        let weighed = posts.post(weighed, &basis);
        posts.post(Weighed(weighed), &[weighed.any()]);
        for routine in suspects {
            posts.post(Suspect(routine), &[weighed.any()]);
        }
    }
}

/// Ranks the statements for some of the failing tests.
pub fn weigh(
    spectra: &Spectra,
    tests: &[usize],
    clues: impl Iterator<Item = (StatementId, Signal, f64)>,
) -> Vec<RankedStatement> {
    let mut evidence = vec![0.0; spectra.statements.len()];
    let mut is_ranked: Vec<_> = spectra.statements.iter().map(|it| it.is_executable).collect();
    for (statement, signal, strength) in clues {
        evidence[statement.index()] += weight(signal) * strength;
        is_ranked[statement.index()] |= !signal.is_background();
    }
    let ranked = spectra.statements.indices().zip(counts(spectra, tests)).filter(|(id, _)| is_ranked[id.index()]);
    let with_odds = ranked.map(|(statement, counts)| {
        // A statement that no failing test runs has no chance.
        let score = if counts.ef > 0 { evidence[statement.index()].exp() } else { 0.0 };
        RankedStatement { statement, rank: 0, score, failing: counts.ef, passing: counts.ep }
    });
    let with_odds: Vec<_> = with_odds.collect();
    let total = with_odds.iter().map(|it| it.score).sum::<f64>().max(f64::MIN_POSITIVE);
    in_order(with_odds.into_iter().map(|it| (0, RankedStatement { score: it.score / total, ..it })).collect())
}
