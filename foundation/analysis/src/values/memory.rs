//! Reads and writes of variables and memory.

use plansight_model::Name;
use plansight_model::normal::{Storage, VarId};
use plansight_model::types::Type;
use plansight_model::values::{Action, ActionId, Fate, Op, Seen, TermId, Values};

use super::Evaluator;

/// How many stores are remembered, and how far back a replaced one is looked for.
const RECENT_STORES: usize = 16;

const MAX_EXPOSED: usize = 64;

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
            let is_first = last.replace(self.statement).is_none();
            if is_first && matches!(self.function.variables[slot].storage, Storage::Global | Storage::Static) {
                self.exposed.push(slot);
            }
            self.sight(value, Seen::Assigned { var: VarId::new(slot), before });
        } else {
            self.sight(value, Seen::Updated { address: self.cells[slot - self.last_writes.len()], before });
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
        if let Op::Address(var) = *self.graph.op(value) {
            self.exposed.push(var.index());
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
        let landing = self.landing();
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
            landing,
        });
        self.sight(value, Seen::Action(id));
    }

    /// Makes one store of a choice where a conditional only decides what an address ends up with: both arms store to
    /// it, or one arm overrides an earlier store or keeps the larger or smaller value. The arms' actions start at the
    /// two indices.
    pub(super) fn fuse_stores(&mut self, condition: TermId, then: usize, otherwise: usize, guards: [TermId; 2]) {
        let (end, within) = (self.graph.actions.len(), self.within);
        if end - then > RECENT_STORES {
            return;
        }
        for index in then..end {
            let Action { address: Some(address), value, guard, .. } = self.graph.actions[index] else { continue };
            let is_live = |it: &Action, guard| {
                (it.address, it.guard, it.within, it.fate) == (Some(address), guard, within, Fate::Lasts)
            };
            if !is_live(&self.graph.actions[index], guard) {
                continue;
            }
            let is_direct = guard == guards[usize::from(index >= otherwise)];
            let is_known = self.moment().memory.iter().any(|it| it.0 == address);
            let old = self.load(address);
            let actions = &self.graph.actions.raw;
            let twin = (otherwise.max(index + 1)..end)
                .find(|&at| is_direct && index < otherwise && is_live(&actions[at], guards[1]));
            let mut recent = self
                .graph
                .sightings
                .iter()
                .rev()
                .take_while(|it| it.statement > self.statement)
                .take(4 * RECENT_STORES);
            let is_exchanged = actions[then..end].iter().any(|it| it.value == old)
                || recent.any(|it| it.term == old && matches!(it.seen, Seen::Updated { .. }));
            let choice = match twin {
                Some(twin) => self.graph.select(condition, value, self.graph.actions[twin].value),
                None if is_known => old,
                None => {
                    let outer = self.guard();
                    let (mut own, outer) = (self.graph.conjuncts(guard), self.graph.conjuncts(outer));
                    own.retain(|it| !outer.contains(it));
                    let own = self.graph.all(&own);
                    self.graph.select(own, value, old)
                }
            };
            // Other conditions may still guard the larger or smaller value.
            let (rest, kept) = match (self.graph.op(choice), self.graph.operands(choice)) {
                (Op::Select, &[rest, kept, last]) if last == old && twin.is_none() => (rest, kept),
                _ => (Values::TRUE, choice),
            };
            if twin.is_some() || is_known || (matches!(self.graph.op(kept), Op::Max | Op::Min) && !is_exchanged) {
                twin.into_iter().chain([index]).for_each(|at| self.graph.values.actions[at].fate = Fate::Replaced);
                let path = self.moment().path.clone();
                self.assume(rest);
                let first_sighting = self.graph.sightings.len();
                self.store(address, kept);
                self.restore_old_value(first_sighting, ActionId::new(index));
                self.moment().path = path;
                self.moment().memory.last_mut().into_iter().for_each(|stored| stored.1 = choice);
            }
        }
    }

    /// A fused store overwrites what was there before the conditional, and not what its arms left.
    fn restore_old_value(&mut self, fused: usize, arm: ActionId) {
        let (earlier, later) = self.graph.values.sightings.split_at_mut(fused);
        let mut recent = earlier.windows(2).rev().take(8 * RECENT_STORES);
        if let (Some([_, old]), [_, overwritten]) = (recent.find(|it| it[0].seen == Seen::Action(arm)), later) {
            overwritten.term = old.term;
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

    /// A call may change whatever it is given the address of, now or earlier.
    pub(super) fn write_through(&mut self, call: TermId, arguments: &[TermId]) {
        self.moment().memory.clear();
        // A flag that is handed out in a table of options does not stay 0. A total that a loop keeps is left alone.
        for index in self.exposed.len().saturating_sub(MAX_EXPOSED)..self.exposed.len() {
            let slot = self.exposed[index];
            if self.moment().slots[slot].is_some_and(|it| self.graph.as_int(it).is_some()) {
                self.moment().slots[slot] = Some(self.graph.unknown());
            }
        }
        for &argument in arguments {
            if let (&Op::Address(var), Some(slot)) = (self.graph.op(argument), self.slot_at(argument)) {
                let output = self.graph.intern(Op::Output(var), &[call]);
                self.assign(slot, output);
            }
        }
    }
}
