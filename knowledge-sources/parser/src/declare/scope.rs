//! The names that are declared at a point: those of nested blocks, and beyond them those in the file's view.

use std::sync::Arc;

use bumpalo::Bump;
use plansight_model::Name;
use plansight_model::syntax::VarId;
use plansight_model::types::Type;
use plansight_text::Token;
use plansight_text::literal::Number;
use rustc_hash::FxHashMap;

use crate::index::{FileId, Namespace};
use crate::preprocess::{Place, View};

#[derive(Clone)]
pub enum Symbol {
    Type(Type),
    /// An enumerator or a `constexpr`, with its value where that is known.
    Constant(Type, Option<Number>),
    /// A variable or function. A `const` one may have a known value, and one of the function's own has an id.
    Object {
        ty: Type,
        value: Option<Number>,
        id: Option<VarId>,
    },
}

/// A struct or union.
#[derive(Default)]
pub struct Record {
    pub is_union: bool,
    /// In order. An anonymous struct or union has an empty name.
    pub members: Vec<(Name, Type)>,
    /// Each member's position and type. The members of an anonymous member have its position.
    pub by_name: FxHashMap<Name, (usize, Type)>,
}

impl Record {
    /// A name for a record that has none. Records with the same text share it.
    pub fn made_up_name(members: &[Token]) -> Name {
        use std::hash::{Hash, Hasher};
        let mut hasher = rustc_hash::FxHasher::default();
        members.iter().for_each(|token| token.text.hash(&mut hasher));
        format!("#{:x}", hasher.finish()).into()
    }

    pub fn is_made_up(name: &str) -> bool {
        name.starts_with('#')
    }
}

pub struct Scope<'a> {
    /// With the file that the tokens are from. While a project is being indexed there is none.
    view: Option<(&'a View<'a>, FileId)>,
    /// Given where the tokens' macros were left as they stand. Constant expressions expand them into it.
    pub(super) arena: Option<&'a Bump>,
    /// Oldest first.
    bindings: Vec<Binding<'a>>,
    innermost: FxHashMap<&'a [u8], usize>,
    records: FxHashMap<Name, Arc<Record>>,
    /// Each record that has been defined, oldest first, with the one that it hides.
    hidden_records: Vec<(Name, Option<Arc<Record>>)>,
}

/// How much had been declared when a block began.
pub struct Block {
    bindings: usize,
    records: usize,
}

struct Binding<'a> {
    name: &'a [u8],
    symbol: Symbol,
    hides: Option<usize>,
}

/// What a declaration has declared, free of its tokens.
type Parts = (FxHashMap<Box<[u8]>, Symbol>, FxHashMap<Name, Arc<Record>>);

impl<'a> Scope<'a> {
    pub fn new(view: Option<(&'a View<'a>, FileId)>) -> Self {
        Self {
            view,
            arena: None,
            bindings: Vec::new(),
            innermost: FxHashMap::default(),
            records: FxHashMap::default(),
            hidden_records: Vec::new(),
        }
    }

    /// For tokens whose macros have not been expanded.
    pub fn unexpanded(self, arena: &'a Bump) -> Self {
        Self { arena: Some(arena), ..self }
    }

    pub fn is_unexpanded(&self) -> bool {
        self.arena.is_some()
    }

    pub fn bind(&mut self, name: &'a [u8], symbol: Symbol) {
        let hides = self.innermost.insert(name, self.bindings.len());
        self.bindings.push(Binding { name, symbol, hides });
    }

    pub fn define_record(&mut self, name: Name, record: Record) {
        let hidden = self.records.insert(name.clone(), Arc::new(record));
        self.hidden_records.push((name, hidden));
    }

    /// Starts a block. Hand the result to [`Self::leave`] at its end.
    pub fn enter(&self) -> Block {
        Block { bindings: self.bindings.len(), records: self.hidden_records.len() }
    }

    pub fn leave(&mut self, block: Block) {
        for (name, hidden) in self.hidden_records.drain(block.records..).rev() {
            match hidden {
                Some(hidden) => self.records.insert(name, hidden),
                None => self.records.remove(&name),
            };
        }
        for Binding { name, hides, .. } in self.bindings.drain(block.bindings..).rev() {
            match hides {
                Some(hidden) => self.innermost.insert(name, hidden),
                None => self.innermost.remove(name),
            };
        }
    }

    /// What a name means within the function or declaration.
    pub fn local(&self, name: &Token) -> Option<&Symbol> {
        self.innermost.get(name.text).map(|&at| &self.bindings[at].symbol)
    }

    pub fn type_named(&self, name: &Token) -> Option<Type> {
        match self.local(name) {
            Some(Symbol::Type(ty)) => Some(ty.clone()),
            Some(_) => None,
            None => self.outside(name).and_then(|(view, place)| view.type_named(name.text, place)),
        }
    }

    pub fn value(&self, name: &Token) -> Option<Symbol> {
        match self.local(name) {
            Some(Symbol::Type(_)) => None,
            Some(symbol) => Some(symbol.clone()),
            None => self.outside(name).and_then(|(view, place)| view.value(name.text, place)),
        }
    }

    /// The members of a type, as seen from a token.
    pub fn record(&self, ty: &Type, near: &Token) -> Option<Arc<Record>> {
        let Type::Record(name) = ty else { return None };
        self.records
            .get(&**name)
            .cloned()
            .or_else(|| self.outside(near).and_then(|(view, place)| view.record(name, place)))
    }

    /// The type of `base.field`, or of `base->field`.
    pub fn member(&self, base: &Type, field: &Token) -> Type {
        let record = self.record(base.element().unwrap_or(base), field);
        let ty = record.and_then(|record| Some(record.by_name.get(str::from_utf8(field.text).ok()?)?.1.clone()));
        ty.unwrap_or_default()
    }

    pub(super) fn outside(&self, token: &Token) -> Option<(&'a View<'a>, Place)> {
        self.view.map(|(view, file)| (view, Place { file, offset: token.span.start }))
    }

    /// The names that have been declared.
    pub fn names(&self) -> impl Iterator<Item = (Namespace, &[u8])> {
        let symbols = self.bindings.iter().map(|binding| match binding.symbol {
            Symbol::Type(_) => (Namespace::Type, binding.name),
            _ => (Namespace::Value, binding.name),
        });
        let tags = self.records.keys().filter(|name| !Record::is_made_up(name));
        symbols.chain(tags.map(|name| (Namespace::Tag, name.as_bytes())))
    }

    pub fn into_parts(self) -> Parts {
        (self.bindings.into_iter().map(|binding| (binding.name.into(), binding.symbol)).collect(), self.records)
    }
}
