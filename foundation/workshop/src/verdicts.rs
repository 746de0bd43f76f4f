//! Finds the tests in one run of a job, and how each went.
//!
//! No framework is known by name. When a job fails, a test function has failed if it never returned, or if words of
//! failure were printed from its start until the next one's.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::LazyLock;
use std::time::Duration;

use plansight_model::testing::{Ending, Failure};
use plansight_runner::record::{Lap, RUN, Stretch};
use regex::bytes::Regex;
use rustc_hash::FxHashMap;

use crate::jobs::{Job, Rules};

const QUOTED_BYTES: usize = 200;
/// So much is kept of what a failing test prints.
const MESSAGE_BYTES: usize = 4000;

fn pattern(text: &str) -> Regex {
    Regex::new(&format!("(?m-u){text}")).expect("the pattern is valid")
}

pub static NOT_OK: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\s*not ok\b[^#\n]*$"));
/// What frameworks print of a failure, and what is looked for where nothing does.
static PLAIN: LazyLock<Regex> = LazyLock::new(|| pattern(r"\bFAIL(ED|URE)?\b|\bFailure\b|^\s*not ok\b[^#\n]*$"));
static VAGUE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)\b(fail(s|ed|ure)?|assert(ion)?|expected|mismatch)\b"));
/// A summary that counts no failure.
static NONE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)fail\w*\s*[:=]\s*0\b|(^|[^\w:.])0 (tests? )?fail"));
/// A line that points into the source. A harness may print no other sign of a failure until its summary.
static POINTING: LazyLock<Regex> = LazyLock::new(|| pattern(r"\w\.c\w*:\d+|(?i)fail.*\bline \d+"));
static BENIGN: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)\b(pass|ok|info|debug|trace|warn)"));
static SKIPPED: LazyLock<Regex> = LazyLock::new(|| pattern(r"\b(IGNORED?|SKIP(PED)?)\b"));

pub struct Verdict {
    pub name: String,
    pub failure: Option<Failure>,
    /// How many lines of its output speak of a failure.
    pub complaints: usize,
    /// All that it ran.
    pub laps: Vec<Lap>,
    /// The one in which it first failed, unless there is no telling.
    pub failing_lap: Option<usize>,
    /// What it printed of that.
    pub message: Vec<u8>,
}

/// One run of a job.
pub struct Outcome {
    /// The job as one test. `None` if it was skipped.
    pub whole: Option<Verdict>,
    /// Its test functions.
    pub(crate) parts: Vec<Verdict>,
    /// Of the first of those with each name.
    pub(crate) places: FxHashMap<String, usize>,
    pub steps: u64,
    pub time: Duration,
    /// It printed what frameworks print of a failure.
    pub sounds_failed: bool,
    /// Something that it tried, and confinement forbade.
    pub refused: Option<String>,
}

/// What makes a job fail that ends with status 0.
#[derive(Clone, Default)]
pub struct Suspicion(pub Option<Regex>);

impl Suspicion {
    pub fn of_plain_words() -> Self {
        Self(Some(PLAIN.clone()))
    }
}

/// Those of a part of the output, each after its place.
fn lines(output: &[u8], part: Range<usize>) -> impl Iterator<Item = (usize, &[u8])> {
    let mut end = part.start;
    output[part].split(|&byte| byte == b'\n').map(move |line| {
        end += line.len() + 1;
        (end - line.len() - 1, line)
    })
}

/// With the line of the first match in a part of the output.
fn complaint(output: &[u8], part: Range<usize>, pattern: &Regex) -> Option<Complaint> {
    let mut lines = lines(output, part).filter(|(_, line)| pattern.is_match(line) && !NONE.is_match(line));
    let (at, line) = lines.next()?;
    let at = at + pattern.find(line)?.start();
    Some(Complaint { failure: Failure::Reported(quoted(line)), lines: 1 + lines.count(), at: Some(at) })
}

pub fn sounds_failed(output: &[u8]) -> bool {
    PLAIN.is_match(output)
}

/// A long line mostly begins with a path, and ends with what matters.
fn quoted(line: &[u8]) -> String {
    let words = String::from_utf8_lossy(&line[line.len().saturating_sub(QUOTED_BYTES)..]).into_owned();
    words.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn has_failed(rules: &Rules, ending: Ending, output: &[u8], Suspicion(words): &Suspicion) -> bool {
    let Ending::Exited(status) = ending else { return true };
    let is_good = if rules.passes.is_empty() { status == 0 } else { rules.passes.iter().any(|it| it.is_match(output)) };
    let complains = words.as_ref().is_some_and(|words| complaint(output, 0..output.len(), words).is_some());
    (is_good && !complains && !rules.failures.iter().any(|it| it.is_match(output))) == rules.should_fail
}

#[derive(Clone)]
struct Complaint {
    failure: Failure,
    /// How many speak of one.
    lines: usize,
    /// Where in the output the first does.
    at: Option<usize>,
}

impl Complaint {
    fn silent(failure: Failure, lines: usize) -> Self {
        Self { failure, lines, at: None }
    }
}

/// A call of a test function, or a run of a program.
struct Call<'a> {
    stretch: &'a Stretch,
    /// What was printed until the next began.
    all: Range<usize>,
}

impl Call<'_> {
    /// A program may well end by `exit`.
    fn was_left(&self) -> bool {
        !self.stretch.has_returned && self.stretch.function != RUN
    }

    fn was_skipped(&self, output: &[u8]) -> bool {
        let mut lines = output[self.all.clone()].split(|&byte| byte == b'\n');
        self.was_left()
            && lines.find(|line| SKIPPED.is_match(line) || PLAIN.is_match(line)).is_some_and(|it| !PLAIN.is_match(it))
    }
}

impl Verdict {
    /// `own` is its part of the output.
    fn new(name: String, complaint: Option<Complaint>, laps: Vec<Lap>, (output, own): (&[u8], Range<usize>)) -> Self {
        let pointing = |at| {
            lines(output, own.start..at)
                .find(|(_, line)| POINTING.is_match(line) && !BENIGN.is_match(line))
                .map(|it| it.0)
        };
        let at = complaint.as_ref().and_then(|it| pointing(it.at.unwrap_or(own.end)).or(it.at));
        let before = laps.iter().take_while(|lap| at.is_none_or(|at| lap.printed <= at)).count().min(laps.len() - 1);
        // The line that names the failure may come before what explains it, or after.
        let start = laps[..before].last().map_or(0, |lap| lap.printed).clamp(own.start, own.end);
        let start = start.max(at.unwrap_or(own.end).saturating_sub(MESSAGE_BYTES / 2));
        let end = if complaint.is_some() { own.end.min(start + MESSAGE_BYTES) } else { start };
        let (failure, complaints) = complaint.map(|it| (it.failure, it.lines)).unzip();
        let message = output[start..end].into();
        Self { name, failure, complaints: complaints.unwrap_or(0), laps, failing_lap: Some(before), message }
    }

    /// The counters that are not 0, each after its number. One may come again, for a later lap.
    pub fn counts(&self) -> impl Iterator<Item = [u32; 2]> {
        self.laps.iter().flat_map(|lap| lap.counts.iter().copied())
    }
}

/// The job as a whole and its parts. `name` gives that of a test function.
pub fn judge(
    job: &Job,
    (ending, output): (Ending, &[u8]),
    stretches: Vec<Stretch>,
    suspicion: &Suspicion,
    name: impl Fn(u32) -> Option<String>,
) -> (Option<Verdict>, Vec<Verdict>) {
    if job.rules.skipped.is_some_and(|status| ending == Ending::Exited(status)) {
        return (None, Vec::new());
    }
    let patterns: Vec<_> = suspicion.0.iter().chain([&*PLAIN, &*VAGUE]).collect();
    let failure = has_failed(&job.rules, ending, output, suspicion).then(|| match ending {
        Ending::Exited(actual) => {
            let said = patterns.iter().find_map(|pattern| complaint(output, 0..output.len(), pattern));
            said.unwrap_or(Complaint::silent(Failure::Status { expected: job.rules.should_fail.into(), actual }, 0))
        }
        _ => Complaint::silent(Failure::Stopped(ending), 0),
    });

    let begun: Vec<_> = stretches.iter().filter(|it| it.function != 0).collect();
    let runs = begun.iter().filter(|it| it.function == RUN).count();
    let ends = begun.iter().skip(1).map(|next| next.output.start).chain([output.len()]);
    let calls = begun.iter().zip(ends).map(|(&stretch, end)| {
        let start = stretch.output.start;
        Call { stretch, all: start..end.max(start) }
    });
    let calls: Vec<_> =
        calls.filter(|call| !call.was_skipped(output) && (call.stretch.function != RUN || runs > 1)).collect();
    let blamed = patterns.iter().filter(|_| failure.is_some()).map(|pattern| blame(&calls, pattern, (ending, output)));
    let failures =
        blamed.into_iter().find(|it| it.iter().any(Option::is_some)).unwrap_or_else(|| vec![None; calls.len()]);

    let mut seen = BTreeMap::new();
    let parts = calls.iter().zip(failures).filter_map(|(Call { stretch, all }, failure)| {
        let (name, times) = (name(stretch.function)?, seen.entry(stretch.function).or_insert(0));
        *times += 1;
        let again = if *times == 1 { String::new() } else { format!(" #{times}") };
        Some(Verdict::new(format!("{}: {name}{again}", job.name), failure, stretch.laps.clone(), (output, all.clone())))
    });
    let mut parts: Vec<_> = parts.collect();
    // What runs after the last test function belongs to it, as what runs before each does.
    if let (Some(last), Some(rest)) = (parts.last_mut(), stretches.last().filter(|it| it.function == 0)) {
        last.laps.extend_from_slice(&rest.laps);
    }
    // All its tests ran and none is blamed, as where a script compares their output afterwards.
    let is_judged_later = calls.len() > 1 && matches!(ending, Ending::Exited(_));
    let laps = stretches.into_iter().flat_map(|it| it.laps).collect();
    let whole = Verdict::new(job.name.clone(), failure, laps, (output, 0..output.len()));
    (Some(Verdict { failing_lap: whole.failing_lap.filter(|_| !is_judged_later), ..whole }), parts)
}

/// How each call of a job that fails does so, if a pattern is what speaks of failure.
fn blame(calls: &[Call], pattern: &Regex, (ending, output): (Ending, &[u8])) -> Vec<Option<Complaint>> {
    let Some((last, others)) = calls.split_last() else { return Vec::new() };
    let of = |call: &Call, part: &Range<usize>| {
        let last_words = || {
            let line = output[part.clone()].trim_ascii_end().rsplit(|&byte| byte == b'\n').next();
            Complaint::silent(Failure::Reported(quoted(line.unwrap_or_default())), 1)
        };
        let by = |pattern| complaint(output, part.clone(), pattern);
        by(pattern).or_else(|| call.was_left().then(|| by(&VAGUE).unwrap_or_else(last_words)))
    };
    let mut failures: Vec<_> = others.iter().map(|call| of(call, &call.all)).collect();
    // After the last comes the summary, which speaks of any of them. A script may say nothing before it.
    let is_summed_up = failures.iter().any(Option::is_some);
    failures.push(match ending {
        _ if last.stretch.function == RUN => None,
        Ending::Exited(_) => of(last, if is_summed_up { &last.stretch.output } else { &last.all }),
        _ if last.was_left() => Some(Complaint::silent(Failure::Stopped(ending), 1)),
        _ => of(last, &last.all),
    });
    failures
}

/// A report that names failed cases is believed, where test functions have those names.
pub fn overrule(whole: &mut Option<Verdict>, parts: &mut [Verdict], failed: &[(String, String)]) {
    let (Some(whole), Some((_, first))) = (whole, failed.first()) else { return };
    whole.failure.get_or_insert(Failure::Reported(first.clone()));
    let message = |part: &Verdict| {
        let is_named = |name: &str| part.name.strip_suffix(name).is_some_and(|rest| rest.ends_with([' ', '.']));
        failed.iter().find(|(name, _)| is_named(name)).map(|(_, message)| Failure::Reported(message.clone()))
    };
    if parts.iter().any(|part| message(part).is_some()) {
        parts.iter_mut().for_each(|part| part.failure = message(part));
    }
}

impl Outcome {
    pub(crate) fn stop(&self) -> Option<Ending> {
        if let Failure::Stopped(ending) = self.whole.as_ref()?.failure.as_ref()? { Some(*ending) } else { None }
    }

    /// It came to an end before any limit.
    pub fn ends(&self) -> bool {
        !matches!(self.stop(), Some(Ending::OutOfSteps(_) | Ending::OutOfTime(_) | Ending::WroteTooMuch))
    }

    /// Its test functions, or the job itself where it has none, or fails and none of them is seen to.
    pub fn tests(&self) -> &[Verdict] {
        let is_explained = self.whole.as_ref().is_some_and(|it| it.failure.is_none())
            || self.parts.iter().any(|it| it.failure.is_some());
        if is_explained && !self.parts.is_empty() { &self.parts } else { self.whole.as_slice() }
    }

    pub fn test(&self, name: &str) -> Option<&Verdict> {
        self.whole.as_ref().filter(|it| it.name == name).or_else(|| Some(&self.parts[*self.places.get(name)?]))
    }

    pub fn fails(&self) -> bool {
        self.whole.as_ref().is_some_and(|whole| whole.failure.is_some())
    }
}
