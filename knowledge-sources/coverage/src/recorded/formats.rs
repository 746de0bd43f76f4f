//! Reads other tools' coverage: lcov tracefiles, the JSON of gcov and llvm-cov, and a matrix.

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use flate2::read::MultiGzDecoder;
use plansight_model::source::{normalised, without_mark};
use plansight_model::testing::Failure;
use serde::Deserialize;

use super::{Trace, Traces};

/// gcov has `files`, and llvm-cov has them within `data`.
#[derive(Deserialize)]
struct Report {
    #[serde(default)]
    current_working_directory: PathBuf,
    files: Option<Vec<File>>,
    data: Option<Vec<Report>>,
}

#[derive(Deserialize)]
struct File {
    #[serde(alias = "filename")]
    file: PathBuf,
    #[serde(default)]
    lines: Vec<Line>,
    /// Each begins with a line, a column and a count.
    #[serde(default)]
    segments: Vec<Vec<serde_json::Value>>,
}

#[derive(Deserialize)]
struct Line {
    line_number: u32,
    count: f64,
}

fn failure(fails: bool) -> Option<Failure> {
    fails.then_some(Failure::Recorded("fails".into()))
}

/// Unpacked, and without a byte-order mark or leading spaces.
pub fn bytes_of(path: &Path) -> Result<Vec<u8>, String> {
    let read = || {
        let (mut file, mut bytes) = (fs::File::open(path)?, Vec::new());
        if path.extension().is_some_and(|it| it == "gz") {
            MultiGzDecoder::new(file).read_to_end(&mut bytes)
        } else {
            file.read_to_end(&mut bytes)
        }?;
        std::io::Result::Ok(without_mark(&bytes).trim_ascii_start().to_vec())
    };
    read().map_err(|cause| format!("cannot read {}: {cause}", path.display()))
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
pub fn read_tests(path: &Path, fails: bool, traces: &mut Traces) -> Result<(), String> {
    for test in entries(path) {
        let name = test.with_extension("").display().to_string();
        for file in entries(&test) {
            let bytes = bytes_of(&file)?;
            let mut trace = |part: &str, change: &dyn Fn(&mut Trace)| {
                let name = if part.is_empty() { name.clone() } else { format!("{name}: {part}") };
                change(traces.entry(name).or_insert_with(|| Trace { failure: failure(fails), ..Trace::default() }));
            };
            let read = if bytes.starts_with(b"{") {
                read_json(&bytes, &mut trace)
            } else {
                read_lcov(&String::from_utf8_lossy(&bytes), &mut trace)
            };
            read.map_err(|cause| {
                format!("{}: {cause}; give an lcov tracefile, or the JSON of gcov or llvm-cov", file.display())
            })?;
        }
    }
    Ok(())
}

type Tracer<'a> = &'a mut dyn FnMut(&str, &dyn Fn(&mut Trace));

/// Only lines are read, so records that come with later versions do no harm.
fn read_lcov(text: &str, trace: Tracer) -> Result<(), String> {
    let (mut test, mut file) = ("", None);
    for (number, line) in (1..).zip(text.lines()) {
        match line.trim().split_once(':') {
            Some(("TN", name)) => test = name,
            Some(("SF", name)) => file = Some(Path::new(name)),
            Some(("DA", data)) => {
                let mut fields = data.split(',');
                let parsed = || Some((file?, fields.next()?.parse().ok()?, fields.next()?.parse::<f64>().ok()?));
                let (file, line, count) =
                    { parsed }().ok_or(format!("line {number} is no count of a line of a file"))?;
                trace(test, &|trace| {
                    if count > 0.0 {
                        trace.add_line(file, line)
                    }
                });
            }
            _ => {}
        }
    }
    file.map(drop).ok_or("it names no source file".into())
}

/// gcov prints one document for each object file.
fn read_json(bytes: &[u8], trace: Tracer) -> Result<(), String> {
    for report in serde_json::Deserializer::from_slice(bytes).into_iter::<Report>() {
        let Report { current_working_directory, files, data } = report.map_err(|cause| cause.to_string())?;
        let exported = data.map(|data| data.into_iter().filter_map(|it| it.files).flatten().collect());
        let files: Vec<File> = files.or(exported).ok_or("it has no list of files")?;
        trace("", &|trace| {
            for File { file, lines, segments } in &files {
                let file = normalised(&current_working_directory.join(file));
                lines.iter().filter(|line| line.count > 0.0).for_each(|line| trace.add_line(&file, line.line_number));
                let steps = segments.iter().filter_map(|it| {
                    let number = |index: usize| it.get(index)?.as_u64();
                    Some(((number(0)? as u32, number(1)? as u32), number(2)? > 0))
                });
                trace.files.entry(file).or_default().extend(steps);
            }
        });
    }
    Ok(())
}

/// A row for each test: its name, `pass` or `fail`, and a count for each column, whose head is `FILE:LINE`.
pub fn read_matrix(bytes: &[u8], traces: &mut Traces) -> Result<(), String> {
    let head = bytes.split(|&byte| byte == b'\n').next().unwrap_or_default();
    let delimiter = head.iter().find(|byte| b",;\t".contains(byte)).copied().unwrap_or(b',');
    let text = String::from_utf8_lossy(bytes);
    let mut table = csv::ReaderBuilder::new().delimiter(delimiter).trim(csv::Trim::All).from_reader(text.as_bytes());
    let place = |head: &str| {
        let place = head.rsplit_once(':').and_then(|(file, line)| Some((PathBuf::from(file), line.parse().ok()?)));
        place.ok_or(format!("the column {head:?} should be FILE:LINE; the first two are the test and its verdict"))
    };
    let places =
        table.headers().map_err(|it| it.to_string())?.iter().skip(2).map(place).collect::<Result<Vec<_>, _>>()?;
    for row in table.records() {
        let row = row.map_err(|cause| cause.to_string())?;
        let (name, verdict) = (row.get(0).unwrap_or_default(), row.get(1).unwrap_or_default().to_lowercase());
        if !["pass", "fail", "passed", "failed"].contains(&&*verdict) {
            return Err(format!("the verdict of {name:?} should be `pass` or `fail`"));
        }
        let mut trace = Trace { failure: failure(verdict.starts_with('f')), ..Trace::default() };
        for ((file, line), count) in places.iter().zip(row.iter().skip(2)).filter(|(_, count)| !count.is_empty()) {
            if count.parse::<f64>().map_err(|_| format!("{count:?}, in the row of {name:?}, should be a count"))? > 0.0
            {
                trace.add_line(file, *line);
            }
        }
        traces.insert(name.into(), trace);
    }
    Ok(())
}
