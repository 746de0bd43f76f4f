//! Reading a tests folder, and verdicts.

use std::fs;

use plansight_model::testing::{Comparison, Ending, Suite, Test, TestFolder};
use plansight_runner::{Judge, Run, read_suite};
use tempfile::TempDir;

fn verdict(comparison: &Comparison, expected: &str, actual: &str) -> String {
    let test = Test { expected: expected.into(), ..Test::default() };
    let run = Run { ending: Ending::Exited(3), output: actual.as_bytes(), counts: &[], steps: 0, refused: None };
    Judge::new(comparison).unwrap().failure(&test, &run).map_or("passes".into(), |failure| failure.to_string())
}

#[test]
fn lines_ignore_white_space_at_ends_only() {
    let lines = Comparison::default();
    assert_eq!(verdict(&lines, "\u{feff}a\r\nb\r\n", "a \t\nb\n\n\n"), "passes");
    assert_eq!(verdict(&lines, "a\nb", "a\n b"), r#"prints " b" instead of "b" on line 2 of its output"#);
    assert_eq!(verdict(&lines, "a\nb", "a\n"), r#"does not print "b" on line 2 of its output"#);
    assert_eq!(verdict(&lines, "\n", "a"), r#"prints an extra "a" on line 1 of its output"#);
}

#[test]
fn exact_compares_bytes() {
    let exact = Comparison { exact: true, ..Comparison::default() };
    assert_eq!(verdict(&exact, "a\n", "a"), r#"prints "a" instead of "a\n" on line 1 of its output"#);
}

#[test]
fn extraction_compares_matches_or_their_groups() {
    let extract = |pattern: &str| Comparison { extract: Some(pattern.into()), ..Comparison::default() };
    assert_eq!(verdict(&extract(r"\d+"), "sum: 12, 3", "12 and 3"), "passes");
    assert_eq!(verdict(&extract(r"\d+"), "12 3", "12"), r#"does not print "3""#);
    assert_eq!(verdict(&extract(r"(?i)sum is (\d+)"), "Sum is 4", "1: SUM IS 4"), "passes");
    assert_eq!(verdict(&extract(r"(?i)sum is (\d+)"), "Sum is 4", "Sum is 5"), r#"prints "5" instead of "4""#);
}

#[test]
fn tolerance_lets_only_numbers_differ() {
    let close = Comparison { tolerance: Some(0.01), ..Comparison::default() };
    assert_eq!(verdict(&close, "x=1.00, y=-2e2", "x=1.01, y=-200.001"), "passes");
    for actual in ["x=1.02", "y=1.00", "x=1.00 2", "x=nan", "x=1e999"] {
        assert_ne!(verdict(&close, "x=1.00", actual), "passes");
    }
}

#[test]
fn a_signal_always_counts_and_a_status_where_one_is_expected() {
    let judge = Judge::new(&Comparison::default()).unwrap();
    let fails = |status, ending| {
        judge
            .failure(
                &Test { status, ..Test::default() },
                &Run { ending, output: b"", counts: &[], steps: 0, refused: None },
            )
            .is_some()
    };
    assert!(fails(None, Ending::Signalled(11)) && fails(Some(0), Ending::Exited(1)));
    assert!(!fails(None, Ending::Exited(1)) && !fails(Some(1), Ending::Exited(1)));
}

fn suite(files: &[(&str, &str)], only: &[&str], skip: &[&str]) -> Result<Suite, String> {
    let folder = TempDir::new().unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    let owned = |globs: &[&str]| globs.iter().map(|&glob| glob.into()).collect();
    read_suite(&TestFolder { path: folder.path().into(), only: owned(only), skip: owned(skip) })
        .map_err(|it| it.to_string())
}

#[test]
fn a_folder_gives_tests_and_fixtures() {
    let args = ("a.1.args", "\u{feff}-n 'two words'\r\na.1.in\r\n");
    let files = [("a.1.in", "x"), ("a.1.out", "y"), args, ("a.1.exit", "3\r\n"), ("words.txt", "")];
    let Suite { tests, fixtures } = suite(&files, &[], &[]).unwrap();
    assert_eq!((tests.len(), &*tests[0].name, &*tests[0].input, tests[0].status), (1, "a.1", &b"x"[..], Some(3)));
    assert_eq!(tests[0].arguments, [&b"-n"[..], b"two words", b"a.1.in"]);
    assert_eq!(fixtures.iter().map(|it| it.file_name().unwrap()).collect::<Vec<_>>(), ["a.1.in", "words.txt"]);
}

#[test]
fn globs_choose_tests_and_hide_the_others() {
    let files = [("a1.in", ""), ("a1.out", ""), ("a2.in", ""), ("b.in", ""), ("b.out", "")];
    let Suite { tests, fixtures } = suite(&files, &["a*"], &["?2"]).unwrap();
    assert_eq!((tests.len(), &*tests[0].name, fixtures.len()), (1, "a1", 0));
    assert!(suite(&files, &[], &[]).unwrap_err().contains("a2.out is missing"));
    assert!(suite(&files, &["z"], &[]).unwrap_err().contains("leave none of the 3 tests"));
}

#[test]
fn a_malformed_test_file_is_named() {
    let with = |file| suite(&[("a.in", ""), ("a.out", ""), file], &[], &[]).unwrap_err();
    assert!(with(("a.args", "'open")).contains("a.args: a quote is not closed"));
    assert!(with(("a.exit", "256")).contains("a.exit: it must hold one number"));
}

#[test]
fn distance_counts_only_what_is_compared() {
    let distance = |comparison: Comparison, expected: &str, actual: &str| {
        Judge::new(&comparison).unwrap().distance(expected.as_bytes(), actual.as_bytes())
    };
    let exact = || Comparison { exact: true, ..Comparison::default() };
    assert_eq!(distance(exact(), "kitten\n", "sitting"), 6);
    assert_eq!(distance(exact(), "", "abc"), 3);
    assert_eq!(distance(Comparison::default(), "a  \nb\n\n", "a\nc"), 2);
    assert_eq!(distance(Comparison { extract: Some(r"\d+".into()), ..exact() }, "is 12", "I make it 123."), 1);
    assert_eq!(distance(Comparison { tolerance: Some(0.1), ..exact() }, "1.0\nx", "1.05\ny"), 2);
    let long = "0123456789".repeat(100);
    assert_eq!(distance(exact(), &format!("a{long}b"), &format!("c{long}d")), 4);
}

#[test]
fn the_first_wrong_byte_is_one_that_is_compared() {
    let judge = Judge::new(&Comparison::default()).unwrap();
    assert_eq!(judge.first_wrong_byte(b"a\nbc", b"a  \nbd"), Some(5));
    assert_eq!(judge.first_wrong_byte(b"a\nb", b"a\n"), Some(2));
    assert_eq!(judge.first_wrong_byte(b"a\n", b"a "), None);
}
