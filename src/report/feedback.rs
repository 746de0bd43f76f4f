//! What one student is told. It has nothing of the tests' contents nor of the reference, unless those are revealed.

use std::fmt::{self, Write};

use super::{count, printable};
use crate::batch::{Fault, Hint, Marked, Secret, Status};

/// How many failing tests are named.
const NAMED: usize = 20;

pub fn text(marked: &Marked, hint: Hint, revealed: &[Secret]) -> String {
    let mut text = String::new();
    // Writing to a string cannot fail.
    let _ = draw(&mut text, marked, hint, revealed);
    text.lines().map(|line| printable(line) + "\n").collect()
}

fn draw(out: &mut String, marked: &Marked, hint: Hint, revealed: &[Secret]) -> fmt::Result {
    let (tests, shows_tests) = (&marked.tests, revealed.contains(&Secret::Tests));
    let error = marked.error.as_deref().unwrap_or_default();
    writeln!(out, "{}\n", marked.name)?;
    match marked.status {
        Status::Passed => writeln!(out, "Your program passes every test.")?,
        Status::Failed => writeln!(
            out,
            "Your program passes {} of {}. These fail:",
            tests.passed,
            count(tests.passed + tests.failed, "test")
        )?,
        Status::NotRun => writeln!(out, "Your program could not be run: {error}")?,
        Status::NotCompiled => {
            writeln!(out, "Your program does not compile:")?;
            // The other lines quote code, which may be the harness's.
            let is_message = |line: &&str| {
                !line.starts_with(' ')
                    && ["error: ", "undefined reference", "multiple definition"].iter().any(|it| line.contains(it))
            };
            error.lines().filter(is_message).try_for_each(|line| writeln!(out, "  {line}"))?;
        }
    }
    for it in marked.failures.iter().take(NAMED) {
        // All that a wrong output says is of the expected one, and what a program prints may be its input.
        let is_secret = !shows_tests
            && ["prints", "does not print", "ends with status"].iter().any(|verb| it.failure.starts_with(verb));
        let failure =
            if is_secret { "gives a wrong answer" } else { it.failure.split(" (see --").next().unwrap_or_default() };
        writeln!(out, "  {}: it {failure}", it.test)?;
    }
    if let Some(more) = marked.failures.len().checked_sub(NAMED).filter(|&it| it > 0) {
        writeln!(out, "  and {more} more")?;
    }
    if !marked.plans.is_empty() {
        writeln!(out, "\nIt carries out these plans: {}.", marked.plans.join(", "))?;
    }
    if !marked.missing_plans.is_empty() {
        writeln!(out, "\nThe exercise asks for {}, which was not found in it.", marked.missing_plans.join(" and "))?;
    }
    marked.fault.iter().filter(|_| hint > Hint::None).try_for_each(|it| fault(out, it, hint, revealed))?;
    if let Some(patch) = &marked.patch {
        writeln!(out, "\nThis change passes the tests. That does not make it correct, so work out why it helps.")?;
        patch.edits.iter().try_for_each(|it| writeln!(out, "  {}", it.sentence))?;
        write!(out, "\n{}", patch.diff)?;
    }
    Ok(())
}

fn fault(
    out: &mut String,
    Fault { file, function, line, code, chunk_lines, sentence, reasons }: &Fault,
    hint: Hint,
    revealed: &[Secret],
) -> fmt::Result {
    let lines = match chunk_lines[..] {
        [first, .., last] => format!("lines {first} to {last}"),
        _ => format!("line {line}"),
    };
    writeln!(out, "\nThe fault is most likely in `{function}`, on {lines} of {file}.")?;
    sentence.iter().try_for_each(|it| writeln!(out, "That code: {it}"))?;
    if hint >= Hint::Line {
        writeln!(out, "Look first at line {line}: {code}")?;
        let is_told = |it: &&String| {
            revealed.contains(&Secret::Tests)
                && (revealed.contains(&Secret::Reference) || !it.contains("The reference"))
        };
        reasons.iter().filter(is_told).try_for_each(|it| writeln!(out, "  {it}"))?;
    }
    Ok(())
}
