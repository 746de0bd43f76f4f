//! Whether a plan accounts for a piece of code.

use plansight_blackboard::Board;
use plansight_drafting::Excerpt;
use plansight_library::Library;
use plansight_model::normal::{Function, StmtId};
use plansight_model::plan::PlanId;
use plansight_model::source::Span;
use plansight_model::syntax::{Definition, Parsed};

use crate::recognition::{Reported, reported, settled};

/// A plan accounts for code of which it has this share of the work. The rest is logging and the like.
const MOST: f64 = 0.7;

/// A piece of code, as it is found again on a board.
#[derive(Clone, Copy)]
pub struct Piece {
    pub span: Span,
    /// The header of its loop.
    anchor: Option<Span>,
}

/// A piece of a function that has been read.
#[derive(Clone)]
pub struct Sample<'a> {
    pub definition: &'a Definition,
    pub parsed: &'a Parsed,
    pub excerpt: Excerpt<'a>,
}

impl Piece {
    pub fn of(excerpt: &Excerpt) -> Self {
        Self { span: excerpt.span(), anchor: excerpt.anchor() }
    }

    pub fn is_loop(self) -> bool {
        self.anchor.is_some()
    }

    /// The plan is of this piece, and not of something inside it or around it.
    pub fn holds(self, function: &Function, found: &Reported) -> bool {
        let span = |id: StmtId| function.statements[id].span;
        match self.anchor {
            Some(header) => found.instance.statements.iter().any(|&it| function.is_loop(it) && span(it) == header),
            None => self.span.contains(span(found.main)),
        }
    }

    pub fn is_explained_by(self, function: &Function, found: &Reported) -> bool {
        if !self.holds(function, found) {
            return false;
        }
        // A source statement may have become several, of which a plan has only those that matter.
        let spans = |statements: &mut dyn Iterator<Item = StmtId>| {
            let own = statements.filter(|&it| function.is_work(it)).map(|it| function.statements[it].span);
            own.filter(|&it| self.span.contains(it)).collect::<std::collections::BTreeSet<_>>().len() as f64
        };
        spans(&mut found.instance.statements.iter().copied()) >= MOST * spans(&mut function.statements.indices())
    }
}

impl Sample<'_> {
    /// The plans that a library reports of it, each with whether it accounts for it.
    pub fn plans(&self, library: &Library) -> Vec<(PlanId, bool)> {
        let board: Board = settled(library, self.definition, self.parsed);
        let (piece, Some((_, function))) = (Piece::of(&self.excerpt), board.first::<Function>()) else {
            return Vec::new();
        };
        let own = reported(&board, library).into_iter().filter(|it| piece.holds(function, it));
        own.map(|it| (it.plan(), piece.is_explained_by(function, &it))).collect()
    }

    pub fn is_reported_as(&self, name: &str, library: &Library) -> bool {
        self.plans(library).iter().any(|it| Some(it.0) == library.find(name))
    }

    pub fn place(&self) -> super::Place {
        super::Place::new(self.definition, *self.excerpt.lines().start())
    }
}
