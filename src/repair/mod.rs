//! Repair: goes on with the board on which a fault has been located, until a patch passes the tests.

mod apply;
mod results;

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use anyhow::bail;
use plansight_blackboard::{Board, Budget, Scheduler, Stop};
use plansight_coverage::Progress;
use plansight_evidence::{Costs, Probes, Tested};
use plansight_model::testing::Obstacle;
use plansight_parser::UnitParser;
use plansight_repair::Wanted;

pub use results::{Repair, RepairEdit, RepairPatch, Sanitizers};

use crate::Sources;
use crate::budget::{Cut, Spending};
use crate::location::{self, Depth, LocateOptions, Located};
use crate::plans::Catalogue;

/// The search gets this many times a build and test run, and at least so much.
const BUILDS: u32 = 15;
const LEAST_BUDGET: Duration = Duration::from_secs(20);
/// By the clock, a project gets its budget and this.
const MARGIN_OF_A_PROJECT: Duration = Duration::from_secs(10);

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
    let time = given.unwrap_or_else(|| (pace(board) * BUILDS).max(LEAST_BUDGET));
    let allowed = board.first::<Tested>().map(|_| time.saturating_add(MARGIN_OF_A_PROJECT));
    board.give(wanted);
    let spending = Spending::begin(time, allowed, is_halted);
    let others = plansight_siblings::join(Scheduler::default().with(UnitParser::new(project)));
    let budget = Budget { steps: spending.steps, interrupt: Some(is_halted) };
    let stop = plansight_repair::search(board, others, budget, progress, &|| spending.must_stop());
    let cut_short = spending.end(stop == Stop::OutOfSteps);
    Searched { located, alternatives, cut_short }
}

/// What it takes to build the program and to start each test.
fn pace(board: &Board) -> Duration {
    let of_a_program = || {
        let starts: u64 = board.first::<Costs>()?.1.overheads.iter().sum();
        Some(Duration::from_micros(board.first::<Probes>()?.1.cost_of_a_build() + starts))
    };
    board.first::<Tested>().map(|(_, it)| it.0.pace).or_else(of_a_program).unwrap_or_default()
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
