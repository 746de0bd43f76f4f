//! A project at a glance, with a page for each plan that it has.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::PathBuf;

use askama::Template;
use plansight_model::Name;
use plansight_model::syntax::Definition;
use plansight_parser::Project;
use rustc_hash::FxHashMap;

use super::atlas::{Atlas, Spot, page_link};
use super::marks::{self, Kind};
use super::plans::summary;
use super::{Frame, share, split_path};
use crate::Sources;
use crate::plans::Catalogue;
use crate::recognition::{Function, Recognition, Step, StepKind, definitions};
use crate::report::{count, percent};

/// With no more steps than this, the overview has every function's outline.
const OUTLINED_STEPS: usize = 200;
const COMMONEST: usize = 3;

#[derive(Template)]
#[template(path = "recognize.html")]
struct Page<'a> {
    frame: Frame,
    recognition: &'a Recognition,
    /// The commonest first.
    plans: Vec<Found<'a>>,
    folders: Vec<Group<'a>>,
    files: Vec<Group<'a>>,
    outlines: Vec<(&'a Function, Vec<Spot>)>,
}

/// A plan, and where it is carried out.
struct Found<'a> {
    name: &'a Name,
    summary: String,
    count: usize,
    /// The first function of its file.
    form: Option<Spot>,
    places: Vec<(&'a Function, &'a Step, Spot)>,
}

/// The functions of a file or a folder.
struct Group<'a> {
    name: &'a str,
    is_shown: bool,
    functions: usize,
    plans: usize,
    loops: usize,
    explained: usize,
    commonest: Vec<(&'a Name, usize)>,
}

/// Without `code`, the files that the result names are read again. A summary has no source text.
pub fn recognize(
    recognition: &Recognition,
    code: Option<(&[Definition], &Project)>,
    catalogue: &Catalogue,
    is_summary: bool,
) -> anyhow::Result<()> {
    let functions = &recognition.functions;
    let Some((all, project)) = code else {
        let sources = Sources::find(&Vec::from_iter(functions.iter().map(|it| PathBuf::from(&it.file))));
        sources
            .skipped
            .iter()
            .for_each(|it| crate::report::warning(format_args!("{it} (the report has no text of it)")));
        let project = Project::new(sources.files.clone());
        return recognize(recognition, Some((&definitions(&project, &sources), &project)), catalogue, is_summary);
    };
    let files = all.chunk_by(|a, b| a.key.0 == b.key.0).map(|it| &it[0].file).filter(|_| !is_summary);
    let files: FxHashMap<_, _> = files.map(|file| (file.path.display().to_string(), file)).collect();

    let mut atlas = Atlas::new(catalogue);
    let outlines = functions.iter().filter_map(|it| Some((it, atlas.outline(files.get(&it.file)?, it))));
    let mut outlines: Vec<_> = outlines.collect();
    atlas.survey(project, all);
    let plans = found(functions, &outlines, catalogue, &mut atlas);
    outlines.retain(|(function, _)| !function.outline.is_empty() || !function.why_not.is_empty());
    if outlines.iter().map(|(_, spots)| spots.len()).sum::<usize>() > OUTLINED_STEPS {
        outlines.clear();
    }
    let total = plans.iter().map(|it| it.count).sum();
    super::print(&Page {
        frame: Frame::new(
            "recognize",
            format!("{} in {}", count(total, "plan"), count(functions.len(), "function")),
            atlas,
        ),
        recognition,
        plans,
        folders: groups(functions, |it| split_path(&it.file).0, |_| false),
        files: groups(functions, |it| &it.file, |name| files.contains_key(name)),
        outlines,
    })
}

fn found<'a>(
    functions: &'a [Function],
    outlines: &[(&'a Function, Vec<Spot>)],
    catalogue: &Catalogue,
    atlas: &mut Atlas,
) -> Vec<Found<'a>> {
    let mut places = FxHashMap::<_, Vec<_>>::default();
    for &(function, ref spots) in outlines {
        for (step, spot) in function.outline.iter().zip(spots).filter(|(step, _)| step.kind == StepKind::Plan) {
            places.entry(step.plan.as_ref()).or_default().push((function, step, spot.clone()));
        }
    }
    let describe = |(name, count): (&'a Name, usize)| Found {
        name,
        summary: catalogue
            .library
            .find(name)
            .map(|id| summary(&catalogue.library.plans[id].header))
            .unwrap_or_default(),
        count,
        form: atlas
            .plan_sheets(name)
            .first()
            .and_then(|it| Some(it.spot(it.marks.iter().position(|it| it.kind == Kind::Plan)?))),
        places: places.remove(&Some(name)).unwrap_or_default(),
    };
    tally(functions).into_iter().map(describe).collect()
}

/// How often each plan is a step, the commonest first.
fn tally<'a>(functions: impl IntoIterator<Item = &'a Function>) -> Vec<(&'a Name, usize)> {
    let steps = functions.into_iter().flat_map(|it| &it.outline).filter(|step| step.kind == StepKind::Plan);
    let mut counts = BTreeMap::<_, usize>::new();
    steps.filter_map(|step| step.plan.as_ref()).for_each(|plan| *counts.entry(plan).or_default() += 1);
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|&(_, count)| Reverse(count));
    counts
}

/// Those with the most plans first.
fn groups<'a>(
    functions: &'a [Function],
    name: impl Fn(&'a Function) -> &'a str,
    is_shown: impl Fn(&str) -> bool,
) -> Vec<Group<'a>> {
    let mut members = BTreeMap::<_, Vec<_>>::new();
    functions.iter().for_each(|function| members.entry(name(function)).or_default().push(function));
    let group = |(name, functions): (&'a str, Vec<&'a Function>)| {
        let plans = tally(functions.iter().copied());
        Group {
            name,
            is_shown: is_shown(name),
            functions: functions.len(),
            plans: plans.iter().map(|it| it.1).sum(),
            loops: functions.iter().map(|it| it.loops).sum(),
            explained: functions.iter().map(|it| it.loops_explained()).sum(),
            commonest: plans.into_iter().take(COMMONEST).collect(),
        }
    };
    let mut groups: Vec<_> = members.into_iter().map(group).collect();
    groups.sort_by_key(|it| Reverse(it.plans));
    groups
}
