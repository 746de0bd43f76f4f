//! The dependency graph of each level: its primes, and the data that flows between them.

use std::collections::BTreeMap;

use index_vec::IndexVec;
use petgraph::Direction;
use petgraph::graph::{DiGraph, NodeIndex};
use plansight_analysis::flow::{Interface, Interfaces, Port, WebId};
use plansight_model::chunk::Datum;
use plansight_model::normal::Function;
use plansight_model::types::Type;

use crate::first_cut::interfaces_alone;
use crate::primes::{Level, LevelId, PrimeId, Primes};

pub type Graph = DiGraph<Node, Dependence>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Node {
    Prime(PrimeId),
    /// One web, under each name that this level uses for it.
    Data(Vec<Datum>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Dependence {
    /// From data to a prime that reads it, or from a prime to data that it writes. A value that has no name in the
    /// source goes straight from prime to prime.
    Flow,
    /// From data to the world: a prime of this level runs unknown code, which may read or write the data.
    Shared,
    /// Between two regions of memory from outside, which the caller may have made the same.
    Overlap,
}

impl Primes {
    pub fn graphs(&self, function: &Function) -> IndexVec<LevelId, Graph> {
        let alone = interfaces_alone(self, &mut Interfaces::new(&self.flow));
        self.levels.iter().map(|level| self.graph(function, level, &alone)).collect()
    }

    fn graph(&self, function: &Function, level: &Level, alone: &IndexVec<PrimeId, Interface>) -> Graph {
        let mut graph = Graph::new();
        let mut nodes = BTreeMap::<WebId, NodeIndex>::new();
        let mut node_of = |graph: &mut Graph, port: &Port| {
            let node = *nodes.entry(port.web).or_insert_with(|| graph.add_node(Node::Data(Vec::new())));
            match &mut graph[node] {
                Node::Data(names) if !names.contains(&port.datum) => names.push(port.datum),
                _ => {}
            }
            node
        };
        let mut last_writers = BTreeMap::<WebId, NodeIndex>::new();
        for id in level.ids() {
            let prime = graph.add_node(Node::Prime(id));
            let mut edges = Vec::new();
            for port in &alone[id].inputs {
                let from = match port.datum.name(function) {
                    Some(_) => Some(node_of(&mut graph, port)),
                    None => last_writers.get(&port.web).copied(),
                };
                edges.extend(from.map(|from| (from, prime)));
            }
            for port in &alone[id].outputs {
                last_writers.insert(port.web, prime);
                edges.extend(port.datum.name(function).map(|_| (prime, node_of(&mut graph, port))));
            }
            edges.sort_unstable();
            edges.dedup();
            for (from, to) in edges {
                graph.add_edge(from, to, Dependence::Flow);
            }
        }
        self.add_doubts(&mut graph, function, level, &nodes);
        graph
    }

    /// Adds the dependences that the function's own text cannot settle.
    fn add_doubts(&self, graph: &mut Graph, function: &Function, level: &Level, data: &BTreeMap<WebId, NodeIndex>) {
        let data = data.iter().map(|(&web, &node)| (&self.flow.webs[web], node));
        let outside = data.clone().filter_map(|(web, node)| match web.datum {
            Datum::Memory(var) if web.given => Some((node, matches!(function.variables[var].ty, Type::Array(..)))),
            _ => None,
        });
        // Two arrays never overlap, and memory that is only read makes no dependence.
        if let Some((pointer, _)) = outside.clone().find(|&(_, is_array)| !is_array)
            && outside.clone().any(|(node, _)| graph.neighbors_directed(node, Direction::Incoming).next().is_some())
        {
            for (other, _) in outside.filter(|&(other, _)| other != pointer) {
                graph.add_edge(pointer, other, Dependence::Overlap);
            }
        }
        if level.ids().any(|id| self.flow.touches_shared(self.primes[id].extent.clone())) {
            let world = Node::Data(vec![Datum::World]);
            let world = graph.node_indices().find(|&it| graph[it] == world).unwrap_or_else(|| graph.add_node(world));
            for (_, node) in data.filter(|&(web, node)| web.shared && node != world) {
                graph.add_edge(node, world, Dependence::Shared);
            }
        }
    }
}
