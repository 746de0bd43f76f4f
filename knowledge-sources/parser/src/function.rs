//! Reads one function: bytes to tokens, tokens to an outline, the outline to a tree.

use bumpalo::Bump;
use plansight_model::source::Span;
use plansight_model::syntax::{Function, Unparsed};
use plansight_text::{Kind, Token, Tokens, strip_attributes};

use crate::convert;
use crate::index::FunctionEntry;
use crate::preprocess::{Branches, Expansion, View};

/// The work on a function takes about a kilobyte for each.
const MOST_TOKENS: usize = 1_000_000;

pub fn expanded(view: &View, entry: &FunctionEntry) -> Result<Function, Unparsed> {
    let skipped_bytes = |function: &Function| function.skipped.iter().map(|span| span.range().len() + 1).sum::<usize>();
    match read(view, entry, Expansion::All, Branches::Chosen) {
        Ok(function) if function.skipped.is_empty() => Ok(function),
        // The macros may be the wrong ones, or rest on others that cannot be seen.
        first => match (first, read(view, entry, Expansion::Spellings, Branches::Chosen)) {
            (Ok(first), Ok(second)) if skipped_bytes(&second) < skipped_bytes(&first) => Ok(second),
            (first, second) => first.or(second),
        },
    }
}

pub fn as_written(view: &View, entry: &FunctionEntry) -> Result<Function, Unparsed> {
    read(view, entry, Expansion::Spellings, Branches::Whole)
}

fn read(view: &View, entry: &FunctionEntry, expansion: Expansion, branches: Branches) -> Result<Function, Unparsed> {
    let arena = Bump::new();
    let unparsed = |cause: &str| Unparsed { cause: cause.into() };
    let too_large = || unparsed("it has more tokens than the limit of a million; split it");
    if entry.body_tokens > MOST_TOKENS {
        return Err(too_large());
    }
    let tokens_by = |branches| {
        let mut tokens = view.tokens(view.file(), entry.span, branches, entry.body_at, &arena);
        if let Some(name) = tokens.iter_mut().find(|token| token.span.start == entry.name_at) {
            name.frozen = true;
        }
        view.expand(&tokens, view.file(), expansion, &arena).unwrap_or(tokens)
    };
    let mut tokens = tokens_by(branches);
    // The branches whose conditions hold may not fit together, where the first ones did.
    if brace_balance(&tokens) != 0 {
        tokens = tokens_by(Branches::First);
    }
    if tokens.len() > MOST_TOKENS {
        return Err(too_large());
    }
    let end = Span { start: entry.span.end, ..entry.span };
    let missing = brace_balance(&tokens).max(0) as usize;
    tokens.extend(std::iter::repeat_n(Token::new(Kind::CloseBrace, b"}", end), missing));
    strip_attributes(&mut tokens);
    let is_body = |token: &Token| token.kind == Kind::OpenBrace && token.span.end > entry.body_at;
    let body = tokens.iter().position(is_body).ok_or_else(|| unparsed("a macro or conditional hides its body"))?;
    let mut function = convert::function(view, entry, &tokens, body, expansion, &arena)
        .ok_or_else(|| unparsed("its body is not a block of C statements"))?;
    if let Some(leftover) = tokens.get(tokens.after(body)) {
        function.skipped.push(leftover.span.join(end));
    } else if missing > 0 {
        function.skipped.push(end);
    }
    Ok(function)
}

fn brace_balance(tokens: &[Token]) -> isize {
    tokens
        .iter()
        .map(|token| isize::from(token.kind == Kind::OpenBrace) - isize::from(token.kind == Kind::CloseBrace))
        .sum()
}
