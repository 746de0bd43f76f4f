//! A class's results: a summary as text, and a row or a line of JSON for each submission.

use std::io::{self, Write};

use super::{FAINT, HEADING, count, paint, printable};
use crate::batch::{Class, Marked, Tally};

/// How many of each tally the text has.
const SHOWN: usize = 10;

pub fn draw(out: &mut dyn Write, class: &Class) -> io::Result<()> {
    let parts = [
        (class.passed, "passed"),
        (class.failed, "failed"),
        (class.not_compiled, "cannot be compiled"),
        (class.not_run, "cannot be run"),
    ];
    let parts: Vec<_> = parts.iter().filter(|it| it.0 > 0).map(|(number, verb)| format!("{number} {verb}")).collect();
    writeln!(out, "{}: {}", paint(HEADING, count(class.submissions, "submission")), parts.join(", "))?;
    table(out, "Approaches, with how many of each pass", &class.approaches, true)?;
    table(out, "Required plans that are missing", &class.missing_plans, false)?;
    table(out, "Mistakes", &class.mistakes, false)?;
    table(out, "Tests that fail", &class.failing_tests, false)
}

fn table(out: &mut dyn Write, title: &str, tallies: &[Tally], has_passes: bool) -> io::Result<()> {
    if !tallies.is_empty() {
        writeln!(out, "\n{}", paint(HEADING, title))?;
    }
    for Tally { name, count, passed, examples, .. } in tallies.iter().take(SHOWN) {
        let passes = if has_passes { format!("{passed:>6}") } else { String::new() };
        let example = examples.first().map(|it| format!("as in {it}")).unwrap_or_default();
        writeln!(out, "{count:>6}{passes}  {}  {}", printable(name), paint(FAINT, printable(&example)))?;
    }
    match tallies.len().saturating_sub(SHOWN) {
        0 => Ok(()),
        more => writeln!(out, "{}", paint(FAINT, format!("        and {more} more"))),
    }
}

pub fn json_lines(all: &[Marked]) -> serde_json::Result<Vec<u8>> {
    Ok(all.iter().map(|it| Ok(serde_json::to_string(it)? + "\n")).collect::<serde_json::Result<String>>()?.into())
}

/// With a byte-order mark, without which Excel misreads accents.
pub fn csv(all: &[Marked]) -> anyhow::Result<Vec<u8>> {
    let mut table = csv::Writer::from_writer(Vec::from("\u{feff}"));
    table.write_record([
        "submission",
        "status",
        "passed",
        "failed",
        "failing_tests",
        "plans",
        "missing_plans",
        "mistake",
        "fault",
        "code",
        "patch",
    ])?;
    for it in all {
        let failing: Vec<_> = it.failures.iter().map(|it| it.test.as_str()).collect();
        let edits: Vec<_> = it.patch.iter().flat_map(|it| &it.edits).map(|it| it.sentence.as_str()).collect();
        let cells = [
            it.name.clone(),
            <&str>::from(it.status).into(),
            it.tests.passed.to_string(),
            it.tests.failed.to_string(),
            failing.join(" "),
            it.plans.join(" "),
            it.missing_plans.join(" "),
            it.mistake.clone().unwrap_or_default(),
            it.fault.as_ref().map(|it| format!("{}:{}", it.file, it.line)).unwrap_or_default(),
            it.fault.as_ref().map(|it| it.code.clone()).unwrap_or_default(),
            edits.join(" "),
        ];
        table.write_record(cells.map(as_text))?;
    }
    Ok(table.into_inner()?)
}

/// A spreadsheet takes a cell that begins so for a formula.
fn as_text(cell: String) -> String {
    if cell.trim_start().starts_with(['=', '+', '-', '@']) || cell.starts_with(['\t', '\r']) {
        format!("'{cell}")
    } else {
        cell
    }
}
