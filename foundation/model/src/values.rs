//! The value graph.

use plansight_blackboard::{Board, Fact};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Values {}

impl Fact for Values {
    fn describe(&self, _: &Board) -> String {
        "value graph".into()
    }
}
