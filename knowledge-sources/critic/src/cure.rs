//! Looks for the edit that cures a symptom, and weighs the evidence for it.

use std::cmp::Reverse;

use plansight_interpreter::open::{Ending, Run};
use plansight_interpreter::run::Fault;
use plansight_model::near_miss::{NearMiss, Witness};
use plansight_model::shape::{Condition, Property};

use crate::case::{Case, Piece};
use crate::edits::{Edit, Manner, Place};
use crate::standing::{Found, Tier};
use crate::symptoms::{self, Burden, Effort, Kind, Symptom};
use crate::version::{Draft, scene_at};
use crate::witness;

/// Finding the plans of a version is about this many times the work of making it.
const WORK_TO_RECOGNISE: usize = 4;
/// So many edits that cure a symptom are compared.
const MOST_CURES: usize = 12;

/// An edit that makes a plan of the code.
pub(crate) struct Cure<'e> {
    pub edit: &'e Edit,
    pub draft: Draft,
    pub plan: Found,
    /// The comment of the bug that it mends.
    pub bug: Option<&'e str>,
}

impl<'a> Case<'a, '_> {
    pub fn cure(&self, piece: &Piece, symptom: Symptom) -> Option<NearMiss> {
        let edits = self.edits(piece, Some(symptom));
        let cured = edits.iter().take_while(|_| self.spend(1)).filter_map(|edit| {
            let draft = edit.apply(self.version.parsed);
            self.symptoms_left(piece, &draft, Some(symptom)).map(|left| (edit, draft, left))
        });
        let mut cures: Vec<_> = (cured.take(MOST_CURES))
            .filter_map(|(edit, draft, left)| {
                let burden = self.burden(piece, edit, symptom, &left);
                Some((self.as_plan(piece, edit, draft, symptom.kind, burden)?, left.len()))
            })
            .collect();
        if !cures.is_empty() && !self.evident.contains(&symptom) {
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
            Burden::BetterPlan if self.evident.iter().chain(&piece.examination.symptoms).any(is_cured_too) => {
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
        let is_old = |it: &Symptom| self.evident.contains(it) || piece.examination.symptoms.contains(it);
        // These may be the fault of the inputs, and code that was stuck could not show them.
        let is_slight = |it: &Symptom| matches!(it.kind, Kind::MayFault(_) | Kind::Idle);
        let is_sure = cured.is_some_and(|it| it.kind.burden() <= Burden::TellingPlan);
        let read = symptoms::read(edited);
        // Right code has the less sure symptoms now and then, and a fault can hide them.
        let is_excused = |it: &Symptom| is_old(it) || is_sure && it.kind.burden() > Burden::TellingPlan;
        if read.iter().any(|it| is_cured(it) || !is_excused(it)) {
            return None;
        }
        let examination = symptoms::examine(edited, &scene, Effort::Acquit);
        let runs = cured.is_none_or(|it| self.evident.contains(&it) || examination.has_tested(it));
        let is_healthy =
            examination.symptoms.iter().all(|it| !is_cured(it) && (is_old(it) || cured.is_some() && is_slight(it)));
        (runs && is_healthy).then(|| [read, examination.symptoms].concat())
    }

    /// The plan that an edit makes of the code, if the evidence is enough.
    fn as_plan<'e>(&self, piece: &Piece, edit: &'e Edit, draft: Draft, kind: Kind, burden: Burden) -> Option<Cure<'e>>
    where
        'a: 'e,
    {
        let is_here = |it: &Found| it.covers(edit.at);
        let is_around =
            |it: &Found| it.loops.iter().any(|&header| piece.span.contains(header)) || it.extent.contains(edit.at);
        let after = self.spend(WORK_TO_RECOGNISE).then(|| self.critic.recognise(self.definition, &draft.parsed))?;
        let plans = after
            .iter()
            .filter(|it| is_here(it) || is_around(it) && (burden <= Burden::TellingPlan || edit.place == Place::Start));
        let judged = plans.filter_map(|plan| {
            let id = plan.instance.form.plan;
            let lesson =
                self.critic.lessons(id).iter().filter(|it| it.fits(edit, Some(kind))).min_by_key(|it| it.is_loose);
            let is_known = lesson.is_some_and(|it| !it.is_loose);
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
                Burden::TellingPlan if matches!(kind, Kind::Repeats(_)) => {
                    plan.standing.tier > Tier::Trivial
                        && !self.found.iter().filter(is_rival).any(|it| it.instance.form == plan.instance.form)
                }
                Burden::TellingPlan => plan.standing.tier > Tier::Trivial,
                Burden::BetterPlan if matches!(kind, Kind::Unused(_)) => {
                    improves && plan.standing.tier >= Tier::Particular
                }
                Burden::BetterPlan if kind.fault().is_some() => {
                    improves || is_known || plan.standing.tier == Tier::Distinctive && edit.manner == Manner::Variable
                }
                Burden::BetterPlan => improves,
                Burden::KnownBug => is_known,
            };
            (is_enough && (is_known || self.is_seconded(edit, plan.extent.join(piece.span)))).then_some((plan, bug))
        });
        // A general plan's bug is no reason to prefer it to a special case of it.
        let judged: Vec<_> = judged.collect();
        let specials = |it: &Found| &self.critic.plans[it.instance.form.plan].header.specialises;
        let is_most_special = |it: &Found| judged.iter().all(|other| !specials(other.0).contains(&it.instance.name));
        let rank = |(plan, bug): &&(&Found, Option<&str>)| {
            (is_most_special(plan), bug.is_some(), is_here(plan), plan.standing)
        };
        let &(plan, bug) = judged.iter().max_by_key(rank)?;
        Some(Cure { edit, draft, plan: plan.clone(), bug })
    }

    /// An input that shows the fault. A plan that cannot take just any gives its own: a search needs it sorted.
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
