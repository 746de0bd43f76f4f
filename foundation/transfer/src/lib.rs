//! Carries an edit that was made in or next to one statement over to a sibling, in the sibling's names and layout.
//!
//! This crate works on tokens and a `Mapping`. It must not know how siblings are found, nor what an edit is for.

mod changed;
mod layout;
mod translation;

use bumpalo::Bump;
use plansight_model::siblings::{Replacement, Sibling};
use plansight_model::source::Span;
use plansight_text::{Lexer, Token};

use changed::Changed;
use translation::Translation;

/// The edit of the sibling's file that answers to putting `text` at `span` in the original's: a replacement of a part
/// of the statement or of all of it, or an insertion before or after it.
///
/// `None` where the sibling differs in what the edit changes, or lacks a variable that the edit names.
pub fn carry(sibling: &Sibling, span: Span, text: &[u8]) -> Option<Replacement> {
    let (from, to) = (&sibling.mapping.original, &sibling.place);
    let arena = Bump::new();
    from.file.bytes.get(span.range())?;
    // The edit is taken as one of a stretch that holds the statement's header.
    let around = span.join(from.span);
    let edited = Replacement { span, text: text.into() }.within(&from.file.bytes, around);
    let [old, new] = Changed::both(&from.file.bytes, around, &edited, from.span, &arena);

    let translation = Translation::new(sibling, &arena);
    let said = translation.of(new.bytes, &new.tokens)?;
    let (span, [lead, trail]) = match old.span() {
        Some(removed) => {
            let span = translation.counterpart(removed)?;
            let expected = translation.of(old.bytes, &old.tokens)?;
            if !spelled_alike(&all_tokens(&expected, &arena), &tokens(&to.file.bytes, span, &arena)) {
                return None;
            }
            // The sibling keeps its own space around the change, unless the edit brings some where there was none.
            let needed = |side: usize| if old.space()[side].is_empty() { new.space()[side] } else { &[] };
            (span, [needed(0), needed(1)])
        }
        None if new.tokens.is_empty() || old.gap.end < from.span.start => return None,
        // What is put in clings to the statement: to the token after it only at the statement's start.
        None if old.gap.end == from.span.start => (Span { end: to.span.start, ..to.span }, [&[], new.space()[1]]),
        None => {
            let trail = if old.gap.start == old.gap.end && old.gap.end < around.end { new.space()[1] } else { &[] };
            (translation.counterpart(Span { end: old.gap.start, ..old.gap })?, [new.space()[0], trail])
        }
    };
    let replacement = Replacement { span, text: layout::moved(&[lead, &said, trail].concat(), from, to) };
    let needs_braces = to.is_bare && !from.is_bare && old.statements() != new.statements();
    if needs_braces { layout::in_braces(replacement, to) } else { Some(replacement) }
}

fn all_tokens<'a>(bytes: &'a [u8], arena: &'a Bump) -> Vec<Token<'a>> {
    tokens(bytes, Span::new(0, bytes.len()), arena)
}

fn tokens<'a>(bytes: &'a [u8], span: Span, arena: &'a Bump) -> Vec<Token<'a>> {
    Lexer::new(bytes, span, arena).collect()
}

fn spelled_alike(a: &[Token], b: &[Token]) -> bool {
    a.iter().map(|token| token.text).eq(b.iter().map(|token| token.text))
}
