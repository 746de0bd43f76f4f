//! The plan store: compiled plans and their signature index, kept in sled between runs.
//!
//! It only stores, and must not know how a plan is compiled or matched. The plan files are the truth, so nothing here
//! can fail: a store that is missing, damaged, busy or unwritable holds nothing, and the caller compiles the plans.

mod folder;
mod store;

use plansight_model::index::SignatureIndex;
use plansight_model::plan::{PlanId, Plans};

pub use store::{Key, Store, Stored};

/// Plans, ordered by name, and the index of their signatures.
pub struct Library {
    pub plans: Plans,
    pub index: SignatureIndex,
}

impl Library {
    pub fn find(&self, name: &str) -> Option<PlanId> {
        self.plans.binary_search_by(|plan| plan.name.as_str().cmp(name)).ok()
    }
}
