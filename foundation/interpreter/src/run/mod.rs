//! The interpreter proper: compile a [`Program`], give a [`Machine`] its inputs, run it, and look at what is left.

mod libc;
mod machine;
mod memory;
mod program;
mod streams;
mod value;

use std::fmt;

pub(crate) use libc::{builtin, is_builtin};
pub use machine::Machine;
pub use memory::{Access, Address, Memory, ObjectId};
use plansight_model::normal::StmtId;
pub(crate) use program::Callee;
pub use program::Program;
pub use streams::Streams;
pub use value::{Conversion, IntType, Value};
pub(crate) use value::{size_of, width_of};

/// Why a run stopped before its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    OutOfBounds,
    NullPointer,
    UseAfterFree,
    Uninitialised,
    DivisionByZero,
    OutOfFuel,
    /// It called `exit` or `abort`, or an assertion failed.
    Exited,
    /// A number was used as a pointer or the like, so the inputs were not of the kinds that the code expects.
    Mistyped,
    /// What happens next depends on code that cannot be seen.
    Unknowable,
    /// It needs assembly, the bytes of a wider value, or more memory than a run may have.
    Unsupported,
}

/// A fault, and the statement that met it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Halt {
    pub fault: Fault,
    pub at: StmtId,
}

impl Fault {
    /// The code is to blame, and not the limits of the interpreter.
    pub fn is_error(self) -> bool {
        !matches!(self, Self::Exited | Self::Mistyped | Self::Unknowable | Self::Unsupported)
    }
}

/// A clause whose subject is the code.
impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::OutOfBounds => "goes out of bounds",
            Self::NullPointer => "follows a null pointer",
            Self::UseAfterFree => "uses memory that was freed",
            Self::Uninitialised => "depends on a value that was never set",
            Self::DivisionByZero => "divides by zero",
            Self::OutOfFuel => "does not end",
            Self::Exited => "ends the program",
            Self::Mistyped => "expects data of another kind",
            Self::Unknowable => "depends on code that cannot be seen",
            Self::Unsupported => "cannot be interpreted",
        })
    }
}
