//! A plan file as text: where it comes from, and what the names of its functions mean.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use include_dir::{Dir, include_dir};
use plansight_model::Name;
use plansight_model::plan::EXCEPTION_PREFIX;
use plansight_model::source::{SourceFile, Span};
use schemars::JsonSchema;
use serde::Serialize;

use super::Layer;
use crate::Skipped;
use crate::files::{self, Links};

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/plan-library");

const BUILT_IN_FOLDER: &str = "plan-library";
pub const SUFFIX: &str = ".plan.c";
/// The largest built-in plan has a few thousand bytes.
pub const MOST_MIB: u64 = 1;
pub const HEADER_START: &str = "/*---";
pub const HEADER_END: &str = "---*/";

#[derive(Clone)]
pub struct PlanFile {
    pub name: Name,
    pub source: Arc<SourceFile>,
}

/// Something that is wrong with a plan file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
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
    /// `except_*`: a form that rules the plan out.
    Except,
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
            _ if function.starts_with(EXCEPTION_PREFIX) => Self::Except,
            _ => Self::Helper,
        }
    }
}

/// The plan that a file of this path holds, if it is a plan file.
pub fn name_of(path: &Path) -> Option<Name> {
    Some(path.file_name()?.to_string_lossy().strip_suffix(SUFFIX)?.into())
}

pub(super) fn built_in() -> impl Iterator<Item = PathBuf> {
    BUILT_IN
        .dirs()
        .flat_map(Dir::files)
        .map(|file| Path::new(BUILT_IN_FOLDER).join(file.path()))
        .filter(|it| name_of(it).is_some())
}

/// The plan files of a standing library, which count even where git ignores them.
pub fn under(folder: &Path) -> Vec<PathBuf> {
    found_by(folder, |folder| {
        let mut walker = ignore::WalkBuilder::new(folder);
        walker.standard_filters(false).hidden(true);
        walker
    })
}

/// The plan files in a folder that the user named, at any depth, or the one that `path` is.
pub fn named(path: &Path) -> Result<Vec<PathBuf>, Skipped> {
    let skipped = |cause: String| Skipped { path: path.into(), cause, named: true };
    match found_by(path, files::walker) {
        _ if !path.exists() => Err(skipped("no such file or folder".into())),
        found if found.is_empty() => Err(skipped(format!("no plan files; the name of one ends in {SUFFIX}"))),
        found => Ok(found),
    }
}

fn found_by(folder: &Path, walker: fn(&Path) -> ignore::WalkBuilder) -> Vec<PathBuf> {
    let is_plan = |path: &Path| path.as_os_str().as_encoded_bytes().ends_with(SUFFIX.as_bytes());
    files::walk(folder, walker, Links::Followed, is_plan).into_iter().flatten().collect()
}

impl Layer {
    /// The bytes of one of its files, or why there are none.
    pub fn read(self, path: &Path) -> Result<Vec<u8>, String> {
        let built_in = path.strip_prefix(BUILT_IN_FOLDER).ok().filter(|_| self == Self::BuiltIn);
        match built_in.and_then(|path| BUILT_IN.get_file(path)) {
            Some(file) => Ok(file.contents().into()),
            None => files::read_c(path, MOST_MIB),
        }
    }
}

impl PlanFile {
    pub fn named(name: &str, path: &Path, bytes: impl Into<Vec<u8>>) -> Self {
        Self { name: name.into(), source: Arc::new(SourceFile::new(path, bytes)) }
    }

    pub fn problem(&self, line: u32, message: impl Into<String>) -> Problem {
        Problem { file: self.source.path.display().to_string(), line, plan: self.name.clone(), message: message.into() }
    }

    pub fn text(&self) -> std::borrow::Cow<'_, str> {
        String::from_utf8_lossy(&self.source.bytes)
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
