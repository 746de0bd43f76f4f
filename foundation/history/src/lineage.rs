//! Follows lines back through the commits that changed their file.

use std::ffi::OsStr;
use std::ops::RangeInclusive;
use std::path::Path;

use crate::diff::{self, Change};
use crate::git::{self, Error, PLAIN_DIFF};

/// A file's older commits say little, and take long to read.
const MOST_COMMITS: &str = "--max-count=300";
/// A line that is less like any that it replaced is a new line.
const LEAST_LIKENESS: f64 = 0.5;

/// The commits that changed a file, the newest first. A merge counts as one commit with all that it brings.
pub struct Log(Vec<Commit>);

struct Commit {
    hash: Option<String>,
    time: u64,
    changes: Vec<Change>,
}

/// A commit that wrote or changed some lines.
#[derive(Debug, PartialEq, Eq)]
pub struct Event<'l> {
    /// `None` for what is not committed yet.
    pub commit: Option<&'l str>,
    pub time: u64,
    pub is_birth: bool,
    /// How many lines of the file it wrote in all.
    pub lines: usize,
}

impl Log {
    /// Of a file as it is in a commit, or else on disk.
    pub fn of(path: &Path, commit: Option<&str>) -> Result<Self, Error> {
        let folder = Path::new(".").join(path.parent().unwrap_or(path));
        let ask = |command: &str, options: &[&str]| {
            let words = ["--literal-pathspecs", command].into_iter().chain(PLAIN_DIFF).chain(options.iter().copied());
            git::run(&folder, words.chain([commit.unwrap_or("HEAD"), "--"]).map(OsStr::new).chain(path.file_name()))
        };
        let changes =
            |text: &[u8]| Ok::<_, Error>(diff::read_any(text)?.into_iter().flat_map(|it| it.changes).collect());
        let options = ["--first-parent", "-m", "--root", "--no-follow", "--no-show-signature", "--format=%x00%ct %h"];
        let log = ask("log", &[&options[..], &[MOST_COMMITS]].concat())?;
        let mut commits = Vec::new();
        if commit.is_none() && !log.is_empty() {
            commits.push(Commit { hash: None, time: u64::MAX, changes: changes(&ask("diff", &[])?)? });
        }
        for entry in log.split(|&byte| byte == 0).skip(1) {
            let head = String::from_utf8_lossy(lines(entry).next().unwrap_or_default());
            let (time, hash) = head.trim().split_once(' ').unwrap_or_default();
            commits.push(Commit { hash: Some(hash.into()), time: time.parse().unwrap_or(0), changes: changes(entry)? });
        }
        Ok(Self(commits))
    }

    /// What has happened to some lines, the newest first.
    pub fn events(&self, followed: RangeInclusive<u32>) -> Vec<Event<'_>> {
        let (mut followed, mut events): (Vec<_>, _) = (followed.collect(), Vec::new());
        for Commit { hash, time, changes } in &self.0 {
            let is_changed = followed.iter().any(|line| changes.iter().any(|it| it.new_lines().contains(line)));
            followed = followed.iter().filter_map(|&line| earlier(changes, line)).collect();
            if is_changed {
                let lines = changes.iter().map(|it| it.new_lines().len()).sum();
                events.push(Event { commit: hash.as_deref(), time: *time, is_birth: followed.is_empty(), lines });
            }
        }
        events
    }
}

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split_inclusive(|&byte| byte == b'\n').map(<[u8]>::trim_ascii)
}

/// The number that a line had before some changes, unless they wrote it anew.
fn earlier(changes: &[Change], line: u32) -> Option<u32> {
    let Some(change) = changes[..changes.partition_point(|it| it.new_line <= line)].last() else { return Some(line) };
    let Some(text) = lines(&change.added).nth((line - change.new_line) as usize) else {
        return Some(line - change.new_lines().end + change.old_lines().end);
    };
    let text = String::from_utf8_lossy(text);
    let likeness = |old| strsim::sorensen_dice(&String::from_utf8_lossy(old), &text);
    let forebears = lines(&change.removed).map(likeness).zip(change.old_line..).filter(|it| it.0 >= LEAST_LIKENESS);
    // Of lines that are as like, the one at the same place in the change.
    let shift = |old: u32| (old - change.old_line).abs_diff(line - change.new_line);
    forebears.max_by(|a, b| a.0.total_cmp(&b.0).then(shift(b.1).cmp(&shift(a.1)))).map(|it| it.1)
}
