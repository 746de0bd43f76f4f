//! Decides whether a piece of code does what one form of a plan does, by running both on generated inputs.

mod binding;
mod cases;
mod confirm;
mod fit;
mod inputs;
mod readings;
mod report;
mod roles;
mod stage;
mod trace;
mod trial;
mod view;

use std::ops::ControlFlow;
use std::sync::{Mutex, OnceLock, PoisonError};

use binding::{Binder, Binding, Source};
use cases::Cases;
use plansight_model::normal::{Function, StmtId};
use plansight_model::plan::Header;
use plansight_model::shape::{Condition, Layout};
use readings::Reading;
pub use report::{Counterexample, Outcome};
use roles::Interface;
use rustc_hash::FxHashSet;
use stage::Setting;
pub use stage::Stage;
use trial::{Difference, Trial};

use crate::run::{Fault, Halt};
use crate::subject::{Kind, Region, Slot, Subject, Surroundings, Traits};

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
    /// The fingerprints of code that is known not to match.
    refuted: Mutex<FxHashSet<u64>>,
}

/// The evidence that some code is a plan.
#[derive(Clone, Debug)]
pub struct Match {
    /// The statements that produce the plan's results, in order.
    pub statements: Vec<StmtId>,
    /// How many inputs it agreed with the plan on.
    pub agreed: u32,
    /// How many it did not: edge cases, and a few that took it past an array's end. Such code is a faulty copy.
    pub failed_edges: u32,
    binding: Binding,
    /// One for each result.
    readings: Vec<Reading>,
    /// Slots that play no role, whatever they were given.
    idle: Vec<usize>,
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
        let source = |(slot, used): (usize, &Slot)| {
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
        runs_alone.then(|| Self {
            header,
            form,
            interface,
            identity,
            ensures,
            cases: OnceLock::new(),
            refuted: Mutex::default(),
        })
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

    /// Looks for a binding of the plan's roles under which the code does what the form does.
    pub fn search(&self, subject: &Subject, stage: &mut Stage) -> Option<Match> {
        let refuted = || self.refuted.lock().unwrap_or_else(PoisonError::into_inner);
        if !self.may_fit(subject) || refuted().contains(&subject.fingerprint()) {
            return None;
        }
        let found = self.try_bindings(subject, stage);
        if found.is_none() {
            refuted().insert(subject.fingerprint());
        }
        found
    }

    fn try_bindings(&self, subject: &Subject, stage: &mut Stage) -> Option<Match> {
        let binder = Binder {
            interface: &self.interface,
            subject,
            either_order: self.header.either_order,
            repeats: self.repeats(),
        };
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
}
