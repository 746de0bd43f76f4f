//! What checking gives. The JSON is these as they stand.

use std::collections::BTreeMap;
use std::sync::Arc;

use plansight_library::Library;
use plansight_model::Name;
use plansight_model::near_miss::{NearMiss, Witness};
use plansight_model::source::{SourceFile, Span};
use plansight_model::syntax::Definition;
use plansight_rewrite::Edit;
use schemars::JsonSchema;
use serde::Serialize;

use crate::recognition::{Function, Recognition, Unread, players};

/// The near misses of some functions.
#[derive(Debug, Default, Serialize, JsonSchema)]
pub struct Check {
    /// Ordered by file and line.
    pub findings: Vec<Finding>,
    pub unparsed: Vec<Unread>,
    /// Functions on which plansight itself failed.
    pub crashed: Vec<Unread>,
    pub summary: CheckSummary,
}

#[derive(Debug, Default, Serialize, JsonSchema)]
pub struct CheckSummary {
    pub functions: usize,
    /// Findings that a comment silences.
    pub suppressed: usize,
    /// Findings that are left out because the revision of `--since` had them too.
    pub older: usize,
}

/// Code that is a plan but for a small edit.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Finding {
    pub file: String,
    pub line: u32,
    pub function: Name,
    pub plan: Name,
    /// The function of the plan's file that the edited code matches: `plan`, or a `variant_*`.
    pub form: Name,
    /// The code that plays each of the plan's roles.
    pub roles: BTreeMap<Name, String>,
    /// What the code does once it is edited, in its own names.
    pub sentence: String,
    /// What is wrong.
    pub message: String,
    /// How the text differs from the plan.
    pub difference: String,
    /// An input that shows the fault. Empty where the code takes none.
    pub counterexample: String,
    /// What the code does on that input.
    pub happens: String,
    /// What the edited code does.
    pub should: String,
    /// In order, and apart from one another.
    pub edit: Vec<Replacement>,
    #[serde(skip)]
    pub(crate) source: Arc<SourceFile>,
    #[serde(skip)]
    pub(crate) at: Span,
    /// The code that carries the plan out.
    #[serde(skip)]
    pub(crate) extent: Span,
}

/// New text for the bytes of the file from `start` up to `end`.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Replacement {
    pub line: u32,
    pub start: u32,
    pub end: u32,
    pub text: String,
}

impl Replacement {
    pub(crate) fn span(&self) -> Span {
        Span { start: self.start, end: self.end }
    }
}

impl Check {
    /// Marks the plans that have a finding in their lines, and says what it is under the innermost step that has it.
    pub(crate) fn mark(&self, recognition: &mut Recognition) {
        for finding in &self.findings {
            let is_around =
                |it: &&mut Function| it.file == finding.file && (it.line..=it.end_line).contains(&finding.line);
            let Some(function) = recognition.functions.iter_mut().find(is_around) else { continue };
            function.plans.iter_mut().for_each(|plan| plan.near_miss |= plan.lines.contains(&finding.line));
            if let Some(step) = function.outline.iter_mut().rfind(|it| (it.line..=it.end_line).contains(&finding.line))
            {
                step.reasons
                    .push(format!("near miss of {} at line {}: {}", finding.plan, finding.line, finding.message));
            }
        }
    }
}

impl Finding {
    /// The text that differs from the plan, with all that the edit changes.
    pub(crate) fn touched(&self) -> Span {
        self.edit.iter().map(Replacement::span).fold(self.at, Span::join)
    }

    pub(crate) fn edits(&self) -> Vec<Edit<Vec<u8>>> {
        self.edit.iter().map(|it| Edit { span: it.span(), text: it.text.clone().into() }).collect()
    }

    pub(super) fn new(definition: &Definition, miss: NearMiss, library: &Library) -> Self {
        let (file, Witness { input, happens, should }) = (&definition.file, miss.witness);
        let replacement = |Span { start, end }, text| Replacement { line: file.line(start), start, end, text };
        Self {
            file: file.path.display().to_string(),
            line: file.line(miss.at.start),
            function: definition.name.clone(),
            sentence: library.plans[miss.form.plan].sentence(miss.form.form, &miss.roles),
            plan: miss.name,
            form: library.plans[miss.form.plan].forms[usize::from(miss.form.form)].function.name.clone(),
            roles: players(&miss.roles),
            message: miss.message,
            difference: miss.difference,
            counterexample: input,
            happens,
            should,
            edit: miss.edit.into_iter().map(|patch| replacement(patch.span, patch.text)).collect(),
            source: file.clone(),
            at: miss.at,
            extent: miss.extent,
        }
    }
}
