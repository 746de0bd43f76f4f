//! Matching by behaviour: the bindings and conventions that it sees through, and the look-alikes that it rejects.

use std::fs;

use plansight_interpreter::oracle::{Oracle, Outcome, Stage};
use plansight_interpreter::run::Fault;
use plansight_interpreter::subject::{Region, Surroundings};
use plansight_model::normal::{Function, StmtKind};
use plansight_model::plan::Header;
use plansight_model::shape::{Condition, Formula, Shape};
use plansight_model::source::SourceFile;

use crate::interpreter::functions;
use crate::support::{Sandbox, in_repository};

const PRELUDE: &str = "struct node { int key; struct node *next, *left, *right; };
    struct vector { int *items; int size; };
    static void swap(int *a, int *b) { int t = *a; *a = *b; *b = t; }\n";

/// The header and the forms of a built-in plan.
fn plan(path: &str) -> (Header, Vec<Function>) {
    let text = fs::read_to_string(in_repository(&format!("plan-library/{path}.plan.c"))).unwrap();
    let header = text.split_once("---*/").unwrap().0.trim_start_matches("/*---");
    let is_form = |function: &Function| function.name == "plan" || function.name.starts_with("variant_");
    (toml::from_str(header).unwrap(), functions(&text).into_iter().filter(is_form).collect())
}

/// The roles under which the last function of some code behaves as a plan, with no help from its structure.
fn roles(path: &str, code: &str) -> Option<String> {
    let ((header, forms), code) = (plan(path), format!("{PRELUDE}{code}"));
    let function = functions(&code).pop().unwrap();
    let loops =
        function.statements.indices().filter(|&id| matches!(function.statements[id].kind, StmtKind::Loop { .. }));
    let regions = loops.flat_map(|id| [Region::wide(&function, id), Region::tight(&function, id)]);
    let subjects = regions.chain([Region::whole(&function)]).filter_map(|it| Surroundings::new(&function).subject(it));
    let oracles: Vec<_> = forms.iter().filter_map(|form| Oracle::new(&header, form)).collect();
    subjects.into_iter().find_map(|subject| {
        oracles.iter().find_map(|oracle| {
            let found = oracle.search(&subject, &mut Stage::default())?;
            let roles = oracle.roles(&subject, &found, &SourceFile::new("test.c", code.as_str()));
            Some(roles.iter().map(|(role, code)| format!("{role} = {code}")).collect::<Vec<_>>().join(", "))
        })
    })
}

#[track_caller]
fn binds(path: &str, code: &str, expected: &str) {
    assert_eq!(roles(path, code).as_deref(), Some(expected), "{code}");
}

#[track_caller]
fn is(path: &str, code: &str) {
    assert!(roles(path, code).is_some(), "not {path}: {code}");
}

#[track_caller]
fn is_not(path: &str, code: &str) {
    assert_eq!(roles(path, code), None, "{code}");
}

#[test]
fn a_bound_may_take_any_form() {
    let reverses = |code, roles| binds("array/reverse-array", code, roles);
    reverses("void f(int *a, int n) { for (int i = 0; i < --n; i++) swap(a + i, a + n); }", "items = a, count = n");
    reverses(
        "void f(int *a, int lo, int hi) { while (lo < hi) swap(&a[lo++], &a[hi--]); }",
        "items = a, count = hi - lo + 1",
    );
    reverses("void f(int *p, int *end) { while (p < --end) swap(p++, end); }", "items = p");
    reverses(
        "int g[100]; void f(void) { for (int i = 0; i < 50; i++) swap(g + i, g + 99 - i); }",
        "items = g, count = 99 + 1",
    );
    reverses(
        "void f(struct vector *v) { for (int i = v->size / 2; i--;) swap(v->items + i, v->items + v->size - 1 - i); }",
        "items = v->items, count = v->size",
    );
    reverses(
        "void f(char *s) { for (int i = 0, j = strlen(s) - 1; i < j; i++, j--) { char c = s[i]; s[i] = s[j]; s[j] = c; } }",
        "items = s",
    );
}

#[test]
fn an_answer_may_take_any_form() {
    for rest in [
        "int d = 2; while (d < n && n % d) d++; return d == n ? 'y' : 'n';",
        "for (int d = 2; d < n; d++) if (n % d == 0) goto no; puts(\"prime\"); return 0; no: puts(\"not\"); return 0;",
        "for (int d = n / 2; d > 1; d--) if (n % d == 0) *composite = 1; return 0;",
        "int k = 0; for (int d = 1; d <= n; d++) k += !(n % d); if (k == 2) *composite += n; return 0;",
    ] {
        binds("number/primality-test", &format!("int f(int n, int *composite) {{ {rest} }}"), "number = n");
    }
    is_not(
        "number/primality-test",
        "int f(int n) { int k = 0; for (int d = 1; d <= n; d++) k += !(n % d); return k; }",
    );
    is_not(
        "number/primality-test",
        "void f(int n) { for (int d = 1; d <= n; d++) if (n % d == 0) printf(\"%d\", d); }",
    );
}

#[test]
fn sorts_are_told_apart_by_their_traces() {
    let sorts = [
        ("bubble", "for (int i = n; --i;) for (int j = 0; j < i; j++) if (a[j] < a[j + 1]) swap(a + j, a + j + 1);"),
        ("insertion", "for (int i = 1; i < n; i++) for (int j = i; j && a[j] < a[j - 1]; j--) swap(a + j, a + j - 1);"),
        (
            "selection",
            "while (n > 1) { int m = --n; for (int j = n; j--;) if (a[j] > a[m]) m = j; swap(a + m, a + n); }",
        ),
    ];
    for (name, body) in sorts {
        let code = format!("void f(int *a, int n) {{ {body} }}");
        for (other, _) in sorts {
            assert_eq!(roles(&format!("sort/{other}-sort"), &code).is_some(), name == other, "{name} as {other}");
        }
        is_not("sort/partition", &code);
    }
}

#[test]
fn elements_may_be_records_strings_nodes_or_opaque() {
    let sorts = |parameters: &str, test: &str, exchange: &str| {
        let loops = "for (int i = 1; i < n; i++) for (int j = 0; j < n - i; j++)";
        is("sort/bubble-sort", &format!("void f({parameters}, int n) {{ {loops} if ({test}) {{ {exchange} }} }}"));
    };
    sorts("row_t *a", "a[j].score < a[j + 1].score", "row_t t = a[j]; a[j] = a[j + 1]; a[j + 1] = t;");
    sorts(
        "void **a, int (*less)(void *, void *)",
        "less(a[j + 1], a[j])",
        "void *t = a[j]; a[j] = a[j + 1]; a[j + 1] = t;",
    );
    sorts(
        "char a[][9]",
        "strcmp(a[j], a[j + 1]) > 0",
        "char t[9]; strcpy(t, a[j]); strcpy(a[j], a[j + 1]); strcpy(a[j + 1], t);",
    );
    sorts("int *a, int *b", "a[j] > a[j + 1]", "swap(a + j, a + j + 1); swap(b + j, b + j + 1); moves++; show(a, n);");
    is(
        "sort/bubble-sort",
        "void f(struct node *list) { for (struct node *i = list; i; i = i->next)
            for (struct node *j = list; j->next; j = j->next) if (j->key > j->next->key) swap(&j->key, &j->next->key); }",
    );
}

#[test]
fn the_same_answers_at_another_cost_are_another_plan() {
    is_not(
        "search/binary-search",
        "int f(int *a, int n, int x) { int i = 0; while (i < n / 1 && a[i] < x) i++; return i; }",
    );
    is_not("search/binary-search", "int f(int n) { int x = n; while (x * x > n) x = (x + n / x) / 2; return x; }");
    is_not(
        "number/fast-power",
        "long f(long x, int n) { long y = 1; for (int i = 0; i < n / 1; i++) y *= x; return y; }",
    );
}

#[test]
fn other_inputs_cannot_be_wished_away() {
    let sum = |term: &str| {
        format!("int f(int *a, int *b, int k, int n) {{ int s = 0; while (n--) s -= -({term}); return s; }}")
    };
    is("reduce/sum", &sum("a[n]"));
    ["a[n] * k", "a[n] ^ k", "a[n] * b[n]"].into_iter().for_each(|term| is_not("reduce/sum", &sum(term)));
    // No generated string has a slash in it, so this test is never seen to matter.
    is("text/string-length", "int f(char *s) { char *p = s; while (*p) p++; return p - s; }");
    is_not("text/string-length", "int f(char *s) { char *p = s; while (*p && *p != '/') p++; return p - s; }");
}

#[test]
fn a_sequence_may_be_a_list_or_input() {
    let list = "int f(struct node *p) { int s = 0; for (; p; p = p->next) s += p->key; return s; }";
    binds("reduce/sum", list, "items = p, total = s");
    let input = "void f(void) { int x, s = 0; while (scanf(\"%d\", &x) == 1) s += x; report(s); }";
    binds("reduce/sum", input, "items = stdin, total = s");
}

#[test]
fn a_counterexample_is_the_smallest_input_that_shows_a_fault() {
    let (header, forms) = plan("array/reverse-array");
    let oracle = Oracle::new(&header, &forms[0]).unwrap();
    let version = |start: &str, test: &str| {
        let exchange = "int t = a[i]; a[i] = a[j]; a[j] = t;";
        functions(&format!(
            "void f(int *a, int n) {{ for (int i = 0, j = {start}; {test}; i++, j--) {{ {exchange} }} }}"
        ))
    };
    let right = &version("n - 1", "i < j")[0];
    let matched = Surroundings::new(right).subject(Region::whole(right)).unwrap();
    let found = oracle.search(&matched, &mut Stage::default()).unwrap();
    let refute = |function: &Function| {
        let subject = Surroundings::new(function).subject(Region::whole(function)).unwrap();
        oracle.counterexample(&subject, &matched, &found, &mut Stage::default())
    };

    assert_eq!(refute(right), None);
    let overrun = refute(&version("n", "i < j")[0]).unwrap();
    assert!(overrun.input.ends_with("count = 1"), "{overrun:?}");
    assert!(matches!(overrun.outcome, Outcome::Halted(halt) if halt.fault == Fault::OutOfBounds));
    let short = refute(&version("n - 1", "i + 1 < j")[0]).unwrap();
    assert!(short.input.ends_with("count = 2") && matches!(short.outcome, Outcome::Wrong { .. }), "{short:?}");
}

#[test]
fn recognize_credits_the_function_that_does_the_work() {
    let code = "static unsigned meet(unsigned x, unsigned y) { while ((x %= y) && (y %= x)) {} return x + y; }
        unsigned caller(unsigned a, unsigned b) { return meet(a, b); }";
    let sandbox = Sandbox::with("a.c", code);
    let report = sandbox.run(&["recognize", "a.c", "--format", "json"]).json();
    let has_gcd = |n: usize| report["functions"][n]["plans"].as_array().unwrap().iter().any(|it| it["plan"] == "gcd");
    assert_eq!([has_gcd(0), has_gcd(1)], [true, false]);
    assert!(sandbox.run(&["recognize", "a.c", "--explain"]).text().contains("generated inputs"));
}

#[test]
fn headers_are_understood_or_refused() {
    let value = |text| Formula::parse(text).unwrap().value(&|role| (role == "n").then_some(9));
    assert_eq!(
        ["n - 2 - 3", "1 + n / 2 * 3", "n % 2 == 1", "n >= -1", "m"].map(value),
        [Some(4), Some(13), Some(1), Some(1), None]
    );
    assert!(Shape("matrix[rows][n + 1]".into()).layout().is_ok());
    assert!(Shape("array".into()).layout().unwrap_err().contains("array[n]"));
    assert!(Condition::parse("within(items, 0)").unwrap_err().contains("is not a condition"));
}
