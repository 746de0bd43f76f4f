//! Evaluates a loop: one iteration on symbols, then what each way out leaves behind.

use plansight_model::normal::{ExprId, ExprKind, Label, StmtId, StmtKind, Storage, VarId};
use plansight_model::values::{Exit, Loop, LoopId, Op, Seen, State, StateId, TermId, Values};

use super::exits;
use super::recurrences::{self, Marks};
use super::{Destination, Evaluator, Jump, Moment};

/// `Term::varies` has a bit for each level. Deeper loops are taken for unknown code.
const MAX_NESTING: u32 = 12;

/// A loop that updates more fixed places than this is treated as storing to the rest.
const MAX_CELLS: usize = 16;

/// Nothing is known of what a loop carries beyond so many values.
const MAX_STATES: usize = 64;

impl Evaluator<'_> {
    pub(super) fn repeat(&mut self, statement: StmtId, label: Label, [head, body, tail]: [&Vec<StmtId>; 3]) {
        if self.graph.open_loops.count_ones() == MAX_NESTING {
            let (unknown, assigned) = (self.graph.unknown(), self.assigned_in(statement));
            self.act(None, unknown);
            return assigned.into_iter().for_each(|slot| self.assign(slot, unknown));
        }
        let outer_cells = self.cells.len();
        let slots = self.slots_written_in(statement);
        let marks = Marks::now(&self.graph);
        let (id, outer_path) = self.open(statement);
        let (first_jump, first_write) = (self.jumps.len(), self.writes.len());
        let outer_labels = std::mem::take(&mut self.local_labels);
        let mut states = Vec::new();
        for slot in slots {
            if states.len() < MAX_STATES {
                states.extend(self.start_state(id, slot).map(|state| (slot, state)));
            } else if !self.is_temporary(slot) {
                self.moment().slots[slot] = Some(self.graph.unknown());
            }
        }

        self.scope(statement, Destination::TailOf(label), label, &[head, body]);
        self.block(tail);

        let end = self.now.take();
        for &(slot, state) in &states {
            let state = &mut self.graph.values.states[state];
            state.next = end.as_ref().and_then(|it| it.slots[slot]).unwrap_or(state.term);
            state.writes.extend(self.writes[first_write..].iter().filter(|it| it.0 == slot).map(|it| it.1));
        }
        let mut leaving = self.jumps.split_off(first_jump);
        for jump in &leaving {
            let condition = self.graph.all(&jump.moment.path);
            self.graph.values.loops[id].exits.push(Exit { condition, is_counted: false, statement: jump.from });
        }
        for &(_, state) in &states {
            self.graph.values.states[state].next = exits::given_it_goes_on(&mut self.graph, id, state);
        }
        let conditions = self.settle(id, &states, marks, &mut leaving);

        self.within = self.graph.loops[id].parent;
        self.graph.open_loops >>= 1;
        self.local_labels = outer_labels;
        self.statement = statement;
        self.leave(id, label, leaving, conditions, outer_path);
        self.write_back(outer_cells, first_jump, &states);
        if self.within.is_none() {
            self.writes.clear();
        }
    }

    fn open(&mut self, statement: StmtId) -> (LoopId, Vec<TermId>) {
        let (guard, parent, bit) = (self.guard(), self.within, self.graph.open_loops + 1);
        let (states, exits, actions, children, counting) = Default::default();
        let new = Loop {
            statement,
            parent,
            bit,
            guard,
            states,
            exits,
            actions,
            children,
            counting,
            yields_position: false,
            yields_count: false,
        };
        let id = self.graph.values.loops.push(new);
        self.sight(Values::TRUE, Seen::Loop(id));
        self.graph.open_loops |= bit;
        self.within = Some(id);
        self.moment().memory.clear();
        self.moment().survived = Values::TRUE;
        (id, std::mem::take(&mut self.moment().path))
    }

    /// The variables that a loop assigns, or whose address it hands out.
    fn assigned_in(&self, statement: StmtId) -> Vec<usize> {
        let function = self.function;
        let variable = |place: ExprId| match function.expressions[place].kind {
            ExprKind::Var(var) => Some(var),
            _ => None,
        };
        let mut assigned: Vec<VarId> = Vec::new();
        for kind in function.subtree(statement).map(|it| &function.statements[it].kind) {
            match kind {
                StmtKind::Assign { target, .. } => assigned.extend(variable(*target)),
                StmtKind::Call { result, .. } => assigned.extend(result),
                StmtKind::Clear(var) => assigned.push(*var),
                StmtKind::Opaque(variables) => assigned.extend(variables),
                _ => {}
            }
            for root in kind.expressions() {
                function.walk(root, &mut |_, expr| {
                    if let ExprKind::AddressOf(place) = expr.kind {
                        assigned.extend(variable(place));
                    }
                });
            }
        }
        assigned.sort_unstable();
        assigned.dedup();
        assigned.into_iter().map(VarId::index).collect()
    }

    /// As `assigned_in`, after giving a slot to each fixed place that the loop stores to, such as `*total`.
    fn slots_written_in(&mut self, statement: StmtId) -> Vec<usize> {
        let function = self.function;
        let mut slots = self.assigned_in(statement);
        let sightings = self.graph.sightings.len();
        let mut places = Vec::new();
        for inner in function.subtree(statement) {
            let StmtKind::Assign { target, .. } = function.statements[inner].kind else { continue };
            let mut is_fixed = !matches!(function.expressions[target].kind, ExprKind::Var(_));
            function.walk(target, &mut |_, expr| {
                is_fixed &= !matches!(expr.kind, ExprKind::Var(var) if slots.binary_search(&var.index()).is_ok());
            });
            if is_fixed && places.len() < MAX_CELLS * 4 && !self.is_on_the_way_out(inner, statement) {
                places.push(target);
            }
        }
        // Addresses are worked out without recent stores, as they will be inside the loop.
        let memory = std::mem::take(&mut self.moment().memory);
        let mut addresses: Vec<_> = places.into_iter().map(|place| self.address(place)).collect();
        self.moment().memory = memory;
        self.graph.values.sightings.truncate(sightings);
        addresses.sort_unstable();
        addresses.dedup();
        let contents: Vec<_> =
            addresses.iter().map(|&it| (self.graph.intern(Op::Load, &[it]), self.slot_at(it))).collect();
        let held: Vec<_> = contents.iter().map(|&(load, slot)| slot.map_or(load, |it| self.slot(it))).collect();
        addresses.retain(|&address| !held.iter().any(|&it| self.graph.contains(address, it)));
        for address in addresses.into_iter().take(MAX_CELLS) {
            let slot = self.slot_at(address).unwrap_or_else(|| {
                let value = self.load(address);
                self.cells.push(address);
                self.moment().slots.push(Some(value));
                self.moment().slots.len() - 1
            });
            if !slots.contains(&slot) {
                slots.push(slot);
            }
        }
        slots
    }

    /// Whether a statement is followed by a jump out of a loop, so that it carries nothing to the next iteration.
    fn is_on_the_way_out(&self, statement: StmtId, the_loop: StmtId) -> bool {
        let statements = &self.function.statements;
        let StmtKind::Loop { label, .. } = statements[the_loop].kind else { return false };
        let mut around = self.function.ancestors(statement).take_while(|&it| it != the_loop);
        around.any(|outer| {
            let blocks = statements[outer].kind.blocks().filter_map(|block| Some((*block.first()?, *block.last()?)));
            // Labels are numbered from the outside in.
            let leaves = |last: StmtId| {
                matches!(statements[last].kind, StmtKind::Return(_) | StmtKind::Goto(_))
                    || matches!(statements[last].kind, StmtKind::Break(to) if to <= label)
            };
            blocks.into_iter().any(|(first, last)| (first..last).contains(&statement) && leaves(last))
        })
    }

    /// Whether each iteration of the innermost open loop has a variable of its own.
    pub(super) fn is_inner(&self, var: VarId) -> bool {
        let Some(within) = self.within else { return false };
        let (variable, header) = (&self.function.variables[var], self.graph.loops[within].statement);
        match variable.storage {
            Storage::Local => variable.scope.start > self.function.statements[header].span.start,
            storage => storage == Storage::Temporary,
        }
    }

    /// Gives a slot a symbol for its value at the start of an iteration, unless each iteration has its own.
    fn start_state(&mut self, owner: LoopId, slot: usize) -> Option<StateId> {
        let variables = &self.function.variables;
        let is_inner = slot < variables.len() && self.is_inner(VarId::new(slot));
        if is_inner && self.moment().slots[slot].is_none() {
            return None;
        }
        let home = match slot.checked_sub(variables.len()) {
            Some(cell) => self.cells[cell],
            None => self.graph.intern(Op::Address(VarId::new(slot)), &[]),
        };
        let (id, init) = (self.graph.states.next_idx(), self.slot(slot));
        let term = self.graph.intern(Op::State(id), &[]);
        let writes = self.last_writes.get(slot).copied().flatten().into_iter().collect();
        self.graph.values.states.push(State {
            owner,
            term,
            home,
            init,
            next: term,
            updates: Vec::new(),
            writes,
            is_carried: false,
            steers: false,
        });
        self.graph.values.loops[owner].states.push(id);
        self.moment().slots[slot] = Some(term);
        Some(id)
    }

    /// Solves the loop's recurrences, and puts what each jump out of it carries in terms of the finished loop.
    /// Returns the condition on which each was taken.
    fn settle(&mut self, id: LoopId, states: &[(usize, StateId)], marks: Marks, leaving: &mut [Jump]) -> Vec<TermId> {
        // A test at the bottom ends a loop on the same condition, with the same results, as one at the top.
        for (exit, jump) in leaving.iter_mut().enumerate() {
            let mut updated = Vec::new();
            for &(slot, state) in states {
                let State { term, next, .. } = self.graph.states[state];
                let held = jump.moment.slots.get_mut(slot).filter(|it| **it == Some(next));
                if let Some(held) =
                    held.filter(|_| !recurrences::is_counter(&self.graph, state) && self.graph.contains(next, term))
                {
                    *held = Some(term);
                    updated.push((next, term));
                }
            }
            let condition = self.graph.loops[id].exits[exit].condition;
            self.graph.values.loops[id].exits[exit].condition =
                exits::one_iteration_later(&mut self.graph, condition, &updated);
            if jump.to.ends_function() {
                jump.moment.slots.clear();
            }
        }
        let raw: Vec<_> = self.graph.loops[id].exits.iter().map(|exit| exit.condition).collect();
        let mut solution = recurrences::solve(&mut self.graph, id, marks);
        for jump in leaving {
            let returned = match &mut jump.to {
                Destination::Return(value) => Some(value),
                _ => None,
            };
            for value in jump.moment.slots.iter_mut().chain(returned).flatten() {
                let solved = solution.apply(&mut self.graph, *value);
                *value = self.after(id, solved);
            }
            jump.moment.memory.clear();
            jump.moment.survived = Values::TRUE;
        }
        let exits: Vec<_> = self.graph.loops[id].exits.iter().map(|exit| exit.condition).collect();
        let solved = raw.into_iter().map(|raw| {
            let condition = solution.apply(&mut self.graph, raw);
            exits::given_none_of(&mut self.graph, condition, &exits)
        });
        solved.collect()
    }

    fn after(&mut self, id: LoopId, value: TermId) -> TermId {
        if !self.graph.varies_in(value, id) {
            return value;
        }
        match self.graph.op(value).clone() {
            op @ (Op::Sum | Op::Times(_) | Op::Product | Op::Div | Op::Field(_) | Op::Load) => {
                let mut operands = self.graph.terms[value].operands.clone();
                let is_shallow = operands.iter().all(|&it| self.graph.operands(it).len() <= 1);
                if is_shallow || op == Op::Sum {
                    operands.iter_mut().for_each(|it| *it = self.after(id, *it));
                    return self.graph.make(op, &operands);
                }
                self.graph.intern(Op::After(id), &[value])
            }
            _ => self.graph.intern(Op::After(id), &[value]),
        }
    }

    /// Makes each jump again from the place of the loop, on the condition that the loop ended that way.
    fn leave(&mut self, id: LoopId, label: Label, leaving: Vec<Jump>, conditions: Vec<TermId>, path: Vec<TermId>) {
        let (first_jump, is_only) = (self.jumps.len(), leaving.len() == 1);
        for (mut jump, condition) in leaving.into_iter().zip(conditions) {
            let exited = if is_only { Values::TRUE } else { self.graph.intern(Op::Exited(id), &[condition]) };
            jump.moment.path = path.iter().copied().chain([exited]).collect();
            self.jumps.push(jump);
        }
        self.arrive(Destination::EndOf(label), path, first_jump);
    }

    /// The places that had slots for the length of the loop are memory again.
    fn write_back(&mut self, outer_cells: usize, first_jump: usize, states: &[(usize, StateId)]) {
        let slots = self.function.variables.len() + outer_cells;
        let cells = self.cells.split_off(outer_cells);
        self.jumps[first_jump..].iter_mut().for_each(|jump| jump.moment.slots.truncate(slots));
        self.writes.retain(|it| it.0 < slots);
        let Some(Moment { slots: held, .. }) = &mut self.now else { return };
        for (index, (address, value)) in cells.into_iter().zip(held.split_off(slots)).enumerate() {
            let state = states.iter().find(|it| it.0 == slots + index).map(|it| &self.graph.states[it.1]);
            self.statement = state.and_then(|it| it.writes.last().copied()).unwrap_or(self.statement);
            value.into_iter().for_each(|value| self.store(address, value));
        }
    }
}
