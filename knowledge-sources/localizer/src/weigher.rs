//! Combines all the clues into one ranking.
//!
//! A statement's evidence is the sum of its clues' strengths, each times the weight of its signal. Its share of the
//! exponentials of those sums is the chance that it holds the fault.

use std::collections::BTreeMap;
use std::sync::Arc;

use plansight_blackboard::{Bid, Board, Kind, KnowledgeSource, News, Posts};
use plansight_evidence::{Afterwards, Clue, Shortlist, Signal, Trails, Weighed};
use plansight_model::ranking::{RankedStatement, Ranking, Suspect};
use plansight_model::spectra::{Spectra, Statement, StatementId};

use crate::statements::{counts, in_order, suspects};
use crate::weights::{POWER_OF_A_STATEMENT, POWER_OF_ITS_FUNCTION, Subject};

/// It bids less than the sources that read trails, and more than any that runs a test.
pub struct Shortlister;

impl KnowledgeSource for Shortlister {
    fn name(&self) -> &'static str {
        "shortlister"
    }

    fn wakes_on(&self) -> Vec<Kind> {
        vec![Kind::of::<Trails>()]
    }

    fn bid(&self, board: &Board, _: News) -> Option<Bid> {
        Bid::each(board.all::<Clue>().count(), 0.01, 1)
    }

    fn run(&self, board: &Board, _: News, posts: &mut Posts) {
        let Some((first, ranking)) = board.first::<Ranking>() else { return };
        let run = weigh_all(board, &board[ranking.spectra]).into_iter().filter(|it| it.failing > 0);
        posts.post(Shortlist(run.map(|it| it.statement).collect()), &[first.any()]);
    }
}

pub struct Weigher;

impl KnowledgeSource for Weigher {
    fn name(&self) -> &'static str {
        "weigher"
    }

    fn wakes_on(&self) -> Vec<Kind> {
        vec![Kind::of::<Clue>()]
    }

    fn bid(&self, board: &Board, _: News) -> Option<Bid> {
        Some(Afterwards::Weighing.bid(board.all::<Clue>().count() as u64))
    }

    fn run(&self, board: &Board, _: News, posts: &mut Posts) {
        let Some((first, ranking)) = board.first::<Ranking>() else { return };
        let spectra = &board[ranking.spectra];
        let weighed = Ranking { statements: weigh_all(board, spectra), ..*ranking };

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

fn weigh_all(board: &Board, spectra: &Spectra) -> Vec<RankedStatement> {
    let clues = Clue::strongest(board).map(|(_, clue)| (clue.statement, clue.signal, clue.strength));
    weigh(spectra, &spectra.failing_tests(), clues, Subject::of(board))
}

/// Ranks the statements for some of the failing tests.
pub fn weigh(
    spectra: &Spectra,
    tests: &[usize],
    clues: impl Iterator<Item = (StatementId, Signal, f64)>,
    subject: Subject,
) -> Vec<RankedStatement> {
    let [mut evidence, mut of_running] = [(); 2].map(|()| vec![0.0; spectra.statements.len()]);
    let mut is_ranked: Vec<_> = spectra.statements.iter().map(|it| it.is_executable).collect();
    for (statement, signal, strength) in clues {
        let sums = if signal.is_of_running() { &mut of_running } else { &mut evidence };
        sums[statement.index()] += subject.weight(signal) * strength;
        is_ranked[statement.index()] |= !signal.is_background();
    }
    let ranked = spectra.statements.indices().zip(counts(spectra, tests)).filter(|(id, _)| is_ranked[id.index()]);
    let with_odds = ranked.map(|(statement, counts)| {
        // A statement that no failing test runs has no chance.
        let running = stand_ins(spectra, statement).map(|it| of_running[it.index()]).fold(0.0, f64::max);
        let score = if counts.ef > 0 { (evidence[statement.index()] + running).exp() } else { 0.0 };
        RankedStatement { statement, rank: 0, score, failing: counts.ef, passing: counts.ep }
    });
    let mut with_odds: Vec<_> = with_odds.collect();
    if subject == Subject::Project {
        lean_to_functions(spectra, &mut with_odds);
    }
    let total = with_odds.iter().map(|it| it.score).sum::<f64>().max(f64::MIN_POSITIVE);
    in_order(with_odds.into_iter().map(|it| (0, RankedStatement { score: it.score / total, ..it })).collect())
}

/// Missing code casts a little suspicion on many statements of its function, and none may stand out.
fn lean_to_functions(spectra: &Spectra, statements: &mut [RankedStatement]) {
    let function = |it: &RankedStatement| Arc::as_ptr(&spectra.statements[it.statement].routine);
    let mut totals = BTreeMap::<_, f64>::new();
    statements.iter().for_each(|it| *totals.entry(function(it)).or_default() += it.score);
    for it in statements {
        it.score = it.score.powf(POWER_OF_A_STATEMENT) * totals[&function(it)].powf(POWER_OF_ITS_FUNCTION);
    }
}

/// The statements whose running counts for one. A declaration never runs, so those of its function stand in for it, and
/// for a constant those that name it.
fn stand_ins(spectra: &Spectra, id: StatementId) -> impl Iterator<Item = StatementId> {
    let Statement { routine: own, span, is_executable } = &spectra.statements[id];
    let names = |it: &Statement| *span == own.span && it.routine.file.text(it.span).contains(&*own.name);
    let others = spectra.statements.iter_enumerated().take(if *is_executable { 0 } else { spectra.executable() });
    others.filter(move |(_, it)| Arc::ptr_eq(&it.routine, own) || names(it)).map(|(id, _)| id).chain([id])
}
