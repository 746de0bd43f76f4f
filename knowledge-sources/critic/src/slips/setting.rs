//! The code around a token: its expression, its statement and its loop.

use plansight_model::operator::BinaryOp::{self, *};
use plansight_model::syntax::{ExprId, ExprKind, StmtId, StmtKind, VarId};
use plansight_model::types::Type;

use super::census::Entry;
use super::classes::{self, bare, constant, shape};
use super::clues::{Clues, scale};
use super::layout::{Layout, Loop, Mention, Part, Role};
use super::{Reader, Spot};

/// So many of a loop's mentions are looked at.
const MOST_MENTIONS: usize = 120;
/// And so many of a statement's, or of one variable's.
const NEAREST: usize = 12;

/// How a loop goes.
#[derive(Default)]
pub(super) struct Course {
    /// The first variables of what its counter indexes, and of what that is compared with.
    pub array: Option<VarId>,
    pub bound: Option<VarId>,
    /// An unsigned counter runs down from just below its bound until it wraps round.
    pub wraps: bool,
    clues: Vec<(&'static str, Option<u8>)>,
}

fn operator(kind: &ExprKind) -> Option<u8> {
    match *kind {
        ExprKind::Binary(op, ..) => Some(op as u8),
        ExprKind::Assign { op, .. } => Some(18 + op.map_or(0, |it| 1 + it.min(Shl) as u8)),
        ExprKind::Step { op, postfix, .. } => Some(25 + 2 * op as u8 + u8::from(postfix)),
        _ => None,
    }
}

impl Reader<'_> {
    /// The operation that a token is the operator of, or an operand of, with its two sides.
    pub(super) fn operation(&self, id: ExprId) -> (ExprId, [Option<ExprId>; 2]) {
        let expressions = &self.layout.syntax.expressions;
        let own =
            if operator(&expressions[id].kind).is_some() { id } else { self.layout.node(id).parent.unwrap_or(id) };
        let sides = match expressions[own].kind {
            ExprKind::Binary(_, a, b) | ExprKind::Index(a, b) | ExprKind::Assign { target: a, value: b, .. } => {
                [Some(a), Some(b)]
            }
            ExprKind::Step { target: a, .. } | ExprKind::Deref(a) | ExprKind::Call { callee: a, .. } => [Some(a), None],
            _ => [None; 2],
        };
        (own, sides)
    }

    pub(super) fn describe_setting(&self, spot: &Spot, clues: &mut Clues) {
        let (layout, syntax) = (&self.layout, self.layout.syntax);
        let (node, unit) = (layout.node(spot.expr), &layout.units[spot.unit]);
        let mut outwards = std::iter::successors(Some(spot.expr), |&it| layout.node(it).parent);
        for name in ["role", "outer_role", "third_role", "fourth_role"] {
            clues.maybe(name, outwards.next().map(|it| layout.node(it).role as u8));
        }
        clues.put("part", unit.part as u8);
        clues.put("mentions", scale(unit.mentions.len()));
        clues.put("depth", layout.outwards(unit.within).count());
        clues.put("is_in_focus", unit.within == spot.focus);
        clues.put("function_size", scale(layout.units.len()));
        clues.put("function_loops", scale(layout.loops.len()));
        clues.maybe("guard", layout.arms[unit.arm].guard.map(|it| layout.units[it].part as u8));
        clues.put("guarded", scale(unit.guarded.len()));
        let then =
            if let StmtKind::If { then, .. } = syntax.statements[unit.statement].kind { Some(then) } else { None };
        clues.maybe("leads_to", then.map(|it| self.ending(it)));
        clues.put("peers", scale(self.census.count(Entry::Setting(node.setting))));
        clues.put("repeats", scale(self.census.count(Entry::Copy(layout.hashes[spot.expr.index()]))));

        let (operation, sides) = self.operation(spot.expr);
        let around = layout.node(operation).parent;
        clues.put("operation_repeats", scale(self.census.count(Entry::Copy(layout.hashes[operation.index()]))));
        clues.maybe("operator", operator(&syntax.expressions[operation].kind));
        clues.maybe("outer_operator", around.and_then(|it| operator(&syntax.expressions[it].kind)));
        clues.put("is_left", sides[0].map(|it| bare(syntax, it)) == Some(spot.expr));
        let [left, right] = sides.map(|side| side.map(|it| layout.hashes[it.index()]));
        clues.put("sides_alike", left.is_some() && left == right);
        let beside = layout.node(operation).sibling;
        clues.maybe("beside_operator", beside.and_then(|it| operator(&syntax.expressions[it].kind)));
        let neighbours = [
            (sides[0], ["left_shape", "left_type", "left_name", "left_number"]),
            (sides[1], ["right_shape", "right_type", "right_name", "right_number"]),
            (beside, ["beside_shape", "beside_type", "beside_name", "beside_number"]),
        ];
        for (id, [form, ty, name, number]) in neighbours {
            clues.maybe(form, id.map(|it| shape(syntax, it)));
            clues.maybe(ty, id.map(|it| classes::of_type(&syntax.expressions[it].ty)));
            clues.maybe(name, id.and_then(|it| self.name_class(it)));
            clues.maybe(number, id.and_then(|it| constant(syntax, it)).map(classes::of_number));
        }
        let is_character = |id: ExprId| self.file.bytes.get(syntax.expressions[id].span.start as usize) == Some(&b'\'');
        clues.put("has_character", sides.into_iter().flatten().any(is_character));
        let (own, rounds) =
            (&node.mentions, unit.within.map(|it| layout.loops[it].rounds..layout.loops[it].mentions.end));
        let varies = |it: &usize| {
            let uses = rounds.clone().map_or(&[][..], |rounds| layout.uses(layout.mentions[*it].var, rounds));
            !layout.mentions[*it].role.writes()
                && uses.iter().rev().take(NEAREST).any(|&it| layout.mentions[it].role.writes())
        };
        let others = unit.mentions.clone().take(NEAREST).filter(|it| node.parent.is_none() || !own.contains(it));
        clues.put("varying", scale(others.filter(varies).count()));
        let target = unit.sets.map(|it| &layout.mentions[it]);
        clues.maybe("target_role", target.map(|it| it.role as u8));
        clues.maybe("target_name", target.map(|it| self.traits[it.var.index()].name));
        clues.maybe("target_type", target.map(|it| classes::of_type(&syntax.variables[it.var].ty)));

        clues.about("loop");
        self.course_of(spot).clues.iter().for_each(|&(name, value)| clues.maybe(name, value));
    }

    pub(super) fn course_of(&self, spot: &Spot) -> &Course {
        spot.focus.map_or(&self.no_course, |it| &self.courses[it])
    }

    /// The kind of the last statement in a branch.
    fn ending(&self, id: StmtId) -> u8 {
        let syntax = self.layout.syntax;
        match syntax.statements[id].kind {
            StmtKind::Block(ref inner) => inner.last().map_or(0, |&it| self.ending(it)),
            StmtKind::Break => 1,
            StmtKind::Continue => 2,
            StmtKind::Goto(_) => 3,
            StmtKind::Return(value) => 4 + value.map_or(0, |it| 1 + shape(syntax, it).min(6)),
            StmtKind::Expr(it) => 12 + operator(&syntax.expressions[it].kind).map_or(0, |it| it.saturating_sub(17)),
            _ => 0,
        }
    }

    pub(super) fn course(&self, the_loop: Option<&Loop>) -> Course {
        let (layout, syntax) = (&self.layout, self.layout.syntax);
        let rounds = the_loop.map_or(0..0, |it| it.rounds..it.mentions.end.min(it.rounds + MOST_MENTIONS));
        let all_rounds = the_loop.map_or(0..0, |it| it.rounds..it.mentions.end);
        let writes = |var: VarId| {
            let uses = layout.uses(var, all_rounds.clone()).iter().rev().take(MOST_MENTIONS);
            uses.filter(|&&it| layout.mentions[it].role.writes())
        };
        let test = the_loop.and_then(|it| it.test);
        let tested = &layout.mentions[test.map_or(0..0, |it| layout.node(it).mentions.clone())];
        let counter = tested.iter().take(MOST_MENTIONS).find(|it| writes(it.var).next().is_some());
        let comparison = counter.or(tested.first()).and_then(|it| comparison_around(layout, it.expr?));
        let bound = comparison.map(|it| it.1);
        let var = counter.map(|it| it.var);
        let start = var.and_then(|var| {
            let earlier = layout.uses(var, 0..rounds.start).iter().rev().take(MOST_MENTIONS);
            earlier.copied().find(|&it| layout.mentions[it].role.writes())
        });
        let uses = || layout.mentions[rounds.clone()].iter().filter(|it| Some(it.var) == var);
        let count = |test: &dyn Fn(&Mention) -> bool| the_loop.map(|_| scale(uses().filter(|it| test(it)).count()));
        let offset = |it: &Mention, role| it.role == role && it.outer == Role::Index;
        let array = uses().find(|it| it.role == Role::Index).and_then(|it| it.sibling);
        let spare = array.zip(bound).and_then(|(array, bound)| match syntax.expressions[array].ty {
            Type::Array(_, Some(length)) => {
                Some((i64::from(length).checked_sub(constant(syntax, bound)?)?.clamp(-3, 3) + 3) as u8)
            }
            _ => None,
        });
        let root = |id: Option<ExprId>| Some(layout.mentions[layout.first_mention(id?)?].var);
        let owners = root(array).zip(root(bound));
        let letters = |id: Option<ExprId>| classes::name(syntax, id?).map(classes::letters);
        let beside = |id: Option<ExprId>, role, number| {
            id.map(|it| (self.census.count(Entry::Beside(layout.hashes[it.index()], role, number)) > 0).into())
        };
        let kind = |it: &Loop| match syntax.statements[it.statement].kind {
            StmtKind::For { init, step, .. } => u8::from(init.is_some()) + 2 * u8::from(step.is_some()),
            StmtKind::While { .. } => 4,
            StmtKind::DoWhile { .. } => 5,
            _ => 6,
        };
        let is_in_body = |it: &Mention| !matches!(layout.units[it.unit].part, Part::LoopTest | Part::Step);
        let varying = tested.iter().take(MOST_MENTIONS).filter(|it| writes(it.var).next().is_some()).count();
        let step = var.and_then(|it| writes(it).next()).map(|&it| layout.mentions[it].role);
        let heading = comparison.zip(step).map(|(it, step)| match (it.0, step) {
            (Lt | Le, Role::Raised | Role::AddedTo) | (Gt | Ge, Role::Lowered) => 0,
            (Gt | Ge, Role::Raised | Role::AddedTo) | (Lt | Le, Role::Lowered) => 1,
            (Eq, _) => 2,
            _ => 3,
        });
        let clues = vec![
            ("varying", test.map(|_| scale(varying))),
            ("heading_kind", heading),
            ("kind", the_loop.map(kind)),
            ("size", the_loop.map(|it| scale(it.mentions.len()))),
            ("exits", the_loop.map(|it| scale(it.exits))),
            ("calls", the_loop.map(|it| scale(it.calls))),
            ("test", test.map(|it| shape(syntax, it))),
            ("test_operator", test.and_then(|it| operator(&syntax.expressions[it].kind))),
            ("tested", test.map(|_| scale(tested.len()))),
            ("comparison", comparison.map(|it| it.0 as u8)),
            ("counter_type", var.map(|it| classes::of_type(&syntax.variables[it].ty))),
            ("counter_role", counter.map(|it| it.role as u8)),
            ("start", start.and_then(|it| layout.assigned(it))),
            ("step", step.map(|it| it as u8)),
            ("step_by", var.and_then(|it| layout.assigned(*writes(it).next()?))),
            ("steps", var.map(|it| scale(writes(it).count()))),
            ("bound", bound.map(|it| shape(syntax, it))),
            ("bound_name", bound.and_then(|it| self.name_class(it))),
            ("bound_number", bound.and_then(|it| constant(syntax, it)).map(classes::of_number)),
            ("bound_changes", root(bound).map(|it| writes(it).next().is_some().into())),
            ("bound_plus_one", beside(bound, Role::Summand, 1)),
            ("bound_minus_one", beside(bound, Role::Minuend, 1)),
            ("counter_uses", count(&is_in_body)),
            ("indexes", count(&|it| it.role == Role::Index)),
            ("indexes_ahead", count(&|it| offset(it, Role::Summand))),
            ("indexes_behind", count(&|it| offset(it, Role::Minuend))),
            ("subtracted", count(&|it| it.role == Role::Subtrahend)),
            ("arguments", count(&|it| it.role == Role::Argument)),
            ("compared", count(&|it| is_in_body(it) && (Role::Lesser..=Role::Tested).contains(&it.role))),
            ("array", array.map(|it| shape(syntax, it))),
            ("array_type", array.map(|it| classes::of_type(&syntax.expressions[it].ty))),
            ("array_name", array.and_then(|it| self.name_class(it))),
            ("first_is_named", beside(array, Role::Indexed, 0)),
            ("second_is_named", beside(array, Role::Indexed, 1)),
            ("spare_elements", spare),
            ("one_owner", owners.map(|it| u8::from(it.0 == it.1) + 2 * u8::from(self.lengths.contains(&it)))),
            ("bound_like_array", letters(array).zip(letters(bound)).map(|(a, b)| classes::likeness(a, b))),
        ];
        let is_below_bound = |first: ExprId| {
            matches!(syntax.expressions[first].kind, ExprKind::Binary(Sub, from, _)
                if bound.is_some_and(|it| layout.hashes[it.index()] == layout.hashes[from.index()]))
        };
        let wraps = (comparison.map(|it| it.0), step) == (Some(Lt), Some(Role::Lowered))
            && var.is_some_and(|it| matches!(syntax.variables[it].ty, Type::Int { signed: false, .. }))
            && start.and_then(|it| layout.mentions[it].sibling).is_some_and(is_below_bound);
        Course { array: root(array), bound: root(bound), wraps, clues }
    }
}

/// The comparison that an expression is in, read with that on the left, and its other side.
fn comparison_around(layout: &Layout, id: ExprId) -> Option<(BinaryOp, ExprId)> {
    let node = layout.node(id);
    match layout.syntax.expressions[node.parent?].kind {
        ExprKind::Binary(op, ..) if op.is_comparison() => {
            let op = match (node.role, op) {
                (Role::Lesser, Gt) => Lt,
                (Role::Lesser, Ge) => Le,
                (Role::Greater, Lt) => Gt,
                (Role::Greater, Le) => Ge,
                _ => op,
            };
            Some((op, node.sibling?))
        }
        _ => comparison_around(layout, node.parent?),
    }
}
