//! Watching the values that a program has at chosen points. runtime/watch.c has the same layouts.

use std::cmp::Ordering;

use crate::probe::{ADDRESS, WATCHED};

/// How many values a point may have.
pub const MAX_VALUES: usize = 16;
/// Each value is compared with this many of the first.
pub const COMPARED: usize = 5;

const HEAD_COUNTERS: usize = 2;
const COUNTERS_OF_A_VALUE: usize = 10;

/// A place in a program where some values are looked at. It takes a run of counters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Point {
    pub(crate) counter: usize,
    values: usize,
}

/// What the points do in a run.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Watch {
    #[default]
    Nothing,
    /// They sum up their values, and answer no.
    Everything,
    /// One answers a question whenever it is reached, and the switch is on only from a yes until a no.
    Ask(Point, Question),
}

/// Whether a value stands in some order to another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Question {
    pub value: usize,
    /// For less, equal and greater, whether the answer is yes.
    pub orders: [bool; 3],
    pub other: Operand,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operand {
    /// An earlier one, among the first [`COMPARED`].
    Value(usize),
    Constant(f64),
}

/// What a point saw in one run.
#[derive(Clone, Copy)]
pub struct Sighting<'a>(&'a [u32]);

impl Point {
    /// Takes the next free counters.
    pub fn new(counters: &mut usize, values: usize) -> Self {
        assert!(values <= MAX_VALUES);
        let counter = counters.next_multiple_of(2);
        *counters = counter + HEAD_COUNTERS + values * COUNTERS_OF_A_VALUE;
        Self { counter, values }
    }

    /// A C expression that gives the point's answer. The values are numbers, and are evaluated only while it is
    /// watched. `has_header` says that the file includes [`crate::record::WATCH_HEADER`].
    pub fn probe(self, values: impl Iterator<Item = String>, has_header: bool) -> String {
        let (point, first, count) = (self.counter, ADDRESS + WATCHED, ADDRESS + WATCHED + size_of::<u32>());
        let values: String = values.map(|value| format!(",(double){value}")).collect();
        let declaration = if has_header { "" } else { "extern int plansight_watch(unsigned,int,...);" };
        format!(
            "({point}-*(volatile unsigned*){first:#x}<*(volatile unsigned*){count:#x}&&__extension__({{\
             {declaration}plansight_watch({point},{}{values});}}))",
            self.values
        )
    }

    /// `None` if the run did not come here.
    pub fn sighting(self, counts: &[u32]) -> Option<Sighting<'_>> {
        let values = &counts[self.counter + HEAD_COUNTERS..][..self.values * COUNTERS_OF_A_VALUE];
        (counts[self.counter] > 0).then_some(Sighting(values))
    }
}

impl Sighting<'_> {
    fn word(self, value: usize, index: usize) -> u64 {
        let at = value * COUNTERS_OF_A_VALUE + 2 * index;
        u64::from(self.0[at]) | u64::from(self.0[at + 1]) << 32
    }

    /// The least and the most that a value was.
    pub fn range(self, value: usize) -> [f64; 2] {
        [0, 1].map(|index| f64::from_bits(self.word(value, index)))
    }

    /// A bit for each whole number below 128 that a value was.
    pub fn small_numbers(self, value: usize) -> u128 {
        u128::from(self.word(value, 2)) | u128::from(self.word(value, 3)) << 64
    }

    /// Whether the answer would ever have been yes. A value is known to equal only small numbers and the ends of its
    /// range.
    pub fn ever(self, &Question { value, orders: [less, equal, greater], other }: &Question) -> bool {
        match other {
            Operand::Value(other) => {
                let was = |order: Ordering| self.word(value, 4) >> (16 * (order as i32 + 1) + other as i32) & 1 == 1;
                less && was(Ordering::Less) || equal && was(Ordering::Equal) || greater && was(Ordering::Greater)
            }
            Operand::Constant(constant) => {
                let [least, most] = self.range(value);
                let is_small = (0.0..128.0).contains(&constant) && constant == f64::from(constant as u8);
                let was_small = || is_small && self.small_numbers(value) >> constant as u8 & 1 == 1;
                less && least < constant
                    || greater && most > constant
                    || equal && (least == constant || most == constant || was_small())
            }
        }
    }
}
