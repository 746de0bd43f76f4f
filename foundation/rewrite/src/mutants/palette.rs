//! What a function offers for its own repair: the names, tests and statements near a place.

use plansight_model::libc::{Effect, effect};
use plansight_model::operator::{BinaryOp, UnaryOp};
use plansight_model::source::{SourceFile, Span};
use plansight_model::syntax::{ExprId, ExprKind, Function, StmtKind, Storage, Variable};
use plansight_model::types::Type;

use super::globals::{Subject, are_read};
use super::{Term, is_pure};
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
    /// Calls that are conditions.
    questions: Vec<ExprId>,
    /// Statements that assign a pure value, or step.
    assignments: Vec<ExprId>,
    /// Statements that call a function of the program.
    calls: Vec<ExprId>,
    /// Variables with the first constant that they are given.
    starts: Vec<(ExprId, &'a Variable)>,
    /// The file's variables that the function could name and does not.
    globals: Vec<Term>,
    /// The variables that nothing reads, with their scopes. Code that is missing may have been their only use.
    unread: Vec<(Term, Span)>,
    prints: bool,
    /// Whether it compares by size.
    pub has_order: bool,
}

impl<'a> Palette<'a> {
    pub fn new(subject: &'a Subject, function: &'a Function) -> Self {
        let (file, all) = (&*subject.unit.file, &function.expressions);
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
        let mut calls = function.statements.iter().filter_map(|statement| {
            let StmtKind::Expr(id) = statement.kind else { return None };
            let ExprKind::Call { callee, .. } = all[id].kind else { return None };
            effect(&file.text(all[callee].span)).is_none().then_some(id)
        });
        let mut questions = function.statements.iter().filter_map(|statement| {
            let StmtKind::If { condition, .. } = statement.kind else { return None };
            let asked = if let ExprKind::Unary(UnaryOp::Not, asked) = all[condition].kind { asked } else { condition };
            matches!(all[asked].kind, ExprKind::Call { .. }).then_some(asked)
        });
        let declared = function.statements.iter().flat_map(|statement| match &statement.kind {
            StmtKind::Declare(declared) => &declared[..],
            _ => &[],
        });
        let assigned = all.iter().filter_map(|it| {
            let ExprKind::Assign { op: None, target, mut value } = it.kind else { return None };
            while let ExprKind::Assign { op: None, value: inner, .. } = all[value].kind {
                value = inner;
            }
            if let ExprKind::Var(var) = all[target].kind { Some((var, Some(value))) } else { None }
        });
        // One that never changes needs no reset, and may be `const`.
        let mut needs_start = vec![false; function.variables.len()];
        for expression in all {
            if let ExprKind::Assign { target, .. } | ExprKind::Step { target, .. } = expression.kind
                && let ExprKind::Var(var) = all[target].kind
            {
                needs_start[var.index()] = true;
            }
        }
        let starts = declared.copied().chain(assigned).filter_map(|(var, value)| {
            let value = value.filter(|&value| is_constant(function, value))?;
            std::mem::take(&mut needs_start[var.index()]).then_some((value, &function.variables[var]))
        });

        let term = |name: &str, ty: &Type| Term { text: name.into(), ty: ty.clone() };
        let visible = subject.globals.iter().filter(|(_, global)| global.from < function.span.start);
        let others = visible.filter(|&(&name, _)| function.variables.iter().all(|own| own.name != *name));
        let own = function.variables.iter().zip(are_read(function));
        let own = own.filter(|&(variable, is_read)| !is_read && variable.storage != Storage::Global);
        let unread = others.clone().filter(|(_, it)| !it.is_read).map(|(name, it)| (term(name, it.ty), function.span));
        Self {
            calls: sorted(&mut calls),
            questions: sorted(&mut questions),
            starts: starts.collect(),
            globals: others.map(|(name, global)| term(name, global.ty)).take(NEARBY).collect(),
            unread: own.map(|(it, _)| (term(&it.name, &it.ty), it.scope)).chain(unread).take(NEARBY).collect(),
            file,
            function,
            names: sorted(&mut all.indices().filter(|&id| matches!(all[id].kind, ExprKind::Var(_) | ExprKind::Int(_)))),
            tests: sorted(&mut all.indices().filter(|&id| is_test(id))),
            assignments: sorted(&mut assignments),
            has_order: all
                .iter()
                .any(|it| matches!(it.kind, ExprKind::Binary(op, ..) if (BinaryOp::Lt..=BinaryOp::Ge).contains(&op))),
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

    /// Likewise for calls.
    pub fn calls_for(&self, id: ExprId) -> Vec<String> {
        let place = self.span(id);
        let mut calls =
            self.nearest(&self.questions, place, |it| !place.contains(self.span(it)) && self.is_in_scope(it, place));
        calls.truncate(1);
        calls
    }

    /// Statements that could be put at a place.
    pub fn statements_for(&self, place: Span) -> Vec<String> {
        let copies = self.nearest(&self.assignments, place, |it| self.is_in_scope(it, place));
        let calls = self.nearest(&self.calls, place, |it| self.is_in_scope(it, place)).into_iter().take(OFFERED - 1);
        let starts = self
            .starts
            .iter()
            .rev()
            .filter(|&&(value, it)| self.span(value).end < place.start && it.scope.contains(place));
        let resets = starts.take(OFFERED).map(|&(value, variable)| format!("{} = {}", variable.name, self.text(value)));
        let line_break = self.prints.then(|| r#"printf("\n")"#.into());
        copies.into_iter().chain(calls).chain(resets).chain(line_break).map(|text| text + ";").collect()
    }

    /// Variables of a type that nothing reads.
    pub fn unread(&self, ty: &Type, place: Span) -> Vec<String> {
        let suiting = self.unread.iter().filter(|(term, scope)| term.ty == *ty && scope.contains(place));
        suiting.map(|(term, _)| term.text.clone()).take(OFFERED - 1).collect()
    }

    /// The variables that have a value at a place, the likeliest to matter there first. Some come twice.
    pub fn variables_at(&self, place: Span) -> impl Iterator<Item = Term> {
        let (all, start) = (&self.function.variables, Span { end: place.start, ..place });
        let named = self.nearby(&self.names, place).into_iter().filter_map(move |id| {
            let ExprKind::Var(var) = self.function.expressions[id].kind else { return None };
            let has_value = all[var].storage != Storage::Local || self.span(id).start < place.end;
            (has_value && all[var].scope.contains(start) && !is_constant(self.function, id)).then_some(&all[var])
        });
        let parameters = self.function.parameters.iter().map(|&var| &all[var]);
        let own = named.chain(parameters).map(|it| Term { text: it.name.to_string(), ty: it.ty.clone() });
        let unread = self.unread.iter().filter(move |(_, scope)| scope.contains(start)).map(|(term, _)| term.clone());
        unread.take(OFFERED - 1).chain(own).chain(self.globals.iter().cloned())
    }

    pub fn is_pure_function(&self, callee: ExprId) -> bool {
        effect(&self.text(callee)) == Some(Effect::Pure)
    }

    fn span(&self, id: ExprId) -> Span {
        self.function.expressions[id].span
    }

    fn is_in_scope(&self, piece: ExprId, place: Span) -> bool {
        let span = self.span(piece);
        // Across a directive a call may be of something that does not exist, which only the linker would notice.
        let is_call = matches!(self.function.expressions[piece].kind, ExprKind::Call { .. });
        if is_call && self.file.bytes[span.join(place).range()].contains(&b'#') {
            return false;
        }
        let from = self.names.partition_point(|&name| self.span(name).start < span.start);
        self.names[from..].iter().take_while(|&&name| self.span(name).start < span.end).all(|&name| {
            match self.function.expressions[name].kind {
                ExprKind::Var(var) => self.function.variables[var].scope.contains(place),
                _ => true,
            }
        })
    }

    /// The nearest first.
    fn nearby(&self, pieces: &[ExprId], place: Span) -> Vec<ExprId> {
        let at = pieces.partition_point(|&piece| self.span(piece).start < place.start);
        let mut nearby = pieces[at.saturating_sub(NEARBY)..pieces.len().min(at + NEARBY)].to_vec();
        nearby.sort_by_key(|&piece| self.span(piece).start.abs_diff(place.start));
        nearby
    }

    /// The nearest pieces that suit, each spelling once.
    fn nearest(&self, pieces: &[ExprId], place: Span, suits: impl Fn(ExprId) -> bool) -> Vec<String> {
        let mut texts = Vec::new();
        for text in self.nearby(pieces, place).into_iter().filter(|&piece| suits(piece)).map(|piece| self.text(piece)) {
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
