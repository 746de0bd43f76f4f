//! Questions about terms.

use smallvec::{SmallVec, smallvec};

use super::{Anchor, Fate, Linear, LoopId, Op, Operands, Seen, Sighting, TermId, Values};
use crate::hole::Hole;
use crate::normal::{ExprKind, Function, StmtId, StmtKind};
use crate::plan::HOLE_PREFIX;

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
