//! Writes a piece of a function as a function of a plan file: on its own, with its inputs as named roles, and with
//! every declaration that a compiler needs.
//!
//! It reads syntax trees and gives text. It must not know how plans are matched, so it offers several [`Manner`]s,
//! and the caller keeps the most general draft that still matches the code that it came from.

mod asides;
mod callees;
mod constants;
mod declarations;
mod excerpt;
mod liberties;
pub mod measure;
mod printer;
mod roles;
mod tree;
mod typing;
mod usage;
mod wording;

use std::collections::BTreeMap;

use plansight_model::Name;

pub use excerpt::Excerpt;
pub use liberties::Liberty;
use roles::{Cast, Standing};
use typing::Types;

/// How far a draft goes from the code.
#[derive(Clone, Copy, Debug)]
pub struct Manner {
    /// Fixed paths such as `list->count`, strings and named constants become roles.
    roles: bool,
    /// Calls that print, read, allocate or release become holes, and logging is left out.
    holes: bool,
    /// It returns what the code goes on to use, and starts its variables as the code does.
    frame: bool,
    /// Its pointers have shapes, so that it can be run and can match any sequence.
    shapes: bool,
    /// The project's own functions become holes for any function that has a word of their name.
    words: bool,
    /// A bit for each [`Liberty`] that it takes.
    liberties: u8,
}

impl Manner {
    /// The most general first.
    pub const ALL: [Self; 7] = [
        Self { words: true, ..Self::GENERAL },
        Self::GENERAL,
        Self { roles: true, holes: true, frame: false, ..Self::FAITHFUL },
        Self { holes: true, ..Self::FAITHFUL },
        Self { roles: true, ..Self::FAITHFUL },
        Self::FAITHFUL,
        Self { frame: false, ..Self::FAITHFUL },
    ];

    const GENERAL: Self = Self { roles: true, holes: true, frame: true, shapes: true, ..Self::FAITHFUL };

    /// The code as it stands.
    pub const FAITHFUL: Self =
        Self { roles: false, holes: false, frame: true, shapes: false, words: false, liberties: 0 };

    /// The most general manner with each set of liberties, the fewest first.
    pub fn free() -> Vec<Self> {
        let mut all: Vec<_> =
            (0..1 << Liberty::ALL.len()).map(|liberties| Self { liberties, ..Self::ALL[0] }).collect();
        all.sort_by_key(|it| it.liberties.count_ones());
        all
    }

    pub fn takes(self, liberty: Liberty) -> bool {
        self.liberties >> liberty as u8 & 1 == 1
    }

    /// Those that name the project's functions, and so tell that project's idioms apart.
    pub fn keeping_callees() -> Vec<Self> {
        Self::ALL.into_iter().filter(|it| !it.words).collect()
    }
}

#[derive(Clone)]
pub struct Draft<'a> {
    cast: Cast<'a>,
    types: Types,
}

/// A draft as C, with what it needs in the file's header.
#[derive(Clone, Debug, Default)]
pub struct Text {
    /// Includes, records and prototypes.
    pub declarations: String,
    pub function: String,
    pub shapes: BTreeMap<Name, String>,
    /// For each hole that is known by its name, a word of that name.
    pub calls: BTreeMap<Name, String>,
}

impl<'a> Draft<'a> {
    /// Fails, with a clause, if the code holds something that a plan cannot.
    pub fn new(excerpt: &Excerpt<'a>, manner: Manner) -> Result<Self, &'static str> {
        excerpt.obstacle().map_or(Ok(()), Err)?;
        let mut cast = Cast::new(excerpt.clone(), manner);
        let types = Types::infer(&cast);
        usage::name_roles(&mut cast, &types);
        Ok(Self { cast, types })
    }

    pub fn manner(&self) -> Manner {
        self.cast.manner
    }

    /// Each parameter's name, and whether it is a pointer.
    pub fn parameters(&self) -> Vec<(&Name, bool)> {
        let parameters = self.cast.parameters.iter();
        parameters.map(|&it| (&self.cast.roles[it].name, self.types.of_role(it).element().is_some())).collect()
    }

    /// The same with another function's names: for each of these in turn, the index of the parameter that takes it.
    /// The rest follow them. `result` is the name for the local that is returned.
    pub fn renamed(&self, parameters: &[(usize, Name)], result: Option<&Name>) -> Self {
        let mut draft = self.clone();
        let cast = &mut draft.cast;
        let mut named: Vec<_> = parameters.iter().map(|(at, name)| (cast.parameters[*at], name.clone())).collect();
        cast.parameters.sort_by_key(|role| named.iter().position(|it| it.0 == *role).unwrap_or(usize::MAX));
        let local = cast.result.as_ref().filter(|&&it| cast.roles[it].standing != Standing::Parameter);
        named.extend(local.copied().zip(result.cloned()));
        let rest: Vec<_> = (0..cast.roles.len()).filter(|role| named.iter().all(|it| it.0 != *role)).collect();
        named.extend(rest.into_iter().map(|role| (role, cast.roles[role].name.clone())));
        cast.name(named);
        draft
    }

    pub fn has_role(&self, name: &str) -> bool {
        self.cast.roles.iter().any(|role| role.name == name)
    }

    /// What it does, as a clause with roles in braces.
    pub fn description(&self) -> String {
        wording::description(&self.cast, &self.types)
    }

    /// A name for it as a plan.
    pub fn title(&self) -> String {
        wording::title(&self.cast)
    }

    /// As a function of this name, to follow `earlier` in a file without a clash of declarations.
    pub fn text(&self, name: &str, earlier: &str) -> Text {
        let Self { cast, types } = self;
        let declarations = declarations::Declarations::new(cast, types, earlier);
        let calls = cast.callees().filter_map(|it| Some((it.name.clone(), it.word?)));
        Text {
            function: printer::function(cast, types, &declarations, name),
            declarations: declarations.text(),
            shapes: if cast.manner.shapes { usage::shapes(cast, types) } else { BTreeMap::new() },
            calls: calls.collect(),
        }
    }
}
