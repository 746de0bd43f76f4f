//! Symptoms: signs that code is wrong which need no knowledge of what it is meant to do.

mod loops;
mod running;
mod waste;

use plansight_interpreter::run::Fault;
use plansight_interpreter::subject::Scene;
use plansight_model::normal::VarId;
use plansight_model::source::Span;
pub(crate) use running::{Effort, examine};
pub(crate) use waste::waste;

use crate::version::Version;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// No run gets through a statement safely.
    Faults(Fault),
    /// No run gets through it without leaving the length that an array is presumed to have.
    Oversteps,
    /// A loop's test cannot end it once it has begun.
    Stuck,
    /// A loop never makes a second round.
    Short,
    /// Something is compared with itself, or assigned to itself.
    SelfCancels,
    /// An assignment never changes its target.
    Idle,
    /// Every round of a counted loop does the same.
    Repeats,
    /// A value is worked out, or passed in, and never used.
    Unused(VarId),
    /// A variable keeps the constant that it starts with.
    Constant(VarId),
    /// A loop leaves out one end of an array that nothing else touches.
    Skips,
    /// A quotient of whole numbers becomes a floating-point number.
    Truncates,
    /// An inner loop adds to what the last round of the outer loop left.
    CarriesOver(VarId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Symptom {
    pub kind: Kind,
    /// A statement, or a parameter's name.
    pub at: Span,
}

impl Kind {
    /// Right code has next to none of these. It has the others now and then, so they need more evidence.
    pub fn is_sure(self) -> bool {
        matches!(
            self,
            Self::Faults(_) | Self::Oversteps | Self::Stuck | Self::Short | Self::SelfCancels | Self::Repeats
        )
    }

    /// Whether the two are the same complaint about different code.
    pub fn is_like(self, other: Self) -> bool {
        let is_overstep = |it| matches!(it, Self::Oversteps | Self::Faults(Fault::OutOfBounds));
        match (self, other) {
            _ if is_overstep(self) => is_overstep(other),
            (Self::Faults(_), _) => self == other,
            _ => std::mem::discriminant(&self) == std::mem::discriminant(&other),
        }
    }

    pub fn variable(self) -> Option<VarId> {
        if let Self::Unused(var) | Self::Constant(var) | Self::CarriesOver(var) = self { Some(var) } else { None }
    }

    pub fn sentence(self, version: Version) -> String {
        let name = self.variable().map_or("", |var| &version.function.variables[var].name);
        match self {
            Self::Faults(fault) => format!("It {fault}."),
            Self::Oversteps => format!("It {}.", Fault::OutOfBounds),
            Self::Stuck => "The loop does not start, or its test cannot end it.".into(),
            Self::Short => "The loop never makes a second round.".into(),
            Self::SelfCancels => "It has the same thing on both sides.".into(),
            Self::Idle => "An assignment changes nothing.".into(),
            Self::Repeats => "Every round of the loop looks at the same element.".into(),
            Self::Unused(_) => format!("A value of `{name}` is never used."),
            Self::Constant(_) => format!("`{name}` never changes."),
            Self::Skips => "It leaves out an element at one end.".into(),
            Self::Truncates => "It divides whole numbers, so the fraction is lost.".into(),
            Self::CarriesOver(_) => format!("`{name}` is not reset between the rounds of the outer loop."),
        }
    }
}

/// The symptoms that a scene's loops show without being run.
pub(crate) fn of_loops(version: Version, scene: &Scene) -> Vec<Symptom> {
    loops::within(version, scene).flat_map(|id| loops::symptoms(version, id)).collect()
}
