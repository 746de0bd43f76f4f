//! Sums, in a form that can be calculated with.

use smallvec::SmallVec;

use super::TermId;

/// A constant plus multiples of terms, ordered by term.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Linear {
    pub constant: i64,
    pub parts: SmallVec<[(TermId, i64); 3]>,
}

impl Linear {
    pub fn constant(constant: i64) -> Self {
        Self { constant, parts: SmallVec::new() }
    }

    pub fn part(term: TermId, factor: i64) -> Self {
        Self { constant: 0, parts: SmallVec::from_buf_and_len([(term, factor); 3], 1) }
    }

    pub fn add_part(&mut self, term: TermId, factor: i64) {
        match self.parts.binary_search_by_key(&term, |&(term, _)| term) {
            Ok(at) if self.parts[at].1.wrapping_add(factor) == 0 => _ = self.parts.remove(at),
            Ok(at) => self.parts[at].1 = self.parts[at].1.wrapping_add(factor),
            Err(at) if factor != 0 => self.parts.insert(at, (term, factor)),
            Err(_) => {}
        }
    }

    /// Adds a multiple of another.
    pub fn plus(mut self, other: &Self, factor: i64) -> Self {
        self.constant = self.constant.wrapping_add(other.constant.wrapping_mul(factor));
        other.parts.iter().for_each(|&(term, own)| self.add_part(term, own.wrapping_mul(factor)));
        self
    }

    pub fn times(&self, factor: i64) -> Self {
        Self::default().plus(self, factor)
    }

    pub fn factor_of(&self, term: TermId) -> i64 {
        self.parts.iter().find(|part| part.0 == term).map_or(0, |part| part.1)
    }

    /// The one term that it is, if it is one.
    pub fn as_term(&self) -> Option<TermId> {
        match *self.parts.as_slice() {
            [(term, 1)] if self.constant == 0 => Some(term),
            _ => None,
        }
    }

    pub fn terms(&self) -> impl Iterator<Item = TermId> + Clone {
        self.parts.iter().map(|&(term, _)| term)
    }
}
