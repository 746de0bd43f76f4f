//! A function as a list of statements, each spelled without its layout.

use plansight_model::source::{SourceFile, Span};
use plansight_model::syntax::{ExprKind, Function, StmtKind, Storage};
use plansight_rewrite::one_line;

pub struct Wording<'a> {
    pub file: &'a SourceFile,
    pub function: &'a Function,
    /// Of the statements that run, in source order. That of a loop or a conditional is its header.
    pub spans: Vec<Span>,
    /// Each statement with its variables' names, and without.
    pub texts: [Vec<String>; 2],
}

impl<'a> Wording<'a> {
    pub fn new(file: &'a SourceFile, function: &'a Function) -> Self {
        let runs = |kind: &StmtKind| match kind {
            StmtKind::Declare(declared) => declared.iter().any(|(_, value)| value.is_some()),
            StmtKind::Empty | StmtKind::Block(_) | StmtKind::Label { .. } | StmtKind::Opaque(_) => false,
            _ => true,
        };
        let mut spans: Vec<_> = function.statements.iter().filter(|it| runs(&it.kind)).map(|it| it.header).collect();
        spans.sort_by_key(|span| (span.start, u32::MAX - span.end));
        spans.dedup_by(|inner, outer| outer.contains(*inner));

        let mentions = function.expressions.iter().filter(|it| matches!(it.kind, ExprKind::Var(_))).map(|it| it.span);
        let locals = function.variables.iter().filter(|it| it.storage == Storage::Local);
        let declared = locals.map(|it| Span { end: it.scope.start + it.name.len() as u32, ..it.scope });
        let mut nameless = file.bytes[function.span.range()].to_vec();
        let within =
            |span: Span| (span.start - function.span.start) as usize..(span.end - function.span.start) as usize;
        for name in mentions.chain(declared).filter(|&name| name.start < name.end && function.span.contains(name)) {
            nameless[within(name)].fill(b' ');
            nameless[within(name).start] = b'_';
        }
        let named = spans.iter().map(|span| squeezed(&file.bytes[span.range()])).collect();
        let nameless = spans.iter().map(|&span| squeezed(&nameless[within(span)])).collect();
        Self { file, function, spans, texts: [named, nameless] }
    }
}

/// Code without comments, and without spaces but for those between its first and last quotation marks.
pub fn squeezed(code: &[u8]) -> String {
    let line = one_line(code).unwrap_or_else(|| String::from_utf8_lossy(code).into());
    let (open, close) = (line.find(['"', '\'']).unwrap_or(0), line.rfind(['"', '\'']).unwrap_or(0));
    [&line[..open].replace(' ', ""), &line[open..close], &line[close..].replace(' ', "")].concat()
}
