//! A project whose tests have been run, and how each test goes in a later build.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use plansight_blackboard::{Board, Fact};
use plansight_model::testing::{Failure, Suite};
use plansight_runner::{MustStop, Replacement, Result, Setting};
use plansight_workshop::{Bench, Job, Outcome, Workshop};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::rig::{DISTANCE_OF_A_STOP, Measured};

/// A job gets this many times its usual steps and time, and some more. One that a failure cut short needs it.
const SLOWER: u32 = 10;
const SPARE: (u64, Duration) = (5_000_000, Duration::from_millis(500));
/// Of a project's test, only so many complaints are counted.
const MAX_COMPLAINTS: usize = 50;

/// A project whose tests have been run.
#[derive(Clone)]
pub struct Tested(pub Arc<TestedProject>);

pub struct TestedProject {
    pub workshop: Workshop,
    /// Each with the steps and time that it takes.
    pub jobs: Vec<(Job, u64, Duration)>,
    /// For each test of the suite, the place of its job.
    pub job_of: Vec<usize>,
    /// The tests that fail, those that were not chosen too.
    pub failing: FxHashSet<String>,
    /// What a first build and run of the tests takes.
    pub pace: Duration,
    pub is_confined: bool,
}

/// One run of a job answers for all its tests, so runs are kept.
pub(crate) struct Session<'a> {
    bench: Bench<'a>,
    outcomes: FxHashMap<usize, Vec<(Setting, Outcome)>>,
    counts: Vec<u32>,
}

impl TestedProject {
    /// The job that runs a test, with the steps and time that it gets in another build.
    fn job(&self, test: usize) -> (&Job, (u64, Duration)) {
        let (job, steps, time) = &self.jobs[self.job_of[test]];
        (job, (steps * u64::from(SLOWER) + SPARE.0, *time * SLOWER + SPARE.1))
    }

    /// Holds the tests that later builds run to what the slowest job gets. A build may run its own programs too.
    pub fn hurry(&self) {
        let slowest = self.jobs.iter().map(|&(.., time)| time).max().unwrap_or_default();
        self.workshop.hurry(slowest * SLOWER + SPARE.1 + self.pace);
    }

    /// About how many of the scheduler's steps go on building all of it again, on all cores.
    pub fn cost_of_a_build(&self) -> u64 {
        self.pace.as_micros() as u64
    }

    /// What the jobs of some tests print under the sanitizers. This takes the place of any other build.
    pub fn sanitized(&self, tests: &[usize], must_stop: MustStop) -> Result<Vec<Vec<u8>>> {
        let run = |bench: &mut Bench, &test: &usize| {
            let (job, limits) = self.job(test);
            bench.run(job, limits, 0, &Setting::default()).and_then(|_| bench.output())
        };
        let jobs: BTreeMap<_, _> = tests.iter().map(|&test| (self.job_of[test], test)).collect();
        let one_of_each: Vec<_> = jobs.values().copied().collect();
        let outputs =
            self.workshop.with_sanitizers(must_stop, || self.workshop.each(&one_of_each, |bench| bench, run))?;
        Ok(tests.iter().map(|&test| outputs[jobs.range(..self.job_of[test]).count()].clone()).collect())
    }
}

impl<'a> Session<'a> {
    pub fn new(bench: Bench<'a>) -> Self {
        Self { bench, outcomes: FxHashMap::default(), counts: Vec::new() }
    }

    pub fn run(
        &mut self,
        project: &TestedProject,
        (test, name): (usize, &str),
        counters: usize,
        setting: Setting,
    ) -> Result<Measured<'_>> {
        let outcomes = self.outcomes.entry(project.job_of[test]).or_default();
        // A mutant's turn never comes again.
        outcomes.retain(|(kept, _)| *kept == setting || !kept.ignores_counts);
        if outcomes.iter().all(|(kept, _)| *kept != setting) {
            let (job, limits) = project.job(test);
            outcomes.push((setting, self.bench.run(job, limits, counters, &setting)?));
        }
        let outcome = outcomes.iter().find(|(kept, _)| *kept == setting).map(|(_, outcome)| outcome);
        let verdict = outcome.and_then(|outcome| outcome.test(name));
        self.counts.clear();
        self.counts.resize(if setting.ignores_counts { 0 } else { counters }, 0);
        for [counter, count] in verdict.iter().flat_map(|it| it.counts()) {
            self.counts.get_mut(counter as usize).into_iter().for_each(|it| *it = count);
        }
        let distance = match verdict.map(|it| (&it.failure, it.complaints)) {
            None | Some((Some(Failure::Stopped(_)), _)) => 2 * MAX_COMPLAINTS + DISTANCE_OF_A_STOP,
            Some((Some(_), complaints)) => 2 * complaints.clamp(1, MAX_COMPLAINTS),
            // A failure that ends its job hides the tests after it, and a cure must pass those too. Where a job fails and
            // no test of it is blamed, each is.
            Some((None, _)) => {
                let tests = outcome.map_or(&[][..], |it| it.tests());
                let is_blamed_as_a_whole = tests.len() == 1 && tests[0].name != name;
                let is_answerable = project.failing.contains(name) || is_blamed_as_a_whole;
                usize::from(
                    is_answerable && tests.iter().any(|it| it.failure.is_some() && !project.failing.contains(&it.name)),
                )
            }
        };
        let ending =
            verdict.and_then(|it| if let Some(Failure::Stopped(ending)) = it.failure { Some(ending) } else { None });
        Ok(Measured { distance, ending, counts: &self.counts, output: &[] })
    }
}

impl Tested {
    /// The failing tests that are flaky, or were not chosen.
    pub fn set_aside(&self, suite: &Suite) -> Vec<&String> {
        let chosen: FxHashSet<_> = suite.tests.iter().map(|it| &it.name).collect();
        self.0.failing.iter().filter(|name| !chosen.contains(name)).collect()
    }

    /// Whether the project passes its tests, built as its user would with other text for some files. A command is excused
    /// if it runs a failing test that is not in the suite.
    pub fn passes_plainly(&self, changed: &[Replacement], suite: &Suite) -> Result<bool> {
        let (TestedProject { workshop, jobs, job_of, .. }, aside) = (&*self.0, self.set_aside(suite));
        let is_excused = |name: &String| match jobs.iter().position(|(job, ..)| job.name == *name) {
            Some(job) => {
                !job_of.contains(&job)
                    || aside.iter().any(|it| it.strip_prefix(name).is_some_and(|rest| rest.starts_with(": ")))
            }
            None => !aside.is_empty(),
        };
        Ok(workshop.failures_of_a_plain_build(changed)?.iter().all(is_excused))
    }
}

impl Fact for Tested {
    fn describe(&self, _: &Board) -> String {
        format!("{} commands run the project's {} tests", self.0.jobs.len(), self.0.job_of.len())
    }
}
