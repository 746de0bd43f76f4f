//! Runs all the tests on a draft, and locates its fault again.

use std::hash::BuildHasher;

use fixedbitset::FixedBitSet;
use plansight_blackboard::{Bid, Board, Fact, Id, Kind, KnowledgeSource, News, Posts};
use plansight_evidence::{Measured, Probe, order};
use plansight_model::spectra::Caveat;
use plansight_model::syntax::{StmtKind, Unit};
use plansight_model::testing::{Ending, Obstacle};
use plansight_rewrite::Event;
use plansight_runner::{NEVER, Result, Setting, probe};
use rustc_hash::FxBuildHasher;

use super::regions::{Region, Regions};
use super::stage::Stage;
use crate::draft::Draft;
use crate::editing::history::origin;

/// So much of a failing test's output is kept.
const KEPT_BYTES: usize = 4096;

pub struct Assessment {
    pub draft: Id<Draft>,
    /// By the test's place in the suite. Empty where the draft does not compile.
    pub runs: Vec<Run>,
    /// Those of the functions that may be changed.
    pub regions: Regions,
    /// The sum of the tests' badness.
    pub badness: f32,
    /// Drafts that fail the same tests in the same ways have the same number.
    pub behaviour: u64,
    /// Each in the [`order`] to try them in.
    pub failing: Vec<usize>,
    pub passing: Vec<usize>,
}

pub struct Run {
    pub badness: f32,
    /// Tells one way of failing from another.
    pub print: u64,
    /// Kept for a test that ends and fails.
    pub output: Option<Vec<u8>>,
    /// By region.
    pub covered: FixedBitSet,
}

pub struct Assessor;

pub fn print(run: &Measured) -> u64 {
    let ends = matches!(run.ending, Some(Ending::Exited(_)));
    if run.distance == 0 { 0 } else { FxBuildHasher.hash_one((run.distance, ends.then_some(run.output))) }
}

/// A test's part in a behaviour.
pub fn mark(test: usize, print: u64) -> u64 {
    if print == 0 { 0 } else { FxBuildHasher.hash_one((test, print)) }
}

/// The first draft that has yet to be assessed.
pub fn waiting(board: &Board) -> Option<(Id<Draft>, &Draft)> {
    board.all::<Draft>().nth(board.all::<Assessment>().count())
}

impl KnowledgeSource for Assessor {
    fn name(&self) -> &'static str {
        "assessor"
    }

    fn wakes_on(&self) -> Vec<Kind> {
        vec![Kind::of::<Draft>(), Kind::of::<Assessment>()]
    }

    fn bid(&self, board: &Board, _: News) -> Option<Bid> {
        let stage = board.first::<Stage>()?.1;
        waiting(board)?.1.units(board, stage)?;
        // The source that posted the draft has paid for this.
        Some(Bid { value: 1.0, cost: 1 })
    }

    fn run(&self, board: &Board, _: News, posts: &mut Posts) {
        let (Some((_, stage)), Some((id, draft))) = (board.first::<Stage>(), waiting(board)) else { return };
        let units = draft.units(board, stage).unwrap_or_default();
        let (regions, runs) = measure(board, stage, draft, &units).unwrap_or_else(|error| {
            if draft.steps.is_empty() {
                posts.post(Obstacle(error.to_string()), &[id.any()]);
            } else if error.is_of_the_machine() {
                posts.post(Caveat(format!("an edit could not be tested: {error}")), &[id.any()]);
            }
            Default::default()
        });
        posts.post(Assessment::new(stage, (id, draft), regions, runs), &[id.any()]);
    }
}

/// What it takes to assess a draft.
pub fn cost(stage: &Stage) -> u64 {
    stage.cost_of_a_build + stage.allowances.iter().map(|&(_, cost)| cost).sum::<u64>()
}

fn measure(board: &Board, stage: &Stage, draft: &Draft, units: &[&Unit]) -> Result<(Vec<Region>, Vec<Run>)> {
    let (first, mut regions) = (stage.rig.first_counter(), Vec::new());
    let is_suspect =
        |file: usize, function: usize| stage.files[file].suspects.contains(&units[file].functions[function].name);
    let count = |file: usize, it: &Probe| {
        let function = is_suspect(file, it.function).then(|| &units[file].functions[it.function])?;
        let span = match it.site.event {
            Event::Entry => function.span,
            Event::Statement(id) if matches!(function.statements[id].kind, StmtKind::DoWhile { .. }) => {
                function.statements[id].header
            }
            Event::Statement(id) => function.statements[id].span,
            Event::Turn(_) => return None,
        };
        regions.push(Region { file, span, suspicion: 0.0 });
        Some(probe::count(first + regions.len() - 1))
    };
    let functions =
        units.iter().enumerate().flat_map(|(file, unit)| (0..unit.functions.len()).map(move |it| (file, it)));
    let most = functions
        .filter(|&(file, it)| is_suspect(file, it))
        .map(|(file, it)| units[file].functions[it].statements.len() + 1);
    let build = stage.build(units, &draft.steps, count, |_| Vec::new(), first + most.sum::<usize>(), NEVER)?;
    let (suite, tests) = (&board[stage.suite], Vec::from_iter(0..stage.allowances.len()));
    let runs = stage.rig.each(&build, suite, &tests, |runner, &test| {
        let run = runner.run(test, stage.allowances[test].0, Setting::default())?;
        let mut covered = FixedBitSet::with_capacity(regions.len());
        covered.extend((0..regions.len()).filter(|it| run.counts[first + it] > 0));
        let is_kept = run.distance > 0 && matches!(run.ending, Some(Ending::Exited(_)));
        let output = is_kept.then(|| run.output[..run.output.len().min(KEPT_BYTES)].to_vec());
        Ok(Run { badness: stage.badness(&suite.tests[test], &run), print: print(&run), output, covered })
    })?;
    Ok((regions, runs))
}

impl Assessment {
    fn new(stage: &Stage, (id, draft): (Id<Draft>, &Draft), mut regions: Vec<Region>, runs: Vec<Run>) -> Self {
        let covered = |test: usize| &runs[test].covered;
        let tests = order::quickest_first(0..runs.len(), |test| stage.allowances[test].1);
        let (failing, passing): (Vec<_>, Vec<_>) = tests.into_iter().partition(|&it| runs[it].badness > 0.0);
        let failing = order::of_failing(&failing, covered);
        let passing = order::of_passing(&passing, &failing, covered);

        let [fails, passes] = [&failing, &passing].map(|tests| {
            let mut counts = vec![0.0; regions.len()];
            tests.iter().flat_map(|&it| covered(it).ones()).for_each(|region| counts[region] += 1.0);
            counts
        });
        for ((region, fail), pass) in regions.iter_mut().zip(fails).zip(passes) {
            let ochiai = fail / (failing.len() as f32 * (fail + pass)).sqrt().max(1.0);
            let prior = stage.files[region.file].prior(origin(&draft.steps, region.file, region.span.start));
            region.suspicion = ochiai * (prior + 0.02).sqrt();
        }
        let most = regions.iter().map(|it| it.suspicion).fold(f32::MIN_POSITIVE, f32::max);
        regions.iter_mut().for_each(|it| it.suspicion /= most);
        let badness = if runs.is_empty() { f32::INFINITY } else { runs.iter().map(|it| it.badness).sum() };
        let behaviour = runs.iter().enumerate().fold(0, |sum, (test, run)| sum ^ mark(test, run.print));
        Self { draft: id, runs, regions: Regions::new(regions), badness, behaviour, failing, passing }
    }

    pub fn passes(&self) -> bool {
        self.badness == 0.0
    }
}

impl Fact for Assessment {
    fn describe(&self, _: &Board) -> String {
        match self.runs.len() {
            0 => "it cannot be built and run".into(),
            all => format!("it fails {} of {all} tests, by {:.3}", self.failing.len(), self.badness),
        }
    }
}
