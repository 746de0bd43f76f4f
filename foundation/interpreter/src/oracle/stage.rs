//! Lays an input out in memory as a piece of code expects to find it.

use std::io::Write;

use plansight_model::shape::{Layout, Property};

use super::binding::{Binding, Source};
use super::inputs::Input;
use super::roles::{Interface, Part};
use crate::run::{Address, Conversion, IntType, Machine, Memory, ObjectId, Program, Value};
use crate::subject::{Element, Kind, Link, Need, Node, Stream, Subject, Uses};

/// A machine and the record of what was put in it. One stage serves any number of runs.
#[derive(Debug, Default)]
pub struct Stage {
    pub(super) machine: Machine,
    /// For each role, the slot that it was laid out for, and its array or first node.
    pub(super) roles: Vec<Option<(usize, Value)>>,
    /// For each slot, where it is in memory.
    pub(super) cells: Vec<Option<Address>>,
    /// The nodes of lists and trees with their keys, role after role. A header has no key.
    pub(super) nodes: Vec<(ObjectId, usize, Option<i64>)>,
    /// A buffer for the elements of arrays.
    values: Vec<Value>,
    /// All the fuel that runs have been given, and a charge for setting each up.
    issued: u64,
}

/// One way of giving inputs to one piece of code.
#[derive(Clone, Copy)]
pub(super) struct Setting<'a> {
    pub interface: &'a Interface,
    pub subject: &'a Subject<'a>,
    pub binding: &'a Binding,
}

/// Reversing an order maps a key to this less the key, which keeps the usual keys positive and small.
const MIRROR: i64 = 100;

const SETTING_UP: u64 = 25;
/// Keys are made into two letters, which keep their order, counting from this.
pub(super) const LEAST_KEY: i64 = -100;

impl Setting<'_> {
    /// Takes a key to or from the code's own order.
    pub fn oriented(self, key: i64) -> i64 {
        if self.binding.style.reversed { MIRROR - key } else { key }
    }
}

impl Stage {
    /// The work that has been done on it, in steps of the machine.
    pub(super) fn spent(&self) -> u64 {
        self.issued - self.machine.fuel
    }

    /// `None` where the code's types cannot hold the input.
    pub(super) fn set(&mut self, setting: Setting, input: &Input, fuel: u64) -> Option<()> {
        let Setting { subject, binding, interface } = setting;
        self.issued = self.spent() + SETTING_UP + fuel;
        self.machine.reset(&subject.program, fuel);
        self.machine.comparator_is_test = binding.style.comparator_is_test;
        self.roles.clear();
        self.roles.resize(interface.roles.len(), None);
        self.cells.clear();
        self.cells.resize(subject.slots.len(), None);
        self.nodes.clear();
        let mut builder = Builder { stage: self, setting, input };
        for (var, need) in &subject.inputs {
            let value = builder.need(need)?;
            builder.stage.machine.set(&subject.program, *var, value);
        }
        for (slot, &source) in subject.slots.iter().zip(&binding.sources) {
            if let Kind::Literal(size, _) = slot.kind {
                builder.stage.machine.sizes[usize::from(size)] = builder.number(source, 0)?;
            }
        }
        builder.stream()?;
        self.issued += self.machine.memory.cells() as u64 / 2;
        Some(())
    }
}

struct Builder<'a> {
    stage: &'a mut Stage,
    setting: Setting<'a>,
    input: &'a Input,
}

impl Builder<'_> {
    fn memory(&mut self) -> &mut Memory {
        &mut self.stage.machine.memory
    }

    fn need(&mut self, need: &Need) -> Option<Value> {
        Some(match need {
            Need::Slot(slot) => self.slot(*slot)?,
            Need::Pointer(inner, width) => {
                let cell = self.memory().array([Value::ZERO], *width).at(0);
                self.fill(cell, inner)?;
                Value::Pointer(cell)
            }
            Need::Record(fields) => {
                let record = self.memory().record();
                fields.iter().try_for_each(|(field, inner)| self.fill(record.at((*field).into()), inner))?;
                Value::Aggregate(record)
            }
        })
    }

    fn fill(&mut self, cell: Address, need: &Need) -> Option<()> {
        if let Need::Slot(slot) = need {
            self.stage.cells[*slot] = Some(cell);
        }
        let value = self.need(need)?;
        self.memory().place(cell, value).ok()
    }

    /// A small number that differs between inputs and between slots.
    fn noise(&self, slot: usize) -> i64 {
        2 + (self.input.noise + 3 * slot as i64) % 7
    }

    /// The length of an array that plays no role: enough to be walked beside any that does.
    fn room(&self) -> i64 {
        self.input.values.iter().map(Vec::len).max().unwrap_or(0).max(12) as i64 + 2
    }

    fn number(&self, source: Source, slot: usize) -> Option<i64> {
        let values = &self.input.values;
        Some(match source {
            Source::Scalar(role, _) if self.setting.interface.roles[role].part == Part::Key => {
                self.setting.oriented(values[role][0])
            }
            Source::Scalar(role, offset) => values[role].first()? + i64::from(offset),
            Source::Length(role, offset) => values[role].len() as i64 + i64::from(offset),
            Source::Half(role) => values[role][0] / 2,
            Source::First(role) | Source::Holder(role) => self.setting.oriented(*values[role].first()?),
            Source::Constant(constant) => constant,
            _ => self.noise(slot),
        })
    }

    fn slot(&mut self, slot: usize) -> Option<Value> {
        let source = self.setting.binding.sources[slot];
        match (&self.setting.subject.slots[slot].kind, source) {
            (Kind::Number { is_element: true, .. }, Source::Noise) => {
                // A stray key must sometimes be found, or a search for it would go unnoticed.
                let mut collections = self.setting.interface.collections().filter(|(_, role)| role.is_read);
                let elements = collections.next().map_or(&[][..], |(role, _)| &self.input.values[role]);
                let noise = self.noise(slot);
                Some(Value::int(elements.get(noise as usize - 2).map_or(noise, |&key| self.setting.oriented(key))))
            }
            (Kind::Number { conversion, .. }, Source::Noise) => {
                Some(Value::int(self.noise(slot)).converted(*conversion))
            }
            (Kind::Number { conversion, .. }, _) => {
                self.element(&Element::Number(*conversion), self.number(source, slot)?)
            }
            (Kind::Array { element, width, .. }, Source::Holder(_)) => {
                self.row(element, *width, self.number(source, slot)?)
            }
            (Kind::Array { elements, width, element: Element::Number(_), .. }, Source::Noise)
                if !elements.intersects(Uses::READ) =>
            {
                Some(self.memory().allocate(4096 * i64::from(*width).max(1), true))
            }
            (Kind::Array { element, width, .. }, Source::Constant(filler)) => {
                self.array(element, *width, (0..self.room()).map(|_| filler), false)
            }
            (Kind::Array { element, width, .. }, Source::Noise) => {
                let noise = self.noise(slot);
                self.array(element, *width, (0..self.room()).map(|n| (n * n + noise) % 11), false)
            }
            (Kind::Array { element, width, .. }, _) => {
                let role = source.role()?;
                let start =
                    self.collection(role, slot, |this| this.role_array(role, element, *width))?.address().ok()?;
                let end = self.input.values[role].len() as i64 + i64::from(self.setting.binding.style.origin);
                Some(Value::Pointer(start.offset(match source {
                    Source::End(_) => end,
                    Source::Last(_) => end - 1,
                    _ => 0,
                })))
            }
            (Kind::Linked { .. }, Source::Constant(_)) => Some(Value::ZERO),
            (Kind::Linked { node, .. }, Source::Start(role) | Source::Header(role)) => {
                self.collection(role, slot, |this| match this.setting.interface.roles[role].layout() {
                    Some(Layout::Tree) => this.tree(role, node),
                    _ => this.list(role, node),
                })
            }
            (Kind::Linked { node, .. }, _) => Some(Value::Pointer(self.node(node, self.number(source, slot)?)?.at(0))),
            (Kind::Literal(..), _) => None,
        }
    }

    /// A role's collection, which is built for the first slot that wants it.
    fn collection(
        &mut self,
        role: usize,
        slot: usize,
        build: impl FnOnce(&mut Self) -> Option<Value>,
    ) -> Option<Value> {
        if self.stage.roles[role].is_none() {
            self.stage.roles[role] = Some((slot, build(self)?));
        }
        self.stage.roles[role].map(|(_, value)| value)
    }

    /// Whether the code has been told how long a role is.
    fn knows_length(&self, role: usize) -> bool {
        let Setting { interface, binding, .. } = self.setting;
        binding.sources.iter().any(|source| match *source {
            Source::Scalar(other, _) | Source::Half(other) => interface.roles[other].part == Part::Size,
            Source::Length(..) => true,
            Source::Last(other) | Source::End(other) => other == role,
            _ => false,
        })
    }

    fn role_array(&mut self, index: usize, element: &Element, width: u16) -> Option<Value> {
        let (setting, values) = (self.setting, &self.input.values);
        let (role, style) = (&setting.interface.roles[index], setting.binding.style);
        match (role.layout()?, element) {
            (Layout::Flags(_), _) => {
                self.array(element, width, values[index].iter().map(|_| style.reversed.into()), false)
            }
            (Layout::Matrix(_, columns), Element::Row(inner, inner_width)) => {
                let columns = setting.interface.value(columns, values)?.max(1) as usize;
                let rows = values[index]
                    .chunks(columns)
                    .map(|row| self.array(inner, *inner_width, row.iter().copied(), false));
                let rows: Vec<_> = rows.collect::<Option<_>>()?;
                Some(Value::Pointer(self.memory().array(rows, width).at(0)))
            }
            (layout, _) => {
                let terminated = *layout == Layout::String || !self.knows_length(index);
                if terminated && values[index].iter().any(|&key| setting.oriented(key) == 0) {
                    return None;
                }
                let unused = (0..style.origin).map(|_| MIRROR / 2);
                self.array(
                    element,
                    width,
                    unused.chain(values[index].iter().map(|&key| setting.oriented(key))),
                    terminated,
                )
            }
        }
    }

    fn array(
        &mut self,
        element: &Element,
        width: u16,
        keys: impl Iterator<Item = i64>,
        terminated: bool,
    ) -> Option<Value> {
        let mut values = std::mem::take(&mut self.stage.values);
        values.clear();
        for key in keys {
            values.push(if let Element::Number(conversion) = element {
                number(key, *conversion)?
            } else {
                self.element(element, key)?
            });
        }
        let array = self.memory().array(values.iter().copied().chain(terminated.then_some(Value::ZERO)), width);
        self.stage.values = values;
        Some(Value::Pointer(array.at(0)))
    }

    fn element(&mut self, element: &Element, key: i64) -> Option<Value> {
        match element {
            Element::Number(conversion) => number(key, *conversion),
            Element::Pointer(inner, width) => self.array(inner, *width, [key].into_iter(), false),
            Element::Row(inner, width) => self.row(inner, *width, key),
            Element::Record(fields) => {
                let record = self.memory().record();
                self.memory().place(record.at(Program::KEY_FIELD.into()), Value::integer(key)).ok()?;
                for (position, (field, inner)) in fields.iter().enumerate() {
                    // Only the first field must be able to hold the key; a later one may be a flag.
                    let value = self.element(inner, key).or((position > 0).then_some(Value::int(1)))?;
                    self.memory().place(record.at((*field).into()), value).ok()?;
                }
                Some(Value::Aggregate(record))
            }
        }
    }

    fn row(&mut self, element: &Element, width: u16, key: i64) -> Option<Value> {
        let letters = [(key - LEAST_KEY) / 26, (key - LEAST_KEY) % 26].map(|digit| i64::from(b'a') + digit);
        self.array(element, width, letters.into_iter(), true)
    }

    /// A node whose links are all null.
    fn node(&mut self, node: &Node, key: i64) -> Option<ObjectId> {
        let record = self.element(&node.payload, key)?;
        Some(self.memory().array([record], 0))
    }

    fn link(&mut self, from: ObjectId, link: Link, to: ObjectId) -> Option<()> {
        let cell = link_cell(self.memory(), from.at(0), link)?;
        self.memory().place(cell, Value::Pointer(to.at(0))).ok()
    }

    /// The link that is not one of the forward ones leads back: to the previous node, or to the parent.
    fn link_both_ways(&mut self, node: &Node, from: ObjectId, side: usize, to: ObjectId) -> Option<()> {
        let forward = self.setting.binding.style.links;
        self.link(from, *node.links.get(forward[side])?, to)?;
        let back = (0..node.links.len()).find(|link| !forward.contains(link));
        back.map_or(Some(()), |back| self.link(to, node.links[back], from))
    }

    fn list(&mut self, role: usize, node: &Node) -> Option<Value> {
        let (setting, first) = (self.setting, self.stage.nodes.len());
        let header = setting.binding.sources.contains(&Source::Header(role)).then_some(None);
        for key in header.into_iter().chain(self.input.values[role].iter().copied().map(Some)) {
            let object = self.node(node, setting.oriented(key.unwrap_or(MIRROR / 2)))?;
            if let Some(&(last, ..)) = self.stage.nodes[first..].last() {
                self.link_both_ways(node, last, 0, object)?;
            }
            self.stage.nodes.push((object, role, key));
        }
        let (Some(&(head, ..)), Some(&(last, ..))) = (self.stage.nodes.get(first), self.stage.nodes.last()) else {
            return Some(Value::ZERO);
        };
        if setting.binding.style.circular {
            self.link_both_ways(node, last, 0, head)?;
        }
        Some(Value::Pointer(head.at(0)))
    }

    fn tree(&mut self, role: usize, node: &Node) -> Option<Value> {
        let (interface, keys, first) = (self.setting.interface, &self.input.values[role], self.stage.nodes.len());
        let is_sorted = interface.properties(&interface.roles[role]).any(|(it, _)| it == Property::Sorted);
        let rank = |index: usize| if is_sorted { keys[index] } else { (keys[index] * 37 + index as i64 * 11) % 101 };
        let mut children = vec![[None; 2]; keys.len()];
        for (index, &key) in keys.iter().enumerate() {
            let object = self.node(node, key)?;
            self.stage.nodes.push((object, role, Some(key)));
            let mut parent = 0;
            while parent != index {
                let side = usize::from(rank(index) >= rank(parent));
                if children[parent][side].is_none() {
                    self.link_both_ways(node, self.stage.nodes[first + parent].0, side, object)?;
                }
                parent = *children[parent][side].get_or_insert(index);
            }
        }
        Some(self.stage.nodes.get(first).map_or(Value::ZERO, |(root, ..)| Value::Pointer(root.at(0))))
    }

    fn stream(&mut self) -> Option<()> {
        let Setting { subject, binding, .. } = self.setting;
        let Some(role) = binding.style.streamed else { return Some(()) };
        let keys = self.input.values[role].iter().map(|&key| self.setting.oriented(key));
        if binding.style.sentinel.is_some_and(|sentinel| keys.clone().any(|key| key <= 0 || key == sentinel)) {
            return None;
        }
        let input = &mut self.stage.machine.streams.input;
        for key in keys.chain(binding.style.sentinel).skip(binding.sources.contains(&Source::First(role)).into()) {
            match subject.stream? {
                Stream::Numbers => write!(input, " {key}").ok()?,
                Stream::Characters => input.push(key.try_into().ok()?),
            }
        }
        Some(())
    }
}

/// `None` where the type cannot hold the key.
#[inline]
fn number(key: i64, conversion: Conversion) -> Option<Value> {
    match Value::integer(key).converted(conversion) {
        Value::Int(held, ty) if held != key || key < 0 && ty == IntType::SIZE => None,
        value => Some(value),
    }
}

/// Where a node keeps one of its links.
pub(super) fn link_cell(memory: &mut Memory, node: Address, link: Link) -> Option<Address> {
    let field = memory.field(node, link.field).ok()?;
    link.index.map_or(Some(field), |index| Some(memory.elements(field, 2, 8).ok()?.offset(index.into())))
}
