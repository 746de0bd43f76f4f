//! The preprocessor's part: which headers a file sees, which branches count, and what macros stand for.

mod branches;
mod definition;
mod expand;
mod lookup;
mod view;

pub use branches::{Branches, LONGEST_ITEM};
pub use definition::MacroShape;
pub use expand::Expansion;
pub use view::{Place, View, ViewState};
