//! Runs a program's tests, and records which statements each one runs.
//!
//! Reads a `TestSetup`, a `ProjectSetup` or what was [`Recorded`], and the `Unit` of every `ProgramFile`. Posts the
//! `Suite`, its `Spectra`, any `Caveat`s about them, the compiler's `Warnings`, and the `Probes` and `Costs` that
//! other builds start from; or else the `Obstacle` that prevents them.
//!
//! It must not know how spectra are ranked, nor anything of chunks and plans.

mod declarations;
mod measure;
mod probes;
mod project;
mod recorded;
mod test_code;
mod test_functions;
mod trails;
mod trial;

use std::sync::Arc;

pub use measure::Harness;
use plansight_blackboard::{Bid, Board, Kind, KnowledgeSource, News, Posts};
use plansight_evidence::{Probes, Tested, Warnings};
use plansight_model::spectra::{Caveat, Spectra};
use plansight_model::syntax::{ProgramFile, Unit};
use plansight_model::testing::{Obstacle, TestSetup};
pub use plansight_runner::Progress;
use plansight_workshop::ProjectSetup;
pub use recorded::{Recorded, save};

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
        vec![Kind::of::<TestSetup>(), Kind::of::<ProjectSetup>(), Kind::of::<Recorded>(), Kind::of::<Unit>()]
    }

    fn bid(&self, board: &Board, _: News) -> Option<Bid> {
        let is_parsed = board.all::<Unit>().count() == board.all::<ProgramFile>().count();
        let is_set_up = board.first::<TestSetup>().is_some()
            || board.first::<ProjectSetup>().is_some()
            || board.first::<Recorded>().is_some();
        (is_parsed && is_set_up).then_some(Bid { value: 1.0, cost: COST })
    }

    fn run(&self, board: &Board, _: News, posts: &mut Posts) {
        let (mut ids, units): (Vec<_>, Vec<_>) = board.all::<Unit>().unzip();
        let mut basis: Vec<_> = ids.iter().map(|id| id.any()).collect();
        let (given, measured) = if let Some((given, setup)) = board.first::<TestSetup>() {
            let harness = board.first::<Harness>().map_or(&[][..], |(_, it)| &it.0);
            (given.any(), measure::measure(setup, harness, &units, self.progress).map_err(|error| error.to_string()))
        } else if let Some((given, setup)) = board.first::<ProjectSetup>() {
            let measured =
                project::measure(setup, &units, self.progress).map(|(measurement, ranked, tested, trails)| {
                    ids = ranked.into_iter().map(|place| ids[place]).collect();
                    let tested = posts.post(Tested(Arc::new(tested)), &[given.any()]);
                    posts.post(trails, &[tested.any()]);
                    measurement
                });
            (given.any(), measured.map_err(|error| error.to_string()))
        } else if let Some((given, recorded)) = board.first::<Recorded>() {
            (given.any(), recorded::measure(recorded, &units))
        } else {
            return;
        };
        match measured {
            Ok(measure::Measurement { suite, statements, runs, rerun, warnings, caveats }) => {
                let suite = posts.post(suite, &[given]);
                basis.push(suite.any());
                let spectra = posts.post(Spectra::new(suite, statements, runs), &basis);
                if let Some((probes, costs)) = rerun {
                    posts.post(Probes(ids.into_iter().zip(probes).collect()), &[spectra.any()]);
                    posts.post(costs, &[spectra.any()]);
                }
                if !warnings.is_empty() {
                    posts.post(Warnings(warnings), &[spectra.any()]);
                }
                for caveat in caveats {
                    posts.post(Caveat(caveat), &[spectra.any()]);
                }
            }
            Err(error) => {
                basis.push(given);
                posts.post(Obstacle(error), &basis);
            }
        }
    }
}
