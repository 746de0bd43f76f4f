//! Damaged input through each reader: seeded mutations of the project's own files, and all that the fuzzer has found.

#[path = "../../fuzz/src/mutation.rs"]
mod mutation;

use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::LazyLock;

use fastrand::Rng;
use plansight::fuzzing::Readers;

use crate::support::in_repository;

type Reader = fn(&Readers, &[u8]) -> bool;

/// Whether the reader took the input.
fn survives(reader: Reader, input: &[u8]) -> bool {
    static READERS: LazyLock<Readers> = LazyLock::new(|| Readers::new().unwrap());
    catch_unwind(AssertUnwindSafe(|| reader(&READERS, input))).unwrap_or_else(|_| panic!("{}", input.escape_ascii()))
}

fn samples(folders: &[&str]) -> Vec<Vec<u8>> {
    let walk = |folder: &&str| ignore::WalkBuilder::new(in_repository(folder)).sort_by_file_name(Ord::cmp).build();
    folders.iter().flat_map(walk).filter_map(|entry| fs::read(entry.unwrap().path()).ok()).collect()
}

/// A good part of the damaged inputs must still be taken, or nothing behind the reader would be tried.
fn survives_damage(reader: Reader, samples: &[Vec<u8>], rounds: usize) {
    let (mut random, mut taken) = (Rng::with_seed(1), 0);
    for _ in 0..rounds {
        let mut input = random.choice(samples).unwrap().clone();
        for _ in 0..random.u8(1..4) {
            let at = random.usize(..=input.len());
            match random.u8(..12) {
                0 => input.insert(at, random.u8(..)),
                1 => drop(input.drain(at..input.len().min(at + 8))),
                _ => mutation::mutate(&mut input, &mut random),
            }
        }
        taken += usize::from(survives(reader, &input));
    }
    assert!(taken > rounds / 10, "only {taken} of {rounds} were taken");
}

#[test]
fn damaged_c() {
    let plans = samples(&["plan-library"]).concat();
    let functions = str::from_utf8(&plans).unwrap().split_inclusive("\n}\n").map(Vec::from);
    survives_damage(Readers::c_text, &functions.collect::<Vec<_>>(), 600);
    survives_damage(Readers::c_text, &samples(&["fuzz/samples/c"]), 200);
}

#[test]
fn damaged_plan_files() {
    survives_damage(Readers::plan_file, &samples(&["plan-library", "fuzz/samples/plan"]), 80);
}

#[test]
fn damaged_coverage() {
    let samples = samples(&["fuzz/samples/coverage"]);
    assert!(samples.iter().all(|sample| survives(Readers::coverage_file, sample)));
    survives_damage(Readers::coverage_file, &samples, 400);
}

#[test]
fn damaged_diffs() {
    survives_damage(Readers::diff, &samples(&["fuzz/samples/diff"]), 5000);
}

#[test]
fn a_hunk_may_start_at_any_line() {
    assert!(!survives(Readers::diff, b"--- a\n+++ b\n@@ -18446744073709551615,0 +4294967296 @@\n+x\n"));
}

#[test]
fn a_plan_may_require_anything() {
    let looping =
        "long plan(int *v, int n, int m) { long s = 1; for (int i = 0; i < n; i++) s *= m + v[i]; return s; }";
    let straight = "int plan(int *v, int n, int m) { return n > m ? n - m : v[0]; }";
    for header in [
        "requires = ['m >= 0', 'm <= 9223372036854775807']",
        "requires = ['m > 9223372036854775807', 'n < -9223372036854775808']",
        "requires = ['m >= 100', 'm <= 10']",
        "requires = ['m >= 100']",
        "requires = ['within(v, 9223372036854775806, 9223372036854775807)', 'heap(v, 0)']",
        "shapes = { v = 'matrix[9223372036854775807][n]' }",
    ] {
        for form in [looping, straight] {
            // The bug is there so that the critic runs the form.
            let bug = form.replace("plan", "bug_it").replace("n;", "n + 1;").replace("n - m", "m - n");
            let text = format!("/*---\nsummary = 'A.'\nfamily = 'a'\n{header}\n---*/\n{form}\n/* Wrong. */\n{bug}\n");
            assert!(survives(Readers::plan_file, text.as_bytes()), "{text}");
        }
    }
}
