//! `plansight chunks`.

use serde_json::{Value, json};

use super::SPREAD;
use crate::support::Sandbox;

fn spread() -> Value {
    Sandbox::with("stats.c", SPREAD).run(&["chunks", "stats.c", "--format", "json"]).json()["functions"][0].take()
}

fn find<'a>(list: &'a Value, key: &str, value: Value) -> &'a Value {
    list.as_array().unwrap().iter().find(|it| it[key] == value).unwrap_or_else(|| panic!("no {value} in {list}"))
}

#[test]
fn a_prime_has_its_reads_writes_and_the_state_of_each_variable_after_it() {
    let function = spread();
    assert_eq!(
        *find(&function["primes"], "tag", json!("D")),
        json!({"tag": "D", "depth": 0, "line": 6, "code": "average = sum / n", "reads": ["sum", "n"],
            "writes": ["average"], "live": ["a", "n", "average"], "dead": ["i", "sum", "deviation", "square"],
            "out_of_scope": []})
    );
    let sandbox = Sandbox::with("f.c", "int f(int n) { for (int i = 0; i < n; i++) { int t = i; n -= t; } return n; }");
    let primes = &sandbox.run(&["chunks", "f.c", "--format", "json"]).json()["functions"][0]["primes"];
    let out_of_scope = |tag| &find(primes, "tag", json!(tag))["out_of_scope"];
    assert_eq!(
        ["A", "B1", "B2", "B"].map(out_of_scope),
        [&json!(["t"]), &json!([]), &json!(["t"]), &json!(["i", "t"])]
    );
}

#[test]
fn the_whole_of_spread_has_the_worked_signature() {
    let function = spread();
    let all = json!(["A", "B", "C", "D", "E", "F", "G", "H", "I", "J"]);
    let signature = &find(&function["chunks"], "primes", all)["signature"];
    assert_eq!(signature["depth"], 0);
    assert_eq!(signature["kinds"], json!(["loop"]));
    assert_eq!(signature["counts"], json!({"loop": 2}));
    assert_eq!(signature["structure"], json!([["loop", 0], ["loop", 0]]));
    for word in ["sum", "average", "deviation", "square", "sqrt"] {
        assert!(signature["vocabulary"].as_array().unwrap().contains(&json!(word)), "{signature}");
    }
}

#[test]
fn a_plan_goes_with_the_chunk_that_has_all_of_it() {
    let function = spread();
    assert_eq!(find(&function["chunks"], "primes", json!(["A", "B", "C"]))["plans"], json!(["sum"]));
    assert_eq!(find(&function["chunks"], "primes", json!(["A", "B", "C", "D"]))["plans"], json!(["mean"]));
}

#[test]
fn text_and_dot_show_the_graph_and_the_chunks() {
    let sandbox = Sandbox::with("stats.c", SPREAD);
    let text = sandbox.run(&["chunks", "stats.c"]).text();
    for part in ["F, G -> sum' -> G, H\n", "Dependencies inside G\n", "E F G  (a, n, average) -> (sum')"] {
        assert!(text.contains(part), "{part}\n{text}");
    }
    let dot = sandbox.run(&["chunks", "stats.c", "--format", "dot"]).text();
    assert!(dot.starts_with("digraph") && dot.contains(r#"[shape=box label="D: average = sum / n"]"#), "{dot}");
}

#[test]
fn the_graph_names_the_dependences_that_the_text_cannot_settle() {
    let sandbox = Sandbox::with("f.c", "int g; int f(int *p, int *q) { *p = 1; g = *q; work(); return 0; }");
    let text = sandbox.run(&["chunks", "f.c"]).text();
    assert!(text.contains("unknown code may also touch g; the caller may overlap *p, *q\n"), "{text}");
}

#[test]
fn dot_escapes_the_code_that_it_quotes() {
    let dot =
        Sandbox::with("f.c", r#"void f(void) { puts("a\n"); }"#).run(&["chunks", "f.c", "--format", "dot"]).text();
    assert!(dot.contains(r#"label="A: puts(\"a\\n\")""#), "{dot}");
}

#[test]
fn one_function_can_be_chosen_and_bad_input_is_named() {
    let sandbox = Sandbox::with("two.c", "int one(void) { return 1; }\nvoid two(void) {}\n");
    let text = sandbox.run(&["chunks", "two.c", "--function", "two"]).text();
    assert_eq!(text, "two  two.c:2-2\n  It has no statements.\n");
    sandbox.run(&["chunks", "two.c", "--function", "three"]).fails_with("no function is named `three`");
    assert_eq!(sandbox.run(&["chunks", "two.c:2"]).text(), text);
    sandbox.run(&["chunks", "missing.c"]).fails_with("missing.c");
    sandbox.write("data.c", "int table[3];\n").run(&["chunks", "data.c"]).fails_with("data.c: no function");
}
