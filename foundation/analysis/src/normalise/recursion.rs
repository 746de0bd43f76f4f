//! Turns linear recursion into a loop.
//!
//! Every call of the function to itself must be the last thing on its path, but for a multiplication and an
//! addition of its result, which move to accumulators.
//! Floating-point sums are thereby added in the opposite order.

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
    pending: Pending,
}

/// What is done to a call's result on the way out: `offset + scale * result`. The same, as variables, is what all the
/// calls so far have left to do.
#[derive(Clone, Copy, Default)]
struct Pending {
    offset: Option<ExprId>,
    scale: Option<ExprId>,
}

impl Pending {
    fn apply(self, out: &mut Builder, value: ExprId) -> ExprId {
        let scaled = self.scale.map_or(value, |scale| out.binary(BinaryOp::Mul, scale, value));
        self.offset.map_or(scaled, |offset| out.binary(BinaryOp::Add, offset, scaled))
    }
}

pub fn into_loop(out: &mut Builder, mut body: Block) -> Block {
    let calls = out.function.statements.iter().filter(|it| is_recursive_call(out, &it.kind)).count();
    let mut tails = Vec::new();
    if calls > 0 {
        find_tail_calls(out, &body, true, &mut tails);
    }
    let adds = tails.iter().any(|tail| tail.pending.offset.is_some());
    let scales = tails.iter().any(|tail| tail.pending.scale.is_some());
    if calls == 0 || tails.len() < calls || ((adds || scales) && !only_computes(out)) || needs_a_frame_each(out) {
        return body;
    }

    let place = out.function.statements[tails[0].call].span;
    (out.span, out.inlined) = (place, false);
    let mut start = |identity| {
        let var = out.temporary(out.function.returns.clone());
        let (accumulator, identity) = (out.var(var, place), out.int(identity));
        out.assign(accumulator, identity);
        accumulator
    };
    let total = Pending { offset: adds.then(|| start(0)), scale: scales.then(|| start(1)) };
    let mut whole = std::mem::take(&mut out.block);
    let label = out.label();
    rewrite(out, &mut body, &tails, total, label);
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
                    tails.push(TailCall { call: statement, exit: next, pending: returned.unwrap_or_default() });
                }
            }
            kind @ (StmtKind::If { .. } | StmtKind::Scope { .. }) => {
                kind.blocks().for_each(|inner| find_tail_calls(out, inner, is_last, tails));
            }
            _ => {}
        }
    }
}

/// Reads `result`, `e * result`, and either of them plus `e`.
fn pending_on(out: &Builder, value: ExprId, result: VarId) -> Option<Pending> {
    let (function, returns) = (&out.function, &out.function.returns);
    let is_result = |expr| matches!(out.get(expr).kind, ExprKind::Var(var) if var == result);
    let is_free = |expr| {
        let mut free = true;
        function.walk(expr, &mut |inner, _| free &= !is_result(inner));
        free && returns.element().is_none() && returns.common(&out.get(expr).ty).is_float() == returns.is_float()
    };
    // The operand that holds the result, and the other.
    let split = |expr, wanted| match out.get(expr).kind {
        ExprKind::Binary(op, left, right) if op == wanted && is_free(right) => (left, Some(right)),
        ExprKind::Binary(op, left, right) if op == wanted && is_free(left) => (right, Some(left)),
        _ => (expr, None),
    };
    let (scaled, offset) = split(value, BinaryOp::Add);
    let (bare, scale) = split(scaled, BinaryOp::Mul);
    is_result(bare).then_some(Pending { offset, scale })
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

fn rewrite(out: &mut Builder, block: &mut Block, tails: &[TailCall], total: Pending, label: Label) {
    for statement in std::mem::take(block) {
        out.span = out.function.statements[statement].span;
        if let Some(tail) = tails.iter().find(|tail| tail.call == statement) {
            if let Some((accumulator, offset)) = total.offset.zip(tail.pending.offset) {
                let value = total.apply(out, offset);
                out.assign(accumulator, value);
            }
            if let Some((accumulator, scale)) = total.scale.zip(tail.pending.scale) {
                let value = out.binary(BinaryOp::Mul, accumulator, scale);
                out.assign(accumulator, value);
            }
            pass_arguments(out, statement);
            out.emit(StmtKind::Continue(label));
            block.append(&mut out.block);
        } else if tails.iter().all(|tail| tail.exit != Some(statement)) {
            if let StmtKind::Return(Some(value)) = *out.kind(statement) {
                out.function.statements[statement].kind = StmtKind::Return(Some(total.apply(out, value)));
            }
            out.edit_blocks(statement, |out, inner| rewrite(out, inner, tails, total, label));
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
