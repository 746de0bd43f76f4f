//! What a name means in a view. A declaration is read when one of its names is first used.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use bumpalo::Bump;
use plansight_model::Name;
use plansight_model::types::Type;
use plansight_text::strip_attributes;
use rustc_hash::FxHashMap;

use super::view::Stamp;
use super::{Branches, Expansion, Place, View};
use crate::declare::{Reader, Record, Scope, Symbol};
use crate::index::{EntryKind, FileId, Namespace};
use crate::project::Entry;

/// A declaration that rests on a longer chain of others, or on itself, means nothing.
const LONGEST_CHAIN: u32 = 48;

/// Of one file's entries for a name, only so many of the nearest are weighed.
const MOST_ENTRIES: usize = 64;

#[derive(Default)]
pub(super) struct Meanings {
    declarations: RefCell<FxHashMap<(FileId, u32), Arc<Meaning>>>,
    /// Records with neither tag nor typedef name. Whoever has such a type has read its declaration.
    nameless: RefCell<FxHashMap<Name, Arc<Record>>>,
    /// How many declarations are being read, and the deepest that the innermost has led to.
    depth: Cell<u32>,
    deepest: Cell<u32>,
}

/// What one declaration declares.
#[derive(Default)]
struct Meaning {
    symbols: FxHashMap<Box<[u8]>, Symbol>,
    records: FxHashMap<Name, Arc<Record>>,
    /// The longest chain that it rests on. With this, the limit bites alike whatever has been read before.
    chain: u32,
}

impl<'p> View<'p> {
    /// The definition that the preprocessor would have for a macro at a place.
    pub(super) fn defined_macro(&self, name: &[u8], place: Place) -> Option<&'p Entry> {
        self.latest_directive(self.project.entries(Namespace::Macro, name), place)
            .filter(|entry| entry.kind != EntryKind::Undefine)
    }

    /// The definition to expand a name by. Builds set macros that cannot be seen here, so one in an unchosen branch
    /// serves where the name would otherwise mean nothing.
    pub(super) fn macro_for(&self, name: &[u8], place: Place) -> Option<&'p Entry> {
        let entries = self.project.entries(Namespace::Macro, name);
        let entry = self.latest_directive(entries, place).or_else(|| {
            let entry = self.best(entries, place, |entry| {
                entry.kind != EntryKind::Undefine
                    && (entry.file != place.file || entry.span.start < place.offset)
                    && !self.stamp_at(Place { file: entry.file, offset: entry.span.start }).active
            })?;
            let is_declared = |namespace| self.best(self.project.entries(namespace, name), place, |_| true).is_some();
            (!is_declared(Namespace::Value) && !is_declared(Namespace::Type)).then_some(entry)
        })?;
        (entry.kind != EntryKind::Undefine && !self.project.is_standard(name)).then_some(entry)
    }

    /// The last `#define` or `#undef` that counts before a place.
    fn latest_directive(&self, entries: &'p [Entry], place: Place) -> Option<&'p Entry> {
        if entries.is_empty() {
            return None;
        }
        let now = (self.stamp_at(place).time, place.offset);
        let mut latest = None;
        self.each_in_view(entries, place, |entry, stamp| {
            let moment = (stamp.time, entry.span.start);
            if moment < now && self.counts(entry, stamp, place) && latest.is_none_or(|(_, best)| moment > best) {
                latest = Some((entry, moment));
            }
        });
        latest.map(|(entry, _)| entry)
    }

    /// Of the wanted entries in view, the last that counts before a place, or else the one that comes closest to that.
    pub fn best(&self, entries: &'p [Entry], place: Place, wanted: impl Fn(&Entry) -> bool) -> Option<&'p Entry> {
        if entries.is_empty() {
            return None;
        }
        let now = (self.stamp_at(place).time, place.offset);
        let mut best = None;
        self.each_in_view(entries, place, |entry, stamp| {
            let moment = (stamp.time, entry.span.start);
            let rank = (self.counts(entry, stamp, place), moment < now, stamp.chosen, moment);
            if wanted(entry) && best.is_none_or(|(_, best)| rank > best) {
                best = Some((entry, rank));
            }
        });
        best.map(|(entry, _)| entry)
    }

    /// Whether the compiler reads an entry, or would have to in order to come to the place.
    fn counts(&self, entry: &Entry, stamp: Stamp, place: Place) -> bool {
        let branch_end =
            || self.project.files[entry.file].marks.get(entry.region as usize).map_or(u32::MAX, |mark| mark.branch_end);
        stamp.active || entry.file == place.file && (entry.span.start..branch_end()).contains(&place.offset)
    }

    fn each_in_view(&self, entries: &'p [Entry], place: Place, mut visit: impl FnMut(&'p Entry, Stamp)) {
        let mut visit_file = |entries: &'p [Entry], first_stamp: usize| {
            let before = entries.partition_point(|entry| entry.file != place.file || entry.span.start < place.offset);
            for entry in entries[before.saturating_sub(MOST_ENTRIES)..].iter().take(2 * MOST_ENTRIES) {
                let stamp = self.state.stamps[first_stamp + entry.region as usize];
                if stamp.time > 0 {
                    visit(entry, stamp);
                }
            }
        };
        let in_view = &self.state.first_stamp;
        // Whichever list is shorter is walked: thousands of files may each define `N`.
        if entries.len() <= 4 * in_view.len() {
            for entries in entries.chunk_by(|a, b| a.file == b.file) {
                if let Some(&first_stamp) = in_view.get(&entries[0].file) {
                    visit_file(entries, first_stamp);
                }
            }
        } else {
            for (&file, &first_stamp) in in_view {
                let rest = &entries[entries.partition_point(|entry| entry.file < file)..];
                visit_file(&rest[..rest.partition_point(|entry| entry.file == file)], first_stamp);
            }
        }
    }

    pub fn type_named(&self, name: &[u8], place: Place) -> Option<Type> {
        let entries = self.project.entries(Namespace::Type, name);
        // A project's own `uint32_t` is a stand-in for the standard one, picked by conditions that cannot be seen.
        let standard = name.ends_with(b"_t").then(|| self.built_in(entries)).flatten();
        match self.meaning(standard.or_else(|| self.declaration(entries, place))?).symbols.get(name) {
            Some(Symbol::Type(ty)) => Some(ty.clone()),
            _ => Some(Type::Unknown),
        }
    }

    pub fn value(&self, name: &[u8], place: Place) -> Option<Symbol> {
        let entry = self.declaration(self.project.entries(Namespace::Value, name), place)?;
        self.meaning(entry).symbols.get(name).cloned()
    }

    /// A constant that the system's headers would define as a macro.
    pub fn standard_constant(&self, name: &[u8]) -> Option<Symbol> {
        self.meaning(self.built_in(self.project.entries(Namespace::Value, name))?).symbols.get(name).cloned()
    }

    pub fn record(&self, name: &Name, place: Place) -> Option<Arc<Record>> {
        match self.best(self.project.entries(Namespace::Tag, name.as_bytes()), place, |_| true) {
            Some(entry) => self.meaning(entry).records.get(name).cloned(),
            None => self.state.meanings.nameless.borrow().get(name).cloned(),
        }
    }

    /// Never the declaration that the place is in, which is still being read.
    fn declaration(&self, entries: &'p [Entry], place: Place) -> Option<&'p Entry> {
        self.best(entries, place, |entry| {
            entry.file != place.file || !entry.span.range().contains(&(place.offset as usize))
        })
    }

    fn built_in(&self, entries: &'p [Entry]) -> Option<&'p Entry> {
        entries.binary_search_by_key(&self.project.prelude, |entry| entry.file).ok().map(|at| &entries[at])
    }

    fn meaning(&self, entry: &Entry) -> Arc<Meaning> {
        let Meanings { declarations, depth, deepest, .. } = &self.state.meanings;
        let (key, level) = ((entry.file, entry.span.start), depth.get());
        let outer_deepest = if level == 0 { 0 } else { deepest.get() };
        if let Some(known) = declarations.borrow().get(&key) {
            deepest.set(outer_deepest.max(level + known.chain));
            return known.clone();
        }
        deepest.set(outer_deepest.max(level + 1));
        if deepest.get() > LONGEST_CHAIN {
            return Arc::default();
        }
        deepest.set(level + 1);
        depth.set(level + 1);
        let mut meaning = self.read(entry);
        depth.set(level);
        let is_cut_short = deepest.get() > LONGEST_CHAIN;
        if is_cut_short {
            meaning = Meaning::default();
        }
        meaning.chain = deepest.get() - level;
        deepest.set(deepest.get().max(outer_deepest));
        let meaning = Arc::new(meaning);
        if level == 0 || !is_cut_short {
            declarations.borrow_mut().insert(key, meaning.clone());
        }
        meaning
    }

    fn read(&self, entry: &Entry) -> Meaning {
        let arena = Bump::new();
        let written = self.tokens(entry.file, entry.span, Branches::Chosen, entry.span.start, &arena);
        let mut tokens = self.expand(&written, entry.file, Expansion::Declaration, &arena).unwrap_or(written);
        strip_attributes(&mut tokens);
        let mut scope = Scope::new(Some((self, entry.file)));
        Reader::new(&tokens, &mut scope).declare_all();
        let (symbols, records) = scope.into_parts();
        let nameless = records.iter().filter(|(name, _)| Record::is_made_up(name));
        self.state.meanings.nameless.borrow_mut().extend(nameless.map(|(name, record)| (name.clone(), record.clone())));
        Meaning { symbols, records, chain: 0 }
    }
}
