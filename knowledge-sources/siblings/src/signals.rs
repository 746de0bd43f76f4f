//! What is measured of a possible sibling, and how much each measure counts.

use std::ops::{Index, IndexMut};

use strum::{EnumCount, EnumIter, IntoEnumIterator};

#[derive(Clone, Copy, Debug, EnumCount, EnumIter)]
pub enum Signal {
    Always,
    Tree,
    Identical,
    Size,
    Rarity,
    Rivals,
    RivalsInFile,
    Part,
    PartRivals,
    SameTokens,
    TakesFix,
    HasFix,
    Inserts,
    InsertsTree,
    Definitions,
    Disagrees,
    Before,
    After,
    Parent,
    FixSide,
    SameFunction,
    SameFile,
    Near,
    FunctionName,
    FileName,
    Adjacent,
    Behind,
    Crowd,
    Known,
    Born,
    Changed,
    Unlike,
    Apart,
    Failing,
}

impl Signal {
    /// Where only the statement is known, and where its fix is too.
    fn weights(self) -> [f32; 2] {
        match self {
            Self::Always => [-9.0, -9.0],
            Self::Tree => [5.0, 3.0],
            Self::Part | Self::TakesFix | Self::Definitions | Self::Before | Self::After | Self::Parent => [1.0, 1.0],
            Self::SameFile | Self::SameFunction => [2.0, 2.0],
            _ => [0.0, 0.0],
        }
    }
}

#[derive(Clone, Debug)]
pub struct Evidence(pub [f32; Signal::COUNT]);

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
