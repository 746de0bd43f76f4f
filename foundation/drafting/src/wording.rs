//! A first sentence and a first name for a draft, for its author to improve on.

use plansight_model::plan::HOLE_PREFIX;
use plansight_model::syntax::{ExprId, ExprKind, StmtId, StmtKind};
use plansight_model::words::words;

use crate::roles::Cast;
use crate::tree;
use crate::typing::Types;

/// How many callees or fields a sentence names.
const NAMED: usize = 2;

fn listed(mut items: Vec<String>) -> Option<String> {
    let last = items.pop()?;
    Some(if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) })
}

fn first_few<T: PartialEq>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut few = Vec::new();
    items.for_each(|it| few.extend(Some(it).filter(|it| !few.contains(it))));
    few.truncate(NAMED);
    few
}

fn callees<'a>(cast: &Cast<'a>) -> Vec<&'a str> {
    let calls = cast.expressions.iter().filter_map(|&it| tree::callee(cast.function(), it));
    first_few(calls.map(|it| it.as_str()))
}

pub fn description(cast: &Cast, types: &Types) -> String {
    let function = cast.function();
    let named = |role: usize| format!("{{{}}}", cast.roles[role].name);
    let is_loop = cast.excerpt.anchor().is_some();
    let pointers = || {
        cast.parameters
            .iter()
            .copied()
            .filter(|&it| is_loop && !cast.elements(it).is_empty() && !cast.is_one_record(it))
    };
    let walked = pointers().find(|&it| !cast.is_stored_through(it)).or_else(|| pointers().next());
    let stops = |&it: &StmtId| {
        matches!(function.statements[it].kind, StmtKind::Break | StmtKind::Return(_) | StmtKind::Goto(_))
    };
    let mut clauses = Vec::from_iter(walked.map(|role| match () {
        () if cast.statements.iter().any(stops) => format!("searches {}", named(role)),
        () if cast.links(role, types) > 0 => format!("follows the links from {}", named(role)),
        () => format!("goes through {}", named(role)),
    }));
    let calls = || cast.callees().filter(|it| it.word.is_some() || !it.name.starts_with(HOLE_PREFIX));
    let called = calls().map(|it| match it.word {
        Some(_) => format!("{{{}}}", it.name),
        None if it.name == function.name => "itself".into(),
        None => format!("`{}`", it.name),
    });
    clauses.extend(listed(first_few(called)).map(|it| format!("calls {it}")));
    let is_indirect = |&it: &ExprId| matches!(cast.kind(it), ExprKind::Call { .. }) && cast.callee(it).is_none();
    clauses.extend(cast.expressions.iter().any(is_indirect).then(|| "calls through a pointer".into()));
    let holes = [
        ("any_print", "prints"),
        ("any_read", "reads input"),
        ("any_allocation", "allocates"),
        ("any_release", "releases memory"),
    ];
    clauses.extend(holes.iter().filter(|hole| cast.callees().any(|it| it.name == hole.0)).map(|it| it.1.to_owned()));
    let stores = cast.expressions.iter().filter(|&&it| !matches!(cast.kind(it), ExprKind::AddressOf(_)));
    let places = stores.filter_map(|&it| tree::target(function, it)).filter(|&it| cast.role(it).is_none());
    let fields = listed(first_few(places.filter_map(|it| Some(format!("`{}`", tree::member(function, it)?.1)))));
    let filled = pointers()
        .find(|&it| cast.is_stored_through(it))
        .map(|it| if Some(it) == walked { "it".into() } else { named(it) });
    clauses.extend(fields.map(|it| format!("sets {it}")).or(filled.map(|it| format!("writes to {it}"))));
    let result = cast
        .result
        .filter(|&it| is_loop && Some(it) != walked && !cast.is_counter(it) && types.of_role(it).element().is_none());
    clauses.extend(result.map(|it| format!("works out {}", named(it))));
    let changed = cast.parameters.iter().find(|&&it| cast.roles[it].is_written).filter(|_| clauses.is_empty());
    clauses.extend(changed.map(|&it| format!("updates {}", named(it))));
    let all = listed(clauses).unwrap_or_else(|| "works out a value".into());
    if is_loop && walked.is_none() { format!("again and again, {all}") } else { all }
}

/// The words of what it calls or, with no call, of the fields that it uses, or else of its function.
pub fn title(cast: &Cast) -> String {
    let fields = cast.expressions.iter().filter_map(|&it| match cast.kind(it) {
        ExprKind::Member { field, .. } if cast.role(it).is_none() => Some(field.as_str()),
        _ => None,
    });
    let names = [callees(cast).into_iter().take(1).collect(), first_few(fields)].into_iter().find(|it| !it.is_empty());
    let names = names.unwrap_or_else(|| vec![&cast.function().name]);
    let mut all: Vec<_> = names.iter().flat_map(|it| words(it.as_bytes())).map(String::from_utf8_lossy).collect();
    all.dedup();
    all.truncate(4);
    all.push(if cast.excerpt.anchor().is_some() { "loop" } else { "step" }.into());
    all.join("-").to_ascii_lowercase()
}
