//! Which of the code's constants are the job's, and which become roles.

use plansight_model::operator::BinaryOp;
use plansight_model::syntax::{ExprId, ExprKind, StmtKind};

use crate::Liberty;
use crate::roles::{Cast, is_word};
use crate::tree;

impl<'a> Cast<'a> {
    /// The name of the role that an expression with no variable becomes, if any. `is_datum` says that it is only compared,
    /// stored or passed on. Unless the draft `hoists`, all stay that can be written.
    pub fn name_of_constant(&self, id: ExprId, is_datum: bool, hoists: bool) -> Option<&'a str> {
        let function = self.function();
        let (expr, text) = (&function.expressions[id], self.source(id));
        let is_named = is_word(text) && !text.starts_with(|it: char| it.is_ascii_digit());
        Some(match expr.kind {
            ExprKind::SizeOf(ref ty) if ty.size().is_none() => "size",
            ExprKind::Opaque(_) => "value",
            _ if !hoists => return None,
            ExprKind::Text(_) if is_datum => "label",
            _ if is_named && self.is_worked_out(id) => text,
            ExprKind::Int(1..) if self.is_first_index(id) => "first",
            _ if !tree::is_constant(function, id) || matches!(tree::integer(function, id), Some(-1..=1)) => {
                return None;
            }
            _ if self.is_bound(id) => "count",
            _ if is_datum && is_named => text,
            _ if self.manner.takes(Liberty::Numbers) => "constant",
            // Masks, radixes and characters say what a job is. Any other number is one project's choice.
            ExprKind::Int(value) if is_named && !is_round(value) => text,
            ExprKind::Int(value) if value % 2 == 1 && self.is_factor(id) => "factor",
            ExprKind::Int(value) if !text.starts_with('\'') && !is_round(value) => "constant",
            _ => return None,
        })
    }

    /// It is a formula of sizes, offsets and other named constants, which only its own project has.
    fn is_worked_out(&self, id: ExprId) -> bool {
        let function = self.function();
        let parts = tree::expressions(function, [id]);
        let varies = |&it: &ExprId| match *self.kind(it) {
            ExprKind::Var(var) => function.variables[var].name.contains(char::is_lowercase),
            _ => false,
        };
        let is_own =
            |&it: &ExprId| matches!(self.kind(it), ExprKind::Var(_) | ExprKind::SizeOf(_) | ExprKind::AddressOf(_));
        matches!(self.kind(id), ExprKind::Binary(..) | ExprKind::Cast(_))
            && parts.iter().any(is_own)
            && !parts.iter().any(varies)
            && !tree::has_effects(function, id)
    }

    fn is_factor(&self, id: ExprId) -> bool {
        self.expressions.iter().any(|&it| match *self.kind(it) {
            ExprKind::Binary(BinaryOp::Mul, a, b)
            | ExprKind::Assign { op: Some(BinaryOp::Mul), target: a, value: b } => a == id || b == id,
            _ => false,
        })
    }

    /// It is where a `for` starts, which indexes by its counter alone.
    fn is_first_index(&self, id: ExprId) -> bool {
        let function = self.function();
        let counter = self.statements.iter().find_map(|&it| {
            let StmtKind::For { init: Some(init), .. } = function.statements[it].kind else { return None };
            tree::given(function, init).into_iter().find(|it| it.1 == id).map(|it| it.0)
        });
        let Some(counter) = counter else { return false };
        let is_counter = |it: ExprId| matches!(*self.kind(it), ExprKind::Var(var) if var == counter);
        let all = tree::expressions_in(function, &self.excerpt.statements);
        let mut indices = all
            .iter()
            .filter_map(|&it| if let ExprKind::Index(_, index) = *self.kind(it) { Some(index) } else { None });
        indices.next().is_some_and(is_counter) && indices.all(is_counter)
    }

    /// It is what a `for` counts up to.
    fn is_bound(&self, id: ExprId) -> bool {
        self.statements.iter().any(|&it| match self.function().statements[it].kind {
            StmtKind::For { condition: Some(condition), step: Some(_), .. } => match *self.kind(condition) {
                ExprKind::Binary(BinaryOp::Lt | BinaryOp::Le, counter, bound) => {
                    bound == id && matches!(self.kind(counter), ExprKind::Var(_))
                }
                _ => false,
            },
            _ => false,
        })
    }
}

/// It is small, a power of ten, or one run of bits.
fn is_round(value: i64) -> bool {
    let size = value.unsigned_abs().max(1);
    size <= 16
        || ((size >> size.trailing_zeros()).wrapping_add(1)).is_power_of_two()
        || 10_u64.pow(size.ilog10()) == size
}
