//! How alike two nodes are, and two trees.

use plansight_model::types::Type;

use crate::distance::Distances;
use crate::tree::{Node, Sort, Tree};

/// From 0 to 1, by Levenshtein's distance.
pub fn of_names(a: &str, b: &str) -> f32 {
    if a == b { 1.0 } else { strsim::normalized_levenshtein(a, b) as f32 }
}

pub fn are_compatible(a: &Type, b: &Type) -> bool {
    match (a, b, a.element().zip(b.element())) {
        (Type::Unknown, ..) | (_, Type::Unknown, _) => true,
        (.., Some((a, b))) => are_compatible(a, b) || [a, b].contains(&&Type::Void),
        _ => a == b || a.is_integer() && b.is_integer() || a.is_float() && b.is_float(),
    }
}

/// The cost of turning one node into another: 0 for the same, and 1 for nothing in common.
fn rename(a: &Node, b: &Node) -> f32 {
    let other_name = || 1.0 - of_names(&a.text, &b.text);
    let other_type = || f32::from(!are_compatible(&a.ty, &b.ty));
    match a.sort {
        _ if a.sort != b.sort => 1.0,
        // Copied code is free to rename its locals, and to say other things.
        Sort::Local => 0.3 * other_name() + 0.4 * other_type(),
        Sort::Text => 0.4 * other_name(),
        Sort::Field | Sort::Outer => 0.7 * other_name() + 0.3 * other_type(),
        Sort::Call => other_name(),
        Sort::Cast => 0.5 * other_type(),
        _ if a.text == b.text => 0.0,
        Sort::Literal | Sort::Comparison | Sort::Assignment => 0.5,
        Sort::Keyword | Sort::Operator => 0.8,
    }
}

/// Two trees, with every pair of their subtrees compared.
pub struct Compared<'t> {
    pub trees: [&'t Tree; 2],
    distances: Distances<'t>,
}

impl<'t> Compared<'t> {
    pub fn new(a: &'t Tree, b: &'t Tree) -> Self {
        let distances = Distances::new(&a.leftmost, &b.leftmost, |i, j| rename(&a.nodes[i], &b.nodes[j]));
        Self { trees: [a, b], distances }
    }

    pub fn roots(&self) -> (usize, usize) {
        (self.trees[0].root(), self.trees[1].root())
    }

    /// From 0 to 1.
    pub fn similarity(&self, (i, j): (usize, usize)) -> f32 {
        let size = self.trees[0].subtree(i).len().max(self.trees[1].subtree(j).len());
        (1.0 - self.distances.between(i, j) / size as f32).max(0.0)
    }

    /// The nodes of two subtrees that answer to each other. Where two that do have as many children, those answer to
    /// each other by their places, however they differ: in `i < n` and `j < list->size`, `n` is the whole of the field.
    pub fn pairs(&mut self, (i, j): (usize, usize)) -> Vec<(usize, usize)> {
        let [a, b] = self.trees;
        let mut pairs = self.distances.mapping(i, j);
        pairs.retain(|&(p, q)| a.nodes[p].sort == b.nodes[q].sort);
        pairs.sort_unstable();
        let mut kept: Vec<(usize, usize)> = Vec::new();
        while let Some((p, q)) = pairs.pop() {
            if kept.iter().all(|it| (it.0 == p) == (it.1 == q)) {
                kept.push((p, q));
                if a.children(p).count() == b.children(q).count() {
                    kept.extend(a.children(p).zip(b.children(q)));
                }
            }
        }
        kept.sort_unstable();
        kept.dedup();
        kept
    }
}

pub fn of_trees(a: &Tree, b: &Tree) -> f32 {
    let compared = Compared::new(a, b);
    compared.similarity(compared.roots())
}
