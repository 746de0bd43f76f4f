//! Edits to C source text: where an expression can go so that it runs just before a statement, and how to put it there.
//!
//! Edits work on bytes, and keep every line at its number. This crate must not know what the expressions do.

mod edit;
mod sites;

pub use edit::{Insertion, apply};
pub use sites::{Event, Site, sites};
