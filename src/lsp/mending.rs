//! Closes what half-typed code leaves open, so that it does not swallow the rest of the file.
//!
//! Mending moves no code to another line or column. Some faults are certain, such as a brace that never closes. Others
//! could be meant, such as a comment that runs on to the end of a later one, and are mended only if they have been
//! typed since the file was opened.

use std::ops::Range;

use bumpalo::Bump;
use plansight_library::Key;
use plansight_text::directive::{Condition, Directive};
use plansight_text::{Kind, Lexer, Token, plain_tokens};
use rustc_hash::FxHashSet;

/// What a comment swallowed may hold another that is open. So many are followed.
const MOST_ROUNDS: usize = 4;
/// A function's header is no longer than this.
const HEADER_TOKENS: usize = 200;

struct Fault {
    /// What is blanked.
    at: Range<usize>,
    /// What is put in after that.
    closer: &'static [u8],
    /// If it could be meant, the hash of the text that shows it.
    doubt: Option<Key>,
}

impl Fault {
    fn blank(at: Range<usize>, doubt: Option<Key>) -> Self {
        Self { at, closer: b"", doubt }
    }

    fn after(token: &Token, closer: &'static [u8], doubt: Option<Key>) -> Self {
        let Range { start, end } = token.span.range();
        // An open string would swallow the closer.
        Self { at: if token.kind == Kind::Junk { start } else { end }..end, closer, doubt }
    }
}

pub struct Mender {
    /// The doubtful faults and the conditionals of the file as it was opened.
    meant: FxHashSet<Key>,
}

impl Mender {
    pub fn new(opened: &[u8]) -> Self {
        let mut mender = Self { meant: conditionals(opened).into_iter().map(|(_, key)| key).collect() };
        let faults = open_comments(opened).into_iter().chain(open_code(opened, &mender.meant));
        mender.meant.extend(faults.filter_map(|fault| fault.doubt));
        mender
    }

    pub fn mend(&self, text: &[u8]) -> Vec<u8> {
        let text = self.without(text.into(), open_comments);
        self.without(text, |text| open_code(text, &self.meant))
    }

    fn without(&self, mut text: Vec<u8>, find: impl Fn(&[u8]) -> Vec<Fault>) -> Vec<u8> {
        for _ in 0..MOST_ROUNDS {
            let mut faults = find(&text);
            faults.retain(|fault| fault.doubt.is_none_or(|key| !self.meant.contains(&key)));
            if faults.is_empty() {
                break;
            }
            text = mended(text, faults);
        }
        text
    }
}

fn mended(mut text: Vec<u8>, mut faults: Vec<Fault>) -> Vec<u8> {
    faults.sort_by_key(|fault| fault.at.end);
    let (mut result, mut done) = (Vec::new(), 0);
    for fault in &faults {
        text[fault.at.clone()].iter_mut().filter(|byte| !is_break(byte)).for_each(|byte| *byte = b' ');
    }
    for Fault { at, closer, .. } in faults {
        result.extend_from_slice(&text[std::mem::replace(&mut done, at.end)..at.end]);
        result.extend_from_slice(closer);
    }
    result.extend_from_slice(&text[done..]);
    result
}

fn is_break(byte: &u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

/// The comments that never end, or that run over code to the end of another. Each is taken to end with its own lines.
fn open_comments(text: &[u8]) -> Vec<Fault> {
    let arena = Bump::new();
    let tokens = plain_tokens(text, &arena);
    let starts = [0].into_iter().chain(tokens.iter().map(|it| it.span.end as usize));
    let ends = tokens.iter().map(|it| it.span.start as usize).chain([text.len()]);
    let mut faults = Vec::new();
    for (mut at, end) in starts.zip(ends) {
        while let Some(start) = text[at..end].iter().position(|&byte| byte == b'/').map(|slash| at + slash) {
            let rest = &text[start..end];
            if !rest.starts_with(b"/*") {
                at = start + rest.iter().position(is_break).unwrap_or(rest.len());
                continue;
            }
            let length = rest[2..].windows(2).position(|it| it == b"*/").map(|inside| inside + 4);
            let comment = &rest[..length.unwrap_or(rest.len())];
            let own = own_lines(comment);
            let later = comment[own..].windows(3).rposition(|it| it[0].is_ascii_whitespace() && it.ends_with(b"/*"));
            let swallowed = later.map(|at| Key::of(&comment[own + at..]));
            if length.is_none() || swallowed.is_some() {
                faults.push(Fault::blank(start..start + own, length.and(swallowed)));
            }
            at = start + comment.len();
        }
    }
    faults
}

/// The length of a comment's first line, and of those after it that start with a star.
fn own_lines(comment: &[u8]) -> usize {
    let lines = comment.split_inclusive(is_break).enumerate();
    let own =
        lines.take_while(|(number, line)| *number == 0 || matches!(line.trim_ascii(), [] | [b'*'] | [b'*', b' ', ..]));
    own.map(|(_, line)| line.len()).sum()
}

/// The conditionals and braces that never close or, if there are none, the declarations that break off.
fn open_code(text: &[u8], meant: &FxHashSet<Key>) -> Vec<Fault> {
    let arena = Bump::new();
    let mut nesting = Nesting::default();
    let mut tokens = Vec::new();
    let mut faults = Vec::new();
    // Outside all braces: whether a declaration is unfinished, and whether it has come to its value.
    let (mut is_unfinished, mut has_value) = (false, false);
    for token in Lexer::of_file(text, &arena) {
        if token.kind == Kind::Directive {
            nesting.follow(Directive::read(text, token.span, &arena), token.span.range());
        } else if !nesting.is_dead() {
            if let Some(last) = tokens.last().filter(|last| is_unfinished && breaks_off(text, last, &token)) {
                faults.push(Fault::after(last, b";", Some(Key::of((last.text, token.text)))));
                has_value = false;
            }
            match token.kind {
                // The braces of `extern "C" {` hold ordinary items.
                Kind::OpenBrace if tokens.last().is_some_and(|it: &Token| it.kind == Kind::Text) => {}
                Kind::OpenBrace => nesting.braces.push(tokens.len()),
                Kind::CloseBrace => drop(nesting.braces.pop()),
                Kind::EQUALS | Kind::Semicolon if nesting.braces.is_empty() => has_value = token.kind == Kind::EQUALS,
                _ => {}
            }
            let ends = matches!(token.kind, Kind::Semicolon | Kind::OpenBrace | Kind::CloseBrace);
            is_unfinished = nesting.braces.is_empty() && (has_value || !ends);
            tokens.push(token);
        }
    }
    if let Some(unclosed) = nesting.conditionals.last().map(|it| it.line.clone()) {
        // One that has been typed within another takes that one's `#endif`.
        let mut typed =
            conditionals(text).into_iter().filter(|it| it.0.start >= unclosed.start && !meant.contains(&it.1));
        let rest = nesting.conditionals.into_iter().rev().skip(1).map(|it| it.line);
        let lines = [typed.next().map_or(unclosed.clone(), |(line, _)| line)].into_iter().chain(rest);
        return lines.map(|line| Fault::blank(line, None)).collect();
    }
    let mut last = 0;
    let closers = nesting.braces.iter().map(|&brace| {
        if last < brace {
            last = last_within(text, &tokens, brace);
        }
        Fault::after(&tokens[last], b"};", None)
    });
    if nesting.braces.is_empty() { faults } else { closers.collect() }
}

/// The line of each `#if`, and a hash of it with the token before.
fn conditionals(text: &[u8]) -> Vec<(Range<usize>, Key)> {
    let arena = Bump::new();
    let mut before = &b""[..];
    let lines = Lexer::of_file(text, &arena).filter_map(|token| {
        let before = std::mem::replace(&mut before, token.text);
        let is_if =
            token.kind == Kind::Directive && matches!(Directive::read(text, token.span, &arena), Directive::If(_));
        is_if.then(|| (token.span.range(), Key::of((before, token.text))))
    });
    lines.collect()
}

/// The braces and conditionals that are open.
#[derive(Default)]
struct Nesting {
    /// By their places among the tokens.
    braces: Vec<usize>,
    conditionals: Vec<Conditional>,
}

struct Conditional {
    line: Range<usize>,
    /// This branch is `#if 0`, or is within one.
    is_dead: bool,
    /// Each branch starts with the braces that were open at the `#if`.
    before: Vec<usize>,
    /// Those that the first live branch left open.
    after: Option<Vec<usize>>,
}

impl Nesting {
    /// Past this depth, copying the open braces at each conditional would take too long. No code is as deep.
    const DEEPEST: usize = 1000;

    fn is_dead(&self) -> bool {
        self.conditionals.last().is_some_and(|it| it.is_dead)
    }

    fn follow(&mut self, directive: Directive, line: Range<usize>) {
        self.braces.truncate(Self::DEEPEST);
        match directive {
            Directive::If(condition) => {
                let is_dead = self.is_dead() || condition == Condition::Never;
                self.conditionals.push(Conditional { line, is_dead, before: self.braces.clone(), after: None });
            }
            Directive::Else(_) | Directive::Endif => {
                let Some(mut it) = self.conditionals.pop() else { return };
                let left = std::mem::replace(&mut self.braces, it.before.clone());
                // Between items every branch is read, so a brace that any of them leaves open counts.
                if !it.is_dead && it.after.as_ref().is_none_or(|first| first.is_empty() && it.before.is_empty()) {
                    it.after = Some(left);
                }
                if let Directive::Else(condition) = directive {
                    it.is_dead = self.is_dead() || condition == Condition::Never;
                    self.conditionals.push(it);
                } else if let Some(after) = it.after {
                    self.braces = after;
                }
            }
            _ => {}
        }
    }
}

fn is_in_first_column(text: &[u8], token: &Token) -> bool {
    text[..token.span.start as usize].last().is_some_and(is_break)
}

fn may_start_item(text: &[u8], token: &Token) -> bool {
    is_in_first_column(text, token) && (token.kind.is_specifier() || token.kind == Kind::Name)
}

/// Whether a token starts a new item, though the declaration that ends with `last` is unfinished.
fn breaks_off(text: &[u8], last: &Token, next: &Token) -> bool {
    if !may_start_item(text, next) {
        return false;
    }
    let between = &text[last.span.end as usize..next.span.start as usize];
    let lines: Vec<_> = between.split(|&byte| byte == b'\n').collect();
    let has_blank_line = lines.len() > 2 && lines[1..lines.len() - 1].iter().any(|line| line.trim_ascii().is_empty());
    has_blank_line || next.kind.is_specifier() && matches!(last.kind, Kind::EQUALS | Kind::CloseBrace | Kind::Junk)
}

/// The last token that the layout puts within a brace that never closes.
fn last_within(text: &[u8], tokens: &[Token], brace: usize) -> usize {
    // Code that is not indented has its own declarations and closing braces in the first column.
    let is_indented = tokens.get(brace + 1).is_some_and(|next| !is_in_first_column(text, next));
    let end = (brace + 1..tokens.len()).find_map(|at| {
        let token = &tokens[at];
        if is_indented && token.kind == Kind::CloseBrace && is_in_first_column(text, token) {
            let has_more = tokens.get(at + 1).is_some_and(|next| !next.starts_line);
            // `} name;` must keep its name.
            return Some(if has_more { at - 1 } else { at });
        }
        let is_item = || token.kind.is_specifier() && is_indented || is_header(&tokens[at..]);
        (may_start_item(text, token) && is_item()).then(|| at - 1)
    });
    end.unwrap_or(tokens.len() - 1)
}

/// Whether tokens start with a type, a name, parameters and a brace.
fn is_header(tokens: &[Token]) -> bool {
    let kinds = || tokens.iter().take(HEADER_TOKENS).map(|it| it.kind);
    let words = kinds().take_while(|&it| it.is_specifier() || it == Kind::Name || it == Kind::STAR).count();
    let end = kinds().position(|it| matches!(it, Kind::Semicolon | Kind::OpenBrace | Kind::CloseBrace));
    end.is_some_and(|end| {
        let around = [words, end.saturating_sub(1), end].map(|at| tokens[at].kind);
        words >= 2 && around == [Kind::OpenParen, Kind::CloseParen, Kind::OpenBrace]
    })
}
