//! A match, or a failure to match, in the code's own words.

use plansight_model::Name;
use plansight_model::normal::{ExprKind, StmtKind, Storage};
use plansight_model::source::SourceFile;

use super::binding::{Binding, Source};
use super::cases::{Case, Expected};
use super::roles::Part;
use super::stage::{Setting, Stage};
use super::trial::{Difference, Trial};
use super::view::{NEW_NODE, NO_NODE};
use super::{Match, Oracle};
use crate::run::{Halt, Value};
use crate::subject::{Kind, Output, Subject, Uses};

/// An input on which a piece of code and its plan differ.
#[derive(Clone, Debug, PartialEq)]
pub struct Counterexample {
    /// In the plan's names: `items = {-3, -1}, count = 2`.
    pub input: String,
    pub is_edge: bool,
    pub outcome: Outcome,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    Halted(Halt),
    Wrong { expected: String, found: Option<String> },
}

impl Oracle<'_> {
    /// The plan's roles, each with the code that plays it.
    pub fn roles(&self, subject: &Subject, found: &Match, file: &SourceFile) -> Vec<(Name, String)> {
        let mut roles = Vec::new();
        for (index, role) in self.interface.roles.iter().enumerate() {
            let distance = |source: &Source| match *source {
                Source::Scalar(_, offset) => offset.abs(),
                Source::Last(_) | Source::End(_) => 1,
                _ => 0,
            };
            let slots = found
                .binding
                .sources
                .iter()
                .enumerate()
                .filter(|&(slot, source)| source.role() == Some(index) && !found.idle.contains(&slot));
            let Some((slot, &source)) = slots.min_by_key(|(_, source)| distance(source)) else {
                roles
                    .extend((found.binding.style.streamed == Some(index)).then(|| (role.name.clone(), "stdin".into())));
                continue;
            };
            let mut text = subject.spell(slot, file);
            if let Source::Scalar(_, offset) = source {
                let origin = found.binding.style.origin as i8;
                let low = lower_bound(subject, &found.binding).filter(|_| role.part == Part::Size && offset != 0);
                let offset = offset - if role.part == Part::Position || low.is_some() { origin } else { 0 };
                text.extend(low.map(|low| format!(" - {}", subject.spell(low, file))));
                text.extend((offset != 0).then(|| format!(" {} {}", if offset < 0 { '+' } else { '-' }, offset.abs())));
            }
            roles.push((role.name.clone(), text));
        }
        for (reading, &output) in found.readings.iter().zip(&self.cases().outputs).filter(|(it, _)| it.is_value()) {
            let both = holder(&self.form, output, None).zip(holder(subject, reading.output, Some(file)));
            if let Some((role, code)) = both.filter(|(role, _)| roles.iter().all(|(known, _)| known != role)) {
                roles.push((role.into(), code));
            }
        }
        roles
    }

    /// The smallest generated input, edge cases included, on which `subject` is not the plan. It is run as `matched`
    /// was when it gave `found`; the two are the same code, or differ by an edit that keeps ids.
    pub fn counterexample(
        &self,
        subject: &Subject,
        matched: &Subject,
        found: &Match,
        stage: &mut Stage,
    ) -> Option<Counterexample> {
        let slot_in =
            |to: &Subject, from: &Subject, slot: usize| to.slots.iter().position(|it| it.path == from.slots[slot].path);
        let source = |slot| match (slot_in(matched, subject, slot), &subject.slots[slot].kind) {
            (Some(same), _) => found.binding.sources[same],
            (None, Kind::Literal(_, value)) => Source::Constant(*value),
            (None, _) => Source::Noise,
        };
        let binding = Binding { sources: (0..subject.slots.len()).map(source).collect(), style: found.binding.style };
        let mut readings = found.readings.clone();
        for reading in &mut readings {
            if let Output::Cell(slot) = &mut reading.output {
                *slot = slot_in(subject, matched, *slot)?;
            }
        }
        let mut cases: Vec<_> = self.cases().cases.iter().collect();
        cases.sort_by_key(|case| (case.input.values.iter().map(Vec::len).sum::<usize>(), case.steps));
        let setting = Setting { interface: &self.interface, subject, binding: &binding };
        cases.into_iter().find_map(|case| {
            let mut trial = Trial { setting, stage, readings: &mut readings.clone() };
            let outcome = match trial.case(case, case.fuel()).err()? {
                Difference::Unreadable => return None,
                Difference::Halted(halt) => Outcome::Halted(halt),
                Difference::Array(role) => self.wrong_array(case, role, &trial.keys(case, role)),
                Difference::Result(result, returned) => {
                    let output = readings[result].output;
                    let seen = stage
                        .see(setting, output, returned)
                        .filter(|_| !matches!(output, Output::Exit | Output::PrintedWords));
                    let found = match &case.results[result] {
                        Expected::Structure(_) => {
                            seen.and_then(|it| stage.structure(setting, it)).map(Expected::Structure)
                        }
                        _ => seen.and_then(Value::number).map(Expected::Number),
                    };
                    Outcome::Wrong { expected: show(&case.results[result]), found: found.as_ref().map(show) }
                }
            };
            Some(Counterexample {
                input: self.interface.show(&case.input.values),
                is_edge: case.input.is_edge,
                outcome,
            })
        })
    }

    fn wrong_array(&self, case: &Case, index: usize, found: &[f64]) -> Outcome {
        let role = &self.interface.roles[index];
        let wanted = case.arrays.iter().filter(|(other, _)| *other == index).flat_map(|(_, keys)| keys).zip(found);
        let (expected, found): (Vec<_>, Vec<_>) =
            wanted.map(|(key, &found)| (key.unwrap_or(found) as i64, found as i64)).unzip();
        Outcome::Wrong { expected: role.show(&expected), found: Some(role.show(&found)) }
    }
}

/// The slot that gives the start of a range whose end is given too.
fn lower_bound(subject: &Subject, binding: &Binding) -> Option<usize> {
    subject.slots.iter().zip(&binding.sources).position(|(slot, source)| {
        matches!(slot.kind, Kind::Number { is_index: true, .. })
            && slot.uses.contains(Uses::COPIED)
            && *source == Source::Constant(binding.style.origin.into())
    })
}

/// The variable or field that holds an output. With no file, a pointer stands for what it points to.
fn holder(subject: &Subject, output: Output, file: Option<&SourceFile>) -> Option<String> {
    let function = subject.function;
    let var = match (output, file) {
        (Output::Cell(slot), Some(file)) => return Some(subject.spell(slot, file)),
        (Output::Cell(slot), None) => subject.slots[slot].variable()?,
        (Output::Variable(var) | Output::Working(var), _) => var,
        (Output::Returned, _) => {
            subject.region.members.iter().rev().find_map(|&id| match function.statements[id].kind {
                StmtKind::Return(Some(value)) => match function.expressions[value].kind {
                    ExprKind::Var(var) if subject.updates(var) => Some(var),
                    _ => None,
                },
                _ => None,
            })?
        }
        _ => return None,
    };
    let variable = &function.variables[var];
    (variable.storage != Storage::Temporary).then(|| variable.name.to_string())
}

fn show(result: &Expected) -> String {
    match result {
        Expected::Number(number) => number.to_string(),
        Expected::Flag(flag) => flag.to_string(),
        Expected::Node(index) => format!("node {index}"),
        Expected::Found(Some((index, _))) => format!("found at {index}"),
        Expected::Found(None) => "not found".into(),
        Expected::Structure(keys) => {
            let keys = keys.iter().filter(|&&key| key != NO_NODE);
            let keys: Vec<_> = keys.map(|&key| if key == NEW_NODE { "new".into() } else { key.to_string() }).collect();
            format!("{{{}}}", keys.join(", "))
        }
    }
}
