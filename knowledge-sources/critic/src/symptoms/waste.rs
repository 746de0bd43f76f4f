//! Work that comes to nothing. Nobody means to do any, so it is where a slip shows.

use std::cell::{LazyCell, OnceCell};

use plansight_analysis::flow::{Flow, Mode};
use plansight_model::chunk::Datum;
use plansight_model::normal::{ExprId, ExprKind, Function, Stmt, StmtId, StmtKind, Storage, VarId};
use plansight_model::operator::{BinaryOp, UnaryOp};
use plansight_model::source::Span;
use plansight_model::syntax::{self, ExprKind as Syntax};
use plansight_model::types::Type;
use plansight_model::values::{Op, Seen};
use rustc_hash::FxHashSet;

use super::{Kind, Symptom};
use crate::edits::as_variable;
use crate::version::Version;

pub(super) fn add(version: Version, symptoms: &mut Vec<Symptom>) {
    self_cancelling(version, symptoms);
    neutral(version, symptoms);
    idle(version, symptoms);
    truncating(version, symptoms);
    unused(version, symptoms);
}

fn neutral(version: Version, symptoms: &mut Vec<Symptom>) {
    let expressions = &version.syntax().expressions;
    // `+ 0` and `* 1` are written to line up with the `+ 2` or `* 2` beside them.
    let has_twos = LazyCell::new(|| expressions.iter().any(|it| matches!(it.kind, Syntax::Int(2..=4))));
    // A file that writes `+ 0` or `/ 1` more than once means it.
    let habits: [OnceCell<bool>; BinaryOp::Rem as usize + 1] = Default::default();
    let is_habit = |op: BinaryOp, digit: i64| {
        let is_so = |at: &usize| {
            matches!(version.file.bytes[at + 1..].trim_ascii_start(),
                [first, b']' | b')' | b',' | b';' | b' ', ..] if *first == b'0' + digit as u8)
        };
        let places = || memchr::memchr_iter(op.symbol().as_bytes()[0], &version.file.bytes);
        *habits[op as usize].get_or_init(|| places().filter(is_so).nth(1).is_some())
    };
    for expr in expressions {
        let (constant, digit) = match expr.kind {
            Syntax::Binary(BinaryOp::Sub, _, constant) => (constant, 0),
            Syntax::Binary(BinaryOp::Div | BinaryOp::Rem, _, constant) => (constant, 1),
            Syntax::Binary(BinaryOp::Mul, _, constant) if !*has_twos => (constant, 1),
            Syntax::Binary(BinaryOp::Add, _, constant) if !*has_twos => (constant, 0),
            Syntax::Assign { op: Some(BinaryOp::Add | BinaryOp::Sub), value, .. } => (value, 0),
            Syntax::Assign { op: Some(BinaryOp::Mul | BinaryOp::Div | BinaryOp::Rem), value, .. } => (value, 1),
            _ => continue,
        };
        let is_literal = matches!(version.bytes(expressions[constant].span), [b'0' | b'1']);
        if matches!(expressions[constant].kind, Syntax::Int(it) if it == digit)
            && is_literal
            && expr.span.end == expressions[constant].span.end
            && !matches!(expr.kind, Syntax::Binary(op, ..) if is_habit(op, digit))
        {
            symptoms.push(Symptom { kind: Kind::Neutral, at: expr.span });
        }
    }
}

fn self_cancelling(version: Version, symptoms: &mut Vec<Symptom>) {
    let expressions = &version.syntax().expressions;
    for expr in expressions {
        let (left, right) = match expr.kind {
            // That a number differs from itself is how NaN is found.
            Syntax::Binary(BinaryOp::Eq | BinaryOp::Ne, left, _) if expressions[left].ty.is_float() => continue,
            Syntax::Binary(BinaryOp::Add | BinaryOp::Mul | BinaryOp::Shl | BinaryOp::Shr, ..) => continue,
            Syntax::Binary(_, left, right) => (left, right),
            Syntax::Assign {
                op: None | Some(BinaryOp::Sub | BinaryOp::Div | BinaryOp::Rem | BinaryOp::BitXor),
                target,
                value,
            } => (target, value),
            _ => continue,
        };
        let [a, b] = [left, right].map(|it| expressions[it].span);
        // Two macros may stand for the same thing here, and for different things elsewhere.
        let is_written_so = a.end < b.start
            && version.bytes(a) == version.bytes(b)
            && !version.bytes(Span { start: a.end, end: b.start }).iter().any(u8::is_ascii_alphabetic);
        if !matches!(expressions[left].kind, Syntax::Int(_))
            && is_written_so
            && is_same_place(version.syntax(), left, right)
        {
            symptoms.push(Symptom { kind: Kind::SelfCancels, at: expr.span });
        }
    }
}

fn is_same_place(syntax: &syntax::Function, a: syntax::ExprId, b: syntax::ExprId) -> bool {
    let same = |a, b| is_same_place(syntax, a, b);
    match (&syntax.expressions[a].kind, &syntax.expressions[b].kind) {
        (Syntax::Var(a), Syntax::Var(b)) => a == b,
        (Syntax::Int(a), Syntax::Int(b)) => a == b,
        (&Syntax::Deref(a), &Syntax::Deref(b)) | (&Syntax::Member { base: a, .. }, &Syntax::Member { base: b, .. }) => {
            same(a, b)
        }
        (&Syntax::Index(a, i), &Syntax::Index(b, j)) => same(a, b) && same(i, j),
        (&Syntax::Binary(op, a, i), &Syntax::Binary(other, b, j)) => op == other && same(a, b) && same(i, j),
        _ => false,
    }
}

/// A place is given the value that it has just been copied from.
fn idle(version: Version, symptoms: &mut Vec<Symptom>) {
    let (function, values) = (version.function, version.values);
    let is_copy = |statement: &Stmt| {
        let StmtKind::Assign { value, .. } = statement.kind else { return false };
        matches!(function.expressions[value].kind, ExprKind::Var(_) | ExprKind::Deref(_) | ExprKind::Field(..))
            && !statement.inlined
            && !version.bytes(statement.span).contains(&b'(')
    };
    for pair in values.sightings.windows(2) {
        let (before, after) = match pair[1].seen {
            Seen::Assigned { var, before } if function.variables[var].storage != Storage::Temporary => {
                (before, pair[1].term)
            }
            Seen::Overwritten => (pair[1].term, pair[0].term),
            _ => continue,
        };
        let statement = &function.statements[pair[1].statement];
        let previous = pair[1].statement.index().checked_sub(1).map(|it| &function.statements.raw[it]);
        if before == after
            && is_copy(statement)
            && previous.is_some_and(|it| is_copy(it) && it.parent == statement.parent)
            && !matches!(values.op(after), Op::Unknown(_))
        {
            symptoms.push(Symptom { kind: Kind::Idle, at: statement.span });
        }
    }
}

fn truncating(version: Version, symptoms: &mut Vec<Symptom>) {
    let function = version.function;
    let expressions = &function.expressions;
    let is_quotient = |id: ExprId| {
        matches!(expressions[id].kind, ExprKind::Binary(BinaryOp::Div, ..)) && expressions[id].ty.is_integer()
    };
    for statement in function.statements.iter().filter(|it| !it.inlined) {
        let mut truncates = match statement.kind {
            StmtKind::Assign { target, value } => expressions[target].ty.is_float() && is_quotient(value),
            StmtKind::Return(Some(value)) => function.returns.is_float() && is_quotient(value),
            _ => false,
        };
        for root in statement.kind.expressions() {
            let mut divisors = Vec::new();
            function.walk(root, &mut |id, expr| {
                // What a total is divided by is a count, so it is meant to be whole.
                if let ExprKind::Binary(BinaryOp::Div, _, divisor) = expr.kind {
                    divisors.push(divisor);
                }
                let mut operands = expr.kind.operands().filter(|it| !divisors.contains(it));
                truncates |= expr.ty.is_float() && !divisors.contains(&id) && operands.any(is_quotient);
            });
        }
        symptoms.extend(truncates.then_some(Symptom { kind: Kind::Truncates, at: statement.span }));
    }
}

fn unused(version: Version, symptoms: &mut Vec<Symptom>) {
    let (function, syntax) = (version.function, version.syntax());
    let flow = Flow::new(function);
    let mut mentions = vec![0; syntax.variables.len()];
    let mut named_at = FxHashSet::default();
    let mut is_addressed = vec![false; syntax.variables.len()];
    for expr in &syntax.expressions {
        match expr.kind {
            Syntax::Var(var) => {
                mentions[var.index()] += 1;
                named_at.insert((expr.span.start, var));
            }
            Syntax::AddressOf(place) => {
                as_variable(syntax, place).into_iter().for_each(|var| is_addressed[var.index()] = true)
            }
            _ => {}
        }
    }
    let is_plain = |var: VarId| {
        let is_scalar = |ty: &Type| ty.is_integer() || ty.is_float() || matches!(ty, Type::Pointer(_));
        let variable = &function.variables[var];
        matches!(variable.storage, Storage::Local | Storage::Parameter)
            && is_scalar(&variable.ty)
            && is_addressed.get(var.index()) == Some(&false)
    };
    // A callback is given a `void *` whether or not it has a use for one.
    let is_context = |var: VarId| function.variables[var].ty.element() == Some(&Type::Void);
    // One slip leaves only one unused.
    if let [var] = version.unused_parameters()[..]
        && !is_context(var)
    {
        let start = function.variables[var].scope.start;
        let at = Span { start, end: start + function.variables[var].name.len() as u32 };
        symptoms.push(Symptom { kind: Kind::Unused(var), at });
    }
    for (id, statement) in function.statements.iter_enumerated().filter(|it| !it.1.inlined) {
        let StmtKind::Assign { value, .. } = statement.kind else { continue };
        let Some(write) = flow.own_accesses(id).iter().find(|it| it.mode == Mode::Write) else { continue };
        let Datum::Value { var, .. } = write.datum else { continue };
        if !is_plain(var) {
            continue;
        }
        let is_constant = matches!(function.expressions[value].kind, ExprKind::Int(_) | ExprKind::Float(_));
        let (readers, writers) = (flow.readers(write.web), flow.writers(write.web));
        let feeds_only_itself =
            readers.len() <= writers.len() && readers.iter().all(|it| writers.binary_search(it).is_ok());
        let kind = if !is_constant && (feeds_only_itself || !flow.live_after(id..id + 1)(write.location)) {
            // `*p++` steps a variable whether or not it is needed again, and so does `argc--`.
            let is_in_loop = function.ancestors(id).any(|it| function.is_loop(it));
            // An edited version has the old text, and the name in a declaration is no expression.
            let is_whole = named_at.contains(&(statement.span.start, var))
                || version.bytes(statement.span).starts_with(function.variables[var].name.as_bytes());
            let is_step = !is_in_loop && version.bytes(statement.span).windows(2).any(|it| it == b"++" || it == b"--");
            if !is_whole || is_step || has_hidden_use(version, var, mentions[var.index()]) {
                continue;
            }
            Kind::Unused(var)
        } else if let [start, step] = *writers
            && step == id
            && statement.parent.is_some_and(|it| matches!(function.statements[it].kind, StmtKind::If { .. }))
            && readers.contains(&id)
            && falls_from_zero(function, start, step)
            && !meets_negative(function, readers)
        {
            Kind::Negative
        } else if is_constant
            && writers.len() == 1
            && is_zero(function, value)
            && function.variables[var].ty.element().is_none()
            && has_loop_before(function, id, readers)
        {
            Kind::Constant(var)
        } else {
            continue;
        };
        symptoms.push(Symptom { kind, at: statement.span });
    }
}

/// Whether the text names a variable where the tree does not: in a branch of an `#if`, or a macro that drops it.
pub(super) fn has_hidden_use(version: Version, var: VarId, mentions: usize) -> bool {
    let variable = &version.function.variables[var];
    let words = version.bytes(variable.scope).split(|it| !it.is_ascii_alphanumeric() && *it != b'_');
    words.filter(|it| *it == variable.name.as_bytes()).count() > mentions + 1
}

fn is_zero(function: &Function, value: ExprId) -> bool {
    matches!(function.expressions[value].kind, ExprKind::Int(0) | ExprKind::Float(0.0))
}

fn falls_from_zero(function: &Function, start: StmtId, step: StmtId) -> bool {
    let [StmtKind::Assign { value: first, .. }, StmtKind::Assign { value: next, .. }] =
        [start, step].map(|it| &function.statements[it].kind)
    else {
        return false;
    };
    let is_one = |id: ExprId| matches!(function.expressions[id].kind, ExprKind::Int(1));
    is_zero(function, *first)
        && matches!(function.expressions[*next].kind, ExprKind::Binary(BinaryOp::Sub, from, by) if is_one(by) && matches!(function.expressions[from].kind, ExprKind::Var(_)))
}

/// Code that uses a number beside a negative one may mean it to fall.
fn meets_negative(function: &Function, readers: &[StmtId]) -> bool {
    let mut is_negated = false;
    for root in readers.iter().flat_map(|&it| function.statements[it].kind.expressions()) {
        function.walk(root, &mut |_, expr| {
            is_negated |= matches!(expr.kind, ExprKind::Unary(UnaryOp::Negate, _) | ExprKind::Int(..0))
        });
    }
    is_negated
}

/// Whether a loop starts soon after a statement, and before the last of some others.
fn has_loop_before(function: &Function, from: StmtId, later: &[StmtId]) -> bool {
    later.last().is_some_and(|last| (from.index()..last.index()).take(20).any(|it| function.is_loop(StmtId::new(it))))
}
