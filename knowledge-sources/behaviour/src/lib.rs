//! Recognises plans by what code does, where its structure is none that was foreseen.
//!
//! Reads [`NoPlanFits`], and each [`Instance`] that a more specific plan may improve on. Posts an [`Instance`] with
//! [`Proof::Behaviour`] for code that does what a plan does on generated inputs. It must not know how chunks are cut
//! or structures matched, nor any plan by name.

mod pieces;

use std::cell::RefCell;
use std::sync::OnceLock;

use pieces::Piece;
use plansight_blackboard::{Bid, Board, FactId, Id, Kind, KnowledgeSource, News, Posts};
use plansight_interpreter::oracle::{Match, Oracle, Stage};
use plansight_interpreter::subject::{Region, Subject, Surroundings};
use plansight_model::chunk::Chunk;
use plansight_model::normal::Function;
use plansight_model::plan::{FormId, PlanId, Plans};
use plansight_model::recognition::{Candidate, Instance, NoPlanFits, Proof};
use plansight_model::syntax::Definition;

/// Below every other source's, so that code is run only once cheaper evidence has run out.
const VALUE: f32 = 0.001;
const STEPS: u64 = 20;

/// Agreement on samples is strong evidence, and no proof.
const CONFIDENCE: f32 = 0.95;
const CONFIDENCE_BUT_FOR_EDGES: f32 = 0.85;

thread_local! {
    static STAGE: RefCell<Stage> = RefCell::default();
}

type Runnable<'a> = (FormId, Oracle<'a>);

pub struct Behaviour<'a> {
    plans: &'a Plans,
    /// One for each form that can be run, in the library's order.
    oracles: OnceLock<Vec<Runnable<'a>>>,
}

/// A chunk whose plan is in doubt, and the fact that says so.
#[derive(Clone, Copy)]
struct Doubt<'a> {
    chunk: Id<Chunk>,
    fact: FactId,
    nearest: &'a [Candidate],
}

impl<'a> Behaviour<'a> {
    pub fn new(plans: &'a Plans) -> Self {
        Self { plans, oracles: OnceLock::new() }
    }

    fn oracles(&self) -> &[Runnable<'a>] {
        self.oracles.get_or_init(|| {
            let forms = self.plans.iter_enumerated().filter(|(_, plan)| !plan.header.trivial).flat_map(|(id, plan)| {
                let oracle = move |(form, it): (u16, &'a plansight_model::plan::Form)| {
                    Some((FormId { plan: id, form }, Oracle::new(&plan.header, &it.function)?))
                };
                (0..).zip(&plan.forms).filter_map(oracle)
            });
            forms.collect()
        })
    }

    /// Whether a plan is worth looking for in code that is known to be another.
    fn improves_on(&self, plan: PlanId, known: PlanId) -> bool {
        let (header, known) = (&self.plans[plan].header, &self.plans[known]);
        header.distinctive && !known.header.distinctive
            || known.header.trivial
            || header.specialises.contains(&known.name)
            || header.uses.contains(&known.name)
    }

    /// The forms worth trying on a piece, given the plans that it is known to be part of.
    fn forms_for(&self, piece: Piece, nearest: &[Candidate], known: &[PlanId]) -> Vec<&Runnable<'a>> {
        let is_wanted = |(form, oracle): &&(FormId, Oracle)| {
            // A signature says little of a loop in a new spelling, and `may_fit` is as cheap a filter.
            let is_near = match piece {
                Piece::Straight(_) => !oracle.repeats() && nearest.iter().any(|it| it.form.plan == form.plan),
                Piece::Formula(_) => !oracle.repeats() && self.plans[form.plan].header.distinctive,
                _ => oracle.repeats(),
            };
            is_near && known.iter().all(|&known| self.improves_on(form.plan, known))
        };
        self.oracles().iter().filter(is_wanted).collect()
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
        let old_failures =
            board.all::<NoPlanFits>().take(board.all::<NoPlanFits>().count() - news.count::<NoPlanFits>());
        let old_instances = board.all::<Instance>().take(board.all::<Instance>().count() - news.count::<Instance>());
        let pieces =
            pieces::untried(board, function, doubts(old_failures, old_instances), doubts(news.of(), news.of()));
        if pieces.is_empty() {
            return;
        }

        // For each statement, the plans that it is part of.
        let mut explained = vec![Vec::new(); function.statements.len()];
        let explain = |explained: &mut Vec<Vec<PlanId>>, instance: &Instance| {
            instance.statements.iter().for_each(|id| explained[id.index()].push(instance.form.plan));
        };
        board.all::<Instance>().for_each(|(_, instance)| explain(&mut explained, instance));
        let surroundings = Surroundings::new(function);
        for (piece, doubt) in pieces {
            let forms = self.forms_for(piece, doubt.nearest, &explained[piece.anchor().index()]);
            if forms.is_empty() {
                continue;
            }
            let Some(tight) = surroundings.subject(piece.region(function, &board[doubt.chunk])) else { continue };
            let wide = match piece {
                Piece::Loop(id) if forms.iter().any(|(_, oracle)| oracle.may_fit_widened(&tight)) => {
                    Some(Region::wide(function, id))
                        .filter(|it| *it != tight.region)
                        .and_then(|it| surroundings.subject(it))
                }
                _ => None,
            };
            for forms in forms.chunk_by(|(a, _), (b, _)| a.plan == b.plan) {
                let widened = wide.as_ref().and_then(|wide| first_match(forms, wide, |it| it.may_fit_widened(&tight)));
                let Some((&(form, ref oracle), subject, found)) =
                    widened.or_else(|| first_match(forms, &tight, |_| true))
                else {
                    continue;
                };
                if found
                    .statements
                    .iter()
                    .any(|&id| piece.owns(function, id) && explained[id.index()].contains(&form.plan))
                {
                    continue;
                }
                let confidence = if found.failed_edges == 0 { CONFIDENCE } else { CONFIDENCE_BUT_FOR_EDGES };
                let instance = Instance {
                    chunk: doubt.chunk,
                    form,
                    name: self.plans[form.plan].name.clone(),
                    roles: oracle.roles(subject, &found, &definition.file),
                    proof: Proof::Behaviour { inputs: found.agreed },
                    statements: found.statements,
                };
                explain(&mut explained, &instance);
                posts.post_with_confidence(instance, &[doubt.fact], confidence);
            }
        }
    }
}

/// The first of one plan's forms that a subject behaves as.
fn first_match<'a, 's>(
    forms: &[&'a Runnable<'a>],
    subject: &'s Subject<'s>,
    is_wanted: impl Fn(&Oracle) -> bool,
) -> Option<(&'a Runnable<'a>, &'s Subject<'s>, Match)> {
    let mut tried: Vec<&Oracle> = Vec::new();
    forms.iter().filter(|(_, oracle)| oracle.may_fit(subject) && is_wanted(oracle)).find_map(|&form| {
        let (_, oracle) = form;
        if tried.iter().any(|earlier| earlier.behaves_as(oracle)) {
            return None;
        }
        tried.push(oracle);
        Some((form, subject, STAGE.with_borrow_mut(|stage| oracle.search(subject, stage))?))
    })
}
