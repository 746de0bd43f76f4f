//! Which of a function's loops are explained.

use plansight_model::normal::StmtId;
use plansight_model::source::Span;
use plansight_model::syntax::{self, ExprKind, StmtKind};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Finished;

pub(super) struct Tally {
    pub total: usize,
    /// The first line of each.
    pub unexplained: Vec<u32>,
}

/// Counts the loops that the source spells out, so that neither a helper's loop nor a recursion moves the share.
pub(super) fn tally(finished: Finished) -> Tally {
    let Finished { function, library, reported, .. } = finished;
    let telling = reported.iter().filter(|found| !library.plans[found.plan()].header.trivial);
    let explained: FxHashSet<StmtId> = telling
        .flat_map(|found| found.instance.statements.iter().copied())
        .filter(|&statement| function.is_loop(statement) && !function.statements[statement].inlined)
        .collect();

    // The loops of one macro share a span, so each explained loop vouches for one source loop only.
    let mut vouchers = FxHashMap::<Span, usize>::default();
    explained.iter().for_each(|&statement| *vouchers.entry(function.statements[statement].span).or_default() += 1);

    let mut tally = Tally { total: 0, unexplained: Vec::new() };
    for statement in finished.syntax.statements.iter().filter(|it| repeats(finished.syntax, &it.kind)) {
        tally.total += 1;
        match vouchers.get_mut(&statement.header) {
            Some(left @ 1..) => *left -= 1,
            _ => tally.unexplained.push(finished.file.line(statement.span.start)),
        }
    }
    tally.unexplained.sort_unstable();
    tally
}

fn repeats(function: &syntax::Function, statement: &StmtKind) -> bool {
    match *statement {
        StmtKind::While { condition, .. } | StmtKind::DoWhile { condition, .. } => {
            !matches!(function.expressions[condition].kind, ExprKind::Int(0))
        }
        StmtKind::For { .. } | StmtKind::MacroLoop { .. } => true,
        _ => false,
    }
}
