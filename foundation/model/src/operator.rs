//! C's operators, shared by both forms of a program.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum UnaryOp {
    Negate,
    Not,
    Complement,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    Shl,
    Shr,
    BitAnd,
    BitOr,
    BitXor,
    Lt,
    Le,
    Gt,
    Ge,
    Eq,
    Ne,
    And,
    Or,
}

impl UnaryOp {
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Negate => "-",
            Self::Not => "!",
            Self::Complement => "~",
        }
    }
}

impl BinaryOp {
    #[rustfmt::skip]
    pub const ALL: [Self; 18] = [
        Self::Add, Self::Sub, Self::Mul, Self::Div, Self::Rem, Self::Shl, Self::Shr, Self::BitAnd, Self::BitOr,
        Self::BitXor, Self::Lt, Self::Le, Self::Gt, Self::Ge, Self::Eq, Self::Ne, Self::And, Self::Or,
    ];

    pub fn symbol(self) -> &'static str {
        ["+", "-", "*", "/", "%", "<<", ">>", "&", "|", "^", "<", "<=", ">", ">=", "==", "!=", "&&", "||"]
            [self as usize]
    }

    pub fn from_symbol(symbol: &[u8]) -> Option<Self> {
        Self::ALL.into_iter().find(|op| op.symbol().as_bytes() == symbol)
    }

    /// The higher, the tighter it binds. From 3, which leaves room for the comma, assignment and `?:` below.
    pub fn precedence(self) -> u8 {
        match self {
            Self::Or => 3,
            Self::And => 4,
            Self::BitOr => 5,
            Self::BitXor => 6,
            Self::BitAnd => 7,
            Self::Eq | Self::Ne => 8,
            Self::Lt | Self::Le | Self::Gt | Self::Ge => 9,
            Self::Shl | Self::Shr => 10,
            Self::Add | Self::Sub => 11,
            Self::Mul | Self::Div | Self::Rem => 12,
        }
    }

    pub fn is_comparison(self) -> bool {
        (Self::Lt..=Self::Ne).contains(&self)
    }

    /// The result for two 64-bit constants, where it is defined.
    pub fn fold(self, a: i64, b: i64) -> Option<i64> {
        Some(match self {
            Self::Add => a.wrapping_add(b),
            Self::Sub => a.wrapping_sub(b),
            Self::Mul => a.wrapping_mul(b),
            Self::Div => a.checked_div(b)?,
            Self::Rem => a.checked_rem(b)?,
            Self::Shl => a.checked_shl(b.try_into().ok()?)?,
            Self::Shr => a.checked_shr(b.try_into().ok()?)?,
            Self::BitAnd => a & b,
            Self::BitOr => a | b,
            Self::BitXor => a ^ b,
            Self::Lt => (a < b).into(),
            Self::Le => (a <= b).into(),
            Self::Gt => (a > b).into(),
            Self::Ge => (a >= b).into(),
            Self::Eq => (a == b).into(),
            Self::Ne => (a != b).into(),
            Self::And => (a != 0 && b != 0).into(),
            Self::Or => (a != 0 || b != 0).into(),
        })
    }
}
