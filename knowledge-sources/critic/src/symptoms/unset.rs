//! Variables that are never started. A run shows this only where a test or an address depends on one.

use plansight_model::normal::{ExprId, ExprKind, StmtId, StmtKind, Storage};
use plansight_model::syntax::ExprKind as Syntax;

use super::waste::has_hidden_use;
use super::{Kind, Symptom};
use crate::version::Version;

#[derive(Clone, Default)]
struct Usage {
    reads: Vec<StmtId>,
    /// The assignments that need not read it.
    starts: Vec<StmtId>,
    /// Code that cannot be followed may set it.
    escapes: bool,
}

pub(super) fn add(version: Version, symptoms: &mut Vec<Symptom>) {
    let (function, expressions) = (version.function, &version.function.expressions);
    let mut usages = vec![Usage::default(); function.variables.len()];
    let variable = |id: ExprId| if let ExprKind::Var(var) = expressions[id].kind { Some(var.index()) } else { None };
    for (id, statement) in function.statements.iter_enumerated() {
        let target = if let StmtKind::Assign { target, .. } = statement.kind { variable(target) } else { None };
        for root in statement.kind.expressions().skip(target.is_some().into()) {
            function.walk(root, &mut |_, expr| match expr.kind {
                ExprKind::Var(var) => usages[var.index()].reads.push(id),
                ExprKind::AddressOf(place) => variable(place).into_iter().for_each(|it| usages[it].escapes = true),
                _ => {}
            });
        }
        let escaping: Vec<_> = match &statement.kind {
            // A call may be a macro, which can set a variable that it is given.
            StmtKind::Call { result, arguments, .. } => {
                arguments.iter().filter_map(|&it| variable(it)).chain(result.map(|it| it.index())).collect()
            }
            StmtKind::Opaque(all) => all.iter().map(|it| it.index()).collect(),
            StmtKind::Clear(var) => vec![var.index()],
            _ => Vec::new(),
        };
        escaping.into_iter().for_each(|it| usages[it].escapes = true);
        let chooses = statement.kind.expressions().any(|it| matches!(expressions[it].kind, ExprKind::Select(..)));
        if let Some(usage) = target.map(|it| &mut usages[it]).filter(|it| chooses || it.reads.last() != Some(&id)) {
            usage.starts.push(id);
        }
    }
    let syntax = version.syntax();
    for ((var, variable), usage) in syntax.variables.iter_enumerated().zip(&usages) {
        let is_number = variable.ty.is_integer() || variable.ty.is_float();
        let at = match usage.starts[..] {
            _ if usage.escapes || variable.storage != Storage::Local || !is_number => None,
            [] => usage.reads.first().copied(),
            [only] => Some(only).filter(|&it| is_lone_flag(version, it, &usage.reads)),
            _ => None,
        };
        let mentions =
            || syntax.expressions.iter().filter(|it| matches!(it.kind, Syntax::Var(it) if it == var)).count();
        if let Some(at) = at.filter(|_| !has_hidden_use(version, var, mentions())) {
            symptoms.push(Symptom { kind: Kind::Unset(var), at: function.statements[at].span });
        }
    }
}

/// A loop sets a constant on some condition, and code after the loop reads it.
fn is_lone_flag(version: Version, id: StmtId, reads: &[StmtId]) -> bool {
    let (function, statement) = (version.function, &version.function.statements[id]);
    let is_read_after = |the_loop: StmtId| reads.iter().all(|&it| it >= function.statements[the_loop].end);
    matches!(statement.kind, StmtKind::Assign { value, .. } if matches!(function.expressions[value].kind, ExprKind::Int(_)))
        && statement.parent.is_some_and(|it| matches!(function.statements[it].kind, StmtKind::If { .. }))
        && !reads.is_empty()
        && function.ancestors(id).find(|&it| function.is_loop(it)).is_some_and(is_read_after)
}
