//! Initialiser lists: where each item goes, with the braces that C lets one leave out put back.

use std::ops::Range;

use plansight_model::syntax::{ExprId, ExprKind, Slot};
use plansight_model::types::Type;
use plansight_text::{Kind, Tokens};

use super::{Converter, DEEPEST, NodeId};
use crate::declare::Record;
use crate::tree::Shape;

/// How many levels of braces are put back. A record that holds itself would otherwise take them without end.
const MOST_ELIDED: usize = 16;

/// The items of one pair of braces that have yet to be placed, last first.
type Items = Vec<Item>;

struct Item {
    node: NodeId,
    designator: Range<usize>,
    /// An item that is not a list is converted before it is known where it goes.
    value: Option<ExprId>,
}

impl Converter<'_> {
    pub(super) fn initialiser(&mut self, node: NodeId, ty: &Type) -> ExprId {
        if self.nodes[node].shape != Shape::List || self.depth + MOST_ELIDED >= DEEPEST {
            return self.expression(node);
        }
        self.depth += 1;
        let is_whole = |only: NodeId| match ty {
            Type::Array(element, _) => {
                element.is_integer()
                    && self.nodes[only].shape == Shape::Atom
                    && self.tokens.kind(self.token_range(only).start) == Kind::Text
            }
            Type::Record(_) | Type::Unknown => false,
            _ => true,
        };
        // Braces around a scalar or a string add nothing.
        let value = match self.exactly(node).filter(|&[only]| is_whole(only)) {
            Some([only]) => self.initialiser(only, ty),
            None => {
                let (kind, ty) = self.list(node, ty);
                self.add(kind, ty, self.span(node))
            }
        };
        self.depth -= 1;
        value
    }

    /// A list in braces, and its type with any missing length filled in.
    pub(super) fn list(&mut self, node: NodeId, ty: &Type) -> (ExprKind, Type) {
        let item = |node: NodeId| {
            let designator = self.pieces[self.nodes[node].first - 1].tokens.end..self.token_range(node).start;
            Item { node, designator, value: None }
        };
        let mut items: Items = self.children(node).map(item).collect();
        items.reverse();
        self.fill(&mut items, ty, 0)
    }

    /// Places items in an aggregate. One whose braces were left out takes only as many as it has room for.
    fn fill(&mut self, items: &mut Items, ty: &Type, elided: usize) -> (ExprKind, Type) {
        let near = items.last().and_then(|item| self.token(self.nodes[item.node].first));
        let record = near.and_then(|near| self.scope.record(ty, near));
        let room = match (ty, &record) {
            (Type::Array(_, Some(length)), _) => *length as usize,
            (_, Some(record)) => record.members.len().min(if record.is_union { 1 } else { usize::MAX }),
            _ => usize::MAX,
        };
        let (mut placed, mut next, mut length) = (Vec::new(), Some(0), Some(0));
        while let Some(item) = items.last_mut() {
            let designator = std::mem::take(&mut item.designator);
            if elided > 0 && !placed.is_empty() && (!designator.is_empty() || next >= Some(room)) {
                item.designator = designator;
                break;
            }
            let (slot, target) = match (designator.is_empty(), next) {
                (true, Some(position)) => slot_at(position, ty, record.as_deref()),
                (true, None) => (Slot::Unknown, Type::Unknown),
                (false, _) => {
                    let designated;
                    (designated, next) = self.designated(designator, ty, record.as_deref());
                    designated
                }
            };
            next = next.map(|position| position + 1);
            length = length.zip(next).map(|(length, next)| next.max(length));
            placed.extend(self.next_value(items, &target, elided).map(|value| (slot, value)));
        }
        let ty = match ty {
            Type::Array(element, None) => {
                Type::Array(element.clone(), length.and_then(|length| length.try_into().ok()))
            }
            _ => ty.clone(),
        };
        (ExprKind::List(placed), ty)
    }

    /// Takes the item, or the run of items, that initialises one element or member.
    fn next_value(&mut self, items: &mut Items, target: &Type, elided: usize) -> Option<ExprId> {
        let item = items.last_mut()?;
        if self.nodes[item.node].shape == Shape::List {
            return items.pop().map(|item| self.initialiser(item.node, target));
        }
        let first = *item.value.get_or_insert_with(|| self.expression(item.node));
        let is_part = match (target, self.type_of(first)) {
            (Type::Array(element, _), Type::Array(..)) => !element.is_integer(),
            (Type::Array(_, length), _) => length.is_some(),
            (Type::Record(_), given) => {
                let near = self.token(self.nodes[item.node].first)?;
                given != target && *given != Type::Unknown && self.scope.record(target, near).is_some()
            }
            _ => false,
        };
        if !is_part || elided >= MOST_ELIDED {
            items.pop();
            return Some(first);
        }
        self.depth += 1;
        let (kind, ty) = self.fill(items, target, elided + 1);
        self.depth -= 1;
        let last = self.function.expressions.last()?.span;
        Some(self.add(kind, ty, self.function.expressions[first].span.join(last)))
    }

    /// Where a designator points, and its position. A path of several steps, or a range, has no slot.
    fn designated(
        &mut self,
        designator: Range<usize>,
        ty: &Type,
        record: Option<&Record>,
    ) -> ((Slot, Type), Option<usize>) {
        let tokens = &self.tokens[designator.clone()];
        let nowhere = (Slot::Unknown, Type::Unknown);
        match (tokens.kind(0), tokens.len()) {
            (Kind::Dot, 3) | (Kind::Name, 2) => {
                let name = tokens[tokens.len() - 2].name();
                let member = record.and_then(|record| record.by_name.get(&name)).cloned();
                let position = member.as_ref().map(|(position, _)| *position);
                ((Slot::Field(name), member.map(|(_, ty)| ty).unwrap_or_default()), position)
            }
            (Kind::OpenBracket, length) if tokens.after(0) + 1 == length => {
                let index = self.reader(designator.start + 1..designator.end - 2).integer();
                let position = index.and_then(|index| u32::try_from(index).ok()).map(|index| index as usize);
                (position.map_or(nowhere, |position| slot_at(position, ty, record)), position)
            }
            _ => (nowhere, None),
        }
    }
}

fn slot_at(position: usize, ty: &Type, record: Option<&Record>) -> (Slot, Type) {
    match (ty, record.and_then(|record| record.members.get(position))) {
        (Type::Array(element, _), _) => (Slot::Index(position as u32), (**element).clone()),
        (_, Some((name, ty))) => (if name.is_empty() { Slot::Unknown } else { Slot::Field(name.clone()) }, ty.clone()),
        _ => (Slot::Unknown, Type::Unknown),
    }
}
