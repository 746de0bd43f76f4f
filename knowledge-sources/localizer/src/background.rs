//! The clues that any statement gets: from the spectra, and from what kind of statement it is.

use std::collections::BTreeSet;

use plansight_blackboard::Board;
use plansight_evidence::{Clue, Signal};
use plansight_model::libc::{Effect, effect};
use plansight_model::ranking::{Ranking, Technique};
use plansight_model::spectra::{Places, Spectra, Statement, StatementId};
use plansight_model::syntax::{ExprKind, Unit};

use crate::statements::counts;
use crate::weights::Subject;

const TOKENS_OF_A_LONG_STATEMENT: f64 = 90.0;

fn clue(statement: StatementId, (signal, strength): (Signal, f64)) -> Clue {
    Clue::new(statement, signal, strength, None)
}

/// Against each statement that one of some failing tests runs. The other failing tests are left out.
pub fn of_coverage(spectra: &Spectra, tests: &[usize], subject: Subject) -> Vec<Clue> {
    let run = spectra.statements.indices().zip(counts(spectra, tests)).filter(|(_, counts)| counts.ef > 0);
    let (run, mut clues) = (run.collect::<Vec<_>>(), Vec::new());
    for (at, (statement, counts)) in run.iter().enumerate() {
        let (ochiai, share) = (counts.score(Technique::Ochiai), f64::from(counts.ef) / tests.len() as f64);
        let mut signals = vec![(Signal::Coverage, ochiai), (Signal::Failing, share)];
        if subject == Subject::Project {
            let routine = |id: &StatementId| &raw const *spectra.statements[*id].routine;
            let next = run.get(at + 1).filter(|(next, _)| routine(next) == routine(statement));
            signals.extend([(Signal::Shared, share.floor()), (Signal::Rare, f64::from(1 + counts.ep).powf(-0.25))]);
            signals.extend(next.map(|(_, next)| (Signal::Fork, next.score(Technique::Ochiai) - ochiai)));
        }
        clues.extend(signals.into_iter().filter(|&(_, strength)| strength > 0.0).map(|it| clue(*statement, it)));
    }
    clues
}

/// For the statements that failing tests run.
pub fn of_size(spectra: &Spectra, ranking: &Ranking) -> Vec<Clue> {
    let size = |Statement { routine, span, .. }: &Statement| {
        let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
        let pieces = routine.file.bytes[span.range()].chunk_by(|a, b| is_in_word(a) && is_in_word(b));
        let tokens = pieces.filter(|piece| !piece[0].is_ascii_whitespace()).count();
        (tokens as f64 + 1.0).log(TOKENS_OF_A_LONG_STATEMENT).min(1.0)
    };
    let run = ranking.statements.iter().filter(|it| it.failing > 0);
    run.map(|it| clue(it.statement, (Signal::Size, size(&spectra.statements[it.statement])))).collect()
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
