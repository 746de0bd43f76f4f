//! The small language in which a plan's header describes its data: `shapes`, `requires` and `ensures`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Name;
use crate::operator::BinaryOp;

/// What a role holds, as a plan's header spells it: `array[count]`, `sequence[count]`, `string`, `list`...
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Shape(pub String);

/// A shape, understood.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Layout {
    Array(Formula),
    Sequence(Formula),
    /// An array whose elements start all alike, so that what counts is which of them change.
    Flags(Formula),
    /// Characters, ended by a zero.
    String,
    Matrix(Formula, Formula),
    List,
    Tree,
    /// A node that is in no list or tree yet.
    Node,
    /// A pointer to one value.
    Value,
}

/// Arithmetic on whole numbers and a plan's scalar parameters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Formula {
    Number(i64),
    Role(Name),
    Binary(BinaryOp, Box<(Formula, Formula)>),
}

/// One entry of `requires` or `ensures`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Condition {
    /// `count >= 1`
    Holds(Formula),
    /// `sorted(items)`: a property of the role that is named first.
    Has(Name, Property, Vec<Formula>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Property {
    /// `sorted(items)`: ascending; a tree is a search tree. `sorted(items, middle)`: on each side of `middle`.
    Sorted,
    /// `distinct(items)`
    Distinct,
    /// `heap(items, start)`: no child is above its parent, unless that is at `start`.
    Heap,
    /// `within(items, low, high)`: every element is in this range, ends included.
    Within,
    /// `contains(items, key)`
    Contains,
    /// `absent(items, key)`
    Absent,
    /// `split(items, pivot)`: what is below the pivot comes before what is above it.
    Split,
}

/// What must agree besides the results, for plans whose results others share.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Trace {
    /// The orders that the elements pass through.
    Arrangements,
    /// Where the elements are read, and how many of them.
    Probes,
    /// About how many rounds it takes.
    Rounds,
}

impl Shape {
    /// A sequence is only read, once and in order, so it may as well be a list, a column or a stream of input.
    pub fn is_sequence(&self) -> bool {
        self.0.starts_with("sequence")
    }

    pub fn layout(&self) -> Result<Layout, String> {
        let mut pieces = self.0.split('[');
        let kind = pieces.next().unwrap_or_default().trim();
        let sizes: Option<Vec<_>> = pieces.map(|piece| Formula::parse(piece.trim().strip_suffix(']')?)).collect();
        Ok(match (kind, sizes.as_deref()) {
            ("array", Some([length])) => Layout::Array(length.clone()),
            ("sequence", Some([length])) => Layout::Sequence(length.clone()),
            ("flags", Some([length])) => Layout::Flags(length.clone()),
            ("matrix", Some([rows, columns])) => Layout::Matrix(rows.clone(), columns.clone()),
            ("string", Some([])) => Layout::String,
            ("list", Some([])) => Layout::List,
            ("tree", Some([])) => Layout::Tree,
            ("node", Some([])) => Layout::Node,
            ("value", Some([])) => Layout::Value,
            _ => {
                let known = "array[n], sequence[n], flags[n], matrix[n][m], string, list, tree, node or value";
                return Err(format!("`{}` is not a shape; write {known}", self.0));
            }
        })
    }
}

/// One entry of `constants`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Constraint {
    /// `shift` must be a constant in the code, and `!size` must not be.
    IsConstant(Name, bool),
    /// `factor != 10` must hold if the code has constants for its roles.
    Holds(Formula),
}

impl Constraint {
    pub fn parse(text: &str) -> Option<Self> {
        let denied = text.trim().strip_prefix('!');
        Some(match Formula::parse(denied.unwrap_or(text))? {
            Formula::Role(role) => Self::IsConstant(role, denied.is_none()),
            formula => Self::Holds(Some(formula).filter(|_| denied.is_none())?),
        })
    }

    pub fn allows(&self, constant_for: &impl Fn(&str) -> Option<i64>) -> bool {
        match self {
            Self::IsConstant(role, wanted) => constant_for(role).is_some() == *wanted,
            Self::Holds(formula) => formula.value(constant_for) != Some(0),
        }
    }
}

impl Formula {
    /// Reading one recurses, and looks through the whole text for each operator.
    const LONGEST: usize = 200;

    /// Reads an expression of C's comparisons and `+ - * / %`, with no parentheses.
    pub fn parse(text: &str) -> Option<Self> {
        let text = Some(text.trim()).filter(|it| it.len() <= Self::LONGEST)?;
        if let Ok(number) = text.parse() {
            return Some(Self::Number(number));
        }
        let loosest_first: [&[&str]; 3] = [&["<=", ">=", "==", "!=", "<", ">"], &["+", "-"], &["*", "/", "%"]];
        for symbols in loosest_first {
            let found = symbols.iter().filter_map(|symbol| Some((text.rfind(symbol)?, symbol.len())));
            if let Some((at, length)) = found.max() {
                let operands = (Self::parse(&text[..at])?, Self::parse(&text[at + length..])?);
                return Some(Self::Binary(BinaryOp::from_symbol(&text.as_bytes()[at..at + length])?, operands.into()));
            }
        }
        let is_name = !text.is_empty() && text.bytes().all(|byte| byte == b'_' || byte.is_ascii_alphanumeric());
        is_name.then(|| Self::Role(text.into()))
    }

    /// `None` where it names a role that has no value.
    pub fn value(&self, role: &impl Fn(&str) -> Option<i64>) -> Option<i64> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Role(name) => role(name),
            Self::Binary(op, operands) => op.fold(operands.0.value(role)?, operands.1.value(role)?),
        }
    }

    pub fn mentions(&self, role: &str) -> bool {
        match self {
            Self::Number(_) => false,
            Self::Role(name) => name == role,
            Self::Binary(_, operands) => operands.0.mentions(role) || operands.1.mentions(role),
        }
    }
}

impl Condition {
    pub fn parse(text: &str) -> Result<Self, String> {
        Self::understand(text.trim()).ok_or_else(|| {
            let known = "sorted, distinct, heap, within, contains, absent or split";
            format!("`{text}` is not a condition; write a comparison such as `count >= 1`, or {known}(role, ...)")
        })
    }

    fn understand(text: &str) -> Option<Self> {
        let Some((name, arguments)) = text.split_once('(') else { return Formula::parse(text).map(Self::Holds) };
        let mut arguments = arguments.strip_suffix(')')?.split(',').map(Formula::parse);
        let Formula::Role(role) = arguments.next()?? else { return None };
        let arguments: Vec<_> = arguments.collect::<Option<_>>()?;
        let property = match (name.trim(), arguments.len()) {
            ("sorted", 0 | 1) => Property::Sorted,
            ("distinct", 0) => Property::Distinct,
            ("heap", 0 | 1) => Property::Heap,
            ("within", 2) => Property::Within,
            ("contains", 1) => Property::Contains,
            ("absent", 1) => Property::Absent,
            ("split", 1) => Property::Split,
            _ => return None,
        };
        Some(Self::Has(role, property, arguments))
    }
}
