//! What one example may have by chance, so that a draft can be tried without it.

use plansight_model::operator::BinaryOp;
use plansight_model::syntax::{ExprId, ExprKind, Function, StmtId, StmtKind};

use crate::roles::Cast;
use crate::tree::{self, has_effects};

/// The order is that in which they are taken: each changes the job less than the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Liberty {
    /// Every number but -1, 0 and 1 becomes a role.
    Numbers,
    /// A loop ends only at its bound.
    Stops,
    /// What a loop does only to some elements, it does to all.
    Filter,
}

impl Liberty {
    pub const ALL: [Self; 3] = [Self::Numbers, Self::Stops, Self::Filter];

    /// What a draft that takes it lacks, as a noun.
    pub fn loss(self) -> &'static str {
        match self {
            Self::Numbers => "its numbers",
            Self::Stops => "its other ways to stop",
            Self::Filter => "its choice of elements",
        }
    }
}

impl Cast<'_> {
    /// As much of a loop's test as the draft has.
    pub fn test(&self, condition: ExprId) -> ExprId {
        let function = self.function();
        let reads_data = |id: ExprId| {
            let is_read =
                |it: ExprId| matches!(self.kind(it), ExprKind::Index(..) | ExprKind::Deref(_) | ExprKind::Call { .. });
            tree::expressions(function, [id]).into_iter().any(is_read)
        };
        let is_flag = |id: ExprId| matches!(self.kind(id), ExprKind::Var(_));
        let is_spare = |id: ExprId| is_flag(id) || reads_data(id) && !has_effects(function, id);
        match *self.kind(condition) {
            ExprKind::Binary(BinaryOp::And, a, b) if self.manner.takes(Liberty::Stops) => match (a, b) {
                (kept, spare) | (spare, kept) if is_spare(spare) => self.test(kept),
                _ => condition,
            },
            _ => condition,
        }
    }

    /// It is an `if` that only chooses which rounds do the work, and the draft has just that work.
    pub fn is_open(&self, id: StmtId) -> bool {
        let function = self.function();
        let StmtKind::If { condition, then, otherwise: None } = function.statements[id].kind else { return false };
        let is_plain = |it: StmtId| matches!(function.statements[it].kind, StmtKind::Block(_) | StmtKind::Expr(_));
        let tested = tree::expressions(function, [condition]);
        // A test of what the work changes is part of the work, as in a maximum.
        let is_tested = |place: ExprId| tested.iter().any(|&it| self.source(it) == self.source(place));
        let mut changed =
            tree::expressions_in(function, &[then]).into_iter().filter_map(|it| tree::target(function, it));
        self.manner.takes(Liberty::Filter)
            && !has_effects(function, condition)
            && tree::statements(function, &[then]).into_iter().all(is_plain)
            && !changed.any(is_tested)
    }
}

/// It ends by leaving, if a test that has no effect holds.
pub fn is_stop(function: &Function, id: StmtId) -> bool {
    let StmtKind::If { condition, then, otherwise: None } = function.statements[id].kind else { return false };
    let last = tree::statements(function, &[then]).pop().map(|it| &function.statements[it].kind);
    !has_effects(function, condition) && matches!(last, Some(StmtKind::Break | StmtKind::Return(_) | StmtKind::Goto(_)))
}
