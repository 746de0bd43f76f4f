//! The normal form of C functions, and their control and data flow.
pub mod normalise;
