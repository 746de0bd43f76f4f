//! Facts and the board that keeps them.

use std::any::{Any, TypeId};
use std::fmt::{self, Write};
use std::marker::PhantomData;
use std::ops::Index;

use smallvec::SmallVec;

use crate::Turn;

/// Something that is known. Any crate can add a type of its own.
pub trait Fact: Any + Send + Sync {
    /// One line for a trace. The board is at hand so that a fact can speak in the names of those it rests on.
    fn describe(&self, board: &Board) -> String;
}

/// A type of fact, as a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kind(TypeId);

impl Kind {
    pub fn of<F: Fact>() -> Self {
        Self(TypeId::of::<F>())
    }
}

/// A fact's place on its board, whatever its type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FactId(pub(crate) u32);

/// The place of a fact of type `F`.
pub struct Id<F>(FactId, PhantomData<fn() -> F>);

impl<F> Id<F> {
    pub(crate) fn new(id: FactId) -> Self {
        Self(id, PhantomData)
    }

    /// Forgets the type, so that facts of several types can be listed as a basis.
    pub fn any(self) -> FactId {
        self.0
    }
}

// Deriving these would ask the same traits of `F`.
impl<F> Clone for Id<F> {
    fn clone(&self) -> Self {
        *self
    }
}
impl<F> Copy for Id<F> {}
impl<F> PartialEq for Id<F> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}
impl<F> Eq for Id<F> {}
impl<F> fmt::Debug for Id<F> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Display for FactId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "#{}", self.0)
    }
}

/// A fact with its provenance.
pub struct Entry {
    pub(crate) fact: Box<dyn Fact>,
    pub(crate) kind: Kind,
    /// The knowledge source that posted it.
    pub source: &'static str,
    /// The facts that it rests on.
    pub basis: SmallVec<[FactId; 4]>,
    /// From 0 to 1.
    pub confidence: f32,
}

impl Entry {
    pub(crate) fn new<F: Fact>(fact: F, source: &'static str, basis: &[FactId], confidence: f32) -> Self {
        Self { fact: Box::new(fact), kind: Kind::of::<F>(), source, basis: SmallVec::from_slice(basis), confidence }
    }

    pub fn fact(&self) -> &dyn Fact {
        &*self.fact
    }

    pub fn downcast<F: Fact>(&self) -> Option<&F> {
        (&*self.fact as &dyn Any).downcast_ref()
    }
}

/// All that is known about one problem. Facts are only ever added.
#[derive(Default)]
pub struct Board {
    entries: Vec<Entry>,
    /// A board holds about a dozen kinds, which a scan finds faster than a hash.
    by_kind: Vec<(Kind, Vec<FactId>)>,
    pub(crate) turns: Vec<Turn>,
    /// For each source, the first fact that it has not been shown.
    pub(crate) cursors: Vec<(&'static str, FactId)>,
}

impl Board {
    /// The source that given facts are credited to.
    pub const GIVEN: &str = "given";

    /// States part of the problem. All other facts come from knowledge sources, through the scheduler.
    pub fn give<F: Fact>(&mut self, fact: F) -> Id<F> {
        Id::new(self.commit(Entry::new(fact, Self::GIVEN, &[], 1.0)))
    }

    /// Every fact of one type, oldest first.
    pub fn all<F: Fact>(&self) -> impl DoubleEndedIterator<Item = (Id<F>, &F)> + Clone {
        self.since(FactId(0))
    }

    /// The oldest fact of a type, for types that a board holds once.
    pub fn first<F: Fact>(&self) -> Option<(Id<F>, &F)> {
        self.all().next()
    }

    pub fn entry(&self, id: FactId) -> &Entry {
        &self.entries[id.0 as usize]
    }

    /// The scheduler's decisions so far.
    pub fn turns(&self) -> &[Turn] {
        &self.turns
    }

    /// Who posted what and why, a line for each turn and each fact.
    pub fn trace(&self) -> String {
        let mut turns = self.turns.iter().peekable();
        let mut text = String::new();
        for id in (0..=self.next_id().0).map(FactId) {
            while let Some(turn) = turns.next_if(|turn| turn.first_post == id) {
                let Turn { source, bid, woken_by, .. } = turn;
                let _ = writeln!(text, "{source} bids {:.2} for {} steps, woken by {woken_by}", bid.value, bid.cost);
            }
            let Some(entry) = self.entries.get(id.0 as usize) else { break };
            let _ = write!(text, "  {id} {}: {}", entry.source, entry.fact.describe(self));
            if entry.confidence < 1.0 {
                let _ = write!(text, " (confidence {:.2})", entry.confidence);
            }
            for (n, basis) in entry.basis.iter().enumerate() {
                let _ = write!(text, "{}{basis}", if n == 0 { " <- " } else { " " });
            }
            text.push('\n');
        }
        text
    }

    pub(crate) fn next_id(&self) -> FactId {
        FactId(self.entries.len() as u32)
    }

    pub(crate) fn commit(&mut self, entry: Entry) -> FactId {
        let id = self.next_id();
        match self.by_kind.iter_mut().find(|(kind, _)| *kind == entry.kind) {
            Some((_, ids)) => ids.push(id),
            None => self.by_kind.push((entry.kind, vec![id])),
        }
        self.entries.push(entry);
        id
    }

    pub(crate) fn ids_since(&self, kind: Kind, start: FactId) -> &[FactId] {
        let ids = self.by_kind.iter().find(|(other, _)| *other == kind).map_or(&[][..], |(_, ids)| ids);
        &ids[ids.partition_point(|&id| id < start)..]
    }

    pub(crate) fn since<F: Fact>(&self, start: FactId) -> impl DoubleEndedIterator<Item = (Id<F>, &F)> + Clone {
        self.ids_since(Kind::of::<F>(), start).iter().map(|&id| (Id::new(id), &self[Id::<F>::new(id)]))
    }
}

impl<F: Fact> Index<Id<F>> for Board {
    type Output = F;

    fn index(&self, id: Id<F>) -> &F {
        self.entry(id.0).downcast().expect("an id is used only on the board that issued it")
    }
}
