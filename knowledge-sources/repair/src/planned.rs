//! Rewrites a near miss toward its plan.

use std::path::PathBuf;

use plansight_blackboard::{Board, Fact};
use plansight_model::near_miss::Patch;

use crate::editing::candidate::{Candidate, Schema, Splice};
use crate::editing::history::carried;
use crate::editing::layout::spliced;
use crate::proposer::Patient;

/// The edit that makes a part of the program its plan, in the code's own names.
pub struct Remedy {
    pub path: PathBuf,
    pub edit: Vec<Patch>,
    /// Which plan, and what is wrong without the edit.
    pub reason: String,
}

pub fn propose(patient: &Patient) -> Vec<Candidate> {
    let candidate = |Remedy { path, edit, reason }: &Remedy| {
        let file = patient.units.iter().position(|it| it.file.path == *path)?;
        let splice =
            |it: &Patch| Some(Splice::verbatim(carried(&patient.draft.steps, file, it.span)?, it.text.as_str()));
        let splices: Vec<_> = edit.iter().map(splice).collect::<Option<_>>()?;
        let span = splices.iter().map(|it| it.span).reduce(|a, b| a.join(b))?;
        let view = patient.views[file].around(span)?;
        // Its parts, such as a pair of braces, may make sense only together.
        let whole = view.span(view.holder(span));
        let stand_ins = vec![Splice::verbatim(whole, spliced(view, whole, &splices))];
        Some(Candidate { reason: Some(reason.clone()), stand_ins, ..Candidate::new(Schema::Plan, file, splices) })
    };
    patient.board.all::<Remedy>().filter_map(|(_, it)| candidate(it)).collect()
}

impl Fact for Remedy {
    fn describe(&self, _: &Board) -> String {
        format!("remedy in {}: {}", self.path.display(), self.reason)
    }
}
