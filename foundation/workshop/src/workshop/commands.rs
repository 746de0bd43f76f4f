//! Runs commands in the copy.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::Read;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::PoisonError;
use std::sync::atomic::Ordering;
use std::time::Duration;

use plansight_model::testing::Ending;
use plansight_runner::{Allowance, Finished, MustStop, record};

use super::Workshop;
use crate::{Error, Result, compilers};

const TIME_OF_A_STEP: Duration = Duration::from_secs(3600);
/// Only so much of a command's output is read.
const OUTPUT_BYTES: u64 = 64 << 20;

/// A leak must not stop a build, and a script may load a library of the project's into a program that has no checks.
const WITH_SANITIZERS: [(&str, &str); 2] = [
    (compilers::FLAGS_VARIABLE, "-fsanitize=address,undefined -O0 -g1"),
    ("ASAN_OPTIONS", "detect_leaks=0:verify_asan_link_order=0"),
];

impl Workshop {
    pub(crate) fn command(&self, words: &[impl AsRef<OsStr>], folder: &Path, output: &Path) -> Result<Command> {
        File::create(output)?;
        let output = File::options().append(true).open(output)?;
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).current_dir(folder).envs(self.variables.iter().cloned()).env("PWD", folder);
        if self.is_sanitized.load(Ordering::Relaxed) {
            command.envs(WITH_SANITIZERS);
        }
        command.stdin(Stdio::null()).stdout(output.try_clone()?).stderr(output);
        Ok(command)
    }

    pub(crate) fn run(&self, command: Command, allowance: Allowance) -> Result<Finished> {
        Ok(self.yard.run(command, allowance)?)
    }

    /// Gives what it printed.
    pub(super) fn step(&self, words: &[String], must_stop: MustStop) -> Result<String> {
        let output = self.yard.scratch().join("step.output");
        let mut command = self.command(words, &self.copy, &output)?;
        command.env(record::GUESTS_VARIABLE, self.guests());
        // The tests that a build runs may hang, and it has no limit of its own for them.
        let time = *self.time_of_a_test.get().unwrap_or(&self.setup.time);
        let time_of_a_program = Some(if self.system.command() == Some(words) { time } else { TIME_OF_A_STEP });
        let finished =
            self.run(command, Allowance { time: TIME_OF_A_STEP, time_of_a_program, output: &output, must_stop });
        let is_whole = |it: &Finished| it.must_repeat || it.waited.is_zero() && matches!(it.ending, Ending::Exited(_));
        // A backup undoes whatever comes after it.
        if !finished.as_ref().is_ok_and(is_whole) && self.backup.get().is_none_or(Option::is_none) {
            self.is_torn.store(true, Ordering::Relaxed);
        }
        let finished = finished?;
        *self.waited.lock().unwrap_or_else(PoisonError::into_inner) += finished.waited;
        if finished.must_repeat {
            fs::write(self.guests(), "")?;
            return self.step(words, must_stop);
        }
        let log = String::from_utf8_lossy(&printed(&output)?).into_owned();
        if finished.ending == Ending::Exited(0) {
            return Ok(log);
        }
        let refusal = finished.refused.map(|deed| format!(", and was not allowed to {deed} (see --unconfined)"));
        let ending = format!("{}{}", finished.ending, refusal.unwrap_or_default());
        Err(Error::Step { command: words.join(" "), ending, log: self.shortened(&log) })
    }

    /// Paths in the copy mean nothing to the user.
    pub(crate) fn shortened(&self, text: &str) -> String {
        text.replace(&format!("{}/", self.copy.display()), "")
    }
}

pub fn printed(output: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(output)?.take(OUTPUT_BYTES).read_to_end(&mut bytes)?;
    Ok(bytes)
}
