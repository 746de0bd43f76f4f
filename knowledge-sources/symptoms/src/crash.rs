//! Blames the statement that a run crashes in, and the loop that it never leaves.

use plansight_blackboard::{Bid, Board, Kind, KnowledgeSource, News, Posts};
use plansight_evidence::Signal;
use plansight_model::testing::Ending;

use crate::tracer::{Trace, Traces};
use crate::{Blame, tally};

pub struct Crash;

/// `None` for a test that has neither crashed nor used up its steps.
pub fn sentence(ending: Ending, test: &str, line: u32) -> Option<String> {
    match ending {
        Ending::Signalled(_) => Some(format!("Line {line} is the last to begin before test {test} {ending}.")),
        Ending::OutOfSteps(_) => Some(format!("Test {test} is stuck in the loop on line {line}.")),
        _ => None,
    }
}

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
            let blames = traces.iter().filter_map(|&Trace { test, ending, last, longest_loop, .. }| {
                let statement = if let Ending::OutOfSteps(_) = ending { longest_loop? } else { last? };
                let sentence = sentence(ending, &board[spectra.suite].tests[test].name, spectra.line(statement))?;
                Some(Blame { statement, test, strength: 1.0, sentence: Some(sentence) })
            });
            for clue in tally(Signal::Crash, blames, traces.len()) {
                posts.post(clue, &[id.any()]);
            }
        }
    }
}
