//! Finds where failing tests first show that something is wrong.
//!
//! [`Tracer`] reads the `Probes` and runs some failing tests again, in a build that says who printed what and where each run
//! stopped. From those traces [`Output`] posts `Clue`s against the statements that print wrong text, and [`Crash`] against
//! those that crash and the loops that do not end.
//!
//! It must not know what a clue weighs, nor anything of chunks and plans.

mod crash;
mod output;
mod tracer;

use std::collections::BTreeMap;

use plansight_evidence::{Clue, Signal};
use plansight_model::spectra::StatementId;

pub use crash::Crash;
pub use output::Output;
pub use tracer::Tracer;

/// A clue for each statement that some of `traced` tests blame. `sentence` gets the first of those tests.
fn tally<T>(
    signal: Signal,
    blamed: impl Iterator<Item = (StatementId, T)>,
    traced: usize,
    sentence: impl Fn(StatementId, T) -> String,
) -> impl Iterator<Item = Clue> {
    let mut counts = BTreeMap::new();
    for (statement, test) in blamed {
        counts.entry(statement).or_insert((0, test)).0 += 1;
    }
    counts.into_iter().map(move |(statement, (count, first))| Clue {
        statement,
        signal,
        strength: f64::from(count) / traced as f64,
        sentence: Some(sentence(statement, first)),
    })
}
