//! Places and values.

use plansight_model::normal::{Expr, ExprId, ExprKind, Storage, VarId};
use plansight_model::operator::BinaryOp;
use plansight_model::types::Type;

use super::Run;
use super::draw::{Use, hash, mix};
use super::world::{Blank, Extent, Origin, Overstep};
use crate::run::{Address, Conversion, Fault, IntType, ObjectId, Value, size_of, width_of};

/// A run that uses more cells of one object than this is taken not to end.
const MOST_CELLS: usize = 2500;

type Outcome<T = Value> = Result<T, Fault>;

impl Run<'_> {
    pub(super) fn variable(&mut self, var: VarId) -> Address {
        if let Some(object) = self.world.variables.get(&var) {
            return object.at(0);
        }
        let variable = &self.scene.function.variables[var];
        let is_unset = variable.storage == Storage::Local && self.scene.is_unset(var) && variable.ty != Type::Unknown;
        let blank = if is_unset { Blank::Unset } else { Blank::Drawn };
        let object = self.world.add(Origin::Variable(var), hash(&variable.name), blank, Extent::Any);
        self.world.variables.insert(var, object);
        object.at(0)
    }

    /// Lets a variable, and what it points to, be anything.
    pub(super) fn forget(&mut self, var: VarId) {
        let at = self.variable(var);
        if let Some(Value::Pointer(to)) = self.world.peek(at) {
            self.world.disturb(to.object, false);
        }
        self.world.disturb(at.object, true);
    }

    fn place(&mut self, id: ExprId) -> Outcome<Address> {
        let expr = &self.scene.function.expressions[id];
        match &expr.kind {
            ExprKind::Var(var) => Ok(self.variable(*var)),
            ExprKind::Deref(pointer) => {
                let at = self.pointer(*pointer)?.address()?;
                let expressions = &self.scene.function.expressions;
                let is_plain = match expressions[*pointer].kind {
                    ExprKind::Binary(BinaryOp::Add, _, index)
                        if at.index < 0 || self.world[at.object].extent != Extent::Any =>
                    {
                        matches!(expressions[index].kind, ExprKind::Var(_))
                            && self.value(index)?.whole() == Ok(at.index.into())
                    }
                    _ => false,
                };
                self.checked(at, width_of(&expr.ty), is_plain)
            }
            ExprKind::Field(record, name) => {
                let (at, index) = (self.place(*record)?, hash(name) as i32);
                self.world.fields.entry(index).or_insert_with(|| name.clone());
                Ok(Address { object: self.inside(at, None)?, index })
            }
            _ => Err(Fault::Unsupported),
        }
    }

    /// The cell that an access of this many bytes uses.
    pub(super) fn checked(&mut self, at: Address, width: u16, is_plain: bool) -> Outcome<Address> {
        let is_plain = is_plain && self.world[at.object].alias.is_none();
        let at = self.world.resolve(at);
        let object = &mut self.world[at.object];
        if let (Extent::Bytes(bytes), 1..) = (object.extent, width) {
            // The size of a record is only notional, so bytes that were added to it say nothing.
            let is_exact = bytes % i64::from(width) == 0 || width <= 8;
            object.extent = if is_exact { Extent::Known(bytes / i64::from(width)) } else { Extent::Any };
        }
        if object.width != width && object.width != 0 && !object.is_record {
            return Err(Fault::Unsupported);
        } else if object.cells.len() > MOST_CELLS {
            return Err(Fault::OutOfFuel);
        }
        object.width = width;
        let overstep = || {
            let lowest = object.cells.iter().find(|it| it.is_input || it.is_written).map(|it| it.key);
            (self.current, Overstep { at, extent: object.extent, is_plain, lowest })
        };
        match object.extent {
            Extent::Freed => return Err(Fault::UseAfterFree),
            // Any pointer may be into the middle of an array, but those who know it write `p[-1]` or `p[i - k]`.
            Extent::Any if at.index == -1 && is_plain => _ = self.stray.get_or_insert_with(overstep),
            Extent::Known(length) if !(0..length).contains(&at.index.into()) => {
                self.stray = Some(overstep());
                return Err(Fault::OutOfBounds);
            }
            Extent::Presumed(length) if !(0..length).contains(&at.index.into()) => {
                _ = self.stray.get_or_insert_with(overstep)
            }
            _ => {}
        }
        Ok(at)
    }

    /// The array of this length, or with none the record, that a cell holds.
    fn inside(&mut self, at: Address, array: Option<Extent>) -> Outcome<ObjectId> {
        match self.world.peek(at) {
            Some(Value::Aggregate(inner)) => return Ok(inner),
            Some(_) => return Err(Fault::Mistyped),
            None => {}
        }
        // Any record may be a union, whose fields set one another.
        let blank = if array.is_some() { self.world[at.object].blank } else { Blank::Drawn };
        let inner = self.world.add(Origin::Inside(at), self.world.seed_of(at), blank, array.unwrap_or(Extent::Any));
        self.world[inner].is_record = array.is_none();
        self.world.reveal(at, Value::Aggregate(inner));
        Ok(inner)
    }

    /// How far the array that a variable is, or points to, is presumed to go.
    fn presumed_extent(&mut self, place: ExprId) -> Extent {
        let function = self.scene.function;
        let ExprKind::Var(var) = function.expressions[place].kind else { return Extent::Any };
        let Some(&(_, length)) = self.scene.lengths.iter().find(|it| it.0 == var && self.scene.depends_on(it.1)) else {
            return Extent::Any;
        };
        // A length is the one that was passed, whatever has since been done to the parameter.
        let (at, ty) = (self.variable(length), &function.variables[length].ty);
        let number = match function.variables[length].storage {
            Storage::Parameter => {
                Ok(self.draw_number(mix(hash(&function.variables[length].name), 0), Use::Variable, ty))
            }
            _ => self.load(at, ty, Use::Variable),
        };
        let is_as_passed = self.world[at.object].seed == hash(&function.variables[length].name);
        match number.and_then(Value::whole) {
            Ok(length) if is_as_passed || function.variables[var].storage == Storage::Local => Extent::Presumed(length),
            _ => Extent::Any,
        }
    }

    pub(super) fn load(&mut self, at: Address, ty: &Type, purpose: Use) -> Outcome {
        if let Some(value) = self.world.read(at) {
            return Ok(value.converted(Conversion::to(ty)));
        }
        let seed = self.world.seed_of(at);
        let value = match self.world[at.object].blank {
            Blank::Unset if *ty != Type::Unknown => return Err(Fault::Uninitialised),
            Blank::Zero => return Ok(Value::ZERO.converted(Conversion::to(ty))),
            _ if matches!(ty, Type::Pointer(_)) => self.draw_pointer(seed, purpose, Origin::Behind(at)),
            _ => self.draw_number(seed, purpose, ty),
        };
        self.world.reveal(at, value);
        Ok(value)
    }

    fn read(&mut self, id: ExprId, ty: &Type) -> Outcome {
        let expressions = &self.scene.function.expressions;
        let at = self.place(id)?;
        let is_link = |id: ExprId| match expressions[id].kind {
            ExprKind::Field(record, _) => ty.element() == Some(&expressions[record].ty),
            _ => false,
        };
        // A list may be walked by a pointer to each of its links in turn.
        let points_to_link = |it: &Expr| matches!(it.kind, ExprKind::AddressOf(field) if is_link(field));
        let may_be_link = || {
            matches!(ty.element(), Some(Type::Record(_)))
                && self.world.peek(at).is_none()
                && expressions.iter().any(points_to_link)
        };
        let purpose = match expressions[id].kind {
            _ if is_link(id) => Use::Link,
            ExprKind::Deref(_) if may_be_link() => Use::Link,
            ExprKind::Field(..) => Use::Field,
            ExprKind::Deref(_) => Use::Element,
            _ => Use::Variable,
        };
        match *ty {
            Type::Record(_) => self.inside(at, None).map(Value::Aggregate),
            Type::Array(_, length) => {
                let extent = match length {
                    // A short array in a record may stand for a longer one.
                    Some(..=1) if purpose == Use::Field => Extent::Any,
                    Some(length) => Extent::Known(length.into()),
                    None if self.world.peek(at).is_none() => self.presumed_extent(id),
                    None => Extent::Any,
                };
                Ok(Value::Pointer(self.inside(at, Some(extent))?.at(0)))
            }
            Type::Pointer(_) if purpose == Use::Variable && self.world[at.object].cells.is_empty() => {
                let value = self.load(at, ty, purpose)?;
                if let Value::Pointer(to) = value {
                    self.world[to.object].extent = self.presumed_extent(id);
                }
                Ok(value)
            }
            _ => self.load(at, ty, purpose),
        }
    }

    /// A value that is used as a pointer, which is what it is drawn as if its type is not known.
    fn pointer(&mut self, id: ExprId) -> Outcome {
        let expressions = &self.scene.function.expressions;
        match (&expressions[id].kind, &expressions[id].ty) {
            (ExprKind::Var(_) | ExprKind::Deref(_) | ExprKind::Field(..), Type::Unknown) => {
                match self.read(id, &Type::Unknown.pointer_to()) {
                    Ok(Value::Int(..)) | Err(Fault::Uninitialised) => Err(Fault::Mistyped),
                    outcome => outcome,
                }
            }
            (&ExprKind::Binary(BinaryOp::Add, base, offset), _) if !expressions[base].ty.is_integer() => {
                let (base, offset) = (self.pointer(base)?, self.value(offset)?);
                if let Value::Int(0, _) = base {
                    return Ok(base);
                }
                base.binary(BinaryOp::Add, offset, &mut self.overflowed)
            }
            _ => self.value(id),
        }
    }

    pub(super) fn value(&mut self, id: ExprId) -> Outcome {
        let expressions = &self.scene.function.expressions;
        let expr = &expressions[id];
        let conversion = Conversion::to(&expr.ty);
        Ok(match expr.kind {
            ExprKind::Int(number) => Value::integer(number).converted(conversion),
            ExprKind::Float(number) => Value::Double(number).converted(conversion),
            ExprKind::Text(ref bytes) => {
                let text = self.world.add(Origin::Literal, 0, Blank::Zero, Extent::Known(bytes.len() as i64 + 1));
                self.put_text(text, bytes);
                Value::Pointer(text.at(0))
            }
            ExprKind::Var(_) | ExprKind::Deref(_) | ExprKind::Field(..) => self.read(id, &expr.ty)?,
            ExprKind::AddressOf(place) => match expressions[place].kind {
                ExprKind::Deref(pointer) => self.pointer(pointer)?,
                // A null record is how `offsetof` is spelled.
                _ => Value::Pointer(self.place(place).map_err(|_| Fault::Unsupported)?),
            },
            ExprKind::Unary(op, operand) => self.value(operand)?.unary(op, &mut self.overflowed)?,
            ExprKind::Binary(BinaryOp::And, left, right) => Value::int((self.test(left)? && self.test(right)?).into()),
            ExprKind::Binary(BinaryOp::Or, left, right) => Value::int((self.test(left)? || self.test(right)?).into()),
            ExprKind::Binary(op, left, right) => {
                let to_records = matches!(expressions[left].ty.element(), Some(Type::Record(_) | Type::Unknown));
                match (self.value(left)?, self.value(right)?) {
                    (Value::Pointer(a), Value::Pointer(b)) => {
                        let [a, b] = self.related([a, b], to_records && matches!(op, BinaryOp::Eq | BinaryOp::Ne));
                        Value::Pointer(a).binary(op, Value::Pointer(b), &mut self.overflowed)?
                    }
                    (left, right) => left.binary(op, right, &mut self.overflowed)?,
                }
            }
            ExprKind::Select(condition, then, otherwise) => {
                let chosen = if self.test(condition)? { then } else { otherwise };
                self.value(chosen)?.converted(conversion)
            }
            ExprKind::Cast(operand) => {
                let value = self.value(operand)?;
                self.converted(value, &expressions[operand].ty, &expr.ty)
            }
            ExprKind::SizeOf(Type::Array(_, None) | Type::Unknown) => return Err(Fault::Unknowable),
            ExprKind::SizeOf(ref ty) => Value::Int(size_of(ty) as i64, IntType::SIZE),
            ExprKind::Function(ref name) => Value::Int(hash(name) as i64 | 1, IntType::LONG),
            ExprKind::Unknown => self.draw_number(expr.span.range().len() as u64, Use::Variable, &expr.ty),
        })
    }

    /// Memory that is seen as another type has no known bounds or contents.
    fn converted(&mut self, value: Value, from: &Type, to: &Type) -> Value {
        if let (Value::Pointer(at), Some(from), Some(to)) = (value, from.element(), to.element())
            && *to != Type::Void
            && width_of(from) != width_of(to)
        {
            let object = &mut self.world[at.object];
            match object.extent {
                Extent::Bytes(_) if *from == Type::Void && at.index == 0 => {}
                _ => (object.extent, object.blank) = (Extent::Any, Blank::Drawn),
            }
        }
        value.converted(Conversion::to(to))
    }

    /// Two drawn pointers that are compared may well be the ends of one array, or the same node.
    fn related(&mut self, pointers: [Address; 2], are_nodes: bool) -> [Address; 2] {
        let [a, b] = pointers.map(|it| self.world.resolve(it));
        let is_free = |it: Address| {
            let object = &self.world[it.object];
            object.cells.is_empty() && object.blank == Blank::Drawn && matches!(object.origin, Origin::Behind(_))
        };
        let Some((end, start)) = [(b, a), (a, b)].into_iter().find(|it| a.object != b.object && is_free(it.0)) else {
            return [a, b];
        };
        let seed = self.world[end.object].seed;
        if !are_nodes || self.chance(seed, 3) {
            let distance =
                if are_nodes { 0 } else { self.draw_number(seed, Use::Field, &Type::INT).whole().unwrap_or(0) % 8 };
            let distance = if self.chance(mix(seed, 3), 4) { -distance } else { distance };
            self.world[end.object].alias = Some(start.offset(distance - i64::from(end.index)));
            self.world[start.object].extent = match self.world[start.object].extent {
                Extent::Presumed(_) => Extent::Any,
                extent => extent,
            };
        }
        [a, b].map(|it| self.world.resolve(it))
    }

    fn put_text(&mut self, array: ObjectId, bytes: &[u8]) {
        for (index, &byte) in bytes.iter().enumerate() {
            self.world.write(array.at(index), Value::int(byte.into()).converted(Conversion::to(&Type::CHAR)));
        }
    }

    /// Says whether the target may have changed.
    pub(super) fn assign(&mut self, target: ExprId, source: ExprId) -> Outcome<bool> {
        let expressions = &self.scene.function.expressions;
        let ty = &expressions[target].ty;
        if let (Type::Array(..), ExprKind::Text(bytes)) = (ty, &expressions[source].kind) {
            let array = self.value(target)?.address()?.object;
            self.world.reset(array, Blank::Zero);
            self.put_text(array, bytes);
            return Ok(true);
        }
        let value = if matches!(ty, Type::Pointer(_)) { self.pointer(source)? } else { self.value(source)? };
        let (value, at) = (self.converted(value, &expressions[source].ty, ty), self.place(target)?);
        let has_changed = self.world.peek(at) != Some(value);
        self.store(at, value);
        Ok(has_changed)
    }

    pub(super) fn store(&mut self, at: Address, mut value: Value) {
        let is_named = |var: VarId| self.scene.function.variables[var].storage != Storage::Temporary;
        match value {
            Value::Aggregate(record) => value = Value::Aggregate(self.world.copy(record, at)),
            Value::Pointer(to)
                if matches!(self.world[to.object].origin, Origin::ResultOf(_) | Origin::Literal)
                    && matches!(self.world[at.object].origin, Origin::Variable(var) if is_named(var)) =>
            {
                self.world[to.object].origin = Origin::Behind(at);
            }
            _ => {}
        }
        self.world.write(at, value);
    }
}
