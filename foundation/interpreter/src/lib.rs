//! Runs the normal form of C, and compares code with plans by what both do.
//!
//! - [`run`] is the interpreter: exact arithmetic, checked memory, fuel, streams and a trace.
//! - [`subject`] picks the statements to run, and works out what inputs they need and what outputs they leave.
//! - [`oracle`] generates inputs for a plan, searches for a binding of its roles, and compares the outcomes.
//! - [`open`] runs code that no plan describes, and draws its inputs as it reads them.
//!
//! Users' code never runs natively here. This crate reads normal forms and plan headers; it posts nothing, and must
//! not know of chunks, boards or any particular plan.

pub mod open;
pub mod oracle;
pub mod run;
pub mod subject;
