//! Holes: the calls to `any_*` functions by which a plan leaves something open.

use serde::{Deserialize, Serialize};

use crate::libc::{self, Effect};
use crate::plan::HOLE_PREFIX;
use crate::words;

/// What a hole stands for. Whatever fills it must use each of the hole's arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Hole {
    /// Any other name: an expression or a condition. As a condition with no arguments it may also be absent.
    Value,
    /// `any_use`, as a statement: its arguments are worked out somewhere, for whatever purpose.
    Use,
    /// `any_call`: a call that may have effects.
    Call,
    /// `any_print`
    Print,
    /// `any_read`
    Read,
    /// `any_allocation`
    Allocation,
    /// `any_release`
    Release,
}

impl Hole {
    pub fn named(function: &str) -> Option<Self> {
        let kinds = [
            ("use", Self::Use),
            ("call", Self::Call),
            ("print", Self::Print),
            ("read", Self::Read),
            ("allocation", Self::Allocation),
            ("release", Self::Release),
        ];
        let rest = function.strip_prefix(HOLE_PREFIX)?;
        Some(kinds.into_iter().find(|(name, _)| rest.starts_with(name)).map_or(Self::Value, |(_, kind)| kind))
    }

    /// The most particular hole that a call with effects can fill. Projects wrap the standard functions, and all that
    /// can be seen of a wrapper from its caller is its name.
    pub fn filled_by(function: &str) -> Self {
        let says = |words: &[&str]| words::says(function.as_bytes(), words);
        if let Some(hole) = Self::named(function) {
            return hole;
        }
        match libc::effect(function) {
            Some(Effect::Prints) => Self::Print,
            Some(Effect::ReturnsInput | Effect::ReadsInto(_) | Effect::Scans(_)) => Self::Read,
            Some(Effect::Allocates) => Self::Allocation,
            Some(Effect::Frees) => Self::Release,
            Some(_) => Self::Call,
            None if says(&["free", "destroy", "release", "dealloc", "unref", "decref"]) => Self::Release,
            None if says(&["alloc"]) => Self::Allocation,
            None if says(&["blueprint", "fingerprint", "footprint"]) => Self::Call,
            None if says(&["print", "printf", "=puts", "fputs", "putc", "putchar"]) => Self::Print,
            None if says(&["getline", "getc", "getchar", "fgets", "readline", "readdir"]) => Self::Read,
            None => Self::Call,
        }
    }
}
