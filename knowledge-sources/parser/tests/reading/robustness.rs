//! Files as they are really saved, very large ones, and ones that are not C.

use plansight_model::syntax::{ExprKind, Function, MAX_DEPTH, StmtKind};
use plansight_parser::Project;

use crate::common::*;

const SAMPLE: &str = r#"#define MAX(a, b) ((a) > (b) ? \
    (a) : (b))
#define NAME(x, ...) x##_t __VA_OPT__(#x)
typedef struct node { struct node *next; int key : 4; union { char c[2]; }; } node;
enum colour { RED = 1 << 2, GREEN };
static const int sizes[] = {1, 2};
old(a, b) char *a; { return a[b]; }
/* A comment. */
int walk(node *n, NAME(size) count, ...) {
    node first = {.key = GREEN, {"a"}}, all[] = {0, 1, [2] = {0}}; // Another.
    for (int i = 0; i < sizeof sizes; i++) {
#if defined(A) && B > 1
        if (n) {
#else
        while (count--) {
#endif
            switch (MAX(i, 'x')) { case 1 ... 2: break; default: goto out; }
        }
    }
    do n = ({ (node *)old("s" "t", 1.5e3); }); while (_Generic(n, int: 0, default: n->next));
out:
    each(n) { va_arg(ap, long); }
    return (typeof(n->key))-1 ?: (int[]){1}[0];
}
"#;

/// Every function in both readings.
fn read_all(text: impl AsRef<[u8]>) -> Vec<Function> {
    let file = file(text);
    let project = Project::isolated(file.clone());
    let parsed = project.definitions(0).into_iter().filter_map(|definition| project.parse(&definition).ok());
    parsed.map(|parsed| (*parsed.function).clone()).chain(project.unit(&file).functions).collect()
}

#[test]
fn how_a_file_is_saved_changes_nothing() {
    let bodies = |text: &[u8]| read_all(text).iter().map(body).collect::<Vec<_>>();
    let clean = bodies(SAMPLE.as_bytes());
    assert!(clean.len() == 4 && read_all(SAMPLE).iter().all(|function| function.skipped.is_empty()));
    let (before, after) = SAMPLE.split_once("comment").unwrap();
    for saved in [
        SAMPLE.replace('\n', "\r\n").into_bytes(),
        format!("\u{feff}{}", SAMPLE.trim_end()).into_bytes(),
        [before.as_bytes(), b"caf\xe9 \xd6\xd0\xce\xc4", after.as_bytes()].concat(),
        SAMPLE.replace("while", "wh\\\nile").replace("->", "-\\\r\n>").replace("Another", "A\\\nb").into_bytes(),
    ] {
        assert_eq!(bodies(&saved), clean);
    }
    assert_eq!(body(&read_all(b"char *f() { return \"\xe9\"; }")[0]), r#"return "\xe9";"#);
}

#[test]
fn damaged_text_gives_sound_trees() {
    let mut random = Random(7);
    let mut functions = 0;
    for _ in 0..3000 {
        let mut text = SAMPLE.as_bytes().to_vec();
        for _ in 0..1 + random.below(6) {
            let (at, from) = (random.below(text.len()), random.below(SAMPLE.len() - 12));
            let cut = at..text.len().min(at + random.below(12));
            let filling = match random.below(4) {
                0 => vec![random.below(256) as u8],
                1 => vec![random.pick(b"(){}[];,:#\\\"'*=\n")],
                2 => Vec::new(),
                _ => SAMPLE.as_bytes()[from..from + random.below(12)].to_vec(),
            };
            text.splice(cut, filling);
        }
        for function in read_all(&text) {
            let statements = function.statements.iter().flat_map(|statement| [statement.span, statement.header]);
            let mut spans = statements.chain(function.expressions.iter().map(|expression| expression.span));
            assert!(
                spans.all(|span| span.start <= span.end && function.span.contains(span)),
                "{}",
                text.escape_ascii()
            );
            assert!(matches!(function.statements[function.body].kind, StmtKind::Block(_)));
            functions += 1;
        }
    }
    assert!(functions > 8000, "only {functions} functions survived");
}

#[test]
fn long_chains_are_cut_at_the_greatest_depth() {
    with_stack(|| {
        let sum = expanded(&format!("int f(int a) {{ return a{}; }}", " + a".repeat(20_000)));
        let additions = sum.expressions.iter().filter(|found| matches!(found.kind, ExprKind::Binary(..))).count();
        assert!((MAX_DEPTH - 20..MAX_DEPTH).contains(&additions) && !sum.skipped.is_empty());
        let chain =
            |length| expanded(&format!("int f(int a) {{ {} a++; return a; }}", "if (a) a--; else ".repeat(length)));
        assert_eq!(chain(3000).skipped, []);
        let long = chain(20_000);
        let conditionals = long.statements.iter().filter(|found| matches!(found.kind, StmtKind::If { .. })).count();
        assert!(conditionals < MAX_DEPTH && body(&long).ends_with("return a;"));
        assert_eq!(
            expanded(&format!("void f(int a) {{ switch (a) {{ {} ; }} }}", "case 1: ".repeat(20_000))).skipped,
            []
        );
    });
}

#[test]
fn deep_nesting_spares_the_next_function() {
    with_stack(|| {
        for (open, close) in [
            ("(", ")"),
            ("{", "}"),
            ("g(", ")"),
            ("M(", ")"),
            ("({", ";})"),
            ("-", ""),
            ("*", ""),
            ("while (1) ", ""),
            ("a[", "]"),
            ("struct {", "} m;"),
            ("typeof(", ")"),
            ("1 ? 1 : ", ""),
            ("\n#if 1\n", "\n#endif\n"),
        ] {
            let nested = format!("{}a{}", open.repeat(10_000), close.repeat(10_000));
            let text = format!(
                "#define M(x) x\nint {nested};\nint f() {{ {nested}; int v[{nested}] = {nested}; }}\nint last() {{ return 1; }}"
            );
            assert_eq!(body(read_all(text).last().unwrap()), "return 1;", "{open}");
        }
    });
}

#[test]
fn types_that_only_seem_to_rest_on_themselves_are_known() {
    check("typedef int (callback)(int); void f() { callback *c; }", "c: *()i32;");
    check(
        "typedef struct b B; typedef struct a { B *b; } A; typedef struct b { A a; } B; void f(B *p) { typeof(p->a.b) q; }",
        "q: *b;",
    );
}

#[test]
fn types_that_rest_on_themselves_are_unknown() {
    check("typedef B A; typedef A B; struct s { struct s m; }; void f() { A a; }", "a: ?;");
    assert_eq!(expanded("struct s { struct s m; }; void f() { struct s v = {1}; }").skipped, []);
}
