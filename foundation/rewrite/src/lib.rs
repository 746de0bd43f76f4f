//! Edits to C source text.
