//! The control loop: collect bids, run the best, commit what it returns.

use std::sync::atomic::{AtomicBool, Ordering};

use crate::{Bid, Board, FactId, Kind, KnowledgeSource, News, Posts};

/// How much work one board may take. Steps are counted, not time, so results are the same on every machine.
#[derive(Clone, Copy, Debug)]
pub struct Budget<'a> {
    pub steps: u64,
    /// Set from outside, by Ctrl-C for one, to stop after the current turn.
    pub interrupt: Option<&'a AtomicBool>,
}

impl Budget<'_> {
    pub const UNLIMITED: Self = Self::steps(u64::MAX);

    pub const fn steps(steps: u64) -> Self {
        Self { steps, interrupt: None }
    }
}

/// Why the scheduler stopped. After any reason but `Settled` the board is sound but partial.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// No source has anything to add.
    Settled,
    /// Every remaining bid costs more than is left.
    OutOfSteps,
    Interrupted,
}

/// The record of one decision.
#[derive(Clone, Copy, Debug)]
pub struct Turn {
    pub source: &'static str,
    pub bid: Bid,
    /// The oldest of the facts that woke the source.
    pub woken_by: FactId,
    pub(crate) first_post: FactId,
}

/// A team of knowledge sources. One scheduler can work on many boards at once.
#[derive(Default)]
pub struct Scheduler<'a> {
    sources: Vec<(Box<dyn KnowledgeSource + 'a>, Vec<Kind>)>,
}

impl<'a> Scheduler<'a> {
    /// Adds a source. Of equal bids, the one from the source added first wins.
    pub fn with(mut self, source: impl KnowledgeSource + 'a) -> Self {
        let kinds = source.wakes_on();
        self.sources.push((Box::new(source), kinds));
        self
    }

    /// Works until no affordable bid is left. A board can be given more facts and run again, by any scheduler.
    pub fn run(&self, board: &mut Board, budget: Budget) -> Stop {
        let cursors: Vec<usize> = self.sources.iter().map(|(source, _)| cursor_of(board, source.name())).collect();
        let mut steps_left = budget.steps;
        let mut entries = Vec::new();
        loop {
            if budget.interrupt.is_some_and(|flag| flag.load(Ordering::Relaxed)) {
                return Stop::Interrupted;
            }
            let mut stop = Stop::Settled;
            let mut best: Option<(usize, Turn)> = None;
            for (index, (source, kinds)) in self.sources.iter().enumerate() {
                let start = board.cursors[cursors[index]].1;
                let waking = kinds.iter().filter_map(|&kind| board.ids_since(kind, start).first());
                let Some(&woken_by) = waking.min() else { continue };
                let Some(bid) = source.bid(board, News { board, start }) else { continue };
                if bid.cost > steps_left {
                    stop = Stop::OutOfSteps;
                } else if best.is_none_or(|(_, turn)| bid.worth() > turn.bid.worth()) {
                    best = Some((index, Turn { source: source.name(), bid, woken_by, first_post: board.next_id() }));
                }
            }
            let Some((index, turn)) = best else { return stop };

            // Every turn costs a step, so that sources that keep waking each other exhaust the budget.
            let Some(left) = steps_left.checked_sub(turn.bid.cost.max(1)) else { return Stop::OutOfSteps };
            steps_left = left;
            let start = std::mem::replace(&mut board.cursors[cursors[index]].1, turn.first_post);
            let mut posts = Posts { source: turn.source, first: turn.first_post, entries };
            self.sources[index].0.run(board, News { board, start }, &mut posts);
            entries = posts.entries;
            for entry in entries.drain(..) {
                board.commit(entry);
            }
            board.turns.push(turn);
        }
    }
}

fn cursor_of(board: &mut Board, source: &'static str) -> usize {
    board.cursors.iter().position(|&(name, _)| name == source).unwrap_or_else(|| {
        board.cursors.push((source, FactId(0)));
        board.cursors.len() - 1
    })
}
