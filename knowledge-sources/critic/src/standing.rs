//! How well some code is explained by the plans on a board.

use plansight_blackboard::Board;
use plansight_model::normal::{Function, StmtId};
use plansight_model::plan::Plans;
use plansight_model::recognition::{Instance, Proof};
use plansight_model::source::Span;

use crate::version::hull;

/// A form with this many statements more than another's says more, and is not just its neighbour.
const MARGIN: usize = 3;

/// How much a plan says. The order of the variants and of the fields is that of their weight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Tier {
    Trivial,
    General,
    Particular,
    Distinctive,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Standing {
    pub tier: Tier,
    pub size: usize,
    pub is_exact: bool,
}

/// An instance, with what is needed of it once its board is gone.
#[derive(Clone, Debug)]
pub(crate) struct Found {
    pub instance: Instance,
    pub standing: Standing,
    pub extent: Span,
    /// The header of each of its own loops.
    pub loops: Vec<Span>,
    statements: Vec<Span>,
}

impl Found {
    pub fn all(board: &Board, plans: &Plans) -> Vec<Self> {
        let Some((_, function)) = board.first::<Function>() else { return Vec::new() };
        let found =
            board.all::<Instance>().filter(|(_, it)| !it.is_exempt(board, function)).filter_map(|(id, instance)| {
                let (plan, form) = (&plans[instance.form.plan], instance.form.form);
                let tier = match plan.is_general(form) {
                    _ if plan.header.trivial => Tier::Trivial,
                    true => Tier::General,
                    false if plan.header.distinctive => Tier::Distinctive,
                    false => Tier::Particular,
                };
                let is_exact = match instance.proof {
                    Proof::Structure { exact } => exact,
                    Proof::Behaviour { .. } => board.entry(id.any()).confidence > 0.9,
                };
                let own = instance.statements.iter().copied().filter(|&it| !function.statements[it].inlined);
                let span = |id: StmtId| function.statements[id].span;
                Some(Self {
                    standing: Standing {
                        tier,
                        size: plan.forms[usize::from(form)].function.statements.len(),
                        is_exact,
                    },
                    extent: hull(function, own.clone())?,
                    loops: own.clone().filter(|&it| function.is_loop(it)).map(span).collect(),
                    statements: own.map(span).collect(),
                    instance: instance.clone(),
                })
            });
        found.collect()
    }

    pub fn covers(&self, text: Span) -> bool {
        self.statements.iter().any(|it| it.start <= text.end && text.start <= it.end)
    }

    /// Whether it explains code better than another instance did before an edit.
    pub fn improves_on(&self, other: &Self) -> bool {
        let (new, old) = (self.standing, other.standing);
        if self.instance.form.plan == other.instance.form.plan {
            // Right code is often inexact, and any bound can be nudged until it is not.
            return new.tier > old.tier || new.tier == Tier::Distinctive && new.is_exact && !old.is_exact;
        }
        new.tier > old.tier || new.size >= old.size + MARGIN && new.tier == old.tier
    }
}
