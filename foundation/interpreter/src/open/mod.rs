//! Runs any code, with no plan to say what its inputs are.
//!
//! Whatever a [`Scene`] reads and nothing has written is drawn when it is first read: a number, a list that goes on for
//! a few nodes, the result of a call. A value depends only on the run's seed and on the way to it from a named variable,
//! so two versions of some code that are run with one seed get the same input.

mod calls;
mod draw;
mod expressions;
mod record;
mod world;

use plansight_model::normal::{ExprId, ExprKind, Label, StmtId, StmtKind};
use plansight_model::operator::UnaryOp;
pub use record::{Fact, Stray};
use smallvec::SmallVec;
use world::{Blank, World};

use crate::run::{Fault, Halt, Machine, Value};
use crate::subject::{Scene, SceneStep};

/// Statements that a run may execute, and how many more for each unit of the scene's largest constant.
const FUEL: u64 = 1600;
const FUEL_PER_UNIT: u64 = 16;
const LARGEST_UNITS: i64 = 1100;

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// The input does not lead to the focus.
    Missed,
    Done,
    /// A run that does not end halts at the loop that it was caught in.
    Halted(Halt),
}

/// What one run did at one statement of the focus.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub times: u32,
    /// For an assignment, whether it ever changed its target.
    pub has_changed: bool,
    /// For a loop, the most rounds that it made in one go.
    pub rounds: u32,
    /// For a loop, the most rounds after which its own test ended it or, if it has none, anything did.
    pub completed: Option<u32>,
    /// For a comparison, how far apart its sides were as the fuel began to run out, and at the last.
    gaps: Option<[f64; 2]>,
}

impl Tally {
    /// The sides of a comparison were closing in as the fuel ran out, so the loop that it ends is only slow.
    pub fn is_closing(&self) -> bool {
        self.gaps.is_some_and(|[first, last]| last.abs() < first.abs() && last * first > 0.0)
    }
}

/// One finished run.
pub struct Run<'a> {
    scene: &'a Scene<'a>,
    pub ending: Ending,
    world: World,
    tallies: Vec<Tally>,
    /// The first access outside a length that is only presumed, or the one outside a known length that halted the run.
    stray: Option<(StmtId, world::Overstep)>,
    /// The calls with effects that the focus made.
    calls: Vec<(StmtId, SmallVec<[Value; 4]>)>,
    /// How often each unseen function has been called, by the hash of its name.
    called: Vec<(u64, u64)>,
    left_by: Option<(StmtId, Option<Value>)>,
    current: StmtId,
    caught_in: Option<StmtId>,
    fuel: u64,
    pub overflowed: bool,
    /// For the standard functions that take only numbers.
    machine: Machine,
}

/// Where control goes after a statement.
#[derive(Clone, Copy, PartialEq)]
enum Control {
    Next,
    Break(Label),
    Continue(Label),
    Away,
}

impl<'a> Run<'a> {
    /// Seeds from this one on may give numbers so large that right code runs out of fuel.
    pub const LARGE_SEEDS: u32 = 64;

    /// The first few seeds give small and ordinary inputs; later ones give edge cases too.
    pub fn new(scene: &'a Scene<'a>, seed: u32) -> Self {
        let units = scene.constants.iter().copied().filter(|it| (0..=LARGEST_UNITS).contains(it)).max().unwrap_or(0);
        let mut run = Self {
            scene,
            ending: Ending::Missed,
            world: World::new(seed),
            tallies: vec![Tally::default(); scene.statements().count()],
            stray: None,
            calls: Vec::new(),
            called: Vec::new(),
            left_by: None,
            current: scene.range().start,
            caught_in: None,
            fuel: FUEL + FUEL_PER_UNIT * units as u64,
            overflowed: false,
            machine: Machine::default(),
        };
        let fuel = run.fuel;
        if scene.context.iter().all(|step| run.prepare(step) == Ok(true)) {
            (run.fuel, run.overflowed, run.left_by, run.stray) = (fuel, false, None, None);
            run.world.enter_focus();
            run.ending = match run.block(&scene.focus) {
                Ok(_) | Err(Fault::Exited) => Ending::Done,
                Err(fault) => Ending::Halted(Halt { fault, at: run.caught_in.unwrap_or(run.current) }),
            };
        }
        run
    }

    pub fn tally(&self, statement: StmtId) -> Tally {
        let index = statement.index().checked_sub(self.scene.range().start.index());
        index.and_then(|index| self.tallies.get(index)).copied().unwrap_or_default()
    }

    /// It drew nothing, so every seed gives the same run.
    pub fn is_fixed(&self) -> bool {
        !self.world.has_drawn
    }

    fn note(&mut self, statement: StmtId, change: impl FnOnce(&mut Tally)) {
        if self.world.in_focus {
            change(&mut self.tallies[statement.index() - self.scene.focus[0].index()]);
        }
    }

    /// Whether the run is still on its way to the focus.
    fn prepare(&mut self, step: &SceneStep) -> Result<bool, Fault> {
        match step {
            SceneStep::Run(id) => Ok(self.statement(*id)? == Control::Next),
            SceneStep::Assume(condition, wanted) => Ok(self.test(*condition)? == *wanted),
            SceneStep::Forget(variables) => {
                variables.iter().for_each(|&var| self.forget(var));
                Ok(true)
            }
        }
    }

    fn test(&mut self, condition: ExprId) -> Result<bool, Fault> {
        self.value(condition)?.truth()
    }

    fn gap(&mut self, condition: ExprId) -> Option<f64> {
        match self.scene.function.expressions[condition].kind {
            ExprKind::Unary(UnaryOp::Not, inner) => self.gap(inner),
            ExprKind::Binary(op, left, right) if op.is_comparison() => {
                Some(self.value(left).ok()?.number()? - self.value(right).ok()?.number()?)
            }
            _ => self.value(condition).ok()?.number(),
        }
    }

    fn block(&mut self, block: &[StmtId]) -> Result<Control, Fault> {
        for &id in block {
            match self.statement(id)? {
                Control::Next => {}
                control => return Ok(control),
            }
        }
        Ok(Control::Next)
    }

    fn statement(&mut self, id: StmtId) -> Result<Control, Fault> {
        self.current = id;
        self.fuel = self.fuel.checked_sub(1).ok_or(Fault::OutOfFuel)?;
        self.note(id, |it| it.times += 1);
        let function = self.scene.function;
        match &function.statements[id].kind {
            StmtKind::Assign { target, value } => {
                let has_changed = self.assign(*target, *value)?;
                self.note(id, |it| it.has_changed |= has_changed);
            }
            StmtKind::Clear(var) => {
                let object = self.variable(*var).object;
                self.world.reset(object, Blank::Zero);
            }
            StmtKind::Call { result, callee, arguments } => self.call(id, *result, *callee, arguments)?,
            StmtKind::If { condition, then, otherwise } => {
                if self.fuel < FUEL / 3
                    && let Some(gap) = self.gap(*condition)
                {
                    self.note(id, |it| it.gaps = Some([it.gaps.map_or(gap, |[first, _]| first), gap]));
                }
                let holds = self.test(*condition)?;
                return self.block(if holds { then } else { otherwise });
            }
            StmtKind::Loop { label, head, body, tail } => return self.repeat(id, *label, [head, body, tail]),
            StmtKind::Scope { label, body } => {
                let control = self.block(body)?;
                return Ok(if control == Control::Break(*label) { Control::Next } else { control });
            }
            StmtKind::Break(label) => return Ok(Control::Break(*label)),
            StmtKind::Continue(label) => return Ok(Control::Continue(*label)),
            StmtKind::Return(value) => {
                let value = value.map(|it| self.value(it)).transpose()?;
                self.left_by = Some((id, value.map(|it| it.converted(crate::run::Conversion::to(&function.returns)))));
                return Ok(Control::Away);
            }
            StmtKind::Goto(label) => {
                let is_here =
                    |it: StmtId| matches!(function.statements[it].kind, StmtKind::Target(other) if other == *label);
                self.left_by = Some((id, None));
                return if self.scene.statements().any(is_here) { Err(Fault::Unsupported) } else { Ok(Control::Away) };
            }
            StmtKind::Target(_) => {}
            StmtKind::Opaque(variables) => variables.iter().for_each(|&var| self.forget(var)),
        }
        Ok(Control::Next)
    }

    fn repeat(&mut self, id: StmtId, label: Label, parts: [&[StmtId]; 3]) -> Result<Control, Fault> {
        let statements = &self.scene.function.statements;
        let has_test = parts[0].iter().chain(parts[2]).any(|&it| matches!(statements[it].kind, StmtKind::If { .. }));
        let (mut rounds, at_start) = (0u32, self.fuel);
        for (part, block) in (0u64..3).zip(parts).cycle() {
            if part == 1 {
                rounds += 1;
                self.note(id, |it| it.rounds = it.rounds.max(rounds));
            }
            let control = self.fuel.checked_sub(part / 2).ok_or(Fault::OutOfFuel).and_then(|fuel| {
                self.fuel = fuel;
                self.block(block)
            });
            match control {
                Ok(Control::Next) => {}
                Ok(Control::Continue(own)) if own == label => {}
                Ok(control) => {
                    if part != 1 || !has_test {
                        self.note(id, |it| it.completed = it.completed.max(Some(rounds)));
                    }
                    return Ok(if control == Control::Break(label) { Control::Next } else { control });
                }
                Err(fault) => {
                    // The loop to blame is the innermost that used up most of the fuel.
                    if fault == Fault::OutOfFuel && at_start > FUEL / 2 {
                        self.caught_in.get_or_insert(id);
                    }
                    return Err(fault);
                }
            }
        }
        unreachable!("the parts of a loop go round without end")
    }
}
