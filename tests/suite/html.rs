//! What can be told of the HTML reports without a browser. `tests/browser` drives them in one.

use regex::Regex;
use serde_json::{Value, json};

use crate::support::Sandbox;

const TOTAL: &str = "\
int total(const int *a, int n) {
    int sum = 0;
    for (int i = 0; i < n; i++)
        sum += a[i];
    return sum;
}
";

fn page(sandbox: &Sandbox, arguments: &[&str]) -> String {
    sandbox.run(&[arguments, &["--format", "html"]].concat()).text()
}

/// What the page holds of one file, if it has it.
fn sheet(page: &str, path: &str) -> Option<Value> {
    let sheets = Regex::new(r#"<script type="application/json" data-file="[^"]*">(.*?)</script>"#).unwrap();
    sheets.captures_iter(page).map(|it| serde_json::from_str::<Value>(&it[1]).unwrap()).find(|it| it["path"] == path)
}

#[test]
fn a_plan_is_marked_with_its_form_its_roles_and_its_graph() {
    let page = page(&Sandbox::with("a.c", TOTAL), &["recognize", "a.c"]);
    let mark = &sheet(&page, "a.c").unwrap()["marks"][0];
    assert_eq!(json!([mark["label"], mark["line"], mark["end_line"]]), json!(["sum", 2, 4]));
    assert_eq!(mark["plan"]["roles"], json!({"count": "n", "items": "a", "total": "sum"}));
    let plan = sheet(&page, "plan-library/reduce/sum.plan.c").unwrap();
    assert_eq!(plan["marks"][mark["plan"]["mark"].as_u64().unwrap() as usize]["function"], "plan");

    let data = json!([{"name": "sum", "output": true}, {"name": "i"}, {"name": "n", "input": true}, {"name": "a", "input": true}]);
    assert_eq!(mark["graph"]["data"], data);
    assert_eq!(mark["graph"]["statements"][3], json!([4, 1, "sum += a[i]", [0, 1, 3], [0]]));
}

#[test]
fn a_large_chunk_has_a_graph_that_can_still_be_drawn() {
    let body: String = (0..300).map(|at| format!("        v{at} = v{at} * 3 + n;\n")).collect();
    let globals: String = (0..300).map(|at| format!("int v{at};")).collect();
    let source = format!("{globals}\nvoid f(int n) {{\n    while (n = next(n)) {{\n{body}    }}\n}}\n");
    let sheet = sheet(&page(&Sandbox::with("a.c", source), &["recognize", "a.c"]), "a.c").unwrap();
    let graph = &sheet["marks"][0]["graph"];
    assert!(graph["statements"].as_array().unwrap().len() <= 20 && graph["data"].as_array().unwrap().len() <= 14);
    assert!(graph["left_out"].as_u64().unwrap() > 500, "{graph}");
}

#[test]
fn a_file_as_users_save_it_gives_the_same_page_on_any_number_of_threads() {
    let saved = format!("\u{feff}{}", TOTAL.trim_end().replace('\n', "\r\n"));
    let [clean, saved] = [(TOTAL, "1"), (&saved, "3")]
        .map(|(text, threads)| page(&Sandbox::with("a.c", text), &["recognize", "a.c", "--threads", threads]));
    assert_eq!(clean, saved);
}

#[test]
fn tokens_are_measured_as_a_browser_counts_and_unseen_characters_are_shown() {
    let source = [b"/* \xe9 \x1b */ char *f(void) { return \"", "\u{1f600}\u{202e}".as_bytes(), b"\"; }"].concat();
    let sheet = sheet(&page(&Sandbox::with("a.c", source), &["recognize", "a.c"]), "a.c").unwrap();
    assert_eq!(sheet["text"], "/* \u{fffd} \u{241b} */ char *f(void) { return \"\u{1f600}\u{fffd}\"; }");
    assert_eq!(sheet["runs"], "9c1p4t2p1f1p4t4p6k1p5s ");
}

#[test]
fn markup_in_a_file_or_its_name_cannot_end_an_element_and_nothing_may_be_fetched() {
    let name = "<img src=x>\"&.c";
    let source = format!("/* </script><img src=x> <!-- */\n{TOTAL}");
    let page = page(&Sandbox::with(name, &source), &["recognize", "."]);
    assert!(!page.contains("<img") && !page.contains("<!--"));
    assert_eq!(sheet(&page, name).unwrap()["text"], source.trim_end());
    assert!(page.contains("content=\"default-src 'none';"));
}

#[test]
fn a_summary_has_no_source_and_merged_shards_give_the_page_of_one_run() {
    let sandbox = Sandbox::of_example("statistics");
    let summary = page(&sandbox, &["recognize", ".", "--summary"]);
    assert!(summary.contains("#page=plan/bubble-sort") && sheet(&summary, "statistics.c").is_none());

    for shard in ["1", "2"] {
        let part = sandbox.run(&["recognize", ".", "--shard", &format!("{shard}/2")]).text();
        sandbox.write(&format!("{shard}.json"), part);
    }
    assert_eq!(page(&sandbox, &["recognize", "--merge", "1.json", "2.json"]), page(&sandbox, &["recognize", "."]));
}

#[test]
fn check_keeps_its_status_and_shows_the_edit() {
    let run = Sandbox::with("a.c", TOTAL.replace("i < n", "i <= n")).run(&["check", "a.c", "--format", "html"]);
    assert_eq!(run.status, 1);
    assert!(run.stdout.contains("i <mark>&#60;=</mark> n;") && run.stdout.contains("i <mark>&#60;</mark> n;"));
}

#[test]
fn only_the_actions_that_browse_plans_have_a_page() {
    let sandbox = Sandbox::new();
    assert!(page(&sandbox, &["plans", "show", "gcd"]).contains("<h1>gcd</h1>"));
    let found = page(&sandbox, &["plans", "search", "sort"]);
    assert!(found.contains("data-page=\"plan/bubble-sort\"") && !found.contains("data-page=\"plan/gcd\""));
    assert!(page(&sandbox, &["plans", "search", "xyzzy"]).contains("<h1>0 plans for"));
    sandbox.run(&["plans", "remove", "gcd", "--format", "html"]).fails_with("only list, show and search");
    assert_eq!(sandbox.run(&["plans", "show", "gcd"]).status, 0);
}

#[cfg(target_os = "linux")]
#[test]
fn a_failing_test_keeps_the_part_of_its_output_around_the_first_difference() {
    let program = "#include <stdio.h>\nint main(void) {\n    for (int i = 1; i <= 1000; i++)\n        \
                   printf(\"%d\\n\", i == 500 ? 0 : i);\n}\n";
    let sandbox = Sandbox::with("a.c", program);
    sandbox.write("tests/long.in", "x".repeat(5000));
    sandbox.write("tests/long.out", String::from_iter((1..=1000).map(|it| format!("{it}\n"))));
    let arguments = ["locate", "a.c", "--tests", "tests", "--technique", "ochiai"];
    let answer = sandbox.run(&[&arguments[..], &["--format", "json"]].concat()).json();
    let expected = String::from_iter((495..519).map(|it| format!("{it}\n"))) + "...\n";
    let (input, actual) = ("x".repeat(200) + "...\n", expected.replace("500", "0"));
    assert_eq!(
        answer["failures"][0]["transcript"],
        json!({"arguments": [], "input": input, "first_line": 495, "expected": expected, "actual": actual})
    );
    assert!(page(&sandbox, &arguments).contains("<tr class=\"new\"><td>500</td><td>+</td><td><mark>0</mark></td>"));
}
