//! A revision to compare with, so that only the findings which are new since then are reported.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Context;
use plansight_history::git;
use plansight_model::source::SourceFile;
use plansight_parser::Project;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Check, Finding, check};
use crate::Sources;
use crate::plans::Catalogue;
use crate::recognition::definitions;

/// Its paths are relative to `root`.
pub struct Baseline {
    root: PathBuf,
    commit: String,
    tracked: FxHashSet<String>,
    /// Each file that differs from the commit, with the path that it had there.
    changed: FxHashMap<String, String>,
}

impl Baseline {
    /// Where the working folder's branch parted from a revision, so that what others did since is not taken for its own.
    pub fn at(revision: &str) -> anyhow::Result<Self> {
        let ask =
            |arguments: &[&str]| git::run(".".as_ref(), arguments).map(|it| String::from_utf8_lossy(&it).into_owned());
        let named = git::commit(revision).context("--since: name a revision of this folder's repository")?;
        // A shallow clone may lack the common ancestor.
        let commit = ask(&["merge-base", &named, "HEAD"]).map_or(named, |it| it.trim().into());
        let root = Path::new(ask(&["rev-parse", "--show-toplevel"])?.trim_end_matches('\n')).canonicalize()?;
        let tracked = ask(&["ls-files", "-z", "--full-name", "--", ":/"])?.split('\0').map(String::from).collect();
        let statuses = ask(&["diff", "-z", "--name-status", "--find-renames", "--no-relative", &commit, "--"])?;
        let (mut fields, mut changed) = (statuses.split('\0'), FxHashMap::default());
        while let (Some(status), Some(old)) = (fields.next(), fields.next()) {
            let new = if status.starts_with(['R', 'C']) { fields.next().unwrap_or(old) } else { old };
            changed.insert(new.into(), old.into());
        }
        Ok(Self { root, commit, tracked, changed })
    }

    /// A file that git does not track is new.
    pub fn has_changed(&self, file: &SourceFile) -> bool {
        self.name(file).is_none_or(|name| self.changed.contains_key(&name) || !self.tracked.contains(&name))
    }

    /// Takes out the findings that the revision had too.
    pub fn subtract(&self, found: &mut Check, sources: &Sources, catalogue: &Catalogue) {
        let functions: FxHashSet<_> = found.findings.iter().map(|it| (&it.source.path, &it.function)).collect();
        let paths: FxHashSet<_> = functions.iter().map(|&(path, _)| path).collect();
        if paths.is_empty() {
            return;
        }
        let as_it_was = |file: &Arc<SourceFile>| match paths.contains(&file.path) {
            true => self.old_version(file),
            false => Some(file.clone()),
        };
        let old = Sources { files: sources.files.iter().filter_map(as_it_was).collect(), ..Sources::default() };
        let project = Project::new(old.files.clone());
        let all = definitions(&project, &old);
        let chosen: Vec<_> = all.iter().filter(|it| functions.contains(&(&it.file.path, &it.name))).collect();

        let mut known: Vec<_> = check(&project, catalogue, &chosen, || ()).findings.iter().map(identity).collect();
        let before = found.findings.len();
        let mut claim = |key| known.iter().position(|it| *it == key).map(|at| known.swap_remove(at));
        found.findings.retain(|it| claim(identity(it)).is_none());
        found.summary.older = before - found.findings.len();
    }

    fn name(&self, file: &SourceFile) -> Option<String> {
        Some(file.path.canonicalize().ok()?.strip_prefix(&self.root).ok()?.to_str()?.replace('\\', "/"))
    }

    fn old_version(&self, file: &SourceFile) -> Option<Arc<SourceFile>> {
        let object = format!("{}:{}", self.commit, self.changed.get(&self.name(file)?)?);
        Some(Arc::new(SourceFile::new(&file.path, git::run(&self.root, ["cat-file", "blob", &object]).ok()?)))
    }
}

/// It outlasts moving the code and laying it out anew.
fn identity(it: &Finding) -> [String; 4] {
    let code = it.source.text(it.source.line_span(it.line)).split_whitespace().collect();
    [it.file.clone(), it.function.to_string(), it.plan.to_string(), code]
}
