//! The compiler's warnings that code cannot do what it seems to.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use plansight_model::source::normalised;
use regex::Regex;

/// Both GCC and Clang know each of these. Others, such as for an unused variable, are as common in right code.
const KINDS: [&str; 8] = [
    "absolute-value",
    "empty-body",
    "format",
    "format-extra-args",
    "incompatible-pointer-types",
    "int-conversion",
    "sequence-point",
    "unused-value",
];

/// The word for "warning" is in the user's language.
static WARNING: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m)^(.+?):([0-9]+):[0-9]+: [^:\n]+: (.+) \[-W([a-z-]+)=?\]$").expect("the pattern is valid")
});

#[derive(Clone, Debug)]
pub struct Warning {
    pub file: PathBuf,
    pub line: u32,
    pub text: String,
}

impl Warning {
    pub(crate) fn options() -> impl Iterator<Item = String> {
        KINDS.into_iter().chain(["no-error"]).map(|kind| format!("-W{kind}"))
    }

    pub(crate) fn all_in(messages: &str) -> Vec<Self> {
        let found =
            WARNING.captures_iter(messages).map(|it| it.extract::<4>().1).filter(|[.., kind]| KINDS.contains(kind));
        let warning = |[file, line, text, _]: [&str; 4]| {
            Some(Self { file: normalised(Path::new(file)), line: line.parse().ok()?, text: text.into() })
        };
        found.filter_map(warning).collect()
    }
}
