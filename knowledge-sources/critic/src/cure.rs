//! Looks for the edit that cures a symptom, and weighs the evidence for it.

use std::cell::Cell;
use std::cmp::Reverse;

use plansight_blackboard::Board;
use plansight_interpreter::open::{Ending, Run};
use plansight_interpreter::run::Fault;
use plansight_interpreter::subject::Scene;
use plansight_model::near_miss::{NearMiss, Witness};
use plansight_model::normal::StmtKind;
use plansight_model::shape::{Condition, Property};
use plansight_model::source::Span;
use plansight_model::syntax::Definition;

use crate::edits::{self, Edit, Manner, Place};
use crate::standing::{Found, Tier};
use crate::suspects::Suspects;
use crate::symptoms::{self, Burden, Effort, Examination, Kind, Symptom};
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
    read: Vec<Symptom>,
    work_left: Cell<usize>,
}

/// A piece of the function, with the symptoms that running it showed.
pub(crate) struct Piece<'a> {
    pub scene: Scene<'a>,
    pub span: Span,
    examination: Examination,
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
            read: symptoms::read(version),
            work_left,
        }
    }

    /// At most one for each piece.
    pub fn near_misses(&self) -> Vec<NearMiss> {
        let mut misses: Vec<NearMiss> = Vec::new();
        let mut pieces: Vec<_> = self.version.scenes().into_iter().filter_map(|scene| self.piece(scene)).collect();
        let scenes = pieces.len();
        for symptom in &self.read {
            if pieces.iter().all(|it| !it.span.contains(symptom.at)) {
                pieces.extend(self.neighbourhood(symptom).and_then(|scene| self.piece(scene)));
            }
        }
        for (index, piece) in pieces.iter().enumerate() {
            if misses.iter().any(|it| piece.span.contains(it.at)) {
                continue;
            }
            let is_about = |it: &&Symptom| {
                piece.span.contains(it.at) || matches!(it.kind, Kind::Unused(_) | Kind::Constant(_)) && index < scenes
            };
            let mut symptoms: Vec<_> = piece
                .examination
                .symptoms
                .iter()
                .filter(|_| index < scenes)
                .chain(self.read.iter().filter(is_about))
                .copied()
                .collect();
            symptoms.sort_by_key(|it| it.kind.burden());
            let miss = symptoms
                .iter()
                .find_map(|&it| self.cure(piece, it))
                .or_else(|| self.resemblance(piece).filter(|_| index < scenes));
            misses.extend(miss.filter(|new| misses.iter().all(|it| it.at != new.at)));
        }
        misses
    }

    fn piece(&self, scene: Scene<'a>) -> Option<Piece<'a>> {
        let examination = symptoms::examine(self.version, &scene, Effort::Accuse);
        Some(Piece { span: hull(self.version.function, scene.statements())?, scene, examination })
    }

    /// The simple statements around one that is in no loop.
    fn neighbourhood(&self, symptom: &Symptom) -> Option<Scene<'a>> {
        let function = self.version.function;
        let id = self.spend(1).then(|| function.statements.position(|it| it.span.contains(symptom.at)))??;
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
        if !self.spend(1) {
            return Vec::new();
        }
        let statements = &self.version.function.statements;
        let setup =
            piece.scene.setup().filter(|&it| !statements[it].inlined && statements[it].kind.blocks().next().is_none());
        let spans: Vec<_> = setup.map(|it| statements[it].span).chain([piece.span]).collect();
        let mut edits = edits::within(self.version, &spans, symptom.and_then(|it| it.kind.variable()));
        if let Some(symptom) = symptom {
            let suspects = Suspects::of(self.version, &piece.scene, symptom);
            edits.retain(|edit| suspects.may_be_cured_by(edit));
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
            .filter_map(|(edit, draft, left)| {
                let burden = self.burden(piece, edit, symptom, &left);
                Some((self.as_plan(piece, edit, draft, Some(symptom), burden)?, left.len()))
            })
            .collect();
        if !cures.is_empty() && !self.read.contains(&symptom) {
            // More runs may acquit it, or show that it only sometimes goes wrong.
            let confirmed = symptoms::examine(self.version, &piece.scene, Effort::Confirm).symptoms;
            let confirmed = confirmed.into_iter().find(|it| it.at == symptom.at && it.kind.is_like(symptom.kind))?;
            if confirmed.kind.burden() > symptom.kind.burden() {
                return self.cure(piece, confirmed);
            }
        }
        cures.sort_by_key(|(cure, left)| (*left, cure.bug.is_none(), Reverse(cure.plan.standing)));
        cures.into_iter().find_map(|(cure, _)| {
            let witness = self.witness(piece, &cure, symptom.kind.fault())?;
            Some(self.near_miss(cure, symptom.kind.sentence(self.version), witness))
        })
    }

    fn burden(&self, piece: &Piece, edit: &Edit, symptom: Symptom, left: &[Symptom]) -> Burden {
        let is_cured_too = |it: &Symptom| {
            !left.contains(it) && it.kind.variable().is_some() && it.kind.variable() != symptom.kind.variable()
        };
        match symptom.kind.burden() {
            // Any bound can be drawn in until nothing is out of it.
            _ if matches!(edit.manner, Manner::Shift(_) | Manner::Reorder)
                && symptom.kind.fault() == Some(Fault::OutOfBounds) =>
            {
                Burden::BetterPlan
            }
            // One edit does not cure the troubles of two variables by chance.
            Burden::BetterPlan if self.read.iter().chain(&piece.examination.symptoms).any(is_cured_too) => {
                Burden::TellingPlan
            }
            burden => burden,
        }
    }

    /// The symptoms that an edited version has. `None` if it has a new one, or still has the one to be cured.
    pub fn symptoms_left(&self, piece: &Piece, draft: &Draft, cured: Option<Symptom>) -> Option<Vec<Symptom>> {
        let scene = scene_at(&draft.function, piece.span)?.with_inputs_of(&piece.scene);
        let faults = cured.is_some_and(|it| it.kind.fault().is_some());
        if let Some(run) = piece.examination.bad_seed.filter(|_| faults).map(|seed| Run::new(&scene, seed))
            && (run.stray().is_some() || matches!(run.ending, Ending::Halted(halt) if halt.fault.is_error()))
        {
            return None;
        }
        let edited = draft.version(self.version.file, self.version.lengths);
        let is_cured = |it: &Symptom| cured.is_some_and(|cured| cured.at == it.at && cured.kind.is_like(it.kind));
        let is_old = |it: &Symptom| self.read.contains(it) || piece.examination.symptoms.contains(it);
        // These may be the fault of the inputs, and code that was stuck could not show them.
        let is_slight = |it: &Symptom| matches!(it.kind, Kind::MayFault(_) | Kind::Idle);
        let is_sure = cured.is_some_and(|it| it.kind.burden() <= Burden::TellingPlan);
        let read = symptoms::read(edited);
        if read.iter().any(|it| is_cured(it) || !is_old(it) && !(is_sure && it.kind.burden() > Burden::TellingPlan)) {
            return None;
        }
        let examination = symptoms::examine(edited, &scene, Effort::Acquit);
        let runs = cured.is_none_or(|it| self.read.contains(&it) || examination.has_tested(it));
        let is_healthy =
            examination.symptoms.iter().all(|it| !is_cured(it) && (is_old(it) || cured.is_some() && is_slight(it)));
        (runs && is_healthy).then(|| [read, examination.symptoms].concat())
    }

    /// The plan that an edit makes of the code, if the evidence is enough.
    fn as_plan<'e>(
        &self,
        piece: &Piece,
        edit: &'e Edit,
        draft: Draft,
        symptom: Option<Symptom>,
        burden: Burden,
    ) -> Option<Cure<'e>>
    where
        'a: 'e,
    {
        let kind = symptom.map(|it| it.kind);
        let is_here = |it: &Found| it.covers(edit.at);
        let is_around =
            |it: &Found| it.loops.iter().any(|&header| piece.span.contains(header)) || it.extent.contains(edit.at);
        let after = self.spend(WORK_TO_RECOGNISE).then(|| self.critic.recognise(self.definition, &draft.parsed))?;
        let plans = after
            .iter()
            .filter(|it| is_here(it) || is_around(it) && (burden <= Burden::TellingPlan || edit.place == Place::Start));
        let judged = plans.filter_map(|plan| {
            let id = plan.instance.form.plan;
            let lesson = self.critic.lessons(id).iter().find(|it| it.fits(edit, symptom.map(|it| it.kind)));
            let bug = lesson.map(|it| self.critic.plans[id].bugs[it.bug].comment.as_str());
            let is_rival = |it: &&Found| it.loops.first() == plan.loops.first() && (is_here(it) || is_around(it));
            // Other plans that are fused in the loop are no rivals, so long as they are still there.
            let is_apart = |it: &&Found| {
                it.instance.form.plan != id
                    && !is_here(it)
                    && is_here(plan)
                    && after.iter().any(|other| other.instance.form == it.instance.form)
            };
            let mut rivals = self.found.iter().filter(is_rival).filter(|it| !is_apart(it));
            let improves =
                plan.standing.tier > Tier::Trivial && plan.standing.is_exact && rivals.all(|it| plan.improves_on(it));
            let is_enough = match burden {
                Burden::AnyPlan => true,
                Burden::TellingPlan if matches!(kind, Some(Kind::Repeats(_))) => {
                    plan.standing.tier > Tier::Trivial
                        && !self.found.iter().filter(is_rival).any(|it| it.instance.form == plan.instance.form)
                }
                Burden::TellingPlan => plan.standing.tier > Tier::Trivial,
                Burden::BetterPlan if matches!(kind, Some(Kind::Unused(_))) => {
                    improves && plan.standing.tier >= Tier::Particular
                }
                Burden::BetterPlan if kind.and_then(Kind::fault).is_some() => {
                    improves
                        || bug.is_some()
                        || plan.standing.tier == Tier::Distinctive && edit.manner == Manner::Variable
                }
                Burden::BetterPlan => improves,
                Burden::KnownBug => bug.is_some(),
            };
            is_enough.then_some((plan, bug))
        });
        let (plan, bug) = judged.max_by_key(|(plan, bug)| (bug.is_some(), is_here(plan), plan.standing))?;
        Some(Cure { edit, draft, plan: plan.clone(), bug })
    }

    /// An input that shows the fault. A plan whose inputs cannot be just any gives its own: a search needs a sorted array.
    fn witness(&self, piece: &Piece, cure: &Cure, fault: Option<Fault>) -> Option<Witness> {
        let form = cure.plan.instance.form;
        let is_choosy = self.critic.plans[form.plan].header.requires.iter().any(
            |it| matches!(Condition::parse(it), Ok(Condition::Has(_, property, _)) if property != Property::Distinct),
        );
        if let Some(oracle) = self.critic.oracle(form).filter(|_| is_choosy)
            && let Some(witness) = witness::generated(self.version, &cure.draft.function, cure.plan.extent, oracle)
        {
            return witness;
        }
        [piece.span.join(cure.plan.extent), piece.span].into_iter().find_map(|span| {
            let written = scene_at(self.version.function, span)?.with_inputs_of(&piece.scene);
            let edited = scene_at(&cure.draft.function, span)?.with_inputs_of(&piece.scene);
            witness::drawn(self.version, &written, &edited, fault)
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
