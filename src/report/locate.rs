//! A location as text: the likeliest chunks with their source, and then the top of the ranking.

use std::io::{self, Write};

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use plansight_model::source::Span;
use rustc_hash::FxHashSet;

use super::{CODE, ERROR, FAINT, HEADING, PLAN, count, paint, printable, with_code};
use crate::location::{LocatedCause, LocatedChunk, LocatedStatement, Location, Measures, TestCounts};
use crate::recognition::excerpt;

const STATEMENTS: usize = 10;
const NAMED: usize = 8;
const OF_A_CAUSE: usize = 3;
const MARKED: usize = 8;
/// A chunk of up to this many lines is shown whole. Of a longer one, the lines around the marks are.
const WHOLE_LINES: u32 = 16;
const CONTEXT_LINES: u32 = 2;

pub fn draw(out: &mut dyn Write, location: &Location, chunks: usize) -> io::Result<()> {
    let names: Vec<_> = location.failures.iter().map(|it| it.test.as_str()).collect();
    writeln!(out, "{}: {}", paint(ERROR, verdict(&location.tests)), list(&names))?;
    let ranks: Vec<_> = location.chunks.iter().map(|chunk| chunk.rank).collect();
    let mut said = FxHashSet::default();
    for chunk in location.chunks.iter().take(chunks) {
        draw_chunk(out, chunk, &place(chunk.rank, &ranks))?;
        // The same tests often point to several chunks, and are described once.
        for reason in chunk.reasons.iter().filter(|&reason| said.insert(reason)) {
            writeln!(out, "   {}", printable(reason))?;
        }
    }
    draw_statements(out, location)?;
    draw_causes(out, &location.causes)?;
    draw_measures(out, &location.measures)
}

pub fn verdict(&TestCounts { passed, failed }: &TestCounts) -> String {
    format!("{failed} of {} {}", count(failed + passed, "test"), if failed == 1 { "fails" } else { "fail" })
}

fn draw_causes(out: &mut dyn Write, causes: &[LocatedCause]) -> io::Result<()> {
    if !causes.is_empty() {
        writeln!(out, "\n{}", paint(HEADING, format_args!("The failing tests may have {} causes", causes.len())))?;
    }
    for LocatedCause { tests, statements } in causes {
        writeln!(out, "  {}: {}", count(tests.len(), "test"), list(tests))?;
        for it in statements.iter().take(OF_A_CAUSE) {
            let code = paint(CODE, excerpt(&it.source, it.span));
            writeln!(out, "{:>14.3}  {}:{}  {code}", it.score.unwrap_or_default(), it.file, it.line)?;
        }
    }
    Ok(())
}

fn draw_measures(out: &mut dyn Write, measures: &[Measures]) -> io::Result<()> {
    let Some(first) = measures.first() else { return Ok(()) };
    writeln!(out, "\n{}", paint(HEADING, "Reaching the known fault, with ties at best, on average and at worst"))?;
    let heading = format!(
        "  technique        statements read                EXAM %  in the top  {} reads  improves by",
        first.technique
    );
    writeln!(out, "{}", paint(FAINT, heading))?;
    for it in measures {
        let ([best, average, worst], [least, usual, most]) = (it.read, it.exam);
        let counts = [1.0, 3.0, 5.0, 10.0].into_iter().find(|&top| worst <= top).map(|top| top.to_string());
        let shares = [1.0, 5.0].into_iter().find(|&top| most <= top).map(|top| format!("{top}%"));
        let top = counts.into_iter().chain(shares).collect::<Vec<_>>().join(", ");
        let (name, relative, gain) = (it.technique, it.relative_improvement, it.average_improvement);
        write!(out, "  {name:10} {best:>7} {average:>6.1} {worst:>6} {least:>7.1} {usual:>6.1} {most:>6.1}")?;
        writeln!(out, " {top:>11} {relative:>14.0}% {gain:>11.0}%")?;
    }
    Ok(())
}

fn draw_chunk(out: &mut dyn Write, chunk: &LocatedChunk, place: &str) -> io::Result<()> {
    let (Some(&first), Some(&last)) = (chunk.lines.first(), chunk.lines.last()) else { return Ok(()) };
    let lines = if first == last { format!("line {first}") } else { format!("lines {first}-{last}") };
    writeln!(out, "\n{}", paint(HEADING, format_args!("{place}. {}, {lines} of {}", chunk.function, chunk.file)))?;
    if let (Some(plan), Some(sentence)) = (&chunk.plan, &chunk.sentence) {
        writeln!(out, "   {} {}: {}", paint(FAINT, "plan"), paint(PLAN, plan), with_code(sentence))?;
    }
    for (label, names) in [("in  ", &chunk.inputs), ("out ", &chunk.outputs)] {
        if !names.is_empty() {
            writeln!(out, "   {} {}", paint(FAINT, label), paint(CODE, list(names)))?;
        }
    }
    source(chunk, first, last).lines().try_for_each(|line| writeln!(out, "  {line}"))
}

/// The chunk's code, with its most suspicious statements marked.
fn source(chunk: &LocatedChunk, first: u32, last: u32) -> String {
    let marked = &chunk.statements[..chunk.statements.len().min(MARKED)];
    let file = &marked[0].source;
    // A table may be one statement of a million lines.
    let clipped =
        |span: Span| Span { end: span.end.min(file.line_span(file.line(span.start) + WHOLE_LINES).end), ..span };
    let around = |first: u32, last: u32| (first.saturating_sub(CONTEXT_LINES).max(1), last + CONTEXT_LINES);
    let windows: Vec<_> = match last - first {
        0 => vec![around(first, last)],
        1..WHOLE_LINES => vec![(first, last)],
        _ => marked.iter().map(|it| around(it.line, it.end_line.min(it.line + WHOLE_LINES))).collect(),
    };
    let first_line = windows[0].0;
    let start = file.line_span(first_line).start;
    let end = file.line_span(windows[windows.len() - 1].1).end;
    // Bytes that are not UTF-8 take more room as text, so places are measured in the text.
    let offset = |end: u32| file.text(Span { start, end }).len();
    let range = |span: Span| offset(span.start)..offset(span.end);

    let text = file.text(Span { start, end });
    let marks = marked.iter().map(|it| AnnotationKind::Primary.span(range(clipped(it.span))));
    let shown = windows.iter().map(|&(first, last)| {
        let lines = range(file.line_span(first).join(file.line_span(last)));
        AnnotationKind::Visible.span(lines.start..lines.start + text[lines].trim_end().len())
    });
    let snippet =
        Snippet::source(&*text).line_start(first_line as usize).path(&chunk.file).annotations(marks.chain(shown));
    Renderer::styled().render(&[Group::with_level(Level::ERROR).element(snippet)])
}

fn draw_statements(out: &mut dyn Write, location: &Location) -> io::Result<()> {
    let ranks: Vec<_> = location.statements.iter().map(|it| it.rank).collect();
    let top: Vec<_> = location.statements.iter().filter(|it| it.failing > 0).take(STATEMENTS).collect();
    let at = |it: &LocatedStatement| format!("{}:{}", it.file, it.line);
    let width = top.iter().map(|it| at(it).chars().count()).max().unwrap_or_default();
    writeln!(
        out,
        "\n{}",
        paint(HEADING, format_args!("The most suspicious statements, by {} score", location.technique))
    )?;
    writeln!(out, "{}", paint(FAINT, "  rank   score  failing  passing"))?;
    for it in &top {
        let score = match it.score {
            None => "-inf".into(),
            Some(f64::MAX) => "inf".into(),
            Some(score @ 1000.0..) => format!("{score:.0}"),
            Some(score) => format!("{score:.3}"),
        };
        let (rank, code) = (place(it.rank, &ranks), paint(CODE, excerpt(&it.source, it.span)));
        writeln!(out, "{rank:>6} {score:>7} {:>8} {:>8}  {:width$}  {code}", it.failing, it.passing, at(it))?;
    }
    let Some(last) = top.last() else { return Ok(()) };
    let tied_in_all = ranks.iter().filter(|&&rank| rank == last.rank).count();
    match tied_in_all - top.iter().filter(|it| it.rank == last.rank).count() {
        0 => Ok(()),
        more => writeln!(out, "{}", paint(FAINT, format_args!("{:>6} and {more} more", place(last.rank, &ranks)))),
    }
}

/// A rank as in a league table, where `=3` is a tie.
fn place(rank: u32, ranks: &[u32]) -> String {
    let is_tied = ranks.get(rank as usize) == Some(&rank);
    format!("{}{rank}", if is_tied { "=" } else { "" })
}

fn list(names: &[impl AsRef<str>]) -> String {
    let shown: Vec<_> = names.iter().take(NAMED).map(AsRef::as_ref).collect();
    let more = if names.len() > NAMED { format!(" and {} more", names.len() - NAMED) } else { String::new() };
    printable(&shown.join(", ")) + &more
}
