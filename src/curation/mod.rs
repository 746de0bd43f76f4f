//! Curation: makes plans from code, measures a library against code, and changes libraries' folders safely.

pub mod additions;
pub mod changes;
pub mod exchange;
mod fitting;
pub mod history;
pub mod keeper;
pub mod learning;
mod loosening;
pub mod mining;
pub mod stats;
mod writing;

use std::fmt;

use plansight_model::Name;
use plansight_model::syntax::Definition;
use schemars::JsonSchema;
use serde::Serialize;

/// Where some code is.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
pub struct Place {
    pub file: String,
    pub line: u32,
    pub function: Name,
}

impl Place {
    fn new(definition: &Definition, line: u32) -> Self {
        Self { file: definition.file.path.display().to_string(), line, function: definition.name.clone() }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}
