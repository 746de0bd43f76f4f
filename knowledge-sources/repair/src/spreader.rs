//! Carries the edits of a passing draft to their siblings, whether or not any test runs those.

use std::sync::Arc;

use plansight_blackboard::{Bid, Board, Fact, FactId, Id, Kind, KnowledgeSource, News, Posts};
use plansight_model::siblings::{Among, Replacement, Siblings, SiblingsWanted};
use plansight_rewrite::Edit;
use plansight_transfer::carry;

use crate::draft::{Draft, Purpose};
use crate::editing::candidate::Schema;
use crate::editing::history::{Step, carried, traced};
use crate::editing::sentence::{change, finished};
use crate::editing::tokens::{edited, size};
use crate::shrinker::Shrunk;
use crate::trying::assessor::Assessment;
use crate::trying::stage::Stage;

/// Each takes a build.
const MAX_SIBLINGS: usize = 12;

/// The siblings of a draft's edits have been asked for.
struct Asked(Id<Assessment>);

/// The draft that follows is a passing one with one more sibling. The steps are made in the original.
struct Spreading {
    passing: Id<Assessment>,
    left: Vec<Step>,
}

/// A passing draft has all the steps that it needs, and no others.
pub struct Finished(pub Id<Assessment>);

pub struct Spreader;

impl KnowledgeSource for Spreader {
    fn name(&self) -> &'static str {
        "spreader"
    }

    fn wakes_on(&self) -> Vec<Kind> {
        vec![Kind::of::<Shrunk>(), Kind::of::<Siblings>(), Kind::of::<Assessment>()]
    }

    fn bid(&self, board: &Board, news: News) -> Option<Bid> {
        let is_answered =
            news.count::<Siblings>() > 0 && board.all::<Siblings>().count() == board.all::<SiblingsWanted>().count();
        (news.count::<Shrunk>() > 0 || is_answered || spread(board, news).is_some())
            .then_some(Bid { value: 1.0, cost: 1 })
    }

    fn run(&self, board: &Board, news: News, posts: &mut Posts) {
        let Some((_, stage)) = board.first::<Stage>() else { return };
        if let Some((id, &Shrunk(passing))) = news.of::<Shrunk>().next() {
            let steps = &board[board[passing].draft].steps;
            let wanted: Vec<_> = (0..steps.len()).filter_map(|index| wanted(board, stage, steps, index)).collect();
            let asked = posts.post(Asked(passing), &[id.any()]);
            if wanted.is_empty() {
                posts.post(Finished(passing), &[id.any()]);
            }
            wanted.into_iter().for_each(|it| _ = posts.post(it, &[asked.any()]));
        } else if let (Some((id, tried)), Some((_, Spreading { passing, left }))) =
            (spread(board, news), board.all::<Spreading>().next_back())
        {
            go_on(board, stage, (if tried.passes() { id } else { *passing }, left.clone()), id.any(), posts);
        } else if let Some((id, &Asked(passing))) = board.all::<Asked>().next_back() {
            let steps = news.of::<Siblings>().flat_map(|(_, it)| steps(board, stage, it)).take(MAX_SIBLINGS).collect();
            go_on(board, stage, (passing, steps), id.any(), posts);
        }
    }
}

fn spread<'a>(board: &Board, news: News<'a>) -> Option<(Id<Assessment>, &'a Assessment)> {
    news.of::<Assessment>().find(|(_, it)| board[it.draft].purpose == Purpose::Spread)
}

/// For a step that is one edit, of text that the original has. One that was a guess says nothing of other places.
fn wanted(board: &Board, stage: &Stage, steps: &[Step], index: usize) -> Option<SiblingsWanted> {
    let Step { file, edits, places, .. } = Some(&steps[index])
        .filter(|it| !it.schema.is_wild() && !matches!(it.schema, Schema::Insertion | Schema::Initialiser))?;
    let ([Edit { span, text }], &[place]) = (&edits[..], &places[..]) else { return None };
    let [span, place] = [*span, place].map(|it| traced(&steps[..index], *file, it));
    let fix = Some(Replacement { span: span?, text: text.clone() });
    Some(SiblingsWanted {
        file: board[stage.files[*file].unit].file.clone(),
        span: place?,
        among: Among::PreferringFailing,
        fix,
    })
}

fn steps<'a>(
    board: &'a Board,
    stage: &'a Stage,
    Siblings { wanted, found, .. }: &'a Siblings,
) -> impl Iterator<Item = Step> {
    let SiblingsWanted { file: first, span, fix, .. } = &board[*wanted];
    found.iter().filter_map(move |sibling| {
        let (place, fix) = (&sibling.place, fix.as_ref()?);
        let file =
            stage.files.iter().position(|it| it.is_editable && Arc::ptr_eq(&board[it.unit].file, &place.file))?;
        let Replacement { span: at, text } = carry(sibling, fix.span, &fix.text)?;
        let size = size(&place.file.bytes[at.range()], &text);
        let (whole, edit) = (place.span.join(at), Edit { span: at, text });
        let sentence =
            finished(change(&place.file.bytes[whole.range()], &edited(&place.file.bytes, whole, [edit.clone()])));
        Some(Step {
            schema: Schema::Sibling,
            file,
            edits: vec![edit],
            places: vec![place.span],
            sentence,
            reason: Some(format!("The code is like that at {}:{}.", first.path.display(), first.line(span.start))),
            cost: 0.0,
            size,
        })
    })
}

/// Tries the next sibling that the draft has not changed already.
fn go_on(
    board: &Board,
    stage: &Stage,
    (passing, mut left): (Id<Assessment>, Vec<Step>),
    basis: FactId,
    posts: &mut Posts,
) {
    let draft = &board[board[passing].draft];
    while !left.is_empty() {
        let step = left.remove(0);
        let is_untouched = |span| carried(&draft.steps, step.file, span);
        let Some(step) = step.moved(is_untouched).filter(|it| draft.size() + it.size <= stage.max_size) else {
            continue;
        };
        let spreading = posts.post(Spreading { passing, left }, &[basis]);
        let steps = draft.steps.iter().cloned().chain([step]).collect();
        return Draft::new(board, stage, steps, Purpose::Spread).post(posts, &[spreading.any()]);
    }
    posts.post(Finished(passing), &[basis]);
}

impl Fact for Asked {
    fn describe(&self, _: &Board) -> String {
        "the siblings of that draft's edits are wanted".into()
    }
}

impl Fact for Spreading {
    fn describe(&self, _: &Board) -> String {
        format!("a sibling is to be tried, and then {} more", self.left.len())
    }
}

impl Fact for Finished {
    fn describe(&self, _: &Board) -> String {
        "that draft is finished".into()
    }
}
