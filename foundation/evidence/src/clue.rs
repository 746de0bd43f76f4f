//! Evidence against single statements.

use std::collections::BTreeMap;

use plansight_blackboard::{Board, Fact, Id};
use plansight_model::ranking::Ranking;
use plansight_model::spectra::{Spectra, StatementId};

use crate::Signal;

const QUOTED_CHARACTERS: usize = 70;

/// A piece of evidence against a statement. Of those of one signal, the strongest counts.
#[derive(Clone, Debug)]
pub struct Clue {
    pub statement: StatementId,
    pub signal: Signal,
    /// From 0 to 1.
    pub strength: f64,
    /// For the user, where it adds to what other clues say.
    pub sentence: Option<String>,
    /// The mistake that it points to, in words that name no line, so that programs with the same one share them.
    pub gist: Option<String>,
    /// The failing tests that it rests on, by their places in the suite. Empty where that is all of them.
    pub tests: Vec<usize>,
}

impl Clue {
    /// One that rests on all the failing tests, and names no mistake.
    pub fn new(statement: StatementId, signal: Signal, strength: f64, sentence: Option<String>) -> Self {
        Self { statement, signal, strength, sentence, gist: None, tests: Vec::new() }
    }

    /// Those that count, by statement and then by signal.
    pub fn strongest(board: &Board) -> impl Iterator<Item = (Id<Self>, &Self)> {
        let mut strongest = BTreeMap::new();
        for (id, clue) in board.all::<Self>() {
            let known = strongest.entry((clue.statement, clue.signal)).or_insert((id, clue));
            if clue.strength > known.1.strength {
                *known = (id, clue);
            }
        }
        strongest.into_values()
    }

    /// Whether a mutant fixes every failing test that it was tried on, and breaks none.
    pub fn is_cure(&self) -> bool {
        self.signal == Signal::Cure && self.strength == 1.0
    }

    /// Likewise, for a small edit.
    pub fn is_small_cure(&self) -> bool {
        self.signal == Signal::SmallEdit && self.strength == 1.0
    }
}

/// For a sentence: "3 of the 4 failing tests".
pub fn share(part: usize, whole: usize, kind: &str) -> String {
    match (part, whole) {
        (0, _) => format!("no {kind} test"),
        (1, 1) => format!("the only {kind} test"),
        (2, 2) => format!("both {kind} tests"),
        _ if part == whole => format!("all {whole} {kind} tests"),
        _ => format!("{part} of the {whole} {kind} tests"),
    }
}

/// For a sentence: code on one line, and cut short.
pub fn quoted(code: &str) -> String {
    let code = code.lines().map(str::trim).collect::<Vec<_>>().join(" ");
    match code.char_indices().nth(QUOTED_CHARACTERS) {
        Some((cut, _)) => format!("`{}...`", &code[..cut]),
        None => format!("`{code}`"),
    }
}

/// The statements that failing tests run, as the clues that need no more runs rank them.
#[derive(Debug)]
pub struct Shortlist(pub Vec<StatementId>);

/// A ranking weighs all the clues, and its scores are probabilities.
#[derive(Debug)]
pub struct Weighed(pub Id<Ranking>);

impl Fact for Clue {
    fn describe(&self, board: &Board) -> String {
        let statement = board.first::<Spectra>().map(|(_, spectra)| &spectra.statements[self.statement]);
        let place = statement.map(|it| format!("{}:{}", it.routine.file.path.display(), it.lines().start()));
        format!("{}: {} {:.3}", place.unwrap_or_default(), self.signal.name(), self.strength)
    }
}

impl Fact for Shortlist {
    fn describe(&self, _: &Board) -> String {
        format!("{} statements are in order for a closer look", self.0.len())
    }
}

impl Fact for Weighed {
    fn describe(&self, _: &Board) -> String {
        "the ranking weighs all the clues".into()
    }
}
