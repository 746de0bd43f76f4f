//! Makes terms, each in one canonical spelling.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use plansight_model::hole::Hole;
use plansight_model::values::{Kind, Linear, Op, Operands, Term, TermId, Values};
use plansight_model::words;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::smallvec;

/// Longer sums and conditions are kept as opaque values, so that building one up takes linear time.
pub const MAX_OPERANDS: usize = 24;

const ACCESSOR_WORDS: &[&str] = &[
    "at", "child", "data", "elem", "entry", "first", "get", "item", "iter", "key", "next", "nth", "peek", "pop", "val",
    "value",
];

/// A value graph under construction.
pub struct Graph {
    pub values: Values,
    known: HashTable<(u64, TermId)>,
    unknowns: u32,
    /// The bits of the loops around the statement that is being evaluated.
    pub open_loops: u32,
}

impl std::ops::Deref for Graph {
    type Target = Values;

    fn deref(&self) -> &Values {
        &self.values
    }
}

impl Graph {
    pub fn with_capacity(terms: usize) -> Self {
        let mut graph =
            Self { values: Values::default(), known: HashTable::with_capacity(terms), unknowns: 0, open_loops: 0 };
        graph.values.terms.reserve(terms);
        graph.values.sightings.reserve(2 * terms);
        assert_eq!([0, 1].map(|value| graph.intern(Op::Int(value), &[])), [Values::FALSE, Values::TRUE]);
        graph
    }

    /// The term as given, with no simplification.
    pub fn intern(&mut self, op: Op, operands: &[TermId]) -> TermId {
        let (hash, values) = (FxBuildHasher.hash_one((&op, operands)), &self.values);
        let is_it = |it: &(u64, TermId)| it.0 == hash && *values.op(it.1) == op && values.operands(it.1) == operands;
        if let Some(&(_, known)) = self.known.find(hash, is_it) {
            return known;
        }
        let (fills, is_accessor) = match &op {
            Op::Call { name, serial: 0 } => (Hole::named(name), false),
            Op::Call { name, .. } => (Some(Hole::filled_by(name)), words::says(name.as_bytes(), ACCESSOR_WORDS)),
            _ => (None, false),
        };
        let inherited = || operands.iter().fold(0, |bits, &it| bits | values.terms[it].varies);
        let varies = match op {
            Op::Count(id) => values.loops[id].bit,
            Op::After(id) | Op::Exited(id) => values.loops[id].bit - 1,
            Op::State(_) | Op::Unknown(_) => self.open_loops,
            _ if fills.is_some() => self.open_loops | inherited(),
            _ => inherited(),
        };
        let operands = Operands::from_slice(operands);
        let id = self.values.terms.push(Term { op, operands, varies, kind: Kind::Unknown, fills, is_accessor });
        self.known.insert_unique(hash, (hash, id), |it| it.0);
        id
    }

    /// The simplest term that means `op(operands)`.
    pub fn make(&mut self, op: Op, operands: &[TermId]) -> TermId {
        match (&op, operands) {
            (Op::Sum, _) => self.sum(operands.iter().fold(Linear::default(), |sum, &it| sum.plus(&self.linear(it), 1))),
            (&Op::Times(factor), &[a]) => self.sum(self.linear(a).times(factor)),
            (Op::Product, [first, rest @ ..]) => rest.iter().fold(*first, |product, &it| self.multiply(product, it)),
            (Op::Div | Op::Rem | Op::Shl | Op::Shr, &[a, b]) => self.divide_or_shift(op, a, b),
            (Op::BitAnd | Op::BitOr | Op::BitXor, [first, rest @ ..]) => {
                rest.iter().fold(*first, |result, &it| self.bitwise(op.clone(), result, it))
            }
            (Op::Max | Op::Min, _) => self.commutative(op, operands),
            (Op::IsPositive, &[a]) => self.is_positive(a),
            (Op::IsZero, &[a]) => self.is_zero(a),
            (Op::Not, &[a]) => self.not(a),
            (Op::All, _) => self.all(operands),
            (Op::Select, &[condition, then, otherwise]) => self.select(condition, then, otherwise),
            _ => self.intern(op, operands),
        }
    }

    pub fn note_kind(&mut self, term: TermId, kind: Kind) {
        let term = &mut self.values.terms[term];
        if term.kind == Kind::Unknown && !matches!(term.op, Op::Int(_)) {
            term.kind = kind;
        }
    }

    pub fn int(&mut self, value: i64) -> TermId {
        match value {
            0 => Values::FALSE,
            1 => Values::TRUE,
            _ => self.intern(Op::Int(value), &[]),
        }
    }

    pub fn as_int(&self, term: TermId) -> Option<i64> {
        match *self.op(term) {
            Op::Int(value) => Some(value),
            _ => None,
        }
    }

    /// A number that no other unknown or call has.
    pub fn serial(&mut self) -> u32 {
        self.unknowns += 1;
        self.unknowns
    }

    pub fn unknown(&mut self) -> TermId {
        let serial = self.serial();
        self.intern(Op::Unknown(serial), &[])
    }

    pub fn add(&mut self, a: TermId, b: TermId) -> TermId {
        self.sum(self.linear(a).plus(&self.linear(b), 1))
    }

    pub fn subtract(&mut self, a: TermId, b: TermId) -> TermId {
        self.sum(self.linear(a).plus(&self.linear(b), -1))
    }

    pub fn sum(&mut self, mut linear: Linear) -> TermId {
        if linear.parts.len() > MAX_OPERANDS {
            return self.unknown();
        }
        self.absorb_into_midpoint(&mut linear);
        let mut summands = Operands::new();
        for &(term, factor) in &linear.parts {
            summands.push(if factor == 1 { term } else { self.intern(Op::Times(factor), &[term]) });
        }
        if linear.constant != 0 || summands.is_empty() {
            summands.push(self.int(linear.constant));
        }
        if let [only] = *summands { only } else { self.intern(Op::Sum, &summands) }
    }

    /// `low + (high - low) / 2` is `(low + high) / 2`.
    fn absorb_into_midpoint(&mut self, linear: &mut Linear) {
        let found = linear.parts.iter().find_map(|&(half, factor)| match (self.op(half), self.operands(half)) {
            (Op::Div, &[span, two]) if factor == 1 && self.as_int(two) == Some(2) => {
                let span = self.linear(span);
                let low = span.parts.iter().find(|&&(low, factor)| factor == -1 && linear.factor_of(low) == 1)?.0;
                Some((half, span, two, low))
            }
            _ => None,
        });
        if let Some((half, span, two, low)) = found {
            let total = self.sum(span.plus(&Linear::part(low, 1), 2));
            linear.add_part(half, -1);
            linear.add_part(low, -1);
            linear.add_part(self.intern(Op::Div, &[total, two]), 1);
        }
    }

    pub fn multiply(&mut self, a: TermId, b: TermId) -> TermId {
        for (a, b) in [(a, b), (b, a)] {
            if let Some(factor) = self.as_int(b) {
                return self.sum(self.linear(a).times(factor));
            }
        }
        for (a, b) in [(a, b), (b, a)] {
            if let Op::Times(factor) = *self.op(a) {
                let product = self.multiply(self.operands(a)[0], b);
                return self.sum(self.linear(product).times(factor));
            }
            // A row's offset is multiplied out, so that the step of each counter shows.
            let counts = |it: TermId| matches!(self.op(it), Op::Count(_));
            if *self.op(a) == Op::Sum && self.terms[b].varies == 0 && self.linear(a).terms().any(counts) {
                let products: Operands =
                    self.terms[a].operands.clone().iter().map(|&it| self.multiply(it, b)).collect();
                return self.make(Op::Sum, &products);
            }
        }
        self.commutative(Op::Product, &[a, b])
    }

    fn divide_or_shift(&mut self, op: Op, a: TermId, b: TermId) -> TermId {
        match (&op, self.as_int(a), self.as_int(b)) {
            (Op::Div, _, Some(1)) => a,
            (Op::Div, Some(a), Some(b @ 1..)) if a % b == 0 => self.int(a / b),
            (Op::Shl, _, Some(bits @ 0..63)) => self.sum(self.linear(a).times(1 << bits)),
            (Op::Shr, _, Some(bits @ 0..63)) => {
                let divisor = self.int(1 << bits);
                self.divide_or_shift(Op::Div, a, divisor)
            }
            _ => self.intern(op, &[a, b]),
        }
    }

    fn bitwise(&mut self, op: Op, a: TermId, b: TermId) -> TermId {
        match (&op, self.as_int(a), self.as_int(b)) {
            (Op::BitAnd, Some(a), Some(b)) => return self.int(a & b),
            (Op::BitOr, Some(a), Some(b)) => return self.int(a | b),
            (Op::BitXor, Some(a), Some(b)) => return self.int(a ^ b),
            _ => {}
        }
        if op != Op::BitXor && self.is_condition(a) && self.is_condition(b) {
            return if op == Op::BitAnd { self.all(&[a, b]) } else { self.any(&[a, b]) };
        }
        for (a, b) in [(a, b), (b, a)] {
            let is_shifted = || self.linear(b).parts.iter().any(|&(_, it)| it > 1 && it.count_ones() == 1);
            match (&op, self.as_int(b)) {
                (Op::BitOr | Op::BitXor, Some(0)) => return a,
                (Op::BitAnd, Some(mask @ 1..)) if mask < i64::MAX && (mask + 1).count_ones() == 1 => {
                    let modulus = self.int(mask + 1);
                    return self.intern(Op::Rem, &[a, modulus]);
                }
                // Fields that are shifted into place do not overlap, so `|` adds them.
                (Op::BitOr, None) if is_shifted() => return self.add(a, b),
                _ => {}
            }
        }
        let result = self.commutative(op.clone(), &[a, b]);
        let operands = self.operands(result);
        if op != Op::BitXor || operands.windows(2).all(|pair| pair[0] != pair[1]) {
            return result;
        }
        let unpaired: Operands =
            operands.chunk_by(|a, b| a == b).filter(|run| run.len() % 2 == 1).map(|run| run[0]).collect();
        match *unpaired {
            [] => Values::FALSE,
            [only] => only,
            _ => self.intern(op, &unpaired),
        }
    }

    /// Flattens and sorts the operands of an operator that cares for neither grouping nor order.
    pub fn commutative(&mut self, op: Op, operands: &[TermId]) -> TermId {
        let mut flat: Operands = smallvec![];
        for &operand in operands {
            if *self.op(operand) == op && self.operands(operand).len() < MAX_OPERANDS {
                flat.extend_from_slice(self.operands(operand));
            } else {
                flat.push(operand);
            }
        }
        flat.sort_unstable();
        self.intern(op, &flat)
    }

    /// Replaces terms throughout another, and simplifies what results. `done` holds the replacements, and remembers
    /// the work. Terms older than `oldest` cannot hold any of them.
    pub fn rewrite(&mut self, term: TermId, oldest: TermId, done: &mut FxHashMap<TermId, TermId>) -> TermId {
        if term < oldest {
            return term;
        }
        if let Some(&result) = done.get(&term) {
            return result;
        }
        let mut operands = self.terms[term].operands.clone();
        operands.iter_mut().for_each(|it| *it = self.rewrite(*it, oldest, done));
        let result = if *operands == *self.operands(term) { term } else { self.make(self.op(term).clone(), &operands) };
        self.note_kind(result, self.terms[term].kind);
        done.insert(term, result);
        result
    }

    /// Replaces terms throughout one other.
    pub fn replace(&mut self, term: TermId, replacements: &[(TermId, TermId)]) -> TermId {
        let Some(oldest) = replacements.iter().map(|it| it.0).min() else { return term };
        self.rewrite(term, oldest, &mut replacements.iter().copied().collect())
    }
}
