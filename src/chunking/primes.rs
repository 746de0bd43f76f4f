//! Primes and dependency graphs, in the code's own names.

use plansight_analysis::flow::{Access, Location};
use plansight_chunker::{Node, PrimeId};
use plansight_model::chunk::Datum;
use plansight_model::normal::{StmtKind, Storage, VarId};
use plansight_model::types::Type;
use rustc_hash::FxHashSet;

use super::Finished;
use super::results::{self, Edge, Graph, Prime};
use crate::recognition::excerpt;

/// With more variables, a prime gives the state only of those that it touches.
const MAX_LISTED_VARIABLES: usize = 32;

impl Finished<'_> {
    pub(super) fn primes(&self) -> Vec<Prime> {
        let Self { function, primes, file, .. } = *self;
        let everything = self.variables(primes.flow.accesses(0.into()..function.statements.next_idx()));
        let describe = |id: PrimeId| {
            let prime = &primes.primes[id];
            let accesses = primes.flow.accesses(prime.extent.clone());
            let data = |writes: bool| {
                let mut seen = FxHashSet::default();
                let data = accesses.iter().filter(|it| it.writes() == writes).map(|it| it.datum);
                data.filter(|&datum| seen.insert(datum)).collect::<Vec<_>>()
            };
            let mut result = Prime {
                tag: self.tags[id.index()].clone(),
                depth: std::iter::successors(primes.parent(id), |&it| primes.parent(it)).count(),
                line: file.line(prime.span.start),
                code: format!(
                    "{}{}",
                    if self.is_recursion(id) { "recursion: " } else { "" },
                    excerpt(file, prime.span)
                ),
                reads: Datum::names(&data(false), function),
                writes: data(true).iter().filter_map(|datum| datum.name(function)).collect(),
                live: Vec::new(),
                dead: Vec::new(),
                out_of_scope: Vec::new(),
            };
            let (is_live, after) = (primes.flow.live_after(prime.extent.clone()), self.offset_after(id));
            let is_small = everything.len() <= MAX_LISTED_VARIABLES;
            for (var, location) in if is_small { everything.clone() } else { self.variables(accesses) } {
                let variable = &function.variables[var];
                let list = if after <= variable.scope.start || variable.scope.end <= after {
                    &mut result.out_of_scope
                } else if is_live(location) {
                    &mut result.live
                } else {
                    &mut result.dead
                };
                list.push(variable.name.clone());
            }
            result
        };
        primes.in_source_order().map(describe).collect()
    }

    /// A loop that was made of recursion stands at the recursive call, so its body may start above it.
    fn is_recursion(&self, id: PrimeId) -> bool {
        let (prime, statements) = (&self.primes.primes[id], &self.function.statements);
        matches!(&statements[prime.main].kind, StmtKind::Loop { head, body, tail, .. } if head.is_empty()
            && tail.is_empty()
            && body.first().is_some_and(|&it| statements[it].span.start < prime.span.start))
    }

    /// The named variables among some accesses, each with where its value is kept.
    fn variables(&self, accesses: &[Access]) -> Vec<(VarId, Location)> {
        let variables = &self.function.variables;
        let named = accesses.iter().filter_map(|access| match access.datum {
            Datum::Value { var, .. } => Some((var, access.location)),
            Datum::Memory(var) if matches!(variables[var].ty, Type::Array(..)) => Some((var, access.location)),
            _ => None,
        });
        let mut named: Vec<_> = named.filter(|&(var, _)| variables[var].storage != Storage::Temporary).collect();
        named.sort_unstable();
        named.dedup_by_key(|(var, _)| *var);
        named
    }

    /// Where in the text control stands once a prime has run to its end.
    fn offset_after(&self, id: PrimeId) -> u32 {
        let primes = self.primes;
        if id + 1 < primes.levels[primes.primes[id].level].primes.end {
            // A `for` starts before its initialiser does.
            return primes.primes[id + 1].span.start.max(primes.primes[id].span.end);
        }
        let Some(parent) = primes.parent(id) else { return self.function.span.end - 1 };
        match self.function.statements[primes.primes[parent].main].kind {
            StmtKind::Loop { .. } => primes.primes[parent].span.end - 1,
            _ => self.offset_after(parent),
        }
    }

    pub(super) fn graphs(&self) -> Vec<Graph> {
        let graphs = self.primes.graphs(self.function).into_iter().zip(&self.primes.levels);
        let describe = |(graph, level): (plansight_chunker::Graph, &plansight_chunker::Level)| Graph {
            inside: level.parent.map(|parent| self.tags[parent.index()].clone()),
            nodes: graph.node_weights().map(|node| self.node(node)).collect(),
            edges: (graph.raw_edges().iter())
                .map(|it| Edge { from: it.source().index(), to: it.target().index(), kind: it.weight })
                .collect(),
        };
        graphs.map(describe).collect()
    }

    fn node(&self, node: &Node) -> results::Node {
        match node {
            Node::Prime(id) => results::Node::Prime(self.tags[id.index()].clone()),
            Node::Data(data) => {
                let names: Vec<_> = data.iter().filter_map(|datum| datum.name(self.function)).collect();
                results::Node::Data(names.join(" or "))
            }
        }
    }
}
