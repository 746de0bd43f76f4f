//! The value graph: what a function computes, with its variables and its order of statements removed.
//!
//! Each value is a term over the function's inputs, and equal terms are one node. A loop is a set of recurrences, the
//! conditions that end it, and the actions of one iteration. Counters and walking pointers are written in the number
//! of the iteration, so an index, a pointer and a countdown come out alike.
//!
//! The graph is for comparing code, not for running it: it ignores overflow and casts, and takes addresses that are
//! written differently to be different.

use index_vec::IndexVec;
use plansight_blackboard::{Board, Fact};
use serde::{Deserialize, Serialize};
use smallvec::{SmallVec, smallvec};

use crate::Name;
use crate::hole::Hole;
use crate::normal::{ExprId, ExprKind, Function, StmtId, StmtKind, VarId};
use crate::plan::HOLE_PREFIX;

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
    /// `serial` is 0 for a pure function. A call through a pointer is named `*` and the pointer's name, and has the pointer as its last operand.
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

/// A constant plus multiples of terms, ordered by term.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Linear {
    pub constant: i64,
    pub parts: SmallVec<[(TermId, i64); 3]>,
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

impl Linear {
    pub fn constant(constant: i64) -> Self {
        Self { constant, parts: SmallVec::new() }
    }

    pub fn part(term: TermId, factor: i64) -> Self {
        Self { constant: 0, parts: SmallVec::from_buf_and_len([(term, factor); 3], 1) }
    }

    pub fn add_part(&mut self, term: TermId, factor: i64) {
        match self.parts.binary_search_by_key(&term, |&(term, _)| term) {
            Ok(at) if self.parts[at].1.wrapping_add(factor) == 0 => _ = self.parts.remove(at),
            Ok(at) => self.parts[at].1 = self.parts[at].1.wrapping_add(factor),
            Err(at) if factor != 0 => self.parts.insert(at, (term, factor)),
            Err(_) => {}
        }
    }

    /// Adds a multiple of another.
    pub fn plus(mut self, other: &Self, factor: i64) -> Self {
        self.constant = self.constant.wrapping_add(other.constant.wrapping_mul(factor));
        other.parts.iter().for_each(|&(term, own)| self.add_part(term, own.wrapping_mul(factor)));
        self
    }

    pub fn times(&self, factor: i64) -> Self {
        Self::default().plus(self, factor)
    }

    pub fn factor_of(&self, term: TermId) -> i64 {
        self.parts.iter().find(|part| part.0 == term).map_or(0, |part| part.1)
    }

    /// The one term that it is, if it is one.
    pub fn as_term(&self) -> Option<TermId> {
        match *self.parts.as_slice() {
            [(term, 1)] if self.constant == 0 => Some(term),
            _ => None,
        }
    }

    pub fn terms(&self) -> impl Iterator<Item = TermId> + Clone {
        self.parts.iter().map(|&(term, _)| term)
    }
}

impl Values {
    pub const FALSE: TermId = TermId::from_raw_unchecked(0);
    pub const TRUE: TermId = TermId::from_raw_unchecked(1);

    pub fn op(&self, term: TermId) -> &Op {
        &self.terms[term].op
    }

    pub fn operands(&self, term: TermId) -> &[TermId] {
        &self.terms[term].operands
    }

    /// The first operand of a term that has this operator.
    pub fn inside(&self, term: TermId, op: &Op) -> Option<TermId> {
        (self.op(term) == op).then(|| self.operands(term)[0])
    }

    pub fn varies_in(&self, term: TermId, within: LoopId) -> bool {
        self.terms[term].varies & self.loops[within].bit != 0
    }

    pub fn hole(&self, term: TermId) -> Option<Hole> {
        let term = &self.terms[term];
        term.fills.filter(|_| matches!(&term.op, Op::Call { name, .. } if name.starts_with(HOLE_PREFIX)))
    }

    /// The hole that a condition consists of, negated or not.
    pub fn as_test_hole(&self, condition: TermId) -> Option<TermId> {
        let tested = self.inside(self.inside(condition, &Op::Not).unwrap_or(condition), &Op::IsZero)?;
        (self.hole(tested) == Some(Hole::Value)).then_some(tested)
    }

    pub fn linear(&self, term: TermId) -> Linear {
        if !matches!(self.op(term), Op::Sum | Op::Times(_) | Op::Int(_)) {
            return Linear::part(term, 1);
        }
        let mut linear = Linear::default();
        let summands = if *self.op(term) == Op::Sum { self.operands(term) } else { std::slice::from_ref(&term) };
        for &summand in summands {
            match *self.op(summand) {
                Op::Int(value) => linear.constant = value,
                Op::Times(factor) => linear.add_part(self.operands(summand)[0], factor),
                _ => linear.add_part(summand, 1),
            }
        }
        linear
    }

    /// The conditions that must all hold for one to hold.
    pub fn conjuncts(&self, condition: TermId) -> Operands {
        match self.op(condition) {
            Op::All => self.terms[condition].operands.clone(),
            _ if condition == Self::TRUE => Operands::new(),
            _ => smallvec![condition],
        }
    }

    /// Calls `visit` once on each term under the roots, but not under a term for which it returns false.
    pub fn walk(&self, roots: impl IntoIterator<Item = TermId>, mut visit: impl FnMut(TermId) -> bool) {
        // Operands have smaller ids, so taking the largest first means that no term is met again once it is done.
        let mut pending: SmallVec<[TermId; 16]> = SmallVec::new();
        let queue = |pending: &mut SmallVec<[TermId; 16]>, term| {
            if let Err(at) = pending.binary_search(&term) {
                pending.insert(at, term);
            }
        };
        roots.into_iter().for_each(|root| queue(&mut pending, root));
        while let Some(term) = pending.pop() {
            if visit(term) {
                self.operands(term).iter().for_each(|&operand| queue(&mut pending, operand));
            }
        }
    }

    pub fn contains(&self, root: TermId, wanted: TermId) -> bool {
        let (mut found, varies) = (root == wanted, self.terms[wanted].varies);
        if root > wanted {
            self.walk([root], |term| {
                found |= term == wanted;
                !found
                    && term > wanted
                    && (self.terms[term].varies != 0
                        || varies == 0
                        || matches!(self.op(term), Op::After(_) | Op::Exited(_)))
            });
        }
        found
    }

    /// Whether a value is made at a sighting, and not just read or handed on.
    pub fn is_made_at(&self, function: &Function, sighting: &Sighting) -> bool {
        match sighting.seen {
            Seen::Expression(expr) => matches!(
                function.expressions[expr].kind,
                ExprKind::Unary(..) | ExprKind::Binary(..) | ExprKind::Select(..) | ExprKind::Deref(_)
            ),
            Seen::Assigned { .. } => matches!(function.statements[sighting.statement].kind, StmtKind::Call { .. }),
            Seen::Merged(_) | Seen::Chosen => true,
            _ => false,
        }
    }

    /// Whether a term changes in a loop only as arithmetic on the number of the iteration.
    pub fn is_counted(&self, term: TermId, within: LoopId) -> bool {
        let mut counted = self.varies_in(term, within);
        self.walk([term], |inner| {
            let varies = self.varies_in(inner, within);
            let arithmetic = matches!(
                self.op(inner),
                Op::Count(_) | Op::Sum | Op::Times(_) | Op::Product | Op::IsPositive | Op::IsZero | Op::Not | Op::All
            );
            counted &= !varies || arithmetic;
            counted && varies
        });
        counted
    }

    pub fn sightings_in(&self, statements: std::ops::Range<StmtId>) -> &[Sighting] {
        let start = self.sightings.partition_point(|it| it.statement < statements.start);
        let length = self.sightings[start..].partition_point(|it| it.statement < statements.end);
        &self.sightings[start..start + length]
    }

    /// For a plan: a result that is worked out from what its loops leave, else its last loop, else its first action.
    pub fn anchor(&self) -> Option<Anchor> {
        let last_loop =
            self.loops.iter_enumerated().rfind(|(_, it)| it.parent.is_none()).map(|(id, _)| Anchor::Loop(id));
        let first_action = self.actions.position(|it| it.fate == Fate::Lasts).map(Anchor::Action);
        let result = self.result.map(Anchor::Value);
        let is_worked_out =
            |&it: &TermId| matches!(self.op(it), Op::Div | Op::Rem | Op::Product | Op::Call { serial: 0, .. });
        match last_loop {
            Some(_) => self.result.filter(is_worked_out).map(Anchor::Value).or(last_loop),
            None => first_action.or(result),
        }
    }
}

impl Fact for Values {
    fn describe(&self, _: &Board) -> String {
        format!("value graph: {} terms, {} loops, {} actions", self.terms.len(), self.loops.len(), self.actions.len())
    }
}
