//! Asks git which lines have changed since a revision.

use anyhow::Context;
use plansight_comparison::Changes;
use plansight_history::diff::{self, Change, FileDiff};
use plansight_history::git::{self, PLAIN_DIFF};

/// Changes that are not committed count too. A file that git does not track has none.
pub fn since(revision: String) -> anyhow::Result<Changes> {
    let commit = git::commit(&revision).context("--since: name a revision of this folder's repository")?;
    let options = [commit.as_str(), "--", "*.c", "*.h"];
    let diff = git::run(".".as_ref(), ["diff"].iter().chain(&PLAIN_DIFF).chain(&options)).context("--since")?;
    // What was only taken out stood between two lines.
    let lines = |change: &Change| match change.new_lines() {
        lines if lines.is_empty() => lines.start - 1..=lines.start,
        lines => lines.start..=lines.end - 1,
    };
    let of_file = |FileDiff { path, changes }| (path, changes.iter().map(lines).collect());
    Ok(Changes { lines: diff::read_any(&diff)?.into_iter().map(of_file).collect(), revision })
}
