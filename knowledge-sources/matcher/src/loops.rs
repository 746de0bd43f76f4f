//! Matches loops: their actions, the values that they carry, the loops inside them and the ways that they end.

use plansight_model::hole::Hole;
use plansight_model::normal::VarId;
use plansight_model::shape::Formula;
use plansight_model::types::Type;
use plansight_model::values::{ActionId, Fate, Kind, Linear, LoopId, Op, Seen, StateId, TermId, Update, Values};

use crate::conditions::Extra;
use crate::search::{Binding, Goal, Next, Search};

impl<'a> Search<'a> {
    pub fn same_loop(&mut self, plan: LoopId, code: LoopId, next: Next<'_, 'a>) -> bool {
        let known = self.loops().find(|it| it.0 == plan || it.1 == code);
        if let Some(pair) = known {
            return pair == (plan, code) && next(self);
        }
        let (own, other) = (&self.plan.loops[plan], &self.code.loops[code]);
        if own.parent.is_some_and(|parent| other.parent.is_none_or(|it| self.loops().all(|pair| pair != (parent, it))))
        {
            return false;
        }
        self.bind(Binding::Loop(plan, code), &|it| {
            it.each(&own.actions, &|it, action, next| it.find_action(action, &other.actions, next), &|it| {
                it.each(&own.states, &|it, state, next| it.find_state(state, code, next), &|it| {
                    it.each(&own.children, &|it, child, next| it.find_loop(child, &other.children, next), &|it| {
                        it.same_exits(plan, code, next)
                    })
                })
            })
        })
    }

    pub fn find_loop(&mut self, plan: LoopId, among: &[LoopId], next: Next<'_, 'a>) -> bool {
        let own = &self.plan.loops[plan];
        self.aim(Goal::Statement(own.statement));
        among.iter().any(|&code| {
            self.same_loop(plan, code, &|it| match own.parent {
                Some(_) => it.same_guard(own.guard, it.code.loops[code].guard, Extra::Ignore, next),
                None => next(it),
            })
        })
    }

    fn find_state(&mut self, plan: StateId, within: LoopId, next: Next<'_, 'a>) -> bool {
        let own = &self.plan.states[plan];
        if own.updates.is_empty() || self.bound(own.term).is_some() {
            return next(self);
        }
        own.writes.last().into_iter().for_each(|&write| self.aim(Goal::Statement(write)));
        let code = self.code;
        code.loops[within].states.iter().any(|&state| self.same_atom(own.term, code.states[state].term, next))
    }

    /// Two states that are bound to each other must change in the same ways.
    pub fn same_state(&mut self, plan: StateId, code: StateId, offset: i64, next: Next<'_, 'a>) -> bool {
        let (own, other) = (&self.plan.states[plan], &self.code.states[code]);
        let var = match *self.plan.op(own.home) {
            Op::Address(var) => Some(var),
            _ => None,
        };
        // A hole that is all of an update takes all of the code's cases.
        let is_open = matches!(*own.updates, [Update { guard: Values::TRUE, value }] if self.plan.hole(value) == Some(Hole::Value));
        let whole = [Update { guard: Values::TRUE, value: other.next }];
        let updates = if is_open && !other.updates.is_empty() { &whole[..] } else { &other.updates };
        own.updates.len() == updates.len()
            // An index that happens to count is no count.
            && (own.steers || !other.steers || self.is_passed_to_a_hole(own.term))
            && var.is_none_or(|var| self.has_type_of(var, other.home))
            && self.same_loop(own.owner, other.owner, &|it| {
                it.same_updates(own.term, &own.updates, updates, offset, 0, next)
            })
    }

    fn is_passed_to_a_hole(&self, term: TermId) -> bool {
        self.plan.terms.indices().any(|it| self.plan.hole(it).is_some() && self.plan.operands(it).contains(&term))
    }

    /// A plan's `unsigned` variable stands for whole numbers only, and its `float` for floating-point ones only.
    fn has_type_of(&self, plan: VarId, home: TermId) -> bool {
        let Op::Address(code) = *self.code.op(home) else { return true };
        let actual = &self.source.function.variables[code].ty;
        match self.pattern.function.variables[plan].ty {
            Type::Int { signed: false, .. } => !actual.is_float(),
            Type::Float { bits: 32 } => !actual.is_integer(),
            _ => true,
        }
    }

    /// `taken` has a bit for each of the code's updates that is paired off.
    fn same_updates(
        &mut self,
        state: TermId,
        plan: &[Update],
        code: &[Update],
        offset: i64,
        taken: u32,
        next: Next<'_, 'a>,
    ) -> bool {
        let Some((own, rest)) = plan.split_first() else { return next(self) };
        // A bound that moves to a place that is worked out from itself, such as a midpoint, may land next to it.
        let value = self.plan.linear(own.value);
        let is_bound = own.guard != Values::TRUE
            && value.factor_of(state) == 0
            && value.terms().any(|it| *self.plan.op(it) == Op::Div);
        code.iter().enumerate().filter(|(index, _)| taken >> index & 1 == 0).any(|(index, other)| {
            let theirs = self.code.linear(other.value).plus(&Linear::constant(offset), 1);
            self.nearly_same_sum(&value, &theirs, if is_bound { &[1, -1] } else { &[] }, &|it| {
                it.same_guard(own.guard, other.guard, Extra::Refuse, &|it| {
                    it.same_updates(state, rest, code, offset, taken | 1 << index, next)
                })
            })
        })
    }

    /// A plan that counts its iterations fits a loop that ends in any way, since all that matters is that it visits
    /// the items in turn. Its other exits must each be there.
    fn is_any_end(&self, condition: TermId, within: LoopId) -> bool {
        self.plan.is_counted(condition, within)
            || self.plan.as_test_hole(condition).is_some_and(|it| self.plan.operands(it).is_empty())
    }

    fn same_exits(&mut self, plan: LoopId, code: LoopId, next: Next<'_, 'a>) -> bool {
        let (own, other) = (&self.plan.loops[plan].exits, &self.code.loops[code].exits);
        let (ends, needed): (Vec<_>, Vec<_>) = own.iter().partition(|it| self.is_any_end(it.condition, plan));
        let is_free = |it: &Self, index| !it.bindings.contains(&Binding::Exit(code, index));
        let find_exit = |it: &mut Self, exit: &plansight_model::values::Exit, next: Next<'_, 'a>| {
            it.aim(Goal::Exit(exit.statement));
            // The first test of a loop is usually of its end, and a later one of what it is after.
            (0..other.len()).rev().any(|index| {
                is_free(it, index)
                    && it.bind(Binding::Exit(code, index), &|it| {
                        it.same_stop(exit.condition, other[index].condition, next)
                    })
            })
        };
        self.each(&needed, &find_exit, &|it| {
            it.aim(Goal::NoOtherExit);
            (!ends.is_empty() || (0..other.len()).all(|index| !is_free(it, index))) && next(it)
        })
    }

    /// The last step, once the whole plan has a counterpart: what the header asks for, then the starts and bounds,
    /// which bind more roles where they fit and are forgiven where they do not.
    pub fn check_details(&mut self) -> bool {
        let loops: Vec<_> = self.loops().collect();
        self.aim(Goal::Position);
        // A walk along links has no index, so a count of its steps is there for its own sake.
        let counts_links = |id: LoopId| {
            self.plan.loops[id].yields_count && self.plan.loops[id].states.iter().any(|&it| self.plan.is_cursor(it))
        };
        if loops.iter().any(|&(own, other)| counts_links(own) && !self.code.loops[other].yields_count) {
            return false;
        }
        if self.pattern.header.characters && !loops.iter().all(|it| self.handles_text(it.1)) {
            self.aim(Goal::Text);
            return false;
        }
        if self.pattern.header.alone {
            self.aim(Goal::NothingElse);
            if !loops.iter().all(|&(_, id)| self.does_nothing_else(id)) {
                return false;
            }
            self.aim(Goal::Position);
            if loops
                .iter()
                .any(|&(own, other)| self.plan.loops[own].yields_position && !self.code.loops[other].yields_position)
            {
                return false;
            }
        }
        let (plan, code) = (self.plan, self.code);
        let mut exact = true;
        for (own, other) in self.states().collect::<Vec<_>>() {
            let (start, actual) = (plan.states[own].init, code.start_of(other));
            exact &= self.same_term(start, actual, &|_| true);
        }
        for (own, other) in loops {
            for bound in plan.loops[own].exits.iter().filter(|it| plan.is_counted(it.condition, own)) {
                let mut counted =
                    code.loops[other].exits.iter().filter(|it| code.is_counted(it.condition, other)).peekable();
                exact &= counted.peek().is_none()
                    || counted.any(|it| self.same_stop(bound.condition, it.condition, &|_| true));
            }
        }
        self.bindings.extend((!exact).then_some(Binding::Inexact));
        self.aim(Goal::Constants);
        let allows = |formula: &Formula| match (formula, formula.value(&|role| self.constant_for(role))) {
            (Formula::Role(_), value) => value.is_some(),
            (_, value) => value != Some(0),
        };
        self.pattern.constants.iter().all(allows)
    }

    /// Whether a loop has characters in it, by their type or by what they are compared with.
    fn handles_text(&self, id: LoopId) -> bool {
        self.sightings_in(Some(id)).iter().any(|sighting| {
            let Seen::Expression(expr) = sighting.seen else { return false };
            let text = &self.source.file.bytes[self.source.function.expressions[expr].span.range()];
            let is_classified = matches!(self.code.op(sighting.term), Op::Call { name, serial: 0 } if name.starts_with("is") || name.starts_with("to"));
            let is_character = self.code.terms[sighting.term].kind == Kind::Character && self.code.varies_in(sighting.term, id);
            is_character || is_classified || text.ends_with(b"'")
        })
    }

    fn constant_for(&self, role: &str) -> Option<i64> {
        let is_role = |it: &TermId| matches!(*self.plan.op(*it), Op::Input(var) if self.pattern.function.variables[var].name == role);
        self.bound(self.plan.terms.indices().find(is_role)?).filter(|it| it.parts.is_empty()).map(|it| it.constant)
    }

    fn does_nothing_else(&self, id: LoopId) -> bool {
        let (code, the_loop) = (self.code, &self.code.loops[id]);
        let is_tested = |call| the_loop.exits.iter().any(|exit| code.contains(exit.condition, call));
        let is_absorbed = |call| {
            self.bindings.iter().any(|it| match it {
                Binding::Absorbed(term) => code.contains(*term, call),
                Binding::Term(_, value) => value.terms().any(|term| code.contains(term, call)),
                _ => false,
            })
        };
        let is_accounted_for = |&id: &ActionId| {
            let action = &code.actions[id];
            let is_query = || {
                matches!(code.op(action.value), Op::Call { .. })
                    && (is_tested(action.value) || is_absorbed(action.value) || self.is_step(action.value))
            };
            let statement = |id: ActionId| &self.source.function.statements[code.actions[id].statement];
            let is_in_helper =
                |it: ActionId| code.actions[it].fate == Fate::Inlined && statement(it).span == statement(id).span;
            action.fate != Fate::Lasts
                || self.actions().any(|it| is_in_helper(it.1))
                || self.actions().any(|it| it.1 == id)
                || (action.address.is_none() && is_query())
        };
        let is_idle = |&state: &StateId| {
            let updates = &code.states[state].updates;
            let only_trails = updates.iter().all(|it| it.guard == Values::TRUE) && !code.states[state].is_carried;
            only_trails || self.states().any(|it| it.1 == state) || (code.is_cursor(state) && self.is_walked(state))
        };
        the_loop.actions.iter().all(is_accounted_for)
            && the_loop.states.iter().all(is_idle)
            && the_loop.children.iter().all(|&it| self.loops().any(|pair| pair.1 == it) || self.has_no_effect(it))
    }

    /// Whether a call is how a cursor of a matched loop moves on.
    fn is_step(&self, call: TermId) -> bool {
        let mut states = self.loops().flat_map(|it| &self.code.loops[it.1].states);
        states.any(|&it| self.code.states[it].next == call && self.code.is_cursor(it))
    }

    /// Whether the matched items are reached through a cursor.
    pub fn is_walked(&self, cursor: StateId) -> bool {
        let (code, term) = (self.code, self.code.states[cursor].term);
        self.bindings.iter().any(|it| match it {
            Binding::Term(plan, value) => {
                *self.plan.op(*plan) == Op::Load && value.terms().any(|it| code.contains(it, term))
            }
            _ => false,
        })
    }

    fn has_no_effect(&self, id: LoopId) -> bool {
        let inner = &self.code.loops[id];
        inner.actions.iter().all(|&it| self.code.actions[it].fate != Fate::Lasts)
            && inner.children.iter().all(|&it| self.has_no_effect(it))
    }
}
