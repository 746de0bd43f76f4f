//! Gives each role, field and callee a type. Where no header gave one, the way that it is used does.

use std::collections::BTreeMap;
use std::sync::Arc;

use plansight_model::Name;
use plansight_model::operator::BinaryOp;
use plansight_model::syntax::{ExprId, ExprKind, StmtKind};
use plansight_model::types::Type;

use crate::roles::{Cast, Standing};
use crate::tree;

/// What a type is demanded of passes along this many assignments.
const ROUNDS: usize = 3;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Slot {
    Role(usize),
    Field(Name, Name),
    Result(Name),
    Cast(ExprId),
}

#[derive(Clone, Default)]
pub struct Types {
    slots: BTreeMap<Slot, Type>,
    /// The fields that are written as the whole of their element.
    projected: Vec<ExprId>,
}

impl Types {
    pub fn infer(cast: &Cast) -> Self {
        let mut types = Self::default();
        let mut starts = Vec::new();
        for (index, role) in cast.roles.iter().enumerate() {
            let ty = match (&role.ty, role.standing) {
                (Type::Array(element, _), Standing::Parameter) => Type::Pointer(element.clone()),
                (Type::Function(_), _) => role.ty.clone().pointer_to(),
                _ => role.ty.clone(),
            };
            types.slots.insert(Slot::Role(index), ty);
            starts.extend(if let Standing::Local(value) = role.standing { value.map(|it| (index, it)) } else { None });
        }
        for &id in &cast.statements {
            if let StmtKind::Declare(variables) = &cast.function().statements[id].kind {
                starts.extend(variables.iter().filter_map(|&(var, value)| cast.role_of(var).zip(value)));
            }
        }
        for _ in 0..ROUNDS {
            cast.expressions.iter().rev().filter(|&&it| cast.role(it).is_none()).for_each(|&it| types.learn(cast, it));
            for &(role, value) in &starts {
                let (own, given) = (types.of_role(role).clone(), types.of(cast, value));
                types.demand(cast, value, &own);
                types.refine(Slot::Role(role), &decayed(given));
            }
        }
        if cast.manner.shapes
            && cast.expressions.iter().all(|&it| !matches!(cast.kind(it), ExprKind::Call { .. } | ExprKind::Cast(_)))
        {
            types.open_elements(cast);
        }
        cast.parameters.iter().filter(|_| cast.manner.shapes).for_each(|&role| types.project(cast, role));
        types
    }

    /// Records of which one number is read are as good as those numbers, since a sequence matches both.
    fn project(&mut self, cast: &Cast, role: usize) {
        let elements = cast.elements(role);
        let is_of_element = |&it: &ExprId| matches!(*cast.kind(it), ExprKind::Member { base, arrow: false, .. } if elements.contains(&base));
        let members: Vec<_> = cast.expressions.iter().copied().filter(is_of_element).collect();
        let uses = cast.expressions.iter().filter(|&&it| cast.role(it) == Some(role)).count();
        let Some(ty) = members.first().map(|&it| self.of(cast, it)) else { return };
        let is_alike = members.iter().all(|&it| cast.source(it) == cast.source(members[0]));
        let is_number = ty.is_integer() || ty.is_float() || ty == Type::Unknown;
        if is_alike && is_number && members.len() == uses && !cast.is_stored_through(role) {
            self.slots.insert(Slot::Role(role), ty.pointer_to());
            self.projected.extend(members);
        }
    }

    pub fn is_projected(&self, member: ExprId) -> bool {
        self.projected.contains(&member)
    }

    /// Pointers that an array only holds might be any values, and numbers can be generated.
    fn open_elements(&mut self, cast: &Cast) {
        let is_opaque = |ty: &Type| match ty.element() {
            Some(Type::Record(record)) => self.fields(record).next().is_none(),
            other => other == Some(&Type::Void),
        };
        let opaque: Vec<_> =
            self.slots.values().filter_map(Type::element).filter(|it| is_opaque(it)).cloned().collect();
        for role in 0..cast.roles.len() {
            let opened = match self.of_role(role) {
                ty if opaque.contains(ty) => Type::INT,
                ty if ty.element().is_some_and(|it| opaque.contains(it)) => Type::INT.pointer_to(),
                _ => continue,
            };
            self.slots.insert(Slot::Role(role), opened);
        }
    }

    pub fn of_role(&self, role: usize) -> &Type {
        &self.slots[&Slot::Role(role)]
    }

    /// The fields that are used of a record.
    pub fn fields(&self, record: &Name) -> impl Iterator<Item = (&Name, &Type)> {
        self.slots.iter().filter_map(move |(slot, ty)| match slot {
            Slot::Field(owner, field) if owner == record => Some((field, ty)),
            _ => None,
        })
    }

    pub fn of(&self, cast: &Cast, id: ExprId) -> Type {
        let own = &cast.function().expressions[id].ty;
        if let Some(slot) = self.slot(cast, id) {
            return self.slots.get(&slot).unwrap_or(own).clone();
        }
        let pointer = |it| Some(decayed(self.of(cast, it))).filter(|it| it.element().is_some());
        let found = match *cast.kind(id) {
            ExprKind::Deref(base) | ExprKind::Index(base, _) => self.of(cast, base).element().cloned(),
            ExprKind::AddressOf(place) => Some(self.of(cast, place).pointer_to()),
            ExprKind::Assign { target: it, .. } | ExprKind::Step { target: it, .. } | ExprKind::Comma(_, it) => {
                Some(self.of(cast, it))
            }
            ExprKind::Binary(BinaryOp::Add, left, _) | ExprKind::Select { otherwise: left, .. } => pointer(left),
            ExprKind::Binary(BinaryOp::Sub, left, right) if pointer(right).is_none() => pointer(left),
            _ => None,
        };
        found.map_or_else(|| own.clone(), |found| filled(&found, own))
    }

    fn slot(&self, cast: &Cast, id: ExprId) -> Option<Slot> {
        if let Some(role) = cast.role(id) {
            return Some(Slot::Role(role));
        }
        match cast.kind(id) {
            ExprKind::Member { base, field, .. } => {
                let base = self.of(cast, *base);
                let Type::Record(record) = base.element().unwrap_or(&base) else { return None };
                Some(Slot::Field((**record).clone(), field.clone()))
            }
            ExprKind::Cast(_) => Some(Slot::Cast(id)),
            _ => cast.callee(id).map(|it| Slot::Result(it.name)),
        }
    }

    fn refine(&mut self, slot: Slot, wanted: &Type) {
        let known = self.slots.entry(slot).or_default();
        *known = filled(known, wanted);
    }

    /// Notes what an expression asks of its operands.
    fn learn(&mut self, cast: &Cast, id: ExprId) {
        match *cast.kind(id) {
            ExprKind::Member { base, ref field, arrow } => {
                let (base, _, arrow) = tree::member(cast.function(), id).unwrap_or((base, field, arrow));
                let record = Type::Record(Arc::new(format!("with_{field}").into()));
                self.demand(cast, base, &if arrow { record.pointer_to() } else { record });
            }
            ExprKind::Deref(base) | ExprKind::Index(base, _) => self.demand(cast, base, &Type::Unknown.pointer_to()),
            ExprKind::Call { callee, .. } if cast.callee(id).is_none() => {
                let called = if let (ExprKind::Deref(pointer), None) = (cast.kind(callee), cast.role(callee)) {
                    *pointer
                } else {
                    callee
                };
                self.demand(cast, called, &Type::Function(Type::Unknown.into()).pointer_to());
            }
            ExprKind::Assign { op: None, target: a, value: b }
            | ExprKind::Binary(
                BinaryOp::Eq | BinaryOp::Ne | BinaryOp::Lt | BinaryOp::Gt | BinaryOp::Le | BinaryOp::Ge,
                a,
                b,
            ) => {
                for (from, to) in [(a, b), (b, a)] {
                    // A number says little, since 0 is a pointer too.
                    let ty = Some(decayed(self.of(cast, from)))
                        .filter(|it| !it.is_integer() && it.element() != Some(&Type::Void));
                    ty.inspect(|ty| self.demand(cast, to, ty));
                }
            }
            _ => {}
        }
        if let Some(slot) = self.slot(cast, id) {
            self.refine(slot, &cast.function().expressions[id].ty);
        }
    }

    fn demand(&mut self, cast: &Cast, id: ExprId, wanted: &Type) {
        if let Some(slot) = self.slot(cast, id) {
            self.refine(slot.clone(), &cast.function().expressions[id].ty);
            return self.refine(slot, wanted);
        }
        match *cast.kind(id) {
            ExprKind::Deref(base) | ExprKind::Index(base, _) => self.demand(cast, base, &wanted.clone().pointer_to()),
            ExprKind::Assign { target: it, .. }
            | ExprKind::Step { target: it, .. }
            | ExprKind::Comma(_, it)
            | ExprKind::Binary(BinaryOp::Add | BinaryOp::Sub, it, _) => self.demand(cast, it, wanted),
            ExprKind::AddressOf(place) => wanted.element().into_iter().for_each(|it| self.demand(cast, place, it)),
            _ => {}
        }
    }
}

pub fn decayed(ty: Type) -> Type {
    if let Type::Array(element, _) = ty { Type::Pointer(element) } else { ty }
}

/// A type with its unknown parts taken from another.
fn filled(known: &Type, other: &Type) -> Type {
    match (known, other.element()) {
        (Type::Unknown, _) => other.clone(),
        (Type::Pointer(element), Some(other)) => filled(element, other).pointer_to(),
        (Type::Array(element, length), Some(other)) => Type::Array(filled(element, other).into(), *length),
        _ => known.clone(),
    }
}
