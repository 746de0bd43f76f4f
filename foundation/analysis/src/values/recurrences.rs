//! Brings a loop's recurrences and exits to one spelling.

use plansight_model::values::{
    Action, Exit, Fate, Linear, LoopId, Op, Operands, Seen, State, StateId, TermId, Update, Values,
};
use rustc_hash::FxHashMap;

use super::terms::Graph;

/// A state with more cases than this is described by its whole `next` value.
const MAX_UPDATES: usize = 8;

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
    tidy_exits(graph, id);
    tidy_guards(graph, id, marks);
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
        let Action { guard, address, value, .. } = graph.actions[index];
        let mut apply = |term| solution.apply(graph, term);
        let solved = (apply(guard), address.map(&mut apply), apply(value));
        let action = &mut graph.values.actions[index];
        (action.guard, action.address, action.value) = solved;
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

/// Leaves one exit for each reason to stop, said in terms of the start of an iteration.
fn tidy_exits(graph: &mut Graph, id: LoopId) {
    let mut exits = Vec::new();
    for exit in std::mem::take(&mut graph.values.loops[id].exits) {
        let condition = without_flags(graph, id, exit.condition);
        let condition = at_start_of_iteration(graph, id, condition);
        split_alternatives(graph, Exit { condition, ..exit }, &mut exits);
    }
    // An exit inside the `else` of another need not say that the other was not taken.
    for index in 0..exits.len().min(MAX_UPDATES) {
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

/// A test of a state's next value is a test of its value one iteration later.
fn at_start_of_iteration(graph: &mut Graph, id: LoopId, condition: TermId) -> TermId {
    let states = graph.loops[id].states.iter().map(|&it| &graph.states[it]);
    let carried: Vec<_> = states.filter(|it| graph.contains(it.next, it.term)).map(|it| (it.next, it.term)).collect();
    let mut tests_present_values = false;
    graph.walk([condition], |term| {
        tests_present_values |= carried.iter().any(|it| it.1 == term);
        !carried.iter().any(|it| it.0 == term)
    });
    if tests_present_values { condition } else { graph.replace(condition, &carried) }
}

/// A condition, simplified by knowing that none of some others hold.
fn given_none_of(graph: &mut Graph, condition: TermId, others: &[TermId]) -> TermId {
    if condition == Values::TRUE {
        return condition;
    }
    let known: Operands = others.iter().take(MAX_UPDATES).map(|&it| graph.not(it)).collect();
    let mut rest = graph.conjuncts(condition);
    rest.retain(|it| !known.contains(it));
    graph.all(&rest)
}

fn tidy_guards(graph: &mut Graph, id: LoopId, marks: Marks) {
    let exits: Vec<_> = graph.loops[id].exits.iter().map(|it| it.condition).collect();
    for index in graph.actions.indices().skip(marks.actions) {
        let Action { within, guard, fate, .. } = graph.actions[index];
        if within != Some(id) || fate == Fate::Replaced {
            continue;
        }
        if ends_loop(graph, id, guard) {
            graph.values.actions[index].fate = Fate::OnExit;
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

fn ends_loop(values: &Values, id: LoopId, guard: TermId) -> bool {
    let known = values.conjuncts(guard);
    let follows = |exit: &Exit| values.conjuncts(exit.condition).iter().all(|it| known.contains(it));
    guard != Values::TRUE && values.loops[id].exits.iter().any(follows)
}

/// Splits each state into cases, and notes which loops' results are used.
pub fn finish(graph: &mut Graph) {
    for id in graph.loops.indices() {
        let exits: Vec<_> = graph.loops[id].exits.iter().map(|it| it.condition).collect();
        let count = graph.intern(Op::Count(id), &[]);
        let is_first = graph.is_zero(count);
        for state in graph.loops[id].states.clone() {
            let State { term, next, .. } = graph.states[state];
            // What is done only in the first iteration (`if (i == 0 || x > best)`) is a way to start.
            let next = graph.replace(next, &[(is_first, Values::FALSE)]);
            let mut cases = Vec::new();
            updates(graph, term, next, Values::TRUE, &mut cases);
            // An update that ends the loop only records how it ended.
            if cases.iter().any(|it| ends_loop(graph, id, it.guard)) {
                graph.values.loops[id].yields_position |= cases.iter().any(|it| graph.varies_in(it.value, id));
                cases.retain(|it| !ends_loop(graph, id, it.guard));
            }
            cases.iter_mut().for_each(|it| it.guard = given_none_of(graph, it.guard, &exits));
            graph.values.states[state].updates = cases;
        }
    }

    let values = &mut graph.values;
    let mut yielding = Vec::new();
    let used =
        values.sightings.iter().filter(|it| matches!(it.seen, Seen::Expression(_) | Seen::Returned)).map(|it| it.term);
    let on_exit = values.actions.iter().filter(|it| it.fate == Fate::OnExit);
    let stored = values.actions.iter().filter(|it| it.address.is_some()).map(|it| it.value);
    if !values.loops.is_empty() {
        let mut is_used = vec![false; values.terms.len()];
        used.chain(stored).for_each(|it| is_used[it.index()] = true);
        for (term, node) in values.terms.iter_enumerated().rev() {
            if is_used[term.index()] {
                node.operands.iter().for_each(|it| is_used[it.index()] = true);
                yielding.extend(if let Op::After(id) = node.op { Some(id) } else { None });
            }
        }
    }
    for action in on_exit {
        let uses = |&id: &LoopId| {
            action.address.into_iter().chain([action.value]).any(|it| match values.op(it) {
                Op::Call { .. } => values.operands(it).iter().any(|&it| values.varies_in(it, id)),
                _ => values.varies_in(it, id),
            })
        };
        yielding.extend(action.within.filter(uses));
    }
    yielding.into_iter().for_each(|id| values.loops[id].yields_position = true);
}

/// Adds the cases in which `value` differs from the state's present value, one for each new value.
fn updates(graph: &mut Graph, state: TermId, value: TermId, guard: TermId, cases: &mut Vec<Update>) {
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
