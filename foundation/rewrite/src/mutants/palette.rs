//! What a function offers for its own repair: the names, tests and statements near a place.

use plansight_model::libc::{Effect, effect};
use plansight_model::operator::UnaryOp;
use plansight_model::source::{SourceFile, Span};
use plansight_model::syntax::{ExprId, ExprKind, Function, StmtKind, Storage};

use super::is_pure;
use crate::text::one_line;

/// How many pieces are offered for a place, and how many on either side are searched for them.
const OFFERED: usize = 3;
const NEARBY: usize = 60;
const MAX_PIECE_BYTES: usize = 80;

/// A function's expressions by kind, each list in source order.
pub struct Palette<'a> {
    pub file: &'a SourceFile,
    pub function: &'a Function,
    /// Variables and constants.
    names: Vec<ExprId>,
    /// Pure comparisons.
    tests: Vec<ExprId>,
    /// Statements that assign a pure value, or step.
    assignments: Vec<ExprId>,
    prints: bool,
}

impl<'a> Palette<'a> {
    pub fn new(file: &'a SourceFile, function: &'a Function) -> Self {
        let all = &function.expressions;
        let sorted = |ids: &mut dyn Iterator<Item = ExprId>| {
            let mut ids: Vec<_> = ids.filter(|&id| all[id].span.range().len() <= MAX_PIECE_BYTES).collect();
            ids.sort_by_key(|&id| all[id].span);
            ids
        };
        let is_test = |id: ExprId| matches!(all[id].kind, ExprKind::Binary(op, ..) if op.is_comparison());
        let mut assignments = function.statements.iter().filter_map(|statement| {
            let StmtKind::Expr(id) = statement.kind else { return None };
            match all[id].kind {
                ExprKind::Assign { value, .. } => is_pure(function, value).then_some(id),
                ExprKind::Step { .. } => Some(id),
                _ => None,
            }
        });
        Self {
            file,
            function,
            names: sorted(&mut all.indices().filter(|&id| matches!(all[id].kind, ExprKind::Var(_) | ExprKind::Int(_)))),
            tests: sorted(&mut all.indices().filter(|&id| is_test(id))),
            assignments: sorted(&mut assignments),
            prints: all
                .iter()
                .any(|it| matches!(&it.kind, ExprKind::Function(name) if effect(name) == Some(Effect::Prints))),
        }
    }

    pub fn text(&self, id: ExprId) -> String {
        let code = &self.file.bytes[self.span(id).range()];
        one_line(code).unwrap_or_else(|| String::from_utf8_lossy(code).into())
    }

    /// Other names that suit in place of one.
    pub fn names_for(&self, id: ExprId, suits: impl Fn(ExprId) -> bool) -> Vec<String> {
        let own = self.text(id);
        self.nearest(&self.names, self.span(id), |other| suits(other) && self.text(other) != own)
    }

    /// Comparisons that could be added to a condition.
    pub fn tests_for(&self, id: ExprId) -> Vec<String> {
        let place = self.span(id);
        self.nearest(&self.tests, place, |test| {
            !place.contains(self.span(test)) && is_pure(self.function, test) && self.is_in_scope(test, place)
        })
    }

    /// Statements that could be put at a place.
    pub fn statements_for(&self, place: Span) -> Vec<String> {
        let copies = self.nearest(&self.assignments, place, |it| self.is_in_scope(it, place));
        let line_break = self.prints.then(|| r#"printf("\n")"#.into());
        copies.into_iter().chain(line_break).map(|text| text + ";").collect()
    }

    fn span(&self, id: ExprId) -> Span {
        self.function.expressions[id].span
    }

    fn is_in_scope(&self, piece: ExprId, place: Span) -> bool {
        let span = self.span(piece);
        let from = self.names.partition_point(|&name| self.span(name).start < span.start);
        self.names[from..].iter().take_while(|&&name| self.span(name).start < span.end).all(|&name| {
            match self.function.expressions[name].kind {
                ExprKind::Var(var) => self.function.variables[var].scope.contains(place),
                _ => true,
            }
        })
    }

    /// The nearest pieces that suit, each spelling once.
    fn nearest(&self, pieces: &[ExprId], place: Span, suits: impl Fn(ExprId) -> bool) -> Vec<String> {
        let at = pieces.partition_point(|&piece| self.span(piece).start < place.start);
        let mut nearby = pieces[at.saturating_sub(NEARBY)..pieces.len().min(at + NEARBY)].to_vec();
        nearby.sort_by_key(|&piece| self.span(piece).start.abs_diff(place.start));
        let mut texts = Vec::new();
        for text in nearby.into_iter().filter(|&piece| suits(piece)).map(|piece| self.text(piece)) {
            if !texts.contains(&text) {
                texts.push(text);
            }
            if texts.len() == OFFERED {
                break;
            }
        }
        texts
    }
}

/// A literal, or a name that is spelled as a macro's.
pub fn is_constant(function: &Function, id: ExprId) -> bool {
    match function.expressions[id].kind {
        ExprKind::Int(_) | ExprKind::Float(_) => true,
        ExprKind::Unary(UnaryOp::Negate, operand) => is_constant(function, operand),
        ExprKind::Var(var) => {
            function.variables[var].storage == Storage::Global && is_capitals(&function.variables[var].name)
        }
        _ => false,
    }
}

pub fn is_capitals(name: &str) -> bool {
    !name.contains(char::is_lowercase)
}
