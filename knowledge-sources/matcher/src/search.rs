//! The state of one search for a plan: what has been bound so far, and where to start.

use plansight_model::Name;
use plansight_model::chunk::Cut;
use plansight_model::normal::StmtId;
use plansight_model::values::{
    ActionId, Anchor, Fate, Linear, LoopId, Op, Operands, Sighting, StateId, TermId, Values,
};

use crate::actions::Home;
use crate::pattern::{Part, Pattern};
use crate::site::{Code, Site};

/// A search gives up after trying this many bindings.
const FUEL: u32 = 4000;

/// The stores of a plan without loops lie within this many statements.
pub const MAX_SPREAD: usize = 24;

/// The rest of the search.
pub type Next<'n, 'a> = &'n dyn Fn(&mut Search<'a>) -> bool;

/// One decision. In pairs, the plan's part comes first.
#[derive(Clone, PartialEq)]
pub enum Binding {
    Term(TermId, Linear),
    Loop(LoopId, LoopId),
    Action(ActionId, ActionId),
    Field(Name, Name),
    /// A store to a place, the statement that makes it, and where to.
    Write(TermId, StmtId, Home),
    /// A term of the code that a hole or a role has soaked up.
    Absorbed(TermId),
    /// A hole, and the function or macro that fills it.
    Callee(TermId, Name),
    /// An exit of the code that an exit of the plan accounts for.
    Exit(LoopId, usize),
    /// Conditions that all of a straight plan's actions share, and that are no part of it.
    Context(Operands),
    /// An equation in several roles, to be solved once the others are bound.
    Deferred(Linear, Linear),
    /// Where the plan's result is worked out.
    Result(StmtId, TermId),
    /// Whether the code orders its elements the other way round.
    Reversed(bool),
    /// Something was forgiven.
    Inexact,
}

/// What makes two matches of one plan different matches.
#[derive(Clone, Copy, PartialEq)]
pub enum Claim {
    Loop(LoopId),
    State(StateId),
    Action(ActionId),
    Write(StmtId),
    Value(TermId),
}

/// A part of the plan that the search was looking for.
#[derive(Clone, Copy)]
pub enum Goal {
    Anchor,
    Statement(StmtId),
    Exit(StmtId),
    NoOtherExit,
    NothingElse,
    Position,
    Constants,
    Text,
    Direction,
    Purpose,
    Callee,
}

pub struct Search<'a> {
    pub pattern: &'a Pattern<'a>,
    pub plan: &'a Values,
    pub code: &'a Values,
    pub source: Code<'a>,
    pub site: &'a Site<'a>,
    pub bindings: Vec<Binding>,
    fuel: u32,
    /// The goal that was reached with the most bindings, which is the likeliest reason for a failure.
    furthest: (usize, Goal),
}

impl<'a> Search<'a> {
    /// Turns to another plan, and keeps its memory.
    pub fn restart(&mut self, pattern: &'a Pattern) {
        (self.pattern, self.plan, self.furthest) = (pattern, pattern.values, (0, Goal::Anchor));
    }

    pub fn new(pattern: &'a Pattern, source: Code<'a>, site: &'a Site<'a>) -> Self {
        let (plan, code) = (pattern.values, source.values);
        Self {
            pattern,
            plan,
            code,
            source,
            site,
            bindings: Vec::with_capacity(32),
            fuel: FUEL,
            furthest: (0, Goal::Anchor),
        }
    }

    /// Looks for a match that claims something new. On success the bindings describe it.
    pub fn find(&mut self, is_claimed: &dyn Fn(Claim) -> bool) -> bool {
        self.bindings.clear();
        self.fuel = FUEL;
        let site = self.site;
        // Most calls have none of a plan's words. A ladder's later calls are in other chunks.
        let mut needed = self.pattern.callee_ends.iter().take(if self.pattern.lands() { 1 } else { usize::MAX });
        if !needed.all(|ends| ends.iter().any(|&it| site.callees(self.source).may_have(it))) {
            self.aim(Goal::Callee);
            return false;
        }
        let accept: Next =
            &|it| it.claims().into_iter().any(|claim| !is_claimed(claim)) && it.is_own_work() && it.is_compact();
        let finish: Next = &|it| {
            it.top_level(&|it| it.same_result(&|it| it.solve_deferred(0, &|it| accept(it) && it.check_details())))
        };
        match self.pattern.anchor {
            // A loop or a value is looked for where it is at the top of a chunk of the first cut, so only once.
            Some(Anchor::Loop(anchor)) if site.chunk.cut == Cut::Smallest => {
                site.loops.iter().any(|&id| self.same_loop(anchor, id, finish))
            }
            Some(Anchor::Action(_)) => finish(self),
            Some(Anchor::Value(anchor)) if site.chunk.cut == Cut::Smallest => site.sightings.iter().any(|sighting| {
                let (statement, term) = (sighting.statement, sighting.term);
                self.code.op(term).is_like(self.plan.op(anchor))
                    && self.code.is_made_at(self.source.function, sighting)
                    && site.chunk.roots.contains(&statement)
                    && !is_claimed(Claim::Value(term))
                    && self.bind(Binding::Result(statement, term), &|it| it.same_term(anchor, term, finish))
            }),
            _ => false,
        }
    }

    /// Makes a decision, and takes it back if the rest of the search fails.
    pub fn bind(&mut self, binding: Binding, next: Next<'_, 'a>) -> bool {
        if self.fuel == 0 {
            return false;
        }
        self.fuel -= 1;
        let before = self.bindings.len();
        self.bindings.push(binding);
        next(self) || {
            self.bindings.truncate(before);
            false
        }
    }

    /// Gives up a third of the search.
    pub fn lose_heart(&mut self) {
        self.fuel = self.fuel.saturating_sub(FUEL / 3);
    }

    pub fn forgive(&mut self, next: Next<'_, 'a>) -> bool {
        self.bind(Binding::Inexact, next)
    }

    /// Takes one step for each item, in order.
    pub fn each<T: Copy>(
        &mut self,
        items: &[T],
        step: &dyn Fn(&mut Self, T, Next<'_, 'a>) -> bool,
        next: Next<'_, 'a>,
    ) -> bool {
        match items.split_first() {
            Some((&first, rest)) => step(self, first, &|it| it.each(rest, step, next)),
            None => next(self),
        }
    }

    pub fn aim(&mut self, goal: Goal) {
        if self.bindings.len() >= self.furthest.0 {
            self.furthest = (self.bindings.len(), goal);
        }
    }

    pub fn bound(&self, term: TermId) -> Option<&Linear> {
        self.terms().find(|it| it.0 == term).map(|it| it.1)
    }

    pub fn terms(&self) -> impl Iterator<Item = (TermId, &Linear)> {
        self.bindings.iter().filter_map(|binding| match binding {
            Binding::Term(plan, code) => Some((*plan, code)),
            _ => None,
        })
    }

    /// The code's terms that stand for the items of the plan's sequences.
    pub fn items(&self) -> impl Iterator<Item = TermId> {
        self.terms().filter(|it| matches!(self.pattern.parts[it.0], Part::Item(..))).flat_map(|it| it.1.terms())
    }

    pub fn loops(&self) -> impl Iterator<Item = (LoopId, LoopId)> + Clone {
        self.bindings.iter().filter_map(|binding| match *binding {
            Binding::Loop(plan, code) => Some((plan, code)),
            _ => None,
        })
    }

    pub fn actions(&self) -> impl Iterator<Item = (ActionId, ActionId)> {
        self.bindings.iter().filter_map(|binding| match *binding {
            Binding::Action(plan, code) => Some((plan, code)),
            _ => None,
        })
    }

    /// The plan's states with the code's.
    pub fn states(&self) -> impl Iterator<Item = (StateId, StateId)> {
        self.bindings.iter().filter_map(|binding| match binding {
            Binding::Term(plan, code) => match *self.plan.op(*plan) {
                // The state is newer than anything that its offset is made of.
                Op::State(plan) => {
                    if let Op::State(code) = *self.code.op(code.parts.last()?.0) {
                        Some((plan, code))
                    } else {
                        None
                    }
                }
                _ => None,
            },
            _ => None,
        })
    }

    /// What is seen in a loop of the code, or else in the chunk outside its loops.
    pub fn sightings_in(&self, within: Option<LoopId>) -> &'a [Sighting] {
        let (site, statements) = (self.site, &self.source.function.statements);
        within
            .map(|it| self.code.loops[it].statement)
            .map_or(&site.sightings, |it| self.code.sightings_in(it..statements[it].end))
    }

    /// The bits of the code's loops that are matched so far.
    pub fn loop_bits(&self) -> u32 {
        self.loops().fold(0, |bits, (_, id)| bits | self.code.loops[id].bit)
    }

    pub fn is_exact(&self) -> bool {
        !self.bindings.contains(&Binding::Inexact)
    }

    /// Empty for no match.
    pub fn claims(&self) -> Vec<Claim> {
        if let Some(ladder) = self.ladder() {
            return vec![Claim::Write(ladder)];
        }
        let mut claims = Vec::new();
        for binding in &self.bindings {
            match *binding {
                Binding::Result(_, term) => return vec![Claim::Value(term)],
                Binding::Action(_, action) => claims.push(Claim::Action(action)),
                Binding::Write(_, statement, _) => claims.push(Claim::Write(statement)),
                _ => {}
            }
        }
        claims.extend(self.states().map(|(_, state)| Claim::State(state)));
        // A search is about its loop, even if it keeps a cursor or a flag.
        if claims.is_empty() || self.pattern.header.alone {
            claims = self.loops().map(|(_, id)| Claim::Loop(id)).chain(claims).take(1).collect();
        }
        claims
    }

    pub fn is_inlined(&self, statement: StmtId) -> bool {
        self.source.function.statements[statement].inlined
    }

    /// What a helper does by itself is the helper's plan, and not its caller's.
    fn is_own_work(&self) -> bool {
        self.bindings.iter().any(|binding| match *binding {
            Binding::Loop(_, id) => !self.is_inlined(self.code.loops[id].statement),
            Binding::Action(_, id) => {
                self.code.actions[id].fate == Fate::Inlined || !self.is_inlined(self.code.actions[id].statement)
            }
            Binding::Write(_, statement, _) | Binding::Result(statement, _) => !self.is_inlined(statement),
            _ => false,
        })
    }

    /// The statements of the matched stores and assignments.
    pub fn written(&self) -> impl Iterator<Item = StmtId> {
        self.bindings.iter().filter_map(|binding| match *binding {
            Binding::Action(_, id) => self.code.actions[id].address.map(|_| self.code.actions[id].statement),
            Binding::Write(_, statement, _) => Some(statement),
            _ => None,
        })
    }

    /// Stores that lie far apart are not steps of one small plan, whatever they have in common.
    fn is_compact(&self) -> bool {
        let ends = self.written().min().zip(self.written().max());
        !self.plan.loops.is_empty() || ends.is_none_or(|(first, last)| last.index() - first.index() <= MAX_SPREAD)
    }

    /// Why the search failed, as a clause.
    pub fn obstacle(&self) -> String {
        let text = |statement| self.pattern.function.statement_text(statement);
        match self.furthest.1 {
            Goal::Anchor if matches!(self.pattern.anchor, Some(Anchor::Loop(_))) => "the chunk is no loop".into(),
            Goal::Anchor => "no value here is worked out as the plan's result is".into(),
            Goal::Statement(statement) => format!("nothing here does what `{}` does in the plan", text(statement)),
            Goal::Exit(statement) => {
                let test = self.pattern.function.statements[statement].parent.unwrap_or(statement);
                format!("the loop does not stop as the plan's does, at `{}`", text(test))
            }
            Goal::NoOtherExit => "the loop also stops for a reason that the plan does not have".into(),
            Goal::NothingElse => "the loop does other work too, and the plan's does none".into(),
            Goal::Constants => "a role is missing, or is a constant that the plan rules out".into(),
            Goal::Text => "what the loop walks over is not text".into(),
            Goal::Direction => "the loop does not move through its data as the plan's does".into(),
            Goal::Callee => "nothing that is called here has one of the plan's words in its name".into(),
            Goal::Purpose => "the code has the plan's shape, but as a part of something else".into(),
            Goal::Position => "the code makes no use of where the loop stopped".into(),
        }
    }
}
