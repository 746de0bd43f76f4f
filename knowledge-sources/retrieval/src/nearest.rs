//! The last and loosest query: the runnable plans that are most like a chunk whose structure fits none.

use plansight_model::flow_traits::Trait;
use plansight_model::recognition::Candidate;
use plansight_model::signature::Signature;

use crate::{Retriever, closeness, closest_first, loops};

/// So many forms are chosen by their traits alone, and rated in full.
const SHORTLIST: usize = 12;

/// Running a plan costs far more than comparing structures, so only so many forms are passed on.
const KEPT: usize = 8;

impl Retriever<'_> {
    pub(crate) fn nearest(&self, chunk: &Signature) -> Vec<Candidate> {
        let repeats = |it: &Signature| loops(it) > 0 || it.flow.anywhere().has(Trait::Recurses);
        // Straight code with fewer than two decisions has too few spellings for the matcher to miss one.
        if !repeats(chunk) && chunk.structure.len() < 2 {
            return Vec::new();
        }
        let runnable = self.index.runnable().iter().map(|&form| (form, self.signature(form)));
        let alike = runnable.filter(|(_, plan)| repeats(plan) == repeats(chunk));
        let mut shortlist: Vec<_> = alike.map(|(form, plan)| (closeness::trait_overlap(chunk, plan), form)).collect();
        if !self.exhaustive && shortlist.len() > SHORTLIST {
            shortlist.select_nth_unstable_by(SHORTLIST, |a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
            shortlist.truncate(SHORTLIST);
        }
        let mut nearest = closest_first(shortlist.into_iter().map(|(_, form)| self.candidate(chunk, form)).collect());
        if !self.exhaustive {
            nearest.truncate(KEPT);
        }
        nearest
    }
}
