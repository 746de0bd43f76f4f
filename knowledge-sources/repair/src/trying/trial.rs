//! Runs each of some candidates on as few tests as will show what it does.

use std::sync::atomic::{AtomicUsize, Ordering};

use plansight_blackboard::Board;
use plansight_evidence::{Build, Runner};
use plansight_model::testing::Suite;
use plansight_runner::{Result, Setting};
use rayon::prelude::*;

use super::assessor::{self, Assessment, mark};
use super::berths::copies;
use super::drift::drifts;
use super::stage::Stage;
use super::switchyard::{self, Copies};
use super::trier::Trier;
use crate::editing::candidate::{Candidate, Schema};
use crate::editing::view::Views;

/// A candidate is dropped after this many failing tests if it has helped none, or half as many that it harms.
const CHANCES: usize = 4;
/// It goes on past this many failing tests only while it fixes each.
const SAMPLE: usize = 10;
/// How many passing tests it runs if it fixes every failing test, some, or none. It stops once so many have broken.
const PASSING: [usize; 3] = [200, 50, 12];
const ENOUGH_BROKEN: usize = 4;
/// How many of a wave's cures may lead to drafts, and likewise of the candidates that could not be tried.
pub const CURES: usize = 8;
const UNTRIED: usize = 6;
/// What it adds to the cost of a cure to change all other behaviour.
const DRIFT: f32 = 3.0;

/// What a candidate does. Tests are given by their places in the suite.
#[derive(Clone, Debug, Default)]
pub struct Effect {
    /// An estimate of the draft's, with the candidate.
    pub badness: f32,
    /// Likewise of its behaviour.
    pub behaviour: u64,
    pub closer: Vec<usize>,
    pub fixed: usize,
    /// Those that it breaks, or takes further from passing.
    pub harmed: Vec<usize>,
}

pub struct Trial<'a> {
    pub stage: &'a Stage,
    pub suite: &'a Suite,
    pub assessment: &'a Assessment,
    pub trier: &'a Trier<'a>,
    /// How many candidates have had all their runs.
    pub finished: AtomicUsize,
}

/// A candidate in a build.
struct Entrant<'a> {
    candidate: &'a Candidate,
    switch: u32,
    /// A test that runs none of these cannot tell it from the draft.
    regions: Option<Vec<usize>>,
}

type Results = (Vec<(Candidate, Effect)>, Vec<Candidate>);

impl Trial<'_> {
    pub fn of_all(&self, board: &Board, candidates: Vec<&Candidate>) -> Result<Results> {
        let draft = &board[self.assessment.draft];
        let units = draft.units(board, self.stage).unwrap_or_default();
        let views: Vec<_> = units.iter().map(|unit| Views::new(unit)).collect();
        let copied: Vec<_> = candidates.par_iter().map(|it| copies(&views[it.file], it.switched())).collect();
        let (mut switched, mut untried) = (Vec::new(), Vec::new());
        for (candidate, copies) in candidates.into_iter().zip(copied) {
            match copies {
                Some(copies) => switched.push((candidate, (candidate.file, copies))),
                None => {
                    // Other kinds are too seldom right to be worth a build each.
                    let is_global = views[candidate.file].around(candidate.splices[0].span).is_none();
                    let is_likely =
                        is_global || matches!(candidate.schema, Schema::Plan | Schema::Type | Schema::Reference);
                    untried.extend((is_likely && untried.len() < UNTRIED).then(|| candidate.clone()));
                }
            }
        }
        // Those of one berth get numbers in a row, which are quick to test for.
        switched.sort_by(|(_, a), (_, b)| (a.1.len() > 1, a.0, &a.1[0].0).cmp(&(b.1.len() > 1, b.0, &b.1[0].0)));
        let (candidates, mut copies): (Vec<_>, Vec<Copies>) = switched.into_iter().unzip();
        // A compiler uses one core, and a project has one build at a time.
        let share = copies.len().div_ceil(if self.stage.rig.is_project() { 1 } else { 2 }).max(100);
        let builds: Vec<_> = copies
            .par_chunks_mut(share)
            .map(|it| switchyard::build(self.stage, &units, &draft.steps, it, self.trier.must_stop))
            .collect();

        let mut helpful = Vec::new();
        for ((build, candidates), copies) in builds.into_iter().zip(candidates.chunks(share)).zip(copies.chunks(share))
        {
            let numbered = candidates.iter().zip(copies).zip(1..).filter(|((_, it), _)| !it.1.is_empty());
            let entrants = numbered.map(|((&candidate, (file, copies)), switch)| {
                let regions =
                    copies.iter().map(|(berth, _)| self.assessment.regions.holding(*file, berth.span)).collect();
                Entrant { candidate, switch, regions }
            });
            helpful.extend(self.of_build(&build?, &entrants.collect::<Vec<_>>())?);
        }
        Ok((helpful, untried))
    }

    fn of_build(&self, build: &Build, entrants: &[Entrant]) -> Result<Vec<(Candidate, Effect)>> {
        self.trier.progress.begin(entrants.len());
        let effects = self.stage.rig.each(build, self.suite, entrants, |runner, entrant| {
            self.trier.progress.finish_one();
            let effect = self.effect(runner, entrant);
            self.finished.fetch_add(usize::from(!(self.trier.must_stop)()), Ordering::Relaxed);
            effect
        })?;
        let mut helpful: Vec<_> = entrants.iter().zip(effects).filter(|(_, it)| !it.closer.is_empty()).collect();
        helpful.sort_by(|(a, _), (b, _)| a.candidate.cost.total_cmp(&b.candidate.cost));
        // What passes a sample must pass the rest too. A test that has broken one is likely to break the next.
        let (mut breakers, mut cures) = (Vec::new(), 0);
        let is_sampled = self.assessment.passing.len() > PASSING[0];
        for (entrant, effect) in helpful.iter_mut().filter(|(_, it)| is_sampled && it.badness == 0.0) {
            if (self.trier.must_stop)() {
                // There is no time left to find out.
                effect.badness = self.assessment.badness;
                continue;
            }
            let mut broken = self.broken(build, entrant, &breakers)?;
            if broken.is_empty() && cures < 2 {
                broken = self.broken(build, entrant, &self.assessment.passing)?;
                breakers.extend(broken.first());
                cures += usize::from(broken.is_empty());
            }
            (effect.badness, effect.harmed) = (broken.len() as f32, broken);
        }
        let cures = helpful.iter().filter(|(_, it)| it.badness == 0.0).take(2 * CURES);
        let switches: Vec<_> = cures.map(|(it, _)| it.switch).collect();
        let drifts = drifts(self.stage, build, (self.suite, &self.assessment.passing), &switches)?;
        let priced = |(Entrant { candidate, switch, .. }, effect): (&Entrant, Effect)| {
            let drift =
                switches.iter().position(|it| it == switch).map_or(f32::from(effect.badness == 0.0), |at| drifts[at]);
            (Candidate { cost: candidate.cost + DRIFT * drift, ..(*candidate).clone() }, effect)
        };
        Ok(helpful.into_iter().map(priced).collect())
    }

    fn broken(&self, build: &Build, entrant: &Entrant, tests: &[usize]) -> Result<Vec<usize>> {
        let reached: Vec<_> = tests.iter().copied().filter(|&test| self.reaches(entrant, test)).collect();
        let fails = |runner: &mut Runner, &test: &usize| Ok((self.run(runner, entrant, test)?.0 > 0.0).then_some(test));
        Ok(self.stage.rig.each(build, self.suite, &reached, fails)?.into_iter().flatten().collect())
    }

    fn reaches(&self, entrant: &Entrant, test: usize) -> bool {
        entrant.regions.as_ref().is_none_or(|all| all.iter().any(|&it| self.assessment.runs[test].covered[it]))
    }

    /// Gives the badness and the print.
    fn run(&self, runner: &mut Runner, entrant: &Entrant, test: usize) -> Result<(f32, u64)> {
        let setting = Setting { switch: entrant.switch, ignores_counts: true, ..Setting::default() };
        let run = runner.run(test, self.stage.allowances[test].0, setting)?;
        Ok((self.stage.badness(&self.suite.tests[test], &run), assessor::print(&run)))
    }

    fn effect(&self, runner: &mut Runner, entrant: &Entrant) -> Result<Effect> {
        let Assessment { failing, passing, runs, badness, .. } = self.assessment;
        let mut effect = Effect { badness: *badness, ..Effect::default() };
        for (tests, is_failing) in [(failing, true), (passing, false)] {
            let allowed = PASSING[usize::from(effect.fixed < failing.len()) + usize::from(effect.fixed == 0)];
            let (mut seen, mut run, mut change, harmed) = (0, 0, 0.0, effect.harmed.len());
            for &test in tests {
                let is_known = match is_failing {
                    true if effect.closer.is_empty() => run + effect.harmed.len() >= CHANCES,
                    true => seen >= SAMPLE && effect.fixed < seen,
                    false => run >= allowed || effect.harmed.len() - harmed >= ENOUGH_BROKEN,
                };
                if (self.trier.must_stop)() {
                    return Ok(Effect::default());
                } else if is_known {
                    break;
                }
                seen += 1;
                if self.reaches(entrant, test) {
                    let ((after, print), before) = (self.run(runner, entrant, test)?, &runs[test]);
                    (run, change) = (run + 1, change + after - before.badness);
                    effect.behaviour ^= mark(test, print) ^ mark(test, before.print);
                    effect.fixed += usize::from(is_failing && after == 0.0);
                    effect.closer.extend((after < before.badness).then_some(test));
                    effect.harmed.extend((after > before.badness).then_some(test));
                }
            }
            if effect.closer.is_empty() {
                return Ok(effect);
            }
            effect.badness += change * tests.len() as f32 / seen.max(1) as f32;
        }
        let is_cure = effect.fixed == failing.len() && effect.harmed.is_empty();
        effect.badness = if is_cure { 0.0 } else { effect.badness.max(0.01) };
        effect.behaviour ^= self.assessment.behaviour;
        Ok(effect)
    }
}
