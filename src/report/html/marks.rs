//! What is drawn over source text: named brackets in the margin, and heat. `script/atlas.js` has the same types.

use std::collections::BTreeMap;

use plansight_model::Name;
use serde::Serialize;

use crate::chunking::Sketch;
use crate::recognition::StepKind;

/// A piece of a function.
#[derive(Default, Serialize)]
pub struct Mark {
    pub kind: Kind,
    /// For the margin.
    pub label: String,
    pub function: Name,
    pub line: u32,
    pub end_line: u32,
    /// Its own lines, in order, where that is not all from the first to the last.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub lines: Vec<u32>,
    /// The line to look at first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub focus: Option<u32>,
    /// Code is between backticks.
    pub sentence: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plan: Option<Match>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub graph: Option<Sketch>,
    /// The link to where the report says more of it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub more: Option<String>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Kind {
    Plan,
    /// A call to a function whose plan is known.
    Call,
    /// Code that no plan explains.
    #[default]
    Other,
    /// A near miss, or a chunk that may hold a fault.
    Suspect,
}

/// The function of a plan's file that a piece matches.
#[derive(Clone, Serialize)]
pub struct Match {
    pub name: Name,
    /// The key of the file's sheet.
    pub file: String,
    /// The function's mark there.
    pub mark: usize,
    pub roles: BTreeMap<Name, String>,
}

/// How suspicious some lines are.
#[derive(Serialize)]
pub struct Heat {
    pub line: u32,
    pub end_line: u32,
    /// From 1 to 5.
    pub level: u8,
    pub rank: u32,
    /// The same in words.
    pub note: String,
}

impl Mark {
    /// A mark of just these lines, which are in order.
    pub fn of_lines(lines: &[u32]) -> Self {
        let [line, end_line] = [lines.first(), lines.last()].map(|it| it.copied().unwrap_or(1));
        let has_gaps = lines.len() <= (end_line - line) as usize;
        Self { line, end_line, lines: if has_gaps { lines.into() } else { Vec::new() }, ..Self::default() }
    }

    pub fn own_lines(&self) -> Vec<u32> {
        if self.lines.is_empty() { (self.line..=self.end_line).collect() } else { self.lines.clone() }
    }
}

/// How a step of an outline is drawn, and its name if it has no plan.
pub fn of_step(kind: StepKind) -> (Kind, &'static str) {
    match kind {
        StepKind::Plan => (Kind::Plan, "plan"),
        StepKind::Call => (Kind::Call, "call"),
        StepKind::Loop => (Kind::Other, "loop, no plan"),
        StepKind::Mixed => (Kind::Other, "mixed loop"),
        StepKind::Chunk => (Kind::Other, "chunk"),
    }
}
