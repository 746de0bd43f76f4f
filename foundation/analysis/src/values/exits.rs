//! Brings the ways that a loop ends to one spelling.

use plansight_model::values::{Action, Exit, Fate, LoopId, Op, Operands, State, StateId, TermId, Update, Values};

use super::states::updates;
use super::terms::Graph;

/// Only so many exits are compared with each other, or with a guard.
const MAX_EXITS: usize = 8;

/// Leaves one exit for each reason to stop, said in terms of the start of an iteration.
pub fn tidy(graph: &mut Graph, id: LoopId) {
    let mut exits = Vec::new();
    for exit in std::mem::take(&mut graph.values.loops[id].exits) {
        let condition = without_flags(graph, id, exit.condition);
        split_alternatives(graph, Exit { condition, ..exit }, &mut exits);
    }
    // An exit inside the `else` of another need not say that the other was not taken.
    for index in 0..exits.len().min(MAX_EXITS) {
        let others: Vec<_> = exits.iter().map(|it| it.condition).filter(|&it| it != exits[index].condition).collect();
        exits[index].condition = given_none_of(graph, exits[index].condition, &others);
    }
    for exit in exits {
        let mut tidy = std::mem::take(&mut graph.values.loops[id].exits);
        split_alternatives(graph, exit, &mut tidy);
        graph.values.loops[id].exits = tidy;
    }
}

fn split_alternatives(graph: &mut Graph, exit: Exit, exits: &mut Vec<Exit>) {
    match graph.inside(exit.condition, &Op::Not).filter(|&it| *graph.op(it) == Op::All) {
        Some(goes_on) => {
            for needed in graph.conjuncts(goes_on) {
                let condition = graph.not(needed);
                split_alternatives(graph, Exit { condition, ..exit }, exits);
            }
        }
        None if exit.condition == Values::FALSE => {}
        None => exits.push(exit),
    }
}

/// A loop that ends once a flag is set ends on the condition that sets it.
fn without_flags(graph: &mut Graph, id: LoopId, condition: TermId) -> TermId {
    let mut result = condition;
    for state in graph.loops[id].states.clone() {
        let State { term, init, next, .. } = graph.states[state];
        let is_set_by_choice = matches!(graph.op(next), Op::Select | Op::All | Op::Not | Op::IsZero | Op::IsPositive);
        if !is_set_by_choice || graph.as_int(init).is_none() || !graph.contains(result, term) {
            continue;
        }
        let mut tests_only_the_flag = true;
        graph.walk([result], |it| {
            let is_other = graph.operands(it).is_empty() && graph.varies_in(it, id) && it != term;
            tests_only_the_flag &= !is_other;
            true
        });
        let mut cases = Vec::new();
        updates(graph, term, next, Values::TRUE, &mut cases);
        let is_flag = cases.iter().all(|it| !graph.contains(it.value, term) || graph.is_condition(it.value));
        if tests_only_the_flag && is_flag {
            let once_set = graph.replace(next, &[(term, init)]);
            result = graph.replace(result, &[(term, once_set)]);
            // A flag that records a place is set whenever its guard holds, whatever the place is.
            if let [Update { guard, value }] = *cases
                && !graph.is_condition(value)
            {
                result = guard;
            }
        }
    }
    result
}

/// A test of values that have just been updated is a test of the states at the start of the next iteration.
pub fn one_iteration_later(graph: &mut Graph, condition: TermId, carried: &[(TermId, TermId)]) -> TermId {
    let mut tests_present_values = false;
    graph.walk([condition], |term| {
        tests_present_values |= carried.iter().any(|it| it.1 == term);
        !carried.iter().any(|it| it.0 == term)
    });
    if tests_present_values { condition } else { graph.replace(condition, carried) }
}

/// A state's next value matters only if the loop goes on: `while (a && ++tries < 5)` always counts.
pub fn given_it_goes_on(graph: &mut Graph, id: LoopId, state: StateId) -> TermId {
    let mut next = graph.states[state].next;
    while let (Op::Select, &[condition, then, otherwise]) = (graph.op(next), graph.operands(next)) {
        let fails = graph.not(condition);
        let must_hold = |it: TermId| {
            let mut exits = graph.loops[id].exits.iter().take(MAX_EXITS).map(|exit| exit.condition);
            exits.any(|exit| {
                graph.inside(exit, &Op::Not).is_some_and(|goes_on| graph.conjuncts(goes_on).contains(&it))
                    || graph.inside(it, &Op::Not) == Some(exit)
            })
        };
        next = match (must_hold(condition), must_hold(fails)) {
            (true, _) => then,
            (_, true) => otherwise,
            _ => break,
        };
    }
    next
}

/// A condition, simplified by knowing that none of some others hold.
pub fn given_none_of(graph: &mut Graph, condition: TermId, others: &[TermId]) -> TermId {
    if condition == Values::TRUE {
        return condition;
    }
    let known: Operands = others.iter().take(MAX_EXITS).map(|&it| graph.not(it)).collect();
    let mut rest = graph.conjuncts(condition);
    rest.retain(|it| !known.contains(it));
    graph.all(&rest)
}

/// Marks the actions that happen only as the loop ends. Tidying the exits hides some of these, and shows others.
pub fn mark_last_actions(graph: &mut Graph, id: LoopId, first_action: usize) {
    for index in graph.actions.indices().skip(first_action) {
        let Action { within, guard, fate, .. } = graph.actions[index];
        if within == Some(id) && fate != Fate::Replaced && ends_loop(graph, id, guard) {
            graph.values.actions[index].fate = Fate::OnExit;
        }
    }
}

/// Lists a loop's actions and inner loops, each with a guard that takes it for granted that the loop goes on.
pub fn tidy_guards(graph: &mut Graph, id: LoopId, first_action: usize) {
    let exits: Vec<_> = graph.loops[id].exits.iter().map(|it| it.condition).collect();
    for index in graph.actions.indices().skip(first_action) {
        let Action { within, guard, fate, .. } = graph.actions[index];
        if within != Some(id) || fate == Fate::Replaced {
            continue;
        }
        graph.values.actions[index].guard = given_none_of(graph, guard, &exits);
        graph.values.loops[id].actions.push(index);
    }
    for child in graph.loops.indices().skip(id.index()) {
        if graph.loops[child].parent == Some(id) {
            graph.values.loops[child].guard = given_none_of(graph, graph.loops[child].guard, &exits);
            graph.values.loops[id].children.push(child);
        }
    }
}

pub fn ends_loop(values: &Values, id: LoopId, guard: TermId) -> bool {
    let known = values.conjuncts(guard);
    // Exits share their older conditions, so the newest tells them apart soonest.
    let follows = |exit: &Exit| match values.op(exit.condition) {
        Op::All => values.operands(exit.condition).iter().rev().all(|it| known.contains(it)),
        _ => exit.condition == Values::TRUE || known.contains(&exit.condition),
    };
    guard != Values::TRUE && values.loops[id].exits.iter().any(follows)
}
