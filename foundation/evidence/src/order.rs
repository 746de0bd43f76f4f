//! The order in which tests soonest show what a change to the program does. Tests are their places in the suite.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;

/// Runs that cost less than this are all as good as free.
const QUICK: u64 = 100;
/// How many failing tests a passing one is compared with.
const COMPARED: usize = 8;

/// Slow tests go last. Neighbours in a suite tend to be alike, and reversing the bits of their places parts them.
pub fn quickest_first(tests: impl Iterator<Item = usize>, cost: impl Fn(usize) -> u64) -> Vec<usize> {
    let mut tests: Vec<_> = tests.collect();
    tests.sort_by_key(|&test| (cost(test).max(QUICK).ilog10(), test.reverse_bits()));
    tests
}

/// Those that run different statements come first.
pub fn of_failing<'a>(failing: &[usize], covered: impl Fn(usize) -> &'a FixedBitSet) -> Vec<usize> {
    let mut paths = FxHashSet::default();
    let (novel, repeated): (Vec<usize>, Vec<_>) = failing.iter().partition(|&&it| paths.insert(covered(it)));
    [novel, repeated].concat()
}

/// Those most like a failing test, and so the easiest to break, alternate with the others.
pub fn of_passing<'a>(passing: &[usize], failing: &[usize], covered: impl Fn(usize) -> &'a FixedBitSet) -> Vec<usize> {
    let mut alike = passing.to_vec();
    alike.sort_by_cached_key(|&test| {
        failing.iter().take(COMPARED).map(|&it| covered(it).symmetric_difference_count(covered(test))).min()
    });
    let mut seen = FxHashSet::default();
    alike.into_iter().zip(passing).flat_map(|(alike, &next)| [alike, next]).filter(|&it| seen.insert(it)).collect()
}
