//! Runs the tests until each has a verdict that can be trusted.

use fixedbitset::FixedBitSet;
use plansight_model::spectra::Spectrum;
use plansight_model::testing::{Ending, Failure, Suite};
use plansight_runner::{Executable, Judge, Result, Sandbox};

use crate::Progress;

/// How many passing tests are enough to trust that the probes change no verdict.
const SAMPLE: usize = 256;

/// How many tests a caveat names.
const NAMED: usize = 3;

/// A test first gets the limit on steps over this. And no test is expected to take this many times the steps of all the
/// others that end.
const SLOW: u64 = 100;

/// This many tests in a row that use up the whole limit show that the program has an endless loop.
const ENDLESS: usize = 8;

/// How much more than the expected output is kept of a failing test's.
const EXCESS_BYTES: usize = 8192;

type Measured = (Spectrum, u64);

pub struct Trial<'a> {
    pub sandbox: &'a Sandbox,
    pub suite: &'a Suite,
    pub judge: Judge,
    pub steps: u64,
    pub progress: &'a dyn Progress,
}

struct Outcome {
    spectrum: Spectrum,
    steps: u64,
    /// What confinement kept it from doing.
    refused: Option<String>,
}

impl Outcome {
    fn fails(&self) -> bool {
        self.spectrum.failure.is_some()
    }

    fn is_out_of_steps(&self) -> bool {
        matches!(self.spectrum.failure, Some(Failure::Stopped(Ending::OutOfSteps(_))))
    }

    fn ends(&self) -> bool {
        !self.is_out_of_steps()
            && !matches!(self.spectrum.failure, Some(Failure::Stopped(Ending::OutOfTime(_) | Ending::WroteTooMuch)))
    }
}

impl Trial<'_> {
    /// Each test's spectrum and steps, and the caveats about them.
    pub fn spectra(&self, probed: &Executable, plain: &Executable) -> Result<(Vec<Measured>, Vec<String>)> {
        let all: Vec<_> = (0..self.suite.tests.len()).collect();
        let mut outcomes = self.run(probed, &all, self.steps / SLOW)?;
        self.finish_slow_tests(probed, &mut outcomes)?;
        let disagreement = self.confirm(plain, &mut outcomes)?;
        let refusal = outcomes.iter().zip(&self.suite.tests).filter(|(it, _)| it.fails()).find_map(|(it, test)| {
            let (name, action) = (&test.name, it.refused.as_ref()?);
            Some(format!("test {name} may fail only because it is not allowed to {action}; see --unconfined"))
        });
        Ok((
            outcomes.into_iter().map(|it| (it.spectrum, it.steps)).collect(),
            refusal.into_iter().chain(disagreement).collect(),
        ))
    }

    fn run(&self, executable: &Executable, tests: &[usize], fuel: u64) -> Result<Vec<Outcome>> {
        self.progress.begin(tests.len());
        self.sandbox.each(executable, self.suite, tests, |worker, &index| {
            let test = &self.suite.tests[index];
            let run = worker.run(test, fuel)?;
            let mut covered = FixedBitSet::with_capacity(run.counts.len());
            covered.extend(run.counts.iter().enumerate().filter(|&(_, &count)| count > 0).map(|(index, _)| index));
            self.progress.finish_one();
            let failure = self.judge.failure(test, &run);
            let kept = if failure.is_some() { run.output.len().min(test.expected.len() + EXCESS_BYTES) } else { 0 };
            let spectrum = Spectrum { failure, output: run.output[..kept].into(), covered };
            Ok(Outcome { spectrum, steps: run.steps, refused: run.refused })
        })
    }

    /// Gives the whole limit to the tests that need more fuel. An endless loop would burn that in hundreds of tests, so
    /// once there is plainly one, the rest get what the tests that end suggest.
    fn finish_slow_tests(&self, probed: &Executable, outcomes: &mut [Outcome]) -> Result<()> {
        let slow: Vec<_> = (0..outcomes.len()).filter(|&index| outcomes[index].is_out_of_steps()).collect();
        let (mut waiting, mut size, mut fuel) = (&slow[..], ENDLESS, self.steps);
        while !waiting.is_empty() && fuel > self.steps / SLOW {
            let batch;
            (batch, waiting) = waiting.split_at(size.min(waiting.len()));
            for (&index, outcome) in batch.iter().zip(self.run(probed, batch, fuel)?) {
                outcomes[index] = outcome;
            }
            if batch.iter().all(|&index| outcomes[index].is_out_of_steps()) {
                let longest = outcomes.iter().filter(|it| it.ends()).map(|it| it.steps).max().unwrap_or_default();
                fuel = longest.saturating_mul(SLOW).min(self.steps);
            }
            size *= 2;
        }
        Ok(())
    }

    /// Probes can change what a program with undefined behaviour does, and the verdict that matters is that of the
    /// plain build. It runs the failing tests and a sample of the others; all of them if it disagrees, or none fails.
    fn confirm(&self, plain: &Executable, outcomes: &mut [Outcome]) -> Result<Option<String>> {
        let stride = outcomes.len().div_ceil(SAMPLE);
        // The plain build burns no fuel, so nothing but the clock would stop a test that does not end.
        let (first, rest): (Vec<_>, Vec<_>) = (0..outcomes.len())
            .filter(|&index| outcomes[index].ends())
            .partition(|&index| outcomes[index].fails() || index % stride == 0);
        let mut changed = self.overrule(plain, &first, outcomes)?;
        if !changed.is_empty() || !outcomes.iter().any(Outcome::fails) {
            changed.extend(self.overrule(plain, &rest, outcomes)?);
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
    fn overrule(&self, plain: &Executable, tests: &[usize], outcomes: &mut [Outcome]) -> Result<Vec<usize>> {
        let mut changed = Vec::new();
        for (&index, outcome) in tests.iter().zip(self.run(plain, tests, 0)?) {
            if outcome.fails() != outcomes[index].fails() {
                changed.push(index);
            }
            outcomes[index].spectrum.failure = outcome.spectrum.failure;
            outcomes[index].spectrum.output = outcome.spectrum.output;
        }
        Ok(changed)
    }
}
