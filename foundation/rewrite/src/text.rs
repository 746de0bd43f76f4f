//! Small questions about C text.

use plansight_model::source::Span;
use plansight_model::syntax::{ExprId, Function};

/// Where an operator stands between its operands. `None` where a comment or a directive stands there too.
pub fn operator_between(text: &[u8], function: &Function, operands: [ExprId; 2], symbol: &str) -> Option<Span> {
    let [left, right] = operands.map(|id| function.expressions[id].span);
    let gap = text.get(left.end as usize..right.start as usize)?;
    let is_filler = |byte: &u8| byte.is_ascii_whitespace() || b"()".contains(byte);
    let at = gap.iter().position(|byte| !is_filler(byte))?;
    let start = left.end as usize + at;
    gap[at..].strip_prefix(symbol.as_bytes())?.iter().all(is_filler).then(|| Span::new(start, start + symbol.len()))
}

/// The same code on one line and without comments. `None` where it holds a directive, or cannot be spelled as UTF-8.
pub fn one_line(code: &[u8]) -> Option<String> {
    let mut line = Vec::with_capacity(code.len());
    let mut rest = code;
    while let Some(&first) = rest.first() {
        let end_of = |closer: &[u8]| Some(rest[2..].windows(closer.len()).position(|it| it == closer)? + closer.len());
        let length = match rest {
            [b'#' | b'\\', ..] => return None,
            [b'"' | b'\'', ..] => literal_length(rest)?,
            [b'/', b'*', ..] => 2 + end_of(b"*/")?,
            [b'/', b'/', ..] => 2 + end_of(b"\n")?,
            _ => 1,
        };
        let token;
        (token, rest) = rest.split_at(length);
        if first == b'"' || first == b'\'' {
            for chunk in token.utf8_chunks() {
                line.extend(chunk.valid().bytes());
                line.extend(chunk.invalid().iter().flat_map(|byte| format!("\\{byte:03o}").into_bytes()));
            }
        } else if length == 1 && !first.is_ascii_whitespace() {
            line.push(first);
        } else if line.last() != Some(&b' ') {
            line.push(b' ');
        }
    }
    String::from_utf8(line).ok().filter(|line| !line.contains('\n'))
}

fn literal_length(code: &[u8]) -> Option<usize> {
    let mut at = 1;
    while *code.get(at)? != code[0] {
        at += if code[at] == b'\\' { 2 } else { 1 };
    }
    Some(at + 1)
}

/// A string literal with this value.
pub fn string_literal(value: &[u8]) -> String {
    let mut literal = String::from('"');
    for chunk in value.utf8_chunks() {
        for character in chunk.valid().chars() {
            match character {
                '"' | '\\' | '\n' | '\t' => literal.extend(character.escape_default()),
                _ if character.is_ascii_control() => literal += &format!("\\{:03o}", character as u8),
                _ => literal.push(character),
            }
        }
        literal.extend(chunk.invalid().iter().map(|byte| format!("\\{byte:03o}")));
    }
    literal + "\""
}
