//! Which files of a tests folder are which parts of which tests.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;

use crate::{Error, Result};

/// A test's standard input, expected output, arguments and exit status.
pub type Parts = [Option<PathBuf>; 4];

/// The tests by name, and everything else.
pub type Listing = (BTreeMap<String, Parts>, Vec<PathBuf>);

/// How graders say which side of a test a file or a folder is. What is left of a name is the test's.
static SIDE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?i)^(|.*[-_.\d])(?:(in|inputs?)|outputs?|out|ans|answers?|expected(?:[-_]outputs?)?)($|[-_.\d].*)";
    Regex::new(pattern).expect("the pattern is valid")
});

/// A folder has tests in the graders' layouts only if it has none in plansight's own.
pub fn list(folder: &Path) -> Result<Listing> {
    let entries = entries(folder)?;
    let own = by_extension(&entries);
    if own.0.values().any(|[_, expected, ..]| expected.is_some()) {
        return Ok(own);
    }
    let graders = by_words(&entries)?;
    Ok(if graders.0.values().any(|[_, expected, ..]| expected.is_some()) { graders } else { own })
}

/// Whether a file's name says that it is a part of a test, and not its input.
pub fn is_answer(path: &Path) -> bool {
    path.extension().is_some_and(|it| it == "exit") || side(path).is_some_and(|(side, _)| side == 1)
}

/// Each with whether it is a folder. The listing tells that of all but links, which spares a call for each test file.
fn entries(folder: &Path) -> Result<Vec<(PathBuf, bool)>> {
    let read = |entry: fs::DirEntry| {
        let (path, kind) = (entry.path(), entry.file_type()?);
        let is_folder = kind.is_dir() || kind.is_symlink() && path.is_dir();
        Ok((path, is_folder))
    };
    let entries = fs::read_dir(folder).and_then(|all| all.map(|entry| read(entry?)).collect());
    entries.map_err(Error::file("read the tests folder", folder))
}

fn by_extension(entries: &[(PathBuf, bool)]) -> Listing {
    let (mut tests, mut others) = Listing::default();
    for (path, is_folder) in entries {
        let part = ["in", "out", "args", "exit"].iter().position(|known| path.extension() == Some(known.as_ref()));
        match path.file_stem().zip(part).filter(|_| !is_folder) {
            Some((stem, part)) => tests.entry(stem.to_string_lossy().into()).or_default()[part] = Some(path.clone()),
            None => others.push(path.clone()),
        }
    }
    let is_test =
        |[input, expected, arguments, _]: &Parts| input.is_some() || expected.is_some() && arguments.is_some();
    let (tests, strays): (_, BTreeMap<_, _>) = tests.into_iter().partition(|(_, parts)| is_test(parts));
    others.extend(strays.into_values().flatten().flatten());
    (tests, others)
}

/// The place among [`Parts`], and the name without the word for it.
fn side(path: &Path) -> Option<(usize, String)> {
    let name = path.file_name()?.to_string_lossy();
    let found = SIDE.captures(&name)?;
    let [before, after] = [1, 3].map(|group| found[group].trim_end_matches(".txt").trim_matches(['-', '_', '.']));
    let name = [before, after].into_iter().filter(|it| !it.is_empty()).collect::<Vec<_>>().join("-");
    Some((usize::from(found.get(2).is_none()), name))
}

fn by_words(entries: &[(PathBuf, bool)]) -> Result<Listing> {
    let (mut tests, mut others) = Listing::default();
    for (path, is_folder) in entries {
        match side(path) {
            Some((part, _)) if *is_folder => {
                let is_hidden = |it: &PathBuf| it.file_name().is_some_and(|it| it.as_encoded_bytes().starts_with(b"."));
                for (file, _) in self::entries(path)?.into_iter().filter(|(it, _)| it.is_file() && !is_hidden(it)) {
                    let stem = || file.file_stem().unwrap_or_default().to_string_lossy().into();
                    let name = side(&file).map_or_else(stem, |(_, name)| name);
                    tests.entry(name).or_default()[part] = Some(file);
                }
            }
            Some((part, name)) => tests.entry(name).or_default()[part] = Some(path.clone()),
            None => others.push(path.clone()),
        }
    }
    // An answer with no input is a test that reads none.
    Ok((
        tests.into_iter().map(|(name, parts)| (if name.is_empty() { "1".into() } else { name }, parts)).collect(),
        others,
    ))
}
