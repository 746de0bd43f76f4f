//! Ranks statements and chunks by how likely they are to hold a fault.
//!
//! [`Localizer`] reads `Spectra` and posts a `Ranking`, or the `Obstacle` that leaves nothing to rank. Where no
//! `Technique` is given, that ranking is only a start, and [`Weigher`] makes the last one from every source's `Clue`s.
//! In a project, [`Shortlister`] first weighs those that cost nothing, to say where the budget should go.
//! The `Suspect` functions are those at the top of the last. [`Explainer`] reads the `ChunkSummary`s of those
//! functions, and posts `RankedChunk`s with their `Reason`s. [`Grouper`] posts a [`Cause`] for each group of failing
//! tests, where they seem to have several. [`Examiner`] reads [`KnownFault`]s, and posts each technique's [`Standing`].
//!
//! It must not know how tests are run, nor how chunks and plans are found.

mod background;
mod causes;
mod chunks;
mod examiner;
mod formulas;
mod reasons;
mod statements;
mod weigher;
mod weights;

pub use causes::{Cause, Grouper};
pub use chunks::Explainer;
pub use examiner::{Examiner, Faulty, KnownFault, Standing};
pub use statements::Localizer;
pub use weigher::{Shortlister, Weigher};

/// The ranks of items that are already in order: each is one more than the number of items that beat it.
fn ranks<T>(items: &[T], ties: impl FnMut(&T, &T) -> bool) -> Vec<u32> {
    let mut ranks = Vec::with_capacity(items.len());
    for tied in items.chunk_by(ties) {
        ranks.resize(ranks.len() + tied.len(), ranks.len() as u32 + 1);
    }
    ranks
}
