//! The chance that a search makes one change to one token.

use plansight_model::operator::BinaryOp;
use plansight_text::literal::{Number, number};
use plansight_text::{Kind, Token};

use crate::Embeddings;

/// About this many names are in reach of a statement, however large the project.
const NAMES_IN_REACH: usize = 20;
/// A choice among more than a search can try: any string, or a token of another sort.
const REMOTE: f64 = 0.01;

/// Tokens that can stand in each other's place.
#[derive(Clone, Copy, PartialEq)]
enum Class {
    Comparison,
    Arithmetic,
    Logical,
    Bitwise,
    Unary,
    Step,
    Assignment,
    Jump,
    Type,
    Name,
    Constant,
    Text,
    Other,
}

impl Class {
    fn of(token: &Token) -> Self {
        use BinaryOp::{Add, And, Div, Mul, Or, Rem, Sub};
        match token.kind {
            Kind::Operator(op) if op.is_comparison() => Self::Comparison,
            Kind::Operator(Add | Sub | Mul | Div | Rem) => Self::Arithmetic,
            Kind::Operator(And | Or) => Self::Logical,
            Kind::Operator(_) => Self::Bitwise,
            Kind::Not | Kind::Tilde => Self::Unary,
            Kind::Step(_) => Self::Step,
            Kind::Assign(_) => Self::Assignment,
            Kind::Break | Kind::Continue | Kind::Return => Self::Jump,
            Kind::Name => Self::Name,
            Kind::Number | Kind::Char => Self::Constant,
            Kind::Text => Self::Text,
            kind if kind.is_specifier() => Self::Type,
            _ => Self::Other,
        }
    }

    /// How many tokens a search has to choose from.
    fn size(self, embeddings: &Embeddings) -> f64 {
        match self {
            Self::Logical | Self::Step => 2.0,
            Self::Unary | Self::Jump => 3.0,
            Self::Arithmetic | Self::Bitwise => 5.0,
            Self::Comparison | Self::Assignment => 6.0,
            Self::Type => 8.0,
            Self::Name => embeddings.names().clamp(2, NAMES_IN_REACH) as f64,
            Self::Constant | Self::Other => 20.0,
            Self::Text => 1.0 / REMOTE,
        }
    }
}

/// Of putting a token in, or taking it out.
pub fn presence(embeddings: &Embeddings, token: &Token) -> f64 {
    // 0, 1 and 2 are tried first.
    if matches!(integer(token), Some(0..=2)) { 1.0 / 3.0 } else { 1.0 / Class::of(token).size(embeddings) }
}

/// Of putting one token in the place of another.
pub fn replacement(embeddings: &Embeddings, old: &Token, new: &Token) -> f64 {
    // One more, one less and zero are tried first.
    let is_near = integer(old).zip(integer(new)).is_some_and(|(old, new)| old.abs_diff(new) == 1 || new == 0);
    match (Class::of(old), Class::of(new)) {
        _ if is_near => 1.0 / 3.0,
        (Class::Name, Class::Name) => embeddings.cosine(old.text, new.text).max(REMOTE),
        (Class::Name, Class::Constant) | (Class::Constant, Class::Name) => presence(embeddings, new) / 2.0,
        (old, new) if old == new => 1.0 / (old.size(embeddings) - 1.0),
        _ if [old, new].iter().all(|it| matches!(it.kind, Kind::Operator(_) | Kind::Assign(_))) => {
            1.0 / BinaryOp::ALL.len() as f64
        }
        _ => REMOTE,
    }
}

fn integer(token: &Token) -> Option<i64> {
    match (token.kind == Kind::Number).then(|| number(token))?? {
        (Number::Int(value), _) => Some(value),
        _ => None,
    }
}
