//! `locate` on programs that are hard to probe or to run.

use std::fs;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};

use crate::locate::{add_tests, columns, locate};
use crate::support::{Run, Sandbox};

/// A program with one test that it passes by printing `output`, and one that it fails.
fn program(source: &str, output: &str) -> Sandbox {
    let sandbox = Sandbox::with("main.c", source);
    add_tests(&sandbox, &[("right", "", output), ("wrong", "", "something else")]);
    sandbox
}

/// Checks that the lines that end in `/*+*/` run, those that end in `/*-*/` do not, and no others are ranked.
#[track_caller]
fn check_coverage(source: &str, output: &str, flags: &str) -> Value {
    let sandbox = program(source, output);
    let answer =
        Run::of(sandbox.command(&["locate", "main.c", "--tests", "tests", "--format", "json"]).env("CFLAGS", flags))
            .json();
    assert_eq!(answer["tests"], json!({"passed": 1, "failed": 1}), "{answer}");
    let mut found = columns(&answer, &["line", "passing"]);
    found.sort_by_key(|row| row[0].as_u64());
    found.dedup();
    let mark = |line: &str| ["/*-*/", "/*+*/"].iter().position(|mark| line.ends_with(mark));
    let marked: Vec<_> =
        source.lines().zip(1..).filter_map(|(line, number)| Some(json!([number, mark(line)?]))).collect();
    assert_eq!(found, marked);
    answer
}

#[test]
fn every_kind_of_statement_is_counted_under_strict_flags() {
    let source = r#"#include <stdio.h>
#define TWICE(s) s; s
static int twice(n) int n; {
    return 2 * n; /*+*/
}
int main(void) {
    static int calls = 0;
    int unset;
    int sum = twice(1); /*+*/
    if (sum) /*+*/
        if (calls) /*+*/
            sum = 100; /*-*/
        else
            sum++; /*+*/
    if (calls) /*+*/
        while (sum) /*-*/
            if (sum) break; /*-*/
            else continue; /*-*/
    do{
        if (++sum > 3) goto out; /*+*/
    } while (1); /*-*/
out:
    switch (sum) { /*+*/
    case 3:
        sum = 300; /*-*/
    case 4:
    default:
        TWICE(sum++); /*+*/
    }
    for (unset = 0; unset < 2; unset++); /*+*/
    if (calls) /*+*/
#ifdef NEVER
        sum = 400;
#else
        sum = 500; /*-*/
#endif
    printf("%d %d %s", sum, __LINE__, __FILE__); /*+*/
    return 0; /*+*/
}
"#;
    for flags in ["-std=c89 -pedantic-errors -Wall -Werror", "-O2"] {
        assert_eq!(check_coverage(source, "6 37 main.c", flags)["caveats"], json!([]));
    }
}

#[test]
fn declarations_in_macros_and_compound_literals_keep_their_scope() {
    let source = r#"#include <stdio.h>
#define LET(name, value) int name = value
#define EACH(i, n) for (int i = 0; i < n; i++)
int main(void) {
    int *pair;
    LET(sum, 0); /*+*/
    pair = (int[]){20, 22}; /*+*/
    EACH(i, 2) { /*+*/
        sum += ({ int item = pair[i]; item; }); /*+*/
    }
    printf("%d", sum); /*+*/
}
"#;
    check_coverage(source, "42", "-O2");
}

#[test]
fn a_probe_that_does_not_compile_is_left_out_and_named() {
    let source = r#"#include <stdio.h>
#define OTHERWISE(s) else s
int main(int argc, char **argv) {
    if (argc > 1) /*+*/
        puts("many"); /*-*/
    OTHERWISE(puts("one"));
    return 0; /*+*/
}
"#;
    let caveats = &check_coverage(source, "one", "")["caveats"];
    assert_eq!(caveats, &json!(["main.c:6: this line is not ranked, as it does not compile with a probe"]));
}

#[test]
fn several_files_and_their_headers_are_ranked() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "my src/main.c",
        "#include <stdio.h>\n#include \"../local.h\"\nint main(void) { printf(\"%d\", area(getchar() - '0')); }",
    );
    sandbox.write("local.h", "int area(int side);");
    sandbox.write("my src/area.c", "#include <square.h>\nint area(int side) { return square(side) * SCALE; }");
    sandbox.write(
        "include/square.h",
        "static inline int square(int n) {\n if (n > 2)\n  return n + n;\n return n * n;\n}",
    );
    add_tests(&sandbox, &[("two", "2", "40"), ("three", "3", "90")]);
    let mut command = sandbox.command(&["locate", "my src", "--tests", "tests", "--format", "json"]);
    let answer = Run::of(command.env("CFLAGS", "-I include -DSCALE=10")).json();
    assert_eq!(columns(&answer, &["file", "line", "rank"])[0], json!(["include/square.h", 3, 1]));
    assert_eq!(answer["chunks"][0]["function"], "square");
}

#[test]
fn crashes_and_endless_loops_keep_their_coverage() {
    let source = r#"#include <stdio.h>
int main(void) {
    int c = getchar();
    if (c == 'c') *(volatile int *)0 = 1;
    if (c == 'l') for (;;);
    if (c == 'g') again: goto again;
    if (c == 'e') while (getchar() != '\n');
    return 0;
}"#;
    let sandbox = Sandbox::with("main.c", source);
    add_tests(&sandbox, &[("c", "c", ""), ("e", "e", ""), ("g", "g", ""), ("l", "l", ""), ("ok", "", "")]);
    let answer = locate(&sandbox, &["--format", "json", "--steps", "5000", "--technique", "tarantula"]).json();
    let stuck = "does not end within 5000 steps (see --steps)";
    let failures: Vec<_> = answer["failures"].as_array().unwrap().iter().map(|it| &it["failure"]).collect();
    assert_eq!(failures, ["crashes on a bad memory access (SIGSEGV)", stuck, stuck, stuck]);
    assert_eq!(columns(&answer, &["line", "rank"])[..4], [4, 5, 6, 7].map(|line| json!([line, 1])));
}

#[test]
fn slow_tests_get_the_whole_limit_until_many_prove_endless() {
    let source = "#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n); while (n) n -= n > 0; }";
    let sandbox = Sandbox::with("main.c", source);
    add_tests(&sandbox, &[("a-quick", "500", ""), ("z-slow", "20000", "")]);
    (10..40).for_each(|number| add_tests(&sandbox, &[(&format!("endless{number}"), "-1", "")]));
    let answer = locate(&sandbox, &["--format", "json", "--steps", "1000000", "--technique", "cgfl"]).json();
    assert_eq!(answer["tests"], json!({"passed": 2, "failed": 30}));
    let had_it_all = |failure: &&Value| failure["failure"].as_str().unwrap().contains("within 1000000 steps");
    assert_eq!(answer["failures"].as_array().unwrap().iter().filter(had_it_all).count(), 8);
}

#[test]
fn a_harness_among_the_tests_is_not_ranked() {
    let sandbox = program("int answer(void) { return 41; }", "41");
    sandbox.write(
        "tests/harness.c",
        "#include <stdio.h>\nint answer(void);\nint main(void) { printf(\"%d\", answer()); }",
    );
    let answer = sandbox.run(&["locate", ".", "--tests", "tests", "--format", "json"]).json();
    assert_eq!(columns(&answer, &["function"]), [json!(["answer"])]);
}

#[test]
fn the_plain_builds_verdict_counts_where_probes_change_it() {
    // It measures its own code, which probes make longer.
    let source = r#"#include <stdio.h>
void first(int n) { n++; n++; n++; n++; n++; n++; n++; n++; }
void second(void) {}
int main(void) { printf("%s", (char *)second - (char *)first < 100 ? "short" : "long"); }"#;
    let run = locate(&program(source, "short"), &["--format", "json"]);
    assert_eq!(run.json()["tests"], json!({"passed": 1, "failed": 1}));
    assert!(run.stderr.contains("probes change the verdict of right,"), "{run:?}");
}

#[test]
fn a_failure_that_confinement_may_cause_is_pointed_out() {
    let source = "#include <stdio.h>\nint main(void) { puts(fopen(PATH, \"w\") ? \"saved\" : \"lost\"); }";
    let sandbox = program("", "saved");
    let outside = sandbox.folder().join("outside.txt");
    let run =
        locate(sandbox.write("main.c", source.replace("PATH", &format!("{outside:?}"))), &["--technique", "cgfl"]);
    assert!(run.stderr.contains("outside.txt\", outside its working folder; see --unconfined"), "{run:?}");
    assert!(run.stderr.contains("no test passes"), "{run:?}");
    assert!(!outside.exists());
}

/// The processes whose program lies in a folder.
fn processes_in(folder: &Path) -> usize {
    let is_inside = |link| fs::read_link(link).is_ok_and(|target| target.starts_with(folder));
    fs::read_dir("/proc").unwrap().flatten().filter(|process| is_inside(process.path().join("exe"))).count()
}

#[track_caller]
pub fn wait_until(what: &str, holds: impl Fn() -> bool) {
    let polls = std::iter::repeat_with(|| std::thread::sleep(Duration::from_millis(10)));
    assert!(polls.take(6000).any(|()| holds()), "waited in vain until {what}");
}

#[test]
fn nothing_is_left_behind_however_it_ends() {
    let sandbox = program("#include <unistd.h>\nint main(void) { fork(); fork(); sleep(100); }", "");
    let scratch = sandbox.folder().join("scratch");
    fs::create_dir(&scratch).unwrap();
    let scratch = scratch.canonicalize().unwrap();
    let is_clean = || processes_in(&scratch) == 0 && fs::read_dir(&scratch).unwrap().next().is_none();
    let command = |timeout| {
        let mut command =
            sandbox.command(&["locate", "main.c", "--tests", "tests", "--test", "wrong", "--timeout", timeout]);
        command.env("TMPDIR", &scratch).process_group(0);
        command
    };
    assert!(Run::of(&mut command("0.2")).text().contains("does not end within 200ms"));
    assert!(is_clean());
    for signal in ["INT", "KILL"] {
        let mut plansight = command("100").stdout(Stdio::null()).spawn().unwrap();
        wait_until("the server and the test's four processes run", || processes_in(&scratch) == 5);
        // As a terminal does, to the whole group.
        let kill = format!("kill -s {signal} -- -{}", plansight.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        plansight.wait().unwrap();
        wait_until("all is cleaned up", is_clean);
    }
}
