//! What plans' headers say of each other, followed to any depth. A cycle or an unknown name does no harm.

use plansight_library::Library;
use plansight_model::Name;
use plansight_model::plan::{Header, PlanId};

/// Code that is `special` is `general` too.
pub fn specialises(library: &Library, special: PlanId, general: PlanId) -> bool {
    reaches(library, special, general, |header| header.specialises.iter())
}

/// `whole` uses or specialises `part`, or a plan that does.
pub fn builds_on(library: &Library, whole: PlanId, part: PlanId) -> bool {
    reaches(library, whole, part, |header| header.uses.iter().chain(&header.specialises))
}

fn reaches<'a, I>(library: &'a Library, from: PlanId, to: PlanId, edges: impl Fn(&'a Header) -> I) -> bool
where
    I: Iterator<Item = &'a Name>,
{
    let mut reached = vec![from];
    let mut visited = 0;
    while let Some(&plan) = reached.get(visited) {
        visited += 1;
        for next in edges(&library.plans[plan].header).filter_map(|name| library.find(name)) {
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
