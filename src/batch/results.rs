//! What marking gives for one submission. The JSON is these as they stand.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::BatchOptions;
use super::submissions::{self, Submission};
use crate::recognition::excerpt;
use crate::{FailedTest, Location, RepairEdit, RepairPatch, Sources, TestCounts, files};

/// The result of one submission.
#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Marked {
    /// The name of its file or folder.
    pub name: String,
    pub status: Status,
    pub tests: TestCounts,
    pub failures: Vec<FailedTest>,
    /// Why it has no verdicts: the compiler's messages, say.
    pub error: Option<String>,
    pub plans: Vec<String>,
    /// Its plans that are no step of another.
    pub approach: Vec<String>,
    /// Those that are required, and that it does not have.
    pub missing_plans: Vec<String>,
    /// In words that others with the same mistake share.
    pub mistake: Option<String>,
    pub fault: Option<Fault>,
    pub patch: Option<SuggestedPatch>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Status {
    Passed,
    Failed,
    NotCompiled,
    #[default]
    NotRun,
}

/// The most suspicious statement, in its chunk.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Fault {
    pub file: String,
    pub function: String,
    pub line: u32,
    pub code: String,
    pub chunk_lines: Vec<u32>,
    /// What the chunk's plan does, in the code's own names.
    pub sentence: Option<String>,
    /// They may quote tests and the reference.
    pub reasons: Vec<String>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct SuggestedPatch {
    pub edits: Vec<RepairEdit>,
    pub diff: String,
}

impl Marked {
    /// Its files, read again.
    pub fn sources(&self, options: &BatchOptions) -> Sources {
        submissions::read(&Submission {
            name: self.name.clone(),
            path: files::shown(&options.submissions.join(&self.name)),
        })
    }
}

impl Fault {
    pub(super) fn of(location: Location) -> Option<Self> {
        let chunk = location.chunks.into_iter().next()?;
        let statement = chunk.statements.first()?;
        Some(Self {
            file: chunk.file,
            function: chunk.function.into(),
            line: statement.line,
            code: excerpt(&statement.source, statement.span),
            chunk_lines: chunk.lines,
            sentence: chunk.sentence,
            reasons: chunk.reasons,
        })
    }
}

impl From<RepairPatch> for SuggestedPatch {
    fn from(patch: RepairPatch) -> Self {
        Self { diff: String::from_utf8_lossy(&patch.diff).into(), edits: patch.edits }
    }
}
