//! Works out a condition from the values at which tests need each outcome.
//!
//! An edit that helps some tests and harms others may be right for some values only. The tests run again while the
//! values at its place are watched, and it is proposed under each comparison that parts the two kinds of test.

mod comparisons;
mod forms;
mod stations;

use plansight_blackboard::{Bid, Board, Fact, Id, Kind, KnowledgeSource, News, Posts};
use plansight_evidence::Probe;
use plansight_model::source::Span;
use plansight_rewrite::{Edit, Event, Term};
use plansight_runner::watch::Watch;
use plansight_runner::{Result, Setting};
use rustc_hash::FxHashMap;

use crate::editing::candidate::{Candidate, Schema, Side, Splice};
use crate::proposer::Patient;
use crate::trying::assessor::Assessment;
use crate::trying::stage::Stage;
use crate::trying::trial::Effect;
use crate::trying::trier::Tried;
use crate::{MustStop, order};
use comparisons::{Omen, fittest};
use stations::{Forked, Station, When, stations};

/// How many failing and passing tests are watched.
const WITNESSES: [usize; 2] = [40, 400];
/// How many helpful edits get conditions, and how many each gets.
const HELPFUL: usize = 60;
const CONDITIONS: usize = 14;

/// Conditions have been worked out for a draft.
struct Watched(Id<Assessment>);

pub struct Synthesiser<'a> {
    pub must_stop: MustStop<'a>,
}

/// The best draft whose likely edits have been tried.
fn next(board: &Board) -> Option<(Id<Assessment>, f32)> {
    let is_ready = |id: Id<Assessment>| {
        board.all::<Tried>().any(|(_, it)| it.assessment == id) && board.all::<Watched>().all(|(_, it)| it.0 != id)
    };
    let ready = board.all::<Assessment>().filter(|&(id, it)| is_ready(id) && board[it.draft].may_be_wilder());
    ready.map(|(id, it)| (id, order::of_synthesis(board, it))).min_by(|a, b| a.1.total_cmp(&b.1))
}

fn witnesses(assessment: &Assessment) -> impl Iterator<Item = usize> {
    let Assessment { failing, passing, .. } = assessment;
    [failing, passing].into_iter().zip(WITNESSES).flat_map(|(tests, most)| tests.iter().copied().take(most))
}

impl KnowledgeSource for Synthesiser<'_> {
    fn name(&self) -> &'static str {
        "synthesiser"
    }

    fn wakes_on(&self) -> Vec<Kind> {
        vec![Kind::of::<Tried>(), Kind::of::<Watched>()]
    }

    fn bid(&self, board: &Board, _: News) -> Option<Bid> {
        let (id, place) = (order::is_searching(board) && !(self.must_stop)()).then(|| next(board))??;
        let stage = board.first::<Stage>()?.1;
        let runs: u64 = witnesses(&board[id]).map(|test| stage.allowances[test].1).sum();
        Some(order::bid(place, 2 * stage.cost_of_a_build + 3 * runs))
    }

    fn run(&self, board: &Board, _: News, posts: &mut Posts) {
        let Some((id, _)) = next(board) else { return };
        posts.post(Watched(id), &[id.any()]);
        let Some(patient) = Patient::new(board, &board[id]) else { return };
        let mut helpful: Vec<_> =
            board.all::<Tried>().filter(|(_, it)| it.assessment == id).flat_map(|(_, it)| &it.helpful).collect();
        // To change a value for the sake of one test is to write down its answer.
        let is_general = |it: &Candidate, effect: &Effect| {
            let Splice { side, text, .. } = &it.splices[0];
            *side != Side::Over
                || text.is_empty()
                || matches!(it.schema, Schema::Call | Schema::Outcome)
                || effect.closer.len() > 1
        };
        helpful.retain(|(it, effect)| it.splices.len() == 1 && it.stand_ins.is_empty() && is_general(it, effect));
        let promise = |(it, effect): &(Candidate, Effect)| {
            it.cost - 4.0 * (effect.fixed + effect.closer.len()) as f32 / board[id].failing.len().min(10) as f32
        };
        helpful.sort_by(|a, b| promise(a).total_cmp(&promise(b)));
        // A macro can make a value other than it looks, and then nothing is learnt.
        patient.post(id, synthesise(&patient, &helpful, self.must_stop).unwrap_or_default(), posts);
    }
}

/// The counters of each test, in a build that watches all the stations.
fn watch(
    patient: &Patient,
    (stations, forks): &(Vec<Station>, Vec<Forked>),
    counters: usize,
    tests: &[usize],
    must_stop: MustStop,
) -> Result<Vec<Vec<u32>>> {
    let stage = patient.stage;
    let probe = |it: &Station| it.point.probe(it.terms.iter().map(Term::number), stage.rig.is_project());
    let find = |file: usize, span: Span, when| {
        stations.iter().find(|it| it.file == file && it.when == when && it.view.span(it.statement) == span)
    };
    let before = |file: usize, it: &Probe| {
        let Event::Statement(id) = it.site.event else { return None };
        find(file, patient.units[file].functions[it.function].statements[id].span, When::Before).map(probe)
    };
    let others = |file: usize| {
        let after = stations.iter().filter(|it| it.file == file && it.when == When::After);
        let after = after.map(|it| (true, Edit::insertion(it.view.span(it.statement).end, format!("{};", probe(it)))));
        let forks = forks.iter().filter(|(own, ..)| *own == file).filter_map(|(_, span, lookout)| {
            let [no, yes] = [false, true].map(|outcome| find(file, *span, When::Outcome(outcome)).map(probe));
            Some(lookout.condition.as_ref()?.reversing([no?, yes?]).map(|edit| (false, edit)))
        });
        after.chain(forks.flatten()).collect()
    };
    let build = stage.build(&patient.units, &patient.draft.steps, before, others, counters, must_stop)?;
    stage.rig.each(&build, &patient.board[stage.suite], tests, |runner, &test| {
        let setting = Setting { watch: Watch::Everything, ..Setting::default() };
        Ok(runner.run(test, stage.allowances[test].0, setting)?.counts.to_vec())
    })
}

fn synthesise(patient: &Patient, helpful: &[&(Candidate, Effect)], must_stop: MustStop) -> Result<Vec<Candidate>> {
    let (assessment, mut counters) = (patient.assessment, patient.stage.rig.first_counter());
    let watched = stations(patient, &mut counters);
    let mut tests: Vec<_> =
        witnesses(assessment).chain(helpful.iter().flat_map(|(_, it)| it.harmed.iter().copied().take(4))).collect();
    tests.sort_unstable();
    tests.dedup();
    let counts = watch(patient, &watched, counters, &tests, must_stop)?;
    let place: FxHashMap<_, _> = tests.iter().zip(0..).map(|(&test, place)| (test, place)).collect();
    let places = |tests: &[usize]| tests.iter().filter_map(|test| place.get(test).copied()).collect::<Vec<usize>>();
    let (failing, passing) = (places(&assessment.failing), places(&assessment.passing));

    let (mut candidates, mut room) = (Vec::new(), HELPFUL);
    for station in &watched.0 {
        let sightings: Vec<_> = counts.iter().map(|counts| station.point.sighting(counts)).collect();
        let omens = station.omens(&sightings, &failing);
        let mut propose =
            |wanted: &[usize], harmed: &[usize], most: usize, cost: f32, form: &dyn Fn(&Omen) -> Option<Splice>| {
                for (omen, misfit) in fittest(&omens, wanted, harmed).into_iter().take(most) {
                    let candidate = form(omen).map(|it| Candidate::new(Schema::Synthesis, station.file, vec![it]));
                    let reason = Some("The condition was worked out from the tests' values.".into());
                    candidates.extend(candidate.map(|it| Candidate {
                        cost: cost + omen.cost + 3.0 * misfit,
                        reason,
                        ..it
                    }));
                }
            };
        let own: Vec<_> =
            helpful.iter().filter(|(it, _)| it.file == station.file && station.suits(&it.splices[0])).collect();
        match station.when {
            When::Outcome(outcome) => {
                let always = own.iter().find(|(it, _)| it.splices[0].text == [b'0' + u8::from(!outcome)]);
                let form = |omen: &Omen| station.reversed(outcome, omen);
                always
                    .into_iter()
                    .for_each(|(_, it)| propose(&places(&it.closer), &places(&it.harmed), CONDITIONS, -0.5, &form));
                propose(&failing, &passing, CONDITIONS, 0.0, &form);
            }
            _ => {
                for (candidate, effect) in own.into_iter().take(room.min(6)) {
                    room -= 1;
                    let form = |omen: &Omen| station.guarded(&candidate.splices[0], omen);
                    let most = if effect.harmed.is_empty() { 3 * CONDITIONS } else { CONDITIONS };
                    propose(
                        &places(&effect.closer),
                        &places(&effect.harmed),
                        most,
                        0.3 * candidate.schema.cost(),
                        &form,
                    );
                }
                for splice in station.blunt_edits() {
                    propose(&failing, &passing, CONDITIONS / 2, 1.0, &|omen| station.guarded(&splice, omen));
                }
            }
        }
    }
    Ok(candidates)
}

impl Fact for Watched {
    fn describe(&self, _: &Board) -> String {
        "the values of that draft have been watched".into()
    }
}
