//! Finds a hole's arguments in the code that fills it.

use plansight_model::hole::Hole;
use plansight_model::values::{Kind, LoopId, Op, Operands, TermId};
use smallvec::SmallVec;

use crate::pattern::Part;
use crate::search::{Binding, Next, Search};

/// A hole does not stand for more terms than this: what is so involved is not one step of a plan.
const MAX_TERMS: usize = 96;

/// The code that is to fill a hole.
#[derive(Clone, Copy)]
struct Filling<'f> {
    /// The arguments of a call, or else the summands or conditions.
    whole: &'f [TermId],
    inside: &'f [TermId],
    is_call: bool,
}

impl<'a> Search<'a> {
    pub fn mentions_arguments(&mut self, hole: TermId, code: &[TermId], next: Next<'_, 'a>) -> bool {
        let absorb: Next<'_, 'a> = &|it| {
            it.meets_suffix(hole, code) && it.each(code, &|it, term, next| it.bind(Binding::Absorbed(term), next), next)
        };
        let arguments = self.plan.operands(hole);
        if arguments.is_empty() {
            return absorb(self);
        }
        // What is freed or printed is the argument itself, not something that a call has made from it.
        let is_call = self.plan.hole(hole) != Some(Hole::Value);
        let Some(inside) = self.terms_inside(code, !is_call) else { return false };
        let filling = Filling { whole: code, inside: &inside, is_call };
        self.each(arguments, &|it, argument, next| it.mentions(argument, filling, next), absorb)
    }

    fn mentions(&mut self, argument: TermId, filling: Filling, next: Next<'_, 'a>) -> bool {
        let (code, Filling { whole, inside, is_call }) = (self.code, filling);
        let is_constant = |op: &Op| matches!(op, Op::Int(_) | Op::Symbol(_));
        match (self.bound(argument), self.pattern.parts[argument]) {
            (Some(value), Part::Role) if is_call => whole.iter().any(|&it| code.linear(it) == *value) && next(self),
            (Some(value), _) => !value.parts.is_empty() && value.terms().all(|it| inside.contains(&it)) && next(self),
            (None, Part::Fixed) if is_call && is_constant(self.plan.op(argument)) => {
                whole.iter().any(|&it| is_same_constant(self.plan.op(argument), code.op(it))) && next(self)
            }
            (None, Part::Role) if is_call => {
                // A container that each call replaces is still the container, and cannot be skipped over.
                let is_replaced = |it: TermId| matches!(*code.op(it), Op::State(state) if !code.states[state].steers);
                let mut candidates = whole.iter().take_while(|&&it| !is_replaced(it));
                candidates.any(|&it| !is_constant(code.op(it)) && self.same_term(argument, it, next))
            }
            (None, part) => {
                // The loop's own load is a plainer reading than a call's result or an inner loop's load.
                let own_depth = (self.loop_bits() + 1).next_power_of_two();
                let is_plain = |&&it: &&TermId| *code.op(it) == Op::Load && code.terms[it].varies < own_depth;
                let mut candidates = inside.iter().filter(is_plain).chain(inside.iter().filter(|it| !is_plain(it)));
                candidates.any(|&it| self.same_term(argument, it, next))
                    || matches!(part, Part::Item(_, own) if self.passes_address(argument, own, filling, next))
            }
        }
    }

    /// To pass `&items[i]` is to use `items[i]`.
    fn passes_address(&mut self, item: TermId, plan: LoopId, filling: Filling, next: Next<'_, 'a>) -> bool {
        let code = self.code;
        let Some((_, within)) = self.loops().find(|it| it.0 == plan) else { return false };
        let is_open_call =
            |&&it: &&TermId| matches!(code.op(it), Op::Call { .. }) && (!filling.is_call || code.terms[it].is_accessor);
        let nested = filling.inside.iter().filter(is_open_call).flat_map(|&it| code.operands(it));
        nested.chain(if filling.is_call { filling.whole } else { &[] }).any(|&address| {
            (matches!(code.op(address), Op::Field(_)) || code.terms[address].kind == Kind::Pointer)
                && code.varies_in(address, within)
                && code.advances(address, within)
                && code.linear(address).parts.iter().all(|&(term, factor)| self.takes_single_steps(term, factor))
                && self.bind(Binding::Term(item, code.linear(address)), next)
        })
    }

    /// A pointer that moves by any other amount is a place in a buffer, and no item.
    fn takes_single_steps(&self, term: TermId, factor: i64) -> bool {
        let code = self.code;
        match *code.op(term) {
            Op::Count(_) => factor.abs() == 1,
            Op::State(id) => code.states[id].updates.iter().all(|it| code.linear(it.value).parts.len() == 1),
            _ => true,
        }
    }

    /// All that some terms are made of, outermost first, with what the loops inside them work on.
    pub fn terms_inside(&self, roots: &[TermId], opens_calls: bool) -> Option<SmallVec<[TermId; 24]>> {
        let bits = self.loop_bits();
        let mut inside = SmallVec::new();
        let mut opened: SmallVec<[LoopId; 4]> = self.loops().map(|it| it.1).collect();
        let mut pending = Operands::from_slice(roots);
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
                let is_closed =
                    !opens_calls && self.code.terms[term].fills.is_some() && !self.code.terms[term].is_accessor;
                matters && !is_closed && inside.len() <= MAX_TERMS
            });
        }
        (inside.len() <= MAX_TERMS).then_some(inside)
    }
}

/// A character is also the string of just that character.
fn is_same_constant(plan: &Op, code: &Op) -> bool {
    match (plan, code) {
        (&Op::Int(value @ 1..128), Op::Symbol(text)) => *text == format!("\"{}\"", (value as u8).escape_ascii()),
        _ => plan == code,
    }
}
