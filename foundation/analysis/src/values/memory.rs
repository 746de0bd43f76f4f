//! Reads and writes of variables and memory.

use plansight_model::Name;
use plansight_model::normal::VarId;
use plansight_model::types::Type;
use plansight_model::values::{Action, Fate, Op, Seen, TermId};

use super::Evaluator;

/// How many stores are remembered, and how far back a replaced one is looked for.
const RECENT_STORES: usize = 16;

impl Evaluator<'_> {
    pub(super) fn slot(&mut self, slot: usize) -> TermId {
        self.moment().slots[slot].unwrap_or_else(|| self.graph.intern(Op::Input(VarId::new(slot)), &[]))
    }

    pub(super) fn assign(&mut self, slot: usize, value: TermId) {
        let before = if self.is_temporary(slot) { value } else { self.slot(slot) };
        self.moment().slots[slot] = Some(value);
        if self.within.is_some() {
            self.writes.push((slot, self.statement));
        }
        if let Some(last) = self.last_writes.get_mut(slot) {
            *last = Some(self.statement);
            self.sight(value, Seen::Assigned { var: VarId::new(slot), before });
        }
    }

    /// The slot that stands for an address: a variable's, or that of a place which an open loop keeps updating.
    pub(super) fn slot_at(&self, address: TermId) -> Option<usize> {
        match *self.graph.op(address) {
            Op::Address(var) if !matches!(self.function.variables[var].ty, Type::Array(..)) => Some(var.index()),
            _ => self.cells.iter().position(|&cell| cell == address).map(|at| self.function.variables.len() + at),
        }
    }

    pub(super) fn load(&mut self, address: TermId) -> TermId {
        if let Some(slot) = self.slot_at(address) {
            return self.slot(slot);
        }
        let stored = self.moment().memory.iter().find(|it| it.0 == address).map(|it| it.1);
        stored.unwrap_or_else(|| self.graph.intern(Op::Load, &[address]))
    }

    pub(super) fn store(&mut self, address: TermId, value: TermId) {
        if let Some(slot) = self.slot_at(address) {
            return self.assign(slot, value);
        }
        let before = self.load(address);
        let memory = &mut self.moment().memory;
        memory.retain(|it| it.0 != address);
        if memory.len() >= RECENT_STORES {
            memory.remove(0);
        }
        memory.push((address, value));
        self.act(Some(address), value);
        self.sight(before, Seen::Overwritten);
    }

    pub(super) fn act(&mut self, address: Option<TermId>, value: TermId) {
        let (guard, within, survived) = (self.guard(), self.within, self.moment().survived);
        let actions = &mut self.graph.values.actions;
        if address.is_some() {
            let recent = actions
                .iter_mut()
                .rev()
                .take(RECENT_STORES)
                .take_while(|it| it.address.is_some() || it.fate == Fate::Inlined);
            let replaced = recent.filter(|it| (it.address, it.guard, it.within) == (address, guard, within));
            replaced.for_each(|it| it.fate = Fate::Replaced);
        }
        let id = actions.push(Action {
            statement: self.statement,
            within,
            guard,
            survived,
            address,
            value,
            fate: Fate::Lasts,
        });
        self.sight(value, Seen::Action(id));
    }

    /// Where both arms of a conditional store to one address, makes that one store of a choice. The arms' actions
    /// start at the two indices.
    pub(super) fn fuse_stores(&mut self, condition: TermId, then: usize, otherwise: usize, guards: [TermId; 2]) {
        let end = self.graph.actions.len();
        for first in then..otherwise.min(then + RECENT_STORES) {
            let actions = &mut self.graph.values.actions.raw;
            let address = actions[first].address;
            let is_store = |it: &Action, guard| {
                (it.address, it.guard, it.within, it.fate) == (address, guard, self.within, Fate::Lasts)
                    && address.is_some()
            };
            let second = (otherwise..end).rev().take(RECENT_STORES).find(|&at| is_store(&actions[at], guards[1]));
            if let Some(second) = second.filter(|_| is_store(&actions[first], guards[0])) {
                (actions[first].fate, actions[second].fate) = (Fate::Replaced, Fate::Replaced);
                let (a, b) = (actions[first].value, actions[second].value);
                let value = self.graph.select(condition, a, b);
                self.act(address, value);
            }
        }
    }

    /// Remembers that a buffer holds what a call has just read.
    pub(super) fn note_read(&mut self, call: TermId, buffer: Option<TermId>) {
        if let Some(buffer) = buffer
            && let Op::Address(var) | Op::Input(var) = *self.graph.op(buffer)
        {
            let (whole, text) =
                (self.graph.intern(Op::Field(Name::default()), &[buffer]), self.graph.intern(Op::Output(var), &[call]));
            self.moment().memory.push((whole, text));
        }
    }

    /// What was last read into a buffer, so that `atof(line)` is a new value for each line.
    pub(super) fn text_read_into(&mut self, buffer: TermId) -> Option<TermId> {
        let is_whole = |it: TermId| self.graph.inside(it, &Op::Field(Name::default())) == Some(buffer);
        self.now.as_ref()?.memory.iter().find(|it| is_whole(it.0)).map(|it| it.1)
    }

    /// A call may change whatever it is given the address of.
    pub(super) fn write_through(&mut self, call: TermId, arguments: &[TermId]) {
        self.moment().memory.clear();
        for &argument in arguments {
            if let (&Op::Address(var), Some(slot)) = (self.graph.op(argument), self.slot_at(argument)) {
                let output = self.graph.intern(Op::Output(var), &[call]);
                self.assign(slot, output);
            }
        }
    }
}
