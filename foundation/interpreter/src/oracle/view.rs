//! Reads the state that a run has left back into the plan's terms.

use plansight_model::shape::Layout;

use super::stage::{LEAST_KEY, Setting, Stage, link_cell};
use crate::run::{Access, Address, Memory, ObjectId, Program, Value};
use crate::subject::{Element, Kind, Node, Output};

/// In a linked structure: a node that was not in the input, and the end of a branch.
pub(super) const NEW_NODE: i64 = i64::MAX;
pub(super) const NO_NODE: i64 = i64::MIN;

/// A structure with more nodes than this has a cycle.
const MOST_NODES: usize = 160;

/// The key that an element holds.
fn key(memory: &Memory, element: &Element, value: Value) -> Option<f64> {
    let first = match value {
        Value::Pointer(at) => at,
        Value::Aggregate(object) => object.at(0),
        _ => return value.number(),
    };
    let inner = |element, offset: u16| key(memory, element, memory.peek(first.offset(offset.into()))?);
    match element {
        Element::Number(_) => None,
        Element::Pointer(element, _) => inner(element, 0),
        Element::Row(element, _) => {
            let (high, low) = (inner(element, 0)? - f64::from(b'a'), inner(element, 1)? - f64::from(b'a'));
            Some(26.0 * high + low + LEAST_KEY as f64)
        }
        Element::Record(fields) => match fields.first() {
            Some((field, element)) => inner(element, *field),
            None => memory.peek(first.offset(Program::KEY_FIELD.into()))?.number(),
        },
    }
}

/// Where a role's array was put.
pub(super) struct ArrayView<'a> {
    setting: Setting<'a>,
    first: Address,
    /// Its nodes, where it was laid out as a list.
    nodes: Vec<ObjectId>,
    element: &'a Element,
    layout: &'a Layout,
}

impl ArrayView<'_> {
    /// The keys of the first `length` elements. NaN stands for what is no key.
    pub fn keys(&self, memory: &Memory, length: usize) -> impl Iterator<Item = f64> {
        (0..length as i64).map(move |index| self.key(memory, index).unwrap_or(f64::NAN))
    }

    fn key(&self, memory: &Memory, index: i64) -> Option<f64> {
        let reversed = self.setting.binding.style.reversed;
        if let (Layout::Matrix(..), Element::Row(element, _)) = (self.layout, self.element) {
            let row = |row| memory.peek(self.first.offset(row))?.address().ok();
            let columns = memory.length(row(0)?.object) as i64;
            return key(memory, element, memory.peek(row(index.checked_div(columns)?)?.offset(index % columns))?);
        }
        let cell = self.nodes.get(index as usize).map_or(self.first.offset(index), |node| node.at(0));
        let key = key(memory, self.element, memory.peek(cell)?)?;
        Some(match self.layout {
            Layout::Flags(_) => f64::from(key != f64::from(reversed)),
            _ if reversed => self.setting.oriented(0) as f64 - key,
            _ => key,
        })
    }
}

impl Stage {
    pub(super) fn array<'a>(&self, setting: Setting<'a>, role: usize) -> Option<ArrayView<'a>> {
        let (slot, start) = self.roles[role]?;
        let (Kind::Array { element, .. } | Kind::Linked { node: Node { payload: element, .. }, .. }) =
            &setting.subject.slots[slot].kind
        else {
            return None;
        };
        let nodes = self.nodes.iter().filter(|(_, other, _)| *other == role).map(|&(node, ..)| node).collect();
        let first = start.address().ok()?.offset(setting.binding.style.origin.into());
        Some(ArrayView { setting, first, nodes, element, layout: setting.interface.roles[role].layout()? })
    }

    pub(super) fn see(&self, setting: Setting, output: Output, returned: Option<Value>) -> Option<Value> {
        let machine = &self.machine;
        match output {
            Output::Returned => returned,
            Output::Variable(var) | Output::Working(var) => machine.get(&setting.subject.program, var),
            Output::Cell(slot) => machine.memory.peek(self.cells[slot]?),
            Output::FirstNode => self.nodes.first().map(|(node, ..)| Value::Pointer(node.at(0))),
            Output::Exit => {
                Some(Value::integer(machine.last_test.map_or(-1, |(test, way)| 2 * i64::from(test) + i64::from(way))))
            }
            Output::PrintedNumber => machine.streams.last_number,
            Output::PrintedWords => Some(Value::integer((machine.streams.wording >> 16) as i64)),
        }
    }

    /// The role and the index of the element or node at an address.
    pub(super) fn locate(&self, setting: Setting, at: Address) -> Option<(usize, i64)> {
        if let Some(found) = self.nodes.iter().position(|(node, ..)| *node == at.object) {
            let (_, role, key) = self.nodes[found];
            let before = self.nodes[..found].iter().filter(|(_, other, key)| *other == role && key.is_some());
            return key.map(|_| (role, before.count() as i64));
        }
        let holds =
            |it: &Option<(usize, Value)>| matches!(it, Some((_, Value::Pointer(start))) if start.object == at.object);
        Some((self.roles.iter().position(holds)?, i64::from(at.index) - i64::from(setting.binding.style.origin)))
    }

    /// The indexes of a role's elements that the traced run touched, in the order that it first did.
    pub(super) fn touched(&self, setting: Setting, role: usize, wanted: impl Fn(&Access) -> bool) -> Vec<i64> {
        let mut indexes = Vec::new();
        for access in self.machine.memory.trace.iter().flatten().filter(|access| wanted(access)) {
            if let Some((_, index)) = self.locate(setting, access.address).filter(|(found, _)| *found == role)
                && !indexes.contains(&index)
            {
                indexes.push(index);
            }
        }
        indexes
    }

    /// The keys of the list or tree that a value points to, a tree's in preorder. `None` if it is not sound.
    pub(super) fn structure(&mut self, setting: Setting, start: Value) -> Option<Vec<i64>> {
        let (node, is_tree) = self.roles.iter().zip(&setting.interface.roles).find_map(|(placed, role)| {
            let Kind::Linked { node, .. } = &setting.subject.slots[placed.as_ref()?.0].kind else { return None };
            Some((node, role.layout() == Some(&Layout::Tree)))
        })?;
        let style = setting.binding.style;
        let (mut keys, mut pending) = (Vec::new(), vec![start]);
        for visited in 0..MOST_NODES {
            match pending.pop() {
                None => return Some(keys),
                Some(Value::Int(0, _)) if is_tree => keys.push(NO_NODE),
                Some(Value::Int(0, _)) if !style.circular || visited == 0 => {}
                Some(next) if style.circular && visited > 0 && next == start => {}
                Some(Value::Pointer(at)) => {
                    keys.extend(self.node_key(setting, node, at));
                    for &link in style.links[..1 + usize::from(is_tree)].iter().rev() {
                        let cell = link_cell(&mut self.machine.memory, at, *node.links.get(link)?)?;
                        pending.push(self.machine.memory.peek(cell)?);
                    }
                }
                Some(_) => return None,
            }
        }
        None
    }

    /// Code may move keys between nodes in place of moving the nodes.
    fn node_key(&self, setting: Setting, node: &Node, at: Address) -> Option<i64> {
        let Some(&(.., original)) = self.nodes.iter().find(|(node, ..)| *node == at.object) else {
            return Some(NEW_NODE);
        };
        let memory = &self.machine.memory;
        let current = memory.peek(at).filter(|_| node.keyed).and_then(|record| key(memory, &node.payload, record));
        original.map(|original| current.map_or(original, |key| setting.oriented(key as i64)))
    }
}
