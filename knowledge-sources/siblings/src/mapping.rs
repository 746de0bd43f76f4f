//! From pairs of nodes to the spans and names that an edit is carried by.

use plansight_model::Name;
use plansight_model::siblings::Mapping;
use plansight_model::syntax::{Storage, Variable};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::likeness::are_compatible;
use crate::outline::Site;
use crate::tree::{Sort, Tree};

/// Pairs of names, the first of the original and the second of the sibling.
pub type Names = Vec<(Name, Name)>;

/// The variables and functions that answer to each other.
pub fn names([a, b]: [&Tree; 2], pairs: &[(usize, usize)]) -> Names {
    let nodes = pairs.iter().map(|&(p, q)| (&a.nodes[p], &b.nodes[q]));
    let named = nodes.filter(|(a, b)| a.variable.and(b.variable).is_some() || [a.sort, b.sort] == [Sort::Call; 2]);
    named
        .filter(|(a, b)| !a.text.is_empty() && !b.text.is_empty())
        .map(|(a, b)| (a.text.clone(), b.text.clone()))
        .collect()
}

/// Whether no name has one counterpart in the first list and another in the second.
pub fn agree(some: &Names, others: &Names) -> bool {
    some.iter().all(|one| others.iter().all(|other| (one.0 == other.0) == (one.1 == other.1)))
}

pub fn of(original: &Site, sibling: &Site, pairs: &[(usize, usize)], known: &Names) -> Mapping {
    let (a, b) = (original.tree(), sibling.tree());
    let spans = pairs.iter().map(|&(p, q)| (a.nodes[p].span, b.nodes[q].span)).collect();
    let mut names: Vec<_> = known.iter().map(|(own, other)| (own.clone(), Some(other.clone()))).collect();
    // A local that nothing maps goes to its namesake, or else to the only free one of its type.
    let (locals, mut free) = (in_scope(original), in_scope(sibling));
    free.retain(|it| known.iter().all(|(_, taken)| *taken != it.name));
    let mut by_name: FxHashMap<_, Vec<_>> = FxHashMap::default();
    free.iter().for_each(|it| by_name.entry(&it.name).or_default().push(it));
    let own_names: FxHashSet<_> = locals.iter().map(|it| &it.name).collect();
    let strangers: Vec<_> = free.iter().filter(|it| !own_names.contains(&it.name)).collect();
    for own in locals.iter().filter(|it| known.iter().all(|(mapped, _)| *mapped != it.name)) {
        let namesake = by_name.get(&own.name).into_iter().flatten().find(|it| are_compatible(&it.ty, &own.ty));
        let mut alike = strangers.iter().filter(|it| it.ty == own.ty);
        let other = namesake.or_else(|| alike.next().filter(|_| alike.next().is_none()));
        names.push((own.name.clone(), other.map(|it| it.name.clone())));
    }
    Mapping { original: original.place(), spans, names }
}

fn in_scope(site: &Site) -> Vec<&Variable> {
    let span = site.statement().span;
    let is_in_scope =
        |it: &&Variable| it.storage != Storage::Global && it.scope.start < span.end && span.end <= it.scope.end;
    site.routine.variables.iter().filter(is_in_scope).collect()
}
