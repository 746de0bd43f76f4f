//! Level 6: reads each statement's data-flow traits off the value graph.
//!
//! A trait must survive what the matcher forgives, or retrieval would lose plans that match: a role may stand for any
//! fixed value, a hole for any expression, a sequence for a stream of input, and a bound for any way to stop.

use index_vec::{IndexVec, index_vec};
use plansight_model::flow_traits::{Trait, Traits};
use plansight_model::hole::Hole;
use plansight_model::libc;
use plansight_model::normal::{Function, StmtId, StmtKind};
use plansight_model::values::{Action, Fate, LoopId, Op, Seen, StateId, TermId, Update, Values};

pub struct StatementTraits {
    /// Of a statement that is looked at without the loops around it.
    pub once: IndexVec<StmtId, Traits>,
    /// Of a statement as a part of its innermost loop.
    pub repeated: IndexVec<StmtId, Traits>,
    /// Of all that a statement works out in a loop, whether or not that leads to anything.
    pub on_the_way: IndexVec<StmtId, Traits>,
    /// The kinds of value that a statement itself works out.
    pub makes: IndexVec<StmtId, Traits>,
    /// For each term: the traits of all of it, and of the parts that change from one iteration to the next.
    terms: IndexVec<TermId, (Traits, Traits)>,
}

impl StatementTraits {
    pub fn new(function: &Function, values: &Values) -> Self {
        let none = index_vec![Traits::NONE; function.statements.len()];
        let mut all = Self {
            once: none.clone(),
            on_the_way: none.clone(),
            makes: none.clone(),
            repeated: none,
            terms: IndexVec::with_capacity(values.terms.len()),
        };
        values.terms.indices().for_each(|term| all.add_term(values, term));
        all.add_statements(function, values);
        values.loops.indices().for_each(|id| all.add_loop(function, values, id));
        all
    }

    pub fn of_value(&self, values: &Values, term: TermId) -> Traits {
        self.terms[term].0 | made(values.op(term))
    }

    /// What a plan without loops does, leaving out what it only works out on the way.
    pub fn of_actions(&self, values: &Values) -> Traits {
        let mut traits = Traits::NONE;
        for action in values.actions.iter().filter(|it| it.fate == Fate::Lasts) {
            traits.note(Trait::StoresTwice, traits.has(Trait::Stores) && action.address.is_some());
            let is_overwritten =
                |it: &Action| it.address.is_some() && it.address == values.inside(action.value, &Op::Load);
            traits.note(Trait::Shifts, action.address.is_some() && values.actions.iter().any(is_overwritten));
            traits |= self.action_once(values, action);
        }
        traits
    }

    fn add_term(&mut self, values: &Values, term: TermId) {
        let (op, operands) = (values.op(term), values.operands(term));
        let (mut once, mut repeated) = (Traits::NONE, Traits::NONE);
        if !matches!(op, Op::After(_) | Op::Exited(_)) {
            operands.iter().for_each(|&it| (once, repeated) = (once | self.terms[it].0, repeated | self.terms[it].1));
        }
        // What an inner loop reads may be an item of the outer one.
        repeated.note(Trait::Loads, matches!(op, Op::After(_) | Op::Exited(_)) && values.terms[term].varies != 0);
        let mut own = operator(op, values.terms[term].fills).map_or(Traits::NONE, Traits::from) | mark(values, term);
        match op {
            Op::IsZero if values.hole(operands[0]).is_some() => own = Traits::NONE,
            Op::Call { name, .. } if name == Op::RECURSION => own |= Trait::Recurses,
            _ => {}
        }
        own.note(Trait::Calls, matches!(op, Op::Call { serial: 1.., .. }));
        if values.hole(term) == Some(Hole::Use) {
            self.terms.push((once, without_tests(repeated)));
            return;
        }
        once |= own;
        once.note(Trait::Multiplies, matches!(op, Op::Times(factor) if factor.unsigned_abs() > 1));
        if values.terms[term].varies != 0 {
            let loads = matches!(op, Op::Load | Op::Output(_) | Op::Call { serial: 1.., .. })
                && values.hole(term).is_none_or(|it| it == Hole::Read);
            let takes_address = matches!(op, Op::Call { .. }) && values.hole(term).is_none();
            let loading = operands.iter().filter(|&&it| self.terms[it].1.has(Trait::Loads)).count();
            let varying = operands.iter().filter(|&&it| values.terms[it].varies != 0).count();
            let scales_data = matches!(op, Op::Times(..=-2 | 2..)) && !matches!(values.op(operands[0]), Op::Count(_));
            repeated |=
                if *op == Op::Product && varying < 2 { Traits::NONE } else { own.without(Trait::UsesLoopResult) };
            repeated.note(Trait::LoadsIndirectly, *op == Op::Load && loading > 0);
            repeated.note(Trait::LoadsTwice, loading > 1 || (loads && loading > 0));
            repeated.note(Trait::Loads, loads || takes_address);
            repeated.note(Trait::MultipliesByConstant, scales_data);
        }
        self.terms.push((once, repeated));
    }

    fn add_statements(&mut self, function: &Function, values: &Values) {
        // Writes, as their statements with the old and the new value.
        let mut writes: Vec<(StmtId, TermId, TermId)> = Vec::new();
        let mut stored = Values::FALSE;
        for sighting in &values.sightings {
            let traits = &mut self.once[sighting.statement];
            *traits |= self.terms[sighting.term].0;
            if values.is_made_at(function, sighting) {
                self.makes[sighting.statement] |= made(values.op(sighting.term));
                self.on_the_way[sighting.statement] |= without_tests(self.terms[sighting.term].1);
            }
            match sighting.seen {
                Seen::Assigned { before, var }
                    if before != sighting.term && !function.variables[var].name.is_empty() =>
                {
                    *traits |= Trait::Stores;
                    writes.push((sighting.statement, before, sighting.term));
                }
                Seen::Updated { before, .. } => {
                    *traits |= Trait::Stores;
                    writes.push((sighting.statement, before, sighting.term));
                }
                Seen::Action(id) => {
                    stored = sighting.term;
                    let traits = self.action_once(values, &values.actions[id]);
                    self.once[sighting.statement] |= traits;
                }
                Seen::Overwritten => writes.push((sighting.statement, sighting.term, stored)),
                _ => {}
            }
        }
        // One place takes what another had.
        for (index, &(statement, _, value)) in writes.iter().enumerate() {
            let is_kept = |&(_, old, _): &(StmtId, TermId, TermId)| old == value;
            let near = &writes[index.saturating_sub(4)..writes.len().min(index + 5)];
            self.once[statement]
                .note(Trait::Shifts, near.iter().any(|it| it.0 != statement && is_kept(it)) && value != Values::FALSE);
        }
    }

    fn action_once(&self, values: &Values, action: &Action) -> Traits {
        let mut traits = self.terms[action.value].0;
        traits.note(Trait::Lands, action.landing.is_some());
        if let Some(address) = action.address {
            traits |= self.terms[address].0 | Trait::Stores;
            traits.note(Trait::StoresField, matches!(values.op(address), Op::Field(_)));
        }
        traits
    }

    fn add_loop(&mut self, function: &Function, values: &Values, id: LoopId) {
        let the_loop = &values.loops[id];
        let mut own = Traits::from(Trait::Repeats);
        for exit in the_loop.exits.iter().filter(|it| !it.is_counted) {
            let traits = self.terms[exit.condition].1;
            own |= if traits.has(Trait::Loads) { traits } else { without_tests(traits) };
            own.note(Trait::StopsOnData, traits.has(Trait::Loads));
            own.note(Trait::StopsOnState, mentions_state(values, exit.condition, id));
        }
        for &state in &the_loop.states {
            let traits = self.state(values, state);
            let is_directly_inside = |&&write: &&StmtId| {
                function.ancestors(write).find(|&it| matches!(function.statements[it].kind, StmtKind::Loop { .. }))
                    == Some(the_loop.statement)
            };
            match values.states[state].writes.iter().rfind(is_directly_inside) {
                Some(&write) => self.repeated[write] |= traits,
                None => own |= traits,
            }
        }
        own.note(
            Trait::CarriesTwo,
            the_loop.states.iter().filter(|&&it| !values.states[it].updates.is_empty()).count() > 1,
        );
        self.repeated[the_loop.statement] |= own;
        for action in the_loop.actions.iter().map(|&it| &values.actions[it]) {
            let traits = self.action_repeated(values, action, id);
            // A store that an inner loop kept in a register counts for this loop, and not for the inner one.
            let is_inner =
                the_loop.children.iter().any(|&it| function.contains(values.loops[it].statement, action.statement));
            self.repeated[if is_inner { the_loop.statement } else { action.statement }] |= traits;
        }
    }

    fn state(&self, values: &Values, id: StateId) -> Traits {
        let state = &values.states[id];
        let mut traits = Traits::NONE;
        traits.note(Trait::Carries, values.states[id].is_carried);
        for &Update { guard, value } in &state.updates {
            traits |= self.terms[value].1 | self.terms[guard].1;
            traits.note(Trait::UpdatesSometimes, is_needed(values, guard));
            let (linear, operands) = (values.linear(value), values.operands(value));
            let others_vary = linear.terms().any(|it| it != state.term && values.varies_in(it, state.owner));
            let multiplies = |it: TermId| *values.op(it) == Op::Product && values.operands(it).contains(&state.term);
            traits |= match (values.op(value), linear.factor_of(state.term)) {
                (Op::Int(_), _) => Traits::from(Trait::Records) | Trait::RecordsConstant,
                (Op::State(_), _) => Traits::from(Trait::Records) | Trait::Shifts,
                _ if !values.contains(value, state.term) => Trait::Records.into(),
                (_, 1) if others_vary => Trait::Accumulates.into(),
                (_, 1) => Trait::Steps.into(),
                (_, factor) if factor != 0 || linear.terms().any(multiplies) => Trait::Scales.into(),
                (Op::Max, _) => Trait::KeepsLargest.into(),
                (Op::Min, _) => Trait::KeepsSmallest.into(),
                (Op::Load, _) => Trait::Follows.into(),
                (Op::Div, _) if operands[0] == state.term => Trait::Shrinks.into(),
                _ => Traits::NONE,
            };
        }
        traits
    }

    fn action_repeated(&self, values: &Values, action: &Action, within: LoopId) -> Traits {
        let mut traits = self.terms[action.value].1;
        if action.fate != Fate::OnExit {
            traits |= self.terms[action.guard].1;
            traits.note(Trait::ActsSometimes, is_needed(values, action.guard));
        }
        if let Some(address) = action.address {
            let is_old_value = |it: TermId| values.inside(it, &Op::Load) == Some(address);
            let mut updates = false;
            values.walk([action.value], |it| {
                updates |= is_old_value(it);
                it > address
            });
            traits |= self.terms[address].1 | Trait::Stores;
            traits.note(Trait::StoresFixed, !values.varies_in(action.value, within));
            traits.note(Trait::StoresCopy, values.is_element(action.value, within));
            traits.note(Trait::StoresUpdate, updates);
            traits.note(Trait::StoresIndirectly, self.terms[address].1.has(Trait::Loads));
            traits.note(Trait::StoresAtState, mentions_state(values, address, within));
            traits.note(Trait::StoresField, matches!(values.op(address), Op::Field(_)));
        }
        traits
    }
}

/// Whether a guard is really there: a hole with no arguments may stand for no condition.
fn is_needed(values: &Values, guard: TermId) -> bool {
    values
        .conjuncts(guard)
        .into_iter()
        .any(|it| !values.as_test_hole(it).is_some_and(|hole| values.operands(hole).is_empty()))
}

fn mentions_state(values: &Values, term: TermId, within: LoopId) -> bool {
    let mut found = false;
    values.walk([term], |it| {
        found |= matches!(*values.op(it), Op::State(state) if values.states[state].owner == within);
        values.varies_in(it, within)
    });
    found
}

/// Every loop tests its counter, and the matcher takes one kind of test for the other.
fn without_tests(traits: Traits) -> Traits {
    traits.without(Trait::TestsEquality).without(Trait::TestsOrder)
}

fn made(op: &Op) -> Traits {
    Traits::mark(std::mem::discriminant(if op.is_like(&Op::All) { &Op::All } else { op }))
}

/// A constant or function that the matcher would not take any other for.
fn mark(values: &Values, term: TermId) -> Traits {
    let (op, operands) = (values.op(term), values.operands(term));
    let constant = |it: TermId| if let Op::Int(value) = *values.op(it) { Some(value) } else { None };
    let is_data = |it: TermId| {
        matches!(values.op(it), Op::Load | Op::Output(_) | Op::Call { .. } | Op::Div | Op::Rem | Op::BitAnd)
            && values.hole(it).is_none()
    };
    let detail = match op {
        Op::Div | Op::Rem => constant(operands[1]),
        Op::BitAnd | Op::BitOr | Op::BitXor => operands.iter().find_map(|&it| constant(it)),
        Op::Times(factor @ (..=-2 | 2..)) if is_data(operands[0]) || matches!(values.op(operands[0]), Op::State(_)) => {
            return Traits::mark(factor.unsigned_abs());
        }
        Op::IsZero if *values.op(operands[0]) == Op::Sum => match *values.operands(operands[0]) {
            [tested, value] if is_data(tested) => constant(value),
            _ => None,
        },
        // A choice of which one arm is the value of a digit.
        Op::Select => operands[1..]
            .iter()
            .map(|&it| values.linear(it))
            .find(|it| it.constant == -i64::from(b'0') && !it.parts.is_empty())
            .map(|it| it.constant),
        Op::Call { name, .. } if libc::effect(name).is_some() => return Traits::mark(name),
        _ => None,
    };
    detail.map_or(Traits::NONE, |detail| Traits::mark((std::mem::discriminant(op), detail)))
}

fn operator(op: &Op, fills: Option<Hole>) -> Option<Trait> {
    Some(match op {
        Op::Product => Trait::Multiplies,
        Op::Div => Trait::Divides,
        Op::Rem => Trait::Remainder,
        Op::Shl => Trait::ShiftsLeft,
        Op::Shr => Trait::ShiftsRight,
        Op::BitAnd => Trait::Masks,
        Op::BitOr => Trait::Sets,
        Op::BitXor => Trait::Flips,
        Op::Max => Trait::Largest,
        Op::Min => Trait::Smallest,
        Op::Select => Trait::Chooses,
        Op::IsZero => Trait::TestsEquality,
        Op::IsPositive => Trait::TestsOrder,
        Op::Field(_) => Trait::LoadsField,
        Op::After(_) => Trait::UsesLoopResult,
        Op::Call { name, serial: 0 } if Hole::named(name).is_none() => Trait::Computes,
        Op::Call { .. } => match fills? {
            Hole::Print => Trait::Prints,
            Hole::Read => Trait::Reads,
            Hole::Allocation => Trait::Allocates,
            Hole::Release => Trait::Releases,
            Hole::Call => Trait::Calls,
            Hole::Use | Hole::Value => return None,
        },
        _ => return None,
    })
}
