//! `plansight check`: what it reports, what it leaves alone, and how it says so.

use serde_json::{Value, json};

use crate::support::{Sandbox, in_repository};

const PAST_THE_END: &str = "\
double total(const double *v, int len) {
    double s = 0;
    int k = 0;
    while (len >= k) { s = v[k] + s; ++k; }
    return s;
}
";

fn findings(sandbox: &Sandbox) -> Vec<Value> {
    let run = sandbox.run(&["check", ".", "--format", "json"]);
    let report = run.json();
    assert_eq!((&report["crashed"], &report["unparsed"]), (&json!([]), &json!([])));
    let findings = report["findings"].as_array().unwrap().clone();
    assert_eq!(run.status, i32::from(!findings.is_empty()), "{run:#?}");
    findings
}

fn edited(code: &[u8], finding: &Value) -> Vec<u8> {
    let mut code = code.to_vec();
    for patch in finding["edit"].as_array().unwrap().iter().rev() {
        let [start, end] = ["start", "end"].map(|key| patch[key].as_u64().unwrap() as usize);
        code.splice(start..end, patch["text"].as_str().unwrap().bytes());
    }
    code
}

/// The code has one finding, on the line that is marked `// !`. Its edit gives text that has `mended` in it, is the plan,
/// and has no finding.
#[track_caller]
fn reports(code: &str, plan: &str, mended: &str) -> Value {
    let sandbox = Sandbox::with("a.c", code);
    let found = findings(&sandbox);
    let [finding] = &found[..] else { panic!("expected one finding: {found:#?}") };
    let line = code.lines().position(|line| line.contains("// !")).unwrap() + 1;
    assert_eq!((&finding["line"], &finding["plan"]), (&json!(line), &json!(plan)), "{finding:#}");

    let code = String::from_utf8(edited(code.as_bytes(), finding)).unwrap();
    assert!(code.contains(mended), "{code}");
    assert_eq!(findings(sandbox.write("a.c", &code)), [] as [Value; 0]);
    let outline = sandbox.run(&["recognize", "a.c", "--plan", plan, "--format", "json"]).json();
    assert_eq!(outline["functions"].as_array().unwrap().len(), 1, "the edited code is no {plan}: {code}");
    finding.clone()
}

#[track_caller]
fn says(finding: &Value, key: &str, text: &str) {
    assert!(finding[key].as_str().unwrap().contains(text), "no {text:?} in {key}: {finding:#}");
}

#[test]
fn a_bound_off_by_one() {
    let finding = reports(&PAST_THE_END.replace("++k; }", "++k; } // !"), "sum", "while (len > k)");
    says(&finding, "message", "one element past the end");
    says(&finding, "difference", "`>` where this has `>=`");
    says(&finding, "counterexample", "v = {");
    says(&finding, "happens", "outside `v`");
}

#[test]
fn a_bound_past_a_declared_or_allocated_length() {
    let filled = |array: &str, bound: &str| {
        format!(
            "void use(int *);\nvoid f(int n) {{\n {array};\n for (int i = 0; i <= {bound}; i++) a[i] = 7; // !\n use(a);\n}}\n"
        )
    };
    says(&reports(&filled("int a[6]", "6"), "fill-array", "i < 6"), "happens", "`a[6]`");
    reports(&filled("int a[n]", "n"), "fill-array", "i < n");
    reports(&filled("int *a = malloc(n * sizeof *a)", "n"), "fill-array", "i < n");
}

#[test]
fn an_accumulator_that_is_never_set() {
    let code = "long add(const long *p, int n) {\n long acc; // !\n while (n--) acc += *p++;\n return acc;\n}\n";
    says(&reports(code, "sum", "long acc = 0;"), "happens", "never set");
}

#[test]
fn an_accumulator_that_is_not_reset() {
    let code = "\
void rows(int m[][4], int r, int *out) {
    int s = 0;
    for (int y = 0; y < r; y++) {
        for (int x = 0; x < 4; x++) // !
            s += m[y][x];
        out[y] = s;
    }
}
";
    says(&reports(code, "sum", "        s = 0;\n        for (int x"), "should", "`out` should become");
}

#[test]
fn a_maximum_that_starts_at_zero() {
    let code = "\
float hottest(const float *t, int days) {
    float top = 0; // !
    int d = 0;
    while (d < days) { top = t[d] > top ? t[d] : top; d++; }
    return top;
}
";
    let finding = reports(code, "maximum", "float top = t[0];");
    says(&finding, "counterexample", "t = {-");
    says(&finding, "happens", " 0");
}

#[test]
fn a_mean_in_integer_division() {
    let code = r#"
void average(const int *marks, int n) {
    int s = 0;
    float avg;
    for (int i = n; i > 0; i--) s += marks[i - 1];
    avg = s / n; // !
    printf("%f\n", avg);
}
"#;
    says(&reports(code, "mean", "avg = (double)s / n;"), "should", ".");
}

#[test]
fn a_binary_search_that_never_ends_is_shown_on_sorted_input() {
    let code = "\
int find(const int *a, int n, int x) {
    int l = 0, r = n;
    while (l < r) {
        int m = (l + r) >> 1;
        if (x > a[m]) l = m; else r = m; // !
    }
    return l;
}
";
    let finding = reports(code, "binary-search", "l = m + 1;");
    says(&finding, "happens", "does not end");
    let input = finding["counterexample"].as_str().unwrap();
    let elements = input.split_once("a = {").and_then(|(_, rest)| rest.split_once('}')).unwrap().0;
    assert!(elements.split(", ").map(|it| it.parse::<i64>().unwrap()).is_sorted(), "{input}");
}

#[test]
fn a_swap_that_loses_a_value() {
    let code = "void flip(int *a, int i, int j) {\n    a[i] = a[j];\n    a[j] = a[i]; // !\n}\n";
    reports(code, "swap", "    int kept = a[i];\n    a[i] = a[j];\n    a[j] = kept;");
}

#[test]
fn a_sort_that_runs_well_and_does_not_sort() {
    let code = "\
void order(int *a, int n) {
    for (int i = 0; i < n - 1; i++)
        for (int j = 0; j < n - 1 - i; j++)
            if (a[j] > a[i + 1]) { // !
                int t = a[j];
                a[j] = a[j + 1];
                a[j + 1] = t;
            }
}
";
    reports(code, "bubble-sort", "a[j] > a[j + 1]");
}

#[test]
fn slips_in_a_loop_header() {
    for (wrong, right) in [
        ("i = 0; i > n; i++", "i = 0; i < n; i++"),
        ("i = 0; i < n; i--", "i = 0; i < n; i++"),
        ("i = 0; i < n; n++", "i = 0; i < n; i++"),
        ("i = -1; i < n; i++", "i = 0; i < n; i++"),
        ("i = 1; i < n; i++", "i = 0; i < n; i++"),
    ] {
        let code = format!(
            "int f(const int *a, int n) {{\n int s = 0;\n for (int {wrong}) // !\n  s += a[i];\n return s;\n}}\n"
        );
        reports(&code, "sum", right);
    }
}

#[test]
fn a_count_or_a_flag_that_is_never_started() {
    let with = |body: &str| {
        format!(
            "int f(const int *a, int n) {{\n int r; // !\n for (int i = 0; i < n; i++)\n  if (a[i] < 0) {body};\n return r;\n}}\n"
        )
    };
    reports(&with("r++"), "count-if", "int r = 0;");
    reports(&with("r = 1"), "any-or-all", "int r = 0;");
}

#[test]
fn a_node_that_is_linked_to_itself() {
    let code = "\
struct cell { int key; struct cell *link; };
void add(struct cell **top, struct cell *c) {
    *top = c; // !
    c->link = *top;
}
";
    says(&reports(code, "list-push", "c->link = *top; // !\n    *top = c;"), "difference", "after the next one");
}

#[test]
fn a_link_that_is_read_after_its_node_is_freed() {
    let with = |body: &str| {
        format!("struct cell {{ struct cell *link; }};\nvoid f(struct cell *c) {{\n while (c) {{\n{body}\n }}\n}}\n")
    };
    says(&reports(&with("free(c);\nc = c->link; // !"), "list-free", "kept = c->link;\nfree(c);"), "happens", "freed");
    reports(&with("free(c); // !\nstruct cell *rest = c->link;\nc = rest;"), "list-free", "c->link; // !\nfree(c);");
}

/// Code of the kind that has no length or name to go by. `@1` to `@5` are to be filled in.
const SHOP: &str = "\
struct order { int price, weight; char *label; };
struct basket { struct order *orders; int filled; };

void basket_print(const struct basket *basket) {
    for (int i = 0; i < basket->filled; i++)
        puts(basket->orders[i].label);
}

void basket_clear(struct basket *basket) {
    for (int i = 0; i < basket->filled; i++)
        free(basket->orders[i].label);
    basket->filled = 0;
}

long basket_weight(const struct basket *basket, int packing) {
    long weight = @1;
    for (int i = @2; i @3 basket->filled; i++)
        weight @4 basket->orders[@5].weight;
    return weight + packing;
}
";

fn shop(slip: Option<(usize, &str)>) -> String {
    let right = ["0", "0", "<", "+=", "i"].into_iter().zip(1..);
    right.fold(SHOP.into(), |code, (right, place)| match slip.filter(|it| it.0 == place) {
        Some((_, wrong)) => {
            let end = code.find(&format!("@{place}")).map(|at| at + code[at..].find('\n').unwrap()).unwrap();
            format!("{} // !{}", &code[..end], &code[end..]).replace(&format!("@{place}"), wrong)
        }
        None => code.replace(&format!("@{place}"), right),
    })
}

#[test]
fn a_token_that_is_at_odds_with_the_code_around_it() {
    assert_eq!(findings(&Sandbox::with("a.c", shop(None))), [] as [Value; 0]);
    for (slip, mended) in
        [((2, "1"), "i = 0"), ((3, "<="), "i < basket"), ((3, ">"), "i < basket"), ((5, "weight"), "[i].weight")]
    {
        let finding = reports(&shop(Some(slip)), "sum", mended);
        says(&finding, "counterexample", "basket->filled = ");
    }
    says(&reports(&shop(Some((3, "<="))), "sum", "i < basket"), "message", "`<=` is at odds with like code");
}

#[test]
fn the_same_token_is_left_alone_where_the_code_around_it_agrees() {
    let from_one = shop(None).replace("int i = 0; i <", "int i = 1; i <=");
    let first_apart = shop(Some((2, "1"))).replace("weight = 0", "weight = 2 * basket->orders[0].weight");
    for code in [from_one, first_apart] {
        assert_eq!(findings(&Sandbox::with("a.c", &code)), [] as [Value; 0], "{code}");
    }
}

#[test]
fn an_operator_that_takes_other_operands_once_it_is_edited() {
    let code = "\
int rises(const int *a, int n, int from) {
    int count = 0;
    for (int i = from; i < n; i++)
        if (a[i - from + 1] > 0) count++;
    return count;
}
int falls(const int *a, int n, int from) {
    int count = 0;
    for (int i = from; i < n; i++)
        if (a[i - from / 1] < 0) count++;
    return count;
}
";
    let found = findings(&Sandbox::with("a.c", code));
    assert_eq!(found.len(), 1, "{found:#?}");
    assert_eq!(edited(code.as_bytes(), &found[0]), code.replace("from / 1", "from + 1").as_bytes());
}

#[test]
fn deliberate_links_and_starts_are_left_alone() {
    let code = "\
struct cell { int key; struct cell *link, *up; };
void ring(struct cell **last, struct cell *c) {
    if (*last == 0) { *last = c; c->link = *last; }
    else { c->link = (*last)->link; (*last)->link = c; }
}
void drop(struct cell *c) { while (c) { struct cell *rest = c->link; free(c); c = rest; } }
int depth(struct cell *c) { int d = 0; for (; c->up != c; c = c->up) d++; return d; }
int common(const int *a, int n) { int m; for (int i = 0; i < n; i++) m = i == 0 ? a[i] : m & a[i]; return m; }
int asked(const int *a, int n) { int c; start(&c); for (int i = 0; i < n; i++) if (a[i] < 0) c++; return c; }
const char *last(const char *s, int c, int n) { c = (char)c; while (n--) if (s[n] == c) return s + n; return 0; }
";
    assert_eq!(findings(&Sandbox::with("a.c", code)), [] as [Value; 0]);
}

#[test]
fn deliberate_variations_are_left_alone() {
    let code = "\
int up_to_order(const int *a, int order) { int s = 0; for (int i = 0; i <= order; i++) s += a[i]; return s; }
int from_one(const int *a, int n) { int s = 0; for (int i = 1; i <= n; i++) s += a[i]; return s; }
int first_apart(const int *a, int n) { int s = 2 * a[0]; for (int i = 1; i < n; i++) s += a[i]; return s; }
int loudest(const int *a, int n) { int m = 0; for (int i = 0; i < n; i++) if (abs(a[i]) > m) m = abs(a[i]); return m; }
unsigned longest(const unsigned *a, int n) { unsigned m = 0; for (int i = 0; i < n; i++) if (a[i] > m) m = a[i]; return m; }
int fixed_mean(const int *a, int n) { int s = 0; for (int i = 0; i < n; i++) s += a[i]; return s / n; }
int least(const int *a, int n) { int m = a[0]; for (int i = 1; i < n; i++) if (a[i] < m) m = a[i]; return m; }
int total(int m[][4], int r) { int s = 0; for (int y = 0; y < r; y++) for (int x = 0; x < 4; x++) s += m[y][x]; return s; }
long wraps(const int *a, unsigned n) { long s = 0; for (unsigned i = n - 1; i < n; i--) s += a[i]; return s; }
float slow(void) { float s = 0; for (float x = 0; x < 9; x += 0.0001f) s += x; return s; }
void history(int *y, const int *x, int n) { for (int i = 0; i < n; i++) y[i] = x[i] + x[i - 1]; }
int longest_at(const unsigned *a, int n) {
    unsigned at = 0, m = 0;
    for (int i = 0; i < n; i++) if (a[i] > m) { at = i; m = a[i]; }
    return at;
}
void in_pieces(int *out, int n) {
    int piece[4096], done = 0;
    while (n > 0) {
        int size = n >= 4096 ? 4096 : n;
        decode(piece, size);
        for (int i = 0; i < size; i++) out[done + i] = 2 * piece[i];
        done += size;
        n -= size;
    }
}
void past(float *to, const short *from) { for (int i = -120; i < 0; i++) to[i] = from[i]; }
int guarded(const int *a, int n) { int s; if (n > 0) s = 0; else return 0; while (n--) s += a[n]; return s; }
";
    assert_eq!(findings(&Sandbox::with("a.c", code)), [] as [Value; 0]);
}

#[test]
fn the_examples_have_no_near_miss() {
    let output = Sandbox::new().run(&["check", in_repository("examples/statistics").to_str().unwrap()]).text();
    assert!(output.starts_with("No near misses in "), "{output}");
}

#[test]
fn a_comment_silences_a_finding() {
    let with = |above: &str, after: &str| {
        let code = PAST_THE_END.replace("    int k = 0;\n", &format!("    int k = 0;{above}\n"));
        findings(&Sandbox::with("a.c", code.replace("++k; }", &format!("++k; }}{after}")))).len()
    };
    assert_eq!(with("", " // plansight: ignore"), 0);
    assert_eq!(with("\n    /* plansight: ignore maximum, sum (it has one more) */", ""), 0);
    assert_eq!(with("", " // plansight: ignore maximum"), 1);
    assert_eq!(with(" // plansight: ignore", ""), 1, "a comment after code is about that code");

    let sandbox = Sandbox::with("a.c", PAST_THE_END.replace("++k; }", "++k; } // plansight: ignore"));
    assert_eq!(sandbox.run(&["check", "a.c"]).text(), "No near misses in 1 function; 1 more silenced by comments.\n");
}

#[test]
fn text_shows_the_source_the_input_and_the_edit() {
    let run = Sandbox::with("a.c", PAST_THE_END).run(&["check", "a.c"]);
    assert_eq!(run.status, 1);
    for part in [
        "warning[sum]: Reads one",
        "--> a.c:4:16",
        "^^ the plan has",
        "= input: ",
        "+     while (len > k)",
        "1 near miss in",
    ] {
        assert!(run.stdout.contains(part), "no {part:?} in {}", run.stdout);
    }
}

#[test]
fn a_file_as_users_save_it_gives_the_same_finding() {
    let clean = &findings(&Sandbox::with("a.c", PAST_THE_END))[0];
    let text = PAST_THE_END.replace("    while", "    /* \u{1} */ while").replace('\n', "\r\n");
    let latin = text.trim_end().bytes().map(|byte| if byte == 1 { 0xe9 } else { byte });
    let saved: Vec<_> = b"\xef\xbb\xbf".iter().copied().chain(latin).collect();
    let sandbox = Sandbox::with("my code/a.c", &saved);
    let finding = &findings(&sandbox)[0];
    ["line", "message", "counterexample"].iter().for_each(|key| assert_eq!(finding[key], clean[key]));
    assert!(sandbox.run(&["check", "."]).stdout.contains("while (len > k)"));
    assert_eq!(findings(sandbox.write("my code/a.c", edited(&saved, finding))), [] as [Value; 0]);
}

#[test]
fn findings_are_the_same_on_any_thread_count() {
    let (sandbox, library) = (Sandbox::new(), in_repository("plan-library/reduce"));
    let [one, two] = ["1", "2"].map(|threads| sandbox.run(&["check", library.to_str().unwrap(), "--threads", threads]));
    assert_eq!((one.status, &one.stdout), (1, &two.stdout));
}

#[test]
fn recognize_marks_near_misses_on_request() {
    let sandbox = Sandbox::with("a.c", PAST_THE_END);
    let report = sandbox.run(&["recognize", "a.c", "--check", "--format", "json"]).json();
    assert_eq!(report["functions"][0]["plans"][0]["near_miss"], true);
    assert!(sandbox.run(&["recognize", "a.c", "--check"]).text().contains("near miss of sum at line 4"));
}

#[test]
fn lint_wants_each_bug_reported_with_its_comment() {
    let plan = std::fs::read_to_string(in_repository("plan-library/reduce/sum.plan.c")).unwrap();
    let hidden = "\n/* Takes away. */\nint bug_subtracts(const int *items, int count) {\n int total = 9;\n \
                  for (int i = 0; i < count; i++) total -= items[i];\n return total;\n}\n";
    let run =
        Sandbox::with("plans/reduce/sum.plan.c", plan + hidden).run(&["plans", "lint", "sum", "--library", "plans"]);
    assert_eq!(run.stdout.matches("is not reported by `check`").count(), 1, "{run:#?}");
    assert!(run.status == 1 && run.stdout.contains("`bug_subtracts`"), "{run:#?}");
}

#[test]
fn a_missing_file_fails_the_command() {
    Sandbox::new().run(&["check", "absent.c"]).fails_with("absent.c");
}

#[test]
fn a_plan_that_is_carried_out_on_each_row_is_left_alone() {
    let code = "void mirror(int *image, int width, int used, int height) {\n for (int row = 0; row < height; row++) {\n  \
                int *left = image + row * width, *right = left + used - 1;\n  while (left < right) {\n   \
                int kept = *left; *left = *right; *right = kept;\n   left++; right--;\n  }\n }\n}\n";
    assert_eq!(findings(&Sandbox::with("a.c", code)), [] as [Value; 0]);
}

#[test]
fn idioms_that_look_like_slips_are_left_alone() {
    for code in [
        "void lay_out(char **rows, int n) {\n for (int i = 0; i < n; i++) {\n  char *cells = (char *)&rows[n];\n\
         rows[i] = &cells[i * 8];\n }\n}",
        "static char is_break[256];\nvoid set_up(void) { for (int c = 1; c < 256; c++) is_break[c] = !isalpha(c); }",
        "int show_row(void *context, int n, char **values, char **titles) {\n\
         for (int i = 0; i < n; i++) printf(\"%s|\", values[i] ? values[i] : \"-\");\n return 0;\n}",
        "void same(const int *in, int *out, int n) { for (int i = 0; i < n; i++) out[i] = in[i] / 1; }\n\
         void narrow(const int *in, short *out, int n) { for (int i = 0; i < n; i++) out[i] = in[i] / 1; }",
    ] {
        assert_eq!(findings(&Sandbox::with("a.c", code)), [] as [Value; 0], "{code}");
    }
}

#[test]
fn idioms_that_small_inputs_make_look_wrong_are_left_alone() {
    for code in [
        "int digits(unsigned long *v) { unsigned long t = *v; int n = 0; while (t) { ++n; t >>= 30; } return n; }",
        "int skip(struct in *z, const unsigned char *s, int min, int max, int repeat) {\n do { int ch;\
         if (z->c <= z->lb) return -1; ch = z->p[z->c - 1];\n\
         if (!(ch > max || (ch -= min) < 0 || (s[ch >> 3] & (1 << (ch & 7))) == 0)) return 1;\
         z->c--; } while (repeat); return 0; }",
        "double level(const int *v, int len, int width) { double sum = 0; for (int i = 0; i < len; i += width) sum += v[i];\n\
         return sum / (double)(len / width); }",
        "void show(const char *bytes, int len) { for (int i = 0; i < 8 * len; i++) printf(\"%02x\", bytes[i]); }",
        "void scale(float *v, const int *edge, int bands, float by) { for (int i = 0; i < bands; i++)\n\
         for (int j = edge[i + 0]; j < edge[i + 1]; j++) v[j] *= by; }\nint first(const int *edge, int i) { return edge[i + 0]; }",
    ] {
        assert_eq!(findings(&Sandbox::with("a.c", code)), [] as [Value; 0], "{code}");
    }
}
