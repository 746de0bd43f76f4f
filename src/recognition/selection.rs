//! From the instances on a board to the plans that are reported: each once, the most specific, nested.

use std::cmp::Reverse;

use plansight_blackboard::{Board, Id};
use plansight_library::Library;
use plansight_model::normal::{ExprKind, Function, StmtId, StmtKind, Storage};
use plansight_model::plan::PlanId;
use plansight_model::recognition::Instance;
use rustc_hash::FxHashMap;

use crate::plans::relations::{builds_on, specialises};

/// An instance that is worth reporting.
#[derive(Clone, Copy)]
pub struct Reported<'a> {
    pub id: Id<Instance>,
    pub instance: &'a Instance,
    /// Its first loop or, with none, the statement that completes its work.
    pub main: StmtId,
    /// The smallest one that holds it, as an index into the same list.
    pub parent: Option<usize>,
}

impl Reported<'_> {
    /// It is this plan, or a special case of it.
    pub fn is(&self, plan: PlanId, library: &Library) -> bool {
        self.plan() == plan || specialises(library, self.plan(), plan)
    }

    pub fn plan(&self) -> PlanId {
        self.instance.form.plan
    }

    pub fn has(&self, statement: StmtId) -> bool {
        self.instance.statements.binary_search(&statement).is_ok()
    }

    fn len(&self) -> usize {
        self.instance.statements.len()
    }

    fn holds(&self, other: &Self) -> bool {
        other.len() <= self.len() && other.instance.statements.iter().all(|&statement| self.has(statement))
    }
}

/// The plans of a finished board, in the order of the code.
pub fn reported<'a>(board: &'a Board, library: &Library) -> Vec<Reported<'a>> {
    let Some((_, function)) = board.first::<Function>() else { return Vec::new() };
    let mut found: Vec<_> = (board.all::<Instance>())
        .filter(|(_, instance)| is_own(function, instance, library) && !instance.is_exempt(board, function))
        .filter_map(|(id, instance)| {
            Some(Reported { id, instance, main: instance.main_statement(function)?, parent: None })
        })
        .collect();

    // Of duplicates, the first in this order stays: the largest, then the surest, then the oldest.
    let confidence = |found: &Reported| board.entry(found.id.any()).confidence;
    found.sort_by(|a, b| b.len().cmp(&a.len()).then(confidence(b).total_cmp(&confidence(a))));
    let found = without(found, |(index, it), (other_index, other)| {
        // One loop may carry out a plan several times over, on different data.
        let same_data = || !function.is_loop(it.main) || other.instance.roles == it.instance.roles;
        // A plan that is made of steps may have the same plan as one of them.
        let goes_on =
            |&statement: &StmtId| function.is_loop(statement) && Some(&statement) > it.instance.statements.last();
        let is_step =
            || !library.plans[it.plan()].header.uses.is_empty() && other.instance.statements.iter().any(goes_on);
        let same_place = || (other.holds(it) || (other.main == it.main && same_data())) && !is_step();
        other_index < index && other.plan() == it.plan() && same_place()
    });
    let mut found = without(found, |(_, it), (_, other)| {
        is_above(library, other, it, specialises) && does_the_work_of(function, library, other, it)
    });

    found.sort_by_key(|it| (it.main, Reverse(it.len()), it.plan(), it.id.any()));
    nest(&mut found, library);
    found
}

/// Calling a sort is not a sort, even with the work of preparing its arguments. But dividing a helper's sum is a mean:
/// the function takes the last step itself, and the plan says that it uses others.
fn is_own(function: &Function, instance: &Instance, library: &Library) -> bool {
    let is_own = |statement: StmtId| !function.statements[statement].inlined;
    let mut loops = instance.statements.iter().copied().filter(|&statement| function.is_loop(statement)).peekable();
    let may_finish_it = loops.peek().is_none() || !library.plans[instance.form.plan].header.uses.is_empty();
    loops.any(is_own) || (may_finish_it && instance.last_work(function).is_some_and(is_own))
}

/// A relation that a faulty library makes mutual counts for neither side.
fn is_above(library: &Library, a: &Reported, b: &Reported, relation: fn(&Library, PlanId, PlanId) -> bool) -> bool {
    relation(library, a.plan(), b.plan()) && !relation(library, b.plan(), a.plan())
}

/// Given that they share a main statement: the two are one computation, and not two that are fused in a loop.
fn does_the_work_of(function: &Function, library: &Library, special: &Reported, general: &Reported) -> bool {
    let is_update = |statement: StmtId| match function.statements[statement].kind {
        StmtKind::Assign { target, .. } => match function.expressions[target].kind {
            ExprKind::Var(var) => function.variables[var].storage != Storage::Temporary,
            _ => true,
        },
        _ => false,
    };
    let mut inside = general.instance.statements.iter().copied().filter(|&it| function.contains(general.main, it));
    // A plan that is also made of the general one keeps that step: a variance is a mean, and starts from another.
    let is_used = library.plans[special.plan()].header.uses.contains(&general.instance.name);
    if is_used && special.instance.statements.last() != general.instance.statements.last() {
        return false;
    }
    library.plans[general.plan()].header.trivial || inside.all(|it| !is_update(it) || special.has(it))
}

/// For each statement, the instances that have it. Only those that have an instance's main statement can hold it.
fn by_statement(found: &[Reported]) -> FxHashMap<StmtId, Vec<usize>> {
    let mut holders: FxHashMap<_, Vec<_>> = found.iter().map(|it| (it.main, Vec::new())).collect();
    for (index, it) in found.iter().enumerate() {
        for statement in &it.instance.statements {
            if let Some(holders) = holders.get_mut(statement) {
                holders.push(index);
            }
        }
    }
    holders
}

/// Drops each instance that yields to another that has its main statement. Both come with their indices.
fn without<'a>(
    found: Vec<Reported<'a>>,
    yields_to: impl Fn((usize, &Reported<'a>), (usize, &Reported<'a>)) -> bool,
) -> Vec<Reported<'a>> {
    let holders = by_statement(&found);
    let stays = |&(index, it): &(usize, &Reported<'a>)| {
        !holders[&it.main].iter().any(|&other| other != index && yields_to((index, it), (other, &found[other])))
    };
    found.iter().enumerate().filter(stays).map(|(_, it)| *it).collect()
}

fn nest(found: &mut [Reported], library: &Library) {
    let holders = by_statement(found);
    let encloses = |outer: &Reported, inner: &Reported| {
        outer.holds(inner) && (outer.len() > inner.len() || is_above(library, outer, inner, builds_on))
    };
    let is_trivial = |it: &Reported| library.plans[it.plan()].header.trivial;
    for index in 0..found.len() {
        let it = &found[index];
        // A trivial plan says how a loop runs, so what the loop achieves is no step of it.
        let around = holders[&it.main]
            .iter()
            .copied()
            .filter(|&other| other != index && !is_trivial(&found[other]) && encloses(&found[other], it));
        found[index].parent = around.reduce(|best, other| {
            if found[other].len() < found[best].len() || encloses(&found[best], &found[other]) { other } else { best }
        });
    }
}
