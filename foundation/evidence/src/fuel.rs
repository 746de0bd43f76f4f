//! The fuel that a program burns, so that every run ends.

use plansight_model::libc::{Effect, effect};
use plansight_model::source::{SourceFile, Span};
use plansight_model::syntax::{ExprKind, Function, StmtKind};
use plansight_rewrite::{Event, Site, sites};

/// What a call for input or output costs, so that a loop that waits for input that never comes is stopped as soon as
/// any other.
const STEPS_FOR_INPUT_OR_OUTPUT: u32 = 50;

/// One site in so many burns a step, whatever it is. That ends a straight run of code, on which gcc's time grows with the
/// square of its length.
const LONGEST_RUN: usize = 200;

/// A function's sites, each with the steps to burn there.
pub fn fuelled_sites(file: &SourceFile, function: &Function) -> Vec<(Site, u32)> {
    let calls = input_and_output(function);
    let steps_in = |span: Span| {
        let before = |offset| calls.partition_point(|&call| call < offset) as u32;
        (before(span.end) - before(span.start)) * STEPS_FOR_INPUT_OR_OUTPUT
    };
    let steps = |event| match event {
        Event::Entry => 1,
        Event::Turn(id) => 1 + steps_in(function.statements[id].header),
        Event::Statement(id) => {
            let statement = &function.statements[id];
            u32::from(matches!(statement.kind, StmtKind::Goto(_))) + steps_in(statement.header)
        }
    };
    let numbered = sites(file, function).into_iter().zip(1..);
    numbered.map(|(site, number)| (site, steps(site.event).max(u32::from(number % LONGEST_RUN == 0)))).collect()
}

/// Where the function names a standard function for input or output, in order.
fn input_and_output(function: &Function) -> Vec<u32> {
    let is_slow = |name: &str| {
        matches!(effect(name), Some(Effect::ReturnsInput | Effect::ReadsInto(_) | Effect::Scans(_) | Effect::Prints))
    };
    let calls = function.expressions.iter().filter(|it| matches!(&it.kind, ExprKind::Function(name) if is_slow(name)));
    let mut places: Vec<_> = calls.map(|call| call.span.start).collect();
    places.sort_unstable();
    places
}
