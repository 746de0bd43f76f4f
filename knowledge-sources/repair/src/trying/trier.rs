//! Tries a draft's candidates, a wave at a turn, and keeps those that help.

use std::hash::BuildHasher;

use plansight_blackboard::{Bid, Board, Fact, FactId, Id, Kind, KnowledgeSource, News, Posts};
use plansight_evidence::{Build, Runner};
use plansight_model::spectra::Caveat;
use plansight_model::testing::Suite;
use plansight_runner::{Progress, Result, Setting};
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::assessor::{self, Assessment};
use super::berths::copies;
use super::drift::drifts;
use super::stage::Stage;
use super::switchyard::{self, Copies};
use crate::editing::candidate::{Candidate, Schema};
use crate::editing::view::Views;
use crate::proposer::Proposals;
use crate::{MustStop, order};

/// A draft's first wave is of its likeliest candidates alone, since one of those is mostly a cure.
const WAVES: [usize; 2] = [400, 1200];
const COST_OF_COMPILING: u64 = 250;
/// What a candidate takes on average, in runs.
const RUNS: u64 = 3;
/// A candidate is dropped after this many failing tests if it has helped none, or half as many that it harms.
const CHANCES: usize = 4;
/// It goes on past this many failing tests only while it fixes each.
const SAMPLE: usize = 10;
/// How many passing tests it runs if it fixes every failing test, some, or none. It stops once so many have broken.
const PASSING: [usize; 3] = [200, 50, 12];
const ENOUGH_BROKEN: usize = 4;
/// How many of a wave's candidates may lead to drafts: cures, others that help, and those that could not be tried.
const CURES: usize = 8;
const LEADS: usize = 6;
const UNTRIED: usize = 6;
/// What it adds to the cost of a cure to change all other behaviour.
const DRIFT: f32 = 3.0;

/// What a candidate does. Tests are given by their places in the suite.
#[derive(Clone, Debug, Default)]
pub struct Effect {
    /// An estimate of the draft's, with the candidate.
    pub badness: f32,
    /// Likewise of its [`behaviour`].
    pub behaviour: u64,
    pub closer: Vec<usize>,
    pub fixed: usize,
    /// Those that it breaks, or takes further from passing.
    pub harmed: Vec<usize>,
}

pub struct Tried {
    pub assessment: Id<Assessment>,
    /// How many of each list have been tried, with this wave.
    taken: Vec<(Id<Proposals>, usize)>,
    /// Those that bring any test closer.
    pub helpful: Vec<(Candidate, Effect)>,
    /// Places among those, the best first.
    pub leads: Vec<usize>,
    /// Those that need a build of their own.
    pub untried: Vec<Candidate>,
}

pub struct Trier<'a> {
    pub progress: &'a dyn Progress,
    pub must_stop: MustStop<'a>,
}

fn mark(test: usize, print: u64) -> u64 {
    if print == 0 { 0 } else { FxBuildHasher.hash_one((test, print)) }
}

/// Drafts that fail the same tests in the same ways have the same number.
pub fn behaviour(assessment: &Assessment) -> u64 {
    assessment.runs.iter().enumerate().fold(0, |sum, (test, run)| sum ^ mark(test, run.print))
}

fn taken(board: &Board) -> FxHashMap<FactId, usize> {
    board.all::<Tried>().flat_map(|(_, it)| it.taken.iter().map(|&(id, taken)| (id.any(), taken))).collect()
}

/// Of the candidates that have been tried.
pub fn count(board: &Board) -> usize {
    taken(board).into_values().sum()
}

/// A draft's next candidates.
struct Wave {
    assessment: Id<Assessment>,
    /// Each list that has some left, with how many have been taken from it.
    lists: Vec<(Id<Proposals>, usize)>,
    size: usize,
    cost: u64,
    place: f32,
}

fn next_wave(board: &Board) -> Option<Wave> {
    let stage = board.first::<Stage>()?.1;
    let taken = taken(board);
    let wave = |(id, assessment): (Id<Assessment>, &Assessment)| {
        let own = board.all::<Proposals>().filter(|(_, it)| it.assessment == id);
        let lists = own.map(|(id, _)| (id, taken.get(&id.any()).copied().unwrap_or_default()));
        let lists: Vec<_> = lists.filter(|&(id, taken)| taken < board[id].candidates.len()).collect();
        let least = lists.iter().map(|&(id, taken)| board[id].candidates[taken].cost).reduce(f32::min)?;
        let left: usize = lists.iter().map(|&(id, taken)| board[id].candidates.len() - taken).sum();
        let waves = board.all::<Tried>().filter(|(_, it)| it.assessment == id).count();
        let runs = assessment.failing.iter().take(RUNS as usize).map(|&test| stage.allowances[test].1);
        let each = COST_OF_COMPILING + runs.sum::<u64>();
        let affordable = (8 * stage.cost_of_a_build / each).max(8) as usize;
        let size = WAVES[waves.min(1)].min(affordable).min(left);
        let place = order::of_wave(board, assessment, waves, least);
        Some(Wave { assessment: id, lists, size, cost: 2 * stage.cost_of_a_build + size as u64 * each, place })
    };
    board.all::<Assessment>().filter_map(wave).min_by(|a, b| a.place.total_cmp(&b.place))
}

impl KnowledgeSource for Trier<'_> {
    fn name(&self) -> &'static str {
        "trier"
    }

    fn wakes_on(&self) -> Vec<Kind> {
        vec![Kind::of::<Proposals>(), Kind::of::<Tried>()]
    }

    fn bid(&self, board: &Board, _: News) -> Option<Bid> {
        let wave = (order::is_searching(board) && !(self.must_stop)()).then(|| next_wave(board))??;
        Some(order::bid(wave.place, wave.cost))
    }

    fn run(&self, board: &Board, _: News, posts: &mut Posts) {
        let (Some((_, stage)), Some(Wave { assessment: id, mut lists, size, .. })) =
            (board.first::<Stage>(), next_wave(board))
        else {
            return;
        };
        let mut take = |_| {
            let left = lists.iter_mut().filter_map(|(id, taken)| Some((board[*id].candidates.get(*taken)?, taken)));
            let (candidate, taken) = left.min_by(|a, b| a.0.cost.total_cmp(&b.0.cost))?;
            *taken += 1;
            Some(candidate)
        };
        let candidates: Vec<_> = (0..size).map_while(&mut take).collect();
        let trial = Trial { stage, suite: &board[stage.suite], assessment: &board[id], trier: self };
        let (helpful, untried) = trial.of_all(board, candidates).unwrap_or_else(|error| {
            let cause = error.to_string();
            posts.post(
                Caveat(format!(
                    "some edits could not be tried: {}",
                    cause.lines().find(|it| it.contains("error")).unwrap_or(&cause)
                )),
                &[id.any()],
            );
            Default::default()
        });
        let leads = leads(&helpful, board[id].badness);
        let basis: Vec<_> = lists.iter().map(|(id, _)| id.any()).collect();
        posts.post(Tried { assessment: id, taken: lists, helpful, leads, untried }, &basis);
    }
}

/// The cures, or else the best of each behaviour.
fn leads(helpful: &[(Candidate, Effect)], before: f32) -> Vec<usize> {
    let mut places: Vec<_> = (0..helpful.len()).filter(|&it| helpful[it].1.badness < before).collect();
    let key = |&at: &usize| order::of_lead(&helpful[at].0, helpful[at].1.badness / before);
    places.sort_by(|a, b| key(a).total_cmp(&key(b)));
    let (cures, mut others): (Vec<_>, Vec<_>) = places.into_iter().partition(|&it| helpful[it].1.badness == 0.0);
    let mut seen = FxHashSet::default();
    others.retain(|&it| seen.insert(helpful[it].1.behaviour));
    cures.into_iter().take(CURES).chain(others.into_iter().take(LEADS)).collect()
}

struct Trial<'a> {
    stage: &'a Stage,
    suite: &'a Suite,
    assessment: &'a Assessment,
    trier: &'a Trier<'a>,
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
    fn of_all(&self, board: &Board, candidates: Vec<&Candidate>) -> Result<Results> {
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
        let builds: Vec<_> =
            copies.par_chunks_mut(share).map(|it| switchyard::build(self.stage, &units, &draft.steps, it)).collect();

        let mut helpful = Vec::new();
        for ((build, candidates), copies) in builds.into_iter().zip(candidates.chunks(share)).zip(copies.chunks(share))
        {
            let numbered = candidates.iter().zip(copies).zip(1..).filter(|((_, it), _)| !it.1.is_empty());
            let entrants = numbered.map(|((&candidate, (file, copies)), switch)| {
                let regions = copies.iter().map(|(berth, _)| self.assessment.region(*file, berth.span)).collect();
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
            self.effect(runner, entrant)
        })?;
        let mut helpful: Vec<_> = entrants.iter().zip(effects).filter(|(_, it)| !it.closer.is_empty()).collect();
        helpful.sort_by(|(a, _), (b, _)| a.candidate.cost.total_cmp(&b.candidate.cost));
        // What passes a sample must pass the rest too. A test that has broken one is likely to break the next.
        let (mut breakers, mut cures) = (Vec::new(), 0);
        let is_sampled = self.assessment.passing.len() > PASSING[0];
        for (entrant, effect) in helpful.iter_mut().filter(|(_, it)| is_sampled && it.badness == 0.0) {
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
        effect.behaviour ^= behaviour(self.assessment);
        Ok(effect)
    }
}

impl Fact for Tried {
    fn describe(&self, _: &Board) -> String {
        let cures = self.helpful.iter().filter(|(_, it)| it.badness == 0.0).count();
        let taken: usize = self.taken.iter().map(|(_, taken)| taken).sum();
        format!(
            "{taken} edits have been tried; of the last wave {} help, and {cures} pass every test",
            self.helpful.len()
        )
    }
}
