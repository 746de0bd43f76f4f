//! What is measured of a possible sibling, and how much each measure counts.

use std::ops::{Index, IndexMut};

use strum::{EnumCount, EnumIter, IntoEnumIterator};

/// Each is from 0 to 1, but for the logarithms of counts.
#[derive(Clone, Copy, Debug, EnumCount, EnumIter)]
pub enum Signal {
    Always,

    /// The similarity of the two trees.
    Tree,
    /// They have the same tokens.
    Identical,
    /// The share of the subject's functions, fields and constants that it names too.
    SameNames,
    /// How many statements are as similar, in the project and in the subject's file: logarithms.
    Rivals,
    RivalsInFile,

    /// The similarity of the part that the fix changes to its best counterpart, and the rivals of that.
    Part,
    PartRivals,
    /// It has the tokens that the fix takes out.
    SameTokens,
    /// It is among the few that have a function, field or constant that the fix takes out.
    Replaced,
    /// The fix carries over.
    TakesFix,
    /// The share of the fix that is there already.
    HasFix,
    /// The share of the fix's names that its function has, of those that the subject's has.
    HasNames,
    /// The fix puts statements in; it only adds to a statement; it takes a local out of one.
    Inserts,
    Adds,
    SwapsLocal,
    /// The fix goes on a way out of a function, and this is another.
    Exit,

    /// The similarity of the reaching definitions, and whether their mappings contradict the statements'.
    Definitions,
    Disagrees,
    /// The similarity of the statements before, after and around, and on the side where the fix puts new ones.
    Before,
    After,
    Parent,
    FixSide,
    SameBlock,
    /// Few lines lie between the two.
    Near,
    FunctionName,
    FunctionSize,
    FileName,

    /// One commit wrote both, or changed both; the smaller the commit, the more.
    Born,
    Changed,
    /// How often one was changed without the other: a logarithm.
    Unlike,

    /// A failing test runs it.
    Failing,
}

impl Signal {
    /// Where only the statement is known, and where its fix is too. Fitted by logistic regression on real fixes; see
    /// `docs/figures.md`.
    fn weights(self) -> [f32; 2] {
        match self {
            Self::Always => [-11.9, -14.0],
            Self::Tree => [2.0, 2.0],
            Self::Identical => [1.2, 0.4],
            Self::SameNames => [1.1, 0.9],
            Self::Rivals => [-0.4, 0.0],
            Self::RivalsInFile => [-0.9, -1.0],
            Self::Part => [0.0, 0.5],
            Self::PartRivals => [0.0, -0.3],
            Self::SameTokens => [0.0, 1.4],
            Self::Replaced => [0.0, 4.1],
            Self::TakesFix => [0.0, 1.0],
            Self::HasFix => [0.0, -2.3],
            Self::HasNames => [0.0, 1.3],
            Self::Inserts => [0.0, -0.6],
            Self::Adds => [0.0, 0.8],
            Self::SwapsLocal => [0.0, -1.1],
            Self::Exit => [0.0, 0.7],
            Self::Definitions => [0.5, 0.5],
            Self::Disagrees => [-0.5, -0.5],
            Self::Before => [1.2, 1.1],
            Self::After => [1.5, 1.1],
            Self::Parent => [1.1, 1.3],
            Self::FixSide => [0.0, 0.8],
            Self::SameBlock => [-0.9, -1.3],
            Self::Near => [1.6, 1.7],
            Self::FunctionName => [2.1, 2.2],
            Self::FunctionSize => [0.4, 0.5],
            Self::FileName => [3.5, 3.3],
            Self::Born => [1.5, 1.3],
            Self::Changed => [0.4, 0.6],
            Self::Unlike => [-0.9, -0.2],
            // Not fitted: the fixes came with no tests.
            Self::Failing => [1.5, 1.5],
        }
    }
}

/// The share of answers that are yes, drawn towards a half where there are few.
pub fn share(answers: impl Iterator<Item = bool>) -> f32 {
    let (yes, all) = answers.fold((0.5, 1.0), |(yes, all), it| (yes + f32::from(it), all + 1.0));
    yes / all
}

#[derive(Clone, Debug)]
pub struct Evidence([f32; Signal::COUNT]);

impl Evidence {
    pub fn new() -> Self {
        let mut evidence = Self([0.0; Signal::COUNT]);
        evidence[Signal::Always] = 1.0;
        evidence
    }

    pub fn confidence(&self, knows_fix: bool) -> f32 {
        let sum: f32 = Signal::iter().map(|signal| signal.weights()[usize::from(knows_fix)] * self[signal]).sum();
        1.0 / (1.0 + (-sum).exp())
    }
}

impl Index<Signal> for Evidence {
    type Output = f32;

    fn index(&self, signal: Signal) -> &f32 {
        &self.0[signal as usize]
    }
}

impl IndexMut<Signal> for Evidence {
    fn index_mut(&mut self, signal: Signal) -> &mut f32 {
        &mut self.0[signal as usize]
    }
}
