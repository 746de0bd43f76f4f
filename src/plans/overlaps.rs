//! How plans get in one another's way: duplicates, plans that hide others, and plans that fit nearly anything.

use std::sync::OnceLock;

use plansight_blackboard::Board;
use plansight_drafting::measure::substance;
use plansight_library::Library;
use plansight_model::normal::Function;
use plansight_model::plan::{FormId, PlanId};
use plansight_model::signature::Flow;
use plansight_parser::Project;

use super::relations::builds_on;
use super::{Catalogue, Part};
use crate::recognition::{Recogniser, contained, reported};

/// A plan is held against at most so many others, which bounds the work in a large library.
const MOST_RIVALS: usize = 200;

/// A plan that is reported of the whole of more unrelated plans than this says nothing of its own.
const MOST_ENGULFED: usize = 8;

/// How many other plans a message names.
const NAMED: usize = 3;

pub struct Overlaps<'a> {
    catalogue: &'a Catalogue,
    /// By plan, and made when first needed.
    readings: Vec<OnceLock<Reading>>,
}

/// What is reported of a plan's own `plan` function.
#[derive(Default)]
struct Reading {
    plans: Vec<PlanId>,
    /// Those that account for all of its work.
    wholly: Vec<PlanId>,
}

impl<'a> Overlaps<'a> {
    pub fn new(catalogue: &'a Catalogue) -> Self {
        Self { catalogue, readings: catalogue.library.plans.indices().map(|_| OnceLock::new()).collect() }
    }

    /// What is wrong with a plan's place in the library, as sentences.
    pub fn complaints(&self, id: PlanId) -> Vec<String> {
        let library = &self.catalogue.library;
        let (plan, name) = (&library.plans[id], |id: PlanId| &library.plans.card(id).name);
        let flow = |plan| library.plans.signature(FormId { plan, form: 0 }).flow;
        let forms: Vec<Flow> = library.plans.forms(id).map(|form| library.plans.signature(form).flow).collect();
        // It can match only code that has the traits of one of its forms.
        let mut rivals: Vec<_> =
            library.plans.indices().filter(|&it| it != id && forms.iter().any(|&own| flow(it).contains(own))).collect();
        let details = |plan| library.plans.signature(FormId { plan, form: 0 }).details;
        rivals.sort_by_key(|&it| (flow(it) != flow(id), details(it) != details(id), !builds_on(library, id, it)));
        rivals.truncate(MOST_RIVALS);

        let mut complaints = Vec::new();
        let is_related = |other| builds_on(library, id, other) || builds_on(library, other, id);
        let is_twin = |&other: &PlanId| {
            flow(other) == flow(id) && !is_related(other) && self.engulfs(id, other) && self.engulfs(other, id)
        };
        let (twins, others): (Vec<_>, Vec<_>) = rivals.into_iter().partition(is_twin);
        complaints.extend(twins.iter().take(NAMED).map(|&twin| {
            format!(
                "duplicates `{}`: each matches all of the other's `plan`; remove one, or make it a variant",
                name(twin)
            )
        }));
        let is_hidden = |&&other: &&PlanId| {
            let reading = self.reading(other);
            reading.plans.contains(&id)
                && !reading.plans.contains(&other)
                && !self.read(other, &self.catalogue.only(other)).plans.is_empty()
        };
        complaints.extend(others.iter().filter(is_hidden).take(NAMED).map(|&other| {
            format!("shadows `{0}`: it is reported of that plan's own code, and `{0}` is not; narrow it, or mend `specialises`", name(other))
        }));
        if plan.header.trivial {
            return complaints;
        }
        const WAY_OUT: &str = "narrow it, or mark it `trivial = true`";
        let forms = library
            .plans
            .forms(id)
            .filter(|it| !plan.is_exception(it.form))
            .map(|it| &plan.forms[usize::from(it.form)]);
        for form in forms.filter(|it| substance(&plan.header, &it.values) == 0) {
            complaints.push(format!(
                "is too general: `{}` asks for no particular store, operator or call; {WAY_OUT}",
                form.function.name
            ));
        }
        let engulfed: Vec<_> =
            others.into_iter().filter(|&it| !is_related(it) && self.reading(it).wholly.contains(&id)).collect();
        if engulfed.len() > MOST_ENGULFED {
            let some: Vec<_> = engulfed.iter().take(NAMED).map(|&it| format!("`{}`", name(it))).collect();
            complaints.push(format!(
                "is too general: it matches all of {} unrelated plans, such as {}; {WAY_OUT}",
                engulfed.len(),
                some.join(", ")
            ));
        }
        complaints
    }

    /// With no other plan in the way, one accounts for all of another's `plan`.
    fn engulfs(&self, plan: PlanId, other: PlanId) -> bool {
        !self.read(other, &self.catalogue.only(plan)).wholly.is_empty()
    }

    fn reading(&self, plan: PlanId) -> &Reading {
        self.readings[plan.index()].get_or_init(|| self.read(plan, &self.catalogue.library))
    }

    fn read(&self, plan: PlanId, library: &Library) -> Reading {
        let files = self.catalogue.files(&self.catalogue.library.plans.card(plan).name);
        let reading = files.iter().rev().find_map(|entry| {
            let project = Project::isolated(entry.file().source.clone());
            let definition = project.definitions(0).into_iter().find(|it| Part::of(&it.name) == Part::Plan)?;
            contained(|| Reading::of(&Recogniser::new(&project, library).board(&definition).0, library)).ok()
        });
        reading.unwrap_or_default()
    }
}

impl Reading {
    fn of(board: &Board, library: &Library) -> Self {
        let Some((_, function)) = board.first::<Function>() else { return Self::default() };
        let has_loop = function.statements.indices().any(|it| function.is_loop(it));
        // What a plan does around its loops only sets them up.
        let counts =
            |&id: &_| function.is_work(id) && (!has_loop || function.ancestors(id).any(|it| function.is_loop(it)));
        let work: Vec<_> = function.statements.indices().filter(counts).collect();
        let found = reported(board, library);
        let wholly = found.iter().filter(|found| work.iter().all(|&it| found.has(it)));
        Self { wholly: wholly.map(|it| it.plan()).collect(), plans: found.iter().map(|it| it.plan()).collect() }
    }
}
