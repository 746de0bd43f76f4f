//! The last step of a match: what the plan's header asks for, its starts and its bounds.

use plansight_model::Name;
use plansight_model::values::{Linear, LoopId, Op, StateId, TermId};

use crate::pattern::Part;
use crate::search::{Binding, Goal, Search};

impl Search<'_> {
    pub fn check_details(&mut self) -> bool {
        if let Some(unmet) = self.unmet_by_loops() {
            self.aim(unmet);
            // Another choice of bindings seldom makes a busy loop less so.
            if matches!(unmet, Goal::NothingElse) {
                self.lose_heart();
            }
            return false;
        }
        let exact = self.bind_starts_and_bounds();
        self.bindings.extend((!exact).then_some(Binding::Inexact));
        self.aim(Goal::Constants);
        let is_in_form = |role: &Name| self.plan.terms.indices().any(|it| self.is_role_named(it, role));
        let is_there = |role: &Name| self.value_of(role).is_some() || !is_in_form(role);
        let constant_for = |role: &str| self.value_of(role).filter(|it| it.parts.is_empty()).map(|it| it.constant);
        self.pattern.constants.iter().all(|it| it.allows(&constant_for))
            && self.pattern.header.needs.iter().all(is_there)
            && self.are_different(&self.pattern.header.different)
    }

    fn unmet_by_loops(&self) -> Option<Goal> {
        let (plan, code, header) = (self.plan, self.code, self.pattern.header);
        // What walks a sequence is not something that is worked out from its items.
        let walks = |(own, other): (StateId, StateId)| {
            !plan.states[own].steers
                && code.is_cursor(other)
                && self.items().any(|it| code.contains(it, code.states[other].term))
        };
        // A walk along links has no index, so a count of its steps is there for its own sake.
        let lacks_count = |(own, other): (LoopId, LoopId)| {
            plan.loops[own].yields_count
                && plan.loops[own].states.iter().any(|&it| plan.is_cursor(it))
                && !code.loops[other].yields_count
        };
        let lacks_position = |(own, other): (LoopId, LoopId)| {
            plan.loops[own].yields_position && (!code.loops[other].yields_position || self.only_gives_up(other))
        };
        let has_other_purpose = |pair: (LoopId, LoopId)| {
            self.stores_only_a_part(pair)
                || self.changes_a_role(pair.1)
                || self.miscounts(pair)
                || self.makes_avoided_call(pair.1)
                || (header.alone && (self.stops_at_other_values(pair) || self.only_runs_out(pair)))
        };
        if self.states().any(walks) || self.loops().any(|pair| !self.runs_the_same_way(pair)) {
            Some(Goal::Direction)
        } else if self.loops().any(lacks_count) || (header.alone && self.loops().any(lacks_position)) {
            Some(Goal::Position)
        } else if header.characters
            && !self.loops().all(|it| code.handles_text(self.source.function, self.source.file, it.1))
        {
            Some(Goal::Text)
        } else if self.loops().any(has_other_purpose) || self.is_unfinished() || self.leaves_its_input() {
            Some(Goal::Purpose)
        } else {
            self.loops().any(|it| self.does_too_much_else(it.1)).then_some(Goal::NothingElse)
        }
    }

    /// These bind more roles where they fit, and are forgiven where they do not. Says whether all fit.
    fn bind_starts_and_bounds(&mut self) -> bool {
        let (plan, code) = (self.plan, self.code);
        let mut exact = true;
        for (own, other) in self.states().collect::<Vec<_>>() {
            exact &= self.same_term(plan.states[own].init, code.start_of(other), &|_| true);
        }
        for (own, other) in self.loops().collect::<Vec<_>>() {
            for bound in plan.loops[own].exits.iter().filter(|it| it.is_counted) {
                let mut counted = code.loops[other].exits.iter().filter(|it| it.is_counted).peekable();
                exact &= counted.peek().is_none()
                    || counted.any(|it| self.same_stop(bound.condition, it.condition, &|_| true));
            }
        }
        exact
    }

    /// Where a loop reads the array that it writes, the direction decides whether it reads old values or new ones.
    fn runs_the_same_way(&self, (own, other): (LoopId, LoopId)) -> bool {
        let mut loads =
            self.terms().filter(|it| self.pattern.parts[it.0] == Part::Fixed && *self.plan.op(it.0) == Op::Load);
        let agree = |(load, value): (TermId, &Linear)| {
            value
                .as_term()
                .is_none_or(|it| self.plan.was_stored_earlier(load, own) == self.code.was_stored_earlier(it, other))
        };
        self.plan.loops[own].actions.len() != 1 || loads.all(agree)
    }

    fn is_role_named(&self, term: TermId, role: &str) -> bool {
        self.pattern.parameter(term).is_some_and(|it| it.name == role)
    }

    /// What a parameter is bound to or, for a sequence, its item.
    fn value_of(&self, role: &str) -> Option<&Linear> {
        self.terms().find(|it| self.is_role_named(it.0, role)).map(|it| it.1)
    }

    /// Whether no two of some roles are made of the same things.
    fn are_different(&self, roles: &[Name]) -> bool {
        let values: Vec<_> = roles.iter().filter_map(|it| self.value_of(it)).collect();
        let is_inside = |a: &Linear, b: &Linear| {
            a == b || a.terms().any(|inner| b.terms().any(|outer| self.code.contains(outer, inner)))
        };
        values.iter().enumerate().all(|(index, a)| values[..index].iter().all(|b| !is_inside(a, b) && !is_inside(b, a)))
    }
}
