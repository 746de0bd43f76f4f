//! Plans as hints, and their explanations on hover.

use std::collections::BTreeMap;

use gen_lsp_types::{Contents, Hover, InlayHint, Label, MarkupContent, MarkupKind, Range, Tooltip};

use crate::lsp::analysis::Step;
use crate::lsp::documents::Document;

/// What a step is called, if it has a plan.
pub fn label(step: &Step) -> Option<String> {
    step.plan.as_ref().map(|plan| if step.is_call { format!("calls {plan}") } else { plan.to_string() })
}

/// One at the end of each line on which plans start, with the outermost first.
pub fn hints(document: &Document, range: Range) -> Vec<InlayHint> {
    let mut by_line = BTreeMap::<_, (Vec<_>, Vec<_>)>::new();
    let steps = document.results.functions.iter().flat_map(|it| &it.steps);
    for step in steps.filter(|it| (range.start.line..=range.end.line).contains(it.lines.start())) {
        let Some(label) = label(step) else { continue };
        let (labels, sentences) = by_line.entry(*step.lines.start()).or_default();
        if !labels.contains(&label) {
            labels.push(label);
        }
        sentences.push(step.sentence.as_str());
    }
    let hints = by_line.into_iter().map(|(line, (labels, sentences))| InlayHint {
        position: document.text.end_of(line),
        label: Label::String(labels.join(", ")),
        tooltip: Some(Tooltip::String(sentences.join("\n"))),
        padding_left: Some(true),
        padding_right: None,
        kind: None,
        text_edits: None,
        data: None,
    });
    // An editor that asks piece by piece would show a hint twice if it came with both pieces.
    let place = |it: gen_lsp_types::Position| (it.line, it.character);
    hints.filter(|it| (place(range.start)..=place(range.end)).contains(&place(it.position))).collect()
}

/// The plans around a line, the innermost first. On a function's first line, if that has none, its outline.
pub fn hover(document: &Document, line: u32, is_markdown: bool) -> Option<Hover> {
    let function = document.results.functions.iter().find(|it| it.lines.contains(&line))?;
    let named = |step: &Step| match &step.plan {
        Some(plan) if is_markdown => format!("**{plan}**: {}", step.sentence),
        Some(plan) => format!("{plan}: {}", step.sentence),
        None => step.sentence.clone(),
    };
    let explained = |step: &Step| {
        let roles = step.roles.iter().map(|(role, code)| format!("- {role}: `{code}`")).collect::<Vec<_>>().join("\n");
        let libc = step.libc.as_ref().map(|name| format!("libc has `{name}`.")).unwrap_or_default();
        [named(step), roles, libc].into_iter().filter(|it| !it.is_empty()).collect::<Vec<_>>().join("\n\n")
    };
    let is_around = |it: &&Step| if it.plan.is_some() { it.lines.contains(&line) } else { *it.lines.start() == line };
    let around: Vec<_> = function.steps.iter().rev().filter(is_around).collect();
    let (lines, value) = match around.first() {
        Some(innermost) => (&innermost.lines, around.iter().copied().map(explained).collect::<Vec<_>>().join("\n\n")),
        None if line == *function.lines.start() && !function.steps.is_empty() => {
            let steps = function.steps.iter().map(|it| format!("{}- {}\n", "  ".repeat(it.depth), named(it)));
            (&(line..=line), steps.collect())
        }
        None => return None,
    };
    let kind = if is_markdown { MarkupKind::Markdown } else { MarkupKind::PlainText };
    let contents = Contents::MarkupContent(MarkupContent { kind, value });
    Some(Hover { contents, range: Some(document.text.extent(lines)) })
}
