//! The plan store: what was compiled from each folder of plan files, kept between runs.
//!
//! It only stores, and must not know how a plan is compiled or matched. The plan files are the truth, so nothing here
//! can fail: a store that is missing, damaged, busy or unwritable holds nothing, and the caller compiles the plans.

mod folder;
mod pack;
mod store;

use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};

use plansight_model::index::SignatureIndex;
use plansight_model::plan::{PlanId, Plans};
use serde::{Deserialize, Serialize};

pub use folder::all_but_latest;
pub use pack::Body;
pub use store::Store;

/// Plans, ordered by name, and the index of their signatures.
pub struct Library {
    pub plans: Plans,
    pub index: SignatureIndex,
    /// Some of the plans are in the index's crowd.
    pub has_crowd: bool,
}

impl Library {
    pub fn find(&self, name: &str) -> Option<PlanId> {
        self.plans.find(name)
    }
}

/// The hash of what something was made from. A key means nothing to another build, which has a store of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Key(u64);

impl Key {
    pub fn of(content: impl Hash) -> Self {
        let mut hasher = DefaultHasher::new();
        content.hash(&mut hasher);
        Self(hasher.finish())
    }

    pub fn bytes(self) -> [u8; 8] {
        self.0.to_be_bytes()
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}
