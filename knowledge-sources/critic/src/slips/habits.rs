//! What a function does with a variable everywhere but at one place, and so how well it would suit that place.

use plansight_model::syntax::{ExprId, Storage, VarId};

use super::classes::{self, likeness};
use super::clues::{Clues, scale};
use super::layout::{Loop, Mention, Part, Role, bit};
use super::{Reader, Spot};

/// So many mentions of a variable are looked at on each side of a place.
const NEAREST: usize = 20;

/// What is known of a variable wherever it stands.
pub(super) struct Traits {
    pub name: u8,
    pub letters: u128,
    /// How often the text names it where the tree does not: in a branch of an `#if`, or a macro that drops it.
    pub hidden: usize,
    /// The line of its declaration.
    pub declared: u32,
}

/// What a variable holds at a place, as far as the order of the text shows.
enum State {
    Unset,
    UnsetAtFirst,
    /// Nothing in the function has changed it.
    Given,
    Zero,
    Constant,
    /// It is what the last round left, and started from 0 or not, or what the last round of an outer loop left.
    FromZero,
    Carried,
    CarriedOutside,
    /// It is the counter of a loop that is over.
    Spent,
    /// It is set on the way here: in this round, before the loop, or on some ways only.
    Fresh,
    Settled,
    Mixed,
}

/// Counts of a variable's other mentions.
#[derive(Default)]
struct Counts {
    all: usize,
    roles: [usize; Role::COUNT],
    /// Reads and writes.
    before: [usize; 2],
    after: [usize; 2],
    in_unit: [usize; 2],
    in_arm: [usize; 2],
    in_guarded: [usize; 2],
    in_body: [usize; 2],
    in_nest: [usize; 2],
    after_loop: [usize; 2],
    in_clause: [usize; 3],
    in_outer_clause: [usize; 3],
    in_other_clause: [usize; 3],
    in_guard: usize,
    in_index: usize,
    indexes_in_loop: usize,
    constants_assigned: usize,
    same_role: usize,
    same_roles: usize,
    same_setting: usize,
    same_setting_in_loop: usize,
    same_wider_setting: usize,
    same_partner: usize,
    same_company: usize,
    with_rival: usize,
    with_array: usize,
    with_bound: usize,
}

impl Reader<'_> {
    /// `own` is the mention that is left out, and `rival` the variable that this one is weighed against.
    pub(super) fn describe_variable(
        &self,
        spot: &Spot,
        var: Option<VarId>,
        own: Option<usize>,
        rival: Option<VarId>,
        clues: &mut Clues,
    ) {
        let (layout, syntax) = (&self.layout, self.layout.syntax);
        let at = own.unwrap_or(layout.node(spot.expr).mentions.start);
        let all = var.map_or(&[][..], |it| &layout.by_variable[it.index()]);
        let (before, after) = all.split_at(all.partition_point(|&it| it < at));
        let after = after.strip_prefix(own.as_slice()).unwrap_or(after);
        let (before, after) = (&before[before.len().saturating_sub(NEAREST)..], &after[..after.len().min(NEAREST)]);
        let here = own.and_then(|it| layout.mentions[it].expr).unwrap_or(spot.expr);
        self.counts(spot, here, at, [before, after], [var, rival]).describe(clues);

        let (variable, traits) = (var.map(|it| &syntax.variables[it]), var.map(|it| &self.traits[it.index()]));
        let loop_span = spot.focus.map(|it| syntax.statements[layout.loops[it].statement].span);
        clues.maybe("storage", variable.map(|it| it.storage as u8));
        clues.maybe("type", variable.map(|it| classes::of_type(&it.ty)));
        clues.maybe("name", traits.map(|it| it.name));
        clues.maybe("name_length", variable.map(|it| scale(it.name.len())));
        clues.maybe("hidden", traits.map(|it| scale(it.hidden)));
        clues.maybe("like_sibling", traits.map(|it| likeness(it.letters, spot.sibling_letters)));
        clues.maybe("like_target", traits.map(|it| likeness(it.letters, spot.target_letters)));
        let sibling = layout.node(here).sibling.map(|it| &syntax.expressions[it].ty);
        clues.maybe("siblings_type", variable.zip(sibling).map(|(it, ty)| (it.ty == *ty).into()));
        clues.maybe("loops_own", variable.zip(loop_span).map(|(it, span)| span.contains(it.scope).into()));
        clues.maybe("declared", traits.map(|it| scale(spot.line.saturating_sub(it.declared) as usize)));
        let is_length = |it: VarId| self.lengths.iter().any(|pair| pair.1 == it);
        clues.maybe("is_length", var.map(|it| is_length(it).into()));

        let writes = |it: &&usize| layout.mentions[**it].role.writes();
        let (last_write, next_write) = (before.iter().rfind(writes), after.iter().find(writes));
        let neighbours = [
            (before.last(), ["last_role", "last_part", "last_distance", "last_arm"]),
            (after.first(), ["next_role", "next_part", "next_distance", "next_arm"]),
            (last_write, ["set_role", "set_part", "set_distance", "set_arm"]),
            (next_write, ["reset_role", "reset_part", "reset_distance", "reset_arm"]),
        ];
        for (other, [role, part, distance, arm]) in neighbours {
            let mention = other.map(|&it| &layout.mentions[it]);
            clues.maybe(role, mention.map(|it| it.role as u8));
            clues.maybe(part, other.map(|&it| self.part_from(spot, it)));
            clues.maybe(distance, mention.map(|it| scale(it.unit.abs_diff(spot.unit))));
            // Whether each is in code that leads to the other.
            let encloses = |unit: usize, inner| u8::from(layout.arms[layout.units[unit].arm].mentions.contains(inner));
            clues.maybe(arm, other.map(|it| encloses(layout.mentions[*it].unit, &at) + 2 * encloses(spot.unit, it)));
        }
        clues.maybe("set_to", last_write.and_then(|&it| layout.assigned(it)));
        clues.maybe("reset_to", next_write.and_then(|&it| layout.assigned(it)));
        let start = before.iter().rfind(|&&it| layout.mentions[it].role == Role::Assigned);
        clues.maybe("started_from", start.and_then(|&it| layout.assigned(it)));
        clues.maybe(
            "set_from_rival",
            start.zip(rival).map(|(&it, rival)| self.has(layout.mentions[it].unit, rival).into()),
        );
        clues.maybe("next_outer", after.first().map(|&it| layout.mentions[it].outer as u8));
        let reads = |it: &&usize| !writes(it);
        clues.put("reads_since_set", before.iter().rev().take_while(reads).count().min(4));
        clues.put("reads_until_reset", after.iter().take_while(reads).count().min(4));
        clues.maybe("state_kind", var.map(|it| self.state(spot, it, at, [before, after]) as u8));
        let is_read_in =
            |all: &[usize], it: &Loop| all.iter().filter(reads).any(|at| (it.rounds..it.mentions.end).contains(at));
        let is_needed = |it: &usize| layout.mentions[*it].role != Role::Assigned;
        let is_read_again = layout.outwards(layout.units[spot.unit].within).any(|it| is_read_in(before, it));
        let is_live = after.first().is_some_and(is_needed) || is_read_again;
        clues.put("is_live", is_live);
        clues.put("is_wasted", !is_live && before.last().is_some_and(|it| writes(&it)));
        let place = |var: Option<VarId>| syntax.parameters.iter().position(|&it| Some(it) == var);
        let course = self.course_of(spot);
        for (name, other) in [("after_array", course.array), ("after_bound", course.bound)] {
            clues.maybe(
                name,
                place(var).zip(place(other)).map(|(own, other)| (own + 3).saturating_sub(other).min(6) as u8),
            );
        }
    }

    fn state(&self, spot: &Spot, var: VarId, at: usize, [before, after]: [&[usize]; 2]) -> State {
        let (layout, variable) = (&self.layout, &self.layout.syntax.variables[var]);
        let writes = |it: &&usize| layout.mentions[**it].role.writes();
        let (last, within) = (before.iter().rfind(writes).copied(), layout.units[spot.unit].within);
        let is_in = |it: &Loop, mention: &usize| (it.rounds..it.mentions.end).contains(mention);
        // A later write comes round again in a loop that does not start the variable afresh.
        let comes_round = |it: &Loop| {
            let is_own = layout.syntax.statements[it.statement].span.contains(variable.scope) && last.is_none();
            is_in(it, &at)
                && !is_own
                && last.is_none_or(|last| !is_in(it, &last))
                && after.iter().filter(writes).any(|at| is_in(it, at))
        };
        let changes = layout.outwards(within).position(comes_round);
        let is_sure = |it: usize| layout.arms[layout.unit_of(it).arm].mentions.contains(&at);
        let number = |it: usize| {
            let Mention { role, sibling, .. } = layout.mentions[it];
            classes::constant(layout.syntax, sibling.filter(|_| role == Role::Assigned && is_sure(it))?)
        };
        let is_this_round = |it: usize| within.is_some_and(|own| is_in(&layout.loops[own], &it));
        match (last, changes) {
            (None, None) if variable.storage == Storage::Local => State::Unset,
            (None, Some(_)) if variable.storage == Storage::Local => State::UnsetAtFirst,
            (None, None) => State::Given,
            (Some(it), Some(0)) if number(it) == Some(0) => State::FromZero,
            (_, Some(0)) => State::Carried,
            (_, Some(_)) => State::CarriedOutside,
            (Some(it), None) => match number(it) {
                Some(0) => State::Zero,
                Some(_) => State::Constant,
                None if layout.unit_of(it).part == Part::Step => State::Spent,
                None if is_this_round(it) && is_sure(it) => State::Fresh,
                None if is_this_round(it) => State::Carried,
                None if is_sure(it) => State::Settled,
                None => State::Mixed,
            },
        }
    }

    fn has(&self, unit: usize, var: VarId) -> bool {
        self.layout.units[unit].variables & bit(var) != 0
    }

    /// The part that a mention is in, and whether that is in no loop, the place's own, one around it or another.
    fn part_from(&self, spot: &Spot, mention: usize) -> u8 {
        let unit = self.layout.unit_of(mention);
        let place = match unit.within {
            None => 0,
            within if within == spot.focus => 1,
            Some(other) if self.layout.loops[other].mentions.contains(&self.layout.units[spot.unit].mentions.start) => {
                2
            }
            _ => 3,
        };
        4 * unit.part as u8 + place
    }

    /// The first variable of what an expression stands beside.
    fn partner(&self, sibling: Option<ExprId>) -> Option<VarId> {
        Some(self.layout.mentions[self.layout.first_mention(sibling?)?].var)
    }

    fn counts(&self, spot: &Spot, here: ExprId, at: usize, others: [&[usize]; 2], pair: [Option<VarId>; 2]) -> Counts {
        let (layout, mut counts) = (&self.layout, Counts::default());
        let (node, unit) = (layout.node(here), &layout.units[spot.unit]);
        let wider = |id: ExprId| layout.node(id).parent.map(|it| layout.node(it).setting);
        let outer = node.parent.map_or(Role::Other, |it| layout.node(it).role);
        let (arm, focus) = (&layout.arms[unit.arm], spot.focus.map(|it| &layout.loops[it]));
        let (nest, course) = (layout.outwards(spot.focus).last(), self.course_of(spot));
        let company = pair.iter().flatten().fold(unit.variables, |set, &var| set & !bit(var));
        let (partner, wider_setting) = (self.partner(node.sibling), wider(here));
        for &index in others.into_iter().flatten() {
            let mention @ &Mention { role, .. } = &layout.mentions[index];
            let (theirs, mode) = (&layout.units[mention.unit], usize::from(role.writes()));
            let is_in_loop = focus.is_some_and(|it| it.mentions.contains(&index));
            counts.all += 1;
            counts.roles[role as usize] += 1;
            // `*p++` and `a[i++]` use what they step.
            let is_used_step = matches!(role, Role::Raised | Role::Lowered) && mention.outer != Role::Other;
            counts.roles[mention.outer as usize] += usize::from(is_used_step);
            (if index < at { &mut counts.before } else { &mut counts.after })[mode] += 1;
            counts.in_unit[mode] += usize::from(mention.unit == spot.unit);
            counts.in_arm[mode] += usize::from(arm.mentions.contains(&index));
            counts.in_guarded[mode] += usize::from(unit.guarded.contains(&index));
            counts.in_nest[mode] += usize::from(nest.is_some_and(|it| it.mentions.contains(&index)));
            counts.after_loop[mode] += usize::from(focus.is_some_and(|it| it.mentions.end <= index));
            match (theirs.part, theirs.within) {
                (Part::Start | Part::LoopTest | Part::Step, Some(within)) => {
                    let clauses = match layout.loops[within].mentions.contains(&at) {
                        _ if theirs.within == spot.focus => &mut counts.in_clause,
                        true => &mut counts.in_outer_clause,
                        false => &mut counts.in_other_clause,
                    };
                    clauses[theirs.part as usize] += usize::from(role.writes() || theirs.part == Part::LoopTest);
                }
                _ => counts.in_body[mode] += usize::from(is_in_loop),
            }
            counts.in_guard += usize::from(arm.guard == Some(mention.unit));
            counts.in_index += usize::from(mention.outer == Role::Index);
            counts.indexes_in_loop += usize::from(is_in_loop && (role == Role::Index || mention.outer == Role::Index));
            let is_constant = || mention.sibling.is_some_and(|it| classes::constant(layout.syntax, it).is_some());
            counts.constants_assigned += usize::from(role == Role::Assigned && is_constant());
            counts.same_role += usize::from(role == node.role);
            counts.same_roles += usize::from(role == node.role && mention.outer == outer);
            if let Some(id) = mention.expr.filter(|&it| layout.node(it).setting == node.setting) {
                counts.same_setting += 1;
                counts.same_setting_in_loop += usize::from(is_in_loop);
                counts.same_wider_setting += usize::from(wider(id) == wider_setting);
            }
            counts.same_partner += usize::from(partner.is_some() && self.partner(mention.sibling) == partner);
            if mention.unit != spot.unit {
                counts.same_company += usize::from(theirs.variables & company != 0);
                let is_beside = |var: Option<VarId>| {
                    !is_in_loop && var != pair[0] && var.is_some_and(|it| self.has(mention.unit, it))
                };
                counts.with_array += usize::from(is_beside(course.array));
                counts.with_bound += usize::from(is_beside(course.bound));
                counts.with_rival += usize::from(pair[1].is_some_and(|it| self.has(mention.unit, it)));
            }
        }
        counts
    }
}

impl Counts {
    fn describe(&self, clues: &mut Clues) {
        use Role::*;
        let roles = |roles: &[Role]| roles.iter().map(|&it| self.roles[it as usize]).sum::<usize>();
        let counts = [
            ("mentions", self.all),
            ("reads", self.before[0] + self.after[0]),
            ("writes", self.before[1] + self.after[1]),
            ("reads_before", self.before[0]),
            ("writes_before", self.before[1]),
            ("reads_after", self.after[0]),
            ("writes_after", self.after[1]),
            ("reads_in_unit", self.in_unit[0]),
            ("writes_in_unit", self.in_unit[1]),
            ("reads_in_arm", self.in_arm[0]),
            ("writes_in_arm", self.in_arm[1]),
            ("reads_guarded", self.in_guarded[0]),
            ("writes_guarded", self.in_guarded[1]),
            ("reads_in_body", self.in_body[0]),
            ("writes_in_body", self.in_body[1]),
            ("reads_in_nest", self.in_nest[0]),
            ("writes_in_nest", self.in_nest[1]),
            ("reads_after_loop", self.after_loop[0]),
            ("in_start", self.in_clause[0]),
            ("in_test", self.in_clause[1]),
            ("in_step", self.in_clause[2]),
            ("in_outer_test", self.in_outer_clause[1]),
            ("in_outer_step", self.in_outer_clause[2]),
            ("in_other_test", self.in_other_clause[1]),
            ("in_other_step", self.in_other_clause[2]),
            ("in_guard", self.in_guard),
            ("in_index", self.in_index),
            ("indexes_in_loop", self.indexes_in_loop),
            ("constants_assigned", self.constants_assigned),
            ("values_assigned", roles(&[Assigned]).saturating_sub(self.constants_assigned)),
            ("raised", roles(&[Raised])),
            ("lowered", roles(&[Lowered])),
            ("added_to", roles(&[AddedTo])),
            ("updated", roles(&[Updated])),
            ("addressed", roles(&[Addressed])),
            ("index", roles(&[Index])),
            ("followed", roles(&[Indexed, Dereferenced, Record])),
            ("lesser", roles(&[Lesser])),
            ("greater", roles(&[Greater])),
            ("equated", roles(&[Equated])),
            ("tested", roles(&[Tested])),
            ("argument", roles(&[Argument])),
            ("returned", roles(&[Returned])),
            ("copied", roles(&[Copied])),
            ("term", roles(&[Contributed, Summand, Minuend, Subtrahend])),
            ("factor", roles(&[Factor, Dividend, Divisor])),
            ("bits", roles(&[Bits, Shift])),
            ("same_role", self.same_role),
            ("same_roles", self.same_roles),
            ("same_setting", self.same_setting),
            ("same_setting_in_loop", self.same_setting_in_loop),
            ("same_wider_setting", self.same_wider_setting),
            ("same_partner", self.same_partner),
            ("same_company", self.same_company),
            ("with_rival", self.with_rival),
            ("with_array", self.with_array),
            ("with_bound", self.with_bound),
        ];
        counts.iter().for_each(|&(name, count)| clues.put(name, scale(count)));
    }
}
