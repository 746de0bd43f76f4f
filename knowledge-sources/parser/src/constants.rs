//! The values that a file gives to names outside its functions.

use bumpalo::Bump;
use plansight_model::source::{SourceFile, Span};
use plansight_model::syntax::Constant;
use plansight_text::directive::Directive;
use plansight_text::{Kind, Lexer, Token};

use crate::index::FunctionEntry;
use crate::preprocess::LONGEST_ITEM;

/// In source order, macros first.
pub fn of(file: &SourceFile, functions: &[FunctionEntry]) -> Vec<Constant> {
    let arena = Bump::new();
    let is_wanted = |token: &Token| {
        let next = functions.get(functions.partition_point(|it| it.span.end <= token.span.start));
        token.kind == Kind::Directive || next.is_none_or(|function| !function.span.contains(token.span))
    };
    let tokens = Lexer::of_file(&file.bytes, &arena).filter(is_wanted).take(LONGEST_ITEM);
    let (directives, outside): (Vec<_>, Vec<_>) = tokens.partition(|token| token.kind == Kind::Directive);
    let mut constants: Vec<_> = directives.iter().filter_map(|it| of_macro(&file.bytes, it.span, &arena)).collect();
    let mut rest = &outside[..];
    while let Some(equals) = rest.iter().position(|token| token.kind == Kind::EQUALS) {
        let (before, after) = (&rest[..equals], &rest[equals + 1..]);
        let (value, name) = (&after[..value_length(after)], declared_name(before));
        if let (Some(name), Some(last)) = (name, value.last()) {
            let (span, value) = (name.span.join(last.span), value.iter().map(|token| token.span).collect());
            constants.push(Constant { name: name.name(), span, parameters: Vec::new(), value });
        }
        rest = &after[value.len()..];
    }
    constants
}

fn of_macro(bytes: &[u8], line: Span, arena: &Bump) -> Option<Constant> {
    let Directive::Define(name, rest) = Directive::read(bytes, line, arena) else { return None };
    let mut tokens = Lexer::new(bytes, rest, arena);
    let mut parameters = Vec::new();
    if bytes[rest.range()].starts_with(b"(") {
        let list = tokens.by_ref().take_while(|token| token.kind != Kind::CloseParen);
        parameters.extend(list.filter(Token::is_word).map(|token| token.name()));
    }
    let value: Vec<_> = tokens.map(|token| token.span).collect();
    let span = Span { end: value.last()?.end, ..line };
    Some(Constant { name: String::from_utf8_lossy(name).as_ref().into(), span, parameters, value })
}

/// How much deeper in brackets the text is after a token.
fn descent(token: &Token) -> i32 {
    match token.kind {
        Kind::OpenParen | Kind::OpenBracket | Kind::OpenBrace => 1,
        Kind::CloseParen | Kind::CloseBracket | Kind::CloseBrace => -1,
        _ => 0,
    }
}

fn value_length(tokens: &[Token]) -> usize {
    let mut depth = 0;
    let is_within = |token: &&Token| {
        depth += descent(token);
        depth > 0 || depth == 0 && !matches!(token.kind, Kind::Comma | Kind::Semicolon)
    };
    tokens.iter().take_while(is_within).count()
}

/// The name that ends a declarator, but for its dimensions.
fn declared_name<'a>(declarator: &'a [Token<'a>]) -> Option<&'a Token<'a>> {
    let mut depth = 0;
    let last = declarator.iter().rev().find(|token| {
        depth -= descent(token);
        depth == 0 && descent(token) == 0
    });
    last.filter(|token| token.kind == Kind::Name)
}
