//! Matches sums, which is where counters and roles are bound: `a + 1 + k` is `items + i` with `items = a + 1`.

use plansight_model::types::Type;
use plansight_model::values::{Kind, Linear, LoopId, Op, TermId};

use crate::pattern::Part;
use crate::search::{Binding, Next, Search};

impl<'a> Search<'a> {
    /// Pairs off the summands. What is left of the code's goes to a role or a hole.
    pub fn same_sum(&mut self, plan: &Linear, code: &Linear, next: Next<'_, 'a>) -> bool {
        let Some((open, rest)) = self.without_bound_terms(plan, code) else { return false };
        let rank = |it: &&(TermId, i64)| match self.pattern.parts[it.0] {
            Part::Fixed | Part::Item(..) => 0,
            Part::Hole => 1,
            Part::Role | Part::Place => 2,
        };
        let Some(&(term, factor)) = open.parts.iter().min_by_key(rank) else {
            return rest.parts.is_empty() && rest.constant == 0 && next(self);
        };
        let again: Next<'_, 'a> = &|it| it.same_sum(&open, &rest, next);
        match (self.pattern.parts[term], open.parts.len()) {
            (Part::Hole, 1) => {
                // What is only ever taken from a total is not added to it.
                let is_total = plan.terms().any(|it| matches!(self.plan.op(it), Op::State(_)));
                let is_opposite = rest.parts.iter().all(|it| it.1.signum() == -factor.signum());
                !(is_total && is_opposite) && self.fill_sum(term, factor, &rest, next)
            }
            (Part::Role | Part::Place, 1) => divided(&rest, factor).is_some_and(|it| self.bind_role(term, it, next)),
            (Part::Role | Part::Place, _) => {
                self.is_fixed(&rest) && self.bind(Binding::Deferred(open.clone(), rest.clone()), next)
            }
            _ => {
                // `t[index[i]]` and `rows[i][column]` are the same sum, but for which summand is the pointer.
                let is_pointer = |it: TermId| self.plan.terms[it].kind == Kind::Pointer;
                let is_index = *self.plan.op(term) == Op::Load && !is_pointer(term) && plan.terms().any(is_pointer);
                let paired = rest.parts.iter().any(|&(candidate, own)| {
                    own.checked_rem(factor) == Some(0)
                        && !(is_index && self.code.terms[candidate].kind == Kind::Pointer)
                        && self.same_multiple(term, candidate, own / factor, again)
                });
                paired || self.start_counter_elsewhere(&open, &rest, again)
            }
        }
    }

    /// Takes what is known off both sides. What the code does not have cannot be taken off, since a role would then
    /// make up for it, unless it is only where an array or an index starts.
    fn without_bound_terms(&self, plan: &Linear, code: &Linear) -> Option<(Linear, Linear)> {
        let (mut open, mut rest) = (Linear::default(), code.clone());
        rest.constant = rest.constant.wrapping_sub(plan.constant);
        for &(term, factor) in &plan.parts {
            let Some(value) = self.bound(term) else {
                open.parts.push((term, factor));
                continue;
            };
            let is_start = |it: TermId| !self.plan.loops.is_empty() && self.code.terms[it].kind != Kind::Pointer;
            let is_state = matches!(self.plan.op(term), Op::State(_));
            if !is_state && value.terms().any(|it| code.factor_of(it) == 0 && !is_start(it)) {
                return None;
            }
            rest = rest.plus(value, factor.wrapping_neg());
        }
        Some((open, rest))
    }

    /// A counter need not start where the plan's does: it takes all of a sum, or all but the array that it indexes.
    fn start_counter_elsewhere(&mut self, plan: &Linear, code: &Linear, next: Next<'_, 'a>) -> bool {
        let (counters, roles): (Vec<&(TermId, i64)>, Vec<_>) =
            plan.parts.iter().partition(|it| !self.pattern.is_role(it.0));
        let (&[&(counter, factor)], [] | [(_, 1)]) = (&*counters, &*roles) else { return false };
        let Op::Count(own) = *self.plan.op(counter) else { return false };
        let Some(other) = code.terms().filter_map(|it| self.counter_in(it)).max() else { return false };
        let moving = code.terms().filter(|&it| self.code.varies_in(it, other)).count();
        let bases = code
            .parts
            .iter()
            .filter(|it| it.1 == 1 && !self.code.varies_in(it.0, other) && !matches!(self.code.op(it.0), Op::Count(_)));
        let bases: Vec<_> =
            if roles.is_empty() { vec![Linear::default()] } else { bases.map(|it| Linear::part(it.0, 1)).collect() };
        moving == 1
            && bases.iter().filter_map(|base| divided(&code.clone().plus(base, -1), factor)).any(|value| {
                (value.constant != 0 || value.parts.len() > 1)
                    && value.terms().all(|it| self.code.terms[it].kind != Kind::Pointer)
                    && self.bind(Binding::Term(counter, value), &|it| it.same_loop(own, other, next))
            })
    }

    /// Binds a term of the plan to a multiple of one of the code's.
    fn same_multiple(&mut self, plan: TermId, code: TermId, factor: i64, next: Next<'_, 'a>) -> bool {
        let value = Linear::part(code, factor);
        match (self.plan.op(plan), self.plan.operands(plan)) {
            // A loop may count in any direction and by any stride, as long as it does so throughout.
            (&Op::Count(own), _) => self.counter_in(code).is_some_and(|other| {
                self.bind(Binding::Term(plan, value.clone()), &|it| it.same_loop(own, other, next))
            }),
            (&Op::After(own), &[inner]) if matches!(self.plan.op(inner), Op::Count(_)) => match *self.code.op(code) {
                Op::After(other) => self.bind(Binding::Term(plan, value), &|it| {
                    it.same_loop(own, other, &|it| {
                        it.same_sum(&Linear::part(inner, 1), &Linear::part(it.code.operands(code)[0], factor), next)
                    })
                }),
                _ => false,
            },
            _ if factor == 1 => self.same_atom(plan, code, next),
            // A role that multiplies something may be a constant.
            (Op::Product, &[a, b]) if factor != -1 => [(a, b), (b, a)].into_iter().any(|(role, other)| {
                self.pattern.parts[role] == Part::Role
                    && self.bind(Binding::Term(plan, value.clone()), &|it| {
                        it.same_sum(&Linear::part(role, 1), &Linear::constant(factor), &|it| {
                            it.same_term(other, code, next)
                        })
                    })
            }),
            _ => false,
        }
    }

    /// The loop whose iteration a term counts, perhaps by a fixed stride.
    fn counter_in(&self, term: TermId) -> Option<LoopId> {
        match *self.code.op(term) {
            Op::Count(id) => Some(id),
            Op::Product => {
                self.code.operands(term).iter().filter_map(|&it| self.counter_in(it)).max().filter(|&id| {
                    self.code.operands(term).iter().filter(|&&it| self.code.varies_in(it, id)).count() == 1
                })
            }
            _ => None,
        }
    }

    pub fn is_number(&self, term: TermId) -> bool {
        matches!(self.code.terms[term].kind, Kind::Other | Kind::Character | Kind::Real)
            || matches!(self.code.op(term), Op::Count(_))
    }

    pub fn is_fixed(&self, value: &Linear) -> bool {
        let bits = self.loop_bits();
        value.terms().all(|it| self.code.terms[it].varies & bits == 0)
    }

    pub fn bind_role(&mut self, role: TermId, value: Linear, next: Next<'_, 'a>) -> bool {
        self.is_fixed(&value) && self.can_play(role, &value) && self.bind(Binding::Term(role, value), next)
    }

    fn can_play(&self, role: TermId, value: &Linear) -> bool {
        if self.plan.terms[role].kind == Kind::Pointer {
            // An array may be no more than a constant where the index is itself a pointer.
            let has_pointer_state =
                || self.states().any(|it| self.code.terms[self.code.states[it.1].term].kind == Kind::Pointer);
            return value.terms().any(|it| !self.is_number(it)) || (value.parts.is_empty() && has_pointer_state());
        }
        let declared = self.pattern.parameter(role).map(|it| &it.ty);
        let is_real = || value.terms().any(|it| self.code.terms[it].kind == Kind::Real);
        if matches!(declared, Some(Type::Int { signed: false, .. })) && is_real() {
            return false;
        }
        // In plain arithmetic every constant is a part of the plan, so a role cannot make one up.
        let has_constant = self.plan.loops.is_empty() && value.constant != 0 && !value.parts.is_empty();
        !has_constant || self.site.sightings.iter().any(|it| self.code.linear(it.term) == *value)
    }

    /// Where several roles of an equation are still free, all but one take a summand or nothing.
    pub fn solve_deferred(&mut self, from: usize, next: Next<'_, 'a>) -> bool {
        let deferred = self.bindings.iter().enumerate().skip(from).find_map(|(index, binding)| match binding {
            Binding::Deferred(plan, code) => Some((index, plan.clone(), code.clone())),
            _ => None,
        });
        let Some((index, plan, code)) = deferred else { return next(self) };
        let free: Vec<_> = plan.parts.iter().filter(|it| self.bound(it.0).is_none()).collect();
        let [&(role, factor), _, ..] = *free else {
            return self.same_sum(&plan, &code, &|it| it.solve_deferred(index + 1, next));
        };
        let summands = code.parts.iter().filter(|it| it.1 == factor).map(|it| Linear::part(it.0, 1));
        summands
            .chain([Linear::default()])
            .any(|value| self.bind_role(role, value, &|it| it.solve_deferred(index, next)))
    }
}

pub fn divided(sum: &Linear, divisor: i64) -> Option<Linear> {
    let exact = |value: i64| (value.checked_rem(divisor)? == 0).then(|| value / divisor);
    let parts = sum.parts.iter().map(|&(term, factor)| Some((term, exact(factor)?))).collect::<Option<_>>()?;
    Some(Linear { constant: exact(sum.constant)?, parts })
}
