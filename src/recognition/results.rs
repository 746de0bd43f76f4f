//! What recognition gives. Every report is drawn from these, and the JSON is these as they stand.

use std::collections::BTreeMap;

use plansight_library::Library;
use plansight_model::Name;
use plansight_model::plan::EACH;
use plansight_model::syntax::Definition;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Finished, Reported};

/// What some functions do.
#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Recognition {
    /// Ordered by file and line.
    pub functions: Vec<Function>,
    pub unparsed: Vec<Unread>,
    /// Functions on which plansight itself failed.
    pub crashed: Vec<Unread>,
    pub summary: Summary,
}

/// One function's plans and outline. Lines count from 1.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Function {
    pub file: String,
    pub name: Name,
    pub line: u32,
    pub end_line: u32,
    /// What its own body does, nested plans included.
    pub plans: Vec<FoundPlan>,
    pub outline: Vec<Step>,
    /// How many loops its source has.
    pub loops: usize,
    /// The first line of each loop that has no plan, or only a trivial one.
    pub unexplained_loops: Vec<u32>,
    /// The first line of each part that could not be read.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub skipped_lines: Vec<u32>,
    /// Its board ran out of steps, so plans may be missing.
    pub partial: bool,
    /// Why the plan that was sought is not here, if an explanation was asked for.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub why_not: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trace: Option<String>,
    #[serde(skip)]
    pub(super) chunks_queried: usize,
    #[serde(skip)]
    pub(super) plans_tried: usize,
}

/// A plan that some code carries out.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct FoundPlan {
    pub plan: Name,
    /// The function of the plan's file that it matches: `plan`, or a `variant_*`.
    pub form: Name,
    pub lines: Vec<u32>,
    /// From 0 to 1.
    pub confidence: f64,
    /// The code that plays each of the plan's roles.
    pub roles: BTreeMap<Name, String>,
    /// `check` has a finding in its lines. It is looked for only on request, as that doubles the work.
    pub near_miss: bool,
    /// The plan that this one is a step of, as an index into the function's `plans`.
    pub parent: Option<usize>,
    /// It says how the code runs, and not what it achieves.
    pub trivial: bool,
    /// What the code does, in its own names, which are between backticks.
    pub sentence: String,
}

/// One line of an outline. The steps of a step follow it, one level deeper.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Step {
    pub kind: StepKind,
    pub depth: usize,
    pub line: u32,
    pub end_line: u32,
    /// Code is between backticks.
    pub sentence: String,
    /// The step's plan or, for a call, the callee's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plan: Option<Name>,
    /// The standard function that does the same job.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub libc: Option<Name>,
    /// Why its plan matched or the nearest did not, if an explanation was asked for.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub reasons: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum StepKind {
    Plan,
    /// A call to a function whose plan is known.
    Call,
    /// A loop that no plan explains.
    Loop,
    /// A loop that does much besides the plans that are its steps.
    Mixed,
    /// Other code that no plan explains.
    Chunk,
}

/// A function that has no results.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Unread {
    pub file: String,
    pub name: Name,
    pub line: u32,
    pub cause: String,
}

#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Summary {
    pub functions: usize,
    pub unparsed: usize,
    pub crashed: usize,
    /// Functions with a part that could not be read.
    pub partly_read: usize,
    pub partial: usize,
    /// Plans found, without the trivial.
    pub plans: usize,
    pub loops: usize,
    pub loops_explained: usize,
    pub library_plans: usize,
    pub chunks_queried: usize,
    /// Pairs of a chunk and a plan that retrieval sent to the matcher.
    pub plans_tried: usize,
}

impl FoundPlan {
    pub(super) fn new(finished: Finished, found: &Reported) -> Self {
        let instance = found.instance;
        let plan = &finished.library.plans[instance.form.plan];
        Self {
            plan: plan.name.clone(),
            form: plan.forms[usize::from(instance.form.form)].function.name.clone(),
            lines: finished.function.lines(finished.file, instance.statements.iter().copied()),
            confidence: (f64::from(finished.board.entry(found.id.any()).confidence) * 100.0).round() / 100.0,
            roles: players(&instance.roles),
            near_miss: false,
            parent: found.parent,
            trivial: plan.header.trivial,
            sentence: plan.sentence(instance.form.form, &instance.roles),
        }
    }
}

/// The code that plays each role.
pub fn players(roles: &[(Name, String)]) -> BTreeMap<Name, String> {
    roles.iter().map(|(role, code)| (role.clone(), code.trim_start_matches(EACH).into())).collect()
}

impl Function {
    pub fn loops_explained(&self) -> usize {
        self.loops - self.unexplained_loops.len()
    }

    /// Its plans, without the trivial.
    pub fn telling_plans(&self) -> impl Iterator<Item = &FoundPlan> {
        self.plans.iter().filter(|found| !found.trivial)
    }
}

impl Unread {
    pub(crate) fn new(definition: &Definition, cause: String) -> Self {
        let Definition { file, name, span, .. } = definition;
        Self { file: file.path.display().to_string(), name: name.clone(), line: file.line(span.start), cause }
    }
}

impl Summary {
    pub(super) fn of(recognition: &Recognition, library: &Library) -> Self {
        let total = |count: fn(&Function) -> usize| recognition.functions.iter().map(count).sum();
        Self {
            functions: recognition.functions.len(),
            unparsed: recognition.unparsed.len(),
            crashed: recognition.crashed.len(),
            partly_read: total(|it| usize::from(!it.skipped_lines.is_empty())),
            partial: total(|it| usize::from(it.partial)),
            plans: total(|it| it.telling_plans().count()),
            loops: total(|it| it.loops),
            loops_explained: total(Function::loops_explained),
            library_plans: library.plans.len(),
            chunks_queried: total(|it| it.chunks_queried),
            plans_tried: total(|it| it.plans_tried),
        }
    }
}
