//! What a preprocessor line says.

use bumpalo::Bump;
use plansight_model::operator::BinaryOp;
use plansight_model::source::Span;

use super::{Kind, Lexer};

pub enum Directive<'a> {
    If(Condition),
    /// `#elif` and its kin, and `#else`.
    Else(Condition),
    Endif,
    /// With its parameters and body.
    Define(&'a [u8], Span),
    Undefine(&'a [u8]),
    Include {
        name: &'a [u8],
        quoted: bool,
    },
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Condition {
    Always,
    /// `#if 0`, which is a kind of comment.
    Never,
    Defined(Span),
    Undefined(Span),
    Expression(Span),
}

impl<'a> Directive<'a> {
    pub fn read(bytes: &'a [u8], line: Span, arena: &'a Bump) -> Self {
        let mut tokens = Lexer::new(bytes, Span { start: line.start + 1, ..line }, arena);
        let Some(word) = tokens.next() else { return Self::Other };
        let (word, first) = match (word.text, tokens.next()) {
            (b"else", _) => return Self::Else(Condition::Always),
            (b"endif", _) => return Self::Endif,
            (b"if" | b"ifdef" | b"ifndef", None) => return Self::If(Condition::Never),
            (_, None) => return Self::Other,
            (word, Some(first)) => (word, first),
        };
        let after_first = Span { start: first.span.end, ..line };
        let mut expression = || match first.text {
            b"0" if tokens.next().is_none_or(|next| next.kind == Kind::Operator(BinaryOp::And))
                && tokens.all(|token| !matches!(token.kind, Kind::Operator(BinaryOp::Or) | Kind::Question)) =>
            {
                Condition::Never
            }
            _ => Condition::Expression(first.span.join(after_first)),
        };
        match (word, first.text) {
            (b"if", _) => Self::If(expression()),
            (b"ifdef", _) => Self::If(Condition::Defined(first.span)),
            (b"ifndef", _) => Self::If(Condition::Undefined(first.span)),
            (b"elif", _) => Self::Else(expression()),
            (b"elifdef", _) => Self::Else(Condition::Defined(first.span)),
            (b"elifndef", _) => Self::Else(Condition::Undefined(first.span)),
            (b"define", name) => Self::Define(name, after_first),
            (b"undef", name) => Self::Undefine(name),
            (b"include", [b'"', name @ .., b'"']) => Self::Include { name, quoted: true },
            (b"include", b"<") => {
                let rest = &bytes[after_first.range()];
                memchr::memchr(b'>', rest)
                    .map_or(Self::Other, |end| Self::Include { name: &rest[..end], quoted: false })
            }
            _ => Self::Other,
        }
    }
}
