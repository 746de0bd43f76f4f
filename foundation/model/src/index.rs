//! The signature index: finds the plans that a chunk has all the traits of, without looking at the others.

use serde::{Deserialize, Serialize};

use crate::flow_traits::Traits;
use crate::plan::{FormId, Plans};
use crate::signature::Flow;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SignatureIndex {
    /// Each form is filed once, under the one of its traits that the fewest forms have.
    by_rarest_trait: Vec<Vec<(FormId, Flow)>>,
    /// The forms that can be run, which asks for no trait: those that do not repeat, and those that do.
    runnable: [Vec<(FormId, Traits)>; 2],
}

impl SignatureIndex {
    pub fn new(plans: &Plans) -> Self {
        let forms = || {
            plans.iter_enumerated().flat_map(|(plan, it)| {
                it.forms.iter().zip(0..).map(move |(it, form)| (FormId { plan, form }, it.signature.flow))
            })
        };
        let mut frequency = [0; Flow::BITS];
        forms().flat_map(|(_, flow)| flow.bits()).for_each(|bit| frequency[bit] += 1);
        let mut by_rarest_trait = vec![Vec::new(); Flow::BITS];
        for (form, flow) in forms() {
            if let Some(rarest) = flow.bits().min_by_key(|&bit| frequency[bit]) {
                by_rarest_trait[rarest].push((form, flow));
            }
        }
        let mut runnable = [Vec::new(), Vec::new()];
        for (id, flow) in forms().filter(|(id, _)| plans[id.plan].is_runnable(id.form)) {
            runnable[usize::from(plans[id.plan].forms[usize::from(id.form)].signature.repeats())]
                .push((id, flow.anywhere()));
        }
        Self { by_rarest_trait, runnable }
    }

    /// The forms that have no trait but these.
    pub fn within(&self, flow: Flow) -> impl Iterator<Item = FormId> {
        let filed = flow.bits().filter_map(|bit| self.by_rarest_trait.get(bit)).flatten();
        filed.filter(move |(_, needed)| flow.contains(*needed)).map(|&(form, _)| form)
    }

    pub fn runnable(&self, repeating: bool) -> &[(FormId, Traits)] {
        &self.runnable[usize::from(repeating)]
    }
}
