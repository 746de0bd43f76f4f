//! How a region uses its data, found by unification, since declared types are often unknown and never say enough.
//!
//! Values that are assigned, compared or added to one another form a class. A class of pointers that leads back to
//! itself through a field is a list or a tree; one that is stepped or indexed is an array.

use bitflags::bitflags;
use plansight_model::Name;
use plansight_model::normal::{ExprId, Function};
use plansight_model::types::Type;

bitflags! {
    /// How one variable, field or pointee is used.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Uses: u8 {
        const WRITTEN = 1;
        /// Read for a test.
        const COMPARED = 1 << 1;
        /// Read for its value.
        const COPIED = 1 << 2;
        /// Read to pick one element, the same throughout.
        const SELECTS = 1 << 3;
        /// Read to be printed, or passed to code that cannot be seen.
        const SHOWN = 1 << 4;
        const RISES = 1 << 5;
        const FALLS = 1 << 6;
        const MATTERS = Self::COMPARED.bits() | Self::COPIED.bits();
        const READ = Self::MATTERS.bits() | Self::SELECTS.bits() | Self::SHOWN.bits();
    }

    /// What is done to the values of a class.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Marks: u16 {
        const POINTER = 1;
        /// It points into an array.
        const INDEXED = 1 << 1;
        /// ...at places that change; or it is an offset into such an array.
        const WALKED = 1 << 2;
        /// It is an offset into an array.
        const INDEX = 1 << 3;
        /// It is an element of some collection, or is compared with one.
        const ELEMENT = 1 << 4;
        // The rest are set only by the region's core.
        const TESTED = 1 << 5;
        const ORDERED = 1 << 6;
        const COMPUTED = 1 << 7;
        /// It is compared with something other than a constant.
        const PAIRED = 1 << 8;
        /// It is multiplied, divided or shifted.
        const SCALED = 1 << 9;
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Class(u32);

/// A variable, a field or a pointee.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub class: Class,
    pub uses: Uses,
    /// An expression that names it.
    pub sample: ExprId,
    /// The sample points to it.
    indirect: bool,
}

impl Place {
    pub fn new(class: Class, uses: Uses, sample: ExprId) -> Self {
        Self { class, uses, sample, indirect: false }
    }

    pub fn behind(class: Class, uses: Uses, pointer: ExprId) -> Self {
        Self { class, uses, sample: pointer, indirect: true }
    }

    pub fn ty(self, function: &Function) -> &Type {
        let ty = &function.expressions[self.sample].ty;
        if self.indirect { ty.element().unwrap_or(&Type::Unknown) } else { ty }
    }
}

#[derive(Default)]
struct Entry {
    merged_into: Option<Class>,
    marks: Marks,
    pointee: Option<Place>,
    fields: Vec<(Name, Place)>,
}

#[derive(Default)]
pub struct Classes(Vec<Entry>);

impl Classes {
    pub fn fresh(&mut self) -> Class {
        self.0.push(Entry::default());
        Class(self.0.len() as u32 - 1)
    }

    pub fn find(&self, class: Class) -> Class {
        self.0[class.0 as usize].merged_into.map_or(class, |next| self.find(next))
    }

    pub fn same(&self, a: Class, b: Class) -> bool {
        self.find(a) == self.find(b)
    }

    fn entry(&self, class: Class) -> &Entry {
        &self.0[self.find(class).0 as usize]
    }

    fn entry_mut(&mut self, class: Class) -> &mut Entry {
        let class = self.find(class);
        &mut self.0[class.0 as usize]
    }

    pub fn marks(&self, class: Class) -> Marks {
        self.entry(class).marks
    }

    pub fn mark(&mut self, class: Class, marks: Marks) {
        self.entry_mut(class).marks |= marks;
    }

    pub fn pointee(&self, class: Class) -> Option<Place> {
        self.entry(class).pointee
    }

    pub fn fields(&self, class: Class) -> &[(Name, Place)] {
        &self.entry(class).fields
    }

    /// Notes a use of what a class points to.
    pub fn use_pointee(&mut self, pointer: Class, place: Place) {
        let entry = self.entry_mut(pointer);
        entry.marks |= Marks::POINTER;
        let known = entry.pointee.get_or_insert(place);
        known.uses |= place.uses;
        let known = known.class;
        self.unify(known, place.class);
    }

    pub fn use_field(&mut self, record: Class, name: &Name, place: Place) {
        let fields = &mut self.entry_mut(record).fields;
        match fields.iter_mut().find(|(field, _)| field == name) {
            Some((_, known)) => {
                known.uses |= place.uses;
                let known = known.class;
                self.unify(known, place.class);
            }
            None => fields.push((name.clone(), place)),
        }
    }

    pub fn unify(&mut self, a: Class, b: Class) -> Class {
        let (a, b) = (self.find(a), self.find(b));
        if a != b {
            // The older class stays, which keeps chains short and samples in source order.
            let (kept, merged) = if a.0 < b.0 { (a, b) } else { (b, a) };
            let forward = Entry { merged_into: Some(kept), ..Entry::default() };
            let merged = std::mem::replace(&mut self.0[merged.0 as usize], forward);
            self.mark(kept, merged.marks);
            merged.pointee.into_iter().for_each(|place| self.use_pointee(kept, place));
            merged.fields.iter().for_each(|(name, place)| self.use_field(kept, name, *place));
        }
        a
    }
}
