//! Loops whose text is at odds with itself: a header with a stranger in it, or a counter that counts for nothing.

use plansight_model::operator::{BinaryOp, UnaryOp};
use plansight_model::source::Span;
use plansight_model::syntax::{ExprId, ExprKind, Function, Stmt, StmtKind, Storage, VarId};

use plansight_model::types::Type;

use super::{Kind, Symptom};
use crate::edits::as_variable;
use crate::version::Version;

/// Larger loops have too many reasons to be as they are.
const MOST_MENTIONS: usize = 150;

/// One use of a variable.
#[derive(Clone, Copy)]
struct Mention {
    span: Span,
    var: VarId,
    writes: bool,
    /// It is the whole of an index.
    indexes: bool,
    /// It is any part of one.
    is_in_index: bool,
    /// It is the index of an element whose address is taken.
    is_offset: bool,
}

struct Mentions(Vec<Mention>);

impl Mentions {
    fn of(syntax: &Function) -> Self {
        let mut parts = vec![(false, false, false); syntax.expressions.len()];
        for expr in &syntax.expressions {
            if let ExprKind::AddressOf(place) = expr.kind
                && let ExprKind::Index(_, index) = syntax.expressions[place].kind
            {
                parts[index.index()].2 = true;
            }
            match expr.kind {
                ExprKind::Assign { target, .. } | ExprKind::Step { target, .. } | ExprKind::AddressOf(target) => {
                    parts[target.index()].0 = true
                }
                ExprKind::Index(_, index) => parts[index.index()].1 = true,
                _ => {}
            }
        }
        let mention = |(expr, &(writes, indexes, is_offset)): (&plansight_model::syntax::Expr, _)| match expr.kind {
            ExprKind::Var(var) => {
                Some(Mention { span: expr.span, var, writes, indexes, is_in_index: false, is_offset })
            }
            _ => None,
        };
        let mut all: Vec<_> = syntax.expressions.iter().zip(&parts).filter_map(mention).collect();
        all.sort_by_key(|it| it.span);
        for expr in &syntax.expressions {
            if let ExprKind::Index(_, index) | ExprKind::Deref(index) = expr.kind {
                let span = syntax.expressions[index].span;
                let start = all.partition_point(|it| it.span.start < span.start);
                all[start..]
                    .iter_mut()
                    .take(MOST_MENTIONS)
                    .take_while(|it| it.span.start < span.end)
                    .for_each(|it| it.is_in_index = true);
            }
        }
        Self(all)
    }

    fn within(&self, span: Span) -> &[Mention] {
        let [start, end] = [span.start, span.end].map(|at| self.0.partition_point(|it| it.span.start < at));
        &self.0[start..end]
    }
}

pub(super) fn add(version: Version, symptoms: &mut Vec<Symptom>) {
    let syntax = version.syntax();
    let mut mentions = None;
    for statement in &syntax.statements {
        let (StmtKind::For { condition: Some(condition), .. } | StmtKind::While { condition, .. }) = statement.kind
        else {
            continue;
        };
        let is_spelled_out =
            [&b"for"[..], b"while"].iter().any(|word| version.bytes(statement.header).starts_with(word));
        let mentions = mentions.get_or_insert_with(|| Mentions::of(syntax));
        if is_spelled_out && mentions.within(statement.span).len() <= MOST_MENTIONS {
            let the_loop = Loop { syntax, mentions, statement, condition };
            symptoms.extend(
                [the_loop.stranger(), the_loop.backwards(), the_loop.early(), the_loop.skips(version)]
                    .into_iter()
                    .flatten(),
            );
            symptoms.extend(the_loop.fixed_indices());
        }
    }
}

struct Loop<'a> {
    syntax: &'a Function,
    mentions: &'a Mentions,
    statement: &'a Stmt,
    condition: ExprId,
}

impl Loop<'_> {
    fn variable(&self, id: ExprId) -> Option<VarId> {
        as_variable(self.syntax, id)
    }

    /// The mentions that each round passes.
    fn rounds(&self) -> &[Mention] {
        self.mentions.within(Span { start: self.syntax.expressions[self.condition].span.start, ..self.statement.span })
    }

    fn body(&self) -> &[Mention] {
        self.mentions.within(Span { start: self.statement.header.end, ..self.statement.span })
    }

    fn changes(&self, var: VarId) -> bool {
        let variable = &self.syntax.variables[var];
        self.rounds().iter().any(|it| it.var == var && it.writes) || self.statement.span.contains(variable.scope)
    }

    /// The sides of a test that is one comparison by order.
    fn sides(&self) -> Option<(BinaryOp, ExprId, ExprId)> {
        match self.syntax.expressions[self.condition].kind {
            ExprKind::Binary(op @ (BinaryOp::Lt | BinaryOp::Le | BinaryOp::Gt | BinaryOp::Ge), left, right) => {
                Some((op, left, right))
            }
            _ => None,
        }
    }

    /// The variable that the first clause of a `for` sets, its value, and the variable that the last clause steps.
    fn clauses(&self) -> Option<(VarId, ExprId, ExprId)> {
        let StmtKind::For { init: Some(init), step: Some(step), .. } = self.statement.kind else { return None };
        let ExprKind::Step { target: stepped, .. } = self.syntax.expressions[step].kind else { return None };
        match self.syntax.statements[init].kind {
            StmtKind::Declare(ref all) if all.len() == 1 => Some((all[0].0, all[0].1?, stepped)),
            StmtKind::Expr(id) => match self.syntax.expressions[id].kind {
                ExprKind::Assign { op: None, target, value } => Some((self.variable(target)?, value, stepped)),
                _ => None,
            },
            _ => None,
        }
    }

    /// Two clauses of a `for` are about one variable, and the third is about another.
    fn stranger(&self) -> Option<Symptom> {
        let (started, start, step) = self.clauses()?;
        let (stepped, span) = (self.variable(step)?, |id: ExprId| self.syntax.expressions[id].span);
        let is_tested = |var| self.mentions.within(span(self.condition)).iter().any(|it| it.var == var);
        let is_written = |var| self.rounds().iter().any(|it| it.var == var && it.writes);
        let (counter, at) = if started == stepped {
            let (_, left, _) = self.sides().filter(|_| !is_tested(stepped))?;
            let tested = self.variable(left).filter(|&it| self.syntax.variables[it].ty.is_integer())?;
            let indexes = self.rounds().iter().any(|it| it.var == stepped && it.indexes);
            (!is_written(tested) || indexes && !self.steps(tested, self.statement.span))
                .then_some((stepped, span(left)))?
        } else if is_written(started) {
            return None;
        } else if is_tested(started) && self.sides().is_none_or(|(_, left, _)| self.variable(left) != Some(stepped)) {
            (started, span(step))
        } else {
            ((!is_tested(started) || matches!(self.syntax.expressions[start].kind, ExprKind::Int(..=3)))
                && is_tested(stepped)
                && self.syntax.variables[started].ty.is_integer()
                && self.mentions.within(span(start)).iter().all(|it| it.var != stepped))
            .then_some((stepped, Span { end: span(start).start, ..self.statement.header }))?
        };
        Some(Symptom { kind: Kind::Stranger(counter), at })
    }

    /// The step of a `for` takes an index down from 0, or a counter away from what the first test compares it with.
    fn backwards(&self) -> Option<Symptom> {
        let StmtKind::For { step: Some(mut step), .. } = self.statement.kind else { return None };
        let (expressions, mut test) = (&self.syntax.expressions, self.condition);
        while let ExprKind::Comma(first, _) = expressions[step].kind {
            step = first;
        }
        while let ExprKind::Binary(BinaryOp::And, first, _) = expressions[test].kind {
            test = first;
        }
        let ExprKind::Step { op: direction, target, .. } = expressions[step].kind else { return None };
        let counter = self
            .variable(target)
            .filter(|&var| self.rounds().iter().filter(|it| it.var == var && it.writes).count() == 1)?;
        let start = self.clauses().filter(|it| it.0 == counter).map(|it| &expressions[it.1].kind);
        let symptom = Symptom { kind: Kind::Backwards, at: self.statement.header };
        if direction == BinaryOp::Sub
            && matches!(start, Some(ExprKind::Int(0)))
            && self.rounds().iter().any(|it| it.var == counter && it.indexes)
        {
            return Some(symptom);
        }
        let ExprKind::Binary(op, left, bound) = expressions[test].kind else { return None };
        // An unsigned counter that runs down until it wraps round is an idiom.
        let may_wrap = !matches!(expressions[left].ty, Type::Int { signed: true, .. } | Type::Pointer(_))
            && !matches!(start, Some(ExprKind::Int(0 | 1)));
        let is_backwards = match (direction, op) {
            (BinaryOp::Add, BinaryOp::Gt | BinaryOp::Ge) => !matches!(expressions[bound].kind, ExprKind::Int(0)),
            (BinaryOp::Sub, BinaryOp::Lt | BinaryOp::Le) => !may_wrap,
            (_, op) => op == BinaryOp::Eq,
        };
        let is_fixed = !self.mentions.within(expressions[bound].span).iter().any(|it| self.changes(it.var));
        (self.variable(left) == Some(counter) && is_backwards && is_fixed).then_some(symptom)
    }

    /// The counter starts from -1, and is an index wherever the body has it.
    fn early(&self) -> Option<Symptom> {
        let (counter, start, _) = self.clauses()?;
        let start = &self.syntax.expressions[start];
        let is_minus_one = match start.kind {
            ExprKind::Unary(UnaryOp::Negate, one) => matches!(self.syntax.expressions[one].kind, ExprKind::Int(1)),
            ref kind => matches!(kind, ExprKind::Int(-1)),
        };
        let mut uses = self.body().iter().filter(|it| it.var == counter).peekable();
        (is_minus_one && uses.peek().is_some() && uses.all(|it| it.indexes))
            .then_some(Symptom { kind: Kind::Early, at: start.span })
    }

    /// It counts from 1, or up to one short of a declared length, and the function never names the element left out.
    fn skips(&self, version: Version) -> Option<Symptom> {
        let (counter, start, _) = self.clauses()?;
        let expressions = &self.syntax.expressions;
        let (op, _, bound) = self.sides()?;
        let at = match (&expressions[start].kind, &expressions[bound].kind) {
            (ExprKind::Int(1), _) => start,
            (ExprKind::Int(0), ExprKind::Int(_)) => bound,
            _ => return None,
        };
        let body = Span { start: self.statement.header.end, ..self.statement.span };
        if op != BinaryOp::Lt || self.body().iter().any(|it| it.var == counter && it.is_in_index && !it.indexes) {
            return None;
        }
        let accesses = || {
            expressions.iter().filter_map(|it| match it.kind {
                ExprKind::Index(array, index) => Some((array, Some(index), it.span)),
                ExprKind::Deref(array) => Some((array, None, it.span)),
                _ => None,
            })
        };
        let text = |id: ExprId| version.bytes(expressions[id].span);
        let walked: Vec<_> = accesses()
            .filter(|it| body.contains(it.2) && it.1.and_then(|it| self.variable(it)) == Some(counter))
            .map(|it| it.0)
            .collect();
        let is_first = |index: Option<ExprId>| {
            index.is_none_or(|it| match expressions[it].kind {
                ExprKind::Var(var) => var != counter && body.contains(expressions[it].span),
                ExprKind::Step { .. } | ExprKind::Int(_) => true,
                _ => false,
            })
        };
        let is_seen_to =
            accesses().any(|(array, index, _)| is_first(index) && walked.iter().any(|&it| text(it) == text(array)));
        let is_length = |&array: &ExprId| match (&expressions[array].ty, &expressions[bound].kind) {
            // The first of an array of strings is often a name.
            (ty, _)
                if ty.element().is_none_or(|it| {
                    it.element().unwrap_or(it).size().is_none() || it.element() == Some(&Type::CHAR)
                }) =>
            {
                false
            }
            (Type::Array(element, Some(length)), &ExprKind::Int(number)) if at == bound => {
                i64::from(*length) == number + 1 && element.size() != Some(1)
            }
            _ if at == bound => false,
            // A table with a place for each character has no use for the one that ends a string.
            (&Type::Array(_, Some(length)), &ExprKind::Int(bound)) => {
                i64::from(length) == bound && !matches!(length, 128 | 256)
            }
            _ => {
                self.variable(array).zip(self.variable(bound)).is_some_and(|pair| version.lengths.contains(&pair))
                    || self.is_walked_in_full(version, array, bound)
            }
        };
        (!is_seen_to && walked.iter().any(is_length)).then_some(Symptom { kind: Kind::Skips, at: expressions[at].span })
    }

    /// Whether another loop goes over an array from 0 up to below a bound.
    fn is_walked_in_full(&self, version: Version, array: ExprId, bound: ExprId) -> bool {
        let text = |id: ExprId| version.bytes(self.syntax.expressions[id].span);
        self.syntax.statements.iter().any(|statement| {
            let StmtKind::For { condition: Some(condition), .. } = statement.kind else { return false };
            let other = Loop { statement, condition, ..*self };
            other.clauses().is_some_and(|it| matches!(self.syntax.expressions[it.1].kind, ExprKind::Int(0)))
                && other.sides().is_some_and(|it| it.0 == BinaryOp::Lt && text(it.2) == text(bound))
                && other.rounds().iter().any(|it| Some(it.var) == self.variable(array))
        })
    }

    /// Indices that never change, in a loop whose counter is used for nothing, or that are the counter's own bound.
    fn fixed_indices(&self) -> Vec<Symptom> {
        let Some((op, left, right)) = self.sides() else { return Vec::new() };
        let Some(counter) = self.variable(left).filter(|&it| self.changes(it)) else { return Vec::new() };
        let is_unused = self.rounds().iter().filter(|it| it.var == counter).count() == 2
            && !self.rounds().iter().any(|it| it.is_in_index && self.changes(it.var));
        let is_length = |var: VarId| {
            let writes = || self.mentions.0.iter().filter(|it| it.var == var && it.writes).count();
            op == BinaryOp::Lt
                && self.variable(right) == Some(var)
                && writes() <= usize::from(self.syntax.variables[var].storage != Storage::Parameter)
                && !self.steps(var, self.syntax.span)
        };
        let fixed = self
            .rounds()
            .iter()
            .filter(|it| it.indexes && !self.statement.header.contains(it.span) && !self.changes(it.var));
        let kind = |it: &Mention| {
            // `&a[n]` is the end of an array.
            if is_length(it.var) && !it.is_offset {
                Some(Kind::AtBound(counter))
            } else {
                is_unused.then_some(Kind::Repeats(counter))
            }
        };
        fixed.filter_map(|it| Some(Symptom { kind: kind(it)?, at: it.span })).take(2).collect()
    }

    /// Whether a variable goes up or down by fixed steps somewhere in a span.
    fn steps(&self, var: VarId, within: Span) -> bool {
        self.syntax.expressions.iter().filter(|it| within.contains(it.span)).any(|it| match it.kind {
            ExprKind::Step { target, .. } => self.variable(target) == Some(var),
            ExprKind::Assign { op: Some(_), target, value } => {
                self.variable(target) == Some(var)
                    && matches!(self.syntax.expressions[value].kind, ExprKind::Int(_) | ExprKind::Var(_))
            }
            _ => false,
        })
    }
}
