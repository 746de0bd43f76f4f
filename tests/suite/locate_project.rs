//! `locate` in a project with its own build and tests. Those that need more than `make` and a C compiler are ignored
//! unless they are asked for, as `.ci/run` does.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::locate::columns;
use crate::support::{Run, Sandbox, in_repository};

/// The fault is on line 3, which should have `<`.
const CLAMP: &str = "int clamp(int n, int low, int high) {\n if (n > high) return high;\n if (n > low) return low;\n \
                     return n;\n}\n";
const DECLARED: &str = "#include <stdio.h>\nint clamp(int, int, int);\n";

/// `clamp.c`, with a test program that make builds and runs.
fn project(test: &str) -> Sandbox {
    let sandbox = Sandbox::with("clamp.c", CLAMP);
    sandbox.write("Makefile", "test: run\n\t./run\nrun: clamp.o tests/run.o\n\tcc -o $@ $^\n");
    sandbox.write("tests/run.c", format!("{DECLARED}{test}"));
    sandbox
}

fn answer(sandbox: &Sandbox, options: &[&str]) -> Value {
    let library = in_repository("tests/library");
    let command = ["locate", "--format", "json", "--no-built-in", "--library", library.to_str().unwrap()];
    sandbox.run(&[&command, options].concat()).json()
}

/// How many tests pass, and the names of the others.
fn verdicts(answer: &Value) -> Value {
    let failing: Vec<_> = answer["failures"].as_array().unwrap().iter().map(|it| &it["test"]).collect();
    json!([answer["tests"]["passed"], failing])
}

fn by_coverage(sandbox: &Sandbox, options: &[&str]) -> Value {
    verdicts(&answer(sandbox, &[&["--technique", "cgfl"], options].concat()))
}

fn first(answer: &Value) -> Value {
    columns(answer, &["file", "line"]).remove(0)
}

fn listing(folder: &Path) -> Vec<(std::path::PathBuf, Vec<u8>)> {
    let entries =
        ignore::WalkBuilder::new(folder).standard_filters(false).sort_by_file_name(Ord::cmp).build().flatten();
    entries.map(|entry| (entry.path().into(), fs::read(entry.path()).unwrap_or_default())).collect()
}

#[test]
fn a_make_project_is_built_afresh_and_left_as_it_was() {
    let sandbox = Sandbox::of_example("words");
    // Stale objects, newer than their sources.
    Run::of(Command::new("make").arg("words_test").current_dir(sandbox.folder())).text();
    let before = listing(&sandbox.folder());
    let answer = answer(&sandbox, &["--", "make", "test"]);
    assert_eq!(verdicts(&answer), json!([3, ["words_test: measures_a_later_word"]]));
    assert_eq!(first(&answer), json!(["src/longest.c", 9]));
    assert!(
        answer["chunks"][0]["reasons"].to_string().contains("Changing `1` to `0` on line 9 fixes the only"),
        "{answer:#}"
    );
    assert!(!answer["statements"].to_string().contains("words_test.c"));
    assert!(listing(&sandbox.folder()) == before);
}

#[test]
#[ignore = "needs cmake"]
fn a_cmake_project_with_strict_flags_and_a_shared_library() {
    let sandbox = Sandbox::of_example("ring");
    Run::of(Command::new("cmake").args(["-B", "build"]).current_dir(sandbox.folder())).text();
    let answer = answer(&sandbox, &["--budget", "5", "--", "ctest", "--test-dir", "build"]);
    assert_eq!(verdicts(&answer), json!([3, ["ring: totals_two", "ring: totals_what_is_left"]]));
    assert_eq!(first(&answer), json!(["src/ring.c", 22]));
}

const TWO_TESTS: &str = "#include <assert.h>\nvoid high(void) { assert(clamp(9, 1, 5) == 5); }\n\
                         void low(void) { assert(clamp(0, 1, 5) == 1); }\nint main(void) { high(); low(); }";

#[test]
#[ignore = "needs clang"]
fn a_project_that_clang_builds_with_strict_flags() {
    let sandbox = project(&TWO_TESTS.replace("high(); low(); }", "high(); low(); return 0; }\n"));
    let flags = "-std=c89 -pedantic-errors -Wall -Wextra -Werror -O2";
    sandbox.write("Makefile", format!("test:\n\tclang {flags} clamp.c tests/run.c -o run\n\t./run\n"));
    let answer = answer(&sandbox, &["--budget", "5"]);
    assert_eq!((verdicts(&answer), first(&answer)), (json!([1, ["run: low"]]), json!(["clamp.c", 3])));
    assert_eq!(answer["statements"][0]["evidence"]["cure"], 1.0, "{answer:#}");
}

#[test]
#[ignore = "needs meson"]
fn a_meson_project() {
    let sandbox = project(TWO_TESTS);
    sandbox.write("meson.build", "project('c', 'c')\ntest('all', executable('run', 'clamp.c', 'tests/run.c'))\n");
    assert_eq!(by_coverage(&sandbox, &[]), json!([1, ["all: low"]]));

    let expecting = "project('c', 'c')\ntest('all', executable('run', 'clamp.c', 'tests/run.c'))\n\
                     test('refuses', find_program('false'), should_fail: true, suite: 'errors')\n\
                     test('accepts', find_program('true'), should_fail: true)\n";
    assert_eq!(by_coverage(sandbox.write("meson.build", expecting), &[]), json!([2, ["all: low", "accepts"]]));
}

#[test]
#[ignore = "needs automake"]
fn an_autotools_project_whose_tests_are_scripts() {
    let sandbox = Sandbox::with("clamp.c", CLAMP);
    sandbox.write(
        "main.c",
        format!("{DECLARED}int main(int n, char **v) {{ printf(\"%d\", clamp(*v[1] - '0', 1, 5)); }}"),
    );
    sandbox.write(
        "configure.ac",
        "AC_INIT([c], [1])\nAM_INIT_AUTOMAKE([foreign])\nAC_PROG_CC\nAC_CONFIG_FILES([Makefile])\nAC_OUTPUT\n",
    );
    let tests = "TESTS = high.sh low.sh later.sh\nTEST_EXTENSIONS = .sh\nSH_LOG_COMPILER = sh\n";
    sandbox.write("Makefile.am", format!("bin_PROGRAMS = clamp\nclamp_SOURCES = main.c clamp.c\n{tests}"));
    sandbox
        .write("high.sh", "test $(./clamp 9) = 5")
        .write("low.sh", "test $(./clamp 0) = 1")
        .write("later.sh", "exit 77");
    assert_eq!(by_coverage(&sandbox, &[]), json!([1, ["low"]]));
}

#[test]
#[ignore = "needs a C++ compiler, GoogleTest, Catch2, CppUTest, Check and cmocka"]
fn the_tests_of_common_frameworks_are_told_apart() {
    let google = "#include <gtest/gtest.h>\nnamespace {\n#include \"../clamp.c\"\n}\n\
                  TEST(Clamp, Low) { EXPECT_EQ(clamp(0, 1, 5), 1); }\nTEST(Clamp, High) { EXPECT_EQ(clamp(9, 1, 5), 5); }";
    let check = "#include <check.h>\nint clamp(int, int, int);\nSTART_TEST(low) { ck_assert(clamp(0, 1, 5) == 1); } END_TEST\n\
                 START_TEST(high) { ck_assert(clamp(9, 1, 5) == 5); } END_TEST\nint main(void) { Suite *s = suite_create(\"s\");\n\
                 TCase *c = tcase_create(\"c\"); tcase_add_test(c, low); tcase_add_test(c, high); suite_add_tcase(s, c);\n\
                 SRunner *r = srunner_create(s); srunner_run_all(r, CK_NORMAL); return srunner_ntests_failed(r); }";
    let cmocka = "#include <stdarg.h>\n#include <stddef.h>\n#include <stdint.h>\n#include <setjmp.h>\n#include <cmocka.h>\n\
                  int clamp(int, int, int);\nstatic void low(void **state) { assert_int_equal(clamp(0, 1, 5), 1); }\n\
                  static void high(void **state) { assert_int_equal(clamp(9, 1, 5), 5); }\nint main(void) {\n\
                  const struct CMUnitTest all[] = {cmocka_unit_test(low), cmocka_unit_test(high)};\n\
                  return cmocka_run_group_tests(all, NULL, NULL); }";
    let catch = "#define CATCH_CONFIG_MAIN\n#include <catch2/catch.hpp>\nextern \"C\" int clamp(int, int, int);\n\
                 TEST_CASE(\"low values rise\", \"[clamp]\") {\n  REQUIRE(clamp(0, 1, 5) == 1);\n}\n\
                 TEST_CASE(\"high values fall\") {\n  CHECK(clamp(9, 1, 5) == 5);\n}";
    let cpputest = "#include <CppUTest/CommandLineTestRunner.h>\nextern \"C\" int clamp(int, int, int);\nTEST_GROUP(Clamp) {};\n\
                    TEST(Clamp, High) {\n  LONGS_EQUAL(5, clamp(9, 1, 5));\n}\nTEST(Clamp, Low) {\n  LONGS_EQUAL(1, clamp(0, 1, 5));\n}\n\
                    int main(int n, char **v) { return RUN_ALL_TESTS(n, v); }";
    for (file, text, build, failing) in [
        ("tests/a.cc", catch, "cc -c clamp.c && c++ tests/a.cc clamp.o", "a.out: low values rise"),
        ("tests/a.cc", cpputest, "cc -c clamp.c && c++ tests/a.cc clamp.o -lCppUTest", "a.out: Clamp.Low"),
        ("tests/a.cc", google, "c++ tests/a.cc -lgtest -lgtest_main -pthread", "a.out: Clamp.Low"),
        ("tests/a.c", check, "cc tests/a.c clamp.c $(pkg-config --libs check)", "a.out: low"),
        ("tests/a.c", cmocka, "cc -O2 tests/a.c clamp.c -lcmocka", "a.out: low"),
    ] {
        let sandbox = Sandbox::with("clamp.c", CLAMP);
        let command = format!("{build} && ./a.out");
        assert_eq!(
            by_coverage(sandbox.write(file, text), &["--", "sh", "-c", &command]),
            json!([1, [failing]]),
            "{build}"
        );
    }
}

#[test]
fn a_harness_that_jumps_out_of_a_test_or_only_prints_is_understood() {
    let jumping = "#include <setjmp.h>\njmp_buf out; int bad;\nstatic void is(int n, int want) { if (clamp(n, 1, 5) != want) \
                   longjmp(out, 1); }\nstatic void low(void) { is(0, 1); }\nstatic void high(void) { is(9, 5); is(8, 5); }\n\
                   static void run(void (*test)(void)) { if (setjmp(out)) bad++; else test(); }\n\
                   int main(void) { run(low); run(high); return bad; }";
    assert_eq!(by_coverage(&project(jumping), &[]), json!([1, ["run: low"]]));

    let table = "static void row(int n, int want) { printf(clamp(n, 1, 5) == want ? \"ok\\n\" : \"not ok\\n\"); }\n\
                 int main(void) { row(9, 5); row(0, 1); row(7, 5); puts(\"1..3\"); }";
    assert_eq!(by_coverage(&project(table), &[]), json!([2, ["run: row #2"]]));
    let own_words = project(&table.replace("not ok", "oops"));
    own_words.run(&["locate"]).fails_with("all 3 tests pass");
    assert_eq!(by_coverage(&own_words, &["--failure", "^oops"]), json!([2, ["run: row #2"]]));
}

#[test]
fn a_junit_report_is_believed() {
    let test = "int a, b;\nvoid low(void) { a = clamp(0, 1, 5) == 1; }\nvoid high(void) { b = clamp(9, 1, 5) == 5; }\n\
                int main(void) { low(); high(); fprintf(fopen(\"out.xml\", \"w\"), \"<testsuite><testcase name='low'>%s\
                </testcase><testcase name='high'/></testsuite>\", a ? \"\" : \"<failure message='0 is not 1'/>\"); return !a; }";
    let answer = answer(&project(test), &["--technique", "cgfl"]);
    let failures = answer["failures"].as_array().unwrap().iter().map(|it| [&it["test"], &it["failure"]]);
    assert_eq!(json!(Vec::from_iter(failures)), json!([["run: low", "fails with \"0 is not 1\""]]));
}

#[test]
fn each_run_of_a_program_by_a_script_or_a_list_is_a_test() {
    let sandbox = Sandbox::with("clamp.c", CLAMP);
    sandbox.write(
        "main.c",
        format!("{DECLARED}int main(int n, char **v) {{ printf(\"%d\", clamp(*v[1] - '0', 1, 5)); }}"),
    );
    sandbox.write("Makefile", "clamp: clamp.c main.c\ncheck: clamp\n\tsh all.sh\n");
    sandbox.write("all.sh", "for pair in 9:5 0:1 7:5; do\n[ $(./clamp $pair) = ${pair#*:} ] || { echo FAIL $pair; bad=1; }\ndone\nexit $bad");
    assert_eq!(by_coverage(&sandbox, &["--", "make", "check"]), json!([2, ["make check: run #2"]]));
    sandbox.write("list", "\u{feff}# Bounds\r\ntest $(./clamp 9) = 5\r\n\r\ntest $(./clamp 0) = 1\r\n");
    assert_eq!(by_coverage(&sandbox, &["--commands", "list"]), json!([1, ["test $(./clamp 0) = 1"]]));
}

#[test]
fn a_process_that_is_given_a_file_to_read_is_not_run_alone() {
    let sandbox = project(
        "void one(int n) { printf(\"%d\", clamp(n, 1, 5)); }\nint main(void) { int n = getchar(); if (n < 0) return 1; one(n - '0'); }",
    );
    sandbox.write("9", "9").write("0", "0");
    sandbox.write(
        "all.sh",
        "cc clamp.c tests/run.c -o run\n[ $(./run <9) = 5 ]\n[ $(./run <0) = 1 ] || { echo FAIL; exit 1; }",
    );
    assert_eq!(by_coverage(&sandbox, &["--", "sh", "all.sh"]), json!([1, ["sh all.sh: one #2"]]));
}

#[test]
fn a_flaky_test_is_set_aside() {
    let test = "void moody(void) { clamp(9, 1, 5); FILE *f = fopen(\"runs\", \"a\"); fputc('x', f);\n\
                if (ftell(f) % 2 == 0) puts(\"FAIL\"); fclose(f); }\nvoid low(void) { if (clamp(0, 1, 5) != 1) puts(\"FAIL\"); }\n\
                int main(void) { moody(); low(); return 1; }";
    let answer = answer(&project(test), &["--technique", "cgfl"]);
    assert_eq!(verdicts(&answer), json!([0, ["run: low"]]));
    assert!(answer["caveats"].to_string().contains("some runs only, and are set aside: run: moody"), "{answer:#}");
}

#[test]
fn tests_reach_loopback_and_cannot_change_files_outside_the_copy() {
    let sandbox = project("");
    let outside = sandbox.folder().join("clamp.c");
    let test = format!(
        "#include <arpa/inet.h>\n#include <assert.h>\n#include <sys/stat.h>\n#include <unistd.h>\n{DECLARED}\
         void talks(void) {{ struct sockaddr_in at = {{AF_INET, 0, {{htonl(INADDR_LOOPBACK)}}}}; socklen_t n = sizeof at;\n\
         int ear = socket(AF_INET, SOCK_STREAM, 0); bind(ear, (void *)&at, n); listen(ear, 1); getsockname(ear, (void *)&at, &n);\n\
         assert(clamp(9, 1, 5) && !connect(socket(AF_INET, SOCK_STREAM, 0), (void *)&at, n)); }}\n\
         void reads(void) {{ assert(clamp(9, 1, 5) && fopen({outside:?}, \"r\") && !chmod(\"run\", 0700)); }}\n\
         void harms(void) {{ assert(clamp(9, 1, 5) && (fopen({outside:?}, \"w\") || !chmod({outside:?}, 0) || !unlink({outside:?}))); }}\n\
         int main(void) {{ talks(); reads(); harms(); }}"
    );
    let answer = answer(sandbox.write("tests/run.c", test), &["--technique", "cgfl"]);
    assert_eq!(verdicts(&answer), json!([2, ["run: harms"]]));
    assert!(answer["caveats"].to_string().contains("not allowed to write"), "{answer:#}");
    assert_eq!(fs::read_to_string(outside).unwrap(), CLAMP);
}

#[test]
fn tests_use_names_in_tmp_and_leave_it_as_it_was() {
    let left_over = tempfile::Builder::new().tempfile_in("/tmp").unwrap();
    let others = tempfile::Builder::new().tempdir_in("/tmp").unwrap();
    let (old, new, theirs) = (left_over.path(), left_over.path().with_extension("new"), others.path().join("file"));
    [old, &theirs].iter().for_each(|path| fs::write(path, "kept").unwrap());
    let (inside, moved, folder) = (new.join("a"), new.join("b"), others.path());
    let test = format!(
        "#include <assert.h>\n#include <sys/stat.h>\n#include <unistd.h>\n\
         void makes(void) {{ mkdir({new:?}, 0700); assert(clamp(9, 1, 5) && fopen({inside:?}, \"w\") && !rename({inside:?}, {moved:?})); }}\n\
         void reuses(void) {{ assert(clamp(9, 1, 5) && fopen({old:?}, \"w\") && !unlink({old:?})); }}\n\
         void harms(void) {{ assert(clamp(9, 1, 5) && (fopen({theirs:?}, \"w\") || !unlink({theirs:?}) || !rename({moved:?}, {theirs:?})\n\
         || !rename({folder:?}, {inside:?}) || !truncate({theirs:?}, 0))); }}\n\
         int main(void) {{ makes(); reuses(); harms(); }}"
    );
    assert_eq!(by_coverage(&project(&test), &[]), json!([2, ["run: harms"]]));
    assert!(!new.exists());
    assert_eq!([old, &theirs].map(|path| fs::read_to_string(path).unwrap()), ["kept"; 2]);
}

#[test]
fn a_test_that_runs_only_as_it_is_built_runs_again() {
    let sandbox = project(
        &TWO_TESTS.replace("#include <assert.h>", "#include <stdlib.h>\n#define assert(it) if (!(it)) exit(1)"),
    );
    sandbox.write("Makefile", "test: clamp.o tests/run.o\n\tcc -o $@ $^\n\t./$@\n");
    for _ in 0..2 {
        assert_eq!(by_coverage(&sandbox, &[]), json!([1, ["test: low"]]));
    }
}

#[test]
fn a_second_run_builds_only_what_has_changed() {
    let sandbox = Sandbox::of_example("words");
    let objects = || {
        let files = ignore::Walk::new(sandbox.cache().join("projects")).flatten();
        let time =
            |name| files.into_iter().find(|it| it.file_name() == name).unwrap().metadata().unwrap().modified().unwrap();
        time("longest.o")
    };
    by_coverage(&sandbox, &[]);
    let before = objects();
    // Mutants go into that file, and must leave no trace.
    assert!(answer(&sandbox, &[])["statements"][0]["evidence"]["cure"] == 1.0);
    let source = fs::read_to_string(sandbox.folder().join("src/count.c")).unwrap();
    sandbox.write("src/count.c", source.replace("return count;", "count++;\n    return count;"));
    assert_eq!(by_coverage(&sandbox, &[]), json!([0, ["words_test: counts_words"]]));
    assert_eq!(objects(), before);
}

#[test]
fn files_can_be_ranked_or_not_and_recent_changes_count() {
    let sandbox = project(TWO_TESTS);
    let files =
        |options: &[&str]| answer(&sandbox, &[&["--technique", "cgfl"], options].concat())["statements"].to_string();
    assert!(files(&["--include", "tests"]).contains("tests/run.c"));
    assert!(!files(&["--include", "tests", "--exclude", "clamp.*"]).contains("clamp.c"));

    let git = |words: &str| Run::of(Command::new("git").args(words.split(' ')).current_dir(sandbox.folder())).text();
    sandbox.write("clamp.c", CLAMP.replace("return n;", "return low;"));
    for words in ["init", "add .", "-c user.name=a -c user.email=a@example.org -c commit.gpgsign=false commit -m a"] {
        git(words);
    }
    let answer = answer(sandbox.write("clamp.c", CLAMP), &["--since", "HEAD", "--budget", "0.01"]);
    assert_eq!(answer["statements"][0]["evidence"]["changed"], 1.0);
    assert_eq!(first(&answer), json!(["clamp.c", 4]));
    sandbox.run(&["locate", "--since", "nothing"]).fails_with("name a revision");
}

/// `code` is the project's only file, and what it defines is declared for the test.
fn library(code: &str, declared: &str, test: &str) -> Sandbox {
    let sandbox = project(&format!("{declared}\n{test}"));
    sandbox.write("clamp.c", code);
    sandbox
}

fn evidence(answer: &Value, line: u32) -> &Value {
    &answer["statements"].as_array().unwrap().iter().find(|it| it["line"] == line).unwrap()["evidence"]
}

#[test]
fn a_test_is_followed_up_to_its_first_failure() {
    let code =
        "int twice(int n) { return n + n; }\nint half(int n) { return n / 3; }\nint next(int n) { return n + 1; }\n";
    let test = "#define CHECK(it) if (!(it)) bad = printf(\"%s:%d\\n\", __FILE__, __LINE__)\nint main(void) {\n int bad = 0;\n\
                CHECK(twice(2) == 4);\n CHECK(half(twice(4)) == 4);\n CHECK(next(1) == 2);\n\
                puts(bad ? \"FAILED\" : \"fine\");\n return bad;\n}";
    let answer = answer(&library(code, "int twice(int), half(int), next(int);", test), &["--budget", "0.001"]);
    assert_eq!(columns(&answer, &["line", "rank"]), [json!([2, 1]), json!([1, 2]), json!([3, 3])]);
    assert!(evidence(&answer, 1)["novel"].as_f64() < evidence(&answer, 2)["novel"].as_f64());
    assert!(evidence(&answer, 3)["late"].is_null());
    assert!(answer["chunks"][0]["reasons"].to_string().contains("runs in `CHECK(half(twice(4)) == 4);`"), "{answer:#}");
}

#[test]
fn a_statement_shares_in_the_suspicion_of_its_function() {
    let code = format!("int n;\nvoid once(void) {{ n++; }}\nvoid often(void) {{\n{}}}\n", " n++;\n".repeat(200));
    let test = "int main(void) { often(); once(); often(); once(); return 1; }";
    let answer = answer(&library(&code, "void once(void), often(void);", test), &["--budget", "0.001"]);
    assert_eq!(first(&answer), json!(["clamp.c", 203]));
    let (own, other) = (evidence(&answer, 203).as_object().unwrap(), evidence(&answer, 2));
    assert!(own.iter().all(|(signal, strength)| strength.as_f64() <= other[signal].as_f64()), "{own:?} {other}");
}

#[test]
fn the_words_of_a_failure_point_to_code() {
    let code =
        "const char *greeting(void) { return \"Helo there\"; }\nconst char *farewell(void) { return \"Goodbye\"; }\n";
    let test = "#include <string.h>\nint farewell_is_set(void) { const char *a = greeting(), *b = farewell();\n\
                return strcmp(a, \"Hello there\") && b && printf(\"FAIL: got %s\\n\", a); }\nint main(void) { return farewell_is_set(); }";
    let answer = answer(&library(code, "const char *greeting(void), *farewell(void);", test), &["--budget", "0.001"]);
    let has = |line, signal: &str| !evidence(&answer, line)[signal].is_null();
    assert_eq!([has(1, "quoted"), has(1, "named"), has(2, "quoted"), has(2, "named")], [true, false, false, true]);
}

#[test]
fn a_crash_and_an_endless_loop_are_placed() {
    let code = "int sum(int *p, int n) {\n int all = 0;\n while (n)\n  all = *p, n -= 2;\n return all;\n}\n";
    let reasons = |call: &str, options: &[&str]| {
        let sandbox =
            library(code, "int sum(int *, int);", &format!("int main(void) {{ int one = 1; return !{call}; }}"));
        answer(&sandbox, &[&["--budget", "0.001"], options].concat())["chunks"][0]["reasons"].to_string()
    };
    assert!(reasons("sum(0, 2)", &[]).contains("Line 4 is the last to begin before test run crashes"));
    assert!(reasons("sum(&one, 1)", &["--steps", "100000"]).contains("Test run is stuck in the loop on line 4"));
}

#[test]
#[ignore = "needs the compiler's sanitizers"]
fn the_sanitizers_find_what_leads_to_a_crash() {
    let code = "#include <stdlib.h>\nint **kept;\nvoid drop(void) {\n free(kept);\n *kept = 0;\n}\nint get(void) { return **kept; }\n";
    let test = "#include <stdlib.h>\nint main(void) { kept = malloc(8); drop(); return get(); }";
    let answer = answer(&library(code, "extern int **kept; void drop(void); int get(void);", test), &["--budget", "5"]);
    assert!(answer["chunks"].to_string().contains("trips a sanitizer on line 5: heap-use-after-free"), "{answer:#}");
}

#[test]
fn a_wrong_definition_is_found() {
    let code = "#define TOP 4\nint is_over(int n) { return n > TOP; }\nint top(void) { return TOP; }\n";
    let test = "void over(void) { if (is_over(5) || !is_over(6)) puts(\"FAIL\"); }\n\
                void told(void) { if (top() != 5) puts(\"FAIL\"); }\nint main(void) { over(); told(); }";
    let answer = answer(&library(code, "int is_over(int), top(void);", test), &["--budget", "60"]);
    assert_eq!(first(&answer), json!(["clamp.c", 1]), "{answer:#}");
}

#[test]
fn what_stops_a_project_is_named() {
    Sandbox::with("notes.txt", "").run(&["locate"]).fails_with("there is no C file here");
    Sandbox::with("clamp.c", CLAMP).run(&["locate"]).fails_with("give its test command after `--`");
    project(TWO_TESTS)
        .write("clamp.c", "int clamp(void) {\n return missing;\n}")
        .run(&["locate"])
        .fails_with("clamp.c:2:");
    project(TWO_TESTS).run(&["locate", "--", "make", "nothing"]).fails_with("No rule to make target");
}
