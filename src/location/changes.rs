//! Asks git which lines have changed since a revision.

use std::ops::RangeInclusive;
use std::path::Path;
use std::process::Command;
use std::sync::Arc;

use anyhow::{Context, ensure};
use plansight_comparison::Changes;
use plansight_model::source::SourceFile;

fn git(arguments: &[&str], file: Option<&Path>) -> anyhow::Result<String> {
    let output = Command::new("git").arg("--literal-pathspecs").args(arguments).args(file).output();
    let output = output.context("--since needs git; install it")?;
    let said = String::from_utf8_lossy(&output.stderr);
    ensure!(
        output.status.success(),
        "--since: git says {:?}; name a revision of this folder's repository",
        said.lines().next().unwrap_or_default()
    );
    Ok(String::from_utf8_lossy(&output.stdout).into())
}

/// Changes that are not committed count too. A file that git does not track has none.
pub fn since(revision: String, files: &[Arc<SourceFile>]) -> anyhow::Result<Changes> {
    let commit = git(&["rev-parse", "--verify", "--end-of-options", &format!("{revision}^{{commit}}")], None)?;
    let names = git(&["diff", "--name-only", "--relative", "-z", commit.trim()], None)?;
    let changed = files.iter().filter(|file| names.split('\0').any(|name| file.path == Path::new(name)));
    let lines = changed.map(|file| {
        let diff = git(
            &["diff", "--unified=0", "--no-color", "--no-ext-diff", "--ignore-all-space", commit.trim(), "--"],
            Some(&file.path),
        )?;
        Ok((file.path.clone(), diff.lines().filter_map(new_lines).collect()))
    });
    Ok(Changes { lines: lines.collect::<anyhow::Result<_>>()?, revision })
}

/// From the head of a hunk: `@@ -3,2 +4,1 @@`.
fn new_lines(head: &str) -> Option<RangeInclusive<u32>> {
    let new = head.strip_prefix("@@ ")?.split(' ').nth(1)?.strip_prefix('+')?;
    let (first, count) = new.split_once(',').unwrap_or((new, "1"));
    let (first, count): (u32, u32) = (first.parse().ok()?, count.parse().ok()?);
    Some(first..=if count == 0 { first + 1 } else { first + count - 1 })
}
