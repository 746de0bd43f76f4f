//! Level 6 of a signature: the pattern of a chunk's data flow, as a set of traits.
//!
//! Code that matches a plan by structure has every trait that the plan has, so a missing trait rules a plan out.

use std::hash::{BuildHasher, Hash};
use std::ops::{BitOr, BitOrAssign};

use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

macro_rules! traits {
    ($($variant:ident $name:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Trait { $(#[doc = $name] $variant,)* }

        const NAMES: &[&str] = &[$($name,)*];
    };
}

traits! {
    Repeats "repeats",
    Nests "nested loop",
    NestsTwice "twice-nested loop",
    Carries "carried value",
    CarriesTwo "two carried values",
    Accumulates "accumulator",
    Steps "stepper",
    Scales "scaled accumulator",
    KeepsLargest "running maximum",
    KeepsSmallest "running minimum",
    Follows "pointer chase",
    Shrinks "shrinking value",
    Records "recorded value",
    RecordsConstant "flag",
    Shifts "delayed value",
    UpdatesSometimes "guarded update",
    Recurses "recursion",
    StopsOnData "stops on an element",
    StopsOnState "stops on a carried value",
    Stores "store",
    StoresTwice "two stores",
    StoresFixed "stores a fixed value",
    StoresCopy "stores a copy",
    StoresUpdate "updates in place",
    StoresIndirectly "stores where data points",
    StoresAtState "stores at a carried place",
    StoresField "stores to a field",
    ActsSometimes "guarded action",
    Lands "action at a label",
    Calls "call",
    Prints "output",
    Reads "input",
    Allocates "allocation",
    Releases "release",
    Computes "library function",
    UsesLoopResult "a loop's result",
    Loads "load",
    LoadsTwice "two loads",
    LoadsField "field",
    LoadsIndirectly "indirect load",
    Multiplies "*",
    MultipliesByConstant "* constant",
    Divides "/",
    Remainder "%",
    ShiftsLeft "<<",
    ShiftsRight ">>",
    Masks "&",
    Sets "|",
    Flips "^",
    Largest "max",
    Smallest "min",
    Chooses "?:",
    TestsEquality "==",
    TestsOrder "<",
}

/// Where in a chunk a trait shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    Outside,
    Loop,
    InnerLoop,
}

/// A set of traits. Its upper half holds marks: hashes of the constants and standard functions that code uses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Traits(u128);

/// The traits at each level.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Flow([Traits; 3]);

const _: () = assert!(NAMES.len() <= u64::BITS as usize);

impl Traits {
    pub const NONE: Self = Self(0);

    pub fn has(self, one: Trait) -> bool {
        self.0 & Self::from(one).0 != 0
    }

    pub fn without(self, other: impl Into<Self>) -> Self {
        Self(self.0 & !other.into().0)
    }

    pub fn mark(detail: impl Hash) -> Self {
        Self(1 << (u64::BITS as u64 + (FxBuildHasher.hash_one(detail).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 58)))
    }

    /// How many traits it has, marks aside.
    pub fn count(self) -> u32 {
        (self.0 as u64).count_ones()
    }

    /// Adds a trait if it holds.
    pub fn note(&mut self, one: Trait, holds: bool) {
        self.0 |= u128::from(holds) << one as u32;
    }

    fn bits(self) -> impl Iterator<Item = usize> {
        let rest = std::iter::successors(Some(self.0), |&bits| Some(bits & bits.wrapping_sub(1)));
        rest.take_while(|&bits| bits != 0).map(|bits| bits.trailing_zeros() as usize)
    }
}

impl Flow {
    pub const BITS: usize = 3 * 128;

    pub fn add(&mut self, level: Level, traits: impl Into<Traits>) {
        self.0[level as usize] |= traits;
    }

    pub fn at(self, level: Level) -> Traits {
        self.0[level as usize]
    }

    pub fn in_loops(mut self) -> Self {
        self.0[Level::Outside as usize] = Traits::NONE;
        self
    }

    /// The traits of all levels together.
    pub fn anywhere(self) -> Traits {
        self.0[0] | self.0[1] | self.0[2]
    }

    pub fn contains(self, other: Self) -> bool {
        self.0.iter().zip(other.0).all(|(&mine, theirs)| theirs.without(mine) == Traits::NONE)
    }

    /// A number below [`Self::BITS`] for each trait at each level.
    pub fn bits(self) -> impl Iterator<Item = usize> {
        self.0.into_iter().enumerate().flat_map(|(level, traits)| traits.bits().map(move |bit| level * 128 + bit))
    }

    /// The traits in words.
    pub fn names(self) -> Vec<&'static str> {
        let mut names: Vec<_> = self.anywhere().bits().filter_map(|bit| NAMES.get(bit).copied()).collect();
        names.extend((names.is_empty() && self != Self::default()).then_some("certain constants or calls"));
        names
    }
}

impl From<Trait> for Traits {
    fn from(one: Trait) -> Self {
        Self(1 << one as u32)
    }
}

impl<T: Into<Traits>> BitOr<T> for Traits {
    type Output = Self;

    fn bitor(self, other: T) -> Self {
        Self(self.0 | other.into().0)
    }
}

impl<T: Into<Traits>> BitOrAssign<T> for Traits {
    fn bitor_assign(&mut self, other: T) {
        *self = *self | other;
    }
}
