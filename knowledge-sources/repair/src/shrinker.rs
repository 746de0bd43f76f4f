//! Takes from a passing draft, one at a time, the steps that it does not need.

use plansight_blackboard::{Bid, Board, Fact, Id, Kind, KnowledgeSource, News, Posts};

use crate::draft::{Draft, Purpose};
use crate::editing::history::without;
use crate::trying::assessor::Assessment;
use crate::trying::stage::Stage;

/// The draft that follows is a passing one less a step. Those after that step are needed.
struct Shrinking {
    passing: Id<Assessment>,
    step: usize,
}

/// A passing draft needs all its steps.
pub struct Shrunk(pub Id<Assessment>);

pub struct Shrinker;

/// The passing draft to go on with, and how many of its first steps have yet to be left out.
fn next(board: &Board, news: News) -> Option<(Id<Assessment>, usize)> {
    let (id, assessment) = news.of::<Assessment>().next_back()?;
    let draft = &board[assessment.draft];
    match draft.purpose {
        Purpose::Search => (assessment.passes() && !draft.steps.is_empty()).then_some((id, draft.steps.len())),
        Purpose::Shrink => {
            let &Shrinking { passing, step } = board.all::<Shrinking>().next_back()?.1;
            Some((if assessment.passes() { id } else { passing }, step))
        }
        Purpose::Spread => None,
    }
}

impl KnowledgeSource for Shrinker {
    fn name(&self) -> &'static str {
        "shrinker"
    }

    fn wakes_on(&self) -> Vec<Kind> {
        vec![Kind::of::<Assessment>()]
    }

    fn bid(&self, board: &Board, news: News) -> Option<Bid> {
        next(board, news).map(|_| Bid { value: 1.0, cost: 1 })
    }

    fn run(&self, board: &Board, news: News, posts: &mut Posts) {
        let (Some((_, stage)), Some((passing, left))) = (board.first::<Stage>(), next(board, news)) else { return };
        let steps = &board[board[passing].draft].steps;
        let mut smaller =
            (0..left).rev().map(|step| (step, Draft::new(board, stage, without(steps, step), Purpose::Shrink)));
        match smaller.find(|(_, draft)| draft.is_new(board)) {
            Some((step, draft)) => {
                let shrinking = posts.post(Shrinking { passing, step }, &[passing.any()]);
                draft.post(posts, &[shrinking.any()]);
            }
            None => _ = posts.post(Shrunk(passing), &[passing.any()]),
        }
    }
}

impl Fact for Shrinking {
    fn describe(&self, _: &Board) -> String {
        format!("step {} of that draft is to be left out", self.step + 1)
    }
}

impl Fact for Shrunk {
    fn describe(&self, _: &Board) -> String {
        "that draft needs all its steps".into()
    }
}
