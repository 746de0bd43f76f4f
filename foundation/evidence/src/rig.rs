//! Builds a program with edits and runs its tests one by one, whether it is a few files with a tests folder or a
//! project.

use std::time::Duration;

use plansight_blackboard::Board;
use plansight_model::syntax::Unit;
use plansight_model::testing::{Ending, Failure, Suite, TestSetup};
use plansight_rewrite::Edit;
use plansight_runner::{Executable, Judge, MustStop, Result, Sandbox, Setting, Worker};
use plansight_workshop::Text;

use crate::project::{Session, Tested, TestedProject};
use crate::{build_with, quick_to_build};

/// An edit can turn a call that returns into one that waits.
const TIME_OF_A_RUN: Duration = Duration::from_secs(2);
/// A run that does not reach its end is this much further from passing than one that prints nothing.
pub(crate) const DISTANCE_OF_A_STOP: usize = 8;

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
        must_stop: MustStop,
    ) -> Result<Build> {
        match self {
            Self::Program { sandbox, .. } => build_with(sandbox, files, counters).map(Build::Program),
            Self::Project(Tested(project)) => {
                let wanted = files.into_iter().enumerate().filter(|&(index, _)| is_wanted(index));
                let texts = wanted.map(|(_, (unit, edits))| Text {
                    path: unit.file.path.clone(),
                    bytes: quick_to_build(unit, edits),
                    is_test_code: false,
                    has_watches: true,
                });
                project.workshop.change(&texts.collect::<Vec<_>>())?;
                project.workshop.build(must_stop)?;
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
                Ok(project.workshop.each(items, Session::new, |session, item| {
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
