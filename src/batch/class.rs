//! What a class's submissions have in common. The JSON is these as they stand.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

use super::{Marked, Status};

/// How many submissions a tally names.
const EXAMPLES: usize = 3;

/// What a class's submissions have in common. Each list has the commonest first.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Class {
    pub submissions: usize,
    pub passed: usize,
    pub failed: usize,
    pub not_compiled: usize,
    pub not_run: usize,
    pub approaches: Vec<Tally>,
    pub mistakes: Vec<Tally>,
    pub missing_plans: Vec<Tally>,
    pub failing_tests: Vec<Tally>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Tally {
    pub name: String,
    pub count: usize,
    /// How many of those pass every test.
    pub passed: usize,
    /// Submissions or, for a mistake that is located, its places.
    pub examples: Vec<String>,
    /// The places of all of them in the class.
    #[serde(skip)]
    pub members: Vec<usize>,
}

impl Class {
    pub fn of(all: &[Marked]) -> Self {
        let count = |status| all.iter().filter(|it| it.status == status).count();
        let name = |it: &Marked| it.name.clone();
        let place = |it: &Marked| it.fault.as_ref().map_or(it.name.clone(), |it| format!("{}:{}", it.file, it.line));
        let approach =
            |it: &Marked| if it.approach.is_empty() { "no known plan".into() } else { it.approach.join(" + ") };
        Self {
            submissions: all.len(),
            passed: count(Status::Passed),
            failed: count(Status::Failed),
            not_compiled: count(Status::NotCompiled),
            not_run: count(Status::NotRun),
            approaches: tally(all, |it| vec![approach(it)], name),
            mistakes: tally(all, |it| it.mistake.iter().cloned().collect(), place),
            missing_plans: tally(all, |it| it.missing_plans.clone(), name),
            failing_tests: tally(all, |it| it.failures.iter().map(|it| it.test.clone()).collect(), name),
        }
    }
}

fn tally(all: &[Marked], names: impl Fn(&Marked) -> Vec<String>, example: impl Fn(&Marked) -> String) -> Vec<Tally> {
    let mut groups: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    for (place, marked) in all.iter().enumerate() {
        names(marked).into_iter().for_each(|name| groups.entry(name).or_default().push(place));
    }
    let tally = |(name, members): (String, Vec<usize>)| Tally {
        name,
        count: members.len(),
        passed: members.iter().filter(|&&it| all[it].status == Status::Passed).count(),
        examples: members.iter().take(EXAMPLES).map(|&it| example(&all[it])).collect(),
        members,
    };
    let mut tallies: Vec<_> = groups.into_iter().map(tally).collect();
    tallies.sort_by_key(|it| Reverse(it.count));
    tallies
}
