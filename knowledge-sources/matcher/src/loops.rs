//! Matches loops: their actions, the values that they carry, the loops inside them and the ways that they end.

use plansight_model::hole::Hole;
use plansight_model::normal::VarId;
use plansight_model::types::Type;
use plansight_model::values::{Exit, Kind, Linear, LoopId, Op, StateId, TermId, Update, Values};
use smallvec::{SmallVec, smallvec};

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
        if self.is_plainly_too_busy(own, other) {
            self.aim(Goal::NothingElse);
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

    /// What may have to be added to the code's state to make it the plan's. An index may be at the last element that
    /// is done or at the first that is not, and may be a pointer that starts at the array.
    pub fn offsets_for(&self, plan: StateId, code: StateId) -> SmallVec<[Linear; 3]> {
        let (own, other) = (&self.plan.states[plan], &self.code.states[code]);
        let start = match *self.plan.op(own.init) {
            _ if !(own.steers && other.steers) => return smallvec![Linear::default()],
            Op::Int(first)
                if self.code.terms[other.term].kind == Kind::Pointer
                    && self.plan.terms[own.term].kind != Kind::Pointer =>
            {
                Linear::constant(first).plus(&self.code.linear(other.init), -1)
            }
            _ => Linear::default(),
        };
        [0, 1, -1].map(|step| start.clone().plus(&Linear::constant(step), 1)).into()
    }

    /// Two states that are bound to each other must change in the same ways.
    pub fn same_state(&mut self, plan: StateId, code: StateId, offset: &Linear, next: Next<'_, 'a>) -> bool {
        let (own, other) = (&self.plan.states[plan], &self.code.states[code]);
        let var = match *self.plan.op(own.home) {
            Op::Address(var) => Some(var),
            _ => None,
        };
        // A hole that is all of an update takes all of the code's cases.
        let is_hole = |value| self.plan.hole(value) == Some(Hole::Value);
        let is_open = matches!(*own.updates, [Update { guard: Values::TRUE, value }] if is_hole(value));
        let whole = [Update { guard: Values::TRUE, value: other.next }];
        let updates = if is_open && !other.updates.is_empty() { &whole[..] } else { &other.updates };
        own.updates.len() == updates.len()
            // An index that happens to count is no count.
            && (own.steers || !other.steers || self.is_passed_to_a_hole(own.term))
            && var.is_none_or(|var| self.has_type_of(var, other.home))
            // A pointer that moves on is no total.
            && (own.steers || !self.is_pointer_for_number(own.term, other.term) || self.is_passed_to_a_hole(own.term))
            && self.same_loop(own.owner, other.owner, &|it| {
                it.same_updates(own.term, &own.updates, updates, offset, 0, next)
            })
    }

    fn is_pointer_for_number(&self, plan: TermId, code: TermId) -> bool {
        self.plan.terms[plan].kind == Kind::Other
            && self.code.terms[code].kind == Kind::Pointer
            && self.pattern.is_general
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
        offset: &Linear,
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
            let theirs = self.code.linear(other.value).plus(offset, 1);
            self.nearly_same_sum(&value, &theirs, if is_bound { &[1, -1] } else { &[] }, &|it| {
                it.same_guard(own.guard, other.guard, Extra::Refuse, &|it| {
                    it.same_updates(state, rest, code, offset, taken | 1 << index, next)
                })
            })
        })
    }

    /// A plan that counts its iterations fits a loop that ends in any way, since all that matters is that it visits
    /// the items in turn. Its other exits must each be there.
    fn is_any_end(&self, exit: &Exit) -> bool {
        exit.is_counted || self.plan.as_test_hole(exit.condition).is_some_and(|it| self.plan.operands(it).is_empty())
    }

    fn same_exits(&mut self, plan: LoopId, code: LoopId, next: Next<'_, 'a>) -> bool {
        let (own, other) = (&self.plan.loops[plan].exits, &self.code.loops[code].exits);
        let needed: SmallVec<[&Exit; 4]> = own.iter().filter(|it| !self.is_any_end(it)).collect();
        let is_free = |it: &Self, index| !it.bindings.contains(&Binding::Exit(code, index));
        let find_exit = |it: &mut Self, exit: &Exit, next: Next<'_, 'a>| {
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
            (needed.len() < own.len() || (0..other.len()).all(|index| !is_free(it, index))) && next(it)
        })
    }
}
