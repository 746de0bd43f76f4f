//! Scenes: a few statements in focus, with the earlier code that sets up and guards them.

use std::ops::Range;

use plansight_model::normal::{ExprId, ExprKind, Function, StmtId, StmtKind, Storage, VarId};

use super::Surroundings;
use super::effects::{self, Footprint, Variables};
use super::region::siblings;

/// How many earlier statements are looked at. What comes before them may have left anything.
const REACH: usize = 60;
/// An earlier statement with more parts than this is not run, and what it mentions may be anything afterwards.
const LARGEST_STEP: usize = 80;
const LARGEST_FOCUS: usize = 250;

/// One step on the way to the focus.
#[derive(Debug)]
pub(crate) enum Step {
    Run(StmtId),
    /// The focus is reached only where this condition has this value.
    Assume(ExprId, bool),
    Forget(Vec<VarId>),
}

pub struct Scene<'a> {
    pub function: &'a Function,
    /// Neighbours in one block.
    pub(crate) focus: Vec<StmtId>,
    pub(crate) context: Vec<Step>,
    /// The variables that earlier code may have set. `None` where that may be any.
    earlier: Option<Variables>,
    /// What the focus reads, and what that is worked out from.
    needed: Variables,
    /// Its literals. Inputs are drawn from these too, so that its tests go both ways.
    pub(crate) constants: Vec<i64>,
    pub(crate) lengths: &'a [(VarId, VarId)],
}

impl<'a> Scene<'a> {
    /// The smallest scene whose focus holds two statements. `None` where that is too large.
    pub fn covering(function: &'a Function, first: StmtId, last: StmtId) -> Option<Self> {
        let upwards = |id: StmtId| [id].into_iter().chain(function.ancestors(id));
        let focus = upwards(first).find_map(|start| {
            let run: Vec<_> =
                [start].into_iter().chain(siblings(function, start).1.iter().copied()).take(LARGEST_FOCUS).collect();
            let end = run.iter().position(|&id| function.contains(id, last))?;
            Some(run[..=end].to_vec())
        })?;
        let mut scene = Self {
            function,
            focus,
            context: Vec::new(),
            earlier: Some(Variables::default()),
            needed: Variables::default(),
            constants: Vec::new(),
            lengths: &[],
        };
        if scene.statements().count() > LARGEST_FOCUS {
            return None;
        }
        let mut needed = Footprint::of(function, scene.statements()).read;
        if scene.add_context(&mut needed).is_none() {
            scene.earlier = None;
        }
        scene.needed = needed;
        scene.context.reverse();
        scene.gather_constants();
        Some(scene)
    }

    pub fn range(&self) -> Range<StmtId> {
        self.focus[0]..self.function.statements[self.focus[self.focus.len() - 1]].end
    }

    /// The statements in focus, and all that they contain.
    pub fn statements(&self) -> impl DoubleEndedIterator<Item = StmtId> + Clone + use<> {
        let Range { start, end } = self.range();
        (start.index()..end.index()).map(StmtId::new)
    }

    /// The earlier statements that are run for it.
    pub fn setup(&self) -> impl Iterator<Item = StmtId> {
        self.context.iter().filter_map(|step| if let Step::Run(id) = step { Some(*id) } else { None })
    }

    pub(crate) fn depends_on(&self, var: VarId) -> bool {
        self.needed.has(var)
    }

    pub(crate) fn is_unset(&self, var: VarId) -> bool {
        self.earlier.as_ref().is_some_and(|it| !it.has(var))
    }

    /// Walks back from the focus. `None` where it does not get to the function's start.
    fn add_context(&mut self, needed: &mut Variables) -> Option<()> {
        let function = self.function;
        let (mut inner, mut reach) = (self.focus[0], REACH);
        loop {
            for &id in siblings(function, inner).0.iter().rev() {
                reach = reach.checked_sub(1)?;
                self.add_earlier(id, needed)?;
            }
            let Some(outer) = function.statements[inner].parent else { return Some(()) };
            reach = reach.checked_sub(1)?;
            match &function.statements[outer].kind {
                StmtKind::If { condition, then, .. } => {
                    let tested = Footprint::of(function, [outer]).read;
                    if needed.meets(&tested) {
                        needed.add_all(&tested);
                        self.context.push(Step::Assume(*condition, then.binary_search(&inner).is_ok()));
                    }
                }
                StmtKind::Loop { head, .. } => {
                    for &id in head.iter().rev().filter(|_| head.binary_search(&inner).is_err()) {
                        self.add_earlier(id, needed)?;
                    }
                    // Earlier rounds may have left anything.
                    self.forget(outer)?;
                }
                _ => {}
            }
            inner = outer;
        }
    }

    fn add_earlier(&mut self, id: StmtId, needed: &mut Variables) -> Option<()> {
        let function = self.function;
        if function.subtree(id).nth(LARGEST_STEP).is_some() {
            return self.forget(id);
        }
        let has = |test: fn(&StmtKind) -> bool| function.subtree(id).any(|it| test(&function.statements[it].kind));
        if has(|kind| matches!(kind, StmtKind::Target(_))) {
            return None;
        }
        let footprint = Footprint::of(function, function.subtree(id));
        let calls = has(|kind| matches!(kind, StmtKind::Call { .. }));
        let jumps = has(|it| {
            matches!(it, StmtKind::Return(_) | StmtKind::Break(_) | StmtKind::Continue(_) | StmtKind::Goto(_))
        });
        let is_global = |var: VarId| function.variables[var].storage == Storage::Global;
        // What it does to memory through one pointer may be seen through another.
        let is_shared = |var: VarId| needed.has(var) && !function.variables[var].ty.is_integer();
        if needed.meets(&footprint.assigned)
            || footprint.read.iter().any(is_shared)
            || (calls || jumps) && needed.meets(&footprint.read)
            || calls && needed.iter().any(is_global)
            || takes_address(function, id, needed)
        {
            needed.add_all(&footprint.read);
            if let Some(earlier) = &mut self.earlier {
                earlier.add_all(&footprint.read);
                earlier.add_all(&footprint.assigned);
            }
            self.context.push(Step::Run(id));
        }
        Some(())
    }

    /// Notes that a statement which is not run may have changed the variables that it assigns, and any memory that it mentions.
    fn forget(&mut self, id: StmtId) -> Option<()> {
        let function = self.function;
        let is_target = |it: StmtId| matches!(function.statements[it].kind, StmtKind::Target(_));
        if function.subtree(id).nth(4 * LARGEST_FOCUS).is_some() || function.subtree(id).any(is_target) {
            return None;
        }
        let footprint = Footprint::of(function, function.subtree(id));
        let is_memory =
            |&var: &VarId| !function.variables[var].ty.is_integer() && !function.variables[var].ty.is_float();
        let mut variables: Vec<_> = footprint.read.iter().filter(is_memory).collect();
        variables.extend(footprint.assigned.iter());
        self.context.push(Step::Forget(variables));
        Some(())
    }

    fn gather_constants(&mut self) {
        let function = self.function;
        let earlier = self.context.iter().flat_map(|step| match *step {
            Step::Run(id) if matches!(function.statements[id].kind, StmtKind::If { .. }) => {
                function.statements[id].kind.expressions().next()
            }
            Step::Assume(condition, _) => Some(condition),
            _ => None,
        });
        let mut constants = Vec::new();
        for root in self.statements().flat_map(|id| function.statements[id].kind.expressions()).chain(earlier) {
            function.walk(root, &mut |_, expr| {
                if let ExprKind::Int(value @ (..0 | 2..)) = expr.kind {
                    constants.push(value);
                }
            });
        }
        constants.sort_unstable();
        constants.dedup();
        self.constants = constants;
    }

    /// Gives it arrays and pointers, each with the variable that is presumed to hold its length.
    pub fn presuming(self, lengths: &'a [(VarId, VarId)]) -> Self {
        Self { lengths, ..self }
    }

    /// Makes it draw the same inputs as a scene of code that differs by an edit.
    pub fn with_inputs_of(self, other: &Scene<'a>) -> Self {
        Self { constants: other.constants.clone(), lengths: other.lengths, needed: other.needed.clone(), ..self }
    }

    /// A test of whether the focus has an assignment to a variable.
    pub(crate) fn assigning(&self) -> impl Fn(VarId) -> bool + use<> {
        let assigned = Footprint::of(self.function, self.statements()).assigned;
        move |var| assigned.has(var)
    }

    /// A test of whether what the focus leaves in a variable may be read.
    pub(crate) fn outliving(&self) -> impl Fn(VarId) -> bool + use<'a> {
        let (surroundings, focus) = (Surroundings::new(self.function), self.statements().collect::<Vec<_>>());
        move |var| surroundings.outlives(var, &focus)
    }
}

fn takes_address(function: &Function, id: StmtId, of: &Variables) -> bool {
    let mut found = false;
    for root in function.subtree(id).flat_map(|it| function.statements[it].kind.expressions()) {
        function.walk(root, &mut |_, expr| {
            found |= matches!(expr.kind, ExprKind::AddressOf(place) if effects::root(function, place).is_some_and(|var| of.has(var)));
        });
    }
    found
}
