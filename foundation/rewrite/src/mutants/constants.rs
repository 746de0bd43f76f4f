//! The mutants of a macro, or of an initialiser outside functions. They have no host, and each needs a build of its
//! own.

use plansight_model::operator::BinaryOp;
use plansight_model::source::{SourceFile, Span};
use plansight_model::syntax::Constant;

use super::{Change, Mutant, tokens};

/// The likeliest first, so that each token has had one before any has two.
pub fn of_constant(file: &SourceFile, constant: &Constant) -> Vec<Mutant> {
    let mut mutants: Vec<_> = parenthesised(file, constant).map(|mutant| (0, mutant)).into_iter().collect();
    for &span in &constant.value {
        let old = file.text(span);
        let (change, mut texts) = match BinaryOp::from_symbol(old.as_bytes()) {
            Some(op) => (Change::Operator, tokens::operators(op, false).iter().map(|op| op.symbol().into()).collect()),
            None => (Change::Constant, numbers(&old)),
        };
        let mut seen = vec![old.into_owned()];
        texts.retain(|text| !seen.contains(text) && (seen.push(text.clone()), true).1);
        mutants.extend(texts.into_iter().map(|text| Mutant { change, span, text }).enumerate());
    }
    mutants.sort_by_key(|&(place, _)| place);
    mutants.into_iter().map(|(_, mutant)| mutant).collect()
}

fn numbers(literal: &str) -> Vec<String> {
    if !literal.starts_with(|first: char| first.is_ascii_digit() || first == '.') {
        return Vec::new();
    }
    let digits = literal.trim_end_matches(['u', 'U', 'l', 'L']);
    let integer = match digits.as_bytes() {
        [b'0', b'x' | b'X', ..] => i64::from_str_radix(&digits[2..], 16),
        [b'0', ..] => i64::from_str_radix(digits, 8),
        _ => digits.parse(),
    };
    let float = || digits.trim_end_matches(['f', 'F']).parse().map(tokens::floats);
    integer.map(tokens::integers).or_else(|_| float()).unwrap_or_default()
}

/// A macro that is an expression, with parentheses around it and around each parameter where it lacks them.
fn parenthesised(file: &SourceFile, Constant { span, parameters, value, .. }: &Constant) -> Option<Mutant> {
    let text = |index: usize| value.get(index).map(|&token| file.text(token)).unwrap_or_default();
    let has = |is_wanted: &dyn Fn(&str) -> bool| (0..value.len()).any(|index| is_wanted(&text(index)));
    let is_expression =
        has(&|token| BinaryOp::from_symbol(token.as_bytes()).is_some()) && !has(&|it| [";", "#", "##"].contains(&it));
    if !is_expression || file.bytes[span.start as usize] != b'#' {
        return None;
    }
    let (mut new, mut depth, mut is_enclosed) = (String::new(), 0, true);
    for (index, token) in value.iter().enumerate() {
        let before = index.wrapping_sub(1);
        new += &file.text(Span { start: value.get(before).map_or(token.start, |it| it.end), end: token.start });
        let word = text(index);
        let is_bare = parameters.iter().any(|it| *it == *word) && (text(before) != "(" || text(index + 1) != ")");
        new += &if is_bare { format!("({word})") } else { word.to_string() };
        depth += i32::from(word == "(") - i32::from(word == ")");
        is_enclosed &= depth > 0 || index + 1 == value.len();
    }
    let (span, text) = (value[0].join(*value.last()?), if is_enclosed { new } else { format!("({new})") });
    (text != file.text(span)).then_some(Mutant { change: Change::Operator, span, text })
}
