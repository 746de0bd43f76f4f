//! Generated inputs. They depend only on a form's interface, so they are the same on every run.

use std::ops::RangeInclusive;

use fastrand::Rng;
use plansight_model::operator::BinaryOp;
use plansight_model::shape::{Condition, Formula, Layout, Property};

use super::roles::{Interface, Part, Role};

/// A value for each of a form's roles.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Input {
    /// One number for a scalar. A matrix is row after row, and a tree is its keys in order of insertion.
    pub values: Vec<Vec<i64>>,
    /// It is at the edge of what the plan allows, where code that is the plan often goes wrong.
    pub is_edge: bool,
    /// A number that differs from one input to the next.
    pub noise: i64,
}

/// How the elements of an input are arranged.
#[derive(Clone, Copy, PartialEq)]
enum Pattern {
    Distinct,
    Repeating,
    /// It reads the same both ways, and a second collection is a copy of the first.
    Mirrored,
    /// Negative numbers too, or characters of every kind.
    Varied,
    /// `Mirrored`, but for one element.
    NearlyMirrored,
    Negative,
    Ascending,
    Descending,
    Equal,
}

/// How large the sizes and numbers of an input are.
#[derive(Clone, Copy, PartialEq)]
enum Scale {
    /// Enough to tell most plans apart, and no more.
    Small,
    Usual,
    /// This much above the least that is allowed.
    Least(i64),
}

const USUAL: usize = 28;

/// No number is drawn from further out, whatever a header allows, so that sums and small multiples of them fit.
const FARTHEST: i64 = 1 << 40;
const LONGEST: i64 = 256;

/// What is added to an input's number for each attempt that fails to meet the requirements.
const ATTEMPT: usize = 100;

/// Numbers on which number-theoretic plans differ soonest: composites, primes and squares of primes.
const TELLING: [i64; 12] = [15, 13, 9, 7, 25, 29, 49, 12, 35, 11, 45, 41];

pub(super) struct Generator<'a> {
    pub interface: &'a Interface,
    /// Collections must be long, for a search through them to show its cost.
    pub long: bool,
    /// The form has no loop, so no value is more of an edge than another.
    pub straight: bool,
}

impl Generator<'_> {
    /// The usual inputs, the smallest first, and then the edge cases.
    pub fn inputs(&self) -> Vec<Input> {
        use Pattern::*;
        let cycle = [Distinct, Repeating, Mirrored, Distinct, NearlyMirrored, Varied, Ascending].into_iter().cycle();
        let usual = cycle.take(USUAL).enumerate().map(|(n, it)| (it, if n < 2 { Scale::Small } else { Scale::Usual }));
        let least = [0, 1, 1, 2, 2, 2, 3, 4].map(|above| (Distinct, Scale::Least(above)));
        let arranged = [Negative, Ascending, Descending, Equal].map(|pattern| (pattern, Scale::Small));
        let mut inputs: Vec<Input> = Vec::new();
        for (number, (pattern, scale)) in usual.chain(least).chain(arranged).enumerate() {
            let mut rng = Rng::with_seed(number as u64);
            let values = (0..64).find_map(|attempt| self.attempt(number + attempt * ATTEMPT, pattern, scale, &mut rng));
            if let Some(values) = values.filter(|values| inputs.iter().all(|known| known.values != *values)) {
                inputs.push(Input { noise: rng.i64(0..1000), values, is_edge: number >= USUAL && !self.straight });
            }
        }
        inputs
    }

    fn attempt(&self, number: usize, pattern: Pattern, scale: Scale, rng: &mut Rng) -> Option<Vec<Vec<i64>>> {
        let interface = self.interface;
        let mut values = vec![Vec::new(); interface.roles.len()];
        let numbers = interface.scalars().filter(|(_, role)| role.part == Part::Number).count();
        // Numbers drawn apart seldom share a factor.
        let factor = if numbers > 1 && number.is_multiple_of(2) && scale == Scale::Usual { rng.i64(2..5) } else { 1 };
        for (index, role) in interface.scalars() {
            let range = self.range(role, scale);
            let telling =
                TELLING.get(number).filter(|n| numbers == 1 && role.part == Part::Number && range.contains(n));
            let drawn = telling.copied().unwrap_or_else(|| rng.i64(range));
            values[index] = vec![if role.part == Part::Number { drawn * factor } else { drawn }];
        }
        let mut first: Option<Vec<i64>> = None;
        for (index, role) in interface.collections() {
            let length = self.length(role, scale, &values, rng)?;
            values[index] = match &first {
                _ if matches!(role.layout(), Some(Layout::Flags(_))) => vec![0; length],
                _ if !role.is_read => (0..length as i64).map(|n| 101 + n % 23).collect(),
                _ => self.elements(role, length, pattern, first.as_deref(), &values, rng)?,
            };
            first = first.or_else(|| role.is_read.then(|| values[index].clone()));
        }
        for (index, _) in interface.scalars().filter(|(_, role)| role.part == Part::Key) {
            let elements = first.as_deref().unwrap_or_default();
            let Some(&element) = rng.choice(elements) else { continue };
            let near = (1..).map(|step| element + step).find(|near| !elements.contains(near))?;
            // A key below all the elements takes an unsigned index below zero, which makes it an edge case.
            let beyond = elements.iter().min()? - 1;
            values[index][0] =
                [element, near, element, element, if beyond == 0 || number % ATTEMPT < USUAL { near } else { beyond }]
                    [if number % ATTEMPT < USUAL { rng.usize(..5) } else { number % 5 }];
        }
        interface.requires.iter().all(|condition| self.holds(condition, &values)).then_some(values)
    }

    fn value(&self, formula: &Formula, values: &[Vec<i64>]) -> Option<i64> {
        self.interface.value(formula, values).map(|it| it.clamp(-FARTHEST, FARTHEST))
    }

    /// The range that a scalar is drawn from: the usual one for its part, within any bounds that are required.
    fn range(&self, role: &Role, scale: Scale) -> RangeInclusive<i64> {
        let (mut least, mut most) = (None, None);
        for condition in &self.interface.requires {
            if let Condition::Holds(Formula::Binary(op, operands)) = condition
                && let (Formula::Role(name), Formula::Number(bound)) = &**operands
                && *name == role.name
            {
                let bound = *bound.clamp(&-FARTHEST, &FARTHEST);
                match op {
                    BinaryOp::Ge | BinaryOp::Gt => least = Some(bound + i64::from(*op == BinaryOp::Gt)),
                    BinaryOp::Le | BinaryOp::Lt => most = Some(bound - i64::from(*op == BinaryOp::Lt)),
                    _ => {}
                }
            }
        }
        let is_matrix = self.interface.roles.iter().any(|role| matches!(role.layout(), Some(Layout::Matrix(..))));
        let (low, high) = match (&role.part, scale) {
            (Part::Number | Part::Key, _) if self.straight => (least.unwrap_or(-20), most.unwrap_or(40)),
            (_, Scale::Least(above)) => (least.unwrap_or(0) + above - i64::from(above > 1), least.unwrap_or(0) + above),
            (Part::Size, _) if is_matrix => (2, 4),
            (Part::Size, _) => self.sizes(scale).into_inner(),
            (Part::Position, _) => (0, 3),
            (_, Scale::Small) => (5, 20),
            _ => (5, most.unwrap_or(60)),
        };
        let least = least.unwrap_or(i64::MIN);
        // Where the bounds cross, what is drawn fails the requirements later.
        let most = most.unwrap_or(i64::MAX).max(least);
        match (low.max(least), high.min(most)) {
            (low, high) if low <= high => low..=high,
            _ if high < least && scale == Scale::Usual && most < i64::MAX => least..=most,
            _ if high < least => least..=most.min(least + (high - low).abs()),
            _ => least.max(most - 3).min(most)..=most,
        }
    }

    fn sizes(&self, scale: Scale) -> RangeInclusive<i64> {
        match scale {
            Scale::Least(above) => above..=above,
            Scale::Small => 5..=6,
            Scale::Usual if self.long => 15..=30,
            Scale::Usual => 3..=10,
        }
    }

    fn length(&self, role: &Role, scale: Scale, values: &[Vec<i64>], rng: &mut Rng) -> Option<usize> {
        let fits = |length: &i64| (0..=LONGEST).contains(length);
        let side = |formula| self.value(formula, values).filter(fits);
        let length = match role.layout()? {
            Layout::Matrix(rows, columns) => side(rows)? * side(columns)?,
            Layout::Node => 1,
            Layout::String if !role.is_read => 40,
            _ => role.length().map_or_else(|| Some(rng.i64(self.sizes(scale))), |it| self.value(it, values))?,
        };
        fits(&length).then_some(length as usize)
    }

    fn elements(
        &self,
        role: &Role,
        length: usize,
        pattern: Pattern,
        first: Option<&[i64]>,
        values: &[Vec<i64>],
        rng: &mut Rng,
    ) -> Option<Vec<i64>> {
        let argument = |wanted, position: usize| {
            let (_, arguments) = self.interface.properties(role).find(|(property, _)| *property == wanted)?;
            self.value(arguments.get(position)?, values)
        };
        let has = |wanted| self.interface.properties(role).any(|(property, _)| property == wanted);
        let mut pool: Vec<i64> = match (argument(Property::Within, 0).zip(argument(Property::Within, 1)), pattern) {
            (Some((low, high)), _) => (low..=high).take(256).collect(),
            (_, Pattern::Varied | Pattern::Repeating) if role.holds_characters => {
                b"  \t,-.0179ABEZaeiksz".map(i64::from).into()
            }
            _ if role.holds_characters => (b'a'..=b'z').map(i64::from).collect(),
            (_, Pattern::Varied) => (-20..=20).collect(),
            (_, Pattern::Negative) => (-60..0).collect(),
            _ => (2..99).collect(),
        };
        rng.shuffle(&mut pool);
        let pattern = if has(Property::Distinct) { Pattern::Distinct } else { pattern };
        let mut elements: Vec<i64> = match pattern {
            Pattern::Repeating => {
                (0..length).map(|_| rng.choice(pool.iter().take(3)).copied()).collect::<Option<_>>()?
            }
            Pattern::Equal => vec![*pool.first()?; length],
            _ if has(Property::Distinct) => pool.get(..length)?.to_vec(),
            _ => pool.iter().copied().cycle().take(length).collect(),
        };
        match (pattern, first) {
            (Pattern::Mirrored | Pattern::NearlyMirrored, Some(first)) if !has(Property::Sorted) => {
                if role.length().is_none() && role.is_array() {
                    elements.resize(first.len(), 0);
                }
                elements.iter_mut().zip(first).for_each(|(element, copied)| *element = *copied);
            }
            (Pattern::Mirrored | Pattern::NearlyMirrored, _) => {
                (0..length / 2).for_each(|n| elements[length - 1 - n] = elements[n]);
            }
            (Pattern::Ascending, _) => elements.sort_unstable(),
            (Pattern::Descending, _) => elements.sort_unstable_by(|a, b| b.cmp(a)),
            _ => {}
        }
        if pattern == Pattern::NearlyMirrored && !elements.is_empty() {
            let changed = rng.usize(..elements.len());
            elements[changed] = *pool.last()?;
        }
        if has(Property::Sorted) && role.layout() != Some(&Layout::Tree) {
            let (before, after) = elements.split_at_mut_checked(argument(Property::Sorted, 0).unwrap_or(0) as usize)?;
            before.sort_unstable();
            after.sort_unstable();
        }
        if has(Property::Heap) {
            let disturbed = argument(Property::Heap, 0).map(|start| start as usize);
            make_heap(&mut elements, disturbed, rng);
        }
        Some(elements)
    }

    /// A condition on roles that this form does not have holds, and so does one that `elements` has seen to.
    fn holds(&self, condition: &Condition, values: &[Vec<i64>]) -> bool {
        match condition {
            Condition::Holds(formula) => self.value(formula, values) != Some(0),
            Condition::Has(name, property @ (Property::Contains | Property::Absent), arguments) => {
                let both = self.interface.position(name).zip(self.value(&arguments[0], values));
                both.is_none_or(|(role, key)| values[role].contains(&key) == (*property == Property::Contains))
            }
            Condition::Has(..) => true,
        }
    }
}

/// Arranges a heap with its greatest element on top, in which one element is then made too small for its place.
fn make_heap(elements: &mut [i64], disturbed: Option<usize>, rng: &mut Rng) {
    for mut child in 0..elements.len() {
        while child > 0 && elements[(child - 1) / 2] < elements[child] {
            elements.swap(child, (child - 1) / 2);
            child = (child - 1) / 2;
        }
    }
    if let Some(start) = disturbed.filter(|&start| start < elements.len()) {
        let least = elements.iter().min().map_or(0, |least| least - 1);
        let lower = rng.i64(least..elements[start]).min(rng.i64(least..elements[start]));
        elements[start] = if elements.contains(&lower) { least } else { lower };
    }
}

impl Interface {
    pub fn properties<'a>(&'a self, role: &'a Role) -> impl Iterator<Item = (Property, &'a [Formula])> {
        self.requires.iter().filter_map(|condition| match condition {
            Condition::Has(name, property, arguments) if *name == role.name => Some((*property, &arguments[..])),
            _ => None,
        })
    }

    pub fn value(&self, formula: &Formula, values: &[Vec<i64>]) -> Option<i64> {
        formula.value(&|name| self.position(name).and_then(|role| values[role].first().copied()))
    }

    /// An input as C would initialise it: `items = {3, 1}, count = 2`.
    pub fn show(&self, values: &[Vec<i64>]) -> String {
        let shown = self.roles.iter().zip(values).filter(|(role, _)| role.is_read || role.part == Part::Size);
        shown.map(|(role, values)| format!("{} = {}", role.name, role.show(values))).collect::<Vec<_>>().join(", ")
    }
}

impl Role {
    pub fn show(&self, values: &[i64]) -> String {
        let text: Option<String> =
            values.iter().map(|&it| u8::try_from(it).ok().filter(|&it| it > 8).map(char::from)).collect();
        let numbers = values.iter().map(i64::to_string).collect::<Vec<_>>().join(", ");
        match (self.layout(), text) {
            (None | Some(Layout::Node), _) => numbers,
            (_, Some(text)) if self.holds_characters => format!("{text:?}"),
            _ => format!("{{{numbers}}}"),
        }
    }
}
