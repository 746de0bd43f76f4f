//! The first part of a declaration: its storage class and base type.

use std::sync::Arc;

use plansight_model::Name;
use plansight_model::types::Type;
use plansight_text::literal::Number;
use plansight_text::{Kind, Token, Tokens};

use super::{Reader, Record, Symbol};

#[derive(Default)]
pub struct Specifiers {
    pub ty: Type,
    pub class: Class,
    /// `const` and not `volatile`.
    pub is_constant: bool,
    /// `auto` with no type: the initialiser gives it.
    pub is_inferred: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Class {
    #[default]
    Plain,
    Typedef,
    Static,
    Extern,
    Constexpr,
}

impl Reader<'_, '_> {
    /// Names that are not known may be types or macros for attributes; their neighbours tell which.
    pub fn specifiers(&mut self) -> Specifiers {
        let mut found = Specifiers::default();
        let mut base = None;
        let (mut has_unknown_name, mut is_volatile, mut is_complex) = (false, false, false);
        let (mut bits, mut signed) = (None, None);
        while let Some(token) = self.tokens.get(self.at) {
            // `complex` is a macro of the system's beside a floating type, and often a project's own type elsewhere.
            let is_float = |at: usize| matches!(self.tokens.kind(at), Kind::Float | Kind::Double | Kind::Long);
            is_complex |= token.text == b"complex" && (is_float(self.at.wrapping_sub(1)) || is_float(self.at + 1));
            match token.kind {
                Kind::Name if base.is_some() || bits.is_some() || signed.is_some() => {
                    if !self.is_decoration(true) {
                        break;
                    }
                    self.skip_macro();
                    continue;
                }
                Kind::Name => {
                    let has_arguments = self.tokens.kind(self.at + 1) == Kind::OpenParen;
                    if has_unknown_name && !self.is_decoration(false) && !self.precedes_nested_declarator() {
                        break;
                    }
                    base = self.scope.type_named(token);
                    if base.is_none() {
                        let after = if has_arguments { self.tokens.after(self.at + 1) } else { self.at + 1 };
                        let next = self.tokens.kind(after);
                        let is_type = matches!(next, Kind::Name | Kind::STAR) || next.is_specifier();
                        if !is_type && !self.precedes_nested_declarator() {
                            break;
                        }
                        has_unknown_name = true;
                        self.at = if is_type { after } else { self.at + 1 };
                        continue;
                    }
                }
                Kind::Struct | Kind::Union | Kind::Enum => {
                    base = Some(self.tagged(found.class == Class::Typedef));
                    continue;
                }
                Kind::Typeof | Kind::Atomic if self.tokens.kind(self.at + 1) == Kind::OpenParen => {
                    self.at += 1;
                    base = Some(self.enter().type_of());
                    continue;
                }
                Kind::Void => base = Some(Type::Void),
                Kind::Bool => base = Some(Type::Bool),
                Kind::Int => base = Some(Type::INT),
                Kind::Float => base = Some(Type::Float { bits: 32 }),
                Kind::Double => base = Some(Type::DOUBLE),
                Kind::CharType => bits = Some(8),
                Kind::Short => bits = Some(16),
                Kind::Long => bits = Some(64),
                Kind::Int128 => bits = Some(128),
                Kind::Signed => signed = Some(true),
                Kind::Unsigned => signed = Some(false),
                Kind::Complex => is_complex = true,
                Kind::Typedef => found.class = Class::Typedef,
                Kind::Static if found.class == Class::Plain => found.class = Class::Static,
                Kind::Extern => found.class = Class::Extern,
                Kind::Constexpr => found.class = Class::Constexpr,
                Kind::Auto => found.is_inferred = true,
                Kind::Const => found.is_constant = true,
                Kind::Volatile => is_volatile = true,
                // The string of `extern "C"`.
                Kind::Text if found.class == Class::Extern => {}
                Kind::Static | Kind::Atomic | Kind::Qualifier => {}
                _ => break,
            }
            self.at += 1;
        }
        found.is_constant &= !is_volatile;
        found.is_inferred &= base.is_none() && bits.is_none() && signed.is_none() && !has_unknown_name;
        found.ty = match (base, bits, signed) {
            _ if is_complex => Type::Unknown,
            (Some(Type::DOUBLE), Some(64), _) => Type::Float { bits: 128 },
            (Some(base), None, None) => base,
            (None, None, None) if has_unknown_name => Type::Unknown,
            _ => Type::Int { bits: bits.unwrap_or(32), signed: signed.unwrap_or(true) },
        };
        found
    }

    /// Whether the name here is followed by `(*`, as a type is in `T (*f)(int)`.
    fn precedes_nested_declarator(&self) -> bool {
        self.tokens.kind(self.at + 1) == Kind::OpenParen && self.tokens.kind(self.at + 2) == Kind::STAR
    }

    /// Whether the name here stands before the declarator (`int WINAPI f()`) rather than being it (`int x UNUSED`).
    pub(super) fn is_decoration(&self, after_type: bool) -> bool {
        let looks_like_macro = |token: &Token| token.is_capitals() || after_type && token.text.starts_with(b"__");
        let has_arguments = |at: usize| self.tokens.kind(at + 1) == Kind::OpenParen;
        let this = &self.tokens[self.at];
        let after = if has_arguments(self.at) { self.tokens.after(self.at + 1) } else { self.at + 1 };
        match self.tokens.get(after) {
            Some(next) if next.kind == Kind::Name && has_arguments(self.at) => {
                this.is_capitals() && !looks_like_macro(next)
            }
            Some(next) if next.kind == Kind::Name => {
                let next_is_function = has_arguments(after) && !next.is_capitals();
                looks_like_macro(this) || !looks_like_macro(next) || next_is_function || this.text.ends_with(b"_t")
            }
            Some(next) => next.kind == Kind::STAR || next.kind.is_specifier(),
            None => false,
        }
    }

    pub(super) fn skip_macro(&mut self) {
        self.at += 1;
        if self.peek() == Kind::OpenParen {
            self.skip();
        }
    }

    /// A struct, union or enum, whose members or enumerators are declared if they are here.
    fn tagged(&mut self, in_typedef: bool) -> Type {
        let keyword = self.peek();
        self.at += 1;
        if self.peek() == Kind::Name
            && self.tokens.kind(self.at + 1) == Kind::Name
            && self.tokens.kind(self.at + 2) == Kind::OpenBrace
        {
            self.at += 1;
        }
        let tag = self.eat(Kind::Name).then(|| self.tokens[self.at - 1].name());
        if keyword == Kind::Enum {
            return self.enumeration();
        }
        if self.peek() != Kind::OpenBrace {
            return tag.map_or(Type::Unknown, |tag| Type::Record(Arc::new(tag)));
        }
        let after = self.tokens.after(self.at);
        let name = tag.unwrap_or_else(|| match (self.tokens.kind(after), self.tokens.kind(after + 1)) {
            (Kind::Name, Kind::Semicolon | Kind::Comma) if in_typedef => self.tokens[after].name(),
            _ => Record::made_up_name(&self.tokens[self.at - 1..after]),
        });
        let record = self.enter().members(keyword == Kind::Union);
        self.scope.define_record(name.clone(), record);
        Type::Record(Arc::new(name))
    }

    fn members(&mut self, is_union: bool) -> Record {
        let mut record = Record { is_union, ..Record::default() };
        while let Some(first) = self.tokens.get(self.at) {
            let end = self.tokens.seek(self.at..self.tokens.len(), |kind| kind == Kind::Semicolon);
            let range = std::mem::replace(&mut self.at, end + 1)..end;
            let mut member = self.part(range);
            // An index wants only the tags and enumerators that are declared within.
            if member.scope.outside(first).is_none() && member.tokens.iter().all(|token| token.kind != Kind::OpenBrace)
            {
                continue;
            }
            let specifiers = member.specifiers();
            if member.peek() == Kind::End
                && let Some(inner) = member.scope.record(&specifiers.ty, first)
            {
                let position = record.members.len();
                record
                    .by_name
                    .extend(inner.by_name.iter().map(|(name, (_, ty))| (name.clone(), (position, ty.clone()))));
                record.members.push((Name::default(), specifiers.ty.clone()));
            }
            while let Some(declarator) = member.next_declarator(&specifiers) {
                if let Some(name) = declarator.name.map(|token| token.name()) {
                    record.by_name.insert(name.clone(), (record.members.len(), declarator.ty.clone()));
                    record.members.push((name, declarator.ty));
                }
            }
        }
        record
    }

    fn enumeration(&mut self) -> Type {
        let mut ty = Type::INT;
        if self.peek() == Kind::Colon {
            let brace =
                self.tokens.seek(self.at..self.tokens.len(), |kind| matches!(kind, Kind::OpenBrace | Kind::Semicolon));
            if self.tokens.kind(brace) == Kind::OpenBrace {
                ty = self.part(self.at + 1..brace).type_name();
                self.at = brace;
            }
        }
        if self.peek() == Kind::OpenBrace {
            let (tokens, mut next) = (self.tokens, Some(0));
            for item in tokens.items(tokens.inside(self.at)) {
                let equals = tokens.seek(item.clone(), |kind| kind == Kind::EQUALS);
                let value = if equals < item.end { self.part(equals + 1..item.end).integer() } else { next };
                // A macro that is not known, or an include, may stand for any number of enumerators.
                let is_enumerator =
                    tokens.kind(item.start) == Kind::Name && tokens.kind(item.start + 1) != Kind::OpenParen;
                next = value.filter(|_| is_enumerator).and_then(|value| value.checked_add(1));
                if is_enumerator {
                    let ty = match value {
                        Some(value) if ty == Type::INT && i32::try_from(value).is_err() => {
                            if u32::try_from(value).is_ok() {
                                Type::Int { bits: 32, signed: false }
                            } else {
                                Type::LONG
                            }
                        }
                        _ => ty.clone(),
                    };
                    self.scope.bind(tokens[item.start].text, Symbol::Constant(ty, value.map(Number::Int)));
                }
            }
            self.skip();
        }
        ty
    }
}
