//! A set of files, indexed, whose functions can be parsed one at a time from any thread.

mod revision;

use std::collections::VecDeque;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::{Arc, Mutex, PoisonError};

use plansight_model::source::{SourceFile, Span, normalised};
use plansight_model::syntax::{Definition, Parsed, Unit, Unparsed};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::index::commands::Commands;
use crate::index::includes::{Resolver, Unsaved};
use crate::index::{Declared, EntryKind, FileId, FileIndex, FunctionEntry, FunctionId, MarkKind, Namespace};
use crate::preprocess::{View, ViewState};
use crate::{function, helpers};

/// Stands in for the system's headers.
const PRELUDE: &str = include_str!("prelude.h");

/// How many views are kept, beyond two for each thread. A function's helpers lie in many other files.
const VIEWS_KEPT: usize = 96;

pub struct Project {
    /// The given files, then the prelude, then the defines of commands, then the headers that were found on disk.
    pub(crate) files: Vec<FileIndex>,
    pub(crate) prelude: FileId,
    /// For each given file, the one that holds the defines of its compiler's command, if that has any.
    pub(crate) defines: Vec<Option<FileId>>,
    warning: Option<String>,
    /// For each namespace, where each name is declared, by file and then by position.
    names: [FxHashMap<Box<[u8]>, Entries>; 4],
    /// The views that were used last. They are only a cache: no result depends on them.
    views: Mutex<VecDeque<ViewState>>,
}

type Entries = SmallVec<[Entry; 1]>;

/// One declaration of a name.
#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub file: FileId,
    pub region: u32,
    pub span: Span,
    pub kind: EntryKind,
}

impl Entry {
    fn new(file: FileId, index: &FileIndex, &Declared { span, kind, .. }: &Declared) -> Self {
        Self { file, region: index.region_at(span.start) as u32, span, kind }
    }
}

impl Project {
    /// Indexes the files in parallel, and with them the headers on disk that they include.
    pub fn new(files: Vec<Arc<SourceFile>>) -> Self {
        Self::with_unsaved(files, &|_| None)
    }

    /// The same, but each path at which a header is sought is first put to `unsaved`, whose text wins over the disk's.
    pub fn with_unsaved(files: Vec<Arc<SourceFile>>, unsaved: &Unsaved) -> Self {
        let mut project = Self::empty(files.len());
        let here = std::env::current_dir().unwrap_or_default();
        let paths: Vec<_> = files.iter().map(|file| normalised(&here.join(&file.path))).collect();
        let commands = paths.first().map_or(Ok(Commands::default()), |first| Commands::around(first));
        let commands = commands.map_err(|warning| project.warning = Some(warning)).unwrap_or_default();
        let mut wave: Vec<_> = files.into_iter().chain([prelude()]).collect();
        let mut known = FxHashMap::default();
        for path in &paths {
            let directives = commands.of(path).map(|flags| &flags.directives).filter(|it| !it.is_empty());
            project.defines.push(directives.map(|text| {
                *known.entry(text).or_insert_with(|| {
                    wave.push(Arc::new(SourceFile::new("<command line>", text.as_str())));
                    wave.len() - 1
                })
            }));
        }
        let mut resolver = Resolver::new(wave.iter().map(|file| file.path.as_path()), commands, unsaved);
        while !wave.is_empty() {
            for (mut index, declared) in wave.into_par_iter().map(FileIndex::new).collect::<Vec<_>>() {
                for mark in &mut index.marks {
                    if let MarkKind::Include { name, quoted, file } = &mut mark.kind {
                        *file = resolver.resolve(project.files.len(), name, *quoted);
                    }
                }
                project.add((index, declared));
            }
            wave = std::mem::take(&mut resolver.loaded);
        }
        project
    }

    /// A project of one file, which follows no include and never touches the disk.
    pub fn isolated(file: Arc<SourceFile>) -> Self {
        let mut project = Self::empty(1);
        project.add(FileIndex::new(file));
        project.add(FileIndex::new(prelude()));
        project
    }

    /// Why the project's `compile_commands.json` is not used, if it has one that is not.
    pub fn warning(&self) -> Option<&str> {
        self.warning.as_deref()
    }

    /// A hash of all that a function's syntax can depend on: each file's path and text, its defines, and what each of
    /// its includes was found to mean.
    pub fn fingerprint(&self) -> u64 {
        let hasher = BuildHasherDefault::<DefaultHasher>::default();
        let of = |file: &FileIndex| {
            let included = file.marks.iter().map(|mark| match mark.kind {
                MarkKind::Include { file, .. } => file,
                _ => None,
            });
            hasher.hash_one((&file.source.path, &file.source.bytes, Vec::from_iter(included)))
        };
        hasher.hash_one((self.files.par_iter().map(of).collect::<Vec<_>>(), self.prelude, &self.defines))
    }

    /// The functions that one of the given files defines, in order.
    pub fn definitions(&self, file_index: usize) -> Vec<Definition> {
        let file = &self.files[file_index];
        let definitions = file.functions.iter().zip(0..).map(|(function, number)| Definition {
            file: file.source.clone(),
            name: function.name.clone(),
            span: function.span,
            key: (file_index as u32, number),
        });
        definitions.collect()
    }

    /// Reads a function of this project with its macros expanded. The thread needs
    /// [`STACK_BYTES`](plansight_model::syntax::STACK_BYTES) of stack.
    pub fn parse(&self, definition: &Definition) -> Result<Parsed, Unparsed> {
        helpers::parse(self, FunctionId { file: definition.key.0 as usize, number: definition.key.1 })
    }

    /// Reads all the functions of a file as they were written. A file from outside the project is read on its own,
    /// and another version of one of its files with its headers.
    pub fn unit(&self, source: &Arc<SourceFile>) -> Unit {
        let is_source = |file: &FileIndex| file.source.path == source.path && file.source.bytes == source.bytes;
        let given = || self.files[..self.prelude].iter();
        let Some(file) =
            given().position(|file| Arc::ptr_eq(&file.source, source)).or_else(|| given().position(is_source))
        else {
            if given().all(|file| file.source.path != source.path) {
                return Self::isolated(source.clone()).unit(source);
            }
            let is_header = |file: &&Arc<SourceFile>| file.path.extension().is_some_and(|it| it == "h");
            let headers = given().map(|file| &file.source).filter(is_header).filter(|it| it.path != source.path);
            return Self::new([source].into_iter().chain(headers).cloned().collect()).unit(source);
        };
        let constants = crate::constants::of(source, &self.files[file].functions);
        let mut unit = Unit { file: source.clone(), functions: Vec::new(), unparsed: Vec::new(), constants };
        self.with_view(file, |view| {
            for (definition, entry) in self.definitions(file).into_iter().zip(&self.files[file].functions) {
                match function::as_written(view, entry) {
                    Ok(function) => unit.functions.push(function),
                    Err(unparsed) => unit.unparsed.push((definition, unparsed)),
                }
            }
        });
        unit
    }

    pub(crate) fn function(&self, id: FunctionId) -> &FunctionEntry {
        &self.files[id.file].functions[id.number as usize]
    }

    pub(crate) fn entries(&self, namespace: Namespace, name: &[u8]) -> &[Entry] {
        self.names[namespace as usize].get(name).map_or(&[], |entries| entries)
    }

    /// Whether the standard library has a function of this name.
    pub(crate) fn is_standard(&self, name: &[u8]) -> bool {
        let entries = self.entries(Namespace::Value, name);
        entries.binary_search_by_key(&self.prelude, |entry| entry.file).is_ok_and(|at| {
            // Its constants and variables are a project's to define again.
            PRELUDE.as_bytes()[entries[at].span.range()].ends_with(b"();")
        })
    }

    pub(crate) fn with_view<T>(&self, file: FileId, work: impl FnOnce(&View) -> T) -> T {
        let views = || self.views.lock().unwrap_or_else(PoisonError::into_inner);
        let kept = {
            let mut views = views();
            views.iter().position(|view| view.file == file).and_then(|at| views.remove(at))
        };
        let view = kept.map_or_else(|| View::new(self, file), |state| View { project: self, state });
        let result = work(&view);
        let mut views = views();
        views.push_front(view.state);
        let oldest = (views.len() > VIEWS_KEPT + 2 * rayon::current_num_threads()).then(|| views.pop_back());
        // The lock is not held while a view is freed.
        drop((views, oldest));
        result
    }

    fn empty(prelude: FileId) -> Self {
        Self {
            files: Vec::new(),
            prelude,
            defines: Vec::new(),
            warning: None,
            names: Default::default(),
            views: Mutex::default(),
        }
    }

    fn add(&mut self, (index, declared): (FileIndex, Vec<Declared>)) {
        for declared in declared {
            let entry = Entry::new(self.files.len(), &index, &declared);
            self.names[declared.namespace as usize].entry(declared.name).or_default().push(entry);
        }
        self.files.push(index);
    }
}

fn prelude() -> Arc<SourceFile> {
    Arc::new(SourceFile::new("<built-in>", PRELUDE))
}
