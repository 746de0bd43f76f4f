//! Finds the project's files that a program includes, which are all that its compiler may read of the project.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use plansight_model::input;
use plansight_model::source::{SourceFile, without_mark};
use plansight_model::testing::Toolchain;
use regex::bytes::Regex;
use rustc_hash::FxHashSet;

use crate::toolchain::{INCLUDE_OPTIONS, paths_after};

/// Anything else stays unreadable, or `#include` would be a way to read any file.
const EXTENSIONS: [&str; 9] = ["h", "c", "inc", "inl", "def", "tbl", "tab", "x", "i"];

/// As for the files that are named.
const MOST_MIB: u64 = 32;

/// The folders of installed headers, which belong to no project.
const INSTALLED: [&str; 4] = ["/usr/include", "/usr/local/include", "/usr/lib", "/nix/store"];

static INCLUDE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?m-u)^[ \t]*#[ \t]*include[ \t]*(?:"([^"\n]+)"|<([^>\n]+)>|\w)"#).expect("the pattern is valid")
});

/// The given files, each once, and then the C files and headers that they include, directly or not. With `within`,
/// only those under that real path or a folder that the flags name.
pub fn with_included_files(
    given: Vec<Arc<SourceFile>>,
    toolchain: &Toolchain,
    within: Option<&Path>,
) -> Vec<Arc<SourceFile>> {
    let searched: Vec<PathBuf> = INCLUDE_OPTIONS.iter().flat_map(|option| paths_after(toolchain, option)).collect();
    let open: Vec<_> = searched.iter().filter_map(|it| it.canonicalize().ok()).collect();
    // A named folder that holds the enclosure holds its neighbours too.
    let is_allowed = |real: &Path| {
        within.is_none_or(|own| {
            real.starts_with(own) || open.iter().any(|it| real.starts_with(it) && !own.starts_with(it))
        })
    };
    let mut seen = FxHashSet::default();
    let mut files = given;
    files.retain(|file| seen.insert(file.path.canonicalize().unwrap_or_else(|_| file.path.clone())));
    let mut next = 0;
    while let Some(file) = files.get(next).cloned() {
        next += 1;
        for path in included_by(&file, &searched) {
            if let Ok(real) = path.canonicalize()
                && is_project_source(&real)
                && is_allowed(&real)
                && seen.insert(real)
                && let Ok(bytes) = input::read(&path, MOST_MIB)
            {
                files.push(Arc::new(SourceFile::new(path, bytes)));
            }
        }
    }
    files
}

fn included_by(file: &SourceFile, searched: &[PathBuf]) -> Vec<PathBuf> {
    let folder = file.path.parent().unwrap_or(Path::new(""));
    let mut paths = Vec::new();
    for directive in INCLUDE.captures_iter(without_mark(&file.bytes)) {
        if let Some(name) = directive.get(1).or(directive.get(2)) {
            let name = String::from_utf8_lossy(name.as_bytes());
            let folders = directive.get(1).map(|_| folder).into_iter().chain(searched.iter().map(PathBuf::as_path));
            paths.extend(folders.map(|folder| folder.join(&*name)).find(|path| path.is_file()));
        } else {
            // A macro names the file, so it may be any header nearby.
            let entries = fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten();
            let mut nearby: Vec<_> = entries.map(|entry| folder.join(entry.file_name())).collect();
            nearby.retain(|path| path.extension().is_some_and(|it| it == "h") && path.is_file());
            nearby.sort();
            paths.append(&mut nearby);
        }
    }
    paths
}

fn is_project_source(real: &Path) -> bool {
    real.extension().is_some_and(|extension| EXTENSIONS.iter().any(|known| extension == *known))
        && !INSTALLED.iter().any(|folder| real.starts_with(folder))
}
