//! The steps that lead from a program to a draft of it. Each is made in the text that the one before leaves.

use plansight_model::source::Span;
use plansight_rewrite::{Edit, apply};

use super::candidate::{Candidate, Schema, Splice};
use super::layout::{Bytes, finished};
use super::sentence::sentence;
use super::view::Views;

#[derive(Clone, Debug)]
pub struct Step {
    pub schema: Schema,
    pub file: usize,
    /// In order.
    pub edits: Vec<Bytes>,
    /// The code that it changes or stands beside.
    pub places: Vec<Span>,
    pub sentence: String,
    pub reason: Option<String>,
    pub cost: f32,
    pub size: usize,
}

impl Step {
    /// One, but for a sweep of words, calls or casts. Only some of those may be needed, so each is a step that can be left out.
    pub fn all_of(views: &Views, candidate: &Candidate) -> Vec<Self> {
        let Candidate { schema, file, cost, size, ref splices, ref reason, .. } = *candidate;
        let parts = splices.chunks(if matches!(schema, Schema::Wording | Schema::Call | Schema::Cast) {
            1
        } else {
            splices.len()
        });
        let count = parts.len();
        let step = |splices: &[Splice]| Self {
            schema,
            file,
            edits: finished(views, splices),
            places: splices.iter().map(|it| it.span).collect(),
            sentence: sentence(views, splices),
            reason: reason.clone(),
            cost: cost / count as f32,
            size: size.div_ceil(count),
        };
        // From the last to the first, none moves the text of another.
        let mut steps: Vec<_> = parts.rev().map(step).collect();
        for at in 1..steps.len() {
            let next = steps[at - 1].edits[0].span.start;
            steps[at].edits.iter_mut().for_each(|it| it.span.end = it.span.end.min(next));
        }
        steps
    }

    /// Where each edit's text is, once they are made, with the span that it replaced.
    fn moves(&self) -> impl Iterator<Item = (Span, Span)> {
        self.edits.iter().scan(0, |growth: &mut i64, Edit { span, text }| {
            let start = (i64::from(span.start) + *growth) as usize;
            *growth += text.len() as i64 - span.range().len() as i64;
            Some((Span::new(start, start + text.len()), *span))
        })
    }

    /// Where a span was before this step. `None` if the step touched it.
    fn back(&self, span: Span) -> Option<Span> {
        moved(span, self.moves())
    }

    fn forward(&self, span: Span) -> Option<Span> {
        moved(span, self.moves().map(|(new, old)| (old, new)))
    }

    /// The least that was there before this step, of all that a span holds.
    fn source(&self, span: Span) -> Span {
        widened(span, self.moves())
    }

    /// The same step in another version of its file. `None` where one of its places is not there.
    pub fn moved(&self, to: impl Fn(Span) -> Option<Span>) -> Option<Self> {
        self.places.iter().all(|&it| to(it).is_some()).then(|| self.with_spans(&to, |it| to(it).unwrap_or(it)))?
    }

    fn with_spans(&self, to: impl Fn(Span) -> Option<Span>, place: impl Fn(Span) -> Span) -> Option<Self> {
        let edits = self.edits.iter().map(|it| Some(Edit { span: to(it.span)?, text: it.text.clone() }));
        let places = self.places.iter().map(|&it| place(it)).collect();
        Some(Self { edits: edits.collect::<Option<_>>()?, places, ..self.clone() })
    }
}

fn moved(span: Span, moves: impl Iterator<Item = (Span, Span)>) -> Option<Span> {
    let mut shift = 0;
    for (from, to) in moves {
        if from.end <= span.start {
            shift = to.end.wrapping_sub(from.end);
        } else if from.start < span.end {
            return None;
        }
    }
    Some(Span { start: span.start.wrapping_add(shift), end: span.end.wrapping_add(shift) })
}

/// Like [`moved`], but a span grows to hold each edit that it touches.
fn widened(span: Span, moves: impl Iterator<Item = (Span, Span)>) -> Span {
    moves.fold(span, |Span { start, end }, (from, to)| {
        let past = |offset: u32| offset - from.end + to.end;
        Span {
            start: if span.start < from.start {
                start
            } else if span.start < from.end || span.start == from.start {
                to.start
            } else {
                past(span.start)
            },
            end: if span.end < from.start || span.end == from.start && from.start < from.end {
                end
            } else if span.end < from.end {
                to.end
            } else {
                past(span.end)
            },
        }
    })
}

/// What a span of a draft's file was in the original.
pub fn source(steps: &[Step], file: usize, span: Span) -> Span {
    steps.iter().rev().filter(|it| it.file == file).fold(span, |span, step| step.source(span))
}

pub fn origin(steps: &[Step], file: usize, offset: u32) -> u32 {
    source(steps, file, Span { start: offset, end: offset }).start
}

/// What a span of the original has become in a draft.
pub fn destination(steps: &[Step], file: usize, span: Span) -> Span {
    steps
        .iter()
        .filter(|it| it.file == file)
        .fold(span, |span, step| widened(span, step.moves().map(|(new, old)| (old, new))))
}

/// Where a span of the original is in a draft, if no step has touched it.
pub fn carried(steps: &[Step], file: usize, span: Span) -> Option<Span> {
    steps.iter().filter(|it| it.file == file).try_fold(span, |span, step| step.forward(span))
}

/// Likewise the other way.
pub fn traced(steps: &[Step], file: usize, span: Span) -> Option<Span> {
    steps.iter().rev().filter(|it| it.file == file).try_fold(span, |span, step| step.back(span))
}

pub fn text(original: &[u8], steps: &[Step], file: usize) -> Vec<u8> {
    steps.iter().filter(|it| it.file == file).fold(original.to_vec(), |text, step| apply(&text, step.edits.clone()))
}

/// The steps as they would be had one never been made. Those that change its text go with it.
pub fn without(steps: &[Step], index: usize) -> Vec<Step> {
    let mut kept = steps[..index].to_vec();
    // These are moved past each later step that is kept, so that they end up last.
    let mut dropped = vec![steps[index].clone()];
    for step in &steps[index + 1..] {
        let mut passed = dropped.clone();
        let earlier = passed.iter_mut().rev().filter(|it| it.file == step.file).try_fold(step.clone(), |step, gone| {
            let earlier = step.with_spans(|span| gone.back(span), |it| gone.source(it))?;
            *gone = gone.with_spans(|span| earlier.forward(span), |place| place)?;
            Some(earlier)
        });
        match earlier {
            Some(earlier) => (dropped, _) = (passed, kept.push(earlier)),
            None => dropped.push(step.clone()),
        }
    }
    kept
}
