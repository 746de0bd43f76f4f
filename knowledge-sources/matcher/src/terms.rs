//! Matches single terms, operator for operator.

use plansight_model::Name;
use plansight_model::normal::Storage;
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

    pub fn same_atom(&mut self, plan: TermId, code: TermId, next: Next<'_, 'a>) -> bool {
        let binding = || Binding::Term(plan, Linear::part(code, 1));
        match self.pattern.parts[plan] {
            Part::Hole => self.fill(plan, &[code], &|it| it.bind(binding(), next)),
            Part::Item(_, own) => self.is_new_element(code, own) && self.bind(binding(), next),
            _ => self.plan.op(plan).is_like(self.code.op(code)) && self.same_operation(plan, code, next),
        }
    }

    /// Two sequences are not one, and neither is the way to the other.
    fn is_new_element(&self, term: TermId, plan: LoopId) -> bool {
        let code = self.code;
        let array = |it| code.inside(it, &Op::Load).map(|address| code.linear(address).parts);
        let overlaps = |other| {
            code.contains(other, term)
                || code.contains(term, other)
                || array(term).is_some_and(|it| Some(it) == array(other))
        };
        let is_link = |within: LoopId| {
            code.loops[within]
                .states
                .iter()
                .any(|&it| code.states[it].next == term && code.is_cursor(it) && *code.op(term) == Op::Load)
        };
        self.loops().any(|(own, other)| own == plan && code.is_element(term, other) && !is_link(other))
            && !self.items().any(overlaps)
    }

    fn same_operation(&mut self, plan: TermId, code: TermId, next: Next<'_, 'a>) -> bool {
        let (op, other) = (self.plan.op(plan), self.code.op(code));
        let is_misfit = match op {
            Op::Load => self.plan.terms[plan].kind == Kind::Pointer && self.is_number(code),
            Op::Call { .. } => {
                self.terms().any(|(own, value)| self.plan.op(own) == op && value.as_term() == Some(code))
            }
            _ => false,
        };
        if is_misfit {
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
            _ => self.bind(Binding::Term(plan, Linear::part(code, 1)), &|it| match (op, other) {
                (&Op::Input(own), &Op::Input(other)) => {
                    let (own, other) = (&it.pattern.function.variables[own], &it.source.function.variables[other]);
                    other.storage == Storage::Global && own.name == other.name && next(it)
                }
                // A link may be a field of a record that is embedded in the node: `node->entry.next`.
                (Op::Field(own), Op::Field(other)) => it.same_field(own, other, &|it| {
                    in_order(it)
                        || (matches!((it.plan.op(mine[0]), it.code.op(theirs[0])), (Op::State(_), Op::Field(_)))
                            && it.same_in_order(mine, it.code.operands(theirs[0]), next))
                }),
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
    fn same_field(&mut self, plan: &Name, code: &Name, next: Next<'_, 'a>) -> bool {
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
}
