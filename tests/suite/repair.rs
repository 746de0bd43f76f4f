//! `repair`: patches, what they keep of a file, and what they must never be.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use serde_json::{Value, json};

use crate::locate::add_tests;
use crate::support::{Run, Sandbox, in_repository};

fn program(body: &str, tests: &[(&str, &str)]) -> Sandbox {
    with_tests(format!("#include <stdio.h>\nint main(void) {{\n{body}    return 0;\n}}\n"), tests)
}

fn with_tests(source: impl AsRef<[u8]>, tests: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::with("main.c", source);
    tests
        .iter()
        .enumerate()
        .for_each(|(name, (input, output))| add_tests(&sandbox, &[(&name.to_string(), input, output)]));
    sandbox
}

fn repair(sandbox: &Sandbox, options: &[&str]) -> Run {
    sandbox.run_on_test_library(&[&["repair", "main.c", "--tests", "tests", "--compare", "exact"], options].concat())
}

/// The lines that the best patch takes out and puts in.
#[track_caller]
fn changed_lines(run: Run) -> Vec<String> {
    let diff = run.text();
    diff.lines().skip(2).filter(|it| it.starts_with(['+', '-'])).map(String::from).collect()
}

#[track_caller]
fn changes(sandbox: &Sandbox) -> Vec<String> {
    changed_lines(repair(sandbox, &["--format", "diff"]))
}

const LARGER: &str = "    int a, b;\n    scanf(\"%d %d\", &a, &b);\n    printf(\"%d\\n\", a < b ? a : b);\n";
const LARGER_TESTS: [(&str, &str); 3] = [("1 2", "2\n"), ("7 3", "7\n"), ("4 4", "4\n")];

#[test]
fn the_example_is_repaired_with_a_sentence_and_is_left_as_it_was() {
    let sandbox = Sandbox::of_example("median");
    let before = fs::read(sandbox.folder().join("median.c")).unwrap();
    insta::assert_snapshot!(sandbox.run(&["repair", "median.c", "--tests", "tests"]).text());
    assert!(fs::read(sandbox.folder().join("median.c")).unwrap() == before);
}

#[test]
fn git_takes_the_diff_and_apply_makes_the_same_change_in_a_file_as_windows_saves_it() {
    let source = |comparison: &str| {
        let body = LARGER.replace("a < b", comparison).replace('\n', "\r\n");
        [b"\xEF\xBB\xBF#include <stdio.h>\r\n/* gr\xF6\xDFer */\r\nint main(void) {\r\n", body.as_bytes(), b"}"]
            .concat()
    };
    let sandbox = with_tests(source("a < b"), &LARGER_TESTS);
    let (file, arguments) =
        (sandbox.folder().join("main.c"), ["repair", "./main.c", "--tests", "tests", "--format", "diff"]);
    sandbox.write("fix.diff", sandbox.command(&arguments).output().unwrap().stdout);
    Run::of(Command::new("git").args(["apply", "fix.diff"]).current_dir(sandbox.folder())).text();
    assert!(fs::read(&file).unwrap() == source("a > b"));

    sandbox.write("real.txt", source("a < b"));
    fs::remove_file(&file).unwrap();
    std::os::unix::fs::symlink("real.txt", &file).unwrap();
    fs::set_permissions(&file, fs::Permissions::from_mode(0o640)).unwrap();
    assert_eq!(repair(&sandbox, &["--apply", "--format", "json"]).status, 0);
    assert!(file.is_symlink() && fs::read(&file).unwrap() == source("a > b"));
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn patch_takes_the_diff_of_a_file_with_a_space_in_its_name() {
    let sandbox = program(LARGER, &LARGER_TESTS);
    fs::rename(sandbox.folder().join("main.c"), sandbox.folder().join("my café.c")).unwrap();
    sandbox.write("fix.diff", sandbox.run(&["repair", "my café.c", "--tests", "tests", "--format", "diff"]).text());
    for command in [&["git", "apply", "--check", "fix.diff"][..], &["patch", "-p1", "-i", "fix.diff"]] {
        Run::of(Command::new(command[0]).args(&command[1..]).current_dir(sandbox.folder())).text();
    }
    assert!(fs::read_to_string(sandbox.folder().join("my café.c")).unwrap().contains("a > b"));
}

#[test]
fn a_file_that_cannot_be_changed_is_named_and_the_patch_is_still_shown() {
    let sandbox = program(LARGER, &LARGER_TESTS);
    fs::set_permissions(sandbox.folder().join("main.c"), fs::Permissions::from_mode(0o444)).unwrap();
    let run = repair(&sandbox, &["--apply"]);
    run.fails_with("no file was changed, as main.c cannot be: it is read-only");
    assert!(run.stdout.contains("a > b ? a : b") && !run.stdout.contains("has been applied"), "{run:#?}");
}

#[test]
fn alternatives_are_other_patches() {
    let answer = repair(&program(LARGER, &LARGER_TESTS), &["--alternatives", "2", "--format", "json"]).json();
    let mut diffs: Vec<_> =
        answer["patches"].as_array().unwrap().iter().map(|it| it["diff"].as_str().unwrap()).collect();
    assert!(diffs[0].contains("a > b ? a : b"), "{answer:#}");
    diffs.dedup();
    assert_eq!((diffs.len(), &answer["tests"]), (3, &json!({"passed": 1, "failed": 2})));
}

#[test]
fn several_faults_are_mended_one_after_another() {
    let body = "    int n, i, sum;\n    printf(\"How many? \");\n    scanf(\"%d\", &n);\n    for (i = 1; i < n; i++)\n        \
                sum += i;\n    printf(\"Sum: %d\", sum);\n";
    let sandbox = program(body, &[("3", "Total 6\n"), ("10", "Total 55\n"), ("1", "Total 1\n")]);
    let answer = repair(&sandbox, &["--apply", "--format", "json"]).json();
    assert!(answer["patches"][0]["edits"].as_array().unwrap().len() >= 3, "{answer:#}");
    add_tests(&sandbox, &[("unseen", "100", "Total 5050\n")]);
    repair(&sandbox, &[]).fails_with("pass");
}

#[test]
fn formats_and_separators_come_from_the_expected_output_in_the_authors_layout() {
    let body =
        "\tint n, i;\n\tscanf(\"%d\", &n);\n\tfor (i = 1; i <= n; i++)\n\t\tprintf(\"%d \", i);\n\tputs(\"\");\n";
    let sandbox = program(body, &[("3", "01,02,03\n"), ("1", "01\n"), ("2", "01,02\n")]);
    repair(&sandbox, &["--apply"]).text();
    let mended = "\tfor (i = 1; i <= n; i++) {\n\t\tprintf(\"%02d\", i);\n\t\tif (i < n)\n\t\t\tprintf(\",\");\n\t}\n\tputs(\"\");\n";
    let text = fs::read_to_string(sandbox.folder().join("main.c")).unwrap();
    assert!(text.contains(mended), "{text}");
}

#[test]
fn each_kind_of_slip_gets_its_own_kind_of_edit() {
    let cases: [(_, &[_], _); 8] = [
        (
            "char c = getchar(), d = getchar();\n    puts(c == 0xC3 && d == 0xA9 ? \"acute\" : \"plain\");",
            &[("é", "acute\n"), ("è", "plain\n"), ("©", "plain\n"), ("Ω", "plain\n"), ("ab", "plain\n")],
            "(unsigned char)c == 0xC3 && (unsigned char)d == 0xA9",
        ),
        (
            "int n; scanf(\"%d\", &n); printf(\"%d\\n\", n * n);",
            &[("100000", "10000000000\n"), ("3", "9\n")],
            "long n;",
        ),
        (
            "char s[40]; int n = 0; scanf(\"%s\", s); while (s[n]) n++; printf(\"%d\\n\", n);",
            &[("ab cd", "5\n"), ("x", "1\n"), ("a b c d", "7\n")],
            r"%39[^\n]",
        ),
        (
            "int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a - b);",
            &[("1 4", "3\n"), ("9 2", "7\n"), ("2 7", "5\n")],
            "#include <stdlib.h>",
        ),
        (
            "int a, b, q = 0; scanf(\"%d %d\", &a, &b);\n    q = a / b;\n    printf(\"%d\\n\", q);",
            &[("6 0", "0\n"), ("9 3", "3\n"), ("8 -2", "-4\n")],
            "if (b != 0)",
        ),
        (
            "int n; scanf(\"%d\", &n);\n    if (n > 9) puts(\"big\");\n    if (n > 0) puts(\"small\");\n    else puts(\"none\");",
            &[("12", "big\n"), ("9", "small\n"), ("0", "none\n"), ("10", "big\n")],
            "else if (n > 0)",
        ),
        (
            "int n, i, f = 1; scanf(\"%d\", &n);\n    for (i = 1; i <= n; i++) {\n        f *= i;\n        printf(\"%d\\n\", f);\n    }",
            &[("3", "6\n"), ("0", "1\n"), ("5", "120\n")],
            "+    printf(\"%d\\n\", f);",
        ),
        (
            "int c, n = 0;\n    while ((c = getchar()) != EOF)\n        if (c == 'a' || c == 'e') n++;\n    printf(\"%d\\n\", n);",
            &[("ape", "2\n"), ("tip", "1\n"), ("iris", "2\n"), ("hjkl", "0\n"), ("idea", "3\n")],
            "|| c == 'i'",
        ),
    ];
    for (body, tests, wanted) in cases {
        let changes = changes(&program(&format!("    {body}\n"), tests)).join("\n");
        assert!(changes.contains(wanted), "{wanted} is not in\n{changes}");
    }
}

#[test]
fn an_edit_goes_to_a_sibling_that_no_test_runs() {
    let walk = |name: &str, step: &str| {
        format!(
            "int {name}(const int *items, int count) {{\n    int total = 0;\n    for (int i = 0; i <= count; i++)\n        \
             total += {step};\n    return total;\n}}\n"
        )
    };
    let main = "int main(void) {\n    int items[] = {1, 2, 3, 4, 5}, count;\n    scanf(\"%d\", &count);\n    \
                printf(\"%d\\n\", sum(items, count));\n}\n";
    let source = format!(
        "#include <stdio.h>\n{}{}{main}",
        walk("sum", "items[i]"),
        walk("sum_of_squares", "items[i] * items[i]")
    );
    let answer =
        repair(&with_tests(source, &[("2", "3\n"), ("4", "10\n"), ("0", "0\n")]), &["--format", "json"]).json();
    let edits = answer["patches"][0]["edits"].as_array().unwrap();
    assert_eq!(edits.iter().map(|it| it["lines"].clone()).collect::<Value>(), json!([[4], [10]]), "{answer:#}");
    assert!(edits[1]["sentence"].as_str().unwrap().contains("like that at main.c:4"), "{answer:#}");
}

#[test]
fn a_near_miss_is_rewritten_toward_its_plan() {
    let source = "#include <stdio.h>\nint largest(const int *v, int n) {\n    int top = 0;\n    for (int i = 0; i < n; i++)\n        \
                  if (v[i] > top) top = v[i];\n    return top;\n}\nint main(void) {\n    int v[3];\n    \
                  scanf(\"%d %d %d\", v, v + 1, v + 2);\n    printf(\"%d\\n\", largest(v, 3));\n}\n";
    let sandbox = with_tests(source, &[("-1 -2 -3", "-1\n"), ("1 2 3", "3\n"), ("9 2 3", "9\n")]);
    let report = sandbox.run(&["repair", "main.c", "--tests", "tests"]).text();
    assert!(report.contains("+    int top = v[0];") && report.contains("the plan maximum"), "{report}");
}

#[test]
fn a_reference_gives_what_no_schema_can_in_the_programs_own_names() {
    let body = "    int number, steps = 0;\n    scanf(\"%d\", &number);\n    while (number > 1) {\n        number = number / 2;\n        \
                steps++;\n    }\n    printf(\"%d\\n\", steps);\n";
    let sandbox = program(body, &[("6", "8\n"), ("7", "16\n"), ("27", "111\n"), ("8", "3\n")]);
    let reference = "#include <stdio.h>\n#define TIMES 3\nint main(void) { int n, k = 0; scanf(\"%d\", &n);\n\
                     for (; n != 1; k++) n = n % 2 ? TIMES * n + 1 : n / 2;\nprintf(\"%d\\n\", k); }\n";
    sandbox.write("solution.txt.c", reference);
    let changes = changed_lines(repair(&sandbox, &["--reference", "solution.txt.c", "--format", "diff"]));
    assert_eq!(changes[1..], ["+        number = number % 2 ? 3 * number + 1 : number / 2;"]);
}

#[test]
fn an_expected_output_is_never_printed_and_an_input_never_singled_out() {
    let body = "    int n;\n    scanf(\"%d\", &n);\n    printf(\"%d\\n\", n * 2);\n";
    for tests in
        [&[("5", "8231\n")][..], &[("5", "10\n"), ("6", "12\n"), ("37", "75\n"), ("40", "80\n"), ("9", "18\n")]]
    {
        let run = repair(&program(body, tests), &["--format", "diff", "--budget", "3"]);
        assert!(run.status == 1 && run.stdout.is_empty() && run.stderr.contains("No patch passes"), "{run:#?}");
    }
    let run = repair(&program("    puts(\"?\");\n", &[("", "the secret word\n")]), &["--budget", "3"]);
    assert_eq!(run.status, 1, "{run:#?}");
}

#[test]
fn a_variable_that_passes_by_luck_gets_a_value() {
    let body = "    int n, count;\n    while (scanf(\"%d\", &n) == 1)\n        count++;\n    printf(\"%d\", count);\n";
    let sandbox = program(body, &[("1 2", "2\n"), ("", "0\n")]);
    let answer = repair(&sandbox, &["--format", "json"]).json();
    assert!(answer["patches"][0]["diff"].as_str().unwrap().contains("count = 0"), "{answer:#}");
    assert_eq!(answer["patches"][0]["sanitizers"], "clean");
}

#[test]
#[ignore = "needs a compiler that can fill variables with zeros"]
fn a_patch_that_leaves_a_test_to_luck_is_not_shown() {
    // The harness says its second line only if `stale` is not zero, as `soil` sees to in a plain build.
    let harness = |start: &str| {
        format!(
            "#include <stdio.h>\nvoid greet(void);\n\
             void soil(void) {{ volatile char junk[256]; for (int i = 0; i < 256; i++) junk[i] = 1; }}\n\
             int peek(void) {{ volatile int stale[16]{start}; return stale[0]; }}\n\
             int main(void) {{ greet(); soil(); if (peek()) puts(\"bye\"); }}\n"
        )
    };
    let status = |start| {
        let sandbox = with_tests("#include <stdio.h>\nvoid greet(void) { printf(\"hi\"); }\n", &[("", "hi\nbye\n")]);
        sandbox.write("tests/harness.c", harness(start));
        repair(&sandbox, &["tests/harness.c", "--budget", "2"]).status
    };
    assert_eq!((status(" = {1}"), status("")), (0, 1));
}

#[test]
fn a_harness_is_not_edited() {
    let sandbox = with_tests("int twice(int n) { return n * 2; }\n", &[("1", "yes\n"), ("2", "yes\n")]);
    sandbox
        .write("tests/harness.c", "#include <stdio.h>\nint twice(int);\nint main(void) { twice(1); puts(\"Yes\"); }\n");
    assert_eq!(repair(&sandbox, &["tests/harness.c", "--budget", "1"]).status, 1);
}

#[test]
fn what_cannot_be_repaired_says_why() {
    repair(&program(LARGER, &[("4 4", "4\n")]), &[]).fails_with("pass");
    repair(&program(LARGER, &LARGER_TESTS), &["--unconfined"]).fails_with("none is tried with --unconfined");
    repair(&program("    oops\n", &LARGER_TESTS), &[]).fails_with("main.c:3");
}

#[test]
fn the_patch_is_the_same_on_any_number_of_threads() {
    let sandbox = program(LARGER, &LARGER_TESTS);
    let [one, three] =
        ["1", "3"].map(|it| repair(&sandbox, &["--threads", it, "--alternatives", "4", "--format", "json"]).text());
    assert_eq!(one, three);
}

#[test]
fn a_project_is_repaired_with_its_own_build() {
    let sandbox = Sandbox::of_example("words");
    let library = in_repository("tests/library");
    let report = sandbox
        .run(&["repair", "--apply", "--no-built-in", "--library", library.to_str().unwrap(), "--", "make", "test"])
        .text();
    assert!(report.contains("src/longest.c:9") && report.contains("has been applied"), "{report}");
    Run::of(Command::new("make").arg("test").current_dir(sandbox.folder())).text();
}

#[test]
fn a_patch_that_only_takes_a_crash_away_does_not_pass_a_harness_that_prints_its_failures() {
    let sandbox = Sandbox::with("first.c", "int first(const char *text) {\n    return *text;\n}\n");
    sandbox.write("Makefile", "test: run\n\t./run\nrun: first.o tests/run.o\n\tcc -o $@ $^\n");
    let tests = "#include <stdio.h>\nint first(const char *);\n\
                 static void of_a_word(void) { if (first(\"a\") != 'a') puts(\"FAILED\"); }\n\
                 static void of_nothing(void) { if (first(0) != 4711) puts(\"FAILED\"); }\n\
                 int main(void) { of_a_word(); of_nothing(); return 0; }\n";
    sandbox.write("tests/run.c", tests);
    let run = sandbox.run(&["repair", "--budget", "3"]);
    assert!(run.status == 1 && run.stdout.contains("No patch passes"), "{run:#?}");
}

#[test]
fn a_given_patch_is_rated() {
    let sandbox = program(LARGER, &[]);
    let rating = |added: &str| {
        let count = added.lines().count();
        sandbox.write("fix.diff", format!("--- a/main.c\n+++ b/main.c\n@@ -5 +5,{count} @@\n-if (x < y)\n{added}"));
        sandbox.run(&["repair", "--rate", "fix.diff", "--format", "json"]).json()
    };
    let easy = rating("+if (x > y)\n");
    assert_eq!((&easy["rating"], &easy["score"]), (&json!("high"), &json!(0.2)));
    assert_eq!(rating("+x = 0;\n+if (x < y)\n")["rating"], "low");
    sandbox.run(&["repair", "--rate", "absent.diff"]).fails_with("absent.diff: cannot be read");
}

#[test]
fn an_operator_is_mended_far_into_a_function_whose_statements_all_tie() {
    let step = |n: u32| format!("    a = (a {} {n}) * 3;\n", if n == 790 { '-' } else { '+' });
    let body: String = (1..=800).map(step).collect();
    let source = format!(
        "#include <stdio.h>\nint main(void) {{\n    unsigned a = getchar();\n{body}    printf(\"%u\", a);\n}}\n"
    );
    let sandbox = Sandbox::with("main.c", source);
    let right = |first: u8| (1..=800).fold(u32::from(first), |a, n| a.wrapping_add(n).wrapping_mul(3)).to_string();
    add_tests(&sandbox, &[("a", "a", &right(b'a')), ("b", "b", &right(b'b'))]);
    let diff = repair(&sandbox, &["--format", "diff"]).text();
    assert!(diff.contains("+    a = (a + 790) * 3;"), "{diff}");
}
