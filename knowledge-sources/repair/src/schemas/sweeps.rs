//! One slip is often made throughout a statement or a function, and mending one place alone may help no test.

use std::collections::BTreeMap;

use plansight_model::syntax::StmtId;

use super::Scene;
use crate::editing::candidate::{Candidate, Schema};

pub fn add(scene: &mut Scene) {
    let view = scene.view;
    let mut groups: BTreeMap<(u64, Option<StmtId>), Vec<&Candidate>> = BTreeMap::new();
    for (key, candidate) in scene.found.iter().filter_map(|(key, candidate)| Some(((*key)?, candidate))) {
        let holder = view.holder(candidate.splices[0].span);
        let around = view.ancestors(holder).find(|&it| view.is_loop(it));
        let scopes = [None, Some(holder)].into_iter().chain(around.map(Some));
        scopes.for_each(|scope| groups.entry((key, scope)).or_default().push(candidate));
    }
    let mut sweeps = Vec::new();
    for ((_, scope), mut members) in groups {
        members.sort_by_key(|it| it.splices[0].span);
        members.dedup_by(|later, earlier| later.splices[0].span.start < earlier.splices[0].span.end);
        let Candidate { schema, cost, .. } = *members[0];
        // The same comparison or words in several places tend to be right or wrong together.
        let extra = match schema {
            Schema::Sweep | Schema::Wording | Schema::Structure | Schema::Call => -0.3,
            Schema::Cast => -0.4,
            Schema::Operator | Schema::Removal | Schema::Check => 0.2,
            Schema::Variable | Schema::Constant => 0.6,
            _ => 1.2,
        };
        if members.len() > 1 {
            let splices = members.iter().map(|it| it.splices[0].clone()).collect();
            let cost = cost + extra + if scope.is_some() { 0.4 } else { 0.0 };
            sweeps.push((None, Candidate { cost, ..Candidate::new(schema, scene.file, splices) }));
        }
    }
    // Alone, those are mutants.
    scene.found.retain(|(_, it)| it.schema != Schema::Sweep);
    scene.found.extend(sweeps);
}
