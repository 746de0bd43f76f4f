//! What each step hands to the next.

use std::sync::Arc;

use plansight_blackboard::{Board, Fact, Id, News};
use plansight_model::siblings::{Sibling, SiblingsWanted};

use crate::mapping::{self, Names};
use crate::outline::Site;
use crate::signals::Evidence;
use crate::subject::Subject;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Step {
    Trees,
    Contexts,
    #[default]
    History,
}

/// Given, where not all steps are wanted or the files are not those on disk.
#[derive(Clone, Debug, Default)]
pub struct Inquiry {
    pub last_step: Step,
    /// The commit that the board's files are from.
    pub commit: Option<String>,
}

impl Inquiry {
    pub(crate) fn on(board: &Board) -> Self {
        board.first::<Self>().map(|(_, it)| it.clone()).unwrap_or_default()
    }
}

#[derive(Clone)]
pub struct Shortlist {
    pub wanted: Id<SiblingsWanted>,
    /// The last that was taken.
    pub step: Step,
    pub subject: Arc<Subject>,
    pub candidates: Vec<Candidate>,
}

#[derive(Clone)]
pub struct Candidate {
    pub site: Site,
    /// Nodes of the subject's tree, and of its own.
    pub pairs: Vec<(usize, usize)>,
    pub names: Names,
    pub evidence: Evidence,
    pub reasons: Vec<String>,
}

impl Shortlist {
    /// Those that wait for the step after this one.
    pub fn after<'b>(step: Step, board: &Board, news: News<'b>) -> Vec<(Id<Self>, &'b Self)> {
        let goes_on = step < Inquiry::on(board).last_step;
        news.of::<Self>().filter(|(_, it)| goes_on && it.step == step).collect()
    }

    /// The chance that a candidate is a sibling, on what is known so far.
    pub fn confidence(&self, candidate: &Candidate) -> f32 {
        candidate.evidence.confidence(self.subject.fix.is_some())
    }
}

impl Candidate {
    pub fn sibling(&self, subject: &Subject, confidence: f32) -> Sibling {
        Sibling {
            place: self.site.place(),
            similarity: self.evidence[crate::signals::Signal::Tree],
            confidence,
            reasons: self.reasons.clone(),
            mapping: mapping::of(&subject.site, &self.site, &self.pairs, &self.names),
        }
    }
}

impl Fact for Inquiry {
    fn describe(&self, _: &Board) -> String {
        format!("siblings are sought up to the step {:?}", self.last_step)
    }
}

impl Fact for Shortlist {
    fn describe(&self, _: &Board) -> String {
        format!("{} possible siblings after the step {:?}", self.candidates.len(), self.step)
    }
}
