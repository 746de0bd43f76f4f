//! Coarse classes of expressions, types, numbers and names.

use plansight_model::operator::{BinaryOp, UnaryOp};
use plansight_model::syntax::{ExprId, ExprKind, Function, Storage};
use plansight_model::types::Type;
use plansight_model::words::words;

/// Words that programmers use for the same part.
const NAMES: [&[&str]; 26] = [
    &["i"],
    &["j", "k"],
    &["n", "m"],
    &["p", "q", "s", "ptr", "cp"],
    &["x", "y", "row", "col", "r", "c"],
    &["len", "length", "size", "sz", "strlen", "width", "height", "bytes", "rows", "cols"],
    &["count", "cnt", "num", "nr", "nb", "argc", "used", "items"],
    &["idx", "index", "pos", "off", "offset"],
    &["sum", "total", "acc"],
    &["max", "maximum", "limit", "best", "largest"],
    &["min", "minimum", "smallest"],
    &["tmp", "temp", "t"],
    &["ret", "res", "result", "rc", "rv", "r", "err", "error", "status", "errno", "retval"],
    &["next"],
    &["prev", "old", "parent"],
    &["cur", "curr", "current", "node", "entry", "item", "iter", "it"],
    &["start", "first", "begin", "left", "low", "lo", "l", "head"],
    &["end", "last", "right", "high", "hi", "tail", "top"],
    &["mid", "middle", "pivot"],
    &["flag", "flags", "found", "done", "is", "has", "ok", "mask"],
    &["buf", "buffer", "str", "data", "arr", "array", "a", "b"],
    &["argv", "args", "av"],
    &["key", "val", "value", "v", "ch", "id"],
    &["dst", "dest", "out", "to", "new"],
    &["src", "in", "from"],
    &["cmp", "strcmp", "strncmp", "memcmp", "strcasecmp", "strncasecmp", "compare"],
];

/// By the last word of it that is known.
pub(super) fn of_name(name: &str) -> u8 {
    let class = |word: &[u8]| {
        NAMES.iter().position(|all| all.iter().any(|it| word.eq_ignore_ascii_case(it.as_bytes()))).map(|it| it as u8)
    };
    let other = match name.as_bytes() {
        [_] => 0,
        [_, _] => 1,
        [b'n', ..] => 2,
        _ => 3,
    };
    words(name.as_bytes()).filter_map(class).last().unwrap_or(NAMES.len() as u8 + other)
}

/// Whether a class is that of names for a position.
pub(super) fn is_of_a_position(class: u8) -> bool {
    ["i", "index"].map(of_name).contains(&class)
}

/// The triples of letters in a name, as a set of hashes.
pub(super) fn letters(name: &str) -> u128 {
    let bit = |it: &[u8]| it.iter().fold(0, |hash, letter| hash * 37 + u32::from(letter & 31)) % 127;
    name.as_bytes().windows(3).fold(0, |set, it| set | 1 << bit(it))
}

/// How much of the shorter of two names is in the other.
pub(super) fn likeness(a: u128, b: u128) -> u8 {
    (8 * (a & b).count_ones() / (a.count_ones().min(b.count_ones()) + 1)) as u8
}

pub(super) fn of_type(ty: &Type) -> u8 {
    let scalar = |ty: &Type| match *ty {
        Type::Int { bits: 8, .. } => 0,
        Type::Int { .. } | Type::Bool => 1,
        Type::Float { .. } => 2,
        Type::Record(_) => 3,
        Type::Pointer(_) | Type::Array(..) => 4,
        _ => 5,
    };
    match *ty {
        Type::Int { bits, signed } => 2 * (bits.max(8).ilog2().min(6) as u8 - 3) + u8::from(signed),
        Type::Bool => 8,
        Type::Float { .. } => 9,
        Type::Record(_) => 10,
        Type::Pointer(ref element) => 11 + scalar(element),
        Type::Array(ref element, _) => 17 + scalar(element),
        _ => 23,
    }
}

pub(super) fn of_number(value: i64) -> u8 {
    let is_power = |it: i64| it.count_ones() == 1;
    match value {
        -1..=12 => (value + 1) as u8,
        ..-1 => 14,
        _ if is_power(value) => 15,
        _ if is_power(value.wrapping_add(1)) => 16,
        _ if is_power(value - 1) => 17,
        _ if value % 100 == 0 => 18,
        _ if value % 10 == 0 => 19,
        _ if value % 16 == 0 => 20,
        _ if value % 4 == 0 => 21,
        _ if value % 10 == 9 => 22,
        _ if value % 10 == 1 => 23,
        _ => 24,
    }
}

pub(super) fn bare(syntax: &Function, id: ExprId) -> ExprId {
    if let ExprKind::Cast(inner) = syntax.expressions[id].kind { bare(syntax, inner) } else { id }
}

pub(super) fn constant(syntax: &Function, id: ExprId) -> Option<i64> {
    match syntax.expressions[bare(syntax, id)].kind {
        ExprKind::Int(value) => Some(value),
        ExprKind::Unary(UnaryOp::Negate, inner) => constant(syntax, inner)?.checked_neg(),
        _ => None,
    }
}

/// The name that says most of what an expression is.
pub(super) fn name(syntax: &Function, id: ExprId) -> Option<&str> {
    match syntax.expressions[id].kind {
        ExprKind::Var(var) => Some(&syntax.variables[var].name),
        ExprKind::Member { ref field, .. } | ExprKind::Function(ref field) => Some(field),
        ExprKind::Call { callee: inner, .. } | ExprKind::Step { target: inner, .. } => name(syntax, inner),
        ExprKind::Cast(inner) | ExprKind::Deref(inner) | ExprKind::AddressOf(inner) => name(syntax, inner),
        ExprKind::Index(inner, _) | ExprKind::Assign { target: inner, .. } => name(syntax, inner),
        ExprKind::Binary(_, left, right) => name(syntax, left).or_else(|| name(syntax, right)),
        _ => None,
    }
}

pub(super) const SHAPE_OF_ONE: u8 = 2;

pub(super) fn shape(syntax: &Function, id: ExprId) -> u8 {
    use BinaryOp::*;
    match (constant(syntax, id), &syntax.expressions[bare(syntax, id)].kind) {
        (Some(-1), _) => 0,
        (Some(0), _) => 1,
        (Some(1), _) => SHAPE_OF_ONE,
        (Some(2), _) => 3,
        (Some(..=16), _) => 4,
        (Some(_), _) => 5,
        (_, &ExprKind::Var(var)) => match syntax.variables[var].storage {
            Storage::Parameter => 6,
            Storage::Global => 7,
            _ => 8,
        },
        (_, ExprKind::Member { .. }) => 9,
        (_, ExprKind::Index(..)) => 10,
        (_, ExprKind::Deref(_)) => 11,
        (_, ExprKind::Call { .. }) => 12,
        (_, ExprKind::SizeOf(_)) => 13,
        (_, &ExprKind::Binary(op @ (Add | Sub), _, right)) => {
            14 + 3 * u8::from(op == Sub) + constant(syntax, right).map_or(0, |it| 1 + u8::from(it != 1))
        }
        (_, ExprKind::Binary(Mul, ..)) => 20,
        (_, ExprKind::Binary(Div, ..)) => 21,
        (_, ExprKind::Binary(Rem, ..)) => 22,
        (_, ExprKind::Binary(Shl | Shr | BitAnd | BitOr | BitXor, ..)) => 23,
        (_, ExprKind::Binary(..) | ExprKind::Unary(UnaryOp::Not, _)) => 24,
        (_, ExprKind::Select { .. }) => 25,
        (_, ExprKind::Assign { .. }) => 26,
        (_, ExprKind::Step { op, .. }) => 27 + u8::from(*op == Sub),
        (_, ExprKind::Float(_)) => 29,
        _ => 30,
    }
}
