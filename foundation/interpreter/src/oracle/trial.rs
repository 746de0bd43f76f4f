//! Runs a piece of code under one binding, and compares what it leaves with what the plan does.

use super::cases::{Case, Cases};
use super::is_close;
use super::readings::Reading;
use super::stage::{Setting, Stage};
use super::view::ArrayView;
use crate::run::{Fault, Halt, Value};

/// Fuel on top of a multiple of the plan's steps. The first cases are small, and most bindings get no further; a
/// plan on numbers alone may be done by an algorithm of quite another cost, such as trying every bit of a word.
const FIRST_FUEL: u64 = 60;
const FIRST_FUEL_FOR_NUMBERS: u64 = 600;
const FUEL: u64 = 5000;

/// How a run differs from the plan's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Difference {
    Halted(Halt),
    /// The code leaves nothing of the right kind, under any binding.
    Unreadable,
    /// This role's elements.
    Array(usize),
    /// This one of the results, with what was returned.
    Result(usize, Option<Value>),
}

pub(super) struct Trial<'a> {
    pub setting: Setting<'a>,
    pub stage: &'a mut Stage,
    /// Those that have held so far.
    pub readings: &'a mut Vec<Reading>,
}

impl Case {
    pub fn fuel(&self) -> u64 {
        FUEL + 16 * self.steps
    }
}

impl Trial<'_> {
    /// Tries every usual case, and says whether the code did no more than the plan.
    pub fn usual(&mut self, cases: &Cases) -> Result<bool, Difference> {
        self.readings.clear();
        let usual = cases.usual();
        for (result, kind) in usual[0].results.iter().enumerate() {
            Reading::all(result, kind, self.setting, self.readings);
        }
        if (0..cases.outputs.len()).any(|result| self.readings.iter().all(|it| it.result != result)) {
            return Err(Difference::Unreadable);
        }
        // Sorting splits an array at every pivot, so it must be told from a split by how often it leaves order.
        let mut lead_of_sorted = 0;
        // Code that strays past an array's end on a few inputs, and is right on the rest, is a faulty copy of the plan.
        let mut strays_left = if self.setting.interface.distinctive { usual.len() / 4 } else { 0 };
        let on_numbers = self.setting.interface.collections().next().is_none() && self.setting.interface.distinctive;
        let first_fuel = if on_numbers { FIRST_FUEL_FOR_NUMBERS } else { FIRST_FUEL };
        for (number, case) in usual.iter().enumerate() {
            let tried = match self.case(case, if number < 2 { first_fuel + 6 * case.steps } else { case.fuel() }) {
                Err(Difference::Halted(Halt { fault: Fault::OutOfBounds, .. })) if number > 0 && strays_left > 0 => {
                    strays_left -= 1;
                    false
                }
                outcome => outcome?,
            };
            if tried
                && case.pivot.is_some()
                && let [_, inner @ .., _, _] = &self.keys(case, case.arrays[0].0)[..]
                && inner.len() > 3
            {
                lead_of_sorted += if inner.is_sorted() { 1 } else { -1 };
            }
        }
        Ok(lead_of_sorted <= 0)
    }

    /// `false` where the code's types cannot hold the input.
    pub fn case(&mut self, case: &Case, fuel: u64) -> Result<bool, Difference> {
        let Self { setting, stage, readings } = self;
        if stage.set(*setting, &case.input, fuel).is_none() {
            return Ok(false);
        }
        let returned = stage.machine.run(&setting.subject.program).map_err(Difference::Halted)?;
        readings.retain_mut(|reading| reading.holds(&case.results[reading.result], stage, *setting, returned));
        if let Some(result) = (0..case.results.len()).find(|&result| readings.iter().all(|it| it.result != result)) {
            return Err(Difference::Result(result, returned));
        }
        match case.arrays.iter().find(|(role, wanted)| !self.leaves(case, *role, wanted)) {
            Some((role, _)) => Err(Difference::Array(*role)),
            None => Ok(true),
        }
    }

    pub fn keys(&self, case: &Case, role: usize) -> Vec<f64> {
        let keys = |array: ArrayView| array.keys(&self.stage.machine.memory, case.input.values[role].len()).collect();
        self.stage.array(self.setting, role).map(keys).unwrap_or_default()
    }

    fn leaves(&self, case: &Case, role: usize, wanted: &[Option<f64>]) -> bool {
        if let Some(pivot) = case.pivot {
            let mut keys = self.keys(case, role);
            let is_split = keys.iter().filter(|&&key| key != pivot).map(|&key| key > pivot).is_sorted();
            let mut before: Vec<_> = case.input.values[role].iter().map(|&key| key as f64).collect();
            keys.sort_by(f64::total_cmp);
            before.sort_by(f64::total_cmp);
            return is_split && keys == before;
        }
        self.stage.array(self.setting, role).is_some_and(|array| {
            let keys = array.keys(&self.stage.machine.memory, wanted.len());
            keys.zip(wanted).all(|(key, wanted)| wanted.is_none_or(|wanted| is_close(key, wanted)))
        })
    }
}
