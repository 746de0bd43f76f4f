//! `plansight plans`, and plan files as their authors meet them.

use serde_json::json;

use crate::support::{Run, Sandbox};

const HEADER: &str = "/*---\nsummary = \"Multiplies {items} together.\"\nfamily = \"reduce\"\n";
const PRODUCT: &str = "(int *items, int n) { int p = 1; for (int i = 0; i < n; i++) p *= items[i]; return p; }\n";
const SUM: &str = "(int *items, int n) { int p = 0; for (int i = 0; i < n; i++) p += items[i]; return p; }\n";

/// A plan file: with no more header lines, `plan` is on line 5.
fn plan_file(header: &str, rest: &str) -> String {
    format!("{HEADER}{header}---*/\nint plan{PRODUCT}{rest}")
}

fn lint(file: String) -> Run {
    Sandbox::with("mine/times.plan.c", file).run_on_test_library(&["plans", "lint", "mine"])
}

#[track_caller]
fn assert_problem(file: String, expected: &str) {
    let run = lint(file);
    assert!(run.status == 1 && run.stdout.contains(&format!("mine/times.plan.c:{expected}")), "{run:#?}");
}

#[test]
fn the_built_in_library_passes_its_own_examples() {
    let text = Sandbox::new().run(&["plans", "lint"]).text();
    assert!(text.ends_with("no problems.\n") && !text.starts_with("0 plans"), "{text}");
    assert!(!text.contains("`unlike_*` yet") && !text.contains("`example_*` yet"), "{text}");
}

#[test]
fn list_groups_by_family() {
    insta::assert_snapshot!(Sandbox::new().run_on_test_library(&["plans", "list"]).text(), @r"
    reduce
      average  Averages `items`.
      total    Adds up `items` into `total`.

    string
      measure  Measures the string `text`.

    3 plans.
    ");
    Sandbox::new().run_on_test_library(&["plans", "list", "--family", "x"]).fails_with("there are: reduce, string");
}

#[test]
fn show_gives_the_relatives_and_the_file() {
    let sandbox = Sandbox::new();
    let shown = sandbox.run_on_test_library(&["plans", "show", "total", "--format", "json"]).json();
    assert_eq!((&shown["used_by"], &shown["forms"]), (&json!(["average"]), &json!(["plan"])));
    assert!(sandbox.run_on_test_library(&["plans", "show", "total"]).text().contains("total += items[i];"));
    sandbox.run_on_test_library(&["plans", "show", "totl"]).fails_with("did you mean `total`?");
}

#[test]
fn search_needs_every_word_and_puts_names_first() {
    let found = |words| {
        let listing = Sandbox::new().run_on_test_library(&["plans", "search", words, "--format", "json"]).json();
        listing["plans"].as_array().unwrap().iter().map(|plan| plan["id"].clone()).collect::<Vec<_>>()
    };
    assert_eq!(found("strlen"), ["measure"]);
    assert_eq!(found("Total")[0], "total");
    assert_eq!(found("items adds"), ["total"]);
    assert!(found("items zebra").is_empty());
}

#[test]
fn a_folder_wins_over_a_built_in_plan_of_the_same_name() {
    let sandbox = Sandbox::with("mine/sum.plan.c", plan_file("", ""));
    let file = |extra: &[&str]| {
        sandbox.run(&[&["plans", "show", "sum", "--format", "json"], extra].concat()).json()["file"].clone()
    };
    assert!(file(&[]).as_str().unwrap().starts_with("plan-library"));
    assert_eq!(file(&["--library", "mine"]), "mine/sum.plan.c");
}

#[test]
fn a_broken_plan_is_named_and_the_others_load() {
    let sandbox = Sandbox::with("mine/times.plan.c", plan_file("famly = 1\n", ""));
    // The second run finds the other plans in the store.
    for _ in 0..2 {
        let run = sandbox.run_on_test_library(&["plans", "list", "--library", "mine"]);
        assert!(run.stderr.contains("mine/times.plan.c:4: in the header: unknown field `famly`"), "{run:#?}");
        assert!(run.text().ends_with("3 plans.\n"));
    }
}

#[test]
fn a_library_folder_must_hold_plans() {
    let sandbox = Sandbox::with("mine/a.c", "");
    sandbox.run(&["plans", "list", "--library", "mine"]).fails_with("mine: no plan files");
    sandbox.run(&["plans", "list", "--library", "absent"]).fails_with("absent: no such file or folder");
}

#[test]
fn a_sound_plan_passes_however_it_was_saved() {
    let bug = format!("// Never starts.\nint bug_unset{}", PRODUCT.replacen(" = 1;", ";", 1));
    let file = plan_file("", &format!("{bug}int example_same{PRODUCT}int unlike_sum{SUM}"));
    for file in [format!("\u{feff}{}", file.replace('\n', "\r\n")), file] {
        assert_eq!(lint(file).text(), "1 plan with 4 examples: no problems.\n");
    }
}

#[test]
fn lint_says_what_a_plan_still_lacks() {
    let text = lint(plan_file("", &format!("int example_same{PRODUCT}"))).text();
    assert_eq!(text, "No `bug_*` yet: times.\nNo `unlike_*` yet: times.\n1 plan with 2 examples: no problems.\n");
}

#[test]
fn lint_runs_the_examples() {
    assert_problem(
        plan_file("", &format!("int example_sum{SUM}")),
        "6: `example_sum` is not reported as times, but as total",
    );
    assert_problem(
        plan_file("", &format!("int unlike_it{PRODUCT}")),
        "6: `unlike_it` is reported as times, and must not be",
    );
}

#[test]
fn lint_checks_the_header() {
    assert_problem(
        plan_file("uses = [\"totl\"]\n", ""),
        "4: in `uses`: no plan is named `totl`; did you mean `total`?",
    );
    assert_problem(
        plan_file("specialises = [\"times\"]\n", ""),
        "4: in `specialises`: `times` leads back to this plan",
    );
    assert_problem(plan_file("shapes = { itms = \"string\" }\n", ""), "4: in `shapes`: no form has a parameter `itms`");
    assert_problem(plan_file("shapes = { items = \"aray\" }\n", ""), "4: in the header:");
    assert_problem(plan_file("", "").replace("{items}", "{values}"), "5: `plan` has no parameter or local `values`");
    assert_problem(format!("int plan{PRODUCT}"), "1: no header");
}

#[test]
fn lint_checks_the_functions() {
    assert_problem(format!("{HEADER}---*/\n"), "1: no function is named `plan`");
    assert_problem(plan_file("", &format!("int varient_x{PRODUCT}")), "6: `varient_x` is never used");
    assert_problem(plan_file("", &format!("int bug_adds{SUM}")), "6: `bug_adds` needs a comment");
    assert_problem(plan_file("", "int unlike_typo(void) { return undeclared; }\n"), "6: cc: ");
}

#[test]
fn lint_finds_two_files_of_one_name() {
    let sandbox = Sandbox::with("mine/a/times.plan.c", plan_file("", ""));
    let run = sandbox.write("mine/b/times.plan.c", plan_file("", "")).run_on_test_library(&["plans", "lint", "mine"]);
    assert!(run.stdout.contains("mine/b/times.plan.c:1: mine/a/times.plan.c has the same name"), "{run:#?}");
}
