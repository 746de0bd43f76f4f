//! The preprocessor's part: which headers a file sees, which branches count, and what macros stand for.

mod branches;
mod expand;
mod lookup;
mod view;

pub use branches::Branches;
pub use expand::{Expansion, MacroShape};
pub use view::{Place, View, ViewState};
