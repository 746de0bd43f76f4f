//! Hashes that stay the same when a function only moves up or down its file.

use std::fmt::Write;
use std::hash::{DefaultHasher, Hash, Hasher};

use plansight_library::Key;
use plansight_model::source::Span;
use plansight_model::syntax::{Definition, Function, Parsed};

/// Of its lines, and the one above, where a comment may silence a finding.
pub fn of_text(Definition { file, span, .. }: &Definition) -> Key {
    let lines = file.lines(*span);
    let around = file.line_span(lines.start() - 1).join(file.line_span(*lines.end()));
    Key::of((&file.bytes[around.range()], span.start - around.start, span.end - around.start))
}

/// Of all that its text means. Any macro, type, constant or helper that matters to it has left its mark here.
pub fn of_trees(parsed: &Parsed) -> u64 {
    let mut hasher = DefaultHasher::new();
    [&parsed.function].into_iter().chain(&parsed.helpers).for_each(|function| tree(function, &mut hasher));
    hasher.finish()
}

fn tree(function: &Function, hasher: &mut DefaultHasher) {
    let Function { name, span, returns, parameters, variables, expressions, statements, body, skipped } = function;
    let within = |it: &Span| [it.start, it.end].map(|offset| offset.wrapping_sub(span.start));
    // Kinds hold floats and so have no hash of their own, but are written out in full.
    let mut kinds = String::new();
    for it in variables {
        (&it.name, &it.ty, it.storage as u8, within(&it.scope)).hash(hasher);
    }
    for it in expressions {
        (&it.ty, within(&it.span)).hash(hasher);
        let _ = write!(kinds, "{:?};", it.kind);
    }
    for it in statements {
        (within(&it.span), within(&it.header)).hash(hasher);
        let _ = write!(kinds, "{:?};", it.kind);
    }
    (name, returns, parameters, body, kinds, skipped.iter().map(within).collect::<Vec<_>>()).hash(hasher);
}
