//! Finds the commits that fixed a piece of code which has a plan, and drafts what it was before as a bug of that plan.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Context;
use plansight_drafting::{Draft, Manner};
use plansight_history::diff::{self, Change};
use plansight_history::git;
use plansight_library::Library;
use plansight_model::Name;
use plansight_model::normal::Function;
use plansight_model::source::SourceFile;
use plansight_model::syntax::{Definition, Parsed};
use plansight_model::words::says;
use plansight_parser::Project;
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;

use super::additions::{Addition, add};
use super::learning::{Sample, Wish};
use super::mining::DRAFTS;
use super::{Place, writing};
use crate::plans::file::SUFFIX;
use crate::plans::{Catalogue, PlanFile};
use crate::recognition::{contained, reported, settled};

/// What the message of a fix says.
const FIX_WORDS: &str = "--grep=fix|bug|wrong|incorrect|overflow|overrun|off.by.one|out.of.bounds|crash|leak";

/// A fix whose subject says one of these mends how the code builds or reads, and not what it does.
const CHORES: [&str; 7] = ["warning", "build", "compile", "compiler", "compilation", "typo", "comment"];

/// A commit that changes more lines of C than this does more than mend one mistake.
const LARGEST_FIX: usize = 8;

#[derive(Serialize, JsonSchema)]
pub struct Bug {
    pub plan: Name,
    pub commit: String,
    pub subject: String,
    /// As the file was before the commit.
    pub place: Place,
    /// What lint says of it: most often, that `check` cannot yet report it.
    pub problem: Option<String>,
}

/// A small commit's changes to one file.
pub struct Fix {
    folder: PathBuf,
    commit: String,
    subject: String,
    path: PathBuf,
    changes: Vec<Change>,
}

/// The code as it was, which the fix made a plan or left one.
struct Mistake<'a> {
    fix: &'a Fix,
    plan: Name,
    definition: Definition,
    parsed: Parsed,
    line: u32,
}

/// The small ones among the latest fixes to C files at a path, newest first.
pub fn fixes(path: &Path, commits: usize) -> anyhow::Result<Vec<Fix>> {
    let (folder, files) = match (path.is_dir(), path.parent(), path.file_name()) {
        (false, Some(folder), Some(name)) => (Path::new(".").join(folder), name.to_string_lossy()),
        _ => (path.into(), "*.c".into()),
    };
    let count = format!("--max-count={commits}");
    let options =
        ["log", "--no-merges", "--diff-filter=M", "--patch", "--format=%x00%H %s", "-i", "-E", FIX_WORDS, &count];
    let log = git::run(&folder, options.iter().chain(&git::PLAIN_DIFF).chain(&["--", &files]))
        .with_context(|| format!("{}: its history cannot be read; leave out --history", path.display()))?;
    let of_commit = |text: &[u8]| {
        let heading = String::from_utf8_lossy(text.split(|&it| it == b'\n').next()?);
        let ((commit, subject), files) = (heading.split_once(' ')?, diff::read_any(text).ok()?);
        let size: usize =
            files.iter().flat_map(|it| &it.changes).map(|it| it.old_lines().len().max(it.new_lines().len())).sum();
        let fix = |file: diff::FileDiff| Fix {
            folder: folder.clone(),
            commit: commit.into(),
            subject: subject.into(),
            path: file.path,
            changes: file.changes,
        };
        (size <= LARGEST_FIX && !says(subject.as_bytes(), &CHORES))
            .then(|| files.into_iter().map(fix).collect::<Vec<_>>())
    };
    Ok(log.split(|&it| it == 0).filter_map(of_commit).flatten().collect())
}

/// The bugs, and for each plan a file that extends it with them. `done` is called once for each fix.
pub fn draft(catalogue: &Catalogue, fixes: &[Fix], folder: &Path, done: impl Fn() + Sync) -> (Vec<Bug>, Vec<PlanFile>) {
    let found = fixes.par_iter().map(|fix| contained(|| fix.mistake(&catalogue.library))).inspect(|_| done());
    let mistakes: Vec<_> = found.filter_map(|it| it.ok()?).collect();
    let (mut bugs, mut files, mut grown) = (Vec::new(), std::collections::BTreeMap::new(), None);
    for Mistake { fix, plan, definition, parsed, line } in mistakes {
        let Ok(sample) = Sample::at(&definition, &parsed, line..=line) else { continue };
        let commit: String = fix.commit.chars().take(10).collect();
        let summary = writing::sentence(&format!("Has the mistake that commit {commit} mended: {}", fix.subject));
        let path = &folder.join(format!("{plan}{SUFFIX}"));
        let wish = Wish { name: &plan, summary: Some(&summary), family: "", layer: DRAFTS, path };
        let Ok(proposal) = add(grown.as_ref().unwrap_or(catalogue), &sample, &wish, Addition::Bug) else { continue };
        let problem = proposal.problems.first().and_then(|it| Some(it.message.lines().next()?.into()));
        bugs.push(Bug { plan: plan.clone(), commit, subject: fix.subject.clone(), place: sample.place(), problem });
        files.insert(plan, proposal.file);
        grown = Some(proposal.catalogue);
    }
    (bugs, files.into_values().collect())
}

impl Fix {
    /// The first function at any of some lines of the file, as it was at a revision. Its headers are today's.
    fn function(&self, revision: &str, lines: &[u32]) -> Option<(Definition, Parsed)> {
        let bytes = git::run(&self.folder, ["show", &format!("{revision}:./{}", self.path.display())]).ok()?;
        let project =
            Project::new(vec![Arc::new(SourceFile::new(crate::files::shown(&self.folder.join(&self.path)), bytes))]);
        let definition = project
            .definitions(0)
            .into_iter()
            .find(|it| lines.iter().any(|line| it.file.lines(it.span).contains(line)))?;
        let parsed = project.parse(&definition).ok()?;
        Some((definition, parsed))
    }

    /// Where a line was before the fix.
    fn old_line(&self, line: u32) -> u32 {
        match self.changes.iter().rfind(|it| it.new_line <= line) {
            Some(change) if change.new_lines().contains(&line) => change.old_line,
            Some(change) => line - change.new_lines().end + change.old_lines().end,
            None => line,
        }
    }

    fn mistake(&self, library: &Library) -> Option<Mistake<'_>> {
        let changed: Vec<_> = self.changes.iter().flat_map(Change::new_lines).collect();
        let (fixed, fixed_syntax) = self.function(&self.commit, &changed)?;
        let board = settled(library, &fixed, &fixed_syntax);
        let (_, function) = board.first::<Function>()?;
        let touched = reported(&board, library).into_iter().filter(|found| {
            let lines = function.lines(&fixed.file, found.instance.statements.iter().copied());
            !library.plans[found.plan()].is_general(found.instance.form.form)
                && changed.iter().any(|it| lines.contains(it))
        });
        let found = touched.max_by_key(|it| it.instance.statements.len())?;
        let fixed_line = fixed.file.line(function.statements[found.main].span.start);
        let line = self.old_line(fixed_line);
        let (definition, parsed) = self.function(&format!("{}^", self.commit), &[line])?;
        // A fix to a name or a type leaves the plan as it was.
        let text = |definition, parsed, line| {
            let draft =
                Draft::new(&Sample::at(definition, parsed, line..=line).ok()?.excerpt, Manner::FAITHFUL).ok()?;
            Some(draft.text("plan", "").function)
        };
        let differs = text(&definition, &parsed, line)? != text(&fixed, &fixed_syntax, fixed_line)?;
        differs.then(|| Mistake { fix: self, plan: found.instance.name.clone(), definition, parsed, line })
    }
}
