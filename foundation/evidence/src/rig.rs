//! Builds a program with edits and runs its tests one by one, whether it is a few files with a tests folder or a
//! project.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use plansight_blackboard::{Board, Fact};
use plansight_model::syntax::Unit;
use plansight_model::testing::{Ending, Failure, Suite, TestSetup};
use plansight_rewrite::{Edit, apply};
use plansight_runner::{Executable, Judge, Replacement, Result, Sandbox, Setting, Worker};
use plansight_workshop::{Bench, Job, Outcome, Text, Workshop};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::build_with;

/// An edit can turn a call that returns into one that waits.
const TIME_OF_A_RUN: Duration = Duration::from_secs(2);
/// A job gets this many times its usual steps and time, and some more. One that a failure cut short needs it.
const SLOWER: u32 = 10;
const SPARE: (u64, Duration) = (5_000_000, Duration::from_millis(500));
/// A run that does not reach its end is this much further from passing than one that prints nothing.
const DISTANCE_OF_A_STOP: usize = 8;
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

pub enum Rig {
    Program { sandbox: Box<Sandbox>, judge: Judge },
    Project(Tested),
}

/// A project has one build at a time.
pub enum Build {
    Program(Executable),
    Project { counters: usize },
}

pub struct Runner<'a, 'b> {
    suite: &'a Suite,
    means: Means<'a, 'b>,
}

enum Means<'a, 'b> {
    Program(&'a mut Worker<'b>, &'a Judge),
    Project(&'a mut Session<'b>, &'a TestedProject, usize),
}

/// One run of a job answers for all its tests, so runs are kept.
struct Session<'a> {
    bench: Bench<'a>,
    outcomes: FxHashMap<usize, Vec<(Setting, Outcome)>>,
    counts: Vec<u32>,
}

/// One run of a test.
pub struct Measured<'a> {
    /// How far it is from passing, which is 0.
    pub distance: usize,
    /// Of a project's test it is known only if that was stopped.
    pub ending: Option<Ending>,
    pub counts: &'a [u32],
    /// Empty for a project's test.
    pub output: &'a [u8],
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
    pub fn sanitized(&self, tests: &[usize]) -> Result<Vec<Vec<u8>>> {
        let run = |bench: &mut Bench, &test: &usize| {
            let (job, limits) = self.job(test);
            bench.run(job, limits, 0, &Setting::default()).and_then(|_| bench.output())
        };
        let jobs: BTreeMap<_, _> = tests.iter().map(|&test| (self.job_of[test], test)).collect();
        let one_of_each: Vec<_> = jobs.values().copied().collect();
        let outputs = self.workshop.with_sanitizers(|| self.workshop.each(&one_of_each, |bench| bench, run))?;
        Ok(tests.iter().map(|&test| outputs[jobs.range(..self.job_of[test]).count()].clone()).collect())
    }
}

impl Rig {
    /// `None` where what runs would not be confined.
    pub fn on(board: &Board) -> Result<Option<Self>> {
        Self::with_flags(board, &[])
    }

    /// A project keeps to its own flags.
    pub fn with_flags(board: &Board, flags: &[&str]) -> Result<Option<Self>> {
        if let Some((_, tested)) = board.first::<Tested>() {
            return Ok(tested.0.is_confined.then(|| Self::Project(tested.clone())));
        }
        let Some(mut setup) = board.first::<TestSetup>().map(|(_, it)| it.clone()).filter(|it| it.limits.confined)
        else {
            return Ok(None);
        };
        setup.limits.time = setup.limits.time.min(TIME_OF_A_RUN);
        // Optimising thousands of mutants takes far longer than running them.
        setup.toolchain.flags.extend(["-O0", "-g0"].iter().chain(flags).map(Into::into));
        Ok(Some(Self::Program { sandbox: Box::new(Sandbox::new(&setup)?), judge: Judge::new(&setup.comparison)? }))
    }

    pub fn is_project(&self) -> bool {
        matches!(self, Self::Project(_))
    }

    /// What a project's first build and run of its tests takes.
    pub fn pace(&self) -> Option<Duration> {
        if let Self::Project(Tested(project)) = self { Some(project.pace) } else { None }
    }

    /// The first that a build may use. It is not 0.
    pub fn first_counter(&self) -> usize {
        if let Self::Project(Tested(project)) = self { project.workshop.counters() } else { 1 }
    }

    /// `files` are all of the program's. A project leaves as they are those that are not `wanted`.
    pub fn build(
        &self,
        files: Vec<(&Unit, Vec<Edit>)>,
        is_wanted: impl Fn(usize) -> bool,
        counters: usize,
    ) -> Result<Build> {
        match self {
            Self::Program { sandbox, .. } => build_with(sandbox, files, counters).map(Build::Program),
            Self::Project(Tested(project)) => {
                let wanted = files.into_iter().enumerate().filter(|&(index, _)| is_wanted(index));
                let texts = wanted.map(|(_, (Unit { file, .. }, edits))| Text {
                    path: file.path.clone(),
                    bytes: apply(&file.bytes, edits),
                    is_test_code: false,
                    has_watches: true,
                });
                project.workshop.change(&texts.collect::<Vec<_>>())?;
                project.workshop.build()?;
                Ok(Build::Project { counters })
            }
        }
    }

    /// Does `work` for each item, on all cores, and returns the results in order.
    pub fn each<I: Sync, T: Send>(
        &self,
        build: &Build,
        suite: &Suite,
        items: &[I],
        work: impl Fn(&mut Runner, &I) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        match (self, build) {
            (Self::Program { sandbox, judge }, Build::Program(executable)) => {
                sandbox.each(executable, suite, items, |worker, item| {
                    work(&mut Runner { suite, means: Means::Program(worker, judge) }, item)
                })
            }
            (Self::Project(Tested(project)), &Build::Project { counters }) => {
                let start = |bench| Session { bench, outcomes: FxHashMap::default(), counts: Vec::new() };
                Ok(project.workshop.each(items, start, |session, item| {
                    Ok(work(&mut Runner { suite, means: Means::Project(session, project, counters) }, item)?)
                })?)
            }
            _ => unreachable!("a build comes from its rig"),
        }
    }
}

impl Runner<'_, '_> {
    /// Runs a test, by its place in the suite. A project's job has its own fuel.
    pub fn run(&mut self, test: usize, fuel: u64, setting: Setting) -> Result<Measured<'_>> {
        let (index, test) = (test, &self.suite.tests[test]);
        match &mut self.means {
            Means::Program(worker, judge) => {
                worker.set(setting);
                let run = worker.run(test, fuel)?;
                let distance = match judge.failure(test, &run) {
                    None => 0,
                    Some(Failure::Stopped(_)) => test.expected.len() + DISTANCE_OF_A_STOP,
                    Some(_) => judge.distance(&test.expected, run.output).max(1),
                };
                Ok(Measured { distance, ending: Some(run.ending), counts: run.counts, output: run.output })
            }
            Means::Project(session, project, counters) => session.run(project, (index, &test.name), *counters, setting),
        }
    }
}

impl Session<'_> {
    fn run(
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
                let is_answerable = project.failing.contains(name) || tests.iter().all(|it| it.name != name);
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
        self.0.failing.iter().filter(|name| suite.tests.iter().all(|it| it.name != **name)).collect()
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
