//! Edits of an operator that change which operands it takes: `a * b + c` for `a + b + c`.

use plansight_model::operator::BinaryOp::{self, *};
use plansight_model::syntax::{ExprId, ExprKind, Function};

use super::tokens::{is_bare, symbol};
use super::tree::{self, Site};
use super::{Edit, Manner};
use crate::version::Version;

/// A longer run of arithmetic is not edited in this way.
const MOST_OPERATORS: usize = 16;

fn arithmetic(syntax: &Function, id: ExprId) -> Option<(BinaryOp, ExprId, ExprId)> {
    match syntax.expressions[id].kind {
        ExprKind::Binary(op @ (Add | Sub | Mul | Div | Rem), left, right) => Some((op, left, right)),
        _ => None,
    }
}

pub(super) fn edit(version: Version, site: Site, new: BinaryOp) -> Option<Edit> {
    let syntax = version.syntax();
    let (old, left, right) = arithmetic(syntax, site.id)?;
    let at = symbol(version, syntax.expressions[left].span.end, syntax.expressions[right].span.start, old.symbol())?;
    let outer = |&inner: &ExprId| {
        let holds = |id: &ExprId| arithmetic(syntax, *id).is_some_and(|it| it.1 == inner || it.2 == inner);
        syntax.expressions.indices().find(holds).filter(|_| is_bare(version, inner))
    };
    let top = std::iter::successors(Some(site.id), outer).take(MOST_OPERATORS + 1).last()?;
    let mut run = Vec::new();
    flatten(version, top, Add, &|id, op| if id == site.id { new } else { op }, &mut run);
    let is_float = |it: &(BinaryOp, ExprId)| syntax.expressions[it.1].ty.is_float();
    let is_scaled_pointer =
        run.windows(2).any(|it| it[1].0 > Sub && it.iter().any(|it| syntax.expressions[it.1].ty.element().is_some()));
    if run.len() > MOST_OPERATORS || is_scaled_pointer || new == Rem && run.iter().any(is_float) {
        return None;
    }
    let edit =
        Edit::new(Manner::Operator(Some(old), Some(new)), site.place, at, new.symbol().into(), move |function| {
            let terms: Vec<_> = run.chunk_by(|_, next| next.0 > Sub).map(|factors| join(function, factors)).collect();
            let whole = join(function, &terms).1;
            function.expressions[top].kind = function.expressions[whole].kind.clone();
        });
    Some(Edit { sets: [site.sets, None], ..edit })
}

/// The operands of a run with no parentheses, each with the operator before it.
fn flatten(
    version: Version,
    id: ExprId,
    before: BinaryOp,
    edited: &impl Fn(ExprId, BinaryOp) -> BinaryOp,
    run: &mut Vec<(BinaryOp, ExprId)>,
) {
    let Some((op, left, right)) = arithmetic(version.syntax(), id) else { return run.push((before, id)) };
    for (before, operand) in [(before, left), (edited(id, op), right)] {
        if is_bare(version, operand) {
            flatten(version, operand, before, edited, run);
        } else {
            run.push((before, operand));
        }
    }
}

fn join(function: &mut Function, run: &[(BinaryOp, ExprId)]) -> (BinaryOp, ExprId) {
    let whole = run[1..].iter().fold(run[0].1, |left, &(op, right)| {
        let [a, b] = [left, right].map(|it| &function.expressions[it]);
        let ty = match (a.ty.element(), b.ty.element()) {
            (Some(element), None) | (None, Some(element)) => element.clone().pointer_to(),
            (Some(_), Some(_)) => plansight_model::types::Type::LONG,
            (None, None) => a.ty.common(&b.ty),
        };
        let span = a.span.join(b.span);
        tree::add(function, ExprKind::Binary(op, left, right), ty, span)
    });
    (run[0].0, whole)
}
