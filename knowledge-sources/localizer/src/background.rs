//! The clues that any statement gets: from the spectra, and from what kind of statement it is.

use std::collections::BTreeSet;

use plansight_blackboard::Board;
use plansight_evidence::{Clue, Signal};
use plansight_model::libc::{Effect, effect};
use plansight_model::ranking::Technique;
use plansight_model::spectra::{Places, Spectra, StatementId};
use plansight_model::syntax::{ExprKind, Unit};

use crate::statements::counts;

fn clue(statement: StatementId, (signal, strength): (Signal, f64)) -> Clue {
    Clue { statement, signal, strength, sentence: None, tests: Vec::new() }
}

/// Against each statement that one of some failing tests runs. The other failing tests are left out.
pub fn of_coverage(spectra: &Spectra, tests: &[usize]) -> Vec<Clue> {
    let run = spectra.statements.indices().zip(counts(spectra, tests)).filter(|(_, counts)| counts.ef > 0);
    let clues = run.flat_map(|(statement, counts)| {
        let share = f64::from(counts.ef) / tests.len() as f64;
        [(Signal::Coverage, counts.score(Technique::Ochiai)), (Signal::Failing, share)].map(|it| clue(statement, it))
    });
    clues.collect()
}

/// For the statements that read input or the program's arguments.
pub fn of_input(board: &Board, spectra: &Spectra) -> Vec<Clue> {
    let (places, mut readers) = (Places::new(&spectra.statements), BTreeSet::new());
    for (_, unit) in board.all::<Unit>() {
        for function in &unit.functions {
            let arguments = function.parameters.get(1).filter(|_| function.name == "main");
            let reads = function.expressions.iter().filter(|expression| match &expression.kind {
                ExprKind::Function(name) => {
                    matches!(effect(name), Some(Effect::ReturnsInput | Effect::ReadsInto(_) | Effect::Scans(_)))
                }
                ExprKind::Var(var) => Some(var) == arguments,
                _ => false,
            });
            readers.extend(reads.filter_map(|read| places.holding(&unit.file, read.span)));
        }
    }
    readers.into_iter().map(|statement| clue(statement, (Signal::Input, 1.0))).collect()
}
