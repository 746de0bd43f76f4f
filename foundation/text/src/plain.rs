//! Tokens for those who compare texts and do not parse them.

use bumpalo::Bump;

use crate::{Kind, Lexer, Token};

/// All the tokens of a file or of any piece of one, with each directive cut into its own.
pub fn plain_tokens<'a>(text: &'a [u8], arena: &'a Bump) -> Vec<Token<'a>> {
    let mut tokens = Vec::with_capacity(text.len() / 4);
    for token in Lexer::of_file(text, arena) {
        if token.kind == Kind::Directive {
            let first = tokens.len();
            tokens.extend(Lexer::new(text, token.span, arena));
            tokens[first].starts_line = true;
        } else {
            tokens.push(token);
        }
    }
    tokens
}

/// How many tokens two runs start with alike, and how many they end with alike. The two may overlap.
pub fn common_ends(a: &[Token], b: &[Token]) -> (usize, usize) {
    let is_same = |(a, b): &(&Token, &Token)| a.text == b.text;
    (a.iter().zip(b).take_while(is_same).count(), a.iter().rev().zip(b.iter().rev()).take_while(is_same).count())
}

/// Both runs without the tokens that they start and end with alike, and how many they start with.
pub fn differing<'t, 'a>(a: &'t [Token<'a>], b: &'t [Token<'a>]) -> (usize, [&'t [Token<'a>]; 2]) {
    let (start, end) = common_ends(a, b);
    let end = end.min(a.len().min(b.len()) - start);
    (start, [a, b].map(|tokens| &tokens[start..tokens.len() - end]))
}
