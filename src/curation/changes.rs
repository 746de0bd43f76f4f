//! The matches that one library has and another has not.

use plansight_library::Library;
use plansight_model::Name;
use plansight_model::syntax::Definition;
use plansight_parser::Project;
use schemars::JsonSchema;
use serde::Serialize;

use super::Place;
use crate::recognition::{Request, recognise};

#[derive(Serialize, JsonSchema)]
pub struct Match {
    #[serde(flatten)]
    pub place: Place,
    pub plan: Name,
    pub sentence: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Changes {
    pub functions: usize,
    pub gained: Vec<Match>,
    pub lost: Vec<Match>,
}

/// `done` is called twice for each function.
pub fn between(project: &Project, all: &[Definition], libraries: [&Library; 2], done: impl Fn() + Sync) -> Changes {
    let chosen: Vec<_> = (0..all.len()).collect();
    let [before, after] = libraries.map(|library| {
        let mut matches = std::collections::BTreeMap::new();
        for function in recognise(project, library, all, &chosen, Request::default(), &done).functions {
            for step in function.outline.into_iter().filter(|it| it.kind == crate::StepKind::Plan) {
                let place = Place { file: function.file.clone(), line: step.line, function: function.name.clone() };
                matches.extend(step.plan.map(|plan| ((place, plan), step.sentence)));
            }
        }
        matches
    });
    let [gained, lost] = [(&after, &before), (&before, &after)].map(|(these, others)| {
        let only = these.iter().filter(|(key, _)| !others.contains_key(key));
        only.map(|((place, plan), sentence)| Match {
            place: place.clone(),
            plan: plan.clone(),
            sentence: sentence.clone(),
        })
        .collect()
    });
    Changes { functions: all.len(), gained, lost }
}
