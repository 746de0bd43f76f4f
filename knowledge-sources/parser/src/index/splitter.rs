//! Finds a file's top-level items in one pass over its tokens, so that a fault in one never reaches another.

use std::sync::OnceLock;

use bumpalo::Bump;
use plansight_model::source::Span;
use plansight_text::directive::{Condition, Directive};
use plansight_text::{Kind, Lexer, Token, Tokens, pair_brackets, strip_attributes};

use super::header::{self, Header};
use super::{Declared, EntryKind, FunctionEntry, Mark, MarkKind, Namespace};
use crate::declare::{Reader, Scope};
use crate::preprocess::LONGEST_ITEM;

#[derive(Default)]
pub struct Items {
    pub marks: Vec<Mark>,
    pub functions: Vec<FunctionEntry>,
    pub declared: Vec<Declared>,
}

pub fn split(bytes: &[u8]) -> Items {
    let arena = Bump::new();
    let pass = |trust_layout_from| {
        let mut splitter = Splitter {
            bytes,
            arena: &arena,
            trust_layout_from,
            last_content: 0,
            item: Item::default(),
            conditionals: Vec::new(),
            found: Items::default(),
        };
        Lexer::of_file(bytes, &arena).for_each(|token| splitter.take(token));
        splitter
    };
    let mut splitter = pass(u32::MAX);
    if let Some(unclosed) = splitter.item.tokens.first().filter(|_| splitter.item.braces > 0) {
        splitter = pass(unclosed.span.start);
        splitter.close_braces(Token::new(Kind::CloseBrace, b"}", Span::new(bytes.len(), bytes.len())));
    }
    splitter.found
}

struct Splitter<'a> {
    bytes: &'a [u8],
    arena: &'a Bump,
    /// From here on the braces do not balance, so a closing brace in the first column closes all that are open.
    trust_layout_from: u32,
    /// Where the last token, definition or include started.
    last_content: u32,
    item: Item<'a>,
    conditionals: Vec<Conditional<'a>>,
    found: Items,
}

/// The item that is being read.
#[derive(Default)]
struct Item<'a> {
    /// Without the insides of function bodies and initialiser lists.
    tokens: Vec<Token<'a>>,
    braces: usize,
    parentheses: usize,
    has_initialiser: bool,
    /// The place after its last members or initialiser list.
    last_braces_end: usize,
    contents: Contents,
    /// A K&R header, and where the declaration after its last semicolon starts.
    old_style: Option<(Header, usize)>,
}

/// What the outermost open braces hold.
#[derive(Default)]
enum Contents {
    #[default]
    Members,
    Initialiser,
    Body(FunctionEntry, Span),
    /// A block that belongs to no function.
    Stray,
}

struct Conditional<'a> {
    /// Whether it opened between items. Otherwise only its first branch is followed.
    between_items: bool,
    /// What the first branch to end within an item left unfinished. That goes on after the `#endif`.
    unfinished: Option<Item<'a>>,
    has_followed: bool,
    /// The number of its first mark, and where its `#if` ends.
    first_mark: usize,
    start: u32,
    outer: Mode,
    mode: Mode,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Mode {
    Follow,
    DirectivesOnly,
    Ignore,
}

impl<'a> Splitter<'a> {
    fn mode(&self) -> Mode {
        self.conditionals.last().map_or(Mode::Follow, |conditional| conditional.mode)
    }

    #[inline]
    fn take(&mut self, token: Token<'a>) {
        if token.kind == Kind::Directive {
            return self.directive(token.span);
        }
        self.last_content = token.span.start;
        if self.mode() == Mode::Follow {
            if self.item.tokens.len() >= LONGEST_ITEM {
                self.item = Item { braces: self.item.braces, contents: Contents::Stray, ..Item::default() };
            }
            if self.item.braces > 0 { self.within_braces(token) } else { self.at_top_level(token) }
        }
    }

    fn directive(&mut self, line: Span) {
        let outer = self.mode();
        let directive = Directive::read(self.bytes, line, self.arena);
        if let Directive::Include { .. } | Directive::Define(..) | Directive::Undefine(_) = directive {
            self.last_content = line.start;
        }
        let kind = match directive {
            Directive::If(condition) => {
                let between_items = self.item.tokens.is_empty() || self.item.is_only_macro_uses();
                let conditional = Conditional {
                    between_items,
                    unfinished: None,
                    has_followed: false,
                    first_mark: self.found.marks.len(),
                    start: line.end,
                    outer,
                    mode: outer,
                };
                self.conditionals.push(conditional);
                self.enter_branch(condition);
                MarkKind::If(condition)
            }
            Directive::Else(condition) if !self.conditionals.is_empty() => {
                self.enter_branch(condition);
                MarkKind::Else(condition)
            }
            Directive::Endif => {
                let Some(conditional) = self.conditionals.pop() else { return };
                if let Some(item) = conditional.unfinished {
                    self.item = item;
                }
                // One that guards only an `#error` or the like is not worth evaluating for each file that includes it.
                if self.last_content < conditional.start {
                    return self.found.marks.truncate(conditional.first_mark);
                }
                MarkKind::Endif
            }
            _ if outer == Mode::Ignore => return,
            Directive::Include { name, quoted } => {
                MarkKind::Include { name: String::from_utf8_lossy(name).replace('\\', "/"), quoted, file: None }
            }
            Directive::Define(name, body) => return self.declare(Namespace::Macro, name, body, EntryKind::Declaration),
            Directive::Undefine(name) => return self.declare(Namespace::Macro, name, line, EntryKind::Undefine),
            Directive::Else(_) | Directive::Other => return,
        };
        self.found.marks.push(Mark { kind, line, branch_end: u32::MAX });
    }

    fn enter_branch(&mut self, condition: Condition) {
        let Some(conditional) = self.conditionals.last_mut() else { return };
        if conditional.has_followed && conditional.between_items && !self.item.tokens.is_empty() {
            let item = std::mem::take(&mut self.item);
            conditional.unfinished.get_or_insert(item);
        }
        conditional.mode = conditional.outer.max(match condition {
            Condition::Never => Mode::Ignore,
            _ if conditional.has_followed && !conditional.between_items => Mode::DirectivesOnly,
            _ => Mode::Follow,
        });
        conditional.has_followed |= conditional.mode == Mode::Follow;
    }

    fn declare(&mut self, namespace: Namespace, name: &[u8], span: Span, kind: EntryKind) {
        self.found.declared.push(Declared { namespace, name: name.into(), span, kind });
    }

    fn at_top_level(&mut self, token: Token<'a>) {
        let item = &mut self.item;
        match token.kind {
            Kind::Semicolon => return self.semicolon(token),
            Kind::CloseBrace => return item.clear(),
            // The braces of `extern "C" {` hold ordinary items.
            Kind::OpenBrace if matches!(item.tokens[..], [.., Token { kind: Kind::Text, .. }]) => return item.clear(),
            Kind::OpenBrace => {
                item.contents = item.classify_braces(token);
                item.braces = 1;
            }
            Kind::OpenParen => item.parentheses += 1,
            Kind::CloseParen => item.parentheses = item.parentheses.saturating_sub(1),
            Kind::EQUALS if item.parentheses == 0 => item.has_initialiser = true,
            _ => {}
        }
        item.tokens.push(token);
    }

    #[inline]
    fn within_braces(&mut self, token: Token<'a>) {
        let item = &mut self.item;
        match token.kind {
            Kind::OpenBrace => item.braces += 1,
            Kind::CloseBrace => {
                let start = token.span.start;
                let by_layout =
                    start > self.trust_layout_from && matches!(self.bytes[start as usize - 1], b'\n' | b'\r');
                if item.braces == 1 || by_layout {
                    return self.close_braces(token);
                }
                item.braces -= 1;
            }
            _ => {}
        }
        match &mut item.contents {
            Contents::Members => item.tokens.push(token),
            Contents::Body(function, _) => function.body_tokens += 1,
            Contents::Initialiser | Contents::Stray => {}
        }
    }

    fn close_braces(&mut self, brace: Token<'a>) {
        self.item.braces = 0;
        match std::mem::take(&mut self.item.contents) {
            Contents::Members | Contents::Initialiser => {
                self.item.tokens.push(brace);
                self.item.last_braces_end = self.item.tokens.len();
            }
            Contents::Stray => self.item.clear(),
            Contents::Body(mut function, header) => {
                function.span.end = brace.span.end;
                let kind = EntryKind::Function(self.found.functions.len() as u32);
                self.declare(Namespace::Value, function.name.as_bytes(), header, kind);
                self.found.functions.push(function);
                self.item.clear();
            }
        }
    }

    fn semicolon(&mut self, token: Token<'a>) {
        let item = &mut self.item;
        match item.old_style {
            Some((header, start)) if header::declares_parameter(&item.tokens, header, start) => {}
            _ => {
                item.abandon_old_style();
                pair_brackets(&mut item.tokens);
                item.old_style = header::old_style(&item.tokens).map(|header| (header, 0));
            }
        }
        item.tokens.push(token);
        if let Some((_, start)) = &mut item.old_style {
            *start = item.tokens.len();
            return;
        }
        let span = item.tokens[0].span.join(token.span);
        strip_attributes(&mut item.tokens);
        let mut scope = Scope::new(None);
        Reader::new(&item.tokens, &mut scope).declare_all();
        let declared = scope.names().map(|(namespace, name)| Declared {
            namespace,
            name: name.into(),
            span,
            kind: EntryKind::Declaration,
        });
        self.found.declared.extend(declared);
        item.clear();
    }
}

impl Item<'_> {
    fn clear(&mut self) {
        let mut tokens = std::mem::take(&mut self.tokens);
        tokens.clear();
        *self = Self { tokens, ..Self::default() };
    }

    /// Whether all so far may be macros that need no semicolon, such as `BEGIN_DECLS` or `REGISTER(x)`.
    fn is_only_macro_uses(&self) -> bool {
        self.braces == 0
            && self.parentheses == 0
            && self.tokens[0].kind == Kind::Name
            && self.tokens.last().is_some_and(|last| last.is_capitals() || last.kind == Kind::CloseParen)
    }

    fn abandon_old_style(&mut self) {
        if let Some((_, start)) = self.old_style.take() {
            self.tokens.drain(..start);
            self.last_braces_end = self.last_braces_end.saturating_sub(start);
        }
    }

    fn classify_braces(&mut self, brace: Token) -> Contents {
        if self.has_initialiser {
            return Contents::Initialiser;
        }
        let first = self.tokens.first().unwrap_or(&brace).span;
        let (tokens, header) = match self.old_style {
            Some((header, start)) if start == self.tokens.len() => (&self.tokens[..], Some(header)),
            _ => {
                let start = self.old_style.map_or(0, |(_, start)| start).max(self.last_braces_end);
                let tokens = &mut self.tokens[start..];
                if self.parentheses > 0
                    && !brace.starts_line
                    && tokens.last().is_none_or(|last| last.kind != Kind::CloseParen)
                {
                    return Contents::Initialiser;
                }
                pair_brackets(tokens);
                if header::opens_members(tokens) {
                    return Contents::Members;
                }
                (&*tokens, header::function(tokens))
            }
        };
        let Some(header) = header else { return Contents::Stray };
        // With no type of its own, it returns the struct that has just been defined.
        let has_type = tokens[..header.name].iter().any(|token| token.kind != Kind::STAR);
        let start = if has_type || self.old_style.is_some() { tokens[header.start].span } else { first };
        let function = FunctionEntry {
            name: tokens[header.name].name(),
            span: start,
            name_at: tokens[header.name].span.start,
            parameters_at: tokens[header.parameters].span.start,
            body_at: brace.span.start,
            body_tokens: 0,
            is_static: tokens.seek(header.start..header.name, |kind| kind == Kind::Static) < header.name,
            as_helper: OnceLock::new(),
        };
        Contents::Body(function, start.join(tokens[header.end - 1].span))
    }
}
