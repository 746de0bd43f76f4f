//! Reads off how each role is used, which gives it a name and a shape.

use std::collections::BTreeMap;

use plansight_model::Name;
use plansight_model::operator::BinaryOp;
use plansight_model::syntax::{ExprId, ExprKind, StmtKind};
use plansight_model::types::Type;

use crate::roles::{Cast, Standing};
use crate::tree;
use crate::typing::Types;

/// A name of no more letters than this says less than the role's use does.
const CRYPTIC: usize = 3;

impl Cast<'_> {
    /// The role that a pointer is worked out from, followed back through the start of a cursor.
    pub fn origin(&self, id: ExprId) -> Option<usize> {
        let Some(role) = self.role(id) else {
            return match *self.kind(id) {
                ExprKind::Step { target: it, .. }
                | ExprKind::Cast(it)
                | ExprKind::Binary(BinaryOp::Add | BinaryOp::Sub, it, _) => self.origin(it),
                _ => None,
            };
        };
        let start = self.start(role).filter(|_| self.roles[role].standing != Standing::Parameter);
        start.filter(|it| self.position(*it) < self.position(id)).and_then(|it| self.origin(it)).or(Some(role))
    }

    fn position(&self, id: ExprId) -> Option<usize> {
        self.expressions.iter().position(|&it| it == id)
    }

    /// The first value that a role is given.
    fn start(&self, role: usize) -> Option<ExprId> {
        if let Standing::Local(Some(start)) = self.roles[role].standing {
            return Some(start);
        }
        let declared = self.statements.iter().find_map(|&it| match &self.function().statements[it].kind {
            StmtKind::Declare(variables) => variables.iter().find(|it| self.role_of(it.0) == Some(role))?.1,
            _ => None,
        });
        declared.or_else(|| self.values(role, None).next())
    }

    /// What is assigned to a role with this operator.
    fn values(&self, role: usize, wanted: Option<BinaryOp>) -> impl Iterator<Item = ExprId> {
        self.expressions.iter().filter_map(move |&it| match *self.kind(it) {
            ExprKind::Assign { op, target, value } if op == wanted && self.role(target) == Some(role) => Some(value),
            _ => None,
        })
    }

    /// Each use of an element or a field of what a role points to.
    pub fn elements(&self, role: usize) -> Vec<ExprId> {
        let is_element = |&id: &ExprId| match *self.kind(id) {
            ExprKind::Deref(base) | ExprKind::Index(base, _) | ExprKind::Member { base, arrow: true, .. } => {
                self.role(id).is_none() && self.origin(base) == Some(role)
            }
            _ => false,
        };
        self.expressions.iter().copied().filter(is_element).collect()
    }

    fn is_index(&self, role: usize) -> bool {
        self.expressions
            .iter()
            .any(|&it| matches!(*self.kind(it), ExprKind::Index(_, index) if self.origin(index) == Some(role)))
    }

    /// It points to one record, and not to several.
    pub fn is_one_record(&self, role: usize) -> bool {
        let is_own_field =
            |&it: &ExprId| tree::member(self.function(), it).is_some_and(|it| self.role(it.0) == Some(role));
        !self.roles[role].is_written && self.elements(role).iter().all(is_own_field)
    }

    pub fn is_stored_through(&self, role: usize) -> bool {
        let elements = self.elements(role);
        self.expressions.iter().any(|&it| match *self.kind(it) {
            ExprKind::Assign { mut target, .. } | ExprKind::Step { mut target, .. } => {
                while let ExprKind::Member { base, arrow: false, .. } = *self.kind(target) {
                    target = base;
                }
                elements.contains(&target)
            }
            _ => false,
        })
    }

    /// The fields of a role's record that lead to more of its kind.
    pub fn links(&self, role: usize, types: &Types) -> usize {
        let own = types.of_role(role);
        let Some(Type::Record(record)) = own.element() else { return 0 };
        types.fields(record).filter(|it| it.1 == own).count()
    }

    /// The whole number that comes in and that the first loop's test is about.
    fn count(&self, types: &Types) -> Option<usize> {
        let function = self.function();
        let first = self.statements.iter().find(|&&it| tree::is_loop(function, it))?;
        let header = self.roots(*first);
        let is_count = |&it: &usize| {
            self.roles[it].standing == Standing::Parameter
                && matches!(types.of_role(it), Type::Int { .. } | Type::Unknown)
        };
        // What is tested for equality is a key, and what is an index is a start.
        let mut sides = Vec::new();
        let mut pending = header[..header.len().min(1)].to_vec();
        pending.extend(
            self.statements
                .iter()
                .filter_map(|&it| match function.statements[it].kind {
                    StmtKind::For { init: Some(init), .. } if it == *first => Some(tree::roots(function, init)),
                    _ => None,
                })
                .flatten(),
        );
        pending.reverse();
        while let Some(id) = pending.pop() {
            match (self.role(id), self.kind(id)) {
                (Some(role), _) => sides.push(role),
                (_, ExprKind::Binary(BinaryOp::Eq | BinaryOp::Ne, left, _)) if self.role(*left).is_none() => {}
                (_, ExprKind::Binary(..) | ExprKind::Step { .. } | ExprKind::Cast(_) | ExprKind::Assign { .. }) => {
                    pending.extend(tree::operands(function, id));
                }
                _ => {}
            }
        }
        sides.into_iter().find(is_count)
    }
}

fn is_text(ty: &Type) -> bool {
    matches!(ty.element(), Some(Type::Int { bits: 8, .. }))
}

pub fn name_roles(cast: &mut Cast, types: &Types) {
    let count = cast.count(types);
    let name = |role: usize| {
        let (own, ty) = (&cast.roles[role], types.of_role(role));
        let is_walked = !cast.elements(role).is_empty();
        let is_stepped =
            |&it: &ExprId| matches!(*cast.kind(it), ExprKind::Step { target, .. } if cast.role(target) == Some(role));
        Some(match own.standing {
            _ if own.name.len() > CRYPTIC => return None,
            _ if count == Some(role) => "count",
            _ if cast.links(role, types) > 0 => {
                if own.is_written {
                    "node"
                } else {
                    "head"
                }
            }
            _ if is_walked && cast.is_stored_through(role) && cast.elements(role).len() == 1 => "target",
            Standing::Parameter if is_walked && !cast.is_one_record(role) => {
                if is_text(ty) {
                    "text"
                } else {
                    "items"
                }
            }
            _ if ty.element().is_some() => {
                own.is_written.then_some(if is_walked || cast.is_counter(role) { "cursor" } else { "item" })?
            }
            _ if cast.is_counter(role) => return None,
            _ if cast.values(role, Some(BinaryOp::Add)).next().is_some() => "total",
            _ if cast.is_index(role) => (!own.is_written).then_some("index")?,
            Standing::Local(_) if cast.expressions.iter().any(is_stepped) => {
                (cast.result == Some(role)).then_some("tally")?
            }
            Standing::Local(_) if cast.result == Some(role) => "result",
            Standing::Parameter if own.name.len() == 1 => "value",
            _ => return None,
        })
    };
    let wishes = (0..cast.roles.len()).map(|role| (role, name(role).map_or(cast.roles[role].name.clone(), Name::from)));
    cast.name(wishes.collect());
}

pub fn shapes(cast: &Cast, types: &Types) -> BTreeMap<Name, String> {
    let count = cast.count(types).map(|it| &cast.roles[it].name);
    let loops = cast.statements.iter().filter(|&&it| tree::is_loop(cast.function(), it)).count();
    let shape = |role: usize| {
        let (ty, elements) = (types.of_role(role), cast.elements(role));
        let is_read_once = loops == 1
            && !cast.is_stored_through(role)
            && elements.iter().all(|&it| cast.source(it) == cast.source(elements[0]));
        Some(match (cast.links(role, types), count) {
            _ if elements.is_empty() => return None,
            (1, _) => "list".into(),
            (2, _) => "tree".into(),
            (_, None) if is_text(ty) => "string".into(),
            _ if elements.iter().all(|&it| matches!(cast.kind(it), ExprKind::Member { .. })) => return None,
            (_, Some(count)) if is_read_once => format!("sequence[{count}]"),
            (_, Some(count)) if ty.element()?.element().is_none() => format!("array[{count}]"),
            _ => return None,
        })
    };
    cast.parameters.iter().filter_map(|&role| Some((cast.roles[role].name.clone(), shape(role)?))).collect()
}
