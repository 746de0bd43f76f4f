//! The kinds of edit that are tried on any program. Each module adds its own to a [`Scene`].

mod calls;
mod checks;
mod declarations;
mod expressions;
mod guesses;
mod mutants;
mod printing;
mod structure;
mod sweeps;

use std::hash::{BuildHasher, Hash};

use plansight_model::source::Span;
use plansight_model::syntax::{ExprId, StmtId, StmtKind};
use plansight_rewrite::{Subject, is_number};
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use crate::editing::candidate::{Candidate, Schema, Splice};
use crate::editing::parentheses::trimmed;
use crate::editing::view::View;
use crate::proposer::Patient;
use printing::expected::Expected;
use printing::separators;

/// Only so many of the most suspicious statements are changed alone.
const SUSPECTS: usize = 300;
/// In a function of no more statements, those that no failing test runs are changed along with the others.
const SMALL: usize = 150;
/// Where more of a function's statements tie, the others get only the likeliest kinds of edit.
const CROWD: usize = 600;

/// One function, and the edits that have been thought of for it.
struct Scene<'a> {
    view: &'a View<'a>,
    subject: &'a Subject<'a>,
    file: usize,
    /// In source order.
    statements: Vec<StmtId>,
    expected: &'a Expected,
    /// Those with one key are the same edit in different places.
    found: Vec<(Option<u64>, Candidate)>,
}

pub fn propose(patient: &Patient) -> Vec<Candidate> {
    let (expected, suspects) = (&Expected::of(patient), patient.suspects());
    let mut suspicions: Vec<_> =
        patient.assessment.regions.all.iter().map(|it| it.suspicion).filter(|&it| it > 0.0).collect();
    suspicions.sort_by(|a, b| b.total_cmp(a));
    let least = suspicions.get(SUSPECTS).copied().unwrap_or(f32::MIN_POSITIVE);
    let of_function = |&(file, view): &(usize, &View)| {
        let suspicion = |id: &StmtId| patient.assessment.regions.suspicion(file, view.header(*id));
        let is_wanted = |id: &StmtId| view.statements.len() <= SMALL || suspicion(id) >= least;
        let mut statements: Vec<_> = view.statements.iter().copied().filter(is_wanted).collect();
        let mut crowd = Vec::new();
        if statements.len() > CROWD {
            statements.sort_by(|a, b| suspicion(b).total_cmp(&suspicion(a)));
            crowd = statements.split_off(CROWD);
            statements.sort_by_key(|&it| view.span(it).start);
        }
        let mut scene = Scene { view, subject: patient.subject(file), file, statements, expected, found: Vec::new() };
        for add in [printing::add, mutants::add, expressions::add, calls::add, checks::add, structure::add] {
            add(&mut scene);
        }
        for add in [sweeps::add, separators::add, declarations::add, guesses::add] {
            add(&mut scene);
        }
        mutants::add_likeliest(&mut scene, &crowd);
        scene.found.into_iter().map(|(_, candidate)| candidate)
    };
    let mut candidates: Vec<_> = suspects.par_iter().flat_map_iter(of_function).collect();
    candidates.extend(mutants::of_constants(patient, expected));
    candidates
}

impl Scene<'_> {
    fn add(&mut self, schema: Schema, splices: impl Into<Vec<Splice>>) -> &mut Candidate {
        self.found.push((None, Candidate::new(schema, self.file, splices.into())));
        let last = self.found.len() - 1;
        &mut self.found[last].1
    }

    /// An edit that may belong wherever its kind applies.
    fn add_alike(&mut self, schema: Schema, kind: impl Hash, splice: Splice) -> &mut Candidate {
        let (key, last) = (FxBuildHasher.hash_one((schema, kind)), self.found.len());
        self.found.push((Some(key), Candidate::new(schema, self.file, vec![splice])));
        &mut self.found[last].1
    }

    /// Other text for a part of a statement, without needless parentheses.
    fn splice(&self, span: Span, text: impl Into<Vec<u8>>) -> Splice {
        let holder = self.view.holder(span);
        let statement = Some(self.view.header(holder)).filter(|it| it.contains(span)).unwrap_or(self.view.span(holder));
        Splice::over(
            span,
            if statement == span { text.into() } else { trimmed(&self.view.file.bytes, statement, span, text.into()) },
        )
    }

    fn replace(&mut self, schema: Schema, id: ExprId, text: String) -> &mut Candidate {
        let splice = self.splice(self.view.expression(id).span, text);
        self.add_alike(schema, (self.view.text(id), splice.text.clone()), splice)
    }

    /// Those of the statements' own, and not of their bodies.
    fn expressions(&self) -> Vec<ExprId> {
        let view = self.view;
        let own = self.statements.iter().filter(|&&it| !matches!(view.kind(it), StmtKind::Block(_)));
        own.flat_map(|&it| view.expressions_in(view.header(it))).collect()
    }

    /// Where a statement can be put: before each, and after the last of each body.
    fn gaps(&self) -> Vec<Splice> {
        let view = self.view;
        let actions = self.statements.iter().copied().filter(|&it| view.is_action(it));
        let gaps = actions.flat_map(|it| {
            let is_jump = view.is_simple(it) && !matches!(view.kind(it), StmtKind::Expr(_));
            let is_chained = view.is_chained(it);
            let is_last = view.neighbour(it, 1).is_none() && !is_jump && !is_chained;
            let span = view.span(it);
            (!is_chained).then(|| Splice::before(span, "")).into_iter().chain(is_last.then(|| Splice::after(span, "")))
        });
        gaps.collect()
    }

    fn insert(&mut self, schema: Schema, gap: &Splice, text: impl Into<Vec<u8>>) -> &mut Candidate {
        self.add(schema, [Splice { text: text.into(), ..*gap }])
    }
}

/// A character literal.
pub fn character(byte: u8) -> String {
    match byte {
        0 => r"'\0'".into(),
        b'"' => "'\"'".into(),
        _ => format!("'{}'", byte.escape_ascii()),
    }
}
