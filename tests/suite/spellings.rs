//! The spellings that a plan takes in real code, each of which must come out as that plan with the right roles.

use serde_json::Value;

use crate::support::Sandbox;

/// The plans of the last function, without the trivial ones, as `plan role=code ...`.
fn plans_in(sandbox: &Sandbox) -> Vec<String> {
    let answer = sandbox.run(&["recognize", ".", "--format", "json"]).json();
    let function = answer["functions"].as_array().unwrap().last().unwrap();
    let describe = |found: &Value| {
        let roles = found["roles"]
            .as_object()
            .unwrap()
            .iter()
            .map(|(role, code)| format!(" {role}={}", code.as_str().unwrap()));
        found["plan"].as_str().unwrap().to_owned() + &roles.collect::<String>()
    };
    function["plans"].as_array().unwrap().iter().filter(|it| it["trivial"] != true).map(describe).collect()
}

/// Each wanted plan, with the roles that it lists, is among those found.
#[track_caller]
fn check(code: &str, wanted: &[&str]) {
    assert_found(&plans_in(&Sandbox::with("a.c", code)), wanted);
}

#[track_caller]
fn assert_found(found: &[String], wanted: &[&str]) {
    for plan in wanted {
        let fits = |it: &String| {
            it.split(' ').next() == plan.split(' ').next()
                && plan.split(' ').all(|word| it.split(' ').any(|it| it == word))
        };
        assert!(found.iter().any(fits), "wanted {plan}, found {found:#?}");
    }
}

#[test]
fn work_in_the_loop_header() {
    check("void f(char *d, const char *s) { while (*d++ = *s++); }", &["copy-array target=d source=s"]);
    check("int f(const char *s) { const char *p = s; while (*p++); return p - s - 1; }", &["string-length"]);
    check("int f(int *a, int n) { int t = 0; for (; n--; t += *a++); return t; }", &["sum items=a total=t"]);
}

#[test]
fn pointer_walks_and_countdowns() {
    check("void f(int *p, int *end, int x) { while (end != p) *--end = x; }", &["fill-array filler=x"]);
    check(
        "int f(int *a, int n) { int m = a[--n]; while (n--) if (m < a[n]) m = a[n]; return m; }",
        &["maximum items=a best=m"],
    );
}

#[test]
fn recursion() {
    check("int f(int *a, int n) { return n ? *a + f(a + 1, n - 1) : 0; }", &["sum items=a"]);
    check("int f(int a, int b) { return b == 0 ? a : f(b, a % b); }", &["gcd"]);
    check("int f(int n) { return n ? n % 2 + 10 * f(n / 2) : 0; }", &["digit-loop number=n base=2"]);
    check(
        "int f(int *a, int n) { if (n == 1) return *a; int m = f(a, n - 1); return m < a[n - 1] ? m : a[n - 1]; }",
        &["minimum"],
    );
}

#[test]
fn exits_by_flag_break_goto_and_sentinel() {
    for body in [
        "int i, hit = 0; for (i = 0; i < n && !hit; i++) hit = a[i] == x; return hit;",
        "int i = 0; for (;;) { if (i >= n) return -1; if (x == a[i]) break; ++i; } return i;",
        "int i = 0; next: if (i == n) goto out; if (a[i] != x) { i++; goto next; } out: return i;",
        "int i = 0; a[n] = x; while (a[i] != x) i++; return i < n;",
    ] {
        check(&format!("int f(int *a, int n, int x) {{ {body} }}"), &["linear-search items=a wanted=x"]);
    }
}

#[test]
fn a_value_that_is_worked_out_before_the_loop_and_again_at_its_end() {
    check("int f(int a, int b) { int r = a % b; while (r) { a = b; b = r; r = a % b; } return b; }", &["gcd"]);
    check(
        "int f(void) { int n = 0, c = getchar(); while (c != EOF) { if (c == 'x') n++; c = getchar(); } return n; }",
        &["count-if matches=n wanted='x'"],
    );
}

const SORT: &str = "void order(int *v, int n) {
    for (int pass = 1; pass < n; pass++)
        for (int i = 0; i < n - pass; i++)
            if (above(v[i], v[i + 1])) EXCHANGE(v[i], v[i + 1]);
}";

#[test]
fn a_macro_from_a_header_and_a_helper_from_another_file() {
    let sandbox = Sandbox::with("z.c", format!("#include \"tools.h\"\n{SORT}"));
    sandbox.write(
        "tools.h",
        "int above(int, int);\n#define EXCHANGE(x, y) do { int t_ = (x); (x) = (y); (y) = t_; } while (0)",
    );
    sandbox.write("above.c", "int above(int p, int q) { return p > q; }");
    assert_found(&plans_in(&sandbox), &["bubble-sort items=v"]);
}

#[test]
fn a_plan_is_built_on_a_helper_but_calling_one_is_not_that_plan() {
    let total = "static double total(const double *v, int n) { double t = 0; while (n--) t += v[n]; return t; }\n";
    check(&format!("{total}double f(double *x, int k) {{ return total(x, k) / k; }}"), &["mean items=x count=k"]);
    assert_eq!(
        plans_in(&Sandbox::with("a.c", format!("{total}double f(double *x) {{ return total(x, 9); }}"))),
        [""; 0]
    );
}

#[test]
fn respelled_arithmetic() {
    for middle in ["(lo + hi) >> 1", "lo + (hi - lo) / 2", "lo + ((hi - lo) >> 1)"] {
        let body = format!("int m = {middle}; if (a[m] < x) lo = m + 1; else hi = m;");
        check(
            &format!("int f(int *a, int lo, int hi, int x) {{ while (lo < hi) {{ {body} }} return lo; }}"),
            &["binary-search items=a key=x"],
        );
    }
    check(
        "unsigned f(char *s) { unsigned h = 0; while (*s) h = (h << 5) - h + *s++; return h; }",
        &["string-hash factor=31"],
    );
}

#[test]
fn plans_that_are_fused_in_one_loop() {
    let code = "void f(int *a, int n, int *out) {
        int lo = a[0], hi = a[0], all = 0, odd = 0;
        for (int i = 0; i < n; i++) {
            int x = a[i];
            all += x;
            if (x & 1) odd++;
            if (x > hi) hi = x; else if (x < lo) lo = x;
        }
        out[0] = lo; out[1] = hi; out[2] = all; out[3] = odd;
    }";
    check(code, &["sum total=all", "count-if matches=odd", "maximum best=hi", "minimum best=lo"]);
}

#[test]
fn a_sequence_that_is_input_a_field_a_list_or_a_flattened_matrix() {
    check(
        "int f(int n) { int x, t = 0; while (n--) { scanf(\"%d\", &x); t += x; } return t; }",
        &["sum items=the total=t"],
    );
    check(
        "struct v { int *at, size, all; }; void f(struct v *v) { for (int i = 0; i < v->size; i++) v->all += v->at[i]; }",
        &["sum items=v->at total=v->all count=v->size"],
    );
    check(
        "struct n { int w; struct n *to; }; int f(struct n *p) { int t = 0; for (; p; p = p->to) t += p->w; return t; }",
        &["sum items=p->w"],
    );
    check(
        "void f(int *t, int *s, int h, int w) { for (int y = 0; y < h; y++) for (int x = 0; x < w; x++) t[x * h + y] = *(s + y * w + x); }",
        &["matrix-transpose flat_source=s flat_target=t"],
    );
}

#[test]
fn a_list_that_is_walked_by_a_pointer_to_a_pointer() {
    let node = "struct n { int key; struct n *to; };\n";
    check(
        &format!("{node}void f(struct n **p, struct n *x) {{ while (*p) p = &(*p)->to; *p = x; }}"),
        &["list-append"],
    );
    check(
        &format!("{node}struct n **f(struct n **p, int k) {{ while (*p && (*p)->key != k) p = &(*p)->to; return p; }}"),
        &["list-search"],
    );
}

#[test]
fn a_loop_macro_from_a_header_that_is_not_there() {
    let code = "#include <sys/queue.h>
        struct job *f(int id) { struct job *job; TAILQ_FOREACH(job, &jobs, link) { if (job->id == id) return job; } return 0; }";
    check(code, &["linear-search items=job->id wanted=id"]);
}

#[test]
fn logging_and_giving_up_are_no_part_of_a_plan() {
    check(
        "int f(int *a, int n, int x) { while (n--) { log_debug(\"at %d\", n); if (a[n] == x) break; } return n; }",
        &["linear-search"],
    );
    check(
        "void f(int pid) { while (waitpid(pid, 0, 0) == -1) if (errno != EINTR) fatal(\"wait\"); }",
        &["retry-interrupted"],
    );
}

#[test]
fn an_index_that_is_kept_instead_of_a_value() {
    check(
        "int f(double *a, int lo, int hi) { int at = lo; for (int j = lo + 1; j <= hi; j++) if (a[at] >= a[j]) at = j; return at; }",
        &["minimum best=at values=a"],
    );
}

#[test]
fn code_behind_a_flag_that_a_call_may_have_set() {
    let code = "int f(int *a, int n) {
        int wanted = 0, t = 0;
        struct option table[] = { { .flag = &wanted } };
        parse(table);
        if (wanted) for (int i = 0; i < n; i++) t += a[i];
        return t;
    }";
    check(code, &["sum items=a"]);
}

#[test]
fn every_kind_of_line_end() {
    let code = "#define ADD(t, x) \\\n t += x\nint f(int *a, int n) { // all of it\n int t = 0;\n while (n--) ADD(t, a[n]);\n return t;\n}";
    let outline = |end| Sandbox::with("a.c", code.replace('\n', end)).run(&["recognize", "a.c"]).text();
    assert!(outline("\n").contains("4-5  Adds up `a` into `t`."), "{}", outline("\n"));
    assert_eq!([outline("\r\n"), outline("\r")], [outline("\n"), outline("\n")]);
}

#[test]
fn look_alikes_are_not_the_plan() {
    for (code, plan) in [
        ("int f(int *a, int *b, int n) { int k = 0; while (n--) if (a[n]) b[k++] = n; return k; }", "count-if"),
        ("void f(int *a, int n) { for (int i = 1; i < n; i++) a[i - 1] = a[i]; }", "copy-array"),
        (
            "double f(double *c, int n, double x) { double y = 0; while (n--) y = y * x + *c++; return y; }",
            "string-hash",
        ),
        ("extern int depth; void f(void) { int kept = depth; depth = 7; g(); depth = kept; }", "swap"),
    ] {
        let found = plans_in(&Sandbox::with("a.c", code));
        assert!(found.iter().all(|it| it.split(' ').next() != Some(plan)), "{code}: {found:?}");
    }
}

#[test]
fn a_function_of_thousands_of_loops_or_cases_is_read_to_the_end() {
    let loops: String =
        (0..2000).map(|n| format!("int s{n} = 0; for (int i = 0; i < n; i++) s{n} += a[i]; g(s{n});\n")).collect();
    assert_eq!(plans_in(&Sandbox::with("a.c", format!("void f(int *a, int n) {{ {loops} }}"))).len(), 2000);
    let cases: String = (0..2000).map(|n| format!("case {n}: v{n} += v{}; break;\n", n + 1)).collect();
    check(
        &format!("void f(int *a, int n) {{ while (g()) switch (g()) {{ {cases} }} while (n--) a[n] = 1; }}"),
        &["fill-array"],
    );
}

#[test]
fn a_test_of_several_fields_is_about_the_record() {
    let code = "struct host { int port; char *name; };
        int find(struct host *hosts, int n, int port) {
            for (int i = 0; i < n; i++) if (hosts[i].port > port && hosts[i].name) return i;
            return -1;
        }";
    check(code, &["linear-search items=hosts"]);
}

#[test]
fn a_macro_is_reported_for_what_it_does_to_its_arguments_only() {
    let swap = "#define SWAP(a, b) do { int t = a; a = b; b = t; } while (0)\n";
    check(&format!("{swap}int f(int x, int y) {{ SWAP(x, y); return x - y; }}"), &["swap"]);

    let both = "#define LOCK_BOTH(a, b) do { void *p = a, *q = b; if (p > q) { void *t = p; p = q; q = t; } \\
        lock(p); lock(q); } while (0)
        void f(void *one, void *other) { LOCK_BOTH(one, other); }";
    assert_eq!(plans_in(&Sandbox::with("a.c", both)), [] as [String; 0]);
}

fn sentences(code: &str) -> Vec<String> {
    let answer = Sandbox::with("a.c", code).run(&["recognize", ".", "--format", "json"]).json();
    let plans = answer["functions"].as_array().unwrap().last().unwrap()["plans"].as_array().unwrap();
    plans.iter().filter(|it| it["trivial"] != true).map(|it| it["sentence"].as_str().unwrap().into()).collect()
}

#[test]
fn a_sequence_goes_by_its_own_name_and_not_by_its_cursor() {
    check(
        "int f(char *line) { for (char *p = line; *p; p++) if (*p > 'z') return 1; return 0; }",
        &["any-or-all items=line"],
    );
    let queue = "#define FOREACH(it, head, field) for (it = (head)->first; it; it = it->field.next)
        int f(struct pool *pool) { struct job *j; int n = 0; FOREACH(j, &pool->jobs, link) n++; return n; }";
    check(queue, &["list-length head=&pool->jobs"]);
}

#[test]
fn the_same_work_on_several_fields_is_told_once() {
    let code = "void f(struct user *users, int n) {
        for (int i = 0; i < n; i++) { free(users[i].name); free(users[i].home); }
    }";
    assert_eq!(sentences(code), ["Releases each `users[i].name, users[i].home`."]);
}

#[test]
fn a_callee_goes_by_the_name_that_is_written() {
    let code = "#define EXPECT(x) report_and_check(__LINE__, x)
        void f(int *a, int n) { for (int i = 0; i < n; i++) EXPECT(a[i]); }";
    assert_eq!(sentences(code), ["Checks each of `a`, with `EXPECT`."]);
}

#[test]
fn a_step_towards_a_larger_value_is_not_reported() {
    let code = "unsigned f(unsigned char *b) {
        unsigned word = b[0];
        word |= b[1] << 8;
        word |= b[2] << 16;
        word |= b[3] << 24;
        return word;
    }";
    assert_eq!(sentences(code), ["Reads a 32-bit little-endian number from `b`."]);
}

#[test]
fn a_search_that_stops_at_several_constants_is_after_none_of_them() {
    let code = "char *f(char *s) { while (*s != ',' && *s != ';') s++; return s; }";
    assert_eq!(sentences(code), ["Looks through `s` for the first that passes a test."]);
}

#[test]
fn what_is_taken_from_a_total_is_not_added_to_it() {
    let code = "int f(int *a, int n, int left) { for (int i = 0; i < n; i++) left -= a[i] / 2; return left; }";
    assert_eq!(sentences(code), ["Takes from `left` a term worked out from each of `a`."]);
}

#[test]
fn a_ladder_of_labels_has_its_jumps_and_all_its_rungs() {
    let code = "int f(struct job *job) {
        int file = open(job->path, 0);
        if (file < 0) return -1;
        char *text = malloc(64);
        if (!text) goto no_text;
        if (lock(job)) goto no_lock;
        job->state = 1;
        if (run(job, file, text)) goto failed;
        return 0;
    failed:
        unlock(job);
    no_lock:
        free(text);
    no_text:
        close(file);
        return -1;
    }";
    let answer = Sandbox::with("a.c", code).run(&["recognize", ".", "--format", "json"]).json();
    let plans = answer["functions"][0]["plans"].as_array().unwrap();
    let ladders: Vec<_> = plans.iter().filter(|it| it["plan"] == "cleanup-ladder").map(|it| &it["lines"]).collect();
    assert_eq!(ladders, [&serde_json::json!([4, 5, 6, 8, 10, 11, 12, 13, 14, 15])]);
}
