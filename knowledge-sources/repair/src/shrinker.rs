//! Takes from a passing draft the steps that it does not need.

use plansight_blackboard::{Bid, Board, Fact, Id, Kind, KnowledgeSource, News, Posts};

use crate::draft::{Draft, Purpose};
use crate::editing::history::without;
use crate::trying::assessor::{self, Assessment};
use crate::trying::stage::Stage;

/// The drafts that follow are a passing one less one step each.
struct Round(Id<Assessment>);

/// A passing draft needs all its steps.
pub struct Shrunk(pub Id<Assessment>);

pub struct Shrinker;

impl KnowledgeSource for Shrinker {
    fn name(&self) -> &'static str {
        "shrinker"
    }

    fn wakes_on(&self) -> Vec<Kind> {
        vec![Kind::of::<Assessment>()]
    }

    fn bid(&self, board: &Board, news: News) -> Option<Bid> {
        let is_own = |it: &Assessment| match board[it.draft].purpose {
            Purpose::Search => it.passes() && !board[it.draft].steps.is_empty(),
            purpose => purpose == Purpose::Shrink,
        };
        let has_news = news.of::<Assessment>().any(|(_, it)| is_own(it));
        (has_news && assessor::waiting(board).is_none()).then_some(Bid { value: 1.0, cost: 1 })
    }

    fn run(&self, board: &Board, news: News, posts: &mut Posts) {
        let Some((_, stage)) = board.first::<Stage>() else { return };
        let passing =
            news.of::<Assessment>().filter(|(_, it)| it.passes() && board[it.draft].purpose != Purpose::Spread);
        let Some((id, assessment)) = passing.min_by(|a, b| board[a.1.draft].cost().total_cmp(&board[b.1.draft].cost()))
        else {
            if let Some((round, &Round(id))) = board.all::<Round>().next_back() {
                posts.post(Shrunk(id), &[round.any()]);
            }
            return;
        };
        let steps = &board[assessment.draft].steps;
        let mut drafts: Vec<Draft> = Vec::new();
        for draft in (0..steps.len()).map(|it| Draft::new(board, stage, without(steps, it), Purpose::Shrink)) {
            if draft.is_new(board) && drafts.iter().all(|it| !it.has_text_of(&draft)) {
                drafts.push(draft);
            }
        }
        if drafts.is_empty() {
            posts.post(Shrunk(id), &[id.any()]);
        } else {
            let round = posts.post(Round(id), &[id.any()]);
            drafts.into_iter().for_each(|draft| draft.post(posts, &[round.any()]));
        }
    }
}

impl Fact for Round {
    fn describe(&self, _: &Board) -> String {
        "each step of that draft is to be left out in turn".into()
    }
}

impl Fact for Shrunk {
    fn describe(&self, _: &Board) -> String {
        "that draft needs all its steps".into()
    }
}
