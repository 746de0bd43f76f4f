//! The values that a missing test could be made of, at each statement and after each condition.

use plansight_model::operator::{BinaryOp, UnaryOp};
use plansight_model::source::Span;
use plansight_model::syntax::{ExprId, ExprKind, StmtId, StmtKind};
use plansight_model::types::Type;

use super::palette::{Palette, is_constant};
use crate::Edit;

const MAX_TERMS: usize = 14;
const MAX_TERM_BYTES: usize = 60;

/// An expression that has no effect, and cannot crash where it is evaluated.
#[derive(Clone, Debug, PartialEq)]
pub struct Term {
    pub text: String,
    pub ty: Type,
}

/// The terms come nearest first.
pub struct Lookout {
    pub statement: StmtId,
    pub before: Vec<Term>,
    pub condition: Option<Fork>,
}

pub struct Fork {
    span: Span,
    /// Once the condition has come out false, and true.
    pub terms: [Vec<Term>; 2],
}

impl Term {
    /// As C for a number.
    pub fn number(&self) -> String {
        format!("{}({})", if self.ty.element().is_some() { "(long)" } else { "" }, self.text)
    }
}

impl Fork {
    /// The edits before and after the condition that reverse it where the expression for its outcome is true.
    pub fn reversing(&self, [if_false, if_true]: [String; 2]) -> [Edit; 2] {
        [
            Edit::insertion(self.span.start, "__extension__({int plansight_c=!!("),
            Edit::insertion(self.span.end, format!(");plansight_c?!{if_true}:{if_false};}})")),
        ]
    }
}

impl Palette<'_> {
    pub fn lookout(&self, id: StmtId) -> Lookout {
        let statement = &self.function.statements[id];
        let condition = match statement.kind {
            StmtKind::If { condition, .. }
            | StmtKind::While { condition, .. }
            | StmtKind::DoWhile { condition, .. } => Some(condition),
            StmtKind::For { condition, .. } => condition,
            _ => None,
        };
        let fork = |condition: ExprId| {
            let span = self.function.expressions[condition].span;
            let terms = [false, true].map(|outcome| {
                let mut read = Vec::new();
                let is_steady = self.add_read(condition, Some(outcome), &mut read);
                self.terms(if is_steady { read } else { Vec::new() }, span)
            });
            Fork { span, terms }
        };
        Lookout { statement: id, before: self.terms(Vec::new(), statement.header), condition: condition.map(fork) }
    }

    fn terms(&self, own: Vec<ExprId>, place: Span) -> Vec<Term> {
        let own = own.into_iter().map(|id| Term { text: self.text(id), ty: self.function.expressions[id].ty.clone() });
        let mut terms = Vec::new();
        for term in own.chain(self.variables_at(place)) {
            let is_scalar = term.ty.is_integer() || term.ty.is_float() || matches!(term.ty, Type::Pointer(_));
            if is_scalar && terms.len() < MAX_TERMS && term.text.len() <= MAX_TERM_BYTES && !terms.contains(&term) {
                terms.push(term);
            }
        }
        terms
    }

    /// Adds the elements and fields that an expression has certainly read. Says whether it changes nothing, so that
    /// they can be read again.
    fn add_read(&self, id: ExprId, outcome: Option<bool>, read: &mut Vec<ExprId>) -> bool {
        match self.function.expressions[id].kind {
            ExprKind::Binary(op @ (BinaryOp::And | BinaryOp::Or), a, b) => {
                let both = outcome.filter(|&outcome| outcome == (op == BinaryOp::And));
                let mut perhaps = Vec::new();
                self.add_read(a, both, read) && self.add_read(b, both, if both.is_some() { read } else { &mut perhaps })
            }
            ExprKind::Unary(UnaryOp::Not, a) => self.add_read(a, outcome.map(|it| !it), read),
            ExprKind::Unary(_, a) | ExprKind::Cast(a) => self.add_read(a, None, read),
            ExprKind::Binary(_, a, b) => self.add_read(a, None, read) && self.add_read(b, None, read),
            ExprKind::Index(a, b) => {
                read.push(id);
                self.add_read(a, None, &mut vec![]) && self.add_read(b, None, &mut vec![])
            }
            ExprKind::Deref(base) | ExprKind::Member { base, .. } => {
                read.push(id);
                self.add_read(base, None, &mut vec![])
            }
            ExprKind::Call { callee, ref arguments } => {
                self.is_pure_function(callee) && arguments.iter().all(|&it| self.add_read(it, None, read))
            }
            ExprKind::Var(_) | ExprKind::Text(_) | ExprKind::SizeOf(_) => true,
            _ => is_constant(self.function, id),
        }
    }
}
