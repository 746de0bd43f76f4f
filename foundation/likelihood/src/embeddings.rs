//! A vector for each name, from its spelling and from the tokens that stand around its uses.

use std::borrow::Cow;
use std::hash::{BuildHasher, Hash};

use bumpalo::Bump;
use plansight_model::words::words;
use plansight_text::{Kind, Token, plain_tokens};
use rustc_hash::{FxBuildHasher, FxHashMap};

/// The tokens on each side of a use that make its context.
const WINDOW: usize = 2;
/// A name keeps only its strongest contexts, so that a cosine costs no more in a large project.
const CONTEXTS_KEPT: usize = 128;

/// What a project's code says of its names. Two are close where they share parts of words, or are used alike.
#[derive(Default)]
pub struct Embeddings(FxHashMap<Box<[u8]>, Vector>);

impl Embeddings {
    /// Reads each text once.
    pub fn of(texts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Self {
        let mut names = FxHashMap::<Box<[u8]>, Counts>::default();
        for text in texts {
            let arena = Bump::new();
            let tokens = plain_tokens(text.as_ref(), &arena);
            for (at, name) in tokens.iter().enumerate().filter(|(_, token)| token.kind == Kind::Name) {
                match names.get_mut(name.text) {
                    Some(uses) => uses.add_context(&tokens, at),
                    None => names.entry(name.text.into()).or_default().add_context(&tokens, at),
                }
            }
        }
        let embedded = names.into_iter().map(|(name, uses)| {
            // Without the root, the commonest contexts, which all names have, would drown the others.
            let mut uses: Vec<_> = uses.0.into_iter().map(|(feature, count)| (feature, count.sqrt())).collect();
            uses.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
            uses.truncate(CONTEXTS_KEPT);
            let vector = Vector::unit(Vector::unit(uses).0.into_iter().chain(Vector::of_spelling(&name).0));
            (name, vector)
        });
        Self(embedded.collect())
    }

    /// From 0 to 1. A name that the project does not have is known by its spelling alone.
    pub fn cosine(&self, a: &[u8], b: &[u8]) -> f64 {
        let [a, b] = [a, b].map(|it| self.0.get(it).map_or_else(|| Cow::Owned(Vector::of_spelling(it)), Cow::Borrowed));
        f64::from(a.dot(&b)).min(1.0)
    }

    /// How many names the project has.
    pub(crate) fn names(&self) -> usize {
        self.0.len()
    }
}

/// The weight of each feature, by its hash.
#[derive(Default)]
struct Counts(FxHashMap<u64, f32>);

impl Counts {
    fn add(&mut self, feature: impl Hash, weight: f32) {
        *self.0.entry(FxBuildHasher.hash_one(feature)).or_default() += weight;
    }

    fn add_context(&mut self, tokens: &[Token], at: usize) {
        for distance in 1..=WINDOW {
            for (side, neighbour) in [at.wrapping_sub(distance), at + distance].into_iter().enumerate() {
                let Some(token) = tokens.get(neighbour) else { continue };
                // What a string says, and how it is encoded, tells nothing of the name.
                let text = if matches!(token.kind, Kind::Text | Kind::Char) { &token.text[..1] } else { token.text };
                self.add((side, distance, text), 1.0 / distance as f32);
            }
        }
    }
}

/// Sparse, in the order of its features, and of length 1.
#[derive(Clone)]
struct Vector(Vec<(u64, f32)>);

impl Vector {
    fn unit(features: impl IntoIterator<Item = (u64, f32)>) -> Self {
        let mut features: Vec<_> = features.into_iter().collect();
        features.sort_unstable_by_key(|it| it.0);
        let length = features.iter().map(|it| it.1 * it.1).sum::<f32>().sqrt();
        features.iter_mut().for_each(|it| it.1 /= length);
        Self(features)
    }

    /// Whole words, and runs of three letters for the words that C runs together or cuts short.
    fn of_spelling(name: &[u8]) -> Self {
        let mut counts = Counts::default();
        for word in words(name).map(<[u8]>::to_ascii_lowercase) {
            counts.add(("word", &word), 2.0);
            word.windows(3).for_each(|letters| counts.add(("letters", letters), 1.0));
        }
        Self::unit(counts.0)
    }

    fn dot(&self, other: &Self) -> f32 {
        let weight = |feature| other.0.binary_search_by_key(feature, |it| it.0).map_or(0.0, |at| other.0[at].1);
        self.0.iter().map(|(feature, own)| own * weight(feature)).sum()
    }
}
