//! Jobs: the commands that run a project's tests, and the places that list them.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use ignore::{DirEntry, WalkBuilder};
use plansight_model::source::without_mark;
use plansight_runner::record::Guest;
use regex::bytes::Regex;
use serde_json::Value;

use crate::{Error, Result};

/// Automake and Meson take this status for a test that was skipped.
const SKIPPED: u8 = 77;

#[derive(Clone, Debug)]
pub struct Job {
    pub name: String,
    pub(crate) words: Vec<OsString>,
    pub(crate) folder: PathBuf,
    pub(crate) variables: Vec<(OsString, OsString)>,
    pub(crate) rules: Rules,
}

/// How a job is judged, beyond its status.
#[derive(Clone, Debug, Default)]
pub(crate) struct Rules {
    pub should_fail: bool,
    pub skipped: Option<u8>,
    /// If there are any, one of these in the output is what makes a pass.
    pub passes: Vec<Regex>,
    pub failures: Vec<Regex>,
}

impl Job {
    pub(crate) fn new(name: String, words: impl IntoIterator<Item = impl Into<OsString>>, folder: &Path) -> Self {
        let rules = Rules { skipped: Some(SKIPPED), ..Rules::default() };
        Self {
            name,
            words: words.into_iter().map(Into::into).collect(),
            folder: folder.into(),
            variables: Vec::new(),
            rules,
        }
    }

    pub(crate) fn of_guest(Guest { folder, program, arguments, variables }: Guest) -> Self {
        let words = [program.file_name().unwrap_or_default()].into_iter().chain(arguments.iter().map(|it| &**it));
        let name = words.map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ");
        Self { variables, ..Self::new(name, [program.into()].into_iter().chain(arguments), &folder) }
    }
}

fn texts(list: &Value) -> impl Iterator<Item = &str> {
    list.as_array().into_iter().flatten().filter_map(Value::as_str)
}

/// From `ctest --show-only=json-v1`. A test that was not built has no command.
pub fn of_ctest(json: &[u8], build: &Path) -> Result<Vec<Job>> {
    let list: Value = serde_json::from_slice(json)?;
    let job = |test: &Value| {
        let mut job = Job::new(test["name"].as_str()?.into(), texts(test.get("command")?), build);
        job.rules.skipped = None;
        for property in test["properties"].as_array().into_iter().flatten() {
            let value = &property["value"];
            let patterns = || texts(value).filter_map(|it| Regex::new(&format!("(?s-u){it}")).ok()).collect();
            match property["name"].as_str()? {
                "DISABLED" if *value == true => return None,
                "WORKING_DIRECTORY" => job.folder = value.as_str()?.into(),
                "ENVIRONMENT" => job
                    .variables
                    .extend(texts(value).filter_map(|it| it.split_once('=')).map(|(a, b)| (a.into(), b.into()))),
                "WILL_FAIL" => job.rules.should_fail = *value == true,
                "SKIP_RETURN_CODE" => job.rules.skipped = value.as_u64().and_then(|it| it.try_into().ok()),
                "PASS_REGULAR_EXPRESSION" => job.rules.passes = patterns(),
                "FAIL_REGULAR_EXPRESSION" => job.rules.failures = patterns(),
                _ => {}
            }
        }
        Some(job)
    };
    Ok(list["tests"].as_array().into_iter().flatten().filter_map(job).collect())
}

/// From Meson's `intro-tests.json`, and the log of a run in which every test ended with status 0.
pub fn of_meson(json: &[u8], log: &str, build: &Path) -> Result<Vec<Job>> {
    let results = log.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
    let should_fail: Vec<_> = results.filter(|it| it["result"] == "UNEXPECTEDPASS").collect();
    let job = |test: &Value| {
        let mut job = Job::new(
            test["name"].as_str()?.into(),
            texts(&test["cmd"]),
            test["workdir"].as_str().map_or(build, Path::new),
        );
        // The log puts a test's suites before its name.
        let mut names = should_fail.iter().filter_map(|it| it["name"].as_str());
        job.rules.should_fail = names.any(|it| it == job.name || it.ends_with(&format!(" / {}", job.name)));
        let variables = test["env"].as_object().into_iter().flatten();
        job.variables.extend(variables.filter_map(|(name, value)| Some((name.into(), value.as_str()?.into()))));
        job.rules.failures.extend((test["protocol"] == "tap").then(|| crate::verdicts::NOT_OK.clone()));
        Some(job)
    };
    Ok(serde_json::from_slice::<Vec<Value>>(json)?.iter().filter_map(job).collect())
}

/// One for each result that `make check` has left under a folder.
pub fn of_automake(root: &Path) -> Vec<Job> {
    let files = WalkBuilder::new(root).standard_filters(false).sort_by_file_name(Ord::cmp).build().flatten();
    let job = |entry: DirEntry| {
        let path = Some(entry.path()).filter(|path| path.extension().is_some_and(|it| it == "trs"))?;
        let is_skipped = std::fs::read_to_string(path).ok()?.contains(":global-test-result: SKIP");
        let folder = path.ancestors().find(|folder| folder.join("Makefile").exists()).filter(|_| !is_skipped)?;
        let logs = format!("TEST_LOGS={}", path.strip_prefix(folder).ok()?.with_extension("log").display());
        let name = path.strip_prefix(root).ok()?.with_extension("").display().to_string();
        Some(Job::new(name, ["make", "check-TESTS", &logs], folder))
    };
    files.filter_map(job).collect()
}

/// One for each line that is neither empty nor a comment.
pub fn of_lines(path: &Path, folder: &Path) -> Result<Vec<Job>> {
    const MOST_MIB: u64 = 32;
    let bytes = plansight_model::input::read(path, MOST_MIB).map_err(Error::file("read", path))?;
    let text = String::from_utf8_lossy(without_mark(&bytes));
    let lines = (1..).zip(text.lines().map(str::trim));
    let job = |(line, command): (usize, &str)| match shlex::split(command) {
        Some(_) => Ok(Job::new(command.into(), ["/bin/sh", "-c", command], folder)),
        None => Err(Error::BadCommand { path: path.into(), line }),
    };
    lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('#')).map(job).collect()
}
