//! C types, as far as they can be known without system headers. Widths are those of a 64-bit Unix.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::Name;

/// A type with typedefs resolved and qualifiers dropped. An enum is an `int`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Type {
    #[default]
    Unknown,
    Void,
    Bool,
    Int {
        bits: u8,
        signed: bool,
    },
    Float {
        bits: u8,
    },
    Pointer(Arc<Type>),
    /// With its length, where that is a known constant.
    Array(Arc<Type>, Option<u32>),
    /// A struct or union, by its tag or else its typedef name.
    Record(Arc<Name>),
    /// A function, by what it returns.
    Function(Arc<Type>),
}

impl Type {
    pub const CHAR: Self = Self::Int { bits: 8, signed: true };
    pub const INT: Self = Self::Int { bits: 32, signed: true };
    pub const LONG: Self = Self::Int { bits: 64, signed: true };
    pub const SIZE: Self = Self::Int { bits: 64, signed: false };
    pub const DOUBLE: Self = Self::Float { bits: 64 };

    pub fn pointer_to(self) -> Self {
        Self::Pointer(Arc::new(self))
    }

    /// What a pointer points to, or an array holds.
    pub fn element(&self) -> Option<&Self> {
        match self {
            Self::Pointer(element) | Self::Array(element, _) => Some(element),
            _ => None,
        }
    }

    pub fn is_integer(&self) -> bool {
        matches!(self, Self::Bool | Self::Int { .. })
    }

    pub fn is_float(&self) -> bool {
        matches!(self, Self::Float { .. })
    }

    /// The type after C's integer promotions.
    pub fn promoted(&self) -> Self {
        match *self {
            Self::Bool | Self::Int { bits: ..32, .. } => Self::INT,
            _ => self.clone(),
        }
    }

    /// The type that C's usual arithmetic conversions bring two operands to.
    pub fn common(&self, other: &Self) -> Self {
        match (self.promoted(), other.promoted()) {
            (Self::Float { bits: a }, Self::Float { bits: b }) => Self::Float { bits: a.max(b) },
            (float @ Self::Float { .. }, _) | (_, float @ Self::Float { .. }) => float,
            (Self::Int { bits: a, signed: s }, Self::Int { bits: b, signed: t }) => {
                Self::Int { bits: a.max(b), signed: (s || a < b) && (t || b < a) }
            }
            _ => Self::Unknown,
        }
    }

    /// `sizeof`, for types that have no members.
    pub fn size(&self) -> Option<u64> {
        match self {
            Self::Bool | Self::Void => Some(1),
            Self::Int { bits, .. } | Self::Float { bits } => Some(u64::from(*bits) / 8),
            Self::Pointer(_) => Some(8),
            Self::Array(element, length) => element.size()?.checked_mul(u64::from((*length)?)),
            Self::Unknown | Self::Record(_) | Self::Function(_) => None,
        }
    }
}
