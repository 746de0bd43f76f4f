//! Reads the correct program that a faulty one is compared with. It is never built or run.

use std::path::PathBuf;

use anyhow::bail;
use plansight_blackboard::{Bid, Board, Kind, KnowledgeSource, News, Posts};
use plansight_comparison::Reference;
use plansight_evidence::Afterwards;
use plansight_model::ranking::PlanSummary;
use plansight_model::spectra::Spectra;
use plansight_parser::Project;
use plansight_repair::Exemplar;

use super::Plans;
use crate::Sources;
use crate::recognition::{definitions, recognise};

pub struct ReferenceReader<'a> {
    pub sources: Sources,
    pub plans: Plans<'a>,
}

pub fn find(path: PathBuf) -> anyhow::Result<Sources> {
    let sources = Sources::find(&[path]);
    if let Some(skipped) = sources.skipped.iter().find(|skipped| skipped.named) {
        bail!("--reference {skipped}");
    }
    Ok(sources)
}

impl KnowledgeSource for ReferenceReader<'_> {
    fn name(&self) -> &'static str {
        "reference reader"
    }

    fn wakes_on(&self) -> Vec<Kind> {
        vec![Kind::of::<Spectra>()]
    }

    fn bid(&self, _: &Board, _: News) -> Option<Bid> {
        Some(Afterwards::Reading.bid(self.sources.files.iter().map(|it| it.bytes.len() as u64).sum()))
    }

    fn run(&self, _: &Board, _: News, posts: &mut Posts) {
        let (sources, Some(catalogue)) = (&self.sources, (self.plans)()) else { return };
        let project = Project::new(sources.files.clone());
        let all = definitions(&project, sources);
        let chosen = Vec::from_iter(0..all.len());
        let recognition = recognise(&project, &catalogue.library, &all, &chosen, Default::default(), || ());
        let plans = recognition.functions.into_iter().flat_map(|it| it.plans).filter(|found| !found.trivial);
        let plans = plans.map(|found| PlanSummary { name: found.plan, sentence: found.sentence }).collect();
        let units = || sources.files.iter().map(|file| project.unit(file)).collect();
        posts.post(Exemplar(units()), &[]);
        posts.post(Reference { units: units(), plans }, &[]);
    }
}
