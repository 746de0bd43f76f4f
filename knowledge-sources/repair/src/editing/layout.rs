//! Turns splices into edits that look as if the file's author had made them.

use memchr::memmem;
use plansight_model::source::{SourceFile, Span, without_mark};
use plansight_model::syntax::{StmtId, StmtKind};
use plansight_rewrite::Edit;
use plansight_text::{Kind, Tokens};

use super::candidate::{Side, Splice};
use super::tokens::{edited, with_tokens};
use super::view::{View, Views};

pub type Bytes = Edit<Vec<u8>>;

/// The standard names that an edit may bring into a file, by header. Compilers have each of them built in.
const HEADERS: [(&str, &[&str]); 4] = [
    ("stdlib.h", &["abs", "labs", "exit"]),
    ("math.h", &["fabs", "sqrt", "pow", "floor", "ceil", "round"]),
    ("string.h", &["strlen", "strcspn", "strcmp", "strcpy", "strchr", "memset"]),
    ("ctype.h", &["tolower", "toupper", "isdigit", "isalpha", "isspace"]),
];

/// The header that a file must include before it can use a name.
pub fn missing_header(file: &SourceFile, name: &[u8]) -> Option<&'static str> {
    let &(header, _) = HEADERS.iter().find(|(_, names)| names.iter().any(|it| it.as_bytes() == name))?;
    let is_there = |word: &[u8]| memmem::find(&file.bytes, word).is_some();
    let is_called = || with_tokens(&file.bytes, |tokens| tokens.iter().any(|it| it.text == name));
    let is_declared = is_there(header.as_bytes()) || is_there(name) && is_called();
    (!is_declared).then_some(header)
}

/// The white space that begins the line of an offset.
pub fn indentation(file: &SourceFile, offset: u32) -> &[u8] {
    let line = &file.bytes[file.line_span(file.line(offset)).range()];
    &line[..line.iter().take_while(|it| matches!(it, b' ' | b'\t')).count()]
}

pub fn begins_line(file: &SourceFile, offset: u32) -> bool {
    file.line_span(file.line(offset)).start + indentation(file, offset).len() as u32 == offset
}

fn line_break(file: &SourceFile) -> &'static [u8] {
    if file.bytes[file.line_span(1).range()].ends_with(b"\r\n") { b"\r\n" } else { b"\n" }
}

/// What the function adds for each level.
fn level<'a>(view: &View<'a>) -> &'a [u8] {
    let depth = |id: StmtId| indentation(view.file, view.span(id).start);
    let mut steps = view.statements.iter().filter_map(|&id| depth(id).strip_prefix(depth(view.parent(id)?)));
    steps.find(|it| !it.is_empty()).unwrap_or(b"    ")
}

/// A piece of a function as the text of a splice, so many levels deeper.
pub fn lifted(view: &View, span: Span, levels: usize) -> Vec<u8> {
    lifted_text(view, span.start, view.bytes(span), levels)
}

/// Likewise for any text that is laid out to begin at an offset.
pub fn lifted_text(view: &View, at: u32, text: &[u8], levels: usize) -> Vec<u8> {
    let (own, level) = (indentation(view.file, at), level(view));
    let mut lines = text.split(|&byte| byte == b'\n').map(|it| it.strip_suffix(b"\r").unwrap_or(it));
    let mut text = lines.next().unwrap_or_default().to_vec();
    for line in lines {
        let (mut rest, mut depth) = (line.strip_prefix(own).unwrap_or(line.trim_ascii_start()), levels);
        while let Some(inner) = rest.strip_prefix(level) {
            (rest, depth) = (inner, depth + 1);
        }
        text.extend([&b"\n"[..], &b"\t".repeat(if rest.is_empty() { 0 } else { depth }), rest].concat());
    }
    text
}

fn indented(view: &View, at: u32, text: &[u8]) -> Vec<u8> {
    let mut lines = text.split(|&byte| byte == b'\n').peekable();
    let mut laid = lines.next().unwrap_or_default().to_vec();
    while let Some(line) = lines.next() {
        laid.extend(line_break(view.file));
        if !line.is_empty() || lines.peek().is_none() {
            let depth = line.iter().take_while(|&&byte| byte == b'\t').count();
            laid.extend([indentation(view.file, at), &level(view).repeat(depth), &line[depth..]].concat());
        }
    }
    laid
}

/// Whether statements would mean something else as the body of `id`'s parent, unless they were in braces.
fn needs_braces(view: &View, id: StmtId, text: &[u8]) -> bool {
    let is_followed = |it: StmtId| match *view.kind(it) {
        StmtKind::If { then, otherwise: Some(_), .. } => view.span(then).end == view.span(id).end,
        _ => false,
    };
    !view.is_listed(id)
        && with_tokens(text, |tokens| {
            let tops = std::iter::successors(Some(0), |&at| Some(tokens.after(at))).take_while(|&at| at < tokens.len());
            let tops: Vec<_> = tops.map(|at| tokens[at].kind).collect();
            let goes_on = |pair: &[Kind]| {
                let is_tail = pair[1] == Kind::Else || pair[1] == Kind::While && tops[0] == Kind::Do;
                matches!(pair[0], Kind::Semicolon | Kind::OpenBrace) && !is_tail
            };
            tops.is_empty()
                || tops.windows(2).any(goes_on)
                || tops.contains(&Kind::If) && view.ancestors(id).any(is_followed)
        })
}

/// The edits for one splice in a function. They stay within its span.
pub fn edits(view: &View, Splice { span, side, text }: &Splice) -> Vec<Bytes> {
    let (id, file) = (view.holder(*span), view.file);
    let is_statement = view.span(id) == *span;
    let gap: &[u8] = if begins_line(file, span.start) { b"\n" } else { b" " };
    let whole = match side {
        Side::Before if view.is_listed(id) => {
            let text = indented(view, span.start, &[text, gap].concat());
            return vec![Edit { span: Span { end: span.start, ..*span }, text }];
        }
        Side::After if view.is_listed(id) => {
            let text = indented(view, span.start, &[gap, text].concat());
            return vec![Edit { span: Span { start: span.end, ..*span }, text }];
        }
        Side::Before => [text, gap, &lifted(view, *span, 0)].concat(),
        Side::After => [&lifted(view, *span, 0), gap, text].concat(),
        Side::Over => text.clone(),
        Side::Verbatim => return vec![Edit { span: *span, text: text.clone() }],
    };
    let text = if !is_statement || !needs_braces(view, id, &whole) {
        indented(view, span.start, &whole)
    } else if whole.is_empty() {
        b"{}".into()
    } else {
        [b"{ ", &indented(view, span.start, &whole)[..], b" }"].concat()
    };
    vec![Edit { span: *span, text: unglued(&file.bytes, *span, text) }]
}

/// Whether the edits of some splices, which are in order, would not overlap.
pub fn are_apart(views: &Views, splices: &[Splice]) -> bool {
    let reach = |it: &Splice| match views.around(it.span) {
        Some(view) if !view.is_listed(view.holder(it.span)) => it.span,
        _ => it.replaced(),
    };
    splices.windows(2).all(|pair| reach(&pair[0]).end <= reach(&pair[1]).start)
}

/// Spaces keep `a-1` from becoming `a--1`.
fn unglued(file: &[u8], span: Span, mut text: Vec<u8>) -> Vec<u8> {
    let sticks = |a: Option<&u8>, b: Option<&u8>| {
        let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
        a.zip(b)
            .is_some_and(|(a, b)| is_word(a) && is_word(b) || a == b && b"+-&".contains(a) || [a, b] == [&b'/', &b'*'])
    };
    if sticks(file[..span.start as usize].last(), text.first()) {
        text.insert(0, b' ');
    }
    if sticks(text.last(), file.get(span.end as usize)) {
        text.push(b' ');
    }
    text
}

/// The edits for a candidate's splices as they go into a patch: in order, each as short as it can be, with no line left
/// blank, and with the headers that they need.
pub fn finished(views: &Views, splices: &[Splice]) -> Vec<Bytes> {
    let file = &*views.unit.file;
    let mut all: Vec<_> = includes(file, splices).collect();
    for splice in splices {
        let Some(view) = views.around(splice.span) else {
            all.push(Edit { span: splice.span, text: splice.text.clone() });
            continue;
        };
        all.extend(edits(view, splice).into_iter().map(|it| with_its_line(file, with_braces_apart(view, it))));
    }
    all.sort_by_key(|it| it.span);
    // Two statements of one line may each have taken the space between them.
    for at in 1..all.len() {
        all[at].span.start = all[at].span.start.max(all[at - 1].span.end);
    }
    all.into_iter().map(|it| shortest(file, it)).collect()
}

/// Braces around a body that has a line of its own go where the function's others are.
fn with_braces_apart(view: &View, edit: Bytes) -> Bytes {
    let (id, file) = (view.holder(edit.span), view.file);
    let inside = edit.text.strip_prefix(b"{ ").and_then(|it| it.strip_suffix(b" }"));
    let is_bare = view.span(id) == edit.span && !matches!(view.kind(id), StmtKind::Block(_));
    let (Some(inside), Some(parent)) =
        (inside.filter(|_| is_bare && begins_line(file, edit.span.start)), view.parent(id))
    else {
        return edit;
    };
    let start = file.bytes[..edit.span.start as usize].trim_ascii_end().len() as u32;
    let last_line = &file.bytes[file.line_span(file.line(start - 1)).start as usize..start as usize];
    if memmem::find(last_line, b"//").is_some() || last_line.contains(&b'#') {
        return edit;
    }
    let new_line = [line_break(file), indentation(file, view.span(parent).start)].concat();
    let blocks = view.statements.iter().skip(1).filter(|&&it| matches!(view.kind(it), StmtKind::Block(_)));
    let stands_alone = blocks.take(1).any(|&it| begins_line(file, view.span(it).start));
    let gap = &file.bytes[start as usize..edit.span.start as usize];
    let text = [if stands_alone { &new_line } else { &b" "[..] }, b"{", gap, inside, &new_line, b"}"].concat();
    Edit { span: Span { start, ..edit.span }, text }
}

/// A removal takes its line with it, or else the space before it.
fn with_its_line(file: &SourceFile, mut edit: Bytes) -> Bytes {
    if edit.text.is_empty() {
        let [first, last] = [edit.span.start, edit.span.end].map(|at| file.line_span(file.line(at)));
        let before = &file.bytes[first.start as usize..edit.span.start as usize];
        if !begins_line(file, edit.span.start) {
            edit.span.start -= (before.len() - before.trim_ascii_end().len()) as u32;
        } else if file.bytes[edit.span.end as usize..last.end as usize].trim_ascii().is_empty() {
            edit.span = first.join(last);
        }
    }
    edit
}

fn shortest(file: &SourceFile, Edit { span, text }: Bytes) -> Bytes {
    let old = &file.bytes[span.range()];
    let start = old.iter().zip(&text).take_while(|(a, b)| a == b).count();
    let end = old[start..].iter().rev().zip(text[start..].iter().rev()).take_while(|(a, b)| a == b).count();
    Edit {
        span: Span { start: span.start + start as u32, end: span.end - end as u32 },
        text: text[start..text.len() - end].into(),
    }
}

/// They go after the file's first `#include`.
fn includes(file: &SourceFile, splices: &[Splice]) -> impl Iterator<Item = Bytes> {
    let needed = |it: &Splice| {
        with_tokens(&it.text, |tokens| tokens.iter().filter_map(|it| missing_header(file, it.text)).collect::<Vec<_>>())
    };
    let mut headers: Vec<_> = splices.iter().flat_map(needed).collect();
    headers.sort_unstable();
    headers.dedup();
    let first = with_tokens(&file.bytes, |tokens| {
        tokens.windows(2).find(|it| it[0].kind == Kind::Hash && it[1].text == b"include").map(|it| it[0].span.start)
    });
    let top = (file.bytes.len() - without_mark(&file.bytes).len()) as u32;
    let at = first.map_or(top, |at| file.line_span(file.line(at)).end);
    headers.into_iter().map(move |header| Edit {
        span: Span { start: at, end: at },
        text: [format!("#include <{header}>").as_bytes(), line_break(file)].concat(),
    })
}

/// A part of a function with some splices in it.
pub fn spliced<'a>(view: &View, span: Span, splices: impl IntoIterator<Item = &'a Splice>) -> Vec<u8> {
    edited(&view.file.bytes, span, splices.into_iter().flat_map(|it| edits(view, it)))
}
