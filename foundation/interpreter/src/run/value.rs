//! Values and C's arithmetic on them. A value carries its own type, so code whose headers are missing still runs.

use std::cmp::Ordering;

use plansight_model::operator::{BinaryOp, UnaryOp};
use plansight_model::types::Type;

use super::Fault;
use super::memory::{Address, ObjectId};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    /// It may be copied and computed with, but nothing may depend on it.
    Uninitialised,
    /// The result of code that cannot be seen. It spreads as `Uninitialised` does, but is nobody's fault.
    Unknown,
    /// Already wrapped to its type. Zero is also the null pointer.
    Int(i64, IntType),
    Float(f32),
    Double(f64),
    Pointer(Address),
    /// A record or an array, held in one cell of whatever contains it.
    Aggregate(ObjectId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct IntType {
    bits: u8,
    signed: bool,
}

/// What a store, a load or a cast does to a value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Conversion {
    #[default]
    None,
    Bool,
    Int {
        bits: u8,
        signed: bool,
    },
    Float,
    Double,
    /// To a pointer to elements of this many bytes.
    Pointer(u16),
}

/// The size that stands in for that of a type whose layout is not known. No scalar has it.
const NOTIONAL_SIZE: u64 = 24;

/// `sizeof`, consistent with itself even for types that are not known.
pub(crate) fn size_of(ty: &Type) -> u64 {
    match ty {
        Type::Array(element, Some(length)) => size_of(element).saturating_mul(u64::from(*length)),
        _ => ty.size().unwrap_or(NOTIONAL_SIZE),
    }
}

/// The bytes in one cell of this type, or 0 where cells may be viewed as anything.
pub(crate) fn width_of(ty: &Type) -> u16 {
    if *ty == Type::Void { 0 } else { size_of(ty).try_into().unwrap_or(0) }
}

impl Conversion {
    pub fn to(ty: &Type) -> Self {
        match *ty {
            Type::Bool => Self::Bool,
            Type::Int { bits, signed } => Self::Int { bits: bits.min(64), signed },
            Type::Float { bits: ..=32 } => Self::Float,
            Type::Float { .. } => Self::Double,
            Type::Pointer(ref element) => Self::Pointer(width_of(element)),
            _ => Self::None,
        }
    }
}

impl IntType {
    pub const CHAR: Self = Self { bits: 8, signed: true };
    pub const INT: Self = Self { bits: 32, signed: true };
    pub const LONG: Self = Self { bits: 64, signed: true };
    pub const SIZE: Self = Self { bits: 64, signed: false };

    #[inline]
    fn wrap(self, n: i64) -> i64 {
        let spare = 64 - u32::from(self.bits);
        if self.signed { (n << spare) >> spare } else { ((n << spare) as u64 >> spare) as i64 }
    }

    #[inline]
    fn promoted(self) -> Self {
        if self.bits < 32 { Self::INT } else { self }
    }

    #[inline]
    fn common(self, other: Self) -> Self {
        let (a, b) = (self.promoted(), other.promoted());
        Self { bits: a.bits.max(b.bits), signed: (a.signed || a.bits < b.bits) && (b.signed || b.bits < a.bits) }
    }
}

impl Value {
    pub const ZERO: Self = Self::int(0);

    pub const fn int(n: i64) -> Self {
        Self::Int(n as i32 as i64, IntType::INT)
    }

    /// An `int` where it fits one, and otherwise a `long`.
    pub fn integer(n: i64) -> Self {
        Self::Int(n, if i32::try_from(n).is_ok() { IntType::INT } else { IntType::LONG })
    }

    pub fn number(self) -> Option<f64> {
        match self {
            Self::Int(n, IntType::SIZE) => Some(n as u64 as f64),
            Self::Int(n, _) => Some(n as f64),
            Self::Float(x) => Some(x.into()),
            Self::Double(x) => Some(x),
            _ => None,
        }
    }

    /// The fault of depending on a value that is not of the kind needed.
    pub(crate) fn misuse(self) -> Fault {
        match self {
            Self::Uninitialised => Fault::Uninitialised,
            Self::Unknown => Fault::Unknowable,
            _ => Fault::Mistyped,
        }
    }

    #[inline]
    pub(crate) fn truth(self) -> Result<bool, Fault> {
        match self {
            Self::Int(n, _) => Ok(n != 0),
            Self::Pointer(_) => Ok(true),
            _ => self.number().map(|x| x != 0.0).ok_or(self.misuse()),
        }
    }

    pub(crate) fn whole(self) -> Result<i64, Fault> {
        match self {
            Self::Int(n, _) => Ok(n),
            _ => self.number().map(|x| x as i64).ok_or(self.misuse()),
        }
    }

    #[inline]
    pub(crate) fn address(self) -> Result<Address, Fault> {
        match self {
            Self::Pointer(address) => Ok(address),
            Self::Int(0, _) => Err(Fault::NullPointer),
            _ => Err(self.misuse()),
        }
    }

    #[inline(always)]
    pub fn converted(self, to: Conversion) -> Self {
        match (to, self) {
            (Conversion::None | Conversion::Pointer(_), _) => self,
            (Conversion::Int { bits, signed }, Self::Int(n, _)) => {
                let ty = IntType { bits, signed };
                Self::Int(ty.wrap(n), ty)
            }
            _ => self.converted_across(to),
        }
    }

    fn converted_across(self, to: Conversion) -> Self {
        match (to, self) {
            (Conversion::Bool, _) => self.truth().map_or(self, |truth| Self::int(truth.into())),
            (Conversion::Float, Self::Int(n, ty)) if ty != IntType::SIZE => Self::Float(n as f32),
            _ => match (to, self.number()) {
                (Conversion::Int { signed: false, .. }, Some(x @ 0.0..)) => {
                    Self::Int(x as u64 as i64, IntType::SIZE).converted(to)
                }
                (Conversion::Int { .. }, Some(x)) => Self::Int(x as i64, IntType::LONG).converted(to),
                (Conversion::Float, Some(x)) => Self::Float(x as f32),
                (_, Some(x)) => Self::Double(x),
                (_, None) => self,
            },
        }
    }

    pub(crate) fn unary(self, op: UnaryOp, overflowed: &mut bool) -> Result<Self, Fault> {
        Ok(match (op, self) {
            (_, Self::Uninitialised | Self::Unknown) => self,
            (UnaryOp::Not, _) => Self::int((!self.truth()?).into()),
            (UnaryOp::Negate, Self::Float(x)) => Self::Float(-x),
            (UnaryOp::Negate, Self::Double(x)) => Self::Double(-x),
            (UnaryOp::Negate, Self::Int(..)) => Self::ZERO.binary(BinaryOp::Sub, self, overflowed)?,
            (UnaryOp::Complement, Self::Int(n, ty)) => Self::Int(ty.promoted().wrap(!n), ty.promoted()),
            _ => return Err(Fault::Mistyped),
        })
    }

    /// Any operator but `&&` and `||`. Signed overflow wraps, as it does in practice, and sets `overflowed`.
    #[inline(always)]
    pub(crate) fn binary(self, op: BinaryOp, other: Self, overflowed: &mut bool) -> Result<Self, Fault> {
        match (self, other) {
            (Self::Int(a, s), Self::Int(b, t)) => integers(op, (a, s), (b, t), overflowed),
            (Self::Pointer(at), Self::Int(n, _)) if op == BinaryOp::Add => Ok(Self::Pointer(at.offset(n))),
            _ => self.mixed(op, other),
        }
    }

    fn mixed(self, op: BinaryOp, other: Self) -> Result<Self, Fault> {
        use BinaryOp::{Add, Div, Eq, Mul, Ne, Sub};
        Ok(match (self, op, other) {
            (Self::Unknown, ..) | (.., Self::Unknown) => Self::Unknown,
            (Self::Uninitialised, ..) | (.., Self::Uninitialised) => Self::Uninitialised,
            (Self::Int(n, _), Add, Self::Pointer(at)) => Self::Pointer(at.offset(n)),
            (Self::Pointer(at), Sub, Self::Int(n, _)) => Self::Pointer(at.offset(n.wrapping_neg())),
            (Self::Pointer(a), Sub, Self::Pointer(b)) if a.object == b.object => {
                Self::Int(i64::from(a.index) - i64::from(b.index), IntType::LONG)
            }
            (Self::Pointer(a), _, Self::Pointer(b)) if op.is_comparison() && a.object == b.object => {
                compared(op, Some(a.index.cmp(&b.index)))
            }
            (Self::Pointer(_), Eq | Ne, _) | (_, Eq | Ne, Self::Pointer(_)) => compared(op, None),
            _ => {
                let double = matches!(self, Self::Double(_)) || matches!(other, Self::Double(_));
                let common = if double { Conversion::Double } else { Conversion::Float };
                let operand = |value: Self| value.converted(common).number().ok_or(Fault::Mistyped);
                let (a, b) = (operand(self)?, operand(other)?);
                // A double has over twice a float's digits, so rounding twice gives the float result exactly.
                let result = match op {
                    Add => a + b,
                    Sub => a - b,
                    Mul => a * b,
                    Div => a / b,
                    _ if op.is_comparison() => return Ok(compared(op, a.partial_cmp(&b))),
                    _ => return Err(Fault::Mistyped),
                };
                Self::Double(result).converted(common)
            }
        })
    }
}

#[inline]
fn compared(op: BinaryOp, order: Option<Ordering>) -> Value {
    let holds = order.map_or(op == BinaryOp::Ne, |order| match op {
        BinaryOp::Lt => order.is_lt(),
        BinaryOp::Le => order.is_le(),
        BinaryOp::Gt => order.is_gt(),
        BinaryOp::Ge => order.is_ge(),
        BinaryOp::Eq => order.is_eq(),
        _ => order.is_ne(),
    });
    Value::int(holds.into())
}

#[inline(always)]
fn integers(op: BinaryOp, a: (i64, IntType), b: (i64, IntType), overflowed: &mut bool) -> Result<Value, Fault> {
    let (ty, a, b) = if a.1 == IntType::INT && b.1 == IntType::INT {
        (IntType::INT, a.0, b.0)
    } else if matches!(op, BinaryOp::Shl | BinaryOp::Shr) {
        (a.1.promoted(), a.0, b.0)
    } else {
        let ty = a.1.common(b.1);
        (ty, ty.wrap(a.0), ty.wrap(b.0))
    };
    let (exact, carried) = match op {
        BinaryOp::Add => a.overflowing_add(b),
        BinaryOp::Sub => a.overflowing_sub(b),
        BinaryOp::Mul => a.overflowing_mul(b),
        BinaryOp::Div | BinaryOp::Rem if b == 0 => return Err(Fault::DivisionByZero),
        BinaryOp::Div if ty.signed => a.overflowing_div(b),
        BinaryOp::Rem if ty.signed => a.overflowing_rem(b),
        BinaryOp::Div => ((a as u64 / b as u64) as i64, false),
        BinaryOp::Rem => ((a as u64 % b as u64) as i64, false),
        BinaryOp::Shl | BinaryOp::Shr => {
            let by = b & i64::from(ty.bits - 1);
            *overflowed |= by != b;
            let right = if ty.signed { a >> by } else { (a as u64 >> by) as i64 };
            (if op == BinaryOp::Shl { ty.wrap(a << by) } else { right }, false)
        }
        BinaryOp::BitAnd => (a & b, false),
        BinaryOp::BitOr => (a | b, false),
        BinaryOp::BitXor => (a ^ b, false),
        _ => return Ok(compared(op, Some(if ty.signed { a.cmp(&b) } else { (a as u64).cmp(&(b as u64)) }))),
    };
    let wrapped = ty.wrap(exact);
    *overflowed |= ty.signed && (carried || wrapped != exact);
    Ok(Value::Int(wrapped, ty))
}
