//! A form's inputs, each with what the form makes of it.

use plansight_model::shape::{Condition, Layout, Property, Trace};

use super::inputs::{Generator, Input};
use super::stage::{Setting, Stage};
use super::trace::Course;
use super::{Oracle, is_close};
use crate::run::{Fault, Value};
use crate::subject::{Output, Traits};

const FORM_FUEL: u64 = 20_000;

/// With fewer usual cases than this, agreement proves nothing.
const FEWEST_CASES: usize = 6;
const FEWEST_OF_EACH_ANSWER: usize = 3;

#[derive(Debug)]
pub(super) struct Case {
    pub input: Input,
    /// One for each of the form's outputs.
    pub results: Vec<Expected>,
    /// For each array that the form changes, its elements afterwards. `None` is one that may be anything.
    pub arrays: Vec<(usize, Vec<Option<f64>>)>,
    /// The value that the header's `ensures` speaks of.
    pub pivot: Option<f64>,
    pub course: Option<Course>,
    pub steps: u64,
    /// Two bits for each of the form's tests: it was false, it was true.
    ways: u128,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Expected {
    Number(f64),
    Flag(bool),
    /// The index of the element that was found, and its key.
    Found(Option<(i64, i64)>),
    /// The index of a node that is always there.
    Node(i64),
    /// The keys of a list or tree.
    Structure(Vec<i64>),
}

#[derive(Debug, Default)]
pub(super) struct Cases {
    /// Where the form leaves the results that depend on its input.
    pub outputs: Vec<Output>,
    /// The usual ones first.
    pub cases: Vec<Case>,
    /// How many tests the form has.
    tests: usize,
}

impl Expected {
    /// The answer to a yes-or-no question that it holds.
    pub fn answer(&self) -> Option<bool> {
        match self {
            Self::Flag(flag) => Some(*flag),
            Self::Found(found) => Some(found.is_some()),
            _ => None,
        }
    }
}

impl Cases {
    /// Empty where the generated inputs do not exercise the form.
    pub fn of(oracle: &Oracle) -> Self {
        let (form, interface) = (&oracle.form, &oracle.interface);
        let mut outputs: Vec<_> =
            form.outputs.iter().copied().filter(|it| matches!(it, Output::Returned | Output::Cell(_))).collect();
        if outputs.is_empty() && form.traits.contains(Traits::RELINKS) {
            outputs.push(Output::FirstNode);
        }
        if oracle.ensures.is_some() {
            outputs.clear();
        }
        let long = oracle.header.trace == Some(Trace::Probes);
        let inputs = Generator { interface, long, straight: !form.traits.contains(Traits::REPEATS) }.inputs();
        let mut stage = Stage::default();
        let cases = inputs.into_iter().filter_map(|input| Case::run(oracle, &mut stage, input, &outputs)).collect();
        let mut all = Self { outputs, cases, tests: form.program.tests.len() };
        (0..all.outputs.len()).rev().for_each(|output| all.settle(oracle, output));

        let changes = |case: &Case| {
            let differs = |(after, before): (&Option<f64>, &i64)| after.is_some_and(|it| !is_close(it, *before as f64));
            case.arrays.iter().any(|(role, after)| after.iter().zip(&case.input.values[*role]).any(differs))
        };
        if !all.show_enough(all.cases.iter()) || all.outputs.is_empty() && !all.cases.iter().any(changes) {
            return Self::default();
        }
        // One yes and one no refute most bindings, so they come first.
        let answer = |case: &Case| case.results.first().and_then(Expected::answer);
        if let Some(other) = all.usual().iter().position(|case| answer(case) != answer(&all.cases[0])) {
            all.cases[1..=other].rotate_right(1);
        }
        all
    }

    /// Whether some of the cases take every test of the form both ways, and give each of its answers a few times.
    pub fn show_enough<'a>(&self, some: impl Iterator<Item = &'a Case> + Clone) -> bool {
        let usual = some.clone().filter(|case| !case.input.is_edge);
        let gives = |output: usize, answer: bool| {
            usual.clone().filter(|it| it.results[output].answer() != Some(!answer)).count()
        };
        let is_balanced = |output| gives(output, false).min(gives(output, true)) >= FEWEST_OF_EACH_ANSWER;
        usual.clone().count() >= FEWEST_CASES.max(self.usual().len() / 2)
            && (0..self.outputs.len()).all(is_balanced)
            && some.fold(0, |ways, case| ways | case.ways).count_ones() as usize == 2 * self.tests
    }

    pub fn usual(&self) -> &[Case] {
        &self.cases[..self.cases.partition_point(|case| !case.input.is_edge)]
    }

    /// Decides from all its values what kind of result an output is, and drops it if it says nothing.
    fn settle(&mut self, oracle: &Oracle, output: usize) {
        let all =
            |test: &dyn Fn(&Case, &Expected) -> bool| self.usual().iter().all(|case| test(case, &case.results[output]));
        let searched = oracle.interface.collections().find(|(_, role)| role.is_read).map(|(role, _)| role);
        let element = |case: &Case, index: f64| {
            let key = case.input.values[searched?].get(usize::try_from(index as i64).ok()?)?;
            Some((index as i64, *key))
        };
        let is_constant = all(&|_, result| *result == self.cases[0].results[output]);
        let is_constant = is_constant
            || oracle.interface.scalars().any(|(role, _)| {
                all(&|case, result| *result == Expected::Number(case.input.values[role][0] as f64))
                    && matches!(self.outputs[output], Output::Returned)
            });
        let is_flag = all(&|_, result| matches!(result, Expected::Number(0.0 | 1.0)));
        let is_null = |result: &Expected| *result == Expected::Number(0.0);
        let is_pointer = !all(&|_, result| !matches!(result, Expected::Found(_)));
        let always_found = all(&|_, result| matches!(result, Expected::Found(Some(_))));
        let is_array = searched.is_some_and(|role| oracle.interface.roles[role].is_array());
        let is_index = !all(&|_, result| *result != Expected::Number(-1.0))
            && all(
                &|case, result| matches!(*result, Expected::Number(it) if it == -1.0 || element(case, it).is_some()),
            );
        for case in &mut self.cases {
            case.results[output] = match &case.results[output] {
                Expected::Found(Some((index, _))) if always_found && is_array => Expected::Number(*index as f64),
                Expected::Found(Some((index, _))) if always_found => Expected::Node(*index),
                result if is_pointer && is_null(result) => Expected::Found(None),
                Expected::Number(number) if is_flag => Expected::Flag(*number != 0.0),
                Expected::Number(number) if is_index => Expected::Found(element(case, *number)),
                result => result.clone(),
            };
            if is_constant {
                case.results.remove(output);
            }
        }
        if is_constant {
            self.outputs.remove(output);
        }
    }
}

/// Cases are the same however the form got to their outcomes.
impl PartialEq for Case {
    fn eq(&self, other: &Self) -> bool {
        (&self.input, &self.results, &self.arrays) == (&other.input, &other.results, &other.arrays)
            && (self.pivot, &self.course) == (other.pivot, &other.course)
    }
}

impl Case {
    /// `None` where the form faults or overflows, so that the input is outside what the plan is for.
    fn run(oracle: &Oracle, stage: &mut Stage, input: Input, outputs: &[Output]) -> Option<Self> {
        let (form, interface) = (&oracle.form, &oracle.interface);
        let setting = Setting { interface, subject: form, binding: &oracle.identity };
        let course = oracle.header.trace.and_then(|trace| Course::of(trace, stage, setting, &input, FORM_FUEL));
        stage.set(setting, &input, FORM_FUEL)?;
        stage.machine.memory.trace = Some(Vec::new());
        stage.machine.outcomes = vec![0; form.program.nodes.len()];
        let returned = stage.machine.run(&form.program).ok().filter(|_| !stage.machine.overflowed)?;

        let outcomes = form.program.tests.iter().map(|&(test, _)| stage.machine.outcomes[test as usize]);
        let ways = outcomes.fold(0, |ways, outcome| ways << 2 | u128::from(outcome));
        let mut arrays = Vec::new();
        for (index, role) in interface.collections().filter(|(_, role)| role.is_written) {
            let array = stage.array(setting, index)?;
            let keys = array.keys(&stage.machine.memory, input.values[index].len());
            let partial = matches!(role.layout()?, Layout::Flags(_))
                || !role.is_read && !matches!(role.layout()?, Layout::Matrix(..));
            let touched = stage.touched(setting, index, |_| partial);
            arrays.push((
                index,
                (0..).zip(keys).map(|(n, key)| (!partial || touched.contains(&n)).then_some(key)).collect(),
            ));
        }
        let pivot = match &oracle.ensures {
            Some(Condition::Has(_, Property::Split, arguments)) => {
                let var = form.function.variables.position(|it| arguments[0].mentions(&it.name))?;
                Some(stage.machine.get(&form.program, var)?.number()?)
            }
            _ => None,
        };
        let result = |&output: &Output| match stage.see(setting, output, returned)? {
            value if form.traits.contains(Traits::RELINKS) && value.address() != Err(Fault::Mistyped) => {
                stage.structure(setting, value).map(Expected::Structure)
            }
            Value::Pointer(at) => stage.locate(setting, at).map(|(role, index)| {
                Expected::Found(Some((index, input.values[role].get(index as usize).copied().unwrap_or(0))))
            }),
            value => value.number().filter(|number| number.is_finite()).map(Expected::Number),
        };
        let results = outputs.iter().map(result).collect::<Option<_>>()?;
        Some(Self { input, results, arrays, pivot, course, ways, steps: FORM_FUEL - stage.machine.fuel })
    }
}
