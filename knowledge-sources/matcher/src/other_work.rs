//! What else a matched loop does. A search that also stores is no search, and a hole finds something in any long loop.

use plansight_model::hole::Hole;
use plansight_model::normal::StmtKind;
use plansight_model::values::{Action, ActionId, Fate, Loop, LoopId, Op, StateId, TermId, Values};
use plansight_model::words::says;

use crate::pattern::Part;
use crate::search::{Binding, Search};

/// How many other things a loop may do that is `mainly` one plan, and one that a general plan is reported of.
const MAINLY: usize = 3;
const NOT_IN_PASSING: usize = 7;

/// An inner loop counts as this many.
const INNER_LOOP: usize = MAINLY + 1;

impl Search<'_> {
    fn allowance(&self) -> Option<usize> {
        let header = self.pattern.header;
        header.mainly.then_some(MAINLY).or((self.pattern.is_general && !header.trivial).then_some(NOT_IN_PASSING))
    }

    /// The part of `does_too_much_else` that can be seen before matching, which spares most long loops the search.
    pub fn is_plainly_too_busy(&self, plan: &Loop, code: &Loop) -> bool {
        let is_store = |it: &Action| it.address.is_some() && it.fate == Fate::Lasts && !self.is_inlined(it.statement);
        let stores = || code.actions.iter().filter(|&&it| is_store(&self.code.actions[it])).count();
        let other_loops = || self.own_children(code).count().saturating_sub(plan.children.len());
        // A call whose result is not even kept can be neither a test nor a step to the plan's values.
        let is_idle_call = |&&id: &&ActionId| {
            let action = &self.code.actions[id];
            let kind = &self.source.function.statements[action.statement].kind;
            matches!(kind, StmtKind::Call { result: None, .. })
                && action.fate == Fate::Lasts
                && self.code.terms[action.value].fills == Some(Hole::Call)
                && !self.is_inlined(action.statement)
                && !self.is_logging(id)
        };
        let most = if self.pattern.header.alone { Some(1) } else { self.allowance() }.map(|it| it + plan.actions.len());
        most.is_some_and(|most| code.actions.len() > most && code.actions.iter().filter(is_idle_call).count() > most)
            || (self.pattern.header.alone && stores() > plan.actions.len())
            || self.allowance().is_some_and(|most| other_loops() * INNER_LOOP > most)
    }

    pub fn does_too_much_else(&self, id: LoopId) -> bool {
        let the_loop = &self.code.loops[id];
        (self.pattern.header.alone && !self.does_nothing_else(the_loop))
            || self.allowance().is_some_and(|most| self.other_work(the_loop) > most)
    }

    fn other_work(&self, the_loop: &Loop) -> usize {
        let code = self.code;
        let is_other_action = |&&id: &&ActionId| {
            let Action { fate, statement, value, .. } = code.actions[id];
            (fate == Fate::Inlined || (fate == Fate::Lasts && !self.is_inlined(statement)))
                && !self.actions().any(|it| it.1 == id || self.is_one_job(it.1, id))
                && !self.feeds_match(value)
                && !self.is_logging(id)
        };
        let is_other_state = |&&it: &&StateId| code.states[it].is_carried && !code.is_cursor(it) && !self.has_state(it);
        self.own_children(the_loop).filter(|&it| !self.has_loop(it)).count() * INNER_LOOP
            + the_loop.actions.iter().filter(is_other_action).count()
            + the_loop.states.iter().filter(is_other_state).count()
    }

    /// The fields of one record, the copies in an unrolled loop, the lines of a report and the parts of an object that
    /// is freed are each one piece of work.
    pub fn is_one_job(&self, a: ActionId, b: ActionId) -> bool {
        let code = self.code;
        let whole = |it: TermId| if matches!(code.op(it), Op::Field(_)) { code.operands(it)[0] } else { it };
        let job = |it: &Action| code.terms[it.value].fills.filter(|it| matches!(it, Hole::Print | Hole::Release));
        let (a, b) = (&code.actions[a], &code.actions[b]);
        match (a.address, b.address) {
            (Some(a), Some(b)) => code.linear(whole(a)).parts == code.linear(whole(b)).parts,
            _ => job(a).is_some() && job(a) == job(b),
        }
    }

    fn does_nothing_else(&self, the_loop: &Loop) -> bool {
        let code = self.code;
        let span = |id: ActionId| self.source.function.statements[code.actions[id].statement].span;
        let is_accounted_for = |&id: &ActionId| {
            let action = &code.actions[id];
            let is_or_calls =
                |it: ActionId| it == id || (code.actions[it].fate == Fate::Inlined && span(it) == span(id));
            let is_call = action.address.is_none() && matches!(code.op(action.value), Op::Call { .. });
            action.fate != Fate::Lasts
                || self.actions().any(|it| is_or_calls(it.1))
                || self.is_logging(id)
                || (is_call
                    && (self.is_tested(the_loop, action)
                        || self.feeds_match(action.value)
                        || self.is_step(action.value)))
        };
        let is_idle = |&id: &StateId| {
            let state = &code.states[id];
            let only_trails = !state.is_carried && state.updates.iter().all(|it| it.guard == Values::TRUE);
            only_trails || self.has_state(id) || self.is_walked(id)
        };
        the_loop.actions.iter().all(is_accounted_for)
            && the_loop.states.iter().all(is_idle)
            && the_loop.children.iter().all(|&it| self.has_loop(it) || self.only_looks(it))
    }

    fn only_looks(&self, id: LoopId) -> bool {
        let inner = &self.code.loops[id];
        let mut actions = inner.actions.iter().map(|&it| &self.code.actions[it]);
        actions.all(|it| it.fate != Fate::Lasts || self.is_tested(inner, it))
            && inner.children.iter().all(|&it| self.only_looks(it))
    }

    /// Whether an action is a call whose result decides when a loop ends.
    fn is_tested(&self, the_loop: &Loop, action: &Action) -> bool {
        action.address.is_none() && the_loop.exits.iter().any(|exit| self.code.contains(exit.condition, action.value))
    }

    /// A line of logging is no work. It is known by the name that is written, which is often a macro's.
    fn is_logging(&self, id: ActionId) -> bool {
        let action = &self.code.actions[id];
        let text = &self.source.file.bytes[self.source.function.statements[action.statement].span.range()];
        let name = text.split(|it| !it.is_ascii_alphanumeric() && *it != b'_').next().unwrap_or_default();
        action.address.is_none() && says(name, &["debug", "dbg", "log", "trace"])
    }

    /// Whether a call's result goes into what was matched.
    fn feeds_match(&self, call: TermId) -> bool {
        let holds = |term: TermId| term >= call && self.code.contains(term, call);
        let is_absorbed = |it: &Binding| matches!(*it, Binding::Absorbed(term) if holds(term));
        matches!(self.code.op(call), Op::Call { .. })
            && (self.bindings.iter().any(is_absorbed) || self.terms().any(|it| it.1.terms().any(holds)))
    }

    /// Whether a call is how a cursor of a matched loop moves on.
    fn is_step(&self, call: TermId) -> bool {
        let mut states = self.loops().flat_map(|it| &self.code.loops[it.1].states);
        states.any(|&it| self.code.states[it].next == call && self.code.is_cursor(it))
    }

    /// Whether a state is a cursor through which the matched data is reached.
    pub fn is_walked(&self, id: StateId) -> bool {
        let is_data = |term| *self.plan.op(term) == Op::Load || matches!(self.pattern.parts[term], Part::Item(..));
        let mut data = self.terms().filter(|it| is_data(it.0)).flat_map(|it| it.1.terms());
        self.code.is_cursor(id) && data.any(|it| self.code.contains(it, self.code.states[id].term))
    }

    fn own_children(&self, the_loop: &Loop) -> impl Iterator<Item = LoopId> {
        the_loop.children.iter().copied().filter(|&it| !self.is_inlined(self.code.loops[it].statement))
    }

    fn has_loop(&self, id: LoopId) -> bool {
        self.loops().any(|it| it.1 == id)
    }

    fn has_state(&self, id: StateId) -> bool {
        self.states().any(|it| it.1 == id)
    }
}
