//! What a plan's `bug_*` functions teach: which edit mends each, what gives it away, and how to word it.

use std::mem::Discriminant;

use plansight_interpreter::open::{Ending, Fact, Run};
use plansight_interpreter::run::Fault;
use plansight_interpreter::subject::Scene;
use plansight_model::normal::Function;
use plansight_model::plan::Plan;
use plansight_model::syntax::{Definition, ExprKind, Parsed};

use crate::edits::{self, Edit, Manner, Place};
use crate::lengths;
use crate::suspects::Suspects;
use crate::symptoms::{self, Burden, Effort, Kind, Symptom};
use crate::version::Draft;

/// With fewer runs of a form than this, agreeing with it proves nothing.
const FEWEST_RUNS: usize = 8;

pub(crate) struct Lesson {
    /// An index into the plan's bugs.
    pub bug: usize,
    manner: Manner,
    place: Place,
    operand_of: Option<Discriminant<ExprKind>>,
    symptoms: Vec<Kind>,
    /// The edit only cures a symptom of the bug. That is enough to word a finding, but is no ground for one.
    pub is_loose: bool,
}

impl Lesson {
    /// Whether code is this bug, given an edit that makes it the plan and any symptom that the edit cures.
    pub fn fits(&self, edit: &Edit, symptom: Option<Kind>) -> bool {
        let shows = symptom.map_or(self.is_silent(), |kind| self.symptoms.iter().any(|it| it.is_like(kind)));
        shows && self.is_mended_by(edit)
    }

    pub fn is_mended_by(&self, edit: &Edit) -> bool {
        (self.manner, self.place, self.operand_of) == (edit.manner, edit.place, edit.replaced.and_then(|it| it.1))
    }

    /// Nothing but its results is sure to give the bug away.
    pub fn is_silent(&self) -> bool {
        !self.is_loose
            && self
                .symptoms
                .iter()
                .all(|it| it.burden() == Burden::BetterPlan && it.fault() != Some(Fault::OutOfBounds))
    }
}

fn whole(function: &Function) -> Option<Scene<'_>> {
    Scene::covering(function, *function.body.first()?, *function.body.last()?)
}

fn effects(scene: &Scene, seed: u32) -> Option<Vec<Fact>> {
    let run = Run::new(scene, seed);
    let mut effects = (run.ending == Ending::Done && !run.overflowed).then(|| run.effects())?;
    effects.sort_by(|a, b| a.name.cmp(&b.name));
    Some(effects)
}

fn agrees(function: &Function, form: &Scene, runs: &[(u32, Vec<Fact>)]) -> bool {
    let scene = whole(function).map(|it| it.with_inputs_of(form));
    scene.is_some_and(|scene| runs.iter().all(|(seed, wanted)| effects(&scene, *seed).as_ref() == Some(wanted)))
}

/// A lesson for each edit that makes a bug do what a form of its plan does. Their parameters have the same names, so
/// they draw the same inputs.
pub(crate) fn learn(plan: &Plan, definition: &Definition, parsed: Parsed) -> Vec<Lesson> {
    let Some(bug) = plan.bugs.iter().position(|it| it.function.name == definition.name) else { return Vec::new() };
    let draft = Draft::new(parsed);
    let lengths = lengths::presumed(&draft.function, &definition.file);
    let version = draft.version(&definition.file, &lengths);
    let mut found = symptoms::read(version);
    for scene in version.scenes() {
        found.extend(symptoms::examine(version, &scene, Effort::Confirm).symptoms);
    }
    let Some(scene) = whole(&draft.function) else { return Vec::new() };
    let symptoms: Vec<_> = found.iter().map(|it| it.kind).collect();

    let names = |function: &Function| {
        function.parameters.iter().map(|&var| function.variables[var].name.clone()).collect::<Vec<_>>()
    };
    let forms = plan.forms.iter().filter(|it| names(&it.function) == names(&draft.function)).filter_map(|form| {
        let scene = whole(&form.function)?;
        let runs: Vec<_> = (0..Run::LARGE_SEEDS).filter_map(|seed| Some((seed, effects(&scene, seed)?))).collect();
        (runs.len() >= FEWEST_RUNS && !agrees(&draft.function, &scene, &runs)).then_some((scene, runs))
    });
    let forms: Vec<_> = forms.collect();
    let mends = |edit: &Edit| {
        let edited = edit.apply(version.parsed);
        forms.iter().any(|(form, runs)| agrees(&edited.function, form, runs))
    };
    // A bug with a setting of its own cannot be compared with any form, and is mended by what cures its symptom.
    let cures = |edit: &Edit| {
        let is_meant = |it: &Symptom| {
            it.kind.burden() == Burden::KnownBug && Suspects::of(version, &scene, *it).may_be_cured_by(edit)
        };
        found.iter().any(is_meant)
    };
    let edits = edits::within(version, &[definition.span], None);
    let is_loose = !edits.iter().any(|it| cures(it) || mends(it));
    let suspects: Vec<_> = found.iter().filter(|_| is_loose).map(|it| Suspects::of(version, &scene, *it)).collect();
    let teaches = |edit: &Edit| {
        if is_loose { suspects.iter().any(|it| it.may_be_cured_by(edit)) } else { cures(edit) || mends(edit) }
    };
    let lesson = |Edit { manner, place, replaced, .. }| Lesson {
        is_loose,
        bug,
        manner,
        place,
        operand_of: replaced.and_then(|it| it.1),
        symptoms: symptoms.clone(),
    };
    edits.into_iter().filter(teaches).map(lesson).collect()
}
