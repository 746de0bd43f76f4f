//! What may have been meant in place of a number or an operator.

use plansight_model::operator::BinaryOp;

/// The likeliest first.
pub fn integers(value: i64) -> Vec<String> {
    let moved = [value.saturating_add(1), value.saturating_sub(1), 0];
    let scaled = [(9, 10), (11, 10), (1, 2), (2, 1), (1, 10), (10, 1)].into_iter().filter(|_| value >= 10);
    let scaled = scaled.map(|(times, over)| value.saturating_mul(times) / over);
    // A limit is often a round number.
    let unit = 10_i64.pow(value.max(1).ilog10());
    let rounded = [value / unit * unit, (value / unit + 1).saturating_mul(unit)];
    moved.into_iter().chain(scaled).chain(rounded).map(|it| it.to_string()).collect()
}

pub fn floats(value: f64) -> Vec<String> {
    let others = [value * 10.0, value / 10.0, value + 1.0, value - 1.0, 0.0];
    let mut texts: Vec<_> = others.iter().filter(|it| it.is_finite()).map(|it| format!("{it:?}")).collect();
    // A number of several digits may have been rounded, as 3.14 is.
    let written = value.to_string();
    if let Some((_, decimals)) = written.split_once('.').filter(|(_, decimals)| decimals.len() > 1) {
        let nudge = 0.2 / 10f64.powi(decimals.len() as i32);
        texts.extend([value + nudge, value - nudge].map(|it| format!("{it:.*}", decimals.len() + 1)));
    }
    texts
}

/// For operands that are numbers. The operator itself is among them.
pub fn operators(op: BinaryOp, are_integers: bool) -> &'static [BinaryOp] {
    use BinaryOp::{Add, And, BitAnd, BitOr, BitXor, Div, Eq, Ge, Gt, Le, Lt, Mul, Ne, Or, Rem, Shl, Shr, Sub};
    match op {
        Lt | Le | Gt | Ge | Eq | Ne => &[Lt, Le, Gt, Ge, Eq, Ne],
        And | Or => &[And, Or],
        Shl | Shr => &[Shl, Shr],
        BitAnd | BitOr | BitXor => &[BitAnd, BitOr, BitXor],
        Div | Rem if are_integers => &[Add, Sub, Mul, Div, Rem],
        Add | Sub | Mul | Div | Rem => &[Add, Sub, Mul, Div],
    }
}
