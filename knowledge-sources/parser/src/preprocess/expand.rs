//! Macro expansion, on tokens.

use std::ops::Range;

use bumpalo::Bump;
use plansight_model::source::Span;
use plansight_text::{Kind, Lexer, Token};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::definition::{Macro, without_options};
use super::{LONGEST_ITEM, Place, View};
use crate::index::{EntryKind, FileId, Namespace};
use crate::project::Entry;

/// How many tokens may be handled for one item, and for one use of a macro in code. A use that needs more is
/// left as it stands: it would bury the code around it.
const ITEM_FUEL: usize = 60_000;
const USE_FUEL: usize = 3_000;

/// Each token that was written adds this to both.
const FUEL_PER_TOKEN: usize = 64;

/// How deeply macros and their arguments may nest.
const DEEPEST: usize = 200;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Expansion {
    /// Every macro, in a function.
    All,
    /// Only macros that respell a type, keyword or operator. Every node of the tree is then still a piece of the file.
    Spellings,
    /// Every macro, in a declaration, where one use may rightly stand for a long list.
    Declaration,
    /// As `#if` does it, with `defined`.
    Condition,
}

impl<'p> View<'p> {
    /// `None` if the tokens name no macro.
    pub fn expand<'a>(
        &self,
        tokens: &[Token<'a>],
        file: FileId,
        mode: Expansion,
        arena: &'a Bump,
    ) -> Option<Vec<Token<'a>>>
    where
        'p: 'a,
    {
        let item_fuel = LONGEST_ITEM.min(ITEM_FUEL + FUEL_PER_TOKEN * tokens.len());
        let mut expander =
            Expander { view: self, file, mode, arena, active: Vec::new(), depth: 0, item_fuel, use_fuel: 0 };
        let first = expander.first_macro(tokens)?;
        let mut output = Vec::with_capacity(2 * tokens.len());
        output.extend_from_slice(&tokens[..first]);
        let mut input = Input { replaced: Vec::new(), written: &tokens[first..] };
        let mut given_up = FxHashSet::default();
        while let [token, rest @ ..] = input.written {
            let start = output.len();
            if token.is_word() && !given_up.contains(token.text) {
                expander.use_fuel = if mode == Expansion::Declaration { ITEM_FUEL } else { USE_FUEL };
                if expander.expand_one(&mut input, &mut output).is_some() {
                    continue;
                }
                given_up.insert(token.text);
                (expander.depth, expander.active, input.replaced) = Default::default();
                output.truncate(start);
            }
            output.push(*token);
            input.written = rest;
        }
        Some(output)
    }
}

struct Input<'i, 'a> {
    /// What macros have been replaced by, last first. It is read before what is left of the written tokens.
    replaced: Vec<Token<'a>>,
    written: &'i [Token<'a>],
}

#[derive(Default)]
struct Arguments<'a> {
    tokens: Vec<Token<'a>>,
    ends: SmallVec<[usize; 6]>,
}

impl<'a> Arguments<'a> {
    /// One that was not given is empty.
    fn get(&self, number: usize) -> &[Token<'a>] {
        let start = || number.checked_sub(1).map_or(0, |before| self.ends[before]);
        self.ends.get(number).map_or(&[], |&end| &self.tokens[start()..end])
    }
}

struct Expander<'v, 'a> {
    view: &'v View<'a>,
    file: FileId,
    mode: Expansion,
    arena: &'a Bump,
    /// The macros whose replacements are being scanned. Each ends at an `End` token in the input.
    active: Vec<&'a [u8]>,
    /// How many arguments are being expanded, one within another.
    depth: usize,
    item_fuel: usize,
    use_fuel: usize,
}

/// Each method gives `None` where the fuel runs out, or a macro's arguments do not end.
impl<'a> Expander<'_, 'a> {
    fn first_macro(&self, tokens: &[Token]) -> Option<usize> {
        let is_macro = |name| !self.view.project.entries(Namespace::Macro, name).is_empty();
        tokens.iter().position(|token| token.is_word() && (self.mode == Expansion::Condition || is_macro(token.text)))
    }

    /// Expands the next written token, with its arguments and all that it turns into.
    fn expand_one(&mut self, input: &mut Input<'_, 'a>, output: &mut Vec<Token<'a>>) -> Option<()> {
        loop {
            let mut token = self.next(input)?;
            if self.mode == Expansion::Condition && token.text == b"defined" {
                output.push(self.defined(token, input)?);
            } else if let Some(entry) = self.definition(&token) {
                token.frozen = self.active.contains(&token.text);
                if token.frozen || !self.replace(token, entry, input)? {
                    output.push(token);
                }
            } else {
                output.push(token);
            }
            self.end_replacements(input);
            if input.replaced.is_empty() {
                return Some(());
            }
        }
    }

    fn expand_argument(&mut self, tokens: &[Token<'a>], output: &mut Vec<Token<'a>>) -> Option<()> {
        let first = self.first_macro(tokens).unwrap_or(tokens.len());
        output.extend_from_slice(&tokens[..first]);
        let mut input = Input { replaced: Vec::new(), written: &tokens[first..] };
        self.depth += 1;
        while !input.written.is_empty() {
            self.expand_one(&mut input, output)?;
        }
        self.depth -= 1;
        Some(())
    }

    fn end_replacements(&mut self, input: &mut Input) {
        while input.replaced.pop_if(|token| token.kind == Kind::End).is_some() {
            self.active.pop();
        }
    }

    fn next(&mut self, input: &mut Input<'_, 'a>) -> Option<Token<'a>> {
        self.end_replacements(input);
        input.replaced.pop().or_else(|| {
            self.use_fuel += if self.depth == 0 { FUEL_PER_TOKEN } else { 0 };
            input.written.split_off_first().copied()
        })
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

    fn defined(&mut self, word: Token<'a>, input: &mut Input<'_, 'a>) -> Option<Token<'a>> {
        let mut name = self.next(input)?;
        if name.kind == Kind::OpenParen {
            name = self.next(input)?;
            self.next(input)?;
        }
        let is_defined = self.view.defined_macro(name.text, self.place(&word)).is_some();
        Some(Token::new(Kind::Number, if is_defined { b"1" } else { b"0" }, word.span))
    }

    /// Puts a macro's replacement in front of the input, and tells whether there was one.
    fn replace(&mut self, name: Token<'a>, entry: &Entry, input: &mut Input<'_, 'a>) -> Option<bool> {
        let takes_arguments = self.view.bytes(entry.file)[entry.span.range()].starts_with(b"(");
        let is_called = || {
            input
                .replaced
                .iter()
                .rfind(|token| token.kind != Kind::End)
                .or(input.written.first())
                .is_some_and(|next| next.kind == Kind::OpenParen)
        };
        if takes_arguments && (self.mode == Expansion::Spellings || !is_called()) {
            return Some(false);
        }
        // Reading a long definition is work too.
        self.burn(entry.span.range().len() / 32)?;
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
            None => (Arguments::default(), name.span),
        };
        let mut replacement = self.substitute(&definition, &arguments, span)?;
        if let Some(first) = replacement.first_mut() {
            (first.after_space, first.starts_line) = (name.after_space, name.starts_line);
        }
        self.burn(1)?;
        self.active.push(name.text);
        input.replaced.push(Token::new(Kind::End, b"", span));
        input.replaced.extend(replacement.into_iter().rev());
        Some(true)
    }

    /// Whether a macro without arguments is to be expanded.
    fn is_wanted(&self, name: &Token, body: &[Token]) -> bool {
        let is_spelling = |body: &[Token]| match body {
            [] => true,
            [_, _, ..] if body.iter().any(|token| matches!(token.kind, Kind::Semicolon | Kind::EQUALS)) => false,
            [first, ..] if first.kind.is_specifier() || first.kind == Kind::Attribute => true,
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
            Expansion::All | Expansion::Declaration => {
                !(matches!(body, [Token { kind: Kind::Name, .. }]) && is_function())
            }
            Expansion::Condition => true,
        }
    }

    fn burn(&mut self, tokens: usize) -> Option<()> {
        self.item_fuel = self.item_fuel.checked_sub(tokens)?;
        self.use_fuel = self.use_fuel.checked_sub(tokens)?;
        (self.active.len() + self.depth < DEEPEST).then_some(())
    }

    /// The arguments, of which the last takes all beyond `most`, and the closing parenthesis.
    fn arguments(&mut self, input: &mut Input<'_, 'a>, most: usize) -> Option<(Arguments<'a>, Span)> {
        self.next(input)?;
        let (mut arguments, mut depth) = (Arguments { tokens: Vec::with_capacity(16), ends: SmallVec::new() }, 0);
        loop {
            let mut token = self.next(input)?;
            self.burn(1)?;
            match token.kind {
                Kind::CloseParen if depth == 0 => {
                    arguments.ends.push(arguments.tokens.len());
                    return Some((arguments, token.span));
                }
                Kind::Comma if depth == 0 && arguments.ends.len() + 1 < most => {
                    arguments.ends.push(arguments.tokens.len());
                    continue;
                }
                Kind::OpenParen => depth += 1,
                Kind::CloseParen => depth -= 1,
                Kind::Name => token.frozen |= self.active.contains(&token.text),
                _ => {}
            }
            arguments.tokens.push(token);
        }
    }

    fn substitute(&mut self, definition: &Macro<'a>, arguments: &Arguments<'a>, span: Span) -> Option<Vec<Token<'a>>> {
        let argument = |number: usize| arguments.get(number);
        let variadic = definition.parameters.as_ref().filter(|_| definition.is_variadic).map(|names| names.len() - 1);
        let body = without_options(&definition.body, variadic.is_some_and(|last| !argument(last).is_empty()));
        // Where in the output each argument was first expanded.
        let mut expanded: SmallVec<[Option<Range<usize>>; 6]> = arguments.ends.iter().map(|_| None).collect();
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
                        && operand_start < start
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
                (_, Some(number)) => match expanded.get_mut(number) {
                    Some(Some(earlier)) => output.extend_from_within(earlier.clone()),
                    Some(slot) => {
                        self.expand_argument(argument(number), &mut output)?;
                        *slot = Some(start..output.len());
                    }
                    None => {}
                },
                _ => output.push(Token { span, ..*token }),
            }
            self.burn(output.len().saturating_sub(start).max(1))?;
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
