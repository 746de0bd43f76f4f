//! Reads other tools' coverage: lcov tracefiles, the JSON of gcov and llvm-cov, and a matrix.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use flate2::read::MultiGzDecoder;
use plansight_model::input;
use plansight_model::source::{normalised, without_mark};
use plansight_model::testing::Failure;
use rustc_hash::FxHashSet;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::Runs;
use super::atlas::Atlas;

/// Of one file, packed and unpacked. JSON takes a few times as much memory.
const MOST_MIB: u64 = 256;

const FORMATS: &str = "give an lcov tracefile, or the JSON of gcov or llvm-cov";

/// gcov has `files`, and llvm-cov has them within `data`.
#[derive(Deserialize)]
struct Report {
    #[serde(default)]
    current_working_directory: PathBuf,
    files: Option<Vec<File>>,
    data: Option<Vec<Export>>,
}

#[derive(Deserialize)]
struct Export {
    files: Vec<File>,
}

#[derive(Deserialize)]
struct File {
    #[serde(alias = "filename")]
    file: PathBuf,
    #[serde(default)]
    lines: Box<[Line]>,
    #[serde(default)]
    segments: Box<[Segment]>,
}

#[derive(Deserialize)]
struct Line {
    line_number: u32,
    count: f64,
}

/// A line, a column and the count from there to the next segment, and then two or three flags.
#[derive(Deserialize)]
struct Segment(u32, u32, f64, #[serde(default)] IgnoredAny, #[serde(default)] IgnoredAny, #[serde(default)] IgnoredAny);

fn failure(fails: bool) -> Option<Failure> {
    fails.then_some(Failure::Recorded("fails".into()))
}

/// Gives `read` a file unpacked, and without a byte-order mark or leading spaces. An error names the file.
pub fn with_text(path: &Path, read: impl FnOnce(&str) -> Result<(), String>) -> Result<(), String> {
    let unpack = |bytes: Vec<u8>| match path.extension().is_some_and(|it| it == "gz") {
        true => input::read_stream(MultiGzDecoder::new(&bytes[..]), MOST_MIB),
        false => Ok(bytes),
    };
    let result = match input::read(path, MOST_MIB).and_then(unpack) {
        Ok(bytes) => read(&String::from_utf8_lossy(without_mark(&bytes).trim_ascii_start())),
        Err(error) if error.kind() == ErrorKind::FileTooLarge => Err(format!("{error}; split it into several files")),
        Err(error) => Err(format!("cannot be read: {error}")),
    };
    result.map_err(|cause| format!("{}: {cause}", path.display()))
}

/// In order, and without the hidden ones. A file is its own only entry.
fn entries(path: &Path) -> Vec<PathBuf> {
    let Ok(listed) = fs::read_dir(path) else { return vec![path.into()] };
    let shown = listed.flatten().filter(|entry| !entry.file_name().to_string_lossy().starts_with('.'));
    let mut paths: Vec<_> = shown.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

/// A test is named after its file or folder, and after each `TN:` within a tracefile.
pub fn read_tests(path: &Path, fails: bool, atlas: &Atlas, runs: &mut Runs) -> Result<(), String> {
    for test in entries(path) {
        let name = test.with_extension("").display().to_string();
        for file in entries(&test) {
            with_text(&file, |text| {
                let read = if text.starts_with('{') { read_json } else { read_lcov };
                read(text, &name, fails, atlas, runs)
            })?;
        }
    }
    Ok(())
}

/// Only lines are read, so records that come with later versions do no harm.
fn read_lcov(text: &str, name: &str, fails: bool, atlas: &Atlas, runs: &mut Runs) -> Result<(), String> {
    let (mut test, mut page, mut covered) = ("", None, None);
    for (number, line) in (1..).zip(text.lines()) {
        match line.trim().split_once(':') {
            Some(("TN", part)) => (test, covered) = (part, None),
            Some(("SF", file)) => page = Some(atlas.page(file)),
            Some(("DA", data)) => {
                let mut fields = data.split(',');
                let mut parse = || Some((page?, fields.next()?.parse().ok()?, fields.next()?.parse::<f64>().ok()?));
                let (page, line, count) =
                    parse().ok_or_else(|| format!("line {number} is no count of a line of a file; {FORMATS}"))?;
                if covered.is_none() {
                    let name = if test.is_empty() { name.into() } else { format!("{name}: {test}") };
                    covered = Some(runs.more(name, failure(fails))?);
                }
                if let Some((page, covered)) = page.zip(covered.as_mut()).filter(|_| count > 0.0) {
                    page.mark_line(line, covered);
                }
            }
            _ => {}
        }
    }
    page.map(drop).ok_or(format!("it names no source file; {FORMATS}"))
}

/// gcov prints one document for each object file.
fn read_json(text: &str, name: &str, fails: bool, atlas: &Atlas, runs: &mut Runs) -> Result<(), String> {
    let covered = runs.more(name.into(), failure(fails))?;
    for report in serde_json::Deserializer::from_str(text).into_iter::<Report>() {
        let Report { current_working_directory, files, data } = report.map_err(|it| format!("{it}; {FORMATS}"))?;
        let exported = data.map(|data| data.into_iter().flat_map(|it| it.files).collect());
        let files: Vec<File> = files.or(exported).ok_or_else(|| format!("it has no list of files; {FORMATS}"))?;
        for File { file, lines, mut segments } in files {
            let path = normalised(&current_working_directory.join(file));
            let Some(page) = atlas.page(&path.to_string_lossy()) else { continue };
            lines.iter().filter(|line| line.count > 0.0).for_each(|line| page.mark_line(line.line_number, covered));
            segments.sort_by_key(|it| (it.0, it.1));
            let ends = segments.iter().skip(1).map(|it| (it.0, it.1)).chain([(u32::MAX, 0)]);
            for (&Segment(line, column, ..), end) in segments.iter().zip(ends).filter(|(it, _)| it.2 > 0.0) {
                page.mark((line, column)..end, covered);
            }
        }
    }
    Ok(())
}

/// A row for each test: its name, `pass` or `fail`, and a count for each column, whose head is `FILE:LINE`.
pub fn read_matrix(text: &str, atlas: &Atlas, runs: &mut Runs) -> Result<(), String> {
    let delimiter = text.bytes().find(|byte| b",;\t".contains(byte)).unwrap_or(b',');
    let mut table = csv::ReaderBuilder::new();
    table.delimiter(delimiter).has_headers(false).flexible(true).trim(csv::Trim::All);
    // A spreadsheet saves the empty rows and columns that were ever touched.
    let rows = table.from_reader(text.as_bytes()).into_records();
    let mut rows = rows.filter(|row| !row.as_ref().is_ok_and(|row| row.iter().all(str::is_empty)));
    let mut next = || rows.next().transpose().map_err(|cause| cause.to_string());
    let place = |(column, head): (usize, &str)| {
        let place = head.rsplit_once(':').and_then(|(file, line)| Some((column, atlas.page(file), line.parse().ok()?)));
        place.ok_or_else(|| {
            format!("the column {head:?} should be FILE:LINE; the first two are the test and its verdict")
        })
    };
    let heads = next()?.unwrap_or_default();
    let places = heads.iter().enumerate().skip(2).filter(|it| !it.1.is_empty()).map(place);
    let places = places.collect::<Result<Vec<_>, _>>()?;
    if places.is_empty() {
        return Err("the first row should name the test, its verdict, and a FILE:LINE for each other column".into());
    }
    let mut names = FxHashSet::default();
    while let Some(row) = next()? {
        let (name, verdict) = (&row[0], row.get(1).unwrap_or_default().to_lowercase());
        if row.len() != heads.len() {
            return Err(format!("the row of {name:?} has {} columns, and the first has {}", row.len(), heads.len()));
        } else if !["pass", "fail", "passed", "failed"].contains(&&*verdict) {
            return Err(format!("the verdict of {name:?} should be `pass` or `fail`"));
        } else if !names.insert(name.to_owned()) {
            return Err(format!("two rows are of the test {name:?}; give each a name of its own"));
        }
        let covered = runs.afresh(name.into(), failure(verdict.starts_with('f')))?;
        for &(column, page, line) in places.iter().filter(|it| !row[it.0].is_empty()) {
            let count = row[column].parse().ok().filter(|it: &f64| *it >= 0.0);
            let count =
                count.ok_or_else(|| format!("{:?}, in the row of {name:?}, should be a count", &row[column]))?;
            if let Some(page) = page.filter(|_| count > 0.0) {
                page.mark_line(line, covered);
            }
        }
    }
    Ok(())
}
