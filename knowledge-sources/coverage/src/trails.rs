//! From the log of a failing test to its trail.

use std::cmp::Reverse;

use plansight_evidence::{Leg, Trail};
use plansight_model::spectra::StatementId;
use plansight_runner::record::Lap;
use plansight_workshop::Verdict;
use rustc_hash::FxHashMap;

use crate::test_code::Laps;

/// `test` is its place in the suite, and `statement_of` says what each counter stands for.
pub fn of(test: usize, verdict: &Verdict, statement_of: &FxHashMap<u32, StatementId>, laps: &Laps) -> Trail {
    let leg = |Lap { number, counts, .. }: &Lap| {
        let now = counts.first().map_or(0, |&[_, clock]| clock);
        // An endless loop takes the clock round.
        let aged =
            counts.iter().filter_map(|[counter, time]| Some((*statement_of.get(counter)?, now.wrapping_sub(*time))));
        let mut ran: Vec<_> = aged.collect();
        ran.sort_by_key(|&(_, age)| Reverse(age));
        Leg { code: laps.get(number).cloned().unwrap_or_default(), ran }
    };
    let legs = verdict.laps.iter().take(verdict.failing_lap.map_or(usize::MAX, |lap| lap + 1)).map(leg).collect();
    Trail { test, legs, is_cut: verdict.failing_lap.is_some(), message: verdict.message.clone() }
}
