//! What the value graph says of a loop: where its test is heading, and what becomes of its results.

use plansight_interpreter::subject::Scene;
use plansight_model::libc::{self, Effect};
use plansight_model::normal::{ExprId, ExprKind, Function, StmtId, StmtKind, Storage};
use plansight_model::source::Span;
use plansight_model::types::Type;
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
    /// They depend on memory, or on the size of a piece.
    Loaded,
    /// A counter approaches a bound that is a constant.
    Fixed,
    /// A counter approaches some other bound.
    Counted,
    /// They depend on code that cannot be seen.
    Unseen,
}

impl Course {
    fn is_counted(self) -> bool {
        matches!(self, Self::Fixed | Self::Counted)
    }
}

/// The function's own loops in a scene, each with its course.
pub(super) fn courses(version: Version, scene: &Scene) -> Vec<(StmtId, Course)> {
    let own = version
        .values
        .sightings_in(scene.range())
        .iter()
        .filter(|it| !version.function.statements[it.statement].inlined);
    own.filter_map(|it| if let Seen::Loop(id) = it.seen { Some((it.statement, course(version, id))) } else { None })
        .collect()
}

fn course(version: Version, id: LoopId) -> Course {
    let (function, values, the_loop) = (version.function, version.values, &version.values.loops[id]);
    let StmtKind::Loop { body, .. } = &function.statements[the_loop.statement].kind else { return Course::Unseen };
    let is_in_body = |exit: &Exit| body.iter().any(|&it| function.contains(it, exit.statement));
    let has_test = !the_loop.exits.iter().all(is_in_body);
    let calls_beyond = |harmless: &[Effect]| {
        function.subtree(the_loop.statement).any(|it| match function.statements[it].kind {
            StmtKind::Call { callee, .. } => function
                .callee_name(callee)
                .and_then(|name| libc::effect(name))
                .is_none_or(|it| !harmless.contains(&it)),
            _ => matches!(function.statements[it].kind, StmtKind::Opaque(_)),
        })
    };
    let calls_unseen = calls_beyond(&[Effect::Pure, Effect::Prints]);
    let stores = values
        .sightings_in(the_loop.statement..function.statements[the_loop.statement].end)
        .iter()
        .any(|it| it.seen == Seen::Overwritten);
    let of_exit = |exit: &Exit| {
        let (mut calls, mut loads, mut is_shared, mut is_steered) = (false, false, false, false);
        values.walk([exit.condition], |term| {
            match *values.op(term) {
                Op::Call { .. } | Op::Output(_) | Op::Unknown(_) => calls |= calls_unseen || values.varies_in(term, id),
                Op::Load => loads = true,
                Op::State(state) => {
                    for update in &values.states[state].updates {
                        values.walk([update.value], |inner| {
                            is_steered |=
                                matches!(values.op(inner), Op::Load | Op::After(_)) && values.varies_in(inner, id);
                            // Work that is done in pieces needs a second round only for more than is ever drawn.
                            is_steered |= *values.op(inner) == Op::Min && values.varies_in(inner, id);
                            calls |= matches!(values.op(inner), Op::Call { .. } | Op::Output(_) | Op::Unknown(_));
                            true
                        });
                        // A range may be halved by what a call says, but a count that waits for a call may wait long.
                        calls |=
                            calls_unseen && values.states[state].updates.len() == 1 && update.guard != Values::TRUE;
                    }
                }
                Op::Input(var) => {
                    is_shared |= matches!(function.variables[var].storage, Storage::Global | Storage::Static)
                }
                _ => {}
            }
            true
        });
        match trend(values, exit.condition, id) {
            Some(1..) if values.linear(compared(values, exit.condition)).parts.len() == 1 => Course::Fixed,
            Some(1..) => Course::Counted,
            _ if calls => Course::Unseen,
            Some(..=0) => Course::Nowhere,
            // A test that seems never to change may be waiting for other code, or another thread.
            _ if is_shared && calls_beyond(&[Effect::Pure])
                || (loads || is_shared) && (calls_unseen || body.is_empty()) =>
            {
                Course::Unseen
            }
            _ if !values.varies_in(exit.condition, id) && (!loads || !stores) => Course::Nowhere,
            _ if loads || is_steered => Course::Loaded,
            _ => Course::Computed,
        }
    };
    // In `do ... while (repeat)` the caller chooses between one round and as many as the body's own exits allow.
    let is_switch = |exit: &Exit| {
        let is_at_bottom = body.first().is_some_and(|&first| exit.statement > first);
        let is_fixed = !values.varies_in(exit.condition, id);
        is_at_bottom && is_fixed && the_loop.exits.iter().any(is_in_body)
    };
    if the_loop.exits.iter().any(|it| !is_in_body(it) && is_switch(it)) {
        return Course::Unseen;
    }
    the_loop.exits.iter().filter(|it| !has_test || !is_in_body(it)).map(of_exit).max().unwrap_or(Course::Unseen)
}

/// The difference that a comparison tests.
fn compared(values: &Values, condition: TermId) -> TermId {
    values.operands(values.inside(condition, &Op::Not).unwrap_or(condition))[0]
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

pub(super) fn add(version: Version, symptoms: &mut Vec<Symptom>) {
    let statements = &version.function.statements;
    for (id, the_loop) in version.values.loops.iter_enumerated().filter(|it| !statements[it.1.statement].inlined) {
        for &state in &the_loop.states {
            let at = statements[the_loop.statement].span;
            let kinds = [carries_over(version, id, state), competes(version, id, state)];
            symptoms.extend(kinds.into_iter().flatten().map(|kind| Symptom { kind, at }));
            symptoms.extend(overwrites(version, id, state).map(|at| Symptom { kind: Kind::Overwrites, at }));
        }
    }
}

/// The assignment by which every round of a counted loop replaces a total, or one element, that it never reads.
fn overwrites(version: Version, id: LoopId, state: StateId) -> Option<Span> {
    let (function, values) = (version.function, version.values);
    let (own, the_loop) = (&values.states[state], &values.loops[id]);
    let write = *own.writes.last().filter(|_| !own.is_carried && the_loop.exits.len() == 1)?;
    let StmtKind::Assign { target, value } = function.statements[write].kind else { return None };
    let is_result = match function.expressions[target].kind {
        ExprKind::Var(_) => {
            matches!(values.op(own.init), Op::Int(0 | 1))
                && matches!(function.expressions[value].kind, ExprKind::Binary(..))
        }
        ExprKind::Deref(address) => matches!(function.expressions[address].kind, ExprKind::Binary(..)),
        _ => false,
    };
    let is_every_round =
        function.statements[write].parent == Some(the_loop.statement) && !function.statements[write].inlined;
    if !is_result || !is_every_round || !values.varies_in(own.next, id) || !course(version, id).is_counted() {
        return None;
    }
    // Another index may be the same element.
    let address = function.expressions[target].kind.operands().next();
    let whole = address.and_then(|it| function.expressions[it].kind.operands().next()).unwrap_or(target);
    let mut is_read = false;
    for statement in function.subtree(the_loop.statement) {
        is_read |= matches!(function.statements[statement].kind, StmtKind::Call { .. })
            && !matches!(values.op(own.home), Op::Address(_));
        for root in function.statements[statement].kind.expressions().skip(usize::from(statement == write)) {
            function.walk(root, &mut |id, _| is_read |= is_same(function, id, whole));
        }
    }
    (!is_read).then_some(function.statements[write].span)
}

fn is_same(function: &Function, a: ExprId, b: ExprId) -> bool {
    let [a, b] = [a, b].map(|it| &function.expressions[it].kind);
    match (a, b) {
        (ExprKind::Var(a), ExprKind::Var(b)) => a == b,
        (ExprKind::Int(a), ExprKind::Int(b)) => a == b,
        _ => {
            std::mem::discriminant(a) == std::mem::discriminant(b)
                && a.operands().zip(b.operands()).all(|(a, b)| is_same(function, a, b))
        }
    }
}

/// The state is the largest or smallest of 0 and the elements of an array whose values come from outside.
fn competes(version: Version, id: LoopId, state: StateId) -> Option<Kind> {
    let (values, own) = (version.values, &version.values.states[state]);
    let (Op::Int(0), Op::Max | Op::Min, &Op::Address(var)) =
        (values.op(own.init), values.op(own.next), values.op(own.home))
    else {
        return None;
    };
    let address = values
        .operands(own.next)
        .iter()
        .find_map(|&it| values.inside(it, &Op::Load))
        .filter(|_| values.operands(own.next).len() == 2)?;
    let is_filled = |array| {
        values.actions.iter().any(|it| it.within.is_some() && it.address.is_some_and(|it| values.contains(it, array)))
    };
    let is_given = |term: TermId| match *values.op(term) {
        Op::Input(array) | Op::Address(array) => {
            let is_safe = |it: &Type| *values.op(own.next) == Op::Max && matches!(it, Type::Int { signed: false, .. });
            version.function.variables[array].ty.element().is_some_and(|it| !is_safe(it)) && !is_filled(term)
        }
        _ => false,
    };
    (values.is_counted(address, id)
        && values.linear(address).terms().all(|it| is_given(it) || *values.op(it) == Op::Count(id)))
    .then_some(Kind::Competes(var))
}

/// The state starts from a constant before the outer loop, and only that loop's rounds look at what it comes to.
fn carries_over(version: Version, inner: LoopId, state: StateId) -> Option<Kind> {
    let (function, values) = (version.function, version.values);
    let (own, outer) = (&values.states[state], values.loops[inner].parent?);
    let (&Op::State(around), &Op::Address(var)) = (values.op(own.init), values.op(own.home)) else { return None };
    let is_counted = || course(version, inner).is_counted();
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
        && readers.iter().any(|&it| {
            !function.contains(inner, it)
                && matches!(function.statements[it].kind, StmtKind::Assign { .. } | StmtKind::Call { .. })
        });
    let starts_constant = matches!(values.op(values.states[around].init), Op::Int(_));
    (own.is_carried && !own.steers && starts_constant && is_written_inside && is_per_round && is_counted())
        .then_some(Kind::CarriesOver(var))
}
