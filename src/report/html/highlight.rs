//! Source text as the script draws it: plain lines, and beside them the runs of each kind of token.

use std::fmt::Write;

use bumpalo::Bump;
use plansight_model::source::{SourceFile, Span, without_mark};
use plansight_text::{Kind, Token, plain_tokens};
use serde::Serialize;

const PLAIN: u8 = b'p';
const COMMENT: u8 = b'c';
const DIRECTIVE: u8 = b'd';

#[derive(Default, Serialize)]
pub struct Highlighted {
    /// The lines, with `\n` between them.
    text: String,
    /// A word for each line, such as `4p3k`: each run's length in UTF-16 units, and the letter of its kind, which is a
    /// capital where it is underlined. A last run of plain text is left out.
    runs: String,
}

pub fn highlight(file: &SourceFile, underlined: &[Span]) -> Highlighted {
    let mut kinds = kinds(&file.bytes);
    underlined.iter().for_each(|span| kinds[span.range()].make_ascii_uppercase());
    let (mut text, mut runs) = (String::with_capacity(kinds.len()), String::new());
    let mark_length = file.bytes.len() - without_mark(&file.bytes).len();
    for line in 1..=file.line((kinds.len() as u32).saturating_sub(1)) {
        let range = file.line_span(line).range();
        let mut at = range.start.max(mark_length);
        let end = at + file.bytes[at..range.end].trim_ascii_end().len();
        for run in kinds[at..end].chunk_by(|a, b| a == b) {
            let piece = visible(&String::from_utf8_lossy(&file.bytes[at..at + run.len()]));
            at += run.len();
            if at < end || run[0] != PLAIN {
                // Writing to a string cannot fail.
                let _ = write!(runs, "{}{}", piece.encode_utf16().count(), char::from(run[0]));
            }
            text += &piece;
        }
        text.push('\n');
        runs.push(' ');
    }
    text.pop();
    Highlighted { text, runs }
}

/// Characters that show nothing, or that change the order of others, get a picture.
pub fn visible(text: &str) -> String {
    let picture = |character| match character {
        '\t' => character,
        ..' ' => char::from_u32(0x2400 + u32::from(character)).unwrap_or(character),
        '\u{7f}'..='\u{9f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => char::REPLACEMENT_CHARACTER,
        _ => character,
    };
    text.chars().map(picture).collect()
}

/// The letter of each byte.
fn kinds(bytes: &[u8]) -> Vec<u8> {
    let arena = Bump::new();
    let tokens = plain_tokens(bytes, &arena);
    let mut kinds = vec![PLAIN; bytes.len()];
    let mut end = 0;
    // What lies between tokens is white space, comments and line splices.
    let mut gap = |kinds: &mut [u8], next: Span| {
        let between = &bytes[end..(next.start as usize).max(end)];
        let start = end + between.len() - between.trim_ascii_start().len();
        kinds[start..start + between.trim_ascii().len()].fill(COMMENT);
        end = next.end as usize;
    };
    for (index, token) in tokens.iter().enumerate() {
        gap(&mut kinds, token.span);
        let is_directive = |token: &Token| token.kind == Kind::Hash && token.starts_line;
        let names_one = index > 0 && is_directive(&tokens[index - 1]) && !token.starts_line;
        let is_called = tokens.get(index + 1).is_some_and(|next| next.kind == Kind::OpenParen);
        kinds[token.span.range()].fill(match token.kind {
            _ if is_directive(token) || names_one => DIRECTIVE,
            Kind::Number => b'n',
            Kind::Char | Kind::Text => b's',
            Kind::Name if is_called => b'f',
            Kind::Name | Kind::Junk => PLAIN,
            kind if kind.is_specifier() => b't',
            _ if token.is_word() => b'k',
            _ => PLAIN,
        });
    }
    gap(&mut kinds, Span::new(bytes.len(), bytes.len()));
    kinds
}
