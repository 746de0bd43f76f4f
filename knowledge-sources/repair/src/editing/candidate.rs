//! One thing that might be done to a program.

use plansight_model::source::Span;

/// The kind of a change. It says how likely the change is to be what was meant, before any test has run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Schema {
    /// Toward a plan that the code nearly is.
    Plan,
    /// A string or a format, from the expected output.
    Wording,
    /// One small change, wherever it applies.
    Sweep,
    /// An edit that was needed elsewhere.
    Sibling,
    /// What goes between the items that a loop prints.
    Separator,
    Initialiser,
    Operator,
    Constant,
    /// A type or the size of an array.
    Type,
    Cast,
    Call,
    /// A check for null, a bound, zero or the end of the input.
    Check,
    /// Statements move, or depend otherwise on each other.
    Structure,
    /// A piece of a correct program.
    Reference,
    Variable,
    Removal,
    /// A condition gets or loses an operand, or a statement gets a condition.
    Condition,
    Value,
    Insertion,
    /// An edit is made for some values only, which come from the tests.
    Synthesis,
    /// A condition is made constant.
    Outcome,
    /// Any variable or small expression, anywhere. There are very many, and few are right.
    Guess,
}

impl Schema {
    /// Whether its edits are so many that one may well fit a few tests by chance.
    pub fn is_wild(self) -> bool {
        matches!(self, Self::Value | Self::Synthesis | Self::Outcome | Self::Guess)
    }

    /// Costs add up as the logarithms of chances do.
    pub fn cost(self) -> f32 {
        match self {
            Self::Plan | Self::Sibling => 0.0,
            Self::Sweep => 0.3,
            Self::Wording | Self::Initialiser => 0.6,
            Self::Separator | Self::Operator => 1.0,
            Self::Type | Self::Cast | Self::Call | Self::Check | Self::Structure | Self::Reference => 1.3,
            Self::Constant => 1.8,
            Self::Variable | Self::Removal => 2.0,
            Self::Condition | Self::Synthesis => 2.6,
            Self::Value | Self::Insertion => 3.0,
            Self::Outcome => 4.0,
            Self::Guess => 4.5,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    Over,
    /// Likewise, for text that is laid out already.
    Verbatim,
    /// The span is a statement's, and the text is one too.
    Before,
    After,
}

/// Text to go in the place of a span, or beside it. Its line breaks are followed by the indentation that they need
/// beyond that of the span's first line, with a tab for each level.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Splice {
    pub span: Span,
    pub side: Side,
    pub text: Vec<u8>,
}

impl Splice {
    pub fn over(span: Span, text: impl Into<Vec<u8>>) -> Self {
        Self { span, side: Side::Over, text: text.into() }
    }

    pub fn verbatim(span: Span, text: impl Into<Vec<u8>>) -> Self {
        Self { span, side: Side::Verbatim, text: text.into() }
    }

    pub fn before(span: Span, text: impl Into<Vec<u8>>) -> Self {
        Self { span, side: Side::Before, text: text.into() }
    }

    pub fn after(span: Span, text: impl Into<Vec<u8>>) -> Self {
        Self { span, side: Side::After, text: text.into() }
    }

    /// What it replaces, which is empty for an insertion.
    pub fn replaced(&self) -> Span {
        match self.side {
            Side::Over | Side::Verbatim => self.span,
            Side::Before => Span { end: self.span.start, ..self.span },
            Side::After => Span { start: self.span.end, ..self.span },
        }
    }
}

#[derive(Clone, Debug)]
pub struct Candidate {
    pub schema: Schema,
    /// By its place among the program's files.
    pub file: usize,
    /// They do not overlap.
    pub splices: Vec<Splice>,
    /// Where the splices cannot be switched on as the program runs, as those of a macro cannot: others that can, and
    /// that have the same effect.
    pub stand_ins: Vec<Splice>,
    /// Beyond its schema's, until it is priced; then all of it.
    pub cost: f32,
    /// The tokens that it changes, once it is priced.
    pub size: usize,
    /// Why it was thought of, as a sentence.
    pub reason: Option<String>,
}

impl Candidate {
    pub fn new(schema: Schema, file: usize, splices: Vec<Splice>) -> Self {
        Self { schema, file, splices, stand_ins: Vec::new(), cost: 0.0, size: 0, reason: None }
    }

    pub fn switched(&self) -> &[Splice] {
        if self.stand_ins.is_empty() { &self.splices } else { &self.stand_ins }
    }
}
