//! A plan file as text: where it comes from, its header, and what the names of its functions mean.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use include_dir::{Dir, include_dir};
use plansight_model::Name;
use plansight_model::plan::Header;
use plansight_model::source::{SourceFile, Span};
use serde::Serialize;

use crate::{Skipped, Sources};

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/plan-library");

const SUFFIX: &str = ".plan.c";
const HEADER_START: &str = "/*---";
const HEADER_END: &str = "---*/";

pub struct PlanFile {
    pub name: Name,
    pub source: Arc<SourceFile>,
}

/// Something that is wrong with a plan file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Problem {
    pub file: String,
    pub line: u32,
    pub plan: Name,
    pub message: String,
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}: {}", self.file, self.line, self.message)
    }
}

/// What a function of a plan file is for, which its name says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    /// `plan`: the first form.
    Plan,
    /// `variant_*`: another form.
    Variant,
    /// `bug_*`: a known way to get it wrong.
    Bug,
    /// `example_*`: a spelling that must match, and is no pattern.
    Example,
    /// `unlike_*`: a look-alike that must not match.
    Unlike,
    /// Anything else, for the others to call.
    Helper,
}

impl Part {
    pub fn of(function: &str) -> Self {
        match function.split_once('_') {
            None if function == "plan" => Self::Plan,
            Some(("variant", _)) => Self::Variant,
            Some(("bug", _)) => Self::Bug,
            Some(("example", _)) => Self::Example,
            Some(("unlike", _)) => Self::Unlike,
            _ => Self::Helper,
        }
    }
}

impl PlanFile {
    fn new(source: Arc<SourceFile>) -> Option<Self> {
        Some(Self { name: source.path.file_name()?.to_string_lossy().strip_suffix(SUFFIX)?.into(), source })
    }

    pub fn built_in() -> Vec<Self> {
        let files = BUILT_IN.dirs().flat_map(Dir::files);
        let source =
            |file: &include_dir::File| SourceFile::new(Path::new("plan-library").join(file.path()), file.contents());
        files.filter_map(|file| Self::new(Arc::new(source(file)))).collect()
    }

    /// The plan files in a folder, at any depth, or the one that `path` names.
    pub fn under(path: &Path) -> Result<Vec<Self>, Skipped> {
        let Sources { files, skipped } = Sources::find(&[PathBuf::from(path)]);
        let is_wanted = |it: &Skipped| !path.exists() || it.path.to_string_lossy().ends_with(SUFFIX);
        if let Some(skipped) = skipped.into_iter().find(is_wanted) {
            return Err(skipped);
        }
        let files: Vec<_> = files.into_iter().filter_map(Self::new).collect();
        if files.is_empty() {
            let cause = format!("no plan files; the name of one ends in {SUFFIX}");
            return Err(Skipped { path: path.into(), cause, named: true });
        }
        Ok(files)
    }

    pub fn problem(&self, line: u32, message: impl Into<String>) -> Problem {
        Problem { file: self.source.path.display().to_string(), line, plan: self.name.clone(), message: message.into() }
    }

    pub fn text(&self) -> std::borrow::Cow<'_, str> {
        String::from_utf8_lossy(&self.source.bytes)
    }

    pub fn header(&self) -> Result<Header, Problem> {
        let text = self.text();
        let line_at = |offset: usize| text[..offset].matches('\n').count() as u32 + 1;
        let start = text.find(HEADER_START).ok_or_else(|| {
            self.problem(
                1,
                format!("no header; open the file with `{HEADER_START}`, a summary, a family and `{HEADER_END}`"),
            )
        })? + HEADER_START.len();
        let length = text[start..].find(HEADER_END).ok_or_else(|| {
            self.problem(line_at(start), format!("the header is not closed; end it with `{HEADER_END}`"))
        })?;
        toml::from_str(&text[start..start + length]).map_err(|error: toml::de::Error| {
            let line = line_at(start + error.span().map_or(0, |span| span.start));
            self.problem(line, format!("in the header: {}", error.message()))
        })
    }

    /// The line of the header that sets a key.
    pub fn line_of_key(&self, key: &str) -> u32 {
        self.text().lines().position(|line| line.trim_start().starts_with(key)).map_or(1, |index| index as u32 + 1)
    }

    /// The line that holds what a message quotes first.
    pub fn line_of_mistake(&self, message: &str) -> u32 {
        let quoted = message.split('`').nth(1).unwrap_or_default();
        self.text().lines().position(|line| line.contains(&format!("\"{quoted}\""))).map_or(1, |index| index as u32 + 1)
    }

    /// The comment that stands on the lines directly above a function, as one line.
    pub fn comment_above(&self, function: Span) -> String {
        let before = self.source.text(Span { start: 0, end: function.start });
        let trimmed = before.trim_end();
        if before[trimmed.len()..].matches('\n').count() > 1 || trimmed.ends_with(HEADER_END) {
            return String::new();
        }
        let lines: Vec<_> = match trimmed.strip_suffix("*/").and_then(|open| open.rsplit_once("/*")) {
            // One that follows code on its line is about that code.
            Some((earlier, _)) if !earlier.trim_end_matches([' ', '\t']).ends_with('\n') => Vec::new(),
            Some((_, comment)) => comment.lines().map(|line| line.trim_start().trim_start_matches('*')).collect(),
            None => {
                let mut lines: Vec<_> =
                    trimmed.lines().rev().map_while(|it| it.trim_start().strip_prefix("//")).collect();
                lines.reverse();
                lines
            }
        };
        lines.iter().flat_map(|line| line.split_whitespace()).collect::<Vec<_>>().join(" ")
    }
}
