//! Marks the test functions of a project, and the statements in them.

use std::fs;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use plansight_model::source::Span;
use plansight_model::syntax::Unit;
use plansight_rewrite::{Edit, Event, Site, apply, sites};
use plansight_runner::record;
use plansight_workshop::{ProjectSetup, Text, Workshop};
use regex::bytes::Regex;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::test_functions::{Reach, TestFunction, headed};

/// Of C++, which is not parsed, only these statements are seen.
static ASSERTION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?-u)[;{}]\s*?\n[ \t]+((ASSERT|EXPECT|CHECK|REQUIRE|[A-Z]+_EQUAL)[A-Z_]*\s*\(.*\))")
        .expect("it is valid")
});

/// The text of each marked statement, by its number.
pub type Laps = FxHashMap<u32, String>;

/// The sources of test code that are wanted, with their marks.
pub fn marked<'a>(
    workshop: &mut Workshop,
    setup: &ProjectSetup,
    reach: &Reach<'a>,
    units: &[&'a Unit],
    is_wanted: impl Fn(&Path) -> bool,
) -> (Vec<Text>, Laps) {
    let paths: Vec<_> = workshop.files().iter().filter(|path| is_wanted(path)).cloned().collect();
    let units: FxHashMap<_, _> = units.iter().map(|&unit| (&unit.file.path, unit)).collect();
    let mut laps = Laps::default();
    let text = |path: PathBuf| {
        let bytes = fs::read(setup.root.join(&path)).ok()?;
        let unit = units.get(&path).filter(|unit| unit.file.bytes == bytes);
        let tests = unit.map_or_else(|| headed(&bytes), |unit| reach.tests_of(unit));
        // A file with no test and no program in it may be a test's input.
        if tests.is_empty() && !bytes.windows(4).any(|word| word == b"main") {
            return None;
        }
        let mut edits = Vec::new();
        for TestFunction { name, body, start } in &tests {
            // Its frame is what tells it from the functions that it calls.
            edits.extend(start.map(|start| Edit::insertion(start, "__attribute__((noinline)) ")));
            edits.push(Edit::insertion(*body, record::test_function(workshop.number_test(&path, name))));
        }
        for (site, span) in unit.map_or_else(|| assertions(&bytes), |unit| statements(unit, &tests)) {
            // It must not depend on other files, or a change to one would rebuild them all.
            let number = (FxBuildHasher.hash_one((&path, span)) as u32).max(1);
            laps.insert(number, String::from_utf8_lossy(&bytes[span.range()]).into_owned());
            edits.push(site.evaluate(&record::lap(number)));
        }
        Some(Text { bytes: apply(&bytes, edits), path, is_test_code: true, has_watches: false })
    };
    (paths.into_iter().filter_map(text).collect(), laps)
}

/// Those of the tests and of `main`.
fn statements(unit: &Unit, tests: &[TestFunction]) -> Vec<(Site, Span)> {
    let functions = unit.functions.iter().filter(|function| {
        function.name == "main"
            || tests.iter().any(|test| test.body == function.statements[function.body].span.start + 1)
    });
    let statements = functions.flat_map(|function| {
        sites(&unit.file, function).into_iter().filter_map(|site| match site.event {
            Event::Statement(id) => Some((site, function.statements[id].header)),
            _ => None,
        })
    });
    statements.collect()
}

fn assertions(text: &[u8]) -> Vec<(Site, Span)> {
    let spans = ASSERTION.captures_iter(text).filter_map(|it| it.get(1)).map(|it| Span::new(it.start(), it.end()));
    spans.map(|span| (Site::before(span.start), span)).collect()
}
