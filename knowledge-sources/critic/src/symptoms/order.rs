//! Two statements on linked nodes, of which the first spoils what the second needs.

use plansight_model::libc::{self, Effect};
use plansight_model::syntax::{ExprId, ExprKind, Function, StmtId, StmtKind, VarId};

use super::{Kind, Symptom};
use crate::edits::as_variable;
use crate::version::Version;

pub(super) fn add(version: Version, symptoms: &mut Vec<Symptom>) {
    let syntax = version.syntax();
    for block in &syntax.statements {
        let StmtKind::Block(ref inner) = block.kind else { continue };
        for pair in inner.windows(2) {
            let (StmtKind::Expr(first), Some((target, value))) =
                (&syntax.statements[pair[0]].kind, copy(syntax, pair[1]))
            else {
                continue;
            };
            let text = |id: ExprId| version.bytes(syntax.expressions[id].span);
            let kind = match syntax.expressions[*first].kind {
                ExprKind::Call { callee, ref arguments } => {
                    let frees = matches!(&syntax.expressions[callee].kind, ExprKind::Function(name) if libc::effect(name) == Some(Effect::Frees));
                    let freed = arguments.first().and_then(|&it| as_variable(syntax, it));
                    (frees && freed.is_some() && freed == owner(syntax, value)).then_some(Kind::Released)
                }
                ExprKind::Assign { op: None, target: link, value: node } => {
                    let node = as_variable(syntax, node);
                    let is_own =
                        node.is_some() && node == target.and_then(|it| owner(syntax, it)) && text(link) == text(value);
                    (is_own && !is_tested(version, link)).then_some(Kind::SelfLink)
                }
                _ => None,
            };
            symptoms.extend(kind.map(|kind| Symptom { kind, at: syntax.statements[pair[1]].span }));
        }
    }
}

/// What a statement assigns or declares, and the value that it gives.
fn copy(syntax: &Function, id: StmtId) -> Option<(Option<ExprId>, ExprId)> {
    match syntax.statements[id].kind {
        StmtKind::Declare(ref all) => Some((None, all.first()?.1?)),
        StmtKind::Expr(root) => match syntax.expressions[root].kind {
            ExprKind::Assign { op: None, target, value } => Some((Some(target), value)),
            _ => None,
        },
        _ => None,
    }
}

/// The `p` of `p->field`.
fn owner(syntax: &Function, id: ExprId) -> Option<VarId> {
    let ExprKind::Member { base, arrow: true, .. } = syntax.expressions[id].kind else { return None };
    as_variable(syntax, base)
}

/// The first node of a ring does link to itself, once a test has found that there is no other.
fn is_tested(version: Version, link: ExprId) -> bool {
    let (syntax, span) = (version.syntax(), version.syntax().expressions[link].span);
    let is_in = |header| memchr::memmem::find(version.bytes(header), version.bytes(span)).is_some();
    syntax
        .statements
        .iter()
        .any(|it| matches!(it.kind, StmtKind::If { .. }) && it.span.contains(span) && is_in(it.header))
}
