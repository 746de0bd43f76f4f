//! Runs jobs, one after another.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use plansight_model::testing::{Ending, Failure};
use plansight_runner::record::Record;
use plansight_runner::{Allowance, NEVER, Setting};

use crate::verdicts::{judge, overrule, sounds_failed};
use crate::workshop::printed;
use crate::{Job, Outcome, Result, Workshop, junit};

pub struct Bench<'a> {
    workshop: &'a Workshop,
    record: Record,
    output: PathBuf,
}

impl<'a> Bench<'a> {
    /// Its files are `stem` with extensions.
    pub(crate) fn new(workshop: &'a Workshop, stem: PathBuf) -> Result<Self> {
        Ok(Self {
            workshop,
            record: Record::new(stem.with_extension("record"))?,
            output: stem.with_extension("output"),
        })
    }

    /// Runs a job with so much fuel and time, and reads so many counters.
    pub fn run(
        &mut self,
        job: &Job,
        (fuel, time): (u64, Duration),
        counters: usize,
        setting: &Setting,
    ) -> Result<Outcome> {
        let mut command = self.workshop.command(&job.words, &job.folder, &self.output)?;
        command.envs(job.variables.iter().cloned());
        self.record.lay_out(&mut command, &self.output, counters, fuel, setting)?;
        let finished = self
            .workshop
            .run(command, Allowance { time, time_of_a_program: None, output: &self.output, must_stop: NEVER })?;
        if finished.must_repeat {
            return self.run(job, (fuel, time), counters, setting);
        }
        let output = self.output()?;
        let (ending, left) =
            self.record.fuel_left()?.map_or((Ending::OutOfSteps(fuel), 0), |left| (finished.ending, left));
        let name = |function| self.workshop.test_names.get(&function).cloned();
        let (mut whole, mut parts) =
            judge(job, (ending, &output), self.record.stretches(output.len())?, &self.workshop.suspicion, name);
        overrule(
            &mut whole,
            &mut parts,
            &finished.reports.iter().flat_map(|it| junit::failures(it)).collect::<Vec<_>>(),
        );
        for verdict in whole.iter_mut().chain(&mut parts) {
            if let Some(Failure::Reported(line)) = &mut verdict.failure {
                *line = self.workshop.shortened(line);
            }
        }
        Ok(Outcome {
            places: parts.iter().enumerate().rev().map(|(place, it)| (it.name.clone(), place)).collect(),
            whole,
            parts,
            steps: fuel.min(i64::MAX as u64).saturating_sub(left),
            time: finished.time,
            sounds_failed: sounds_failed(&output),
            refused: finished.refused,
        })
    }

    /// What the last job printed.
    pub fn output(&self) -> Result<Vec<u8>> {
        printed(&self.output)
    }
}

impl Drop for Bench<'_> {
    fn drop(&mut self) {
        let _ = (fs::remove_file(&self.output), fs::remove_file(self.output.with_extension("record")));
    }
}
