//! The budget for evidence that takes more runs of the tests. The sources that need those pay from one purse, and all
//! others work for free, so that there is a ranking however soon it is empty.

use std::collections::BTreeSet;
use std::sync::atomic::AtomicBool;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use plansight_blackboard::{Bid, Board, Kind, KnowledgeSource, News, Posts};
use plansight_evidence::{Afterwards, Probes, Tested};
use plansight_model::spectra::Caveat;

use crate::budget::{self, Spending};

/// The work that a program of a few files gets.
const BUDGET_OF_A_PROGRAM: Duration = Duration::from_secs(10);
/// A project gets its own first build and test run on each core, and at least this.
const LEAST_BUDGET: Duration = Duration::from_secs(2);
/// A mutant may take ten times as long as a project's tests do. So the clock allows just the budget, spread over the
/// cores, and this.
const MARGIN_OF_A_PROJECT: Duration = Duration::from_secs(2);

/// It is opened by the first source that pays, and closes itself when no other has more to buy.
pub struct Purse<'a> {
    given: Option<Duration>,
    is_halted: &'a AtomicBool,
    spending: OnceLock<Spending<'a>>,
    account: Mutex<Account>,
}

#[derive(Default)]
struct Account {
    spent: u64,
    /// The sources whose last bid cost more than is left.
    unpaid: BTreeSet<&'static str>,
    is_closed: bool,
}

/// A source that bids only what the purse can pay.
struct Paying<'a, S>(S, &'a Purse<'a>);

impl<'a> Purse<'a> {
    /// `is_halted` is clear only while it is open. Setting it from outside ends the runs early.
    pub fn new(given: Option<Duration>, is_halted: &'a AtomicBool) -> Self {
        Self { given, is_halted, spending: OnceLock::new(), account: Mutex::default() }
    }

    pub fn paying(&'a self, source: impl KnowledgeSource + 'a) -> impl KnowledgeSource + 'a {
        Paying(source, self)
    }

    /// What it holds at first.
    pub fn steps(&self, board: &Board) -> u64 {
        budget::steps(self.time(board))
    }

    pub fn must_stop(&self) -> bool {
        self.spending.get().is_some_and(Spending::must_stop)
    }

    fn time(&self, board: &Board) -> Duration {
        let paced = |(_, it): (_, &Tested)| (it.0.pace * rayon::current_num_threads() as u32).max(LEAST_BUDGET);
        self.given.or(board.first::<Tested>().map(paced)).unwrap_or(BUDGET_OF_A_PROGRAM)
    }

    fn open(&self, board: &Board) -> &Spending<'a> {
        self.spending.get_or_init(|| {
            let time = self.time(board);
            let allowed = (time / rayon::current_num_threads() as u32).saturating_add(MARGIN_OF_A_PROJECT);
            Spending::begin(time, board.first::<Tested>().map(|_| allowed), self.is_halted)
        })
    }

    fn account(&self) -> MutexGuard<'_, Account> {
        self.account.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<S: KnowledgeSource> KnowledgeSource for Paying<'_, S> {
    fn name(&self) -> &'static str {
        self.0.name()
    }

    fn wakes_on(&self) -> Vec<Kind> {
        self.0.wakes_on()
    }

    fn bid(&self, board: &Board, news: News) -> Option<Bid> {
        let Self(source, purse) = self;
        if purse.account().is_closed || purse.must_stop() {
            return None;
        }
        let (bid, mut account) = (source.bid(board, news), purse.account());
        if bid.is_some_and(|it| it.cost.max(1) > purse.steps(board) - account.spent) {
            account.unpaid.insert(source.name());
            return None;
        }
        account.unpaid.remove(source.name());
        bid
    }

    fn run(&self, board: &Board, news: News, posts: &mut Posts) {
        let Self(source, purse) = self;
        purse.open(board);
        purse.account().spent += source.bid(board, news).map_or(1, |it| it.cost.max(1));
        source.run(board, news, posts);
    }
}

impl KnowledgeSource for &Purse<'_> {
    fn name(&self) -> &'static str {
        "purse"
    }

    fn wakes_on(&self) -> Vec<Kind> {
        vec![Kind::of::<Probes>()]
    }

    fn bid(&self, _: &Board, _: News) -> Option<Bid> {
        Some(Afterwards::Reading.bid(1))
    }

    fn run(&self, board: &Board, news: News, posts: &mut Posts) {
        let mut account = self.account();
        account.is_closed = true;
        if let Some(cut) = self.open(board).end(!account.unpaid.is_empty()) {
            let basis: Vec<_> = news.of::<Probes>().map(|(id, _)| id.any()).collect();
            posts.post(Caveat(format!("{}, so the ranking rests on only part of the evidence", cut.cause())), &basis);
        }
    }
}
