//! Reads a tests folder.

use std::path::{Path, PathBuf};

use globset::{Glob, GlobSet};
use plansight_model::input;
use plansight_model::source::{without_mark, without_returns};
use plansight_model::testing::{Suite, Test, TestFolder};
use rayon::prelude::*;

use crate::layouts::{Parts, is_answer, list};
use crate::{Error, Result};

/// Of one file of a test.
const MOST_MIB: u64 = 256;

/// Reads the chosen tests, on all cores.
pub fn read_suite(folder: &TestFolder) -> Result<Suite> {
    let (only, skip) = (globs(&folder.only)?, globs(&folder.skip)?);
    let (mut found, mut fixtures) = list(&folder.path)?;
    let count = found.len();
    if count == 0 {
        return Err(Error::NoTests(folder.path.clone()));
    }
    found.retain(|name, _| (only.is_empty() || only.is_match(name)) && !skip.is_match(name));
    if found.is_empty() {
        return Err(Error::NoneChosen { folder: folder.path.clone(), count });
    }
    let tests: Vec<_> = found.par_iter().map(|(name, parts)| read_test(name, parts)).collect();
    let tests = tests.into_iter().collect::<Result<Vec<_>>>()?;

    // An input that a test names in its arguments has to be there to be opened.
    let named = tests.iter().flat_map(|test| &test.arguments).filter(|word| word.ends_with(b".in"));
    let named = named.filter_map(|word| Path::new(str::from_utf8(word).ok()?).file_name());
    fixtures.extend(named.map(|name| folder.path.join(name)).filter(|path| path.is_file()));
    fixtures.retain(|fixture| !is_hidden(fixture, &folder.path));
    fixtures.sort();
    fixtures.dedup();
    Ok(Suite { tests, fixtures })
}

fn globs(patterns: &[String]) -> Result<GlobSet> {
    let globs = patterns.iter().map(|pattern| Glob::new(pattern)).collect::<std::result::Result<Vec<_>, _>>()?;
    Ok(GlobSet::new(globs)?)
}

/// Whether a fixture would give expected outputs away, or leads nowhere.
fn is_hidden(fixture: &Path, folder: &Path) -> bool {
    if fixture.is_symlink() {
        let Ok(real) = fixture.canonicalize() else { return true };
        let beside_tests = real.parent() == folder.canonicalize().ok().as_deref();
        return beside_tests && is_answer(&real);
    }
    fixture.ends_with(".git")
}

fn read_test(name: &str, [input, expected, arguments, status]: &Parts) -> Result<Test> {
    let bad = |path: &PathBuf, problem| Error::BadTestFile { path: path.clone(), problem };
    let mut test = Test { name: name.into(), ..Test::default() };
    let Some(expected) = expected else {
        let given = input.as_ref().or(arguments.as_ref()).cloned().unwrap_or_default();
        return Err(Error::NoExpectedOutput { path: given.with_extension("out"), name: globset::escape(name) });
    };
    test.expected = read(expected)?;
    if let Some(path) = input {
        test.input = read(path)?;
    }
    if let Some(path) = arguments {
        let words = shlex::bytes::split(&without_returns(without_mark(&read(path)?)));
        test.arguments = words.ok_or_else(|| bad(path, "a quote is not closed; write the arguments as in a shell"))?;
    }
    if let Some(path) = status {
        let status = String::from_utf8_lossy(without_mark(&read(path)?)).trim().parse();
        test.status = Some(status.map_err(|_| bad(path, "it must hold one number, from 0 to 255"))?);
    }
    Ok(test)
}

fn read(path: &Path) -> Result<Vec<u8>> {
    input::read(path, MOST_MIB).map_err(Error::file("read", path))
}
