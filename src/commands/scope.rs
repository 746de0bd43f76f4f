//! Which functions a command is about, for the commands that work a function at a time.

use std::hash::Hash;
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use plansight_model::source::normalised;
use plansight_model::syntax::Definition;
use plansight_parser::Project;
use plansight_workshop::globs;

use super::{LibraryArgs, Outcome, report_skipped};
use crate::cache::{self, Memo};
use crate::plans::Catalogue;
use crate::recognition::{self, Unread};
use crate::report::{self, count};
use crate::{Sources, files};

/// Fewer functions than this are worked out about as fast as they are looked up.
const WORTH_KEEPING: usize = 100;

#[derive(clap::Args)]
pub(super) struct Scope {
    /// C files, or folders to search for them; FILE:LINE is the function at that line
    #[arg(default_value = ".", value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Only the functions of this name (may be repeated)
    #[arg(long, value_name = "NAME")]
    pub function: Vec<String>,
    /// Leave out the functions of these files or folders, even if they are named (may be repeated)
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,
    /// Reuse nothing from an earlier run
    #[arg(long)]
    no_cache: bool,
}

/// The code that a command is about, and the plans to read it with.
pub(super) struct Opened {
    pub catalogue: Catalogue,
    pub sources: Sources,
    pub project: Project,
    pub all: Vec<Definition>,
    /// Indices into `all`.
    pub chosen: Vec<usize>,
    /// Whether a file that was named had to be left out.
    pub outcome: Outcome,
}

impl Scope {
    /// Each path, with its line if it has one.
    pub fn places(&self) -> Vec<(PathBuf, Option<u32>)> {
        self.paths.iter().map(|path| files::split_line(path)).collect()
    }

    /// `None` if there is no file, which has been said.
    pub fn open(&self, library: &LibraryArgs) -> anyhow::Result<Option<Opened>> {
        let (places, excluded) = (self.places(), globs(&self.exclude).context("--exclude")?);
        let here = std::env::current_dir().unwrap_or_default();
        let is_excluded = |path: &Path| excluded.is_match(path) || excluded.is_match(normalised(&here.join(path)));
        let cache = cache::folder().filter(|_| !self.no_cache);
        let (catalogue, mut sources, project) = open_through(cache, &places, library)?;
        sources.skipped.retain(|it| !is_excluded(&it.path));
        let outcome = report_skipped(&sources);
        if sources.files.is_empty() {
            return Ok(None);
        }
        // Excluded files stay in the project, since others may use their macros and helpers.
        let all = recognition::definitions(&project, &sources);
        let mut chosen = choose(&all, &sources, &places, &self.function)?;
        if !excluded.is_empty() {
            chosen.retain(|&index| !is_excluded(&all[index].file.path));
        }
        Ok(Some(Opened { catalogue, sources, project, all, chosen, outcome }))
    }

    /// Where the answer to a question about the chosen functions is kept.
    pub fn memo(&self, question: impl Hash, Opened { catalogue, project, chosen, .. }: &Opened) -> Memo {
        match catalogue.key.filter(|_| !self.no_cache && chosen.len() >= WORTH_KEEPING) {
            Some(plans) => Memo::new((&self.paths, question), (project.fingerprint(), chosen, plans)),
            None => Memo::default(),
        }
    }
}

impl Opened {
    pub fn definitions(&self) -> Vec<&Definition> {
        self.chosen.iter().map(|&index| &self.all[index]).collect()
    }

    /// For when the process is about to end, as freeing a large project piece by piece takes a while.
    pub fn leave(self) -> Outcome {
        ManuallyDrop::new(self).outcome
    }
}

/// Reads the files while the plans load.
pub(super) fn open(
    places: &[(PathBuf, Option<u32>)],
    library: &LibraryArgs,
) -> anyhow::Result<(Catalogue, Sources, Project)> {
    open_through(cache::folder(), places, library)
}

fn open_through(
    cache: Option<PathBuf>,
    places: &[(PathBuf, Option<u32>)],
    library: &LibraryArgs,
) -> anyhow::Result<(Catalogue, Sources, Project)> {
    let read = || {
        let sources = Sources::find(&places.iter().map(|(path, _)| path.clone()).collect::<Vec<_>>());
        let project = Project::new(sources.files.clone());
        project.warning().into_iter().for_each(crate::report::warning);
        (sources, project)
    };
    let (catalogue, (sources, project)) = rayon::join(|| library.load_through(cache), read);
    Ok((catalogue?, sources, project))
}

/// The indices of the functions that the lines and names leave.
pub(super) fn choose(
    all: &[Definition],
    sources: &Sources,
    places: &[(PathBuf, Option<u32>)],
    names: &[String],
) -> anyhow::Result<Vec<usize>> {
    let lines: Vec<_> = places.iter().filter_map(|(path, line)| Some((files::shown(path), (*line)?))).collect();
    let is_at =
        |it: &Definition, (path, line): &(PathBuf, u32)| it.file.path == *path && it.file.lines(it.span).contains(line);
    for place @ (path, line) in &lines {
        if sources.files.iter().any(|file| file.path == *path) && !all.iter().any(|it| is_at(it, place)) {
            bail!("{}:{line}: no function is at this line; leave the line out to see them all", path.display());
        }
    }
    if let Some(name) = names.iter().find(|name| all.iter().all(|it| it.name != **name)) {
        match report::nearest(name, all.iter().map(|it| it.name.as_str())) {
            Some(nearest) => bail!("no function is named `{name}`; did you mean `{nearest}`?"),
            None => bail!("no function is named `{name}` in {}", count(sources.files.len(), "file")),
        }
    }
    let is_chosen = |it: &Definition| {
        let by_line = lines.iter().all(|(path, _)| it.file.path != *path) || lines.iter().any(|place| is_at(it, place));
        by_line && (names.is_empty() || names.iter().any(|name| it.name == *name))
    };
    Ok((0..all.len()).filter(|&index| is_chosen(&all[index])).collect())
}

pub(super) fn report_unread(unparsed: &[Unread], crashed: &[Unread]) {
    for it in unparsed {
        report::warning(format_args!("{}:{}: `{}` cannot be parsed: {}", it.file, it.line, it.name, it.cause));
    }
    for it in crashed {
        report::warning(format_args!("{}:{}: `{}` {}", it.file, it.line, it.name, it.cause));
    }
}
