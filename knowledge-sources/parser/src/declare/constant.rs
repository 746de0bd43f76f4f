//! Expressions within declarations and `#if`: their types, and their values where they are integer constants.

use plansight_model::operator::{BinaryOp, UnaryOp};
use plansight_model::types::Type;
use plansight_text::literal::{self, Number};
use plansight_text::{Kind, pair_brackets};

use super::{DEEPEST, Reader, Symbol, typing};
use crate::preprocess::Expansion;

#[derive(Default)]
struct Value {
    ty: Type,
    integer: Option<i64>,
}

impl Value {
    fn new(ty: Type, integer: Option<i64>) -> Self {
        Self {
            integer: integer.filter(|_| ty != Type::Unknown && !ty.is_float()).map(|value| typing::wrap(value, &ty)),
            ty,
        }
    }

    fn of_number(ty: Type, number: Option<Number>) -> Self {
        Self::new(ty, if let Some(Number::Int(value)) = number { Some(value) } else { None })
    }
}

impl Reader<'_, '_> {
    /// The value of all the tokens.
    pub fn integer(&mut self) -> Option<i64> {
        self.with_macros_expanded(|reader| reader.whole().integer)
    }

    /// Whether the condition of an `#if` holds.
    pub fn condition(&mut self) -> bool {
        self.in_directive = true;
        self.integer().is_some_and(|value| value != 0)
    }

    /// The type that all the tokens name, or that they have as an expression.
    pub fn type_of(&mut self) -> Type {
        self.with_macros_expanded(|reader| if reader.starts_type(0) { reader.type_name() } else { reader.whole().ty })
    }

    fn with_macros_expanded<T>(&mut self, read: impl FnOnce(&mut Reader) -> T) -> T {
        let outside = self.tokens.first().and_then(|first| self.scope.outside(first)).zip(self.scope.arena);
        let expanded =
            outside.and_then(|((view, place), arena)| view.expand(self.tokens, place.file, Expansion::All, arena));
        let Some(mut tokens) = expanded else { return read(self) };
        pair_brackets(&mut tokens);
        let arena = self.scope.arena.take();
        let result = read(&mut Reader { depth: self.depth, ..Reader::new(&tokens, self.scope) });
        self.scope.arena = arena;
        result
    }

    fn starts_type(&self, at: usize) -> bool {
        self.tokens.get(at).is_some_and(|token| {
            !self.in_directive
                && (token.kind.is_specifier() || token.kind == Kind::Name && self.scope.type_named(token).is_some())
        })
    }

    fn whole(&mut self) -> Value {
        let value = self.conditional();
        if self.at == self.tokens.len() { value } else { Value::default() }
    }

    fn conditional(&mut self) -> Value {
        let condition = self.binary(0);
        if !self.eat(Kind::Question) {
            return condition;
        }
        let then = self.nested(Self::conditional);
        self.eat(Kind::Colon);
        let otherwise = self.nested(Self::conditional);
        let integer = condition.integer.and_then(|holds| if holds != 0 { then.integer } else { otherwise.integer });
        Value::new(typing::select(&then.ty, &otherwise.ty), integer)
    }

    fn nested(&mut self, read: fn(&mut Self) -> Value) -> Value {
        if self.depth >= DEEPEST {
            self.at = self.tokens.len() + 1;
            return Value::default();
        }
        self.depth += 1;
        let value = read(self);
        self.depth -= 1;
        value
    }

    fn binary(&mut self, weakest: u8) -> Value {
        let mut left = self.unary();
        while let Kind::Operator(op) = self.peek()
            && op.precedence() >= weakest
        {
            self.at += 1;
            let right = self.binary(op.precedence() + 1);
            left = Value::new(typing::binary(op, &left.ty, &right.ty), fold(op, &left, &right));
        }
        left
    }

    fn unary(&mut self) -> Value {
        let kind = self.peek();
        let is_prefix = matches!(kind, Kind::Operator(_) | Kind::Not | Kind::Tilde | Kind::Sizeof);
        self.at += usize::from(is_prefix);
        let named =
            (self.peek() == Kind::OpenParen && (!is_prefix || kind == Kind::Sizeof) && self.starts_type(self.at + 1))
                .then(|| self.enter().type_name());
        let size_of = |ty: Type| Value::new(Type::SIZE, ty.size().map(|size| size as i64));
        let Value { ty, integer } = match named {
            Some(ty) if kind == Kind::Sizeof => return size_of(ty),
            Some(ty) => return Value::new(ty, self.nested(Self::unary).integer),
            None if is_prefix => self.nested(Self::unary),
            None => return self.postfix(),
        };
        match kind {
            Kind::Sizeof => size_of(ty),
            Kind::Not => Value::new(typing::unary(UnaryOp::Not, &ty), integer.map(|value| (value == 0).into())),
            Kind::Tilde => Value::new(ty.promoted(), integer.map(|value| !value)),
            Kind::Operator(BinaryOp::Sub) => Value::new(ty.promoted(), integer.map(i64::wrapping_neg)),
            Kind::Operator(BinaryOp::Add) => Value::new(ty.promoted(), integer),
            Kind::Operator(BinaryOp::BitAnd) => Value::new(ty.pointer_to(), None),
            Kind::STAR => Value::new(typing::dereferenced(&ty), None),
            _ => Value::default(),
        }
    }

    fn postfix(&mut self) -> Value {
        let mut value = self.primary();
        loop {
            let ty = match (self.peek(), self.tokens.get(self.at + 1)) {
                // `__has_feature(x)` and its kin.
                (Kind::OpenParen, _) if self.in_directive => {
                    self.skip();
                    continue;
                }
                (Kind::OpenParen, _) => typing::called(&value.ty),
                (Kind::OpenBracket, _) => typing::dereferenced(&value.ty),
                (Kind::Step(_), _) => value.ty,
                (Kind::Dot | Kind::Arrow, Some(field)) => {
                    self.at += 1;
                    self.scope.member(&value.ty, field)
                }
                _ => return value,
            };
            self.skip();
            value = Value::new(ty, None);
        }
    }

    fn primary(&mut self) -> Value {
        let Some(token) = self.tokens.get(self.at) else { return Value::default() };
        if token.kind == Kind::OpenParen {
            return self.enter().whole();
        }
        self.skip();
        let symbol = match token.kind {
            Kind::Number | Kind::Char => literal::number(token).map(|(number, ty)| Symbol::Constant(ty, Some(number))),
            Kind::Text => literal::string(std::slice::from_ref(token)).map(|(_, ty)| Symbol::Constant(ty, None)),
            _ if self.in_directive => {
                self.scope.outside(token).and_then(|(view, _)| view.standard_constant(token.text))
            }
            Kind::Name => self.scope.value(token),
            _ => None,
        };
        let value = match symbol {
            Some(Symbol::Constant(ty, value) | Symbol::Object { ty, value, .. }) => Value::of_number(ty, value),
            _ => Value::default(),
        };
        if self.in_directive {
            let is_unsigned = value.ty == Type::SIZE
                || token.kind == Kind::Number && token.text.iter().any(|byte| byte | 0x20 == b'u');
            return Value::new(Type::Int { bits: 64, signed: !is_unsigned }, value.integer.or(Some(0)));
        }
        value
    }
}

fn fold(op: BinaryOp, left: &Value, right: &Value) -> Option<i64> {
    use BinaryOp::*;
    let (a, b) = match (op, left.integer?) {
        (And, 0) => return Some(0),
        (Or, a) if a != 0 => return Some(1),
        _ if !left.ty.is_integer() || !right.ty.is_integer() => return None,
        (_, a) => (a, right.integer?),
    };
    let ty = if matches!(op, Shl | Shr) { left.ty.promoted() } else { left.ty.common(&right.ty) };
    let (a, b) = (typing::wrap(a, &ty), typing::wrap(b, &ty));
    match op {
        Div if ty == Type::SIZE => (a as u64).checked_div(b as u64).map(|value| value as i64),
        Rem if ty == Type::SIZE => (a as u64).checked_rem(b as u64).map(|value| value as i64),
        Shr if ty == Type::SIZE => (a as u64).checked_shr(b.try_into().ok()?).map(|value| value as i64),
        // Flipping the top bit turns unsigned order into signed order.
        Lt | Le | Gt | Ge if ty == Type::SIZE => op.fold(a ^ i64::MIN, b ^ i64::MIN),
        _ => op.fold(a, b),
    }
}
