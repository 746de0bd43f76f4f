//! Finds the outcomes of conditions, and the tests of values, that tell failing runs from passing ones.

use std::ops::Range;

use fixedbitset::FixedBitSet;
use plansight_blackboard::{Bid, Board, Fact, Kind, KnowledgeSource, News, Posts};
use plansight_evidence::{Clue, Runner, Signal, omens, share};
use plansight_model::spectra::{Caveat, StatementId};
use plansight_runner::watch::{Question, Watch};
use plansight_runner::{Result, Setting};
use rustc_hash::FxHashMap;

use crate::MustStop;
use crate::breeder::Laboratory;
use crate::brood::Station;
use crate::mutator::{Tried, tried};
use crate::panel::{Juror, Panel};
use crate::trial::Trial;

/// A run that is watched costs this many plain ones.
const SLOWER: u64 = 3;
/// It comes after the mutants of definitions, which may leave nothing to explain.
const VALUE_OF_A_STEP: f32 = 5e-8;
/// An omen is worth a sentence from this score on.
const TELLING: f64 = 0.7;

/// The omens at every station, and the runs that have them.
pub struct Omens {
    /// `None` stands for coming to the station at all, and is the first of each.
    pub questions: Vec<Option<Question>>,
    /// For each station of each litter, its part of the questions.
    pub stations: Vec<Range<usize>>,
    /// For each question, Ochiai's score.
    pub scores: Vec<f64>,
    /// By a test's place in the suite. One that watching disturbs is not there.
    pub held: FxHashMap<usize, FixedBitSet>,
}

pub struct Watcher<'a> {
    pub must_stop: MustStop<'a>,
}

pub fn stations(laboratory: &Laboratory) -> impl Iterator<Item = (StatementId, &Station)> {
    laboratory.litters.iter().flat_map(|litter| litter.stations.iter().map(|station| (litter.statement, station)))
}

impl KnowledgeSource for Watcher<'_> {
    fn name(&self) -> &'static str {
        "watcher"
    }

    fn wakes_on(&self) -> Vec<Kind> {
        vec![Kind::of::<Tried>()]
    }

    fn bid(&self, board: &Board, _: News) -> Option<Bid> {
        let laboratory = board.first::<Laboratory>()?.1;
        let is_cured = tried(board).map(|_| board.all::<Clue>().any(|(_, clue)| clue.is_cure()))?;
        let is_wanted = !is_cured && board.first::<Omens>().is_none() && stations(laboratory).next().is_some();
        let cost = SLOWER * laboratory.panel.jurors().map(|juror| juror.cost).sum::<u64>();
        is_wanted.then_some(Bid { value: VALUE_OF_A_STEP * cost as f32, cost })
    }

    fn run(&self, board: &Board, _: News, posts: &mut Posts) {
        let Some((id, trial)) = Trial::on(board, self.must_stop) else { return };
        match watch(&trial) {
            Ok(omens) => {
                let clues = omens.clues(&trial);
                let omens = posts.post(omens, &[id.any()]);
                clues.into_iter().for_each(|clue| _ = posts.post(clue, &[omens.any()]));
            }
            Err(error) => _ = posts.post(Caveat(format!("values were not watched: {error}")), &[id.any()]),
        }
    }
}

/// Reads the counters of a run in which every station is watched, if that leaves the run as it was.
fn observe<T>(trial: &Trial, runner: &mut Runner, juror: &Juror, read: impl Fn(&[u32]) -> T) -> Result<Option<T>> {
    if (trial.must_stop)() {
        return Ok(None);
    }
    let run = runner.run(juror.test, juror.fuel, Setting { watch: Watch::Everything, ..Setting::default() })?;
    Ok((run.distance == juror.distance).then(|| read(run.counts)))
}

fn watch(trial: &Trial) -> Result<Omens> {
    let Laboratory { panel, .. } = trial.laboratory;
    let failing = trial.each(&panel.failing, |runner, juror| observe(trial, runner, juror, <[u32]>::to_vec))?;
    // A fault may fail only some of the tests, or have two sides.
    let needed = failing.iter().flatten().count().div_ceil(3).max(1);
    let (mut questions, mut ranges) = (Vec::new(), Vec::new());
    for (_, Station { point, terms, .. }) in stations(trial.laboratory) {
        let sightings: Vec<_> = failing.iter().flatten().filter_map(|counts| point.sighting(counts)).collect();
        let start = questions.len();
        questions.extend([None].into_iter().chain(omens::at(terms, &sightings, needed).into_iter().map(Some)));
        ranges.push(start..questions.len());
    }
    let read = |counts: &[u32]| {
        let mut held = FixedBitSet::with_capacity(questions.len());
        for ((_, station), range) in stations(trial.laboratory).zip(&ranges) {
            if let Some(sighting) = station.point.sighting(counts) {
                held.extend(range.clone().filter(|&at| questions[at].as_ref().is_none_or(|it| sighting.ever(it))));
            }
        }
        held
    };
    let failing: Vec<_> = failing.iter().map(|counts| counts.as_deref().map(read)).collect();
    let passing = trial.each(&panel.passing, |runner, juror| observe(trial, runner, juror, read))?;

    let [in_failing, in_passing] = [&failing, &passing].map(|runs| {
        let mut counts = vec![0u32; questions.len()];
        runs.iter().flatten().flat_map(FixedBitSet::ones).for_each(|question| counts[question] += 1);
        let all = runs.iter().flatten().count().max(1) as f64;
        counts.into_iter().map(move |count| f64::from(count) / all)
    });
    let scores = in_failing.zip(in_passing).map(|(failing, passing)| trial.spectra.ochiai(failing, passing)).collect();
    let held = panel.jurors().zip(failing.into_iter().chain(passing));
    let held = held.filter_map(|(juror, held)| Some((juror.test, held?))).collect();
    Ok(Omens { questions, stations: ranges, scores, held })
}

impl Omens {
    /// `None` where it is not known.
    pub fn holds(&self, question: usize, test: usize) -> Option<bool> {
        Some(self.held.get(&test)?.contains(question))
    }

    /// Of equals the first, which is the plainest.
    pub fn best(&self, among: impl DoubleEndedIterator<Item = usize>) -> Option<usize> {
        among.rev().max_by(|&a, &b| self.scores[a].total_cmp(&self.scores[b]))
    }

    /// Against the statements where an outcome or an omen tells the runs apart well, and better than coverage does.
    fn clues(&self, trial: &Trial) -> Vec<Clue> {
        let all: Vec<_> = stations(trial.laboratory).zip(&self.stations).collect();
        let clue = |own: &[((StatementId, &Station), &Range<usize>)]| {
            let ((statement, _), reached) = own[0];
            let best =
                self.best(own.iter().flat_map(|&(_, range)| range.clone())).filter(|&it| self.scores[it] >= TELLING)?;
            let strength = Some(self.scores[best] - self.scores[reached.start]).filter(|&gain| gain > 0.0)?;
            let ((_, station), _) = own.iter().find(|(_, range)| range.contains(&best))?;
            let line = trial.spectra.line(statement);
            let event = match station.outcome {
                Some(outcome) => format!("The condition on line {line} is {outcome}"),
                None => format!("Line {line} is reached"),
            };
            let omen = self.questions[best]
                .map(|it| format!(" with `{}`", omens::text(&station.terms, &it)))
                .unwrap_or_default();
            let Panel { failing, passing, .. } = &trial.laboratory.panel;
            let [failing, passing] = [("failing", failing), ("passing", passing)].map(|(kind, jurors)| {
                let known: Vec<_> = jurors.iter().filter_map(|juror| self.holds(best, juror.test)).collect();
                share(known.iter().filter(|&&holds| holds).count(), known.len(), kind)
            });
            let sentence = Some(format!("{event}{omen} in {failing} and in {passing}, of those watched."));
            Some(Clue::new(statement, Signal::State, strength, sentence))
        };
        all.chunk_by(|((a, _), _), ((b, _), _)| a == b).filter_map(clue).collect()
    }
}

impl Fact for Omens {
    fn describe(&self, _: &Board) -> String {
        format!(
            "{} tests of values at {} places, in {} runs",
            self.questions.len(),
            self.stations.len(),
            self.held.len()
        )
    }
}
