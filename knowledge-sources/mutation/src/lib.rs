//! Tries small changes to the statements that failing tests run, and reports those that help.
//!
//! [`Breeder`] reads the `Probes`, the `Costs` and the first `Ranking`, and posts one build that holds every mutant.
//! [`Mutator`] then runs them a batch at a turn, the most suspicious statements first, and posts `Clue`s.
//!
//! It must not know what a clue weighs, nor anything of chunks and plans.

mod brood;
mod clues;
mod panel;
mod trial;

use std::time::Duration;

use plansight_blackboard::{Bid, Board, Fact, Kind, KnowledgeSource, News, Posts};
use plansight_evidence::{Costs, Probes};
use plansight_model::ranking::Ranking;
use plansight_model::spectra::Caveat;
use plansight_model::testing::TestSetup;
use plansight_runner::{Executable, Judge, Progress, Result, Sandbox};

use brood::Litter;
use panel::Panel;
use trial::Trial;

/// About what it takes to compile the mutants of a small program, and to survey its tests.
const COST_OF_BREEDING: u64 = 300_000;
/// A turn takes statements until it is expected to cost this much.
const COST_OF_A_TURN: u64 = 200_000;
/// What a mutant takes on average, in runs. Most are dropped after fewer.
const RUNS_OF_A_MUTANT: u64 = 6;
/// A mutant can turn a call that returns into one that waits.
const TIME_OF_A_RUN: Duration = Duration::from_secs(2);

/// A program that holds all the mutants, with the tests that judge them.
struct Laboratory {
    sandbox: Sandbox,
    executable: Executable,
    judge: Judge,
    /// The most suspicious statement's come first.
    litters: Vec<Litter>,
    panel: Panel,
}

/// The mutants of so many statements have been tried.
struct Tried(usize);

pub struct Breeder;

impl KnowledgeSource for Breeder {
    fn name(&self) -> &'static str {
        "breeder"
    }

    fn wakes_on(&self) -> Vec<Kind> {
        vec![Kind::of::<Probes>()]
    }

    fn bid(&self, board: &Board, _: News) -> Option<Bid> {
        let spectra = &board[board.first::<Ranking>()?.1.spectra];
        let cost = COST_OF_BREEDING + 2 * panel::least_cost(spectra, board.first::<Costs>()?.1)?;
        Some(Bid { value: 1.0, cost })
    }

    fn run(&self, board: &Board, _: News, posts: &mut Posts) {
        let (Some((given, setup)), Some((probed, probes)), Some((ranked, ranking)), Some((_, costs))) =
            (board.first::<TestSetup>(), board.first::<Probes>(), board.first::<Ranking>(), board.first::<Costs>())
        else {
            return;
        };
        let basis = [given.any(), probed.any(), ranked.any()];
        let cause = if setup.limits.confined {
            match Laboratory::new(board, setup, probes, ranking, costs) {
                Ok(laboratory) if laboratory.panel.failing.is_empty() => "no test fails in their build".into(),
                Ok(laboratory) => {
                    let laboratory = posts.post(laboratory, &basis);
                    posts.post(Tried(0), &[laboratory.any()]);
                    return;
                }
                Err(error) => error.to_string(),
            }
        } else {
            "a mutant can do anything, and they would not be confined".into()
        };
        posts.post(Caveat(format!("no mutants were tried, as {cause}")), &basis);
    }
}

impl Laboratory {
    fn new(board: &Board, setup: &TestSetup, probes: &Probes, ranking: &Ranking, costs: &Costs) -> Result<Self> {
        let mut setup = setup.clone();
        setup.limits.time = setup.limits.time.min(TIME_OF_A_RUN);
        // Optimising thousands of mutants takes far longer than running them.
        setup.toolchain.flags.extend(["-O0".into(), "-g0".into()]);
        let (sandbox, judge) = (Sandbox::new(&setup)?, Judge::new(&setup.comparison)?);
        let (executable, litters) = brood::build(board, &sandbox, probes, ranking)?;
        let spectra = &board[ranking.spectra];
        let panel = Panel::new(&sandbox, &executable, &judge, spectra, &board[spectra.suite], costs)?;
        Ok(Self { sandbox, executable, judge, litters, panel })
    }

    /// The statements of the turn that begins at `start`, and what it is expected to cost.
    fn batch(&self, start: usize) -> (&[Litter], u64) {
        let cost_of_a_run = self.panel.usual_cost();
        let cost_of_a_mutant = (RUNS_OF_A_MUTANT * cost_of_a_run).min(trial::MAX_COST + cost_of_a_run);
        let (mut end, mut cost) = (start, 0);
        while end < self.litters.len() && cost < COST_OF_A_TURN {
            cost += self.litters[end].candidates().count() as u64 * cost_of_a_mutant;
            end += 1;
        }
        (&self.litters[start..end], cost)
    }
}

pub struct Mutator<'a> {
    progress: &'a dyn Progress,
    /// Asked before each run, so that a turn can be cut short.
    must_stop: &'a (dyn Fn() -> bool + Sync),
}

impl<'a> Mutator<'a> {
    pub fn new(progress: &'a dyn Progress, must_stop: &'a (dyn Fn() -> bool + Sync)) -> Self {
        Self { progress, must_stop }
    }
}

impl KnowledgeSource for Mutator<'_> {
    fn name(&self) -> &'static str {
        "mutator"
    }

    fn wakes_on(&self) -> Vec<Kind> {
        vec![Kind::of::<Tried>()]
    }

    fn bid(&self, board: &Board, news: News) -> Option<Bid> {
        let &Tried(start) = news.of::<Tried>().next_back()?.1;
        let (batch, cost) = board.first::<Laboratory>()?.1.batch(start);
        (!batch.is_empty() && !(self.must_stop)()).then_some(Bid { value: 1.0 / (start + 1) as f32, cost })
    }

    fn run(&self, board: &Board, news: News, posts: &mut Posts) {
        let (Some((id, laboratory)), Some((_, &Tried(start))), Some((_, ranking))) =
            (board.first::<Laboratory>(), news.of::<Tried>().next_back(), board.first::<Ranking>())
        else {
            return;
        };
        let spectra = &board[ranking.spectra];
        let suite = &board[spectra.suite];
        let (batch, _) = laboratory.batch(start);
        let candidates: Vec<_> = batch.iter().flat_map(Litter::candidates).collect();
        self.progress.begin(candidates.len());
        let trial = Trial { laboratory, spectra, suite, must_stop: self.must_stop };
        let effects = laboratory.sandbox.each(&laboratory.executable, suite, &candidates, |worker, candidate| {
            trial.effect(worker, candidate).inspect(|_| self.progress.finish_one())
        });
        match effects {
            Ok(effects) => {
                let tried: Vec<_> = candidates.into_iter().zip(effects).collect();
                for litter in tried.chunk_by(|(a, _), (b, _)| a.statement == b.statement) {
                    clues::against(litter, spectra).into_iter().for_each(|clue| _ = posts.post(clue, &[id.any()]));
                }
                posts.post(Tried(start + batch.len()), &[id.any()]);
            }
            Err(error) => _ = posts.post(Caveat(format!("not all mutants were tried: {error}")), &[id.any()]),
        }
    }
}

impl Fact for Laboratory {
    fn describe(&self, _: &Board) -> String {
        let mutants = self.litters.iter().flat_map(Litter::candidates).count();
        let (failing, passing) = (self.panel.failing.len(), self.panel.passing.len());
        format!("{mutants} mutants in one build, to be judged by {failing} failing and {passing} passing tests")
    }
}

impl Fact for Tried {
    fn describe(&self, _: &Board) -> String {
        format!("the mutants of {} statements have been tried", self.0)
    }
}
