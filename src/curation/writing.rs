//! The text of plan files.

use std::collections::BTreeMap;

use plansight_drafting::Text;
use plansight_model::Name;
use toml::Value;

use crate::plans::file::{HEADER_END, HEADER_START};

pub fn sentence(clause: &str) -> String {
    let mut letters = clause.trim_end_matches('.').chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(['.']).collect()
}

/// One line that cannot end the comment that holds it.
fn harmless(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ").replace("*/", "* /").replace("/*", "/ *")
}

pub fn comment(text: &str) -> String {
    format!("/* {} */\n", harmless(text))
}

fn pairs(table: &BTreeMap<Name, String>, is_list: bool) -> String {
    let value = |it: &String| if is_list { Value::from(vec![it.as_str()]) } else { Value::from(it.as_str()) };
    table.iter().map(|(key, it)| format!("{key} = {}", value(it))).collect::<Vec<_>>().join(", ")
}

/// A file of one form, with remarks that say where it came from.
pub fn plan(summary: &str, family: &str, specialises: &[&str], remarks: &[String], form: &Text) -> String {
    let mut lines: Vec<_> = remarks.iter().map(|it| format!("# {}", harmless(it))).collect();
    lines.extend(
        [("summary", summary), ("family", family)].map(|(key, it)| format!("{key} = {}", Value::from(harmless(it)))),
    );
    lines.extend((!form.shapes.is_empty()).then(|| format!("shapes = {{ {} }}", pairs(&form.shapes, false))));
    lines.extend((!form.calls.is_empty()).then(|| format!("calls = {{ {} }}", pairs(&form.calls, true))));
    lines.extend((!specialises.is_empty()).then(|| format!("specialises = {}", Value::from(specialises.to_vec()))));
    format!("{HEADER_START}\n{}\n{HEADER_END}\n{}{}", lines.join("\n"), form.declarations, form.function)
}

/// A file whose header only says `key = true`.
pub fn layering(key: &str) -> String {
    format!("{HEADER_START}\n{key} = true\n{HEADER_END}\n")
}

/// A file with one more function. Every byte that it had stays, and the new lines end as its own do.
pub fn with_function(file: &[u8], comment: &str, text: &Text) -> Vec<u8> {
    let find = |wanted: &str| file.windows(wanted.len()).position(|it| it == wanted.as_bytes());
    let line_end = if find("\r\n").is_some() { "\r\n" } else { "\n" };
    let mut calls = text.calls.clone();
    calls.retain(|hole, _| find(&format!("{hole} =")).is_none());
    let (at, entries) = match find("\ncalls = {") {
        _ if calls.is_empty() => (0, String::new()),
        Some(at) => (at + "\ncalls = {".len(), format!(" {},", pairs(&calls, true))),
        None => (find(HEADER_END).unwrap_or(0), format!("calls = {{ {} }}{line_end}", pairs(&calls, true))),
    };
    let gap = if file.ends_with(b"\n") { "\n" } else { "\n\n" };
    let added = format!("{gap}{}{comment}{}", text.declarations, text.function).replace('\n', line_end);
    [&file[..at], entries.as_bytes(), &file[at..], added.as_bytes()].concat()
}
