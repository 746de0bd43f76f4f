//! Blames the statement that a run crashes in, and the loop that it never leaves.

use plansight_blackboard::{Bid, Board, Kind, KnowledgeSource, News, Posts};
use plansight_evidence::Signal;
use plansight_model::testing::Ending;

use crate::tally;
use crate::tracer::Traces;

pub struct Crash;

impl KnowledgeSource for Crash {
    fn name(&self) -> &'static str {
        "crash"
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
            let blamed = traces.iter().filter_map(|trace| match trace.ending {
                Ending::Signalled(_) => Some((trace.last?, trace)),
                Ending::OutOfSteps(_) => Some((trace.longest_loop?, trace)),
                _ => None,
            });
            let clues = tally(Signal::Crash, blamed, traces.len(), |statement, trace| {
                let (line, test) =
                    (*spectra.statements[statement].lines().start(), &board[spectra.suite].tests[trace.test].name);
                match trace.ending {
                    Ending::OutOfSteps(_) => format!("Test {test} is stuck in the loop on line {line}."),
                    ending => format!("Line {line} is the last to begin before test {test} {ending}."),
                }
            });
            for clue in clues {
                posts.post(clue, &[id.any()]);
            }
        }
    }
}
