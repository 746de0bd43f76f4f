//! The parser, through its public interface.

mod common;
mod expressions;
mod functions;
mod headers;
mod macros;
mod robustness;
mod statements;
