//! What plans say of the statements that carry them out.

use std::sync::Arc;

use plansight_blackboard::{Bid, Board, Fact, Kind, KnowledgeSource, News, Posts};
use plansight_evidence::{Clue, Signal};
use plansight_model::ranking::{ChunkSummary, PlanSummary};
use plansight_model::source::Span;
use plansight_model::spectra::{Places, Routine, Spectra};

use crate::Reference;

/// A line at which a suspect function is nearly a plan.
pub struct Slip {
    pub routine: Arc<Routine>,
    pub line: u32,
    pub sentence: String,
    /// As a clue's.
    pub gist: String,
}

pub struct PlanWitness;

impl KnowledgeSource for PlanWitness {
    fn name(&self) -> &'static str {
        "plan witness"
    }

    fn wakes_on(&self) -> Vec<Kind> {
        vec![Kind::of::<ChunkSummary>()]
    }

    fn bid(&self, _: &Board, news: News) -> Option<Bid> {
        Bid::each(news.count::<ChunkSummary>(), 1.0, 1)
    }

    fn run(&self, board: &Board, news: News, posts: &mut Posts) {
        let Some((_, spectra)) = board.first::<Spectra>() else { return };
        let places = Places::new(&spectra.statements);
        for (id, Slip { routine, line, sentence, gist }) in board.all::<Slip>() {
            let there = spectra.statements.iter_enumerated().take(spectra.executable());
            for (statement, _) in there.filter(|(_, it)| Arc::ptr_eq(&it.routine, routine) && it.lines().contains(line))
            {
                let clue = Clue::new(statement, Signal::NearMiss, 1.0, Some(sentence.clone()));
                posts.post(Clue { gist: Some(gist.clone()), ..clue }, &[id.any()]);
            }
        }
        for (id, chunk) in news.of::<ChunkSummary>() {
            let Some(sentence) = chunk.plan.as_ref().and_then(|plan| other_plan(plan, board)) else { continue };
            let own =
                chunk.spans.iter().filter_map(|&it| places.holding(&chunk.routine.file, Span { end: it.start, ..it }));
            for statement in own.filter(|&it| spectra.statements[it].is_executable) {
                posts.post(Clue::new(statement, Signal::OtherPlan, 1.0, Some(sentence.clone())), &[id.any()]);
            }
        }
    }
}

/// A sentence, where the reference does without this plan, and has one that the suspect functions lack.
fn other_plan(plan: &PlanSummary, board: &Board) -> Option<String> {
    let theirs = &board.first::<Reference>()?.1.plans;
    let ours = board.all::<ChunkSummary>().filter_map(|(_, chunk)| chunk.plan.as_ref());
    let other = theirs.iter().find(|other| ours.clone().all(|own| own.name != other.name))?;
    let is_unused = theirs.iter().all(|other| other.name != plan.name);
    is_unused.then(|| format!("The reference has no {}. It has {}: {}", plan.name, other.name, other.sentence))
}

impl Fact for Slip {
    fn describe(&self, _: &Board) -> String {
        format!("near miss in {}: {}", self.routine.name, self.sentence)
    }
}
