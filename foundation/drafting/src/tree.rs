//! Walks over syntax trees.

use plansight_model::Name;
use plansight_model::libc::{self, Effect};
use plansight_model::operator::UnaryOp;
use plansight_model::syntax::{ExprId, ExprKind, Function, StmtId, StmtKind, VarId};

/// The statements directly inside one.
pub fn children(function: &Function, id: StmtId) -> Vec<StmtId> {
    function.statements[id].kind.children()
}

/// Some statements and all that they contain, in the order in which they first run.
pub fn statements(function: &Function, roots: &[StmtId]) -> Vec<StmtId> {
    let (mut all, mut pending) = (Vec::new(), roots.iter().rev().copied().collect::<Vec<_>>());
    while let Some(id) = pending.pop() {
        let mut inside = children(function, id);
        // A `for` starts with its first clause.
        if let StmtKind::For { init: Some(_), .. } = function.statements[id].kind {
            all.extend(statements(function, &[inside.remove(0)]));
        }
        all.push(id);
        pending.extend(inside.into_iter().rev());
    }
    all
}

/// What has always just run when a statement is reached, the nearest first: the earlier statements of its block, and
/// of the blocks around the conditionals that it is in.
pub fn leading_to(function: &Function, mut inner: StmtId) -> Vec<StmtId> {
    let mut before = Vec::new();
    for outer in statements(function, &[function.body]).into_iter().rev() {
        let inside = children(function, outer);
        let Some(at) = inside.iter().position(|&it| it == inner) else { continue };
        match function.statements[outer].kind {
            StmtKind::Block(_) => before.extend(inside[..at].iter().rev()),
            StmtKind::If { .. } => {}
            _ => break,
        }
        inner = outer;
    }
    before
}

/// A statement's own expressions.
pub fn roots(function: &Function, id: StmtId) -> Vec<ExprId> {
    match function.statements[id].kind {
        StmtKind::Declare(ref variables) => variables.iter().filter_map(|it| it.1).collect(),
        StmtKind::For { condition, step, .. } => condition.into_iter().chain(step).collect(),
        StmtKind::Case { value, last, .. } => value.into_iter().chain(last).collect(),
        StmtKind::Return(value) => value.into_iter().collect(),
        StmtKind::Expr(expr)
        | StmtKind::If { condition: expr, .. }
        | StmtKind::While { condition: expr, .. }
        | StmtKind::DoWhile { condition: expr, .. }
        | StmtKind::MacroLoop { call: expr, .. }
        | StmtKind::Switch { value: expr, .. } => vec![expr],
        _ => Vec::new(),
    }
}

/// In the order in which they are worked out.
pub fn operands(function: &Function, id: ExprId) -> Vec<ExprId> {
    match function.expressions[id].kind {
        ExprKind::Unary(_, a)
        | ExprKind::Step { target: a, .. }
        | ExprKind::Deref(a)
        | ExprKind::AddressOf(a)
        | ExprKind::Cast(a) => vec![a],
        ExprKind::Binary(_, a, b) | ExprKind::Index(a, b) | ExprKind::Comma(a, b) => vec![a, b],
        ExprKind::Member { .. } => member(function, id).into_iter().map(|it| it.0).collect(),
        ExprKind::Assign { target, value, .. } => vec![value, target],
        ExprKind::Call { callee, ref arguments } => arguments.iter().copied().chain([callee]).collect(),
        ExprKind::Select { condition, then, otherwise } => {
            [condition].into_iter().chain(then).chain([otherwise]).collect()
        }
        ExprKind::List(ref items) => items.iter().map(|it| it.1).collect(),
        _ => Vec::new(),
    }
}

/// Some expressions and all that they contain, each before its operands.
pub fn expressions(function: &Function, roots: impl IntoIterator<Item = ExprId>) -> Vec<ExprId> {
    let (mut all, mut pending) = (Vec::new(), roots.into_iter().collect::<Vec<_>>());
    pending.reverse();
    while let Some(id) = pending.pop() {
        all.push(id);
        pending.extend(operands(function, id).into_iter().rev());
    }
    all
}

/// Every expression of some statements and of those inside them.
pub fn expressions_in(function: &Function, within: &[StmtId]) -> Vec<ExprId> {
    expressions(function, statements(function, within).into_iter().flat_map(|it| roots(function, it)))
}

/// The place that an expression may change.
pub fn target(function: &Function, id: ExprId) -> Option<ExprId> {
    match function.expressions[id].kind {
        ExprKind::Assign { target, .. } | ExprKind::Step { target, .. } | ExprKind::AddressOf(target) => Some(target),
        _ => None,
    }
}

pub fn has_effects(function: &Function, id: ExprId) -> bool {
    expressions(function, [id]).into_iter().any(|it| match function.expressions[it].kind {
        ExprKind::Call { .. } => callee(function, it).and_then(|name| libc::effect(name)) != Some(Effect::Pure),
        ExprKind::Assign { .. } | ExprKind::Step { .. } => true,
        _ => false,
    })
}

/// The record and the field of a member, and whether it goes through a pointer. Macros write `s.f` as `(&s)->f`.
pub fn member(function: &Function, id: ExprId) -> Option<(ExprId, &Name, bool)> {
    let ExprKind::Member { base, ref field, arrow } = function.expressions[id].kind else { return None };
    Some(match function.expressions[base].kind {
        ExprKind::AddressOf(record) if arrow => (record, field, false),
        _ => (base, field, arrow),
    })
}

pub fn is_constant(function: &Function, id: ExprId) -> bool {
    match function.expressions[id].kind {
        ExprKind::Int(_) | ExprKind::Float(_) | ExprKind::SizeOf(_) => true,
        ExprKind::Unary(..) | ExprKind::Binary(..) | ExprKind::Cast(_) => {
            operands(function, id).into_iter().all(|it| is_constant(function, it))
        }
        _ => false,
    }
}

/// The value of a whole number, with its casts and its sign.
pub fn integer(function: &Function, id: ExprId) -> Option<i64> {
    match function.expressions[id].kind {
        ExprKind::Int(value) => Some(value),
        ExprKind::Cast(inner) => integer(function, inner),
        ExprKind::Unary(UnaryOp::Negate, inner) => integer(function, inner)?.checked_neg(),
        _ => None,
    }
}

/// A statement that can repeat, which `do ... while (0)` cannot.
pub fn is_loop(function: &Function, id: StmtId) -> bool {
    match function.statements[id].kind {
        StmtKind::While { condition, .. } | StmtKind::DoWhile { condition, .. } => {
            integer(function, condition) != Some(0)
        }
        StmtKind::For { .. } | StmtKind::MacroLoop { .. } => true,
        _ => false,
    }
}

/// The name of the function that an expression calls.
pub fn callee(function: &Function, id: ExprId) -> Option<&Name> {
    let ExprKind::Call { callee, .. } = function.expressions[id].kind else { return None };
    if let ExprKind::Function(name) = &function.expressions[callee].kind { Some(name) } else { None }
}

/// The variables that a statement declares with a value or assigns, each with that value.
pub fn given(function: &Function, id: StmtId) -> Vec<(VarId, ExprId)> {
    let assignment = |id: ExprId| {
        let ExprKind::Assign { op: None, target, value } = function.expressions[id].kind else { return None };
        if let ExprKind::Var(var) = function.expressions[target].kind { Some((var, value)) } else { None }
    };
    match &function.statements[id].kind {
        StmtKind::Declare(variables) => variables.iter().filter_map(|&(var, value)| Some((var, value?))).collect(),
        &StmtKind::Expr(expr) => assignment(expr).into_iter().collect(),
        _ => Vec::new(),
    }
}
