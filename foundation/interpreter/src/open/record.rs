//! What a run was given and what it did, in the code's own names.

use plansight_model::normal::{StmtId, StmtKind, Storage, VarId};

use super::Run;
use super::world::{Cell, Extent, Object, Origin};
use crate::run::{Address, IntType, ObjectId, Value};

/// No more elements of an array, or calls, are spelled out than this.
const MOST_SHOWN: usize = 12;

/// Something that holds of a run: `a` is `{3, 1}`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fact {
    pub name: String,
    pub value: String,
}

/// An access outside an array.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stray {
    pub at: StmtId,
    pub index: i64,
    /// `None` where only the array's start is known.
    pub length: Option<i64>,
    pub is_presumed: bool,
    /// The length is a constant of its declaration.
    pub is_declared: bool,
    /// The index is a variable, with nothing added to it.
    pub is_plain: bool,
    /// The lowest index that the focus had used before.
    pub lowest: Option<i32>,
    array: ObjectId,
}

impl Fact {
    /// The names of the effects that are not places.
    pub const RETURNED: &str = "the result";
    pub const CALLS: &str = "the calls";
}

impl Run<'_> {
    pub fn stray(&self) -> Option<Stray> {
        let (at, overstep) = self.stray?;
        Some(Stray {
            at,
            index: overstep.at.index.into(),
            length: if let Extent::Known(length) | Extent::Presumed(length) = overstep.extent {
                Some(length)
            } else {
                None
            },
            is_presumed: !matches!(overstep.extent, Extent::Known(_)),
            is_declared: matches!(
                (overstep.extent, self.world[overstep.at.object].origin),
                (Extent::Known(_), Origin::Inside(_))
            ),
            is_plain: overstep.is_plain,
            lowest: overstep.lowest,
            array: overstep.at.object,
        })
    }

    pub fn array_name(&self, stray: &Stray) -> String {
        self.object_name(stray.array)
    }

    /// What the focus read and had not written. Counters that the context starts, and what lies outside an array, are
    /// left out.
    pub fn inputs(&self) -> Vec<Fact> {
        self.facts(|object, cell| {
            let is_variable = matches!(object.origin, Origin::Variable(_));
            let is_outside =
                matches!(object.extent, Extent::Presumed(length) if !(0..length).contains(&cell.key.into()));
            let is_named_after_it =
                |it: &Value| matches!(*it, Value::Pointer(to) if to.index == 0 && self.is_only_behind(to.object, cell));
            let is_wanted = cell.is_input && !is_outside && (cell.is_drawn || !is_variable || !cell.is_written);
            cell.before.filter(|it| is_wanted && !matches!(it, Value::Aggregate(_)) && !is_named_after_it(it))
        })
    }

    /// All that the rest of the program can see of the run.
    pub fn effects(&self) -> Vec<Fact> {
        let (outlives, assigns) = (self.scene.outliving(), self.scene.assigning());
        let has_returned =
            self.left_by.is_some_and(|(id, _)| matches!(self.scene.function.statements[id].kind, StmtKind::Return(_)));
        let is_seen = |object: &Object| match self.root(object) {
            Some(var) => {
                outlives(var) && (!has_returned || self.scene.function.variables[var].storage == Storage::Global)
            }
            None => true,
        };
        let changed = |cell: &Cell| cell.is_written && cell.before != Some(cell.value);
        let returned = self.left_by.map(|(_, value)| Fact {
            name: Fact::RETURNED.into(),
            value: value.map_or("an early exit".into(), |it| self.show(it)),
        });
        let mut effects: Vec<_> = returned.into_iter().collect();
        effects.extend(self.facts(|object, cell| {
            let is_array = !object.is_record && !matches!(object.origin, Origin::Variable(_));
            // A result that is still what the context started it from is a result all the same.
            let is_result = matches!(object.origin, Origin::Variable(var) if !cell.is_drawn && assigns(var));
            let is_wanted = is_result
                || if is_array {
                    object.cells.iter().take(4 * MOST_SHOWN).any(changed) || changed(cell)
                } else {
                    changed(cell)
                };
            (is_wanted && is_seen(object))
                .then_some(cell.value)
                .filter(|it| cell.is_written || !matches!(it, Value::Aggregate(_)))
        }));
        let calls: Vec<_> = self.calls.iter().map(|(id, arguments)| self.show_call(*id, arguments)).collect();
        effects.extend((!calls.is_empty()).then(|| Fact { name: Fact::CALLS.into(), value: abridged(calls, "; ") }));
        effects
    }

    /// The variable that an object is, or is part of.
    fn root(&self, object: &Object) -> Option<VarId> {
        match object.origin {
            Origin::Variable(var) => Some(var),
            Origin::Inside(outer) => self.root(&self.world[outer.object]),
            _ => None,
        }
    }

    fn is_only_behind(&self, object: ObjectId, cell: &Cell) -> bool {
        let object = &self.world[object];
        object.alias.is_none() && matches!(object.origin, Origin::Behind(at) if at.index == cell.key)
    }

    /// The values that `pick` gives for cells. An array's are listed together if they start at its first element.
    fn facts(&self, pick: impl Fn(&Object, &Cell) -> Option<Value>) -> Vec<Fact> {
        let mut facts = Vec::new();
        for (id, object) in (0..).map(ObjectId).zip(&self.world.objects) {
            let is_temporary =
                self.root(object).is_some_and(|var| self.scene.function.variables[var].storage == Storage::Temporary);
            if is_temporary || matches!(object.origin, Origin::Literal) {
                continue;
            }
            let picked: Vec<_> = object.cells.iter().filter_map(|cell| Some((cell.key, pick(object, cell)?))).collect();
            let is_array = !object.is_record && !matches!(object.origin, Origin::Variable(_));
            if is_array && !picked.is_empty() && (0..).zip(&picked).all(|(index, it)| it.0 == index) {
                facts.push(Fact { name: self.object_name(id), value: self.show_array(picked.iter().map(|it| it.1)) });
            } else {
                let fact = |&(index, value)| Fact {
                    name: self.cell_name(Address { object: id, index }),
                    value: self.show(value),
                };
                facts.extend(picked.iter().map(fact));
            }
        }
        facts
    }

    fn object_name(&self, id: ObjectId) -> String {
        let function = self.scene.function;
        match self.world[id].origin {
            Origin::Variable(var) => format!("&{}", function.variables[var].name),
            Origin::Inside(at) | Origin::Behind(at) => self.cell_name(at),
            Origin::ResultOf(call) => format!("{}()", self.callee(call)),
            Origin::Literal => {
                let values = self.world[id].cells.iter().map(|it| it.value);
                self.show_array(values.chain([Value::Int(0, IntType::CHAR)]))
            }
        }
    }

    fn cell_name(&self, at: Address) -> String {
        let object = &self.world[at.object];
        match (object.origin, self.world.fields.get(&at.index).filter(|_| object.is_record)) {
            (Origin::Variable(var), _) => self.scene.function.variables[var].name.to_string(),
            (Origin::Inside(Address { object: outer, index: 0 }), Some(field))
                if matches!(self.world[outer].origin, Origin::Behind(_) | Origin::ResultOf(_)) =>
            {
                format!("{}->{field}", self.object_name(outer))
            }
            (_, Some(field)) => format!("{}.{field}", self.object_name(at.object)),
            (_, None) => format!("{}[{}]", self.object_name(at.object), at.index),
        }
    }

    fn callee(&self, call: StmtId) -> &str {
        let function = self.scene.function;
        let callee = function.statements[call].kind.expressions().next();
        callee.and_then(|it| function.callee_name(it)).map_or("(*f)", |name| name.as_str())
    }

    fn show_call(&self, call: StmtId, arguments: &[Value]) -> String {
        let arguments: Vec<_> = arguments.iter().map(|&it| self.show(it)).collect();
        format!("{}({})", self.callee(call), arguments.join(", "))
    }

    fn show_array(&self, values: impl Iterator<Item = Value> + Clone) -> String {
        let character = |value| if let Value::Int(code, IntType::CHAR) = value { Some(code as u8) } else { None };
        match values.clone().map(character).collect::<Option<Vec<_>>>().as_deref() {
            Some([text @ .., 0]) if !text.contains(&0) => format!("\"{}\"", text.escape_ascii()),
            _ => format!("{{{}}}", abridged(values.map(|it| self.show(it)).collect(), ", ")),
        }
    }

    fn show(&self, value: Value) -> String {
        match value {
            Value::Int(code @ 32..127, IntType::CHAR) => format!("'{}'", (code as u8).escape_ascii()),
            Value::Int(number, IntType::SIZE) => (number as u64).to_string(),
            Value::Int(number, _) => number.to_string(),
            Value::Float(number) => number.to_string(),
            Value::Double(number) => number.to_string(),
            Value::Pointer(at) => match self.world.resolve(at) {
                Address { object, index: 0 } => self.object_name(object),
                at => format!("&{}", self.cell_name(at)),
            },
            Value::Aggregate(record) => format!("record {:04x}", self.world[record].seed as u16),
            Value::Uninitialised | Value::Unknown => "?".into(),
        }
    }
}

/// A list whose middle is left out if it is long.
fn abridged(mut items: Vec<String>, separator: &str) -> String {
    if items.len() > MOST_SHOWN {
        let left_out = items.len() - MOST_SHOWN + 1;
        items.splice(MOST_SHOWN - 3..items.len() - 2, [format!("({left_out} more)")]);
    }
    items.join(separator)
}
