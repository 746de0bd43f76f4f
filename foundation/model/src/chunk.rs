//! Chunks: pieces of a function that data holds together.

use std::collections::BTreeSet;
use std::fmt;

use plansight_blackboard::{Board, Fact, Id};

use crate::normal::{Function, StmtId, Storage, VarId};
use crate::syntax::Definition;
use crate::types::Type;

/// One prime with all that it contains, or several primes of one scope that share data.
#[derive(Clone, Debug)]
pub struct Chunk {
    /// The statements of its primes, in order. A `Scope` is no prime: its statements count as the enclosing level's.
    pub roots: Vec<StmtId>,
    /// The roots and all that they contain, in order. A slice leaves out what its output does not need.
    pub members: Vec<StmtId>,
    /// What it reads from outside.
    pub inputs: Vec<Datum>,
    /// What it writes that is still live after it.
    pub outputs: Vec<Datum>,
    pub cut: Cut,
    /// The chunk of the first cut whose loop or conditional holds this one.
    pub parent: Option<Id<Chunk>>,
}

/// Something that flows between chunks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Datum {
    /// One web of a variable's definitions and uses. Webs count from 0: `sum`, `sum'`.
    Value { var: VarId, web: u16 },
    /// The elements of an array, or the memory that is reached through a pointer.
    Memory(VarId),
    /// Input, output, and whatever unknown functions touch.
    World,
    /// What the function returns.
    Result,
}

/// The heuristic that made a chunk.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cut {
    /// The first cut: the smallest pieces that each produce one output.
    Smallest,
    /// A producer with its only consumer.
    Merged,
    /// The part of a loop that one of its outputs needs.
    Slice,
    /// Connected primes with several outputs, such as a swap.
    Connected,
    /// The whole function.
    Whole,
    /// The chunks that one recognised plan spans.
    Recognised,
}

impl Chunk {
    pub fn contains(&self, statement: StmtId) -> bool {
        self.members.binary_search(&statement).is_ok()
    }

    /// Its inputs as the user sees them.
    pub fn input_names(&self, function: &Function) -> Vec<String> {
        Datum::names(&self.inputs, function)
    }

    /// Its outputs as the user sees them.
    pub fn output_names(&self, function: &Function) -> Vec<String> {
        self.outputs.iter().filter_map(|datum| datum.name(function)).collect()
    }
}

impl Datum {
    /// As the user sees it: `sum`, `sum'`, `*p`, "the result". A temporary has no name.
    pub fn name(self, function: &Function) -> Option<String> {
        let named = |var: VarId| Some(&function.variables[var]).filter(|it| it.storage != Storage::Temporary);
        Some(match self {
            Self::Value { var, web: web @ ..4 } => format!("{}{}", named(var)?.name, "'".repeat(web.into())),
            Self::Value { var, web } => format!("{}'{web}", named(var)?.name),
            Self::Memory(var) => match named(var)? {
                array if matches!(array.ty, Type::Array(..) | Type::Record(_)) => array.name.to_string(),
                pointer => format!("*{}", pointer.name),
            },
            Self::World => "the world".into(),
            Self::Result => "the result".into(),
        })
    }

    /// The names of data that are read, memory first. A pointer and what it points to are one item, as in speech.
    pub fn names(data: &[Self], function: &Function) -> Vec<String> {
        let memory: BTreeSet<_> = data.iter().filter(|it| matches!(it, Self::Memory(_))).collect();
        let pointers: BTreeSet<_> = data.iter().filter_map(|it| it.memory()).collect();
        let mut data: Vec<_> = data.iter().filter(|it| !pointers.contains(it)).collect();
        data.sort_by_key(|it| !memory.contains(&it.memory().unwrap_or(**it)));
        data.iter().filter_map(|datum| datum.name(function)).collect()
    }

    /// What a value would point to.
    fn memory(self) -> Option<Self> {
        match self {
            Self::Value { var, .. } => Some(Self::Memory(var)),
            _ => None,
        }
    }
}

impl fmt::Display for Cut {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Smallest => "smallest",
            Self::Merged => "merged",
            Self::Slice => "slice",
            Self::Connected => "connected",
            Self::Whole => "whole",
            Self::Recognised => "recognised",
        })
    }
}

impl Fact for Chunk {
    fn describe(&self, board: &Board) -> String {
        let mut text = format!("{} chunk", self.cut);
        let Some((_, function)) = board.first::<Function>() else { return text };
        if let Some((_, Definition { file, .. })) = board.first() {
            let lines = self.members.iter().map(|&it| file.line(function.statements[it].span.start));
            match (lines.clone().min().unwrap_or(0), lines.max().unwrap_or(0)) {
                (first, last) if first == last => text += &format!(" at line {first}"),
                (first, last) => text += &format!(" at lines {first}-{last}"),
            }
        }
        format!("{text} ({}) -> ({})", self.input_names(function).join(", "), self.output_names(function).join(", "))
    }
}
