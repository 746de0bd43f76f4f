//! Signs that code with a plan's shape is there for another purpose.

use plansight_model::normal::{StmtId, StmtKind};
use plansight_model::values::{Action, ActionId, Anchor, Fate, Kind, LoopId, Op, Seen, Sighting, TermId};
use plansight_model::words::says;

use crate::pattern::Part;
use crate::search::{Binding, MAX_SPREAD, Search};

/// A value is taken further within this many statements, or not at all.
const NEXT_STEP: usize = 6;

/// Values are compared to this depth.
const MAX_DEPTH: u8 = 6;

impl Search<'_> {
    /// Whether a loop fills in other parts of the element or record that the plan stores to, and in another way. Setting
    /// one byte of each pixel to 0 is no fill, and half of an exchange is no copy.
    pub fn stores_only_a_part(&self, (own, other): (LoopId, LoopId)) -> bool {
        let &[store] = &*self.plan.loops[own].actions else { return false };
        let (Action { address: Some(address), value, .. }, Some((_, id))) =
            (&self.plan.actions[store], self.actions().find(|it| it.0 == store))
        else {
            return false;
        };
        let is_field = matches!(self.plan.op(*address), Op::Field(_));
        let is_told = self.pattern.is_role(*value)
            && self.pattern.parameter(*value).is_some_and(|it| self.pattern.tells(&it.name));
        let matched = &self.code.actions[id];
        let distance = |it: &Action| {
            let source = self.code.inside(it.value, &Op::Load)?;
            Some(self.code.linear(it.address?).plus(&self.code.linear(source), -1))
        };
        let is_reordered = |it: &Action| {
            distance(matched).zip(distance(it)).is_some_and(|(a, b)| a.parts == b.parts && a.constant != b.constant)
        };
        let differs = |&it: &_| {
            let action: &Action = &self.code.actions[it];
            action.fate == Fate::Lasts
                && (action.guard == matched.guard || (is_told && !is_field))
                && action.address.is_some()
                && self.is_one_job(id, it)
                && (!self.is_made_alike(matched.value, action.value, MAX_DEPTH) || is_reordered(action))
        };
        let says_how = is_told || !(is_field || self.pattern.is_general);
        let actions = &self.code.loops[other].actions;
        (says_how && actions.iter().any(differs))
            || (!self.pattern.header.distinctive && actions.iter().any(|&it| self.are_exchange(id, it)))
    }

    /// Whether one store refills the array that the other takes from, with what the other overwrites or on the same path.
    fn are_exchange(&self, matched: ActionId, other: ActionId) -> bool {
        let code = self.code;
        let ends = |it: ActionId| code.inside(code.actions[it].value, &Op::Load).zip(code.actions[it].address);
        let Some(((from, to), (other_from, other_to))) = ends(matched).zip(ends(other)) else { return false };
        let is_rotation = code.actions[matched].guard == code.actions[other].guard
            && [to, other_from].iter().all(|&it| !matches!(code.op(it), Op::Field(_)));
        let is_same_walk = |a, b| code.linear(a).parts == code.linear(b).parts;
        (other_to == from && (is_rotation || other_from == to))
            || (other_from == to && is_same_walk(other_to, from) && !is_same_walk(from, to))
    }

    /// Whether a number that the plan takes to be fixed is read from a place that the loop stores to, as a helper does that
    /// takes the next bits from a stream.
    pub fn changes_a_role(&self, id: LoopId) -> bool {
        let code = self.code;
        let is_number = |it: TermId| self.pattern.parts[it] == Part::Role && self.plan.terms[it].kind != Kind::Pointer;
        let is_stored = |address| {
            code.loops[id]
                .actions
                .iter()
                .any(|&it| code.actions[it].address == Some(address) && code.actions[it].fate == Fate::Lasts)
        };
        let mut changes = false;
        code.walk(self.terms().filter(|it| is_number(it.0)).flat_map(|it| it.1.terms()), |term| {
            changes |= code.inside(term, &Op::Load).is_some_and(is_stored);
            !changes
        });
        changes
    }

    /// As the copies of a statement in an unrolled loop are.
    fn is_made_alike(&self, a: TermId, b: TermId, depth: u8) -> bool {
        let (code, [mine, theirs]) = (self.code, [a, b].map(|it| self.code.operands(it)));
        let has_twin = |&it: &TermId| theirs.iter().any(|&other| self.is_made_alike(it, other, depth - 1));
        a == b
            || (code.op(a) == code.op(b)
                && mine.len() == theirs.len()
                && (*code.op(a) == Op::Load || depth == 0 || mine.iter().all(has_twin)))
    }

    /// Whether a loop that stops at one constant stops at others too, so that it is after none of them in particular.
    pub fn stops_at_other_values(&self, (own, other): (LoopId, LoopId)) -> bool {
        let (plan, code) = (self.plan, self.code);
        let is_constant_role = |it| self.pattern.is_role(it) && self.bound(it).is_some_and(|it| it.parts.is_empty());
        let mut sought = plan.loops[own].exits.iter().filter_map(|it| plan.inside(it.condition, &Op::IsZero));
        let tests_item =
            |condition, item| code.contains(condition, item) && code.inside(condition, &Op::IsZero) != Some(item);
        let mut others = code.loops[other].exits.iter().enumerate();
        sought.any(|it| plan.linear(it).terms().any(is_constant_role))
            && others.any(|(index, exit)| {
                !self.bindings.contains(&Binding::Exit(other, index))
                    && self.items().any(|item| tests_item(exit.condition, item))
            })
    }

    /// Whether the plan's test is played by the end of an iterator, so that the loop takes every item.
    pub fn only_runs_out(&self, (own, other): (LoopId, LoopId)) -> bool {
        let [exit] = &*self.code.loops[other].exits else { return false };
        let is_fetched =
            |it| matches!(self.code.op(it), Op::Call { serial: 1.., .. }) && self.items().any(|item| item == it);
        self.plan.loops[own].exits.len() > 1 && self.code.inside(exit.condition, &Op::IsZero).is_some_and(is_fetched)
    }

    /// Whether the exits that were matched all end the program. Where an assertion failed is no result.
    pub fn only_gives_up(&self, id: LoopId) -> bool {
        let ends_program = |index: usize| {
            let statement = self.code.loops[id].exits[index].statement;
            matches!(self.source.function.statements[statement].kind, StmtKind::Call { .. })
        };
        let exits = self.bindings.iter().filter_map(|it| match *it {
            Binding::Exit(within, index) if within == id => Some(ends_program(index)),
            _ => None,
        });
        exits.reduce(|a, b| a && b).unwrap_or(false)
    }

    /// Whether each round makes a call that the plan `avoids`.
    pub fn makes_avoided_call(&self, id: LoopId) -> bool {
        let words = &self.pattern.header.avoids;
        let is_avoided = |action: &Action| {
            (action.fate == Fate::Inlined || (action.fate == Fate::Lasts && !self.is_inlined(action.statement)))
                && matches!(self.code.op(action.value), Op::Call { name, .. } if says(name.as_bytes(), words))
        };
        let is_tested = || {
            let mut is_tested = false;
            self.code.walk(self.code.loops[id].exits.iter().map(|it| it.condition), |it| {
                is_tested |= matches!(self.code.op(it), Op::Call { name, serial: 0 } if says(name.as_bytes(), words));
                self.code.varies_in(it, id)
            });
            is_tested
        };
        !words.is_empty()
            && (self.code.loops[id].actions.iter().any(|&it| is_avoided(&self.code.actions[it])) || is_tested())
    }

    /// Whether the plan divides by the number of rounds, as a mean does, and the code by something
    /// that has nothing to do with it.
    pub fn miscounts(&self, (own, other): (LoopId, LoopId)) -> bool {
        let (plan, code) = (self.plan, self.code);
        let divides = |role| plan.terms.iter().any(|it| it.op == Op::Div && it.operands[1] == role);
        let is_bound = |role| plan.loops[own].exits.iter().any(|it| it.is_counted && plan.contains(it.condition, role));
        let Some((_, count)) =
            self.terms().find(|it| self.pattern.parts[it.0] == Part::Role && is_bound(it.0) && divides(it.0))
        else {
            return false;
        };
        let around = std::iter::successors(Some(other), |&it| code.loops[it].parent);
        let bounds: Vec<_> = around.flat_map(|it| &code.loops[it].exits).filter(|it| it.is_counted).collect();
        let is_leaf = |it| !matches!(code.op(it), Op::Sum | Op::Times(_) | Op::Product | Op::Div | Op::Int(_));
        let mut is_related = false;
        // A field may have been set to the count before the loop.
        let stored = |it| {
            let address = code.inside(it, &Op::Load)?;
            let before = code.sightings_in(
                StmtId::new(code.loops[other].statement.index().saturating_sub(MAX_SPREAD))
                    ..code.loops[other].statement,
            );
            before
                .iter()
                .rfind(|it| matches!(it.seen, Seen::Action(id) if code.actions[id].address == Some(address)))
                .map(|it| it.term)
        };
        code.walk(count.terms().chain(count.terms().filter_map(stored)), |term| {
            is_related |= matches!(code.op(term), Op::After(_))
                || (is_leaf(term) && (bounds.is_empty() || bounds.iter().any(|it| code.contains(it.condition, term))));
            !is_leaf(term)
        });
        let has_fixed_length = bounds.iter().any(|bound| {
            let mut is_constant = true;
            code.walk([bound.condition], |it| {
                is_constant &= code.terms[it].varies != 0 || matches!(code.op(it), Op::Int(_) | Op::Symbol(_));
                code.terms[it].varies != 0 && code.terms[it].kind != Kind::Pointer
            });
            is_constant
        });
        !(is_related || (count.parts.is_empty() && has_fixed_length))
    }

    /// Whether the plan turns a parameter into its result, and the code does not overwrite what plays it. That is all
    /// that tells a value from its bound, once a comparison has become a maximum.
    pub fn leaves_its_input(&self) -> bool {
        let (Some(&Binding::Result(statement, result)), Some(Anchor::Value(anchor))) =
            (self.bindings.first(), self.pattern.anchor)
        else {
            return false;
        };
        let is_changed = |role| {
            self.plan.sightings.iter().any(|it| {
                it.term == anchor && matches!(it.seen, Seen::Merged(var) if *self.plan.op(role) == Op::Input(var))
            })
        };
        let Some((_, input)) = self.terms().find(|it| self.plan.loops.is_empty() && is_changed(it.0)) else {
            return false;
        };
        let first = StmtId::new(statement.index().saturating_sub(MAX_SPREAD));
        let is_step = |term| term == result || self.terms().any(|it| *it.1 == self.code.linear(term));
        let is_bound = |term| {
            self.terms().any(|it| self.pattern.is_role(it.0) && it.1 != input && *it.1 == self.code.linear(term))
        };
        let mut nearby = self.code.sightings_in(first..self.source.function.statements[statement].end + 1).iter();
        let replaces_bound =
            |it: &Sighting| it.term == result && matches!(it.seen, Seen::Assigned { before, .. } if is_bound(before));
        nearby.clone().any(replaces_bound)
            || !nearby.any(|it| match it.seen {
                Seen::Assigned { before, .. } | Seen::Updated { before, .. } => {
                    self.code.linear(before) == *input && before != it.term && is_step(it.term)
                }
                Seen::Overwritten => self.code.linear(it.term) == *input,
                _ => false,
            })
    }

    /// Whether the result is a sum that the next statements only add more to, as two bytes are on the way to four.
    pub fn is_unfinished(&self) -> bool {
        let Some(&Binding::Result(statement, term)) = self.bindings.first() else { return false };
        let code = self.code;
        let parts = code.linear(term).parts;
        let has_all = |it: TermId| {
            let whole = code.linear(it).parts;
            whole.len() > parts.len() && parts.iter().all(|part| whole.iter().any(|it| it.0 == part.0))
        };
        let is_part = |it: TermId| {
            let unmasked = code.inside(it, &Op::Rem).unwrap_or(it);
            *code.op(unmasked) == Op::Load && code.terms[it].kind != Kind::Pointer
        };
        let mut later = code.sightings_in(statement..statement + NEXT_STEP).iter();
        parts.len() > 1
            && later.any(|it| {
                matches!(it.seen, Seen::Assigned { .. } | Seen::Expression(_))
                    && has_all(it.term)
                    && code.linear(it.term).terms().all(is_part)
            })
    }
}
