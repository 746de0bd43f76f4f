//! What a file's functions share: variables, and ways to return.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use plansight_model::Name;
use plansight_model::syntax::{ExprKind, Function, Storage, Unit};
use plansight_model::types::Type;

use super::additions::plain_returns;
use super::palette::is_capitals;

/// A file whose functions are to be mutated.
pub struct Subject<'a> {
    pub(super) unit: &'a Unit,
    /// Those that are numbers, by name.
    pub(super) globals: BTreeMap<&'a Name, Global<'a>>,
    /// Those that give a constant, each with its function's type, the commonest first.
    pub(super) returns: Vec<(&'a Type, String)>,
}

pub(super) struct Global<'a> {
    pub ty: &'a Type,
    /// Where the file first has its name.
    pub from: u32,
    pub is_read: bool,
}

impl<'a> Subject<'a> {
    pub fn new(unit: &'a Unit) -> Self {
        let mut globals = BTreeMap::new();
        for function in &unit.functions {
            for (variable, is_read) in function.variables.iter().zip(are_read(function)) {
                let (name, ty) = (&variable.name, &variable.ty);
                if variable.storage == Storage::Global && (ty.is_integer() || ty.is_float()) && !is_capitals(name) {
                    let from = || memchr::memmem::find(&unit.file.bytes, name.as_bytes()).unwrap_or_default() as u32;
                    let global = globals.entry(name).or_insert_with(|| Global { ty, from: from(), is_read });
                    global.is_read |= is_read;
                }
            }
        }
        let typed = |function: &'a Function| plain_returns(unit, function).map(|text| (&function.returns, text));
        let mut all: Vec<_> = unit.functions.iter().flat_map(typed).collect();
        all.sort_by(|(_, a), (_, b)| a.cmp(b));
        let mut alike: Vec<_> = all.chunk_by(|a, b| a == b).collect();
        alike.sort_by_key(|same| Reverse(same.len()));
        Self { unit, globals, returns: alike.into_iter().map(|same| same[0].clone()).collect() }
    }
}

/// For each variable, whether the function does more than assign it and take its address.
pub fn are_read(function: &Function) -> Vec<bool> {
    let mut reads = vec![0; function.variables.len()];
    for (id, expression) in function.expressions.iter_enumerated() {
        let (named, count) = match expression.kind {
            ExprKind::Assign { op: None, target, .. } | ExprKind::AddressOf(target) => (target, -1),
            _ => (id, 1),
        };
        if let ExprKind::Var(var) = function.expressions[named].kind {
            reads[var.index()] += count;
        }
    }
    reads.into_iter().map(|reads| reads > 0).collect()
}
