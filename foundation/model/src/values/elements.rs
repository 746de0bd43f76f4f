//! What a loop walks over, whether that is an array, a list, a column of a matrix or a stream of input.

use crate::hole::Hole;
use crate::normal::Function;
use crate::source::SourceFile;
use crate::values::{Kind, LoopId, Op, Seen, Sighting, StateId, TermId, Values};

/// Pointers are not followed further than this to find what moves them.
const MAX_STEPS: u8 = 6;

impl Values {
    /// Whether a term is a new item of some sequence in each iteration of a loop.
    pub fn is_element(&self, term: TermId, within: LoopId) -> bool {
        let operands = self.operands(term);
        let mut moving = operands.iter().filter(|&&it| self.varies_in(it, within)).peekable();
        self.varies_in(term, within)
            && match self.op(term) {
                Op::Load => self.advances(operands[0], within),
                Op::Output(_) => self.is_element(operands[0], within),
                Op::Call { serial: 1.., .. } if moving.peek().is_none() => {
                    self.terms[term].fills == Some(Hole::Read) || self.is_iterator(term, within)
                }
                Op::Call { serial: 1.., .. } => {
                    self.terms[term].fills == Some(Hole::Read)
                        || (self.terms[term].is_accessor && moving.all(|&it| self.advances(it, within)))
                }
                // A number that is read as text.
                Op::Call { name, .. } => name.starts_with("ato") && moving.all(|&it| self.advances(it, within)),
                _ => false,
            }
    }

    /// Whether a loop has characters in it, by their type, by what they are compared with or by ending only at a zero.
    pub fn handles_text(&self, function: &Function, file: &SourceFile, id: LoopId) -> bool {
        let is_wide_character = |it: TermId| {
            matches!(self.terms[it].kind, Kind::Other | Kind::Unknown)
                && self.inside(it, &Op::Load).is_some_and(|address| !matches!(self.op(address), Op::Field(_)))
        };
        let is_character = |sighting: &Sighting| {
            let Seen::Expression(expr) = sighting.seen else { return false };
            let term = &self.terms[sighting.term];
            (term.kind == Kind::Character && self.varies_in(sighting.term, id))
                || matches!(&term.op, Op::Call { name, serial: 0 } if name.starts_with("is") || name.starts_with("to"))
                || file.bytes[function.expressions[expr].span.range()].ends_with(b"'")
        };
        let the_loop = &self.loops[id];
        let mut ends = the_loop.exits.iter().filter_map(|it| self.inside(it.condition, &Op::IsZero));
        let sightings = self.sightings_in(the_loop.statement..function.statements[the_loop.statement].end);
        (the_loop.exits.iter().all(|it| !it.is_counted) && ends.any(is_wide_character))
            || sightings.iter().any(is_character)
    }

    /// Whether a call is made again until it has nothing to give: `while ((entry = next(iterator)))`.
    fn is_iterator(&self, call: TermId, within: LoopId) -> bool {
        (self.terms[call].is_accessor || self.terms[call].kind == Kind::Pointer)
            && self.terms[call].fills != Some(Hole::Allocation)
            && self.loops[within].exits.iter().any(|exit| self.inside(exit.condition, &Op::IsZero) == Some(call))
    }

    /// Whether a state is a pointer or index that moves on by itself: `p = p->next`, `p += length`, `p = next(p)`.
    pub fn is_cursor(&self, id: StateId) -> bool {
        let state = &self.states[id];
        let moves_on = |value: TermId| match self.op(value) {
            Op::Sum => self.linear(value).factor_of(state.term) == 1,
            // A choice of links is a descent, and no walk along a sequence.
            Op::Load | Op::Call { .. } | Op::Field(_) | Op::Rem => {
                state.updates.len() == 1 && self.contains(value, state.term)
            }
            _ => false,
        };
        !state.updates.is_empty() && state.updates.iter().all(|update| moves_on(update.value))
    }

    /// Whether a term is a load of what an earlier iteration stored, as `y[i - 1]` is in a loop that sets `y[i]`.
    pub fn was_stored_earlier(&self, term: TermId, within: LoopId) -> bool {
        let Some(loaded) = self.inside(term, &Op::Load).map(|it| self.linear(it)) else { return false };
        let step = loaded.parts.iter().find(|it| *self.op(it.0) == Op::Count(within)).map_or(0, |it| it.1);
        let stored = self.loops[within].actions.iter().filter_map(|&it| self.actions[it].address);
        stored
            .map(|it| self.linear(it))
            .filter(|it| {
                it.parts == loaded.parts && it.constant.wrapping_sub(loaded.constant).checked_rem(step) == Some(0)
            })
            .any(|it| it.constant.cmp(&loaded.constant) == step.cmp(&0))
    }

    /// If a term is a state that its loop only passes through an inner loop: that loop, and its state for the value.
    pub fn handed_on(&self, term: TermId) -> Option<(LoopId, TermId)> {
        let Op::State(outer) = *self.op(term) else { return None };
        let next = self.states[outer].next;
        let Op::After(inner) = *self.op(next) else { return None };
        let total = self.operands(next)[0];
        matches!(*self.op(total), Op::State(state) if self.states[state].init == term).then_some((inner, total))
    }

    /// What a state starts from, before any loops that only hand it on.
    pub fn start_of(&self, state: StateId) -> TermId {
        let init = self.states[state].init;
        match *self.op(init) {
            Op::State(outer) if self.handed_on(init).is_some() => self.start_of(outer),
            _ => init,
        }
    }

    /// Whether an address that changes in a loop moves on through a sequence.
    pub fn advances(&self, address: TermId, within: LoopId) -> bool {
        self.advances_within(address, within, MAX_STEPS)
    }

    fn advances_within(&self, address: TermId, within: LoopId, steps: u8) -> bool {
        match self.op(address) {
            _ if steps == 0 => false,
            Op::Count(_) => true,
            Op::Output(_) | Op::Call { serial: 1.., .. } => self.is_element(address, within),
            &Op::State(state) => self.is_cursor(state),
            Op::Field(_) | Op::Load | Op::Sum | Op::Times(_) | Op::Product | Op::Div | Op::Rem | Op::BitAnd => {
                let mut moving = self.operands(address).iter().filter(|&&it| self.varies_in(it, within));
                moving.all(|&it| self.advances_within(it, within, steps - 1))
            }
            _ => false,
        }
    }
}
