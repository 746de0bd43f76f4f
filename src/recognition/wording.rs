//! Words for code that has no plan: what it reads, writes and calls.

use plansight_model::chunk::{Chunk, Datum};
use plansight_model::normal::{StmtId, StmtKind, Storage};
use plansight_model::source::{SourceFile, Span};

use super::{Finished, Reported};

const NAMES_SHOWN: usize = 4;
const CODE_WIDTH: usize = 48;

/// A sentence for a chunk whose main prime is `root`. A trivial plan of that prime says at least how it runs.
pub(super) fn unexplained(finished: Finished, chunk: &Chunk, root: StmtId, trivial: Option<&Reported>) -> String {
    let Finished { function, file, library, .. } = finished;
    let read = chunk.inputs.iter().filter_map(|datum| match *datum {
        Datum::Value { var, .. } | Datum::Memory(var) => name(finished, Datum::Value { var, web: 0 }),
        Datum::World | Datum::Result => None,
    });
    let written = chunk.outputs.iter().filter_map(|&datum| name(finished, datum));
    let called = chunk.members.iter().map(|&member| &function.statements[member]).filter_map(|it| match it.kind {
        StmtKind::Call { callee, .. } if !it.inlined => function.callee_name(callee).map(ToString::to_string),
        _ => None,
    });

    let lists = [("reads", read.collect()), ("writes", written.collect()), ("calls", called.collect())];
    let mut clauses: Vec<_> =
        lists.into_iter().filter_map(|(verb, names)| Some(format!("{verb} {}", list(names)?))).collect();
    if chunk.outputs.contains(&Datum::Result) {
        clauses.push(
            if matches!(function.statements[root].kind, StmtKind::Return(_)) {
                "gives the result"
            } else {
                "may return"
            }
            .into(),
        );
    }
    let subject = match trivial {
        Some(found) => {
            let sentence = library.plans[found.plan()].sentence(found.instance.form.form, &found.instance.roles);
            sentence.trim_end_matches('.').to_owned()
        }
        None => format!("`{}`", excerpt(file, function.statements[root].span)),
    };
    if clauses.is_empty() { format!("{subject}.") } else { format!("{subject}: {}.", clauses.join("; ")) }
}

/// What the source calls a datum, if it is a variable that the function's own text has, and not a helper's.
fn name(finished: Finished, datum: Datum) -> Option<String> {
    let (var, unprimed) = match datum {
        Datum::Value { var, .. } => (var, Datum::Value { var, web: 0 }),
        Datum::Memory(var) => (var, datum),
        Datum::World | Datum::Result => return None,
    };
    let is_global = finished.function.variables[var].storage == Storage::Global;
    unprimed.name(finished.function).filter(|_| is_global || var.index() < finished.syntax.variables.len())
}

/// The first few distinct names, and how many more there are.
fn list(mut names: Vec<String>) -> Option<String> {
    let mut seen = rustc_hash::FxHashSet::default();
    names.retain(|name| seen.insert(name.clone()));
    let shown = if names.len() > NAMES_SHOWN + 1 { NAMES_SHOWN } else { names.len() };
    let text = names[..shown].iter().map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ");
    match names.len() - shown {
        0 => (shown > 0).then_some(text),
        more => Some(format!("{text} and {more} more")),
    }
}

/// Source text on one line, cut short if it is long.
pub fn excerpt(file: &SourceFile, span: Span) -> String {
    let enough = Span { end: span.end.min(span.start.saturating_add(20 * CODE_WIDTH as u32)), ..span };
    let words = file.text(enough).split_whitespace().collect::<Vec<_>>().join(" ");
    let text = words.trim_end_matches(';').replace(|c: char| c == '`' || c.is_control(), "?");
    match text.char_indices().nth(CODE_WIDTH) {
        Some((cut, _)) => format!("{}...", text[..cut].trim_end()),
        None => text,
    }
}
