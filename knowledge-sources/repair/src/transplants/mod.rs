//! Takes the pieces of a correct program for plans, and puts each, in the faulty program's own names, where it fits.

mod names;
mod pieces;

use plansight_blackboard::{Board, Fact};
use plansight_model::syntax::{Constant, Unit};
use rayon::prelude::*;

use crate::editing::candidate::{Candidate, Schema, Splice};
use crate::editing::tokens::size;
use crate::editing::view::{View, Views};
use crate::proposer::Patient;
use crate::trying::stage::Wanted;
use names::Naming;
use pieces::{Piece, Sort};

/// With more functions than this, only namesakes are compared.
const FEW_FUNCTIONS: usize = 6;
/// How many of a function's pieces are tried in one place, and in how many namings each.
const PIECES: usize = 14;
const NAMINGS: usize = 4;
/// Beyond this, pieces are paired only where they differ and their neighbours do not.
const MAX_PAIRS: usize = 30_000;

/// Given: a correct program for the same job.
pub struct Exemplar(pub Vec<Unit>);

pub fn propose(patient: &Patient) -> Vec<Candidate> {
    let may_borrow = patient.board.first::<Wanted>().is_some_and(|(_, it)| it.may_borrow);
    let Some((_, Exemplar(units))) = patient.board.first::<Exemplar>().filter(|_| may_borrow) else {
        return Vec::new();
    };
    let views: Vec<_> = units.iter().map(Views::new).collect();
    let theirs: Vec<_> = views.iter().flat_map(|it| &it.all).collect();
    let mut candidates = Vec::new();
    for (file, ours) in patient.suspects() {
        let is_comparable = |it: &&&View| theirs.len() <= FEW_FUNCTIONS || it.function.name == ours.function.name;
        for donor in theirs.iter().filter(is_comparable) {
            candidates.extend(between(patient, file, ours, donor));
        }
    }
    for (file, ours) in patient.units.iter().enumerate() {
        candidates.extend(units.iter().flat_map(|theirs| constants(file, ours, theirs)));
    }
    candidates
}

/// Macros and initialisers of one name that differ.
fn constants(file: usize, ours: &Unit, theirs: &Unit) -> Vec<Candidate> {
    let value = |it: &Constant| it.value.iter().copied().reduce(|a, b| a.join(b));
    let differing = ours.constants.iter().filter_map(|own| {
        let other = theirs.constants.iter().find(|it| it.name == own.name && it.parameters == own.parameters)?;
        let splice = Splice::over(value(own)?, &theirs.file.bytes[value(other)?.range()]);
        Some(Candidate {
            reason: Some("The reference has that.".into()),
            ..Candidate::new(Schema::Reference, file, vec![splice])
        })
    });
    differing.collect()
}

fn between(patient: &Patient, file: usize, ours: &View, donor: &View) -> Vec<Candidate> {
    if size(ours.bytes(ours.function.span), donor.bytes(donor.function.span)) == 0 {
        return Vec::new();
    }
    let naming = Naming::new(ours, donor);
    let (mut sites, mut grafts) = (pieces::of(ours), pieces::of(donor));
    grafts.retain(|it| naming.can_name(it.span));
    if sites.len() * grafts.len() > MAX_PAIRS {
        pieces::keep_differing([(ours, &mut sites), (donor, &mut grafts)]);
    }
    sites.retain(|it| patient.assessment.regions.suspicion(file, it.span) > 0.0);
    let room = patient.stage.max_size.saturating_sub(patient.draft.size());
    let at_site = |site: &Piece| {
        let mut suiting: Vec<_> = grafts.iter().filter_map(|graft| Some((graft, site.misfit(graft, room)?))).collect();
        suiting.sort_by(|a, b| a.1.total_cmp(&b.1));
        let mut candidates = Vec::new();
        for (graft, misfit) in suiting.into_iter().take(PIECES) {
            for named in naming.namings(graft, site, NAMINGS) {
                let splice = |text: Vec<u8>| site.splice(ours, text);
                let mut splices = vec![splice(named.text.clone())];
                let mut stand_ins = Vec::new();
                if !named.declarations.is_empty() {
                    let Some(first) = ours.items(ours.function.body).first().map(|&it| ours.span(it)) else { continue };
                    let declarations = named.declarations.join("\n");
                    stand_ins.push(splice([b"{", declarations.as_bytes(), &named.text, b"}"].concat()));
                    splices.insert(0, Splice::before(first, declarations));
                }
                let line = donor.file.line(graft.span.start);
                let reason = Some(format!("The reference does so, at {}:{line}.", donor.file.path.display()));
                // A larger piece is as likely to be right as a small one, since it comes from a correct program.
                let cost = misfit + named.cost + if site.sort == Sort::Gap { 1.0 } else { 0.0 };
                candidates.push(Candidate {
                    stand_ins,
                    cost,
                    reason,
                    ..Candidate::new(Schema::Reference, file, splices)
                });
            }
        }
        candidates
    };
    sites.par_iter().flat_map_iter(at_site).collect()
}

impl Fact for Exemplar {
    fn describe(&self, _: &Board) -> String {
        format!("a correct program of {} functions", self.0.iter().map(|it| it.functions.len()).sum::<usize>())
    }
}
