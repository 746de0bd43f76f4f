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
mod loops;
mod other_work;
mod pattern;
mod roles;
mod search;
mod site;
mod sums;
mod terms;

use std::sync::OnceLock;

use index_vec::IndexVec;
use plansight_blackboard::{Bid, Board, Id, Kind, KnowledgeSource, News, Posts};
use plansight_model::Name;
use plansight_model::chunk::Chunk;
use plansight_model::normal::Function;
use plansight_model::plan::{FormId, PlanId, Plans};
use plansight_model::recognition::{Candidates, Instance, Mismatch, Proof, Rejected};
use plansight_model::syntax::Definition;
use plansight_model::values::{Op, Values};
use smallvec::SmallVec;

use pattern::Pattern;
use search::Search;
use site::{Code, Site};

/// A chunk is reported as the same form at most this many times.
const MAX_MATCHES: usize = 32;

pub struct Matcher<'a> {
    plans: &'a Plans,
    /// Made when a form is first a candidate.
    patterns: IndexVec<PlanId, Vec<OnceLock<Pattern<'a>>>>,
    explaining: bool,
}

impl<'a> Matcher<'a> {
    pub fn new(plans: &'a Plans) -> Self {
        let patterns = plans.iter().map(|plan| plan.forms.iter().map(|_| OnceLock::new()).collect()).collect();
        Self { plans, patterns, explaining: false }
    }

    /// Also posts a [`Mismatch`] for each candidate that it turns down.
    pub fn explaining(self) -> Self {
        Self { explaining: true, ..self }
    }

    fn pattern(&self, FormId { plan, form }: FormId) -> &Pattern<'a> {
        self.patterns[plan][usize::from(form)].get_or_init(|| Pattern::new(&self.plans[plan], form))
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
        let (mut settled, mut has_plan) = (false, candidates.has_plan);
        // Where two forms of a plan fit, the one that leaves less open gives the better sentence.
        let mut in_order: SmallVec<[_; 16]> = candidates.forms.iter().collect();
        in_order.sort_by_key(|it| (self.pattern(it.form).is_general, it.form.form));
        let Some(first) = in_order.first() else { return };
        let mut search = Search::new(self.pattern(first.form), code, &site);
        for candidate in in_order {
            let pattern = self.pattern(candidate.form);
            search.restart(pattern);
            // A loop may do the same thing to several variables.
            let mut instances: Vec<Instance> = Vec::new();
            while instances.len() < MAX_MATCHES && search.find(&|claim| claimed.contains(&(candidate.form.plan, claim)))
            {
                claimed.extend(search.claims().into_iter().map(|claim| (candidate.form.plan, claim)));
                let (statements, exact) = (search.statements(), search.is_exact());
                let (form, name, roles) = (candidate.form, candidate.name.clone(), search.roles(&statements));
                let proof = Proof::Structure { exact };
                let new = Instance { chunk: candidates.chunk, form, name, statements, roles, proof };
                if search.loops().next().is_none() || !instances.iter_mut().any(|old| absorb(old, &new, pattern)) {
                    instances.push(new);
                }
            }
            let found = !instances.is_empty();
            has_plan |= found && !pattern.is_general;
            for instance in instances {
                settled |=
                    pattern.is_closed && chunk.members.iter().all(|it| instance.statements.binary_search(it).is_ok());
                let confidence = if instance.proof == (Proof::Structure { exact: true }) { 0.98 } else { 0.9 };
                posts.post_with_confidence(instance, &[id.any()], confidence);
            }
            if self.explaining && !found && claimed.iter().all(|it| it.0 != candidate.form.plan) {
                posts.post(
                    Mismatch { chunk: candidates.chunk, candidate: candidate.clone(), reason: search.obstacle() },
                    &[id.any()],
                );
            }
        }
        if !settled {
            posts.post(Rejected { candidates: id, has_plan }, &[id.any()]);
        }
    }
}

/// Makes one match of two that differ at most in a field: the copies of an unrolled loop, or the fields of one record.
fn absorb(old: &mut Instance, new: &Instance, pattern: &Pattern) -> bool {
    let is_field =
        |role: &Name| pattern.values.terms.iter().any(|it| matches!(&it.op, Op::Field(name) if name == role));
    let pairs = old.roles.iter().zip(&new.roles);
    let is_alike =
        old.roles.len() == new.roles.len() && pairs.into_iter().all(|(a, b)| a == b || (a.0 == b.0 && is_field(&a.0)));
    if is_alike {
        for ((_, names), (_, name)) in
            old.roles.iter_mut().zip(&new.roles).filter(|(a, b)| a.1.split(", ").all(|it| it != b.1) && a.1 != b.1)
        {
            *names += &format!(", {name}");
        }
        old.statements.extend(&new.statements);
        old.statements.sort_unstable();
        old.statements.dedup();
    }
    is_alike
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
