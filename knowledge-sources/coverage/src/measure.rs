//! From a program's text to its spectra.

use std::sync::OnceLock;
use std::thread;

use fixedbitset::FixedBitSet;
use index_vec::IndexVec;
use plansight_model::spectra::{Spectrum, Statement, StatementId};
use plansight_model::syntax::Unit;
use plansight_model::testing::{Ending, Failure, Suite, Test, TestSetup};
use plansight_runner::{Executable, Judge, Result, Sandbox, read_suite};

use crate::Progress;
use crate::probes::{self, Probed};

/// How many passing tests are enough to trust that the probes change no verdict.
const SAMPLE: usize = 256;

/// How many tests a caveat names.
const NAMED: usize = 3;

pub struct Measurement {
    pub suite: Suite,
    pub statements: IndexVec<StatementId, Statement>,
    pub runs: Vec<Spectrum>,
    pub caveats: Vec<String>,
}

pub fn measure(setup: &TestSetup, units: &[&Unit], progress: &dyn Progress) -> Result<Measurement> {
    let judge = Judge::new(&setup.comparison)?;
    let sandbox = Sandbox::new(setup)?;
    let paths: Vec<_> = units.iter().map(|unit| unit.file.path.as_path()).collect();
    let plain = OnceLock::new();
    let build_plain = || plain.get_or_init(|| sandbox.build(&paths));
    let (suite, probed) = thread::scope(|scope| {
        scope.spawn(build_plain);
        let suite = scope.spawn(|| read_suite(&setup.tests));
        let probed = probes::build(&sandbox, units, || build_plain().is_ok());
        (suite.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), probed)
    });
    // Errors in the user's own text come before those in the edited copy.
    let (suite, plain) = (suite?, plain.into_inner().expect("its thread has ended")?);
    let Probed { executable, statements, mut caveats } = probed?;

    let trial = Trial { sandbox: &sandbox, suite: &suite, judge, steps: setup.limits.steps, progress };
    let (mut runs, refusals): (Vec<_>, Vec<_>) =
        trial.run(&executable, &suite.tests.iter().collect::<Vec<_>>())?.into_iter().unzip();
    caveats.extend(refusals.into_iter().flatten().next());
    caveats.extend(trial.confirm(&plain, &mut runs)?);
    Ok(Measurement { suite, statements, runs, caveats })
}

struct Trial<'a> {
    sandbox: &'a Sandbox<'a>,
    suite: &'a Suite,
    judge: Judge,
    steps: u64,
    progress: &'a dyn Progress,
}

impl Trial<'_> {
    /// Each test's spectrum, with a caveat where confinement may be why it fails.
    fn run(&self, executable: &Executable, tests: &[&Test]) -> Result<Vec<(Spectrum, Option<String>)>> {
        self.progress.begin(tests.len());
        self.sandbox.each(executable, self.suite, tests, |worker, test| {
            let run = worker.run(test, self.steps)?;
            let mut covered = FixedBitSet::with_capacity(run.counts.len());
            covered.extend(run.counts.iter().enumerate().filter(|&(_, &count)| count > 0).map(|(index, _)| index));
            self.progress.finish_one();
            let failure = self.judge.failure(test, &run);
            let caveat = run.refused.filter(|_| failure.is_some()).map(|action| {
                let name = &test.name;
                format!("test {name} may fail only because it is not allowed to {action}; see --unconfined")
            });
            Ok((Spectrum { failure, covered }, caveat))
        })
    }

    /// Probes can change what a program with undefined behaviour does, and the verdict that matters is that of the plain
    /// build. It runs the failing tests and a sample of the others; all of them if it disagrees, or none fails.
    fn confirm(&self, plain: &Executable, runs: &mut [Spectrum]) -> Result<Option<String>> {
        // The plain build burns no fuel, so nothing but the clock would stop it.
        let ends = |run: &Spectrum| {
            !matches!(
                run.failure,
                Some(Failure::Stopped(Ending::OutOfSteps(_) | Ending::OutOfTime(_) | Ending::WroteTooMuch))
            )
        };
        let stride = runs.len().div_ceil(SAMPLE);
        let (first, rest): (Vec<_>, Vec<_>) = (0..runs.len())
            .filter(|&index| ends(&runs[index]))
            .partition(|&index| runs[index].failure.is_some() || index % stride == 0);
        let mut changed = self.overrule(plain, &first, runs)?;
        if !changed.is_empty() || runs.iter().all(|run| run.failure.is_none()) {
            changed.extend(self.overrule(plain, &rest, runs)?);
        }
        changed.sort_unstable();
        let names: Vec<_> = changed.iter().take(NAMED).map(|&index| self.suite.tests[index].name.as_str()).collect();
        Ok((!changed.is_empty()).then(|| {
            let others = changed.len() - names.len();
            format!(
                "probes change the verdict of {}{}, so the program probably reads uninitialised or freed memory, goes \
                 out of bounds, or is not deterministic; the verdicts given are those of a plain build",
                names.join(", "),
                if others > 0 { format!(" and {others} more") } else { String::new() },
            )
        }))
    }

    /// Gives some tests the plain build's verdicts. Returns those that it changed.
    fn overrule(&self, plain: &Executable, chosen: &[usize], runs: &mut [Spectrum]) -> Result<Vec<usize>> {
        let tests: Vec<_> = chosen.iter().map(|&index| &self.suite.tests[index]).collect();
        let mut changed = Vec::new();
        for (&index, (Spectrum { failure, .. }, _)) in chosen.iter().zip(self.run(plain, &tests)?) {
            if failure.is_some() != runs[index].failure.is_some() {
                changed.push(index);
            }
            runs[index].failure = failure;
        }
        Ok(changed)
    }
}
