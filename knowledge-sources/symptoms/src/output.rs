//! Blames the statements that print the first wrong byte, and those where a run ends with output still to print.

use plansight_blackboard::{Bid, Board, Kind, KnowledgeSource, News, Posts};
use plansight_evidence::{Clue, Signal};
use plansight_model::spectra::Spectrum;
use plansight_model::testing::Ending;

use crate::tracer::Traces;
use crate::{Blame, tally};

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
            let name = |test: usize| &board[spectra.suite].tests[test].name;
            // A run that is stopped loses the output that it had yet to flush.
            let ended = traces.iter().filter(|trace| matches!(trace.ending, Ending::Exited(_)));
            let printers = ended.clone().filter_map(|trace| {
                let (statement, test) = (trace.wrong_print()?.0, trace.test);
                let sentence =
                    format!("Line {} prints the first wrong byte of test {}.", spectra.line(statement), name(test));
                Some(Blame { statement, test, strength: 1.0, sentence: Some(sentence) })
            });
            let first_wrong = tally(Signal::WrongByte, printers, traces.len());
            // It counts over the tests that run the statement, and less as passing tests run it too.
            let first_wrong = first_wrong.map(|clue| {
                let runs = |run: &&Spectrum| run.covered.contains(clue.statement.index());
                let traced = traces.iter().map(|trace| &spectra.runs[trace.test]).filter(runs).count();
                let passing = spectra.runs.iter().filter(|run| run.failure.is_none()).filter(runs).count();
                let share = (clue.strength * traces.len() as f64 / traced as f64).min(1.0);
                Clue { strength: share * (1.0 - passing as f64 / spectra.passed().max(1) as f64), ..clue }
            });
            let last = ended.filter(|trace| trace.wrong_byte == Some(trace.output.len())).filter_map(|trace| {
                let (statement, test) = (trace.last?, trace.test);
                let (name, line) = (name(test), spectra.line(statement));
                let sentence =
                    format!("Test {name} ends on line {line} with output still to print, so code may be missing.");
                Some(Blame { statement, test, strength: 1.0, sentence: Some(sentence) })
            });
            let ends_short = tally(Signal::EndsShort, last, traces.len());
            for clue in first_wrong.chain(ends_short) {
                posts.post(clue, &[id.any()]);
            }
        }
    }
}
