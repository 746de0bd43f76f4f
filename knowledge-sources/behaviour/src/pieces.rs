//! The pieces of code that are run for a chunk. Many chunks share a loop, which is tried only once.

use std::cmp::Reverse;

use plansight_blackboard::Board;
use plansight_interpreter::subject::{MAX_STATEMENTS, is_self_call};
use plansight_model::chunk::Chunk;
use plansight_model::libc::{self, Effect};
use plansight_model::normal::{ExprKind, Function, StmtId, StmtKind};
use plansight_model::source::SourceFile;
use plansight_model::values::{Seen, Values};
use rustc_hash::FxHashSet;

use crate::Doubt;

/// Each has a statement that any plan found in it contains.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Piece {
    Loop(StmtId),
    /// A whole function, with its first call to itself.
    Recursion(StmtId),
    /// A whole function of numbers that does not repeat, with its last statement.
    Formula(StmtId),
    /// A chunk that does not repeat, with its last root.
    Straight(StmtId),
}

impl Piece {
    /// A helper's work is not its caller's plan, so what was inlined makes no piece.
    fn all_in(function: &Function, chunk: &Chunk, whole: Option<Self>, near: bool) -> Vec<Self> {
        let is_own = |id: StmtId| !function.statements[id].inlined;
        let is_small = |id: StmtId| function.statements[id].end.index() - id.index() <= MAX_STATEMENTS;
        let loops = chunk.roots.iter().copied().filter(|&id| function.is_loop(id) && is_own(id) && is_small(id));
        let mut pieces: Vec<_> = loops.map(Self::Loop).collect();
        pieces.extend(whole);
        pieces.extend(
            chunk.roots.last().filter(|_| near && is_formula(function, &chunk.members)).copied().map(Self::Straight),
        );
        pieces
    }

    /// The function as one piece, if its loops do not hold all that it does.
    fn whole(function: &Function) -> Option<Self> {
        if function.statements.len() > MAX_STATEMENTS {
            return None;
        } else if let Some(call) = function.statements.indices().find(|&id| is_self_call(function, id)) {
            return Some(Self::Recursion(call));
        }
        let all: Vec<_> = function.statements.indices().collect();
        function.body.last().filter(|_| is_formula(function, &all)).copied().map(Self::Formula)
    }

    pub fn anchor(self) -> StmtId {
        let (Self::Loop(id) | Self::Recursion(id) | Self::Formula(id) | Self::Straight(id)) = self;
        id
    }

    pub fn may_be_text(self, board: &Board, function: &Function, file: &SourceFile) -> bool {
        let (Self::Loop(statement), Some((_, values))) = (self, board.first::<Values>()) else { return true };
        values.sightings_in(statement..statement + 1).iter().all(|it| match it.seen {
            Seen::Loop(id) => values.handles_text(function, file, id),
            _ => true,
        })
    }

    /// Whether a plan that has this statement has been found in the piece, and not merely beside it.
    pub fn owns(self, function: &Function, id: StmtId) -> bool {
        if let Self::Loop(the_loop) = self { function.contains(the_loop, id) } else { true }
    }
}

/// Whether statements only compute on numbers, with no loop, and enough of it to be spelt in more than one way.
fn is_formula(function: &Function, members: &[StmtId]) -> bool {
    let (mut operators, mut touches_memory) = (0, false);
    for statement in members.iter().map(|&id| &function.statements[id]) {
        let is_plain = match statement.kind {
            StmtKind::Loop { .. } => false,
            StmtKind::Call { callee, .. } => {
                let effect = function.callee_name(callee).and_then(|name| libc::effect(name));
                matches!(effect, Some(Effect::Pure | Effect::Prints))
            }
            _ => true,
        };
        for root in statement.kind.expressions() {
            function.walk(root, &mut |_, expr| {
                operators += usize::from(matches!(expr.kind, ExprKind::Binary(..)) && !statement.inlined);
                touches_memory |= matches!(expr.kind, ExprKind::Deref(_) | ExprKind::Field(..));
            });
        }
        if !is_plain || touches_memory {
            return false;
        }
    }
    operators >= 3
}

/// The pieces of the new doubts that the old ones did not have, inner loops before those around them.
pub(crate) fn untried<'a>(
    board: &Board,
    function: &Function,
    old: impl Iterator<Item = Doubt<'a>>,
    new: impl Iterator<Item = Doubt<'a>>,
) -> Vec<(Piece, Doubt<'a>)> {
    let whole = Piece::whole(function);
    let pieces = |doubt: &Doubt| Piece::all_in(function, &board[doubt.chunk], whole, !doubt.nearest.is_empty());
    let mut tried: FxHashSet<_> = old.flat_map(|doubt| pieces(&doubt)).collect();
    let mut untried = Vec::new();
    for doubt in new {
        // Chunks that end alike need not start alike.
        let is_new = |piece: &Piece| matches!(piece, Piece::Straight(_)) || tried.insert(*piece);
        untried.extend(pieces(&doubt).into_iter().filter(is_new).map(|piece| (piece, doubt)));
    }
    untried.sort_by_key(|(piece, _)| (Some(*piece) == whole, Reverse(piece.anchor())));
    untried
}
