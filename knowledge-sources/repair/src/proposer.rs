//! Thinks of edits for a draft that fails tests, and prices them.

use plansight_blackboard::{Bid, Board, Fact, Id, Kind, KnowledgeSource, News, Posts};
use plansight_likelihood::probability;
use plansight_model::syntax::Unit;
use plansight_rewrite::Subject;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::draft::{Draft, Purpose};
use crate::editing::candidate::{Candidate, Splice};
use crate::editing::layout::are_apart;
use crate::editing::tokens::size;
use crate::editing::view::{View, Views};
use crate::trying::assessor::Assessment;
use crate::trying::stage::{Stage, StagedFile};
use crate::{planned, schemas, transplants};

/// What each token that changes adds to a cost, and likewise the logarithms of the patch probability and the suspicion.
const SIZE: f32 = 0.05;
const IMPROBABLE: f32 = 0.15;
const UNSUSPECTED: f32 = 1.5;
/// No budget reaches past so many of one source's candidates for one draft, or so many for each statement.
const MAX_CANDIDATES: (usize, usize) = (20_000, 10);

/// The cheapest first.
pub struct Proposals {
    pub assessment: Id<Assessment>,
    pub candidates: Vec<Candidate>,
}

/// A draft that is to be repaired.
pub struct Patient<'a> {
    pub board: &'a Board,
    pub stage: &'a Stage,
    pub draft: &'a Draft,
    pub assessment: &'a Assessment,
    pub units: Vec<&'a Unit>,
    pub views: Vec<Views<'a>>,
    /// For each file that may be changed.
    subjects: Vec<Option<Subject<'a>>>,
}

/// One way of thinking of edits.
pub struct Proposer {
    name: &'static str,
    propose: fn(&Patient) -> Vec<Candidate>,
}

impl Proposer {
    /// Edits of the usual kinds.
    pub const SCHEMAS: Self = Self { name: "schemas", propose: schemas::propose };
    /// Those that make a near miss its plan.
    pub const PLANS: Self = Self { name: "planner", propose: planned::propose };
    /// Pieces of a correct program.
    pub const REFERENCE: Self = Self { name: "transplanter", propose: transplants::propose };
}

/// Whether a draft fails in a way of its own, and no worse than the original.
fn is_patient(board: &Board, (id, assessment): (Id<Assessment>, &Assessment)) -> bool {
    let mut earlier = board.all::<Assessment>().take_while(|&(it, _)| it != id);
    let is_new =
        earlier.all(|(_, it)| board[it.draft].purpose != Purpose::Search || it.behaviour != assessment.behaviour);
    let is_better = crate::order::share(board, assessment.badness) <= 1.0;
    board[assessment.draft].purpose == Purpose::Search && !assessment.failing.is_empty() && is_new && is_better
}

impl KnowledgeSource for Proposer {
    fn name(&self) -> &'static str {
        self.name
    }

    fn wakes_on(&self) -> Vec<Kind> {
        vec![Kind::of::<Assessment>()]
    }

    fn bid(&self, board: &Board, news: News) -> Option<Bid> {
        Bid::each(news.of::<Assessment>().filter(|&it| is_patient(board, it)).count(), 1.0, 5_000)
    }

    fn run(&self, board: &Board, news: News, posts: &mut Posts) {
        for (id, assessment) in news.of::<Assessment>().filter(|&it| is_patient(board, it)) {
            if let Some(patient) = Patient::new(board, assessment) {
                patient.post(id, (self.propose)(&patient), posts);
            }
        }
    }
}

impl<'a> Patient<'a> {
    pub fn new(board: &'a Board, assessment: &'a Assessment) -> Option<Self> {
        let (stage, draft) = (board.first::<Stage>()?.1, &board[assessment.draft]);
        let units = draft.units(board, stage)?;
        let views = units.iter().map(|unit| Views::new(unit)).collect();
        let subject = |(&unit, file): (&&'a Unit, &StagedFile)| (!file.suspects.is_empty()).then(|| Subject::new(unit));
        let subjects = units.iter().zip(&stage.files).map(subject).collect();
        Some(Self { board, stage, draft, assessment, units, views, subjects })
    }

    /// The functions that may be changed and that a failing test runs, each with its file.
    pub fn suspects(&self) -> Vec<(usize, &View<'a>)> {
        let all =
            self.views.iter().enumerate().flat_map(|(file, views)| views.all.iter().map(move |view| (file, view)));
        let allowed = all.filter(|&(file, view)| self.stage.files[file].suspects.contains(&view.function.name));
        allowed.filter(|&(file, view)| self.assessment.regions.suspicion(file, view.function.span) > 0.0).collect()
    }

    pub fn subject(&self, file: usize) -> &Subject<'a> {
        self.subjects[file].as_ref().expect("the file is that of a suspect")
    }

    /// Posts those that could help and are small enough, in order.
    pub fn post(&self, assessment: Id<Assessment>, candidates: Vec<Candidate>, posts: &mut Posts) {
        let mut candidates: Vec<_> = candidates.into_par_iter().filter_map(|it| self.priced(it)).collect();
        candidates.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        let mut seen = FxHashSet::default();
        candidates.retain(|it| seen.insert((it.file, it.splices.clone())));
        candidates.truncate(MAX_CANDIDATES.0.max(MAX_CANDIDATES.1 * self.assessment.regions.all.len()));
        if !candidates.is_empty() {
            posts.post(Proposals { assessment, candidates }, &[assessment.any()]);
        }
    }

    fn priced(&self, mut candidate: Candidate) -> Option<Candidate> {
        candidate.splices.sort_by_key(Splice::replaced);
        let Candidate { file, splices, schema, .. } = &candidate;
        if schema.is_wild() && !self.draft.may_be_wilder() || !are_apart(&self.views[*file], splices) {
            return None;
        }
        // What is outside functions has no suspicion of its own.
        let suspicions = candidate.switched().iter().map(|it| match self.views[*file].around(it.span) {
            Some(_) => self.assessment.regions.suspicion(*file, it.span),
            None => 1.0,
        });
        let suspicion = suspicions.reduce(f32::max).filter(|&it| it > 0.0)?;
        let texts = splices.iter().map(|it| (&self.units[*file].file.bytes[it.replaced().range()], &it.text[..]));
        let sizes: Vec<_> = texts.clone().map(|(old, new)| size(old, new)).collect();
        let total =
            Some(sizes.iter().sum()).filter(|&it: &usize| it > 0 && self.draft.size() + it <= self.stage.max_size)?;
        // One edit that is made in several places is no less likely for that.
        let (&largest, (old, new)) = sizes.iter().zip(texts).max_by_key(|(size, _)| **size)?;
        let improbability = -probability(&self.stage.embeddings, old, new).max(1e-3).ln() as f32;
        let size = largest as f32 + 0.2 * (total - largest) as f32;
        candidate.cost +=
            candidate.schema.cost() + SIZE * size + IMPROBABLE * improbability - UNSUSPECTED * suspicion.ln();
        Some(Candidate { size: total, ..candidate })
    }
}

impl Fact for Proposals {
    fn describe(&self, _: &Board) -> String {
        format!("{} edits might help", self.candidates.len())
    }
}
