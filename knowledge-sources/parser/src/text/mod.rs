//! From bytes to tokens, and from literals to values.

pub mod directive;
mod lexer;
pub mod literal;
mod token;

pub use lexer::Lexer;
pub use token::{Kind, Token, Tokens, pair_brackets, strip_attributes};
