//! Runs the mutants, a batch of statements at a turn.

use plansight_blackboard::{Bid, Board, Fact, Kind, KnowledgeSource, News, Posts};
use plansight_evidence::Clue;
use plansight_model::spectra::Caveat;
use plansight_rewrite::Change;
use plansight_runner::Progress;

use crate::breeder::Laboratory;
use crate::brood::{Candidate, Litter};
use crate::clues::Attempt;
use crate::trial::{self, Effect, Trial};
use crate::{MustStop, clues};

/// A turn takes statements until it is expected to cost this much.
const COST_OF_A_TURN: u64 = 200_000;
/// What a mutant takes on average, in runs. Most are dropped after fewer.
const RUNS_OF_A_MUTANT: u64 = 4;
/// The sources that build on the mutants do not wait for those of more statements than this.
const ENOUGH_STATEMENTS: usize = 300;

/// The mutants of the statements up to `end` have been tried.
#[derive(Default)]
pub struct Tried {
    end: usize,
    /// Of those of the last turn.
    effects: Vec<Effect>,
}

/// The mutants that have been tried. `None` while too many are still to come.
pub fn tried(board: &Board) -> Option<impl Iterator<Item = (Candidate<'_>, &Effect)>> {
    let litters = &board.first::<Laboratory>()?.1.litters;
    let end = board.all::<Tried>().next_back()?.1.end;
    let effects = board.all::<Tried>().flat_map(|(_, tried)| &tried.effects);
    (end >= litters.len().min(ENOUGH_STATEMENTS)).then(|| litters.iter().flat_map(Litter::candidates).zip(effects))
}

/// The statements of the turn that begins at `start`, and what it is expected to cost.
fn batch(Laboratory { rig, litters, panel, .. }: &Laboratory, start: usize) -> (&[Litter], u64) {
    let cost_of_a_run = panel.usual_cost();
    // In a project, hardly any mutant helps and so goes on to the passing tests.
    let runs = RUNS_OF_A_MUTANT.min(panel.failing.len() as u64 + u64::from(!rig.is_project()));
    let cost_of_a_mutant = (runs * cost_of_a_run).min(trial::MAX_COST + cost_of_a_run);
    let (mut end, mut cost) = (start, 0);
    while end < litters.len() && cost < COST_OF_A_TURN {
        cost += litters[end].candidates().count() as u64 * cost_of_a_mutant;
        end += 1;
    }
    (&litters[start..end], cost)
}

pub struct Mutator<'a> {
    pub progress: &'a dyn Progress,
    pub must_stop: MustStop<'a>,
}

impl KnowledgeSource for Mutator<'_> {
    fn name(&self) -> &'static str {
        "mutator"
    }

    fn wakes_on(&self) -> Vec<Kind> {
        vec![Kind::of::<Tried>()]
    }

    fn bid(&self, board: &Board, news: News) -> Option<Bid> {
        let start = news.of::<Tried>().next_back()?.1.end;
        let (batch, cost) = batch(board.first::<Laboratory>()?.1, start);
        (!batch.is_empty() && !(self.must_stop)()).then_some(Bid { value: 1.0 / (start + 1) as f32, cost })
    }

    fn run(&self, board: &Board, news: News, posts: &mut Posts) {
        let (Some((id, trial)), Some((_, &Tried { end: start, .. }))) =
            (Trial::on(board, self.must_stop), news.of::<Tried>().next_back())
        else {
            return;
        };
        let (batch, _) = batch(trial.laboratory, start);
        let candidates: Vec<_> = batch.iter().flat_map(Litter::candidates).collect();
        self.progress.begin(candidates.len());
        // Once a small edit is a cure, code that may be missing is not worth looking for.
        let is_cured = board.all::<Clue>().any(|(_, clue)| clue.is_small_cure());
        let effects = trial.each(&candidates, |runner, candidate| {
            self.progress.finish_one();
            if is_cured && matches!(candidate.mutant.change, Change::Jump | Change::Addition | Change::Guard) {
                return Ok(Effect::default());
            }
            trial.of_candidate(runner, candidate)
        });
        match effects {
            Ok(effects) => {
                let tried: Vec<_> = candidates.iter().zip(&effects).collect();
                for litter in tried.chunk_by(|(a, _), (b, _)| a.statement == b.statement) {
                    let attempts = litter.iter().map(|&(candidate, effect)| Attempt::of(candidate.mutant, effect));
                    for clue in clues::against(litter[0].0.statement, attempts.collect(), trial.spectra) {
                        posts.post(clue, &[id.any()]);
                    }
                }
                posts.post(Tried { end: start + batch.len(), effects }, &[id.any()]);
            }
            Err(error) => _ = posts.post(Caveat(format!("not all mutants were tried: {error}")), &[id.any()]),
        }
    }
}

impl Fact for Tried {
    fn describe(&self, _: &Board) -> String {
        format!("the mutants of {} statements have been tried", self.end)
    }
}
