//! One machine's part of a job.

use std::ops::Range;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// The `number`th of `count` parts, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Shard {
    pub number: u16,
    pub count: u16,
}

impl Shard {
    /// Its places in a list. The parts follow one another, so their results need only be joined.
    pub fn range(self, length: usize) -> Range<usize> {
        let start = |number: u16| length * usize::from(number) / usize::from(self.count);
        start(self.number - 1)..start(self.number)
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let shard =
            text.split_once('/').and_then(|(k, n)| Some(Self { number: k.parse().ok()?, count: n.parse().ok()? }));
        shard.filter(|it| (1..=it.count).contains(&it.number)).ok_or("give K/N, with K from 1 to N, as in 2/8")
    }
}
