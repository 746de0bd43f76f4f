//! A piece of code, made ready to be run on a plan's inputs: what it needs, what it leaves, and what it can do.

mod effects;
mod fingerprint;
mod region;
mod scene;
mod slice;
mod slots;
mod survey;
mod traits;
mod usage;

use std::sync::OnceLock;

use effects::Footprint;
pub use effects::is_self_call;
use plansight_model::libc::Effect;
use plansight_model::normal::{ExprKind, Function, StmtId, StmtKind, Storage, VarId};
use plansight_model::source::SourceFile;
pub use region::Region;
pub use scene::Scene;
pub(crate) use scene::Step as SceneStep;
pub(crate) use slots::{Element, Kind, Link, Need, Node, Slot};
use slots::{Finder, Path, Step};
use survey::Survey;
pub(crate) use traits::Traits;
use traits::{Bulk, traits};
use usage::Marks;
pub(crate) use usage::Uses;

use crate::run::{Callee, Machine, Program};

/// Code with more statements, expressions or inputs than these does more than any one plan.
pub const MAX_STATEMENTS: usize = 120;
const MAX_EXPRESSIONS: usize = 2000;
const MAX_SLOTS: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Stream {
    Numbers,
    Characters,
}

/// Somewhere that a result can be seen after a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Output {
    Returned,
    Variable(VarId),
    /// A variable that the core keeps to itself.
    Working(VarId),
    /// The memory that a slot was put in.
    Cell(usize),
    /// The node that was first in a list or tree.
    FirstNode,
    /// Which test ended it, and how.
    Exit,
    PrintedNumber,
    PrintedWords,
}

#[derive(Debug)]
pub struct Subject<'a> {
    pub function: &'a Function,
    pub region: Region,
    pub(crate) program: Program,
    pub(crate) inputs: Vec<(VarId, Need)>,
    pub(crate) slots: Vec<Slot>,
    pub(crate) outputs: Vec<Output>,
    pub(crate) stream: Option<Stream>,
    pub(crate) has_comparator: bool,
    pub(crate) compares_text: bool,
    /// Its arrays may start at index 1.
    pub(crate) may_count_from_one: bool,
    /// It compares one node with another, as a walk round a ring does.
    pub(crate) compares_nodes: bool,
    pub(crate) bulk: Bulk,
    pub(crate) traits: Traits,
    /// The traits that any code with the same behaviour has.
    pub(crate) essential: Traits,
    fingerprint: OnceLock<u64>,
}

/// A function, and where its variables are used: what its subjects need to know of the code around them.
pub struct Surroundings<'a> {
    pub function: &'a Function,
    /// Each use of a variable, with whether it only assigns it, in order.
    mentions: Vec<(VarId, StmtId, bool)>,
}

impl<'a> Surroundings<'a> {
    pub fn new(function: &'a Function) -> Self {
        let mut mentions = Vec::new();
        for id in function.statements.indices() {
            effects::read(function, id, &mut |var| mentions.push((var, id, false)));
            effects::assigned(function, id, &mut |var| mentions.push((var, id, true)));
        }
        mentions.sort_unstable();
        Self { function, mentions }
    }

    /// Whether the next use of a variable after the core, or in the next round of a loop around it, reads it.
    fn outlives(&self, var: VarId, core: &[StmtId]) -> bool {
        let is_read_next = |from: StmtId| {
            let next = self.mentions.get(self.mentions.partition_point(|&it| it < (var, from, false)));
            next.is_some_and(|&(other, _, assigns)| other == var && !assigns)
        };
        matches!(self.function.variables[var].storage, Storage::Global | Storage::Static)
            || is_read_next(core[core.len() - 1] + 1)
            || self.function.ancestors(core[0]).find(|&id| self.function.is_loop(id)).is_some_and(is_read_next)
    }

    /// `None` for code that is too large, or whose course depends on what cannot be seen.
    pub fn subject(&self, region: Region) -> Option<Subject<'a>> {
        let function = self.function;
        let is_opaque = |&id: &StmtId| matches!(function.statements[id].kind, StmtKind::Opaque(_));
        if !(1..=MAX_STATEMENTS).contains(&region.core.len()) || region.core.iter().any(is_opaque) {
            return None;
        }
        let mut expressions = 0;
        for root in region.members.iter().flat_map(|&id| function.statements[id].kind.expressions()) {
            function.walk(root, &mut |_, _| expressions += 1);
        }
        if expressions > MAX_EXPRESSIONS {
            return None;
        }
        let mut survey = Survey::of(function, &region)?;
        let mut program = Program::of_statements(function, &region.members);
        survey.assumptions.iter().for_each(|&(call, callee)| program.assume(call, callee));

        // In the order of their declarations, which is the likeliest order of their roles.
        survey.variables.sort_by_key(|&(var, ..)| var);
        let (slots, elements, unread, numbers) = Default::default();
        let mut finder = Finder {
            function,
            classes: &mut survey.classes,
            program: &mut program,
            slots,
            elements,
            unread,
            numbers,
            visited: 0,
        };
        let inputs = survey.variables.iter().filter(|&&(.., is_input)| is_input);
        let inputs: Vec<_> = inputs.map(|&(var, place, _)| (var, finder.need(place, var, Vec::new()))).collect();
        if finder.gave_up() {
            return None;
        }
        let Finder { mut slots, mut elements, unread, numbers, .. } = finder;
        elements.extend(survey.stream.map(|(_, class)| class));
        elements.iter().chain(&unread).for_each(|&class| survey.classes.mark(class, Marks::ELEMENT));
        for (slot, class) in numbers {
            let (marks, Slot { kind, uses, .. }) = (survey.classes.marks(class), &mut slots[slot]);
            if let Kind::Number { is_element, .. } = kind {
                *is_element = marks.contains(Marks::ELEMENT);
            }
            if uses.contains(Uses::SELECTS) && marks.contains(Marks::WALKED) {
                *uses |= Uses::COPIED;
            }
        }
        add_literals(function, &survey, &mut program, &mut slots);
        if slots.len() > MAX_SLOTS {
            return None;
        }

        let of_elements = elements.iter().fold(Marks::empty(), |all, &class| all | survey.classes.marks(class));
        // With no counter of its own, a walk down a heap still shows its origin in how it doubles a given index.
        let doubles_given_index =
            slots.iter().filter(|it| matches!(it.kind, Kind::Number { is_index: true, .. })).count() > 1
                && survey.traits.contains(Traits::MULTIPLIES);
        let is_paired = |class| survey.classes.marks(class).contains(Marks::PAIRED);
        let found = traits(function, &region, &slots, of_elements);
        Some(Subject {
            function,
            outputs: self.outputs(&region, &survey, &slots),
            bulk: Bulk::of(function, &region, &program, &slots, survey.stream.is_some()),
            compares_nodes: slots
                .iter()
                .any(|slot| matches!(slot.kind, Kind::Linked { class, .. } if is_paired(class))),
            fingerprint: OnceLock::new(),
            region,
            program,
            inputs,
            slots,
            stream: survey.stream.map(|(stream, _)| stream),
            has_comparator: survey.assumptions.iter().any(|(_, callee)| matches!(callee, Callee::Comparator)),
            compares_text: survey.compares_text,
            may_count_from_one: survey.starts_at_one || doubles_given_index,
            traits: survey.traits | found,
            // Code may scale an element by repeated addition.
            essential: survey.essential | (found - Traits::SCALES),
        })
    }

    fn outputs(&self, region: &Region, survey: &Survey, slots: &[Slot]) -> Vec<Output> {
        let function = self.function;
        let mut outputs = Vec::new();
        if region.members.iter().any(|&id| matches!(function.statements[id].kind, StmtKind::Return(Some(_)))) {
            outputs.push(Output::Returned);
        }
        let is_cell = |slot: &Slot| matches!(&slot.path, Path::Variable(_, steps) if !steps.is_empty());
        let written = (0..).zip(slots).filter(|(_, slot)| is_cell(slot) && slot.uses.contains(Uses::WRITTEN));
        outputs.extend(written.map(|(index, _)| Output::Cell(index)));
        let written = survey.variables.iter().filter(|(_, place, _)| place.uses.contains(Uses::WRITTEN));
        let (lasting, working): (Vec<_>, Vec<_>) =
            written.map(|it| it.0).partition(|&var| self.outlives(var, &region.core));
        outputs.extend(lasting.into_iter().map(Output::Variable));
        if region.members.iter().any(|&id| effects::effect(function, id) == Some(Effect::Prints)) {
            outputs.extend([Output::PrintedNumber, Output::PrintedWords]);
        }
        outputs.extend([Output::FirstNode, Output::Exit]);
        outputs.extend(working.into_iter().map(Output::Working));
        outputs
    }
}

/// Makes a slot of each literal that indexes an array or bounds a loop.
fn add_literals(function: &Function, survey: &Survey, program: &mut Program, slots: &mut Vec<Slot>) {
    let first = slots.len();
    for &(sample, class, tested) in &survey.literals {
        let (ExprKind::Int(value), marks) = (&function.expressions[sample].kind, survey.classes.marks(class)) else {
            continue;
        };
        let is_bound = tested && *value >= 5 && marks.contains(Marks::ORDERED) && !marks.contains(Marks::ELEMENT);
        if !is_bound && !marks.contains(Marks::INDEX) {
            continue;
        }
        let known = slots[first..].iter().position(|slot| slot.path == Path::Literal(*value));
        let size = known.unwrap_or(slots.len() - first);
        if size < Machine::SIZES {
            program.stretch(sample, size as u8);
            let kind = Kind::Literal(size as u8, *value);
            let slot = Slot { path: Path::Literal(*value), kind, uses: Uses::COMPARED, sample };
            slots.extend(known.is_none().then_some(slot));
        }
    }
}

impl Subject<'_> {
    /// A slot in the code's own words.
    pub(crate) fn spell(&self, slot: usize, file: &SourceFile) -> String {
        let Slot { path, sample, .. } = &self.slots[slot];
        let as_written = file.text(self.function.expressions[*sample].span);
        let Path::Variable(var, steps) = path else { return as_written.into_owned() };
        let variable = &self.function.variables[*var];
        let in_helper = |&id: &StmtId| self.function.statements[id].inlined;
        let is_own = effects::root(self.function, *sample) == Some(*var);
        if variable.storage == Storage::Temporary
            || !steps.is_empty() && is_own && !self.region.members.iter().any(in_helper)
        {
            return as_written.into_owned();
        }
        let (mut text, mut steps) = (variable.name.to_string(), steps.as_slice());
        loop {
            (text, steps) = match steps {
                [] => return text,
                [Step::Deref, Step::Field(name), rest @ ..] if text.starts_with('*') => {
                    (format!("({text})->{name}"), rest)
                }
                [Step::Deref, Step::Field(name), rest @ ..] => (format!("{text}->{name}"), rest),
                [Step::Deref, rest @ ..] => (format!("*{text}"), rest),
                [Step::Field(name), rest @ ..] => (format!("{text}.{name}"), rest),
            }
        }
    }

    pub(crate) fn updates(&self, var: VarId) -> bool {
        Footprint::of(self.function, self.region.core.iter().copied()).assigned.has(var)
    }

    /// The slot that a parameter is, or points to.
    pub(crate) fn slot_of(&self, var: VarId) -> Option<usize> {
        self.slots.iter().position(|slot| slot.variable() == Some(var))
    }

    /// The first two links of its nodes, in the order of their names: `left` comes before `right`.
    pub(crate) fn links_in_name_order(&self) -> Option<[usize; 2]> {
        let node = self
            .slots
            .iter()
            .find_map(|slot| if let Kind::Linked { node, .. } = &slot.kind { Some(node) } else { None })?;
        let name = |link: usize| node.links.get(link).map(|link| (self.program.field_name(link.field), link.index));
        Some(if name(0)? <= name(1)? { [0, 1] } else { [1, 0] })
    }

    /// Whether the core changes no data that outlives it but through these statements.
    pub fn does_only(&self, statements: &[StmtId]) -> bool {
        let function = self.function;
        self.region.core.iter().filter(|id| statements.binary_search(id).is_err()).all(|&id| {
            let is_call = matches!(function.statements[id].kind, StmtKind::Call { .. });
            let assigned = Footprint::of(function, [id]).assigned;
            !effects::stores(function, id)
                && (!is_call || matches!(effects::effect(function, id), Some(Effect::Pure | Effect::Prints)))
                && assigned.iter().all(|var| !self.outputs.contains(&Output::Variable(var)))
        })
    }
}
