//! Symptoms: signs that code is wrong which need no knowledge of what it is meant to do.

mod headers;
mod loops;
mod order;
mod running;
mod unset;
mod waste;

use plansight_interpreter::run::Fault;
use plansight_model::normal::VarId;
use plansight_model::source::Span;
pub(crate) use running::{Effort, Examination, examine};

use crate::version::Version;

/// Some symptoms take a look over the whole function for each loop, so a larger one is only run.
const MOST_EXPRESSIONS: usize = 20_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// No run gets through a statement safely.
    Faults(Fault),
    /// Some runs do, and others go just outside an array or never end.
    MayFault(Fault),
    /// A loop's test cannot end it once it has begun.
    Stuck,
    /// A loop that only computes never makes a second round.
    Short,
    /// The step of a `for` takes its counter away from its bound.
    Backwards,
    /// A counter that is used as an index starts from -1.
    Early,
    /// One clause of a `for` is not about this counter.
    Stranger(VarId),
    /// An index never changes, and this counter is used for nothing.
    Repeats(VarId),
    /// An index is the bound that this counter stays below.
    AtBound(VarId),
    /// Something is compared with itself, or assigned to itself.
    SelfCancels,
    /// A node is linked to what the statement before has just set to the node itself.
    SelfLink,
    /// A field of a record is read just after the record is freed.
    Released,
    /// A constant makes an operation do nothing.
    Neutral,
    /// An assignment never changes its target.
    Idle,
    /// Each round of a loop throws away what the last one worked out.
    Overwrites,
    /// A value is passed in, or worked out, and never used.
    Unused(VarId),
    /// A variable is read, and nothing gives it a first value.
    Unset(VarId),
    /// A variable keeps the constant that it starts with.
    Constant(VarId),
    /// A count starts from 0 and only ever falls.
    Negative,
    /// A loop leaves out one end of an array, and nothing else sees to it.
    Skips,
    /// A quotient of whole numbers becomes a floating-point number.
    Truncates,
    /// An inner loop adds to what the last round of the outer loop left.
    CarriesOver(VarId),
    /// A constant start competes with the elements for the largest or the smallest.
    Competes(VarId),
}

/// What else it takes for a symptom to be reported, once an edit cures it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Burden {
    /// Right code has next to none of these, so the edited code need only be some plan.
    AnyPlan,
    /// The edited code must be a plan that says what it achieves.
    TellingPlan,
    /// The edited code must be a better plan than it was.
    BetterPlan,
    /// It is a fault only in some plans, which say so by having it as a bug.
    KnownBug,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Symptom {
    pub kind: Kind,
    /// A statement, an expression or a parameter's name.
    pub at: Span,
}

impl Kind {
    pub fn burden(self) -> Burden {
        match self {
            Self::Truncates | Self::CarriesOver(_) | Self::Competes(_) => Burden::KnownBug,
            Self::MayFault(_) | Self::Idle | Self::Unused(_) | Self::Constant(_) => Burden::BetterPlan,
            Self::Stuck | Self::Backwards | Self::SelfCancels | Self::Faults(Fault::OutOfBounds) => Burden::AnyPlan,
            _ => Burden::TellingPlan,
        }
    }

    /// Whether the two are the same complaint about different code.
    pub fn is_like(self, other: Self) -> bool {
        match (self, other) {
            (Self::Faults(a) | Self::MayFault(a), Self::Faults(b) | Self::MayFault(b)) => a == b,
            (Self::Stuck, Self::MayFault(Fault::OutOfFuel)) | (Self::MayFault(Fault::OutOfFuel), Self::Stuck) => true,
            _ => std::mem::discriminant(&self) == std::mem::discriminant(&other),
        }
    }

    pub fn fault(self) -> Option<Fault> {
        if let Self::Faults(fault) | Self::MayFault(fault) = self { Some(fault) } else { None }
    }

    /// The variable that the code should perhaps use.
    pub fn variable(self) -> Option<VarId> {
        match self {
            Self::Stranger(var) | Self::Repeats(var) | Self::AtBound(var) | Self::CarriesOver(var) => Some(var),
            Self::Unused(var) | Self::Unset(var) | Self::Constant(var) | Self::Competes(var) => Some(var),
            _ => None,
        }
    }

    pub fn sentence(self, version: Version) -> String {
        let name = self.variable().map_or("", |var| &version.function.variables[var].name);
        match self {
            Self::Faults(fault) | Self::MayFault(fault) => format!("It {fault}."),
            Self::Stuck => "The loop does not start, or its test cannot end it.".into(),
            Self::Short => "The loop never makes a second round.".into(),
            Self::Backwards => "The counter moves away from its bound.".into(),
            Self::Early => "It starts before the first element.".into(),
            Self::Stranger(_) => format!("One clause of the loop is not about its counter, `{name}`."),
            Self::Repeats(_) => format!("Every round uses the same element, and `{name}` is used for nothing."),
            Self::AtBound(_) => format!("The index is the bound that `{name}` stays below."),
            Self::SelfCancels => "It has the same thing on both sides.".into(),
            Self::SelfLink => "The node is linked to itself, and what should follow it is lost.".into(),
            Self::Released => "It reads a node that has just been freed.".into(),
            Self::Neutral => "With this constant the operation does nothing.".into(),
            Self::Idle => "An assignment changes nothing.".into(),
            Self::Overwrites => "Each round overwrites what the last one worked out.".into(),
            Self::Unused(_) => format!("A value of `{name}` is never used."),
            Self::Unset(_) => format!("`{name}` is never given a first value."),
            Self::Constant(_) => format!("`{name}` never changes."),
            Self::Competes(_) => format!("`{name}` starts from a value that is none of the elements."),
            Self::Negative => "The count starts from 0 and only ever falls.".into(),
            Self::Skips => "It leaves out the element at one end.".into(),
            Self::Truncates => "It divides whole numbers, so the fraction is lost.".into(),
            Self::CarriesOver(_) => format!("`{name}` is not reset between the rounds of the outer loop."),
        }
    }
}

/// The symptoms of a whole function that need no run.
pub(crate) fn read(version: Version) -> Vec<Symptom> {
    let mut symptoms = Vec::new();
    if version.syntax().expressions.len() > MOST_EXPRESSIONS {
        return symptoms;
    }
    waste::add(version, &mut symptoms);
    unset::add(version, &mut symptoms);
    order::add(version, &mut symptoms);
    headers::add(version, &mut symptoms);
    loops::add(version, &mut symptoms);
    symptoms.dedup();
    symptoms
}
