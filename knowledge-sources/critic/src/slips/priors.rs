//! What people do that seeded faults do not. The forests are fitted to faults that are all as likely, and these log odds
//! set that right.

use plansight_model::operator::BinaryOp::{Eq, Ge, Gt, Lt, Ne};
use plansight_model::source::Span;
use plansight_model::syntax::ExprKind;

use super::classes::{self, SHAPE_OF_ONE};
use super::clues::Clues;
use super::layout::Role;
use crate::case::Case;
use crate::edits::{self, Edit, Manner, Place};
use crate::standing::Found;

/// People write `<=` for `<` far more often than `==` or `>`.
const ONE_TOO_MANY: f32 = 1.2;
/// They also make the slips that plans list as bugs, which count where a run goes wrong by them.
const KNOWN_BUG: f32 = 1.0;
/// A count from 1 up to `<=` is a way of counting.
const FROM_ONE: f32 = -1.0;
/// What looks like a slip is an idiom of its own.
const IDIOM: f32 = -3.0;
/// The idiom is so plain that no clue outweighs it.
const MEANT: f32 = f32::NEG_INFINITY;

/// Whether the file has the other token in more closely matching code than it has the written one.
pub(super) fn has_peers(clues: &Clues) -> bool {
    clues.get("other", "each_side") > clues.get("written", "each_side").max(1)
}

fn counts_from_one(clues: &Clues) -> bool {
    clues.value("loop", "start") == Some(SHAPE_OF_ONE)
}

/// A position may be the last one that counts, where a length is the first that does not.
fn is_bounded_by_a_position(clues: &Clues) -> bool {
    clues.value("loop", "bound_name").is_some_and(classes::is_of_a_position)
        || clues.value("loop", "bound_changes") == Some(1)
}

/// It makes a round for each gap between elements.
fn counts_gaps(clues: &Clues) -> bool {
    counts_from_one(clues) && clues.value("loop", "counter_uses") == Some(0)
}

/// `&a[k]` is where a part starts, in a loop that has another use for its counter. As an argument, such as `scanf`'s, it
/// is as likely to be one element.
fn is_base_of_a_part(clues: &Clues) -> bool {
    ["role", "outer_role"].map(|it| clues.value("token", it)) == [Role::Index, Role::Addressed].map(|it| Some(it as u8))
        && clues.value("token", "third_role") != Some(Role::Argument as u8)
        && clues.get("second", "in_step") > 0
        && clues.get("second", "reads_in_body") > 0
}

impl Case<'_, '_> {
    pub(super) fn prior(&self, edit: &Edit, plan: &Found, clues: &Clues) -> f32 {
        let is_known = || self.critic.lessons(plan.instance.form.plan).iter().any(|it| it.is_mended_by(edit));
        match (edit.manner, edit.place) {
            (Manner::Strictness(false), Place::LoopTest) if counts_from_one(clues) => FROM_ONE,
            (Manner::Strictness(false), Place::LoopTest) if has_peers(clues) && !is_bounded_by_a_position(clues) => {
                ONE_TOO_MANY
            }
            (Manner::Strictness(_), _) => 0.0,
            (Manner::Constant(1, 0), Place::Start) if counts_gaps(clues) => IDIOM,
            (Manner::Constant(-1, 0), _) if self.tests_sign(edit, plan.extent) => IDIOM,
            (Manner::Variable, _) if is_base_of_a_part(clues) => MEANT,
            (Manner::Variable, _) if self.brings_a_spare_parameter(edit) => IDIOM,
            _ if clues.get("runs", "cured") > 0 && is_known() => KNOWN_BUG,
            _ => 0.0,
        }
    }

    /// Whether some code asks if the variable that an edit sets is negative, so that -1 means "none yet".
    fn tests_sign(&self, edit: &Edit, within: Span) -> bool {
        let syntax = self.version.syntax();
        syntax.expressions.iter().filter(|it| within.contains(it.span)).any(|it| {
            let ExprKind::Binary(op, left, right) = it.kind else { return false };
            matches!((op, classes::constant(syntax, right)), (Lt | Ge, Some(0)) | (Eq | Ne | Gt, Some(-1)))
                && edits::as_variable(syntax, left).is_some_and(|var| edit.sets[0] == Some(var))
        })
    }

    /// One slip leaves one parameter unused. A function with more takes what it is given.
    fn brings_a_spare_parameter(&self, edit: &Edit) -> bool {
        let unused = self.version.unused_parameters();
        unused.len() > 1 && edit.variable.is_some_and(|it| unused.contains(&it))
    }
}
