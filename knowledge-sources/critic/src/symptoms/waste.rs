//! Work that comes to nothing. Nobody means to do any, so it is where a slip shows.

use plansight_analysis::flow::{Flow, Mode};
use plansight_model::chunk::Datum;
use plansight_model::normal::{ExprId, ExprKind, Function, StmtId, StmtKind, Storage, VarId};
use plansight_model::operator::BinaryOp;
use plansight_model::source::Span;
use plansight_model::syntax::{self, ExprKind as Syntax};
use plansight_model::types::Type;
use plansight_model::values::{Op, Seen};

use super::{Kind, Symptom};
use crate::version::{Version, is_loop};

/// The symptoms of a whole function that need no run.
pub(crate) fn waste(version: Version) -> Vec<Symptom> {
    let mut symptoms = Vec::new();
    self_cancelling(version, &mut symptoms);
    idle(version, &mut symptoms);
    truncating(version, &mut symptoms);
    unused(version, &mut symptoms);
    symptoms.dedup();
    symptoms
}

fn self_cancelling(version: Version, symptoms: &mut Vec<Symptom>) {
    let expressions = &version.syntax().expressions;
    for expr in expressions {
        let (left, right) = match expr.kind {
            // That a number differs from itself is how NaN is found.
            Syntax::Binary(BinaryOp::Eq | BinaryOp::Ne, left, _) if expressions[left].ty.is_float() => continue,
            Syntax::Binary(BinaryOp::Add | BinaryOp::Mul | BinaryOp::Shl | BinaryOp::Shr, ..) => continue,
            Syntax::Binary(_, left, right) => (left, right),
            Syntax::Assign { op: None | Some(BinaryOp::Sub | BinaryOp::Div | BinaryOp::Rem), target, value } => {
                (target, value)
            }
            _ => continue,
        };
        let [a, b] = [left, right].map(|it| expressions[it].span);
        let is_place = matches!(
            expressions[left].kind,
            Syntax::Var(_) | Syntax::Index(..) | Syntax::Deref(_) | Syntax::Member { .. }
        );
        let has_effects =
            || version.bytes(a).windows(2).any(|it| it == b"++" || it == b"--") || version.bytes(a).contains(&b'(');
        if is_place && a.end < b.start && version.bytes(a) == version.bytes(b) && !has_effects() {
            symptoms.push(Symptom { kind: Kind::SelfCancels, at: expr.span });
        }
    }
}

/// A place is given the value that it has just been copied from.
fn idle(version: Version, symptoms: &mut Vec<Symptom>) {
    let (function, values) = (version.function, version.values);
    for pair in values.sightings.windows(2) {
        let (before, after) = match pair[1].seen {
            Seen::Assigned { var, before } if function.variables[var].storage != Storage::Temporary => {
                (before, pair[1].term)
            }
            Seen::Overwritten => (pair[1].term, pair[0].term),
            _ => continue,
        };
        let statement = &function.statements[pair[1].statement];
        let is_copy = matches!(statement.kind, StmtKind::Assign { value, .. }
            if matches!(function.expressions[value].kind, ExprKind::Var(_) | ExprKind::Deref(_) | ExprKind::Field(..)));
        if before == after && is_copy && !statement.inlined && !matches!(values.op(after), Op::Unknown(_)) {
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
            function
                .walk(root, &mut |_, expr| truncates |= expr.ty.is_float() && expr.kind.operands().any(is_quotient));
        }
        symptoms.extend(truncates.then_some(Symptom { kind: Kind::Truncates, at: statement.span }));
    }
}

fn unused(version: Version, symptoms: &mut Vec<Symptom>) {
    let (function, syntax) = (version.function, version.syntax());
    let flow = Flow::new(function);
    let mut mentions = vec![0; syntax.variables.len()];
    let mut is_addressed = vec![false; syntax.variables.len()];
    for expr in &syntax.expressions {
        match expr.kind {
            Syntax::Var(var) => mentions[var.index()] += 1,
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
    for &var in function.parameters.iter().filter(|var| mentions[var.index()] == 0) {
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
            Kind::Unused(var)
        } else if is_constant && readers.is_empty() && mentions[var.index()] == 0 {
            Kind::Unused(var)
        } else if is_constant
            && writers.len() == 1
            && is_start(function, value)
            && has_loop_before(function, id, readers)
        {
            Kind::Constant(var)
        } else {
            continue;
        };
        symptoms.push(Symptom { kind, at: statement.span });
    }
}

fn as_variable(syntax: &syntax::Function, expr: syntax::ExprId) -> Option<VarId> {
    if let Syntax::Var(var) = syntax.expressions[expr].kind { Some(var) } else { None }
}

/// Counts, totals and products start from these.
fn is_start(function: &Function, value: ExprId) -> bool {
    matches!(function.expressions[value].kind, ExprKind::Int(0 | 1) | ExprKind::Float(0.0 | 1.0))
}

/// Whether a loop starts soon after a statement, and before the last of some others.
fn has_loop_before(function: &Function, from: StmtId, later: &[StmtId]) -> bool {
    later.last().is_some_and(|last| (from.index()..last.index()).take(20).any(|it| is_loop(function, StmtId::new(it))))
}
