//! From bytes to tokens, and from literals to values.
//!
//! This crate must not know the grammar of C, nor what any macro means.

pub mod directive;
mod lexer;
pub mod literal;
mod plain;
mod token;

pub use lexer::Lexer;
pub use plain::{common_ends, differing, plain_tokens};
pub use token::{Kind, Token, Tokens, pair_brackets, strip_attributes};
