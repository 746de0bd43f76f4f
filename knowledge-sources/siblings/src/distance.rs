//! Zhang and Shasha's edit distance between ordered trees.
//!
//! A tree is given in postorder, as the number of each node's leftmost leaf. To delete or insert a node costs 1.

/// The distance between every subtree of one tree and every subtree of another.
pub struct Distances<'t> {
    leftmost: [&'t [usize]; 2],
    /// The cost of turning one node into another, and the distance between their subtrees: a row for each node of the
    /// first tree.
    renames: Vec<f32>,
    subtrees: Vec<f32>,
}

impl<'t> Distances<'t> {
    pub fn new(a: &'t [usize], b: &'t [usize], rename: impl Fn(usize, usize) -> f32) -> Self {
        let renames: Vec<_> = (0..a.len() * b.len()).map(|at| rename(at / b.len(), at % b.len())).collect();
        let mut distances = Self { leftmost: [a, b], subtrees: vec![0.0; renames.len()], renames };
        let others = key_roots(b);
        for i in key_roots(a) {
            for &j in &others {
                distances.forests(i, j);
            }
        }
        distances
    }

    pub fn between(&self, i: usize, j: usize) -> f32 {
        self.subtrees[i * self.leftmost[1].len() + j]
    }

    /// The pairs of nodes that a cheapest edit of one subtree into the other keeps or renames.
    pub fn mapping(&mut self, i: usize, j: usize) -> Vec<(usize, usize)> {
        let [a, b] = self.leftmost;
        let (mut pairs, mut pending) = (Vec::new(), vec![(i, j)]);
        while let Some((i, j)) = pending.pop() {
            let table = self.forests(i, j);
            let at = |x: usize, y: usize| table[x * (j - b[j] + 2) + y];
            let (mut x, mut y) = (i - a[i] + 1, j - b[j] + 1);
            while x > 0 && y > 0 {
                let (p, q) = (a[i] + x - 1, b[j] + y - 1);
                let before = (a[p] - a[i], b[q] - b[j]);
                if before == (0, 0) && at(x, y) == at(x - 1, y - 1) + self.renames[p * b.len() + q] {
                    pairs.push((p, q));
                    (x, y) = (x - 1, y - 1);
                } else if before != (0, 0) && at(x, y) == at(before.0, before.1) + self.between(p, q) {
                    pending.push((p, q));
                    (x, y) = before;
                } else if at(x, y) == at(x - 1, y) + 1.0 {
                    x -= 1;
                } else {
                    y -= 1;
                }
            }
        }
        pairs
    }

    /// The distances between the forests that two subtrees start with. Those that are whole trees are recorded.
    fn forests(&mut self, i: usize, j: usize) -> Vec<f32> {
        let [a, b] = self.leftmost;
        let (height, width) = (i - a[i] + 2, j - b[j] + 2);
        let mut table: Vec<_> = (0..height * width).map(|at| (at / width + at % width) as f32).collect();
        for (x, p) in (1..).zip(a[i]..=i) {
            for (y, q) in (1..).zip(b[j]..=j) {
                let (here, pair) = (x * width + y, p * b.len() + q);
                let unpaired = table[here - width].min(table[here - 1]) + 1.0;
                let before = (a[p] - a[i]) * width + b[q] - b[j];
                if before == 0 {
                    table[here] = unpaired.min(table[here - width - 1] + self.renames[pair]);
                    self.subtrees[pair] = table[here];
                } else {
                    table[here] = unpaired.min(table[before] + self.subtrees[pair]);
                }
            }
        }
        table
    }
}

/// The highest node above each leftmost leaf.
fn key_roots(leftmost: &[usize]) -> Vec<usize> {
    (0..leftmost.len()).filter(|&node| !leftmost[node + 1..].contains(&leftmost[node])).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each node's label and leftmost leaf.
    struct Labelled(Vec<u8>, Vec<usize>);

    /// Reads `f(d(a c(b)) e)`.
    fn read(text: &str) -> Labelled {
        let (mut tree, mut open) = (Labelled(Vec::new(), Vec::new()), Vec::new());
        for (at, byte) in text.bytes().enumerate().filter(|(_, byte)| !b" (".contains(byte)) {
            if byte != b')' {
                open.push((byte, tree.0.len()));
            }
            if text.as_bytes().get(at + 1) != Some(&b'(') {
                let (label, leftmost) = open.pop().unwrap();
                tree.0.push(label);
                tree.1.push(leftmost);
            }
        }
        tree
    }

    fn random(rng: &mut fastrand::Rng, size: usize) -> String {
        let (label, mut left, mut children) = (rng.char('a'..='c'), size - 1, Vec::new());
        while left > 0 {
            let size = rng.usize(1..=left);
            children.push(random(rng, size));
            left -= size;
        }
        if children.is_empty() { label.into() } else { format!("{label}({})", children.join(" ")) }
    }

    /// Whether pairs keep the order and the ancestry of their nodes.
    fn is_mapping(a: &Labelled, b: &Labelled, pairs: &[(usize, usize)]) -> bool {
        let is_below = |tree: &Labelled, low: usize, high: usize| (tree.1[high]..high).contains(&low);
        let agree = |&(p, q): &(usize, usize), &(r, s): &(usize, usize)| {
            p.cmp(&r) == q.cmp(&s) && is_below(a, p, r) == is_below(b, q, s)
        };
        pairs.iter().all(|one| pairs.iter().all(|other| agree(one, other)))
    }

    fn rename(a: &Labelled, b: &Labelled, p: usize, q: usize) -> f32 {
        f32::from(a.0[p].abs_diff(b.0[q])) * 0.75
    }

    fn cost(a: &Labelled, b: &Labelled, pairs: &[(usize, usize)]) -> f32 {
        (a.0.len() + b.0.len() - 2 * pairs.len()) as f32 + pairs.iter().map(|&(p, q)| rename(a, b, p, q)).sum::<f32>()
    }

    /// Tries every mapping.
    fn cheapest(a: &Labelled, b: &Labelled, pairs: &[(usize, usize)]) -> f32 {
        let (first, second) = pairs.last().map_or((0, 0), |&(p, q)| (p + 1, q + 1));
        let longer = (first..a.0.len()).flat_map(|p| (second..b.0.len()).map(move |q| [pairs, &[(p, q)]].concat()));
        longer.filter(|it| is_mapping(a, b, it)).map(|it| cheapest(a, b, &it)).fold(cost(a, b, pairs), f32::min)
    }

    #[test]
    fn a_node_that_moves_up_is_deleted_and_inserted() {
        let (a, b) = (read("f(d(a c(b)) e)"), read("f(c(d(a b)) e)"));
        assert_eq!(Distances::new(&a.1, &b.1, |p, q| f32::from(a.0[p] != b.0[q])).between(5, 5), 2.0);
    }

    #[test]
    fn the_distance_and_the_mapping_are_those_of_the_cheapest_edit() {
        let mut rng = fastrand::Rng::with_seed(7);
        for _ in 0..500 {
            let sizes = [rng.usize(1..=7), rng.usize(1..=7)];
            let texts = sizes.map(|size| random(&mut rng, size));
            let (a, b) = (read(&texts[0]), read(&texts[1]));
            let mut distances = Distances::new(&a.1, &b.1, |p, q| rename(&a, &b, p, q));
            let distance = distances.between(sizes[0] - 1, sizes[1] - 1);
            assert_eq!(distance, cheapest(&a, &b, &[]), "{texts:?}");
            let pairs = distances.mapping(sizes[0] - 1, sizes[1] - 1);
            assert!(is_mapping(&a, &b, &pairs) && cost(&a, &b, &pairs) == distance, "{texts:?}: {pairs:?}");
        }
    }
}
