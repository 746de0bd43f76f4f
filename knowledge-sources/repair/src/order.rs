//! The order of the search. Each thing that could be done next has a *place*, and the lowest goes first.
//!
//! A draft's place is the share of the first badness that it still has, plus a handicap for how unlikely its edits were.

use plansight_blackboard::{Bid, Board, Fact};
use plansight_model::testing::Obstacle;

use crate::editing::candidate::Candidate;
use crate::patch::Patch;
use crate::trying::assessor::{self, Assessment};
use crate::trying::stage::Wanted;
use crate::trying::trier::Tried;

/// The handicap for a step, and for each unit of its cost.
const STEP: f32 = 0.02;
const COST: f32 = 0.012;
/// For each better lead of the same wave.
pub const RUNNER_UP: f32 = 0.05;
/// For a candidate that has not been tried.
pub const BLIND: f32 = 0.25;
/// A draft's waves come this much before its own place, so that one edit is preferred to two, less this for each.
const HEAD_START: f32 = 0.25;
const WAVE: f32 = 0.08;

/// So many more waves are tried once there is a patch, if it is a doubtful one.
const SECOND_THOUGHTS: usize = 4;
/// So many more patches are made in the hope of one that is clean under the sanitizers.
const SPARE_PATCHES: usize = 2;

/// Given: nothing new is to be begun.
pub struct Closed;

impl Fact for Closed {
    fn describe(&self, _: &Board) -> String {
        "the search is over".into()
    }
}

/// Below the bids of all sources that do not search, which finish what the search has begun.
pub fn bid(place: f32, cost: u64) -> Bid {
    Bid { value: cost as f32 * 1e-12 * (-place.clamp(-8.0, 8.0)).exp(), cost }
}

/// Whether no draft is on its way to an assessment or a patch.
pub fn is_at_rest(board: &Board) -> bool {
    assessor::waiting(board).is_none() && board.first::<Obstacle>().is_none()
}

pub fn is_searching(board: &Board) -> bool {
    let is_wanted = board.first::<Patch>().is_none_or(|(first, _)| {
        let waves = board.all::<Tried>().filter(|(id, _)| id.any() > first.any()).count();
        waves < SECOND_THOUGHTS && Patch::all(board)[0].is_wild
    });
    is_wanted && is_at_rest(board) && board.first::<Closed>().is_none()
}

/// A draft that costs this much is of no use, given the patches that there are.
pub fn bound(board: &Board) -> f32 {
    let (patches, wanted) = (Patch::all(board), board.first::<Wanted>().map_or(0, |(_, it)| it.alternatives));
    let spare = if patches.first().is_some_and(|it| it.is_clean == Some(false)) { SPARE_PATCHES } else { 0 };
    patches
        .get(wanted + spare)
        .map_or(f32::INFINITY, |_| patches[..=wanted].iter().map(|it| it.cost).fold(0.0, f32::max))
}

/// What share of the original's badness this is.
pub fn share(board: &Board, badness: f32) -> f32 {
    badness / board.first::<Assessment>().map_or(1.0, |(_, it)| it.badness)
}

pub fn of_draft(board: &Board, assessment: &Assessment) -> f32 {
    share(board, assessment.badness) + board[assessment.draft].handicap
}

/// `least` is the cost of its first candidate.
pub fn of_wave(board: &Board, assessment: &Assessment, earlier: usize, least: f32) -> f32 {
    if earlier == 0 { -2.0 } else { of_draft(board, assessment) - HEAD_START + WAVE * earlier as f32 + COST * least }
}

pub fn of_synthesis(board: &Board, assessment: &Assessment) -> f32 {
    of_draft(board, assessment) - HEAD_START + 2.5 * WAVE
}

/// Without the handicap of the draft that it is for.
pub fn of_lead(candidate: &Candidate, share: f32) -> f32 {
    share + STEP + COST * candidate.cost
}
