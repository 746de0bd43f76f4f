//! Matches conditions. `<` for `<=`, and a bound that is off by one, are forgiven: such code is still an attempt at
//! the plan.

use plansight_model::values::{Linear, Op, Operands, TermId, Values};

use crate::search::{Binding, Next, Search};

/// A condition as a statement about one sum.
#[derive(PartialEq)]
enum Relation {
    Positive(Linear),
    Zero(Linear),
    NotZero(Linear),
    /// The conjunction or other condition, and whether it is asserted.
    Other(TermId, bool),
}

fn relation(values: &Values, condition: TermId, holds: bool) -> Relation {
    let tested = || values.linear(values.operands(condition)[0]);
    match (values.op(condition), holds) {
        (Op::Not, _) => relation(values, values.operands(condition)[0], !holds),
        (Op::IsPositive, true) => Relation::Positive(tested()),
        (Op::IsPositive, false) => Relation::Positive(Linear::constant(1).plus(&tested(), -1)),
        (Op::IsZero, true) => Relation::Zero(tested()),
        (Op::IsZero, false) => Relation::NotZero(tested()),
        _ => Relation::Other(condition, holds),
    }
}

/// What may become of the code's conditions that the plan has no counterpart for.
#[derive(Clone, Copy, PartialEq)]
pub enum Extra {
    Refuse,
    Ignore,
    /// Ignore them if they are the same for every action.
    Share,
}

impl<'a> Search<'a> {
    /// Matches a condition with the code's, or with the negation of the code's.
    pub fn same_condition(&mut self, plan: TermId, code: TermId, holds: bool, next: Next<'_, 'a>) -> bool {
        if self.plan.as_test_hole(plan).is_some() {
            return self.fill_test(plan, &[code], holds, next);
        }
        match (relation(self.plan, plan, true), relation(self.code, code, holds)) {
            (Relation::Positive(own), Relation::Positive(other)) => self.same_order(&own, &other, next),
            (Relation::Zero(own), Relation::Zero(other)) | (Relation::NotZero(own), Relation::NotZero(other)) => {
                self.same_sum(&own, &other, next) || self.same_sum(&own, &other.times(-1), next)
            }
            (Relation::Other(own, asserted), Relation::Other(other, also)) if asserted == also => {
                match self.plan.op(own) {
                    Op::All => self.same_guard(own, other, Extra::Refuse, next),
                    Op::Exited(_) => self.same_term(own, other, next),
                    op => op == self.code.op(other) && next(self),
                }
            }
            _ => false,
        }
    }

    /// As `same_condition`, but a number that runs down to its limit may be tested by `==` or by `<=`.
    pub fn same_stop(&mut self, plan: TermId, code: TermId, next: Next<'_, 'a>) -> bool {
        if self.same_guard(plan, code, Extra::Refuse, next) {
            return true;
        }
        let is_number = |sum: &Linear| {
            sum.terms()
                .all(|it| self.plan.terms[it].varies == 0 || !matches!(self.plan.op(it), Op::Load | Op::Call { .. }))
        };
        let one = Linear::constant(1);
        match (relation(self.plan, plan, true), relation(self.code, code, true)) {
            (Relation::Zero(own), Relation::Positive(other)) if is_number(&own) => {
                let reached = other.plus(&one, -1);
                [1, -1].into_iter().any(|sign| self.nearly_same_sum(&own, &reached.times(sign), &[sign], next))
            }
            (Relation::Positive(own), Relation::Zero(other)) if is_number(&own) => {
                let reached = own.plus(&one, -1);
                [1, -1].into_iter().any(|sign| self.nearly_same_sum(&reached, &other.times(sign), &[-1], next))
            }
            _ => false,
        }
    }

    /// Tries the code's sum as it is and with each slack. A free role would soak up the difference, so first comes the
    /// one that leaves it none.
    pub fn nearly_same_sum(&mut self, plan: &Linear, code: &Linear, slack: &[i64], next: Next<'_, 'a>) -> bool {
        let has_free_role = plan.terms().any(|it| self.pattern.is_role(it) && self.bound(it).is_none());
        let evens = plan.constant.wrapping_sub(code.constant);
        let first = if has_free_role && slack.contains(&evens) { evens } else { 0 };
        let others = slack.iter().copied().chain([0]).filter(|&off| off != first);
        [first].into_iter().chain(others).any(|off| match off {
            0 => self.same_sum(plan, code, next),
            _ => self.same_sum(plan, &code.clone().plus(&Linear::constant(off), 1), &|it| it.forgive(next)),
        })
    }

    /// Where the order of the elements does not matter to a plan, all comparisons of them may be the other way round.
    fn same_order(&mut self, plan: &Linear, code: &Linear, next: Next<'_, 'a>) -> bool {
        let compares_elements = plan.terms().any(|it| *self.plan.op(it) == Op::Load);
        if !self.pattern.header.either_order || !compares_elements {
            return self.nearly_same_sum(plan, code, &[1, -1], next);
        }
        [false, true].into_iter().any(|is_reversed| {
            let mut code = code.times(if is_reversed { -1 } else { 1 });
            code.constant = code.constant.wrapping_abs();
            !self.bindings.contains(&Binding::Reversed(!is_reversed))
                && self.bind(Binding::Reversed(is_reversed), &|it| it.nearly_same_sum(plan, &code, &[1, -1], next))
        })
    }

    /// Matches two conjunctions. A hole takes all the conditions that are left.
    pub fn same_guard(&mut self, plan: TermId, code: TermId, extra: Extra, next: Next<'_, 'a>) -> bool {
        let mut own = self.plan.conjuncts(plan);
        own.sort_by_key(|&it| self.plan.as_test_hole(it).map(|hole| self.plan.operands(hole).is_empty()));
        self.same_conjuncts(&own, &self.code.conjuncts(code), extra, next)
    }

    fn same_conjuncts(&mut self, plan: &[TermId], code: &[TermId], extra: Extra, next: Next<'_, 'a>) -> bool {
        let Some((&first, rest)) = plan.split_first() else {
            let context = self.bindings.iter().find(|it| matches!(it, Binding::Context(_)));
            let left = Binding::Context(Operands::from_slice(code));
            return match (extra, context) {
                (Extra::Refuse, _) => code.is_empty() && next(self),
                (Extra::Ignore, _) => next(self),
                (Extra::Share, Some(context)) => *context == left && next(self),
                (Extra::Share, None) => self.bind(left, next),
            };
        };
        if rest.is_empty() && self.plan.as_test_hole(first).is_some() {
            return self.fill_test(first, code, true, next);
        }
        (0..code.len()).any(|index| {
            self.same_condition(first, code[index], true, &|it| {
                let others: Operands = code[..index].iter().chain(&code[index + 1..]).copied().collect();
                it.same_conjuncts(rest, &others, extra, next)
            })
        })
    }
}
