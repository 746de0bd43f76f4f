//! `locate`: faults that are not where they show. Missing code, definitions, undefined behaviour, and several at once.

use serde_json::{Value, json};

use crate::locate::{add_tests, columns, locate};
use crate::locate_evidence::{answer, check, check_answer, program};
use crate::support::Sandbox;

/// A [`program`] with a test for each pair of small numbers.
fn graded(body: &str, right: impl Fn(i32, i32) -> i32) -> Sandbox {
    let sandbox = program(body, &[]);
    for (a, b) in (0..8).flat_map(|a| (0..8).map(move |b| (a, b))) {
        add_tests(&sandbox, &[(&format!("t{a}{b}"), &format!("{a} {b}"), &right(a, b).to_string())]);
    }
    sandbox
}

fn reasons(answer: &Value) -> String {
    let chunks = answer["chunks"].as_array().unwrap().iter();
    let reasons = chunks.flat_map(|chunk| chunk["reasons"].as_array().unwrap());
    reasons.map(|reason| reason.as_str().unwrap()).collect::<Vec<_>>().join("\n")
}

#[test]
fn a_missing_half_of_a_condition_is_made_from_the_values() {
    let body = " int fee = 10;\n if (a > 2)\n  fee = 20 + a;\n printf(\"%d\", fee);";
    let sandbox = graded(body, |a, b| if a > 2 && b < 5 { 20 + a } else { 10 });
    let reason = "Making the condition on line 6 false, only where `b >= 5`, fixes all 15 failing tests, and breaks no \
                  passing test.";
    check_answer(&answer(&sandbox, &[]), 6, reason);
}

#[test]
fn a_missing_reset_and_a_dropped_error_are_put_back() {
    let body = " int row = 0;\n for (int i = 0; i < a; i++) {\n  for (int j = 0; j < b; j++) row += j + i;\n  \
                printf(\"%d,\", row);\n }";
    let found = reasons(&answer(&program(body, &[("2 2", "1,3,"), ("3 1", "0,1,2,"), ("1 3", "3,")]), &[]));
    assert!(found.contains("Adding `row = 0;` before line 7's statement fixes both failing tests"), "{found}");

    let source = "#include <stdio.h>\nint store(int n) { return n > 5 ? -n : 0; }\nint add(int n) {\n store(n);\n \
                  return 0;\n}\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d\", add(n)); }";
    let sandbox = program("", &[("7", "-7"), ("9", "-9"), ("2", "0")]);
    let found = reasons(&answer(sandbox.write("main.c", source), &[]));
    assert!(found.contains("if (error) return error; }` on line 4 fixes both failing tests"), "{found}");
}

#[test]
fn a_fault_is_followed_to_its_macro() {
    let body = "#define BASE 9\n printf(\"%d \", a / BASE);\n printf(\"%d\", b % BASE);";
    let tests = [("90 12", "9 2"), ("45 27", "4 7"), ("100 9", "10 9"), ("1 1", "0 1")];
    check(body, &tests, 5, "Changing `9` to `10` on line 5 fixes all 3 failing tests, and breaks no passing test.");

    let body = "#define SQUARE(x) x * x\n printf(\"%d\", 360 / SQUARE(a + b));";
    let reason = "Changing `x * x` to `((x) * (x))` on line 5 fixes both failing tests.";
    check(body, &[("1 2", "40"), ("2 4", "10")], 5, reason);
}

#[test]
fn a_fault_is_followed_to_a_table_in_a_header() {
    let sandbox = program("", &[("0", "31"), ("1", "28"), ("2", "31"), ("3", "30")]);
    let source = "#include <stdio.h>\n#include \"days.h\"\nint main(void) { int m; scanf(\"%d\", &m);\n \
                  printf(\"%d\", days[m]); }";
    sandbox.write("main.c", source).write("days.h", "\nstatic const int days[] = {31, 28, 30, 30};\n");
    let answer = answer(&sandbox, &[]);
    check_answer(
        &answer,
        2,
        "Changing `30` to `31` on line 2 fixes the only failing test, and breaks no passing test.",
    );
    assert_eq!(answer["statements"][0]["file"], "days.h");
    // A formula ranks only what runs.
    let by_formula = locate(&sandbox, &["--technique", "cgfl", "--format", "json"]).json();
    assert_eq!(columns(&by_formula, &["line"]), [json!([3]), json!([4])]);
}

#[test]
fn a_read_of_an_unset_variable_is_blamed_on_its_declaration() {
    // The first call leaves something on the stack for the second to find.
    let source = "#include <stdio.h>\nvoid litter(void) { volatile int x[9] = {7, 7, 7, 7, 7, 7, 7, 7, 7}; }\n\
                  int total(int n) {\n int sum, step;\n step = 2;\n while (n--) sum += step;\n return sum;\n}\n\
                  int main(void) { int n; scanf(\"%d\", &n); litter(); printf(\"%d\", total(n)); }";
    let sandbox = program("", &[("1", "2"), ("4", "8")]);
    let answer = answer(sandbox.write("main.c", source), &[]);
    let found = reasons(&answer);
    assert!(found.contains("Test t0 reads `sum` on line 6 before it has a value."), "{found}");
    assert!(!found.contains("reads `step`") && !found.contains("reads `n`"), "{found}");
    let mut blamed = columns(&answer, &["line", "evidence"]);
    blamed.retain(|row| !row[1]["unset"].is_null());
    assert_eq!(blamed.iter().map(|row| row[0].clone()).collect::<Value>(), json!([4]));
}

#[test]
fn sanitizers_name_undefined_behaviour() {
    let body = " int *cells = __builtin_malloc(8);\n cells[a] = 1;\n printf(\"%d\", b * 65536 * 65536);";
    let found = reasons(&answer(&program(body, &[("2 0", "x"), ("0 1", "y")]), &[]));
    assert!(found.contains("Test t0 trips a sanitizer on line 6: heap-buffer-overflow."), "{found}");
    assert!(found.contains("Test t1 trips a sanitizer on line 7: signed integer overflow"), "{found}");
}

#[test]
fn a_wrong_value_is_traced_to_where_it_comes_from() {
    let body = " int sum = a + b;\n int mixed = a ^ b;\n printf(\"%d and %d\", sum, mixed);";
    let found = reasons(&answer(&program(body, &[("1 2", "3 and 77"), ("5 4", "9 and 81")]), &[]));
    assert!(
        found.contains("The first wrong value of test t0, which line 7 prints, comes by way of line 6."),
        "{found}"
    );
    assert!(!found.contains("by way of line 5"), "{found}");
}

#[test]
fn failing_tests_are_grouped_by_cause() {
    let body = " int price;\n if (a < 4)\n  price = b + 5;\n else\n  price = a - b;\n printf(\"%d\", price);";
    let right = |a, b| if a < 4 { b * 5 } else { a + b };
    let sandbox = graded(body, right);
    let causes = answer(&sandbox, &[])["causes"].as_array().unwrap().clone();
    let summary = |cause: &Value| (cause["statements"][0]["line"].as_u64(), cause["tests"].as_array().unwrap().len());
    let mut causes: Vec<_> = causes.iter().map(summary).collect();
    causes.sort_unstable();
    assert_eq!(causes, [(Some(7), 32), (Some(9), 28)]);
    assert!(locate(&sandbox, &[]).text().contains("The failing tests may have 2 causes"));

    assert_eq!(answer(&graded(&body.replace("a - b", "a + b"), right), &[])["causes"], Value::Null);
}

#[test]
fn a_near_miss_of_a_plan_is_evidence() {
    let source = "#include <stdio.h>\nint largest(const int *v, int n) {\n int best = 0;\n \
                  for (int i = 0; i < n; i++)\n  if (v[i] > best) best = v[i];\n return best;\n}\n\
                  int main(void) { int v[2]; scanf(\"%d %d\", v, v + 1); printf(\"%d\", largest(v, 2)); }";
    let sandbox = program("", &[("-30 -70", "-30"), ("-90 -55", "-55"), ("3 4", "4")]);
    let answer = locate(sandbox.write("main.c", source), &["--format", "json"]).json();
    assert_eq!(columns(&answer, &["line"])[0], json!([3]), "{answer:#}");
    assert!(reasons(&answer).contains("Line 3 is a near miss of maximum"), "{answer:#}");
}

#[test]
fn a_reference_shows_where_the_programs_part() {
    let sandbox = program(" a = a * 7;\n b = b * b;\n printf(\"%d\", a + b);", &[("1 2", "46"), ("2 3", "54")]);
    let reference = "#include <stdio.h>\nint main(void) {\n int x, y;\n scanf(\"%d %d\", &x, &y);\n x = x*7;\n \
                     y = y + 37; /* offset */\n printf(\"%d\", x + y);\n return 0;\n}";
    sandbox.write("right/answer.c", reference);
    let reason = "The reference has `y = y + 37;` instead, at right/answer.c:6.";
    check_answer(&answer(&sandbox, &["--reference", "right"]), 6, reason);
    locate(&sandbox, &["--reference", "tests"]).fails_with("--reference tests");
    locate(&sandbox, &["--reference", "gone.c"]).fails_with("--reference gone.c");
}
