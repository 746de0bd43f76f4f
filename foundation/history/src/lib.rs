//! Unified diffs, and what git knows of a project's past.
//!
//! This crate works on lines of bytes. It must not know C.

pub mod diff;
pub mod git;
pub mod lineage;
