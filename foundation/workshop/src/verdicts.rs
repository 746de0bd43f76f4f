//! Finds the tests in one run of a job, and how each went.
//!
//! No framework is known by name. When a job fails, a test function has failed if it never returned, or if words of
//! failure were printed from its start until the next one's.

use std::collections::BTreeMap;
use std::sync::LazyLock;
use std::time::Duration;

use plansight_model::testing::{Ending, Failure};
use plansight_runner::record::{RUN, Stretch};
use regex::bytes::Regex;

use crate::jobs::{Job, Rules};

const QUOTED_BYTES: usize = 200;

fn pattern(text: &str) -> Regex {
    Regex::new(&format!("(?m-u){text}")).expect("the pattern is valid")
}

pub static NOT_OK: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\s*not ok\b[^#\n]*$"));
/// What frameworks print of a failure, and what is looked for where nothing does.
static PLAIN: LazyLock<Regex> = LazyLock::new(|| pattern(r"\bFAIL(ED|URE)?\b|\bFailure\b|^\s*not ok\b[^#\n]*$"));
static VAGUE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)\b(fail(s|ed|ure)?|assert(ion)?|expected|mismatch)\b"));
/// A summary that counts no failure.
static NONE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)fail\w*\s*[:=]\s*0\b|(^|[^\w:.])0 (tests? )?fail"));
static SKIPPED: LazyLock<Regex> = LazyLock::new(|| pattern(r"\b(IGNORED?|SKIP(PED)?)\b"));

pub struct Verdict {
    pub name: String,
    pub failure: Option<Failure>,
    /// How many lines of its output speak of a failure.
    pub complaints: usize,
    /// The counters that are not 0, each after its number.
    pub counts: Vec<[u32; 2]>,
}

/// One run of a job.
pub struct Outcome {
    /// The job as one test. `None` if it was skipped.
    pub whole: Option<Verdict>,
    /// Its test functions.
    pub parts: Vec<Verdict>,
    pub steps: u64,
    pub time: Duration,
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

/// With the line of the first match.
fn complaint(output: &[u8], pattern: &Regex) -> Option<Complaint> {
    let mut lines = output.split(|&byte| byte == b'\n').filter(|line| pattern.is_match(line) && !NONE.is_match(line));
    Some((Failure::Reported(quoted(lines.next()?)), 1 + lines.count()))
}

/// A long line mostly begins with a path, and ends with what matters.
fn quoted(line: &[u8]) -> String {
    let words = String::from_utf8_lossy(&line[line.len().saturating_sub(QUOTED_BYTES)..]).into_owned();
    words.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn has_failed(rules: &Rules, ending: Ending, output: &[u8], Suspicion(words): &Suspicion) -> bool {
    let Ending::Exited(status) = ending else { return true };
    let is_good = if rules.passes.is_empty() { status == 0 } else { rules.passes.iter().any(|it| it.is_match(output)) };
    let complains = words.as_ref().is_some_and(|words| complaint(output, words).is_some());
    (is_good && !complains && !rules.failures.iter().any(|it| it.is_match(output))) == rules.should_fail
}

/// A failure, and how many lines speak of one.
type Complaint = (Failure, usize);

/// A call of a test function, or a run of a program.
struct Call<'a> {
    stretch: &'a Stretch,
    /// What was printed until it returned, and until the next began.
    own: &'a [u8],
    all: &'a [u8],
}

impl Call<'_> {
    /// A program may well end by `exit`.
    fn was_left(&self) -> bool {
        !self.stretch.has_returned && self.stretch.function != RUN
    }

    fn was_skipped(&self) -> bool {
        let mut lines = self.all.split(|&byte| byte == b'\n');
        self.was_left()
            && lines.find(|line| SKIPPED.is_match(line) || PLAIN.is_match(line)).is_some_and(|it| !PLAIN.is_match(it))
    }
}

impl Verdict {
    fn new(name: String, complaint: Option<Complaint>, counts: Vec<[u32; 2]>) -> Self {
        let (failure, complaints) = complaint.unzip();
        Self { name, failure, complaints: complaints.unwrap_or(0), counts }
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
            let said = patterns.iter().find_map(|pattern| complaint(output, pattern));
            said.unwrap_or((Failure::Status { expected: job.rules.should_fail.into(), actual }, 0))
        }
        _ => (Failure::Stopped(ending), 0),
    });

    let begun: Vec<_> = stretches.iter().filter(|it| it.function != 0).collect();
    let runs = begun.iter().filter(|it| it.function == RUN).count();
    let ends = begun.iter().skip(1).map(|next| next.output.start).chain([output.len()]);
    let calls = begun.iter().zip(ends).map(|(&stretch, end)| {
        let start = stretch.output.start;
        Call { stretch, own: &output[stretch.output.clone()], all: &output[start..end.max(start)] }
    });
    let calls: Vec<_> =
        calls.filter(|call| !call.was_skipped() && (call.stretch.function != RUN || runs > 1)).collect();
    let blamed = patterns.iter().filter(|_| failure.is_some()).map(|pattern| blame(&calls, pattern, ending));
    let failures =
        blamed.into_iter().find(|it| it.iter().any(Option::is_some)).unwrap_or_else(|| vec![None; calls.len()]);

    let mut seen = BTreeMap::new();
    let parts = calls.iter().zip(failures).filter_map(|(Call { stretch, .. }, failure)| {
        let (name, times) = (name(stretch.function)?, seen.entry(stretch.function).or_insert(0));
        *times += 1;
        let again = if *times == 1 { String::new() } else { format!(" #{times}") };
        Some(Verdict::new(format!("{}: {name}{again}", job.name), failure, stretch.counts.clone()))
    });
    let mut parts: Vec<_> = parts.collect();
    // What runs after the last test function belongs to it, as what runs before each does.
    if let (Some(last), Some(rest)) = (parts.last_mut(), stretches.last().filter(|it| it.function == 0)) {
        last.counts.splice(0..0, rest.counts.iter().copied());
    }
    let counts: BTreeMap<_, _> = stretches.iter().flat_map(|it| &it.counts).map(|&pair| pair.into()).collect();
    (Some(Verdict::new(job.name.clone(), failure, counts.into_iter().map(Into::into).collect())), parts)
}

/// How each call of a job that fails does so, if a pattern is what speaks of failure.
fn blame(calls: &[Call], pattern: &Regex, ending: Ending) -> Vec<Option<Complaint>> {
    let Some((last, others)) = calls.split_last() else { return Vec::new() };
    let of = |call: &Call, text: &[u8]| {
        let last_words = || {
            (
                Failure::Reported(quoted(
                    text.trim_ascii_end().rsplit(|&byte| byte == b'\n').next().unwrap_or_default(),
                )),
                1,
            )
        };
        complaint(text, pattern).or_else(|| call.was_left().then(|| complaint(text, &VAGUE).unwrap_or_else(last_words)))
    };
    let mut failures: Vec<_> = others.iter().map(|call| of(call, call.all)).collect();
    // After the last comes the summary, which speaks of any of them. A script may say nothing before it.
    let is_summed_up = failures.iter().any(Option::is_some);
    failures.push(match ending {
        _ if last.stretch.function == RUN => None,
        Ending::Exited(_) => of(last, if is_summed_up { last.own } else { last.all }),
        _ if last.was_left() => Some((Failure::Stopped(ending), 1)),
        _ => of(last, last.all),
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
    /// Its test functions, or the job itself where it has none, or fails and none of them is seen to.
    pub fn tests(&self) -> &[Verdict] {
        let is_explained = self.whole.as_ref().is_some_and(|it| it.failure.is_none())
            || self.parts.iter().any(|it| it.failure.is_some());
        if is_explained && !self.parts.is_empty() { &self.parts } else { self.whole.as_slice() }
    }

    pub fn test(&self, name: &str) -> Option<&Verdict> {
        self.whole.iter().chain(&self.parts).find(|test| test.name == name)
    }

    pub fn fails(&self) -> bool {
        self.whole.as_ref().is_some_and(|whole| whole.failure.is_some())
    }
}
