//! Ranks statements and chunks by how likely they are to hold a fault.
//!
//! [`Localizer`] reads `Spectra` and a `Technique`. It posts a `Ranking` and the `Suspect` functions at its top, or the
//! `Obstacle` that leaves nothing to rank. [`Explainer`] reads the `ChunkSummary`s of those functions, and posts
//! `RankedChunk`s with their `Reason`s.
//!
//! It must not know how tests are run, nor how chunks and plans are found.

mod chunks;
mod formulas;
mod reasons;
mod statements;

pub use chunks::Explainer;
pub use statements::Localizer;

/// The ranks of items that are already in order: each is one more than the number of items that beat it.
fn ranks<T>(items: &[T], ties: impl FnMut(&T, &T) -> bool) -> Vec<u32> {
    let mut ranks = Vec::with_capacity(items.len());
    for tied in items.chunk_by(ties) {
        ranks.resize(ranks.len() + tied.len(), ranks.len() as u32 + 1);
    }
    ranks
}
