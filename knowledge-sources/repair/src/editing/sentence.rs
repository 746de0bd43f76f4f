//! Says what a candidate does.

use plansight_evidence::quoted;
use plansight_model::source::Span;

use super::candidate::{Candidate, Side, Splice};
use super::layout::spliced;
use super::view::Views;

/// How many different deeds a sentence names.
const NAMED: usize = 3;

pub fn sentence(views: &Views, Candidate { splices, reason, .. }: &Candidate) -> String {
    let old = |span: Span| quoted(&views.unit.file.text(span));
    let new = |text: &[u8]| quoted(&String::from_utf8_lossy(text));
    let deed = |splice: &Splice| {
        let Splice { span, side, text } = splice;
        let view = views.around(*span);
        let statement = view.map(|view| (view, view.holder(*span)));
        let beside = || old(statement.map_or(*span, |(view, id)| view.header(id)));
        let moved = splices.iter().any(|it| it.text.is_empty() && old(it.span) == new(text));
        let verb = if moved { "moves" } else { "adds" };
        Some(match side {
            Side::Before => format!("{verb} {} before {}", new(text), beside()),
            Side::After => format!("{verb} {} after {}", new(text), beside()),
            Side::Over if text.is_empty() && splices.iter().any(|it| new(&it.text) == old(*span)) => return None,
            Side::Over if text.is_empty() => format!("removes {}", old(*span)),
            Side::Over | Side::Verbatim => match statement.map(|(view, id)| (view, view.header(id))) {
                // One token says little without the code around it.
                Some((view, header)) if splices.len() == 1 && header.contains(*span) && is_short(header) => {
                    format!("changes {} to {}", old(header), new(&spliced(view, header, [splice])))
                }
                _ if span.range().is_empty() => format!("adds {}", new(text)),
                _ => format!("changes {} to {}", old(*span), new(text)),
            },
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
    parts.extend((deeds.len() > NAMED).then(|| format!("makes {} more changes of the kind", deeds.len() - NAMED)));
    let last = parts.pop().unwrap_or_default();
    let mut sentence = if parts.is_empty() { format!("{last}.") } else { format!("{} and {last}.", parts.join(", ")) };
    sentence[..1].make_ascii_uppercase();
    sentence.extend(reason.iter().flat_map(|reason| [" ", reason]));
    sentence
}

fn is_short(span: Span) -> bool {
    span.range().len() <= 50
}
