//! Tells what the tokens before a brace or semicolon at the top level are the head of, without knowing any name.

use std::ops::Range;

use plansight_text::{Kind, Token, Tokens};

/// The places of the parts of a function's header.
#[derive(Clone, Copy)]
pub struct Header {
    pub start: usize,
    pub name: usize,
    /// The parenthesis before the parameters.
    pub parameters: usize,
    /// The end of the declarator, before any attributes or K&R declarations.
    pub end: usize,
}

/// Whether a brace after these tokens opens the members of a struct, union or enum.
pub fn opens_members(tokens: &[Token]) -> bool {
    let (mut at, mut words) = (0, None);
    while let Some(token) = tokens.get(at) {
        let has_arguments = tokens.kind(at + 1) == Kind::OpenParen;
        words = match token.kind {
            Kind::Struct | Kind::Union | Kind::Enum => Some(0),
            Kind::Name if has_arguments && words == Some(0) && token.is_capitals() => words,
            Kind::Name if has_arguments => None,
            Kind::Name => words.map(|count| count + 1),
            Kind::OpenParen if at > 0 && matches!(tokens[at - 1].kind, Kind::Name | Kind::Attribute) => words,
            Kind::OpenParen | Kind::OpenBrace | Kind::STAR => None,
            _ => words,
        };
        at = tokens.after(at);
    }
    words.is_some()
}

/// The function that a brace after these tokens would be the body of.
pub fn function(tokens: &[Token]) -> Option<Header> {
    let (name, parameters, end) = declarator(tokens, 0..tokens.len(), 0)?;
    Some(Header { start: start(tokens, name), name, parameters, end })
}

/// The K&R header in tokens that end with the declaration of a parameter: `f(a, b) int a`.
pub fn old_style(tokens: &[Token]) -> Option<Header> {
    let mut at = 0;
    loop {
        at = tokens.seek(at..tokens.len(), |kind| kind == Kind::OpenParen);
        let end = tokens.after(at);
        let next = tokens.get(end)?.kind;
        if next == Kind::Name || next.is_specifier() {
            let header = function(&tokens[..end])?;
            return declares_parameter(tokens, header, end).then_some(header);
        }
        at = end;
    }
}

/// Whether the tokens from `start` on name one of a header's K&R parameters.
pub fn declares_parameter(tokens: &[Token], header: Header, start: usize) -> bool {
    /// C promises 127.
    const MOST_PARAMETERS: usize = 256;
    let list = &tokens[tokens.inside(header.parameters)];
    let is_listed = |token: &Token| token.kind == Kind::Name && list.iter().any(|listed| listed.text == token.text);
    list.len() < 2 * MOST_PARAMETERS
        && list.iter().zip([Kind::Name, Kind::Comma].iter().cycle()).all(|(token, kind)| token.kind == *kind)
        && tokens[start..].iter().any(is_listed)
}

/// The name, parameters and end of a function declarator. Macros with arguments may stand on either side of it, so
/// it is the last candidate with typed parameters, or else the last of all.
fn declarator(tokens: &[Token], range: Range<usize>, depth: usize) -> Option<(usize, usize, usize)> {
    let (mut at, mut previous) = (range.start, None);
    let mut best: Option<(_, bool)> = None;
    while at < range.end {
        let end = tokens.after(at);
        let found = match (previous.map(|before| (before, tokens.kind(before))), tokens.kind(at)) {
            (Some((name, Kind::Name)), Kind::OpenParen) => Some((name, at)),
            // `(name)(...)`, or `(*name(...))(...)` for a function that returns a pointer to a function or array.
            (Some((group, Kind::OpenParen)), Kind::OpenParen | Kind::OpenBracket) if depth < 8 => {
                match declarator(tokens, tokens.inside(group), depth + 1) {
                    Some((name, parameters, _)) => Some((name, parameters)),
                    None => {
                        (tokens.kind(at - 2) == Kind::Name && tokens.kind(at) == Kind::OpenParen).then(|| (at - 2, at))
                    }
                }
            }
            _ => None,
        };
        if let Some((name, parameters)) = found {
            let typed = is_typed(tokens, parameters);
            if typed || best.is_none_or(|(_, best_is_typed)| !best_is_typed) || follows_specifier(tokens, name) {
                best = Some(((name, parameters, end), typed));
            }
        }
        previous = Some(at);
        at = end;
    }
    best.map(|(found, _)| found)
}

fn follows_specifier(tokens: &[Token], name: usize) -> bool {
    name > 0 && tokens.kind(name - 1).is_specifier() && !tokens[name].is_capitals()
}

fn is_typed(tokens: &[Token], open: usize) -> bool {
    let (first, second) = (tokens.kind(open + 1), tokens.kind(open + 2));
    first == Kind::CloseParen
        || first.is_specifier()
        || first == Kind::Name && (matches!(second, Kind::Name | Kind::STAR) || second.is_specifier())
}

/// Where a header starts, leaving out uses of macros that stand before it with no semicolon.
fn start(tokens: &[Token], name: usize) -> usize {
    let (mut at, mut start) = (0, 0);
    while at < name {
        let next = tokens.after(at);
        let is_stray = match tokens.kind(at) {
            Kind::OpenParen => at > 0 && tokens.kind(at - 1) == Kind::Name && next < name && tokens[next].starts_line,
            Kind::Junk | Kind::CloseBrace => true,
            _ => false,
        };
        if is_stray {
            start = next;
        }
        at = next;
    }
    start
}
