//! Follows a wrong byte back to the statements that its value came from.

use std::collections::BTreeMap;

use plansight_blackboard::{Bid, Board, Kind, KnowledgeSource, News, Posts};
use plansight_evidence::Signal;
use plansight_model::source::Span;
use plansight_model::spectra::{Places, Spectra, StatementId};
use plansight_model::syntax::{ExprKind, Unit};
use plansight_model::testing::Ending;
use plansight_rewrite::Format;

use crate::dependence::Dependences;
use crate::tracer::{Trace, Traces, prints};
use crate::{Blame, tally};

pub struct Origin;

/// A call that prints a literal.
struct Print {
    format: Format,
    /// The arguments that follow it.
    values: Vec<Span>,
}

impl KnowledgeSource for Origin {
    fn name(&self) -> &'static str {
        "origin"
    }

    fn wakes_on(&self) -> Vec<Kind> {
        vec![Kind::of::<Traces>()]
    }

    fn bid(&self, board: &Board, news: News) -> Option<Bid> {
        Bid::each(news.count::<Traces>(), 1.0, board.first::<Spectra>()?.1.statements.len() as u64 * 20)
    }

    fn run(&self, board: &Board, news: News, posts: &mut Posts) {
        let units: Vec<_> = board.all::<Unit>().map(|(_, unit)| unit).collect();
        for (id, Traces { spectra, traces }) in news.of::<Traces>() {
            let spectra = &board[*spectra];
            let places = Places::new(&spectra.statements);
            let (dependences, prints) = (Dependences::new(&units, spectra, &places), literals(&units, &places));
            let mut origins = Vec::new();
            for trace in traces.iter().filter(|trace| matches!(trace.ending, Ending::Exited(_))) {
                let (test, run) = (trace.test, &spectra.runs[trace.test]);
                let (name, ran) =
                    (&board[spectra.suite].tests[test].name, |it: StatementId| run.covered.contains(it.index()));
                let Some((printer, part)) = wrong_part(trace, spectra, &prints) else { continue };
                origins.extend(dependences.sources(printer, part, ran).into_iter().map(|(statement, distance)| {
                    let (printer, source) = (spectra.line(printer), spectra.line(statement));
                    let sentence = format!("The first wrong value of test {name}, which line {printer} prints, comes by way of line {source}.");
                    Blame { statement, test, strength: 1.0 / f64::from(distance).sqrt(), sentence: Some(sentence) }
                }));
            }
            for clue in tally(Signal::Origin, origins, traces.len()) {
                posts.post(clue, &[id.any()]);
            }
        }
    }
}

/// Of the statements that have just one call that prints.
fn literals(units: &[&Unit], places: &Places) -> BTreeMap<StatementId, Print> {
    let mut found = BTreeMap::new();
    for (unit, function) in units.iter().flat_map(|unit| unit.functions.iter().map(move |it| (unit, it))) {
        for (span, arguments) in prints(function) {
            let mut arguments = arguments.iter().map(|&argument| &function.expressions[argument]);
            let text = arguments.find_map(|it| if let ExprKind::Text(text) = &it.kind { Some(&**text) } else { None });
            let print =
                text.map(|text| Print { format: Format::of(text), values: arguments.map(|it| it.span).collect() });
            if let Some(statement) = places.holding(&unit.file, span) {
                found.entry(statement).and_modify(|only| *only = None).or_insert(print);
            }
        }
    }
    found.into_iter().filter_map(|(statement, print)| Some((statement, print?))).collect()
}

/// The statement that prints the first wrong byte, and the part of it that gives that byte. `None` for a literal's
/// byte.
fn wrong_part(trace: &Trace, spectra: &Spectra, prints: &BTreeMap<StatementId, Print>) -> Option<(StatementId, Span)> {
    let (printer, text, at) = trace.wrong_print()?;
    Some((printer, prints.get(&printer).map_or(Some(spectra.statements[printer].span), |it| it.value_at(text, at))?))
}

impl Print {
    /// The argument that gave a byte of what it printed. A value may also have ended too soon.
    fn value_at(&self, printed: &[u8], at: usize) -> Option<Span> {
        let pieces = &self.format.texts;
        let mut start = pieces[0].len();
        for (&value, next) in self.values.iter().zip(&pieces[1..]) {
            let rest = printed.get(start..).filter(|_| start <= at)?;
            let end = start + memchr::memmem::find(rest, next).filter(|_| !next.is_empty()).unwrap_or(rest.len());
            if at < end || at == end && next.first().is_none_or(|byte| !byte.is_ascii_whitespace()) {
                return Some(value);
            }
            start = end + next.len();
        }
        None
    }
}
