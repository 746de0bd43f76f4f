//! Findings as text: the source with the fault marked, an input that shows it, and the edit.

use std::io::{self, Write};

use annotate_snippets::{AnnotationKind, Group, Level, Patch, Renderer, Snippet};
use plansight_model::source::Span;

use super::count;
use crate::checking::{Check, Finding};

pub fn draw(out: &mut dyn Write, check: &Check) -> io::Result<()> {
    check.findings.iter().try_for_each(|finding| writeln!(out, "{}\n", rendered(finding)))?;
    writeln!(out, "{}", summary(check))
}

pub fn summary(Check { findings, summary, .. }: &Check) -> String {
    let found = match findings.len() {
        0 => "No near misses".into(),
        1 => "1 near miss".into(),
        more => format!("{more} near misses"),
    };
    let left_out = [(summary.suppressed, "silenced by comments"), (summary.older, "from before the changes")];
    let left_out = left_out.into_iter().filter(|&(number, _)| number > 0);
    let left_out: String = left_out.map(|(number, why)| format!("; {number} more {why}")).collect();
    format!("{found} in {}{left_out}.", count(summary.functions, "function"))
}

fn rendered(finding: &Finding) -> String {
    let file = &finding.source;
    let lines = file.lines(finding.touched());
    let Span { start, end } = file.line_span(*lines.start()).join(file.line_span(*lines.end()));
    // Bytes that are not UTF-8 take more room as text, so places are measured in the text.
    let offset = |end: u32| file.text(Span { start, end }).len();
    let range = |span: Span| offset(span.start)..offset(span.end);

    let text = file.text(Span { start, end });
    let first_line = *lines.start() as usize;
    let mark = AnnotationKind::Primary.span(range(finding.at)).label(&finding.difference);
    let patches = finding.edit.iter().map(|it| Patch::new(range(it.span()), &it.text));
    let note =
        |name: &'static str, text: String| Level::NOTE.with_name(name).message(text.replace(char::is_control, "?"));
    let input = (!finding.counterexample.is_empty()).then(|| note("input", finding.counterexample.clone()));
    let fault = Group::with_title(Level::WARNING.primary_title(&finding.message).id(finding.plan.as_str()))
        .element(Snippet::source(&*text).line_start(first_line).path(&finding.file).annotation(mark))
        .element(note("plan", finding.sentence.clone()))
        .elements(input)
        .element(note("result", format!("{}, but {}", finding.happens, finding.should)));
    let edit = Group::with_title(Level::HELP.secondary_title("this edit makes it the plan"))
        .element(Snippet::source(&*text).line_start(first_line).path(&finding.file).patches(patches));
    Renderer::styled().render(&[fault, edit])
}
