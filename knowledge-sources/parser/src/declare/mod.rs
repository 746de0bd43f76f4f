//! Declarations, types and constant expressions, read from tokens.
//!
//! They are the same in a header and in a function, and C cannot be parsed without knowing them, so they are read
//! here for both and tree-sitter never has to guess which names are types.

mod constant;
mod declarator;
mod scope;
mod specifiers;
pub mod typing;

use plansight_text::{Kind, Token, Tokens};

pub use declarator::Declarator;
pub use scope::{Record, Scope, Symbol};
pub use specifiers::{Class, Specifiers};

/// How deeply types and constant expressions may nest.
const DEEPEST: usize = 100;

/// A cursor over tokens whose brackets are paired. It never fails: what it cannot read is unknown.
pub struct Reader<'r, 'a> {
    tokens: &'r [Token<'a>],
    at: usize,
    depth: usize,
    /// Whether this is the condition of an `#if`, where all is 64 bits wide and an unknown name is 0.
    in_directive: bool,
    pub scope: &'r mut Scope<'a>,
}

impl<'r, 'a> Reader<'r, 'a> {
    pub fn new(tokens: &'r [Token<'a>], scope: &'r mut Scope<'a>) -> Self {
        Self { tokens, at: 0, depth: 0, in_directive: false, scope }
    }

    /// Where the next token is.
    pub fn position(&self) -> usize {
        self.at
    }

    pub fn starting_at(self, at: usize) -> Self {
        Self { at, ..self }
    }

    fn peek(&self) -> Kind {
        self.tokens.kind(self.at)
    }

    fn eat(&mut self, kind: Kind) -> bool {
        let found = self.peek() == kind;
        self.at += usize::from(found);
        found
    }

    /// Steps over a token, or a bracket with all that it holds.
    fn skip(&mut self) {
        self.at = self.tokens.after(self.at).min(self.tokens.len());
    }

    /// A reader for some of the tokens. Too deep down it is given none.
    fn part(&mut self, range: std::ops::Range<usize>) -> Reader<'_, 'a> {
        let tokens = self.tokens.get(range).filter(|_| self.depth < DEEPEST).unwrap_or_default();
        Reader { tokens, at: 0, depth: self.depth + 1, in_directive: self.in_directive, scope: self.scope }
    }

    /// Steps over the bracket that opens here, and returns a reader for what it holds.
    fn enter(&mut self) -> Reader<'_, 'a> {
        let inside = self.tokens.inside(self.at);
        self.skip();
        self.part(inside)
    }
}
