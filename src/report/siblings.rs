//! Siblings as text: each statement that was asked about, and under it the places that need the same change.

use std::io::{self, Write};

use plansight_siblings::POSSIBLE;

use super::{CODE, FAINT, HEADING, count, paint, with_code};
use crate::{FoundSibling, Origin, SiblingReport};

/// Doubtful ones of little confidence are only counted, unless `all` are wanted.
pub fn draw(out: &mut dyn Write, report: &SiblingReport, all: bool) -> io::Result<()> {
    let doubtful =
        report.doubtful.iter().filter(|it| all || it.confidence >= POSSIBLE.into()).map(|it| ("doubtful, ", it));
    let shown: Vec<_> = report.siblings.iter().map(|it| ("", it)).chain(doubtful).collect();
    for (at, origin) in report.origins.iter().enumerate() {
        let mut own = shown.iter().filter(|(_, it)| it.origin == at).peekable();
        if own.peek().is_some() || report.origins.len() == 1 {
            writeln!(out, "{}\n    {}\n", place(origin), paint(CODE, &origin.code))?;
        }
        own.try_for_each(|(remark, it)| sibling(out, remark, it))?;
    }
    match report.siblings.len() {
        0 => write!(out, "No siblings")?,
        found => write!(out, "{}", count(found, "sibling"))?,
    }
    if report.origins.len() > 1 {
        write!(out, " of {}", count(report.origins.len(), "change"))?;
    }
    if !report.doubtful.is_empty() {
        write!(out, "; {}", count(report.doubtful.len(), "doubtful look-alike"))?;
    }
    let hides_some = shown.len() < report.siblings.len() + report.doubtful.len();
    writeln!(out, "{}.", if hides_some { " (--all shows each)" } else { "" })
}

fn place(Origin { file, line, function, .. }: &Origin) -> String {
    format!("{} in {function}", paint(HEADING, format!("{file}:{line}")))
}

fn sibling(out: &mut dyn Write, remark: &str, it: &FoundSibling) -> io::Result<()> {
    let measures = format!("({remark}similarity {:.2}, confidence {:.2})", it.similarity, it.confidence);
    writeln!(out, "  {} {}\n      {}", place(&it.place), paint(FAINT, measures), paint(CODE, &it.place.code))?;
    match it.fixed.as_deref() {
        Some("") => writeln!(out, "    The same fix takes it out.")?,
        Some(fixed) => writeln!(out, "    With the same fix:\n      {}", paint(CODE, fixed))?,
        None => {}
    }
    it.reasons.iter().try_for_each(|reason| writeln!(out, "    {}", with_code(reason)))?;
    writeln!(out)
}
