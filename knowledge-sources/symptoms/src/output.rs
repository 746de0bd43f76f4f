//! Blames the statements that print the first wrong byte, and those where a run ends with output still to print.

use plansight_blackboard::{Bid, Board, Kind, KnowledgeSource, News, Posts};
use plansight_evidence::{Clue, Signal};
use plansight_model::spectra::{Spectrum, StatementId};
use plansight_model::testing::Ending;

use crate::tally;
use crate::tracer::Traces;

pub struct Output;

impl KnowledgeSource for Output {
    fn name(&self) -> &'static str {
        "output"
    }

    fn wakes_on(&self) -> Vec<Kind> {
        vec![Kind::of::<Traces>()]
    }

    fn bid(&self, _: &Board, news: News) -> Option<Bid> {
        Bid::each(news.count::<Traces>(), 1.0, 10)
    }

    fn run(&self, board: &Board, news: News, posts: &mut Posts) {
        for (id, Traces { spectra, traces }) in news.of::<Traces>() {
            let spectra = &board[*spectra];
            let line = |statement: StatementId| *spectra.statements[statement].lines().start();
            let name = |test: usize| &board[spectra.suite].tests[test].name;
            // A run that is stopped loses the output that it had yet to flush.
            let ended = traces.iter().filter(|trace| matches!(trace.ending, Ending::Exited(_)));
            let wrong = ended.filter_map(|trace| Some((trace, trace.wrong_byte?)));

            let printers = wrong.clone().filter_map(|(trace, at)| Some((trace.printer_of(at)?, trace.test)));
            let first_wrong = tally(Signal::WrongByte, printers, traces.len(), |statement, test| {
                format!("Line {} prints the first wrong byte of test {}.", line(statement), name(test))
            });
            // It counts over the tests that run the statement, and less as passing tests run it too.
            let first_wrong = first_wrong.map(|clue| {
                let runs = |run: &&Spectrum| run.covered.contains(clue.statement.index());
                let traced = traces.iter().map(|trace| &spectra.runs[trace.test]).filter(runs).count();
                let passing = spectra.runs.iter().filter(|run| run.failure.is_none()).filter(runs).count();
                let share = (clue.strength * traces.len() as f64 / traced as f64).min(1.0);
                Clue { strength: share * (1.0 - passing as f64 / spectra.passed().max(1) as f64), ..clue }
            });
            let last =
                wrong.filter(|(trace, _)| trace.ends_short).filter_map(|(trace, _)| Some((trace.last?, trace.test)));
            let ends_short = tally(Signal::EndsShort, last, traces.len(), |statement, test| {
                format!(
                    "Test {} ends on line {} with output still to print, so code may be missing.",
                    name(test),
                    line(statement)
                )
            });
            for clue in first_wrong.chain(ends_short) {
                posts.post(clue, &[id.any()]);
            }
        }
    }
}
