//! Spectra from coverage that was recorded before, by plansight or by other tools. Nothing is built or run.

mod atlas;
mod formats;
mod saved;

use std::collections::BTreeMap;
use std::path::PathBuf;

use fixedbitset::FixedBitSet;
use plansight_blackboard::{Board, Fact};
use plansight_model::spectra::Spectrum;
use plansight_model::syntax::Unit;
use plansight_model::testing::{Failure, Suite, Test};

use crate::measure::Measurement;
use crate::{declarations, probes};
use atlas::Atlas;
pub use saved::save;

/// A test takes a few bytes to name, and a bit for each statement to hold.
const MOST_TESTS: usize = 1_000_000;
const MOST_SPECTRA_MIB: usize = 1024;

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

/// The tests that have been read so far.
struct Runs {
    by_name: BTreeMap<String, Spectrum>,
    statements: usize,
}

impl Runs {
    /// What a test has run. Its coverage may come in several parts.
    fn more(&mut self, name: String, failure: Option<Failure>) -> Result<&mut FixedBitSet, String> {
        let most = MOST_TESTS.min((MOST_SPECTRA_MIB << 20) / self.statements.div_ceil(8).max(1));
        if self.by_name.len() == most && !self.by_name.contains_key(&name) {
            return Err(format!("there are more tests than the limit of {most}; leave out some that pass"));
        }
        let empty = || Spectrum { failure, output: Vec::new(), covered: FixedBitSet::with_capacity(self.statements) };
        Ok(&mut self.by_name.entry(name).or_insert_with(empty).covered)
    }

    /// The same for a test that takes the place of any of its name.
    fn afresh(&mut self, name: String, failure: Option<Failure>) -> Result<&mut FixedBitSet, String> {
        self.by_name.remove(&name);
        self.more(name, failure)
    }
}

pub fn measure(recorded: &Recorded, units: &[&Unit]) -> Result<Measurement, String> {
    let listed =
        probes::build(units, &vec![false; units.len()], |_, _| Ok(()), || true).map_err(|it| it.to_string())?;
    let mut statements = listed.statements;
    let (atlas, mut runs) =
        (Atlas::new(units, &statements), Runs { by_name: BTreeMap::new(), statements: statements.len() });
    for (paths, fails) in [(&recorded.passing, false), (&recorded.failing, true)] {
        paths.iter().try_for_each(|path| formats::read_tests(path, fails, &atlas, &mut runs))?;
    }
    for path in &recorded.spectra {
        let read = |text: &str| match text.starts_with('{') {
            true => saved::read(text, &atlas, &mut runs),
            false => formats::read_matrix(text, &atlas, &mut runs),
        };
        formats::with_text(path, read)?;
    }
    let (tests, mut runs): (_, Vec<_>) =
        runs.by_name.into_iter().map(|(name, run)| (Test { name, ..Test::default() }, run)).unzip();
    if runs.iter().all(|run| run.covered.is_clear()) {
        return Err(
            "the coverage holds no line of these C files; run this in the root of the project that it is of".into()
        );
    }
    declarations::add(units, &mut statements, &mut runs);
    Ok(Measurement {
        suite: Suite { tests, fixtures: Vec::new() },
        statements,
        runs,
        rerun: None,
        warnings: Vec::new(),
        caveats: listed.caveats,
    })
}

impl Fact for Recorded {
    fn describe(&self, _: &Board) -> String {
        format!("coverage recorded in {} places", self.passing.len() + self.failing.len() + self.spectra.len())
    }
}
