//! The text that tree-sitter is given for a function's body.
//!
//! tree-sitter knows neither types nor macros, and its recovery from an error may lose much that is sound. So it gets
//! an outline in which nothing is ambiguous or malformed: a type is `int`, an operand is `0` or `x`, and what cannot
//! be read is one operand. Each piece of the outline remembers the tokens that it stands for.

mod expression;
mod guess;
mod statement;

use std::ops::Range;

use plansight_text::Token;

use crate::declare::Scope;
use crate::preprocess::View;

/// How deeply statements and brackets may nest. Chains of `else if` and of operators do not count.
const DEEPEST: usize = 1000;

#[derive(Default)]
pub struct Outline {
    pub text: Vec<u8>,
    pub pieces: Vec<Piece>,
}

/// One token of the outline.
pub struct Piece {
    /// Where it is in the outline's text.
    pub offset: usize,
    /// Empty for a piece that only the grammar needs.
    pub tokens: Range<usize>,
    pub role: Role,
}

/// What an operand stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Plain,
    /// A type, as the argument of a macro.
    Type,
    /// Sound C that has no place in the tree, such as assembly.
    Opaque,
    Unreadable,
}

impl Outline {
    /// Of the block that opens at `brace`.
    pub fn new<'a>(tokens: &[Token<'a>], brace: usize, view: &View, scope: &mut Scope<'a>) -> Self {
        let outline = Self { text: Vec::with_capacity(2 * tokens.len()), pieces: Vec::with_capacity(tokens.len()) };
        let mut writer = Writer { tokens, view, scope, outline, depth: 0 };
        writer.block(brace);
        writer.outline
    }
}

struct Writer<'w, 'a> {
    tokens: &'w [Token<'a>],
    view: &'w View<'w>,
    scope: &'w mut Scope<'a>,
    outline: Outline,
    depth: usize,
}

impl Writer<'_, '_> {
    fn put_as(&mut self, text: &[u8], tokens: Range<usize>, role: Role) {
        let Outline { text: all, pieces } = &mut self.outline;
        let would_merge = match (all.last(), text[0]) {
            (Some(b'a'..=b'z'), b'a'..=b'z' | b'0') | (Some(b'+' | b'-'), b'0') => true,
            (Some(last), b'+' | b'-' | b'&' | b'*') => matches!(last, b'+' | b'-' | b'&' | b'/'),
            _ => false,
        };
        all.extend(would_merge.then_some(b' '));
        pieces.push(Piece { offset: all.len(), tokens, role });
        all.extend_from_slice(text);
    }

    fn put(&mut self, text: &str, tokens: Range<usize>) {
        self.put_as(text.as_bytes(), tokens, Role::Plain);
    }

    /// Writes a piece for one token.
    fn put_for(&mut self, text: &str, at: usize) {
        self.put(text, at..at + 1);
    }

    /// Writes a piece that stands for nothing, before the token at `at`.
    fn pad(&mut self, text: &str, at: usize) {
        self.put(text, at..at);
    }

    fn copy(&mut self, at: usize) {
        self.put_as(self.tokens[at].text, at..at + 1, Role::Plain);
    }
}
