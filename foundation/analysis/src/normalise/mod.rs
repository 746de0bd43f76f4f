//! Syntax to normal form.
