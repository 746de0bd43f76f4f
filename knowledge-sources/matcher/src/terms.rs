//! Matches values.

use plansight_model::normal::Storage;
use plansight_model::types::Type;
use plansight_model::values::{Kind, Linear, LoopId, Op, Operands, TermId};

use crate::pattern::Part;
use crate::search::{Binding, Next, Search};

impl<'a> Search<'a> {
    pub fn same_term(&mut self, plan: TermId, code: TermId, next: Next<'_, 'a>) -> bool {
        // Most terms are no sums, and most pairs differ at a glance.
        let (op, other) = (self.plan.op(plan), self.code.op(code));
        let is_sum = |op: &Op| matches!(op, Op::Sum | Op::Times(_) | Op::Int(_));
        match (self.bound(plan), self.pattern.parts[plan]) {
            (Some(value), _) if !is_sum(other) => value.as_term() == Some(code) && next(self),
            (Some(value), Part::Item(..)) => *value == self.code.linear(code) && next(self),
            (None, Part::Item(_, own)) if *op == Op::Sum => {
                let walks = |(it, other): (LoopId, LoopId)| {
                    it == own && self.code.varies_in(code, other) && self.code.advances(code, other)
                };
                self.loops().any(walks) && self.bind(Binding::Term(plan, self.code.linear(code)), next)
            }
            (None, Part::Fixed) if matches!(op, Op::Int(_)) => op == other && next(self),
            (None, Part::Fixed | Part::Item(..))
                if !is_sum(op) && !matches!(op, Op::Count(_) | Op::State(_) | Op::After(_) | Op::Product) =>
            {
                !is_sum(other) && self.same_atom(plan, code, next)
            }
            _ => self.same_sum(&self.plan.linear(plan), &self.code.linear(code), next),
        }
    }

    /// Pairs off the summands. What is left of the code's goes to a role or a hole.
    pub fn same_sum(&mut self, plan: &Linear, code: &Linear, next: Next<'_, 'a>) -> bool {
        let (original, mut cancels) = (code, true);
        let mut code = code.clone().plus(&Linear::constant(plan.constant), -1);
        let mut open = Linear::default();
        for &(term, factor) in &plan.parts {
            match self.bound(term) {
                Some(value) => {
                    // What is not there to be taken away must not be made up for by a role, unless it is where an array starts.
                    let is_offset =
                        |it: TermId| !self.plan.loops.is_empty() && self.code.terms[it].kind != Kind::Pointer;
                    cancels &= value.terms().all(|it| {
                        original.factor_of(it) != 0 || is_offset(it) || matches!(self.plan.op(term), Op::State(_))
                    });
                    code = code.plus(value, factor.wrapping_neg());
                }
                None => open.add_part(term, factor),
            }
        }
        let rank = |it: &&(TermId, i64)| match self.pattern.parts[it.0] {
            Part::Fixed | Part::Item(..) => 0,
            Part::Hole => 1,
            Part::Role | Part::Place => 2,
        };
        let Some(&(term, factor)) = open.parts.iter().min_by_key(rank) else {
            return code == Linear::default() && next(self);
        };
        let rest: Next<'_, 'a> = &|it| it.same_sum(&open, &code, next);
        match self.pattern.parts[term] {
            _ if !cancels => false,
            Part::Hole if open.parts.len() == 1 => self.fill_sum(term, factor, &code, next),
            Part::Role | Part::Place if open.parts.len() == 1 => {
                divided(&code, factor).is_some_and(|value| self.bind_role(term, value, next))
            }
            Part::Role | Part::Place => {
                self.is_fixed(&code) && self.bind(Binding::Deferred(open.clone(), code.clone()), next)
            }
            _ => {
                code.parts.iter().any(|&(candidate, own)| {
                    let is_index = self.plan.terms[term].kind != Kind::Pointer
                        && *self.plan.op(term) == Op::Load
                        && plan.terms().any(|it| self.plan.terms[it].kind == Kind::Pointer);
                    own.checked_rem(factor) == Some(0)
                        && !(is_index && self.code.terms[candidate].kind == Kind::Pointer)
                        && self.same_multiple(term, candidate, own / factor, rest)
                }) || self.start_counter_elsewhere(&open, &code, rest)
            }
        }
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

    pub fn same_atom(&mut self, plan: TermId, code: TermId, next: Next<'_, 'a>) -> bool {
        if self.pattern.parts[plan] == Part::Fixed && !self.plan.op(plan).is_like(self.code.op(code)) {
            return false;
        }
        let binding = Binding::Term(plan, Linear::part(code, 1));
        match self.pattern.parts[plan] {
            Part::Hole => return self.fill(plan, &[code], &|it| it.bind(binding.clone(), next)),
            Part::Item(_, within) => {
                // Two sequences are not one, and neither is the way to the other.
                let overlaps = |other: TermId| {
                    let address = |it| self.code.inside(it, &Op::Load).map(|it| self.code.linear(it).parts);
                    self.code.contains(other, code)
                        || self.code.contains(code, other)
                        || (address(code).is_some() && address(code) == address(other))
                };
                let is_taken = |it: &Binding| match it {
                    Binding::Term(other, value) => {
                        matches!(self.pattern.parts[*other], Part::Item(..)) && value.terms().any(overlaps)
                    }
                    _ => false,
                };
                let is_element = self.loops().any(|(own, other)| own == within && self.code.is_element(code, other));
                return is_element && !self.bindings.iter().any(is_taken) && self.bind(binding, next);
            }
            _ => {}
        }
        let (op, other) = (self.plan.op(plan), self.code.op(code));
        let is_number_for_pointer =
            *op == Op::Load && self.plan.terms[plan].kind == Kind::Pointer && self.is_number(code);
        let is_taken_call = matches!(op, Op::Call { .. }) && self.bindings.iter().any(|it| matches!(it, Binding::Term(own, value) if self.plan.op(*own) == op && value.as_term() == Some(code)));
        if is_number_for_pointer || is_taken_call {
            return false;
        }
        let (mine, theirs) = (self.plan.operands(plan), self.code.operands(code));
        let in_order: Next<'_, 'a> = &|it| it.same_in_order(mine, theirs, next);
        match (op, other) {
            (&Op::State(own), &Op::State(other)) => {
                self.states().all(|it| it.1 != other)
                    && self.offsets_for(own, other).iter().any(|offset| {
                        self.bind(Binding::Term(plan, Linear::part(code, 1).plus(offset, 1)), &|it| {
                            it.same_state(own, other, offset, next)
                        })
                    })
            }
            _ => self.bind(binding, &|it| match (op, other) {
                (&Op::Input(own), &Op::Input(other)) => {
                    let (own, other) = (&it.pattern.function.variables[own], &it.source.function.variables[other]);
                    other.storage == Storage::Global && own.name == other.name && next(it)
                }
                (Op::Field(own), Op::Field(other)) => it.same_field(own, other, in_order),
                (&Op::After(own), &Op::After(other)) => it.same_outcome(own, mine[0], other, theirs[0], next),
                (&Op::Exited(own), &Op::Exited(other)) => {
                    it.same_loop(own, other, &|it| it.same_condition(mine[0], theirs[0], true, next))
                }
                // A square is the same whichever way round its difference is taken.
                (Op::Product, _) if matches!((mine, theirs), ([a, b], [c, d]) if a == b && c == d) => {
                    let (own, other) = (it.plan.linear(mine[0]), it.code.linear(theirs[0]));
                    it.same_sum(&own, &other, next) || it.same_sum(&own, &other.times(-1), next)
                }
                (Op::Product | Op::BitAnd | Op::BitOr | Op::BitXor | Op::Max | Op::Min, _) => {
                    it.same_in_any_order(mine, theirs, next)
                }
                (Op::IsPositive | Op::IsZero | Op::Not | Op::All, _) => it.same_condition(plan, code, true, next),
                (Op::Select, _) => [(true, 1, 2), (false, 2, 1)].into_iter().any(|(holds, then, otherwise)| {
                    it.same_in_order(&mine[1..], &[theirs[then], theirs[otherwise]], &|it| {
                        it.same_condition(mine[0], theirs[0], holds, next)
                    })
                }),
                (Op::Call { name, .. }, _) if name == Op::RECURSION => {
                    let changed: Operands = mine.iter().copied().filter(|&own| !it.pattern.is_role(own)).collect();
                    let is_passed = |it: &mut Self, own, next: Next<'_, 'a>| {
                        theirs.iter().any(|&other| it.same_term(own, other, next))
                    };
                    it.same_in_order(mine, theirs, next) || it.each(&changed, &is_passed, next)
                }
                (Op::Output(_), _) => it.same_term(mine[0], theirs[0], next),
                (Op::Address(_) | Op::Unknown(_), _) => next(it),
                _ => in_order(it),
            }),
        }
    }

    fn same_in_order(&mut self, plan: &[TermId], code: &[TermId], next: Next<'_, 'a>) -> bool {
        match (plan, code) {
            ([], []) => next(self),
            ([first, rest @ ..], [other, others @ ..]) => {
                self.same_term(*first, *other, &|it| it.same_in_order(rest, others, next))
            }
            _ => false,
        }
    }

    /// The last role or hole takes all the operands that are left.
    fn same_in_any_order(&mut self, plan: &[TermId], code: &[TermId], next: Next<'_, 'a>) -> bool {
        let without = |list: &[TermId], index: usize| -> Operands {
            list[..index].iter().chain(&list[index + 1..]).copied().collect()
        };
        match *plan {
            [] => code.is_empty() && next(self),
            [last] if code.len() > 1 && self.pattern.parts[last] == Part::Hole => self.fill(last, code, next),
            [last] if code.len() > 1 && self.pattern.parts[last] == Part::Role && self.bound(last).is_none() => {
                code.iter().all(|&it| self.is_fixed(&Linear::part(it, 1)))
                    && self.bind_role(last, self.code.linear(code[0]), next)
            }
            _ => {
                let first = plan.iter().position(|&it| !self.pattern.is_open(it)).unwrap_or(0);
                (0..code.len()).any(|index| {
                    self.same_term(plan[first], code[index], &|it| {
                        it.same_in_any_order(&without(plan, first), &without(code, index), next)
                    })
                })
            }
        }
    }

    /// The plan's field names are roles too.
    fn same_field(&mut self, plan: &plansight_model::Name, code: &plansight_model::Name, next: Next<'_, 'a>) -> bool {
        let known = self.bindings.iter().find_map(|binding| match binding {
            Binding::Field(own, other) if own == plan || other == code => Some(own == plan && other == code),
            _ => None,
        });
        match known {
            Some(agrees) => agrees && next(self),
            None => self.bind(Binding::Field(plan.clone(), code.clone()), next),
        }
    }

    /// Matches what two loops leave. A total that an outer loop only hands on is that of the loop inside it.
    fn same_outcome(&mut self, own: LoopId, plan: TermId, other: LoopId, code: TermId, next: Next<'_, 'a>) -> bool {
        self.same_loop(own, other, &|it| it.same_term(plan, code, next))
            || self.code.handed_on(code).is_some_and(|(inner, total)| self.same_outcome(own, plan, inner, total, next))
    }

    fn is_number(&self, term: TermId) -> bool {
        matches!(self.code.terms[term].kind, Kind::Other | Kind::Character | Kind::Real)
            || matches!(self.code.op(term), Op::Count(_))
    }

    fn is_fixed(&self, value: &Linear) -> bool {
        let bits = self.loop_bits();
        value.terms().all(|it| self.code.terms[it].varies & bits == 0)
    }

    fn bind_role(&mut self, role: TermId, value: Linear, next: Next<'_, 'a>) -> bool {
        // In plain arithmetic every constant is a part of the plan, so a role cannot make one up.
        let is_plain = self.plan.loops.is_empty() && self.plan.terms[role].kind != Kind::Pointer;
        let is_made_up = is_plain
            && value.constant != 0
            && !value.parts.is_empty()
            && !self.site.sightings.iter().any(|it| self.code.linear(it.term) == value);
        // An array may be no more than a constant where the index is itself a pointer.
        let has_pointer_state = || self.states().any(|it| !self.is_number(self.code.states[it.1].term));
        let is_number = value.terms().all(|it| self.is_number(it)) && !(value.parts.is_empty() && has_pointer_state());
        let is_whole = matches!(*self.plan.op(role), Op::Input(var) if matches!(self.pattern.function.variables[var].ty, Type::Int { signed: false, .. }));
        let is_real = value.terms().any(|it| self.code.terms[it].kind == Kind::Real);
        self.is_fixed(&value)
            && !(is_whole && is_real)
            && !is_made_up
            && !(is_number && self.plan.terms[role].kind == Kind::Pointer)
            && self.bind(Binding::Term(role, value), next)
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
