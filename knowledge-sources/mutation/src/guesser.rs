//! Guesses at a missing test: makes a change act only where an omen holds, and sees whether that is a cure.
//!
//! Each passing test that a guess breaks is one in which the next omen must not hold.

use std::ops::Range;

use plansight_blackboard::{Bid, Board, Kind, KnowledgeSource, News, Posts};
use plansight_evidence::{Runner, omens};
use plansight_model::spectra::{Caveat, StatementId};
use plansight_rewrite::{Change, Role};
use plansight_runner::watch::Watch;
use plansight_runner::{Result, Setting};
use rustc_hash::FxHashMap;

use crate::MustStop;
use crate::breeder::Laboratory;
use crate::brood::{Candidate, Station};
use crate::clues::{self, Attempt, Deed};
use crate::mutator::tried;
use crate::trial::{Effect, Trial};
use crate::watcher::{Omens, stations};

/// At how many of the stations with the best omens every blunt mutant is tried, even one that did not help by itself.
const OMINOUS: usize = 25;
const MAX_LEADS: usize = 500;
/// How many omens are tried for a lead.
const ROUNDS: usize = 5;
/// What a lead takes on average, in runs.
const RUNS_OF_A_LEAD: u64 = 15;
/// How much an omen's own score counts, beside the tests that the change is known to fix and to break.
const WEIGHT_OF_A_SCORE: f64 = 0.2;
/// A later omen may hold in at most this share of the tests that are known to break.
const MAX_STILL_BROKEN: f64 = 0.2;

/// A change that may be right for some values only.
struct Lead<'a> {
    statement: StatementId,
    station: &'a Station,
    questions: Range<usize>,
    /// `None` reverses the condition.
    candidate: Option<Candidate<'a>>,
    /// What it does when it always acts.
    blunt: Option<&'a Effect>,
}

/// The best that came of a lead.
struct Guess {
    omen: String,
    effect: Effect,
}

pub struct Guesser<'a> {
    pub must_stop: MustStop<'a>,
}

impl KnowledgeSource for Guesser<'_> {
    fn name(&self) -> &'static str {
        "guesser"
    }

    fn wakes_on(&self) -> Vec<Kind> {
        vec![Kind::of::<Omens>()]
    }

    fn bid(&self, board: &Board, _: News) -> Option<Bid> {
        let cost = RUNS_OF_A_LEAD * board.first::<Laboratory>()?.1.panel.usual_cost();
        Bid::each(leads(board)?.len(), 1.0, cost)
    }

    fn run(&self, board: &Board, _: News, posts: &mut Posts) {
        let (Some((_, trial)), Some((id, omens)), Some(leads)) =
            (Trial::on(board, self.must_stop), board.first::<Omens>(), leads(board))
        else {
            return;
        };
        match trial.each(&leads, |runner, lead| lead.follow(&trial, runner, omens)) {
            Ok(guesses) => {
                let mut guessed: Vec<_> =
                    leads.iter().zip(&guesses).filter_map(|(lead, it)| Some((lead, it.as_ref()?))).collect();
                guessed.sort_by_key(|(lead, _)| (lead.statement, !lead.is_of_a_condition()));
                for own in guessed.chunk_by(|(a, _), (b, _)| a.statement == b.statement) {
                    let attempts = own.iter().map(|(lead, it)| Attempt {
                        deed: lead.deed(),
                        omen: Some(&it.omen),
                        effect: &it.effect,
                    });
                    for clue in clues::against(own[0].0.statement, attempts.collect(), trial.spectra) {
                        posts.post(clue, &[id.any()]);
                    }
                }
            }
            Err(error) => _ = posts.post(Caveat(format!("no missing test was looked for: {error}")), &[id.any()]),
        }
    }
}

/// The most promising first.
fn leads(board: &Board) -> Option<Vec<Lead<'_>>> {
    let (laboratory, omens) = (board.first::<Laboratory>()?.1, board.first::<Omens>()?.1);
    let mut mutants: FxHashMap<_, Vec<_>> = FxHashMap::default();
    tried(board)?
        .for_each(|(candidate, effect)| mutants.entry(candidate.statement).or_default().push((candidate, effect)));
    let score = |questions: &Range<usize>| omens.best(questions.clone()).map_or(0.0, |best| omens.scores[best]);
    let all = stations(laboratory).zip(&omens.stations).filter(|(_, range)| range.len() > 1);
    let mut all: Vec<_> = all.map(|(station, questions)| (score(questions), station, questions)).collect();
    all.sort_by(|(a, ..), (b, ..)| b.total_cmp(a));

    let (mut leads, mut ominous) = (Vec::new(), 0);
    for (_, (statement, station), questions) in all {
        let own = mutants.get(&statement).into_iter().flatten();
        let lead = |candidate, blunt| Lead { statement, station, questions: questions.clone(), candidate, blunt };
        if let Some(outcome) = station.outcome {
            let reversed = if outcome { "0" } else { "1" };
            let mut always =
                own.filter(|(it, _)| matches!(it.role, Role::Condition { .. }) && it.mutant.text == reversed);
            leads.push(lead(
                None,
                always.find(|(it, _)| it.mutant.change == Change::Outcome).map(|&(_, effect)| effect),
            ));
            continue;
        }
        ominous += 1;
        for &(candidate, effect) in own.filter(|(it, _)| !matches!(it.role, Role::Condition { .. } | Role::Effect)) {
            let is_blunt =
                matches!(candidate.mutant.change, Change::Outcome | Change::Removal | Change::Jump | Change::Addition);
            let is_rough = is_blunt || candidate.mutant.change == Change::Value;
            if is_rough && effect.fixes_most() || is_blunt && ominous <= OMINOUS {
                leads.push(lead(Some(candidate), Some(effect)));
            }
        }
    }
    leads.sort_by_key(|lead| !lead.blunt.is_some_and(Effect::fixes_most));
    leads.truncate(MAX_LEADS);
    Some(leads)
}

impl Lead<'_> {
    fn deed(&self) -> Deed<'_> {
        self.candidate.map_or(Deed::Outcome(self.station.outcome == Some(false)), |it| Deed::Mutant(it.mutant))
    }

    /// A missing operand is a likelier story than a missing jump.
    fn is_of_a_condition(&self) -> bool {
        self.candidate.is_none_or(|it| it.mutant.change == Change::Outcome)
    }

    fn follow(&self, trial: &Trial, runner: &mut Runner, omens: &Omens) -> Result<Option<Guess>> {
        // Where the change does not help by itself, the omens' scores are all there is to go by.
        let Effect { fixed: wanted, mut broken, .. } =
            self.blunt.filter(|it| it.fixes_most()).cloned().unwrap_or_default();
        let mut untried: Vec<_> = self.questions.clone().filter_map(|at| Some((at, omens.questions[at]?))).collect();
        let mut best: Option<Guess> = None;
        for round in 0..ROUNDS {
            let share = |question, tests: &[usize]| {
                let holding = tests.iter().filter(|&&test| omens.holds(question, test) == Some(true));
                holding.count() as f64 / tests.len().max(1) as f64
            };
            let fit = |at| share(at, &wanted) - share(at, &broken) + WEIGHT_OF_A_SCORE * omens.scores[at];
            let fits = untried.iter().map(|&(at, _)| fit(at)).enumerate();
            let Some((index, _)) = fits.rev().max_by(|a, b| a.1.total_cmp(&b.1)) else { break };
            let (at, question) = untried.remove(index);
            // The next omen would not spare even the tests that are known to break.
            if round > 0 && share(at, &broken) > MAX_STILL_BROKEN {
                break;
            }
            let switch = self.candidate.map_or(0, |candidate| candidate.number);
            let setting = Setting { switch, watch: Watch::Ask(self.station.point, question), ..Setting::default() };
            let can_differ =
                |juror: &_| trial.reaches(juror, self.statement) && omens.holds(at, juror.test) != Some(false);
            let effect = trial.effect(runner, setting, &can_differ)?;
            let goes_on = effect.fixes_most() && !effect.broken.is_empty();
            broken.extend(&effect.broken);
            if effect.merit(trial.spectra) > best.as_ref().map_or(0.0, |best| best.effect.merit(trial.spectra)) {
                best = Some(Guess { omen: omens::text(&self.station.terms, &question), effect });
            }
            if !goes_on {
                break;
            }
        }
        Ok(best)
    }
}
