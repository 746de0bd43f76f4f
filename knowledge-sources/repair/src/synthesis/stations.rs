//! The places where values are watched.

use plansight_model::source::Span;
use plansight_model::syntax::StmtId;
use plansight_rewrite::{Lookout, Term};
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
    /// The statements with which its function could return early.
    pub returns: Vec<String>,
}

/// A watched statement's file, span and lookout.
pub type Forked = (usize, Span, Lookout);

pub fn stations<'a>(patient: &'a Patient, counters: &mut usize) -> (Vec<Station<'a>>, Vec<Forked>) {
    let mut all = Vec::new();
    for (file, view) in patient.suspects() {
        let actions = view.statements.iter().copied().filter(|&it| view.is_action(it));
        let mut own: Vec<_> =
            actions.map(|it| (patient.assessment.regions.suspicion(file, view.header(it)), it)).collect();
        own.retain(|&(suspicion, _)| suspicion > 0.0);
        own.sort_by(|a, b| b.0.total_cmp(&a.0));
        own.truncate(WATCHED);
        let subject = patient.subject(file);
        let (lookouts, returns) =
            (subject.lookouts(view.function, own.iter().map(|it| it.1)), subject.returns(view.function));
        all.extend(own.iter().zip(lookouts).map(|(it, lookout)| (it.0, file, view, lookout, returns.clone())));
    }
    all.sort_by(|a, b| b.0.total_cmp(&a.0));
    let (mut stations, mut forks) = (Vec::new(), Vec::new());
    for (_, file, view, lookout, returns) in all.into_iter().take(WATCHED) {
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
                returns: returns.clone(),
            });
        }
        forks.push((file, view.span(statement), lookout));
    }
    (stations, forks)
}
