//! The evidence against a chunk, in sentences.

use std::collections::BTreeSet;

use plansight_blackboard::{FactId, Id};
use plansight_evidence::{Clue, Signal, share};
use plansight_model::ranking::{RankedStatement, Ranking};
use plansight_model::spectra::Spectra;
use plansight_model::testing::{Suite, Test};

/// How many items a list names before it counts the rest.
const NAMED: usize = 5;
const QUOTED_CHARACTERS: usize = 60;

/// `worst` are the chunk's most suspicious statements, which tie.
pub fn against(worst: &[RankedStatement], ranking: &Ranking, spectra: &Spectra, suite: &Suite) -> Vec<String> {
    let first = worst[0];
    // Under some formulas, statements tie though different numbers of tests run them.
    let alike = worst.iter().filter(|it| (it.failing, it.passing) == (first.failing, first.passing));
    let mut lines: Vec<_> = alike.map(|it| spectra.line(it.statement).to_string()).collect();
    lines.dedup();
    let subject =
        if lines.len() == 1 { format!("Line {} runs", lines[0]) } else { format!("Lines {} run", list(&lines)) };
    let failing = share(first.failing as usize, spectra.failed(), "failing");
    let mut reasons = vec![match spectra.passed() {
        0 => format!("{subject} in {failing}."),
        passed => format!("{subject} in {failing}, and in {}.", share(first.passing as usize, passed, "passing")),
    }];

    let runs = suite.tests.iter().zip(&spectra.runs).filter(|(_, run)| run.covered.contains(first.statement.index()));
    let pointing: Vec<_> = runs.filter_map(|(test, run)| Some((test, run.failure.as_ref()?))).collect();
    if pointing.len() > 1 {
        let names: Vec<_> = pointing.iter().map(|(test, _)| test.name.clone()).collect();
        reasons.push(format!("The tests that point to it are {}.", list(&names)));
    }
    let size = |test: &Test| test.input.len() + test.arguments.iter().map(Vec::len).sum::<usize>();
    if let Some((test, failure)) = pointing.iter().min_by_key(|(test, _)| size(test)) {
        reasons.push(format!("Test {}{} {failure}.", test.name, given(test)));
    }

    let before = |rank| ranking.statements.partition_point(|it| it.rank < rank);
    match before(first.rank + 1) - before(first.rank) - worst.len() {
        0 => {}
        1 => reasons.push("1 statement elsewhere is just as suspicious.".into()),
        others => reasons.push(format!("{others} statements elsewhere are just as suspicious.")),
    }
    reasons
}

/// What the other sources say against the statements, each with the clue that it comes from. Where the tests
/// stop or have undefined behaviour is told with the first chunk, wherever that is.
pub fn from_clues(worst: &[RankedStatement], all: &[(Id<Clue>, &Clue)]) -> Vec<(String, FactId)> {
    let is_against = |clue: &Clue| worst.iter().take(NAMED).any(|it| it.statement == clue.statement);
    let mut clues: Vec<_> = all.iter().filter(|(_, clue)| is_against(clue)).collect();
    if worst[0].rank == 1 {
        let is_symptom = |it: &Clue| matches!(it.signal, Signal::Sanitizer | Signal::Crash) && !is_against(it);
        clues.extend(all.iter().filter(|(_, it)| is_symptom(it) && it.sentence.is_some()).take(NAMED));
    }
    let mut said = BTreeSet::new();
    let told = clues
        .into_iter()
        .filter_map(|(id, clue)| Some((clue.sentence.as_ref().filter(|&it| said.insert(it))?.clone(), id.any())));
    told.collect()
}

/// For a ranking whose scores are probabilities.
pub fn sureness(worst: &[RankedStatement], spectra: &Spectra) -> String {
    let percent = 100.0 * worst.iter().map(|it| it.score).sum::<f64>();
    let chance = match percent {
        ..1.0 => "under 1%".into(),
        99.0.. => "over 99%".into(),
        _ => format!("about {percent:.0}%"),
    };
    let place = match worst {
        [only] => format!("this statement on line {}", spectra.line(only.statement)),
        _ => format!("one of these {} statements", worst.len()),
    };
    format!("The chance that {place} is the one to change is {chance}.")
}

fn list(items: &[String]) -> String {
    match items {
        _ if items.len() > NAMED + 1 => format!("{} and {} more", items[..NAMED].join(", "), items.len() - NAMED),
        [most @ .., last] if !most.is_empty() => format!("{} and {last}", most.join(", ")),
        _ => items.concat(),
    }
}

/// What a test gives the program, as an aside.
fn given(test: &Test) -> String {
    let parts = [("arguments", &test.arguments.join(&b' ')), ("input", &test.input)];
    let quoted = |(what, bytes): (&str, &Vec<u8>)| {
        let text = String::from_utf8_lossy(bytes.trim_ascii_end());
        let shown: String = text.chars().take(QUOTED_CHARACTERS).collect();
        (!shown.is_empty()).then(|| format!("{what} {shown:?}{}", if shown.len() < text.len() { "..." } else { "" }))
    };
    let parts: Vec<_> = parts.into_iter().filter_map(quoted).collect();
    if parts.is_empty() { String::new() } else { format!(", with {},", parts.join(" and ")) }
}
