//! Walks over the syntax tree, and changes to it.

use plansight_model::source::Span;
use plansight_model::syntax::{Expr, ExprId, ExprKind, Function, Stmt, StmtId, StmtKind, VarId};
use plansight_model::types::Type;

use super::Place;

/// An expression that can be edited.
#[derive(Clone, Copy)]
pub(super) struct Site {
    pub id: ExprId,
    pub parent: Option<ExprId>,
    pub place: Place,
    /// The variable whose new value it is part of, or that it is.
    pub sets: Option<VarId>,
}

pub(crate) fn operands(kind: &ExprKind) -> Vec<ExprId> {
    match *kind {
        ExprKind::Unary(_, a) | ExprKind::Deref(a) | ExprKind::AddressOf(a) | ExprKind::Cast(a) => vec![a],
        ExprKind::Step { target: a, .. } | ExprKind::Member { base: a, .. } => vec![a],
        ExprKind::Binary(_, a, b) | ExprKind::Index(a, b) | ExprKind::Comma(a, b) => vec![a, b],
        ExprKind::Assign { target, value, .. } => vec![target, value],
        ExprKind::Call { ref arguments, .. } => arguments.clone(),
        ExprKind::Select { condition, then, otherwise } => {
            [condition].into_iter().chain(then).chain([otherwise]).collect()
        }
        _ => Vec::new(),
    }
}

pub(crate) fn as_variable(syntax: &Function, expr: ExprId) -> Option<VarId> {
    if let ExprKind::Var(var) = syntax.expressions[expr].kind { Some(var) } else { None }
}

pub(super) fn is_loop(kind: &StmtKind) -> bool {
    matches!(kind, StmtKind::For { .. } | StmtKind::While { .. } | StmtKind::DoWhile { .. })
}

pub(crate) fn overlaps(spans: &[Span], other: Span) -> bool {
    spans.iter().any(|it| it.start < other.end && other.start < it.end)
}

/// The expressions in some spans. One that a macro repeats is listed once.
pub(super) fn sites(function: &Function, spans: &[Span]) -> Vec<Site> {
    let mut sites: Vec<Site> = Vec::new();
    let mut statements = vec![(function.body, Place::Start)];
    while let Some((id, place)) = statements.pop() {
        let Stmt { kind, span, .. } = &function.statements[id];
        if !overlaps(spans, *span) {
            continue;
        }
        let roots = match *kind {
            StmtKind::Expr(root) | StmtKind::Return(Some(root)) => vec![(root, place)],
            StmtKind::Declare(ref all) => all.iter().filter_map(|it| Some((it.1?, place))).collect(),
            StmtKind::If { condition, .. } => vec![(condition, Place::Test)],
            StmtKind::While { condition, .. } | StmtKind::DoWhile { condition, .. } => {
                vec![(condition, Place::LoopTest)]
            }
            StmtKind::For { condition, step, .. } => {
                condition.map(|it| (it, Place::LoopTest)).into_iter().chain(step.map(|it| (it, Place::Work))).collect()
            }
            _ => Vec::new(),
        };
        let declared = |root| match kind {
            StmtKind::Declare(all) => all.iter().find(|it| it.1 == Some(root)).map(|it| it.0),
            _ => None,
        };
        let mut pending: Vec<_> =
            roots.into_iter().rev().map(|(id, place)| Site { id, parent: None, place, sets: declared(id) }).collect();
        while let Some(mut site) = pending.pop() {
            let expr = &function.expressions[site.id];
            if let ExprKind::Assign { target, .. } | ExprKind::Step { target, .. } = expr.kind {
                site.sets = as_variable(function, target);
            }
            if spans.iter().any(|it| it.contains(expr.span))
                && sites.iter().all(|it| !is_same(&function.expressions[it.id], expr))
            {
                sites.push(site);
            }
            pending.extend(operands(&expr.kind).into_iter().rev().map(|id| Site { id, parent: Some(site.id), ..site }));
        }
        let place_of = |child| match *kind {
            StmtKind::For { init, .. } if init == Some(child) => Place::Start,
            _ => {
                if is_loop(kind) {
                    Place::Work
                } else {
                    place
                }
            }
        };
        statements.extend(kind.children().into_iter().rev().map(|child| (child, place_of(child))));
    }
    sites
}

fn is_same(a: &Expr, b: &Expr) -> bool {
    a.span == b.span && std::mem::discriminant(&a.kind) == std::mem::discriminant(&b.kind)
}

/// Changes an expression, and every copy of it that a macro made.
pub(super) fn rewrite(function: &mut Function, id: ExprId, change: impl Fn(&mut Function, Expr) -> Expr) {
    let model = function.expressions[id].clone();
    for copy in function.expressions.indices() {
        if is_same(&function.expressions[copy], &model) {
            function.expressions[copy] = change(function, function.expressions[copy].clone());
        }
    }
}

pub(super) fn add(function: &mut Function, kind: ExprKind, ty: Type, span: Span) -> ExprId {
    function.expressions.push(Expr { kind, ty, span })
}

/// Puts a new statement before one.
pub(super) fn insert_before(function: &mut Function, id: StmtId, kind: StmtKind) {
    let old = function.statements[id].clone();
    let span = Span { end: old.span.start + 1, ..old.span };
    let both = vec![function.statements.push(Stmt { kind, span, header: span }), function.statements.push(old)];
    function.statements[id].kind = StmtKind::Block(both);
}
