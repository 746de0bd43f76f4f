//! The clues that any statement gets: from the spectra, and from what kind of statement it is.

use plansight_blackboard::Board;
use plansight_evidence::{Clue, Signal};
use plansight_model::libc::{Effect, effect};
use plansight_model::ranking::Technique;
use plansight_model::spectra::{Places, Spectra, StatementId};
use plansight_model::syntax::{ExprKind, Unit};

use crate::statements::counts;

/// A statement of this many expressions has the greatest size.
const LARGEST: f64 = 30.0;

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

pub fn of_syntax(board: &Board, spectra: &Spectra) -> Vec<Clue> {
    let places = Places::new(&spectra.statements);
    let (mut sizes, mut reads) = (vec![1.0; spectra.statements.len()], vec![false; spectra.statements.len()]);
    for (_, unit) in board.all::<Unit>() {
        for function in &unit.functions {
            let arguments = function.parameters.get(1).filter(|_| function.name == "main");
            for expression in &function.expressions {
                let Some(statement) = places.holding(&unit.file, expression.span) else { continue };
                sizes[statement.index()] += 1.0;
                reads[statement.index()] |= match &expression.kind {
                    ExprKind::Function(name) => {
                        matches!(effect(name), Some(Effect::ReturnsInput | Effect::ReadsInto(_) | Effect::Scans(_)))
                    }
                    ExprKind::Var(var) => Some(var) == arguments,
                    _ => false,
                };
            }
        }
    }
    let clues = spectra.statements.iter_enumerated().flat_map(|(id, statement)| {
        // A definition is as likely to be wrong as any use that points to it.
        let size: f64 = if statement.is_executable { sizes[id.index()] } else { LARGEST };
        [(Signal::Size, size.log(LARGEST).min(1.0)), (Signal::Input, reads[id.index()].into())].map(|it| clue(id, it))
    });
    clues.filter(|clue| clue.strength > 0.0).collect()
}
