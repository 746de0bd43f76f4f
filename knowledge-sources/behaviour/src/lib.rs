//! Recognises plans by what code does, where its structure is none that was foreseen.
//!
//! Reads [`NoPlanFits`], and each [`Instance`], which a more telling plan may improve on. Posts an [`Instance`] with
//! [`Proof::Behaviour`] for code that does what a plan does on generated inputs. It must not know how chunks are cut
//! or structures matched, nor any plan by name.

mod pieces;
mod subjects;

use std::cell::LazyCell;
use std::sync::OnceLock;

use pieces::Piece;
use plansight_blackboard::{Bid, Board, Fact, FactId, Id, Kind, KnowledgeSource, News, Posts};
use plansight_interpreter::oracle::Oracle;
use plansight_interpreter::subject::Surroundings;
use plansight_model::chunk::Chunk;
use plansight_model::index::SignatureIndex;
use plansight_model::normal::{Function, StmtId};
use plansight_model::plan::{FormId, PlanId, Plans};
use plansight_model::recognition::{Candidate, Instance, NoPlanFits, Proof};
use plansight_model::syntax::Definition;
use subjects::Subjects;

/// Below every other source's, so that code is run only once cheaper evidence has run out.
const VALUE: f32 = 0.001;
const STEPS: u64 = 20;

/// Agreement on samples is strong evidence, and no proof.
const CONFIDENCE: f32 = 0.95;
const CONFIDENCE_BUT_FOR_EDGES: f32 = 0.85;

type Runnable<'a> = (FormId, Oracle<'a>);

pub struct Behaviour<'a> {
    plans: &'a Plans,
    index: &'a SignatureIndex,
    /// One for each form outside the crowd that can be run, in the library's order.
    oracles: OnceLock<Vec<Runnable<'a>>>,
    /// The same for each plan of the crowd, made when it is first near some code.
    crowd: Vec<OnceLock<Vec<Runnable<'a>>>>,
}

/// A chunk whose plan is in doubt, and the fact that says so.
#[derive(Clone, Copy)]
struct Doubt<'a> {
    chunk: Id<Chunk>,
    fact: FactId,
    nearest: &'a [Candidate],
}

impl<'a> Behaviour<'a> {
    pub fn new(plans: &'a Plans, index: &'a SignatureIndex) -> Self {
        Self { plans, index, oracles: OnceLock::new(), crowd: plans.indices().map(|_| OnceLock::new()).collect() }
    }

    fn runnable(&self, form: FormId) -> Option<Runnable<'a>> {
        let plan = Some(&self.plans[form.plan]).filter(|plan| !plan.header.trivial)?;
        Some((form, Oracle::new(&plan.header, &plan.forms[usize::from(form.form)].function)?))
    }

    /// Every form outside the crowd, and those of the crowd that are among the nearest.
    fn oracles(&self, nearest: &[Candidate]) -> impl Iterator<Item = &Runnable<'a>> {
        let core = self.oracles.get_or_init(|| {
            let forms = [false, true].into_iter().flat_map(|repeating| self.index.core.runnable(repeating));
            let mut forms: Vec<_> = forms.map(|it| it.0).collect();
            forms.sort_unstable();
            forms.into_iter().filter_map(|form| self.runnable(form)).collect()
        });
        let mut near: Vec<_> = nearest.iter().map(|it| it.form.plan).collect();
        near.retain(|plan| core.binary_search_by_key(plan, |it| it.0.plan).is_err());
        near.sort_unstable();
        near.dedup();
        core.iter().chain(near.into_iter().flat_map(|plan| {
            self.crowd[plan.index()].get_or_init(|| self.plans.forms(plan).filter_map(|it| self.runnable(it)).collect())
        }))
    }

    /// Whether a plan is worth looking for in code that is known to be another.
    fn improves_on(&self, plan: PlanId, Known { plan: known, is_whole }: Known) -> bool {
        let (header, known) = (&self.plans[plan].header, &self.plans[known]);
        header.distinctive && !known.header.distinctive && !is_whole
            || known.header.trivial
            || header.specialises.contains(&known.name)
            || header.uses.contains(&known.name)
    }

    /// The forms worth trying on a piece, given the plans that it is known to be part of.
    fn forms_for(&self, piece: Piece, nearest: &[Candidate], known: &[Known]) -> Vec<&Runnable<'a>> {
        let is_wanted = |(form, oracle): &&Runnable| {
            // A signature says little of a loop in a new spelling, and `may_fit` is as cheap a filter.
            let is_near = match piece {
                Piece::Straight(_) => !oracle.repeats() && nearest.iter().any(|it| it.form.plan == form.plan),
                Piece::Formula(_) => !oracle.repeats() && self.plans[form.plan].header.distinctive,
                _ => oracle.repeats(),
            };
            is_near && known.iter().all(|&known| self.improves_on(form.plan, known))
        };
        self.oracles(nearest).filter(is_wanted).collect()
    }
}

fn doubts<'a>(
    failures: impl Iterator<Item = (Id<NoPlanFits>, &'a NoPlanFits)>,
    instances: impl Iterator<Item = (Id<Instance>, &'a Instance)>,
) -> impl Iterator<Item = Doubt<'a>> {
    let instances = instances.filter(|(_, it)| matches!(it.proof, Proof::Structure { .. }));
    let instances = instances.map(|(id, it)| Doubt { chunk: it.chunk, fact: id.any(), nearest: &[] });
    failures.map(|(id, it)| Doubt { chunk: it.chunk, fact: id.any(), nearest: &it.nearest }).chain(instances)
}

impl KnowledgeSource for Behaviour<'_> {
    fn name(&self) -> &'static str {
        "behaviour"
    }

    fn wakes_on(&self) -> Vec<Kind> {
        vec![Kind::of::<NoPlanFits>(), Kind::of::<Instance>()]
    }

    fn bid(&self, _: &Board, news: News) -> Option<Bid> {
        Bid::each(news.count::<NoPlanFits>() + news.count::<Instance>(), VALUE, STEPS)
    }

    fn run(&self, board: &Board, news: News, posts: &mut Posts) {
        let (Some((_, function)), Some((_, definition))) = (board.first::<Function>(), board.first::<Definition>())
        else {
            return;
        };
        let pieces =
            pieces::untried(board, function, doubts(old(board, news), old(board, news)), doubts(news.of(), news.of()));
        if pieces.is_empty() {
            return;
        }

        let mut explained = Explained(vec![Vec::new(); function.statements.len()]);
        board.all::<Instance>().for_each(|(_, instance)| explained.add(instance, function, self.plans));
        let surroundings = LazyCell::new(|| Surroundings::new(function));
        for (piece, doubt) in pieces {
            let mut forms = self.forms_for(piece, doubt.nearest, explained.plans(piece.anchor()));
            // Any array can be made to hold characters, so running it does not show that it does.
            let may_be_text = LazyCell::new(|| piece.may_be_text(board, function, &definition.file));
            forms.retain(|(form, _)| !self.plans[form.plan].header.characters || *may_be_text);
            if forms.is_empty() {
                continue;
            }
            let Some(subjects) = Subjects::new(&surroundings, piece, &board[doubt.chunk], &forms) else { continue };
            for forms in forms.chunk_by(|(a, _), (b, _)| a.plan == b.plan) {
                let Some(((form, oracle), subject, found)) = subjects.first_match(forms) else { continue };
                let is_known = |&id: &StmtId| {
                    piece.owns(function, id) && explained.plans(id).iter().any(|it| it.plan == form.plan)
                };
                if found.statements.iter().any(is_known) {
                    continue;
                }
                let confidence = if found.failed_edges == 0 { CONFIDENCE } else { CONFIDENCE_BUT_FOR_EDGES };
                let instance = Instance {
                    chunk: doubt.chunk,
                    form: *form,
                    name: self.plans[form.plan].name.clone(),
                    roles: oracle.roles(subject, &found, &definition.file),
                    proof: Proof::Behaviour { inputs: found.agreed },
                    statements: found.statements,
                };
                explained.add(&instance, function, self.plans);
                posts.post_with_confidence(instance, &[doubt.fact], confidence);
            }
        }
    }
}

/// The facts of one type that came before the news.
fn old<'a, F: Fact>(board: &'a Board, news: News) -> impl Iterator<Item = (Id<F>, &'a F)> {
    let first_new = news.of::<F>().next().map(|(id, _)| id);
    board.all::<F>().take_while(move |&(id, _)| Some(id) != first_new)
}

/// For each statement, the plans that it is part of.
struct Explained(Vec<Vec<Known>>);

#[derive(Clone, Copy)]
struct Known {
    plan: PlanId,
    /// It leaves nothing open, and is all of this statement: a loop has nothing more to be explained.
    is_whole: bool,
}

impl Explained {
    fn add(&mut self, instance: &Instance, function: &Function, plans: &Plans) {
        let (FormId { plan, form }, statements) = (instance.form, &instance.statements);
        for (position, &id) in statements.iter().enumerate() {
            let has_all = || {
                statements[position..].iter().zip(function.subtree(id)).filter(|(a, b)| *a == b).count()
                    == function.subtree(id).count()
            };
            let is_whole = function.is_loop(id) && has_all() && !plans[plan].is_general(form);
            self.0[id.index()].push(Known { plan, is_whole });
        }
    }

    fn plans(&self, statement: StmtId) -> &[Known] {
        &self.0[statement.index()]
    }
}
