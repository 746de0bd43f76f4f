//! The code that is searched.

use std::cell::OnceCell;

use plansight_model::chunk::Chunk;
use plansight_model::normal::{ExprKind, Function};
use plansight_model::source::SourceFile;
use plansight_model::values::{LoopId, Op, Seen, Sighting, TermId, Values};
use plansight_model::words::Glance;

/// A chunk with more calls than this is about none of them.
const MAX_WRITTEN_CALLS: usize = 256;

#[derive(Clone, Copy)]
pub struct Code<'a> {
    pub file: &'a SourceFile,
    pub function: &'a Function,
    pub values: &'a Values,
}

/// The places in a chunk at which a plan may be anchored.
pub struct Site<'a> {
    pub chunk: &'a Chunk,
    pub loops: Vec<LoopId>,
    /// What is seen outside the chunk's loops.
    pub sightings: Vec<Sighting>,
    written_calls: OnceCell<Vec<(&'a str, TermId)>>,
    callees: OnceCell<Glance>,
}

impl<'a> Site<'a> {
    pub fn new(code: Code, chunk: &'a Chunk) -> Self {
        let mut site = Self {
            chunk,
            loops: Vec::new(),
            sightings: Vec::new(),
            written_calls: OnceCell::new(),
            callees: OnceCell::new(),
        };
        let statements = &code.function.statements;
        for &root in &chunk.roots {
            let mut rest = code.values.sightings_in(root..statements[root].end);
            while let Some((&sighting, later)) = rest.split_first() {
                rest = later;
                if let Seen::Loop(id) = sighting.seen {
                    site.loops.push(id);
                    rest = &rest[rest.partition_point(|it| it.statement < statements[sighting.statement].end)..];
                } else if !is_only_read(code.function, sighting) {
                    site.sightings.push(sighting);
                }
            }
        }
        // A loop under one of the chunk's conditionals has a chunk of its own.
        let is_own_root = |statement| chunk.roots.contains(&statement) && !statements[statement].inlined;
        site.loops.retain(|&id| is_own_root(code.values.loops[id].statement));
        site
    }

    /// The names of all that the chunk calls.
    pub fn callees(&self, code: Code<'a>) -> &Glance {
        self.callees.get_or_init(|| {
            let mut names = Glance::default();
            self.written_calls(code).iter().for_each(|it| names.add(it.0.as_bytes()));
            names
        })
    }

    /// The calls of functions, helpers and macros as they are written, last first, each with its result. Helpers and
    /// macros leave no trace in the value graph, so the names are read from the source.
    pub fn written_calls(&self, code: Code<'a>) -> &[(&'a str, TermId)] {
        let (expressions, statements) = (&code.function.expressions, &code.function.statements);
        let as_call = |sighting: &Sighting| {
            let expr = match (sighting.seen, code.values.op(sighting.term)) {
                (Seen::Expression(expr), _) => expr,
                // A result that goes straight into a variable is no expression.
                (Seen::Action(_), Op::Call { name, .. }) => return Some((name.as_str(), sighting.term)),
                _ => return None,
            };
            let expr = &expressions[expr];
            let text = Some(&code.file.bytes[expr.span.range()]).filter(|it| it.last() == Some(&b')'))?;
            let (name, rest) = text.split_at(text.iter().position(|it| !it.is_ascii_alphanumeric() && *it != b'_')?);
            // A loop's test is negated by the normaliser, under the same span.
            let is_negation =
                matches!(expr.kind, ExprKind::Unary(_, operand) if expressions[operand].span == expr.span);
            (!is_negation && is_one_list(rest)).then_some((str::from_utf8(name).ok()?, sighting.term))
        };
        self.written_calls.get_or_init(|| {
            let sightings =
                self.chunk.roots.iter().flat_map(|&root| code.values.sightings_in(root..statements[root].end));
            sightings.rev().filter_map(as_call).take(MAX_WRITTEN_CALLS).collect()
        })
    }
}

/// Constants, and temporaries that hand a value on, are most of what is seen, and no plan starts at one.
fn is_only_read(function: &Function, sighting: Sighting) -> bool {
    match sighting.seen {
        Seen::Expression(expr) => matches!(function.expressions[expr].kind, ExprKind::Int(_) | ExprKind::Text(_)),
        Seen::Assigned { before, .. } => before == sighting.term && function.statements[sighting.statement].inlined,
        _ => false,
    }
}

/// Whether text is one list in parentheses.
fn is_one_list(text: &[u8]) -> bool {
    let text = text.trim_ascii_start();
    let mut depth = 0;
    let closes = text.iter().position(|&byte| {
        depth += i32::from(byte == b'(') - i32::from(byte == b')');
        depth == 0
    });
    text.starts_with(b"(") && closes == Some(text.len() - 1)
}
