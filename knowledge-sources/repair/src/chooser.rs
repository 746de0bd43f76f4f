//! Makes a draft of the most promising edit, to be located and repaired in its turn.

use plansight_blackboard::{Bid, Board, Fact, Id, Kind, KnowledgeSource, News, Posts};
use rustc_hash::FxHashSet;

use crate::draft::{Draft, Purpose};
use crate::editing::candidate::Candidate;
use crate::editing::history::Step;
use crate::editing::view::Views;
use crate::trying::assessor::{self, Assessment};
use crate::trying::stage::Stage;
use crate::trying::trier::Tried;
use crate::{MustStop, order};

/// No patch has more steps.
const MAX_STEPS: usize = 8;
/// A draft must promise to cost this much less than a patch that there is.
const BETTER: f32 = 0.2;
/// Cures come before all else.
const CURE: f32 = -4.0;

/// A lead has been taken: by its wave, and its place among that one's leads and then its untried candidates.
#[derive(Clone, Copy)]
struct Chosen(Id<Tried>, usize);

struct Choice<'a> {
    chosen: Chosen,
    candidate: &'a Candidate,
    place: f32,
    handicap: f32,
    is_cure: bool,
}

pub struct Chooser<'a> {
    pub must_stop: MustStop<'a>,
}

fn best(board: &Board) -> Option<Choice<'_>> {
    let taken: FxHashSet<_> = board.all::<Chosen>().map(|(_, it)| (it.0.any(), it.1)).collect();
    let known: FxHashSet<_> = board.all::<Assessment>().map(|(_, it)| it.behaviour).collect();
    let (bound, mut choices) = (order::bound(board), Vec::new());
    for (id, tried) in board.all::<Tried>() {
        let assessment = &board[tried.assessment];
        let draft = &board[assessment.draft];
        let leads = tried.leads.iter().map(|&at| (&tried.helpful[at].0, Some(&tried.helpful[at].1)));
        for (rank, (candidate, effect)) in leads.chain(tried.untried.iter().map(|it| (it, None))).enumerate() {
            let is_cure = effect.is_some_and(|it| it.badness == 0.0);
            let is_of_use =
                is_cure || draft.steps.len() + 1 < MAX_STEPS && effect.is_none_or(|it| !known.contains(&it.behaviour));
            let handicap = draft.handicap + order::of_lead(candidate, 0.0) + order::RUNNER_UP * rank as f32;
            let place = handicap
                + match effect {
                    _ if is_cure => CURE,
                    Some(effect) => order::share(board, effect.badness),
                    None => {
                        order::share(board, assessment.badness) + order::BLIND
                            - order::RUNNER_UP * tried.leads.len() as f32
                    }
                };
            if is_of_use && draft.cost() + candidate.cost + BETTER < bound && !taken.contains(&(id.any(), rank)) {
                choices.push(Choice { chosen: Chosen(id, rank), candidate, place, handicap, is_cure });
            }
        }
    }
    choices.into_iter().min_by(|a, b| a.place.total_cmp(&b.place))
}

impl KnowledgeSource for Chooser<'_> {
    fn name(&self) -> &'static str {
        "chooser"
    }

    fn wakes_on(&self) -> Vec<Kind> {
        vec![Kind::of::<Tried>(), Kind::of::<Chosen>()]
    }

    fn bid(&self, board: &Board, _: News) -> Option<Bid> {
        let choice = order::is_at_rest(board).then(|| best(board))??;
        let cost = assessor::cost(board.first::<Stage>()?.1);
        (choice.is_cure || order::is_searching(board) && !(self.must_stop)()).then(|| order::bid(choice.place, cost))
    }

    fn run(&self, board: &Board, _: News, posts: &mut Posts) {
        let (Some((_, stage)), Some(Choice { chosen, candidate, handicap, .. })) =
            (board.first::<Stage>(), best(board))
        else {
            return;
        };
        let parent = &board[board[board[chosen.0].assessment].draft];
        let Some(units) = parent.units(board, stage) else { return };
        let steps = Step::all_of(&Views::new(units[candidate.file]), candidate);
        let draft = Draft::new(board, stage, parent.steps.iter().cloned().chain(steps).collect(), Purpose::Search);
        let chosen = posts.post(chosen, &[chosen.0.any()]);
        if draft.is_new(board) {
            Draft { handicap, ..draft }.post(posts, &[chosen.any()]);
        }
    }
}

impl Fact for Chosen {
    fn describe(&self, _: &Board) -> String {
        format!("lead {} of that wave is taken", self.1 + 1)
    }
}
