//! `locate`: rankings, reports and bad input.

use serde_json::{Value, json};

use crate::support::{Run, Sandbox, in_repository};

/// The fault is on line 5, which should have `<`.
const MID: &str = r#"#include <stdio.h>
int median(int p, int q, int r) { int mid;
    mid = r;
    if (q < r) {
        if (p > q)
            mid = q;
        else if (p < r)
            mid = p;
    } else if (p > q)
        mid = q;
    else if (p > r)
        mid = p;
    return mid;
}
int main(void) {
    int p, q, r;
    scanf("%d %d %d", &p, &q, &r);
    printf("%d\n", median(p, q, r));
}
"#;

/// The first four fail.
const TRIPLES: [&str; 11] = ["123", "213", "212", "312", "222", "132", "231", "121", "211", "321", "221"];

/// Adds tests, each a name, an input and the expected output.
pub fn add_tests(sandbox: &Sandbox, tests: &[(&str, &str, &str)]) {
    for (name, input, output) in tests {
        sandbox.write(&format!("tests/{name}.in"), input).write(&format!("tests/{name}.out"), output);
    }
}

/// Locates in the sandbox's `main.c`.
pub fn locate(sandbox: &Sandbox, options: &[&str]) -> Run {
    sandbox.run(&[&["locate", "main.c", "--tests", "tests"], options].concat())
}

/// The fields of the ranked statements, in order.
pub fn columns(answer: &Value, fields: &[&str]) -> Vec<Value> {
    let row = |statement: &Value| fields.iter().map(|&field| statement[field].clone()).collect();
    answer["statements"].as_array().unwrap().iter().map(row).collect()
}

fn median(source: impl AsRef<[u8]>) -> Sandbox {
    let sandbox = Sandbox::with("main.c", source);
    for name in TRIPLES {
        let mut digits: Vec<_> = name.chars().map(String::from).collect();
        let input = digits.join(" ");
        digits.sort();
        add_tests(&sandbox, &[(name, &input, &digits[1])]);
    }
    sandbox
}

/// For each statement of `median`, best first: line, failing and passing tests, and score.
fn table(sandbox: &Sandbox, technique: &str) -> Vec<String> {
    let answer = locate(sandbox, &["--format", "json", "--technique", technique]).json();
    assert_eq!(answer["tests"], json!({"passed": 7, "failed": 4}));
    let statements = answer["statements"].as_array().unwrap().iter().filter(|it| it["function"] == "median");
    let score = |it: &Value| it["score"].as_f64().map_or("-inf".into(), |score| format!("{:.3}", score.min(999.0)));
    statements.map(|it| format!("{} {} {} {}", it["line"], it["failing"], it["passing"], score(it))).collect()
}

#[test]
fn the_worked_example_has_its_scores_and_groups() {
    let sandbox = median(MID);
    let [always, never] = [
        &["3 4 7 -inf", "4 4 7 -inf", "13 4 7 -inf"][..],
        &["9 0 7 -inf", "10 0 2 -inf", "11 0 5 -inf", "12 0 2 -inf"],
    ];
    let by_group = [&["5 4 0 3.000"], always, &["6 3 0 2.625", "7 1 0 1.950", "8 1 0 1.950"], never].concat();
    assert_eq!(table(&sandbox, "cgfl"), by_group);
    assert_eq!(
        table(&sandbox, "cpfl")[..5],
        ["5 4 0 3.000", "6 3 0 2.625", "7 1 0 1.950", "8 1 0 1.950", "3 4 7 -inf"]
    );

    // `main` has two statements in the group that every test runs.
    let ranks = columns(&locate(&sandbox, &["--format", "json", "--technique", "cgfl"]).json(), &["rank"]);
    assert_eq!(ranks, [1, 2, 2, 2, 2, 2, 7, 8, 8, 10, 10, 10, 10].map(|rank| json!([rank])));
}

#[test]
fn the_other_formulas_give_their_scores() {
    let sandbox = median(MID);
    for (technique, expected) in [
        ("ochiai", ["5 4 0 1.000", "6 3 0 0.866", "3 4 7 0.603", "7 1 0 0.500", "10 0 2 0.000"]),
        ("tarantula", ["5 4 0 1.000", "6 3 0 1.000", "7 1 0 1.000", "3 4 7 0.500", "10 0 2 0.000"]),
        ("dstar", ["5 4 0 999.000", "6 3 0 9.000", "3 4 7 2.286", "7 1 0 0.333", "10 0 2 0.000"]),
        ("crosstab", ["5 4 0 1.000", "6 3 0 0.656", "7 1 0 0.175", "3 4 7 0.000", "10 0 2 -0.127"]),
    ] {
        let mut rows = table(&sandbox, technique);
        rows.retain(|row| ["3 ", "5 ", "6 ", "7 ", "10 "].iter().any(|line| row.starts_with(line)));
        assert_eq!(rows, expected, "{technique}");
    }
}

#[test]
fn the_first_chunk_holds_the_fault_and_says_why() {
    let answer = locate(&median(MID), &["--format", "json", "--technique", "cgfl"]).json();
    let chunk = &answer["chunks"][0];
    assert_eq!(
        (&chunk["function"], &chunk["rank"], &chunk["statements"][0]["line"]),
        (&json!("median"), &json!(1), &json!(5))
    );
    let reasons = [
        "Line 5 runs in all 4 failing tests, and in no passing test.",
        "The tests that point to it are 123, 212, 213 and 312.",
        r#"Test 123, with input "1 2 3", prints "1" instead of "2" on line 1 of its output."#,
    ];
    assert_eq!(chunk["reasons"], json!(reasons));
}

#[test]
fn a_chunk_is_explained_by_its_plan() {
    // The right plan for another job.
    let source = r#"#include <stdio.h>
int coldest(const int *readings, int count) {
    int low = readings[0];
    for (int i = 1; i < count; i++)
        if (readings[i] > low)
            low = readings[i];
    return low;
}
int main(void) {
    int readings[9], count = 0;
    while (scanf("%d", &readings[count]) == 1) count++;
    printf("%d", coldest(readings, count));
}"#;
    let sandbox = Sandbox::with("main.c", source);
    add_tests(&sandbox, &[("level", "4 4", "4"), ("rising", "1 2 3", "1"), ("falling", "3 2 1", "1")]);
    let chunk = &locate(&sandbox, &["--format", "json"]).json()["chunks"][0];
    assert_eq!((&chunk["plan"], &chunk["lines"]), (&json!("maximum"), &json!([3, 4, 5, 6])));
    assert_eq!((&chunk["inputs"], &chunk["outputs"]), (&json!(["readings", "count"]), &json!(["low"])));
    assert!(locate(&sandbox, &[]).text().contains("plan maximum: "));
}

#[test]
fn the_example_is_reported_as_the_manual_shows() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command(&["locate", "median.c", "--tests", "tests", "--top", "1", "--no-cache"]);
    let report = Run::of(command.current_dir(in_repository("examples/median"))).text();
    let manual = std::fs::read_to_string(in_repository("docs/locate.md")).unwrap();
    assert!(manual.contains(&format!("```text\n{report}```")), "docs/locate.md should show:\n{report}");
    assert!(!sandbox.cache().exists());
}

#[test]
fn the_answer_is_the_same_on_any_thread_count_and_unconfined() {
    let sandbox = median(MID);
    let usual = locate(&sandbox, &["--threads", "3"]).text();
    assert_eq!(locate(&sandbox, &["--threads", "1"]).text(), usual);
    let alone = locate(&sandbox, &["--technique", "cgfl"]).text();
    assert_eq!(locate(&sandbox, &["--technique", "cgfl", "--unconfined"]).text(), alone);
}

#[test]
fn a_file_as_editors_save_it_gives_the_same_answer() {
    let text = MID.trim_end().replace('\n', "\r\n");
    let (before, after) = text.split_once("mid = r;").unwrap();
    let saved = median([b"\xEF\xBB\xBF", before.as_bytes(), b"/* m\xE9dio */ mid = r;", after.as_bytes()].concat());
    assert_eq!(locate(&saved, &["--format", "json"]).text(), locate(&median(MID), &["--format", "json"]).text());
    assert!(locate(&saved, &[]).text().contains("5 |         if (p > q)\n"));
}

#[test]
fn the_trace_shows_each_source_in_turn() {
    let trace = locate(&median(MID), &["--trace"]).stderr;
    let turns: Vec<_> = trace.lines().filter_map(|line| Some(line.split_once(" bids ")?.0)).collect();
    let gathering = ["wording", "tracer", "output", "crash", "origin", "breeder", "mutator", "purse"];
    let concluding = ["weigher", "summariser", "plan witness", "explainer", "grouper"];
    assert_eq!(turns[1..], [&["coverage", "localizer"], &gathering[..], &concluding].concat(), "{trace}");
    assert!(trace.contains("weigher: suspect function median <- #"), "{trace}");
}

#[test]
fn options_choose_tests_and_comparisons() {
    let sandbox = Sandbox::with("main.c", "#include <stdio.h>\nint main(void) { puts(\"area: 3.14 \"); return 1; }");
    let tests =
        [("space", "", "area: 3.14"), ("digits", "", "area: 3.1416"), ("words", "", "It is 3.14"), ("wrong", "", "2")];
    add_tests(&sandbox, &tests);
    let failing = |options: &[&str]| {
        let answer = locate(&sandbox, &[&["--format", "json"], options].concat()).json();
        answer["failures"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it["test"].as_str().unwrap())
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(failing(&[]), "digits words wrong");
    assert_eq!(failing(&["--compare", "exact"]), "digits space words wrong");
    assert_eq!(failing(&["--tolerance", "0.01"]), "words wrong");
    assert_eq!(failing(&["--extract", r"[\d.]+", "--tolerance", "0.01"]), "wrong");
    assert_eq!(failing(&["--test", "w*", "--test", "digits", "--skip", "words"]), "digits wrong");
    sandbox.write("tests/space.exit", "0\n");
    assert_eq!(failing(&["--test", "space"]), "space");
}

#[test]
fn bad_input_is_named() {
    let sandbox = median(MID);
    let with_files = |files: &[&str]| sandbox.run(&[&["locate", "--tests", "tests"], files].concat());
    sandbox.write("blob.c", b"\0\x01").write("only.h", "int x;").write("notes.txt", "").write("empty/readme", "");
    with_files(&["absent.c"]).fails_with("absent.c: no such file");
    with_files(&["main.c", "blob.c"]).fails_with("blob.c: this is a binary file");
    with_files(&["empty"]).fails_with("no C files");
    with_files(&["only.h"]).fails_with("no .c file to compile");
    with_files(&["main.c", "notes.txt"]).fails_with("notes.txt: only .c and .h files");
    sandbox
        .write("broken.c", "int main(void) {\n    return missing;\n}\n")
        .write("library.c", "int one(void) { return 1; }");
    with_files(&["broken.c"]).fails_with("does not compile:\nbroken.c");
    with_files(&["broken.c"]).fails_with("broken.c:2:12: error");
    with_files(&["library.c"]).fails_with("main");
    sandbox.write("bare.c", "int main(void) {}");
    with_files(&["bare.c"]).fails_with("no failing test runs any statement");

    sandbox.run(&["locate", "main.c", "--tests", "absent"]).fails_with("cannot read the tests folder absent");
    sandbox.run(&["locate", "main.c", "--tests", "empty"]).fails_with("empty holds no tests");
    locate(&sandbox, &["--test", "22*"]).fails_with("no test fails, so there is no fault to locate (all 2 tests pass)");
    locate(&sandbox, &["--test", "none"]).fails_with("leave none of the 11 tests");
    locate(&sandbox, &["--extract", "("]).fails_with("bad pattern for --extract");
    locate(&sandbox, &["--skip", "["]).fails_with("bad glob");
    locate(&sandbox, &["--tolerance", "nan"]).fails_with("give a number");
    Run::of(sandbox.command(&["locate", "main.c", "--tests", "tests"]).env("CC", "absent-cc"))
        .fails_with("cannot find the C compiler `absent-cc`");
    sandbox.write("tests/new.in", "");
    locate(&sandbox, &[]).fails_with("tests/new.out is missing");
}
