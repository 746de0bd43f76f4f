//! Reads a tests folder.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use globset::{Glob, GlobSet};
use plansight_model::source::without_mark;
use plansight_model::testing::{Suite, Test, TestFolder};
use rayon::prelude::*;

use crate::{Error, Result};

/// The extensions of a test's files, in the order of [`Parts`].
const EXTENSIONS: [&str; 4] = ["in", "out", "args", "exit"];

/// Which of its files a test has.
type Parts = [bool; 4];

/// A test by its name, before it is read.
type Found = (OsString, Parts);

/// Reads the chosen tests, on all cores.
pub fn read_suite(folder: &TestFolder) -> Result<Suite> {
    let (only, skip) = (globs(&folder.only)?, globs(&folder.skip)?);
    let (mut found, mut fixtures) = list(&folder.path)?;
    let count = found.len();
    if count == 0 {
        return Err(Error::NoTests(folder.path.clone()));
    }
    found.retain(|(name, _)| (only.is_empty() || only.is_match(name)) && !skip.is_match(name));
    if found.is_empty() {
        return Err(Error::NoneChosen { folder: folder.path.clone(), count });
    }
    let tests: Vec<_> = found.par_iter().map(|(name, parts)| read_test(&folder.path, name, *parts)).collect();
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

/// The tests by name, and everything else.
fn list(folder: &Path) -> Result<(Vec<Found>, Vec<PathBuf>)> {
    let mut stems: BTreeMap<OsString, Parts> = BTreeMap::new();
    let mut others = Vec::new();
    for entry in fs::read_dir(folder).map_err(Error::file("read the tests folder", folder))? {
        let entry = entry.map_err(Error::file("read the tests folder", folder))?;
        let name = PathBuf::from(entry.file_name());
        let part = EXTENSIONS.iter().position(|known| name.extension() == Some(known.as_ref()));
        match (name.file_stem(), part) {
            (Some(stem), Some(part)) if !entry.file_type().is_ok_and(|kind| kind.is_dir()) => {
                stems.entry(stem.into()).or_default()[part] = true;
            }
            _ => others.push(entry.path()),
        }
    }
    let (tests, strays): (Vec<_>, Vec<_>) =
        stems.into_iter().partition(|&(_, [input, out, args, _])| input || out && args);
    for (stem, parts) in strays {
        let extensions = EXTENSIONS.iter().zip(parts).filter(|(_, present)| *present);
        others.extend(extensions.map(|(extension, _)| part_path(folder, &stem, extension)));
    }
    Ok((tests, others))
}

/// Whether a fixture would give expected outputs away, or leads nowhere.
fn is_hidden(fixture: &Path, folder: &Path) -> bool {
    if fixture.is_symlink() {
        let Ok(real) = fixture.canonicalize() else { return true };
        let beside_tests = real.parent() == folder.canonicalize().ok().as_deref();
        return beside_tests && real.extension().is_some_and(|it| it == "out" || it == "exit");
    }
    fixture.ends_with(".git")
}

fn part_path(folder: &Path, name: &OsStr, extension: &str) -> PathBuf {
    let mut path = folder.join(name).into_os_string();
    path.push(".");
    path.push(extension);
    path.into()
}

fn read_test(folder: &Path, name: &OsStr, [input, out, args, exit]: Parts) -> Result<Test> {
    let path = |extension| part_path(folder, name, extension);
    let bad = |extension, problem| Error::BadTestFile { path: path(extension), problem };
    let mut test = Test { name: name.to_string_lossy().into(), ..Test::default() };
    if !out {
        return Err(Error::NoExpectedOutput { path: path("out"), name: globset::escape(&test.name) });
    }
    test.expected = read(&path("out"))?;
    if input {
        test.input = read(&path("in"))?;
    }
    if args {
        let words = split_words(without_mark(&read(&path("args"))?));
        test.arguments =
            words.ok_or_else(|| bad("args", "a quote is not closed; write the arguments as in a shell"))?;
    }
    if exit {
        let status = String::from_utf8_lossy(without_mark(&read(&path("exit"))?)).trim().parse();
        test.status = Some(status.map_err(|_| bad("exit", "it must hold one number, from 0 to 255"))?);
    }
    Ok(test)
}

fn split_words(text: &[u8]) -> Option<Vec<Vec<u8>>> {
    if !text.ends_with(b"\r\n") {
        return shlex::bytes::split(text);
    }
    let lines: Vec<_> =
        text.split(|&byte| byte == b'\n').map(|line| line.strip_suffix(b"\r").unwrap_or(line)).collect();
    shlex::bytes::split(&lines.join(&b'\n'))
}

/// Most of these files are tiny, so this spares the calls with which `fs::read` asks for the size.
fn read(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(1000);
    let reading = File::open(path).and_then(|file| file.take(u64::MAX).read_to_end(&mut bytes));
    reading.map_err(Error::file("read", path))?;
    bytes.shrink_to_fit();
    Ok(bytes)
}
