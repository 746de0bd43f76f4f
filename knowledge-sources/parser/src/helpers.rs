//! Finds the small functions of the project that a function calls.

use std::sync::Arc;

use plansight_model::Name;
use plansight_model::syntax::{ExprKind, Function};
use rustc_hash::FxHashSet;

use crate::function;
use crate::index::includes::shared_folders;
use crate::index::{EntryKind, FileId, FunctionEntry, Namespace};
use crate::preprocess::View;
use crate::project::Entry;

/// A helper's body has at most this many tokens as written, and this many expressions once it is expanded.
const MOST_TOKENS: usize = 120;
const MOST_EXPRESSIONS: usize = 240;

/// How many calls away a helper may be.
const MOST_CALLS: usize = 3;

/// A name with more declarations than this in the project is not looked for outside the files in view.
const MOST_NAMESAKES: usize = 64;

/// Nearest first. Callers tell helpers apart by name, so each name comes once.
pub fn of(view: &View, function: &Function) -> Vec<Arc<Function>> {
    let mut seen = FxHashSet::from_iter([function.name.clone()]);
    let mut found = Vec::new();
    add_callees(view, function, &mut seen, &mut found);
    let mut next = 0;
    for _ in 1..MOST_CALLS {
        for at in std::mem::replace(&mut next, found.len())..found.len() {
            let (file, helper) = found[at].clone();
            if callees(&helper).any(|name| !seen.contains(name) && !view.project.is_standard(name.as_bytes())) {
                view.of_file(file, |view| add_callees(view, &helper, &mut seen, &mut found));
            }
        }
    }
    found.into_iter().map(|(_, helper)| helper).collect()
}

fn callees(function: &Function) -> impl Iterator<Item = &Name> {
    function.expressions.iter().filter_map(|expression| match &expression.kind {
        ExprKind::Function(name) => Some(name),
        _ => None,
    })
}

fn add_callees(view: &View, caller: &Function, seen: &mut FxHashSet<Name>, found: &mut Vec<(FileId, Arc<Function>)>) {
    for name in callees(caller).filter(|&name| seen.insert(name.clone())) {
        let Some((file, entry)) = definition(view, name.as_bytes(), caller.span.start) else { continue };
        if entry.body_tokens <= MOST_TOKENS {
            let parse = || {
                let helper = view.of_file(file, |view| function::expanded(view, entry)).ok()?;
                (helper.skipped.is_empty() && helper.expressions.len() <= MOST_EXPRESSIONS).then(|| Arc::new(helper))
            };
            found.extend(entry.as_helper.get_or_init(parse).clone().map(|helper| (file, helper)));
        }
    }
}

/// The definition that a call means: one in view, or else the one outside that is clearly the nearest.
fn definition<'p>(view: &View<'p>, name: &[u8], offset: u32) -> Option<(FileId, &'p FunctionEntry)> {
    let project = view.project;
    let function = |entry: &Entry| match entry.kind {
        EntryKind::Function(number) => Some((entry.file, &project.files[entry.file].functions[number as usize])),
        _ => None,
    };
    let entries = project.entries(Namespace::Value, name);
    if project.is_standard(name) {
        return None;
    }
    if let Some(entry) = view.best(entries, view.place(offset), |entry| function(entry).is_some()) {
        return function(entry);
    }
    if entries.len() > MOST_NAMESAKES {
        return None;
    }
    let path = |file: FileId| project.files[file].source.path.as_path();
    let nearness =
        |file| (shared_folders(path(file), path(view.file())), path(file).parent() == path(view.file()).parent());
    let outside = || entries.iter().filter_map(function).filter(|(_, function)| !function.is_static);
    let nearest = outside().map(|(file, _)| nearness(file)).max()?;
    let mut nearest = outside().filter(|&(file, _)| nearness(file) == nearest);
    nearest.next().filter(|_| nearest.next().is_none())
}
