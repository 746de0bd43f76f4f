//! Looks for the edit that cures a symptom, and weighs the evidence for it.

use std::cell::Cell;
use std::cmp::Reverse;

use plansight_blackboard::Board;
use plansight_interpreter::subject::Scene;
use plansight_model::near_miss::{NearMiss, Witness};
use plansight_model::normal::StmtKind;
use plansight_model::source::Span;
use plansight_model::syntax::Definition;

use crate::edits::{self, Edit, Manner, Place};
use crate::standing::{Found, Tier};
use crate::symptoms::{self, Effort, Kind, Symptom};
use crate::version::{Draft, Version, hull, scene_at};
use crate::{Critic, witness};

/// The work that one function may take, in statements of edited versions, and how much more for each of its own.
const WORK: usize = 60_000;
const WORK_PER_STATEMENT: usize = 100;
/// Finding the plans of a version is about this many times the work of making it.
const WORK_TO_RECOGNISE: usize = 4;
/// So many edits that cure a symptom are compared.
const MOST_CURES: usize = 12;
/// Around a statement outside any loop, so many on each side may be edited.
const NEIGHBOURS: usize = 3;

/// One function under examination.
pub(crate) struct Case<'a, 'c> {
    pub critic: &'a Critic<'c>,
    pub board: &'a Board,
    definition: &'a Definition,
    pub version: Version<'a>,
    /// The plans of the code as it was written.
    pub found: Vec<Found>,
    waste: Vec<Symptom>,
    work_left: Cell<usize>,
}

/// A piece of the function, with the symptoms that running it showed.
pub(crate) struct Piece<'a> {
    pub scene: Scene<'a>,
    pub span: Span,
    symptoms: Vec<Symptom>,
}

/// An edit that makes a plan of the code.
pub(crate) struct Cure<'e> {
    pub edit: &'e Edit,
    pub draft: Draft,
    pub plan: Found,
    /// The comment of the bug that it mends.
    pub bug: Option<&'e str>,
}

impl<'a, 'c> Case<'a, 'c> {
    pub fn new(critic: &'a Critic<'c>, board: &'a Board, definition: &'a Definition, version: Version<'a>) -> Self {
        let work_left = Cell::new(WORK + WORK_PER_STATEMENT * version.function.statements.len());
        Self {
            critic,
            board,
            definition,
            version,
            found: Found::all(board, critic.plans),
            waste: symptoms::waste(version),
            work_left,
        }
    }

    /// At most one for each piece.
    pub fn near_misses(&self) -> Vec<NearMiss> {
        let mut misses: Vec<NearMiss> = Vec::new();
        let mut pieces: Vec<_> = self.version.scenes().into_iter().filter_map(|scene| self.piece(scene)).collect();
        let scenes = pieces.len();
        for symptom in &self.waste {
            if pieces.iter().all(|it| !it.span.contains(symptom.at)) {
                pieces.extend(self.neighbourhood(symptom).and_then(|scene| self.piece(scene)));
            }
        }
        for (index, piece) in pieces.iter().enumerate() {
            if misses.iter().any(|it| piece.span.contains(it.at)) {
                continue;
            }
            let is_about = |it: &&Symptom| piece.span.contains(it.at) || it.kind.variable().is_some() && index < scenes;
            let mut symptoms: Vec<_> =
                piece.symptoms.iter().chain(self.waste.iter().filter(is_about)).copied().collect();
            symptoms.sort_by_key(|it| !it.kind.is_sure());
            let miss = symptoms
                .iter()
                .find_map(|&it| self.cure(piece, it))
                .or_else(|| self.resemblance(piece).filter(|_| index < scenes));
            misses.extend(miss.filter(|new| misses.iter().all(|it| it.at != new.at)));
        }
        misses
    }

    fn piece(&self, scene: Scene<'a>) -> Option<Piece<'a>> {
        let symptoms = symptoms::examine(self.version, &scene, Effort::Accuse).symptoms;
        Some(Piece { span: hull(self.version.function, scene.statements())?, scene, symptoms })
    }

    /// The simple statements around one that is in no loop.
    fn neighbourhood(&self, symptom: &Symptom) -> Option<Scene<'a>> {
        let function = self.version.function;
        let id = function.statements.position(|it| it.span.contains(symptom.at)).filter(|_| self.spend(1))?;
        let is_simple = |it: &usize| {
            let statement = function.statements.raw.get(*it).filter(|it| it.parent == function.statements[id].parent);
            statement.is_some_and(|it| matches!(it.kind, StmtKind::Assign { .. } | StmtKind::Return(_)))
        };
        let first = (0..id.index()).rev().take(NEIGHBOURS).take_while(is_simple).last().unwrap_or(id.index());
        let last = (id.index() + 1..).take(NEIGHBOURS).take_while(is_simple).last().unwrap_or(id.index());
        Some(Scene::covering(function, first.into(), last.into())?.presuming(self.version.lengths))
    }

    /// Takes the work of so many versions from what is left, if there is enough.
    pub fn spend(&self, versions: usize) -> bool {
        let left = self.work_left.get().checked_sub(versions * self.version.function.statements.len());
        left.inspect(|&left| self.work_left.set(left)).is_some()
    }

    /// The edits of a piece, and of the assignments that set it up.
    pub fn edits(&self, piece: &Piece, symptom: Option<Symptom>) -> Vec<Edit> {
        let statements = &self.version.function.statements;
        let setup =
            piece.scene.setup().filter(|&it| !statements[it].inlined && statements[it].kind.blocks().next().is_none());
        let spans: Vec<_> = setup.map(|it| statements[it].span).chain([piece.span]).collect();
        let mut edits = edits::within(self.version, &spans, symptom.and_then(|it| it.kind.variable()));
        if let Some(symptom) = symptom {
            edits.retain(|edit| may_cure(edit, symptom));
            edits.sort_by_key(|edit| (edit.manner >= Manner::Variable, !symptom.at.contains(edit.at)));
        }
        edits
    }

    fn cure(&self, piece: &Piece, symptom: Symptom) -> Option<NearMiss> {
        let edits = self.edits(piece, Some(symptom));
        let cured = edits.iter().take_while(|_| self.spend(1)).filter_map(|edit| {
            let draft = edit.apply(self.version.parsed);
            self.symptoms_left(piece, &draft, Some(symptom)).map(|left| (edit, draft, left))
        });
        let mut cures: Vec<_> = (cured.take(MOST_CURES))
            .filter_map(|(edit, draft, left)| Some((self.as_plan(piece, edit, draft, Some(symptom))?, left)))
            .collect();
        cures.sort_by_key(|(cure, left)| (*left, cure.bug.is_none(), Reverse(cure.plan.standing)));
        cures.into_iter().find_map(|(cure, _)| {
            let witness =
                self.generated_witness(&cure).or_else(|| self.drawn_witness(piece, &cure, symptom.kind.is_sure()))?;
            Some(self.near_miss(cure, symptom.kind.sentence(self.version), witness))
        })
    }

    /// How many symptoms an edited version has. `None` if it has a new one, or still has the one to be cured.
    pub fn symptoms_left(&self, piece: &Piece, draft: &Draft, cured: Option<Symptom>) -> Option<usize> {
        let edited = draft.version(self.version.file, self.version.lengths);
        let is_allowed = |it: &Symptom| {
            Some(*it) != cured && (self.waste.contains(it) || piece.symptoms.contains(it) && !it.kind.is_sure())
        };
        let waste = symptoms::waste(edited);
        if !waste.iter().all(is_allowed) {
            return None;
        }
        let scene = scene_at(&draft.function, piece.span)?.with_inputs_of(&piece.scene);
        let examination = symptoms::examine(edited, &scene, Effort::Acquit);
        // A statement that no longer runs has no symptoms either.
        let mut accused = piece.symptoms.iter().filter(|it| it.kind.is_sure());
        (examination.symptoms.iter().all(is_allowed) && accused.all(|it| examination.acquits(it.at)))
            .then_some(waste.len() + examination.symptoms.len())
    }

    /// The plan that an edit makes of the code, if the evidence is enough.
    pub fn as_plan<'e>(&self, piece: &Piece, edit: &'e Edit, draft: Draft, symptom: Option<Symptom>) -> Option<Cure<'e>>
    where
        'a: 'e,
    {
        let is_here = |it: &Found| {
            it.covers(edit.at) || it.extent.contains(edit.at) && symptom.is_some_and(|symptom| it.covers(symptom.at))
        };
        let is_sure = symptom.is_some_and(|it| it.kind.is_sure());
        let after = self.spend(WORK_TO_RECOGNISE).then(|| self.critic.recognise(self.definition, &draft.parsed))?;
        let plans = after.into_iter().filter(|it| {
            is_here(it)
                || it.loops.iter().any(|&header| piece.span.contains(header)) && (is_sure || edit.place == Place::Start)
        });
        let judged = plans.filter_map(|plan| {
            let id = plan.instance.form.plan;
            let lesson = self.critic.lessons(id).iter().find(|it| it.fits(edit, symptom.map(|it| it.kind)));
            let bug = lesson.map(|it| self.critic.plans[id].bugs[it.bug].comment.as_str());
            let shares_code = |it: &&Found| {
                if plan.loops.is_empty() {
                    it.loops.is_empty() && is_here(it)
                } else {
                    it.loops.first() == plan.loops.first()
                        && (is_here(it) || !is_here(&plan) || it.standing.tier == Tier::Particular)
                }
            };
            let improves = plan.standing.tier > Tier::Trivial
                && plan.standing.is_exact
                && self.found.iter().filter(shares_code).all(|it| plan.improves_on(it));
            let is_enough = match symptom.map(|it| it.kind) {
                _ if is_sure => true,
                Some(Kind::Skips | Kind::Truncates | Kind::CarriesOver(_)) => bug.is_some(),
                Some(_) => bug.is_some() || improves,
                None => bug.is_some() && improves,
            };
            is_enough.then_some((plan, bug))
        });
        let (plan, bug) = judged.max_by_key(|(plan, bug)| (bug.is_some(), is_here(plan), plan.standing))?;
        Some(Cure { edit, draft, plan, bug })
    }

    pub fn drawn_witness(&self, piece: &Piece, cure: &Cure, prefers_fault: bool) -> Option<Witness> {
        [piece.span.join(cure.plan.extent), piece.span].into_iter().find_map(|span| {
            let written = scene_at(self.version.function, span)?.with_inputs_of(&piece.scene);
            let edited = scene_at(&cure.draft.function, span)?.with_inputs_of(&piece.scene);
            witness::drawn(self.version, &written, &edited, prefers_fault)
        })
    }

    pub fn near_miss(&self, cure: Cure, message: String, witness: Witness) -> NearMiss {
        let Cure { edit, plan: Found { instance, extent, .. }, bug, .. } = cure;
        NearMiss {
            form: instance.form,
            name: instance.name,
            roles: instance.roles,
            extent,
            at: edit.at,
            message: bug.map_or(message, str::to_owned),
            difference: edit.difference(self.version),
            witness,
            edit: edit.patches.clone(),
        }
    }
}

/// Whether an edit is of a kind that can cure a symptom honestly, and not just hide it.
fn may_cure(edit: &Edit, symptom: Symptom) -> bool {
    let is_here = symptom.at.contains(edit.at);
    let is_bound = matches!(edit.manner, Manner::Strictness(_) | Manner::Constant(..) | Manner::Shift(_));
    match (symptom.kind, edit.manner) {
        (Kind::Truncates, manner) => manner == Manner::Fraction && is_here,
        (Kind::CarriesOver(var), manner) => manner == Manner::Reset && edit.variable == Some(var),
        (_, Manner::Fraction | Manner::FirstElement) => false,
        (Kind::Unused(var) | Kind::Constant(var), manner) => {
            edit.variable == Some(var)
                || is_here && manner >= Manner::Variable && !is_bound
                || manner == Manner::Reorder
        }
        (Kind::Skips, _) => is_bound && edit.place != Place::Work,
        (Kind::SelfCancels | Kind::Repeats, manner) => manner == Manner::Variable,
        (Kind::Oversteps, Manner::Shift(_)) => edit.place == Place::Start,
        _ => true,
    }
}
