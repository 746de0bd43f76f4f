//! `plans learn`, `mine` and `stats`, and what `plans lint` says of plans together.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Run, Sandbox};

/// `mix` and `stir` do one job, for which there is no built-in plan. Their loops are on lines 4 and 9.
const MIXING: &str = "struct box { int length; unsigned *cells; };
unsigned mix(struct box *box) {
    unsigned h = 4095;
    for (int i = 0; i < box->length; i++)
        h = (h >> 3) ^ (h & box->cells[i]);
    return h;
}
unsigned stir(unsigned *p, unsigned *end, unsigned state) {
    while (p != end) {
        unsigned cell = *p++;
        state = (cell & state) ^ (state >> 3);
    }
    return state;
}
";

/// The loop, on line 3, is a sum and more.
const TALLY: &str = "int tally(int *a, int *seen, int n) {
    int s = 0;
    for (int i = 0; i < n; i++) {
        s += a[i];
        seen[i] = (seen[i] >> 1) ^ s;
    }
    return s;
}
int add(int *a, int n) { int s = 0; for (int i = 0; i < n; i++) s += a[i]; return s; }
";

const MIX_PLAN: &str = ".plansight/plans/learnt/mix.plan.c";

fn run(sandbox: &Sandbox, command: &str) -> Run {
    sandbox.run(&command.split(' ').collect::<Vec<_>>())
}

fn read(sandbox: &Sandbox, path: &str) -> String {
    fs::read_to_string(sandbox.folder().join(path)).unwrap()
}

fn column(list: &Value, key: &str) -> Vec<Value> {
    list.as_array().unwrap().iter().map(|it| it[key].clone()).collect()
}

fn functions_with(sandbox: &Sandbox, plan: &str) -> Vec<Value> {
    column(&run(sandbox, &format!("recognize . --plan {plan} --format json")).json()["functions"], "name")
}

#[test]
fn a_learnt_plan_has_roles_and_finds_another_spelling() {
    let sandbox = Sandbox::with("a.c", MIXING);
    let learnt = run(&sandbox, "plans learn a.c:4 --name mix --format json").json();
    assert_eq!(column(&learnt["gained"], "function"), ["mix", "stir"]);
    insta::assert_snapshot!(read(&sandbox, MIX_PLAN), @r#"
    /*---
    # Learnt from `mix`, at a.c:4.
    summary = "Mix: goes through {cells} and works out {result}."
    family = "learnt"
    shapes = { cells = "sequence[length]" }
    ---*/
    unsigned plan(unsigned *cells, int length) {
        unsigned result = 4095;
        for (int i = 0; i < length; i++) result = (result >> 3) ^ (result & cells[i]);
        return result;
    }
    "#);
    assert_eq!(functions_with(&sandbox, "mix"), ["mix", "stir"]);
    assert!(run(&sandbox, "plans lint mix").text().ends_with("no problems.\n"));
}

#[test]
fn what_no_other_file_has_is_left_out_of_a_learnt_plan() {
    let example = "void veil(unsigned *p, int n) {
    for (int i = 0; i < n && p[i] != 7; i++) p[i] = (p[i] << 3) ^ (p[i] >> 2);
}";
    let sandbox = Sandbox::with("a.c", example);
    let learn = |options: &str| {
        run(&sandbox, &format!("plans learn a.c:2 --name veil --dry-run --format json{options}")).json()
    };
    assert!(!learn("")["source"].as_str().unwrap().contains("Left out"));

    sandbox.write("b.c", "void hide(unsigned *p, unsigned *end) { for (; p < end; p++) *p = (*p >> 2) ^ (*p << 3); }");
    let learnt = learn("");
    assert_eq!(column(&learnt["gained"], "function"), ["veil", "hide"]);
    let source = learnt["source"].as_str().unwrap();
    assert!(source.contains("without: its other ways to stop.") && source.contains("<< 3"), "{source}");
    assert_eq!(column(&learn(" --closely")["gained"], "function"), ["veil"]);
}

#[test]
fn a_constant_that_a_macro_works_out_is_one_parameter_of_a_learnt_plan() {
    let sandbox = Sandbox::with(
        "a.c",
        "struct page { int size; char data[1]; };
#define ROOM (PAGE_BYTES - (long)&((struct page *)0)->data)
long spread(long at, int depth) {
    for (int i = 0; i < depth; i++) at = at * ROOM ^ i;
    return at;
}
long widen(long x, int n, int by) { for (int k = 0; k < n; k++) x = x * by ^ k; return x; }",
    );
    run(&sandbox, "plans learn a.c:4 --name spread").text();
    assert_eq!(functions_with(&sandbox, "spread"), ["spread", "widen"]);
}

#[test]
fn a_loop_that_skips_its_first_element_is_learnt_with_its_result() {
    let sandbox = Sandbox::with("a.c", MIXING.replace("int i = 0", "int i = 1"));
    run(&sandbox, "plans learn a.c:4 --name mix").text();
    assert!(read(&sandbox, MIX_PLAN).contains("i = first"));
    assert_eq!(functions_with(&sandbox, "mix"), ["mix", "stir"]);
}

#[test]
fn a_flag_that_is_raised_outside_the_branch_of_its_loop_is_learnt_with_its_start() {
    let example = "void report(int);
void check(int *a, int *b, int n) {
    int same = 1;
    if (!b) same = 0;
    else
        for (int i = 0; i < n; i++) if ((a[i] >> 2) != b[i]) { same = 0; break; }
    report(same);
}";
    let sandbox = Sandbox::with("a.c", example);
    run(&sandbox, "plans learn a.c:6 --name mix").text();
    assert!(read(&sandbox, MIX_PLAN).contains("int same = 1;"));
    assert_eq!(functions_with(&sandbox, "mix"), ["check"]);
}

#[test]
fn a_cursor_that_started_long_before_and_records_with_no_tag_can_be_learnt() {
    let text = format!(
        "struct node {{ union {{ struct node *next; }} a; union {{ int *cells; }} b; }};
char *rest(char *line) {{
    char *p = line;
    while (*p == '#') p++;
    if (*p++ != '=') return 0; /* {} */
    while (*p == '~' || *p == '^') p++;
    return p;
}}
int *last(struct node *n) {{
    while (n->a.next && n->b.cells[3] % 5) n = n->a.next;
    return n->b.cells;
}}",
        "far ".repeat(50)
    );
    let sandbox = Sandbox::with("a.c", text);
    for (line, name, function) in [(6, "skip-marks", "rest"), (10, "chase", "last")] {
        run(&sandbox, &format!("plans learn a.c:{line} --name {name}")).text();
        assert_eq!(functions_with(&sandbox, name), [function]);
    }
}

#[test]
fn learning_writes_only_where_and_when_it_is_told() {
    let sandbox = Sandbox::with("a.c", MIXING);
    assert!(run(&sandbox, "plans learn a.c:4 --name mix --dry-run").text().contains("Would write"));
    run(&sandbox, "plans learn a.c:4 --name mix --user").text();
    assert!(sandbox.user_plans().join("learnt/mix.plan.c").exists() && !sandbox.folder().join(".plansight").exists());
    run(&sandbox, "plans learn a.c:9 --name mix --user").fails_with("give --force");
    run(&sandbox, "plans learn a.c:9 --name mix --user --force").text();
    assert!(run(&sandbox, "plans show mix").text().contains("Learnt from `stir`"));

    let twin = run(&sandbox, "plans learn a.c:9 --name blend");
    assert!(twin.status == 1 && twin.stdout.contains("`mix`") && twin.stdout.contains("Wrote nothing"), "{twin:#?}");
    assert!(!sandbox.folder().join(".plansight").exists());
}

#[test]
fn learning_explains_bad_input() {
    let sandbox = Sandbox::with("a.c", MIXING);
    run(&sandbox, "plans learn a.c --name x").fails_with("is not FILE:LINE");
    run(&sandbox, "plans learn b.c:4 --name x").fails_with("b.c: no such file");
    run(&sandbox, "plans learn a.c:1 --name x").fails_with("a.c:1: no function is at this line");
    run(&sandbox, "plans learn a.c:4 --name ../x").fails_with("cannot name a plan");
    run(&sandbox, "plans learn a.c:4 --name summ --variant").fails_with("did you mean `sum`?");
}

#[test]
fn a_line_inside_a_loop_learns_only_its_slice() {
    let fused = MIXING.replace("    while (p != end) {\n", "    while (p != end) { notify(p);\n");
    let sandbox = Sandbox::with("a.c", fused);
    run(&sandbox, "plans learn a.c:11 --name mix").text();
    assert!(!read(&sandbox, MIX_PLAN).contains("notify"));
    assert_eq!(functions_with(&sandbox, "mix"), ["mix", "stir"]);
}

#[test]
fn code_with_no_loop_and_no_headers_can_be_learnt() {
    let code = "void f(thing_t *t) {\n  if (t->used == t->room) {\n    t->room = (t->room | 5) / 3;\n    t->mark ^= t->used;\n  }\n}\n\
                void g(other_t *o) { if (o->n == o->cap) { o->bits = o->n ^ o->bits; o->cap = (5 | o->cap) / 3; } }\n";
    let sandbox = Sandbox::with("a.c", code);
    run(&sandbox, "plans learn a.c:2-5 --name shrink").text();
    assert_eq!(functions_with(&sandbox, "shrink"), ["f", "g"]);
}

#[test]
fn a_formula_and_a_recursion_can_be_learnt() {
    let code = "struct t { struct t *l, *r; int w; };
        int weigh(struct t *n) { if (!n) return 1; return (weigh(n->l) ^ n->w) | weigh(n->r); }
        int heft(struct t *p) { if (p == 0) return 1; int x = heft(p->l); return heft(p->r) | (p->w ^ x); }
        void f(int a, int b) {
            int d = a / 3;
            int e = (d | b) % 7;
            while (e < a) e = next(e);
        }
        int g(int x, int y) { return (y | x / 3) % 7; }";
    let sandbox = Sandbox::with("a.c", code);
    assert!(run(&sandbox, "plans learn a.c:2 --name weigh").text().contains("calls itself"));
    run(&sandbox, "plans learn a.c:5-6 --name blend").text();
    assert_eq!([functions_with(&sandbox, "weigh"), functions_with(&sandbox, "blend")], [["weigh", "heft"], ["f", "g"]]);
}

#[test]
fn a_variant_is_added_without_changing_a_byte_of_the_file() {
    let sandbox = Sandbox::with("a.c", MIXING);
    sandbox.write("b.c", "int g(int *v, int n) {\n  int r = 0;\n  for (int k = 0; k < n; k++) r = (r >> 5) ^ (r | v[k]);\n  return r;\n}\n");
    run(&sandbox, "plans learn a.c:4 --name mix").text();
    let saved =
        [b"\xEF\xBB\xBF", read(&sandbox, MIX_PLAN).replace('\n', "\r\n").as_bytes(), b"// caf\xE9\r\n"].concat();
    sandbox.write(MIX_PLAN, &saved);

    assert!(
        run(&sandbox, "plans learn b.c:3 --name mix --variant")
            .text()
            .contains("Mix: goes through `v` and works out `r`.")
    );
    let after = fs::read(sandbox.folder().join(MIX_PLAN)).unwrap();
    let added = String::from_utf8(after.strip_prefix(saved.as_slice()).unwrap().into()).unwrap();
    assert!(added.contains("variant_g(") && !added.replace("\r\n", "").contains('\n'), "{added:?}");
    assert_eq!(functions_with(&sandbox, "mix"), ["mix", "stir", "g"]);
    run(&sandbox, "plans learn b.c:3 --name mix --variant").fails_with("already");
}

#[test]
fn unlike_takes_back_a_wrong_answer_and_no_other() {
    let sandbox = Sandbox::with("a.c", TALLY);
    assert_eq!(functions_with(&sandbox, "sum"), ["tally", "add"]);
    let learnt = run(&sandbox, "plans learn a.c:3 --name sum --unlike --format json").json();
    assert_eq!(column(&learnt["lost"], "function"), ["tally"]);
    assert!(read(&sandbox, ".plansight/plans/sum.plan.c").starts_with("/*---\nextends = true\n"));
    assert_eq!(functions_with(&sandbox, "sum"), ["add"]);

    // So the code is no near miss of that plan either.
    sandbox.write("b.c", TALLY.replacen(" < ", " <= ", 1));
    assert!(!run(&sandbox, "check b.c").stdout.contains("[sum]"));
    assert!(Sandbox::with("b.c", read(&sandbox, "b.c")).run(&["check", "b.c"]).stdout.contains("[sum]"));
    fs::remove_file(sandbox.folder().join("b.c")).unwrap();

    // Nothing tells this from the plan itself.
    let same = run(&sandbox, "plans learn a.c:9 --name sum --unlike");
    assert!(same.status == 1 && same.stdout.contains("`except_add` rules it out too"), "{same:#?}");
    assert_eq!(functions_with(&sandbox, "sum"), ["add"]);
}

#[test]
fn a_learnt_bug_words_what_check_finds() {
    let sandbox = Sandbox::with("a.c", MIXING);
    let faulty = MIXING.replace("struct box *box", "unsigned *a, int n").replace("< box->length", "<= n");
    sandbox.write("b.c", faulty.replace("box->cells", "a"));
    assert!(!run(&sandbox, "check b.c").stdout.contains("Takes one cell too many."));
    run(&sandbox, "plans learn a.c:4 --name mix").text();
    sandbox.run(&["plans", "learn", "b.c:4", "--name", "mix", "--bug", "--summary", "Takes one cell too many."]).text();
    assert!(run(&sandbox, "check b.c").stdout.contains("Takes one cell too many."));
}

#[test]
fn mining_drafts_so_many_pieces_of_one_function() {
    let body = " for (int i = 0; i < n; i++) v[i] = v[i] * 3 ^ v[i] >> 2;\n".repeat(30);
    let sandbox = Sandbox::with("a.c", format!("void f(unsigned *v, int n) {{\n{body}}}\n"));
    let said = sandbox.run(&["plans", "mine", "a.c", "--no-built-in"]).text();
    assert!(said.contains("of 24 pieces"), "{said}");
}

#[test]
fn mining_drafts_what_recurs_and_keeps_an_edited_draft() {
    let sandbox = Sandbox::with("a.c", MIXING);
    sandbox
        .write("b.c", TALLY)
        .write("c.c", "int once(int *a, int n, int r) { while (n--) r = (r % 7) | (a[n] / r); return r; }");
    let mined = run(&sandbox, "plans mine . --format json").json();
    assert_eq!(mined["drafts"].as_array().unwrap().len(), 1, "{mined}");
    assert_eq!(column(&mined["drafts"][0]["places"], "function"), ["mix", "stir"]);
    let (name, file) = (mined["drafts"][0]["plan"].as_str().unwrap(), mined["drafts"][0]["file"].as_str().unwrap());
    run(&sandbox, &format!("plans show {name}")).fails_with("no plan is named");

    let edited = read(&sandbox, file).replace("Goes through", "Mixes");
    run(sandbox.write(file, &edited), "plans mine .").fails_with("give --force");
    assert_eq!(read(&sandbox, file), edited);
    run(&sandbox, &format!("plans add {file}")).text();
    assert_eq!(functions_with(&sandbox, name), ["mix", "stir"]);
    assert_eq!(run(&sandbox, "plans mine . --format json").json()["drafts"], json!([]));
}

#[test]
fn a_commit_that_fixed_a_plan_becomes_a_bug() {
    let fixed = "int top(int *a, int n) {\n  int m = a[0];\n  for (int i = 1; i < n; i++)\n    if (a[i] > m) m = a[i];\n  return m;\n}\n";
    let sandbox = Sandbox::with("a.c", fixed.replace("i < n", "i <= n"));
    run(&sandbox, "plans mine . --history").fails_with("its history cannot be read");
    let commit = |message: &str| {
        for arguments in [&["init", "-q"][..], &["add", "a.c"], &["commit", "-qm", message]] {
            let mut git = Command::new("git");
            git.args(["-c", "user.name=A", "-c", "user.email=a@example.org", "-c", "commit.gpgsign=false"]);
            Run::of(git.args(arguments).current_dir(sandbox.folder())).text();
        }
    };
    commit("Start");
    sandbox.write("a.c", format!("// The top.\n{fixed}"));
    commit("Fix a read past the end");
    sandbox.write("a.c", format!("// The top.\n{}", fixed.replace("m = a[i];", "{ m = a[i]; }")));
    commit("Fix the style");

    let mined = run(&sandbox, "plans mine . --history --format json").json();
    assert_eq!(
        (column(&mined["bugs"], "plan"), &mined["bugs"][0]["place"]["line"]),
        (vec![json!("maximum")], &json!(3))
    );
    let draft = read(&sandbox, ".plansight/drafts/maximum.plan.c");
    assert!(
        draft.contains("Fix a read past the end") && draft.contains("bug_top(") && draft.contains("<= count"),
        "{draft}"
    );
    run(&sandbox, "plans import .plansight/drafts").text();
    assert!(run(&sandbox, "plans show maximum").text().contains("bug_top"));
}

#[test]
fn stats_counts_what_fires_what_does_not_and_what_has_no_plan() {
    let sandbox = Sandbox::with("src/a.c", MIXING);
    sandbox.write("src/b.c", TALLY);
    let stats = run(&sandbox, "plans stats src --format json").json();
    let sum = stats["fired"].as_array().unwrap().iter().find(|it| it["plan"] == "sum").unwrap();
    assert_eq!((&sum["places"], &sum["files"], &sum["layer"]), (&json!(2), &json!(1), &json!("built-in")));
    assert_eq!(column(&stats["unexplained"], "function"), ["mix", "stir"]);
    run(&sandbox, "plans learn src/a.c:4 --name mix").text();
    assert!(
        run(&sandbox, "plans stats src/b.c")
            .text()
            .contains("1 plan that never fired, built-in ones aside\n  mix  project")
    );
}

#[test]
fn lint_finds_duplicates_shadows_and_plans_that_say_nothing() {
    let complaints = |header: &str, code: &str| {
        let file = format!("/*---\nsummary = \"Does it.\"\nfamily = \"x\"\n{header}---*/\n{code}\n");
        let run = Sandbox::with("mine/new.plan.c", file).run_on_test_library(&["plans", "lint", "mine"]);
        assert_eq!(run.status == 0, run.stdout.ends_with("no problems.\n"));
        run.stdout
    };
    let sum = "int plan(int *p, int n) { int s = 0; while (n--) s += *p++; return s; }";
    assert!(complaints("", sum).contains("mine/new.plan.c:2: `new` duplicates `total`"));
    assert!(complaints("specialises = [\"total\"]\n", sum).contains("`new` shadows `total`"));
    let anything = "void any_call(int);\nvoid plan(int *a, int n) { for (int i = 0; i < n; i++) any_call(a[i]); }";
    assert!(complaints("", anything).contains("`new` is too general"));
    assert!(complaints("trivial = true\n", anything).ends_with("no problems.\n"));
}
