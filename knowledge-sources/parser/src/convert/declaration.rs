//! Parameters and local declarations.

use plansight_model::source::Span;
use plansight_model::syntax::{StmtKind, Storage, VarId, Variable};
use plansight_model::types::Type;
use plansight_text::literal::Number;
use plansight_text::{Kind, Token, Tokens};

use super::{Converter, NodeId};
use crate::declare::{Class, Declarator, Reader, Symbol, typing};

impl<'a> Converter<'a> {
    /// Reads the return type and the parameters from the tokens before `body`.
    pub(super) fn header(&mut self, parameters_at: u32, body: usize) {
        let tokens = &self.tokens[..body];
        let is_list = |token: &Token| token.kind == Kind::OpenParen && token.span.end == parameters_at + 1;
        let Some(open) = tokens.iter().position(is_list) else { return };
        // The declarator may go on after the parameters, but not into K&R declarations of them.
        let is_declaration = |kind: Kind| kind == Kind::Name || kind.is_specifier();
        let declarations = tokens.seek(tokens.after(open)..body, is_declaration);
        let mut reader = self.reader(0..declarations);
        let specifiers = reader.specifiers();
        if let Some(Declarator { ty: Type::Function(returns), .. }) = reader.next_declarator(&specifiers) {
            self.function.returns = (*returns).clone();
        }
        for parameter in tokens.items(tokens.inside(open)) {
            let mut reader = self.reader(parameter.clone());
            let specifiers = reader.specifiers();
            let declarator = reader.next_declarator(&specifiers);
            let (name, ty) = declarator.map_or((None, specifiers.ty), |found| (found.name, found.ty));
            let first = tokens[parameter.start];
            if ty != Type::Void && first.kind != Kind::Ellipsis {
                let name = name.unwrap_or(Token::new(Kind::Name, b"", first.span));
                let id = self.declare(&name, typing::decayed(&ty), Storage::Parameter, None);
                self.function.parameters.push(id);
            }
        }
        let mut at = declarations;
        while let end = tokens.seek(at..body, |kind| kind == Kind::Semicolon)
            && end < body
        {
            let mut reader = Reader::new(&tokens[at..end], &mut self.scope);
            let specifiers = reader.specifiers();
            while let Some(Declarator { name: Some(name), ty, .. }) = reader.next_declarator(&specifiers) {
                if let Some(&Symbol::Object { id: Some(id), .. }) = reader.scope.local(&name) {
                    let ty = typing::decayed(&ty);
                    self.function.variables[id].ty = ty.clone();
                    reader.scope.bind(name.text, Symbol::Object { ty, value: None, id: Some(id) });
                }
            }
            at = end + 1;
        }
    }

    fn declare(&mut self, name: &Token<'a>, ty: Type, storage: Storage, value: Option<Number>) -> VarId {
        let scope = Span { start: name.span.start, end: self.block_end.max(name.span.end) };
        let id = self.function.variables.push(Variable { name: name.name(), ty: ty.clone(), storage, scope });
        self.scope.bind(name.text, Symbol::Object { ty, value, id: Some(id) });
        id
    }

    pub(super) fn declaration(&mut self, node: NodeId) -> StmtKind {
        let range = self.token_range(node);
        let mut children = self.children(node).collect::<Vec<_>>().into_iter();
        let mut reader = self.reader(range.clone());
        let specifiers = reader.specifiers();
        let mut at = reader.position();
        let mut declared = Vec::new();
        loop {
            let mut reader = self.reader(range.clone()).starting_at(at);
            let Some(declarator) = reader.next_declarator(&specifiers) else { return StmtKind::Declare(declared) };
            let symbol = reader.symbol(&specifiers, &declarator);
            at = reader.position();
            let Some(name) = declarator.name.filter(|_| declarator.is_sound) else {
                return StmtKind::Opaque(self.skip(node));
            };
            let (ty, value) = match symbol {
                Symbol::Object { ty, .. } if specifiers.class == Class::Extern || matches!(ty, Type::Function(_)) => {
                    self.scope.bind(name.text, Symbol::Object { ty, value: None, id: None });
                    continue;
                }
                Symbol::Object { ty, value, .. } => (ty, value),
                other => {
                    self.scope.bind(name.text, other);
                    continue;
                }
            };
            let storage = if specifiers.class == Class::Static { Storage::Static } else { Storage::Local };
            let id = self.declare(&name, ty.clone(), storage, value);
            let start = range.start + declarator.initialiser.start;
            let initialiser = (!declarator.initialiser.is_empty())
                .then(|| children.find(|&child| self.token_range(child).start == start))
                .flatten()
                .map(|child| self.initialiser(child, &ty));
            let completed = match (&ty, initialiser.map(|value| self.type_of(value))) {
                (Type::Array(element, None), Some(&Type::Array(_, length))) => {
                    Some(Type::Array(element.clone(), length))
                }
                (_, Some(given)) if specifiers.is_inferred => Some(typing::decayed(given)),
                _ => None,
            };
            if let Some(ty) = completed {
                self.function.variables[id].ty = ty.clone();
                self.scope.bind(name.text, Symbol::Object { ty, value, id: Some(id) });
            }
            declared.push((id, initialiser));
        }
    }
}
