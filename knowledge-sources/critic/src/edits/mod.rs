//! Small edits, each made both to the syntax tree and to the text that it came from.

mod regroup;
mod statements;
mod tokens;
mod tree;

use std::mem::Discriminant;
use std::sync::Arc;

use plansight_model::near_miss::Patch;
use plansight_model::operator::BinaryOp;
use plansight_model::source::Span;
use plansight_model::syntax::{self, ExprId, Parsed, VarId};

pub(crate) use tokens::is_compatible;
pub(crate) use tree::{as_variable, operands, overlaps};

use crate::version::{Draft, Version};

/// The kind of an edit, as far as it is the same in any spelling. The likelier slips come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Manner {
    /// `<=` becomes `<`, or the reverse.
    Strictness(bool),
    Comparison,
    Direction,
    Constant(i64, i64),
    Operator(Option<BinaryOp>, Option<BinaryOp>),
    Variable,
    /// One is added or taken away.
    Shift(i64),
    Fraction,
    FirstElement,
    Initialise,
    Reset,
    Keep,
    Reorder,
}

impl Manner {
    pub fn is_off_by_one(self) -> bool {
        matches!(self, Self::Strictness(_) | Self::Constant(..) | Self::Shift(_))
    }
}

/// The part that the edited code plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    /// The first clause of a `for`, or a statement outside any loop.
    Start,
    LoopTest,
    Test,
    Work,
}

/// What an expression has of its own. The operator of `+=` and of `++` is `+`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Token {
    Variable(VarId),
    Number(i64),
    Operator(BinaryOp),
}

impl Token {
    pub fn text(self, syntax: &syntax::Function) -> String {
        match self {
            Self::Variable(var) => syntax.variables[var].name.to_string(),
            Self::Number(value) => value.to_string(),
            Self::Operator(op) => op.symbol().into(),
        }
    }
}

pub(crate) struct Edit {
    pub manner: Manner,
    /// The token that it puts in another's place, if that is all that it does.
    pub token: Option<Token>,
    pub place: Place,
    /// The text that is wrong.
    pub at: Span,
    /// A variable that it brings in.
    pub variable: Option<VarId>,
    /// The variable that it takes out, with the kind of expression that this was an operand of.
    pub replaced: Option<(VarId, Option<Discriminant<syntax::ExprKind>>)>,
    /// The variables whose assignments it changes.
    pub sets: [Option<VarId>; 2],
    pub patches: Vec<Patch>,
    /// A clause that says how the plan differs, where it is not that of one piece of text for another.
    remark: Option<String>,
    change: Box<dyn Fn(&mut syntax::Function)>,
}

impl Edit {
    fn new(
        manner: Manner,
        place: Place,
        at: Span,
        text: String,
        change: impl Fn(&mut syntax::Function) + 'static,
    ) -> Self {
        Self {
            manner,
            token: None,
            place,
            at,
            variable: None,
            replaced: None,
            sets: [None; 2],
            patches: vec![Patch { span: at, text }],
            remark: None,
            change: Box::new(change),
        }
    }

    pub fn apply(&self, parsed: &Parsed) -> Draft {
        let mut function = syntax::Function::clone(&parsed.function);
        (self.change)(&mut function);
        Draft::new(Parsed { function: Arc::new(function), helpers: parsed.helpers.clone() })
    }

    pub fn difference(&self, version: Version) -> String {
        let replaced = || format!("the plan has `{}` where this has `{}`", self.patches[0].text, version.text(self.at));
        self.remark.clone().unwrap_or_else(replaced)
    }
}

/// Every edit of the code in some spans, the likeliest first. `wanted` is a variable that the code should perhaps use.
pub(crate) fn within(version: Version, spans: &[Span], wanted: Option<VarId>) -> Vec<Edit> {
    let sites = tree::sites(version.syntax(), spans);
    let mut edits = Vec::new();
    tokens::add(version, &sites, wanted, &mut edits);
    statements::add(version, spans, &sites, &mut edits);
    edits.sort_by_key(|edit| edit.manner);
    edits
}

/// The edit that gives an expression another token.
pub(crate) fn swap(version: Version, id: ExprId, token: Token) -> Option<Edit> {
    let (syntax, mut edits) = (version.syntax(), Vec::new());
    let site = tree::sites(syntax, &[syntax.expressions[id].span]).into_iter().find(|it| it.id == id)?;
    tokens::add(version, &[site], if let Token::Variable(var) = token { Some(var) } else { None }, &mut edits);
    let regrouped = || if let Token::Operator(op) = token { regroup::edit(version, site, op) } else { None };
    edits.into_iter().find(|it| it.token == Some(token)).or_else(regrouped)
}
