//! Makes a new plan of one piece of code.

use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;

use anyhow::{anyhow, bail};
use plansight_drafting::{Draft, Excerpt, Manner};
use plansight_model::chunk::{Chunk, Cut};
use plansight_model::normal::Function;
use plansight_model::syntax::{Definition, Parsed};
use plansight_parser::Project;

pub use super::fitting::Sample;
use super::{loosening, writing};
use crate::plans::lint::Linter;
use crate::plans::{Catalogue, Entry, Layer, PlanFile, Problem};
use crate::recognition::settled;

/// A plan file that has not been written yet, the library that it would make, and what lint would newly say.
pub struct Proposal {
    pub file: PlanFile,
    pub catalogue: Catalogue,
    pub problems: Vec<Problem>,
}

pub struct Wish<'a> {
    pub name: &'a str,
    pub summary: Option<&'a str>,
    pub family: &'a str,
    pub layer: Layer,
    pub path: &'a Path,
}

impl<'a> Sample<'a> {
    /// The statements on some lines. One line stands for its loop, its chunk or, at a function's head, all of it.
    pub fn at(definition: &'a Definition, parsed: &'a Parsed, lines: RangeInclusive<u32>) -> anyhow::Result<Self> {
        let (file, function, line) = (&*definition.file, &parsed.function, *lines.start());
        let within = |lines| Excerpt::within(parsed, file, lines);
        let opening = file.line(function.statements[function.body].span.start);
        let whole = file.lines(function.span);
        let excerpt = match line {
            _ if lines.end() > lines.start() => within(lines),
            _ if line <= opening => within(whole),
            _ => Excerpt::loop_at(parsed, file, line)
                .map(|it| it.for_line(line))
                .or_else(|| within(chunk_at(definition, parsed, line)?)),
        };
        let none =
            || anyhow!("{}:{line}: no whole statement is here; name a loop's line, or FIRST-LAST", file.path.display());
        Ok(Self { definition, parsed, excerpt: excerpt.ok_or_else(none)? })
    }

    /// Its draft in each manner that can be written.
    pub(super) fn drafts(&self, manners: Vec<Manner>) -> anyhow::Result<impl Iterator<Item = Draft<'a>>> {
        if let Err(obstacle) = Draft::new(&self.excerpt, Manner::FAITHFUL) {
            bail!(
                "{}: this cannot be made a plan, as {obstacle}; name lines that leave it out, as FIRST-LAST",
                self.place()
            );
        }
        Ok(manners.into_iter().filter_map(|manner| Draft::new(&self.excerpt, manner).ok()))
    }

    /// The drafts that, as plans on their own, match the code that they came from.
    pub(super) fn fitting_drafts(
        &self,
        name: &str,
        manners: Vec<Manner>,
    ) -> anyhow::Result<impl Iterator<Item = (Arc<Entry>, Draft<'a>)>> {
        let mut tried = Vec::new();
        Ok(self.drafts(manners)?.filter_map(move |draft| {
            let text = writing::plan(&writing::sentence(&draft.description()), "", &[], &[], &draft.text("plan", ""));
            tried.push((!tried.contains(&text)).then(|| text.clone())?);
            let entry = Arc::new(Entry::compiled(Layer::Project, PlanFile::named(name, name.as_ref(), text)));
            self.is_reported_as(name, &Catalogue::of(vec![entry.clone()]).library).then_some((entry, draft))
        }))
    }
}

/// The lines of the largest chunk that data holds together, without a loop, at a line.
fn chunk_at(definition: &Definition, parsed: &Parsed, line: u32) -> Option<RangeInclusive<u32>> {
    let board = settled(&Catalogue::of(Vec::new()).library, definition, parsed);
    let (_, function) = board.first::<Function>()?;
    let chunks = board.all::<Chunk>().map(|(_, it)| it);
    let straight = chunks.filter(|it| it.cut != Cut::Whole && !it.members.iter().any(|&id| function.is_loop(id)));
    let lines = straight.map(|it| function.lines(&definition.file, it.roots.iter().copied()));
    let lines = lines.filter(|it| it.contains(&line)).max_by_key(Vec::len).unwrap_or_else(|| vec![line]);
    // A conditional's last line may hold only its brace.
    let starts_here = parsed
        .function
        .statements
        .iter()
        .map(|it| definition.file.lines(it.span))
        .filter(|it| lines.contains(it.start()));
    Some(lines[0]..=starts_here.map(|it| *it.end()).max()?)
}

impl Proposal {
    pub(super) fn new(before: &Catalogue, layer: Layer, file: PlanFile) -> Self {
        let catalogue = before.with(layer, file.clone());
        let problems = Linter::new(&catalogue).problems_of(&file.name);
        Self { file, catalogue, problems }
    }

    /// The first that has no problem, or else the first.
    pub(super) fn best(mut proposals: impl Iterator<Item = Self>) -> Option<Self> {
        let first = proposals.next()?;
        if first.problems.is_empty() {
            Some(first)
        } else {
            proposals.find(|it| it.problems.is_empty()).or(Some(first))
        }
    }
}

/// The most general plan that the code is still reported as. Where no other code of `others` is, it is the closest
/// that some is.
pub fn learn(
    catalogue: &Catalogue,
    sample: &Sample,
    wish: &Wish,
    others: Option<(&Project, &[Definition])>,
) -> anyhow::Result<Proposal> {
    let library = &catalogue.library;
    // What was said of this code before says less, and would otherwise be said beside it or in its place.
    let former = sample.plans(library).into_iter().filter(|it| it.1).map(|it| &library.plans[it.0]);
    let mut general: Vec<_> =
        former.filter(|it| !it.header.trivial && it.name != wish.name).map(|it| it.name.as_str()).collect();
    general.sort_unstable();
    general.dedup();
    let propose = |draft: &Draft, losses: &[&str]| {
        let mut remarks = vec![format!("Learnt from `{}`, at {}.", sample.definition.name, sample.place())];
        if !losses.is_empty() {
            remarks.push(format!("Left out, as other code does without: {}.", losses.join("; ")));
        }
        let own = || writing::sentence(&format!("{}: {}", wish.name.replace(['-', '_'], " "), draft.description()));
        let summary = wish.summary.map_or_else(own, str::to_owned);
        let text = writing::plan(&summary, wish.family, &general, &remarks, &draft.text("plan", ""));
        Proposal::new(catalogue, wish.layer, PlanFile::named(wish.name, wish.path, text))
    };
    let recurring = others.map(|(project, all)| loosening::recurring(sample, project, all)).unwrap_or_default();
    let mut recurring = recurring.iter().map(|it| propose(&it.draft, &it.losses));
    let close = sample.fitting_drafts(wish.name, Manner::ALL.into())?.map(|(_, draft)| propose(&draft, &[]));
    if let Some(proposal) = recurring.find(|it| it.problems.is_empty()).or_else(|| Proposal::best(close)) {
        return Ok(proposal);
    }
    let mut proposal = propose(&Draft::new(&sample.excerpt, Manner::FAITHFUL).map_err(anyhow::Error::msg)?, &[]);
    let message =
        format!("it does not match the code at {}; learn from a smaller part, or from one loop", sample.place());
    proposal.problems.push(proposal.file.problem(1, message));
    Ok(proposal)
}
