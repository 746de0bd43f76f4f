//! Questions about a piece of C that need only its tokens.

use bumpalo::Bump;
use plansight_model::source::Span;
use plansight_rewrite::{Edit, apply};
use plansight_text::{Kind, Token, pair_brackets, plain_tokens};
use similar::{Algorithm, DiffTag, capture_diff_slices};

/// Gives `work` the tokens, with their brackets paired.
pub fn with_tokens<T>(text: &[u8], work: impl FnOnce(&[Token]) -> T) -> T {
    let arena = Bump::new();
    let mut tokens = plain_tokens(text, &arena);
    pair_brackets(&mut tokens);
    work(&tokens)
}

/// How many tokens change, where a run that is replaced counts as the longer of the old and the new.
pub fn size(old: &[u8], new: &[u8]) -> usize {
    let arena = Bump::new();
    let [old, new] = [old, new].map(|text| plain_tokens(text, &arena).iter().map(|it| it.text).collect::<Vec<_>>());
    let changes = capture_diff_slices(Algorithm::Myers, &old, &new).into_iter().filter(|it| it.tag() != DiffTag::Equal);
    changes.map(|it| it.old_range().len().max(it.new_range().len())).sum()
}

/// The text with some names replaced. A field's name is left.
pub fn renamed(text: &[u8], new_name: impl Fn(&[u8]) -> Option<String>) -> Vec<u8> {
    let edits = with_tokens(text, |tokens| {
        let is_field = |at: usize| at > 0 && matches!(tokens[at - 1].kind, Kind::Dot | Kind::Arrow);
        let names = tokens.iter().enumerate().filter(|&(at, it)| it.kind == Kind::Name && !is_field(at));
        names.filter_map(|(_, it)| Some(Edit { span: it.span, text: new_name(it.text)? })).collect()
    });
    apply(text, edits)
}

/// The part of a text that `span` covers, with edits whose spans are in the whole text.
pub fn edited(text: &[u8], span: Span, edits: impl IntoIterator<Item = Edit<Vec<u8>>>) -> Vec<u8> {
    let within = |Edit { span: Span { start, end }, text }| Edit {
        span: Span { start: start - span.start, end: end - span.start },
        text,
    };
    apply(&text[span.range()], edits.into_iter().map(within).collect())
}
