//! Matches stores and calls.

use plansight_model::hole::Hole;
use plansight_model::normal::{ExprId, ExprKind, Function, StmtId, StmtKind, VarId};
use plansight_model::values::{Action, ActionId, Anchor, Fate, LoopId, Op, Seen, Sighting, TermId, Values};
use smallvec::SmallVec;

use crate::conditions::Extra;
use crate::pattern::Part;
use crate::search::{Binding, Goal, Next, Search};

/// What a plan does before or after its loop is looked for within this many statements of it.
const REACH: usize = 40;

/// A store or an assignment of the code.
#[derive(Clone, Copy)]
struct Write {
    statement: StmtId,
    home: Home,
    before: TermId,
    value: TermId,
    lasts: bool,
    store: Option<ActionId>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Home {
    Variable(VarId),
    Address(TermId),
}

impl<'a> Search<'a> {
    /// Matches the plan's loops and actions that are in no loop.
    pub fn top_level(&mut self, next: Next<'_, 'a>) -> bool {
        let (plan, code) = (self.plan, self.code);
        let loops: SmallVec<[_; 4]> = plan
            .loops
            .indices()
            .filter(|&id| plan.loops[id].parent.is_none() && self.loops().all(|it| it.0 != id))
            .collect();
        let actions: SmallVec<[_; 4]> = plan
            .actions
            .indices()
            .filter(|&id| plan.actions[id].within.is_none() && plan.actions[id].fate == Fate::Lasts)
            .collect();
        if loops.is_empty() && actions.is_empty() {
            return next(self);
        }
        let nearby;
        let sightings = match self.loops().next() {
            Some((_, anchor)) => {
                nearby = self.around(anchor);
                &nearby[..]
            }
            None if self.pattern.lands() => self.sightings_from(self.site.chunk.roots[0]),
            None => &self.site.sightings,
        };
        let (mut their_loops, mut their_actions) = (SmallVec::<[_; 4]>::new(), SmallVec::<[_; 16]>::new());
        for sighting in sightings {
            match sighting.seen {
                Seen::Loop(id) => their_loops.push(id),
                Seen::Action(id) if code.actions[id].fate != Fate::Replaced => their_actions.push(id),
                _ => {}
            }
        }
        let find_action = |it: &mut Self, action: ActionId, next: Next<'_, 'a>| match plan.actions[action].address {
            Some(place) if it.pattern.parts[place] == Part::Place => it.find_write(action, place, sightings, next),
            _ => it.find_action(action, &their_actions, next),
        };
        self.each(&loops, &|it, id, next| it.find_loop(id, &their_loops, next), &|it| {
            it.each(&actions, &find_action, next)
        })
    }

    /// A plan without loops that has both actions and a result of its own making needs the result too.
    pub fn same_result(&mut self, next: Next<'_, 'a>) -> bool {
        let last =
            self.plan.sightings.iter().rfind(|it| it.seen == Seen::Returned && !self.plan.operands(it.term).is_empty());
        match (self.pattern.anchor, last) {
            (Some(Anchor::Action(_)), Some(last)) if self.bound(last.term).is_none() => {
                self.aim(Goal::Statement(last.statement));
                self.find_use(last.term, None, next)
            }
            _ => next(self),
        }
    }

    /// What is seen near a loop, at its own level.
    fn around(&self, anchor: LoopId) -> Vec<Sighting> {
        let (code, statements) = (self.code, &self.source.function.statements);
        let the_loop = &code.loops[anchor];
        let first = StmtId::new(the_loop.statement.index().saturating_sub(REACH));
        let near = code.sightings_in(first..statements[the_loop.statement].end + REACH).iter();
        let is_level = |it: &&Sighting| match it.seen {
            Seen::Loop(id) => code.loops[id].parent == the_loop.parent,
            Seen::Action(id) => code.actions[id].within == the_loop.parent,
            _ => !self.source.function.contains(the_loop.statement, it.statement),
        };
        near.filter(is_level).copied().collect()
    }

    pub fn find_action(&mut self, plan: ActionId, among: &[ActionId], next: Next<'_, 'a>) -> bool {
        let own = &self.plan.actions[plan];
        self.aim(Goal::Statement(own.statement));
        if self.plan.hole(own.value) == Some(Hole::Use) {
            return self.each(
                self.plan.operands(own.value),
                &|it, used, next| it.find_use(used, own.within, next),
                next,
            );
        }
        among.iter().any(|&code| {
            let other = &self.code.actions[code];
            let guard: Next<'_, 'a> = &|it| match (own.fate, own.within) {
                (Fate::OnExit, _) => next(it),
                _ if own.landing.is_some() => next(it),
                (_, Some(_)) => it.same_guard(own.guard, other.guard, Extra::Refuse, next),
                (_, None) if it.plan.loops.is_empty() => it.same_context(own.guard, other, next),
                (_, None) => next(it),
            };
            let value: Next<'_, 'a> = &|it| it.same_term(own.value, other.value, guard);
            let is_in_order = |(before, theirs): (ActionId, ActionId)| {
                let is_recursion =
                    |it: TermId| matches!(self.plan.op(it), Op::Call { name, .. } if name == Op::RECURSION);
                let earlier = &self.plan.actions[before];
                let both_call = own.address.or(earlier.address).is_none() && own.within.or(earlier.within).is_none();
                !both_call
                    || (is_recursion(own.value) && is_recursion(earlier.value))
                    || (before < plan) == (theirs < code)
            };
            let fate = if other.fate == Fate::Inlined { Fate::Lasts } else { other.fate };
            // A hole or a lone store would be found in any helper, and would say little about what the helper is for.
            let is_slight = self.pattern.is_general || self.pattern.header.mainly;
            let is_buried = is_slight && other.fate != Fate::Inlined && self.is_inlined(other.statement);
            (own.within.is_none() || own.fate == fate)
                && !is_buried
                && own.landing.is_none_or(|it| self.lands_alike(it, other))
                && self.actions().all(is_in_order)
                && self.actions().all(|it| it.1 != code)
                && match (own.address, other.address) {
                    (Some(_), Some(theirs)) if self.code.inside(other.value, &Op::Load) == Some(theirs) => false,
                    (Some(mine), Some(theirs)) => {
                        self.bind(Binding::Action(plan, code), &|it| it.same_term(mine, theirs, value))
                    }
                    (None, None) => self.bind(Binding::Action(plan, code), value),
                    _ => false,
                }
        })
    }

    /// The guard of a straight plan's action may be an `if` around the code's, or an early exit before it.
    fn same_context(&mut self, guard: TermId, code: &Action, next: Next<'_, 'a>) -> bool {
        self.same_guard(guard, code.guard, Extra::Share, next)
            || (guard != Values::TRUE
                && code.survived != Values::TRUE
                && self.same_guard(guard, code.survived, Extra::Ignore, next))
    }

    /// Finds a value among all that a loop, or the chunk, works out.
    fn find_use(&mut self, plan: TermId, within: Option<LoopId>, next: Next<'_, 'a>) -> bool {
        let sightings = self.sightings_in(self.loops().find(|it| Some(it.0) == within).map(|it| it.1));
        let worked_out = sightings.iter().filter(|it| matches!(it.seen, Seen::Expression(_) | Seen::Merged(_)));
        let mut tried: SmallVec<[TermId; 16]> = SmallVec::new();
        let is_open = self.pattern.parts[plan] != Part::Fixed
            || matches!(self.plan.op(plan), Op::Sum | Op::Times(_) | Op::Product | Op::Count(_));
        let (op, code) = (self.plan.op(plan), self.code);
        worked_out.map(|it| it.term).filter(|&it| is_open || op.is_like(code.op(it))).any(|term| {
            let is_new = !tried.contains(&term);
            tried.extend((is_new && tried.len() < 64).then_some(term));
            is_new && self.same_term(plan, term, next)
        })
    }

    /// Whether a statement is in the same arm of the same conditional as the writes that are matched so far.
    fn is_on_one_path(&self, statement: StmtId) -> bool {
        let function = self.source.function;
        let arm = |of: StmtId| {
            function.ancestors(of).find_map(|it| match &function.statements[it].kind {
                StmtKind::If { otherwise, .. } => Some((it, otherwise.first().is_some_and(|&first| first <= of))),
                _ => None,
            })
        };
        let is_plain = self.plan.actions.iter().all(|it| it.guard == Values::TRUE);
        !is_plain || self.written().all(|it| arm(it) == arm(statement))
    }

    /// A plan's `*place = ...` is any write, to a variable too, whose old and new values fit.
    fn find_write(&mut self, plan: ActionId, place: TermId, sightings: &[Sighting], next: Next<'_, 'a>) -> bool {
        let own = &self.plan.actions[plan];
        self.aim(Goal::Statement(own.statement));
        let old = self.plan.terms.indices().skip(place.index()).find(|&it| self.plan.operands(it) == [place]);
        // A constant that is written out was not moved from another place, though that may have held the same.
        let (function, is_move) = (self.source.function, *self.plan.op(own.value) == Op::Load);
        let is_literal = |write: &Write| match function.statements[write.statement].kind {
            StmtKind::Assign { value, .. } => is_constant(function, value),
            _ => false,
        };
        writes(self.code, sightings).filter(|it| it.lasts && !(is_move && is_literal(it))).any(|write| {
            let rest: Next<'_, 'a> = &|it| {
                it.same_term(own.value, write.value, &|it| match write.store {
                    Some(store) => it.same_context(own.guard, &it.code.actions[store], next),
                    None => next(it),
                })
            };
            write.before != write.value
                && self.is_on_one_path(write.statement)
                && !self.bindings.iter().any(|it| matches!(*it, Binding::Write(_, _, taken) if taken == write.home))
                && self.bind(Binding::Write(place, write.statement, write.home), &|it| match old {
                    Some(old) => earlier_values(it.code, sightings, write)
                        .filter(|&before| before != Values::FALSE)
                        .any(|before| it.same_term(old, before, rest)),
                    None => rest(it),
                })
        })
    }
}

fn is_constant(function: &Function, id: ExprId) -> bool {
    let kind = &function.expressions[id].kind;
    !matches!(kind, ExprKind::Var(_)) && kind.operands().all(|it| is_constant(function, it))
}

/// What a write replaced, then what that had replaced: a place may get to its new value in several steps.
fn earlier_values<'s>(code: &'s Values, sightings: &'s [Sighting], write: Write) -> impl Iterator<Item = TermId> + 's {
    let is_step = move |it: &Write| it.statement < write.statement && it.home == write.home && it.value == write.before;
    let is_worked_out = code.operands(write.before).len() > 1 || matches!(code.op(write.before), Op::Int(2..));
    let steps = if is_worked_out { sightings } else { &[] };
    std::iter::once(write.before).chain(writes(code, steps).filter(is_step).map(|it| it.before))
}

fn writes<'s>(code: &'s Values, sightings: &'s [Sighting]) -> impl Iterator<Item = Write> + 's {
    sightings.iter().enumerate().filter_map(|(index, &Sighting { statement, term, seen })| match seen {
        Seen::Assigned { var, before } => {
            Some(Write { statement, home: Home::Variable(var), before, value: term, lasts: true, store: None })
        }
        Seen::Updated { address, before } => {
            Some(Write { statement, home: Home::Address(address), before, value: term, lasts: true, store: None })
        }
        Seen::Overwritten => match sightings[index.checked_sub(1)?].seen {
            Seen::Action(id) => {
                let Action { address, value, fate, .. } = code.actions[id];
                Some(Write {
                    statement,
                    home: Home::Address(address?),
                    before: term,
                    value,
                    lasts: fate != Fate::Replaced,
                    store: Some(id),
                })
            }
            _ => None,
        },
        _ => None,
    })
}
