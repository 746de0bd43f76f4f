//! Makes one match of several that a reader would take for one: the copies of a statement in an unrolled loop, or the
//! same thing done to several fields of a record.

use plansight_model::plan::{EACH, INPUT};
use plansight_model::recognition::Instance;

use crate::pattern::Pattern;

/// A list of more names than this ends in an ellipsis.
const MAX_LISTED: usize = 4;

/// Both are matches of one plan in one loop, with the same sentence. Says whether `old` now stands for both.
pub fn absorb(old: &mut Instance, new: &Instance, pattern: &Pattern) -> bool {
    let other = |role: &str| new.roles.iter().find(|it| it.0 == role).map(|it| it.1.as_str());
    let can_list = |role: &str, a: &str, b: &str| {
        pattern.is_field(role)
            || (pattern.only_calls()
                && pattern.is_sequence(role)
                && a.starts_with(EACH) == b.starts_with(EACH)
                && ![a, b].contains(&INPUT))
    };
    let agrees = |role: &str, code: &str| other(role).is_some_and(|it| it == code || can_list(role, code, it));
    if !old.roles.iter().all(|(role, code)| agrees(role, code) || !pattern.tells(role)) {
        return false;
    }
    old.roles.retain(|(role, code)| agrees(role, code));
    for (role, code) in &mut old.roles {
        let name = other(role).map_or("", |it| it.trim_start_matches(EACH));
        let listed = code.trim_start_matches(EACH);
        if listed != name && !listed.ends_with("...") && listed.split(", ").all(|it| it != name) {
            *code += &format!(", {}", if listed.split(", ").count() < MAX_LISTED { name } else { "..." });
        }
    }
    old.statements.extend(&new.statements);
    old.statements.sort_unstable();
    old.statements.dedup();
    true
}
