//! Which statements carry out a match.

use plansight_model::normal::{StmtId, StmtKind};
use plansight_model::values::{Fate, LoopId, Op, Seen, StateId, TermId, Values};

use crate::search::{Binding, MAX_SPREAD, Search};

impl Search<'_> {
    pub fn statements(&self) -> Vec<StmtId> {
        let (code, function) = (self.code, self.source.function);
        let mut loops: Vec<_> = self.loops().map(|it| it.1).collect();
        let mut statements = Vec::new();
        let mut terms: Vec<TermId> = Vec::new();
        for binding in &self.bindings {
            match binding {
                Binding::Term(plan, value) if !self.pattern.is_role(*plan) => terms.extend(value.terms()),
                Binding::Absorbed(term) => terms.push(*term),
                Binding::Write(_, statement, _) => {
                    statements.push(*statement);
                    let held = code.sightings_in(*statement..*statement + 1).iter();
                    terms.extend(
                        held.filter(|it| matches!(it.seen, Seen::Assigned { .. } | Seen::Action(_))).map(|it| it.term),
                    );
                }
                Binding::Result(statement, term) => statements.extend(self.makers_of(*statement, *term)),
                _ => {}
            }
        }
        for (_, id) in self.actions() {
            let action = &code.actions[id];
            statements.push(action.statement);
            let replaced = self.sightings_in(action.within).iter().filter(|it| {
                matches!(it.seen, Seen::Action(id) if code.actions[id].fate == Fate::Replaced && code.actions[id].address == action.address)
            });
            statements.extend(replaced.map(|it| it.statement));
            if action.fate == Fate::Inlined {
                let span = function.statements[action.statement].span;
                statements.extend(
                    function
                        .statements
                        .indices()
                        .skip(action.statement.index())
                        .take_while(|&it| function.statements[it].span == span),
                );
            }
            terms.extend([action.value, action.guard].into_iter().chain(action.address));
        }
        let mut states: Vec<_> = self.states().map(|it| it.1).collect();
        states.extend(
            loops.iter().flat_map(|&it| &code.loops[it].states).filter(|&&it| code.is_cursor(it) && self.is_walked(it)),
        );

        while let Some(outer) =
            loops.iter().find_map(|&it| self.mere_wrapper(it, &states).filter(|it| !loops.contains(it)))
        {
            loops.push(outer);
            states.extend(&code.loops[outer].states);
        }
        let is_in_a_loop = |it: StmtId| loops.iter().any(|&id| function.contains(code.loops[id].statement, it));
        let is_beside_a_loop = |it: StmtId| {
            let parent = function.statements[it].parent;
            matches!(function.statements[it].kind, StmtKind::Assign { .. })
                && loops.iter().any(|&id| function.statements[code.loops[id].statement].parent == parent)
        };
        let writes = states
            .iter()
            .flat_map(|&it| &code.states[it].writes)
            .chain(loops.iter().flat_map(|&it| &code.loops[it].counting));
        statements.extend(writes.filter(|&&it| is_in_a_loop(it) || is_beside_a_loop(it)));
        terms.extend(states.iter().map(|&it| code.states[it].next));
        for the_loop in loops.iter().map(|&it| &code.loops[it]) {
            statements.push(the_loop.statement);
            if let StmtKind::Loop { head, tail, .. } = &function.statements[the_loop.statement].kind {
                statements.extend(head.iter().chain(tail).flat_map(|&it| function.subtree(it)));
            }
            let is_named = |index| {
                self.bindings.iter().any(|it| matches!(*it, Binding::Exit(id, at) if at == index && code.loops[id].statement == the_loop.statement))
            };
            for (_, exit) in the_loop.exits.iter().enumerate().filter(|it| is_named(it.0) || self.pattern.header.alone)
            {
                statements.push(exit.statement);
                terms.push(exit.condition);
            }
            if self.pattern.header.alone {
                statements.extend(function.subtree(the_loop.statement));
            }
        }
        if !self.pattern.header.uses.is_empty() {
            statements.extend(self.steps_to_result(&mut loops));
        }
        statements.extend(self.temporaries(&loops, terms));
        if let Some(write) = self.written().next().filter(|_| loops.is_empty()) {
            statements.retain(|it| it.index().abs_diff(write.index()) <= MAX_SPREAD);
        }
        self.with_control(statements, &loops)
    }

    /// For a plan that is made of plans: all that its result is worked out from, back to the loops that it starts in.
    fn steps_to_result(&self, loops: &mut Vec<LoopId>) -> Vec<StmtId> {
        let (code, function) = (self.code, self.source.function);
        let Some(&Binding::Result(last, result)) = self.bindings.first() else { return Vec::new() };
        let (mut steps, mut statements, mut pending) = (Vec::new(), Vec::<StmtId>::new(), vec![result]);
        while !pending.is_empty() {
            code.walk(std::mem::take(&mut pending), |term| {
                let is_new = !steps.contains(&term);
                steps.push(term);
                if let Op::State(state) = *code.op(term)
                    && is_new
                    && let (state, owner) = (&code.states[state], &code.loops[code.states[state].owner])
                    && !function.contains(owner.statement, last)
                {
                    pending.push(state.next);
                    statements.extend(state.writes.iter().chain(&owner.counting).chain([&owner.statement]));
                    loops.push(state.owner);
                }
                is_new
            });
        }
        for statement in statements.clone() {
            if let StmtKind::Loop { head, tail, .. } = &function.statements[statement].kind {
                statements.extend(head.iter().chain(tail).flat_map(|&it| function.subtree(it)));
            }
        }
        let first = statements.iter().copied().min().unwrap_or(last);
        let assigned = code.sightings_in(first..last).iter().filter(|it| matches!(it.seen, Seen::Assigned { .. }));
        statements.extend(
            assigned.filter(|it| steps.contains(&it.term) && code.operands(it.term).len() > 1).map(|it| it.statement),
        );
        statements
    }

    /// A value that paths meet in is made by all of their conditional; one that is returned, by each `return`.
    fn makers_of(&self, statement: StmtId, term: TermId) -> Vec<StmtId> {
        let function = self.source.function;
        match function.statements[statement].kind {
            StmtKind::Return(_)
                if self
                    .code
                    .sightings_in(statement..statement + 1)
                    .iter()
                    .any(|it| it.term == term && it.seen == Seen::Chosen) =>
            {
                let later = function.statements.indices().skip(statement.index());
                later.filter(|&it| matches!(function.statements[it].kind, StmtKind::Return(_))).collect()
            }
            _ => function.subtree(statement).collect(),
        }
    }

    /// The loop around one, if it does nothing but repeat that: the rows of a matrix that is summed or filled.
    fn mere_wrapper(&self, inner: LoopId, states: &[StateId]) -> Option<LoopId> {
        let code = self.code;
        let id = code.loops[inner].parent?;
        let outer = &code.loops[id];
        let hands_on = |&state: &StateId| {
            let handed = code.handed_on(code.states[state].term);
            handed.is_some_and(|(_, term)| states.iter().any(|&it| code.states[it].term == term))
                || (!code.states[state].is_carried
                    && code.states[state].updates.iter().all(|it| !matches!(code.op(it.value), Op::Max | Op::Min)))
        };
        let has_own_result = self.bindings.iter().any(|it| matches!(it, Binding::Result(statement, _) if self.source.function.contains(outer.statement, *statement)));
        let repeats_the_work = self.actions().next().is_some()
            || outer.states.iter().any(|&it| code.handed_on(code.states[it].term).is_some());
        let is_mere = outer.children == [inner]
            && repeats_the_work
            && !has_own_result
            && self.plan.loops.len() == 1
            && outer.actions.iter().all(|&it| code.actions[it].fate != Fate::Lasts)
            && outer.exits.iter().all(|it| it.is_counted)
            && outer.states.iter().all(hands_on);
        is_mere.then_some(id)
    }

    /// The statements that work out the matched values on the way, in the loops or else in the chunk.
    fn temporaries(&self, loops: &[LoopId], roots: Vec<TermId>) -> Vec<StmtId> {
        let (code, function) = (self.code, self.source.function);
        let bits = loops.iter().fold(0, |bits, &it| bits | code.loops[it].bit);
        let mut used = Vec::new();
        if bits == 0 {
            used = roots;
        } else {
            code.walk(roots, |term| {
                let varies = code.terms[term].varies & bits != 0;
                used.extend(varies.then_some(term));
                varies
            });
        }
        let in_loops = loops
            .iter()
            .map(|&it| code.loops[it].statement)
            .flat_map(|it| code.sightings_in(it..function.statements[it].end));
        let outside = self.site.sightings.iter().filter(|_| bits == 0);
        let makes = |seen| match seen {
            Seen::Assigned { var, .. } => {
                let is_kept =
                    |it: &StateId| *code.op(code.states[*it].home) == Op::Address(var) && code.states[*it].is_carried;
                !loops.iter().any(|&id| code.loops[id].states.iter().any(is_kept))
            }
            Seen::Action(id) => code.actions[id].address.is_none(),
            _ => false,
        };
        let is_used = |term| used.contains(&term) && !matches!(code.op(term), Op::Int(_));
        in_loops.chain(outside).filter(|it| is_used(it.term) && makes(it.seen)).map(|it| it.statement).collect()
    }

    /// Adds the conditionals between each statement and its loop or chunk.
    fn with_control(&self, mut statements: Vec<StmtId>, loops: &[LoopId]) -> Vec<StmtId> {
        let function = self.source.function;
        let tests_something =
            self.plan.actions.iter().any(|it| it.guard != Values::TRUE) || self.plan.actions.is_empty();
        let is_inside = |it: StmtId| {
            loops.iter().any(|&id| function.contains(self.code.loops[id].statement, it))
                || (loops.is_empty() && tests_something && self.site.chunk.contains(it))
        };
        statements.sort_unstable();
        statements.dedup();
        for index in 0..statements.len() {
            statements.extend(function.ancestors(statements[index]).take_while(|&it| is_inside(it)));
        }
        statements.sort_unstable();
        statements.dedup();
        statements
    }
}
