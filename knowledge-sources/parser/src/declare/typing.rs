//! The types that C's operators give.

use plansight_model::operator::{BinaryOp, UnaryOp};
use plansight_model::types::Type;

/// The type of a value once it is used: an array or function becomes a pointer.
pub fn decayed(ty: &Type) -> Type {
    match ty {
        Type::Array(element, _) => Type::Pointer(element.clone()),
        Type::Function(_) => ty.clone().pointer_to(),
        _ => ty.clone(),
    }
}

pub fn unary(op: UnaryOp, operand: &Type) -> Type {
    if op == UnaryOp::Not { Type::INT } else { operand.promoted() }
}

pub fn binary(op: BinaryOp, left: &Type, right: &Type) -> Type {
    match (op, left.element(), right.element()) {
        _ if op.is_comparison() => Type::INT,
        (BinaryOp::And | BinaryOp::Or, ..) => Type::INT,
        (BinaryOp::Shl | BinaryOp::Shr, ..) => left.promoted(),
        (BinaryOp::Sub, _, Some(_)) => Type::LONG,
        (BinaryOp::Sub, Some(_), _) if *right == Type::Unknown => Type::Unknown,
        (BinaryOp::Add | BinaryOp::Sub, Some(_), _) => decayed(left),
        (BinaryOp::Add, _, Some(_)) => decayed(right),
        _ => left.common(right),
    }
}

/// The type of `?:`.
pub fn select(then: &Type, otherwise: &Type) -> Type {
    match (decayed(then), decayed(otherwise)) {
        // Nearly always the `void *` is `NULL`, which takes the other's type.
        (Type::Pointer(target), other @ Type::Pointer(_)) if *target == Type::Void => other,
        (ty @ (Type::Pointer(_) | Type::Record(_) | Type::Void), _) => ty,
        (_, ty @ (Type::Pointer(_) | Type::Record(_) | Type::Void)) => ty,
        (then, otherwise) => then.common(&otherwise),
    }
}

pub fn dereferenced(ty: &Type) -> Type {
    match ty {
        Type::Function(_) => ty.clone(),
        _ => ty.element().cloned().unwrap_or_default(),
    }
}

pub fn indexed(base: &Type, index: &Type) -> Type {
    base.element().or(index.element()).cloned().unwrap_or_default()
}

/// What a call returns.
pub fn called(callee: &Type) -> Type {
    match callee.element().unwrap_or(callee) {
        Type::Function(returns) => (**returns).clone(),
        _ => Type::Unknown,
    }
}

/// A value converted to an integer type.
pub fn wrap(value: i64, ty: &Type) -> i64 {
    match *ty {
        Type::Bool => (value != 0).into(),
        Type::Int { bits: bits @ ..64, signed: true } => value << (64 - bits) >> (64 - bits),
        Type::Int { bits: bits @ ..64, signed: false } => value & ((1 << bits) - 1),
        _ => value,
    }
}
