//! The last and loosest query: the runnable plans that are most like a chunk whose structure fits none.

use plansight_model::index::Section;
use plansight_model::recognition::Candidate;
use plansight_model::signature::Signature;

use crate::{MAX_STRAIGHT_STRUCTURES, Retriever, closeness, closest_first};

/// So many forms are chosen by their traits alone, and rated in full.
const SHORTLIST: usize = 8;

/// Running a plan costs far more than comparing structures, so only so many forms are passed on.
const KEPT: usize = 6;
const KEPT_OF_CROWD: usize = 3;

/// Among thousands, a form that has more traits than this which the chunk lacks is not worth rating.
const MOST_MISSING_OF_CROWD: u32 = 1;

impl Retriever<'_> {
    pub(crate) fn nearest(&self, chunk: &Signature) -> Vec<Candidate> {
        // Straight code with fewer than two decisions has too few spellings for the matcher to miss one.
        if !chunk.repeats() && !(2..=MAX_STRAIGHT_STRUCTURES).contains(&chunk.structure.len()) {
            return Vec::new();
        }
        // A crowd must not push the other plans out.
        let mut nearest = self.nearest_in(&self.index.core, chunk, KEPT, u32::MAX);
        nearest.extend(self.nearest_in(&self.index.crowd, chunk, KEPT_OF_CROWD, MOST_MISSING_OF_CROWD));
        closest_first(nearest)
    }

    fn nearest_in(&self, section: &Section, chunk: &Signature, kept: usize, most_missing: u32) -> Vec<Candidate> {
        let traits = chunk.flow.anywhere();
        let runnable =
            section.runnable(chunk.repeats()).iter().filter(|it| it.1.without(traits).count() <= most_missing);
        let mut shortlist: Vec<_> =
            runnable.map(|&(form, plan)| (closeness::trait_overlap(traits, plan), form)).collect();
        if !self.exhaustive && shortlist.len() > SHORTLIST {
            shortlist.select_nth_unstable_by(SHORTLIST, |a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
            shortlist.truncate(SHORTLIST);
        }
        let mut nearest = closest_first(shortlist.into_iter().map(|(_, form)| self.candidate(chunk, form)).collect());
        if !self.exhaustive {
            nearest.truncate(kept);
        }
        nearest
    }
}
