//! Decision trees whose leaves add up to the log odds that a token is a slip. `tools/fit_slips.py` fits and writes them.

use std::sync::OnceLock;

use super::clues::Clues;
use crate::edits::Token;

const TEXTS: [&str; 4] = [
    include_str!("../../forests/variables.txt"),
    include_str!("../../forests/numbers.txt"),
    include_str!("../../forests/operators.txt"),
    include_str!("../../forests/trials.txt"),
];

/// The log odds of a guess from its clues alone, if they are high enough to make it a suspect.
pub(super) fn suspicion(token: Token, clues: &Clues) -> Option<f32> {
    let index = match token {
        Token::Variable(_) => 0,
        Token::Number(_) => 1,
        Token::Operator(_) => 2,
    };
    ask(index, clues)
}

/// What a trial adds to those odds. A sum above 0 is reported.
pub(super) fn verdict(clues: &Clues) -> Option<f32> {
    ask(3, clues)
}

fn ask(index: usize, clues: &Clues) -> Option<f32> {
    static FORESTS: [OnceLock<Forest>; TEXTS.len()] = [const { OnceLock::new() }; TEXTS.len()];
    let read = || Forest::read(TEXTS[index], clues).expect("the forests were fitted to these clues");
    FORESTS[index].get_or_init(read).odds(clues)
}

struct Forest {
    nodes: Vec<Node>,
    /// Each root, with the sum below which the trees after it are not asked.
    trees: Vec<(u32, f32)>,
}

#[derive(Clone, Copy)]
enum Node {
    /// The next node is for the values in the mask.
    Split {
        clue: u16,
        mask: u32,
        otherwise: u32,
    },
    Leaf(f32),
}

impl Forest {
    /// The first line names the clues. Each other is a floor and then a tree in prefix order, where a split is
    /// `clue:mask`. `like` tells where each clue is to be found.
    fn read(text: &str, like: &Clues) -> Option<Self> {
        let names: Vec<_> = like.names().collect();
        let mut lines = text.lines().map(str::split_ascii_whitespace);
        let places = lines.next()?.map(|name| Some(names.iter().position(|it| it == name)? as u16));
        let places = places.collect::<Option<Vec<_>>>()?;
        let mut forest = Self { nodes: Vec::new(), trees: Vec::new() };
        for mut words in lines {
            forest.trees.push((forest.nodes.len() as u32, words.next()?.parse().ok()?));
            forest.read_tree(&mut words, &places)?;
        }
        Some(forest)
    }

    fn read_tree<'a>(&mut self, words: &mut impl Iterator<Item = &'a str>, places: &[u16]) -> Option<()> {
        let (word, at) = (words.next()?, self.nodes.len());
        let Some((clue, mask)) = word.split_once(':') else {
            self.nodes.push(Node::Leaf(word.parse().ok()?));
            return Some(());
        };
        let (clue, mask) = (*places.get(clue.parse::<usize>().ok()?)?, u32::from_str_radix(mask, 16).ok()?);
        self.nodes.push(Node::Leaf(0.0));
        self.read_tree(words, places)?;
        self.nodes[at] = Node::Split { clue, mask, otherwise: self.nodes.len() as u32 };
        self.read_tree(words, places)
    }

    /// `None` once it is plain that they are low, which for most tokens takes a few trees.
    fn odds(&self, clues: &Clues) -> Option<f32> {
        let values = clues.values();
        self.trees.iter().try_fold(0.0, |sum, &(mut at, floor)| {
            loop {
                match self.nodes[at as usize] {
                    Node::Split { clue, mask, otherwise } => {
                        at = if mask >> values[usize::from(clue)] & 1 == 1 { at + 1 } else { otherwise }
                    }
                    Node::Leaf(value) => return Some(sum + value).filter(|&it| it >= floor),
                }
            }
        })
    }
}
