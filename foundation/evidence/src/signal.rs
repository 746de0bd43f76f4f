//! The kinds of evidence.

use strum::IntoStaticStr;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Signal {
    /// Ochiai's score.
    Coverage,
    /// The share of the failing tests that run it, by which CGFL groups.
    Failing,
    /// Every failing test runs it.
    Shared,
    /// Few passing tests run it, however many there are.
    Rare,
    /// How much rarer the next statement that failing tests run is, as where a condition sends them their own way.
    Fork,
    /// It reads input. Changing that changes everything, so its mutants help too easily.
    Input,
    /// It is long, and so has more that can be wrong.
    Size,
    /// Few statements of the test that run the project's code come between it and the failure.
    Late,
    /// Few other statements begin between it and the failure.
    Last,
    /// Few of the statements of the test lead to it.
    Novel,
    /// Its function has rare words of the test's name.
    Named,
    /// One of its strings is in the failure.
    Quoted,
    /// How well its best mutant does, over all tests.
    BestChange,
    /// Likewise for the changes to one operator, constant or string.
    SmallEdit,
    /// How much closer to passing a mutant brings the failing tests, whatever it breaks.
    Closer,
    /// A mutant fixes a test and breaks none.
    HarmlessFix,
    /// A mutant fixes them all and breaks none.
    Cure,
    /// It prints the first wrong byte.
    WrongByte,
    /// The run ends there with output still to print.
    EndsShort,
    /// It prints a string that is nearly what a test expects, and that the program cannot print.
    Wording,
    /// The compiler warns that it cannot do what it seems to.
    Warning,
    /// It declares a variable that is read with no value.
    Unset,
    /// `check` finds it to be a near miss of a plan.
    NearMiss,
    /// A correct program has something else there.
    Differs,
    /// It differs from an earlier revision.
    Changed,
    /// It is part of a plan that a correct program does without.
    OtherPlan,
    /// How much better than its coverage an outcome or a test of the values there tells failing runs from passing ones.
    State,
    /// The first wrong value comes from it.
    Origin,
    /// It has undefined behaviour.
    Sanitizer,
    /// The run crashes there, or never leaves that loop.
    Crash,
}

impl Signal {
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Whether it needs only the spectra.
    pub fn is_spectral(self) -> bool {
        self <= Self::Fork
    }

    /// Whether it is said only of statements that run, from how and when they do.
    pub fn is_of_running(self) -> bool {
        self == Self::Fork || (Self::Size..=Self::Quoted).contains(&self)
    }

    /// Whether it is said of any statement, and so is no reason to rank a declaration.
    pub fn is_background(self) -> bool {
        self <= Self::Input
    }
}
