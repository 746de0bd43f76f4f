//! The second part of a declaration: each name, and how its type derives from the base.

use std::ops::Range;

use plansight_model::types::Type;
use plansight_text::literal::{self, Number};
use plansight_text::{Kind, Token, Tokens};

use super::{Class, DEEPEST, Reader, Specifiers, Symbol, typing};

pub struct Declarator<'a> {
    pub name: Option<Token<'a>>,
    pub ty: Type,
    /// Empty if there is none.
    pub initialiser: Range<usize>,
    /// Whether nothing but attributes was left unread.
    pub is_sound: bool,
}

impl<'a> Reader<'_, 'a> {
    /// Reads a declaration, and binds all that it declares.
    pub fn declare_all(&mut self) {
        let specifiers = self.specifiers();
        while let Some(declarator) = self.next_declarator(&specifiers) {
            if let Some(name) = declarator.name {
                let symbol = self.symbol(&specifiers, &declarator);
                self.scope.bind(name.text, symbol);
            }
        }
    }

    pub fn next_declarator(&mut self, specifiers: &Specifiers) -> Option<Declarator<'a>> {
        if matches!(self.peek(), Kind::Semicolon | Kind::End) {
            return None;
        }
        let (name, mut ty) = self.declarator(specifiers.ty.clone());
        let end = self.tokens.item_end(self.at..self.tokens.len());
        // A narrow bit-field computes as an `int`.
        if self.peek() == Kind::Colon && ty.size() >= Some(4) && self.part(self.at + 1..end).integer() < Some(32) {
            ty = Type::INT;
        }
        let equals = self.tokens.seek(self.at..end, |kind| kind == Kind::EQUALS);
        let is_stray = |kind| !matches!(kind, Kind::Name | Kind::Asm | Kind::OpenParen);
        let is_sound = self.tokens.seek(self.at..equals, is_stray) == equals && equals + 1 != end;
        self.at = end;
        self.eat(Kind::Comma);
        Some(Declarator { name, ty, initialiser: (equals + 1).min(end)..end, is_sound })
    }

    /// What a declarator makes its name mean.
    pub fn symbol(&mut self, specifiers: &Specifiers, declarator: &Declarator) -> Symbol {
        let Declarator { ty, initialiser, .. } = declarator;
        let ty = match ty {
            Type::Array(element, None) => Type::Array(element.clone(), self.count(element, initialiser.clone())),
            _ if specifiers.is_inferred && !initialiser.is_empty() => {
                typing::decayed(&self.part(initialiser.clone()).type_of())
            }
            _ => ty.clone(),
        };
        let is_fixed = specifiers.class == Class::Constexpr || specifiers.is_constant && ty.is_integer();
        let value = match &self.tokens[initialiser.clone()] {
            [_, ..] if !is_fixed => None,
            [] => None,
            [only] if ty.is_float() => {
                literal::number(only).map(|(number, _)| number).filter(|number| matches!(number, Number::Float(_)))
            }
            _ if ty.is_float() => None,
            _ => self.part(initialiser.clone()).integer().map(|value| Number::Int(typing::wrap(value, &ty))),
        };
        match specifiers.class {
            Class::Typedef => Symbol::Type(ty),
            Class::Constexpr if value.is_some() => Symbol::Constant(ty, value),
            _ => Symbol::Object { ty, value, id: None },
        }
    }

    /// A type as it is written in a cast.
    pub fn type_name(&mut self) -> Type {
        // With no declarator to name, a name that is left over is the type's.
        let specifiers = self.specifiers();
        let base = if self.eat(Kind::Name) { Type::Unknown } else { specifiers.ty };
        self.declarator(base).1
    }

    /// The length that an initialiser gives an array, where its items can simply be counted.
    fn count(&self, element: &Type, initialiser: Range<usize>) -> Option<u32> {
        let tokens = self.tokens;
        let is_list = !initialiser.is_empty() && tokens.kind(initialiser.start) == Kind::OpenBrace;
        let items = if is_list { tokens.inside(initialiser.start) } else { initialiser };
        if items.is_empty() {
            return None;
        }
        if element.is_integer()
            && let Some((_, Type::Array(_, length))) = literal::string(&tokens[items.clone()])
        {
            return length;
        }
        let is_one_element = |item: &Range<usize>| match tokens.kind(item.start) {
            Kind::OpenBracket | Kind::Junk => false,
            Kind::OpenBrace => true,
            Kind::Text if element.element().is_some_and(Type::is_integer) => true,
            _ => !matches!(element, Type::Array(..) | Type::Record(_)),
        };
        tokens.items(items).try_fold(0, |count, item| (is_list && is_one_element(&item)).then_some(count + 1))
    }

    pub(super) fn declarator(&mut self, mut ty: Type) -> (Option<Token<'a>>, Type) {
        let mut stars = 0;
        loop {
            match self.peek() {
                Kind::STAR => {
                    stars += 1;
                    ty = if stars < DEEPEST { ty.pointer_to() } else { Type::Unknown };
                }
                Kind::Name if self.is_decoration(true) => {
                    self.skip_macro();
                    continue;
                }
                kind if kind.is_qualifier() => {}
                _ => break,
            }
            self.at += 1;
        }
        let is_nested = self.peek() == Kind::OpenParen
            && match self.tokens.kind(self.at + 1) {
                Kind::STAR | Kind::OpenParen | Kind::Qualifier => true,
                Kind::Name => self.scope.type_named(&self.tokens[self.at + 1]).is_none(),
                _ => false,
            };
        if is_nested {
            let inside = self.tokens.inside(self.at);
            self.skip();
            let ty = self.suffixes(ty);
            return self.part(inside).declarator(ty);
        }
        let name = self.eat(Kind::Name).then(|| self.tokens[self.at - 1]);
        // `name P((parameters))`, from the days when prototypes were optional.
        if self.peek() == Kind::Name && (1..=2).all(|ahead| self.tokens.kind(self.at + ahead) == Kind::OpenParen) {
            self.at += 1;
        }
        (name, self.suffixes(ty))
    }

    /// Array and function suffixes, of which the last binds to the base first.
    fn suffixes(&mut self, base: Type) -> Type {
        let mut lengths = Vec::new();
        while self.peek() == Kind::OpenBracket && lengths.len() < DEEPEST {
            lengths.push(self.enter().integer().and_then(|length| u32::try_from(length).ok()));
        }
        if lengths.is_empty() && self.peek() == Kind::OpenParen {
            self.skip();
            return Type::Function(base.into());
        }
        lengths.into_iter().rfold(base, |element, length| Type::Array(element.into(), length))
    }
}
