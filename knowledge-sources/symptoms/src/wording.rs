//! Blames a string that is nearly a line which a failing test expects, where the program has no way to print that line.

use std::sync::LazyLock;

use plansight_blackboard::{Bid, Board, Kind, KnowledgeSource, News, Posts};
use plansight_evidence::{Clue, Signal, quoted};
use plansight_model::spectra::{Places, Spectra, StatementId};
use plansight_model::syntax::{ExprKind, Unit};
use plansight_model::testing::{Failure, Test};
use plansight_rewrite::Format;
use plansight_runner::distance;
use regex::Regex;
use rustc_hash::FxHashSet;

use crate::tracer::prints;

/// So many different wrong lines are looked into, of so many failing tests.
const MOST_LINES: usize = 16;
const MOST_TESTS: usize = 1000;
const LEAST_LIKENESS: f64 = 0.5;
/// Stands for a number in a line, and for a conversion in a format.
const VALUE: &str = "\0";

static NUMBER: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"-?[0-9]+(\.[0-9]+)?").expect("the pattern is valid"));

pub struct Wording;

impl KnowledgeSource for Wording {
    fn name(&self) -> &'static str {
        "wording"
    }

    fn wakes_on(&self) -> Vec<Kind> {
        vec![Kind::of::<Spectra>()]
    }

    fn bid(&self, _: &Board, news: News) -> Option<Bid> {
        Bid::each(news.count::<Spectra>(), 1.0, 10)
    }

    fn run(&self, board: &Board, _: News, posts: &mut Posts) {
        let Some((id, spectra)) = board.first::<Spectra>() else { return };
        let (tests, mut lines) = (&board[spectra.suite].tests, Vec::<(String, _, _)>::new());
        for (test, run) in spectra.runs.iter().enumerate().filter(|it| it.1.failure.is_some()).take(MOST_TESTS) {
            if let Some(Failure::Output { expected: Some(expected), actual, .. }) = &run.failure
                && lines.len() < MOST_LINES
                && let wanted = frame(expected.trim_start_matches("...").trim_end_matches("..."))
                && actual.as_ref().is_none_or(|it| frame(it) != frame(expected))
                && lines.iter().all(|(known, ..)| *known != wanted)
            {
                lines.push((wanted, expected, test));
            }
        }
        if lines.is_empty() {
            return;
        }
        let (vocabulary, printed) = (vocabulary(board), printed(board, spectra));
        for (wanted, expected, test) in lines.iter().filter(|it| !can_print(&it.0, &vocabulary, &tests[it.2])) {
            for (statement, text) in printed.iter().filter(|it| spectra.runs[*test].covered.contains(it.0.index())) {
                let likeness = text.lines().map(|line| likeness(line.trim_end(), wanted)).fold(0.0, f64::max);
                if likeness >= LEAST_LIKENESS {
                    let (name, line) = (&tests[*test].name, spectra.line(*statement));
                    let sentence = Some(format!(
                        "Test {name} expects {}, which no string of the program spells; line {line}'s is near it.",
                        quoted(expected)
                    ));
                    posts.post(Clue::new(*statement, Signal::Wording, likeness.powi(3), sentence), &[id.any()]);
                }
            }
        }
    }
}

/// A line without its numbers.
fn frame(line: &str) -> String {
    NUMBER.replace_all(line, VALUE).into()
}

fn frame_of_format(format: &[u8]) -> String {
    frame(&String::from_utf8_lossy(&Format::of(format).texts.join(VALUE.as_bytes())))
}

/// All the strings and characters that the program has.
fn vocabulary(board: &Board) -> String {
    let mut all = String::new();
    for (_, Unit { file, functions, constants, .. }) in board.all::<Unit>() {
        for expression in functions.iter().flat_map(|it| &it.expressions) {
            match &expression.kind {
                ExprKind::Text(text) => all += &frame_of_format(text),
                ExprKind::Int(_) if file.text(expression.span).starts_with('\'') => all += &file.text(expression.span),
                _ => continue,
            }
            all.push('\n');
        }
        all.extend(constants.iter().map(|it| file.text(it.span)));
    }
    all
}

/// The strings that are handed to calls that print.
fn printed(board: &Board, spectra: &Spectra) -> Vec<(StatementId, String)> {
    let (places, mut all) = (Places::new(&spectra.statements), Vec::new());
    for (_, unit) in board.all::<Unit>() {
        for function in &unit.functions {
            let calls: FxHashSet<_> =
                prints(function).filter_map(|(call, _)| places.holding(&unit.file, call)).collect();
            all.extend(function.expressions.iter().filter_map(|it| {
                let ExprKind::Text(text) = &it.kind else { return None };
                Some((places.holding(&unit.file, it.span).filter(|it| calls.contains(it))?, frame_of_format(text)))
            }));
        }
    }
    all
}

/// Whether each phrase between a line's numbers is in the program or in what the test gives it.
fn can_print(line: &str, vocabulary: &str, test: &Test) -> bool {
    let given = [&test.input[..], &test.arguments.join(&b' ')].concat();
    let given = String::from_utf8_lossy(&given);
    line.split(VALUE).map(str::trim).all(|phrase| vocabulary.contains(phrase) || given.contains(phrase))
}

fn likeness(a: &str, b: &str) -> f64 {
    let (a, b) = (a.to_lowercase(), b.to_lowercase());
    1.0 - distance(a.as_bytes(), b.as_bytes()) as f64 / (a.len() + b.len()).max(1) as f64
}
