//! What one file sees of its project.
//!
//! A view is made by running only the conditionals and includes, which stamps each region of each file with when it
//! is reached and whether it counts. Definitions are never copied into it: a name's entries in the project's index
//! are judged by their regions' stamps when the name is used.

use bumpalo::Bump;
use plansight_text::directive::Condition;
use plansight_text::{Lexer, pair_brackets};
use rustc_hash::FxHashMap;

use super::lookup::Meanings;
use super::{Expansion, LONGEST_ITEM};
use crate::declare::{Reader, Scope};
use crate::index::{FileId, MarkKind};
use crate::project::Project;

/// Includes that nest deeper are not followed.
const DEEPEST_INCLUDE: usize = 200;

pub struct View<'p> {
    pub project: &'p Project,
    pub state: ViewState,
}

/// A view apart from its project, so that the project can keep it.
#[derive(Default)]
pub struct ViewState {
    pub file: FileId,
    /// For each file in view, where its regions' stamps start.
    pub(super) first_stamp: FxHashMap<FileId, usize>,
    pub(super) stamps: Vec<Stamp>,
    clock: u32,
    pub(super) meanings: Meanings,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Stamp {
    /// 0 until the region is reached.
    pub time: u32,
    /// Whether its own branch is the one that its conditional chooses.
    pub chosen: bool,
    /// Whether the compiler would read it: all the branches around it and around its file's include are chosen.
    pub active: bool,
}

/// Where a name is used.
#[derive(Clone, Copy)]
pub struct Place {
    pub file: FileId,
    pub offset: u32,
}

impl<'p> View<'p> {
    pub fn new(project: &'p Project, file: FileId) -> Self {
        let mut view = Self { project, state: ViewState { file, ..ViewState::default() } };
        let mut dormant = Vec::new();
        view.run(project.prelude, true, 0, &mut dormant);
        if let Some(&Some(defines)) = project.defines.get(file) {
            view.run(defines, true, 0, &mut dormant);
        }
        view.run(file, true, 0, &mut dormant);
        // What only an unchosen branch includes comes last, lest it stand in for an include that counts.
        let mut next = 0;
        while let Some(&header) = dormant.get(next) {
            view.run(header, false, 0, &mut dormant);
            next += 1;
        }
        view
    }

    pub fn file(&self) -> FileId {
        self.state.file
    }

    pub fn place(&self, offset: u32) -> Place {
        Place { file: self.file(), offset }
    }

    pub fn bytes(&self, file: FileId) -> &'p [u8] {
        &self.project.files[file].source.bytes
    }

    pub(super) fn stamp_at(&self, place: Place) -> Stamp {
        self.state.stamps[self.state.first_stamp[&place.file] + self.project.files[place.file].region_at(place.offset)]
    }

    /// Stamps a file's regions. Each file is run once, as if it had an include guard.
    fn run(&mut self, file: FileId, active: bool, depth: usize, dormant: &mut Vec<FileId>) {
        if self.state.first_stamp.contains_key(&file) || depth > DEEPEST_INCLUDE {
            return;
        }
        let marks = &self.project.files[file].marks;
        let first = self.state.stamps.len();
        self.state.first_stamp.insert(file, first);
        self.state.stamps.resize(first + marks.len() + 1, Stamp::default());
        let mut current = Stamp { time: 0, chosen: true, active };
        // For each open conditional, the stamp outside it and whether it has chosen a branch.
        let mut open: Vec<(Stamp, bool)> = Vec::new();
        for region in 0..=marks.len() {
            self.state.clock += 1;
            self.state.stamps[first + region] = Stamp { time: self.state.clock, ..current };
            let Some(mark) = marks.get(region) else { break };
            if let MarkKind::If(_) = mark.kind {
                open.push((current, false));
            }
            match mark.kind {
                MarkKind::If(condition) | MarkKind::Else(condition) => {
                    if let Some((outer, has_chosen)) = open.last_mut() {
                        current.chosen = !*has_chosen && self.holds(file, condition);
                        current.active = current.chosen && outer.active;
                        *has_chosen |= current.chosen;
                    }
                }
                MarkKind::Endif => current = open.pop().map_or(current, |(outer, _)| outer),
                MarkKind::Include { file: Some(header), .. } if current.active || !active && current.chosen => {
                    self.run(header, active, depth + 1, dormant);
                }
                MarkKind::Include { file: header, .. } => dormant.extend(header),
            }
        }
    }

    fn holds(&self, file: FileId, condition: Condition) -> bool {
        let bytes = self.bytes(file);
        match condition {
            Condition::Always => true,
            Condition::Never => false,
            Condition::Defined(name) | Condition::Undefined(name) => {
                let is_defined = self.defined_macro(&bytes[name.range()], Place { file, offset: name.start }).is_some();
                is_defined == matches!(condition, Condition::Defined(_))
            }
            Condition::Expression(span) => {
                let arena = Bump::new();
                let written: Vec<_> = Lexer::new(bytes, span, &arena).take(LONGEST_ITEM).collect();
                let mut tokens = self.expand(&written, file, Expansion::Condition, &arena).unwrap_or(written);
                pair_brackets(&mut tokens);
                Reader::new(&tokens, &mut Scope::new(Some((self, file)))).condition()
            }
        }
    }
}
