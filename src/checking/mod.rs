//! Checking: the critic joins the team that recognises plans, and bids least.

mod baseline;
mod results;
mod suppression;

use std::sync::atomic::AtomicBool;

use plansight_blackboard::{Board, Budget, Scheduler};
use plansight_critic::Critic;
use plansight_library::Library;
use plansight_model::near_miss::NearMiss;
use plansight_model::plan::Plan;
use plansight_model::syntax::{Definition, Unparsed};
use plansight_parser::Project;
use rayon::prelude::*;

pub use baseline::Baseline;
pub use results::{Check, CheckSummary, Finding, Replacement};
pub use suppression::MARK;

use crate::cache::Memo;
use crate::plans::{Catalogue, Part};
use crate::recognition::{Recogniser, Settings, Unread, contained, team};

pub fn critic(catalogue: &Catalogue) -> Critic<'_> {
    let read_bugs = |plan: &Plan| {
        let mut bugs: Vec<(Definition, _)> = Vec::new();
        // Of two bugs with one name, that of the nearer file counts.
        for entry in catalogue.files(&plan.name).into_iter().rev() {
            let project = Project::isolated(entry.file().source.clone());
            let mut own = project.definitions(0);
            own.retain(|it| Part::of(&it.name) == Part::Bug && bugs.iter().all(|(known, _)| known.name != it.name));
            bugs.extend(own.into_iter().filter_map(|it| project.parse(&it).ok().map(|parsed| (it, parsed))));
        }
        bugs
    };
    let library = &catalogue.library;
    Critic::new(&library.plans, team(library, Settings::default()), Box::new(read_bugs))
}

/// The critic alone, for a caller that uses a board's plans before it knows whether it wants near misses.
pub struct Checker<'a>(Scheduler<'a>);

impl<'a> Checker<'a> {
    pub fn new(catalogue: &'a Catalogue) -> Self {
        Self(Scheduler::default().with(critic(catalogue)))
    }

    /// What it posts while the flag is set must be dropped.
    pub fn interrupted_by(catalogue: &'a Catalogue, flag: &'a AtomicBool) -> Self {
        Self(Scheduler::default().with(critic(catalogue).interrupted_by(flag)))
    }

    /// Posts the board's near misses. The critic keeps its own count of its work.
    pub fn examine(&self, board: &mut Board) {
        self.0.run(board, Budget::UNLIMITED);
    }
}

/// Those of a board that has been examined, in order, and how many more are silenced by comments.
pub fn findings(definition: &Definition, board: &Board, library: &Library) -> (Vec<Finding>, usize) {
    let misses = board.all::<NearMiss>().map(|(_, miss)| miss);
    let (silenced, mut misses): (Vec<_>, Vec<_>) =
        misses.partition(|miss| suppression::is_suppressed(&definition.file, miss, library));
    misses.sort_by_key(|miss| miss.at);
    (misses.into_iter().map(|miss| Finding::new(definition, miss.clone(), library)).collect(), silenced.len())
}

/// Checks some functions of a project. `done` is called once for each.
pub fn check(project: &Project, catalogue: &Catalogue, chosen: &[&Definition], done: impl Fn() + Sync) -> Check {
    examine(project, catalogue, chosen, done).0
}

/// The same, but of functions that were checked before it examines only the few on which there was something to say.
pub fn check_again(
    memo: &Memo,
    project: &Project,
    catalogue: &Catalogue,
    chosen: &[&Definition],
    done: impl Fn() + Sync,
) -> Check {
    let Some(notable) = memo.recall::<Vec<usize>>() else {
        let (check, notable) = examine(project, catalogue, chosen, done);
        memo.keep(&notable);
        return check;
    };
    let mut check = check(project, catalogue, &Vec::from_iter(notable.iter().map(|&at| chosen[at])), done);
    check.summary.functions += chosen.len() - notable.len();
    check
}

/// With the places in `chosen` of the functions that are not simply clean.
fn examine(
    project: &Project,
    catalogue: &Catalogue,
    chosen: &[&Definition],
    done: impl Fn() + Sync,
) -> (Check, Vec<usize>) {
    let team = Recogniser::new(project, &catalogue.library).joined_by(critic(catalogue));
    let run = |definition: &Definition| {
        let (board, _) = team.board(definition);
        if let Some((_, unparsed)) = board.first::<Unparsed>() {
            return Err(unparsed.cause.clone());
        }
        Ok(findings(definition, &board, &catalogue.library))
    };
    let results: Vec<_> = chosen.par_iter().map(|it| contained(|| run(it))).inspect(|_| done()).collect();

    let notable =
        (0..chosen.len()).filter(|&at| !matches!(&results[at], Ok(Ok((found, 0))) if found.is_empty())).collect();
    let mut check = Check::default();
    for (&definition, result) in chosen.iter().zip(results) {
        match result {
            Ok(Ok((findings, suppressed))) => {
                check.summary.functions += 1;
                check.summary.suppressed += suppressed;
                check.findings.extend(findings);
            }
            Ok(Err(cause)) => check.unparsed.push(Unread::new(definition, cause)),
            Err(cause) => check.crashed.push(Unread::new(definition, cause)),
        }
    }
    (check, notable)
}
