//! Reads the correct program that a faulty one is compared with. It is never built or run.

use std::path::PathBuf;

use anyhow::bail;
use plansight_blackboard::Board;
use plansight_comparison::Reference;
use plansight_library::Library;
use plansight_model::ranking::PlanSummary;
use plansight_parser::Project;
use plansight_repair::Exemplar;

use crate::Sources;
use crate::recognition::{definitions, recognise};

pub fn find(path: PathBuf) -> anyhow::Result<Sources> {
    let sources = Sources::find(&[path]);
    if let Some(skipped) = sources.skipped.iter().find(|skipped| skipped.named) {
        bail!("--reference {skipped}");
    }
    Ok(sources)
}

pub fn give(board: &mut Board, sources: &Sources, library: &Library) {
    let project = Project::new(sources.files.clone());
    let all = definitions(&project, sources);
    let recognition = recognise(&project, library, &all, &Vec::from_iter(0..all.len()), Default::default(), || ());
    let plans = recognition.functions.into_iter().flat_map(|function| function.plans).filter(|found| !found.trivial);
    let units = || sources.files.iter().map(|file| project.unit(file)).collect();
    board.give(Exemplar(units()));
    board.give(Reference {
        units: units(),
        plans: plans.map(|found| PlanSummary { name: found.plan, sentence: found.sentence }).collect(),
    });
}
