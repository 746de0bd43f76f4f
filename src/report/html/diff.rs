//! Differences between texts, as the rows of a table.

use std::borrow::Cow;

use diffy::patch_set::{FileOperation, ParseOptions, PatchSet};
use diffy::{DiffOptions, Hunk, Line};

use super::highlight::visible;
use crate::Transcript;

pub struct Diff {
    /// The file, or what else the texts are.
    pub title: String,
    pub hunks: Vec<Vec<Row>>,
}

pub struct Row {
    pub side: Side,
    /// In the old text or, for a line that only the new one has, in that.
    pub line: usize,
    /// The line in three parts, of which the second differs from the line that it is paired with.
    pub parts: [String; 3],
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Both,
    Old,
    New,
}

impl Diff {
    /// Of two pieces of text that start at this line.
    pub fn between(old: &str, new: &str, first_line: u32, context: usize) -> Self {
        let patch = DiffOptions::new().set_context_len(context).create_patch(old, new);
        let hunks = patch.hunks().iter().map(|hunk| rows(hunk, first_line as usize - 1, str::trim_end));
        Self { title: "The edit".into(), hunks: hunks.collect() }
    }

    /// One for each file of a unified diff.
    pub fn of_patch(diff: &str) -> Vec<Self> {
        let files = PatchSet::parse(diff, ParseOptions::unidiff()).flatten().filter_map(|it| {
            let FileOperation::Modify { original, .. } = it.operation().strip_prefix(1) else { return None };
            let hunks = it.patch().as_text()?.hunks().iter().map(|hunk| rows(hunk, 0, str::trim_end));
            Some(Self { title: original.into(), hunks: hunks.collect() })
        });
        files.collect()
    }

    /// From the expected output to the actual one. White space at the ends of lines seldom counts, so it is shown only
    /// where nothing else differs.
    pub fn of_outputs(Transcript { expected, actual, first_line, .. }: &Transcript) -> Option<Self> {
        let whole = [expected.as_deref()?, actual].map(Cow::Borrowed);
        let trim = |text: &str| String::from_iter(text.trim_end().lines().flat_map(|line| [line.trim_end(), "\n"]));
        let trimmed = [trim(&whole[0]), trim(&whole[1])].map(Cow::Owned);
        let is_subtle = trimmed[0] == trimmed[1];
        let [expected, actual] = if is_subtle { whole } else { trimmed };
        let patch = DiffOptions::new().set_context_len(expected.len()).create_patch(&expected, &actual);
        let shown: fn(&str) -> &str = if is_subtle { |line| line } else { str::trim_end };
        let hunks: Vec<_> = patch.hunks().iter().map(|hunk| rows(hunk, *first_line as usize - 1, shown)).collect();
        (!hunks.is_empty()).then_some(Self { title: "Output".into(), hunks })
    }
}

fn rows(hunk: &Hunk<str>, lines_above: usize, shown: fn(&str) -> &str) -> Vec<Row> {
    let [mut old, mut new] = [hunk.old_range(), hunk.new_range()].map(|range| lines_above + range.start());
    let mut row = |line: &Line<str>| {
        let (side, line, text) = match *line {
            Line::Context(text) => (Side::Both, old, text),
            Line::Delete(text) => (Side::Old, old, text),
            Line::Insert(text) => (Side::New, new, text),
        };
        old += usize::from(side != Side::New);
        new += usize::from(side != Side::Old);
        Row { side, line, parts: [visible(shown(text)), String::new(), String::new()] }
    };
    let mut rows: Vec<_> = hunk.lines().iter().map(&mut row).collect();
    for change in rows.chunk_by_mut(|a, b| a.side != Side::Both && b.side != Side::Both) {
        let (taken, put) = change.split_at_mut(change.iter().take_while(|it| it.side == Side::Old).count());
        if taken.len() == put.len() {
            taken.iter_mut().zip(put).for_each(|(old, new)| set_apart(&mut old.parts, &mut new.parts));
        }
    }
    rows
}

/// Cuts two lines where they begin and cease to differ, at the ends of words and operators.
fn set_apart(old: &mut [String; 3], new: &mut [String; 3]) {
    let [a, b] = [&old[0], &new[0]].map(|line| Vec::from_iter(line.chars()));
    let kinds = |it: &char| [it.is_alphanumeric() || *it == '_', "<>=!&|+-".contains(*it)];
    let [a, b] =
        [&a, &b].map(|line| Vec::from_iter(line.chunk_by(|a, b| kinds(a) == kinds(b) && kinds(a).contains(&true))));
    let start = a.iter().zip(&b).take_while(|(a, b)| a == b).count();
    let end = a[start..].iter().rev().zip(b[start..].iter().rev()).take_while(|(a, b)| a == b).count();
    for (parts, words) in [(old, a), (new, b)] {
        let end = words.len() - end;
        *parts = [&words[..start], &words[start..end], &words[end..]].map(|words| String::from_iter(words.concat()));
    }
}
