//! Which plans fire on some code, and what stays unexplained.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use plansight_model::Name;
use schemars::JsonSchema;
use serde::Serialize;

use super::Place;
use crate::plans::{Catalogue, Layer};
use crate::recognition::{Recognition, StepKind, Summary};

#[derive(Serialize, JsonSchema)]
pub struct Stats {
    /// The most places first.
    pub fired: Vec<Fired>,
    /// The plans that are found nowhere.
    pub silent: Vec<Silent>,
    /// The longest first.
    pub unexplained: Vec<Unexplained>,
    pub summary: Summary,
}

#[derive(Serialize, JsonSchema)]
pub struct Fired {
    pub plan: Name,
    pub layer: Layer,
    pub trivial: bool,
    pub places: usize,
    pub files: usize,
    pub first: Place,
}

#[derive(Serialize, JsonSchema)]
pub struct Silent {
    pub plan: Name,
    pub layer: Layer,
}

#[derive(Serialize, JsonSchema)]
pub struct Unexplained {
    #[serde(flatten)]
    pub place: Place,
    pub kind: StepKind,
    pub lines: u32,
    pub sentence: String,
}

pub fn of(recognition: Recognition, catalogue: &Catalogue) -> Stats {
    let (mut places, mut unexplained) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
    for function in &recognition.functions {
        let place = |line| Place { file: function.file.clone(), line, function: function.name.clone() };
        for found in &function.plans {
            places
                .entry((&found.plan, found.trivial))
                .or_default()
                .push(place(*found.lines.first().unwrap_or(&function.line)));
        }
        for step in function.outline.iter().filter(|it| matches!(it.kind, StepKind::Loop | StepKind::Chunk)) {
            let lines = step.end_line.saturating_sub(step.line) + 1;
            unexplained.push(Unexplained {
                place: place(step.line),
                kind: step.kind,
                lines,
                sentence: step.sentence.clone(),
            });
        }
    }
    unexplained.sort_by_key(|it| Reverse(it.lines));
    let layer = |plan: &str| catalogue.files(plan)[0].layer;
    let plans = &catalogue.library.plans;
    let names = plans.indices().map(|it| &plans.card(it).name);
    let silent = names.filter(|&name| [false, true].iter().all(|&trivial| !places.contains_key(&(name, trivial))));
    let silent = silent.map(|it| Silent { plan: it.clone(), layer: layer(it) }).collect();
    let tally = |((plan, trivial), places): ((&Name, bool), Vec<Place>)| Fired {
        plan: plan.clone(),
        layer: layer(plan),
        trivial,
        places: places.len(),
        files: places.iter().map(|it| &it.file).collect::<BTreeSet<_>>().len(),
        first: places[0].clone(),
    };
    let mut fired: Vec<_> = places.into_iter().map(tally).collect();
    fired.sort_by_key(|it| Reverse(it.places));
    Stats { fired, silent, unexplained, summary: recognition.summary }
}
