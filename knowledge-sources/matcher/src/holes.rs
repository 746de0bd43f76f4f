//! Fills the holes of a plan.

use plansight_model::hole::Hole;
use plansight_model::values::{Linear, LoopId, Op, Operands, TermId};

use crate::search::{Binding, Next, Search};
use crate::terms::divided;

/// A hole does not stand for more terms than this: what is so involved is not one step of a plan.
const MAX_TERMS: usize = 96;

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
                (bits == 0 || code.iter().any(|&it| self.code.terms[it].varies & bits != 0))
                    && self.mentions_arguments(hole, code, &|it| it.needs_only_arguments(hole, code) && next(it))
            }
            (Some(Hole::Use), _) => false,
            (Some(wanted), &[term]) => {
                // What `scanf` leaves in a variable is as good as what `getchar` returns.
                let call = if matches!(self.code.op(term), Op::Output(_)) { self.code.operands(term)[0] } else { term };
                let Op::Call { name, serial: 1.. } = self.code.op(call) else { return false };
                (wanted == Hole::Call || wanted == Hole::filled_by(name))
                    && self
                        .bind(Binding::Absorbed(call), &|it| it.mentions_arguments(hole, it.code.operands(call), next))
            }
            _ => false,
        }
    }

    /// Lets a hole stand for conditions, which may depend on anything besides its arguments.
    pub fn fill_test(&mut self, hole: TermId, code: &[TermId], next: Next<'_, 'a>) -> bool {
        self.mentions_arguments(hole, code, next)
    }

    fn mentions_arguments(&mut self, hole: TermId, code: &[TermId], next: Next<'_, 'a>) -> bool {
        let arguments = self.plan.operands(hole);
        let absorb: Next<'_, 'a> = &|it| it.each(code, &|it, term, next| it.bind(Binding::Absorbed(term), next), next);
        if arguments.is_empty() {
            return absorb(self);
        }
        let Some(inside) = self.terms_inside(code) else { return false };
        let mentions = |it: &mut Self, argument: TermId, next: Next<'_, 'a>| match it.bound(argument) {
            Some(value) => value.terms().all(|term| inside.contains(&term)) && next(it),
            None => inside.iter().any(|&term| it.same_term(argument, term, next)),
        };
        self.each(arguments, &mentions, absorb)
    }

    /// All that some terms are made of, outermost first, with what the loops inside them work on.
    fn terms_inside(&self, roots: &[TermId]) -> Option<Vec<TermId>> {
        let bits = self.loop_bits();
        let mut inside = Vec::new();
        let mut opened: Vec<LoopId> = self.loops().map(|it| it.1).collect();
        let mut pending = roots.to_vec();
        while !pending.is_empty() && inside.len() <= MAX_TERMS {
            self.code.walk(std::mem::take(&mut pending), |term| {
                inside.push(term);
                let matters = bits == 0 || self.code.terms[term].varies & bits != 0;
                if let Op::After(id) | Op::Exited(id) = *self.code.op(term)
                    && matters
                    && !opened.contains(&id)
                {
                    opened.push(id);
                    let inner = &self.code.loops[id];
                    pending.extend(inner.exits.iter().map(|it| it.condition));
                    pending.extend(
                        inner.states.iter().flat_map(|&it| [self.code.states[it].init, self.code.states[it].next]),
                    );
                }
                matters && inside.len() <= MAX_TERMS
            });
        }
        (inside.len() <= MAX_TERMS).then_some(inside)
    }

    /// Whether the terms carry nothing over from earlier iterations, but for the hole's arguments.
    fn needs_only_arguments(&self, hole: TermId, code: &[TermId]) -> bool {
        let given = |term| {
            self.plan.operands(hole).iter().any(|&it| self.bound(it).is_some_and(|value| value.factor_of(term) != 0))
        };
        let bits = self.loop_bits();
        // A hole with no arguments may use anything but what the plan itself carries.
        let is_free = self.plan.operands(hole).is_empty();
        let mut independent = true;
        self.code.walk(code.iter().copied(), |term| {
            if self.code.terms[term].varies & bits == 0 {
                return false;
            }
            let is_argument = given(term);
            match *self.code.op(term) {
                Op::State(state) if is_free => {
                    independent &= self.states().all(|it| it.1 != state || self.code.states[state].steers)
                }
                Op::State(state) => {
                    independent &= is_argument || self.loops().all(|it| it.1 != self.code.states[state].owner)
                }
                Op::Load if !is_free && self.loops().any(|it| self.code.was_stored_earlier(term, it.1)) => {
                    // Only a plan that itself reads back what it stored can be a recurrence.
                    let reads_back = |&it: &TermId| self.loops().any(|pair| self.plan.was_stored_earlier(it, pair.0));
                    independent &= self.plan.operands(hole).iter().any(reads_back);
                }
                _ => {}
            }
            independent && !is_argument && !self.loops().any(|it| self.code.is_element(term, it.1))
        });
        independent
    }
}
