//! Slots: the inputs of a region that a plan's roles can be bound to, and how each is reached.

use plansight_model::Name;
use plansight_model::normal::{ExprId, Function, VarId};
use plansight_model::types::Type;

use super::usage::{Class, Classes, Marks, Place, Uses};
use crate::run::{Conversion, Program, width_of};

/// Paths and elements nest no deeper than this.
const MAX_DEPTH: usize = 6;
const MOST_PLACES: usize = 80;

#[derive(Clone, Debug)]
pub(crate) struct Slot {
    pub path: Path,
    pub kind: Kind,
    pub uses: Uses,
    /// An expression of the code that names it, or one like it.
    pub sample: ExprId,
}

impl Slot {
    /// The variable that it is, or is reached from.
    pub fn variable(&self) -> Option<VarId> {
        if let Path::Variable(var, _) = self.path { Some(var) } else { None }
    }
}

/// How the code reaches one of its inputs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Path {
    Variable(VarId, Vec<Step>),
    /// A number that the code spells out, such as the length of a fixed array.
    Literal(i64),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    Deref,
    Field(Name),
}

#[derive(Clone, Debug)]
pub(crate) enum Kind {
    Number {
        conversion: Conversion,
        is_index: bool,
        is_element: bool,
    },
    /// Which of the machine's sizes stands for it, and its own value.
    Literal(u8, i64),
    /// Slots of one class may point into the same array.
    Array {
        class: Class,
        element: Element,
        width: u16,
        elements: Uses,
        walked: bool,
    },
    Linked {
        class: Class,
        node: Node,
    },
}

/// What the code expects an element to be. Every number in it holds the element's key.
#[derive(Clone, Debug)]
pub(crate) enum Element {
    Number(Conversion),
    Pointer(Box<Element>, u16),
    /// A row of a matrix, or a string.
    Row(Box<Element>, u16),
    /// The field that is compared comes first.
    Record(Vec<(u16, Element)>),
}

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub links: Vec<Link>,
    /// A record of the other fields.
    pub payload: Element,
    /// The code reads the payload's first field.
    pub keyed: bool,
    /// It writes a field that it reads.
    pub rekeyed: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Link {
    pub field: u16,
    /// Its place, where the field is an array of two links.
    pub index: Option<u8>,
    pub uses: Uses,
}

/// What must be built to give a variable its value.
#[derive(Clone, Debug)]
pub(crate) enum Need {
    Slot(usize),
    Pointer(Box<Need>, u16),
    Record(Vec<(u16, Need)>),
}

pub(super) struct Finder<'a> {
    pub function: &'a Function,
    pub classes: &'a mut Classes,
    pub program: &'a mut Program,
    pub slots: Vec<Slot>,
    /// The classes of the numbers in collections.
    pub elements: Vec<Class>,
    /// Those of arrays that are only written.
    pub unread: Vec<Class>,
    pub numbers: Vec<(usize, Class)>,
    /// How many places have been looked into. Records that lead to one another have no end of them.
    pub visited: usize,
}

impl Finder<'_> {
    /// Too much had to be left out for the code to be run.
    pub fn gave_up(&self) -> bool {
        self.visited > MOST_PLACES
    }

    /// Whether to take a place for a number without looking further.
    fn stops_at(&mut self, ty: &Type, depth: usize) -> bool {
        self.visited += 1;
        ty.is_integer() || ty.is_float() || depth >= MAX_DEPTH || self.gave_up()
    }

    pub fn need(&mut self, place: Place, var: VarId, steps: Vec<Step>) -> Need {
        let (marks, ty) = (self.classes.marks(place.class), place.ty(self.function));
        let is_number = self.stops_at(ty, steps.len());
        let conversion = Conversion::to(ty);
        let then = |step| steps.iter().cloned().chain([step]).collect();
        let (class, pointee) = (self.classes.find(place.class), self.classes.pointee(place.class));
        let fields = self.classes.fields(class).to_vec();
        let kind = if is_number {
            None
        } else if let Some(node) = self.node(class) {
            Some(Kind::Linked { class, node })
        } else if marks.contains(Marks::POINTER | Marks::INDEXED) {
            let known = self.elements.len();
            let (element, width) = self.pointed_to(place, 0);
            let elements = pointee.map_or(Uses::COPIED, |pointee| self.uses_within(pointee, 0));
            if !elements.intersects(Uses::MATTERS) {
                self.unread.extend(self.elements.drain(known..));
            }
            Some(Kind::Array { class, element, width, elements, walked: marks.contains(Marks::WALKED) })
        } else if let Some(pointee) = pointee {
            let width = width_of(pointee.ty(self.function));
            return Need::Pointer(self.need(pointee, var, then(Step::Deref)).into(), width);
        } else if !fields.is_empty() {
            let field =
                |(name, place): (Name, _)| (self.program.field(&name), self.need(place, var, then(Step::Field(name))));
            return Need::Record(fields.into_iter().map(field).collect());
        } else {
            None
        };
        let kind = kind.unwrap_or_else(|| {
            self.numbers.push((self.slots.len(), class));
            Kind::Number { conversion, is_index: marks.contains(Marks::INDEX), is_element: false }
        });
        self.slots.push(Slot { path: Path::Variable(var, steps), kind, uses: place.uses, sample: place.sample });
        Need::Slot(self.slots.len() - 1)
    }

    /// The uses of an element, with those of the rows and records that it leads to.
    fn uses_within(&self, place: Place, depth: usize) -> Uses {
        let inner = self.classes.pointee(place.class).filter(|_| depth < MAX_DEPTH);
        let Some(inner) = inner else { return place.uses };
        let inner = self.uses_within(inner, depth + 1);
        if place.uses.contains(Uses::WRITTEN) { place.uses | inner } else { inner }
    }

    fn pointed_to(&mut self, pointer: Place, depth: usize) -> (Element, u16) {
        let Some(pointee) = self.classes.pointee(pointer.class) else { return (Element::Number(Conversion::None), 0) };
        (self.element(pointee, depth + 1), width_of(pointee.ty(self.function)))
    }

    fn element(&mut self, place: Place, depth: usize) -> Element {
        let ty = place.ty(self.function);
        let (marks, fields) = (self.classes.marks(place.class), self.classes.fields(place.class).to_vec());
        let is_number = self.stops_at(ty, depth);
        if !is_number && self.classes.pointee(place.class).is_some() {
            let (element, width) = self.pointed_to(place, depth);
            let wrap = if marks.contains(Marks::INDEXED) { Element::Row } else { Element::Pointer };
            wrap(element.into(), width)
        } else if !is_number && (!fields.is_empty() || matches!(ty, Type::Record(_))) {
            self.record(fields, depth)
        } else {
            self.elements.push(place.class);
            Element::Number(Conversion::to(ty))
        }
    }

    fn record(&mut self, mut fields: Vec<(Name, Place)>, depth: usize) -> Element {
        fields.sort_by_key(|(_, place)| {
            (!self.classes.marks(place.class).contains(Marks::TESTED), !place.uses.intersects(Uses::MATTERS))
        });
        let field = |(name, place): (Name, Place)| (self.program.field(&name), self.element(place, depth + 1));
        Element::Record(fields.into_iter().map(field).collect())
    }

    /// What a class points to, if that has fields of the same class.
    fn node(&mut self, class: Class) -> Option<Node> {
        let (mut links, mut others) = (Vec::new(), Vec::new());
        for (name, place) in self.classes.fields(self.classes.pointee(class)?.class) {
            let inner = self.classes.pointee(place.class).filter(|inner| self.classes.same(inner.class, class));
            if self.classes.same(place.class, class) {
                links.push(Link { field: self.program.field(name), index: None, uses: place.uses });
            } else if let Some(Place { uses, .. }) = inner {
                links.extend([0, 1].map(|index| Link { field: self.program.field(name), index: Some(index), uses }));
            } else {
                others.push((name.clone(), *place));
            }
        }
        let keyed = others.iter().any(|(_, place)| place.uses.intersects(Uses::MATTERS));
        let rekeyed = others.iter().any(|(_, it)| it.uses.intersects(Uses::MATTERS) && it.uses.contains(Uses::WRITTEN));
        (!links.is_empty()).then(|| Node { links, payload: self.record(others, MAX_DEPTH / 2), keyed, rekeyed })
    }
}
