//! Carries an edit that was made in or next to one statement over to a sibling, in the sibling's names and layout.
//!
//! This crate works on tokens and a `Mapping`. It must not know how siblings are found, nor what an edit is for.

mod layout;
mod translation;

use bumpalo::Bump;
use plansight_model::siblings::{Replacement, Sibling};
use plansight_model::source::Span;
use plansight_text::{Kind, Lexer, Token, common_ends};

use translation::Translation;

/// The edit of the sibling's file that answers to putting `text` at `span` in the original's: a replacement of a part
/// of the statement or of all of it, or an insertion before or after it.
///
/// `None` where the sibling differs in what the edit changes, or lacks a variable that the edit names.
pub fn carry(sibling: &Sibling, span: Span, text: &[u8]) -> Option<Replacement> {
    let (from, to) = (&sibling.mapping.original, &sibling.place);
    let arena = Bump::new();
    let translation = Translation::new(sibling, &arena);

    // The edit as one of a stretch that holds the statement's header, less the tokens that it leaves as they are.
    let (bytes, around) = (&from.file.bytes, span.join(from.span));
    bytes.get(span.range())?;
    let edited = Replacement { span, text: text.into() }.within(bytes, around);
    let (old, new) = (tokens(bytes, around, &arena), tokens(&edited, Span::new(0, edited.len()), &arena));
    let kept = Kept::of(&old, &new, from.span);
    let (removed, added) = (&old[kept.start..old.len() - kept.end], &new[kept.start..new.len() - kept.end]);
    if removed.is_empty() && added.is_empty() {
        return None;
    }

    // The space on either side goes with the edit, where the edit changes it.
    let old_gap = gap(&old, kept, around);
    let new_gap = gap(&new, kept, Span::new(0, edited.len()));
    let mut said = translation.of(&edited, added)?;
    let at = match (removed.first(), removed.last()) {
        (Some(first), Some(last)) => {
            let changed = first.span.join(last.span);
            let at = translation.counterpart(changed)?;
            let same = translation.of(bytes, removed)?;
            let is_same =
                spelled_alike(&tokens(&same, Span::new(0, same.len()), &arena), &tokens(&to.file.bytes, at, &arena));
            if !is_same {
                return None;
            }
            if let (Some(new_first), Some(new_last)) = (added.first(), added.last()) {
                let space = |old: Span, new: Span| if old.start == old.end { &edited[new.range()] } else { &[] };
                let lead = space(Span { end: changed.start, ..old_gap }, Span { end: new_first.span.start, ..new_gap });
                let trail = space(Span { start: changed.end, ..old_gap }, Span { start: new_last.span.end, ..new_gap });
                said =
                    [if kept.start > 0 { lead } else { &[] }, &said, if kept.end > 0 { trail } else { &[] }].concat();
            }
            at
        }
        _ => {
            let (first, last) = (added.first()?.span, added.last()?.span);
            // What is put in clings to the statement: to the token after it only at the statement's start.
            if old_gap.end <= from.span.start {
                (old_gap.end == from.span.start).then_some(())?;
                said.extend(&edited[last.end as usize..new_gap.end as usize]);
                Span { end: to.span.start, ..to.span }
            } else {
                let trail = if old_gap.start == old_gap.end && kept.end > 0 { last.end..new_gap.end } else { 0..0 };
                let lead = Span { end: first.start, ..new_gap }.range();
                said = [&edited[lead], &said, &edited[trail.start as usize..trail.end as usize]].concat();
                translation.counterpart(Span { end: old_gap.start, ..old_gap })?
            }
        }
    };
    let replacement = Replacement { span: at, text: layout::moved(&said, from, to) };
    let statements = |tokens: &[Token]| tokens.iter().filter(|it| it.kind == Kind::Semicolon).count();
    let needs_braces = to.is_bare && !from.is_bare && statements(added) != statements(removed);
    if needs_braces { layout::in_braces(replacement, to) } else { Some(replacement) }
}

/// How many tokens at each end an edit leaves as they are.
#[derive(Clone, Copy)]
struct Kept {
    start: usize,
    end: usize,
}

impl Kept {
    fn of(old: &[Token], new: &[Token], header: Span) -> Self {
        let (most, (start, end)) = (old.len().min(new.len()), common_ends(old, new));
        // A statement that is put before another may start as that one does, and is still not part of it.
        let before = old.partition_point(|token| token.span.start < header.start);
        let start = if start >= before && end + before >= old.len() && start < old.len() { before } else { start };
        Self { start, end: end.min(most - start) }
    }
}

/// From the last token that is kept at the start to the first that is kept at the end.
fn gap(tokens: &[Token], kept: Kept, all: Span) -> Span {
    Span {
        start: tokens[..kept.start].last().map_or(all.start, |token| token.span.end),
        end: tokens.get(tokens.len() - kept.end).map_or(all.end, |token| token.span.start),
    }
}

fn tokens<'a>(bytes: &'a [u8], span: Span, arena: &'a Bump) -> Vec<Token<'a>> {
    Lexer::new(bytes, span, arena).collect()
}

fn spelled_alike(a: &[Token], b: &[Token]) -> bool {
    a.iter().map(|token| token.text).eq(b.iter().map(|token| token.text))
}
