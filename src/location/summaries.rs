//! What the program's board is told of a function's own: its chunks, plans and near misses, in terms of source text.

use std::sync::Arc;

use plansight_blackboard::Board;
use plansight_library::Library;
use plansight_localizer::Misfit;
use plansight_model::chunk::{Chunk, Cut};
use plansight_model::near_miss::NearMiss;
use plansight_model::normal::{Function, StmtId, StmtKind};
use plansight_model::ranking::{ChunkSummary, PlanSummary};
use plansight_model::spectra::Routine;
use plansight_model::syntax::Definition;

use crate::checking::Checker;
use crate::recognition::{Recogniser, contained, reported};

/// The function's plans, the chunks of its first cut, and last the whole of it, which is all there is where its board
/// fails. With a checker, its near misses too.
pub fn of(
    routine: &Arc<Routine>,
    definition: Option<&Definition>,
    recogniser: &Recogniser,
    checker: Option<&Checker>,
    library: &Library,
) -> (Vec<ChunkSummary>, Vec<Misfit>) {
    let read = |definition| {
        let (mut board, _) = recogniser.board(definition);
        let summaries = summarise(routine, &board, library);
        checker.inspect(|checker| checker.examine(&mut board));
        let misfits = board.all::<NearMiss>().map(|(_, miss)| Misfit { routine: routine.clone(), miss: miss.clone() });
        (summaries, misfits.collect())
    };
    let (mut summaries, misfits): (Vec<_>, _) =
        definition.and_then(|it| contained(|| read(it)).ok()).unwrap_or_default();
    let spans = vec![routine.span];
    summaries.push(ChunkSummary {
        routine: routine.clone(),
        spans,
        inputs: Vec::new(),
        outputs: Vec::new(),
        plan: None,
    });
    (summaries, misfits)
}

fn summarise(routine: &Arc<Routine>, board: &Board, library: &Library) -> Vec<ChunkSummary> {
    let Some((_, function)) = board.first::<Function>() else { return Vec::new() };
    let summary = |chunk: &Chunk, statements: &[StmtId], plan| {
        let statements = statements.iter().map(|&id| &function.statements[id]);
        ChunkSummary {
            routine: routine.clone(),
            spans: statements.filter(|it| !matches!(it.kind, StmtKind::Scope { .. })).map(|it| it.span).collect(),
            inputs: chunk.input_names(function),
            outputs: chunk.output_names(function),
            plan,
        }
    };
    let instances = reported(board, library).into_iter().map(|found| found.instance);
    let plans = instances.filter(|it| !library.plans[it.form.plan].header.trivial).map(|instance| {
        let sentence = library.plans[instance.form.plan].sentence(instance.form.form, &instance.roles);
        summary(
            &board[instance.chunk],
            &instance.statements,
            Some(PlanSummary { name: instance.name.clone(), sentence }),
        )
    });
    let chunks = board.all::<Chunk>().map(|(_, chunk)| chunk).filter(|chunk| chunk.cut == Cut::Smallest);
    // A step inside a helper has the place of the call, and names that mean nothing there.
    let chunks = chunks.filter(|chunk| chunk.members.iter().any(|&member| !function.statements[member].inlined));
    plans.chain(chunks.map(|chunk| summary(chunk, &chunk.members, None))).collect()
}
