//! What the program's board is told of a function's own: its chunks and plans, in terms of source text.

use std::sync::Arc;

use plansight_blackboard::Board;
use plansight_library::Library;
use plansight_model::chunk::{Chunk, Cut};
use plansight_model::normal::{Function, StmtId, StmtKind};
use plansight_model::ranking::{ChunkSummary, PlanSummary};
use plansight_model::spectra::Routine;
use plansight_model::syntax::Definition;

use crate::recognition::{Recogniser, contained, reported};

/// The function's plans, the chunks of its first cut, and last the whole of it, which is all there is where its board
/// fails.
pub fn of(
    routine: &Arc<Routine>,
    definition: Option<&Definition>,
    recogniser: &Recogniser,
    library: &Library,
) -> Vec<ChunkSummary> {
    let read = |definition| contained(|| summarise(routine, &recogniser.board(definition).0, library)).ok();
    let mut summaries = definition.and_then(read).unwrap_or_default();
    let spans = vec![routine.span];
    summaries.push(ChunkSummary {
        routine: routine.clone(),
        spans,
        inputs: Vec::new(),
        outputs: Vec::new(),
        plan: None,
    });
    summaries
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
