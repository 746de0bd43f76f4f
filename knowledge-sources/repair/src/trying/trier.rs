//! Tries a draft's candidates, a wave at a turn, and keeps those that help.

use plansight_blackboard::{Bid, Board, Fact, FactId, Id, Kind, KnowledgeSource, News, Posts};
use plansight_model::spectra::Caveat;
use plansight_runner::{Error, Progress};
use rustc_hash::{FxHashMap, FxHashSet};

use super::assessor::Assessment;
use super::stage::Stage;
use super::trial::{CURES, Effect, Trial};
use crate::editing::candidate::Candidate;
use crate::proposer::Proposals;
use crate::{MustStop, order};

/// A draft's first wave is of its likeliest candidates alone, since one of those is mostly a cure.
const WAVES: [usize; 2] = [400, 1200];
const COST_OF_COMPILING: u64 = 250;
/// What a candidate takes on average, in runs.
const RUNS: u64 = 3;
/// How many of a wave's candidates that are no cures may lead to drafts.
const LEADS: usize = 6;

pub struct Tried {
    pub assessment: Id<Assessment>,
    /// How many of each list have been tried, with this wave.
    taken: Vec<(Id<Proposals>, usize)>,
    /// How many of this wave's were, which is fewer where it was cut short.
    count: usize,
    /// Those that bring any test closer.
    pub helpful: Vec<(Candidate, Effect)>,
    /// Places among those, the best first.
    pub leads: Vec<usize>,
    /// Those that need a build of their own.
    pub untried: Vec<Candidate>,
}

pub struct Trier<'a> {
    pub progress: &'a dyn Progress,
    pub must_stop: MustStop<'a>,
}

fn taken(board: &Board) -> FxHashMap<FactId, usize> {
    board.all::<Tried>().flat_map(|(_, it)| it.taken.iter().map(|&(id, taken)| (id.any(), taken))).collect()
}

/// Of the candidates that have been tried.
pub fn count(board: &Board) -> usize {
    board.all::<Tried>().map(|(_, it)| it.count).sum()
}

/// A draft's next candidates.
struct Wave {
    assessment: Id<Assessment>,
    /// Each list that has some left, with how many have been taken from it.
    lists: Vec<(Id<Proposals>, usize)>,
    size: usize,
    cost: u64,
    place: f32,
}

fn next_wave(board: &Board) -> Option<Wave> {
    let stage = board.first::<Stage>()?.1;
    let taken = taken(board);
    let wave = |(id, assessment): (Id<Assessment>, &Assessment)| {
        let own = board.all::<Proposals>().filter(|(_, it)| it.assessment == id);
        let lists = own.map(|(id, _)| (id, taken.get(&id.any()).copied().unwrap_or_default()));
        let lists: Vec<_> = lists.filter(|&(id, taken)| taken < board[id].candidates.len()).collect();
        let least = lists.iter().map(|&(id, taken)| board[id].candidates[taken].cost).reduce(f32::min)?;
        let left: usize = lists.iter().map(|&(id, taken)| board[id].candidates.len() - taken).sum();
        let waves = board.all::<Tried>().filter(|(_, it)| it.assessment == id).count();
        let runs = assessment.failing.iter().take(RUNS as usize).map(|&test| stage.allowances[test].1);
        let each = COST_OF_COMPILING + runs.sum::<u64>();
        let affordable = (8 * stage.cost_of_a_build / each).max(8) as usize;
        // A large program takes long to compile, with few candidates or many.
        let worthwhile = if stage.rig.is_project() { 0 } else { (stage.cost_of_a_build / each) as usize };
        let size = WAVES[waves.min(1)].max(worthwhile << waves.min(1)).min(affordable).min(left);
        let place = order::of_wave(board, assessment, waves, least);
        Some(Wave { assessment: id, lists, size, cost: 2 * stage.cost_of_a_build + size as u64 * each, place })
    };
    board.all::<Assessment>().filter_map(wave).min_by(|a, b| a.place.total_cmp(&b.place))
}

impl KnowledgeSource for Trier<'_> {
    fn name(&self) -> &'static str {
        "trier"
    }

    fn wakes_on(&self) -> Vec<Kind> {
        vec![Kind::of::<Proposals>(), Kind::of::<Tried>()]
    }

    fn bid(&self, board: &Board, _: News) -> Option<Bid> {
        let wave = (order::is_searching(board) && !(self.must_stop)()).then(|| next_wave(board))??;
        Some(order::bid(wave.place, wave.cost))
    }

    fn run(&self, board: &Board, _: News, posts: &mut Posts) {
        let (Some((_, stage)), Some(Wave { assessment: id, mut lists, size, .. })) =
            (board.first::<Stage>(), next_wave(board))
        else {
            return;
        };
        let mut take = |_| {
            let left = lists.iter_mut().filter_map(|(id, taken)| Some((board[*id].candidates.get(*taken)?, taken)));
            let (candidate, taken) = left.min_by(|a, b| a.0.cost.total_cmp(&b.0.cost))?;
            *taken += 1;
            Some(candidate)
        };
        let candidates: Vec<_> = (0..size).map_while(&mut take).collect();
        let trial =
            Trial { stage, suite: &board[stage.suite], assessment: &board[id], trier: self, finished: 0.into() };
        let (helpful, untried) = trial.of_all(board, candidates).unwrap_or_else(|error| {
            if !matches!(error, Error::Stopped) {
                let cause = error.to_string();
                let cause = cause.lines().find(|it| it.contains("error")).unwrap_or(&cause);
                posts.post(Caveat(format!("some edits could not be tried: {cause}")), &[id.any()]);
            }
            Default::default()
        });
        let count = if (self.must_stop)() { trial.finished.into_inner() } else { size };
        let leads = leads(&helpful, board[id].badness);
        let basis: Vec<_> = lists.iter().map(|(id, _)| id.any()).collect();
        posts.post(Tried { assessment: id, taken: lists, count, helpful, leads, untried }, &basis);
    }
}

/// The cures, or else the best of each behaviour.
fn leads(helpful: &[(Candidate, Effect)], before: f32) -> Vec<usize> {
    let mut places: Vec<_> = (0..helpful.len()).filter(|&it| helpful[it].1.badness < before).collect();
    let key = |&at: &usize| order::of_lead(&helpful[at].0, helpful[at].1.badness / before);
    places.sort_by(|a, b| key(a).total_cmp(&key(b)));
    let (cures, mut others): (Vec<_>, Vec<_>) = places.into_iter().partition(|&it| helpful[it].1.badness == 0.0);
    let mut seen = FxHashSet::default();
    others.retain(|&it| seen.insert(helpful[it].1.behaviour));
    cures.into_iter().take(CURES).chain(others.into_iter().take(LEADS)).collect()
}

impl Fact for Tried {
    fn describe(&self, _: &Board) -> String {
        let cures = self.helpful.iter().filter(|(_, it)| it.badness == 0.0).count();
        let taken: usize = self.taken.iter().map(|(_, taken)| taken).sum();
        format!(
            "{taken} edits have been tried; of the last wave {} help, and {cures} pass every test",
            self.helpful.len()
        )
    }
}
