//! Evidence against single statements.

use plansight_blackboard::{Board, Fact, Id};
use plansight_model::ranking::Ranking;
use plansight_model::spectra::{Spectra, StatementId};

/// A kind of evidence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Signal {
    /// Ochiai's score.
    Coverage,
    /// The share of the failing tests that run it, by which CGFL groups.
    Failing,
    /// How much closer to passing its best mutant brings the failing tests.
    Closer,
    /// How well a change to one operator, constant or string does, over all tests.
    SmallEdit,
    /// A mutant fixes a test and breaks none.
    HarmlessFix,
    /// It prints the first wrong byte.
    WrongByte,
    /// The run ends there with output still to print.
    EndsShort,
    /// The run crashes there, or never leaves that loop.
    Crash,
}

impl Signal {
    pub fn name(self) -> &'static str {
        match self {
            Self::Coverage => "coverage",
            Self::Failing => "failing",
            Self::Closer => "closer",
            Self::SmallEdit => "small_edit",
            Self::HarmlessFix => "harmless_fix",
            Self::WrongByte => "wrong_byte",
            Self::EndsShort => "ends_short",
            Self::Crash => "crash",
        }
    }
}

/// A piece of evidence against a statement. A statement has at most one of each signal.
#[derive(Clone, Debug)]
pub struct Clue {
    pub statement: StatementId,
    pub signal: Signal,
    /// From 0 to 1.
    pub strength: f64,
    /// For the user, where it adds to what other clues say.
    pub sentence: Option<String>,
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

impl Fact for Weighed {
    fn describe(&self, _: &Board) -> String {
        "the ranking weighs all the clues".into()
    }
}
