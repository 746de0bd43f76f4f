//! Runs the normal form of C, with checked memory and fuel.

pub mod run;
