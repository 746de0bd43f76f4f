//! What a search for siblings gives. The JSON is these as they stand.

use plansight_blackboard::Board;
use plansight_model::Name;
use plansight_model::siblings::{Place, Replacement, Sibling, Siblings};
use plansight_transfer::carry;
use rustc_hash::FxHashSet;
use schemars::JsonSchema;
use serde::Serialize;

use super::Difference;

#[derive(Debug, Default, Serialize, JsonSchema)]
pub struct SiblingReport {
    /// The statements that were asked about.
    pub origins: Vec<Origin>,
    /// The likeliest first.
    pub siblings: Vec<FoundSibling>,
    /// Statements that look alike, on too little other evidence.
    pub doubtful: Vec<FoundSibling>,
}

/// A statement. A loop's or a conditional's lines and code are those of its header.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Origin {
    pub file: String,
    pub line: u32,
    pub end_line: u32,
    pub function: Name,
    /// On one line. For a change, as it was before.
    pub code: String,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct FoundSibling {
    #[serde(flatten)]
    pub place: Origin,
    /// An index into the origins.
    pub origin: usize,
    /// Of the two syntax trees, from 0 to 1.
    pub similarity: f64,
    /// That it needs the same fix, from 0 to 1.
    pub confidence: f64,
    pub reasons: Vec<String>,
    /// Its code with the same fix, where that is known and can be carried over.
    pub fixed: Option<String>,
}

impl SiblingReport {
    pub(super) fn read(board: &Board, difference: Option<&Difference>) -> Self {
        let origin = |Place { file, function, span, .. }: &Place| {
            let lines = file.lines(*span);
            let [line, end_line] =
                [*lines.start(), *lines.end()].map(|it| difference.map_or(it, |d| d.line_now(&file.path, it)));
            let code = on_one_line(&file.bytes[span.range()]);
            Origin { file: file.path.display().to_string(), line, end_line, function: function.clone(), code }
        };
        let answers = board.all::<Siblings>().filter_map(|(_, it)| Some((it.original.as_ref()?, it)));
        let answers: Vec<_> = answers.collect();
        // A place is named once, and not at all if it has been dealt with.
        let key = |place: &Place| (place.file.path.clone(), place.span);
        let mut named: FxHashSet<_> = answers.iter().map(|(original, _)| key(original)).collect();
        let mut list = |chosen: fn(&Siblings) -> &[Sibling]| {
            let all =
                answers.iter().enumerate().flat_map(|(at, (_, answer))| chosen(answer).iter().map(move |it| (at, it)));
            let mut all: Vec<_> = all.filter(|(_, it)| !difference.is_some_and(|d| d.touches(&it.place))).collect();
            all.sort_by(|a, b| b.1.confidence.total_cmp(&a.1.confidence));
            all.retain(|(_, it)| named.insert(key(&it.place)));
            let found = all.into_iter().map(|(at, sibling)| {
                let fix = board[answers[at].1.wanted].fix.as_ref().and_then(|it| carry(sibling, it.span, &it.text));
                FoundSibling {
                    place: origin(&sibling.place),
                    origin: at,
                    similarity: rounded(sibling.similarity),
                    confidence: rounded(sibling.confidence),
                    reasons: sibling.reasons.clone(),
                    fixed: fix.map(|fix| fixed(&sibling.place, &fix)),
                }
            });
            found.collect()
        };
        let (siblings, doubtful) = (list(|it| &it.found), list(|it| &it.doubtful));
        Self { origins: answers.iter().map(|(original, _)| origin(original)).collect(), siblings, doubtful }
    }
}

fn rounded(share: f32) -> f64 {
    (f64::from(share) * 100.0).round() / 100.0
}

fn fixed(Place { file, span, .. }: &Place, fix: &Replacement) -> String {
    on_one_line(&fix.within(&file.bytes, span.join(fix.span)))
}

fn on_one_line(code: &[u8]) -> String {
    String::from_utf8_lossy(code).split_whitespace().collect::<Vec<_>>().join(" ").replace(char::is_control, "?")
}
