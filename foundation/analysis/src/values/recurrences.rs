//! Replaces the states of a loop that have closed forms.

use plansight_model::values::{Action, Linear, LoopId, Op, State, StateId, TermId, Values};
use rustc_hash::FxHashMap;

use super::exits;
use super::terms::Graph;

/// How far each table of the graph reached when a loop was opened.
#[derive(Clone, Copy)]
pub struct Marks {
    term: TermId,
    actions: usize,
    states: usize,
    sightings: usize,
}

impl Marks {
    pub fn now(values: &Values) -> Self {
        let (actions, states, sightings) = (values.actions.len(), values.states.len(), values.sightings.len());
        Self { term: values.terms.next_idx(), actions, states, sightings }
    }
}

/// Closed forms for some of a loop's states.
pub struct Solution {
    oldest: TermId,
    done: FxHashMap<TermId, TermId>,
}

impl Solution {
    pub fn apply(&mut self, graph: &mut Graph, term: TermId) -> TermId {
        graph.rewrite(term, self.oldest, &mut self.done)
    }
}

/// What a state gains in every iteration, if that is always the same.
fn step(values: &Values, state: StateId) -> Option<Linear> {
    let State { owner, term, next, .. } = values.states[state];
    let step = values.linear(next).plus(&Linear::part(term, 1), -1);
    let is_fixed = step.terms().all(|it| !values.varies_in(it, owner));
    is_fixed.then_some(step)
}

pub fn is_counter(values: &Values, state: StateId) -> bool {
    step(values, state).is_some()
}

/// Replaces the states that have closed forms, throughout what was recorded since `marks`, and tidies the exits.
pub fn solve(graph: &mut Graph, id: LoopId, marks: Marks) -> Solution {
    let count = graph.intern(Op::Count(id), &[]);
    let mut closed = Vec::new();
    let mut open = Vec::new();
    for state in std::mem::take(&mut graph.values.loops[id].states) {
        let State { term, init, .. } = graph.states[state];
        match step(graph, state) {
            Some(step) => {
                let step = graph.sum(step);
                let walked = graph.multiply(step, count);
                closed.push((term, graph.add(init, walked)));
                let writes = graph.states[state].writes.clone();
                graph.values.loops[id].counting.extend(writes);
            }
            None => open.push(state),
        }
    }
    let counters = closed.clone();
    open.retain(|&state| {
        let Some(current) = primed(graph, state) else { return true };
        closed.push((graph.states[state].term, graph.replace(current, &counters)));
        let writes = graph.states[state].writes.clone();
        graph.values.loops[id].counting.extend(writes);
        false
    });
    graph.values.loops[id].states = open;

    let mut solution = Solution { oldest: marks.term, done: closed.into_iter().collect() };
    if !solution.done.is_empty() {
        apply_since(graph, id, marks, &mut solution);
    }
    exits::mark_last_actions(graph, id, marks.actions);
    exits::tidy(graph, id);
    exits::mark_last_actions(graph, id, marks.actions);
    exits::tidy_guards(graph, id, marks.actions);
    solution
}

/// A variable that is worked out before the loop and again, in the same way, at the end of each iteration
/// (`c = getchar(); while (c != EOF) { ...; c = getchar(); }`) may as well be worked out at the start of each.
fn primed(graph: &mut Graph, state: StateId) -> Option<TermId> {
    let State { owner, term, init, next, .. } = graph.states[state];
    let call = |it: TermId| match graph.op(it) {
        Op::Output(_) => graph.op(graph.operands(it)[0]),
        op => op,
    };
    if let (Op::Call { name, serial: 1.. }, Op::Call { name: first, serial: 1.. }) = (call(next), call(init)) {
        return (name == first && !graph.contains(next, term)).then_some(next);
    }
    if graph.operands(init).is_empty() || graph.operands(next).is_empty() {
        return None;
    }
    let all = graph.states.iter().rev().take_while(|it| it.owner >= owner);
    let others: Vec<_> =
        all.filter(|it| it.owner == owner && it.term != term).map(|it| (it.term, it.init, it.next)).collect();
    // Sums are flat, so a counter's next value is no part of `next`: it is taken back a step instead.
    let mut earlier = Vec::new();
    for &(term, _, next) in &others {
        let gain = graph.linear(next).plus(&Linear::part(term, 1), -1);
        let is_counter = gain.parts.is_empty();
        earlier.push(if is_counter { (term, graph.sum(Linear::part(term, 1).plus(&gain, -1))) } else { (next, term) });
    }
    let current = graph.replace(next, &earlier);
    let first = graph.replace(current, &others.iter().map(|it| (it.0, it.1)).collect::<Vec<_>>());
    (first == init && !graph.contains(current, term)).then_some(current)
}

fn apply_since(graph: &mut Graph, id: LoopId, marks: Marks, solution: &mut Solution) {
    for index in marks.sightings..graph.sightings.len() {
        graph.values.sightings[index].term = solution.apply(graph, graph.sightings[index].term);
    }
    for index in marks.actions..graph.actions.len() {
        let Action { guard, survived, address, value, .. } = graph.actions[index];
        let mut apply = |term| solution.apply(graph, term);
        let solved = (apply(guard), apply(survived), address.map(&mut apply), apply(value));
        let action = &mut graph.values.actions[index];
        (action.guard, action.survived, action.address, action.value) = solved;
    }
    for index in marks.states..graph.states.len() {
        let State { home, init, next, .. } = graph.states[index];
        let solved = [home, init, next].map(|term| solution.apply(graph, term));
        let state = &mut graph.values.states[index];
        [state.home, state.init, state.next] = solved;
    }
    for inner in id.index()..graph.loops.len() {
        graph.values.loops[inner].guard = solution.apply(graph, graph.loops[inner].guard);
        for exit in 0..graph.loops[inner].exits.len() {
            graph.values.loops[inner].exits[exit].condition =
                solution.apply(graph, graph.loops[inner].exits[exit].condition);
        }
    }
}
