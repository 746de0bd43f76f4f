//! The pieces of code that are run for a chunk. Many chunks share a loop, which is tried only once.

use std::cmp::Reverse;

use plansight_blackboard::Board;
use plansight_interpreter::subject::{MAX_STATEMENTS, Region, is_self_call};
use plansight_model::chunk::Chunk;
use plansight_model::normal::{Function, StmtId, StmtKind};
use rustc_hash::FxHashSet;

use crate::Doubt;

/// Each has a statement that any plan found in it contains.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Piece {
    Loop(StmtId),
    /// A whole function, with its first call to itself.
    Recursion(StmtId),
    /// A chunk that does not repeat, with its last root.
    Straight(StmtId),
}

impl Piece {
    /// A helper's work is not its caller's plan, so what was inlined makes no piece.
    fn all_in(function: &Function, chunk: &Chunk, recursion: Option<StmtId>, near: bool) -> Vec<Self> {
        let is_own = |id: StmtId| !function.statements[id].inlined;
        let is_loop = |id: StmtId| matches!(function.statements[id].kind, StmtKind::Loop { .. });
        let is_small = |id: StmtId| function.statements[id].end.index() - id.index() <= MAX_STATEMENTS;
        let loops = chunk.roots.iter().copied().filter(|&id| is_loop(id) && is_own(id) && is_small(id));
        let mut pieces: Vec<_> = loops.map(Self::Loop).collect();
        pieces.extend(recursion.map(Self::Recursion));
        if near && chunk.members.len() <= MAX_STATEMENTS && !chunk.members.iter().any(|&id| is_loop(id)) {
            let works = |id: StmtId| is_own(id) && !matches!(function.statements[id].kind, StmtKind::Return(_));
            let is_wrapper = chunk.members.iter().any(|&id| !is_own(id))
                && chunk.members.iter().filter(|&&id| works(id)).count() < 3;
            pieces.extend(chunk.roots.last().filter(|_| !is_wrapper).copied().map(Self::Straight));
        }
        pieces
    }

    pub fn anchor(self) -> StmtId {
        let (Self::Loop(id) | Self::Recursion(id) | Self::Straight(id)) = self;
        id
    }

    /// Whether a plan that has this statement has been found in the piece, and not merely beside it.
    pub fn owns(self, function: &Function, id: StmtId) -> bool {
        if let Self::Loop(the_loop) = self { function.contains(the_loop, id) } else { true }
    }

    /// The fewest statements that could be a plan.
    pub fn region(self, function: &Function, chunk: &Chunk) -> Region {
        match self {
            Self::Loop(id) => Region::tight(function, id),
            Self::Recursion(_) => Region::whole(function),
            Self::Straight(_) => Region::of(chunk.members.clone()),
        }
    }
}

/// The pieces of the new doubts that the old ones did not have, inner loops before those around them.
pub(crate) fn untried<'a>(
    board: &Board,
    function: &Function,
    old: impl Iterator<Item = Doubt<'a>>,
    new: impl Iterator<Item = Doubt<'a>>,
) -> Vec<(Piece, Doubt<'a>)> {
    let statements = function.statements.indices().filter(|_| function.statements.len() <= MAX_STATEMENTS);
    let recursion = statements.into_iter().find(|&id| is_self_call(function, id));
    let pieces = |doubt: &Doubt| Piece::all_in(function, &board[doubt.chunk], recursion, !doubt.nearest.is_empty());
    let mut tried: FxHashSet<_> = old.flat_map(|doubt| pieces(&doubt)).collect();
    let mut untried = Vec::new();
    for doubt in new {
        // Chunks that end alike need not start alike.
        let is_new = |piece: &Piece| matches!(piece, Piece::Straight(_)) || tried.insert(*piece);
        untried.extend(pieces(&doubt).into_iter().filter(is_new).map(|piece| (piece, doubt)));
    }
    untried.sort_by_key(|(piece, _)| (matches!(piece, Piece::Recursion(_)), Reverse(piece.anchor())));
    untried
}
