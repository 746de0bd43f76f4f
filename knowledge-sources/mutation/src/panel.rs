//! The tests that judge mutants, and what each does without one.

use fixedbitset::FixedBitSet;
use plansight_evidence::{Build, Costs, Measured, Rig, Runner, order};
use plansight_model::spectra::Spectra;
use plansight_model::testing::{Ending, Failure, Suite};
use plansight_rewrite::SURVEY;
use plansight_runner::{Result, Setting};

const MAX_FAILING: usize = 100;
const MAX_PASSING: usize = 1000;
/// What one run of all the failing tests of a panel may cost, and likewise the passing ones.
const MAX_COST: u64 = 200_000;

/// A mutant gets this many times the steps of the original, and some more, before it counts as endless.
const SLOWER: u64 = 4;
const SPARE_STEPS: u64 = 10_000;
/// The steps of the longest passing test count up to this.
const MAX_BORROWED_STEPS: u64 = 100_000;
/// What a test that never ends is taken to need, at the least.
const STEPS_IF_UNKNOWN: u64 = 25_000;

pub struct Panel {
    /// Those that run different statements come first.
    pub failing: Vec<Juror>,
    /// Those most like a failing test, and so the easiest to break, alternate with the others.
    pub passing: Vec<Juror>,
    /// Enough for the longest passing test.
    pub spare_fuel: u64,
}

pub struct Juror {
    /// Its place in the suite.
    pub test: usize,
    pub fuel: u64,
    pub cost: u64,
    /// How far it is from passing with no mutant.
    pub distance: usize,
    /// By a mutant's number, whether it ever differs from the original. `None` where the survey disturbed the run.
    pub differs: Option<FixedBitSet>,
}

/// The steps that each test needs. `None` for one that waits for the clock.
fn needs<'a>(spectra: &'a Spectra, Costs { steps, .. }: &'a Costs) -> impl Iterator<Item = Option<u64>> + 'a {
    let runs = || spectra.runs.iter().zip(steps);
    let ended = runs().filter(|(run, _)| !matches!(run.failure, Some(Failure::Stopped(_))));
    let longest = ended.map(|(_, &steps)| steps).fold(STEPS_IF_UNKNOWN, u64::max);
    runs().map(move |(run, &steps)| match run.failure {
        Some(Failure::Stopped(Ending::OutOfTime(_))) => None,
        Some(Failure::Stopped(Ending::OutOfSteps(_) | Ending::WroteTooMuch)) => Some(longest.min(steps)),
        _ => Some(steps),
    })
}

/// The cost of the quickest failing test that can judge a mutant.
pub fn least_cost(spectra: &Spectra, costs: &Costs) -> Option<u64> {
    let needed = needs(spectra, costs).enumerate().filter(|&(test, _)| spectra.runs[test].failure.is_some());
    needed.filter_map(|(test, steps)| Some(costs.of_run(test, steps?))).min()
}

impl Panel {
    pub fn new(rig: &Rig, build: &Build, spectra: &Spectra, suite: &Suite, costs: &Costs) -> Result<Self> {
        let chosen = choose(spectra, costs);
        let passing = chosen.iter().filter(|&&(test, _)| spectra.runs[test].failure.is_none());
        let longest = passing.map(|&(_, steps)| steps).max().unwrap_or_default().min(MAX_BORROWED_STEPS);
        let jurors = rig.each(build, suite, &chosen, |runner, &(test, steps)| {
            let fails = spectra.runs[test].failure.is_some();
            let fuel = steps.saturating_mul(SLOWER).saturating_add(SPARE_STEPS);
            Juror::new(runner, test, fuel, costs.of_run(test, steps), fails)
        })?;
        let (passing, failing) = jurors.into_iter().flatten().partition(|juror| juror.distance == 0);
        Ok(Self { failing, passing, spare_fuel: 2 * longest + SPARE_STEPS })
    }

    pub fn jurors(&self) -> impl Iterator<Item = &Juror> {
        self.failing.iter().chain(&self.passing)
    }

    /// Of a run of a failing test.
    pub fn usual_cost(&self) -> u64 {
        self.failing.iter().map(|juror| juror.cost).sum::<u64>() / self.failing.len().max(1) as u64
    }
}

impl Juror {
    /// `None` for a test whose verdict in this build is not its real one.
    fn new(runner: &mut Runner, test: usize, fuel: u64, cost: u64, fails: bool) -> Result<Option<Self>> {
        let Measured { distance: surveyed, ending, counts, .. } =
            runner.run(test, fuel, Setting { switch: SURVEY, ..Setting::default() })?;
        let differs = counts.iter().enumerate().filter(|&(_, &count)| count > 0).map(|(number, _)| number).collect();
        let (distance, is_undisturbed) = if fails || surveyed > 0 {
            let usual = runner.run(test, fuel, Setting::default())?;
            // A survey that crashes may do so earlier than the program does.
            (
                usual.distance,
                usual.distance == surveyed && usual.ending == ending && !matches!(ending, Some(Ending::Signalled(_))),
            )
        } else {
            (surveyed, true)
        };
        Ok((fails == (distance > 0)).then_some(Self {
            test,
            fuel,
            cost,
            distance,
            differs: is_undisturbed.then_some(differs),
        }))
    }
}

/// Tests with their steps: the failing ones and then the passing ones, each in the order to try them in.
fn choose(spectra: &Spectra, costs: &Costs) -> Vec<(usize, u64)> {
    let (covered, needs) = (|test: usize| &spectra.runs[test].covered, Vec::from_iter(needs(spectra, costs)));
    let steps = |test: usize| needs[test].unwrap_or_default();
    let cost = |test| costs.of_run(test, steps(test));
    let tests = order::quickest_first((0..needs.len()).filter(|&test| needs[test].is_some()), cost);
    let (failing, passing): (Vec<_>, Vec<_>) = tests.into_iter().partition(|&it| spectra.runs[it].failure.is_some());
    let mut failing = order::of_failing(&Vec::from_iter(affordable(failing, cost)), covered);
    failing.truncate(MAX_FAILING);
    let passing = affordable(order::of_passing(&passing, &failing, covered), cost).take(MAX_PASSING);
    failing.into_iter().chain(passing).map(|test| (test, steps(test))).collect()
}

/// The first test, and those after it that keep within the limit.
fn affordable(tests: Vec<usize>, cost: impl Fn(usize) -> u64) -> impl Iterator<Item = usize> {
    let mut spent = 0;
    tests.into_iter().filter(move |&test| {
        let fits = spent == 0 || spent + cost(test) <= MAX_COST;
        spent += if fits { cost(test) } else { 0 };
        fits
    })
}
