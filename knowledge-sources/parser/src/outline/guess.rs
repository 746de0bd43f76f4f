//! Tells types from values and macros from calls. Where a name is not known, its neighbours decide.

use std::ops::Range;

use plansight_model::operator::BinaryOp;
use plansight_text::{Kind, Token, Tokens};

use super::Writer;
use crate::preprocess::MacroShape;

impl Writer<'_, '_> {
    fn is_type(&self, at: usize) -> bool {
        self.scope.type_named(&self.tokens[at]).is_some()
    }

    fn is_undeclared(&self, name: &Token) -> bool {
        self.scope.value(name).is_none() && !self.view.is_macro(name)
    }

    /// The place after any stars and qualifiers.
    fn after_stars(&self, at: usize) -> usize {
        self.tokens.seek(at..self.tokens.len(), |kind| kind != Kind::STAR && !kind.is_qualifier())
    }

    /// The place after a name and its arguments, if it has any.
    pub(super) fn after_use(&self, name: usize) -> usize {
        if self.tokens.kind(name + 1) == Kind::OpenParen { self.tokens.after(name + 1) } else { name + 1 }
    }

    pub(super) fn starts_declaration(&self, at: usize) -> bool {
        let tokens = self.tokens;
        if tokens.kind(at) != Kind::Name {
            return tokens.kind(at).is_specifier();
        }
        let declares = |at: usize| {
            let name = self.after_stars(at);
            tokens.kind(name) == Kind::Name
                && matches!(
                    tokens.kind(name + 1),
                    Kind::Semicolon | Kind::EQUALS | Kind::Comma | Kind::OpenBracket | Kind::Name
                )
        };
        match tokens.kind(at + 1) {
            Kind::STAR => self.is_type(at) || self.scope.local(&tokens[at]).is_none() && declares(at + 1),
            Kind::OpenParen => {
                let after = tokens.after(at + 1);
                match tokens.kind(after) {
                    Kind::OpenParen | Kind::OpenBracket | Kind::EQUALS if tokens.kind(at + 2) == Kind::STAR => {
                        self.is_type(at) || tokens.kind(after) != Kind::EQUALS && self.is_undeclared(&tokens[at])
                    }
                    // A macro that makes a type: `LIST_OF(int) *items`.
                    Kind::Name | Kind::STAR => declares(after) && self.macro_use(at).is_none(),
                    next => next.is_specifier() && self.macro_use(at).is_none(),
                }
            }
            next => (next == Kind::Name || next.is_specifier()) && (self.is_type(at) || self.macro_use(at).is_none()),
        }
    }

    /// Whether a statement starts with a macro that is a whole statement with no semicolon, or a loop's header.
    pub(super) fn macro_use(&self, at: usize) -> Option<MacroShape> {
        let (name, after) = (&self.tokens[at], self.after_use(at));
        let next = self.tokens.get(after)?;
        if matches!(next.kind, Kind::Semicolon | Kind::Assign(_) | Kind::Arrow | Kind::Dot | Kind::OpenBracket)
            || self.scope.local(name).is_some()
        {
            return None;
        }
        let known = self.view.macro_shape(name);
        let has_arguments = after > at + 1;
        let is_word = next.kind == Kind::Name || next.kind.is_specifier() || next.kind.starts_statement();
        let suggests_loop = || {
            let name = name.text.to_ascii_lowercase();
            [&b"each"[..], b"loop", b"iterate", b"forall"]
                .iter()
                .any(|word| memchr::memmem::find(&name, word).is_some())
        };
        match (known, next.kind) {
            (_, Kind::CloseBrace | Kind::Else) | (Some(MacroShape::Statement), _) => Some(MacroShape::Statement),
            (Some(MacroShape::LoopHeader), _) | (_, Kind::OpenBrace) => Some(MacroShape::LoopHeader),
            (None, _) if has_arguments && is_word && suggests_loop() => Some(MacroShape::LoopHeader),
            _ if next.kind.starts_statement() => Some(MacroShape::Statement),
            _ => {
                (is_word && next.starts_line && (has_arguments || name.is_capitals())).then_some(MacroShape::Statement)
            }
        }
    }

    /// Whether these tokens, which end at `end`, can only be a type.
    pub(super) fn is_surely_type(&self, at: usize, end: usize) -> bool {
        let tokens = self.tokens;
        if at == end || tokens.kind(at) != Kind::Name {
            return at < end && tokens.kind(at).is_specifier();
        }
        let after = self.after_use(at);
        match tokens.kind(at + 1) {
            _ if at + 1 == end => self.is_type(at),
            Kind::OpenParen if tokens.kind(at + 2) == Kind::STAR && tokens.kind(at + 3) == Kind::CloseParen => true,
            // A calling convention: `BOOL (WINAPI *)(HANDLE)`.
            Kind::OpenParen
                if [2, 3, 4].map(|it| tokens.kind(at + it)) == [Kind::Name, Kind::STAR, Kind::CloseParen] =>
            {
                tokens.kind(after) == Kind::OpenParen
            }
            Kind::OpenBracket if tokens.kind(at + 2) == Kind::CloseBracket => true,
            Kind::OpenParen if after < end && self.after_stars(after) == end => true,
            Kind::OpenBracket | Kind::OpenParen => self.is_type(at),
            Kind::Name => self.is_type(at + 1) || self.after_stars(at + 2) == end && at + 2 < end,
            next => next.is_specifier() || next == Kind::STAR && (self.after_stars(at + 1) == end || self.is_type(at)),
        }
    }

    /// Whether an argument makes sense only by way of a macro that is not in sight: it is an operator alone, as in
    /// `assert_that(a, ==, b)`, or ends in a name that stands for more arguments, as in `f(a CONTEXT_ARG)`.
    pub(super) fn is_for_a_macro(&self, argument: Range<usize>) -> bool {
        match &self.tokens[argument] {
            [only] => matches!(only.kind, Kind::Operator(_) | Kind::Assign(_)),
            [.., before, last] => before.kind == Kind::Name && last.is_capitals() && self.scope.value(last).is_none(),
            [] => false,
        }
    }

    /// Whether the parentheses after `sizeof` hold a type.
    pub(super) fn holds_type(&self, open: usize) -> bool {
        let inside = self.tokens.inside(open);
        self.is_surely_type(inside.start, inside.end)
            || matches!(&self.tokens[inside], [name] if name.kind == Kind::Name && self.is_undeclared(name))
    }

    /// Whether the parentheses here, where an operand should start, are a cast.
    pub(super) fn is_cast(&self, open: usize) -> bool {
        let (tokens, inside) = (self.tokens, self.tokens.inside(open));
        if self.is_surely_type(inside.start, inside.end) {
            return true;
        }
        let after = inside.end + 1;
        if tokens.kind(inside.start) != Kind::Name || self.after_use(inside.start) != inside.end {
            return false;
        }
        let name = &tokens[inside.start];
        let may_be_type = || inside.len() == 1 && self.is_undeclared(name);
        match tokens.kind(after) {
            Kind::Name
            | Kind::Number
            | Kind::Char
            | Kind::Text
            | Kind::Not
            | Kind::Tilde
            | Kind::Sizeof
            | Kind::OpenBrace => true,
            Kind::Step(_) => matches!(tokens.kind(after + 1), Kind::Name | Kind::OpenParen),
            Kind::OpenParen => may_be_type() && tokens.items(tokens.inside(after)).count() == 1,
            Kind::Operator(BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul | BinaryOp::BitAnd) => {
                // Macros put parentheses around any name, but people only around a type.
                let by_hand = !tokens[open].span.contains(name.span);
                let looks_unary = tokens.get(after + 1).is_some_and(|operand| !operand.after_space);
                (name.text.ends_with(b"_t") || by_hand && looks_unary) && may_be_type()
            }
            _ => false,
        }
    }
}
