//! Aligns the old tokens with the new, and sums the chances of the changes.

use bumpalo::Bump;
use plansight_text::{Token, differing, plain_tokens};

use crate::Embeddings;
use crate::choices::{presence, replacement};

/// A patch of this probability or more is *high*: a simple search finds it early.
pub const THRESHOLD: f64 = 0.1;

/// Patches of more than one line are all low, but keep their order.
const BEST_OF_LARGER: f64 = THRESHOLD / 2.0;

/// Longer runs of changed tokens are not aligned. They score next to nothing however they are.
const LONGEST_ALIGNED: usize = 256;

/// How much of a text a patch changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// Layout and comments at most.
    Nothing,
    OneLine,
    AddedLines,
    SeveralLines,
}

#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    /// From 0 to 1, and below [`THRESHOLD`] for any extent but one line.
    pub probability: f64,
    pub extent: Extent,
    /// How many tokens are replaced, put in or taken out.
    pub distance: usize,
}

impl Estimate {
    /// Of a patch that makes both changes, in different places.
    pub fn and(self, other: Self) -> Self {
        let extent = match (self.extent, other.extent) {
            (Extent::Nothing, _) => return other,
            (_, Extent::Nothing) => return self,
            (Extent::AddedLines, _) | (_, Extent::AddedLines) => Extent::AddedLines,
            _ => Extent::SeveralLines,
        };
        let probability = (self.probability * other.probability).min(BEST_OF_LARGER);
        Self { probability, extent, distance: self.distance + other.distance }
    }
}

/// How likely a simple search is to put `new` in the place of `old`. What both have at their ends does not count.
pub fn probability(embeddings: &Embeddings, old: &[u8], new: &[u8]) -> f64 {
    estimate(embeddings, old, new).probability
}

/// [`probability`], with what it rests on.
pub fn estimate(embeddings: &Embeddings, old: &[u8], new: &[u8]) -> Estimate {
    let arena = Bump::new();
    let [old_tokens, new_tokens] = [old, new].map(|text| plain_tokens(text, &arena));
    let (_, [removed, added]) = differing(&old_tokens, &new_tokens);
    let (distance, sum) = align(embeddings, removed, added);
    let extent = if distance == 0 {
        Extent::Nothing
    } else if lines(&new_tokens) > lines(&old_tokens).max(1) || old_tokens.is_empty() && new.contains(&b'\n') {
        Extent::AddedLines
    } else if lines(removed).max(lines(added)) > 1 {
        Extent::SeveralLines
    } else {
        Extent::OneLine
    };
    let scale = if extent == Extent::OneLine { 1.0 } else { BEST_OF_LARGER };
    Estimate { probability: scale * sum / distance.max(1).pow(2) as f64, extent, distance }
}

fn lines(tokens: &[Token]) -> usize {
    tokens.chunk_by(|_, next| !next.starts_line).count()
}

/// The fewest changes that turn one run into the other, and the greatest sum of chances that so few can have.
fn align(embeddings: &Embeddings, old: &[Token], new: &[Token]) -> (usize, f64) {
    let longest = old.len().max(new.len());
    if longest > LONGEST_ALIGNED {
        return (longest, 0.0);
    }
    let plus = |(changes, sum): (usize, f64), chance: f64| (changes + 1, sum + chance);
    let better = |a: (usize, f64), b: (usize, f64)| if (a.0, -a.1) <= (b.0, -b.1) { a } else { b };
    let put_in: Vec<_> = new.iter().map(|token| presence(embeddings, token)).collect();
    let mut row = vec![(0, 0.0)];
    put_in.iter().enumerate().for_each(|(at, &chance)| row.push(plus(row[at], chance)));
    for from in old {
        let taken_out = presence(embeddings, from);
        let mut diagonal = row[0];
        row[0] = plus(diagonal, taken_out);
        for (at, to) in new.iter().enumerate() {
            let paired =
                if from.text == to.text { diagonal } else { plus(diagonal, replacement(embeddings, from, to)) };
            diagonal = row[at + 1];
            row[at + 1] = better(paired, better(plus(diagonal, taken_out), plus(row[at], put_in[at])));
        }
    }
    row[new.len()]
}
