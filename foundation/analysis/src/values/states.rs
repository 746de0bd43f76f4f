//! Describes each state once the whole function is known: its cases, and what it is used for.

use plansight_model::values::{Fate, Linear, LoopId, Op, Seen, State, StateId, TermId, Update, Values};

use super::exits::{ends_loop, given_none_of};
use super::terms::Graph;

/// A state with more cases than this is described by its whole `next` value.
const MAX_UPDATES: usize = 8;

pub fn describe(graph: &mut Graph) {
    if graph.loops.is_empty() {
        return;
    }
    for id in graph.loops.indices() {
        split_into_cases(graph, id);
    }
    for state in graph.states.indices() {
        graph.values.states[state].is_carried = is_carried(graph, state);
    }
    note_uses(&mut graph.values);
}

fn split_into_cases(graph: &mut Graph, id: LoopId) {
    let exits: Vec<_> = graph.loops[id].exits.iter().map(|it| it.condition).collect();
    for (index, &condition) in exits.iter().enumerate() {
        graph.values.loops[id].exits[index].is_counted = graph.is_counted(condition, id);
    }
    let count = graph.intern(Op::Count(id), &[]);
    let is_first = graph.is_zero(count);
    for state in graph.loops[id].states.clone() {
        let State { term, next, .. } = graph.states[state];
        // What is done only in the first iteration (`if (i == 0 || x > best)`) is a way to start.
        let next = graph.replace(next, &[(is_first, Values::FALSE)]);
        let mut cases = Vec::new();
        updates(graph, term, next, Values::TRUE, &mut cases);
        // An update that ends the loop only records how it ended.
        let (last, mut cases): (Vec<_>, Vec<_>) = cases.into_iter().partition(|it| ends_loop(graph, id, it.guard));
        graph.values.loops[id].yields_position |= last.iter().any(|it| graph.varies_in(it.value, id));
        cases.iter_mut().for_each(|it| it.guard = given_none_of(graph, it.guard, &exits));
        graph.values.states[state].updates = cases;
    }
}

/// Looks into inner loops too, since a value may pass through them.
fn is_carried(values: &Values, id: StateId) -> bool {
    let state = &values.states[id];
    let mut pending: Vec<_> = state.updates.iter().flat_map(|it| [it.value, it.guard]).collect();
    let (mut opened, mut ended, mut found) = (Vec::new(), Vec::new(), false);
    while !pending.is_empty() && !found {
        values.walk(std::mem::take(&mut pending), |term| {
            found |= term == state.term;
            if let Op::State(inner) = *values.op(term)
                && values.states[inner].owner > state.owner
                && !opened.contains(&inner)
            {
                opened.push(inner);
                pending.extend([values.states[inner].init, values.states[inner].next]);
            }
            if let Op::After(inner) = *values.op(term)
                && inner > state.owner
                && !ended.contains(&inner)
            {
                ended.push(inner);
                pending.extend(values.loops[inner].exits.iter().map(|it| it.condition));
            }
            !found && (term > state.term || matches!(values.op(term), Op::After(_)))
        });
    }
    found
}

/// Notes which states are addresses, and which loops' results are used.
fn note_uses(values: &mut Values) {
    let mut is_used = vec![false; values.terms.len()];
    let read =
        values.sightings.iter().filter(|it| matches!(it.seen, Seen::Expression(_) | Seen::Returned | Seen::Action(_)));
    read.for_each(|it| is_used[it.term.index()] = true);
    // What a loop starts from is used there, and so is what one iteration hands to the next.
    for state in &values.states {
        is_used[state.init.index()] |= is_used[state.term.index()];
        is_used[state.next.index()] |= is_used[state.term.index()];
    }
    let mut addresses: Vec<_> =
        values.actions.iter().filter(|it| it.fate != Fate::OnExit).filter_map(|it| it.address).collect();
    let mut yielded = Vec::new();
    for (term, node) in values.terms.iter_enumerated().rev() {
        if is_used[term.index()] {
            node.operands.iter().for_each(|it| is_used[it.index()] = true);
            match node.op {
                Op::After(id) => yielded.push((id, node.operands[0])),
                Op::Load | Op::Field(_) if node.varies != 0 => addresses.push(node.operands[0]),
                _ => {}
            }
        }
    }
    for action in values.actions.iter().filter(|it| it.fate == Fate::OnExit) {
        let operands =
            if action.address.is_some() { std::slice::from_ref(&action.value) } else { values.operands(action.value) };
        yielded.extend(operands.iter().chain(&action.address).filter_map(|&it| Some((action.within?, it))));
    }

    for (id, term) in yielded {
        let (varies, counts) = (values.varies_in(term, id), values.is_counted(term, id));
        values.loops[id].yields_position |= varies;
        values.loops[id].yields_count |= counts;
    }
    for address in addresses {
        for term in values.linear(address).terms() {
            if let Op::State(state) = *values.op(term) {
                values.states[state].steers = true;
            }
        }
    }
}

/// Adds the cases in which `value` differs from the state's present value, one for each new value.
pub fn updates(graph: &mut Graph, state: TermId, value: TermId, guard: TermId, cases: &mut Vec<Update>) {
    if value == state || guard == Values::FALSE {
        return;
    }
    if let Some([condition, then, otherwise]) = as_choice(graph, state, value)
        && cases.len() + graph.conjuncts(guard).len() < MAX_UPDATES
    {
        let fails = graph.not(condition);
        for (condition, value) in [(condition, then), (fails, otherwise)] {
            let guard = graph.all(&[guard, condition]);
            updates(graph, state, value, guard, cases);
        }
    } else if let Some(same) = cases.iter_mut().find(|it| it.value == value) {
        same.guard = graph.any(&[same.guard, guard]);
    } else {
        cases.push(Update { guard, value });
    }
}

/// Also reads `total + (c ? x : 0)`, `count + (x > 0)` and `found || c` as choices.
fn as_choice(graph: &mut Graph, state: TermId, value: TermId) -> Option<[TermId; 3]> {
    if let (Op::Select, &[condition, then, otherwise]) = (graph.op(value), graph.operands(value)) {
        return Some([condition, then, otherwise]);
    }
    if graph.is_condition(value) && graph.contains(value, state) {
        let [if_clear, if_set] = [Values::FALSE, Values::TRUE].map(|it| graph.replace(value, &[(state, it)]));
        return match (if_clear, if_set) {
            (sets, Values::TRUE) => Some([sets, Values::TRUE, state]),
            (Values::FALSE, keeps) => Some([keeps, state, Values::FALSE]),
            _ => None,
        };
    }
    let gain = graph.linear(value).plus(&Linear::part(state, 1), -1);
    let (&[(part, _)], 0) = (gain.parts.as_slice(), gain.constant) else { return None };
    let [condition, then, otherwise] = match (graph.op(part), graph.operands(part)) {
        (Op::Select, &[condition, then, otherwise]) if [then, otherwise].contains(&Values::FALSE) => {
            [condition, then, otherwise]
        }
        _ if graph.is_condition(part) => [part, Values::TRUE, Values::FALSE],
        _ => return None,
    };
    let [then, otherwise] = [then, otherwise].map(|arm| graph.replace(value, &[(part, arm)]));
    Some([condition, then, otherwise])
}
