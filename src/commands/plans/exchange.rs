//! `plansight plans add`, `remove`, `import` and `export`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{anyhow, ensure};
use rayon::prelude::*;

use super::target::TargetArgs;
use crate::commands::{LibraryArgs, Outcome};
use crate::curation::exchange::{self, Deed, Done};
use crate::curation::keeper::{Keeper, Over};
use crate::plans::lint::Linter;
use crate::plans::{Effect, Entry, Layer};
use crate::report::{self, Format, curation};

#[derive(clap::Args)]
pub(super) struct Incoming {
    /// Plan files, folders of them, or archives that `plans export` made
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Replace the library's files of the same names
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    target: TargetArgs,
}

#[derive(clap::Args)]
pub(super) struct Removal {
    #[arg(required = true, value_name = "ID")]
    names: Vec<String>,
    #[command(flatten)]
    target: TargetArgs,
}

#[derive(clap::Args)]
pub(super) struct Export {
    /// Plans of any library [default: every file of the project's]
    #[arg(value_name = "ID")]
    names: Vec<String>,
    /// A file whose name ends in .tar, or else a folder
    #[arg(long, short, value_name = "PATH")]
    output: PathBuf,
    /// Export your own library, and not the project's
    #[arg(long, conflicts_with = "names")]
    user: bool,
    /// Replace what is there
    #[arg(long)]
    force: bool,
}

fn over(force: bool) -> Over<'static> {
    if force { Over::Anything } else { Over::Nothing }
}

/// Tells what was done, and what could not be.
fn conclude(results: Vec<anyhow::Result<Done>>, format: Format) -> anyhow::Result<Outcome> {
    let asked = results.len();
    let told = results.into_iter().map(|it| it.map_err(|error| report::error(format_args!("{error:#}"))));
    let deeds = curation::Deeds { files: told.flatten().collect() };
    format.print(&deeds, curation::deeds)?;
    Ok(if deeds.files.len() == asked { Outcome::Done } else { Outcome::Failed })
}

/// Copies files into a library. Each must compile and, if `lints`, pass lint there.
pub(super) fn add(args: Incoming, lints: bool, library: LibraryArgs, format: Format) -> anyhow::Result<Outcome> {
    let mut target = args.target.open(library)?;
    let (mut results, mut files) = (Vec::new(), Vec::new());
    for path in &args.paths {
        match exchange::read(path) {
            Ok(read) => {
                read.into_iter().for_each(|it| _ = it.map(|it| files.push(it)).map_err(|it| results.push(Err(it))))
            }
            Err(_) if !path.exists() => results.push(target.enable(&path.to_string_lossy())),
            Err(error) => results.push(Err(error)),
        }
    }
    let entries: Vec<_> = files.into_par_iter().map(|it| Arc::new(Entry::compiled(target.layer, it))).collect();
    // They are judged together, since one may use another.
    let together = target.catalogue.with_entries(&entries);
    let linter = Linter::new(&together);
    let problems = |entry: &Arc<Entry>| if lints { linter.lint(entry).problems } else { together.problems_in(entry) };
    for (entry, problems) in entries.iter().zip(entries.par_iter().map(problems).collect::<Vec<_>>()) {
        let problems: Vec<_> = problems.iter().map(ToString::to_string).collect();
        let way_out =
            if lints && entry.breakage().is_none() { "; `plans import` takes a file that only compiles" } else { "" };
        results.push(match problems.is_empty() {
            true => target.add(entry, over(args.force)),
            false => {
                Err(anyhow!("{}\n`{}` is left out until that is mended{way_out}", problems.join("\n"), entry.name()))
            }
        });
    }
    conclude(results, format)
}

pub(super) fn remove(args: Removal, library: LibraryArgs, format: Format) -> anyhow::Result<Outcome> {
    let mut target = args.target.open(library)?;
    conclude(args.names.iter().map(|name| target.remove(name)).collect(), format)
}

pub(super) fn export(args: Export, library: LibraryArgs, format: Format) -> anyhow::Result<Outcome> {
    let catalogue = library.load()?;
    let layer = if args.user { Layer::User } else { Layer::Project };
    let (mut entries, mut results) = (Vec::new(), Vec::new());
    for name in &args.names {
        match catalogue.plan(name) {
            Ok(_) => entries.extend(catalogue.files(name).last().map(|it| &***it)),
            Err(error) => results.push(Err(error)),
        }
    }
    if args.names.is_empty() {
        entries.extend(catalogue.entries.iter().filter(|it| it.layer == layer).map(|it| &**it));
        ensure!(!entries.is_empty(), "the {layer} library has no plans; name some, or choose yours with --user");
    }
    for extension in entries.iter().filter(|it| it.effect == Effect::Extends) {
        let farther = catalogue
            .files(extension.name())
            .into_iter()
            .filter(|it| it.layer != Layer::BuiltIn && it.layer < extension.layer);
        farther.for_each(|it| {
            report::warning(format_args!(
                "{} extends {}, which is not exported",
                extension.path.display(),
                it.path.display()
            ))
        });
    }
    let done = |entry: &Entry, has_changed, file: &Path| Done {
        plan: entry.name().clone(),
        deed: Deed::of_write(has_changed),
        file: file.into(),
    };
    let output = &args.output;
    if output.extension().is_none_or(|it| it != "tar") {
        let mut keeper = Keeper::new(output.clone());
        results.extend(entries.iter().map(|entry| {
            let path = keeper.path_for(entry.name(), "");
            keeper.write(&path, &entry.file().source.bytes, over(args.force)).map(|it| done(entry, it, &path))
        }));
    } else if !entries.is_empty() {
        let mut keeper = Keeper::new(output.parent().unwrap_or(output).into());
        let has_changed = keeper.write(output, &exchange::pack(&entries)?, over(args.force))?;
        results.extend(entries.iter().map(|entry| Ok(done(entry, has_changed, output))));
    }
    conclude(results, format)
}
