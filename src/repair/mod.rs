//! Repair: goes on with the board on which a fault has been located, until a patch passes the tests.

mod apply;
mod results;

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use anyhow::bail;
use plansight_blackboard::Scheduler;
use plansight_coverage::Progress;
use plansight_evidence::Tested;
use plansight_model::testing::Obstacle;
use plansight_parser::UnitParser;
use plansight_repair::Wanted;

pub use results::{Repair, RepairEdit, RepairPatch, Sanitizers};

use crate::budget::Cut;
use crate::location::{self, Depth, LocateOptions, Located};
use crate::plans::Catalogue;
use crate::{Sources, budget};

/// The work that a program of a few files gets.
const BUDGET_OF_A_PROGRAM: Duration = Duration::from_secs(20);
/// A project gets this many times its first build and test run, if that is more.
const BUILDS_OF_A_PROJECT: u32 = 15;

#[derive(Clone, Debug, Default)]
pub struct RepairOptions {
    /// The tests, and what may help to find the fault. Its budget is that of the search.
    pub locate: LocateOptions,
    /// How many other patches to look for, beside the best.
    pub alternatives: usize,
}

/// A program's finished board.
pub struct Searched<C> {
    pub located: Located<C>,
    alternatives: usize,
    /// Why the search ended before it had tried all that it could think of.
    cut_short: Option<Cut>,
}

/// The arguments are as for [`location::locate`].
pub fn search(
    sources: &Sources,
    RepairOptions { locate, alternatives }: RepairOptions,
    catalogue: impl FnOnce() -> anyhow::Result<Catalogue> + Send,
    is_halted: &AtomicBool,
    progress: &dyn Progress,
) -> anyhow::Result<Searched<Catalogue>> {
    let given = locate.budget;
    let located = location::locate(sources, locate, Depth::ForRepair, catalogue, is_halted, progress)?;
    Ok(go_on(located, Wanted { alternatives, may_borrow: true }, given, is_halted, progress))
}

/// From a fault that has been located. `given` is the budget, if it is not the usual one.
pub fn go_on<C>(
    mut located: Located<C>,
    wanted: Wanted,
    given: Option<Duration>,
    is_halted: &AtomicBool,
    progress: &dyn Progress,
) -> Searched<C> {
    let (Located { board, project, .. }, alternatives) = (&mut located, wanted.alternatives);
    let paced = board.first::<Tested>().map_or(Duration::ZERO, |(_, it)| it.0.pace * BUILDS_OF_A_PROJECT);
    board.give(wanted);
    let cut_short = budget::spend(given.unwrap_or(paced.max(BUDGET_OF_A_PROGRAM)), is_halted, |budget, must_stop| {
        let others = plansight_siblings::join(Scheduler::default().with(UnitParser::new(project)));
        plansight_repair::search(board, others, budget, progress, must_stop)
    });
    Searched { located, alternatives, cut_short }
}

impl<C> Searched<C> {
    /// The patches, or what stood in the way of a search.
    pub fn repair(&self) -> anyhow::Result<Repair> {
        match self.located.board.first::<Obstacle>() {
            Some((_, Obstacle(cause))) => bail!("{cause}"),
            None => {
                let cause = self.cut_short.as_ref().map(Cut::cause);
                let repair = Repair::read(&self.located.board, self.alternatives, cause);
                match &self.cut_short {
                    Some(Cut::FullDisk(error)) if repair.patches.is_empty() => bail!("{error}"),
                    _ => Ok(repair),
                }
            }
        }
    }

    pub fn was_interrupted(&self) -> bool {
        matches!(self.cut_short, Some(Cut::Interrupted))
    }

    /// What limits how far the answer can be trusted, a sentence each.
    pub fn caveats(&self) -> Vec<String> {
        self.located.caveats()
    }

    /// Who posted what, and why.
    pub fn trace(&self) -> String {
        self.located.trace()
    }
}
