//! The values that are drawn for what nothing has written.

use plansight_model::types::Type;

use super::Run;
use super::world::{Blank, Extent, Origin};
use crate::run::{Conversion, Value};

/// Seeds below this give only ordinary values.
const ORDINARY_SEEDS: u32 = 4;

/// What a value is wanted for, which its type does not say.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Use {
    Variable,
    Element,
    Field,
    /// A field that leads to a record like its own.
    Link,
    Result,
}

pub(super) fn mix(a: u64, b: u64) -> u64 {
    fastrand::Rng::with_seed(a.rotate_left(23) ^ b.wrapping_mul(0x9e37_79b9_7f4a_7c15)).u64(..)
}

pub(super) fn hash(name: &str) -> u64 {
    name.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3))
}

impl Run<'_> {
    fn dice(&mut self, seed: u64) -> fastrand::Rng {
        self.world.has_drawn = true;
        fastrand::Rng::with_seed(mix(seed, self.world.seed.into()))
    }

    /// True for one seed in `n`.
    pub(super) fn chance(&mut self, seed: u64, n: u32) -> bool {
        self.dice(mix(seed, 2)).u32(..n) == 0
    }

    pub(super) fn draw_pointer(&mut self, seed: u64, purpose: Use, origin: Origin) -> Value {
        let run = self.world.seed;
        let is_null = match purpose {
            Use::Link => self.chance(seed, 3),
            Use::Variable => self.chance(seed, 6) && run >= ORDINARY_SEEDS,
            // A chain of pointers must sometimes hold to its end, and an array of them must sometimes end.
            _ => self.chance(seed, 4) && run % 2 == 1,
        };
        if is_null {
            Value::ZERO
        } else {
            Value::Pointer(self.world.add(origin, seed, Blank::Drawn, Extent::Any).at(0))
        }
    }

    pub(super) fn draw_number(&mut self, seed: u64, purpose: Use, ty: &Type) -> Value {
        let (run, constants) = (self.world.seed, &self.scene.constants);
        let mut dice = self.dice(seed);
        let is_signed = !matches!(ty, Type::Int { signed: false, .. } | Type::Bool);
        let is_character = matches!(ty, Type::Int { bits: 8, .. });
        let constant = dice.choice(constants).copied();
        let number = match (dice.u8(..16), constant) {
            (roll, _) if *ty == Type::Bool => i64::from(roll % 2),
            (0..3, _) if is_character && purpose == Use::Element => 0,
            (3..8, Some(constant @ 9..128)) if is_character => constant,
            (8, _) if is_character && !is_signed => dice.i64(128..256),
            _ if is_character => b"aabeAZ19 "[dice.usize(..9)].into(),
            (0..2, Some(constant)) if purpose == Use::Element && run >= ORDINARY_SEEDS => constant,
            _ if purpose == Use::Element => match run % 4 {
                1 if is_signed => dice.i64(-9..0),
                2 => dice.i64(0..4),
                3 if is_signed => dice.i64(-4..10),
                _ => dice.i64(1..10),
            },
            (0..6, _) if purpose == Use::Result => 0,
            _ if run < ORDINARY_SEEDS => dice.i64(2..5),
            (9..12, _) if run >= Self::LARGE_SEEDS && run % 4 == 0 => dice.i64(1 << 8..1 << 31) >> dice.u32(..16),
            (0, _) => 0,
            (1, _) => 1,
            (2 | 6, _) if is_signed && purpose != Use::Field && run % 2 == 1 => -dice.i64(1..3),
            (3..6, Some(constant)) => constant.wrapping_add(dice.i64(-1..2)),
            (7, _) => dice.i64(7..40),
            (8, Some(constant @ 2..1000)) => constant * constant + dice.i64(0..constant),
            _ => dice.i64(2..7),
        };
        Value::integer(number).converted(Conversion::to(ty))
    }
}
