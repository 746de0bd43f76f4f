//! What the program's board is told of a function's own: its chunks, plans and near misses, in terms of source text.

use std::sync::Arc;

use plansight_blackboard::Board;
use plansight_comparison::Slip;
use plansight_evidence::Weighed;
use plansight_library::Library;
use plansight_model::chunk::{Chunk, Cut};
use plansight_model::near_miss::Patch;
use plansight_model::normal::{Function, StmtId, StmtKind};
use plansight_model::ranking::{ChunkSummary, PlanSummary, Suspect};
use plansight_model::source::{SourceFile, Span};
use plansight_model::spectra::Routine;
use plansight_model::syntax::Definition;
use plansight_parser::Project;
use plansight_repair::Remedy;
use rayon::prelude::*;

use crate::checking::{Finding, Replacement, check};
use crate::plans::Catalogue;
use crate::recognition::{Recogniser, contained, reported};

/// Runs the boards of the suspect functions. Near misses are evidence, so a formula's ranking gets none.
pub fn give(board: &mut Board, files: &[Arc<SourceFile>], project: &Project, catalogue: &Catalogue) {
    let suspects = board.all::<Suspect>().map(|(_, Suspect(routine))| {
        let file = files.iter().position(|file| Arc::ptr_eq(file, &routine.file));
        let mut definitions = file.into_iter().flat_map(|file| project.definitions(file));
        let last_byte = routine.span.end as usize - 1;
        (routine.clone(), definitions.find(|it| it.name == routine.name && it.span.range().contains(&last_byte)))
    });
    let (suspects, recogniser): (Vec<_>, _) = (suspects.collect(), Recogniser::new(project, &catalogue.library));
    let summarise = |(routine, it): &(_, Option<_>)| of(routine, it.as_ref(), &recogniser, &catalogue.library);
    let is_weighed = board.first::<Weighed>().is_some();
    let checked: Vec<_> = suspects.iter().filter_map(|(_, it)| it.as_ref()).filter(|_| is_weighed).collect();
    let (summaries, findings) = rayon::join(
        || suspects.par_iter().flat_map_iter(summarise).collect::<Vec<_>>(),
        || if checked.is_empty() { Vec::new() } else { check(project, catalogue, &checked, || ()).findings },
    );
    for Finding { file, function, line, plan, message, difference, edit, source, .. } in findings {
        let edit =
            edit.into_iter().map(|Replacement { start, end, text, .. }| Patch { span: Span { start, end }, text });
        let reason = format!("That makes it the plan {plan}. {message}");
        board.give(Remedy { path: source.path.clone(), edit: edit.collect(), reason });
        let sentence = format!("Line {line} is a near miss of {plan}: {difference}. {message}");
        let own = suspects.iter().find(|(it, _)| it.name == function && it.file.path.display().to_string() == file);
        own.into_iter()
            .for_each(|(it, _)| _ = board.give(Slip { routine: it.clone(), line, sentence: sentence.clone() }));
    }
    summaries.into_iter().for_each(|summary| _ = board.give(summary));
}

/// The function's plans, the chunks of its first cut, and last the whole of it, which is all there is where its board
/// fails.
fn of(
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
