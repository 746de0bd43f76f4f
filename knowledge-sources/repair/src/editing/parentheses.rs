//! Schemas put parentheses around all that they write. This takes out those that an author would not.

use plansight_model::source::Span;
use plansight_text::{Kind, Token, Tokens};

use super::tokens::with_tokens;

const TIGHTEST: u8 = 20;

fn precedence(kind: Kind) -> Option<u8> {
    Some(match kind {
        Kind::Comma => 1,
        Kind::Assign(_) => 2,
        Kind::Question | Kind::Colon => 3,
        // 0 is for no grip at all.
        Kind::Operator(op) => op.precedence() + 1,
        _ => return None,
    })
}

/// How tightly a token holds the operand beside it.
fn grip(token: Option<&Token>, is_before: bool) -> u8 {
    match (token.map(|it| it.kind), is_before) {
        (Some(Kind::OpenParen | Kind::OpenBracket | Kind::Return | Kind::Semicolon), true) => 0,
        (Some(Kind::CloseParen | Kind::CloseBracket | Kind::Semicolon), false) => 0,
        (kind, _) => kind.and_then(precedence).unwrap_or(TIGHTEST),
    }
}

/// Whether the parentheses that open at a token can go. Those that compilers warn of the lack of stay.
fn is_needless(tokens: &[Token], open: usize) -> bool {
    let inside = tokens.inside(open);
    let tops =
        std::iter::successors(Some(inside.start), |&at| Some(tokens.after(at))).take_while(|&at| at < inside.end);
    let loosest = tops.skip(1).filter_map(|at| precedence(tokens[at].kind)).min().unwrap_or(TIGHTEST);
    let (before, after) = (grip(tokens.get(open.wrapping_sub(1)), true), grip(tokens.get(inside.end + 1), false));
    let is_mixed = |grip: u8| grip != loosest && (grip == 4 && loosest == 5 || matches!(grip, 6..=8 | 11));
    let is_logical = before == loosest && matches!(loosest, 4 | 5);
    (before < loosest || is_logical)
        && after <= loosest
        && after < TIGHTEST
        && loosest > 2
        && !is_mixed(before)
        && !is_mixed(after)
}

/// The text that is to replace `span` in the statement at `statement`, without the parentheses that it begins with where
/// they are needless there.
pub fn trimmed(file: &[u8], statement: Span, span: Span, mut text: Vec<u8>) -> Vec<u8> {
    let before = &file[statement.start as usize..span.start as usize];
    let after = &file[span.end as usize..statement.end as usize];
    while text.starts_with(b"(") {
        let close = with_tokens(&[before, &text, after].concat(), |tokens| {
            let open = tokens.iter().position(|it| it.span.start as usize == before.len())?;
            let is_cast = tokens.kind(open + 1).is_specifier();
            (tokens[open].kind == Kind::OpenParen && !is_cast && is_needless(tokens, open))
                .then(|| tokens[tokens.after(open) - 1].span.start as usize - before.len())
        });
        let Some(close) = close.filter(|&close| close < text.len()) else { break };
        text.remove(close);
        text.remove(0);
    }
    text
}
