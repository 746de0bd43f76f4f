//! Patches as text.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};

use super::{FAINT, HEADING, WARNING, count, paint, printable, with_code};
use crate::{Repair, RepairEdit, RepairPatch, Sanitizers};

pub const CAUTION: &str = "That does not make it correct, so read it first.";

pub fn draw(out: &mut dyn Write, repair: &Repair, is_applied: bool) -> io::Result<()> {
    let Some(best) = repair.patches.first() else { return writeln!(out, "{}", failure(repair)) };
    writeln!(out, "{}\n{CAUTION}", paint(HEADING, success(repair)))?;
    patch(out, best)?;
    for (other, number) in repair.patches[1..].iter().zip(1..) {
        writeln!(out, "\n{}", paint(HEADING, format!("Alternative {number} passes them too.")))?;
        patch(out, other)?;
    }
    let which = if repair.patches.len() > 1 { "first patch" } else { "patch" };
    let last = if is_applied {
        format!("The {which} has been applied.")
    } else {
        format!("--apply makes the changes of the {which}.")
    };
    writeln!(out, "\n{}", paint(FAINT, last))
}

pub fn success(Repair { tests, .. }: &Repair) -> String {
    let (all, failed) = (tests.passed + tests.failed, tests.failed);
    let tests = if all == 1 { "the test".into() } else { format!("all {all} tests") };
    format!("This patch passes {tests}. Without it, {failed} {}.", if failed == 1 { "fails" } else { "fail" })
}

/// Why there is no patch.
pub fn failure(Repair { tests, edits_tried, fewest_failed, cut_short, .. }: &Repair) -> String {
    let nearest = match *fewest_failed {
        0 => " Some passed them only with probes in the build, or by what unset memory held.".into(),
        left if left < tests.failed => format!(" The best left {left} of the {} failing.", tests.failed),
        _ => String::new(),
    };
    let cause = cut_short.map(|cause| format!(" before {cause}")).unwrap_or_default();
    let tried = count(*edits_tried, "edit");
    format!(
        "No patch passes every test, of {tried} tried{cause}.{nearest} `plansight locate` says where the fault likely is."
    )
}

fn patch(out: &mut dyn Write, RepairPatch { edits, sanitizers, diff, .. }: &RepairPatch) -> io::Result<()> {
    writeln!(out)?;
    for RepairEdit { file, lines, sentence } in edits {
        let lines: Vec<_> = lines.iter().map(u32::to_string).collect();
        writeln!(
            out,
            "  {}  {}",
            paint(FAINT, format!("{file}:{}", lines.join(","))),
            with_code(&printable(sentence))
        )?;
    }
    if *sanitizers == Sanitizers::Tripped {
        writeln!(
            out,
            "  {}",
            paint(WARNING, "With it, a test still trips the address or undefined-behaviour sanitizer.")
        )?;
    }
    writeln!(out)?;
    for line in String::from_utf8_lossy(diff).lines() {
        let style = match line.as_bytes() {
            [b'+', b'+', b'+', b' ', ..] | [b'-', b'-', b'-', b' ', ..] | [b'@', ..] => FAINT,
            [b'+', ..] => AnsiColor::Green.on_default(),
            [b'-', ..] => AnsiColor::Red.on_default(),
            _ => Style::new(),
        };
        writeln!(out, "{}", paint(style, printable(line)))?;
    }
    Ok(())
}
