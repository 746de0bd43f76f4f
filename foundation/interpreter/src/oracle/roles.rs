//! A form's parameters, and the part that each plays.

use plansight_model::Name;
use plansight_model::normal::VarId;
use plansight_model::plan::Header;
use plansight_model::shape::{Condition, Formula, Layout};

use crate::subject::{Kind, Subject, Uses};

#[derive(Debug)]
pub(super) struct Role {
    pub name: Name,
    pub part: Part,
    /// The form's own slot for it, if it uses it at all.
    pub slot: Option<usize>,
    pub is_read: bool,
    pub is_written: bool,
    pub holds_characters: bool,
}

#[derive(Debug, PartialEq)]
pub(super) enum Part {
    /// The length of a collection.
    Size,
    /// An index into a collection.
    Position,
    /// A value that is compared with elements, or stored among them.
    Key,
    Number,
    Collection(Layout),
}

/// What a form takes, and what must hold of it.
#[derive(Debug)]
pub(super) struct Interface {
    pub roles: Vec<Role>,
    pub requires: Vec<Condition>,
    pub distinctive: bool,
}

impl Role {
    pub fn layout(&self) -> Option<&Layout> {
        if let Part::Collection(layout) = &self.part { Some(layout) } else { None }
    }

    /// The length of an array, as its shape gives it.
    pub fn length(&self) -> Option<&Formula> {
        match self.layout()? {
            Layout::Array(length) | Layout::Sequence(length) | Layout::Flags(length) => Some(length),
            _ => None,
        }
    }

    pub fn is_array(&self) -> bool {
        self.length().is_some() || matches!(self.layout(), Some(Layout::String | Layout::Matrix(..)))
    }

    /// Code that has nothing to play this role is not the plan.
    pub fn is_needed(&self) -> bool {
        self.part != Part::Size && (self.is_read || self.is_written && self.layout().is_some())
    }
}

impl Interface {
    pub fn of(header: &Header, form: &Subject) -> Option<Self> {
        let function = form.function;
        let layout = |var: VarId| header.shapes.get(&function.variables[var].name)?.layout().ok();
        let layouts: Vec<_> = function.parameters.iter().map(|&var| layout(var)).collect();
        let has_collection = layouts.iter().flatten().any(|layout| *layout != Layout::Value);
        let is_size = |name: &str| {
            layouts.iter().flatten().any(|layout| match layout {
                Layout::Array(size) | Layout::Sequence(size) | Layout::Flags(size) => size.mentions(name),
                Layout::Matrix(rows, columns) => rows.mentions(name) || columns.mentions(name),
                _ => false,
            })
        };
        let role = |(&var, layout): (&VarId, &Option<Layout>)| {
            let (variable, slot) = (&function.variables[var], form.slot_of(var));
            let used = slot.map(|slot| &form.slots[slot]);
            let part = match (layout, used.map(|it| &it.kind)) {
                (Some(layout), _) if *layout != Layout::Value => Part::Collection(layout.clone()),
                (None, _) if variable.ty.element().is_some() => return None,
                _ if is_size(&variable.name) => Part::Size,
                (_, Some(Kind::Number { is_element: true, .. })) if has_collection => Part::Key,
                (_, Some(Kind::Number { is_index: true, .. })) if has_collection => Part::Position,
                _ => Part::Number,
            };
            let uses = used.map_or(Uses::empty(), |slot| match &slot.kind {
                Kind::Array { elements, .. } => *elements,
                Kind::Linked { .. } => Uses::COPIED,
                _ => slot.uses,
            });
            Some(Role {
                name: variable.name.clone(),
                part,
                slot,
                is_read: uses.intersects(Uses::READ),
                is_written: uses.contains(Uses::WRITTEN),
                holds_characters: variable.ty.element().unwrap_or(&variable.ty).size() == Some(1),
            })
        };
        let roles = function.parameters.iter().zip(&layouts).map(role).collect::<Option<_>>()?;
        let requires = header.requires.iter().map(|text| Condition::parse(text).ok()).collect::<Option<_>>()?;
        Some(Self { roles, requires, distinctive: header.distinctive })
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.roles.iter().position(|role| role.name == name)
    }

    pub fn collections(&self) -> impl Iterator<Item = (usize, &Role)> + Clone {
        self.roles.iter().enumerate().filter(|(_, role)| role.layout().is_some())
    }

    pub fn scalars(&self) -> impl Iterator<Item = (usize, &Role)> + Clone {
        self.roles.iter().enumerate().filter(|(_, role)| role.layout().is_none())
    }
}
