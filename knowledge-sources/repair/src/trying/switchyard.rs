//! One build that can be any of many candidates.

use std::collections::BTreeMap;

use plansight_evidence::{Build, blamed_lines};
use plansight_model::source::Span;
use plansight_model::syntax::Unit;
use plansight_rewrite::{Edit, Switchboard};
use plansight_runner::{Error, MustStop, Result, probe};
use rustc_hash::FxHashSet;

use super::berths::{Berth, Form};
use super::stage::Stage;
use crate::editing::history::Step;

/// Each copy claims to be on a line of its own from here on, so that the compiler's messages name its candidate.
const FIRST_LINE: u32 = 10_000_000;
/// How often the compiler may turn candidates down.
const ATTEMPTS: usize = 8;
/// After so many, all that has a name that it blames goes.
const PATIENT_ATTEMPTS: usize = 3;

/// A candidate's file and copies. It is chosen by one more than its place among the others.
pub type Copies = (usize, Vec<(Berth, String)>);

/// Builds a draft with the candidates that compile, and empties the copies of the others.
pub fn build(
    stage: &Stage,
    units: &[&Unit],
    steps: &[Step],
    candidates: &mut [Copies],
    must_stop: MustStop,
) -> Result<Build> {
    let mut attempts = 1..;
    loop {
        let messages =
            match stage.build(units, steps, |_, _| None, |file| edits(units[file], file, candidates), 0, must_stop) {
                Err(Error::Compile(messages)) if attempts.next() < Some(ATTEMPTS) => messages,
                built => return built,
            };
        if !withdraw(units, candidates, &messages, attempts.start > PATIENT_ATTEMPTS) {
            return Err(Error::Edited(messages));
        }
    }
}

/// Empties the copies of the candidates that a compiler blames, and says whether there were any.
fn withdraw(units: &[&Unit], candidates: &mut [Copies], messages: &str, is_stubborn: bool) -> bool {
    let lines: Vec<FxHashSet<u32>> = units.iter().map(|unit| blamed_lines(unit, messages).collect()).collect();
    let names_a_copy = lines.iter().flatten().any(|&line| line >= FIRST_LINE);
    // gcc reports a name that is not declared only once in a function, and a project's build stops at the first of the
    // ways in which it compiles a file. So what brings in a name that is blamed goes too.
    let errors = messages.lines().filter(|it| it.contains("undeclared") || it.contains("declared here") && is_stubborn);
    let undeclared: Vec<_> = errors.filter_map(|line| line.split(['\'', '‘', '’']).nth(1)).collect();
    let mut has_withdrawn = false;
    for ((file, copies), line) in candidates.iter_mut().zip(FIRST_LINE..) {
        let source = &units[*file].file;
        let is_blamed = |(berth, text): &(Berth, String)| {
            let has =
                |code: &str, name: &str| code.split(|it: char| !it.is_alphanumeric() && it != '_').any(|it| it == name);
            let is_new = |name: &&str| has(text, name) && (is_stubborn || !has(&source.text(berth.span), name));
            // Macros can make the code around a copy other than it looks.
            undeclared.iter().any(is_new)
                || !names_a_copy && source.lines(berth.span).any(|it| lines[*file].contains(&it))
        };
        if lines[*file].contains(&line) || copies.iter().any(is_blamed) {
            has_withdrawn |= !std::mem::take(copies).is_empty();
        }
    }
    has_withdrawn
}

/// Each with whether it goes before a probe at the same place.
fn edits(unit: &Unit, file: usize, candidates: &[Copies]) -> Vec<(bool, Edit)> {
    let mut berths: BTreeMap<&Berth, Vec<(u32, &str)>> = BTreeMap::new();
    for ((_, copies), number) in candidates.iter().zip(1..).filter(|((own, _), _)| *own == file) {
        copies.iter().for_each(|(berth, text)| berths.entry(berth).or_default().push((number, text)));
    }
    let (choice, marks) = (probe::switch(), probe::counters());
    let mut edits = Vec::new();
    for (index, (berth, copies)) in berths.into_iter().enumerate() {
        let Span { start, end } = berth.span;
        let span = match berth.form {
            Form::After => Span { start: end, end },
            Form::Before | Form::Run => Span { start, end: start },
            _ => berth.span,
        };
        let ranges = copies.chunk_by(|a, b| a.0 + 1 == b.0).map(|it| format!("{choice}-{}u<{}u", it[0].0, it.len()));
        let is_chosen = ranges.collect::<Vec<_>>().join("||");
        // A run is left by a jump, since braces around runs that overlap would not nest.
        let leave = if berth.form == Form::Run { format!("goto plansight_{index};") } else { String::new() };
        let line = unit.file.line(span.start);
        let placed = |&(number, text): &(u32, &str)| {
            (number, format!("\n#line {}\n{text}{leave}\n#line {line}\n", FIRST_LINE + number - 1))
        };
        let texts: Vec<_> = copies.iter().map(placed).collect();
        let [open, close] =
            Switchboard { choice: &choice, marks: &marks }.switch(&unit.file, (span, &berth.role()), is_chosen, &texts);
        edits.extend([(berth.form <= Form::Run, Some(&berth.form), open), (true, None, close)]);
        edits.extend(
            (berth.form == Form::Run).then(|| (true, None, Edit::insertion(end, format!(" plansight_{index}:;")))),
        );
    }
    edits.sort_by_key(|&(_, form, _)| form);
    edits.into_iter().map(|(is_before, _, edit)| (is_before, edit)).collect()
}
