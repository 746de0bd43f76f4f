//! Clues: small named numbers that describe a token, and another that might stand in its place.

/// Each value is below [`Clues::VALUES`], so that any set of them is one mask.
#[derive(Clone, Default)]
pub struct Clues {
    values: Vec<u8>,
    names: Vec<(&'static str, &'static str)>,
    topic: &'static str,
}

impl Clues {
    const VALUES: usize = 32;

    pub fn values(&self) -> &[u8] {
        &self.values
    }

    /// Every token has the same clues, in the same order.
    pub fn names(&self) -> impl Iterator<Item = String> {
        self.names.iter().map(|(topic, name)| format!("{topic}.{name}"))
    }

    pub(super) fn get(&self, topic: &str, name: &str) -> u8 {
        self.values[self.names.iter().position(|it| *it == (topic, name)).expect("there is such a clue")]
    }

    /// Of a clue that may be missing.
    pub(super) fn value(&self, topic: &str, name: &str) -> Option<u8> {
        self.get(topic, name).checked_sub(1)
    }

    /// Starts a topic, and gives the place to [`rewind`](Self::rewind) to.
    pub(super) fn about(&mut self, topic: &'static str) -> usize {
        self.topic = topic;
        self.values.len()
    }

    pub(super) fn rewind(&mut self, to: usize) {
        self.values.truncate(to);
    }

    #[inline]
    pub(super) fn put(&mut self, name: &'static str, value: impl Into<usize>) {
        if self.names.len() == self.values.len() {
            self.names.push((self.topic, name));
        }
        self.values.push(value.into().min(Self::VALUES - 1) as u8);
    }

    /// A value that may be missing.
    #[inline]
    pub(super) fn maybe(&mut self, name: &'static str, value: Option<u8>) {
        self.put(name, value.map_or(0, |it| it + 1));
    }
}

/// Small numbers as they are, and larger ones by their order of size.
pub(super) fn scale(number: usize) -> u8 {
    if number < 4 { number as u8 } else { (number * number).ilog2() as u8 }
}
