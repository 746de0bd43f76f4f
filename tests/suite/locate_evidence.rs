//! `locate`: the evidence beyond coverage, and the ranking that weighs it.

use std::fs;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::locate::{add_tests, columns, locate};
use crate::locate_running::wait_until;
use crate::support::{Run, Sandbox};

/// A program that reads `a` and `b`, and has these statements from line 5 on. Tests are inputs with their outputs.
pub fn program(body: &str, tests: &[(&str, &str)]) -> Sandbox {
    let head = "#include <stdio.h>\nint main(void) {\n int a, b;\n scanf(\"%d %d\", &a, &b);\n";
    let sandbox = Sandbox::with("main.c", format!("{head}{body}\n return 0;\n}}\n"));
    for (number, (input, output)) in tests.iter().enumerate() {
        add_tests(&sandbox, &[(&format!("t{number}"), input, output)]);
    }
    sandbox
}

pub fn answer(sandbox: &Sandbox, options: &[&str]) -> Value {
    let command =
        ["locate", "main.c", "--tests", "tests", "--format", "json", "--compare", "exact", "--steps", "99999"];
    sandbox.run_on_test_library(&[&command, options].concat()).json()
}

/// Checks that a line comes first, alone, and that its chunk has this among its reasons.
#[track_caller]
pub fn check(body: &str, tests: &[(&str, &str)], line: u32, reason: &str) {
    check_answer(&answer(&program(body, tests), &[]), line, reason);
}

#[track_caller]
pub fn check_answer(answer: &Value, line: u32, reason: &str) {
    let first: Vec<_> = columns(answer, &["rank", "line"]).into_iter().filter(|row| row[0] == 1).collect();
    assert_eq!(first, [json!([1, line])], "{answer:#}");
    let reasons = answer["chunks"][0]["reasons"].as_array().unwrap();
    assert!(reasons.contains(&json!(reason)), "{reasons:#?}");
    assert_eq!(answer["caveats"], json!([]));
}

const BOUNDARY: &str = " int n = 0;\n for (int i = a; i <= b; i++)\n  n += i * i;\n printf(\"%d\", n);";
const BOUNDARY_TESTS: [(&str, &str); 4] = [("1 3", "5"), ("2 5", "29"), ("5 1", "0"), ("-2 0", "5")];

#[test]
fn a_wrong_operator_is_found_with_its_cure() {
    let reason = "Changing `<=` to `<` on line 6 fixes both failing tests, and breaks no passing test.";
    check(BOUNDARY, &BOUNDARY_TESTS, 6, reason);
}

#[test]
fn a_wrong_constant_or_variable_is_found_where_every_test_fails() {
    let body = " int hours = a / 360;\n int rest = b + 7;\n printf(\"%d %d\", hours, rest);";
    let tests = [("7200 1", "2 8"), ("36000 2", "10 9"), ("4000 3", "1 10")];
    check(body, &tests, 5, "Changing `360` to `3600` on line 5 fixes all 3 failing tests.");
    let body = " int sum = a + b;\n int product = a * a;\n printf(\"%d %d\", sum, product);";
    check(body, &[("2 3", "5 6"), ("4 9", "13 36")], 6, "Changing `a` to `b` on line 6 fixes both failing tests.");
}

#[test]
fn a_wrong_format_is_found_by_its_output() {
    let body = " printf(\"%d:\", a);\n printf(\"%d\\n\", b);\n puts(\"done\");";
    let tests = [("10 5", "10:05\ndone\n"), ("11 30", "11:30\ndone\n")];
    check(body, &tests, 6, "Line 6 prints the first wrong byte of test t0.");
}

#[test]
fn a_string_that_is_nearly_the_expected_line_is_blamed() {
    let body = " if (a > b)\n  puts(\"The first is larger\");\n else\n  puts(\"It is not\");";
    let tests = [("2 1", "The first is greater.\n"), ("9 3", "The first is greater.\n"), ("1 2", "It is not\n")];
    let answer = answer(&program(body, &tests), &[]);
    let reason = "Test t0 expects `The first is greater.`, which no string of the program spells; line 6's is near it.";
    check_answer(&answer, 6, reason);
}

#[test]
fn a_string_that_another_branch_prints_is_not_blamed() {
    let body = " if (a >= b)\n  puts(\"It is larger\");\n else\n  puts(\"It is not larger\");";
    let answer = answer(&program(body, &[("2 2", "It is not larger\n"), ("9 3", "It is larger\n")]), &[]);
    assert!(!answer["statements"].to_string().contains("wording"), "{answer:#}");
}

#[test]
fn the_compiler_points_to_a_call_that_cannot_work() {
    let body = " float c = 0;\n int unused;\n scanf(\"%d\", &c);\n c = c * a + b;\n printf(\"%.1f\", c);";
    let sandbox = program(body, &[("1 2 3", "5.0"), ("2 2 4", "10.0")]);
    let answer = answer(&sandbox, &[]);
    assert_eq!(answer["statements"][0]["line"], 7);
    let reasons = answer["chunks"][0]["reasons"].to_string();
    assert!(reasons.contains("The compiler warns of line 7: format"), "{reasons}");
    assert_eq!(answer["statements"].to_string().matches("warning").count(), 1);
}

#[test]
fn output_that_comes_closer_counts() {
    let body = " a += b;\n puts(\"Please enter two numbers\");\n printf(\"%d\", a);";
    let reason = "Removing line 6's statement brings both failing tests closer to passing.";
    check(body, &[("1 2", "=3"), ("5 4", "=9")], 6, reason);
}

#[test]
fn missing_code_is_blamed_on_its_place() {
    let reason = "Test t0 ends on line 6 with output still to print, so code may be missing.";
    check(" a += b;", &[("1 2", "3"), ("5 4", "9")], 6, reason);
}

#[test]
fn crashes_and_endless_loops_are_traced() {
    let body = " b -= a;\n a = a / b;\n while (a < 0)\n  for (b = 0; b < 9; b++) continue;";
    let answer = answer(&program(body, &[("2 2", "x"), ("-2 -1", "x"), ("1 2", "")]), &[]);
    let mut blamed = columns(&answer, &["line", "evidence"]);
    blamed.retain(|row| !row[1]["crash"].is_null());
    blamed.sort_by_key(|row| row[0].as_u64());
    // Dividing by zero traps only on some processors.
    let expected: &[u32] = if cfg!(target_arch = "x86_64") { &[6, 7] } else { &[7] };
    assert_eq!(blamed.iter().map(|row| row[0].clone()).collect::<Value>(), json!(expected));
    assert!(answer["chunks"].to_string().contains("Test t1 is stuck in the loop on line 7."), "{answer:#}");
}

#[test]
fn mutants_that_do_not_compile_cost_only_their_line() {
    let body = " const int c = 1;\n#define SET(x) x = 2\n#define set SET\n set(a);\n printf(\"%d\", a - b * c);";
    let reason = "Changing `-` to `+` on line 9 fixes both failing tests.";
    check(body, &[("0 3", "5"), ("0 40", "42")], 9, reason);
}

#[test]
fn a_statement_with_comments_and_latin_1_is_mutated() {
    let sandbox = program("", &[("1 1", "no"), ("2 1", "yes"), ("1 2", "no")]);
    let source =
        b"#include <stdio.h>\r\nint main(void) { int a, b; scanf(\"%d %d\", &a, &b);\r\n if (a >= b // n\xE3o\r\n \
                   && *\"\xE9\") printf(\"yes\");\r\n else printf(\"no\"); }";
    let reasons = answer(sandbox.write("main.c", source), &[])["chunks"][0]["reasons"].to_string();
    assert!(reasons.contains("Changing `>=` to `>` on line 3 fixes the only failing test"), "{reasons}");
}

#[test]
fn mutants_are_confined_or_not_run() {
    let sandbox = program("", &[("1 2", "written")]);
    let outside = sandbox.folder().join("outside.txt");
    let source = format!("#include <stdio.h>\nint main(int n, char **v) {{ if (n > 5) fopen({outside:?}, \"w\"); }}");
    sandbox.write("main.c", source);
    assert!(locate(&sandbox, &["--trace"]).stderr.contains("mutator: the mutants of 1 statements have been tried"));
    assert!(locate(&sandbox, &["--unconfined"]).stderr.contains("no mutants were tried"));
    assert!(!outside.exists());
}

#[test]
fn scores_are_chances_and_a_small_budget_is_owned_up_to() {
    let sandbox = program(BOUNDARY, &BOUNDARY_TESTS);
    let total: f64 = columns(&answer(&sandbox, &[]), &["score"]).iter().map(|row| row[0].as_f64().unwrap()).sum();
    assert!((total - 1.0).abs() < 1e-9);
    let hurried = answer(&sandbox, &["--budget", "0.1"]);
    let caveat = "the budget ran out (see --budget), so the ranking rests on only part of the evidence";
    assert_eq!(hurried["caveats"], json!([caveat]));
    assert!(!hurried.to_string().contains("Changing"));
}

#[test]
fn an_interruption_gives_the_best_so_far() {
    // Only a mutant sleeps, and the file that it leaves in its folder shows that one is running.
    let body = " int sleep(unsigned);\n if (a > b) {\n  fclose(fopen(\"asleep\", \"w\"));\n  sleep(100);\n }";
    let sandbox = program(body, &[("1 2", "x"), ("3 4", "x")]);
    let scratch = sandbox.folder().join("scratch");
    fs::create_dir(&scratch).unwrap();
    let mut command = sandbox.command(&["locate", "main.c", "--tests", "tests", "--no-built-in"]);
    command.args(["--library"]).arg(crate::support::in_repository("tests/library")).env("TMPDIR", &scratch);
    let plansight = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let entries = |folder| fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let is_asleep =
        || entries(scratch.clone()).flat_map(entries).flat_map(entries).any(|folder| folder.join("asleep").exists());
    wait_until("a mutant sleeps", is_asleep);
    Run::of(Command::new("sh").args(["-c", &format!("kill -s INT {}", plansight.id())])).text();
    let output = plansight.wait_with_output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("the work was interrupted"), "{output:?}");
    assert!(output.status.success() && String::from_utf8_lossy(&output.stdout).contains("most suspicious statements"));
    assert_eq!(entries(scratch).count(), 0);
}

#[test]
fn every_technique_is_measured_against_a_known_fault() {
    let sandbox = program(BOUNDARY, &BOUNDARY_TESTS);
    let answer = answer(&sandbox, &["--known-fault", "./main.c:6"]);
    let measures = answer["measures"].as_array().unwrap();
    assert_eq!((measures.len(), &measures[0]["technique"]), (7, &json!("combined")));
    assert_eq!(measures[0]["read"], json!([1.0, 1.0, 1.0]));
    // The loop's body comes first, and then the five statements that every test runs.
    let cgfl = json!({
        "technique": "cgfl",
        "read": [2.0, 4.0, 6.0],
        "exam": [200.0 / 6.0, 400.0 / 6.0, 100.0],
        "relative_improvement": 25.0,
        "average_improvement": 300.0,
    });
    assert_eq!(measures[1], cgfl);
    assert_eq!(columns(&answer, &["known_fault"])[..2], [json!([true]), json!([null])]);
    locate(&sandbox, &["--known-fault", "main.c:1"]).fails_with("no statement is ranked at main.c:1");
    locate(&sandbox, &["--known-fault", "main.c"]).fails_with("give a file and a line");
}
