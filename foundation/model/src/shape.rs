//! The shapes of data that a plan's roles stand for.

use serde::{Deserialize, Serialize};

/// What a role holds, as a plan's header spells it: `array[count]`, `sequence[count]`, `string`, `list`...
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shape(pub String);

impl Shape {
    /// A sequence is only read, once and in order, so it may as well be a list, a column or a stream of input.
    pub fn is_sequence(&self) -> bool {
        self.0.starts_with("sequence")
    }
}
