//! Shows the clues that the forests are given, so that they can be fitted.

use plansight_model::syntax::{Definition, Function, Parsed};

use super::clues::Clues;
use super::forest::suspicion;
use super::reader::{Guess, Reader};
use super::trial::worth_trying;
use crate::case::Case;
use crate::lengths;
use crate::version::Draft;

/// A guess with its clues. A token is a name, a number or an operator, and that of `+=` and `++` is `+`.
pub struct Study<'a> {
    /// Where the written token starts.
    pub at: u32,
    pub written: String,
    pub other: String,
    pub clues: &'a Clues,
    pub suspicion: Option<f32>,
}

impl<'a> Study<'a> {
    fn of(guess: Guess, syntax: &Function, clues: &'a Clues, suspicion: Option<f32>) -> Self {
        Self { at: guess.at, written: guess.written.text(syntax), other: guess.token.text(syntax), clues, suspicion }
    }

    /// Shows each guess in a function before any trial, or only those at the token that starts at a byte.
    pub fn guesses(definition: &Definition, parsed: Parsed, only: Option<u32>, mut visit: impl FnMut(Study)) {
        let draft = Draft::new(parsed);
        let (lengths, syntax) = (lengths::presumed(&draft.function, &definition.file), &draft.parsed.function);
        let wanted = |at| syntax.skipped.is_empty() && only.is_none_or(|it| it == at);
        Reader::new(&definition.file, syntax, &lengths)
            .read(wanted, |guess, clues| visit(Study::of(guess, syntax, clues, suspicion(guess.token, clues))));
    }
}

impl Case<'_, '_> {
    pub(crate) fn study_trials(&self, only: Option<u32>, mut visit: impl FnMut(Study)) {
        for suspect in worth_trying(self.suspects(|at| only.is_none_or(|it| it == at)).iter()) {
            if let Some(trial) = self.trial(suspect) {
                visit(Study::of(suspect.guess, self.version.syntax(), &trial.clues, Some(suspect.odds)));
            }
        }
    }
}
