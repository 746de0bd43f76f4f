//! The statements of an excerpt that are no part of its job.

use plansight_model::syntax::{ExprId, ExprKind, Function, StmtId, StmtKind, VarId};
use plansight_model::words::says;
use rustc_hash::FxHashSet;

use crate::liberties::is_stop;
use crate::tree::{self, has_effects};
use crate::{Excerpt, Liberty, Manner};

/// What the focus does not need, assertions and, in a general draft, logging and the calls that a loop makes on its
/// way out.
pub fn dropped(excerpt: &Excerpt, manner: Manner) -> FxHashSet<StmtId> {
    let function = excerpt.function();
    let called = |id: StmtId| match function.statements[id].kind {
        StmtKind::Expr(expr) => tree::callee(function, expr),
        _ => None,
    };
    let mut dropped = excerpt.focus.map(|focus| beside(excerpt, focus)).unwrap_or_default();
    let all = tree::statements(function, &excerpt.statements);
    // A `break` there ends the case, and not the loop.
    let switches: Vec<_> =
        all.iter().copied().filter(|&it| matches!(function.statements[it].kind, StmtKind::Switch { .. })).collect();
    let cases = FxHashSet::from_iter(tree::statements(function, &switches));
    for id in all {
        let statement = &function.statements[id];
        // A macro's name is only in the text.
        let text = &excerpt.file.bytes[statement.span.range()];
        let written = &text[..text.iter().position(|it| !it.is_ascii_alphanumeric() && *it != b'_').unwrap_or(0)];
        let is_call = text[written.len()..].trim_ascii_start().starts_with(b"(");
        let is_aside = says(written, &["assert"]) || manner.holes && says(written, &["log", "debug", "trace", "dbg"]);
        let is_idle = matches!(statement.kind, StmtKind::Expr(expr) if !has_effects(function, expr));
        let is_spare = manner.takes(Liberty::Stops) && is_stop(function, id) && !cases.contains(&id);
        if is_idle || (is_spare || is_call && is_aside) && !excerpt.statements.contains(&id) {
            dropped.extend(tree::statements(function, &[id]));
        }
        if let StmtKind::Block(inside) = &statement.kind
            && let Some((&last, earlier)) = inside.split_last()
            && matches!(function.statements[last].kind, StmtKind::Break | StmtKind::Return(_) | StmtKind::Goto(_))
            && manner.holes
            && excerpt.anchor().is_some()
            && !cases.contains(&id)
        {
            dropped.extend(earlier.iter().filter(|&&it| called(it).is_some()));
        }
    }
    dropped
}

/// The variable that a place is in, or is reached through.
fn holder(function: &Function, place: ExprId) -> Option<VarId> {
    match function.expressions[place].kind {
        ExprKind::Var(var) => Some(var),
        _ => holder(function, *tree::operands(function, place).first()?),
    }
}

/// What is outside the backward slice of one statement. Jumps are in every slice.
fn beside(excerpt: &Excerpt, focus: StmtId) -> FxHashSet<StmtId> {
    let function = excerpt.function();
    let all = tree::statements(function, &excerpt.statements);
    let own = |id: StmtId| tree::expressions(function, tree::roots(function, id));
    let mut kept = FxHashSet::from_iter(tree::statements(function, &[focus]));
    loop {
        let read = kept.iter().flat_map(|&it| own(it)).filter_map(|it| match function.expressions[it].kind {
            ExprKind::Var(var) => Some(var),
            _ => None,
        });
        let read: FxHashSet<_> = read.collect();
        let is_needed = |&id: &StmtId| {
            let mut changed = own(id).into_iter().filter_map(|it| holder(function, tree::target(function, it)?));
            match &function.statements[id].kind {
                StmtKind::Break | StmtKind::Continue | StmtKind::Return(_) | StmtKind::Goto(_) => true,
                StmtKind::Declare(variables) if variables.iter().any(|it| read.contains(&it.0)) => true,
                _ => {
                    changed.any(|it| read.contains(&it))
                        || tree::children(function, id).iter().any(|it| kept.contains(it))
                }
            }
        };
        let more: Vec<_> = all.iter().copied().filter(|it| !kept.contains(it)).filter(is_needed).collect();
        if more.is_empty() {
            return all.into_iter().filter(|it| !kept.contains(it)).collect();
        }
        kept.extend(more);
    }
}
