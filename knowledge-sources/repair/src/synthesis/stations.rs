//! The places where values are watched.

use plansight_model::source::Span;
use plansight_model::syntax::StmtId;
use plansight_rewrite::{Lookout, Subject, Term};
use plansight_runner::watch::Point;

use crate::editing::view::View;
use crate::proposer::Patient;

/// How many statements have them.
const WATCHED: usize = 120;

/// Where values are watched.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum When {
    Before,
    After,
    /// Once the statement's condition has come out so.
    Outcome(bool),
}

pub struct Station<'a> {
    pub file: usize,
    pub view: &'a View<'a>,
    pub statement: StmtId,
    pub when: When,
    pub terms: Vec<Term>,
    pub point: Point,
}

/// A watched statement's file, span and lookout.
pub type Forked = (usize, Span, Lookout);

pub fn stations<'a>(patient: &'a Patient, counters: &mut usize) -> (Vec<Station<'a>>, Vec<Forked>) {
    let mut all = Vec::new();
    for (file, view) in patient.suspects() {
        let lookouts = Subject::new(view.unit)
            .lookouts(view.function, view.statements.iter().copied().filter(|&it| view.is_action(it)));
        all.extend(
            lookouts
                .into_iter()
                .map(|it| (patient.assessment.suspicion(file, view.header(it.statement)), file, view, it)),
        );
    }
    all.retain(|&(suspicion, ..)| suspicion > 0.0);
    all.sort_by(|a, b| b.0.total_cmp(&a.0));
    let (mut stations, mut forks) = (Vec::new(), Vec::new());
    for (_, file, view, lookout) in all.into_iter().take(WATCHED) {
        let statement = lookout.statement;
        let is_last = view.is_listed(statement) && view.neighbour(statement, 1).is_none();
        let outcomes =
            lookout.condition.iter().flat_map(|fork| [false, true].map(When::Outcome).into_iter().zip(&fork.terms));
        for (when, terms) in [(When::Before, &lookout.before)]
            .into_iter()
            .chain(is_last.then_some((When::After, &lookout.before)))
            .chain(outcomes)
        {
            stations.push(Station {
                file,
                view,
                statement,
                when,
                terms: terms.clone(),
                point: Point::new(counters, terms.len()),
            });
        }
        forks.push((file, view.span(statement), lookout));
    }
    (stations, forks)
}
