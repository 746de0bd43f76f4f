//! Small questions about what one statement reads and writes, by variable.

use plansight_model::libc::{self, Effect};
use plansight_model::normal::{ExprId, ExprKind, Function, StmtId, StmtKind, VarId};
use plansight_model::operator::BinaryOp;

/// The variable that a place is part of, or is reached from.
pub(super) fn root(function: &Function, place: ExprId) -> Option<VarId> {
    match function.expressions[place].kind {
        ExprKind::Var(var) => Some(var),
        ExprKind::Deref(inner)
        | ExprKind::Field(inner, _)
        | ExprKind::AddressOf(inner)
        | ExprKind::Cast(inner)
        | ExprKind::Binary(BinaryOp::Add | BinaryOp::Sub, inner, _) => root(function, inner),
        _ => None,
    }
}

pub(super) fn as_variable(function: &Function, expr: ExprId) -> Option<VarId> {
    if let ExprKind::Var(var) = function.expressions[expr].kind { Some(var) } else { None }
}

pub(super) fn effect(function: &Function, id: StmtId) -> Option<Effect> {
    let StmtKind::Call { callee, .. } = function.statements[id].kind else { return None };
    libc::effect(function.callee_name(callee)?)
}

pub fn is_self_call(function: &Function, id: StmtId) -> bool {
    matches!(function.statements[id].kind, StmtKind::Call { callee, .. }
        if function.callee_name(callee) == Some(&function.name))
}

/// Whether it changes memory, as against a variable.
pub(super) fn stores(function: &Function, id: StmtId) -> bool {
    match function.statements[id].kind {
        StmtKind::Assign { target, .. } => as_variable(function, target).is_none(),
        _ => effect(function, id) == Some(Effect::WritesFirst),
    }
}

/// Visits the variables that a statement gives a value to, or may: those whose address it passes to a call.
pub(super) fn assigned(function: &Function, id: StmtId, visit: &mut impl FnMut(VarId)) {
    match &function.statements[id].kind {
        StmtKind::Assign { target, .. } => as_variable(function, *target).into_iter().for_each(visit),
        StmtKind::Clear(var) => visit(*var),
        StmtKind::Opaque(vars) => vars.iter().copied().for_each(visit),
        StmtKind::Call { result, arguments, .. } => {
            let addressed = arguments.iter().filter_map(|&argument| match function.expressions[argument].kind {
                ExprKind::AddressOf(place) => as_variable(function, place),
                _ => None,
            });
            addressed.chain(*result).for_each(visit);
        }
        _ => {}
    }
}

/// Visits the variables in a statement's own expressions, but for one that is only assigned.
pub(super) fn read(function: &Function, id: StmtId, visit: &mut impl FnMut(VarId)) {
    let kind = &function.statements[id].kind;
    let skipped = matches!(*kind, StmtKind::Assign { target, .. } if as_variable(function, target).is_some());
    for root in kind.expressions().skip(skipped.into()) {
        function.walk(root, &mut |_, expr| {
            if let ExprKind::Var(var) = expr.kind {
                visit(var);
            }
        });
    }
}

/// A few variables. Regions are small, so a scan beats a hash.
#[derive(Clone, Default)]
pub(super) struct Variables(smallvec::SmallVec<[VarId; 16]>);

impl Variables {
    pub fn has(&self, var: VarId) -> bool {
        self.0.contains(&var)
    }

    pub fn add(&mut self, var: VarId) {
        if !self.has(var) {
            self.0.push(var);
        }
    }

    pub fn add_all(&mut self, others: &Self) {
        others.iter().for_each(|var| self.add(var));
    }

    pub fn meets(&self, others: &Self) -> bool {
        others.iter().any(|var| self.has(var))
    }

    pub fn iter(&self) -> impl Iterator<Item = VarId> {
        self.0.iter().copied()
    }
}

/// What a statement and all that it contains do.
#[derive(Default)]
pub(super) struct Footprint {
    pub read: Variables,
    pub assigned: Variables,
    /// The variables that it stores through.
    pub stored: Variables,
}

impl Footprint {
    pub fn of(function: &Function, statements: impl IntoIterator<Item = StmtId>) -> Self {
        let mut footprint = Self::default();
        for id in statements {
            read(function, id, &mut |var| footprint.read.add(var));
            assigned(function, id, &mut |var| footprint.assigned.add(var));
            if let StmtKind::Assign { target, .. } = function.statements[id].kind
                && stores(function, id)
            {
                root(function, target).into_iter().for_each(|var| footprint.stored.add(var));
            }
        }
        footprint
    }
}
