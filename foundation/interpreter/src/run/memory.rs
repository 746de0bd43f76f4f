//! Checked memory: objects made of cells, one value to a cell.
//!
//! Layouts are seldom known, so nothing is measured in bytes. A record has a cell for each field name that the
//! program uses, and a record or array inside another is an object of its own, made when it is first used.

use super::Fault;
use super::value::{IntType, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ObjectId(pub(crate) u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Address {
    pub object: ObjectId,
    pub index: i32,
}

impl Address {
    #[inline]
    pub fn offset(self, cells: i64) -> Self {
        let index = i64::from(self.index).saturating_add(cells).clamp(i32::MIN.into(), i32::MAX.into());
        Self { index: index as i32, ..self }
    }
}

impl ObjectId {
    pub fn at(self, index: usize) -> Address {
        Address { object: self, index: index as i32 }
    }
}

/// One entry of a trace.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Access {
    pub address: Address,
    pub writes: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Array,
    Record,
    /// From `malloc`, and not yet given a type: its length is still in bytes.
    Untyped,
    Heap,
    Freed,
}

#[derive(Clone, Copy, Debug)]
struct Object {
    start: u32,
    /// Cells are stored only as far as they have been used, so a huge buffer costs nothing.
    stored: u32,
    length: u32,
    /// Bytes in a cell, or 0 where any view of it is allowed.
    width: u16,
    kind: Kind,
    zeroed: bool,
}

/// More stored cells than this end a run.
const MAX_CELLS: usize = 1 << 20;
const FIRST_CELLS: u32 = 8;
/// The length of a record, or of an array whose length is not known.
pub(crate) const UNBOUNDED: u32 = 1 << 16;

#[derive(Debug, Default)]
pub struct Memory {
    objects: Vec<Object>,
    cells: Vec<Value>,
    /// Every read and write, in order, while it is `Some`.
    pub trace: Option<Vec<Access>>,
}

impl Memory {
    pub(crate) fn clear(&mut self) {
        self.objects.clear();
        self.cells.clear();
        self.trace = None;
    }

    fn add(&mut self, kind: Kind, length: u32, width: u16, zeroed: bool) -> ObjectId {
        self.objects.push(Object { start: 0, stored: 0, length, width, kind, zeroed });
        ObjectId(self.objects.len() as u32 - 1)
    }

    /// A new array that holds these values, each of `width` bytes.
    pub fn array(&mut self, values: impl IntoIterator<Item = Value>, width: u16) -> ObjectId {
        let start = self.cells.len() as u32;
        self.cells.extend(values);
        let length = self.cells.len() as u32 - start;
        self.objects.push(Object { start, stored: length, length, width, kind: Kind::Array, zeroed: false });
        ObjectId(self.objects.len() as u32 - 1)
    }

    pub fn string(&mut self, bytes: &[u8]) -> ObjectId {
        self.array(bytes.iter().chain(&[0]).map(|&byte| character(byte)), 1)
    }

    /// A new record whose fields are all zero.
    pub(crate) fn record(&mut self) -> ObjectId {
        self.add(Kind::Record, UNBOUNDED, 0, true)
    }

    pub(crate) fn allocate(&mut self, bytes: i64, zeroed: bool) -> Value {
        match i32::try_from(bytes) {
            Ok(bytes @ 0..) => Value::Pointer(self.add(Kind::Untyped, bytes as u32, 0, zeroed).at(0)),
            _ => Value::ZERO,
        }
    }

    pub(crate) fn free(&mut self, at: Address) -> Result<(), Fault> {
        let object = &mut self.objects[at.object.0 as usize];
        if object.kind == Kind::Freed {
            return Err(Fault::UseAfterFree);
        }
        *object = Object { stored: 0, kind: Kind::Freed, ..*object };
        Ok(())
    }

    pub(crate) fn clear_array(&mut self, id: ObjectId) {
        let object = &mut self.objects[id.0 as usize];
        (object.stored, object.zeroed) = (0, true);
    }

    /// Notes that an object is seen through a pointer to elements of `width` bytes.
    #[inline]
    pub(crate) fn view(&mut self, id: ObjectId, width: u16) -> Result<(), Fault> {
        let object = &mut self.objects[id.0 as usize];
        if object.kind == Kind::Untyped && width > 0 {
            *object = Object { length: object.length / u32::from(width), width, kind: Kind::Heap, ..*object };
            object.stored = object.stored.min(object.length);
        }
        let is_scalar = |width| (1..=8).contains(&width);
        if object.width != width && is_scalar(width) && is_scalar(object.width) {
            return Err(Fault::Unsupported);
        }
        Ok(())
    }

    /// How many cells are stored, in all.
    pub(crate) fn cells(&self) -> usize {
        self.cells.len()
    }

    pub fn length(&self, id: ObjectId) -> usize {
        self.objects[id.0 as usize].length as usize
    }

    pub(crate) fn width(&self, id: ObjectId) -> u16 {
        self.objects[id.0 as usize].width
    }

    pub(crate) fn is_record(&self, id: ObjectId) -> bool {
        self.objects[id.0 as usize].kind == Kind::Record
    }

    /// How many cells from an address these bytes cover.
    pub(crate) fn cells_in(&self, at: Address, bytes: i64) -> i64 {
        if self.is_record(at.object) { bytes.min(1) } else { bytes / i64::from(self.width(at.object).max(1)) }
    }

    /// Looks at a cell without leaving a trace.
    pub fn peek(&self, at: Address) -> Option<Value> {
        let object = &self.objects[at.object.0 as usize];
        if (at.index as u32) < object.stored {
            return Some(self.cells[(object.start + at.index as u32) as usize]);
        }
        ((at.index as u32) < object.length && object.kind != Kind::Freed).then(|| object.blank())
    }

    #[inline]
    fn cell(&mut self, address: Address, writes: bool) -> Result<usize, Fault> {
        if let Some(trace) = &mut self.trace {
            trace.push(Access { address, writes });
        }
        let object = &self.objects[address.object.0 as usize];
        if (address.index as u32) < object.stored {
            Ok((object.start + address.index as u32) as usize)
        } else {
            self.grow(address)
        }
    }

    fn grow(&mut self, at: Address) -> Result<usize, Fault> {
        let object = &mut self.objects[at.object.0 as usize];
        if object.kind == Kind::Freed {
            return Err(Fault::UseAfterFree);
        } else if at.index as u32 >= object.length {
            return Err(Fault::OutOfBounds);
        }
        let (start, stored) = (self.cells.len(), (2 * at.index as u32).max(FIRST_CELLS).min(object.length));
        if start + stored as usize > MAX_CELLS {
            return Err(Fault::Unsupported);
        }
        self.cells.extend_from_within(object.start as usize..(object.start + object.stored) as usize);
        self.cells.resize(start + stored as usize, object.blank());
        (object.start, object.stored) = (start as u32, stored);
        Ok(start + at.index as usize)
    }

    /// Reads a cell. An array in it decays to a pointer.
    #[inline]
    pub(crate) fn load(&mut self, at: Address) -> Result<Value, Fault> {
        let cell = self.cell(at, false)?;
        Ok(match self.cells[cell] {
            Value::Aggregate(id) if !self.is_record(id) => Value::Pointer(id.at(0)),
            value => value,
        })
    }

    #[inline]
    pub(crate) fn store(&mut self, at: Address, value: Value) -> Result<(), Fault> {
        let value = self.copy_of(value)?;
        let cell = self.cell(at, true)?;
        match (self.cells[cell], value) {
            // Pointers to the fields of the old record must see the new ones.
            (Value::Aggregate(old), Value::Aggregate(new)) => {
                self.objects[old.0 as usize] = self.objects[new.0 as usize]
            }
            _ => self.cells[cell] = value,
        }
        Ok(())
    }

    /// Stores a value as it is: an aggregate becomes part of the object, and is not copied.
    pub(crate) fn place(&mut self, at: Address, value: Value) -> Result<(), Fault> {
        let cell = self.cell(at, true)?;
        self.cells[cell] = value;
        Ok(())
    }

    /// A cell's value with no decay, to be copied elsewhere.
    pub(crate) fn take(&mut self, at: Address) -> Result<Value, Fault> {
        let cell = self.cell(at, false)?;
        self.copy_of(self.cells[cell])
    }

    /// A value that shares no cells with this one.
    #[inline]
    pub(crate) fn copy_of(&mut self, value: Value) -> Result<Value, Fault> {
        if let Value::Aggregate(id) = value { self.duplicate(id).map(Value::Aggregate) } else { Ok(value) }
    }

    fn duplicate(&mut self, id: ObjectId) -> Result<ObjectId, Fault> {
        let (object, start) = (self.objects[id.0 as usize], self.cells.len());
        if start > MAX_CELLS {
            return Err(Fault::Unsupported);
        }
        self.cells.extend_from_within(object.start as usize..(object.start + object.stored) as usize);
        for cell in start..self.cells.len() {
            self.cells[cell] = self.copy_of(self.cells[cell])?;
        }
        self.objects.push(Object { start: start as u32, ..object });
        Ok(ObjectId(self.objects.len() as u32 - 1))
    }

    /// The address of a field of the record in a cell.
    #[inline]
    pub(crate) fn field(&mut self, at: Address, field: u16) -> Result<Address, Fault> {
        Ok(self.inside(at, Kind::Record, UNBOUNDED, 0)?.offset(field.into()))
    }

    /// The address of the first element of the array in a cell.
    pub(crate) fn elements(&mut self, at: Address, length: u32, width: u16) -> Result<Address, Fault> {
        self.inside(at, Kind::Array, length, width)
    }

    #[inline]
    fn inside(&mut self, at: Address, kind: Kind, length: u32, width: u16) -> Result<Address, Fault> {
        let cell = self.cell(at, false)?;
        match self.cells[cell] {
            Value::Aggregate(id) => Ok(id.at(0)),
            Value::Pointer(first) if kind == Kind::Array => Ok(first),
            blank @ (Value::Uninitialised | Value::Int(0, _)) => {
                let id = self.add(kind, length, width, blank != Value::Uninitialised);
                self.cells[cell] = Value::Aggregate(id);
                Ok(id.at(0))
            }
            other => Err(other.misuse()),
        }
    }

    /// The string that starts at an address, without its final zero.
    pub(crate) fn text(&mut self, start: Value) -> Result<Vec<u8>, Fault> {
        let (start, mut bytes) = (start.address()?, Vec::new());
        loop {
            match self.load(start.offset(bytes.len() as i64))?.whole()? {
                0 => return Ok(bytes),
                byte => bytes.push(byte as u8),
            }
        }
    }

    pub(crate) fn store_bytes(&mut self, at: Address, bytes: impl IntoIterator<Item = u8>) -> Result<(), Fault> {
        (0..).zip(bytes).try_for_each(|(n, byte)| self.store(at.offset(n), character(byte)))
    }
}

impl Object {
    fn blank(&self) -> Value {
        if self.zeroed { Value::ZERO } else { Value::Uninitialised }
    }
}

fn character(byte: u8) -> Value {
    Value::Int((byte as i8).into(), IntType::CHAR)
}
