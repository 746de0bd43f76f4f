//! What a knowledge source sees, and what it may do.

use crate::{Board, Entry, Fact, FactId, Id, Kind};

/// An independent expert. It reads the board and proposes facts; it never calls another source.
pub trait KnowledgeSource: Sync {
    /// Unique among the sources that work on one board.
    fn name(&self) -> &'static str;

    /// The types of fact whose arrival makes it bid.
    fn wakes_on(&self) -> Vec<Kind>;

    /// What working on the news is worth and costs. With `None` it waits, and is shown the same news again once the
    /// board has changed.
    fn bid(&self, board: &Board, news: News) -> Option<Bid>;

    /// Works on all the news at once.
    fn run(&self, board: &Board, news: News, posts: &mut Posts);
}

/// An offer to work. The scheduler takes the one with the most value for its cost.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bid {
    /// How much the work is expected to add.
    pub value: f32,
    /// An estimate in steps, which the budget is charged. A step is about a microsecond of work.
    pub cost: u64,
}

impl Bid {
    /// A bid for a batch of like items, or none for an empty batch.
    pub fn each(items: usize, value: f32, cost: u64) -> Option<Self> {
        (items > 0).then(|| Self { value: value * items as f32, cost: cost * items as u64 })
    }

    pub(crate) fn worth(self) -> f32 {
        self.value / self.cost.max(1) as f32
    }
}

/// The facts that arrived since a source last ran.
#[derive(Clone, Copy)]
pub struct News<'a> {
    pub(crate) board: &'a Board,
    pub(crate) start: FactId,
}

impl<'a> News<'a> {
    pub fn of<F: Fact>(self) -> impl DoubleEndedIterator<Item = (Id<F>, &'a F)> + Clone {
        self.board.since(self.start)
    }

    pub fn count<F: Fact>(self) -> usize {
        self.board.ids_since(Kind::of::<F>(), self.start).len()
    }
}

/// The facts that a source proposes in one turn. The scheduler commits them when the turn ends.
pub struct Posts {
    pub(crate) source: &'static str,
    pub(crate) first: FactId,
    pub(crate) entries: Vec<Entry>,
}

impl Posts {
    /// Proposes a certain fact. The id can serve as a basis at once, and be looked up after this turn.
    pub fn post<F: Fact>(&mut self, fact: F, basis: &[FactId]) -> Id<F> {
        self.post_with_confidence(fact, basis, 1.0)
    }

    pub fn post_with_confidence<F: Fact>(&mut self, fact: F, basis: &[FactId], confidence: f32) -> Id<F> {
        let id = FactId(self.first.0 + self.entries.len() as u32);
        self.entries.push(Entry::new(fact, self.source, basis, confidence));
        Id::new(id)
    }
}
