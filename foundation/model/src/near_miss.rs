//! Near misses: code that is a plan but for a small edit, with an input on which the edit matters.

use plansight_blackboard::{Board, Fact};

use crate::Name;
use crate::plan::FormId;
use crate::source::Span;

#[derive(Clone, Debug)]
pub struct NearMiss {
    /// What the code is once it is edited.
    pub form: FormId,
    pub name: Name,
    pub roles: Vec<(Name, String)>,
    /// The code that carries the plan out.
    pub extent: Span,
    /// The text that differs from the plan.
    pub at: Span,
    /// What is wrong, as a sentence: the comment of one of the plan's bugs, where it is that bug.
    pub message: String,
    /// How the text differs: "the plan has `<` where this has `<=`".
    pub difference: String,
    pub witness: Witness,
    /// In order, and apart from one another.
    pub edit: Vec<Patch>,
}

/// An input that shows a fault, in the code's names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Witness {
    /// `a = {-3, -1}, n = 2`. Empty where the code has no input.
    pub input: String,
    /// Clauses: "`best` is 0".
    pub happens: String,
    pub should: String,
}

/// New text for a span of a file. An empty span is a place to insert it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Patch {
    pub span: Span,
    pub text: String,
}

impl Fact for NearMiss {
    fn describe(&self, _: &Board) -> String {
        format!("nearly {}: {}; {}", self.name, self.difference, self.witness.happens)
    }
}
