//! `plansight plans`.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::Path;

use anyhow::bail;
use plansight_model::plan::Plan;
use rayon::prelude::*;

use super::{Format, LibraryArgs, Outcome};
use crate::plans::lint::lint;
use crate::plans::{Catalogue, file};
use crate::report::{self, plans};

const EXAMPLES: &str = "\
Examples:
  plansight plans list                    Every plan, by family
  plansight plans search largest element  Plans that speak of these words
  plansight plans show binary-search      One plan, with its file
  plansight plans lint my-plans           Test a folder of new plan files";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(subcommand)]
    action: Action,
    /// How to give the results
    #[arg(long, global = true, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    library: LibraryArgs,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List the plans, by family
    #[command(after_help = "Examples:\n  plansight plans list\n  plansight plans list --family sort --format json")]
    List {
        /// Only this family
        #[arg(long)]
        family: Option<String>,
    },
    /// Show one plan: what it does, its relatives, and its file
    #[command(after_help = "Example:\n  plansight plans show binary-search")]
    Show { id: String },
    /// Find the plans that speak of all these words, best first
    #[command(after_help = "Examples:\n  plansight plans search linked list\n  plansight plans search strlen")]
    Search {
        #[arg(required = true, value_name = "WORD")]
        words: Vec<String>,
    },
    /// Run plan files' own examples against the whole library; exit status 1 if any is wrong
    #[command(
        after_help = "Examples:\n  plansight plans lint\n  plansight plans lint sum mean\n  plansight plans lint my-plans"
    )]
    Lint {
        /// Plans' names, or plan files and folders of them, which join the library [default: every plan]
        #[arg(value_name = "ID|PATH")]
        targets: Vec<String>,
    },
}

pub(super) fn run(Args { action, format, library }: Args) -> anyhow::Result<Outcome> {
    match action {
        Action::List { family } => list(&library.load()?, family.as_deref(), format)?,
        Action::Show { id } => {
            let catalogue = library.load()?;
            let entry = plans::Entry::new(&catalogue, &catalogue.library.plans[catalogue.plan(&id)?]).with_source();
            match format {
                Format::Text => report::print(|out| plans::show(out, &entry))?,
                Format::Json => report::print_json(&entry)?,
            }
        }
        Action::Search { words } => search(&library.load()?, &words, format)?,
        Action::Lint { targets } => return lint_targets(library, &targets, format),
    }
    Ok(Outcome::Done)
}

fn list(catalogue: &Catalogue, family: Option<&str>, format: Format) -> anyhow::Result<()> {
    let mut listed: Vec<_> = catalogue.library.plans.iter().collect();
    listed.sort_by_key(|plan| &plan.header.family);
    if let Some(family) = family {
        let mut families: Vec<_> = listed.iter().map(|plan| plan.header.family.as_str()).collect();
        families.dedup();
        if !families.contains(&family) {
            bail!("no family is named `{family}`; there are: {}", families.join(", "));
        }
        listed.retain(|plan| plan.header.family == family);
    }
    let listing = plans::Listing::new(catalogue, listed);
    match format {
        Format::Text => report::print(|out| plans::by_family(out, &listing)),
        Format::Json => report::print_json(&listing),
    }
}

fn search(catalogue: &Catalogue, words: &[String], format: Format) -> anyhow::Result<()> {
    let words: Vec<_> = words.iter().flat_map(|words| words.split_whitespace()).map(str::to_lowercase).collect();
    let score = |plan| words.iter().map(|word| relevance(plan, word)).sum::<Option<u32>>();
    let mut scored: Vec<_> = catalogue.library.plans.iter().filter_map(|plan| Some((score(plan)?, plan))).collect();
    scored.sort_by_key(|&(score, _)| Reverse(score));
    let listing = plans::Listing::new(catalogue, scored.into_iter().map(|(_, plan)| plan));
    match format {
        Format::Text if listing.plans.is_empty() => {
            report::print(|out| writeln!(out, "No plan speaks of `{}`; try fewer words.", words.join(" ")))
        }
        Format::Text => report::print(|out| plans::table(out, &listing.plans, 0)),
        Format::Json => report::print_json(&listing),
    }
}

/// How prominently a plan speaks of a word, if it does.
fn relevance(plan: &Plan, word: &str) -> Option<u32> {
    let has = |text: &str| text.to_lowercase().contains(word);
    let places = [
        (plan.name == word || plan.header.libc.as_deref() == Some(word), 16),
        (has(&plan.name), 8),
        (has(&plan.header.summary) || has(&plan.header.family), 4),
        (plan.forms.iter().any(|form| has(&form.comment) || has(&form.function.name)), 2),
        (plan.forms.iter().any(|form| form.signature.vocabulary.iter().any(|known| known.to_string() == *word)), 1),
    ];
    places.into_iter().find(|&(is_there, _)| is_there).map(|(_, score)| score)
}

fn lint_targets(mut library: LibraryArgs, targets: &[String], format: Format) -> anyhow::Result<Outcome> {
    let mut names = Vec::new();
    for target in targets {
        // A plan's name is not taken for a program of the same name that happens to lie here.
        let path = Path::new(target);
        if path.is_dir() || path.extension().is_some() || target.contains(std::path::is_separator) {
            names.extend(file::named(path)?.iter().filter_map(|it| file::name_of(it)));
            library.library.push(path.into());
        } else {
            names.push(target.into());
        }
    }
    let catalogue = Catalogue::load(!library.no_built_in, &library.library)?;
    if let Some(name) = names.iter().find(|name| catalogue.namesakes(name).is_empty()) {
        bail!(catalogue.unknown(name));
    }
    let files: Vec<_> = catalogue
        .entries
        .iter()
        .map(|it| it.file())
        .filter(|file| targets.is_empty() || names.contains(&file.name))
        .collect();

    let progress = report::progress(files.len(), "plans");
    let verdicts: Vec<_> = files.par_iter().map(|file| lint(&catalogue, file)).inspect(|_| progress.inc(1)).collect();
    drop(progress);
    if verdicts.iter().any(|verdict| !verdict.compiled) {
        report::warning("there is no `cc` on the PATH, so the files were not tried with a C compiler");
    }
    let mut lacking = BTreeMap::<_, Vec<_>>::new();
    for (file, verdict) in files.iter().zip(&verdicts) {
        verdict.lacks.iter().for_each(|&kind| lacking.entry(kind).or_default().push(file.name.clone()));
    }
    let linted = plans::Linted {
        lacking,
        plans: verdicts.len(),
        examples: verdicts.iter().map(|verdict| verdict.examples).sum(),
        problems: verdicts.into_iter().flat_map(|verdict| verdict.problems).collect(),
    };
    match format {
        Format::Text => report::print(|out| plans::problems(out, &linted))?,
        Format::Json => report::print_json(&linted)?,
    }
    Ok(if linted.problems.is_empty() { Outcome::Done } else { Outcome::Findings })
}
