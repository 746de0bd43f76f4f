//! Lays each function beside the most like one of the reference, and blames the places where they part.

use plansight_blackboard::{Bid, Board, Kind, KnowledgeSource, News, Posts};
use plansight_evidence::{Clue, Signal, quoted};
use plansight_model::source::{SourceFile, Span};
use plansight_model::spectra::{Places, Spectra};
use plansight_model::syntax::{Constant, Unit};
use rustc_hash::FxHashMap;
use similar::{Algorithm, DiffOp, capture_diff_slices, get_diff_ratio};

use crate::Reference;
use crate::wording::{Wording, squeezed};

/// A function that has no namesake is compared with this many others.
const COMPARED: usize = 50;
/// Names are compared too, unless that loses more than this share of the likeness.
const SAME_NAMES: f32 = 0.8;
/// Functions that are less alike than this are different solutions, and their statements are not set side by side.
const ALIKE: f32 = 0.5;

pub struct Collator;

/// A place that differs, with the strength of that and a sentence.
type Difference = (Span, f32, Option<String>);

impl KnowledgeSource for Collator {
    fn name(&self) -> &'static str {
        "collator"
    }

    fn wakes_on(&self) -> Vec<Kind> {
        vec![Kind::of::<Reference>()]
    }

    fn bid(&self, board: &Board, _: News) -> Option<Bid> {
        Bid::each(board.first::<Spectra>()?.1.statements.len(), 1.0, 10)
    }

    fn run(&self, board: &Board, _: News, posts: &mut Posts) {
        let (Some((_, spectra)), Some((id, Reference { units, .. }))) =
            (board.first::<Spectra>(), board.first::<Reference>())
        else {
            return;
        };
        let theirs: Vec<_> = units.iter().flat_map(wordings).collect();
        let namesakes: FxHashMap<_, _> = theirs.iter().map(|it| (&it.function.name, it)).collect();
        let constants = units.iter().flat_map(|unit| unit.constants.iter().map(|it| (&it.name, (&*unit.file, it))));
        let constants: FxHashMap<_, _> = constants.collect();
        let places = Places::new(&spectra.statements);
        for (_, unit) in board.all::<Unit>() {
            let in_functions = wordings(unit).flat_map(|ours| match namesakes.get(&ours.function.name) {
                Some(&namesake) => differences(&ours, [namesake]),
                None => differences(&ours, theirs.iter().take(COMPARED)),
            });
            let in_constants = unit.constants.iter().filter_map(|ours| {
                let &(file, theirs) = constants.get(&ours.name)?;
                (value(&unit.file, ours) != value(file, theirs))
                    .then(|| (ours.span, 1.0, Some(has(file, theirs.span, "instead"))))
            });
            for (span, strength, sentence) in in_functions.chain(in_constants) {
                let Some(statement) = places.holding(&unit.file, span) else { continue };
                let clue = Clue::new(statement, Signal::Differs, strength.into(), sentence);
                posts.post(clue, &[id.any()]);
            }
        }
    }
}

fn wordings(unit: &Unit) -> impl Iterator<Item = Wording<'_>> {
    unit.functions.iter().map(|function| Wording::new(&unit.file, function))
}

fn value(file: &SourceFile, constant: &Constant) -> String {
    constant.value.iter().map(|token| squeezed(&file.bytes[token.range()])).collect()
}

fn has(file: &SourceFile, span: Span, how: &str) -> String {
    format!(
        "The reference has {} {how}, at {}:{}.",
        quoted(&file.text(span)),
        file.path.display(),
        file.line(span.start)
    )
}

/// A difference is as strong as the rest of the two functions is alike.
fn differences<'a>(ours: &Wording, candidates: impl IntoIterator<Item = &'a Wording<'a>>) -> Vec<Difference> {
    let aligned = candidates.into_iter().map(|theirs| {
        let [named, nameless] = [0, 1].map(|level| {
            let steps = capture_diff_slices(Algorithm::Myers, &ours.texts[level], &theirs.texts[level]);
            (get_diff_ratio(&steps, ours.spans.len(), theirs.spans.len()), steps)
        });
        (if named.0 >= SAME_NAMES * nameless.0 { named } else { nameless }, theirs)
    });
    let Some(((likeness, steps), theirs)) = aligned.max_by(|a, b| a.0.0.total_cmp(&b.0.0)) else { return Vec::new() };
    let say = |index: usize, how| (likeness >= ALIKE).then(|| has(theirs.file, theirs.spans[index], how));
    let mut found = Vec::new();
    let mut blame = |index: usize, sentence| found.extend(ours.spans.get(index).map(|&it| (it, likeness, sentence)));
    for step in steps {
        match step {
            DiffOp::Equal { .. } => {}
            DiffOp::Delete { old_index, old_len, .. } => (old_index..old_index + old_len).for_each(|index| {
                blame(
                    index,
                    (likeness >= ALIKE).then(|| "The reference has nothing in this statement's place.".into()),
                );
            }),
            DiffOp::Insert { old_index, new_index, .. } => {
                blame(old_index, say(new_index, "before this statement"));
                blame(old_index.wrapping_sub(1), say(new_index, "after this statement"));
            }
            DiffOp::Replace { old_index, old_len, new_index, new_len } => {
                (0..old_len).for_each(|at| blame(old_index + at, say(new_index + at.min(new_len - 1), "instead")));
            }
        }
    }
    found
}
