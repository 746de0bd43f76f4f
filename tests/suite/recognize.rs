//! `plansight recognize`, mostly against the three plans of `tests/library`, so that the built-in library may grow.

use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::{Run, Sandbox, in_repository};

const MARKS: &str = "\
double class_mark(const int *marks, int pupils) {
    double all = 0;
    for (int i = 0; i < pupils; i++)
        all += marks[i];
    return all / pupils;
}

int name_width(const char *name) {
    int width = 0;
    while (name[width])
        width++;
    return width;
}

unsigned scramble(unsigned *state, int rounds) {
    unsigned noise = 7;
    while (rounds-- > 0) {
        noise = (noise << 3) ^ state[noise % 5];
        state[noise % 3] = noise;
        log_round(noise);
    }
    return noise;
}

int nothing(void) { return 0; }
";

fn recognize(source: &str, options: &[&str]) -> Run {
    Sandbox::with("marks.c", source).run_on_test_library(&[&["recognize", "marks.c"], options].concat())
}

fn functions(source: &str) -> Vec<Value> {
    recognize(source, &["--format", "json"]).json()["functions"].as_array().unwrap().clone()
}

fn column(list: &Value, key: &str) -> Vec<Value> {
    list.as_array().unwrap().iter().map(|item| item[key].clone()).collect()
}

#[test]
fn the_outline_nests_plans_and_describes_what_has_none() {
    insta::assert_snapshot!(recognize(MARKS, &[]).text(), @r"
    class_mark  marks.c:1
      2-5  Averages `marks`.  [average]
      2-4    Adds up `marks` into `all`.  [total]

    name_width  marks.c:8
      9-11  Measures the string `name`.  [measure; libc has strlen]

    scramble  marks.c:15
      16-20  `while (rounds-- > 0)`: reads `rounds`, `state`; writes `noise`, `*state`; calls `log_round`.  [no plan]

    No steps to show in `nothing`.

    3 plans in 4 functions; 2 of 3 loops explained (66%).
    ");
}

#[test]
fn json_has_lines_roles_parents_and_loop_counts() {
    let result = recognize(MARKS, &["--format", "json"]).json();
    let mark = &result["functions"][0];
    assert_eq!(
        [&mark["file"], &mark["name"], &mark["line"], &mark["end_line"]],
        [&json!("marks.c"), &json!("class_mark"), &json!(1), &json!(6)]
    );
    assert_eq!(column(&mark["plans"], "plan"), ["average", "total"]);
    assert_eq!(column(&mark["plans"], "parent"), [json!(null), json!(0)]);
    assert_eq!(column(&mark["plans"], "lines"), [json!([2, 3, 4, 5]), json!([2, 3, 4])]);
    assert_eq!(column(&mark["plans"], "near_miss"), [false, false]);
    assert_eq!(mark["plans"][1]["roles"]["items"], "marks");
    assert_eq!(column(&result["functions"], "unexplained_loops"), [json!([]), json!([]), json!([17]), json!([])]);
    assert_eq!([&result["summary"]["loops"], &result["summary"]["loops_explained"]], [3, 2]);
}

#[test]
fn only_the_loops_of_the_source_are_counted() {
    let source = "
        #define CHECK(x) do { if (!(x)) fail(); } while (0)
        static int width(const char *s) { int n = 0; while (s[n]) n++; return n; }
        int depth(struct node *p) { return p ? 1 + depth(p->up) : 0; }
        int caller(const char *s) { CHECK(s); return width(s); }";
    assert_eq!(column(&functions(source).into(), "loops"), [1, 0, 0]);
}

#[test]
fn a_callees_plan_is_told_in_the_callers_names_and_is_not_its_own() {
    let sandbox = Sandbox::with("marks.c", MARKS);
    sandbox.write("main.c", "void greet(struct pupil *p) {\n    int w = name_width(p->name);\n    pad(w);\n}\n");
    for narrowing in [&[][..], &["--function", "greet"]] {
        let result = sandbox.run_on_test_library(&[&["recognize", ".", "--format", "json"], narrowing].concat()).json();
        let greet = &result["functions"][0];
        assert_eq!(greet["plans"], json!([]));
        let sentence = json!("Calls `name_width`, which measures the string `p->name`.");
        assert!(column(&greet["outline"], "sentence").contains(&sentence), "{greet:#}");
    }
}

#[test]
fn a_name_that_is_static_or_defined_twice_is_not_guessed_at() {
    let width = "int width(const char *s) { int n = 0; while (s[n]) n++; return n; }";
    let calls = |files: &[(&str, &str)]| {
        let sandbox = Sandbox::with("main.c", "int f(char *s) { return width(s); }");
        files.iter().for_each(|(path, text)| _ = sandbox.write(path, text));
        sandbox.run_on_test_library(&["recognize", "."]).text().contains("Calls `width`")
    };
    assert!(calls(&[("a.c", width)]));
    assert!(!calls(&[("a.c", &format!("static {width}"))]));
    assert!(!calls(&[("a.c", width), ("b.c", "int width(char *s) { return 8; }")]));
}

#[test]
fn a_plan_may_build_on_a_helpers_loop() {
    let source = "
        static double add(const int *v, int n) { double s = 0; for (int i = 0; i < n; i++) s += v[i]; return s; }
        double middle(const int *v, int n) { return add(v, n) / n; }
        double forward(const int *v, int n) { return middle(v, n); }";
    let plans: Vec<_> = functions(source).iter().map(|function| column(&function["plans"], "plan")).collect();
    assert_eq!(plans, [vec!["total"], vec!["average"], vec![]]);
}

#[test]
fn preparing_a_helpers_arguments_does_not_make_its_plan_the_callers() {
    let exchange = "/*---\nsummary = \"Exchanges {a} and {b}.\"\nfamily = \"array\"\n---*/
        void plan(int *a, int *b) { int t = *a; *a = *b; *b = t; }";
    let source = "static void trade(int *p, int *q) { int t = *p; *p = *q; *q = t; }
        void shuffle(int *v, int n) { int k = n / 2; int *other = v + k; trade(v, other); }";
    let sandbox = Sandbox::with("more/exchange.plan.c", exchange);
    let run = sandbox.write("f.c", source).run_on_test_library(&[
        "recognize",
        "f.c",
        "--library",
        "more",
        "--format",
        "json",
    ]);
    let plans: Vec<_> = column(&run.json()["functions"], "plans").iter().map(|plans| column(plans, "plan")).collect();
    assert_eq!(plans, [vec!["exchange"], vec![]]);
}

#[test]
fn fused_plans_are_each_reported_once() {
    let source = "void f(int *a, int *b, int n) {
        int x = 0, y = 0;
        for (int i = 0; i < n; i++) { x += a[i]; y += b[i]; }
        show(x, y);
    }";
    let mut sentences = column(&functions(source)[0]["plans"], "sentence");
    sentences.sort_by_key(Value::to_string);
    assert_eq!(sentences, ["Adds up `a` into `x`.", "Adds up `b` into `y`."]);
}

#[test]
fn a_loop_that_does_much_besides_its_plan_says_so() {
    let source = "int f(struct log *log, int *a, int n, char *name) {
        int s = 0;
        for (int i = 0; i < n; i++) {
            open_entry(log);
            note(log, name_width(name));
            s += a[i];
            note(log, i);
            note(log, n);
            close_entry(log);
        }
        return s;
    }";
    let outline = &functions(&format!("{source}\n{MARKS}"))[0]["outline"];
    assert_eq!(column(outline, "kind"), ["mixed", "plan", "call"]);
    assert_eq!(column(outline, "depth"), [0, 1, 1]);
    assert!(
        outline[0]["sentence"].as_str().unwrap().contains("writes `s`; calls `open_entry`, `note`, `name_width`"),
        "{outline:#}"
    );
}

#[test]
fn a_special_plan_hides_the_general_one_and_is_found_under_its_name() {
    let special = "/*---\nsummary = \"Tallies {items}.\"\nfamily = \"reduce\"\nspecialises = [\"total\"]\n---*/
        int plan(int *items, int n) { int t = 0; for (int i = 0; i < n; i++) t += items[i]; return t; }";
    let sandbox = Sandbox::with("more/tally.plan.c", special);
    sandbox.write("f.c", "int f(int *a, int n) { int s = 0; for (int i = 0; i < n; i++) s += a[i]; return s; }");
    let arguments = ["recognize", "f.c", "--library", "more", "--plan", "total", "--format", "json"];
    assert_eq!(column(&sandbox.run_on_test_library(&arguments).json()["functions"][0]["plans"], "plan"), ["tally"]);
}

#[test]
fn a_trivial_plan_explains_no_loop() {
    let trivial = "/*---\nsummary = \"Runs over {items}.\"\nfamily = \"walk\"\ntrivial = true\n---*/
        int plan(int *items, int n) { int t = 0; for (int i = 0; i < n; i++) t += items[i]; return t; }";
    let sandbox = Sandbox::with("more/run.plan.c", trivial);
    sandbox.write("f.c", "int f(int *a, int n) { int s = 0; for (int i = 0; i < n; i++) s += a[i]; return s; }");
    let text = sandbox.run(&["recognize", "f.c", "--no-built-in", "--library", "more"]).text();
    assert!(
        text.contains("[no plan]") && !text.contains("Runs over") && text.contains("0 of 1 loop explained"),
        "{text}"
    );
}

#[test]
fn a_line_or_a_name_narrows_it() {
    let sandbox = Sandbox::with("marks.c", MARKS);
    let run =
        |arguments: &[&str]| sandbox.run_on_test_library(&[&["recognize", "--format", "json"], arguments].concat());
    assert_eq!(column(&run(&["./marks.c:10", "marks.c:25"]).json()["functions"], "name"), ["name_width", "nothing"]);
    assert_eq!(column(&run(&[".", "--function", "scramble"]).json()["functions"], "name"), ["scramble"]);
    run(&["marks.c:7"]).fails_with("marks.c:7: no function is at this line");
    run(&["marks.c", "--function", "scrambel"]).fails_with("did you mean `scramble`?");
}

#[test]
fn plan_searches_for_one_plan() {
    insta::assert_snapshot!(recognize(MARKS, &["--plan", "total"]).text(), @r"
    marks.c:2: class_mark: Adds up `marks` into `all`.  [total]
    total: 1 place in 4 functions searched.
    ");
    recognize(MARKS, &["--plan", "zebra"]).fails_with("no plan is named `zebra`");
}

#[test]
fn explain_says_why_and_why_not() {
    let text = recognize(MARKS, &["--explain", "--function", "name_width"]).text();
    assert!(text.contains("| matcher: measure (") && text.contains("its dependences are the plan's"), "{text}");

    let near = "int f(int *a, int n) { int s = 0; for (int i = 0; i < n; i++) s = 3 * s + a[i]; return s; }";
    let text = recognize(near, &["--explain", "--exhaustive"]).text();
    assert!(text.contains("| not total (closeness "), "{text}");
    let text = recognize(near, &["--explain", "--exhaustive", "--plan", "total", "--function", "f"]).text();
    assert!(text.contains("line 1 is not total (`plan`): "), "{text}");
}

#[test]
fn trace_shows_every_source_at_work() {
    let text = recognize(MARKS, &["--trace", "--function", "class_mark"]).text();
    for source in ["parser", "normaliser", "chunker", "signatures", "retrieval", "matcher"] {
        assert!(text.contains(&format!("{source} bids ")), "no turn of {source}:\n{text}");
    }
}

#[test]
fn retrieval_can_be_measured_against_trying_every_plan() {
    let summary =
        |options: &[&str]| recognize(MARKS, &[&["--format", "json"], options].concat()).json()["summary"].clone();
    let (usual, exhaustive) = (summary(&[]), summary(&["--exhaustive"]));
    assert_eq!(usual["plans"], exhaustive["plans"]);
    assert!(usual["plans_tried"].as_u64() < exhaustive["plans_tried"].as_u64(), "{usual} {exhaustive}");
}

#[test]
fn a_large_tree_opens_with_an_overview() {
    let sandbox = Sandbox::new();
    (0..20).for_each(|n| _ = sandbox.write(&format!("{}/{n}.c", if n < 15 { "core" } else { "tools/old" }), MARKS));
    let summary = sandbox.run_on_test_library(&["recognize", ".", "--summary"]).text();
    insta::assert_snapshot!(summary, @r"
    Folder     Functions  Loops  Explained  Commonest plans
    core              60     45        66%  average 15, measure 15, total 15
    tools/old         20     15        66%  average 5, measure 5, total 5

    60 plans in 80 functions; 40 of 60 loops explained (66%).
    ");
    let overview = summary.split_once("\n\n").unwrap().0;
    assert!(sandbox.run_on_test_library(&["recognize", "."]).text().starts_with(overview));
}

#[test]
fn a_file_gives_the_same_results_however_it_was_saved() {
    let clean = recognize(MARKS, &["--format", "json"]).text();
    let windows = format!("\u{feff}{}", MARKS.trim_end().replace('\n', "\r\n")).into_bytes();
    let latin = [b"/* caf\xe9 */ ", MARKS.as_bytes()].concat();
    for bytes in [windows, latin] {
        let run = Sandbox::with("marks.c", bytes).run_on_test_library(&["recognize", "marks.c", "--format", "json"]);
        assert_eq!(run.text(), clean);
    }
}

#[test]
fn what_cannot_be_read_is_counted_and_the_rest_goes_on() {
    let source = format!("int broken(int n) {{\n    n = ) 3 @ ];\n    return n;\n}}\n{MARKS}");
    let summary = &recognize(&source, &["--format", "json"]).json()["summary"];
    assert_eq!(summary["unparsed"].as_u64().unwrap() + summary["partly_read"].as_u64().unwrap(), 1);
    assert_eq!(summary["plans"], 3);
}

#[test]
fn the_example_project_is_recognised_by_the_built_in_plans() {
    let example = in_repository("examples/statistics");
    let result = Run::of(Sandbox::new().command(&["recognize", "--format", "json"]).arg(example)).json();
    let expected = [
        ("spread", "standard-deviation"),
        ("highest", "maximum"),
        ("put_in_order", "bubble-sort"),
        ("position_of", "binary-search"),
        ("class_size", "list-length"),
        ("find_student", "list-search"),
        ("turn_around", "list-reverse"),
    ];
    for (name, plan) in expected {
        let function = result["functions"].as_array().unwrap().iter().find(|it| it["name"] == name).unwrap();
        assert!(column(&function["plans"], "plan").contains(&json!(plan)), "{function:#}");
    }
}

#[test]
fn the_output_is_the_same_on_one_thread_and_two() {
    let sandbox = Sandbox::new();
    let (plans, examples) = (in_repository("plan-library"), in_repository("examples"));
    for format in ["text", "json"] {
        let run = |threads| {
            let arguments = ["recognize", "--explain", "--format", format, "--threads", threads];
            Run::of(sandbox.command(&arguments).args([&plans, &examples])).text()
        };
        assert!(run("1") == run("2"), "the {format} differs");
    }
}

#[test]
fn colour_is_for_terminals_only() {
    let sandbox = Sandbox::with("marks.c", MARKS);
    let mut command = sandbox.command(&["recognize", "marks.c", "--no-built-in"]);
    assert!(!Run::of(&mut command).text().contains('\x1b'));
    assert!(Run::of(command.env("CLICOLOR_FORCE", "1")).text().contains('\x1b'));
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let sandbox = Sandbox::with("marks.c", MARKS);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let run = Run::of(sandbox.command(&["recognize", "marks.c", "--no-built-in"]).stdout(Stdio::from(writer)));
    assert_eq!((run.status, run.stderr.as_str()), (0, ""));
}

#[test]
fn a_function_that_calls_itself_goes_by_its_name() {
    let code = "struct n { int count; struct n **kids; };\nint weight(struct n *it) {\n int all = 4;\n \
                for (int i = 0; i < it->count; i++) all += weight(it->kids[i]);\n return all;\n}\n";
    let outline = Sandbox::with("a.c", code).run(&["recognize", "a.c"]).text();
    assert!(outline.contains("what `weight` returns"), "{outline}");
}

#[test]
fn a_do_loop_starts_at_its_body_and_the_working_folder_is_the_default() {
    let gap = "\n".repeat(6);
    let code = format!("void f(int n) {{\n do {{\n first(n);{gap} n = second(n);\n }} while (n != 7);\n}}");
    let step = &Sandbox::with("a.c", code).run(&["recognize", "--format", "json"]).json()["functions"][0]["outline"][0];
    assert_eq!([&step["line"], &step["end_line"]], [3, 10]);
}

#[test]
fn what_the_compiler_defines_is_no_data_of_a_step() {
    let code = "void warn(int level) { if (level) { note(__FILE__, __LINE__, level); note(__func__, 0, 0); } }";
    let text = Sandbox::with("a.c", code).run_on_test_library(&["recognize", "a.c:1"]).text();
    assert!(text.contains("reads `level`; calls `note`."), "{text}");
}
