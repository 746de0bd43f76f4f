//! Says what an edit does.

use plansight_evidence::quoted;
use plansight_model::source::Span;
use plansight_rewrite::Edit;

use super::candidate::{Side, Splice};
use super::layout::spliced;
use super::tokens::{edited, with_tokens};
use super::view::Views;

/// How many different deeds a sentence names.
const NAMED: usize = 3;
/// Code of up to so many bytes is quoted whole, and otherwise only what changes, with so many tokens on either side.
const SHORT: usize = 60;
const CONTEXT: usize = 4;

fn code(text: &[u8]) -> String {
    quoted(&String::from_utf8_lossy(text))
}

pub fn sentence(views: &Views, splices: &[Splice]) -> String {
    let file = &views.unit.file;
    let old = |span: Span| &file.bytes[span.range()];
    let deed = |splice: &Splice| {
        let Splice { span, side, text } = splice;
        let header = views.around(*span).map(|view| (view, view.header(view.holder(*span))));
        let beside = || code(old(header.map_or(*span, |(_, header)| header)));
        let is_moved = splices.iter().any(|it| it.text.is_empty() && code(old(it.span)) == code(text));
        let verb = if is_moved { "moves" } else { "adds" };
        Some(match (side, header) {
            (Side::Before, _) => format!("{verb} {} before {}", code(text), beside()),
            (Side::After, _) => format!("{verb} {} after {}", code(text), beside()),
            _ if text.is_empty() && splices.iter().any(|it| code(&it.text) == code(old(*span))) => return None,
            _ if splices.len() > 1 || text.is_empty() => change(old(*span), text),
            // One token says little without the code around it.
            (_, Some((view, header))) if header.contains(*span) => {
                change(old(header), &spliced(view, header, [splice]))
            }
            (_, Some(_)) => change(old(*span), text),
            (_, None) => {
                let line = file.line_span(file.line(span.start)).join(*span);
                change(old(line), &edited(&file.bytes, line, [Edit { span: *span, text: text.clone() }]))
            }
        })
    };
    let mut deeds: Vec<(String, usize)> = Vec::new();
    for deed in splices.iter().filter_map(deed) {
        match deeds.iter_mut().find(|(known, _)| *known == deed) {
            Some((_, times)) => *times += 1,
            None => deeds.push((deed, 1)),
        }
    }
    let counted =
        |(deed, times): &(String, usize)| if *times > 1 { format!("{deed} in {times} places") } else { deed.clone() };
    let mut parts: Vec<_> = deeds.iter().take(NAMED).map(counted).collect();
    parts.extend((deeds.len() > NAMED).then(|| "makes more changes of the kind".into()));
    let last = parts.pop().unwrap_or_default();
    finished(if parts.is_empty() { last } else { format!("{} and {last}", parts.join(", ")) })
}

pub fn finished(mut deed: String) -> String {
    deed.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
    deed + "."
}

/// To follow a subject.
pub fn change(old: &[u8], new: &[u8]) -> String {
    let [a, b] = [old, new].map(|text| with_tokens(text, |all| all.iter().map(|it| it.span).collect::<Vec<_>>()));
    let is_same = |(x, y): &(&Span, &Span)| old[x.range()] == new[y.range()];
    let start = a.iter().zip(&b).take_while(is_same).count();
    let end = a[start..].iter().rev().zip(b[start..].iter().rev()).take_while(is_same).count();
    let part = |text: &[u8], spans: &[Span], context: usize| {
        let kept = &spans[start.saturating_sub(context)..spans.len() - end.saturating_sub(context)];
        kept.iter().copied().reduce(Span::join).map(|it| code(&text[it.range()]))
    };
    // A joint between two statements has no context worth quoting.
    let is_joint = old.starts_with(b";") || old.starts_with(b"}");
    let context = if old.len().max(new.len()) <= SHORT { usize::MAX } else { CONTEXT };
    let is_long = |spans: &[Span]| spans.len() - start - end > 2 * CONTEXT;
    match (part(old, &a, 0), part(new, &b, 0)) {
        (None, Some(added)) if a.is_empty() || is_joint || context == CONTEXT && is_long(&b) => format!("adds {added}"),
        (Some(removed), None) if b.is_empty() || context == CONTEXT && is_long(&a) => format!("removes {removed}"),
        _ => format!(
            "changes {} to {}",
            part(old, &a, context).unwrap_or_default(),
            part(new, &b, context).unwrap_or_default()
        ),
    }
}
