//! Siblings: other places that tend to need the same fix as a statement.

use std::sync::Arc;

use plansight_blackboard::{Board, Fact, Id};

use crate::Name;
use crate::source::{SourceFile, Span};

/// Asks for the siblings of a statement, among the board's `Unit`s. Each is answered by one [`Siblings`].
#[derive(Clone, Debug)]
pub struct SiblingsWanted {
    pub file: Arc<SourceFile>,
    /// A statement, its header, or any part of it.
    pub span: Span,
    pub among: Among,
    /// The fix, where it is known. Places that can take it are likelier then, and those that have it are none.
    pub fix: Option<Replacement>,
}

/// Which statements may be siblings. On a board with no `Spectra` all may.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Among {
    All,
    /// All, but one that a failing test runs needs less other evidence.
    PreferringFailing,
    /// Those that a failing test runs, and those that history ties to the statement.
    Failing,
}

/// New text for a span of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Replacement {
    pub span: Span,
    pub text: Vec<u8>,
}

impl Replacement {
    /// A stretch of the file that holds the span, as it becomes.
    pub fn within(&self, file: &[u8], stretch: Span) -> Vec<u8> {
        let [before, after] = [Span { end: self.span.start, ..stretch }, Span { start: self.span.end, ..stretch }];
        [&file[before.range()], &self.text, &file[after.range()]].concat()
    }
}

#[derive(Debug)]
pub struct Siblings {
    pub wanted: Id<SiblingsWanted>,
    /// `None` where the span is in no statement.
    pub original: Option<Place>,
    /// The likeliest first.
    pub found: Vec<Sibling>,
    /// Statements that look alike, but that their context or history speaks against; the likeliest first. They are
    /// worth trying where tests can tell.
    pub doubtful: Vec<Sibling>,
}

#[derive(Clone, Debug)]
pub struct Sibling {
    pub place: Place,
    /// Of the two syntax trees, from 0 to 1.
    pub similarity: f32,
    /// That it needs the same fix, all things weighed: from 0 to 1.
    pub confidence: f32,
    /// A sentence each.
    pub reasons: Vec<String>,
    pub mapping: Mapping,
}

/// A statement of a function.
#[derive(Clone, Debug)]
pub struct Place {
    pub file: Arc<SourceFile>,
    pub function: Name,
    /// That of a loop or a conditional is its header.
    pub span: Span,
    /// With its body.
    pub whole: Span,
    /// It is a body with no braces, so no statement can be put next to it without them.
    pub is_bare: bool,
}

/// What stands in a sibling for each part of the original.
#[derive(Clone, Debug)]
pub struct Mapping {
    pub original: Place,
    /// Expressions of the original, each with its counterpart.
    pub spans: Vec<(Span, Span)>,
    /// Variables and functions. A local that has no counterpart in the sibling's scope maps to `None`, and a name that
    /// is not listed stands for itself.
    pub names: Vec<(Name, Option<Name>)>,
}

impl Fact for SiblingsWanted {
    fn describe(&self, _: &Board) -> String {
        format!("siblings wanted of {}:{}", self.file.path.display(), self.file.line(self.span.start))
    }
}

impl Fact for Siblings {
    fn describe(&self, _: &Board) -> String {
        format!("{} siblings, and {} doubtful ones", self.found.len(), self.doubtful.len())
    }
}
