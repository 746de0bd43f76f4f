//! Gives a loop that was written without a test the test that it has in effect.

use plansight_model::normal::{Block, StmtId, StmtKind};

use super::builder::Builder;

/// Makes `while (c) body` of `for (;;) { if (!c) break; body }` and of `again: if (c) { body; goto again; }`.
pub fn find_tests(out: &mut Builder) {
    for id in out.function.statements.indices() {
        let StmtKind::Loop { label, head, body, tail } = out.kind(id) else { continue };
        let (Some(&first), true) = (body.first(), head.is_empty()) else { continue };
        let StmtKind::If { condition, then, otherwise } = out.kind(first) else { continue };
        let leaves =
            |block: &[StmtId]| matches!(block, &[only] if matches!(out.kind(only), StmtKind::Break(to) if to == label));
        let repeats = then.last().is_some_and(|&it| matches!(out.kind(it), StmtKind::Continue(to) if to == label));
        let (label, condition, tail) = (*label, *condition, tail.clone());
        let body: Block = if otherwise.is_empty() && leaves(then) {
            body[1..].to_vec()
        } else if otherwise.is_empty() && repeats && leaves(&body[1..]) {
            let (exit, inner) = (body[1], then[..then.len() - 1].to_vec());
            let condition = out.not(condition);
            out.function.statements[exit].span = out.function.statements[first].span;
            out.function.statements[first].kind = StmtKind::If { condition, then: vec![exit], otherwise: Block::new() };
            inner
        } else {
            continue;
        };
        out.function.statements[id].kind = StmtKind::Loop { label, head: vec![first], body, tail };
    }
}
