//! The end of a search.

use std::path::PathBuf;
use std::sync::Arc;

use plansight_blackboard::{Board, Fact};
use plansight_model::source::{SourceFile, Span};

use crate::draft::Draft;
use crate::editing::history::{destination, source};
use crate::editing::sentence::{change, finished};
use crate::trying::stage::Stage;

/// Changes with which a plain build passes every test.
pub struct Patch {
    /// Each file that changes, as it is and as it would be.
    pub files: Vec<[Arc<SourceFile>; 2]>,
    pub edits: Vec<Explained>,
    /// Whether some tests pass under the sanitizers too. `None` where that was not tried.
    pub is_clean: Option<bool>,
    /// The lower, the likelier it is to be what was meant.
    pub(crate) cost: f32,
    /// Whether it has a step of a kind that often fits tests by chance.
    pub(crate) is_wild: bool,
}

pub struct Explained {
    pub path: PathBuf,
    /// Of the file as it is.
    pub lines: Vec<u32>,
    pub sentence: String,
}

/// Steps that change the same text, which a reader sees as one edit.
struct Cluster {
    file: usize,
    /// In the original.
    places: Vec<Span>,
    steps: Vec<usize>,
}

impl Patch {
    /// The best first.
    pub fn all(board: &Board) -> Vec<&Self> {
        let mut patches: Vec<_> = board.all::<Self>().map(|(_, it)| it).collect();
        patches.sort_by(|a, b| {
            (a.is_clean == Some(false)).cmp(&(b.is_clean == Some(false))).then(a.cost.total_cmp(&b.cost))
        });
        patches
    }

    pub(crate) fn new(board: &Board, stage: &Stage, draft: &Draft, is_clean: Option<bool>) -> Self {
        let original = |file: usize| &board[stage.files[file].unit].file;
        let explain = |Cluster { file, places, steps }: Cluster| {
            let (old, new) = (original(file), &draft.files[file]);
            let mut sentences = match (&steps[..], places.iter().copied().reduce(Span::join)) {
                ([_, _, ..], Some(span)) => {
                    let lines = old.line_span(old.line(span.start)).join(old.line_span(*old.lines(span).end()));
                    let lines =
                        Span { end: lines.start + old.bytes[lines.range()].trim_ascii_end().len() as u32, ..lines };
                    vec![finished(change(
                        &old.bytes[lines.range()],
                        &new.bytes[destination(&draft.steps, file, lines).range()],
                    ))]
                }
                _ => vec![draft.steps[steps[0]].sentence.clone()],
            };
            sentences.extend(steps.iter().filter_map(|&it| draft.steps[it].reason.clone()));
            sentences.dedup();
            let mut lines: Vec<_> = places.iter().map(|it| old.line(it.start)).collect();
            lines.sort_unstable();
            lines.dedup();
            Explained { path: old.path.clone(), lines, sentence: sentences.join(" ") }
        };
        Self {
            files: draft.changed().map(|(file, new)| [original(file).clone(), new.clone()]).collect(),
            edits: clusters(draft).into_iter().map(explain).collect(),
            is_clean,
            cost: draft.cost(),
            is_wild: draft.wild_steps() > 0,
        }
    }
}

fn clusters(draft: &Draft) -> Vec<Cluster> {
    let mut clusters: Vec<Cluster> = Vec::new();
    for (index, step) in draft.steps.iter().enumerate() {
        let earlier = &draft.steps[..index];
        let places: Vec<_> = step.places.iter().map(|&it| source(earlier, step.file, it)).collect();
        let mut own = Cluster { file: step.file, places, steps: vec![index] };
        // Only the edits of one place can be told as one change.
        let meets = |other: &mut Cluster| match (&other.places[..], &own.places[..]) {
            ([a, rest @ ..], [b]) if rest.len() < other.steps.len() => {
                other.file == own.file && a.start <= b.end && b.start <= a.end
            }
            _ => false,
        };
        for other in clusters.extract_if(.., meets).collect::<Vec<_>>() {
            own.places.extend(other.places);
            own.steps.extend(other.steps);
        }
        clusters.push(own);
    }
    clusters
}

impl Fact for Patch {
    fn describe(&self, _: &Board) -> String {
        let sanitizers = if self.is_clean == Some(false) { ", but trips a sanitizer" } else { "" };
        format!("a plain build of that draft passes every test{sanitizers}")
    }
}
