//! What the value graph says of a loop: where its test is heading, and whether its rounds differ.

use plansight_interpreter::subject::Scene;
use plansight_model::libc;
use plansight_model::normal::{ExprKind, StmtKind, Storage};
use plansight_model::values::{Exit, LoopId, Op, Seen, StateId, TermId, Values};

use super::{Kind, Symptom};
use crate::version::Version;

/// Where the tests that end a loop are heading, from the least hopeful to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Course {
    /// They never change, or move away from ending it.
    Nowhere,
    /// They depend on values that the loop itself works out.
    Computed,
    /// They depend on memory.
    Loaded,
    /// A counter approaches its bound.
    Counted,
    /// They depend on code that cannot be seen.
    Unseen,
}

pub(super) fn within<'a>(version: Version<'a>, scene: &Scene) -> impl Iterator<Item = LoopId> + use<'a> {
    let sightings = version.values.sightings_in(scene.range()).iter();
    let own = sightings.filter(move |it| !version.function.statements[it.statement].inlined);
    own.filter_map(|it| if let Seen::Loop(id) = it.seen { Some(id) } else { None })
}

pub(super) fn course(version: Version, id: LoopId) -> Course {
    let (function, values, the_loop) = (version.function, version.values, &version.values.loops[id]);
    let StmtKind::Loop { body, .. } = &function.statements[the_loop.statement].kind else { return Course::Unseen };
    let is_in_body = |exit: &Exit| body.iter().any(|&it| function.contains(it, exit.statement));
    let has_test = !the_loop.exits.iter().all(is_in_body);
    let calls_unseen = function.subtree(the_loop.statement).any(|it| match function.statements[it].kind {
        StmtKind::Call { callee, .. } => function.callee_name(callee).and_then(|name| libc::effect(name)).is_none(),
        _ => matches!(function.statements[it].kind, StmtKind::Opaque(_)),
    });
    let of_exit = |exit: &Exit| {
        let (mut calls, mut loads, mut is_shared) = (false, false, false);
        values.walk([exit.condition], |term| {
            match *values.op(term) {
                Op::Call { .. } | Op::Output(_) | Op::Unknown(_) => calls |= values.varies_in(term, id),
                Op::Load => loads = true,
                Op::Input(var) => {
                    is_shared |= matches!(function.variables[var].storage, Storage::Global | Storage::Static)
                }
                _ => {}
            }
            true
        });
        match trend(values, exit.condition, id) {
            Some(1..) => Course::Counted,
            _ if calls => Course::Unseen,
            Some(..=0) => Course::Nowhere,
            // A test that seems never to change may be waiting for other code, or another thread.
            _ if (loads || is_shared) && (calls_unseen || body.is_empty()) => Course::Unseen,
            _ if !values.varies_in(exit.condition, id) && !loads => Course::Nowhere,
            _ if loads => Course::Loaded,
            _ => Course::Computed,
        }
    };
    the_loop.exits.iter().filter(|it| !has_test || !is_in_body(it)).map(of_exit).max().unwrap_or(Course::Unseen)
}

/// Positive where a counter comes closer to making a condition hold in each round, and negative where it goes away.
fn trend(values: &Values, condition: TermId, within: LoopId) -> Option<i64> {
    if let Some(negated) = values.inside(condition, &Op::Not) {
        return trend(values, negated, within).map(|it| -it);
    }
    let difference =
        values.linear(*values.operands(condition).first().filter(|_| values.is_counted(condition, within))?);
    let step = difference.parts.iter().find(|it| *values.op(it.0) == Op::Count(within)).map(|it| it.1.signum());
    if *values.op(condition) == Op::IsPositive { step } else { step.map(i64::abs) }
}

pub(super) fn symptoms(version: Version, id: LoopId) -> impl Iterator<Item = Symptom> {
    let at = version.function.statements[version.values.loops[id].statement].span;
    let carried = version.values.loops[id].states.iter().filter_map(move |&state| carries_over(version, id, state));
    repeats(version, id).then_some(Kind::Repeats).into_iter().chain(carried).map(move |kind| Symptom { kind, at })
}

/// The loop counts, and indexes an array by a variable, yet no address that it uses ever changes.
fn repeats(version: Version, id: LoopId) -> bool {
    let (function, values, the_loop) = (version.function, version.values, &version.values.loops[id]);
    let sightings = values.sightings_in(the_loop.statement..function.statements[the_loop.statement].end);
    let mut addresses = sightings.iter().filter_map(|it| match it.seen {
        Seen::Action(action) => values.actions[action].address,
        _ => values.inside(it.term, &Op::Load),
    });
    let uses_counter = || {
        let actions = sightings.iter().filter(|it| matches!(it.seen, Seen::Action(_))).map(|it| it.term);
        let is_count = |term: TermId| {
            let mut found = false;
            values.walk([term], |inner| {
                found |= *values.op(inner) == Op::Count(id);
                !found
            });
            found
        };
        actions.chain(the_loop.states.iter().map(|&it| values.states[it].next)).any(is_count)
    };
    let mut indexes = false;
    for statement in function.subtree(the_loop.statement).filter(|&it| !function.statements[it].inlined) {
        for root in function.statements[statement].kind.expressions() {
            function.walk(root, &mut |_, expr| {
                if let ExprKind::Deref(address) = expr.kind
                    && let ExprKind::Binary(_, _, index) = function.expressions[address].kind
                {
                    indexes |= matches!(function.expressions[index].kind, ExprKind::Var(_));
                }
            });
        }
    }
    indexes
        && course(version, id) == Course::Counted
        && !addresses.any(|it| values.varies_in(it, id))
        && !uses_counter()
}

/// The state starts from a constant before the outer loop, and only that loop's rounds look at what it comes to.
fn carries_over(version: Version, inner: LoopId, state: StateId) -> Option<Kind> {
    let (function, values) = (version.function, version.values);
    let (own, outer) = (&values.states[state], values.loops[inner].parent?);
    let (&Op::State(around), &Op::Address(var)) = (values.op(own.init), values.op(own.home)) else { return None };
    let [inner, outer] = [inner, outer].map(|it| values.loops[it].statement);
    let mut readers = Vec::new();
    for (id, statement) in function.statements.iter_enumerated().skip(outer.index()).take(400) {
        for root in statement.kind.expressions().skip(matches!(statement.kind, StmtKind::Assign { .. }).into()) {
            function.walk(root, &mut |_, expr| {
                readers.extend(matches!(expr.kind, ExprKind::Var(it) if it == var).then_some(id))
            });
        }
    }
    let is_written_inside = values.states[around].writes.iter().all(|&it| function.contains(inner, it) || it < outer);
    let is_per_round = readers.iter().all(|&it| function.contains(outer, it) && it > inner)
        && readers.iter().any(|&it| !function.contains(inner, it));
    let starts_constant = matches!(values.op(values.states[around].init), Op::Int(_));
    (own.is_carried && !own.steers && starts_constant && is_written_inside && is_per_round)
        .then_some(Kind::CarriesOver(var))
}
