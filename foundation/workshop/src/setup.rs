//! What the user says of a project.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::Duration;

use globset::{Glob, GlobSet};
use plansight_blackboard::{Board, Fact};
use regex::Regex;

use crate::Result;

/// The folders and names that projects give to test code, frameworks included.
static TEST_CODE: LazyLock<Regex> = LazyLock::new(|| {
    let words = "(unit[-_]?)?test(s|ing|suite|util|utils)?|specs?|mocks?";
    let frameworks = "unity|cmocka|cmock|gtest|googletest|gmock|catch2?|cpputest|doctest|greatest|minunit|munit|acutest|utest|ctest|tap";
    let pattern = format!(
        r"(?i)(^|/)(([^/]*[-_])?({words})([-_][^/]*)?|test[^/]*\.c[^/.]*|check_[^/]*|t|{frameworks})(/|(\.\w+)?$)"
    );
    Regex::new(&pattern).expect("the pattern is valid")
});

/// Given: a project that has its own build and tests.
#[derive(Clone, Debug)]
pub struct ProjectSetup {
    pub root: PathBuf,
    /// Builds the project and runs its tests. Without one, the build system is recognised.
    pub command: Vec<String>,
    /// A file of shell commands, each a test, to run in place of those that the build system lists.
    pub commands: Option<PathBuf>,
    /// Arguments for `cmake`, `meson setup` or `configure`.
    pub configure: Vec<String>,
    /// Globs of files to rank though they look like test code, and of files not to.
    pub include: Vec<String>,
    pub exclude: Vec<String>,
    /// Globs over the names of tests. With none, every test is chosen.
    pub only: Vec<String>,
    pub skip: Vec<String>,
    /// A regular expression. A test whose output has it fails, whatever its status.
    pub failure: Option<String>,
    /// What one command of the tests may take. A step is a turn of a loop, a jump or a call.
    pub steps: u64,
    pub time: Duration,
    pub unconfined: bool,
    /// A folder in which the copy and its build are kept for the next run.
    pub cache: Option<PathBuf>,
}

/// A folder's name stands for all that is in it.
pub fn globs(patterns: &[String]) -> Result<GlobSet> {
    let both = patterns.iter().flat_map(|it| [it.clone(), format!("{}/**", it.trim_end_matches('/'))]);
    Ok(GlobSet::new(both.map(|it| Glob::new(&it)).collect::<std::result::Result<Vec<_>, _>>()?)?)
}

impl ProjectSetup {
    pub fn new(root: PathBuf) -> Self {
        let (command, commands, configure, include, exclude, only, skip, failure, unconfined, cache) =
            Default::default();
        let (steps, time) = (10_000_000_000, Duration::from_secs(300));
        Self {
            root,
            command,
            commands,
            configure,
            include,
            exclude,
            only,
            skip,
            failure,
            steps,
            time,
            unconfined,
            cache,
        }
    }

    /// Says of a path from the root whether its code is ranked, and whether it is test code.
    pub fn roles(&self) -> Result<impl Fn(&Path) -> (bool, bool) + use<>> {
        let (include, exclude) = (globs(&self.include)?, globs(&self.exclude)?);
        Ok(move |path: &Path| {
            let is_test = !include.is_match(path) && TEST_CODE.is_match(&path.to_string_lossy());
            (!is_test && !exclude.is_match(path), is_test)
        })
    }

    /// Says of a test's name whether it is chosen.
    pub fn choice(&self) -> Result<impl Fn(&str) -> bool> {
        let (only, skip) = (globs(&self.only)?, globs(&self.skip)?);
        Ok(move |name: &str| (only.is_empty() || only.is_match(name)) && !skip.is_match(name))
    }
}

impl Fact for ProjectSetup {
    fn describe(&self, _: &Board) -> String {
        format!("the project in {}, tested by `{}`", self.root.display(), self.command.join(" "))
    }
}
