//! The value graph: what a function computes, with its variables and its order of statements removed.
//!
//! Each value is a term over the function's inputs, and equal terms are one node. A loop is a set of recurrences, the
//! conditions that end it, and the actions of one iteration. Counters and walking pointers are written in the number
//! of the iteration, so an index, a pointer and a countdown come out alike.
//!
//! The graph is for comparing code, not for running it: it ignores overflow and casts, and takes addresses that are
//! written differently to be different.

mod elements;
mod linear;
mod listing;
mod queries;

use index_vec::IndexVec;
use plansight_blackboard::{Board, Fact};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

pub use self::linear::Linear;
use crate::Name;
use crate::hole::Hole;
use crate::normal::{ExprId, StmtId, VarId};

index_vec::define_index_type! { pub struct TermId = u32; }
index_vec::define_index_type! { pub struct LoopId = u32; }
index_vec::define_index_type! { pub struct StateId = u32; }
index_vec::define_index_type! { pub struct ActionId = u32; }

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Values {
    /// Operands come before the terms that use them.
    pub terms: IndexVec<TermId, Term>,
    pub loops: IndexVec<LoopId, Loop>,
    pub states: IndexVec<StateId, State>,
    pub actions: IndexVec<ActionId, Action>,
    /// Where the code has each value in hand, ordered by statement.
    pub sightings: Vec<Sighting>,
    pub result: Option<TermId>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Term {
    pub op: Op,
    pub operands: Operands,
    /// The enclosing loops in which it changes from one iteration to the next, a bit for each depth.
    pub varies: u32,
    pub kind: Kind,
    /// For a call with effects, or a hole: the most particular hole that it fills.
    pub fills: Option<Hole>,
    /// For a call: its name says that it only fetches something from a container.
    pub is_accessor: bool,
}

/// What the first expression that has a term says of its type.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    #[default]
    Unknown,
    Pointer,
    Character,
    Real,
    Other,
}

pub type Operands = SmallVec<[TermId; 4]>;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Op {
    /// Whole floating-point constants are `Int`s too.
    Int(i64),
    /// Any other constant: a fraction, a string, a function, the size of a struct.
    Symbol(Name),
    /// What a variable holds on entry.
    Input(VarId),
    /// The address of a variable.
    Address(VarId),
    Unknown(u32),

    /// Its operands are unlike terms, and none is a sum.
    Sum,
    /// A constant multiple of its operand.
    Times(i64),
    Product,
    /// Shifts right by a constant are divisions, and masks of low bits are remainders.
    Div,
    Rem,
    Shl,
    Shr,
    BitAnd,
    BitOr,
    BitXor,
    Max,
    Min,

    /// Every comparison is a test of a difference.
    IsPositive,
    IsZero,
    Not,
    All,
    Select,

    /// The address of a field, from that of its record.
    Field(Name),
    /// What is at an address. Addresses count elements, and a row of a matrix is loaded as if it were a pointer.
    Load,
    /// `serial` is 0 for a pure function. A call through a pointer is named `*` and the pointer's name, and has the
    /// pointer as its last operand.
    Call {
        name: Name,
        serial: u32,
    },
    /// What its operand, a call, left in a variable.
    Output(VarId),

    /// The number of the current iteration, from 0.
    Count(LoopId),
    /// What a variable holds as an iteration starts.
    State(StateId),
    /// Its operand's value as the loop ends.
    After(LoopId),
    /// Whether the loop ended on the condition that is its operand.
    Exited(LoopId),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Loop {
    pub statement: StmtId,
    pub parent: Option<LoopId>,
    /// Its bit in `Term::varies`.
    pub bit: u32,
    /// When an iteration of the parent, or the function, reaches it.
    pub guard: TermId,
    pub states: Vec<StateId>,
    pub exits: Vec<Exit>,
    /// Its own, without those of the loops inside it.
    pub actions: Vec<ActionId>,
    pub children: Vec<LoopId>,
    /// The statements that start and step its counters.
    pub counting: Vec<StmtId>,
    /// Whether the code goes on to use the place or the values at which it stopped.
    pub yields_position: bool,
    /// Whether it goes on to use the number of iterations.
    pub yields_count: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Exit {
    pub condition: TermId,
    /// It depends on nothing but the number of the iteration.
    pub is_counted: bool,
    pub statement: StmtId,
}

/// A variable, or a fixed place in memory, that one iteration hands to the next.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct State {
    pub owner: LoopId,
    /// Its own term.
    pub term: TermId,
    /// The address of the variable or place.
    pub home: TermId,
    pub init: TermId,
    pub next: TermId,
    /// `next`, by cases. Where no guard holds, it keeps its value.
    pub updates: Vec<Update>,
    /// The statements that start and change it.
    pub writes: Vec<StmtId>,
    /// Whether `next` builds on its present value.
    pub is_carried: bool,
    /// Whether it is an index or pointer that the loop reads or writes through.
    pub steers: bool,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Update {
    pub guard: TermId,
    pub value: TermId,
}

/// A store, or a call that may have effects.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Action {
    pub statement: StmtId,
    pub within: Option<LoopId>,
    /// When it happens, given that the loop goes on.
    pub guard: TermId,
    /// What had to hold to get past the latest early exit, which `guard` takes for granted.
    pub survived: TermId,
    /// For a store, where.
    pub address: Option<TermId>,
    /// What is stored, or the call.
    pub value: TermId,
    pub fate: Fate,
    pub landing: Option<Landing>,
}

/// The label of a `goto`, outside loops, that an action closely follows. Labels are known by the scopes that they end.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Landing {
    pub label: StmtId,
    /// The first of the run of labels that fall through to it.
    pub first: StmtId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Fate {
    Lasts,
    /// It happens only on the way out of its loop.
    OnExit,
    /// A later store takes its place.
    Replaced,
    /// It is the call of a helper, whose own actions follow.
    Inlined,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Sighting {
    pub statement: StmtId,
    pub term: TermId,
    pub seen: Seen,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Seen {
    Expression(ExprId),
    /// A variable is given it in place of another value.
    Assigned {
        var: VarId,
        before: TermId,
    },
    /// So is a fixed place that a loop keeps storing to, and carries as it does a variable.
    Updated {
        address: TermId,
        before: TermId,
    },
    /// A variable holds it where two paths meet.
    Merged(VarId),
    Returned,
    /// It is the choice among this `return` and the later ones.
    Chosen,
    /// It is the value of an action.
    Action(ActionId),
    /// It was at the address of the store that is sighted just before.
    Overwritten,
    /// No value: the statement is this loop.
    Loop(LoopId),
}

/// What a plan is found by: the rest of it is reached from there along the dependences.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Anchor {
    Loop(LoopId),
    Action(ActionId),
    Value(TermId),
}

impl Op {
    /// The name of a function's calls to itself, so that they match those of a plan.
    pub const RECURSION: &str = "(itself)";

    /// Whether terms of two graphs can correspond: ids are each graph's own, and a condition has several spellings.
    pub fn is_like(&self, other: &Self) -> bool {
        let is_condition = |op: &Self| matches!(op, Self::IsPositive | Self::IsZero | Self::Not | Self::All);
        match (self, other) {
            (Self::Call { name, .. }, Self::Call { name: other, .. }) => name == other,
            (Self::Int(_) | Self::Symbol(_), _) => self == other,
            _ => {
                std::mem::discriminant(self) == std::mem::discriminant(other)
                    || (is_condition(self) && is_condition(other))
            }
        }
    }
}

impl Fact for Values {
    fn describe(&self, _: &Board) -> String {
        format!("value graph: {} terms, {} loops, {} actions", self.terms.len(), self.loops.len(), self.actions.len())
    }
}
