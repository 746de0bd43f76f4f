//! The parts of a function that can be given or replaced whole.

use std::hash::BuildHasher;

use plansight_model::source::Span;
use plansight_model::syntax::{ExprKind, StmtId, StmtKind};
use plansight_text::Kind;
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::editing::candidate::{Side, Splice};
use crate::editing::parentheses::trimmed;
use crate::editing::tokens::with_tokens;
use crate::editing::view::View;
use crate::trying::berths::MAX_BYTES;

/// The most statements in a run.
const LONGEST_RUN: usize = 6;
/// The kinds of token that a piece's profile counts.
const FEATURES: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sort {
    Condition,
    /// What is stored, returned or printed.
    Value,
    /// A loop's.
    Header,
    /// One or more, in a row.
    Statements,
    /// A place for them.
    Gap,
}

pub struct Piece {
    pub sort: Sort,
    pub span: Span,
    side: Side,
    /// How many loops are around it.
    depth: usize,
    /// How far through its function it is, from 0 to 1.
    progress: f32,
    /// Whether it holds a `break` or a `continue` of a statement around it.
    jumps_out: bool,
    /// How often it has each kind of token.
    profile: [u16; FEATURES],
    words: u64,
}

pub fn of(view: &View) -> Vec<Piece> {
    let mut pieces = Vec::new();
    for &id in &view.statements {
        let mut add = |sort, span: Span, side| {
            pieces.extend(
                (sort == Sort::Gap || span.range().len() <= MAX_BYTES).then(|| Piece::new(view, id, sort, span, side)),
            );
        };
        view.condition(id).into_iter().for_each(|it| add(Sort::Condition, view.expression(it).span, Side::Over));
        values(view, id).into_iter().for_each(|span| add(Sort::Value, span, Side::Over));
        if matches!(view.kind(id), StmtKind::For { .. } | StmtKind::While { .. }) {
            add(Sort::Header, view.header(id), Side::Over);
        }
        if view.is_action(id) {
            let run = (0..LONGEST_RUN as isize)
                .map_while(|it| view.neighbour(id, it).or((it == 0).then_some(id)).filter(|&it| view.is_action(it)));
            run.for_each(|last| add(Sort::Statements, view.span(id).join(view.span(last)), Side::Over));
            if !view.is_chained(id) {
                add(Sort::Gap, view.span(id), Side::Before);
                if view.neighbour(id, 1).is_none() && !matches!(view.kind(id), StmtKind::Return(_)) {
                    add(Sort::Gap, view.span(id), Side::After);
                }
            }
        }
    }
    pieces
}

fn values(view: &View, id: StmtId) -> Vec<Span> {
    let values = match view.kind(id) {
        StmtKind::Return(value) => value.iter().copied().collect(),
        StmtKind::Declare(declared) => declared.iter().filter_map(|it| it.1).collect(),
        &StmtKind::Expr(it) => match &view.expression(it).kind {
            ExprKind::Assign { value, .. } => vec![*value],
            ExprKind::Call { arguments, .. } => arguments.clone(),
            _ => Vec::new(),
        },
        _ => Vec::new(),
    };
    let numbers = values.into_iter().map(|it| view.expression(it)).filter(|it| it.ty.is_integer() || it.ty.is_float());
    numbers.map(|it| it.span).collect()
}

/// Leaves the pieces that the other function does not have, and the gaps.
pub fn keep_differing(mut both: [(&View, &mut Vec<Piece>); 2]) {
    let words: [FxHashSet<u64>; 2] = [0, 1].map(|side| both[side].1.iter().map(|it| it.words).collect());
    for (side, (_, pieces)) in both.iter_mut().enumerate() {
        pieces.retain(|it| it.sort == Sort::Gap || !words[1 - side].contains(&it.words));
    }
}

impl Piece {
    fn new(view: &View, id: StmtId, sort: Sort, span: Span, side: Side) -> Self {
        let (mut profile, mut words) = ([0; FEATURES], 0);
        with_tokens(if sort == Sort::Gap { &[] } else { view.bytes(span) }, |tokens| {
            for (at, token) in tokens.iter().enumerate() {
                let is_call = tokens.get(at + 1).is_some_and(|it| it.kind == Kind::OpenParen);
                let text = if matches!(token.kind, Kind::Name | Kind::Text | Kind::Number) && !is_call {
                    &[]
                } else {
                    token.text
                };
                profile[FxBuildHasher.hash_one(text) as usize % FEATURES] += 1;
            }
            words = FxBuildHasher.hash_one(Vec::from_iter(tokens.iter().map(|it| it.text)));
        });
        let is_outward = |&it: &StmtId| {
            let is_jump = matches!(view.kind(it), StmtKind::Break | StmtKind::Continue);
            let is_target = |&it: &StmtId| view.is_loop(it) || matches!(view.kind(it), StmtKind::Switch { .. });
            is_jump && view.ancestors(it).find(is_target).is_none_or(|it| !span.contains(view.span(it)))
        };
        let whole = view.function.span;
        Self {
            sort,
            span,
            side,
            depth: view.ancestors(id).filter(|&it| view.is_loop(it)).count(),
            progress: (span.start - whole.start) as f32 / whole.range().len() as f32,
            jumps_out: view.statements_in(span).iter().any(is_outward),
            profile,
            words,
        }
    }

    /// How unlike this place a piece is. `None` if it cannot go here, or would change more tokens than there is room for.
    pub fn misfit(&self, graft: &Self, room: usize) -> Option<f32> {
        let suits = graft.sort == if self.sort == Sort::Gap { Sort::Statements } else { self.sort };
        let common: u16 = self.profile.iter().zip(&graft.profile).map(|(a, b)| a.min(b)).sum();
        let longer = [self, graft].map(|it| it.profile.iter().sum::<u16>()).into_iter().max()?;
        let unlike = f32::from(longer - common) / f32::from(longer.max(1));
        let apart = 0.4 * self.depth.abs_diff(graft.depth) as f32 + (self.progress - graft.progress).abs();
        (suits && usize::from(longer - common) <= room && (!graft.jumps_out || self.depth > 0))
            .then_some(unlike + apart)
    }

    pub fn splice(&self, view: &View, text: Vec<u8>) -> Splice {
        let text = match self.sort {
            Sort::Value => trimmed(
                &view.file.bytes,
                view.span(view.holder(self.span)),
                self.span,
                [b"(", &text[..], b")"].concat(),
            ),
            _ => text,
        };
        Splice { span: self.span, side: self.side, text }
    }
}
