//! The data that knowledge sources share: source text, the forms of a program, chunks, signatures, plans, and the
//! facts that are posted about them.
//!
//! Only data and small questions about it live here, with the one way to read a user's file. This crate must
//! not know who makes or reads any of it.

pub mod chunk;
pub mod flow_traits;
pub mod hole;
pub mod index;
pub mod input;
pub mod libc;
mod listing;
pub mod near_miss;
pub mod normal;
pub mod operator;
pub mod plan;
pub mod plans;
pub mod ranking;
pub mod recognition;
pub mod shape;
pub mod siblings;
pub mod signature;
pub mod source;
pub mod spectra;
pub mod syntax;
pub mod testing;
pub mod types;
pub mod values;
pub mod words;

/// An identifier. Short ones need no allocation, and all clone cheaply.
pub type Name = smol_str::SmolStr;
