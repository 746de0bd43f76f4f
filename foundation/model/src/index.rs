//! The signature index: finds the plans that a chunk has all the traits of, without looking at the others.
//!
//! The plans of a very large library are a *crowd*. They are indexed apart, and asked for more sparingly.

use crate::flow_traits::Traits;
use crate::plan::{FormId, PlanId, Plans};
use crate::signature::{Details, Flow, Signature};

#[derive(Debug)]
pub struct SignatureIndex {
    pub core: Section,
    pub crowd: Section,
}

#[derive(Debug)]
pub struct Section {
    /// Each form is filed once, under the one of its traits and details that the fewest forms have.
    by_rarest: Vec<Vec<(FormId, Flow, Details)>>,
    /// The forms that can be run, which asks for no trait: those that do not repeat, and those that do.
    runnable: [Vec<(FormId, Traits)>; 2],
}

impl SignatureIndex {
    pub fn new(plans: &Plans, is_in_crowd: impl Fn(PlanId) -> bool) -> Self {
        let (crowd, core): (Vec<_>, Vec<_>) = plans.indices().partition(|&plan| is_in_crowd(plan));
        Self {
            core: Section::new(plans, &core, |_| Details::default()),
            crowd: Section::new(plans, &crowd, |signature| signature.details),
        }
    }
}

fn bits(flow: Flow, details: Details) -> impl Iterator<Item = usize> {
    flow.bits().chain(details.bits().map(|bit| Flow::BITS + bit))
}

impl Section {
    fn new(plans: &Plans, members: &[PlanId], details: fn(&Signature) -> Details) -> Self {
        let forms = || members.iter().flat_map(|&plan| plans.forms(plan).zip(&plans.card(plan).forms));
        let mut frequency = [0_u32; Flow::BITS + Details::BITS];
        forms().for_each(|(_, (it, _))| bits(it.flow, details(it)).for_each(|bit| frequency[bit] += 1));
        let mut section = Self { by_rarest: vec![Vec::new(); frequency.len()], runnable: Default::default() };
        for (form, (signature, is_runnable)) in forms() {
            let (flow, details) = (signature.flow, details(signature));
            if let Some(rarest) = bits(flow, details).min_by_key(|&bit| frequency[bit]) {
                section.by_rarest[rarest].push((form, flow, details));
            }
            if *is_runnable {
                section.runnable[usize::from(signature.repeats())].push((form, flow.anywhere()));
            }
        }
        section
    }

    /// The forms that have no trait or detail but these.
    pub fn within(&self, flow: Flow, details: Details) -> impl Iterator<Item = FormId> {
        let filed = bits(flow, details).flat_map(|bit| &self.by_rarest[bit]);
        filed.filter(move |it| details.contains(&it.2) && flow.contains(it.1)).map(|it| it.0)
    }

    pub fn runnable(&self, repeating: bool) -> &[(FormId, Traits)] {
        &self.runnable[usize::from(repeating)]
    }
}
