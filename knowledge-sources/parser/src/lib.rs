//! Reads C text, unpreprocessed, into syntax trees.
//!
//! - **Reads** `Definition` and `ProgramFile`.
//! - **Posts** `Parsed` or `Unparsed` for the first, and `Unit` for the second.
//! - **Must not know** the normal form, chunks, plans or tests. No other crate sees tree-sitter.
//!
//! | Module | Job |
//! |---|---|
//! | `index` | Where each file's functions, declarations, macros and includes are |
//! | `preprocess` | What one file sees; branches of `#if`; macro expansion |
//! | `declare` | Scopes, declarations, types and constant expressions |
//! | `outline`, `tree` | A function's body as text that is not ambiguous, and tree-sitter's parse of it |
//! | `convert` | That tree to the model's |
//! | `constants` | The values that a file gives to names outside its functions |

mod constants;
mod convert;
mod declare;
mod function;
mod helpers;
mod index;
mod outline;
mod preprocess;
mod project;
mod sources;
mod tree;

pub use index::commands::places_of_commands;
pub use project::Project;
pub use sources::{Parser, UnitParser};
