//! Words for code that has no plan: what it reads, writes and calls.

use plansight_model::chunk::{Chunk, Datum};
use plansight_model::libc::{self, Effect};
use plansight_model::normal::{ExprId, ExprKind, Function, StmtId, StmtKind, Storage, VarId};
use plansight_model::source::{SourceFile, Span};
use plansight_model::types::Type;
use rustc_hash::FxHashSet;

use super::Finished;
use super::callees::Call;

const NAMES_SHOWN: usize = 4;
const CODE_WIDTH: usize = 48;

/// A sentence for a chunk whose main prime is `root`.
pub(super) fn unexplained(finished: Finished, chunk: &Chunk, root: StmtId, calls: &[Call]) -> String {
    let Finished { function, file, .. } = finished;
    let read = chunk.inputs.iter().filter_map(|datum| match *datum {
        Datum::Value { var, .. } | Datum::Memory(var) => name(finished, Datum::Value { var, web: 0 }),
        Datum::World | Datum::Result => None,
    });
    // An unknown function may write to all that it can reach, which its name says better than a list would.
    let stored = stored_through(function, chunk);
    let is_stored = |datum: &&Datum| matches!(datum, Datum::Memory(var) if stored.contains(var));
    let through_alias = !stored.is_empty() && !chunk.outputs.iter().any(|datum| is_stored(&datum));
    let written = chunk.outputs.iter().filter(|it| !matches!(it, Datum::Memory(_)) || through_alias || is_stored(it));
    let written = written.filter_map(|&datum| name(finished, datum));

    // The source's calls, since the normal form has none to a helper that was inlined.
    let extent =
        function.subtree(root).fold(function.statements[root].span, |all, id| all.join(function.statements[id].span));
    let from_here = &calls[calls.partition_point(|call| call.span.start < extent.start)..];
    let called = from_here.iter().take_while(|call| call.span.start < extent.end).map(|call| call.callee.to_string());

    let lists = [("reads", read.collect()), ("writes", written.collect()), ("calls", called.collect())];
    let mut clauses: Vec<_> =
        lists.into_iter().filter_map(|(verb, names)| Some(format!("{verb} {}", list(names)?))).collect();
    if chunk.outputs.contains(&Datum::Result) {
        let always = matches!(function.statements[root].kind, StmtKind::Return(_));
        clauses.push(if always { "gives the result" } else { "may return" }.into());
    }
    let subject = format!("`{}`", excerpt(file, function.statements[root].span));
    if clauses.is_empty() { format!("{subject}.") } else { format!("{subject}: {}.", clauses.join("; ")) }
}

/// The variables in the places that a chunk is seen to store to, by assignment or through the standard library.
fn stored_through(function: &Function, chunk: &Chunk) -> FxHashSet<VarId> {
    let mut variables = FxHashSet::default();
    let mut note = |place: ExprId| {
        function.walk(place, &mut |_, expr| {
            if let ExprKind::Var(var) = expr.kind {
                variables.insert(var);
            }
        });
    };
    for &member in &chunk.members {
        match &function.statements[member].kind {
            StmtKind::Assign { target, .. } => match function.expressions[*target].kind {
                ExprKind::Var(var) if !matches!(function.variables[var].ty, Type::Record(_)) => {}
                _ => note(*target),
            },
            StmtKind::Call { callee, arguments, .. } => {
                let (first, count) = match function.callee_name(*callee).and_then(|name| libc::effect(name)) {
                    Some(Effect::WritesFirst) => (0, 1),
                    Some(Effect::ReadsInto(position)) => (position, 1),
                    Some(Effect::Scans(position)) => (position, usize::MAX),
                    _ => continue,
                };
                arguments.iter().skip(first).take(count).for_each(|&argument| note(argument));
            }
            _ => {}
        }
    }
    variables
}

/// What the source calls a datum, if it is a variable that the function's own text has, and not a helper's.
fn name(finished: Finished, datum: Datum) -> Option<String> {
    let (var, unprimed) = match datum {
        Datum::Value { var, .. } => (var, Datum::Value { var, web: 0 }),
        Datum::Memory(var) => (var, datum),
        Datum::World | Datum::Result => return None,
    };
    let variable = &finished.function.variables[var];
    let is_own = variable.storage == Storage::Global || var.index() < finished.syntax.variables.len();
    // `__LINE__` and its like are the compiler's.
    let is_predefined = variable.name.starts_with("__") && variable.name.ends_with("__");
    unprimed.name(finished.function).filter(|_| is_own && !is_predefined)
}

/// The first few distinct names, and how many more there are.
fn list(mut names: Vec<String>) -> Option<String> {
    let mut seen = FxHashSet::default();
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
