//! Expressions without parts: names, literals and sizes.

use std::ops::Range;

use plansight_model::syntax::{ExprKind, Storage, VarId, Variable};
use plansight_model::types::Type;
use plansight_text::literal::{self, Number};
use plansight_text::{Kind, Tokens};

use super::{Converter, NodeId};
use crate::declare::{Reader, Symbol};
use crate::outline::Role;

/// A name from outside the function.
pub(super) struct Outer {
    symbol: Option<Symbol>,
    /// Made when it is first used as a variable.
    id: Option<VarId>,
}

impl Converter<'_> {
    pub(super) fn operand(&mut self, node: NodeId) -> Option<(ExprKind, Type)> {
        let range = self.token_range(node);
        let unknown = |ty| Some((ExprKind::Opaque(Vec::new()), ty));
        match self.pieces[self.nodes[node].first].role {
            Role::Plain => {}
            Role::Type => return unknown(self.reader(range).type_name()),
            Role::Opaque => return Some((ExprKind::Opaque(self.variables_in(range)), Type::Unknown)),
            Role::Unreadable => return None,
        }
        let tokens = &self.tokens[range.clone()];
        match (tokens.kind(0), tokens.kind(1)) {
            (Kind::Name, Kind::End) => Some(self.name(range.start)),
            // A number of a kind that is not known, such as an imaginary one, is still sound C.
            (Kind::Number | Kind::Char, _) => {
                literal::number(&tokens[0]).map(|(number, ty)| (constant(number), ty)).or(unknown(Type::Unknown))
            }
            (Kind::Sizeof, _) => {
                Some((ExprKind::SizeOf(self.reader(range.start + 2..range.end - 1).type_name()), Type::SIZE))
            }
            // `alignof` and `offsetof`.
            (Kind::Alignof | Kind::Name, Kind::OpenParen) if tokens.after(1) == tokens.len() => unknown(Type::SIZE),
            _ => match literal::string(tokens) {
                Some((Some(bytes), ty)) => Some((ExprKind::Text(bytes.into()), ty)),
                Some((None, wide)) => unknown(wide),
                None => unknown(Type::Array(Type::CHAR.into(), None)),
            },
        }
    }

    fn name(&mut self, at: usize) -> (ExprKind, Type) {
        let token = &self.tokens[at];
        let symbol = match self.scope.local(token) {
            Some(&Symbol::Object { ref ty, id: Some(id), .. }) => return (ExprKind::Var(id), ty.clone()),
            Some(symbol) => Some(symbol.clone()),
            None => self.outer(at).symbol.clone(),
        };
        let ty = match symbol {
            Some(Symbol::Constant(ty, Some(value))) => return (constant(value), ty),
            Some(Symbol::Object { ty, value: Some(value), .. }) if self.folds_constants => {
                return (constant(value), ty);
            }
            Some(Symbol::Object { ty: ty @ Type::Function(_), .. }) => return (ExprKind::Function(token.name()), ty),
            Some(Symbol::Constant(ty, _) | Symbol::Object { ty, .. }) => ty,
            _ if self.tokens.kind(at + 1) == Kind::OpenParen => {
                return (ExprKind::Function(token.name()), Type::Function(Type::Unknown.into()));
            }
            _ => Type::Unknown,
        };
        let id = self.outer(at).id.unwrap_or_else(|| {
            let scope = self.function.span;
            self.function.variables.push(Variable {
                name: token.name(),
                ty: ty.clone(),
                storage: Storage::Global,
                scope,
            })
        });
        self.outer(at).id = Some(id);
        (ExprKind::Var(id), ty)
    }

    fn outer(&mut self, at: usize) -> &mut Outer {
        let (tokens, view, scope) = (self.tokens, self.view, &mut self.scope);
        self.outer_names.entry(tokens[at].text).or_insert_with(|| {
            let declared = scope.value(&tokens[at]);
            let is_macro = scope.is_unexpanded() && view.is_macro(&tokens[at]);
            let mut reader = Reader::new(&tokens[at..=at], scope);
            // A macro that was left as it stands reads as a global of its expansion's type. Only one that redefines
            // a standard constant stays a constant.
            let symbol = match declared {
                _ if !is_macro => declared,
                _ if tokens.kind(at + 1) == Kind::OpenParen => None,
                Some(Symbol::Constant(..)) => {
                    Some(Symbol::Constant(reader.type_of(), reader.integer().map(Number::Int)))
                }
                _ => Some(Symbol::Object { ty: reader.type_of(), value: None, id: None }),
            };
            Outer { symbol, id: None }
        })
    }

    /// The declared variables that some tokens name, each once.
    pub(super) fn variables_in(&mut self, range: Range<usize>) -> Vec<VarId> {
        let mut variables = Vec::new();
        for at in range {
            let token = &self.tokens[at];
            let is_member = matches!(self.tokens.kind(at.wrapping_sub(1)), Kind::Dot | Kind::Arrow);
            if token.kind == Kind::Name
                && !is_member
                && matches!(self.scope.value(token), Some(Symbol::Object { .. }))
                && let (ExprKind::Var(id), _) = self.name(at)
            {
                variables.push(id);
            }
        }
        variables.sort_unstable();
        variables.dedup();
        variables
    }
}

fn constant(number: Number) -> ExprKind {
    match number {
        Number::Int(value) => ExprKind::Int(value),
        Number::Float(value) => ExprKind::Float(value),
    }
}
