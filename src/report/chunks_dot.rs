//! Dependency graphs in Graphviz's language: a box for each function, each block and each chunk of the first cut.

use std::io::{self, Write};

use plansight_chunker::Dependence;
use plansight_model::chunk::Cut;
use rustc_hash::FxHashMap;

use super::chunks::title;
use crate::chunking::results::{Chunking, Function, Node};

pub fn draw(out: &mut dyn Write, chunking: &Chunking) -> io::Result<()> {
    writeln!(out, "digraph chunks {{\n  node [fontname=\"monospace\"]")?;
    for (index, function) in chunking.functions.iter().enumerate() {
        writeln!(out, "  subgraph cluster_f{index} {{\n    label={}", quoted(&function.name))?;
        graphs(out, function, &format!("f{index}"))?;
        writeln!(out, "  }}")?;
    }
    writeln!(out, "}}")
}

fn graphs(out: &mut dyn Write, function: &Function, prefix: &str) -> io::Result<()> {
    let code: FxHashMap<_, _> = function.primes.iter().map(|it| (&it.tag, &it.code)).collect();
    let smallest = Cut::Smallest.to_string();
    let first_cut = function.chunks.iter().filter(|it| it.cut == smallest);
    let by_first_tag: FxHashMap<_, _> = first_cut.map(|it| (&it.primes[0], it)).collect();
    for (index, graph) in function.graphs.iter().enumerate() {
        let prefix = format!("{prefix}_g{index}");
        let label = graph.inside.as_ref().map_or(String::new(), |tag| format!("inside {tag}"));
        writeln!(out, "    subgraph cluster_{prefix} {{\n      label={} color=gray", quoted(&label))?;
        let id = |at: usize| match &graph.nodes[at] {
            Node::Prime(tag) => quoted(&format!("{prefix}_{tag}")),
            Node::Data(_) => format!("{prefix}_d{at}"),
        };
        for (at, node) in graph.nodes.iter().enumerate() {
            let Node::Prime(tag) = node else {
                writeln!(out, "      {} [label={}]", id(at), quoted(node.name()))?;
                continue;
            };
            writeln!(out, "      {} [shape=box label={}]", id(at), quoted(&format!("{tag}: {}", code[tag])))?;
            if let Some(chunk) = by_first_tag.get(tag).filter(|it| it.primes.len() > 1 || !it.plans.is_empty()) {
                let label = if chunk.plans.is_empty() { title(chunk) } else { chunk.plans.join(", ") };
                let members: Vec<_> = chunk.primes.iter().map(|tag| quoted(&format!("{prefix}_{tag}"))).collect();
                let (label, members) = (quoted(&label), members.join(" "));
                writeln!(out, "      subgraph cluster_{prefix}_c{at} {{ label={label} style=rounded {members} }}")?;
            }
        }
        for edge in &graph.edges {
            let style = if edge.kind == Dependence::Flow { "" } else { " [style=dashed dir=none]" };
            writeln!(out, "      {} -> {}{style}", id(edge.from), id(edge.to))?;
        }
        writeln!(out, "    }}")?;
    }
    Ok(())
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', r"\\").replace('"', "\\\"").replace('&', "&amp;"))
}
