//! Turns linear recursion into a loop.
//!
//! Every call of the function to itself must be the last thing on its path, but for one addition or multiplication
//! of its result, which moves to an accumulator. Floating-point sums are thereby added in the opposite order.

use plansight_model::libc::{self, Effect};
use plansight_model::normal::{Block, ExprId, ExprKind, Label, StmtId, StmtKind, Storage, VarId};
use plansight_model::operator::BinaryOp;
use plansight_model::types::Type;

use super::builder::Builder;

/// A recursive call in tail position.
struct TailCall {
    call: StmtId,
    /// The `return` that follows it, if there is one.
    exit: Option<StmtId>,
    /// What is done to its result on the way out.
    pending: Option<(BinaryOp, ExprId)>,
}

pub fn into_loop(out: &mut Builder, mut body: Block) -> Block {
    let calls = out.function.statements.iter().filter(|it| is_recursive_call(out, &it.kind)).count();
    let mut tails = Vec::new();
    if calls > 0 {
        find_tail_calls(out, &body, true, &mut tails);
    }
    let mut operators = tails.iter().filter_map(|tail| Some(tail.pending?.0));
    let operator = operators.next();
    let reorders_safely = operator.is_none() || (operators.all(|it| Some(it) == operator) && only_computes(out));
    if calls == 0 || tails.len() < calls || !reorders_safely || needs_a_frame_each(out) {
        return body;
    }

    let place = out.function.statements[tails[0].call].span;
    (out.span, out.inlined) = (place, false);
    let accumulator = operator.map(|op| {
        let var = out.temporary(out.function.returns.clone());
        let (accumulator, identity) = (out.var(var, place), out.int((op == BinaryOp::Mul).into()));
        out.assign(accumulator, identity);
        (op, accumulator)
    });
    let mut whole = std::mem::take(&mut out.block);
    let label = out.label();
    rewrite(out, &mut body, &tails, accumulator, label);
    out.span = place;
    body.push(out.statement(StmtKind::Break(label)));
    whole.push(out.statement(StmtKind::Loop { label, head: Block::new(), body, tail: Block::new() }));
    whole
}

fn is_recursive_call(out: &Builder, kind: &StmtKind) -> bool {
    let function = &out.function;
    matches!(kind, StmtKind::Call { callee, arguments, .. }
        if function.callee_name(*callee) == Some(&function.name) && arguments.len() == function.parameters.len())
}

fn find_tail_calls(out: &Builder, block: &[StmtId], ends_function: bool, tails: &mut Vec<TailCall>) {
    for (index, &statement) in block.iter().enumerate() {
        let next = block.get(index + 1).copied();
        let is_last = next.map_or(ends_function, |next| matches!(out.kind(next), StmtKind::Return(None)));
        match out.kind(statement) {
            kind @ &StmtKind::Call { result, .. } if is_recursive_call(out, kind) => {
                let returned = next.and_then(|next| match *out.kind(next) {
                    StmtKind::Return(Some(value)) => pending_on(out, value, result?),
                    _ => None,
                });
                if is_last || returned.is_some() {
                    tails.push(TailCall { call: statement, exit: next, pending: returned.flatten() });
                }
            }
            kind @ (StmtKind::If { .. } | StmtKind::Scope { .. }) => {
                kind.blocks().for_each(|inner| find_tail_calls(out, inner, is_last, tails));
            }
            _ => {}
        }
    }
}

/// Reads `result`, `result + e` or `e * result`.
fn pending_on(out: &Builder, value: ExprId, result: VarId) -> Option<Option<(BinaryOp, ExprId)>> {
    let is_result = |expr| matches!(out.get(expr).kind, ExprKind::Var(var) if var == result);
    let is_free = |expr| {
        let mut free = true;
        out.function.walk(expr, &mut |inner, _| free &= !is_result(inner));
        free && out.function.returns.common(&out.get(expr).ty).is_float() == out.function.returns.is_float()
    };
    match out.get(value).kind {
        _ if is_result(value) => Some(None),
        ExprKind::Binary(op @ (BinaryOp::Add | BinaryOp::Mul), left, right)
            if out.function.returns.element().is_none() =>
        {
            let other = [(left, right), (right, left)].into_iter().find(|&(a, b)| is_result(a) && is_free(b))?.1;
            Some(Some((op, other)))
        }
        _ => None,
    }
}

/// Whether the function changes nothing outside itself, so that a pending operand can be evaluated before the call.
fn only_computes(out: &Builder) -> bool {
    let function = &out.function;
    function.statements.iter().all(|statement| match &statement.kind {
        StmtKind::Assign { target, .. } => matches!(out.get(*target).kind, ExprKind::Var(var)
            if !matches!(function.variables[var].storage, Storage::Global | Storage::Static)),
        StmtKind::Call { callee, .. } => function.callee_name(*callee).is_some_and(|name| {
            *name == function.name || matches!(libc::effect(name), Some(Effect::Pure | Effect::Prints | Effect::Ends))
        }),
        StmtKind::Opaque(_) => false,
        _ => true,
    })
}

/// Whether a call can hold the address of its caller's variables.
fn needs_a_frame_each(out: &Builder) -> bool {
    let function = &out.function;
    let is_local = |var: VarId| matches!(function.variables[var].storage, Storage::Local | Storage::Parameter);
    function.expressions.iter().any(|expr| match expr.kind {
        ExprKind::Var(var) => is_local(var) && matches!(expr.ty, Type::Array(..)),
        ExprKind::AddressOf(place) => matches!(out.get(place).kind, ExprKind::Var(var) if is_local(var)),
        _ => false,
    })
}

fn rewrite(
    out: &mut Builder,
    block: &mut Block,
    tails: &[TailCall],
    accumulator: Option<(BinaryOp, ExprId)>,
    label: Label,
) {
    for statement in std::mem::take(block) {
        out.span = out.function.statements[statement].span;
        if let Some(tail) = tails.iter().find(|tail| tail.call == statement) {
            if let Some(((op, accumulator), (_, operand))) = accumulator.zip(tail.pending) {
                let value = out.binary(op, accumulator, operand);
                out.assign(accumulator, value);
            }
            pass_arguments(out, statement);
            out.emit(StmtKind::Continue(label));
            block.append(&mut out.block);
        } else if tails.iter().all(|tail| tail.exit != Some(statement)) {
            if let (&StmtKind::Return(Some(value)), Some((op, accumulator))) = (out.kind(statement), accumulator) {
                out.function.statements[statement].kind = StmtKind::Return(Some(out.binary(op, accumulator, value)));
            }
            out.edit_blocks(statement, |out, inner| rewrite(out, inner, tails, accumulator, label));
            block.push(statement);
        }
    }
}

/// Assigns all parameters at once.
fn pass_arguments(out: &mut Builder, call: StmtId) {
    let StmtKind::Call { arguments, .. } = out.kind(call).clone() else { return };
    let mut changed = Vec::new();
    for (parameter, argument) in out.function.parameters.clone().into_iter().zip(arguments) {
        if !matches!(out.get(argument).kind, ExprKind::Var(var) if var == parameter) {
            changed.push((parameter, out.save(argument)));
        }
    }
    for (parameter, value) in changed {
        let target = out.var(parameter, out.get(value).span);
        out.assign(target, value);
    }
}
