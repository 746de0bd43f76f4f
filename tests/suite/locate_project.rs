//! `locate` in a project with its own build and tests. Those that need more than `make` and a C compiler are ignored unless
//! they are asked for, as `.ci/run` does.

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

fn example(name: &str) -> Sandbox {
    let (sandbox, root) = (Sandbox::new(), in_repository("examples").join(name));
    for entry in ignore::Walk::new(&root).flatten().filter(|entry| entry.path().is_file()) {
        sandbox.write(entry.path().strip_prefix(&root).unwrap().to_str().unwrap(), fs::read(entry.path()).unwrap());
    }
    sandbox
}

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
    let sandbox = example("words");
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
    let sandbox = example("ring");
    Run::of(Command::new("cmake").args(["-B", "build"]).current_dir(sandbox.folder())).text();
    let answer = answer(&sandbox, &["--budget", "5", "--", "ctest", "--test-dir", "build"]);
    assert_eq!(verdicts(&answer), json!([3, ["ring: totals_two", "ring: totals_what_is_left"]]));
    assert_eq!(first(&answer), json!(["src/ring.c", 22]));
}

const TWO_TESTS: &str = "#include <assert.h>\nvoid high(void) { assert(clamp(9, 1, 5) == 5); }\n\
                         void low(void) { assert(clamp(0, 1, 5) == 1); }\nint main(void) { high(); low(); }";

#[test]
#[ignore = "needs meson"]
fn a_meson_project() {
    let sandbox = project(TWO_TESTS);
    sandbox.write("meson.build", "project('c', 'c')\ntest('all', executable('run', 'clamp.c', 'tests/run.c'))\n");
    assert_eq!(by_coverage(&sandbox, &[]), json!([1, ["all: low"]]));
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
#[ignore = "needs a C++ compiler, GoogleTest, Check and cmocka"]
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
    for (file, text, build, failing) in [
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
    assert_eq!(answer["failures"], json!([{"test": "run: low", "failure": "fails with \"0 is not 1\""}]));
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
fn a_second_run_builds_only_what_has_changed() {
    let sandbox = example("words");
    let objects = || {
        let files = ignore::Walk::new(sandbox.cache().join("projects")).flatten();
        let time =
            |name| files.into_iter().find(|it| it.file_name() == name).unwrap().metadata().unwrap().modified().unwrap();
        time("longest.o")
    };
    by_coverage(&sandbox, &[]);
    let before = objects();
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
