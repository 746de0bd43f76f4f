//! Which functions a command is about, for the commands that work a function at a time.

use std::path::PathBuf;

use anyhow::bail;
use plansight_model::syntax::Definition;
use plansight_parser::Project;

use super::LibraryArgs;
use crate::plans::Catalogue;
use crate::recognition::Unread;
use crate::report::{self, count};
use crate::{Sources, files};

#[derive(clap::Args)]
pub(super) struct Scope {
    /// C files, or folders to search for them; FILE:LINE is the function at that line
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Only the functions of this name (may be repeated)
    #[arg(long, value_name = "NAME")]
    pub function: Vec<String>,
}

impl Scope {
    /// Each path, with its line if it has one.
    pub fn places(&self) -> Vec<(PathBuf, Option<u32>)> {
        self.paths.iter().map(|path| files::split_line(path)).collect()
    }
}

/// Reads the files while the plans load.
pub(super) fn open(
    places: &[(PathBuf, Option<u32>)],
    library: &LibraryArgs,
) -> anyhow::Result<(Catalogue, Sources, Project)> {
    let read = || {
        let sources = Sources::find(&places.iter().map(|(path, _)| path.clone()).collect::<Vec<_>>());
        let project = Project::new(sources.files.clone());
        project.warning().into_iter().for_each(crate::report::warning);
        (sources, project)
    };
    let (catalogue, (sources, project)) = rayon::join(|| library.load(), read);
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
