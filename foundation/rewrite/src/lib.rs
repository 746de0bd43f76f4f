//! Edits to C source text: the [`sites`] where an expression can go so that it runs just before a statement, the
//! mutants of a function by their [`Host`]s, and the schema that holds them all in one program.
//!
//! Edits work on bytes, and keep every line at its number. This crate must not know what the expressions do, nor how
//! mutants are run and judged.

mod edit;
mod format;
mod mutants;
mod schema;
mod sites;
mod text;

pub use edit::{Edit, apply};
pub use format::{Format, conversions};
pub use mutants::{
    Change, Fork, Host, Lookout, Mutant, Role, Subject, Term, is_constant, is_number, is_pure, of_constant,
};
pub use schema::{SURVEY, Switchboard};
pub use sites::{Event, Site, sites};
pub use text::{one_line, operator_between, string_literal};
