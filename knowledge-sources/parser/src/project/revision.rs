//! Follows the edits of one file, for a program that keeps a project while the file is being typed.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use plansight_model::source::{SourceFile, Span};

use super::{Entry, Project};
use crate::index::{FileIndex, Mark, MarkKind, Namespace};

impl Project {
    /// The text of every file: the given ones, and all that they were found to need.
    pub fn sources(&self) -> impl Iterator<Item = &Arc<SourceFile>> {
        self.files.iter().map(|file| &file.source)
    }

    /// The project with a new text for one of the given files, and the others as they were read. There is none if the
    /// file's includes have changed, since they must then be looked for again.
    pub fn revised(mut self, file: usize, source: Arc<SourceFile>) -> Option<Self> {
        let (mut index, declared) = FileIndex::new(source);
        let mut known = self.files[file].marks.iter().filter_map(include);
        for mark in &mut index.marks {
            if let MarkKind::Include { name, quoted, file } = &mut mark.kind {
                *file = known.next().filter(|it| (it.0, it.1) == (name.as_str(), *quoted))?.2;
            }
        }
        if known.next().is_some() {
            return None;
        }
        for names in &mut self.names {
            names.retain(|_, entries| {
                entries.retain(|entry| entry.file != file);
                !entries.is_empty()
            });
        }
        for declared in declared {
            let entry = Entry::new(file, &index, &declared);
            let entries = self.names[declared.namespace as usize].entry(declared.name).or_default();
            entries.insert(entries.partition_point(|it| it.file <= file), entry);
        }
        self.files[file] = index;
        self.views = Default::default();
        self.files.iter_mut().flat_map(|it| &mut it.functions).for_each(|it| drop(it.as_helper.take()));
        Some(self)
    }

    /// A hash of all of a file but the code in its functions' bodies. While this and the other files stay the same, a
    /// function is read as before unless its own text changes, or that of one which it or its helpers name.
    pub fn frame(&self, file: usize) -> u64 {
        let FileIndex { source, marks, functions } = &self.files[file];
        let macros = self.names[Namespace::Macro as usize].iter().flat_map(|(name, entries)| {
            entries.iter().filter(|entry| entry.file == file).map(|entry| (entry.span, &name[..]))
        });
        let mut parts: Vec<_> = macros.chain(marks.iter().map(|mark| (mark.line, &b""[..]))).collect();
        let mut start = 0;
        for function in functions {
            parts.push((Span { start: start.min(function.body_at), end: function.body_at }, b"{"));
            start = function.span.end;
        }
        parts.push((Span::new(start as usize, source.bytes.len()), b"{"));
        parts.sort_unstable();
        let mut hasher = DefaultHasher::new();
        parts.into_iter().for_each(|(span, name)| (name, &source.bytes[span.range()]).hash(&mut hasher));
        hasher.finish()
    }
}

fn include(mark: &Mark) -> Option<(&str, bool, Option<usize>)> {
    match &mark.kind {
        MarkKind::Include { name, quoted, file } => Some((name, *quoted, *file)),
        _ => None,
    }
}
