//! The normal form of C functions, and their control and data flow.
pub mod flow;
pub mod normalise;
pub mod values;
