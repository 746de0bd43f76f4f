//! Finds the small functions of the project that a function calls.

use std::sync::Arc;

use plansight_model::syntax::{ExprKind, Function, Parsed, Unparsed};
use rustc_hash::FxHashSet;

use crate::function;
use crate::index::includes::shared_folders;
use crate::index::{EntryKind, FileId, FunctionEntry, FunctionId, Namespace};
use crate::preprocess::View;
use crate::project::{Entry, Project};

/// A helper's body has at most this many tokens as written, and this many expressions once it is expanded.
const MOST_TOKENS: usize = 120;
const MOST_EXPRESSIONS: usize = 240;

/// How many calls away a helper may be.
const MOST_CALLS: usize = 3;

/// A name with more declarations than this in the project is not looked for outside the files in view.
const MOST_NAMESAKES: usize = 64;

/// A function's tree, and the small functions that it calls directly.
#[derive(Clone)]
pub struct Caller {
    function: Arc<Function>,
    callees: Arc<[FunctionId]>,
}

/// A function and its helpers, nearest first. They are told apart by name, so each name comes once.
pub fn parse(project: &Project, id: FunctionId) -> Result<Parsed, Unparsed> {
    let root = helper(project, id).map_or_else(|| read(project, id), |small| Ok(small.clone()))?;
    let mut seen = FxHashSet::from_iter([&project.function(id).name]);
    let mut helpers = Vec::new();
    let mut callers = vec![&root];
    for _ in 0..MOST_CALLS {
        let callees = callers.iter().flat_map(|caller| caller.callees.iter().copied());
        callers = callees
            .filter(|&id| seen.insert(&project.function(id).name))
            .filter_map(|id| helper(project, id))
            .collect();
        helpers.extend(callers.iter().map(|helper| helper.function.clone()));
    }
    Ok(Parsed { function: root.function, helpers })
}

/// A function that is fit to be a helper is read once, and kept.
fn helper(project: &Project, id: FunctionId) -> Option<&Caller> {
    let is_fit = |Caller { function, .. }: &Caller| {
        function.skipped.is_empty() && function.expressions.len() <= MOST_EXPRESSIONS
    };
    let entry = Some(project.function(id)).filter(|entry| is_small(entry))?;
    entry.as_helper.get_or_init(|| read(project, id).ok().filter(is_fit)).as_ref()
}

fn is_small(entry: &FunctionEntry) -> bool {
    entry.body_tokens <= MOST_TOKENS
}

fn read(project: &Project, id: FunctionId) -> Result<Caller, Unparsed> {
    project.with_view(id.file, |view| {
        let function = function::expanded(view, project.function(id))?;
        let mut seen = FxHashSet::default();
        let callees = function.expressions.iter().filter_map(|expression| match &expression.kind {
            ExprKind::Function(name) if seen.insert(name) => definition(view, name.as_bytes(), expression.span.start),
            _ => None,
        });
        let callees = callees.filter(|&id| is_small(project.function(id))).collect();
        Ok(Caller { function: Arc::new(function), callees })
    })
}

/// The definition that a call means: one in view, or else the one outside that is clearly the nearest.
fn definition(view: &View, name: &[u8], offset: u32) -> Option<FunctionId> {
    let project = view.project;
    if project.is_standard(name) {
        return None;
    }
    let function = |entry: &Entry| match entry.kind {
        EntryKind::Function(number) => Some(FunctionId { file: entry.file, number }),
        _ => None,
    };
    let entries = project.entries(Namespace::Value, name);
    if let Some(entry) = view.best(entries, view.place(offset), |entry| function(entry).is_some()) {
        return function(entry);
    }
    if entries.len() > MOST_NAMESAKES {
        return None;
    }
    let path = |file: FileId| project.files[file].source.path.as_path();
    let here = path(view.file());
    let nearness = |id: &FunctionId| (shared_folders(path(id.file), here), path(id.file).parent() == here.parent());
    let outside = || entries.iter().filter_map(function).filter(|&id| !project.function(id).is_static);
    let best = outside().map(|id| nearness(&id)).max()?;
    let mut nearest = outside().filter(|id| nearness(id) == best);
    nearest.next().filter(|_| nearest.next().is_none())
}
