//! Memory that has no extent until code shows one, and remembers what was read from it and written to it.

use plansight_model::Name;
use plansight_model::normal::{StmtId, VarId};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::draw::mix;
use crate::run::{Address, ObjectId, Value};

/// What a cell holds before it is written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Blank {
    Drawn,
    Zero,
    Unset,
}

/// How code gets to an object, which gives it its name.
#[derive(Clone, Copy, Debug)]
pub(super) enum Origin {
    Variable(VarId),
    /// It is the array or record in this cell.
    Inside(Address),
    /// This cell points to it.
    Behind(Address),
    ResultOf(StmtId),
    Literal,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Extent {
    Any,
    Known(i64),
    /// From `malloc`, and not yet given a type.
    Bytes(i64),
    /// Nothing is expected before its first element, nor from this one on.
    Presumed(i64),
    Freed,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Cell {
    /// An index, or the hash of a field's name.
    pub key: i32,
    pub value: Value,
    /// What it held as the focus began, if that is known.
    pub before: Option<Value>,
    /// `before` was drawn, and not worked out by the context.
    pub is_drawn: bool,
    /// The focus read it before any write.
    pub is_input: bool,
    pub is_written: bool,
    /// Unseen code may have changed it since.
    pub is_stale: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Object {
    pub origin: Origin,
    pub seed: u64,
    pub blank: Blank,
    pub extent: Extent,
    /// The bytes in an element, once one has been used.
    pub width: u16,
    pub is_record: bool,
    /// It turned out to be a place in another object.
    pub alias: Option<Address>,
    /// Ordered by key.
    pub cells: SmallVec<[Cell; 1]>,
}

/// An access outside an object.
#[derive(Clone, Copy, Debug)]
pub(super) struct Overstep {
    pub at: Address,
    pub extent: Extent,
    pub is_plain: bool,
    pub lowest: Option<i32>,
}

pub(super) struct World {
    pub seed: u32,
    pub objects: Vec<Object>,
    pub variables: FxHashMap<VarId, ObjectId>,
    pub fields: FxHashMap<i32, Name>,
    pub in_focus: bool,
    pub has_drawn: bool,
}

impl std::ops::Index<ObjectId> for World {
    type Output = Object;

    fn index(&self, id: ObjectId) -> &Object {
        &self.objects[id.0 as usize]
    }
}

impl std::ops::IndexMut<ObjectId> for World {
    fn index_mut(&mut self, id: ObjectId) -> &mut Object {
        &mut self.objects[id.0 as usize]
    }
}

impl World {
    pub fn new(seed: u32) -> Self {
        let (variables, fields) = Default::default();
        Self { seed, objects: Vec::with_capacity(16), variables, fields, in_focus: false, has_drawn: false }
    }

    pub fn add(&mut self, origin: Origin, seed: u64, blank: Blank, extent: Extent) -> ObjectId {
        let cells = SmallVec::new();
        self.objects.push(Object { origin, seed, blank, extent, width: 0, is_record: false, alias: None, cells });
        ObjectId(self.objects.len() as u32 - 1)
    }

    pub fn enter_focus(&mut self) {
        self.in_focus = true;
        // What the context has filled in part, it may fill in full on the inputs that it is meant for.
        self.objects
            .iter_mut()
            .filter(|it| it.blank == Blank::Unset && !it.cells.is_empty())
            .for_each(|it| it.blank = Blank::Drawn);
        for cell in self.objects.iter_mut().flat_map(|it| &mut it.cells) {
            cell.is_drawn &= cell.before == Some(cell.value);
            cell.before = Some(cell.value);
        }
    }

    pub fn resolve(&self, at: Address) -> Address {
        self[at.object].alias.map_or(at, |start| self.resolve(start.offset(at.index.into())))
    }

    pub fn seed_of(&self, at: Address) -> u64 {
        mix(self[at.object].seed, at.index as u64)
    }

    fn find(&self, at: Address) -> Result<usize, usize> {
        self[at.object].cells.binary_search_by_key(&at.index, |cell| cell.key)
    }

    pub fn peek(&self, at: Address) -> Option<Value> {
        let cell = &self[at.object].cells[self.find(at).ok()?];
        (!cell.is_stale).then_some(cell.value)
    }

    pub fn read(&mut self, at: Address) -> Option<Value> {
        let (position, in_focus) = (self.find(at).ok()?, self.in_focus);
        let cell = &mut self[at.object].cells[position];
        cell.is_input |= in_focus && !cell.is_written;
        (!cell.is_stale).then_some(cell.value)
    }

    fn cell(&mut self, at: Address, value: Value) -> &mut Cell {
        let position = self.find(at).unwrap_or_else(|position| {
            let (is_drawn, is_input, is_written, is_stale) = Default::default();
            let cell = Cell { key: at.index, value, before: None, is_drawn, is_input, is_written, is_stale };
            self[at.object].cells.insert(position, cell);
            position
        });
        let cell = &mut self[at.object].cells[position];
        (cell.value, cell.is_stale) = (value, false);
        cell
    }

    /// Gives a cell the value that it is now found to have had all along.
    pub fn reveal(&mut self, at: Address, value: Value) {
        let in_focus = self.in_focus;
        let cell = self.cell(at, value);
        let has_history = cell.is_written || cell.is_input && cell.is_drawn;
        if !in_focus || !has_history {
            (cell.before, cell.is_drawn, cell.is_input) = (Some(value), true, in_focus);
        }
    }

    pub fn write(&mut self, at: Address, value: Value) {
        let in_focus = self.in_focus;
        self.cell(at, value).is_written = in_focus;
    }

    /// A record that shares no cells with this one, and will draw the same values.
    pub fn copy(&mut self, id: ObjectId, to: Address) -> ObjectId {
        let copy = ObjectId(self.objects.len() as u32);
        self.objects.push(Object { origin: Origin::Inside(to), ..self[id].clone() });
        for position in 0..self[copy].cells.len() {
            let cell = &mut self[copy].cells[position];
            cell.is_input = false;
            if let Cell { value: Value::Aggregate(inner), key, .. } = *cell {
                self[copy].cells[position].value =
                    Value::Aggregate(self.copy(inner, Address { object: copy, index: key }));
            }
        }
        copy
    }

    pub fn reset(&mut self, id: ObjectId, blank: Blank) {
        self[id].cells.clear();
        self[id].blank = blank;
    }

    /// Lets unseen code change an object. What was drawn for it is as good a guess as any, and stays unless `wholly`.
    pub fn disturb(&mut self, id: ObjectId, wholly: bool) {
        let object = &mut self[id];
        object.blank = Blank::Drawn;
        object.seed = if wholly { mix(object.seed, 1) } else { object.seed };
        for position in 0..self[id].cells.len() {
            let cell = &mut self[id].cells[position];
            match cell.value {
                Value::Aggregate(inner) => self.disturb(inner, wholly),
                _ => cell.is_stale |= wholly || !cell.is_drawn || cell.before != Some(cell.value),
            }
        }
    }
}
