//! Runs a program's tests, and records which statements each one runs.
//!
//! Reads a `TestSetup`, and the `Unit` of every `ProgramFile`. Posts the `Suite`, its `Spectra`, any `Caveat`s about
//! them, and the `Probes` and `Costs` that other builds start from; or else the `Obstacle` that prevents them.
//!
//! It must not know how spectra are ranked, nor anything of chunks and plans.

mod declarations;
mod measure;
mod probes;
mod trial;

use plansight_blackboard::{Bid, Board, Kind, KnowledgeSource, News, Posts};
use plansight_evidence::{Costs, Probes};
use plansight_model::spectra::{Caveat, Spectra};
use plansight_model::syntax::{ProgramFile, Unit};
use plansight_model::testing::{Obstacle, TestSetup};
pub use plansight_runner::Progress;

/// About what it takes to compile a small program.
const COST: u64 = 100_000;

pub struct Coverage<'a> {
    progress: &'a dyn Progress,
}

impl<'a> Coverage<'a> {
    pub fn new(progress: &'a dyn Progress) -> Self {
        Self { progress }
    }
}

impl KnowledgeSource for Coverage<'_> {
    fn name(&self) -> &'static str {
        "coverage"
    }

    fn wakes_on(&self) -> Vec<Kind> {
        vec![Kind::of::<TestSetup>(), Kind::of::<Unit>()]
    }

    fn bid(&self, board: &Board, _: News) -> Option<Bid> {
        let is_parsed = board.all::<Unit>().count() == board.all::<ProgramFile>().count();
        (is_parsed && board.first::<TestSetup>().is_some()).then_some(Bid { value: 1.0, cost: COST })
    }

    fn run(&self, board: &Board, _: News, posts: &mut Posts) {
        let Some((given, setup)) = board.first::<TestSetup>() else { return };
        let (ids, units): (Vec<_>, Vec<_>) = board.all::<Unit>().unzip();
        let mut basis: Vec<_> = ids.iter().map(|id| id.any()).collect();
        match measure::measure(setup, &units, self.progress) {
            Ok(measure::Measurement { suite, statements, probes, runs, steps, caveats }) => {
                let suite = posts.post(suite, &[given.any()]);
                basis.push(suite.any());
                let spectra = posts.post(Spectra::new(suite, statements, runs), &basis);
                posts.post(Probes(ids.into_iter().zip(probes).collect()), &[spectra.any()]);
                posts.post(Costs(steps), &[spectra.any()]);
                for caveat in caveats {
                    posts.post(Caveat(caveat), &[spectra.any()]);
                }
            }
            Err(error) => {
                basis.push(given.any());
                posts.post(Obstacle(error.to_string()), &basis);
            }
        }
    }
}
