//! Runs one mutant on as few tests as will show what it does.

use plansight_blackboard::{Board, Id};
use plansight_evidence::{Clue, Runner};
use plansight_model::spectra::{Spectra, StatementId};
use plansight_model::testing::{Ending, Suite};
use plansight_rewrite::Role;
use plansight_runner::{Result, Setting};

use crate::MustStop;
use crate::breeder::Laboratory;
use crate::brood::Candidate;
use crate::panel::Juror;

/// A mutant is dropped after this many failing tests, if it has helped none.
const FIRST_CHANCES: usize = 4;
/// Or after half as many, with this much loss.
const RUINOUS: f64 = 1.2;
/// It goes on past this many failing tests only while it fixes every one, or once it is known to break none.
const SAMPLE: usize = 12;
/// This many broken tests are enough to estimate the share that it breaks.
const ENOUGH_BROKEN: usize = 5;
/// How many passing tests run a mutant that fixes most failing tests, one that fixes few, and one that only brings some
/// closer.
const RUNS_IF_FIXING: usize = 400;
const RUNS_IF_PARTIAL: usize = 60;
const RUNS_IF_CLOSER: usize = 12;
/// No mutant is run again once it has cost this much.
pub const MAX_COST: u64 = 300_000;

/// What a mutant does to the tests that were looked at. Those in which it cannot differ count, though they are not run.
#[derive(Clone, Debug, Default)]
pub struct Effect {
    pub failing: usize,
    /// Tests are given by their places in the suite.
    pub fixed: Vec<usize>,
    /// The failing tests that it brings closer to passing, or fixes.
    pub closer: Vec<usize>,
    /// Over the failing tests, the sum of the shares of their distance from passing that it takes away, and that it
    /// adds.
    pub gain: f64,
    pub loss: f64,
    pub passing: usize,
    pub broken: Vec<usize>,
}

impl Effect {
    pub fn helps(&self) -> bool {
        self.gain > self.loss
    }

    pub fn fixes_most(&self) -> bool {
        !self.fixed.is_empty() && 2 * self.fixed.len() >= self.failing
    }

    pub fn is_harmless_fix(&self) -> bool {
        self.helps() && !self.fixed.is_empty() && self.broken.is_empty()
    }

    pub fn is_cure(&self) -> bool {
        self.is_harmless_fix() && self.fixed.len() == self.failing
    }
}

pub struct Trial<'a> {
    pub laboratory: &'a Laboratory,
    pub spectra: &'a Spectra,
    pub suite: &'a Suite,
    pub must_stop: MustStop<'a>,
    /// Once there is a cure, a mutant matters mostly if it is one too, and other counts of tests are halved.
    pub is_cured: bool,
}

impl<'a> Trial<'a> {
    pub fn on(board: &'a Board, must_stop: MustStop<'a>) -> Option<(Id<Laboratory>, Self)> {
        let ((id, laboratory), (_, spectra)) = (board.first::<Laboratory>()?, board.first::<Spectra>()?);
        let is_cured = board.all::<Clue>().any(|(_, clue)| clue.is_cure());
        Some((id, Self { laboratory, spectra, suite: &board[spectra.suite], must_stop, is_cured }))
    }

    fn allowing(&self, tests: usize) -> usize {
        if self.is_cured { tests / 2 } else { tests }
    }

    /// Does some work for each item, with the build that holds the mutants.
    pub fn each<I: Sync, T: Send>(
        &self,
        items: &[I],
        work: impl Fn(&mut Runner, &I) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        self.laboratory.rig.each(&self.laboratory.build, self.suite, items, work)
    }

    pub fn reaches(&self, juror: &Juror, statement: StatementId) -> bool {
        self.spectra.runs[juror.test].covered.contains(statement.index())
    }

    pub fn of_candidate(&self, runner: &mut Runner, candidate: &Candidate) -> Result<Effect> {
        let is_surveyed = *candidate.role == Role::Condition { is_pure: true };
        self.effect(runner, Setting { switch: candidate.number, ..Setting::default() }, &|juror| {
            let differs = juror.differs.as_ref().filter(|_| is_surveyed);
            self.reaches(juror, candidate.statement) && differs.is_none_or(|it| it.contains(candidate.number as usize))
        })
    }

    pub fn effect(&self, runner: &mut Runner, setting: Setting, can_differ: &dyn Fn(&Juror) -> bool) -> Result<Effect> {
        // The fault may be what cuts a failing test short. So a mutant gets more fuel, until it has once used all of
        // that.
        let mut spare = self.laboratory.panel.spare_fuel;
        let run = &mut |juror: &Juror| {
            let fuel = juror.fuel.max(if juror.distance > 0 { spare } else { 0 });
            let run = runner.run(juror.test, fuel, Setting { ignores_counts: true, ..setting })?;
            if let Some(Ending::OutOfSteps(_)) = run.ending {
                spare = 0;
            }
            Ok(run.distance)
        };
        let mut effect = Effect::default();
        self.add_help(run, can_differ, self.allowing(SAMPLE), &mut effect)?;
        if effect.helps() {
            self.add_harm(run, can_differ, &mut effect)?;
        }
        // It may mend one fault of several, and then says which tests that one fails.
        if effect.is_harmless_fix() && !self.is_cured {
            self.add_help(run, can_differ, usize::MAX, &mut effect)?;
        }
        // What was cut short would look better than it is.
        Ok(if (self.must_stop)() { Effect::default() } else { effect })
    }

    fn add_help(
        &self,
        run: &mut dyn FnMut(&Juror) -> Result<usize>,
        can_differ: &dyn Fn(&Juror) -> bool,
        sample: usize,
        effect: &mut Effect,
    ) -> Result<()> {
        let (mut runs, mut spent) = (0, 0);
        for juror in &self.laboratory.panel.failing[effect.failing..] {
            let chances = if effect.loss >= RUINOUS { FIRST_CHANCES / 2 } else { self.allowing(FIRST_CHANCES) };
            let is_hopeless = runs >= chances && effect.gain == 0.0;
            let is_known = effect.failing >= sample && effect.fixed.len() < effect.failing;
            if is_hopeless || is_known || spent > MAX_COST || (self.must_stop)() {
                break;
            }
            effect.failing += 1;
            if !can_differ(juror) {
                continue;
            }
            (runs, spent) = (runs + 1, spent + juror.cost);
            let distance = run(juror)?;
            effect.fixed.extend((distance == 0).then_some(juror.test));
            effect.closer.extend((distance < juror.distance).then_some(juror.test));
            let (before, after) = (juror.distance as f64, distance as f64);
            effect.gain += (1.0 - after / before).max(0.0);
            effect.loss += (1.0 - before / after).max(0.0);
        }
        Ok(())
    }

    fn add_harm(
        &self,
        run: &mut dyn FnMut(&Juror) -> Result<usize>,
        can_differ: &dyn Fn(&Juror) -> bool,
        effect: &mut Effect,
    ) -> Result<()> {
        let allowed = match effect.fixed.len() {
            0 => RUNS_IF_CLOSER,
            _ if effect.fixes_most() => RUNS_IF_FIXING,
            _ => RUNS_IF_PARTIAL,
        };
        let (mut runs, mut spent) = (0, 0);
        for juror in &self.laboratory.panel.passing {
            if effect.broken.len() >= self.allowing(ENOUGH_BROKEN)
                || runs >= allowed
                || spent > MAX_COST
                || (self.must_stop)()
            {
                break;
            }
            effect.passing += 1;
            if can_differ(juror) {
                (runs, spent) = (runs + 1, spent + juror.cost);
                effect.broken.extend((run(juror)? > 0).then_some(juror.test));
            }
        }
        Ok(())
    }
}
