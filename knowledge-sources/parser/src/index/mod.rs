//! What each file holds and where, found once and without regard to who includes it.

pub mod commands;
mod header;
pub mod includes;
mod splitter;

use std::sync::{Arc, OnceLock};

use plansight_model::Name;
use plansight_model::source::{SourceFile, Span};
use plansight_text::directive::Condition;

use crate::helpers::Caller;

/// A file's place in its project.
pub type FileId = usize;

#[derive(Clone, Copy)]
pub struct FunctionId {
    pub file: FileId,
    pub number: u32,
}

pub struct FileIndex {
    pub source: Arc<SourceFile>,
    /// Its conditionals and includes. They cut it into regions: region `n` ends at mark `n`.
    pub marks: Vec<Mark>,
    pub functions: Vec<FunctionEntry>,
}

pub struct Mark {
    pub kind: MarkKind,
    pub line: Span,
    /// Where the innermost branch around the region before this mark ends.
    pub branch_end: u32,
}

pub enum MarkKind {
    If(Condition),
    Else(Condition),
    Endif,
    Include { name: String, quoted: bool, file: Option<FileId> },
}

pub struct FunctionEntry {
    pub name: Name,
    pub span: Span,
    /// Where its name, the parenthesis before its parameters, and its body start.
    pub name_at: u32,
    pub parameters_at: u32,
    pub body_at: u32,
    pub body_tokens: usize,
    pub is_static: bool,
    /// Its tree, once it has been read, if it is fit to be a helper.
    pub as_helper: OnceLock<Option<Caller>>,
}

/// The kinds of name that do not clash.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Namespace {
    Macro,
    Type,
    /// Variables, functions and enumerators.
    Value,
    /// Structs and unions.
    Tag,
}

/// A name that a file declares. What it means is worked out only when it is used.
pub struct Declared {
    pub namespace: Namespace,
    pub name: Box<[u8]>,
    pub span: Span,
    pub kind: EntryKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum EntryKind {
    /// The span is a declaration, or a macro's parameters and body.
    Declaration,
    Undefine,
    /// The span is the header of the file's function with this number.
    Function(u32),
}

impl FileIndex {
    pub fn new(source: Arc<SourceFile>) -> (Self, Vec<Declared>) {
        let splitter::Items { mut marks, functions, declared } = splitter::split(&source.bytes);
        let mut ends = Vec::new();
        for mark in marks.iter_mut().rev() {
            if let MarkKind::If(_) | MarkKind::Else(_) = mark.kind {
                ends.pop();
            }
            if let MarkKind::Else(_) | MarkKind::Endif = mark.kind {
                ends.push(mark.line.start);
            }
            mark.branch_end = ends.last().copied().unwrap_or(u32::MAX);
        }
        (Self { source, marks, functions }, declared)
    }

    pub fn region_at(&self, offset: u32) -> usize {
        self.marks.partition_point(|mark| mark.line.end <= offset)
    }
}
