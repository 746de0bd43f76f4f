//! Which statements carry out a match.

use plansight_model::normal::{ExprKind, Function, StmtId, StmtKind};
use plansight_model::values::{Action, Fate, LoopId, Op, Seen, Sighting, StateId, TermId, Values};

use crate::search::{Binding, MAX_SPREAD, Search};

/// What lies further than this many bytes from the stores of a plan with no loop is no part of it.
const MAX_DISTANCE: u32 = 240;

impl Search<'_> {
    /// In order.
    pub fn statements(&self) -> Vec<StmtId> {
        let mut extent = Extent {
            search: self,
            code: self.code,
            function: self.source.function,
            loops: self.loops().map(|it| it.1).collect(),
            states: self.states().map(|it| it.1).collect(),
            terms: Vec::new(),
            statements: self.ladder_statements(),
        };
        self.bindings.iter().for_each(|binding| extent.add_binding(binding));
        extent.add_cursors_and_wrappers();
        extent.add_steps_to_result();
        extent.add_steps_to_formula();
        extent.add_steps_to_recursion();
        extent.add_loops();
        extent.add_temporaries();
        extent.with_control()
    }
}

/// The parts of the code that are known so far to belong to a match.
struct Extent<'s, 'a> {
    search: &'s Search<'a>,
    code: &'a Values,
    function: &'a Function,
    loops: Vec<LoopId>,
    states: Vec<StateId>,
    terms: Vec<TermId>,
    statements: Vec<StmtId>,
}

impl<'a> Extent<'_, 'a> {
    fn sightings_at(&self, statement: StmtId) -> &'a [Sighting] {
        self.code.sightings_in(statement..statement + 1)
    }

    fn result(&self) -> Option<(StmtId, TermId)> {
        match self.search.bindings.first() {
            Some(&Binding::Result(statement, term)) => Some((statement, term)),
            _ => None,
        }
    }

    fn is_in_a_loop(&self, statement: StmtId) -> bool {
        self.loops.iter().any(|&id| self.function.contains(self.code.loops[id].statement, statement))
    }

    fn add_binding(&mut self, binding: &Binding) {
        let function = self.function;
        match *binding {
            Binding::Term(plan, ref value) if !self.search.pattern.is_role(plan) => self.terms.extend(value.terms()),
            Binding::Absorbed(term) => self.terms.push(term),
            Binding::Action(_, id) => self.add_action(&self.code.actions[id]),
            Binding::Exit(id, index) => {
                let exit = &self.code.loops[id].exits[index];
                self.statements.push(exit.statement);
                self.terms.push(exit.condition);
            }
            Binding::Write(_, statement, _) => {
                let written = self
                    .sightings_at(statement)
                    .iter()
                    .filter(|it| matches!(it.seen, Seen::Assigned { .. } | Seen::Updated { .. } | Seen::Action(_)));
                self.terms.extend(written.map(|it| it.term));
                self.statements.push(statement);
            }
            // A choice among returns is made by each of them, and one that paths meet in by all of their conditional.
            Binding::Result(statement, term)
                if self.sightings_at(statement).iter().any(|it| it.term == term && it.seen == Seen::Chosen) =>
            {
                let later = function.statements.indices().skip(statement.index());
                self.statements.extend(later.filter(|&it| matches!(function.statements[it].kind, StmtKind::Return(_))));
            }
            Binding::Result(statement, _) => self.statements.extend(function.subtree(statement)),
            _ => {}
        }
    }

    /// With the stores that it replaces, or the helper that it calls.
    fn add_action(&mut self, action: &Action) {
        let (code, statements) = (self.code, &self.function.statements);
        self.statements.push(action.statement);
        self.terms.extend([action.value, action.guard].into_iter().chain(action.address));
        if action.address.is_some() {
            let is_replaced = |it: &Action| it.fate == Fate::Replaced && it.address == action.address;
            let nearby = self.search.sightings_in(action.within).iter();
            self.statements.extend(
                nearby
                    .filter(|it| matches!(it.seen, Seen::Action(id) if is_replaced(&code.actions[id])))
                    .map(|it| it.statement),
            );
        } else if action.fate == Fate::Inlined {
            let later = statements.indices().skip(action.statement.index());
            self.statements.extend(later.take_while(|&it| statements[it].span == statements[action.statement].span));
        }
    }

    fn add_cursors_and_wrappers(&mut self) {
        let code = self.code;
        let carried = self.loops.iter().flat_map(|&it| &code.loops[it].states);
        self.states.extend(carried.filter(|&&it| self.search.is_walked(it)));
        while let Some(outer) = self.loops.iter().find_map(|&it| self.mere_wrapper(it)) {
            self.loops.push(outer);
            self.states.extend(&code.loops[outer].states);
        }
    }

    /// The loop around one, if it does nothing but repeat that: the rows of a matrix that is summed or filled.
    fn mere_wrapper(&self, inner: LoopId) -> Option<LoopId> {
        let (code, search) = (self.code, self.search);
        let id = code.loops[inner].parent.filter(|it| !self.loops.contains(it) && search.plan.loops.len() == 1)?;
        let outer = &code.loops[id];
        let states = || outer.states.iter().map(|&it| &code.states[it]);
        let hands_on =
            |term| code.handed_on(term).is_some_and(|it| self.states.iter().any(|&own| code.states[own].term == it.1));
        let is_mere = outer.children == [inner]
            && (search.actions().next().is_some() || states().any(|it| hands_on(it.term)))
            && self.result().is_none_or(|it| !self.function.contains(outer.statement, it.0))
            && outer.actions.iter().all(|&it| code.actions[it].fate != Fate::Lasts)
            && outer.exits.iter().all(|it| it.is_counted)
            && states().all(|it| !it.is_carried || hands_on(it.term));
        is_mere.then_some(id)
    }

    /// For a plan that is made of plans: all that its result is worked out from, back to the loops that it starts in.
    fn add_steps_to_result(&mut self) {
        let Some((last, result)) = self.result().filter(|_| !self.search.pattern.header.uses.is_empty()) else {
            return;
        };
        let (code, mut steps, mut pending) = (self.code, Vec::new(), vec![result]);
        while !pending.is_empty() {
            code.walk(std::mem::take(&mut pending), |term| {
                let is_new = !steps.contains(&term);
                steps.push(term);
                if let (&Op::State(id), true) = (code.op(term), is_new)
                    && !self.function.contains(code.loops[code.states[id].owner].statement, last)
                {
                    pending.push(code.states[id].next);
                    self.states.push(id);
                    self.loops.push(code.states[id].owner);
                }
                is_new
            });
        }
        let first = self.loops.iter().map(|&it| code.loops[it].statement).fold(last, StmtId::min);
        let is_step = |it: &&Sighting| {
            matches!(it.seen, Seen::Assigned { .. }) && code.operands(it.term).len() > 1 && steps.contains(&it.term)
        };
        self.statements.extend(code.sightings_in(first..last).iter().filter(is_step).map(|it| it.statement));
    }

    /// The earlier statements that make parts of a result with no loop: the first of two tests, or the first
    /// terms of a sum.
    fn add_steps_to_formula(&mut self) {
        let Some((last, result)) = self.result().filter(|_| self.loops.is_empty()) else { return };
        let (code, function, search) = (self.code, self.function, self.search);
        let is_part =
            |term| search.terms().any(|it| !search.plan.operands(it.0).is_empty() && it.1.as_term() == Some(term));
        let before = code.sightings_in(StmtId::new(last.index().saturating_sub(MAX_SPREAD))..last).iter();
        let steps = before.filter(|it| {
            matches!(code.op(it.term), Op::Max | Op::Min) && is_part(it.term) && code.is_made_at(function, it)
        });
        self.statements.extend(steps.flat_map(|it| function.subtree(it.statement)));
        // A sum may be built up in one variable, a term at a time.
        let mut rest = result;
        for it in code.sightings_in(StmtId::new(last.index().saturating_sub(MAX_SPREAD))..last + 1).iter().rev() {
            if let Seen::Assigned { before, .. } = it.seen
                && it.term == rest
                && *code.op(result) == Op::Sum
                && code.linear(rest).terms().all(|term| code.linear(result).factor_of(term) != 0)
            {
                self.statements.push(it.statement);
                rest = before;
            }
        }
    }

    /// A plan that takes some steps and then recurses is all of its function up to there.
    fn add_steps_to_recursion(&mut self) {
        let is_recursion =
            |it: &&Action| matches!(self.code.op(it.value), Op::Call { name, .. } if name == Op::RECURSION);
        let last = self.search.actions().map(|it| &self.code.actions[it.1]).last().filter(is_recursion);
        if let Some(last) = last.filter(|_| !self.search.pattern.header.uses.is_empty()) {
            self.statements.extend((0..last.statement.index()).map(StmtId::new));
        }
    }

    /// Their headers, and what starts and changes their counters and states. A loop that is `alone` is all the plan's.
    fn add_loops(&mut self) {
        let (code, function) = (self.code, self.function);
        let loops = || self.loops.iter().map(|&it| &code.loops[it]);
        let is_beside_a_loop = |it: StmtId| {
            matches!(function.statements[it].kind, StmtKind::Assign { .. })
                && loops()
                    .any(|the_loop| function.statements[the_loop.statement].parent == function.statements[it].parent)
        };
        let writes =
            self.states.iter().flat_map(|&it| &code.states[it].writes).chain(loops().flat_map(|it| &it.counting));
        let mut statements: Vec<_> =
            writes.copied().filter(|&it| self.is_in_a_loop(it) || is_beside_a_loop(it)).collect();
        for statement in loops().map(|it| it.statement) {
            match &function.statements[statement].kind {
                StmtKind::Loop { head, tail, .. } if !self.search.pattern.header.alone => {
                    statements.extend(head.iter().chain(tail).flat_map(|&it| function.subtree(it)).chain([statement]));
                }
                _ => statements.extend(function.subtree(statement)),
            }
        }
        self.statements.append(&mut statements);
        self.terms.extend(self.states.iter().map(|&it| code.states[it].next));
    }

    /// The statements that work out the matched values on the way, in the loops or else in the chunk.
    fn add_temporaries(&mut self) {
        let (code, mut used) = (self.code, std::mem::take(&mut self.terms));
        let bits = self.loops.iter().fold(0, |bits, &it| bits | code.loops[it].bit);
        if bits != 0 {
            code.walk(std::mem::take(&mut used), |term| {
                let varies = code.terms[term].varies & bits != 0;
                used.extend(varies.then_some(term));
                varies
            });
        }
        used.sort_unstable();
        let states = || self.loops.iter().flat_map(|&it| &code.loops[it].states).map(|&it| &code.states[it]);
        let is_home = |var| states().any(|it| it.is_carried && *code.op(it.home) == Op::Address(var));
        let is_kept = |seen| matches!(seen, Seen::Assigned { var, .. } if is_home(var));
        let is_on_the_way = |it: &&Sighting| {
            let makes = match it.seen {
                Seen::Assigned { .. } => true,
                Seen::Action(id) => code.actions[id].address.is_none(),
                _ => false,
            };
            makes
                && used.binary_search(&it.term).is_ok()
                && !matches!(code.op(it.term), Op::Int(_))
                && !is_kept(it.seen)
        };
        let regions = self.loops.iter().copied().map(Some).chain((bits == 0).then_some(None));
        let temporaries: Vec<_> = regions.flat_map(|it| self.search.sightings_in(it)).filter(is_on_the_way).collect();
        // Outside loops, another variable may hold the same value for another purpose.
        for it in temporaries.into_iter().rev() {
            if bits != 0 || self.is_read_later(it) {
                self.statements.push(it.statement);
            }
        }
    }

    fn is_read_later(&self, made: &Sighting) -> bool {
        let Seen::Assigned { var, .. } = made.seen else { return true };
        let is_read = |it: &Sighting| {
            it.term == made.term
                && matches!(it.seen, Seen::Expression(expr) if matches!(self.function.expressions[expr].kind, ExprKind::Var(it) if it == var))
        };
        self.statements.iter().any(|&it| it > made.statement && self.sightings_at(it).iter().any(is_read))
    }

    /// Adds the conditionals between each statement and its loop or chunk.
    fn with_control(mut self) -> Vec<StmtId> {
        let (search, mut statements) = (self.search, std::mem::take(&mut self.statements));
        let start = |it: StmtId| self.function.statements[it].span.start;
        let is_near = |&it: &StmtId| {
            let nearest = search.written().map(|write| start(write).abs_diff(start(it))).min();
            !self.loops.is_empty() || nearest.is_none_or(|it| it <= MAX_DISTANCE)
        };
        statements
            .retain(|it| is_near(it) || search.actions().any(|action| self.code.actions[action.1].statement == *it));
        let actions = &search.plan.actions;
        let is_a_test =
            self.loops.is_empty() && (actions.is_empty() || actions.iter().any(|it| it.guard != Values::TRUE));
        let is_inside =
            |&it: &StmtId| self.is_in_a_loop(it) || (is_a_test && search.site.chunk.contains(it) && is_near(&it));
        statements.sort_unstable();
        statements.dedup();
        let known = statements.len();
        for index in 0..known {
            let is_missing = |it: &StmtId| statements[..known].binary_search(it).is_err() && is_inside(it);
            let around: Vec<_> = self.function.ancestors(statements[index]).take_while(is_missing).collect();
            statements.extend(around);
        }
        statements.sort_unstable();
        statements.dedup();
        statements
    }
}
