//! Macro expansion, on tokens.

use bumpalo::Bump;
use plansight_model::source::Span;
use smallvec::SmallVec;

use super::{Place, View};
use crate::index::{EntryKind, FileId, Namespace};
use crate::project::Entry;
use crate::text::{Kind, Lexer, Token};

/// Expansion gives up once it has handled this many tokens, and this many more for each that was written.
const FUEL: usize = 50_000;
const FUEL_PER_TOKEN: usize = 64;

/// How deeply macros and their arguments may nest.
const DEEPEST: usize = 200;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Expansion {
    All,
    /// Only macros that respell a type, keyword or operator. Every node of the tree is then still a piece of the file.
    Spellings,
    /// As `#if` does it, with `defined`.
    Condition,
}

/// What a macro that is not expanded stands for, judged by the ends of its body.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MacroShape {
    /// Needs no semicolon.
    Statement,
    /// Governs the statement after it.
    LoopHeader,
    Other,
}

impl<'p> View<'p> {
    /// `None` if the expansion grows too large or a macro's arguments do not end.
    pub fn expand<'a>(
        &self,
        tokens: Vec<Token<'a>>,
        file: FileId,
        mode: Expansion,
        arena: &'a Bump,
    ) -> Option<Vec<Token<'a>>>
    where
        'p: 'a,
    {
        let fuel = FUEL + FUEL_PER_TOKEN * tokens.len();
        Expander { view: self, file, mode, arena, active: Vec::new(), depth: 0, fuel }.expand(tokens)
    }

    /// `None` if the name is no macro.
    pub fn macro_shape(&self, name: &Token) -> Option<MacroShape> {
        let arena = Bump::new();
        let (mut name, mut shape, place) = (name.text, None, self.place(name.span.start));
        // A macro that starts with another takes after it.
        for _ in 0..8 {
            let Some(entry) = self.macro_for(name, place) else { break };
            let body = Macro::read(self, entry, &arena).body;
            let (Some(first), Some(last)) = (body.first(), body.last()) else { return Some(MacroShape::Statement) };
            shape = Some(match (first.kind, last.kind) {
                (_, Kind::Semicolon) => MacroShape::Statement,
                (Kind::OpenBrace, Kind::CloseBrace) if !body.iter().any(|token| token.kind == Kind::Semicolon) => {
                    MacroShape::Other
                }
                (_, Kind::CloseBrace) => MacroShape::Statement,
                (Kind::For | Kind::While | Kind::If, Kind::CloseParen) => MacroShape::LoopHeader,
                _ => MacroShape::Other,
            });
            if shape != Some(MacroShape::Other) || first.kind != Kind::Name {
                break;
            }
            name = first.text;
        }
        shape
    }
}

struct Macro<'a> {
    /// `None` for one that takes no arguments.
    parameters: Option<SmallVec<[&'a [u8]; 6]>>,
    is_variadic: bool,
    body: Vec<Token<'a>>,
}

impl<'a> Macro<'a> {
    fn read(view: &View<'a>, entry: &Entry, arena: &'a Bump) -> Self {
        let bytes = view.bytes(entry.file);
        let mut tokens = Lexer::new(bytes, entry.span, arena);
        let mut is_variadic = false;
        let parameters = bytes[entry.span.range()].starts_with(b"(").then(|| {
            let (mut names, mut after_name) = (SmallVec::new(), false);
            for token in tokens.by_ref().take_while(|token| token.kind != Kind::CloseParen) {
                is_variadic = token.kind == Kind::Ellipsis;
                if is_variadic && !after_name {
                    names.push(&b"__VA_ARGS__"[..]);
                }
                after_name = token.is_word();
                names.extend(after_name.then_some(token.text));
            }
            names
        });
        let mut body = Vec::with_capacity(entry.span.range().len() / 2);
        body.extend(tokens);
        Self { parameters, is_variadic, body }
    }

    fn parameter(&self, token: &Token) -> Option<usize> {
        self.parameters.as_ref().filter(|_| token.is_word())?.iter().position(|&name| name == token.text)
    }
}

struct Expander<'v, 'a> {
    view: &'v View<'a>,
    file: FileId,
    mode: Expansion,
    arena: &'a Bump,
    /// The macros whose replacements are being scanned. Each ends at an `End` token in the input.
    active: Vec<&'a [u8]>,
    depth: usize,
    fuel: usize,
}

impl<'a> Expander<'_, 'a> {
    fn expand(&mut self, mut input: Vec<Token<'a>>) -> Option<Vec<Token<'a>>> {
        let may_change = |token: &Token| {
            token.is_word()
                && (self.mode == Expansion::Condition
                    || !self.view.project.entries(Namespace::Macro, token.text).is_empty())
        };
        let Some(first) = input.iter().position(may_change) else { return Some(input) };
        let mut output = Vec::with_capacity(2 * input.len());
        output.extend(input.drain(..first));
        // A stack, so that a replacement can be put back in front of the rest.
        input.reverse();
        while let Some(mut token) = self.next(&mut input) {
            if self.mode == Expansion::Condition && token.text == b"defined" {
                token = self.defined(token, &mut input)?;
            } else if let Some(entry) = self.definition(&token) {
                token.frozen = self.active.contains(&token.text);
                if !token.frozen && self.replace(token, entry, &mut input)? {
                    continue;
                }
            }
            output.push(token);
        }
        Some(output)
    }

    fn next(&mut self, input: &mut Vec<Token<'a>>) -> Option<Token<'a>> {
        while input.pop_if(|token| token.kind == Kind::End).is_some() {
            self.active.pop();
        }
        input.pop()
    }

    fn place(&self, token: &Token) -> Place {
        Place { file: self.file, offset: token.span.start }
    }

    fn definition(&self, token: &Token) -> Option<&'a Entry> {
        if token.frozen || !token.is_word() {
            None
        } else if self.mode == Expansion::Condition || token.kind != Kind::Name {
            self.view.defined_macro(token.text, self.place(token))
        } else {
            self.view.macro_for(token.text, self.place(token))
        }
    }

    fn defined(&mut self, word: Token<'a>, input: &mut Vec<Token<'a>>) -> Option<Token<'a>> {
        let mut name = self.next(input)?;
        if name.kind == Kind::OpenParen {
            name = self.next(input)?;
            self.next(input)?;
        }
        let is_defined = self.view.defined_macro(name.text, self.place(&word)).is_some();
        Some(Token::new(Kind::Number, if is_defined { b"1" } else { b"0" }, word.span))
    }

    /// Puts a macro's replacement in front of the input, and tells whether there was one.
    fn replace(&mut self, name: Token<'a>, entry: &Entry, input: &mut Vec<Token<'a>>) -> Option<bool> {
        let takes_arguments = self.view.bytes(entry.file)[entry.span.range()].starts_with(b"(");
        let is_called =
            || input.iter().rfind(|token| token.kind != Kind::End).is_some_and(|next| next.kind == Kind::OpenParen);
        if takes_arguments && (self.mode == Expansion::Spellings || !is_called()) {
            return Some(false);
        }
        let definition = Macro::read(self.view, entry, self.arena);
        if !takes_arguments && !self.is_wanted(&name, &definition.body) {
            return Some(false);
        }
        let (arguments, span) = match &definition.parameters {
            Some(parameters) => {
                let most = if definition.is_variadic { parameters.len() } else { usize::MAX };
                let (arguments, close) = self.arguments(input, most)?;
                (arguments, name.span.join(close))
            }
            None => (Vec::new(), name.span),
        };
        let mut replacement = self.substitute(&definition, &arguments, span)?;
        if let Some(first) = replacement.first_mut() {
            (first.after_space, first.starts_line) = (name.after_space, name.starts_line);
        }
        self.burn(definition.body.len() + 1)?;
        self.active.push(name.text);
        input.push(Token::new(Kind::End, b"", span));
        input.extend(replacement.into_iter().rev());
        Some(true)
    }

    /// Whether a macro without arguments is to be expanded.
    fn is_wanted(&self, name: &Token, body: &[Token]) -> bool {
        let is_spelling = |body: &[Token]| match body {
            [] => true,
            [first, ..] if first.kind.is_specifier() || first.kind == Kind::Attribute => {
                body.iter().all(|token| !matches!(token.kind, Kind::Semicolon | Kind::EQUALS))
            }
            [first, ..] if first.kind == Kind::Name => self.view.type_named(first.text, self.place(name)).is_some(),
            [only] => !matches!(only.kind, Kind::Number | Kind::Char | Kind::Text),
            _ => false,
        };
        // A function that a macro only renames keeps the name that it is defined by.
        let is_function = || {
            let entries = self.view.project.entries(Namespace::Value, name.text);
            let is_definition = |entry: &Entry| matches!(entry.kind, EntryKind::Function(_));
            self.view.best(entries, self.place(name), is_definition).is_some()
        };
        match self.mode {
            Expansion::Spellings => is_spelling(body),
            Expansion::All => !(matches!(body, [Token { kind: Kind::Name, .. }]) && is_function()),
            Expansion::Condition => true,
        }
    }

    fn burn(&mut self, tokens: usize) -> Option<()> {
        self.fuel = self.fuel.checked_sub(tokens)?;
        (self.active.len() + self.depth < DEEPEST).then_some(())
    }

    /// The arguments, of which the last takes all beyond `most`, and the closing parenthesis.
    fn arguments(&mut self, input: &mut Vec<Token<'a>>, most: usize) -> Option<(Vec<Vec<Token<'a>>>, Span)> {
        self.next(input)?;
        let (mut arguments, mut current, mut depth) = (Vec::new(), Vec::new(), 0);
        loop {
            let mut token = self.next(input)?;
            self.burn(1)?;
            match token.kind {
                Kind::CloseParen if depth == 0 => {
                    arguments.push(current);
                    return Some((arguments, token.span));
                }
                Kind::Comma if depth == 0 && arguments.len() + 1 < most => {
                    arguments.push(std::mem::take(&mut current));
                    continue;
                }
                Kind::OpenParen => depth += 1,
                Kind::CloseParen => depth -= 1,
                Kind::Name => token.frozen |= self.active.contains(&token.text),
                _ => {}
            }
            current.push(token);
        }
    }

    fn substitute(
        &mut self,
        definition: &Macro<'a>,
        arguments: &[Vec<Token<'a>>],
        span: Span,
    ) -> Option<Vec<Token<'a>>> {
        let argument = |number: usize| arguments.get(number).map_or(&[][..], |tokens| tokens);
        let variadic = definition.parameters.as_ref().filter(|_| definition.is_variadic).map(|names| names.len() - 1);
        let body = without_options(&definition.body, variadic.is_some_and(|last| !argument(last).is_empty()));
        let mut expanded: SmallVec<[Option<Vec<Token>>; 6]> = arguments.iter().map(|_| None).collect();
        let mut output: Vec<Token> = Vec::with_capacity(2 * body.len());
        // Where the left operand of a `##` would start. If nothing is there, the operand was an empty argument.
        let mut operand_start = 0;
        let mut rest = body.iter().peekable();
        let mut pastes = false;
        while let Some(token) = rest.next() {
            if token.kind == Kind::Paste {
                pastes = true;
                continue;
            }
            let start = output.len();
            let quoted = rest.peek().filter(|_| token.kind == Kind::Hash).and_then(|next| definition.parameter(next));
            match (quoted, definition.parameter(token)) {
                (Some(number), _) => {
                    rest.next();
                    output.push(Token::new(Kind::Text, self.quote(argument(number))?, span));
                }
                // GNU's `, ## __VA_ARGS__` drops the comma where there are no arguments.
                (_, Some(number))
                    if pastes
                        && variadic == Some(number)
                        && output.last().is_some_and(|last| last.kind == Kind::Comma) =>
                {
                    output.truncate(start - usize::from(argument(number).is_empty()));
                    output.extend(argument(number));
                    pastes = false;
                }
                (_, Some(number)) if pastes || rest.peek().is_some_and(|next| next.kind == Kind::Paste) => {
                    output.extend(argument(number));
                }
                (_, Some(number)) => {
                    if let Some(slot) = expanded.get_mut(number) {
                        if slot.is_none() {
                            self.depth += 1;
                            *slot = Some(self.expand(argument(number).to_vec())?);
                            self.depth -= 1;
                        }
                        output.extend(slot.iter().flatten());
                    }
                }
                _ => output.push(Token { span, ..*token }),
            }
            self.burn(output.len().saturating_sub(start))?;
            if let Some(first) = output.get_mut(start) {
                first.after_space = token.after_space;
            }
            if !std::mem::take(&mut pastes) {
                operand_start = start;
            } else if operand_start < start && start < output.len() {
                self.paste(&mut output, start, span)?;
            }
        }
        Some(output)
    }

    /// Joins the token at `right` to the one before it, if they make one token.
    fn paste(&mut self, tokens: &mut Vec<Token<'a>>, right: usize, span: Span) -> Option<()> {
        let text = self.arena.alloc_slice_copy(&[tokens[right - 1].text, tokens[right].text].concat());
        self.burn(text.len())?;
        let joined = Lexer::new(text, Span::new(0, text.len()), self.arena).next();
        if let Some(joined) = joined.filter(|joined| joined.text.len() == text.len()) {
            tokens[right - 1] = Token { span, after_space: tokens[right - 1].after_space, ..joined };
            tokens.remove(right);
        }
        Some(())
    }

    /// An argument as a string literal.
    fn quote(&mut self, argument: &[Token]) -> Option<&'a [u8]> {
        let mut text = vec![b'"'];
        for (number, token) in argument.iter().enumerate() {
            text.extend((number > 0 && token.after_space).then_some(b' '));
            for &byte in token.text {
                text.extend(matches!(byte, b'"' | b'\\').then_some(b'\\'));
                text.push(byte);
            }
        }
        text.push(b'"');
        self.burn(text.len())?;
        Some(self.arena.alloc_slice_copy(&text))
    }
}

/// A body with each `__VA_OPT__(...)` replaced by its contents, or by nothing.
fn without_options<'b, 'a>(body: &'b [Token<'a>], keep: bool) -> std::borrow::Cow<'b, [Token<'a>]> {
    let is_option = |token: &Token| token.text == b"__VA_OPT__";
    if !body.iter().any(is_option) {
        return body.into();
    }
    let mut depth = None;
    let kept = body.iter().filter(|token| {
        let before = depth;
        depth = match (before, token.kind) {
            (None, _) => is_option(token).then_some(0),
            (Some(1), Kind::CloseParen) => None,
            (Some(depth), kind) => {
                Some(depth + i32::from(kind == Kind::OpenParen) - i32::from(kind == Kind::CloseParen))
            }
        };
        match (before, depth) {
            (None, None) => true,
            (Some(1..), Some(_)) => keep,
            _ => false,
        }
    });
    kept.copied().collect()
}
