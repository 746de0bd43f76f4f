//! The fixes that a git revision names. Siblings are sought in the code as it was before them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, ensure};
use plansight_history::diff::{self, Change, FileDiff};
use plansight_history::git::{self, PLAIN_DIFF};
use plansight_model::siblings::{Among, Place, Replacement, SiblingsWanted};
use plansight_model::source::{SourceFile, Span};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

/// A larger diff is no fix, and would take minutes.
const MOST_CHANGES: usize = 200;

pub struct Difference {
    /// The commit before the fixes.
    pub base: String,
    pub wanted: Vec<SiblingsWanted>,
    /// Each file that has changed since, as it was, and how it has changed.
    earlier: FxHashMap<PathBuf, (Arc<SourceFile>, Vec<Change>)>,
}

impl Difference {
    pub fn of(revision: &str) -> anyhow::Result<Self> {
        Self::read(revision).with_context(|| format!("--diff {revision}"))
    }

    fn read(revision: &str) -> anyhow::Result<Self> {
        let commit = |name: &str| {
            git::commit(if name.is_empty() { "HEAD" } else { name })
                .context("this names no commit of a git repository around the working folder")
        };
        let (from, to) = revision.split_once("..").map_or((revision, None), |(from, to)| (from, Some(to)));
        let mut base = commit(from)?;
        let mut since = changes(&[&base])?;
        if to.is_none() && since.is_empty() {
            base = commit(&format!("{base}^")).unwrap_or(base);
            since = changes(&[&base])?;
        }
        let fixes = to.map(|to| changes(&[&base, &commit(to)?])).transpose()?;
        let fixes = fixes.as_ref().unwrap_or(&since);
        let count: usize = fixes.iter().map(|file| file.changes.len()).sum();
        ensure!(count > 0, "no C file under the working folder has changed");
        ensure!(
            count <= MOST_CHANGES,
            "it makes {count} changes, and the limit is {MOST_CHANGES}; name one fix, as A..B"
        );

        let as_it_was = |FileDiff { path, .. }: &FileDiff| {
            let bytes = git::run(".".as_ref(), ["cat-file", "blob", &format!("{base}:./{}", path.display())])?;
            anyhow::Ok(Arc::new(SourceFile::new(path, bytes)))
        };
        let earlier = since.par_iter().map(|it| Ok((it.path.clone(), (as_it_was(it)?, it.changes.clone()))));
        let earlier: FxHashMap<_, _> = earlier.collect::<anyhow::Result<_>>()?;
        let mut wanted = Vec::new();
        for fixed in fixes {
            let file = earlier.get(&fixed.path).map_or_else(|| as_it_was(fixed), |it| Ok(it.0.clone()))?;
            wanted.extend(fixed.changes.iter().map(|change| {
                let lines = change.old_lines();
                let span = Span { start: file.line_span(lines.start).start, end: file.line_span(lines.end).start };
                let fix = Some(Replacement { span, text: change.added.clone() });
                SiblingsWanted { file: file.clone(), span, among: Among::All, fix }
            }));
        }
        Ok(Self { base, wanted, earlier })
    }

    pub fn as_it_was(&self, path: &Path) -> Option<&Arc<SourceFile>> {
        self.earlier.get(path).map(|it| &it.0)
    }

    fn changes_of(&self, path: &Path) -> &[Change] {
        self.earlier.get(path).map_or(&[], |it| &it.1)
    }

    /// Whether a statement has been changed since.
    pub fn touches(&self, Place { file, span, .. }: &Place) -> bool {
        file.lines(*span).any(|line| self.changes_of(&file.path).iter().any(|it| it.old_lines().contains(&line)))
    }

    /// Where a line is now. One that has been changed is where its change is.
    pub fn line_now(&self, path: &Path, line: u32) -> u32 {
        match self.changes_of(path).iter().rfind(|it| it.old_line <= line) {
            Some(change) if change.old_lines().contains(&line) => change.new_line,
            Some(change) => line - change.old_lines().end + change.new_lines().end,
            None => line,
        }
    }
}

/// To the C files that are in both commits, or in the one and on disk.
fn changes(commits: &[&str]) -> anyhow::Result<Vec<FileDiff>> {
    let arguments = [&["diff", "--diff-filter=M"], &PLAIN_DIFF[..], commits, &["--", "*.c", "*.h"]].concat();
    Ok(diff::read_any(&git::run(".".as_ref(), arguments)?)?)
}
