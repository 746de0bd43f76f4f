//! Evaluates statements: paths part at a conditional, and their values become choices where they meet again.

use plansight_model::normal::{ExprId, Label, StmtId, StmtKind, Storage, VarId};
use plansight_model::values::{Landing, Op, Seen, TermId, Values};

use super::terms::MAX_OPERANDS;
use super::{Destination, Evaluator, Jump, Moment};

/// More paths than this that meet at one point leave nothing known about the values that they disagree on.
const MAX_CHOICES: usize = 32;

/// So do more differing values than this, and more saved values than this in the jumps that are under way.
const MAX_DIFFERENCES: usize = 128;
const MAX_SAVED_SLOTS: usize = 1 << 18;

/// What is further from a label than this many bytes is not done at that label.
const LANDING_BYTES: u32 = 300;

impl Evaluator<'_> {
    pub(super) fn block(&mut self, block: &[StmtId]) {
        for &statement in block {
            let kind = &self.function.statements[statement].kind;
            self.statement = statement;
            if self.now.is_none() && self.can_be_jumped_into(statement) {
                self.start_afresh();
            }
            if self.now.is_some() {
                self.execute(statement, kind);
            }
        }
    }

    fn can_be_jumped_into(&self, statement: StmtId) -> bool {
        self.function.subtree(statement).any(|it| matches!(self.function.statements[it].kind, StmtKind::Target(_)))
    }

    fn execute(&mut self, statement: StmtId, kind: &StmtKind) {
        match kind {
            &StmtKind::Assign { target, value } => {
                let (address, value) = (self.address(target), self.value(value));
                self.store(address, value);
                if self.function.statements[statement].inlined {
                    self.note_helper_call();
                }
            }
            StmtKind::Clear(var) => {
                let fresh = self.graph.unknown();
                self.assign(var.index(), fresh);
            }
            StmtKind::Call { result, callee, arguments } => self.call(*result, *callee, arguments),
            StmtKind::If { condition, then, otherwise } => self.conditional(statement, *condition, then, otherwise),
            StmtKind::Loop { label, head, body, tail } => self.repeat(statement, *label, [head, body, tail]),
            StmtKind::Scope { label, body } => self.scope(statement, Destination::EndOf(*label), *label, &[body]),
            StmtKind::Break(label) => self.jump(Destination::EndOf(*label)),
            StmtKind::Continue(label) => self.jump(Destination::TailOf(*label)),
            StmtKind::Return(value) => {
                let value = value.map(|it| self.value(it));
                self.jump(Destination::Return(value));
            }
            StmtKind::Goto(_) => self.jump(Destination::Elsewhere),
            StmtKind::Target(_) => self.forget_everything(),
            StmtKind::Opaque(variables) => {
                let unknown = self.graph.unknown();
                self.act(None, unknown);
                self.moment().memory.clear();
                for var in variables {
                    let output = self.graph.intern(Op::Output(*var), &[unknown]);
                    self.assign(var.index(), output);
                }
            }
        }
    }

    fn start_afresh(&mut self) {
        self.now = Some(Moment::new(self.function.variables.len() + self.cells.len()));
        self.forget_everything();
    }

    /// A `goto` may arrive with any values.
    fn forget_everything(&mut self) {
        self.moment().memory.clear();
        let (mut forgotten, mut unknown) = (0, None);
        for slot in 0..self.moment().slots.len() {
            if self.last_writes.get(slot).is_none_or(Option::is_some) && !self.is_temporary(slot) {
                forgotten += 1;
                // Beyond the limit they share a term, or each label would add one for each variable.
                unknown = unknown.filter(|_| forgotten > MAX_DIFFERENCES).or_else(|| Some(self.graph.unknown()));
                self.moment().slots[slot] = unknown;
            }
        }
    }

    pub(super) fn is_temporary(&self, slot: usize) -> bool {
        self.function.variables.get(slot).is_some_and(|it| it.storage == Storage::Temporary)
    }

    pub(super) fn jump(&mut self, to: Destination) {
        let Some(mut moment) = self.now.take() else { return };
        moment.is_forgotten = self.jumps.len() * moment.slots.len() > MAX_SAVED_SLOTS;
        if moment.is_forgotten || (to.ends_function() && self.within.is_none()) {
            (moment.slots, moment.memory) = Default::default();
        }
        self.jumps.push(Jump { to, from: self.statement, moment });
    }

    fn conditional(&mut self, statement: StmtId, condition: ExprId, then: &[StmtId], otherwise: &[StmtId]) {
        let mut holds = self.condition(condition);
        if let Some(constant) = self.graph.as_int(holds) {
            let (taken, skipped) = if constant != 0 { (then, otherwise) } else { (otherwise, then) };
            // A reader wants to know what a loop does even where it seems never to be reached.
            let mut skipped =
                skipped.iter().flat_map(|&it| self.function.subtree(it)).map(|it| &self.function.statements[it]);
            if !skipped.any(|it| matches!(it.kind, StmtKind::Loop { .. }) && !it.inlined) {
                return self.block(taken);
            }
            let unknown = self.graph.unknown();
            holds = self.graph.truth(unknown);
        }
        let fails = self.graph.not(holds);
        let (before, first_jump) = (self.moment().clone(), self.jumps.len());
        let path = before.path.clone();

        let (first_store, first_guard) = self.arm(holds, then);
        let taken = self.now.replace(before);
        let (second_store, second_guard) = self.arm(fails, otherwise);
        self.statement = statement;
        let both_go_on = taken.is_some() && self.now.is_some();
        let survived = if taken.is_some() { holds } else { fails };
        if let Some(taken) = taken {
            self.merge(holds, taken);
        }
        if let Some(now) = self.now.as_mut().filter(|_| !both_go_on) {
            now.survived = survived;
        }
        self.resume(path, first_jump);
        if both_go_on {
            self.fuse_stores(holds, first_store, second_store, [first_guard, second_guard]);
        }
    }

    /// Returns where the arm's actions start, and their guard.
    fn arm(&mut self, condition: TermId, block: &[StmtId]) -> (usize, TermId) {
        self.assume(condition);
        let start = (self.graph.actions.len(), if block.is_empty() { Values::FALSE } else { self.guard() });
        self.block(block);
        start
    }

    pub(super) fn assume(&mut self, condition: TermId) {
        let path = &mut self.moment().path;
        // A very long path keeps its start, which is what the paths that it will meet share.
        path.truncate(MAX_OPERANDS * 2);
        path.push(condition);
    }

    /// Runs blocks, and gathers the jumps to their end.
    pub(super) fn scope(&mut self, statement: StmtId, end: Destination, label: Label, blocks: &[&Vec<StmtId>]) {
        let (path, first_jump) = (self.moment().path.clone(), self.jumps.len());
        self.local_labels.push(label);
        blocks.iter().for_each(|block| self.block(block));
        self.local_labels.pop();
        self.statement = statement;
        let first = self.landing().map_or(statement, |it| it.first);
        self.arrive(end, path, first_jump);
        if let Some(now) = self.now.as_mut().filter(|_| self.function.goto_labels.contains(&label)) {
            now.landing = Some(Landing { label: statement, first });
        }
    }

    pub(super) fn landing(&self) -> Option<Landing> {
        let start = |it: StmtId| self.function.statements[it].span.start;
        let is_near = |it: &Landing| start(self.statement).abs_diff(start(it.label)) <= LANDING_BYTES;
        self.now.as_ref()?.landing.filter(|it| self.within.is_none() && is_near(it))
    }

    /// Merges the present path with those that have jumped to this point.
    pub(super) fn arrive(&mut self, here: Destination, path: Vec<TermId>, first_jump: usize) {
        let arriving: Vec<_> = self.jumps.extract_if(first_jump.., |jump| jump.to == here).collect();
        if arriving.len() > MAX_CHOICES || arriving.iter().any(|it| it.moment.is_forgotten) {
            self.start_afresh();
            return self.resume(path, first_jump);
        }
        let paths = || arriving.iter().map(|it| &it.moment).chain(&self.now).map(|it| &it.path);
        let shared = (0..).take_while(|&at| paths().count() > 1 && all_agree(paths().map(|it| it.get(at)))).count();
        for Jump { moment, .. } in arriving.into_iter().rev() {
            let condition = self.graph.all(&moment.path[shared.min(moment.path.len())..]);
            self.merge(condition, moment);
        }
        self.resume(path, first_jump);
    }

    /// Goes on along `path`, less the cases in which a jump has been made to a later point of the same iteration.
    pub(super) fn resume(&mut self, path: Vec<TermId>, first_jump: usize) {
        let Some(now) = &mut self.now else { return };
        let shared = path.len();
        now.path = path;
        for index in (first_jump..self.jumps.len()).take(MAX_CHOICES) {
            let Jump { to, moment, .. } = &self.jumps[index];
            let is_local = match to {
                Destination::TailOf(label) => self.local_labels.contains(label),
                // The first label is that of the loop itself.
                Destination::EndOf(label) => {
                    self.local_labels.iter().skip(self.within.iter().len()).any(|it| it == label)
                }
                _ => false,
            };
            if is_local {
                let jumped = self.graph.all(&moment.path[shared.min(moment.path.len())..]);
                let stayed = self.graph.not(jumped);
                self.assume(stayed);
            }
        }
    }

    /// Makes the present moment `other` where the condition holds.
    fn merge(&mut self, condition: TermId, other: Moment) {
        let Some(now) = self.now.take() else { return self.now = Some(other) };
        let (mut slots, mut memory) = (now.slots, now.memory);
        let (mut differences, mut unknown) = (0, None);
        for (slot, (mine, theirs)) in slots.iter_mut().zip(other.slots).enumerate().filter(|(_, it)| *it.0 != it.1) {
            let storage = self.function.variables.get(slot).map(|it| it.storage);
            if mine.and(theirs).is_none() && matches!(storage, Some(Storage::Local | Storage::Temporary)) {
                *mine = mine.or(theirs);
                continue;
            }
            differences += 1;
            if differences > MAX_DIFFERENCES {
                *mine = Some(*unknown.get_or_insert_with(|| self.graph.unknown()));
                continue;
            }
            let mut or_input =
                |it: Option<TermId>| it.unwrap_or_else(|| self.graph.intern(Op::Input(VarId::new(slot)), &[]));
            let (theirs, present) = (or_input(theirs), or_input(*mine));
            let choice = self.graph.select(condition, theirs, present);
            *mine = Some(choice);
            if storage.is_some() {
                self.sight(choice, Seen::Merged(VarId::new(slot)));
            }
        }
        memory.retain_mut(|(address, value)| {
            let theirs = other.memory.iter().find(|it| it.0 == *address);
            theirs.inspect(|it| *value = self.graph.select(condition, it.1, *value)).is_some()
        });
        self.now = Some(Moment { slots, memory, ..now });
    }

    /// The function's result is a choice among its returns.
    pub(super) fn join_returns(&mut self) {
        let mut result = None;
        for jump in std::mem::take(&mut self.jumps).into_iter().rev() {
            let Destination::Return(Some(value)) = jump.to else { continue };
            self.statement = jump.from;
            self.sight(value, Seen::Returned);
            let condition = self.graph.all(&jump.moment.path);
            let choice = result.map_or(value, |later| self.graph.select(condition, value, later));
            if result.replace(choice).is_some() {
                self.sight(choice, Seen::Chosen);
            }
        }
        self.graph.values.result = result;
    }
}

fn all_agree<'a>(mut conditions: impl Iterator<Item = Option<&'a TermId>>) -> bool {
    conditions.next().flatten().is_some_and(|first| conditions.all(|it| it == Some(first)))
}
