//! `plansight plans lint`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::bail;
use rayon::prelude::*;

use crate::commands::{LibraryArgs, Outcome};
use crate::plans::lint::Linter;
use crate::plans::{Catalogue, file};
use crate::report::{self, Format, plans};

pub(super) fn run(targets: &[String], mut library: LibraryArgs, format: Format) -> anyhow::Result<Outcome> {
    let mut names = BTreeSet::new();
    for target in targets {
        // A plan's name is not taken for a program of the same name that happens to lie here.
        let path = Path::new(target);
        if path.is_dir() || path.extension().is_some() || target.contains(std::path::is_separator) {
            names.extend(file::named(path)?.iter().filter_map(|it| file::name_of(it)));
            library.library.push(path.into());
        } else {
            names.insert(target.into());
        }
    }
    let catalogue = Catalogue::load(!library.no_built_in, &library.library)?;
    if let Some(name) = names.iter().find(|name| catalogue.namesakes(name).is_empty()) {
        bail!(catalogue.unknown(name));
    }
    let files: Vec<_> = catalogue.entries.iter().filter(|it| targets.is_empty() || names.contains(it.name())).collect();

    let (linter, progress) = (Linter::new(&catalogue), report::progress(files.len(), "plans"));
    let verdicts: Vec<_> = files.par_iter().map(|file| linter.lint(file)).inspect(|_| progress.inc(1)).collect();
    drop(progress);
    if verdicts.iter().any(|verdict| verdict.lacks_compiler) {
        report::warning("there is no `cc` on the PATH, so the files were not tried with a C compiler");
    }
    let mut lacking = BTreeMap::<_, Vec<_>>::new();
    for (file, verdict) in files.iter().zip(&verdicts) {
        verdict.lacks.iter().for_each(|&kind| lacking.entry(kind).or_default().push(file.name().clone()));
    }
    let linted = plans::Linted {
        lacking,
        notes: verdicts.iter().flat_map(|verdict| verdict.note.clone()).collect(),
        plans: files.chunk_by(|a, b| a.name() == b.name()).count(),
        examples: verdicts.iter().map(|verdict| verdict.examples).sum(),
        problems: verdicts.into_iter().flat_map(|verdict| verdict.problems).collect(),
    };
    format.print(&linted, plans::problems)?;
    Ok(if linted.problems.is_empty() { Outcome::Done } else { Outcome::Findings })
}
