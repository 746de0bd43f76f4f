//! What measuring coverage has learnt about building and running the program.

use plansight_blackboard::{Board, Fact, Id};
use plansight_model::spectra::StatementId;
use plansight_model::syntax::Unit;
use plansight_rewrite::{Edit, Site, apply};
use plansight_runner::{Executable, Replacement, Result, Sandbox, probe, record};

/// A site where the compiler accepts an expression.
#[derive(Clone, Copy, Debug)]
pub struct Probe {
    pub site: Site,
    /// Its function, by its place in the unit.
    pub function: usize,
    /// The statement that begins here, if it is ranked.
    pub statement: Option<StatementId>,
    /// The fuel that any build must burn here, so that every run ends.
    pub steps: u32,
    /// It is the entry of a project's program, which a script may run for each of its tests.
    pub begins_run: bool,
}

impl Probe {
    /// The edit that evaluates an expression, if there is one, and then burns the fuel.
    pub fn with(&self, expression: Option<String>) -> Option<Edit> {
        let begin = self.begins_run.then(|| record::BEGIN_RUN.into());
        let parts: Vec<_> =
            begin.into_iter().chain(expression).chain((self.steps > 0).then(|| probe::burn(self.steps))).collect();
        (!parts.is_empty()).then(|| self.site.evaluate(&parts.join(",")))
    }
}

/// The probes of each file of the program, in source order.
#[derive(Debug)]
pub struct Probes(pub Vec<(Id<Unit>, Vec<Probe>)>);

/// What each test of the suite takes.
#[derive(Debug)]
pub struct Costs {
    /// Of the program's steps.
    pub steps: Vec<u64>,
    /// Of the scheduler's, beside those that go with the program's.
    pub overheads: Vec<u64>,
}

impl Costs {
    /// For tests that a server runs.
    pub fn of_steps(steps: Vec<u64>) -> Self {
        Self { overheads: vec![100; steps.len()], steps }
    }

    /// About how many of the scheduler's steps go on a run of a test that takes so many of the program's.
    pub fn of_run(&self, test: usize, steps: u64) -> u64 {
        self.overheads[test] + steps / 100
    }
}

/// Builds the program with some edits in each of its files.
pub fn build_with<'a>(
    sandbox: &Sandbox,
    edits: impl IntoIterator<Item = (&'a Unit, Vec<Edit>)>,
    counters: usize,
) -> Result<Executable> {
    let texts: Vec<_> = edits.into_iter().map(|(unit, edits)| (unit, apply(&unit.file.bytes, edits))).collect();
    let files: Vec<_> = texts.iter().map(|(unit, text)| Replacement { path: &unit.file.path, text }).collect();
    sandbox.build_edited(&files, counters)
}

/// The lines of a file that a compiler's messages blame.
pub fn blamed_lines<'a>(unit: &Unit, messages: &'a str) -> impl Iterator<Item = u32> + use<'a> {
    let prefix = format!("{}:", unit.file.path.display());
    messages.lines().filter_map(move |line| line.strip_prefix(&prefix)?.split(':').next()?.parse().ok())
}

impl Fact for Probes {
    fn describe(&self, _: &Board) -> String {
        format!("{} probes compile", self.0.iter().map(|(_, probes)| probes.len()).sum::<usize>())
    }
}

impl Fact for Costs {
    fn describe(&self, _: &Board) -> String {
        format!("the longest test takes {} steps", self.steps.iter().max().unwrap_or(&0))
    }
}
