//! Regions: the statements that are run as one piece of code.

use plansight_model::libc::Effect;
use plansight_model::normal::{ExprId, ExprKind, Function, StmtId, StmtKind, Storage};
use plansight_model::operator::BinaryOp;

use super::effects::{self, Footprint, Variables, is_self_call};

/// How many neighbours of a loop are looked at, on each side and at each level.
const REACH: usize = 24;

/// A neighbour with more statements than this is a job of its own.
const LARGEST_NEIGHBOUR: usize = 40;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Region {
    /// The statements that must do the work, in order.
    pub core: Vec<StmtId>,
    /// The core, and what prepares and finishes it, in order.
    pub members: Vec<StmtId>,
}

impl Region {
    /// Exactly these statements, which are in order.
    pub fn of(members: Vec<StmtId>) -> Self {
        Self { core: members.clone(), members }
    }

    /// A function from its first statement to its last. Only this region may call the function itself.
    pub fn whole(function: &Function) -> Self {
        Self::of(function.statements.indices().collect())
    }

    /// A loop, and the assignments that start the variables that it updates.
    pub fn tight(function: &Function, the_loop: StmtId) -> Self {
        let mut region = Self::of(function.subtree(the_loop).collect());
        let mut wanted = Footprint::of(function, function.subtree(the_loop));
        let mut settled = Variables::default();
        for before in siblings(function, the_loop).0.iter().rev().take(REACH).copied() {
            let footprint = Footprint::of(function, function.subtree(before).take(4 * LARGEST_NEIGHBOUR));
            if let StmtKind::Assign { target, .. } = function.statements[before].kind
                && let Some(var) = effects::as_variable(function, target)
                && !settled.has(var)
                && !settled.meets(&footprint.read)
                && !region.is_sample_data(function, before)
                && (wanted.assigned.has(var) || wanted.read.has(var) && footprint.read.iter().next().is_none())
            {
                wanted.read.add_all(&footprint.read);
                region.members.push(before);
            } else {
                settled.add_all(&footprint.assigned);
            }
        }
        region.members.sort_unstable();
        region
    }

    /// A loop with the loop-free code around it that guards it, computes its inputs or uses its results.
    pub fn wide(function: &Function, the_loop: StmtId) -> Self {
        let mut region = Self::of(function.subtree(the_loop).collect());
        let enclosing = function.ancestors(the_loop).take_while(|&id| !function.is_loop(id)).take(REACH);
        let levels: Vec<_> = [the_loop].into_iter().chain(enclosing).collect();
        let mut footprint = Footprint::of(function, function.subtree(the_loop));
        region.add_finish(function, &levels, &mut footprint);
        region.add_start(function, &levels, footprint.read);
        region.members.sort_unstable();
        region
    }

    fn add_finish(&mut self, function: &Function, levels: &[StmtId], so_far: &mut Footprint) {
        for &after in levels.iter().flat_map(|&level| siblings(function, level).1.iter().take(REACH)) {
            let (kind, effect) = (&function.statements[after].kind, effects::effect(function, after));
            if matches!(kind, StmtKind::Call { result: None, .. }) && effect != Some(Effect::Prints) {
                continue;
            } else if !is_plain(function, after) {
                return;
            }
            let footprint = Footprint::of(function, function.subtree(after));
            let is_field = |place: ExprId| matches!(function.expressions[place].kind, ExprKind::Field(..));
            let sets_field = matches!(*kind, StmtKind::Assign { target, .. } if is_field(target));
            if so_far.assigned.meets(&footprint.read)
                || sets_field && so_far.read.meets(&footprint.stored)
                || matches!(kind, StmtKind::Return(_) | StmtKind::Call { .. } | StmtKind::Scope { .. })
                || function.statements[after].inlined
            {
                self.members.extend(function.subtree(after));
                so_far.read.add_all(&footprint.read);
                so_far.assigned.add_all(&footprint.assigned);
            }
        }
    }

    fn add_start(&mut self, function: &Function, levels: &[StmtId], mut needed: Variables) {
        // What comes from code that is left out. Earlier statements knew it by other values.
        let mut given = Variables::default();
        for (depth, &level) in levels.iter().enumerate() {
            if depth > 0 {
                self.add_enclosing(function, level, levels[depth - 1], &mut needed, &given);
            }
            let before = siblings(function, level).0;
            for (position, &id) in before.iter().enumerate().rev().take(REACH) {
                let footprint = Footprint::of(function, function.subtree(id).take(4 * LARGEST_NEIGHBOUR));
                let previous = position.checked_sub(1).map(|position| before[position]);
                let is_guard = matches!(function.statements[id].kind, StmtKind::If { .. } | StmtKind::Scope { .. });
                let matters = needed.meets(&footprint.assigned)
                    || needed.meets(if is_guard { &footprint.read } else { &footprint.stored });
                if matters
                    && is_plain(function, id)
                    && ![&footprint.read, &footprint.assigned].iter().any(|touched| given.meets(touched))
                    && !self.is_source(function, id)
                    && !previous.is_some_and(|previous| self.takes_from_source(function, previous, &footprint))
                {
                    self.members.extend(function.subtree(id));
                    needed.add_all(&footprint.read);
                } else {
                    footprint.assigned.iter().filter(|&var| needed.has(var)).for_each(|var| given.add(var));
                }
            }
        }
    }

    /// Adds a scope, or a conditional that chooses between the loop and a short cut.
    fn add_enclosing(
        &mut self,
        function: &Function,
        id: StmtId,
        inner: StmtId,
        needed: &mut Variables,
        given: &Variables,
    ) {
        let StmtKind::If { then, otherwise, .. } = &function.statements[id].kind else { return self.members.push(id) };
        let other = if then.binary_search(&inner).is_ok() { otherwise } else { then };
        let tested = Footprint::of(function, [id]).read;
        if needed.meets(&tested) && !given.meets(&tested) && other.iter().all(|&id| is_plain(function, id)) {
            let added = [id].into_iter().chain(other.iter().flat_map(|&id| function.subtree(id)));
            needed.add_all(&Footprint::of(function, added.clone()).read);
            self.members.extend(added);
        }
    }

    /// Whether a statement makes the data to be worked on, in whose place generated data is put.
    fn is_source(&self, function: &Function, id: StmtId) -> bool {
        let is_variable = |expr| effects::as_variable(function, expr).is_some();
        let is_one_record = |record| {
            is_variable(record) || matches!(function.expressions[record].kind, ExprKind::Deref(it) if is_variable(it))
        };
        match function.statements[id].kind {
            StmtKind::Call { .. } => effects::effect(function, id) != Some(Effect::Pure),
            StmtKind::Clear(_) => true,
            StmtKind::Assign { target, .. } => match function.expressions[target].kind {
                ExprKind::Var(_) => self.is_sample_data(function, id),
                ExprKind::Field(record, _) => !is_one_record(record) || self.is_sample_data(function, id),
                _ => true,
            },
            _ => false,
        }
    }

    /// Whether a statement only takes over the result of the call before it, which is a source.
    fn takes_from_source(&self, function: &Function, call: StmtId, footprint: &Footprint) -> bool {
        let StmtKind::Call { result: Some(var), .. } = function.statements[call].kind else { return false };
        function.variables[var].storage == Storage::Temporary
            && footprint.read.has(var)
            && self.is_source(function, call)
    }

    /// `n = 29` in a demonstration, as against a counter's start, a width such as 32, or a sentinel such as `INT_MAX`.
    fn is_sample_data(&self, function: &Function, id: StmtId) -> bool {
        let StmtKind::Assign { target, value } = function.statements[id].kind else { return false };
        let counts_up = |&id: &StmtId| {
            let StmtKind::Assign { target: counter, value } = function.statements[id].kind else { return false };
            let ExprKind::Binary(BinaryOp::Add, from, _) = function.expressions[value].kind else { return false };
            let [target, counter, from] = [target, counter, from].map(|expr| effects::as_variable(function, expr));
            target.is_some() && target == counter && target == from
        };
        match function.expressions[value].kind {
            ExprKind::Int(8 | 16 | 32 | 64 | 128) => false,
            ExprKind::Int(4..9999) => !self.core.iter().any(counts_up),
            ExprKind::Text(_) => true,
            _ => false,
        }
    }

    pub fn contains(&self, id: StmtId) -> bool {
        self.members.binary_search(&id).is_ok()
    }

    pub(crate) fn recurs(&self, function: &Function) -> bool {
        self.members.len() == function.statements.len() && self.core.iter().any(|&id| is_self_call(function, id))
    }

    pub(crate) fn is_core(&self, id: StmtId) -> bool {
        self.core.binary_search(&id).is_ok()
    }
}

/// The statements before and after one in its block.
pub(super) fn siblings(function: &Function, id: StmtId) -> (&[StmtId], &[StmtId]) {
    let around = function.statements[id].parent.into_iter().flat_map(|it| function.statements[it].kind.blocks());
    let split = around.chain([&function.body]).find_map(|block| Some((block, block.binary_search(&id).ok()?)));
    split.map_or((&[], &[]), |(block, position)| (&block[..position], &block[position + 1..]))
}

/// Short code that neither repeats, nor reads input, nor is jumped into.
fn is_plain(function: &Function, root: StmtId) -> bool {
    let is_plain = |id: StmtId| match function.statements[id].kind {
        StmtKind::Loop { .. } | StmtKind::Opaque(_) | StmtKind::Target(_) => false,
        _ => {
            !is_self_call(function, id)
                && !matches!(
                    effects::effect(function, id),
                    Some(Effect::ReturnsInput | Effect::ReadsInto(_) | Effect::Scans(_))
                )
        }
    };
    function.statements[root].end.index() - root.index() <= LARGEST_NEIGHBOUR && function.subtree(root).all(is_plain)
}
