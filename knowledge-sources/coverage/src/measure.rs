//! From a program's text to its spectra.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::thread;

use index_vec::IndexVec;
use plansight_blackboard::{Board, Fact};
use plansight_evidence::{Costs, Probe, build_with};
use plansight_model::spectra::{Spectrum, Statement, StatementId};
use plansight_model::syntax::Unit;
use plansight_model::testing::{Suite, TestSetup};
use plansight_runner::{Judge, Result, Sandbox, Warning, probe, read_suite};

use crate::probes::{self, Probed};
use crate::trial::Trial;
use crate::{Progress, declarations};

/// Given: files that are test code, though they are not in the tests folder.
pub struct Harness(pub Vec<PathBuf>);

impl Fact for Harness {
    fn describe(&self, _: &Board) -> String {
        format!("a harness of {} files", self.0.len())
    }
}

pub struct Measurement {
    pub suite: Suite,
    pub statements: IndexVec<StatementId, Statement>,
    pub runs: Vec<Spectrum>,
    /// Where the tests can be run again: each file's probes, and what the runs take.
    pub rerun: Option<(Vec<Vec<Probe>>, Costs)>,
    pub warnings: Vec<Warning>,
    pub caveats: Vec<String>,
}

pub fn measure(
    setup: &TestSetup,
    harness: &[PathBuf],
    units: &[&Unit],
    progress: &dyn Progress,
) -> Result<Measurement> {
    let judge = Judge::new(&setup.comparison)?;
    let sandbox = Sandbox::new(setup)?;
    let paths: Vec<_> = units.iter().map(|unit| unit.file.path.as_path()).collect();
    let plain = OnceLock::new();
    let build_plain = || plain.get_or_init(|| sandbox.build(&paths));
    let (suite, probed) = thread::scope(|scope| {
        scope.spawn(build_plain);
        let suite = scope.spawn(|| read_suite(&setup.tests));
        let compile = |probes: &[Vec<Probe>], counters| {
            let counting = |it: &Probe| it.with(it.statement.map(|statement| probe::count(statement.index())));
            let edits = probes.iter().map(|probes| probes.iter().filter_map(counting).collect());
            build_with(&sandbox, units.iter().copied().zip(edits), counters)
        };
        let probed = probes::build(units, &test_code(setup, harness, &paths), compile, || build_plain().is_ok());
        (suite.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), probed)
    });
    // Errors in the user's own text come before those in the edited copy.
    let (mut suite, plain) = (suite?, plain.into_inner().expect("its thread has ended")?);
    let Probed { built: executable, mut statements, probes, mut caveats } = probed?;
    if !setup.comparison.exact {
        suite.take_as_text();
    }

    let trial = Trial { sandbox: &sandbox, suite: &suite, judge, steps: setup.limits.steps, progress };
    let (runs, doubts) = trial.spectra(&executable, &plain)?;
    caveats.extend(doubts);
    let (mut runs, steps): (Vec<_>, _) = runs.into_iter().unzip();
    let mut failing = suite.tests.iter().zip(&runs).filter(|it: &(_, &Spectrum)| it.1.failure.is_some());
    if let Some((test, _)) = failing.find(|(test, _)| test.has_windows_input()) {
        caveats.push(format!(
            "the input of failing test {} has CRLF or a byte-order mark, which the program is given; if that is not \
             meant, save it without",
            test.name
        ));
    }
    declarations::add(units, &mut statements, &mut runs);
    Ok(Measurement {
        suite,
        statements,
        runs,
        rerun: Some((probes, Costs::of_steps(steps))),
        warnings: plain.warnings,
        caveats,
    })
}

/// Which files are kept with the tests, as a harness is. None are where the program itself lives there.
fn test_code(setup: &TestSetup, harness: &[PathBuf], paths: &[&Path]) -> Vec<bool> {
    let own: Vec<_> = harness.iter().chain([&setup.tests.path]).filter_map(|it| it.canonicalize().ok()).collect();
    let is_inside = |path: &Path| path.canonicalize().is_ok_and(|real| own.iter().any(|it| real.starts_with(it)));
    let inside: Vec<_> = paths.iter().map(|path| is_inside(path)).collect();
    if inside.contains(&false) { inside } else { vec![false; paths.len()] }
}
