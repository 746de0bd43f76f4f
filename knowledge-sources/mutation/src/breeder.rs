//! Makes the build that holds every mutant, and chooses the tests that judge them.

use plansight_blackboard::{Bid, Board, Fact, Kind, KnowledgeSource, News, Posts};
use plansight_evidence::{Build, Costs, Probes, Rig, Tested};
use plansight_model::ranking::Ranking;
use plansight_model::spectra::Caveat;
use plansight_runner::{Error, MustStop, Result};

use crate::brood::{self, Litter};
use crate::mutator::Tried;
use crate::panel::{self, Panel};

/// About what it takes to compile the mutants of a small program, and to survey its tests.
const COST_OF_BREEDING: u64 = 300_000;

/// A project is not built again for fewer runs than this.
const ENOUGH_RUNS: u64 = 50;

/// A program that holds all the mutants, with the tests that judge them.
pub struct Laboratory {
    pub rig: Rig,
    pub build: Build,
    /// The most suspicious statement's come first.
    pub litters: Vec<Litter>,
    pub panel: Panel,
}

pub struct Breeder<'a> {
    /// Gives the scheduler's steps for all the evidence.
    pub budget: &'a (dyn Fn(&Board) -> u64 + Sync),
    pub must_stop: MustStop<'a>,
}

impl KnowledgeSource for Breeder<'_> {
    fn name(&self) -> &'static str {
        "breeder"
    }

    fn wakes_on(&self) -> Vec<Kind> {
        vec![Kind::of::<Probes>()]
    }

    fn bid(&self, board: &Board, _: News) -> Option<Bid> {
        let spectra = &board[board.first::<Ranking>()?.1.spectra];
        let run = panel::least_cost(spectra, board.first::<Costs>()?.1)?;
        let cost = match board.first::<Tested>().map(|(_, it)| it.0.cost_of_a_build()) {
            Some(build) if build + ENOUGH_RUNS * run > (self.budget)(board) => build + ENOUGH_RUNS * run,
            Some(build) => build + 2 * run,
            None => COST_OF_BREEDING.max(board.first::<Probes>()?.1.cost_of_a_build()) + 2 * run,
        };
        Some(Bid { value: 1.0, cost })
    }

    fn run(&self, board: &Board, _: News, posts: &mut Posts) {
        let (Some((probed, probes)), Some((ranked, ranking)), Some((_, costs))) =
            (board.first::<Probes>(), board.first::<Ranking>(), board.first::<Costs>())
        else {
            return;
        };
        let basis = [probed.any(), ranked.any()];
        let made = Rig::on(board).and_then(|rig| {
            rig.map(|rig| Laboratory::new(board, rig, probes, ranking, costs, self.must_stop)).transpose()
        });
        let cause = match made {
            Ok(None) => "a mutant can do anything, and they would not be confined".into(),
            Ok(Some(laboratory)) if laboratory.panel.failing.is_empty() => "no test fails in their build".into(),
            Ok(Some(laboratory)) => {
                let laboratory = posts.post(laboratory, &basis);
                posts.post(Tried::default(), &[laboratory.any()]);
                return;
            }
            Err(Error::Stopped) => return,
            Err(error) => error.to_string(),
        };
        posts.post(Caveat(format!("no mutants were tried, as {cause}")), &basis);
    }
}

impl Laboratory {
    fn new(
        board: &Board,
        rig: Rig,
        probes: &Probes,
        ranking: &Ranking,
        costs: &Costs,
        must_stop: MustStop,
    ) -> Result<Self> {
        let (build, litters) = brood::build(board, &rig, probes, ranking, must_stop)?;
        let spectra = &board[ranking.spectra];
        let panel = Panel::new(&rig, &build, spectra, &board[spectra.suite], costs)?;
        Ok(Self { rig, build, litters, panel })
    }
}

impl Fact for Laboratory {
    fn describe(&self, _: &Board) -> String {
        let mutants = self.litters.iter().flat_map(Litter::candidates).count();
        let (failing, passing) = (self.panel.failing.len(), self.panel.passing.len());
        format!("{mutants} mutants in one build, to be judged by {failing} failing and {passing} passing tests")
    }
}
