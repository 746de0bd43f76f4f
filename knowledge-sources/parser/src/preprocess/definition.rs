//! A macro's definition. It is lexed again at each use, which costs less than keeping the tokens of them all.

use std::borrow::Cow;

use bumpalo::Bump;
use plansight_text::{Kind, Lexer, Token};
use smallvec::SmallVec;

use super::View;
use crate::project::Entry;

/// A macro of more bytes than this is taken for a statement without being read.
const LONGEST_EXPRESSION: usize = 16 << 10;

pub(super) struct Macro<'a> {
    /// `None` for one that takes no arguments.
    pub parameters: Option<SmallVec<[&'a [u8]; 6]>>,
    pub is_variadic: bool,
    pub body: Vec<Token<'a>>,
}

impl<'a> Macro<'a> {
    pub fn read(view: &View<'a>, entry: &Entry, arena: &'a Bump) -> Self {
        let bytes = view.bytes(entry.file);
        let mut tokens = Lexer::new(bytes, entry.span, arena);
        let mut is_variadic = false;
        let parameters = bytes[entry.span.range()].starts_with(b"(").then(|| {
            let (mut names, mut after_name) = (SmallVec::new(), false);
            for token in tokens.by_ref().take_while(|token| token.kind != Kind::CloseParen) {
                is_variadic = token.kind == Kind::Ellipsis;
                if is_variadic && !after_name {
                    names.push(&b"__VA_ARGS__"[..]);
                }
                after_name = token.is_word();
                names.extend(after_name.then_some(token.text));
            }
            names
        });
        let mut body = Vec::with_capacity(entry.span.range().len() / 2);
        body.extend(tokens);
        Self { parameters, is_variadic, body }
    }

    pub fn parameter(&self, token: &Token) -> Option<usize> {
        self.parameters.as_ref().filter(|_| token.is_word())?.iter().position(|&name| name == token.text)
    }
}

/// A body with each `__VA_OPT__(...)` replaced by its contents, or by nothing.
pub(super) fn without_options<'b, 'a>(body: &'b [Token<'a>], keep: bool) -> Cow<'b, [Token<'a>]> {
    let is_option = |token: &Token| token.text == b"__VA_OPT__";
    if !body.iter().any(is_option) {
        return body.into();
    }
    let mut depth = None;
    let kept = body.iter().filter(|token| {
        let before = depth;
        depth = match (before, token.kind) {
            (None, _) => is_option(token).then_some(0),
            (Some(1), Kind::CloseParen) => None,
            (Some(depth), kind) => {
                Some(depth + i32::from(kind == Kind::OpenParen) - i32::from(kind == Kind::CloseParen))
            }
        };
        match (before, depth) {
            (None, None) => true,
            (Some(1..), Some(_)) => keep,
            _ => false,
        }
    });
    kept.copied().collect()
}

/// What a macro that is not expanded stands for, judged by the ends of its body.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MacroShape {
    /// Needs no semicolon.
    Statement,
    /// Governs the statement after it.
    LoopHeader,
    Other,
}

impl View<'_> {
    pub fn is_macro(&self, name: &Token) -> bool {
        self.macro_for(name.text, self.place(name.span.start)).is_some()
    }

    /// `None` if the name is no macro.
    pub fn macro_shape(&self, name: &Token) -> Option<MacroShape> {
        let arena = Bump::new();
        let (mut name, mut shape, place) = (name.text, None, self.place(name.span.start));
        // A macro that starts with another takes after it.
        for _ in 0..8 {
            let Some(entry) = self.macro_for(name, place) else { break };
            if entry.span.range().len() > LONGEST_EXPRESSION {
                return Some(MacroShape::Statement);
            }
            let body = Macro::read(self, entry, &arena).body;
            let (Some(first), Some(last)) = (body.first(), body.last()) else { return Some(MacroShape::Statement) };
            shape = Some(match (first.kind, last.kind) {
                (_, Kind::Semicolon) => MacroShape::Statement,
                (Kind::OpenBrace, Kind::CloseBrace) if !body.iter().any(|token| token.kind == Kind::Semicolon) => {
                    MacroShape::Other
                }
                (_, Kind::CloseBrace) => MacroShape::Statement,
                (Kind::For | Kind::While | Kind::If, Kind::CloseParen) => MacroShape::LoopHeader,
                _ => MacroShape::Other,
            });
            if shape != Some(MacroShape::Other) || first.kind != Kind::Name {
                break;
            }
            name = first.text;
        }
        shape
    }
}
