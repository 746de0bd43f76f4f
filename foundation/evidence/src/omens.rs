//! Omens: tests of the values at a station that hold in many failing runs.

use plansight_model::types::Type;
use plansight_rewrite::Term;
use plansight_runner::watch::{COMPARED, Operand, Question, Sighting};

const LESS: [bool; 3] = [true, false, false];
const EQUAL: [bool; 3] = [false, true, false];
const GREATER: [bool; 3] = [false, false, true];
const AT_MOST: [bool; 3] = [true, true, false];
const AT_LEAST: [bool; 3] = [false, true, true];
const UNEQUAL: [bool; 3] = [true, false, true];
/// The plainest first.
pub const ORDERS: [[bool; 3]; 6] = [EQUAL, LESS, GREATER, UNEQUAL, AT_MOST, AT_LEAST];

/// How many numbers a value is tested for. One that takes more in most failing runs is a counter or a stream.
const EQUALITIES: usize = 12;

/// Those that hold in `needed` of the sightings or more, the plainest first.
pub fn at(terms: &[Term], sightings: &[Sighting], needed: usize) -> Vec<Question> {
    let mut questions = Vec::new();
    let is_pointer = |term: &Term| term.ty.element().is_some();
    for value in 0..terms.len() {
        questions.extend([EQUAL, UNEQUAL].map(|orders| Question { value, orders, other: Operand::Constant(0.0) }));
    }
    for (value, term) in terms.iter().enumerate() {
        let orders = if is_pointer(term) { &[EQUAL, UNEQUAL][..] } else { &ORDERS };
        for other in (0..value.min(COMPARED)).filter(|&other| terms[other].ty == term.ty) {
            questions.extend(orders.iter().map(|&orders| Question { value, orders, other: Operand::Value(other) }));
        }
    }
    for (value, _) in terms.iter().enumerate().filter(|(_, term)| !is_pointer(term)) {
        let ask = |orders, constant| Question { value, orders, other: Operand::Constant(constant) };
        let sorted = |end: usize, sign: f64| {
            let mut ends: Vec<_> =
                sightings.iter().map(|it| it.range(value)[end]).filter(|it| it.is_finite()).collect();
            ends.sort_by(|a, b| (sign * a).total_cmp(&(sign * b)));
            // The tightest bounds that keep all the runs, most of them, and as few as are needed.
            let kept = [ends.len(), (ends.len() + needed) / 2, needed];
            let mut bounds: Vec<_> = kept.iter().filter_map(|kept| ends.get(kept.checked_sub(1)?).copied()).collect();
            bounds.dedup();
            bounds
        };
        questions.extend(sorted(0, 1.0).into_iter().map(|bound| ask(AT_MOST, bound)));
        questions.extend(sorted(1, -1.0).into_iter().map(|bound| ask(AT_LEAST, bound)));
        let numbers: Vec<_> = sightings.iter().map(|it| it.small_numbers(value)).collect();
        let common = (1..128u8).filter(|number| numbers.iter().filter(|&it| it >> number & 1 == 1).count() >= needed);
        questions.extend(common.take(EQUALITIES).map(|number| ask(EQUAL, number.into())));
    }
    questions.retain(|question| sightings.iter().filter(|it| it.ever(question)).count() >= needed);
    questions
}

/// The comparison that holds for these orders.
pub fn symbol(orders: [bool; 3]) -> &'static str {
    match orders {
        LESS => "<",
        GREATER => ">",
        AT_MOST => "<=",
        AT_LEAST => ">=",
        UNEQUAL => "!=",
        _ => "==",
    }
}

/// As C.
pub fn text(terms: &[Term], &Question { value, orders, other }: &Question) -> String {
    let other = match other {
        Operand::Value(other) => terms[other].text.clone(),
        Operand::Constant(_) if terms[value].ty.element().is_some() => "NULL".into(),
        Operand::Constant(code @ 32.0..127.0) if terms[value].ty == Type::CHAR => format!("{:?}", code as u8 as char),
        Operand::Constant(number) if terms[value].ty == (Type::Float { bits: 32 }) => (number as f32).to_string(),
        Operand::Constant(number) => number.to_string(),
    };
    format!("{} {} {other}", terms[value].text, symbol(orders))
}
