//! Runs one mutant on as few tests as will show what it does.

use plansight_model::spectra::Spectra;
use plansight_model::testing::Suite;
use plansight_runner::{Result, Worker};

use crate::Laboratory;
use crate::brood::Candidate;
use crate::panel::{Juror, distance};

/// A mutant is dropped after this many failing tests, if it has helped none.
const FIRST_CHANCES: usize = 4;
/// It goes on past this many failing tests only while it fixes every one.
const SAMPLE: usize = 12;
/// This many broken tests are enough to estimate the share that it breaks.
const ENOUGH_BROKEN: usize = 5;
/// How many passing tests run a mutant that fixes few failing tests, and one that only brings some closer.
const RUNS_IF_PARTIAL: usize = 60;
const RUNS_IF_CLOSER: usize = 12;
/// No mutant is run again once it has cost this much.
pub const MAX_COST: u64 = 300_000;

/// What a mutant does to the tests that were looked at. Those in which it cannot differ count, though they are not run.
#[derive(Clone, Copy, Debug, Default)]
pub struct Effect {
    pub failing: usize,
    pub fixed: usize,
    /// The failing tests that it brings closer to passing, or fixes.
    pub closer: usize,
    /// Over the failing tests, the sum of the shares of their distance from passing that it takes away, and that it adds.
    pub gain: f64,
    pub loss: f64,
    pub passing: usize,
    pub broken: usize,
}

impl Effect {
    pub fn helps(&self) -> bool {
        self.gain > self.loss
    }
}

pub struct Trial<'a> {
    pub laboratory: &'a Laboratory,
    pub spectra: &'a Spectra,
    pub suite: &'a Suite,
    pub must_stop: &'a (dyn Fn() -> bool + Sync),
}

impl Trial<'_> {
    pub fn effect(&self, worker: &mut Worker, candidate: &Candidate) -> Result<Effect> {
        let mut effect = Effect::default();
        let (mut runs, mut spent) = (0, 0);
        for juror in &self.laboratory.panel.failing {
            let is_hopeless = runs >= FIRST_CHANCES && effect.gain == 0.0;
            let is_known = effect.failing >= SAMPLE && effect.fixed < effect.failing;
            if is_hopeless || is_known || spent > MAX_COST || (self.must_stop)() {
                break;
            }
            effect.failing += 1;
            if !self.can_differ(candidate, juror) {
                continue;
            }
            (runs, spent) = (runs + 1, spent + juror.cost);
            let distance = self.run(worker, candidate, juror)?;
            effect.fixed += usize::from(distance == 0);
            effect.closer += usize::from(distance < juror.distance);
            let (before, after) = (juror.distance as f64, distance as f64);
            effect.gain += (1.0 - after / before).max(0.0);
            effect.loss += (1.0 - before / after).max(0.0);
        }
        if effect.helps() {
            self.add_harm(worker, candidate, &mut effect)?;
        }
        // What was cut short would look better than it is.
        Ok(if (self.must_stop)() { Effect::default() } else { effect })
    }

    fn add_harm(&self, worker: &mut Worker, candidate: &Candidate, effect: &mut Effect) -> Result<()> {
        let allowed = match effect.fixed {
            0 => RUNS_IF_CLOSER,
            fixed if 2 * fixed < effect.failing => RUNS_IF_PARTIAL,
            _ => usize::MAX,
        };
        let (mut runs, mut spent) = (0, 0);
        for juror in &self.laboratory.panel.passing {
            if effect.broken >= ENOUGH_BROKEN || runs >= allowed || spent > MAX_COST || (self.must_stop)() {
                break;
            }
            effect.passing += 1;
            if self.can_differ(candidate, juror) {
                (runs, spent) = (runs + 1, spent + juror.cost);
                effect.broken += usize::from(self.run(worker, candidate, juror)? > 0);
            }
        }
        Ok(())
    }

    fn can_differ(&self, candidate: &Candidate, juror: &Juror) -> bool {
        let differs = juror.differs.as_ref().filter(|_| candidate.is_surveyed);
        self.spectra.runs[juror.test].covered.contains(candidate.statement.index())
            && differs.is_none_or(|differs| differs[candidate.number as usize])
    }

    fn run(&self, worker: &mut Worker, candidate: &Candidate, juror: &Juror) -> Result<usize> {
        let test = &self.suite.tests[juror.test];
        worker.set_switch(candidate.number);
        Ok(distance(&worker.run(test, juror.fuel)?, test, &self.laboratory.judge))
    }
}
