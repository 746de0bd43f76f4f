//! Blames what a project's test runs just before it fails, and what the checks before that one did not run.

use plansight_blackboard::{Bid, Board, Kind, KnowledgeSource, News, Posts};
use plansight_evidence::{Signal, Trail, Trails, quoted};
use plansight_model::spectra::{Spectra, StatementId};
use plansight_model::testing::{Ending, Failure};
use rustc_hash::FxHashMap;

use crate::{Blame, crash, tally};

/// So many statements before a crash share the blame.
const BEFORE_A_CRASH: usize = 20;
/// A statement is part of an endless loop if fewer than this have begun since it last did.
const TURN_OF_A_LOOP: u32 = 10_000;

pub struct Tracker;

/// A statement, as a trail has it.
struct Footprint {
    statement: StatementId,
    /// How many legs have run other statements since it last began.
    later_legs: usize,
    /// How many statements began after it within its last leg.
    age: u32,
    /// How many legs run it.
    legs: usize,
}

impl KnowledgeSource for Tracker {
    fn name(&self) -> &'static str {
        "tracker"
    }

    fn wakes_on(&self) -> Vec<Kind> {
        vec![Kind::of::<Trails>()]
    }

    fn bid(&self, board: &Board, news: News) -> Option<Bid> {
        board.first::<Spectra>().and(Bid::each(news.count::<Trails>(), 1.0, 10))
    }

    fn run(&self, board: &Board, _: News, posts: &mut Posts) {
        let (Some((id, Trails(trails))), Some((_, spectra))) = (board.first::<Trails>(), board.first::<Spectra>())
        else {
            return;
        };
        let footprints: Vec<_> = trails.iter().map(footprints).collect();
        for signal in [Signal::Late, Signal::Last, Signal::Novel, Signal::Crash] {
            let blames = trails.iter().zip(&footprints).flat_map(|(trail, footprints)| {
                blames(signal, trail, footprints, spectra, &board[spectra.suite].tests[trail.test].name)
            });
            tally(signal, blames, trails.len()).for_each(|clue| _ = posts.post(clue, &[id.any()]));
        }
    }
}

/// From the failure back.
fn footprints(trail: &Trail) -> Vec<Footprint> {
    let (mut footprints, mut places) = (Vec::new(), FxHashMap::default());
    for (later_legs, leg) in trail.back().enumerate() {
        for &(statement, age) in leg.ran.iter().rev() {
            let place = *places.entry(statement).or_insert_with(|| {
                footprints.push(Footprint { statement, later_legs, age, legs: 0 });
                footprints.len() - 1
            });
            footprints[place].legs += 1;
        }
    }
    footprints
}

fn blames(signal: Signal, trail: &Trail, footprints: &[Footprint], spectra: &Spectra, name: &str) -> Vec<Blame> {
    // From 1 for the first, to nearly 0 for the last of so many.
    let fading = |place: usize, all: usize| 1.0 - (place as f64).log(all as f64 + 1.0);
    let (legs, stop) = (trail.back().count(), stop(trail, spectra));
    let code = trail.back().next().map(|leg| &leg.code).filter(|code| !code.is_empty());
    let looping = footprints.iter().take_while(|it| it.later_legs == 0 && it.age < TURN_OF_A_LOOP);
    // Of an endless loop, the statement that comes first in the text speaks.
    let head = looping.clone().map(|it| it.statement).min();
    let (looping, stopped) = (looping.count(), |line| crash::sentence(stop?, name, line));
    let blame = |(place, it): (usize, &Footprint)| {
        let line = spectra.line(it.statement);
        let (strength, sentence) = match (signal, stop) {
            (Signal::Novel, _) => (fading(it.legs, legs), None),
            _ if !trail.is_cut => return None,
            (Signal::Late, _) => {
                let told =
                    |code: &String| format!("Line {line} runs in {}, just before test {name} fails.", quoted(code));
                (1.0 / (it.later_legs + 1) as f64, code.filter(|_| it.later_legs == 0).map(told))
            }
            (Signal::Last, _) => (fading(place + 1, footprints.len()), None),
            (_, Some(Ending::Signalled(_))) if place < BEFORE_A_CRASH => {
                (1.0 / (place + 1) as f64, stopped(line).filter(|_| place == 0))
            }
            (_, Some(Ending::OutOfSteps(_))) if place < looping => {
                (1.0, stopped(line).filter(|_| head == Some(it.statement)))
            }
            _ => return None,
        };
        Some(Blame { statement: it.statement, test: trail.test, strength, sentence })
    };
    footprints.iter().enumerate().filter_map(blame).collect()
}

/// How a test was stopped in the project's own code. An assertion of the test's that aborts is no crash.
pub fn stop(trail: &Trail, spectra: &Spectra) -> Option<Ending> {
    const ABORT: Ending = Ending::Signalled(6);
    let (Some(Failure::Stopped(ending)), Some(last)) = (&spectra.runs[trail.test].failure, trail.legs.last()) else {
        return None;
    };
    let is_a_check = last.ran.is_empty() || last.code.to_lowercase().contains("assert");
    let is_said = memchr::memmem::find(&trail.message, b"ssertion").is_some();
    (*ending != ABORT || !is_a_check && !is_said).then_some(*ending)
}
