//! Signatures: cheap attributes of a chunk or plan, at six levels of detail.

use std::fmt;
use std::hash::{BuildHasher, Hash};

use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

pub use crate::flow_traits::Flow;
use crate::flow_traits::Trait;
use crate::words::Word;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Control {
    Loop,
    Conditional,
}

/// Levels 1 to 3 are views of level 4, so they cannot disagree with it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Signature {
    /// Level 4: the control structures in order, each with how many others enclose it.
    pub structure: Vec<(Control, u8)>,
    /// Level 5: the words of its names, sorted.
    pub vocabulary: Vec<Word>,
    /// Level 6: the pattern of its data flow.
    pub flow: Flow,
    /// What tells apart the loops that have one pattern of data flow.
    pub details: Details,
}

/// A set of hashed features. It may seem to hold one that it does not, but never the reverse.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Details([u64; Self::BITS / 64]);

impl Details {
    pub const BITS: usize = 512;

    pub fn add(&mut self, feature: impl Hash) {
        let bit = (FxBuildHasher.hash_one(feature).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as usize % Self::BITS;
        self.0[bit / 64] |= 1 << (bit % 64);
    }

    pub fn join(&mut self, other: &Self) {
        self.0.iter_mut().zip(other.0).for_each(|(mine, theirs)| *mine |= theirs);
    }

    pub fn contains(&self, other: &Self) -> bool {
        self.0.iter().zip(other.0).all(|(mine, theirs)| theirs & !mine == 0)
    }

    pub fn bits(self) -> impl Iterator<Item = usize> {
        self.0.into_iter().enumerate().filter(|it| it.1 != 0).flat_map(|(index, word)| {
            let rest = std::iter::successors(Some(word), |&bits| Some(bits & (bits - 1)).filter(|&it| it != 0));
            rest.map(move |bits| index * 64 + bits.trailing_zeros() as usize)
        })
    }
}

impl Signature {
    /// Level 1: the deepest nesting of control structures within one another.
    pub fn depth(&self) -> u8 {
        self.structure.iter().map(|&(_, depth)| depth).max().unwrap_or(0)
    }

    /// Whether it has a loop or calls itself.
    pub fn repeats(&self) -> bool {
        self.structure.iter().any(|it| it.0 == Control::Loop) || self.flow.anywhere().has(Trait::Recurses)
    }

    /// Level 2: the kinds of control structure.
    pub fn kinds(&self) -> impl Iterator<Item = Control> {
        self.counts().map(|(kind, _)| kind)
    }

    /// Level 3: the kinds of control structure, with their counts.
    pub fn counts(&self) -> impl Iterator<Item = (Control, usize)> {
        let count = |kind| (kind, self.structure.iter().filter(|&&(other, _)| other == kind).count());
        [Control::Loop, Control::Conditional].map(count).into_iter().filter(|&(_, count)| count > 0)
    }
}

impl fmt::Display for Control {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Loop => "loop",
            Self::Conditional => "conditional",
        })
    }
}

impl fmt::Display for Signature {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let words: Vec<_> = self.vocabulary.iter().map(Word::to_string).collect();
        let structure: Vec<_> = self.structure.iter().map(|(kind, depth)| format!("({kind}, {depth})")).collect();
        write!(f, "[{}] {{{}}} {}", structure.join(", "), words.join(", "), self.flow.names().join(", "))
    }
}
