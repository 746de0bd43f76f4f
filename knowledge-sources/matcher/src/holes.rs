//! Fills the holes of a plan.

use std::cell::LazyCell;

use plansight_model::hole::Hole;
use plansight_model::values::{Linear, Op, Operands, TermId, Values};
use plansight_model::words::says;

use crate::search::{Binding, Next, Search};
use crate::sums::divided;

impl<'a> Search<'a> {
    /// Lets a hole stand for all that is left of a sum.
    pub fn fill_sum(&mut self, hole: TermId, factor: i64, code: &Linear, next: Next<'_, 'a>) -> bool {
        let Some(value) = divided(code, factor) else { return false };
        let terms: Operands = value.terms().collect();
        self.fill(hole, &terms, &|it| it.bind(Binding::Term(hole, value.clone()), next))
    }

    /// Lets a hole stand for a value that is made of these terms.
    pub fn fill(&mut self, hole: TermId, code: &[TermId], next: Next<'_, 'a>) -> bool {
        match (self.plan.hole(hole), code) {
            (Some(Hole::Value), _) => {
                let bits = self.loop_bits();
                (self.plan.terms[hole].varies == 0 || code.iter().any(|&it| self.code.terms[it].varies & bits != 0))
                    && self.fill_worded(hole, code, None, &|it| it.needs_only_arguments(hole, code) && next(it))
            }
            (Some(Hole::Use), _) => false,
            (Some(wanted), &[term]) => {
                // What `scanf` leaves in a variable is as good as what `getchar` returns.
                let call = if matches!(self.code.op(term), Op::Output(_)) { self.code.operands(term)[0] } else { term };
                let Op::Call { name, serial: 1.. } = self.code.op(call) else { return false };
                let fits = match self.pattern.callee_words(hole) {
                    Some(words) => says(name.as_bytes(), words) && !self.only_asks(hole, call, name),
                    None => wanted == Hole::Call || Some(wanted) == self.code.terms[call].fills,
                };
                fits && self.bind(Binding::Callee(hole, name.clone()), &|it| {
                    // A pointer that is called comes last, and is the item only if no argument is.
                    let operands = it.code.operands(call);
                    let arguments = operands.split_last().filter(|_| name.starts_with('*')).map(|it| it.1);
                    it.bind(Binding::Absorbed(call), &|it| {
                        arguments.into_iter().chain([operands]).any(|given| it.mentions_arguments(hole, given, next))
                    })
                })
            }
            _ => false,
        }
    }

    /// `is_set` sets nothing. Its answer is what it is called for, and the plan has no use for one.
    fn only_asks(&self, hole: TermId, call: TermId, name: &str) -> bool {
        let is_used = |values: &Values, result| values.terms.iter().any(|it| it.operands.contains(&result));
        says(name.as_bytes(), &["is", "has", "can", "should"]) && is_used(self.code, call) && !is_used(self.plan, hole)
    }

    /// Lets a condition of the plan that is a hole stand for conditions, which may depend on anything besides its
    /// arguments. They hold, or else they do not.
    pub fn fill_test(&mut self, plan: TermId, code: &[TermId], holds: bool, next: Next<'_, 'a>) -> bool {
        let is_asserted = (*self.plan.op(plan) == Op::Not) == holds;
        self.plan.as_test_hole(plan).is_some_and(|hole| self.fill_worded(hole, code, Some(is_asserted), next))
    }

    /// A test that is known by its name must also be the same way round.
    fn fill_worded(&mut self, hole: TermId, code: &[TermId], is_asserted: Option<bool>, next: Next<'_, 'a>) -> bool {
        let Some(words) = self.pattern.callee_words(hole) else { return self.mentions_arguments(hole, code, next) };
        self.called_in(code, words).is_some_and(|(name, result)| {
            is_asserted.zip(self.sense_of(result, code)).is_none_or(|(wanted, actual)| wanted == actual)
                && self.bind(Binding::Callee(hole, name.into()), &|it| it.mentions_arguments(hole, code, next))
        })
    }

    /// Whether some conditions say that a value is true or that it is false, where that can be told.
    fn sense_of(&self, value: TermId, conditions: &[TermId]) -> Option<bool> {
        let bare = |it: TermId| self.code.inside(it, &Op::Not).map_or((it, true), |inner| (inner, false));
        let (value, sense) = bare(value);
        conditions.iter().map(|&it| bare(it)).find_map(|(condition, holds)| {
            let mut parts = self.code.conjuncts(value).into_iter().chain([value]).map(bare);
            let as_part = parts.find(|it| it.0 == condition).map(|it| (it.1 == holds) == sense);
            as_part.or((self.code.inside(condition, &Op::IsZero) == Some(value)).then_some(holds != sense))
        })
    }

    /// A function, helper or macro with one of these words in its name that works out the terms, and its result.
    fn called_in(&self, code: &[TermId], words: &[String]) -> Option<(&'a str, TermId)> {
        let (values, inside) = (self.code, LazyCell::new(|| self.terms_inside(code, true).unwrap_or_default()));
        let is_part =
            |it: &TermId| inside.contains(it) || values.inside(*it, &Op::Not).is_some_and(|it| inside.contains(&it));
        self.site.written_calls(self.source).iter().copied().find(|&(name, result)| {
            let tested = values.inside(result, &Op::Not).unwrap_or(result);
            says(name.as_bytes(), words) && values.conjuncts(tested).iter().chain([&tested]).any(is_part)
        })
    }

    /// What fills `any_x_only` changes with nothing but the hole's arguments, and what fills `any_x_of` is more than
    /// one of them.
    pub fn meets_suffix(&self, hole: TermId, code: &[TermId]) -> bool {
        let name = self.pattern.hole_name(hole);
        let is_argument =
            |term| self.plan.operands(hole).iter().any(|&it| self.bound(it).is_some_and(|it| it.factor_of(term) != 0));
        let (bits, mut only) = (self.loop_bits(), true);
        if name.ends_with("_only") {
            // A test of a counter alone is a limit, and looks at no element.
            let is_count = |&it: &TermId| matches!(self.plan.op(it), Op::Count(_));
            let is_limit = self.plan.hole(hole) == Some(Hole::Value) && self.plan.operands(hole).iter().all(is_count);
            // `&cursor` is the same in each round, but what it gives the callee is not.
            let is_counter_address = |term| {
                let mut states =
                    self.loops().flat_map(|it| &self.code.loops[it.1].states).map(|&it| &self.code.states[it]);
                code.contains(&term)
                    && states
                        .any(|it| it.home == term && it.updates.iter().any(|it| *self.code.op(it.value) == Op::Sum))
            };
            self.code.walk(code.iter().copied(), |term| {
                let is_other = self.code.terms[term].varies & bits != 0 && !is_argument(term);
                only &= !is_counter_address(term);
                only &= !(is_other && is_limit && *self.code.op(term) == Op::Load);
                only &= !is_other
                    || !matches!(
                        self.code.op(term),
                        Op::Count(_) | Op::State(_) | Op::Unknown(_) | Op::After(_) | Op::Call { serial: 1.., .. }
                    );
                is_other
            });
        }
        only && !(name.trim_end_matches("_only").ends_with("_of") && matches!(*code, [term] if is_argument(term)))
    }

    /// Whether the terms carry nothing over from earlier iterations, but for the hole's arguments.
    fn needs_only_arguments(&self, hole: TermId, code: &[TermId]) -> bool {
        let arguments = self.plan.operands(hole);
        let holds = |argument, term| self.bound(argument).is_some_and(|value| value.factor_of(term) != 0);
        let given = |term| {
            arguments.iter().any(|&it| {
                holds(it, term) || matches!(self.plan.op(it), Op::Times(_)) && holds(self.plan.operands(it)[0], term)
            })
        };
        let bits = self.loop_bits();
        let mut independent = true;
        self.code.walk(code.iter().copied(), |term| {
            if self.code.terms[term].varies & bits == 0 {
                return false;
            }
            let is_argument = given(term);
            independent &= match *self.code.op(term) {
                // A hole with no arguments may use anything but what the plan itself carries.
                Op::State(state) if arguments.is_empty() => {
                    self.code.states[state].steers || self.states().all(|it| it.1 != state)
                }
                Op::State(state) => is_argument || self.loops().all(|it| it.1 != self.code.states[state].owner),
                // Only a plan that itself reads back what it stored can be a recurrence.
                Op::Load
                    if !arguments.is_empty() && self.loops().any(|it| self.code.was_stored_earlier(term, it.1)) =>
                {
                    arguments.iter().any(|&it| self.loops().any(|pair| self.plan.was_stored_earlier(it, pair.0)))
                }
                _ => true,
            };
            independent && !is_argument && !self.loops().any(|it| self.code.is_element(term, it.1))
        });
        independent
    }
}
