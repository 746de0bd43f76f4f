//! The library, and what is wrong with it, as text and JSON.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::sync::Arc;

use plansight_model::Name;
use plansight_model::plan::{Header, Plan};
use plansight_model::plans::Card;
use schemars::JsonSchema;
use serde::Serialize;

use super::{FAINT, HEADING, PLAN, count, paint, with_code};
use crate::plans::{self, Catalogue, Layer, Problem};

#[derive(Serialize, JsonSchema)]
pub struct Listing<'a> {
    pub plans: Vec<Entry<'a>>,
}

#[derive(Serialize, JsonSchema)]
pub struct Entry<'a> {
    pub(super) id: &'a Name,
    pub(super) file: String,
    pub(super) layer: Layer,
    /// The files of nearer layers that add to it.
    pub(super) extended_by: Vec<String>,
    #[serde(flatten)]
    pub(super) header: &'a Header,
    pub(super) used_by: Vec<&'a Name>,
    pub(super) specialised_by: Vec<&'a Name>,
    pub(super) forms: Vec<&'a Name>,
    pub(super) bugs: Vec<&'a Name>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) source: Option<String>,
    #[serde(skip)]
    pub(super) files: Vec<&'a Arc<plans::Entry>>,
}

#[derive(Serialize, JsonSchema)]
pub struct Linted {
    pub plans: usize,
    pub examples: usize,
    pub problems: Vec<Problem>,
    /// The files that take the place of farther ones, which is no problem.
    pub notes: Vec<Problem>,
    /// For each kind of function that a complete plan has, the plans that have none. It is advice, and no problem.
    pub lacking: BTreeMap<&'static str, Vec<Name>>,
}

impl<'a> Listing<'a> {
    pub fn new(catalogue: &'a Catalogue, plans: impl IntoIterator<Item = &'a Plan>) -> Self {
        let all = &catalogue.library.plans;
        let mut related: Vec<_> = all.indices().map(|it| all.card(it)).collect();
        related.retain(|it| !it.uses.is_empty() || !it.specialises.is_empty());
        Self { plans: plans.into_iter().map(|plan| Entry::new(catalogue, &related, plan)).collect() }
    }
}

impl<'a> Entry<'a> {
    /// `related` are the plans that name any other.
    fn new(catalogue: &'a Catalogue, related: &[&'a Card], plan: &'a Plan) -> Self {
        let naming_it = |names: fn(&Card) -> &Vec<Name>| {
            related.iter().filter(|other| names(other).contains(&plan.name)).map(|other| &other.name).collect()
        };
        let files = catalogue.files(&plan.name);
        Self {
            id: &plan.name,
            file: files[0].path.display().to_string(),
            layer: files[0].layer,
            extended_by: files[1..].iter().map(|it| it.path.display().to_string()).collect(),
            header: &plan.header,
            used_by: naming_it(|card| &card.uses),
            specialised_by: naming_it(|card| &card.specialises),
            forms: plan.forms.iter().map(|form| &form.function.name).collect(),
            bugs: plan.bugs.iter().map(|bug| &bug.function.name).collect(),
            source: None,
            files,
        }
    }

    pub fn with_source(self) -> Self {
        let texts: Vec<_> = self.files.iter().map(|it| it.file().text()).collect();
        Self { source: Some(texts.join("\n")), ..self }
    }

    fn summary(&self) -> String {
        roles_as_code(&self.header.summary)
    }
}

pub(super) fn roles_as_code(summary: &str) -> String {
    with_code(&summary.replace(['{', '}'], "`"))
}

pub fn by_family(out: &mut dyn Write, listing: &Listing) -> io::Result<()> {
    for family in listing.plans.chunk_by(|a, b| a.header.family == b.header.family) {
        writeln!(out, "{}", paint(HEADING, &family[0].header.family))?;
        table(out, family, 2)?;
        writeln!(out)?;
    }
    writeln!(out, "{}.", count(listing.plans.len(), "plan"))
}

pub fn table(out: &mut dyn Write, entries: &[Entry], indent: usize) -> io::Result<()> {
    let width = entries.iter().map(|entry| entry.id.len()).max().unwrap_or(0);
    entries.iter().try_for_each(|it| writeln!(out, "{:indent$}{:<width$}  {}", "", paint(PLAN, it.id), it.summary()))
}

pub fn show(out: &mut dyn Write, entry: &Entry) -> io::Result<()> {
    fn joined(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
        names.into_iter().map(|name| name.as_ref().to_owned()).collect::<Vec<_>>().join(", ")
    }
    let header = entry.header;
    writeln!(out, "{}  {}\n", paint(PLAN, entry.id), entry.summary())?;
    let rows = [
        ("family", header.family.to_string()),
        ("requires", joined(&header.requires)),
        ("libc", joined(&header.libc)),
        ("uses", joined(&header.uses)),
        ("used by", joined(&entry.used_by)),
        ("specialises", joined(&header.specialises)),
        ("specialised by", joined(&entry.specialised_by)),
        ("forms", joined(&entry.forms)),
        ("known bugs", joined(&entry.bugs)),
        ("file", entry.file.clone()),
        ("extended by", joined(&entry.extended_by)),
    ];
    for (label, value) in rows.iter().filter(|(_, value)| !value.is_empty()) {
        writeln!(out, "  {:<14}  {value}", paint(FAINT, label))?;
    }
    entry.source.iter().try_for_each(|source| writeln!(out, "\n{}", source.trim_end()))
}

pub(super) fn problem(out: &mut dyn Write, Problem { file, line, message, .. }: &Problem) -> io::Result<()> {
    writeln!(out, "{} {}", paint(HEADING, format_args!("{file}:{line}:")), with_code(message))
}

pub fn problems(out: &mut dyn Write, linted: &Linted) -> io::Result<()> {
    linted.problems.iter().try_for_each(|it| problem(out, it))?;
    linted.notes.iter().try_for_each(|it| writeln!(out, "{}", paint(FAINT, format_args!("Note: {it}"))))?;
    for (kind, plans) in &linted.lacking {
        writeln!(out, "{}", with_code(&format!("No {kind} yet: {}.", plans.join(", "))))?;
    }
    let verdict =
        if linted.problems.is_empty() { "no problems".into() } else { count(linted.problems.len(), "problem") };
    writeln!(out, "{} with {}: {verdict}.", count(linted.plans, "plan"), count(linted.examples, "example"))
}
