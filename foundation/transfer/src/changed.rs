//! What an edit really changes: its tokens, less those that it leaves as they are.

use bumpalo::Bump;
use plansight_model::source::Span;
use plansight_text::{Kind, Token, common_ends};

use crate::{all_tokens, tokens};

/// The tokens that an edit takes out of the old text, or puts into the new.
pub struct Changed<'a> {
    pub bytes: &'a [u8],
    pub tokens: Vec<Token<'a>>,
    /// From the token that is kept before them to the one that is kept after.
    pub gap: Span,
}

impl<'a> Changed<'a> {
    /// Of a stretch of a file that holds a statement's header, and of what that stretch becomes.
    pub fn both(file: &'a [u8], stretch: Span, edited: &'a [u8], header: Span, arena: &'a Bump) -> [Self; 2] {
        let (old, new) = (tokens(file, stretch, arena), all_tokens(edited, arena));
        let (start, end) = common_ends(&old, &new);
        // A statement that is put before another may start as that one does, and is still not part of it.
        let before = old.partition_point(|token| token.span.start < header.start);
        let start = if start >= before && end + before >= old.len() && start < old.len() { before } else { start };
        let end = end.min(old.len().min(new.len()) - start);
        [(file, stretch, old), (edited, Span::new(0, edited.len()), new)].map(|(bytes, all, tokens)| {
            let gap = Span {
                start: tokens[..start].last().map_or(all.start, |token| token.span.end),
                end: tokens.get(tokens.len() - end).map_or(all.end, |token| token.span.start),
            };
            Self { bytes, tokens: tokens[start..tokens.len() - end].into(), gap }
        })
    }

    pub fn span(&self) -> Option<Span> {
        Some(self.tokens.first()?.span.join(self.tokens.last()?.span))
    }

    /// What lies in the gap before the tokens, and after them.
    pub fn space(&self) -> [&'a [u8]; 2] {
        let Some(span) = self.span() else { return [&[]; 2] };
        [self.gap.start..span.start, span.end..self.gap.end].map(|it| &self.bytes[it.start as usize..it.end as usize])
    }

    pub fn statements(&self) -> usize {
        self.tokens.iter().filter(|token| token.kind == Kind::Semicolon).count()
    }
}
