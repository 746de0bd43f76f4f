//! What measuring coverage has learnt about building and running the program.

use plansight_blackboard::{Board, Fact, Id};
use plansight_model::spectra::StatementId;
use plansight_model::syntax::Unit;
use plansight_rewrite::{Edit, Site, apply};
use plansight_runner::{Executable, Replacement, Result, Sandbox, Warning, probe, record};

/// About what it takes to compile a statement with its probe, in the scheduler's steps.
const COST_OF_A_PROBE: u64 = 160;
/// Optimising a function with more statements, such as a generated scanner, or with more text put in, takes gcc many
/// times as long as it does without probes and mutants.
const MOST_TO_OPTIMISE: (usize, usize) = (300, 20_000);
const UNOPTIMISED: &str = "__attribute__((optimize(\"O0\"))) ";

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

impl Probes {
    /// The scheduler's steps for compiling a program of a few files, which grow with it.
    pub fn cost_of_a_build(&self) -> u64 {
        COST_OF_A_PROBE * self.count() as u64
    }

    fn count(&self) -> usize {
        self.0.iter().map(|(_, probes)| probes.len()).sum()
    }
}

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

/// The text of a project's file with some edits, for flags that may optimise it.
pub fn quick_to_build(unit: &Unit, edits: Vec<Edit>) -> Vec<u8> {
    let mut added = vec![0; unit.functions.len()];
    for edit in &edits {
        let after = unit.functions.partition_point(|it| it.span.start <= edit.span.start);
        after.checked_sub(1).into_iter().for_each(|function| added[function] += edit.text.len());
    }
    let long = unit.functions.iter().zip(added).filter(|&(function, added)| {
        added > 0 && function.statements.len() > MOST_TO_OPTIMISE.0 || added > MOST_TO_OPTIMISE.1
    });
    let unoptimised = long.map(|(function, _)| Edit::insertion(function.span.start, UNOPTIMISED));
    apply(&unit.file.bytes, unoptimised.chain(edits).collect())
}

/// The lines of a file that a compiler's messages blame.
pub fn blamed_lines<'a>(unit: &Unit, messages: &'a str) -> impl Iterator<Item = u32> + use<'a> {
    let prefix = format!("{}:", unit.file.path.display());
    messages.lines().filter_map(move |line| line.strip_prefix(&prefix)?.split(':').next()?.parse().ok())
}

impl Fact for Probes {
    fn describe(&self, _: &Board) -> String {
        format!("{} probes compile", self.count())
    }
}

/// What the compiler said of the program as it is.
#[derive(Debug)]
pub struct Warnings(pub Vec<Warning>);

impl Fact for Warnings {
    fn describe(&self, _: &Board) -> String {
        format!("the compiler has {} warnings that matter", self.0.len())
    }
}

impl Fact for Costs {
    fn describe(&self, _: &Board) -> String {
        format!("the longest test takes {} steps", self.steps.iter().max().unwrap_or(&0))
    }
}
