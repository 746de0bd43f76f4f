//! Changes the text of a file.

use plansight_model::source::Span;

/// New text for a span of a file. That of a probe or a mutant holds as many line breaks as the span does.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Edit<T = String> {
    pub span: Span,
    pub text: T,
}

impl Edit {
    pub fn insertion(at: u32, text: impl Into<String>) -> Self {
        Self { span: Span { start: at, end: at }, text: text.into() }
    }
}

/// The file with all the edits, which must not overlap. Those at one place keep their order.
pub fn apply<T: AsRef<[u8]>>(original: &[u8], mut edits: Vec<Edit<T>>) -> Vec<u8> {
    edits.sort_by_key(|edit| edit.span);
    let mut edited = Vec::with_capacity(original.len() + edits.iter().map(|it| it.text.as_ref().len()).sum::<usize>());
    let mut copied = 0;
    for Edit { span, text } in edits {
        edited.extend_from_slice(&original[copied..span.start as usize]);
        edited.extend_from_slice(text.as_ref());
        copied = span.end as usize;
    }
    edited.extend_from_slice(&original[copied..]);
    edited
}
