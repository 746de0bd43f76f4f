//! A build with nothing of plansight's in it.

use plansight_runner::{NEVER, Replacement, Setting};

use super::Workshop;
use crate::{ProjectSetup, Result};

impl Workshop {
    /// Builds a fresh copy with other text for some files, as its user would and with its own warnings. Gives the names of
    /// the commands that then fail.
    pub fn failures_of_a_plain_build(&self, changed: &[Replacement]) -> Result<Vec<String>> {
        let mut plain = Self::open(&ProjectSetup { cache: None, ..self.setup.clone() })?;
        plain.variables.retain(|(name, _)| !["PATH", "CC", "CXX"].iter().any(|wrapped| name == wrapped));
        plain.suspicion = self.suspicion.clone();
        for path in &plain.files {
            let text = changed.iter().find(|it| it.path == path).map(|it| it.text);
            plain.state().manifest.put([&plain.root, &plain.copy], path, text)?;
        }
        let failure = plain.build(NEVER)?;
        let jobs = plain.other_jobs().map_or_else(|| plain.jobs(), Ok)?;
        let (limits, setting) = ((self.setup.steps, self.setup.time), Setting::default());
        let outcomes = plain.each(&jobs, |bench| bench, |bench, job| bench.run(job, limits, 0, &setting))?;
        let failing: Vec<_> =
            jobs.into_iter().zip(outcomes).filter(|(_, it)| it.fails()).map(|(job, _)| job.name).collect();
        failure.filter(|_| failing.is_empty()).map_or(Ok(failing), Err)
    }
}
