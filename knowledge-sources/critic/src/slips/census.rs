//! How often a function does the same thing. A token that disagrees with all its peers stands out.

use plansight_model::syntax::{ExprId, ExprKind};
use rustc_hash::FxHashMap;

use super::classes::{constant, shape};
use super::layout::{Layout, Role};
use crate::edits::Token;

/// What is counted. An expression is given by its hash.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Entry {
    Copy(u32),
    Setting(u32),
    /// An expression has a role beside a number.
    Beside(u32, Role, i64),
    /// An operator or a number is in one of its [`contexts`].
    Peer(usize, u32, Token),
}

#[derive(Default)]
pub(super) struct Census(FxHashMap<Entry, usize>);

impl Census {
    pub fn of(layout: &Layout) -> Self {
        let mut census = Self::default();
        for &id in &layout.order {
            let (node, hash) = (layout.node(id), layout.hashes[id.index()]);
            let number = node.sibling.and_then(|it| constant(layout.syntax, it)).map(|it| (node.role, it));
            let number = number.or((node.role == Role::Dereferenced).then_some((Role::Indexed, 0)));
            let token = match layout.syntax.expressions[id].kind {
                ExprKind::Binary(op, ..) | ExprKind::Assign { op: Some(op), .. } | ExprKind::Step { op, .. } => {
                    Some(Token::Operator(op))
                }
                _ => constant(layout.syntax, id).map(Token::Number),
            };
            let peers = token.into_iter().flat_map(|token| peers(layout, id, token));
            let beside = number.map(|(role, it)| Entry::Beside(hash, role, it));
            for entry in [Entry::Copy(hash), Entry::Setting(node.setting)].into_iter().chain(beside).chain(peers) {
                *census.0.entry(entry).or_default() += 1;
            }
        }
        census
    }

    pub fn count(&self, entry: Entry) -> usize {
        self.0.get(&entry).copied().unwrap_or(0)
    }
}

/// What is counted if an expression has this token.
pub(super) fn peers(layout: &Layout, id: ExprId, token: Token) -> [Entry; 3] {
    let contexts = contexts(layout, id);
    std::array::from_fn(|it| Entry::Peer(it, contexts[it], token))
}

/// Three ways to be in the same place as an operator or a number: by the code on each side, and by the kind of code.
fn contexts(layout: &Layout, id: ExprId) -> [u32; 3] {
    let (node, hash) = (layout.node(id), |id: ExprId| layout.hashes[id.index()]);
    let kind = |id: ExprId| u32::from(shape(layout.syntax, id));
    let place = (node.role as u32) << 8 | layout.units[node.unit].part as u32;
    match layout.syntax.expressions[id].kind {
        ExprKind::Binary(_, left, right) | ExprKind::Assign { target: left, value: right, .. } => {
            [hash(left), hash(right), kind(left) << 24 | kind(right) << 16 | place]
        }
        ExprKind::Step { target, .. } => [hash(target), 0, place],
        _ => {
            let within = layout.units[node.unit].within.and_then(|it| layout.loops[it].test);
            let bound = within.and_then(|it| crate::edits::operands(&layout.syntax.expressions[it].kind).pop());
            [node.setting, bound.map_or(0, hash) ^ place, node.sibling.map_or(0, kind) << 16 | place]
        }
    }
}
