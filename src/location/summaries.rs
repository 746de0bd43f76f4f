//! What the program's board is told of a function's own: its chunks, plans and near misses, in terms of source text.

use std::sync::Arc;

use plansight_blackboard::{Bid, Board, FactId, Kind, KnowledgeSource, News, Posts};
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

use super::Plans;
use crate::checking::{Checker, Finding, Replacement, findings};
use crate::recognition::{Recogniser, contained, reported};

/// About what recognition takes for each byte of a function.
const COST_OF_A_BYTE: u64 = 10;

/// Runs a board for each of the functions at the top of the first ranking that names any. What it finds is evidence for
/// the next.
pub struct Summariser<'a> {
    /// Those of the project, in its order.
    pub files: &'a [Arc<SourceFile>],
    pub project: &'a Project,
    pub plans: Plans<'a>,
}

impl KnowledgeSource for Summariser<'_> {
    fn name(&self) -> &'static str {
        "summariser"
    }

    fn wakes_on(&self) -> Vec<Kind> {
        vec![Kind::of::<Suspect>()]
    }

    fn bid(&self, board: &Board, news: News) -> Option<Bid> {
        let bytes: usize = news.of::<Suspect>().map(|(_, it)| it.0.span.range().len()).sum();
        board.first::<ChunkSummary>().is_none().then_some(Bid { value: 1.0, cost: COST_OF_A_BYTE * bytes as u64 })
    }

    fn run(&self, board: &Board, news: News, posts: &mut Posts) {
        let Some(catalogue) = (self.plans)() else { return };
        let (library, suspects) = (&catalogue.library, Vec::from_iter(news.of::<Suspect>()));
        let recogniser = Recogniser::new(self.project, library);
        // Near misses are evidence, so a formula's ranking gets none.
        let checker = board.first::<Weighed>().map(|_| Checker::new(catalogue));
        let study = |routine: &Arc<Routine>| {
            let definition = self.definition(routine)?;
            let mut own = contained(|| recogniser.board(&definition).0).ok()?;
            let summaries = contained(|| summarise(routine, &own, library)).unwrap_or_default();
            let examine = |checker: &Checker| {
                checker.examine(&mut own);
                findings(&definition, &own, library).0
            };
            Some((summaries, contained(|| checker.as_ref().map(examine)).ok().flatten().unwrap_or_default()))
        };
        let studies: Vec<_> = suspects.par_iter().map(|(_, it)| study(&it.0).unwrap_or_default()).collect();
        for ((id, Suspect(routine)), (summaries, findings)) in suspects.into_iter().zip(studies) {
            findings.into_iter().for_each(|finding| post_near_miss(routine, finding, posts, &[id.any()]));
            summaries.into_iter().chain([whole(routine)]).for_each(|summary| _ = posts.post(summary, &[id.any()]));
        }
    }
}

impl Summariser<'_> {
    fn definition(&self, routine: &Routine) -> Option<Definition> {
        let file = self.files.iter().position(|file| Arc::ptr_eq(file, &routine.file))?;
        let last_byte = routine.span.end as usize - 1;
        let mut definitions = self.project.definitions(file).into_iter();
        definitions.find(|it| it.name == routine.name && it.span.range().contains(&last_byte))
    }
}

fn post_near_miss(routine: &Arc<Routine>, finding: Finding, posts: &mut Posts, basis: &[FactId]) {
    let Finding { line, plan, message, difference, edit, .. } = finding;
    let edit = edit.into_iter().map(|Replacement { start, end, text, .. }| Patch { span: Span { start, end }, text });
    let reason = format!("That makes it the plan {plan}. {message}");
    posts.post(Remedy { path: routine.file.path.clone(), edit: edit.collect(), reason }, basis);
    let sentence = format!("Line {line} is a near miss of {plan}: {difference}. {message}");
    // A message that quotes the code is this program's own.
    let wrong = if message.contains('`') { String::new() } else { format!(". {}", message.trim_end_matches('.')) };
    let gist = format!("a near miss of {plan}{wrong}");
    posts.post(Slip { routine: routine.clone(), line, sentence, gist }, basis);
}

/// It is all there is where a function's board fails.
fn whole(routine: &Arc<Routine>) -> ChunkSummary {
    let (inputs, outputs) = Default::default();
    ChunkSummary { routine: routine.clone(), spans: vec![routine.span], inputs, outputs, plan: None }
}

/// The function's plans, and the chunks of its first cut.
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
