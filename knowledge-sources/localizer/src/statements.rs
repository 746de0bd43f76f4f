//! Ranks statements, and picks the functions that deserve a closer look.

use std::sync::Arc;

use plansight_blackboard::{Bid, Board, Id, Kind, KnowledgeSource, News, Posts};
use plansight_model::ranking::{RankedStatement, Ranking, Suspect, Technique};
use plansight_model::spectra::{Caveat, Routine, Spectra};
use plansight_model::testing::Obstacle;

use crate::formulas::Counts;
use crate::weights::Subject;
use crate::{background, ranks};

/// A function is a suspect if it holds a statement of this rank or better.
const SUSPECT_RANK: u32 = 10;
const MAX_SUSPECTS: usize = 16;

/// Equal scores can come out a rounding error apart.
const RELATIVE_ERROR: f64 = 1e-13;

pub struct Localizer;

impl KnowledgeSource for Localizer {
    fn name(&self) -> &'static str {
        "localizer"
    }

    fn wakes_on(&self) -> Vec<Kind> {
        vec![Kind::of::<Spectra>()]
    }

    fn bid(&self, _: &Board, news: News) -> Option<Bid> {
        Bid::each(news.of::<Spectra>().map(|(_, spectra)| spectra.runs.len().max(1)).sum(), 1.0, 1)
    }

    fn run(&self, board: &Board, news: News, posts: &mut Posts) {
        let chosen = board.first::<Technique>();
        let technique = chosen.map(|(_, &technique)| technique).unwrap_or_default();
        for (id, spectra) in news.of::<Spectra>() {
            if let Some(cause) = obstacle(board, spectra) {
                posts.post(Obstacle(cause), &[id.any()]);
                continue;
            }
            if spectra.passed() == 0 && chosen.is_some() {
                let caveat =
                    "no test passes, so the ranking shows only what the failing tests run; add one that passes";
                posts.post(Caveat(caveat.into()), &[id.any()]);
            }
            let ranking = rank(id, spectra, technique);
            let Some((chosen, _)) = chosen else {
                let subject = Subject::of(board);
                let mut clues = background::of_coverage(spectra, &spectra.failing_tests(), subject);
                clues.extend(match subject {
                    Subject::Program => background::of_input(board, spectra),
                    Subject::Project => background::of_size(spectra, &ranking),
                });
                let ranking = posts.post(ranking, &[id.any()]);
                clues.into_iter().for_each(|clue| _ = posts.post(clue, &[ranking.any()]));
                continue;
            };
            let suspects = suspects(spectra, &ranking);
            let ranking = posts.post(ranking, &[id.any(), chosen.any()]);
            for routine in suspects {
                posts.post(Suspect(routine), &[ranking.any()]);
            }
        }
    }
}

fn obstacle(board: &Board, spectra: &Spectra) -> Option<String> {
    let mut failing = spectra.runs.iter().zip(&board[spectra.suite].tests).filter(|(run, _)| run.failure.is_some());
    let Some((first, test)) = failing.clone().next() else {
        let passing = match spectra.runs.len() {
            1 => "the only test passes".into(),
            all => format!("all {all} tests pass"),
        };
        return Some(format!("no test fails, so there is no fault to locate ({passing}); add a test that shows it"));
    };
    let failure = first.failure.as_ref()?;
    failing.all(|(run, _)| run.covered.is_clear()).then(|| {
        format!(
            "no failing test runs any statement of these files (test {} {failure}); name the files that hold the \
             program's code, and check that its local arrays fit on the stack",
            test.name
        )
    })
}

/// For each statement, over the passing tests and some of the failing ones.
pub fn counts(spectra: &Spectra, failing: &[usize]) -> Vec<Counts> {
    let (nf, np) = (failing.len() as u32, spectra.passed() as u32);
    let mut counts = vec![Counts { ef: 0, ep: 0, nf, np }; spectra.statements.len()];
    let passing = spectra.runs.iter().filter(|run| run.failure.is_none());
    for run in failing.iter().map(|&test| &spectra.runs[test]).chain(passing) {
        for statement in run.covered.ones() {
            let Counts { ef, ep, nf, np } = &mut counts[statement];
            let (executed, not_executed) = if run.failure.is_some() { (ef, nf) } else { (ep, np) };
            *executed += 1;
            *not_executed -= 1;
        }
    }
    counts
}

pub fn rank(id: Id<Spectra>, spectra: &Spectra, technique: Technique) -> Ranking {
    let counted = spectra.statements.indices().zip(counts(spectra, &spectra.failing_tests()));
    let scored = counted.take(spectra.executable()).map(|(statement, counts)| {
        let score = counts.score(technique);
        (counts.group(technique), RankedStatement { statement, rank: 0, score, failing: counts.ef, passing: counts.ep })
    });
    Ranking { spectra: id, technique, statements: in_order(scored.collect()) }
}

/// Gives statements their ranks: by the group that comes with each, and then by score.
pub fn in_order(mut scored: Vec<(u32, RankedStatement)>) -> Vec<RankedStatement> {
    scored.sort_by(|(a_group, a), (b_group, b)| b_group.cmp(a_group).then(b.score.total_cmp(&a.score)));
    let ranks = ranks(&scored, |(a_group, a), (b_group, b)| a_group == b_group && is_same(a.score, b.score));
    let mut statements: Vec<_> =
        scored.into_iter().zip(ranks).map(|((_, it), rank)| RankedStatement { rank, ..it }).collect();
    statements.sort_by_key(|it| (it.rank, it.statement));
    statements
}

fn is_same(a: f64, b: f64) -> bool {
    a == b || (a - b).abs() <= RELATIVE_ERROR * a.abs().min(b.abs())
}

pub fn suspects(spectra: &Spectra, ranking: &Ranking) -> Vec<Arc<Routine>> {
    let mut suspects: Vec<Arc<Routine>> = Vec::new();
    for ranked in ranking.statements.iter().take_while(|it| it.rank <= SUSPECT_RANK).filter(|it| it.failing > 0) {
        let routine = &spectra.statements[ranked.statement].routine;
        if suspects.len() < MAX_SUSPECTS && !suspects.iter().any(|known| Arc::ptr_eq(known, routine)) {
            suspects.push(routine.clone());
        }
    }
    suspects
}
