//! Measures of a compiled form: whether two are the same, and how much one says.

use std::hash::{BuildHasher, Hash};
use std::mem::discriminant;

use plansight_model::hole::Hole;
use plansight_model::plan::Header;
use plansight_model::values::{Anchor, Fate, Op, TermId, Values};
use rustc_hash::FxBuildHasher;

fn hash(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
}

fn unordered(hashes: impl Iterator<Item = u64>) -> u64 {
    hashes.map(hash).fold(0, u64::wrapping_add)
}

/// The same for forms that differ only in spelling, in the names of roles and fields, and in their bounds.
pub fn fingerprint(values: &Values) -> u64 {
    let mut hashes: Vec<u64> = Vec::with_capacity(values.terms.len());
    for term in &values.terms {
        let operands = term.operands.iter().map(|it| hashes[it.index()]);
        let own = match &term.op {
            Op::Int(_) | Op::Symbol(_) | Op::Times(_) => hash(&term.op),
            Op::Call { name, .. } => hash(name.split('#').next()),
            op => hash(discriminant(op)),
        };
        let is_ordered = matches!(term.op, Op::Div | Op::Rem | Op::Shl | Op::Shr | Op::Select | Op::Call { .. });
        hashes.push(hash((own, if is_ordered { hash(operands.collect::<Vec<_>>()) } else { unordered(operands) })));
    }
    let of = |term: TermId| hashes[term.index()];
    let exits = values.loops.iter().flat_map(|it| &it.exits).filter(|it| !it.is_counted).map(|it| of(it.condition));
    let updates = values.states.iter().flat_map(|it| &it.updates).map(|it| hash((of(it.guard), of(it.value))));
    let actions = values.actions.iter().map(|it| hash((of(it.guard), it.address.map(of), of(it.value))));
    let result = values.result.filter(|_| values.loops.is_empty()).map(of);
    hash((values.loops.len(), unordered(exits), unordered(updates), unordered(actions), result))
}

/// How many things code must do to match a form: its stores, updates, early stop, operators, constants and named calls.
/// Walking over data, and holes that anything fills, count for nothing.
pub fn substance(header: &Header, values: &Values) -> usize {
    let exits = values.loops.iter().flat_map(|it| &it.exits).filter(|it| !it.is_counted).map(|it| it.condition);
    let updates = || values.states.iter().flat_map(|it| &it.updates);
    let actions = || values.actions.iter().filter(|it| it.fate != Fate::Replaced);
    let roots = exits
        .chain(updates().flat_map(|it| [it.guard, it.value]))
        .chain(actions().flat_map(|it| [it.guard, it.value]))
        .chain(values.result.filter(|&it| values.anchor() == Some(Anchor::Value(it))));
    let mut count = actions().filter(|it| it.address.is_some() || it.landing.is_some()).count();
    count += values
        .loops
        .iter()
        .flat_map(|it| &it.exits)
        .filter(|it| {
            !it.is_counted && values.as_test_hole(it.condition).is_none_or(|hole| !values.operands(hole).is_empty())
        })
        .count()
        .min(1);
    count += updates().filter(|it| values.hole(it.value).is_none()).count();
    values.walk(roots, |term| {
        count += usize::from(match (values.op(term), values.hole(term)) {
            (Op::Call { name, .. }, Some(Hole::Value | Hole::Call | Hole::Use)) => {
                name.split('#').next().is_some_and(|it| header.calls.contains_key(it))
            }
            (Op::Int(value), _) => value.unsigned_abs() > 1,
            (Op::Times(factor), _) => factor.unsigned_abs() > 1,
            (Op::IsZero, _) => values.as_test_hole(term).is_none(),
            (Op::Input(_) | Op::Address(_) | Op::Count(_) | Op::State(_) | Op::After(_) | Op::Exited(_), _) => false,
            (Op::Load | Op::Field(_) | Op::Sum | Op::Not | Op::All | Op::Output(_), _) => false,
            _ => true,
        });
        true
    });
    count
}

/// How many calls and operators go into what a form stores or passes on. The matcher takes any field for another, and
/// sets aside a condition that all of a plan's actions share, so these are what tell code with no loop apart.
pub fn operations(values: &Values) -> usize {
    let mut count = 0;
    values.walk(values.actions.iter().filter(|it| it.fate == Fate::Lasts).map(|it| it.value), |term| {
        let is_choice = matches!(values.op(term), Op::Select | Op::IsZero | Op::IsPositive | Op::Not | Op::All);
        let is_plain = matches!(
            values.op(term),
            Op::Int(_) | Op::Symbol(_) | Op::Input(_) | Op::Address(_) | Op::Load | Op::Field(_)
        );
        count += usize::from(!is_plain && !is_choice);
        true
    });
    count
}
