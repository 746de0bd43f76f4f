//! Primes, dependency graphs and chunks, as text.

use std::borrow::Borrow;
use std::io::{self, Write};

use plansight_chunker::Dependence;

use super::{CODE, FAINT, HEADING, PLAN, paint};
use crate::chunking::results::{Chunk, Chunking, Function, Graph, Node, Prime, Signature};

/// A longer run of tags is shown by its ends.
const MAX_TAGS: usize = 12;

pub fn draw_listings(out: &mut dyn Write, chunking: &Chunking) -> io::Result<()> {
    for Function { name, listings: [normal, values], .. } in &chunking.functions {
        writeln!(out, "{}\n{normal}", paint(HEADING, format_args!("{name}: normal form")))?;
        writeln!(out, "{}\n{values}\n", paint(HEADING, format_args!("{name}: value graph")))?;
    }
    Ok(())
}

pub fn draw(out: &mut dyn Write, chunking: &Chunking) -> io::Result<()> {
    for (index, function) in chunking.functions.iter().enumerate() {
        let Function { file, name, line, end_line, .. } = function;
        let gap = if index == 0 { "" } else { "\n" };
        writeln!(out, "{gap}{}  {}", paint(HEADING, name), paint(FAINT, format_args!("{file}:{line}-{end_line}")))?;
        if function.partial {
            writeln!(out, "  It ran out of steps, so chunks, signatures and plans may be missing.")?;
        }
        if function.primes.is_empty() {
            writeln!(out, "  It has no statements.")?;
            continue;
        }
        writeln!(out, "\n  {}", paint(HEADING, "Primes"))?;
        function.primes.iter().try_for_each(|it| prime(out, it))?;
        function.graphs.iter().filter(|it| !it.edges.is_empty()).try_for_each(|it| graph(out, it))?;
        writeln!(out, "\n  {}", paint(HEADING, "Chunks"))?;
        let mut depths = Vec::new();
        for it in &function.chunks {
            depths.push(it.parent.map_or(0, |parent| depths[parent] + 1));
            chunk(out, it, depths[depths.len() - 1])?;
        }
    }
    Ok(())
}

fn indent(depth: usize) -> String {
    "    ".repeat(depth + 1)
}

/// "reads a, n; writes sum", without the lists that are empty.
fn clauses<T: Borrow<str>>(lists: &[(&str, &[T])]) -> String {
    let lists = lists.iter().filter(|(_, items)| !items.is_empty());
    lists.map(|(label, items)| format!("{label} {}", items.join(", "))).collect::<Vec<_>>().join("; ")
}

fn prime(out: &mut dyn Write, prime: &Prime) -> io::Result<()> {
    let indent = indent(prime.depth);
    let line = paint(FAINT, format!("line {}", prime.line));
    writeln!(out, "{indent}{}  {}  {line}", paint(HEADING, &prime.tag), paint(CODE, &prime.code))?;
    let accesses = clauses(&[("reads", &prime.reads), ("writes", &prime.writes)]);
    if !accesses.is_empty() {
        writeln!(out, "{indent}  {accesses}")?;
    }
    let states = clauses(&[("live", &prime.live), ("dead", &prime.dead), ("out of scope", &prime.out_of_scope)]);
    if !states.is_empty() {
        writeln!(out, "{indent}  {}", paint(FAINT, format_args!("after it: {states}")))?;
    }
    Ok(())
}

/// A line for each datum: its writers, then itself, then its readers.
fn graph(out: &mut dyn Write, graph: &Graph) -> io::Result<()> {
    let title = graph.inside.as_ref().map_or("Dependencies".into(), |tag| format!("Dependencies inside {tag}"));
    writeln!(out, "\n  {}", paint(HEADING, title))?;
    let mut links = vec![(Vec::new(), Vec::new()); graph.nodes.len()];
    let (mut shared, mut overlapping) = (Vec::new(), Vec::new());
    for edge in &graph.edges {
        match (&graph.nodes[edge.from], &graph.nodes[edge.to]) {
            (data, _) if edge.kind == Dependence::Shared => shared.push(data.name()),
            (first, other) if edge.kind == Dependence::Overlap => {
                overlapping.extend(overlapping.is_empty().then_some(first.name()));
                overlapping.push(other.name());
            }
            (Node::Prime(writer), Node::Data(_)) => links[edge.to].0.push(writer.as_str()),
            (_, reader) => links[edge.from].1.push(reader.name()),
        }
    }
    for (node, (writers, readers)) in graph.nodes.iter().zip(links) {
        let name = paint(if matches!(node, Node::Data(_)) { CODE } else { Default::default() }, node.name());
        match (writers.join(", ").as_str(), readers.join(", ").as_str()) {
            ("", "") => {}
            ("", readers) => writeln!(out, "    {name} -> {readers}")?,
            (writers, "") => writeln!(out, "    {writers} -> {name}")?,
            (writers, readers) => writeln!(out, "    {writers} -> {name} -> {readers}")?,
        }
    }
    let doubts = clauses(&[("unknown code may also touch", &shared), ("the caller may overlap", &overlapping)]);
    if !doubts.is_empty() {
        writeln!(out, "    {}", paint(FAINT, doubts))?;
    }
    Ok(())
}

fn chunk(out: &mut dyn Write, chunk: &Chunk, depth: usize) -> io::Result<()> {
    let indent = indent(depth);
    let (inputs, outputs) = (chunk.inputs.join(", "), chunk.outputs.join(", "));
    write!(out, "{indent}{}  ({inputs}) -> ({outputs})", paint(HEADING, title(chunk)))?;
    if !chunk.plans.is_empty() {
        write!(out, "  {}", paint(PLAN, chunk.plans.join(", ")))?;
    }
    writeln!(out, "  {}", paint(FAINT, format_args!("{}, {}", chunk.cut, lines(&chunk.lines))))?;
    for levels in chunk.signature.iter().flat_map(signature) {
        writeln!(out, "{indent}  {}", paint(FAINT, levels))?;
    }
    Ok(())
}

pub(super) fn title(chunk: &Chunk) -> String {
    match chunk.primes.as_slice() {
        [first, .., last] if chunk.primes.len() > MAX_TAGS => format!("{first} ... {last}"),
        tags => tags.join(" "),
    }
}

/// "line 3", or "lines 3-5, 8".
fn lines(lines: &[u32]) -> String {
    let runs = lines.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    });
    format!("line{} {}", if lines.len() == 1 { "" } else { "s" }, runs.collect::<Vec<_>>().join(", "))
}

fn signature(signature: &Signature) -> [String; 2] {
    let Signature { depth, kinds, counts, structure, vocabulary, flow } = signature;
    let counts: Vec<_> = kinds.iter().map(|kind| format!("{kind} x {}", counts[kind])).collect();
    let structure: Vec<_> = structure.iter().map(|(kind, depth)| format!("({kind}, {depth})")).collect();
    [
        format!("1: {depth}  2: {{{}}}  3: {{{}}}  4: [{}]", kinds.join(", "), counts.join(", "), structure.join(", ")),
        format!("5: {{{}}}  6: {{{}}}", vocabulary.join(", "), flow.join(", ")),
    ]
}
