//! Patch probability: how likely a simple search is to have found a patch. It orders candidate patches, and tells easy
//! fixes from hard ones.
//!
//! This crate sees only tokens. It must not know how patches are made, nor whether they pass any test.

mod choices;
mod embeddings;
mod estimate;

pub use embeddings::Embeddings;
pub use estimate::{Estimate, Extent, THRESHOLD, estimate, probability};
