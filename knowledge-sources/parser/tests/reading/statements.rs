//! Statements, declarations, scopes and spans.

use plansight_model::syntax::{ExprKind, Function, Storage};

use crate::common::*;

/// The text of each statement's header, in the order of the source, without the function's own block.
fn headers(text: &str, function: &Function) -> Vec<String> {
    let mut statements: Vec<_> = function.statements.iter().collect();
    statements.sort_by_key(|statement| (statement.span.start, std::cmp::Reverse(statement.span.end)));
    statements[1..].iter().map(|statement| text[statement.header.range()].to_owned()).collect()
}

#[test]
fn every_kind_of_statement_is_read() {
    check("void f(int a) { if (a) if (a > 1) ; else return; }", "if a if (a > 1) ; else return;");
    check(
        "void f(int a) { for (;;) break; for (a = 0; a; a--) continue; }",
        "for (;;) break; for ((a = 0); a; (a--)) continue;",
    );
    check("void f() { for (int i = 0, j; ; ) do {} while (i); }", "for (i: i32 = 0, j: i32;;) do {} while i;");
    check("void f(int a) { top: while (a) goto top; end: }", "top: while a goto top; end: ;");
    check(
        "void f(int a) { switch (a) { case 1: case 2 ... 4: a++; break; default: int b; } switch (a) case a ? 1 : 2: ; }",
        "switch a {case 1: case 2 ... 4: (a++); break; default: ; b: i32;} switch a case (a ? 1 : 2): ;",
    );
    check(
        r#"void f(int a, void *p) { __asm__ volatile ("" : "=r"(a)); goto *p; p = &&l; l: ; }"#,
        "<a>; <p>; (p = <>); l: ;",
    );
    check(
        r#"void f() { _Static_assert(1, ""); [[maybe_unused]] auto x = 1.0; constexpr int n = 2; char b[n]; }"#,
        "; x: f64 = 1.0; ; b: [2]i8;",
    );
}

#[test]
fn declarations_are_told_from_expressions() {
    check("void f() { double complex a; complex float b; }", "a: ?; b: ?;");
    check(
        "void f(int a, int b) { T *x; a * b; T y, *z = 0; T (*g)(int); }",
        "x: *?; (a * b); y: ?, z: *? = 0; g: *()?;",
    );
    check(
        "typedef int T; void f() { T (*p)[2]; { int T = 1; T * T; } T *q; }",
        "p: *[2]i32; {T: i32 = 1; (T * T);} q: *i32;",
    );
    check(
        "void f() { unsigned long const *a[2][3], (*b)(void); register c; long double d; }",
        "a: [2][3]*u64, b: *()u64; c: i32; d: f128;",
    );
    check(
        "void f() { UNUSED int a; int b UNUSED = 1; char *RESTRICT c; LIST(int) *d; }",
        "a: i32; b: i32 = 1; c: *i8; d: *?;",
    );
    check("void f() { extern int g; double h(); g = h(); enum { A = 7 } e = A; }", "; ; (g = @h()); e: i32 = 7;");
    check(
        "struct s { int m; } g; void f() { typeof(g.m) a; { struct s { char m; } l; typeof(l.m) b; } typeof(g.m) c; }",
        "a: i32; {l: s; b: i8;} c: i32;",
    );
}

#[test]
fn a_name_means_its_innermost_declaration() {
    let text = "int x; void f(int p) { x = 1; { static int x; x = 2; } x = 3; }";
    let function = expanded(text);
    let used = function.expressions.iter().filter_map(|expression| match expression.kind {
        ExprKind::Var(id) => Some((function.variables[id].storage, &text[function.variables[id].scope.range()])),
        _ => None,
    });
    let global = (Storage::Global, &text[7..]);
    assert_eq!(used.collect::<Vec<_>>(), [global, (Storage::Static, "x; x = 2; }"), global]);
}

#[test]
fn spans_are_exact() {
    let text = "void f(int a) {
        __attribute__((unused)) int b = (a) /* c */ ;
        if ((a + 1)) a++; else for (a = 0; a < 2; a++) ;
        do a--; while (a) ;
        switch (a) { case 1 : out: return; }
    }";
    let function = as_written(text);
    let expected = [
        "__attribute__((unused)) int b = (a) /* c */ ;",
        "if ((a + 1))",
        "a++;",
        "for (a = 0; a < 2; a++)",
        "a = 0;",
        ";",
        "while (a)",
        "a--;",
        "switch (a)",
        "{ case 1 : out: return; }",
        "case 1 :",
        "out:",
        "return;",
    ];
    assert_eq!(headers(text, &function), expected);
    let text = "int f(int a) { return ((a + 1) * (a)); }";
    let spans: Vec<_> = as_written(text).expressions.iter().map(|expression| &text[expression.span.range()]).collect();
    assert_eq!(spans, ["a", "1", "a + 1", "a", "(a + 1) * (a)"]);
}

#[test]
fn as_written_a_statement_macro_is_one_statement() {
    let text = "
        #define SWAP(a, b) { int t = a; a = b; b = t; }
        #define DONE return;
        #define UPTO(i, n) for (i = 0; i < n; i++)
        #define N 10
        #define real double
        void f(int i, int *p) {
            real x[N];
            SWAP(i, *p) *p = N;
            UPTO(i, N) p[i] = 0;
            list_for_each(p, head) { LOCK(p)
              i++; }
            APPLY(+, unsigned, i);
            if (i) DONE else DONE
        }";
    let function = as_written(text);
    assert_eq!(
        body(&function),
        "x: [10]f64; @SWAP(i, (*p)); ((*p) = N); loop @UPTO(i, N) (p[i] = 0); \
         loop @list_for_each(p, head) {@LOCK(p); (i++);} @APPLY(<>, <>, i); if i DONE; else DONE;"
    );
    assert_eq!(headers(text, &function)[..4], ["real x[N];", "SWAP(i, *p)", "*p = N;", "UPTO(i, N)"]);
    assert_eq!(function.skipped, []);
}

#[test]
fn as_written_a_standard_constant_may_be_redefined() {
    assert_eq!(
        body(&as_written("#define INT_MAX 99\n#define NULL 0\nint f() { return INT_MAX + NULL; }")),
        "return (99 + 0);"
    );
}

#[test]
fn as_written_keeps_every_branch_that_holds_whole_statements() {
    let text = "void f(int a) {
        #ifdef X
            a = 1;
        #elif 0
            what's this
        #else
            a = 2;
        #endif
        #ifdef X
            if (a > 1) {
        #else
            if (a > 2) {
        #endif
                a = 3;
            }
        }";
    assert_eq!(body(&as_written(text)), "(a = 1); (a = 2); if (a > 2) {(a = 3);}");
    check(text, "(a = 2); if (a > 2) {(a = 3);}");
    let reopened = "void f(int a) { if (a) { a++;\n#if X\n} else { a = 1;\n#else\n} else { a = 2;\n#endif\n} }";
    assert_eq!(body(&as_written(reopened)), "if a {(a++);} else {(a = 2);}");
}

#[test]
fn what_cannot_be_read_spoils_nothing_else() {
    let refused_by_the_grammar = expanded("int f(int a) { a++; (int){1} = a; return a; }");
    let read = body(&refused_by_the_grammar);
    assert!(
        read.starts_with("(a++); ") && read.ends_with(" return a;") && !refused_by_the_grammar.skipped.is_empty(),
        "{read}"
    );
    let text = "int f(int a, int b) { a = 1; b = a @ 2; if (a +) b++; g(a, ] b); else; a = (1; return b; }";
    let function = expanded(text);
    assert_eq!(body(&function), "(a = 1); <a b>; if <a> (b++); @g(a, <b>); <>; <a>; return b;");
    let skipped: Vec<_> = function.skipped.iter().map(|span| &text[span.range()]).collect();
    assert_eq!(skipped, ["b = a @ 2", "a +", "] b", "else", "a = (1"]);
}
