//! Recognition as text: outlines, the hits of a search, and the summary.

use std::io::{self, Write};

use super::{FAINT, HEADING, PLAN, WARNING, count, paint, percent, with_code};
use crate::recognition::{Function, Step, StepKind, Summary};

/// How many of the functions with nothing to show are named.
const FOLDED_NAMES: usize = 6;

/// Deeper steps are not indented further.
const MAX_INDENT: usize = 12;

pub fn outlines(out: &mut dyn Write, functions: &[Function]) -> io::Result<()> {
    let (shown, folded): (Vec<_>, Vec<_>) = functions.iter().partition(|function| {
        !function.outline.is_empty() || !function.why_not.is_empty() || function.partial || function.trace.is_some()
    });
    for function in shown {
        outline(out, function)?;
        writeln!(out)?;
    }
    if !folded.is_empty() {
        let names: Vec<_> = folded.iter().take(FOLDED_NAMES).map(|function| format!("`{}`", function.name)).collect();
        let more = if folded.len() > names.len() {
            format!(" and {} more", folded.len() - names.len())
        } else {
            String::new()
        };
        writeln!(out, "{}\n", paint(FAINT, format_args!("No steps to show in {}{more}.", names.join(", "))))?;
    }
    Ok(())
}

fn outline(out: &mut dyn Write, function: &Function) -> io::Result<()> {
    let Function { file, line, name, .. } = function;
    write!(out, "{}  {}", paint(HEADING, name), paint(FAINT, format_args!("{file}:{line}")))?;
    if function.partial {
        write!(out, "  {}", paint(WARNING, "(partial: it ran out of steps)"))?;
    }
    match function.skipped_lines[..] {
        [] => writeln!(out)?,
        [line] => writeln!(out, "  {}", paint(FAINT, format_args!("(line {line} could not be read)")))?,
        [line, ..] => {
            let parts = function.skipped_lines.len();
            writeln!(
                out,
                "  {}",
                paint(FAINT, format_args!("({parts} parts could not be read, from line {line} on)"))
            )?;
        }
    }

    let width = function.outline.iter().map(|step| range(step).len()).max().unwrap_or(0);
    for step in &function.outline {
        let indent = 2 * step.depth.min(MAX_INDENT);
        writeln!(out, "  {:<width$}  {:indent$}{}", paint(FAINT, range(step)), "", sentence(step))?;
        for reason in &step.reasons {
            writeln!(out, "  {:width$}  {:indent$}{}", "", "", paint(FAINT, format_args!("| {reason}")))?;
        }
    }
    for reason in &function.why_not {
        writeln!(out, "  {}", with_code(reason))?;
    }
    function.trace.iter().flat_map(|trace| trace.lines()).try_for_each(|line| writeln!(out, "  {}", paint(FAINT, line)))
}

fn range(step: &Step) -> String {
    if step.line == step.end_line { step.line.to_string() } else { format!("{}-{}", step.line, step.end_line) }
}

fn sentence(step: &Step) -> String {
    let sentence = with_code(&step.sentence);
    match (&step.plan, &step.libc) {
        (Some(plan), Some(libc)) => format!("{sentence}  [{}; libc has {libc}]", paint(PLAN, plan)),
        (Some(plan), None) => format!("{sentence}  [{}]", paint(PLAN, plan)),
        (None, _) if step.kind == StepKind::Mixed => format!("{sentence}  {}", paint(FAINT, "[partly explained]")),
        (None, _) => format!("{sentence}  {}", paint(FAINT, "[no plan]")),
    }
}

/// One line for each place where a wanted plan is carried out, as grep would give it.
pub fn hits(out: &mut dyn Write, functions: &[Function], is_wanted: impl Fn(&str) -> bool) -> io::Result<()> {
    for function in functions {
        for step in &function.outline {
            if step.kind == StepKind::Plan && step.plan.as_deref().is_some_and(&is_wanted) {
                let place = paint(FAINT, format!("{}:{}:", function.file, step.line));
                writeln!(out, "{place} {}: {}", paint(HEADING, &function.name), sentence(step))?;
            }
        }
    }
    Ok(())
}

pub fn summary(out: &mut dyn Write, summary: &Summary) -> io::Result<()> {
    let Summary { functions, plans, loops, loops_explained, .. } = *summary;
    write!(out, "{} in {}", count(plans, "plan"), count(functions, "function"))?;
    if loops > 0 {
        let share = paint(HEADING, percent(loops_explained, loops));
        write!(out, "; {loops_explained} of {} explained ({share})", count(loops, "loop"))?;
    }
    writeln!(out, ".")?;
    let shortfalls = [
        (summary.partly_read, "read only in part"),
        (summary.partial, "ran out of steps"),
        (summary.unparsed, "could not be parsed"),
        (summary.crashed, "met a fault in plansight"),
    ];
    let shortfalls: Vec<_> = (shortfalls.into_iter().filter(|&(number, _)| number > 0))
        .map(|(number, what)| format!("{} {what}", count(number, "function")))
        .collect();
    if shortfalls.is_empty() { Ok(()) } else { writeln!(out, "{}.", shortfalls.join("; ")) }
}
