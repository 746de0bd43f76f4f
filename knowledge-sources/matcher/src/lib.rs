//! Decides by structure whether a chunk is a plan, and binds the plan's roles: M(plan).
//!
//! Reads [`Candidates`] and the value graph. Posts an [`Instance`] for each match, and [`Rejected`] where none settles
//! the chunk. Must not know any particular plan, nor how candidates were chosen.
//!
//! A match maps the plan's value graph into the code's, so the code may do more than the plan does. The search
//! backtracks: each step takes `next`, the rest of the search, and succeeds only if that does.

mod actions;
mod arguments;
mod conditions;
mod details;
mod extent;
mod holes;
mod ladders;
mod loops;
mod merging;
mod names;
mod other_work;
mod pattern;
mod purpose;
mod roles;
mod search;
mod site;
mod sums;
mod terms;

use std::sync::OnceLock;

use index_vec::IndexVec;
use plansight_blackboard::{Bid, Board, Id, Kind, KnowledgeSource, News, Posts};
use plansight_model::chunk::Chunk;
use plansight_model::normal::Function;
use plansight_model::plan::{FormId, PlanId, Plans};
use plansight_model::recognition::{Candidate, Candidates, Exempt, Instance, Mismatch, Proof, Rejected};
use plansight_model::syntax::Definition;
use plansight_model::values::Values;
use smallvec::SmallVec;

use pattern::Pattern;
use search::Search;
use site::{Code, Site};

/// A chunk is reported as the same form at most this many times.
const MAX_MATCHES: usize = 32;

const UNTOLD: &str = "it fits, but what plays its roles is not written here, as with a macro's own variables";

pub struct Matcher<'a> {
    plans: &'a Plans,
    /// Made when a plan is first a candidate.
    patterns: IndexVec<PlanId, OnceLock<Vec<Pattern<'a>>>>,
    explaining: bool,
}

impl<'a> Matcher<'a> {
    pub fn new(plans: &'a Plans) -> Self {
        let patterns = plans.indices().map(|_| OnceLock::new()).collect();
        Self { plans, patterns, explaining: false }
    }

    /// Also posts a [`Mismatch`] for each candidate that it turns down.
    pub fn explaining(self) -> Self {
        Self { explaining: true, ..self }
    }

    fn pattern(&self, FormId { plan, form }: FormId) -> &Pattern<'a> {
        let make = || self.plans.forms(plan).map(|it| Pattern::new(&self.plans[plan], it.form)).collect();
        &self.patterns[plan].get_or_init(make)[usize::from(form)]
    }

    fn try_candidates(
        &self,
        code: Code,
        chunk: &Chunk,
        id: Id<Candidates>,
        candidates: &Candidates,
        posts: &mut Posts,
    ) {
        let site = Site::new(code, chunk);
        let mut claimed = Vec::new();
        let mut has_plan = candidates.has_plan;
        // Where two forms of a plan fit, the one that leaves less open gives the better sentence.
        let mut in_order: SmallVec<[_; 16]> = candidates.forms.iter().collect();
        in_order.sort_by_key(|it| (self.pattern(it.form).is_general, it.form.form));
        let Some(first) = in_order.first() else { return };
        let mut search = Search::new(self.pattern(first.form), code, &site);
        let mut instances: Vec<Instance> = Vec::new();
        for candidate in in_order {
            let (form, pattern) = (candidate.form, self.pattern(candidate.form));
            search.restart(pattern);
            if pattern.is_exception {
                exemptions(&mut search, candidates.chunk, candidate).for_each(|it| _ = posts.post(it, &[id.any()]));
                continue;
            }
            // A loop may do the same thing to several variables.
            for _ in 0..MAX_MATCHES {
                if !search.find(&|claim| claimed.contains(&(form.plan, claim))) {
                    break;
                }
                claimed.extend(search.claims().into_iter().map(|claim| (form.plan, claim)));
                let statements = search.statements();
                let (roles, proof) = (search.roles(&statements), Proof::Structure { exact: search.is_exact() });
                if !search.can_be_told(&roles, &statements) {
                    continue;
                }
                has_plan |= !pattern.is_general;
                let new =
                    Instance { chunk: candidates.chunk, form, name: candidate.name.clone(), statements, roles, proof };
                let is_akin = |it: &&mut Instance| {
                    it.form.plan == form.plan && self.pattern(it.form).sentence == pattern.sentence
                };
                let mut akin = instances.iter_mut().filter(is_akin);
                if search.loops().next().is_none() || !akin.any(|old| merging::absorb(old, &new, pattern)) {
                    instances.push(new);
                }
            }
            if self.explaining && instances.iter().all(|it| it.form.plan != form.plan) {
                let is_untold = claimed.iter().any(|it| it.0 == form.plan);
                let reason = if is_untold { UNTOLD.into() } else { search.obstacle() };
                posts.post(Mismatch { chunk: candidates.chunk, candidate: candidate.clone(), reason }, &[id.any()]);
            }
        }
        let mut settled = false;
        for instance in instances {
            settled |= self.pattern(instance.form).is_closed
                && chunk.members.iter().all(|it| instance.statements.binary_search(it).is_ok());
            let confidence = if instance.proof == (Proof::Structure { exact: true }) { 0.98 } else { 0.9 };
            posts.post_with_confidence(instance, &[id.any()], confidence);
        }
        if !settled {
            posts.post(Rejected { candidates: id, has_plan }, &[id.any()]);
        }
    }
}

/// Each match of an exception, whatever the plan's other forms have claimed.
fn exemptions(search: &mut Search, chunk: Id<Chunk>, candidate: &Candidate) -> impl Iterator<Item = Exempt> {
    let mut claimed = Vec::new();
    (0..MAX_MATCHES).map_while(move |_| {
        search.find(&|claim| claimed.contains(&claim)).then(|| {
            claimed.extend(search.claims());
            let Candidate { form, name, .. } = candidate.clone();
            let proof = Proof::Structure { exact: search.is_exact() };
            Exempt(Instance { chunk, form, name, statements: search.statements(), roles: Vec::new(), proof })
        })
    })
}

impl KnowledgeSource for Matcher<'_> {
    fn name(&self) -> &'static str {
        "matcher"
    }

    fn wakes_on(&self) -> Vec<Kind> {
        vec![Kind::of::<Candidates>()]
    }

    fn bid(&self, _: &Board, news: News) -> Option<Bid> {
        let candidates = || news.of::<Candidates>().flat_map(|(_, it)| &it.forms);
        Some(Bid { value: candidates().map(|it| it.closeness).sum(), cost: 2 * candidates().count() as u64 })
    }

    fn run(&self, board: &Board, news: News, posts: &mut Posts) {
        let (Some((_, definition)), Some((_, function)), Some((_, values))) =
            (board.first::<Definition>(), board.first::<Function>(), board.first::<Values>())
        else {
            return;
        };
        let code = Code { file: &definition.file, function, values };
        for (id, candidates) in news.of::<Candidates>() {
            self.try_candidates(code, &board[candidates.chunk], id, candidates, posts);
        }
    }
}
