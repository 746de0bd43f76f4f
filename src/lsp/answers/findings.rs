//! `check`'s findings as diagnostics, and their quick fixes.

use gen_lsp_types::{
    Code, CodeAction, CodeActionKind, Diagnostic, DiagnosticSeverity, Message, Position, Range, TextEdit, WorkspaceEdit,
};

use crate::checking::{Finding, MARK, Replacement};
use crate::lsp::documents::Document;
use crate::lsp::study::Flaw;
use crate::lsp::text::Text;

/// A longer piece of code is not quoted in a title.
const LONGEST_QUOTED: usize = 40;

pub fn diagnostic(range: Range, severity: DiagnosticSeverity, code: Code, message: String) -> Diagnostic {
    Diagnostic {
        range,
        severity: Some(severity),
        code: Some(code),
        source: Some("plansight".into()),
        message: Message::String(message),
        code_description: None,
        tags: None,
        related_information: None,
        data: None,
    }
}

pub fn finding(flaw: &Flaw, text: &Text) -> Diagnostic {
    let Finding { message, difference, sentence, counterexample, should, at, .. } = &*flaw.finding;
    let input = if counterexample.is_empty() { String::new() } else { format!("input: {counterexample}\n") };
    let happens = flaw.happens();
    let message = format!("{message}\nhere: {difference}\nplan: {sentence}\n{input}result: {happens}, but {should}");
    diagnostic(text.range(flaw.place(*at)), DiagnosticSeverity::Warning, Code::String(flaw.plan().to_string()), message)
}

/// For each finding on the lines of a range: the edit, and the comment that silences it.
pub fn fixes(Document { uri, text, results, .. }: &Document, range: Range) -> Vec<CodeAction> {
    let mut actions = Vec::new();
    for flaw in &results.flaws {
        let [start, end] = flaw.place(flaw.finding.at);
        if start.line > range.end.line || end.line < range.start.line {
            continue;
        }
        let action = |title, edits, is_preferred| CodeAction {
            title,
            kind: Some(CodeActionKind::QuickFix),
            diagnostics: Some(vec![finding(flaw, text)]),
            is_preferred: Some(is_preferred),
            edit: Some(WorkspaceEdit { changes: Some([(uri.clone(), edits)].into()), ..Default::default() }),
            ..Default::default()
        };
        let edit = |it: &Replacement| TextEdit {
            range: text.range(flaw.place(it.span())),
            new_text: it.text.replace("\r\n", "\n").replace('\n', text.line_break()),
        };
        actions.push(action(title(&flaw.finding), flaw.finding.edit.iter().map(edit).collect(), true));
        let silence = silence(flaw.plan(), start.line, text);
        actions.push(action(format!("Silence this near miss of {}", flaw.plan()), vec![silence], false));
    }
    actions
}

fn title(Finding { plan, edit, source, .. }: &Finding) -> String {
    let is_short = |code: &str| code.len() <= LONGEST_QUOTED && !code.contains(['\n', '\r']);
    let change = match &edit[..] {
        [only] => match (source.text(only.span()).trim(), only.text.trim()) {
            (old, new) if !is_short(old) || !is_short(new) => None,
            ("", new) => Some(format!(": add `{new}`")),
            (old, "") => Some(format!(": remove `{old}`")),
            (old, new) => Some(format!(": change `{old}` to `{new}`")),
        },
        _ => None,
    };
    format!("Make this {plan}{}", change.unwrap_or_default())
}

/// The comment goes on a line of its own above, unless that would split a comment or a spliced line, or part another
/// such comment from the line that it is about.
fn silence(plan: &str, line: u32, text: &Text) -> TextEdit {
    let comment = format!("/* {MARK} {plan} */");
    let (own, above) = (text.line(line), line.checked_sub(1).map_or("", |above| text.line(above)));
    let starts_in_comment = own.split_once("*/").is_some_and(|(before, _)| !before.contains("/*"));
    let (at, new_text) = if line == 0 || starts_in_comment || above.ends_with('\\') || above.contains(MARK) {
        (text.end_of(line), format!(" {comment}"))
    } else {
        (Position { line, character: 0 }, format!("{}{comment}{}", text.indent(line), text.line_break()))
    };
    TextEdit { range: Range { start: at, end: at }, new_text }
}
