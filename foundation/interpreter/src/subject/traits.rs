//! What can be told of code with no run: the kinds of thing that it does, and how much of it there is.

use bitflags::bitflags;
use plansight_model::normal::{ExprKind, Function, StmtId, StmtKind};

use super::usage::{Marks, Uses};
use super::{Kind, Region, Slot};
use crate::run::Program;

bitflags! {
    /// What code does, in any spelling. Code that lacks one of a plan's traits need not be run.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Traits: u16 {
        const REPEATS = 1;
        const NESTS = 1 << 1;
        /// It divides, shifts right or masks.
        const DIVIDES = 1 << 2;
        const MULTIPLIES = 1 << 3;
        /// It adds or subtracts two values that both change.
        const COMBINES = 1 << 4;

        // The rest are about the elements of collections.
        const TESTS = 1 << 5;
        /// It compares them with something other than a constant.
        const PAIRS = 1 << 6;
        const ORDERS = 1 << 7;
        const COMPUTES = 1 << 8;
        /// It multiplies, divides or shifts them.
        const SCALES = 1 << 9;
        const STORES = 1 << 10;
        const RELINKS = 1 << 11;
    }
}

/// The traits that show in a region's loops and slots, given what is done to the elements of its collections.
pub(super) fn traits(function: &Function, region: &Region, slots: &[Slot], of_elements: Marks) -> Traits {
    let repeats = || region.core.iter().copied().filter(|&id| function.is_loop(id));
    let recurs = region.recurs(function);
    let nests = repeats().any(|id| recurs || function.subtree(id).skip(1).any(|inner| function.is_loop(inner)));
    let mut traits = Traits::empty();
    traits.set(Traits::REPEATS, recurs || repeats().next().is_some());
    traits.set(Traits::NESTS, nests);
    traits.set(Traits::TESTS, of_elements.contains(Marks::TESTED));
    traits.set(Traits::ORDERS, of_elements.contains(Marks::ORDERED));
    traits.set(Traits::COMPUTES, of_elements.contains(Marks::COMPUTED));
    traits.set(Traits::SCALES, of_elements.contains(Marks::SCALED));
    traits.set(Traits::PAIRS, of_elements.contains(Marks::PAIRED));
    for slot in slots {
        match &slot.kind {
            Kind::Array { elements, .. } if elements.contains(Uses::WRITTEN) => traits |= Traits::STORES,
            Kind::Linked { node, .. } if node.links.iter().any(|link| link.uses.contains(Uses::WRITTEN)) => {
                traits |= Traits::RELINKS
            }
            Kind::Linked { node, .. } if node.rekeyed => traits |= Traits::STORES,
            _ => {}
        }
    }
    traits
}

/// How much there is to a piece of code. Code that is a plan is seldom much more than the plan.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bulk {
    /// In the core, leaving out calls that are made only for their effects.
    pub operations: usize,
    pub tests: usize,
    /// The inputs that its results may depend on.
    pub numbers: usize,
    pub collections: usize,
    /// The collections whose elements it reads.
    pub walks: usize,
    pub recurs: bool,
}

impl Bulk {
    pub(super) fn of(
        function: &Function,
        region: &Region,
        program: &Program,
        slots: &[Slot],
        reads_input: bool,
    ) -> Self {
        let counts = |&&id: &&StmtId| {
            !matches!(function.statements[id].kind, StmtKind::Call { result: None, .. } | StmtKind::Scope { .. })
        };
        let mut operations = 0;
        for root in region.core.iter().filter(counts).flat_map(|&id| function.statements[id].kind.expressions()) {
            function.walk(root, &mut |_, expr| {
                operations += usize::from(matches!(expr.kind, ExprKind::Binary(..) | ExprKind::Deref(_)))
            });
            operations += 1;
        }
        let (mut numbers, mut walks, mut collections) = (0, usize::from(reads_input), Vec::new());
        for slot in slots {
            let (class, uses) = match &slot.kind {
                Kind::Array { class, elements, walked: true, .. } => (class, *elements),
                Kind::Linked { class, node } => (class, node.links.iter().map(|link| link.uses).collect()),
                _ => {
                    numbers += usize::from(slot.uses.intersects(Uses::MATTERS));
                    continue;
                }
            };
            if !collections.contains(&class) && uses.intersects(Uses::MATTERS | Uses::WRITTEN) {
                collections.push(class);
                walks += usize::from(uses.intersects(Uses::MATTERS));
            }
        }
        Self {
            operations,
            tests: program.tests.iter().filter(|(_, id)| region.is_core(*id)).count(),
            numbers,
            collections: collections.len() + usize::from(reads_input),
            walks,
            recurs: region.recurs(function),
        }
    }
}
