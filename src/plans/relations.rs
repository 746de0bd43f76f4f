//! What plans' headers say of each other, followed to any depth. A cycle or an unknown name does no harm.

use plansight_library::Library;
use plansight_model::Name;
use plansight_model::plan::PlanId;
use plansight_model::plans::Card;

/// Code that is `special` is `general` too.
pub fn specialises(library: &Library, special: PlanId, general: PlanId) -> bool {
    reaches(library, special, general, |card| card.specialises.iter())
}

/// `whole` uses or specialises `part`, or a plan that does.
pub fn builds_on(library: &Library, whole: PlanId, part: PlanId) -> bool {
    reaches(library, whole, part, |card| card.uses.iter().chain(&card.specialises))
}

fn reaches<'a, I>(library: &'a Library, from: PlanId, to: PlanId, edges: impl Fn(&'a Card) -> I) -> bool
where
    I: Iterator<Item = &'a Name>,
{
    let mut reached = vec![from];
    let mut visited = 0;
    while let Some(&plan) = reached.get(visited) {
        visited += 1;
        for next in edges(library.plans.card(plan)).filter_map(|name| library.find(name)) {
            if next == to {
                return true;
            }
            if !reached.contains(&next) {
                reached.push(next);
            }
        }
    }
    false
}

/// Whether the plan of this name is `general`, or a special case of it.
pub fn is_a(library: &Library, name: &str, general: PlanId) -> bool {
    library.find(name).is_some_and(|plan| plan == general || specialises(library, plan, general))
}
