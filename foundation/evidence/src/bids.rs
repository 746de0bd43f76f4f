//! The bids of work that is better done once, when all that it rests on is there.

use plansight_blackboard::Bid;

/// Such work is worth less than any run of a test, however unpromising, and each kind less than the one before.
#[derive(Clone, Copy)]
pub enum Afterwards {
    /// It does not steer the runs, or it may have to wait for the library of plans.
    Reading,
    /// Each clue that came later would have it done again.
    Weighing,
    /// It speaks of the last ranking.
    Telling,
}

impl Afterwards {
    pub fn bid(self, cost: u64) -> Bid {
        let worth = match self {
            Self::Reading => 1e-22,
            Self::Weighing => 1e-25,
            Self::Telling => 1e-28,
        };
        Bid { value: worth * cost.max(1) as f32, cost }
    }
}
