//! Calls. What cannot be seen returns a drawn value, and may change what it is given.

use plansight_model::libc::{self, Effect};
use plansight_model::normal::{ExprId, ExprKind, StmtId, Storage, VarId};
use plansight_model::types::Type;
use smallvec::SmallVec;

use super::Run;
use super::draw::{Use, hash, mix};
use super::world::{Blank, Extent, Origin};
use crate::run::{Address, Conversion, Fault, IntType, Value, builtin};

impl Run<'_> {
    pub(super) fn call(
        &mut self,
        id: StmtId,
        result: Option<VarId>,
        callee: ExprId,
        arguments: &[ExprId],
    ) -> Result<(), Fault> {
        let function = self.scene.function;
        let name = function.callee_name(callee).map_or("", |name| name.as_str());
        let effect = libc::effect(name);
        let mut values = SmallVec::<[Value; 4]>::new();
        for &argument in arguments {
            // It may be a macro, which can set a variable that it is given.
            if let (None, ExprKind::Var(var)) = (effect, &function.expressions[argument].kind) {
                let object = self.variable(*var).object;
                self.world[object].blank = Blank::Drawn;
            }
            values.push(match self.value(argument)? {
                Value::Pointer(at) => Value::Pointer(self.world.resolve(at)),
                value => value,
            });
        }
        let ty = result.map_or(&Type::INT, |var| &function.variables[var].ty);
        let value = if effect == Some(Effect::Pure) {
            self.pure(id, name, &values, ty)?
        } else {
            if self.world.in_focus {
                self.calls.push((id, values.clone()));
            }
            self.with_effects(id, name, &values, ty)?
        };
        if let Some(var) = result {
            let at = self.variable(var);
            self.store(at, value.converted(Conversion::to(ty)));
        }
        Ok(())
    }

    fn draw_result(&mut self, id: StmtId, seed: u64, ty: &Type) -> Value {
        match ty {
            Type::Pointer(_) => self.draw_pointer(seed, Use::Result, Origin::ResultOf(id)),
            Type::Record(_) => {
                let record = self.world.add(Origin::ResultOf(id), seed, Blank::Drawn, Extent::Any);
                self.world[record].is_record = true;
                Value::Aggregate(record)
            }
            _ => self.draw_number(seed, Use::Result, ty),
        }
    }

    fn pure(&mut self, id: StmtId, name: &str, values: &[Value], ty: &Type) -> Result<Value, Fault> {
        let takes_numbers = values.iter().all(|it| it.number().is_some());
        if let ("strlen", [text]) = (name, values) {
            return Ok(Value::Int(self.length(text.address()?)?, IntType::SIZE));
        } else if let Some(builtin) = builtin(name).filter(|_| takes_numbers) {
            return builtin(&mut self.machine, values);
        }
        let part = |value: &Value| match *value {
            Value::Pointer(at) => self.world.seed_of(at),
            _ => value.number().map_or(0, f64::to_bits),
        };
        let seed = values.iter().map(part).fold(hash(name), mix);
        Ok(match (ty, values.first()) {
            // It finds a place in the text that it is given.
            (Type::Pointer(_), Some(&Value::Pointer(text))) => match self.length(text) {
                Ok(length @ 1..) if !self.chance(seed, 3) => Value::Pointer(text.offset((seed % length as u64) as i64)),
                _ => Value::ZERO,
            },
            _ if name.ends_with("cmp") => Value::int(self.draw_number(seed, Use::Element, &Type::INT).whole()? % 3),
            _ => self.draw_result(id, seed, ty),
        })
    }

    /// The length of a string, which is from then on presumed to be all that there is of it.
    fn length(&mut self, start: Address) -> Result<i64, Fault> {
        let mut length = 0;
        loop {
            self.fuel = self.fuel.checked_sub(1).ok_or(Fault::OutOfFuel)?;
            let at = self.checked(start.offset(length), 1, false)?;
            if !self.load(at, &Type::CHAR, Use::Element)?.truth()? {
                let is_passed = matches!(self.world[at.object].origin, Origin::Behind(holder)
                    if matches!(self.world[holder.object].origin, Origin::Variable(var) if self.scene.function.parameters.contains(&var)));
                let object = &mut self.world[at.object];
                if object.extent == Extent::Any && is_passed && start.index == 0 {
                    object.extent = Extent::Presumed(i64::from(at.index) + 1);
                }
                return Ok(length);
            }
            length += 1;
        }
    }

    fn with_effects(&mut self, id: StmtId, name: &str, values: &[Value], ty: &Type) -> Result<Value, Fault> {
        let seed = self.next_call(name);
        let bytes = || values.iter().try_fold(1i64, |bytes, it| Ok(bytes.saturating_mul(it.whole()?)));
        match (libc::effect(name), name) {
            (Some(Effect::Ends), _) => return Err(Fault::Exited),
            (_, "malloc" | "alloca" | "calloc") => {
                let blank = if name == "calloc" { Blank::Zero } else { Blank::Unset };
                return Ok(Value::Pointer(
                    self.world.add(Origin::ResultOf(id), seed, blank, Extent::Bytes(bytes()?)).at(0),
                ));
            }
            (Some(Effect::Frees), _) => {
                if let Some(Value::Pointer(Address { object, index: 0 })) = values.first() {
                    self.world[*object].extent = Extent::Freed;
                }
            }
            (Some(Effect::ReturnsInput), _) if ty.element().is_none() => {
                let character = self.draw_number(seed, Use::Variable, &Type::CHAR);
                return Ok(if self.chance(seed, 5) { Value::int(-1) } else { character });
            }
            (Some(Effect::Scans(first)), _) => {
                let targets = values.get(first..).unwrap_or_default();
                self.disturb(targets, true);
                return Ok(Value::int(if self.chance(seed, 5) { -1 } else { targets.len() as i64 }));
            }
            (Some(Effect::ReadsInto(position)), _) => {
                self.disturb(values.get(position..=position).unwrap_or_default(), true)
            }
            (Some(Effect::WritesFirst), _) => self.disturb(values.get(..1).unwrap_or_default(), true),
            (Some(_), _) => {}
            (None, _) => {
                self.disturb(values, false);
                let variables = &self.scene.function.variables;
                let is_global = |var: &VarId| matches!(variables[*var].storage, Storage::Global | Storage::Static);
                let globals: SmallVec<[_; 8]> =
                    self.world.variables.iter().filter(|it| is_global(it.0)).map(|it| *it.1).collect();
                globals.into_iter().for_each(|object| self.world.disturb(object, false));
            }
        }
        Ok(self.draw_result(id, seed, ty))
    }

    /// A seed that differs from call to call.
    fn next_call(&mut self, name: &str) -> u64 {
        let name = hash(name);
        let position = self.called.iter().position(|it| it.0 == name).unwrap_or_else(|| {
            self.called.push((name, 0));
            self.called.len() - 1
        });
        self.called[position].1 += 1;
        mix(name, self.called[position].1)
    }

    fn disturb(&mut self, arguments: &[Value], wholly: bool) {
        for at in arguments.iter().filter_map(|it| it.address().ok()) {
            let object = &self.world[at.object];
            let is_scalar = matches!(object.origin, Origin::Variable(_))
                && !matches!(object.cells.first().map(|it| it.value), Some(Value::Aggregate(_)));
            // The address of a variable is passed so that it may be set. That of an element leaves the others alone.
            let wholly = is_scalar || wholly && at.index == 0 && !object.is_record;
            self.world.disturb(at.object, wholly);
        }
    }
}
