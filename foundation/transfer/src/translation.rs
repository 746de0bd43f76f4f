//! From the original's code and places to the sibling's.

use bumpalo::Bump;
use plansight_model::siblings::Sibling;
use plansight_model::source::Span;
use plansight_text::{Kind, Lexer, Token};

use crate::{all_tokens, spelled_alike, tokens};

pub struct Translation<'a> {
    sibling: &'a Sibling,
    arena: &'a Bump,
    /// The expressions of the original that name something, with the sibling's text for each; the longest first.
    phrases: Vec<(Vec<Token<'a>>, &'a [u8])>,
}

impl<'a> Translation<'a> {
    pub fn new(sibling: &'a Sibling, arena: &'a Bump) -> Self {
        let (from, to) = (&sibling.mapping.original.file.bytes, &sibling.place.file.bytes);
        let phrases = sibling.mapping.spans.iter().map(|&(own, other)| (tokens(from, own, arena), &to[other.range()]));
        // That one 0 answers to a 1 says nothing of the next 0.
        let mut phrases: Vec<_> = phrases.filter(|(own, _)| own.iter().any(|it| it.kind == Kind::Name)).collect();
        phrases.sort_by_key(|(own, _)| std::cmp::Reverse(own.len()));
        Self { sibling, arena, phrases }
    }

    /// Some tokens of `bytes`, with the space between them, as the sibling would have them.
    pub fn of(&self, bytes: &[u8], code: &[Token]) -> Option<Vec<u8>> {
        let (mut said, mut at) = (Vec::new(), 0);
        while let Some(token) = code.get(at) {
            let previous = code[..at].last();
            said.extend(previous.map_or(&[][..], |it| &bytes[it.span.end as usize..token.span.start as usize]));
            let is_field = previous.is_some_and(|it| matches!(it.kind, Kind::Dot | Kind::Arrow));
            let starts = |own: &[Token]| code.get(at..at + own.len()).is_some_and(|it| spelled_alike(it, own));
            if let Some((own, other)) = self.phrases.iter().find(|(own, _)| !is_field && starts(own)) {
                let is_whole = own.len() == code.len();
                let needs_parentheses = !is_whole && is_operand(own) && !self.is_operand(other);
                said.extend(if needs_parentheses { [b"(", *other, b")"].concat() } else { other.to_vec() });
                at += own.len();
            } else {
                said.extend(if is_field { token.text } else { self.name(token.text)? });
                at += 1;
            }
        }
        Some(said)
    }

    fn is_operand(&self, text: &'a [u8]) -> bool {
        is_operand(&all_tokens(text, self.arena))
    }

    fn name<'n>(&'n self, name: &'n [u8]) -> Option<&'n [u8]> {
        match self.sibling.mapping.names.iter().find(|(own, _)| own.as_bytes() == name) {
            Some((_, other)) => other.as_ref().map(|it| it.as_bytes()),
            None => Some(name),
        }
    }

    /// The sibling's span for one of the original that starts and ends at tokens. An empty one follows a token.
    pub fn counterpart(&self, span: Span) -> Option<Span> {
        let (from, to) = (&self.sibling.mapping.original, &self.sibling.place);
        let pairs = || self.sibling.mapping.spans.iter().copied().chain([(from.span, to.span), (from.whole, to.whole)]);
        if let Some((_, other)) = pairs().find(|(own, _)| *own == span) {
            return Some(other);
        }
        // Both texts are read side by side from the start of the least expression that holds the span.
        let holders = pairs().filter(|(own, _)| own.contains(span) && (own.start < span.end));
        let header = (from.span.start < span.end && from.span.start <= span.start).then_some((from.span, to.span));
        let (own, other) = holders.min_by_key(|(own, _)| own.range().len()).or(header)?;
        let advance = |(mut here, mut there): (u32, u32), limit: u32| loop {
            let next =
                |bytes: &'a [u8], start| Lexer::new(bytes, Span::new(start as usize, bytes.len()), self.arena).next();
            let (a, b) = (next(&from.file.bytes, here), next(&to.file.bytes, there));
            let Some(a) = a.filter(|it| it.span.start < limit) else { return Some(((here, there), b)) };
            let b = b?;
            let starting = pairs().filter(|it| (it.0.start, it.1.start) == (a.span.start, b.span.start));
            (here, there) =
                match starting.filter(|it| a.span.end <= it.0.end && it.0.end <= limit && b.span.end <= it.1.end).max()
                {
                    Some((own, other)) => (own.end, other.end),
                    None if a.text == b.text || self.name(a.text) == Some(b.text) => (a.span.end, b.span.end),
                    None => return None,
                };
        };
        let (reached, next) = advance((own.start, other.start), span.start)?;
        let ((_, end), _) = advance(reached, span.end)?;
        Some(Span { start: if span.start == span.end { end } else { next?.span.start }, end })
    }
}

/// Whether any operator can be applied to some code without parentheses.
fn is_operand(code: &[Token]) -> bool {
    let mut depth = 0;
    code.iter().all(|token| {
        depth += i32::from(matches!(token.kind, Kind::OpenParen | Kind::OpenBracket));
        depth -= i32::from(matches!(token.kind, Kind::CloseParen | Kind::CloseBracket));
        depth > 0 || !matches!(token.kind, Kind::Operator(_) | Kind::Assign(_) | Kind::Question | Kind::Comma)
    })
}
