//! Ranks the chunks of the suspect functions.
//!
//! Chunks nest, so each statement speaks for one of those that hold it: the tightest that has a plan, or else the
//! tightest. A chunk ranks by the most suspicious statement that speaks for it, and the tighter chunk wins a tie.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use plansight_blackboard::{Bid, Board, Id, Kind, KnowledgeSource, News, Posts};
use plansight_evidence::{Afterwards, Clue, Weighed};
use plansight_model::ranking::{ChunkSummary, RankedChunk, RankedStatement, Ranking, Reason};
use plansight_model::source::Span;
use plansight_model::spectra::{Places, Routine, Spectra, StatementId};

use crate::{ranks, reasons};

/// Nobody reads further, and each costs a pass over the tests.
const MAX_CHUNKS: usize = 50;

pub struct Explainer;

/// A chunk among the statements that were counted.
struct Placed<'a> {
    id: Id<ChunkSummary>,
    summary: &'a ChunkSummary,
    /// From its first statement to its last.
    extent: Span,
    /// Each statement, with how many of its parts the chunk holds. A `for` header has three, say.
    members: BTreeMap<StatementId, usize>,
}

impl KnowledgeSource for Explainer {
    fn name(&self) -> &'static str {
        "explainer"
    }

    fn wakes_on(&self) -> Vec<Kind> {
        vec![Kind::of::<ChunkSummary>()]
    }

    fn bid(&self, board: &Board, news: News) -> Option<Bid> {
        board.first::<Ranking>().map(|_| Afterwards::Telling.bid(10 * news.count::<ChunkSummary>() as u64))
    }

    fn run(&self, board: &Board, news: News, posts: &mut Posts) {
        let Some((ranking_id, ranking)) = board.all::<Ranking>().next_back() else { return };
        let spectra = &board[ranking.spectra];
        let summaries: Vec<_> = news.of::<ChunkSummary>().collect();
        let functions = summaries.chunk_by(|(_, a), (_, b)| Arc::ptr_eq(&a.routine, &b.routine));
        let places = Places::new(&spectra.statements);
        let placed: Vec<_> = functions.flat_map(|summaries| place(spectra, &places, summaries)).collect();

        let mut chunks = worst_statements(spectra, ranking, &placed);
        let key = |(chunk, worst): &(&Placed, Vec<RankedStatement>)| (worst[0].rank, chunk.members.len());
        chunks.sort_by_key(|it| (key(it), it.1[0].statement));
        chunks.truncate(MAX_CHUNKS);
        let clues: Vec<_> = Clue::strongest(board).collect();
        let ranks = ranks(&chunks, |a, b| key(a) == key(b));
        for ((chunk, worst), rank) in chunks.into_iter().zip(ranks) {
            let texts = reasons::against(&worst, ranking, spectra, &board[spectra.suite]);
            let mut reasons: Vec<_> = texts.into_iter().map(|text| (text, ranking.spectra.any())).collect();
            if let Some((weighed, _)) = board.all::<Weighed>().next_back() {
                reasons.extend(reasons::from_clues(&worst, &clues));
                reasons.push((reasons::sureness(&worst, spectra), weighed.any()));
            }
            let ranked = RankedChunk { chunk: chunk.id, rank, members: chunk.members.keys().copied().collect(), worst };
            let chunk = posts.post(ranked, &[ranking_id.any(), chunk.id.any()]);
            for (text, basis) in reasons {
                posts.post(Reason { chunk, text }, &[chunk.any(), basis]);
            }
        }
    }
}

/// Finds the statements of one function's chunks.
fn place<'a>(
    spectra: &Spectra,
    places: &Places,
    summaries: &[(Id<ChunkSummary>, &'a ChunkSummary)],
) -> Vec<Placed<'a>> {
    let own = spectra.statements.iter_enumerated().filter(|(_, it)| Arc::ptr_eq(&it.routine, &summaries[0].1.routine));
    let own: Vec<_> = own.map(|(id, _)| id).collect();
    let statement_at = |start| places.holding(&summaries[0].1.routine.file, Span { start, end: start + 1 });
    let place_one = |&(id, summary): &(_, &'a ChunkSummary)| {
        let mut members = BTreeMap::new();
        // The whole function holds every statement, but claims none while another chunk does.
        if summary.spans == [summary.routine.span] {
            members.extend(own.iter().map(|&statement| (statement, 0)));
        }
        for statement in summary.spans.iter().filter_map(|span| statement_at(span.start)) {
            *members.entry(statement).or_default() += 1;
        }
        Some(Placed { id, summary, extent: summary.spans.iter().copied().reduce(Span::join)?, members })
    };
    summaries.iter().filter_map(place_one).collect()
}

/// Each chunk that a suspicious statement speaks for, with the most suspicious of those.
fn worst_statements<'a>(
    spectra: &Spectra,
    ranking: &Ranking,
    placed: &'a [Placed<'a>],
) -> Vec<(&'a Placed<'a>, Vec<RankedStatement>)> {
    let mut homes = vec![None; spectra.statements.len()];
    for (index, chunk) in placed.iter().enumerate() {
        for (&statement, &parts) in chunk.members.iter().filter(|&(_, &parts)| parts > 0) {
            let claim = (chunk.summary.plan.is_none(), Reverse(parts), chunk.members.len(), index);
            let home = &mut homes[statement.index()];
            *home = Some(home.map_or(claim, |other| claim.min(other)));
        }
    }
    // The normal form has no statement for some, such as the `break` of a `case`.
    let tightest_around = |routine: &Arc<Routine>, span| {
        let holds = |it: &Placed| Arc::ptr_eq(&it.summary.routine, routine) && it.extent.contains(span);
        (0..placed.len()).filter(|&index| holds(&placed[index])).min_by_key(|&index| placed[index].members.len())
    };

    let mut worst: BTreeMap<usize, Vec<RankedStatement>> = BTreeMap::new();
    // Past the first statement whose function was not looked into, a list of chunks would have gaps.
    let mut last_rank = u32::MAX;
    for ranked in ranking.statements.iter().filter(|it| it.failing > 0) {
        if ranked.rank > last_rank {
            break;
        }
        let statement = &spectra.statements[ranked.statement];
        let home = homes[ranked.statement.index()].map(|(.., index)| index);
        match home.or_else(|| tightest_around(&statement.routine, statement.span)) {
            Some(index) => {
                let tied = worst.entry(index).or_default();
                if tied.first().is_none_or(|first| first.rank == ranked.rank) {
                    tied.push(*ranked);
                }
            }
            None => last_rank = ranked.rank,
        }
        if worst.len() >= MAX_CHUNKS {
            last_rank = ranked.rank;
        }
    }
    worst.into_iter().map(|(index, tied)| (&placed[index], tied)).collect()
}
