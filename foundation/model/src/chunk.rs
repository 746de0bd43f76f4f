//! Chunks: pieces of a function that data holds together.

use plansight_blackboard::{Board, Fact, Id};

use crate::normal::{StmtId, VarId};

/// One prime with all that it contains, or several primes of one scope that share data.
#[derive(Clone, Debug)]
pub struct Chunk {
    /// The statements of its primes, in order.
    pub roots: Vec<StmtId>,
    /// The roots and all that they contain, in order. A slice leaves out what its output does not need.
    pub members: Vec<StmtId>,
    /// What it reads from outside.
    pub inputs: Vec<Datum>,
    /// What it writes that is still live after it.
    pub outputs: Vec<Datum>,
    pub cut: Cut,
    /// The chunk of the first cut whose loop or conditional holds this one.
    pub parent: Option<Id<Chunk>>,
}

/// Something that flows between chunks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Datum {
    /// One web of a variable's definitions and uses. Webs count from 0: `sum`, `sum'`.
    Value { var: VarId, web: u16 },
    /// The elements of an array, or the memory that is reached through a pointer.
    Memory(VarId),
    /// Input, output, and whatever unknown functions touch.
    World,
    /// What the function returns.
    Result,
}

/// The heuristic that made a chunk.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cut {
    /// The first cut: the smallest pieces that each produce one output.
    Smallest,
    /// A producer with its only consumer.
    Merged,
    /// The part of a loop that one of its outputs needs.
    Slice,
    /// Connected primes with several outputs, such as a swap.
    Connected,
    /// The whole function.
    Whole,
    /// The chunks that one recognised plan spans.
    Recognised,
}

impl Chunk {
    pub fn contains(&self, statement: StmtId) -> bool {
        self.members.binary_search(&statement).is_ok()
    }
}

impl Fact for Chunk {
    fn describe(&self, _: &Board) -> String {
        format!("chunk of {} statements ({:?})", self.members.len(), self.cut)
    }
}
