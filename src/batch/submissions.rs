//! Finds the submissions in a class's folder, and reads one.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

use super::BatchOptions;
use crate::{Skipped, Sources, files};

pub struct Submission {
    /// Of its file or folder.
    pub name: String,
    pub path: PathBuf,
}

/// Ordered by name. What the teacher keeps beside them is left out.
pub fn list(
    BatchOptions { submissions: folder, locate, .. }: &BatchOptions,
    results: &Path,
) -> anyhow::Result<Vec<Submission>> {
    let own = [&locate.tests.path]
        .into_iter()
        .chain(&locate.reference)
        .chain(&locate.harness)
        .map(PathBuf::as_path)
        .chain([results]);
    let own: Vec<_> = own.filter_map(|path| path.canonicalize().ok()).collect();
    let entries = fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let mut all = Vec::new();
    for entry in entries.with_context(|| format!("cannot read the submissions in {}", folder.display()))? {
        let (name, path) = (entry.file_name().to_string_lossy().into_owned(), files::shown(&entry.path()));
        let is_teachers =
            !path.is_symlink() && path.canonicalize().is_ok_and(|real| own.iter().any(|it| it.starts_with(&real)));
        if (path.is_dir() || name.ends_with(".c")) && !name.starts_with('.') && name != "__MACOSX" && !is_teachers {
            all.push(Submission { name, path });
        }
    }
    ensure!(!all.is_empty(), "{} holds no submission: each is a .c file or a folder", folder.display());
    all.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(all)
}

/// A link that leads out of a submission is not followed, as it could lead to another or to the tests.
pub fn read(Submission { path, .. }: &Submission) -> Sources {
    let mut sources = Sources::find_with(std::slice::from_ref(path), files::Links::PassedOver);
    let root = root(path);
    let strays =
        sources.files.extract_if(.., |file| !file.path.canonicalize().is_ok_and(|real| real.starts_with(&root)));
    let cause = "this is a link to a file outside the submission; hand in the file itself";
    let strays: Vec<_> =
        strays.map(|file| Skipped { path: file.path.clone(), cause: cause.into(), named: true }).collect();
    sources.skipped.extend(strays);
    sources
}

/// The real path, but for the last part, which is the student's.
pub fn root(path: &Path) -> PathBuf {
    let folder = Path::new(".").join(path).parent().and_then(|it| it.canonicalize().ok()).unwrap_or_default();
    folder.join(path.file_name().unwrap_or_default())
}
