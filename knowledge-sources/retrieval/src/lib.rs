//! Finds the plans that a chunk is likely to be: M(sig).
//!
//! Reads [`Signed`], and [`Rejected`], which makes it relax its query. Posts [`Candidates`], and [`NoPlanFits`] when
//! no query is left. Must not look at code: it knows chunks and plans only by their signatures.

mod closeness;
mod nearest;

use std::cmp::Reverse;

use index_vec::IndexVec;
use plansight_blackboard::{Bid, Board, FactId, Id, Kind, KnowledgeSource, News, Posts};
use plansight_model::chunk::Cut;
use plansight_model::flow_traits::{Flow, Level, Trait};
use plansight_model::index::SignatureIndex;
use plansight_model::plan::{FormId, PlanId, Plans};
use plansight_model::recognition::{Candidate, Candidates, NoPlanFits, Rejected, Signed};
use plansight_model::signature::{Control, Details, Signature};

use closeness::Closeness;

/// What a plan must share with the chunk at each step. All steps but the last query also ask for the plan's level 6
/// traits; the last, for the plans that are nearest without having them, is in [`nearest`].
const RELAXATIONS: [fn(&Signature, &Signature) -> bool; 4] = [
    |chunk, plan| chunk.structure == plan.structure && closeness::shared_words(chunk, plan) > 0,
    |chunk, plan| chunk.structure == plan.structure,
    |chunk, plan| loops(chunk) == loops(plan) && closeness::shared_words(chunk, plan) > 0,
    |_, _| true,
];

const MAX_STRAIGHT_STRUCTURES: usize = 8;

/// A chunk is matched against at most so many forms of a crowd, which bounds its cost whatever the library's size.
const MOST_OF_CROWD: usize = 96;

pub struct Retriever<'a> {
    plans: &'a Plans,
    index: &'a SignatureIndex,
    closeness: Closeness,
    /// For each plan: all that it specialises or uses, directly or not, and those that use it.
    related: IndexVec<PlanId, Vec<PlanId>>,
    /// For each plan, how many details its first form has.
    demands: IndexVec<PlanId, usize>,
    exhaustive: bool,
}

impl<'a> Retriever<'a> {
    pub fn new(plans: &'a Plans, index: &'a SignatureIndex) -> Self {
        let mut related: IndexVec<PlanId, Vec<_>> = plans.indices().map(|plan| more_general(plans, plan)).collect();
        for user in plans.indices() {
            plans.card(user).uses.iter().filter_map(|name| plans.find(name)).for_each(|it| related[it].push(user));
        }
        let demands =
            plans.indices().map(|plan| plans.card(plan).forms.first().map_or(0, |it| it.0.details.bits().count()));
        Self { plans, index, closeness: Closeness::new(), related, demands: demands.collect(), exhaustive: false }
    }

    /// Makes every plan a candidate for every chunk, as a yardstick for what retrieval loses.
    pub fn exhaustive(self) -> Self {
        Self { exhaustive: true, ..self }
    }

    fn candidate(&self, chunk: &Signature, form: FormId) -> Candidate {
        let closeness = self.closeness.between(chunk, self.plans.signature(form));
        Candidate { form, name: self.plans.card(form.plan).name.clone(), closeness }
    }

    /// Every form that some query finds, with the strictest query that does.
    fn query(&self, signature: &Signature, cut: Cut) -> Vec<(u8, FormId)> {
        if self.exhaustive {
            return self.plans.indices().flat_map(|plan| self.plans.forms(plan)).map(|form| (0, form)).collect();
        }
        // Each loop has been looked at in the first cut. What a later one can add is a plan of several statements.
        let mut flow = Flow::default();
        match cut {
            Cut::Smallest => flow = signature.flow,
            Cut::Merged | Cut::Connected | Cut::Whole => flow.add(Level::Outside, signature.flow.at(Level::Outside)),
            Cut::Slice | Cut::Recognised => {}
        }
        // A plan without a loop is small, and what is inside a large conditional has chunks of its own.
        if signature.structure.len() > MAX_STRAIGHT_STRUCTURES && !flow.at(Level::Outside).has(Trait::Recurses) {
            flow = flow.in_loops();
        }
        let step_of = |form| {
            RELAXATIONS.iter().position(|admits| admits(signature, self.plans.signature(form))).unwrap_or(0) as u8
        };
        let forms = self.index.core.within(flow, Details::default());
        let mut found: Vec<_> =
            forms.chain(self.likeliest_of_crowd(flow, signature.details)).map(|form| (step_of(form), form)).collect();
        // A plan's forms go together, and no later than a plan that it would be preferred to or is a step of.
        let mut early: Vec<_> =
            found.iter().filter(|it| usize::from(it.0) + 1 < RELAXATIONS.len()).map(|it| (it.0, it.1.plan)).collect();
        early.sort_unstable();
        early.dedup();
        for (step, form) in &mut found {
            let related = &self.related[form.plan];
            let mut earlier = early.iter().take_while(|it| it.0 < *step);
            *step = earlier.find(|it| it.1 == form.plan || related.contains(&it.1)).map_or(*step, |it| it.0);
        }
        found.sort_unstable();
        found
    }

    /// The more of a chunk's details a plan asks for, the more of the chunk it can explain.
    fn likeliest_of_crowd(&self, flow: Flow, details: Details) -> impl Iterator<Item = FormId> {
        let mut forms: Vec<_> =
            self.index.crowd.within(flow, details).map(|it| (Reverse(self.demands[it.plan]), it)).collect();
        if forms.len() > MOST_OF_CROWD {
            forms.select_nth_unstable(MOST_OF_CROWD);
        }
        forms.into_iter().take(MOST_OF_CROWD).map(|(_, form)| form)
    }

    /// Posts what the strictest of the remaining queries finds or, with none left, that no plan fits.
    fn offer(
        &self,
        board: &Board,
        signed: Id<Signed>,
        mut looser: Vec<(u8, FormId)>,
        has_plan: bool,
        cause: FactId,
        posts: &mut Posts,
    ) {
        let &Signed { chunk, ref signature } = &board[signed];
        match looser.first() {
            Some(&(relaxation, _)) => {
                let found = looser.drain(..looser.partition_point(|it| it.0 == relaxation));
                let forms = closest_first(found.map(|(_, form)| self.candidate(signature, form)).collect());
                let confidence = forms[0].closeness;
                posts.post_with_confidence(
                    Candidates { chunk, signed, relaxation, forms, looser, has_plan },
                    &[cause],
                    confidence,
                );
            }
            None if has_plan || board[chunk].cut == Cut::Recognised => {}
            None => {
                let is_cut_again = signature.repeats()
                    && board[chunk].cut != Cut::Smallest
                    && !signature.flow.anywhere().has(Trait::Recurses);
                posts.post(
                    NoPlanFits { chunk, nearest: if is_cut_again { Vec::new() } else { self.nearest(signature) } },
                    &[cause],
                );
            }
        }
    }
}

impl KnowledgeSource for Retriever<'_> {
    fn name(&self) -> &'static str {
        "retrieval"
    }

    fn wakes_on(&self) -> Vec<Kind> {
        vec![Kind::of::<Signed>(), Kind::of::<Rejected>()]
    }

    fn bid(&self, _: &Board, news: News) -> Option<Bid> {
        Bid::each(news.count::<Signed>() + news.count::<Rejected>(), 1.0, 2)
    }

    fn run(&self, board: &Board, news: News, posts: &mut Posts) {
        for (id, signed) in news.of::<Signed>() {
            self.offer(board, id, self.query(&signed.signature, board[signed.chunk].cut), false, id.any(), posts);
        }
        for (id, rejected) in news.of::<Rejected>() {
            let tried = &board[rejected.candidates];
            self.offer(board, tried.signed, tried.looser.clone(), rejected.has_plan, id.any(), posts);
        }
    }
}

fn loops(signature: &Signature) -> usize {
    signature.structure.iter().filter(|it| it.0 == Control::Loop).count()
}

fn closest_first(mut candidates: Vec<Candidate>) -> Vec<Candidate> {
    candidates.sort_by(|a, b| b.closeness.total_cmp(&a.closeness).then(a.form.cmp(&b.form)));
    candidates
}

fn more_general(plans: &Plans, plan: PlanId) -> Vec<PlanId> {
    let (mut found, mut visited, mut next) = (Vec::new(), 0, Some(plan));
    while let Some(card) = next.map(|it| plans.card(it)) {
        for general in card.specialises.iter().chain(&card.uses).filter_map(|name| plans.find(name)) {
            if !found.contains(&general) {
                found.push(general);
            }
        }
        next = found.get(visited).copied();
        visited += 1;
    }
    found
}
