//! Rates a given patch: would a simple search have found it?

use std::path::Path;

use anyhow::{Context, bail};
use plansight_history::diff;
use plansight_likelihood::{Embeddings, Estimate, Extent, THRESHOLD, estimate};
use plansight_model::input;
use schemars::JsonSchema;
use serde::Serialize;

use crate::Sources;
use crate::report::count;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Probability {
    High,
    Low,
}

/// The JSON is this as it stands.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Rating {
    pub rating: Probability,
    /// From 0 to 1.
    pub score: f64,
    pub reason: String,
}

/// Rates the unified diff in a file, or on standard input for `-`. The project's sources say which names are close.
///
/// ```no_run
/// let rating = plansight::rate("fix.diff".as_ref(), &plansight::Sources::find(&["src".into()]))?;
/// println!("{:?}: {}", rating.rating, rating.reason);
/// # anyhow::Ok(())
/// ```
pub fn rate(diff: &Path, project: &Sources) -> anyhow::Result<Rating> {
    const MOST_MIB: u64 = 32;
    let read = if diff == Path::new("-") {
        input::read_stream(std::io::stdin(), MOST_MIB)
    } else {
        input::read(diff, MOST_MIB)
    };
    let text = read.with_context(|| format!("{}: cannot be read", diff.display()))?;
    let embeddings = Embeddings::of(project.files.iter().map(|file| &file.bytes));
    Rating::of(&text, &embeddings).with_context(|| diff.display().to_string())
}

impl Rating {
    fn of(diff: &[u8], embeddings: &Embeddings) -> anyhow::Result<Self> {
        let changes = diff::read(diff)?.into_iter().flat_map(|file| file.changes);
        let estimates = changes.map(|change| estimate(embeddings, &change.removed, &change.added));
        let Some(Estimate { probability: score, extent, distance }) = estimates.reduce(Estimate::and) else {
            bail!("this diff changes no line")
        };
        let rating = if score >= THRESHOLD { Probability::High } else { Probability::Low };
        let tokens = count(distance, "token");
        let reason = match (extent, rating) {
            (Extent::Nothing, _) => bail!("this diff changes only layout and comments, so there is nothing to rate"),
            (Extent::AddedLines, _) => "It adds lines.".into(),
            (Extent::SeveralLines, _) => "It changes more than one line.".into(),
            (_, Probability::High) => format!("It changes {tokens} of one line, in a way that a search tries early."),
            (_, Probability::Low) => format!("It changes {tokens} of one line, in one of very many possible ways."),
        };
        Ok(Self { rating, score, reason })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rated(hunks: &str) -> anyhow::Result<Rating> {
        Rating::of(format!("--- a/m.c\n+++ b/m.c\n{hunks}").as_bytes(), &Embeddings::default())
    }

    const TURNED: &str = "@@ -1 +1 @@\n-if (x < y)\n+if (x > y)\n";

    #[test]
    fn one_operator_is_high_with_or_without_a_new_comment() {
        for hunks in [TURNED.into(), format!("{TURNED}@@ -5,0 +6 @@\n+/* why */\n")] {
            let rating = rated(&hunks).unwrap();
            assert_eq!((rating.rating, rating.score), (Probability::High, 0.2));
        }
    }

    #[test]
    fn added_lines_and_several_places_are_low() {
        for (hunks, reason) in [
            ("@@ -5,0 +6 @@\n+break;\n".into(), "It adds lines."),
            (format!("{TURNED}@@ -5 +5 @@\n-i++;\n+i--;\n"), "It changes more than one line."),
        ] {
            let rating = rated(&hunks).unwrap();
            assert_eq!((rating.rating, &*rating.reason), (Probability::Low, reason));
        }
    }

    #[test]
    fn layout_is_not_rated() {
        assert!(rated("@@ -1 +1 @@\n-x=1;\n+x = 1;\n").unwrap_err().to_string().contains("only layout"));
    }
}
