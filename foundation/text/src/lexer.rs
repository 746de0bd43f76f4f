//! Cuts bytes into tokens. Any bytes will do: what is not C is junk.

use bumpalo::Bump;
use plansight_model::operator::BinaryOp;
use plansight_model::source::Span;

use super::{Kind, Token};

/// How far a token is followed through line splices.
const LONGEST_SPLICED_TOKEN: usize = 128;

#[derive(Clone)]
pub struct Lexer<'a> {
    /// The file, up to the end of what is read.
    bytes: &'a [u8],
    at: usize,
    starts_line: bool,
    /// Holds the text of tokens that a line splice cuts in two.
    arena: &'a Bump,
}

impl<'a> Lexer<'a> {
    pub fn of_file(bytes: &'a [u8], arena: &'a Bump) -> Self {
        let at = if bytes.starts_with(b"\xef\xbb\xbf") { 3 } else { 0 };
        Self { bytes, at, starts_line: true, arena }
    }

    /// Reads a part of a file that starts within a line.
    pub fn new(bytes: &'a [u8], span: Span, arena: &'a Bump) -> Self {
        Self { bytes: &bytes[..span.end as usize], at: span.start as usize, starts_line: false, arena }
    }

    fn skip_space(&mut self) {
        loop {
            let rest = &self.bytes[self.at..];
            self.at += match rest {
                [b' ' | b'\t' | 0x0b | 0x0c | 0x1a, ..] => 1,
                [b'\n' | b'\r', ..] => {
                    self.starts_line = true;
                    1
                }
                [b'/', b'*' | b'/', ..] => comment_length(rest),
                [b'\\', ..] if splice_length(rest) > 0 => splice_length(rest),
                _ => return,
            }
        }
    }

    /// The token at the start of `rest` and its length there, reading through line splices.
    #[cold]
    fn spliced(&self, rest: &[u8]) -> (Kind, &'a [u8], usize) {
        let (mut joined, mut ends, mut at) = (Vec::new(), Vec::new(), 0);
        while at < rest.len() && joined.len() < LONGEST_SPLICED_TOKEN {
            let splice = splice_length(&rest[at..]);
            if splice == 0 {
                joined.push(rest[at]);
                ends.push(at + 1);
            }
            at += splice.max(1);
        }
        let (kind, length) = first_token(&joined);
        (kind, self.arena.alloc_slice_copy(&joined[..length]), ends[length - 1])
    }
}

impl<'a> Iterator for Lexer<'a> {
    type Item = Token<'a>;

    #[inline]
    fn next(&mut self) -> Option<Token<'a>> {
        let previous_end = self.at;
        self.skip_space();
        let (start, rest) = (self.at, &self.bytes[self.at..]);
        let (mut kind, mut length) = match rest.first()? {
            b'#' if self.starts_line => (Kind::Directive, directive_length(rest)),
            _ => first_token(rest),
        };
        let mut text = &rest[..length];
        let splice = splice_length(&rest[length..]);
        if splice > 0 && length < LONGEST_SPLICED_TOKEN && rest.get(length + splice).is_some_and(u8::is_ascii_graphic) {
            (kind, text, length) = self.spliced(rest);
        }
        self.at += length;
        Some(Token {
            after_space: start > previous_end,
            starts_line: std::mem::take(&mut self.starts_line),
            ..Token::new(kind, text, Span::new(start, self.at))
        })
    }
}

/// The length of a backslash and line break at the start, else 0.
#[inline]
pub(super) fn splice_length(bytes: &[u8]) -> usize {
    let [b'\\', rest @ ..] = bytes else { return 0 };
    let blanks = rest.iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
    match rest[blanks..] {
        [b'\r', b'\n', ..] => blanks + 3,
        [b'\r' | b'\n', ..] => blanks + 2,
        _ => 0,
    }
}

fn comment_length(bytes: &[u8]) -> usize {
    if bytes[1] == b'*' {
        let closes = |&slash: &usize| slash > 2 && bytes[slash - 1] == b'*';
        return memchr::memchr_iter(b'/', bytes).find(closes).map_or(bytes.len(), |slash| slash + 1);
    }
    let mut start = 0;
    for end in memchr::memchr2_iter(b'\n', b'\r', bytes) {
        let line = &bytes[std::mem::replace(&mut start, end + 1)..end];
        if !goes_on(line) && !bytes[..=end].ends_with(b"\r\n") {
            return end;
        }
    }
    bytes.len()
}

/// Whether a line of a comment ends in a splice. In GBK, Big5 and Shift JIS the second byte of a character may be that
/// of a backslash.
fn goes_on(line: &[u8]) -> bool {
    match line.trim_ascii_end() {
        [.., 0x81..=0xfe, b'\\'] => str::from_utf8(line).is_ok(),
        text => text.ends_with(b"\\"),
    }
}

fn directive_length(bytes: &[u8]) -> usize {
    let mut at = 0;
    loop {
        let rest = &bytes[at..];
        at += match rest {
            [] | [b'\n' | b'\r', ..] => return at,
            [b'\\', ..] => splice_length(rest).max(1),
            [b'/', b'*' | b'/', ..] => comment_length(rest),
            [b'"' | b'\'', ..] => quoted(rest, 0).1,
            _ => 1,
        }
    }
}

/// A string or character whose quote is at `open`. Without a closing quote the rest of the line is junk.
fn quoted(bytes: &[u8], open: usize) -> (Kind, usize) {
    let mut at = open + 1;
    loop {
        at += match bytes.get(at) {
            None | Some(b'\n' | b'\r') => return (Kind::Junk, at.min(bytes.len())),
            Some(b'\\') => splice_length(&bytes[at..]).max(2),
            Some(&quote) if quote == bytes[open] => {
                return (if quote == b'"' { Kind::Text } else { Kind::Char }, at + 1);
            }
            Some(_) => 1,
        }
    }
}

static IS_WORD_BYTE: [bool; 256] = {
    let (mut table, mut byte) = ([true; 256], 0u8);
    while byte < 0x80 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$';
        byte += 1;
    }
    table
};

fn number_length(bytes: &[u8]) -> usize {
    let mut at = 0;
    loop {
        at += match bytes[at..] {
            [b'e' | b'E' | b'p' | b'P', b'+' | b'-', ..] => 2,
            [b'\'', digit, ..] if digit.is_ascii_alphanumeric() => 2,
            [byte, ..] if byte == b'.' || IS_WORD_BYTE[usize::from(byte)] => 1,
            _ => return at,
        }
    }
}

/// The kind and length of the token that some bytes start with.
#[inline]
fn first_token(bytes: &[u8]) -> (Kind, usize) {
    use BinaryOp::*;
    let arithmetic = |op, length| match bytes.get(length) {
        Some(b'=') => (Kind::Assign(Some(op)), length + 1),
        _ => (Kind::Operator(op), length),
    };
    match *bytes {
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (Kind::Number, number_length(bytes)),
        [first, ..] if IS_WORD_BYTE[usize::from(first)] => {
            let length = bytes.iter().position(|&byte| !IS_WORD_BYTE[usize::from(byte)]).unwrap_or(bytes.len());
            match (bytes.get(length), &bytes[..length]) {
                (Some(b'"' | b'\''), b"L" | b"u" | b"U" | b"u8") => quoted(bytes, length),
                (_, word) => (Kind::of_word(word), length),
            }
        }
        [b'"' | b'\'', ..] => quoted(bytes, 0),
        [b'(', ..] => (Kind::OpenParen, 1),
        [b')', ..] => (Kind::CloseParen, 1),
        [b'[', ..] => (Kind::OpenBracket, 1),
        [b']', ..] => (Kind::CloseBracket, 1),
        [b'{', ..] => (Kind::OpenBrace, 1),
        [b'}', ..] => (Kind::CloseBrace, 1),
        [b'<', b':', ..] => (Kind::OpenBracket, 2),
        [b':', b'>', ..] => (Kind::CloseBracket, 2),
        [b'<', b'%', ..] => (Kind::OpenBrace, 2),
        [b'%', b'>', ..] => (Kind::CloseBrace, 2),
        [b';', ..] => (Kind::Semicolon, 1),
        [b',', ..] => (Kind::Comma, 1),
        [b':', ..] => (Kind::Colon, 1),
        [b'?', ..] => (Kind::Question, 1),
        [b'~', ..] => (Kind::Tilde, 1),
        [b'.', b'.', b'.', ..] => (Kind::Ellipsis, 3),
        [b'.', ..] => (Kind::Dot, 1),
        [b'#', b'#', ..] => (Kind::Paste, 2),
        [b'#', ..] => (Kind::Hash, 1),
        [b'-', b'>', ..] => (Kind::Arrow, 2),
        [b'+', b'+', ..] => (Kind::Step(Add), 2),
        [b'-', b'-', ..] => (Kind::Step(Sub), 2),
        [b'&', b'&', ..] => (Kind::Operator(And), 2),
        [b'|', b'|', ..] => (Kind::Operator(Or), 2),
        [b'<', b'<', ..] => arithmetic(Shl, 2),
        [b'>', b'>', ..] => arithmetic(Shr, 2),
        [b'<', b'=', ..] => (Kind::Operator(Le), 2),
        [b'>', b'=', ..] => (Kind::Operator(Ge), 2),
        [b'=', b'=', ..] => (Kind::Operator(Eq), 2),
        [b'!', b'=', ..] => (Kind::Operator(Ne), 2),
        [b'<', ..] => (Kind::Operator(Lt), 1),
        [b'>', ..] => (Kind::Operator(Gt), 1),
        [b'=', ..] => (Kind::EQUALS, 1),
        [b'!', ..] => (Kind::Not, 1),
        [b'+', ..] => arithmetic(Add, 1),
        [b'-', ..] => arithmetic(Sub, 1),
        [b'*', ..] => arithmetic(Mul, 1),
        [b'/', ..] => arithmetic(Div, 1),
        [b'%', ..] => arithmetic(Rem, 1),
        [b'&', ..] => arithmetic(BitAnd, 1),
        [b'|', ..] => arithmetic(BitOr, 1),
        [b'^', ..] => arithmetic(BitXor, 1),
        _ => (Kind::Junk, 1),
    }
}
