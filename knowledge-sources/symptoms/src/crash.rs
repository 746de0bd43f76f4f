//! Blames the statement that a run crashes in, and the loop that it never leaves.

use plansight_blackboard::{Bid, Board, Kind, KnowledgeSource, News, Posts};
use plansight_evidence::Signal;
use plansight_model::testing::Ending;

use crate::tracer::{Trace, Traces};
use crate::{Blame, tally};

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
            let blames = traces.iter().filter_map(|&Trace { test, ending, last, longest_loop, .. }| {
                let name = &board[spectra.suite].tests[test].name;
                let (statement, sentence) = match ending {
                    Ending::Signalled(_) => (
                        last?,
                        format!("Line {} is the last to begin before test {name} {ending}.", spectra.line(last?)),
                    ),
                    Ending::OutOfSteps(_) => (
                        longest_loop?,
                        format!("Test {name} is stuck in the loop on line {}.", spectra.line(longest_loop?)),
                    ),
                    _ => return None,
                };
                Some(Blame { statement, test, strength: 1.0, sentence })
            });
            for clue in tally(Signal::Crash, blames, traces.len()) {
                posts.post(clue, &[id.any()]);
            }
        }
    }
}
