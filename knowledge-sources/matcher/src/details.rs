//! The last step of a match, once the whole plan has a counterpart: what its header asks for, its starts and its bounds.

use plansight_model::Name;
use plansight_model::hole::Hole;
use plansight_model::values::{ActionId, Fate, Kind, Linear, LoopId, Op, Seen, StateId, TermId, Values};
use plansight_model::words::says;

use crate::pattern::Part;
use crate::search::{Binding, Goal, Search};

/// A loop that is mainly one plan may do this many other things, and an inner loop is more than that.
const MAINLY: usize = 3;

/// Holes find something in any long loop, so a general plan is reported only of one that does no more than this besides.
const NOT_IN_PASSING: usize = 7;

impl Search<'_> {
    pub fn check_details(&mut self) -> bool {
        if let Some(unmet) = self.unmet_by_loops() {
            self.aim(unmet);
            return false;
        }
        let exact = self.bind_starts_and_bounds();
        self.bindings.extend((!exact).then_some(Binding::Inexact));
        self.aim(Goal::Constants);
        let is_there = |role: &Name| self.value_of(role).is_some() || self.role_term(role).is_none();
        self.pattern.constants.iter().all(|it| it.allows(&|role| self.constant_for(role)))
            && self.pattern.header.needs.iter().all(is_there)
            && self.are_different(&self.pattern.header.different)
    }

    fn unmet_by_loops(&self) -> Option<Goal> {
        let (plan, code, header) = (self.plan, self.code, self.pattern.header);
        // What walks a sequence is not something that is worked out from its items.
        let walks = |(own, other): (StateId, StateId)| {
            !plan.states[own].steers && code.is_cursor(other) && self.leads_to_item(other)
        };
        // A walk along links has no index, so a count of its steps is there for its own sake.
        let lacks_count = |(own, other): (LoopId, LoopId)| {
            plan.loops[own].yields_count
                && plan.loops[own].states.iter().any(|&it| plan.is_cursor(it))
                && !code.loops[other].yields_count
        };
        let lacks_position =
            |(own, other): (LoopId, LoopId)| plan.loops[own].yields_position && !code.loops[other].yields_position;
        if self.states().any(walks) || self.loops().any(|pair| !self.runs_the_same_way(pair)) {
            Some(Goal::Direction)
        } else if self.loops().any(lacks_count) || (header.alone && self.loops().any(lacks_position)) {
            Some(Goal::Position)
        } else if header.characters && !self.loops().all(|it| self.handles_text(it.1)) {
            Some(Goal::Text)
        } else if header.alone && !self.loops().all(|it| self.does_nothing_else(it.1)) {
            Some(Goal::NothingElse)
        } else {
            let most = if header.mainly { MAINLY } else { NOT_IN_PASSING };
            let is_limited = header.mainly || (self.pattern.is_general && !header.trivial);
            (is_limited && self.loops().any(|it| self.other_work(it.1) > most)).then_some(Goal::NothingElse)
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
        self.bindings.iter().all(|binding| match binding {
            Binding::Term(load, value)
                if self.pattern.parts[*load] == Part::Fixed && *self.plan.op(*load) == Op::Load =>
            {
                let is_simple = self.plan.loops[own].actions.len() == 1;
                !is_simple
                    || value.as_term().is_none_or(|it| {
                        self.plan.was_stored_earlier(*load, own) == self.code.was_stored_earlier(it, other)
                    })
            }
            _ => true,
        })
    }

    fn role_term(&self, role: &str) -> Option<TermId> {
        let is_role = |&it: &TermId| matches!(*self.plan.op(it), Op::Input(var) if self.pattern.function.variables[var].name == role);
        self.plan.terms.indices().find(is_role)
    }

    /// What a parameter is bound to or, for a sequence, its item.
    fn value_of(&self, role: &str) -> Option<&Linear> {
        self.bindings.iter().find_map(|binding| match (binding, self.pattern.function) {
            (Binding::Term(term, value), function) => match (self.pattern.parts[*term], self.plan.op(*term)) {
                (Part::Item(var, _), _) | (Part::Role, &Op::Input(var)) => {
                    (function.variables[var].name == role).then_some(value)
                }
                _ => None,
            },
            _ => None,
        })
    }

    fn constant_for(&self, role: &str) -> Option<i64> {
        self.value_of(role).filter(|it| it.parts.is_empty()).map(|it| it.constant)
    }

    /// Whether no two of some roles are made of the same things.
    fn are_different(&self, roles: &[Name]) -> bool {
        let values: Vec<_> = roles.iter().filter_map(|it| self.value_of(it)).collect();
        let is_inside = |a: &Linear, b: &Linear| {
            a == b || a.terms().any(|inner| b.terms().any(|outer| self.code.contains(outer, inner)))
        };
        values.iter().enumerate().all(|(index, a)| values[..index].iter().all(|b| !is_inside(a, b) && !is_inside(b, a)))
    }

    fn other_work(&self, id: LoopId) -> usize {
        let (code, the_loop) = (self.code, &self.code.loops[id]);
        let is_own = |&&it: &&ActionId| {
            code.actions[it].fate == Fate::Inlined
                || (code.actions[it].fate == Fate::Lasts && !self.is_inlined(code.actions[it].statement))
        };
        let actions = the_loop.actions.iter().filter(is_own).filter(|&&it| {
            self.actions().all(|pair| pair.1 != it) && !self.feeds_match(code.actions[it].value) && !self.is_logging(it)
        });
        let states = the_loop
            .states
            .iter()
            .filter(|&&it| code.states[it].is_carried && !code.is_cursor(it) && self.states().all(|pair| pair.1 != it));
        let is_part = |&it: &LoopId| self.loops().any(|pair| pair.1 == it) || self.is_inlined(code.loops[it].statement);
        // The fields of one record, the copies in an unrolled loop, the lines of one report or the parts of one object are one piece of work.
        let record = |action: ActionId| {
            let address = code.actions[action].address?;
            Some(
                code.linear(
                    code.operands(address)
                        .first()
                        .copied()
                        .filter(|_| matches!(code.op(address), Op::Field(_)))
                        .unwrap_or(address),
                )
                .parts,
            )
        };
        let job = |action: ActionId| {
            code.terms[code.actions[action].value].fills.filter(|it| matches!(it, Hole::Print | Hole::Release))
        };
        let is_more_of =
            |a, b| (record(a).is_some() && record(a) == record(b)) || (job(a).is_some() && job(a) == job(b));
        let actions = actions.filter(|&&it| !self.actions().any(|pair| is_more_of(pair.1, it)));
        the_loop.children.iter().filter(|it| !is_part(it)).count() * (MAINLY + 1) + actions.count() + states.count()
    }

    /// A line of logging is no work. It is known by the name that is written, which is often a macro's.
    fn is_logging(&self, action: ActionId) -> bool {
        let span = self.source.function.statements[self.code.actions[action].statement].span;
        let mut pieces = self.source.file.bytes[span.range()].split(|it| !it.is_ascii_alphanumeric() && *it != b'_');
        self.code.actions[action].address.is_none()
            && pieces.next().is_some_and(|name| says(name, &["debug", "dbg", "log", "trace"]))
    }

    /// Whether a call's result goes into what was matched.
    fn feeds_match(&self, call: TermId) -> bool {
        let code = self.code;
        matches!(code.op(call), Op::Call { .. })
            && self.bindings.iter().any(|it| match it {
                Binding::Absorbed(term) => code.contains(*term, call),
                Binding::Term(_, value) => value.terms().any(|term| code.contains(term, call)),
                _ => false,
            })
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

    fn does_nothing_else(&self, id: LoopId) -> bool {
        let (code, the_loop) = (self.code, &self.code.loops[id]);
        let is_tested = |call| the_loop.exits.iter().any(|exit| code.contains(exit.condition, call));
        let is_accounted_for = |&id: &ActionId| {
            let action = &code.actions[id];
            let is_query = || {
                matches!(code.op(action.value), Op::Call { .. })
                    && (is_tested(action.value) || self.feeds_match(action.value) || self.is_step(action.value))
            };
            let statement = |id: ActionId| &self.source.function.statements[code.actions[id].statement];
            let is_in_helper =
                |it: ActionId| code.actions[it].fate == Fate::Inlined && statement(it).span == statement(id).span;
            action.fate != Fate::Lasts
                || self.is_logging(id)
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
                (*self.plan.op(*plan) == Op::Load || matches!(self.pattern.parts[*plan], Part::Item(..)))
                    && value.terms().any(|it| code.contains(it, term))
            }
            _ => false,
        })
    }

    fn leads_to_item(&self, cursor: StateId) -> bool {
        let holds_cursor = |it: TermId| self.code.contains(it, self.code.states[cursor].term);
        self.bindings.iter().any(|it| matches!(it, Binding::Term(plan, value) if matches!(self.pattern.parts[*plan], Part::Item(..)) && value.terms().any(holds_cursor)))
    }

    fn has_no_effect(&self, id: LoopId) -> bool {
        let inner = &self.code.loops[id];
        let is_tested = |call| inner.exits.iter().any(|exit| self.code.contains(exit.condition, call));
        let mut actions = inner.actions.iter().map(|&it| &self.code.actions[it]);
        actions.all(|it| it.fate != Fate::Lasts || (it.address.is_none() && is_tested(it.value)))
            && inner.children.iter().all(|&it| self.has_no_effect(it))
    }
}
