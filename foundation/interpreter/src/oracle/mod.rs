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
use plansight_model::shape::{Condition, Layout};
use readings::Reading;
pub use report::{Counterexample, Outcome};
use roles::Interface;
use stage::Setting;
pub use stage::Stage;
use trace::Course;
use trial::{Difference, Trial};

use crate::run::{Fault, Halt};
use crate::subject::{Kind, Region, Subject, Surroundings, Traits, Uses};

/// No more bindings than this are tried for one form.
const MOST_BINDINGS: usize = 600;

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
    a == b || (a.fract() != 0.0 || b.fract() != 0.0) && (a - b).abs() <= 1e-5 * a.abs().max(b.abs())
}

impl<'a> Oracle<'a> {
    /// `None` for a form that cannot be run. This is cheap: inputs are generated only when they are first needed.
    pub fn new(header: &'a Header, function: &'a Function) -> Option<Self> {
        if !header.can_run(function) {
            return None;
        }
        let form = Surroundings::new(function).subject(Region::whole(function))?;
        let interface = Interface::of(header, &form)?;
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

    /// What can be told with no run: the code does the kinds of thing that the form does, to the same kinds of data.
    pub fn may_fit(&self, subject: &Subject) -> bool {
        let is_walked = |kind: &Kind| match kind {
            Kind::Array { elements, walked, .. } => *walked && elements.intersects(Uses::MATTERS),
            Kind::Linked { node, .. } => node.links.iter().any(|link| link.uses.intersects(Uses::MATTERS)),
            _ => false,
        };
        let walks = subject.stream.is_some() || subject.slots.iter().any(|slot| is_walked(&slot.kind));
        subject.traits.contains(self.form.essential)
            && subject.traits.contains(Traits::REPEATS) == self.repeats()
            && (!walks || self.interface.collections().any(|(_, role)| role.is_read))
    }

    /// Looks for a binding of the plan's roles under which the code does what the form does.
    pub fn search(&self, subject: &Subject, stage: &mut Stage) -> Option<Match> {
        if !self.may_fit(subject) {
            return None;
        }
        let binder = Binder {
            interface: &self.interface,
            subject,
            either_order: self.header.either_order,
            repeats: self.repeats(),
        };
        let (mut readings, mut tried) = (Vec::new(), 0);
        let found = binder.each(&mut |binding| {
            tried += 1;
            if tried > MOST_BINDINGS || !self.is_exercised() {
                return ControlFlow::Break(None);
            }
            let setting = Setting { interface: &self.interface, subject, binding };
            let mut trial = Trial { setting, stage, readings: &mut readings };
            match trial.usual(self.cases()) {
                Ok(Some(agreed)) => {
                    self.confirm(trial, agreed).map_or(ControlFlow::Continue(()), |it| ControlFlow::Break(Some(it)))
                }
                Err(Difference::Halted(Halt { fault: Fault::Unsupported, .. })) => ControlFlow::Break(None),
                _ => ControlFlow::Continue(()),
            }
        });
        found.break_value().flatten()
    }

    /// The checks that are worth making only once the results agree.
    fn confirm(&self, trial: Trial, agreed: usize) -> Option<Match> {
        let Trial { setting, stage, readings } = trial;
        let (cases, subject) = (self.cases(), setting.subject);
        let is_computed = |reading: &&Reading| subject.slice(&[reading.output], false).is_some();
        let first = |result| readings.iter().filter(|reading| reading.result == result).find(is_computed).cloned();
        let readings: Vec<_> = (0..cases.outputs.len()).map(first).collect::<Option<_>>()?;
        let outputs: Vec<_> = readings.iter().map(|reading| reading.output).collect();
        let changes_memory = self.form.traits.intersects(Traits::STORES | Traits::RELINKS);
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
        let mut found =
            Match { statements, agreed: agreed as u32, failed_edges: 0, binding: setting.binding.clone(), readings };
        for case in &cases.cases[cases.usual().len()..] {
            match (Trial { setting, stage, readings: &mut found.readings.clone() }).case(case, case.fuel()) {
                Ok(tried) => found.agreed += u32::from(tried),
                Err(_) => found.failed_edges += 1,
            }
        }
        Some(found)
    }
}
