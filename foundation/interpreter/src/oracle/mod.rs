//! Decides whether a piece of code does what one form of a plan does, by running both on generated inputs.

mod binding;
mod cases;
mod inputs;
mod readings;
mod report;
mod roles;
mod stage;
mod trace;
mod trial;
mod view;

use std::ops::ControlFlow;
use std::sync::OnceLock;

use binding::{Binder, Binding, Source};
use cases::Cases;
use plansight_model::normal::{Function, StmtId};
use plansight_model::plan::Header;
use plansight_model::shape::{Condition, Layout, Trace};
use readings::Reading;
pub use report::{Counterexample, Outcome};
use roles::{Interface, Role};
use stage::Setting;
pub use stage::Stage;
use trace::Course;
use trial::{Difference, Trial};

use crate::run::{Fault, Halt};
use crate::subject::{Kind, Region, Subject, Surroundings, Traits};

/// The steps that may be spent on bindings that fail, for a form with no collection, with one, and with more.
const PATIENCE: [u64; 3] = [2500, 5000, 25_000];

/// One form of a plan, as a judge of other code.
#[derive(Debug)]
pub struct Oracle<'a> {
    header: &'a Header,
    form: Subject<'a>,
    interface: Interface,
    /// The binding of the form to its own roles.
    identity: Binding,
    ensures: Option<Condition>,
    cases: OnceLock<Cases>,
}

/// The evidence that some code is a plan.
#[derive(Clone, Debug)]
pub struct Match {
    /// The statements that produce the plan's results, in order.
    pub statements: Vec<StmtId>,
    /// How many inputs it agreed with the plan on.
    pub agreed: u32,
    /// How many edge cases it did not. Code that mishandles an empty array is still the plan.
    pub failed_edges: u32,
    binding: Binding,
    /// One for each result.
    readings: Vec<Reading>,
}

fn is_close(a: f64, b: f64) -> bool {
    a == b || (a.fract() != 0.0 || b.fract() != 0.0) && (a - b).abs() <= 1e-5 * a.abs().min(b.abs())
}

impl<'a> Oracle<'a> {
    /// `None` for a form that cannot be run. This is cheap: inputs are generated only when they are first needed.
    pub fn new(header: &'a Header, function: &'a Function) -> Option<Self> {
        if !header.can_run(function) {
            return None;
        }
        let mut form = Surroundings::new(function).subject(Region::whole(function))?;
        let interface = Interface::of(header, &form)?;
        if interface.collections().next().is_none() && !form.essential.intersects(Traits::DIVIDES | Traits::MULTIPLIES)
        {
            // With nothing else to go by, every loop over numbers would be run.
            form.essential |= form.traits & Traits::COMBINES;
        }
        let source = |(slot, used): (usize, &crate::subject::Slot)| {
            let role = interface.roles.iter().position(|role| role.slot == Some(slot));
            Some(match (&used.kind, role) {
                (Kind::Literal(_, value), _) => Source::Constant(*value),
                (Kind::Number { .. }, _) => Source::Scalar(role?, 0),
                _ if *interface.roles[role?].layout()? == Layout::Node => Source::Holder(role?),
                _ => Source::Start(role?),
            })
        };
        let mut identity = Binding {
            sources: form.slots.iter().enumerate().map(source).collect::<Option<_>>()?,
            ..Binding::default()
        };
        if interface.roles.iter().any(|role| role.layout() == Some(&Layout::Tree)) {
            identity.style.links = form.links_in_name_order()?;
        }
        let ensures = header.ensures.as_deref().map(Condition::parse).transpose().ok()?;
        let runs_alone = form.stream.is_none() && !form.has_comparator && interface.roles.len() <= 16;
        runs_alone.then(|| Self { header, form, interface, identity, ensures, cases: OnceLock::new() })
    }

    fn cases(&self) -> &Cases {
        self.cases.get_or_init(|| Cases::of(self))
    }

    /// Whether generated inputs show enough of the form for anything to match it.
    pub fn is_exercised(&self) -> bool {
        !self.cases().cases.is_empty()
    }

    /// Whether the form has a loop or recursion.
    pub fn repeats(&self) -> bool {
        self.form.traits.contains(Traits::REPEATS)
    }

    /// Whether two forms take the same inputs and cannot be told apart, so that only one need be tried.
    pub fn behaves_as(&self, other: &Self) -> bool {
        self.cases().cases == other.cases().cases
    }

    /// What can be told with no run: the code does the kinds of thing that the form does, and not much else.
    pub fn may_fit(&self, subject: &Subject) -> bool {
        subject.traits.contains(self.form.essential) && self.may_be_part_of_fit(subject)
    }

    /// Whether it may fit once the code around this has been added, which is tried for distinctive plans.
    pub fn may_fit_widened(&self, subject: &Subject) -> bool {
        let from_around = Traits::STORES | Traits::RELINKS;
        self.header.distinctive
            && (subject.traits | from_around).contains(self.form.essential)
            && self.may_be_part_of_fit(subject)
    }

    fn may_be_part_of_fit(&self, subject: &Subject) -> bool {
        let (code, form) = (subject.bulk, self.form.bulk);
        let (scalars, collections) = (self.interface.scalars().count(), self.interface.collections().count());
        let differs = |traits| (subject.traits ^ self.form.traits).intersects(traits);
        let is_in_proportion = if self.header.distinctive {
            let mut unwanted = if collections > 0 { Traits::TESTS | Traits::SCALES } else { Traits::empty() };
            unwanted.set(Traits::STORES, self.interface.roles.iter().any(Role::is_array));
            // Code that puts one array in order may move those beside it to match. Recursion may remember its results.
            let carried = if self.header.trace == Some(Trace::Arrangements) { 3 } else { 0 };
            !(subject.traits - self.form.traits).intersects(unwanted)
                && code.operations <= 3 * form.operations + 30 + 10 * carried
                && code.tests <= 2 * form.tests + 4
                && code.numbers <= scalars + if collections == 0 { 2 } else { 2 + 2 * collections }
                && code.collections <= collections + collections.clamp(1, 2) + carried
                && code.walks <= 2 * form.walks + carried + usize::from(code.recurs)
        } else {
            !differs(
                Traits::NESTS | Traits::TESTS | Traits::ORDERS | Traits::COMPUTES | Traits::STORES | Traits::RELINKS,
            ) && !(subject.traits - self.form.traits).contains(Traits::SCALES)
                && code.operations <= 2 * form.operations + 8
                && code.tests <= form.tests + 2
                && code.numbers <= scalars + 2
                && code.collections <= collections
        };
        is_in_proportion && !differs(Traits::REPEATS)
    }

    /// Looks for a binding of the plan's roles under which the code does what the form does.
    pub fn search(&self, subject: &Subject, stage: &mut Stage) -> Option<Match> {
        if !self.may_fit(subject) {
            return None;
        }
        let binder = Binder { interface: &self.interface, subject, header: self.header, repeats: self.repeats() };
        let patience = PATIENCE[self.interface.collections().count().min(2)];
        let limit = stage.spent() + if self.header.distinctive { patience } else { patience.min(PATIENCE[1]) / 2 };
        let mut readings = Vec::new();
        let found = binder.each(&mut |binding| {
            if stage.spent() > limit || !self.is_exercised() {
                return ControlFlow::Break(None);
            }
            let setting = Setting { interface: &self.interface, subject, binding };
            let mut trial = Trial { setting, stage, readings: &mut readings };
            match trial.usual(self.cases()) {
                Ok(true) => self.confirm(trial).map_or(ControlFlow::Continue(()), |it| ControlFlow::Break(Some(it))),
                Err(Difference::Unreadable | Difference::Halted(Halt { fault: Fault::Unsupported, .. })) => {
                    ControlFlow::Break(None)
                }
                _ => ControlFlow::Continue(()),
            }
        });
        found.break_value().flatten()
    }

    /// The checks that are worth making only once the results agree.
    fn confirm(&self, trial: Trial) -> Option<Match> {
        let Trial { setting, stage, readings } = trial;
        let (cases, subject) = (self.cases(), setting.subject);
        let changes_memory = self.form.traits.intersects(Traits::STORES | Traits::RELINKS);
        let is_computed = |reading: &&Reading| subject.slice(&[reading.output], changes_memory).is_some();
        let first = |result| readings.iter().filter(|reading| reading.result == result).find(is_computed).cloned();
        let readings: Vec<_> = (0..cases.outputs.len()).map(first).collect::<Option<_>>()?;
        let outputs: Vec<_> = readings.iter().map(|reading| reading.output).collect();

        let statements = subject.slice(&outputs, changes_memory)?;
        if self.header.alone && !subject.does_only(&statements) {
            return None;
        }
        if let Some(trace) = self.header.trace {
            let pairs = cases.usual().iter().filter_map(|case| {
                let wanted = case.course.as_ref()?;
                Some((Course::of(trace, stage, setting, &case.input, case.fuel())?, wanted))
            });
            if !Course::agree(trace, &pairs.collect::<Vec<_>>()) {
                return None;
            }
        }
        let mut found = Match { statements, agreed: 0, failed_edges: 0, binding: setting.binding.clone(), readings };
        stage.machine.outcomes.resize(subject.program.nodes.len(), 0);
        let mut tried = Vec::new();
        for case in &cases.cases {
            match (Trial { setting, stage, readings: &mut found.readings.clone() }).case(case, case.fuel()) {
                Ok(true) => found.agreed += 1,
                Ok(false) => continue,
                Err(_) => found.failed_edges += 1,
            }
            tried.push(case);
        }
        // A test that always went one way guards behaviour that no input has shown.
        let outcomes = std::mem::take(&mut stage.machine.outcomes);
        let matters = |id: StmtId| subject.region.is_core(id) && found.statements.binary_search(&id).is_ok();
        let tests = subject.program.tests.iter().filter(|(_, id)| matters(*id));
        let one_sided = tests.clone().filter(|(test, _)| outcomes[*test as usize] != 0b11).count();
        let allowed = if self.header.distinctive { tests.count() / 2 + 1 } else { 0 };
        (one_sided <= allowed && cases.show_enough(tried.into_iter())).then_some(found)
    }
}
