//! Changes to text: what a schema proposes, and how that is laid out in a file and put into words.

pub mod candidate;
pub mod history;
pub mod layout;
pub mod parentheses;
pub mod sentence;
pub mod tokens;
pub mod view;
