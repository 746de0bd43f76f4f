//! The control-flow graph, with a node for each statement and a last one for the function's exit.

use std::ops::Range;

use index_vec::IndexVec;
use petgraph::graph::{DiGraph, NodeIndex};
use plansight_model::normal::{Function, Label, StmtId, StmtKind};

use super::Effects;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Node {
    /// Where control goes next. The two differ only for a conditional.
    pub next: [u32; 2],
    /// It may run more than once, because of something outside it.
    pub repeats: bool,
    /// Control may arrive from somewhere other than the statement before, or not from there.
    pub joins: bool,
    jumps_before: u32,
}

#[derive(Debug)]
pub(super) struct Control {
    pub nodes: Vec<Node>,
    pub has_cycles: bool,
}

impl Control {
    pub fn new(function: &Function, effects: &IndexVec<StmtId, Effects>) -> Self {
        let exit = function.statements.len() as u32;
        let mut nodes = vec![Node { next: [exit; 2], ..Node::default() }; exit as usize + 1];
        // For each label: where `Break` or `Goto` lands, and where `Continue` does.
        let mut labels: Vec<[u32; 2]> = Vec::new();
        let mut gotos = Vec::new();
        let mut jumps = 0;
        chain(&mut nodes, &function.body, exit, false);
        // A statement comes before those that it contains, so its parent has already said what follows it.
        for (id, statement) in function.statements.iter_enumerated() {
            let Node { next: [after, _], repeats, .. } = nodes[id.index()];
            nodes[id.index()].jumps_before = jumps;
            let mut jump = |to: u32| {
                jumps += 1;
                [to; 2]
            };
            nodes[id.index()].next = match &statement.kind {
                StmtKind::If { then, otherwise, .. } => {
                    [then, otherwise].map(|block| chain(&mut nodes, block, after, repeats))
                }
                StmtKind::Loop { label, head, body, tail } => {
                    let tail = chain(&mut nodes, tail, id.raw(), true);
                    let body = chain(&mut nodes, body, tail, true);
                    *landings(&mut labels, *label, exit) = [after, tail];
                    [chain(&mut nodes, head, body, true); 2]
                }
                StmtKind::Scope { label, body } => {
                    *landings(&mut labels, *label, exit) = [after; 2];
                    [chain(&mut nodes, body, after, repeats); 2]
                }
                StmtKind::Target(label) => {
                    *landings(&mut labels, *label, exit) = [id.raw(); 2];
                    [after; 2]
                }
                StmtKind::Break(label) => jump(landings(&mut labels, *label, exit)[0]),
                StmtKind::Continue(label) => jump(landings(&mut labels, *label, exit)[1]),
                StmtKind::Goto(label) => {
                    gotos.push((id, *label));
                    jump(exit)
                }
                StmtKind::Return(_) => jump(exit),
                _ if effects[id].ends => jump(exit),
                _ => [after; 2],
            };
        }
        nodes[exit as usize].jumps_before = jumps;

        // Whatever lies between the first target of a backward `goto` and the last such `goto` may repeat.
        let (mut first, mut last) = (exit, 0);
        for (id, label) in gotos {
            let target = landings(&mut labels, label, exit)[0];
            nodes[id.index()].next = [target; 2];
            if target <= id.raw() {
                (first, last) = (first.min(target), id.raw());
            }
        }
        (first..=last).filter(|&at| at < exit).for_each(|at| nodes[at as usize].repeats = true);

        let mut has_cycles = false;
        for at in 0..exit {
            let next = nodes[at as usize].next;
            nodes[at as usize + 1].joins |= !next.contains(&(at + 1));
            for to in next {
                nodes[to as usize].joins |= to != at + 1;
                has_cycles |= to <= at;
            }
        }
        Self { nodes, has_cycles }
    }

    pub fn jumps(&self, statements: Range<StmtId>) -> bool {
        self.nodes[statements.start.index()].jumps_before != self.nodes[statements.end.index()].jumps_before
    }

    /// The nodes outside `span` that control goes to from `statements`.
    pub fn exits(&self, statements: Range<StmtId>, span: &Range<StmtId>) -> impl Iterator<Item = usize> {
        let span = span.start.raw()..span.end.raw();
        let next = self.nodes[statements.start.index()..statements.end.index()].iter().flat_map(|node| node.next);
        next.filter(move |to| !span.contains(to)).map(|to| to as usize)
    }

    /// Visits each statement that may run before `from`, and goes no further back than one for which `visit` is false.
    pub fn walk_back(&self, from: StmtId, mut visit: impl FnMut(StmtId) -> bool) {
        let edges = (0u32..).zip(&self.nodes).flat_map(|(at, node)| node.next.map(|to| (to, at)));
        let backwards = DiGraph::<(), ()>::from_edges(edges);
        let mut seen = vec![false; self.nodes.len()];
        let mut pending = vec![NodeIndex::new(from.index())];
        while let Some(node) = pending.pop() {
            for earlier in backwards.neighbors(node) {
                if !std::mem::replace(&mut seen[earlier.index()], true) && visit(StmtId::new(earlier.index())) {
                    pending.push(earlier);
                }
            }
        }
    }
}

/// Makes each statement of a block lead to the next, and the last to `after`. Returns where the block starts.
fn chain(nodes: &mut [Node], block: &[StmtId], after: u32, repeats: bool) -> u32 {
    block.iter().rev().fold(after, |after, statement| {
        nodes[statement.index()] = Node { next: [after; 2], repeats, ..Node::default() };
        statement.raw()
    })
}

fn landings(labels: &mut Vec<[u32; 2]>, label: Label, exit: u32) -> &mut [u32; 2] {
    if labels.len() <= label.index() {
        labels.resize(label.index() + 1, [exit; 2]);
    }
    &mut labels[label.index()]
}
