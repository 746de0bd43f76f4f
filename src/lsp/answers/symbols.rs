//! The outline: functions, and their steps within them.

use std::iter::Peekable;
use std::ops::RangeInclusive;
use std::slice::Iter;

use gen_lsp_types::{BaseSymbolInformation, DocumentSymbol, Location, SymbolInformation, SymbolKind};

use super::plans::label;
use crate::lsp::analysis::{Function, Step};
use crate::lsp::documents::Document;
use crate::lsp::text::Text;

/// Deeper steps are listed side by side, as editors' readers of JSON have a limit of their own.
const DEEPEST: usize = 24;

pub fn nested(document: &Document) -> Vec<DocumentSymbol> {
    let function = |Function { name, lines, steps }: &Function| {
        let chief = steps.iter().filter(|it| it.depth == 0 && !it.is_call).filter_map(label);
        let mut chief: Vec<_> = chief.collect();
        chief.dedup();
        let children = steps_at(0, &mut steps.iter().peekable(), &document.text);
        symbol(name.to_string(), chief.join(", "), SymbolKind::Function, lines, children, &document.text)
    };
    document.results.functions.iter().map(function).collect()
}

fn steps_at(depth: usize, steps: &mut Peekable<Iter<Step>>, text: &Text) -> Vec<DocumentSymbol> {
    let mut symbols = Vec::new();
    while let Some(step) = steps.next_if(|step| step.depth.min(DEEPEST) >= depth) {
        let children = steps_at(depth + 1, steps, text);
        let name = label(step).unwrap_or_else(|| "no plan".into());
        symbols.push(symbol(name, step.sentence.clone(), SymbolKind::Operator, &step.lines, children, text));
    }
    symbols
}

#[expect(deprecated, reason = "every field must be named")]
fn symbol(
    name: String,
    detail: String,
    kind: SymbolKind,
    lines: &RangeInclusive<u32>,
    children: Vec<DocumentSymbol>,
    text: &Text,
) -> DocumentSymbol {
    // A step may be set up above the loop that it is part of.
    let first = children.iter().map(|it| it.range.start.line).fold(*lines.start(), u32::min);
    let last = children.iter().map(|it| it.range.end.line).fold(*lines.end(), u32::max);
    DocumentSymbol {
        name,
        detail: Some(detail).filter(|it| !it.is_empty()),
        kind,
        range: text.extent(&(first..=last)),
        selection_range: text.extent(&(*lines.start()..=*lines.start())),
        children: Some(children),
        tags: None,
        deprecated: None,
    }
}

/// For an editor that knows no nesting.
#[expect(deprecated, reason = "every field must be named")]
pub fn flat(document: &Document) -> Vec<SymbolInformation> {
    let mut symbols = Vec::new();
    let mut pending: Vec<_> = nested(document).into_iter().rev().map(|it| (it, None)).collect();
    while let Some((DocumentSymbol { name, kind, range, children, .. }, container_name)) = pending.pop() {
        pending.extend(children.into_iter().flatten().rev().map(|it| (it, Some(name.clone()))));
        symbols.push(SymbolInformation {
            location: Location { uri: document.uri.clone(), range },
            base_symbol_information: BaseSymbolInformation { name, kind, tags: None, container_name },
            deprecated: None,
        });
    }
    symbols
}
