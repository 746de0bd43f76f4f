//! Spectra from coverage that was recorded before, by plansight or by other tools. Nothing is built or run.

mod formats;
mod saved;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use fixedbitset::FixedBitSet;
use plansight_blackboard::{Board, Fact};
use plansight_model::source::SourceFile;
use plansight_model::spectra::{Spectrum, Statement};
use plansight_model::syntax::Unit;
use plansight_model::testing::{Failure, Suite, Test};
use rustc_hash::FxHashMap;

use crate::measure::Measurement;
use crate::{declarations, probes};
pub use saved::save;

/// Given: files of coverage.
#[derive(Clone, Debug, Default)]
pub struct Recorded {
    /// Each is one test's lcov tracefile or gcov or llvm-cov JSON, or a folder with a file or a folder of them for each
    /// test.
    pub passing: Vec<PathBuf>,
    pub failing: Vec<PathBuf>,
    /// Files that have verdicts too: saved spectra, or a matrix. Of two tests of one name, the later counts.
    pub spectra: Vec<PathBuf>,
}

/// A line and a column, both from 1.
type Position = (u32, u32);

/// What one test ran. In each file, a position says whether what follows ran, up to the next position.
#[derive(Default)]
struct Trace {
    failure: Option<Failure>,
    files: BTreeMap<PathBuf, BTreeMap<Position, bool>>,
}

type Traces = BTreeMap<String, Trace>;

impl Trace {
    /// Says that the text from one position up to another ran.
    fn add(&mut self, file: &Path, from: Position, to: Position) {
        let steps = self.files.entry(file.into()).or_default();
        steps.insert(from, true);
        steps.entry(to).or_insert(false);
    }

    fn add_line(&mut self, file: &Path, line: u32) {
        self.add(file, (line, 0), (line.saturating_add(1), 0));
    }
}

fn position(file: &SourceFile, offset: u32) -> Position {
    let line = file.line(offset);
    (line, offset - file.line_span(line).start + 1)
}

/// A tool may count a statement of several lines on any of them.
fn has_run(statement: &Statement, steps: &BTreeMap<Position, bool>) -> bool {
    let later = statement.lines().skip(1).any(|line| steps.get(&(line, 0)) == Some(&true));
    later
        || steps
            .range(..=position(&statement.routine.file, statement.span.start))
            .next_back()
            .is_some_and(|(_, &ran)| ran)
}

/// Coverage names files as they were where it was recorded. This is the one whose path ends most alike, if one does.
fn file_named<'a>(name: &Path, units: &[&'a Unit]) -> Option<&'a Path> {
    let alike = |path: &Path| path.iter().rev().zip(name.iter().rev()).take_while(|(a, b)| a == b).count();
    let paths = units.iter().map(|unit| unit.file.path.as_path());
    let whole = |path: &&Path| {
        alike(path) > 0
            && (alike(path) == path.iter().count()
                || path.is_absolute()
                || path.starts_with("..")
                || name.is_relative())
    };
    paths.filter(whole).max_by_key(|path| (alike(path), std::cmp::Reverse(path.iter().count())))
}

pub fn measure(recorded: &Recorded, units: &[&Unit]) -> Result<Measurement, String> {
    let (mut traces, mut caveats) = (Traces::new(), Vec::new());
    for (paths, fails) in [(&recorded.passing, false), (&recorded.failing, true)] {
        paths.iter().try_for_each(|path| formats::read_tests(path, fails, &mut traces))?;
    }
    for path in &recorded.spectra {
        let bytes = formats::bytes_of(path)?;
        let read = if bytes.starts_with(b"{") {
            saved::read(&bytes, units, &mut traces)
        } else {
            formats::read_matrix(&bytes, &mut traces)
        };
        read.map_err(|cause| format!("{}: {cause}", path.display()))?;
    }
    let listed =
        probes::build(units, &vec![false; units.len()], |_, _| Ok(()), || true).map_err(|it| it.to_string())?;
    let mut statements = listed.statements;
    caveats.extend(listed.caveats);

    let mut own_names = FxHashMap::default();
    let mut spectrum = |trace: &Trace| {
        let mut files: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (name, steps) in &trace.files {
            files
                .entry(*own_names.entry(name.clone()).or_insert_with(|| file_named(name, units)))
                .or_default()
                .push(steps);
        }
        let ran = |it: &Statement| {
            files.get(&Some(&*it.routine.file.path)).into_iter().flatten().any(|steps| has_run(it, steps))
        };
        let mut covered = FixedBitSet::with_capacity(statements.len());
        covered.extend(statements.iter_enumerated().filter(|(_, it)| ran(it)).map(|(id, _)| id.index()));
        Spectrum { failure: trace.failure.clone(), output: Vec::new(), covered }
    };
    let mut runs: Vec<_> = traces.values().map(&mut spectrum).collect();
    if runs.iter().all(|run| run.covered.is_clear()) {
        return Err(
            "the coverage holds no line of these C files; run this in the root of the project that it is of".into()
        );
    }
    declarations::add(units, &mut statements, &mut runs);
    let suite = Suite {
        tests: traces.into_keys().map(|name| Test { name, ..Test::default() }).collect(),
        fixtures: Vec::new(),
    };
    Ok(Measurement { suite, statements, runs, rerun: None, caveats })
}

impl Fact for Recorded {
    fn describe(&self, _: &Board) -> String {
        format!("coverage recorded in {} places", self.passing.len() + self.failing.len() + self.spectra.len())
    }
}
