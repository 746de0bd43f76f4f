//! Expansion and conditions.

use crate::common::*;

#[test]
fn arguments_are_expanded_quoted_and_pasted() {
    let macros = "
        #define N 4
        #define SQUARE(x) ((x) * (x))
        #define QUOTE(x) #x
        #define QUOTED(x) QUOTE(x)
        #define JOIN(a, b) a ## b
        #define JOIN3(a, b, c) a ## b ## c
        #define APPLY(f) f(N)
        #define ALIAS SQUARE
        #define LOG(format, ...) printf(format, ## __VA_ARGS__)
        #define ALL(items...) g(items)
        #define MAYBE(a, ...) g(a __VA_OPT__(, (0), __VA_ARGS__))
    ";
    for (text, expected) in [
        ("SQUARE(SQUARE(N))", "((4 * 4) * (4 * 4))"),
        ("APPLY(SQUARE) + ALIAS(2) + SQUARE", "(((4 * 4) + (2 * 2)) + SQUARE)"),
        (r#"QUOTE( N  + "\n") QUOTED(N)"#, r#""N + \"\\n\"4""#),
        ("JOIN(0x, 1f) JOIN(<, <) JOIN(, N) + JOIN(N, 1)", "(31 << (4 + N1))"),
        ("JOIN3(1, , 3) + JOIN3(, , 5) + JOIN3(a + b, c, d + e)", "((((13 + 5) + a) + bcd) + e)"),
        ("LOG(0), LOG(0, N, 2)", "(@printf(0), @printf(0, 4, 2))"),
        ("ALL() + ALL(1, (2, 3))", "(@g() + @g(1, (2, 3)))"),
        ("MAYBE(1) + MAYBE(1, 2)", "(@g(1) + @g(1, 0, 2))"),
    ] {
        check(&format!("{macros}\nint f() {{ return {text}; }}"), &format!("return {expected};"));
    }
}

#[test]
fn a_macro_does_not_expand_within_itself() {
    check(
        "#define a (b + 1)\n#define b (a * 2)\n#define id(x) x\nint f() { return id(id(a)); }",
        "return ((a * 2) + 1);",
    );
    check("#define f(x) f(x, 0)\nint f(int a, int b) { return f(a); }", "return @f(a, 0);");
}

#[test]
fn a_definition_holds_from_where_it_stands() {
    let text =
        "#define A 1\nint f() { g(A, B);\n#undef A\n#define B 2\ng(A, B);\n#define A 3\nreturn A; }\n#define B 9";
    check(text, "@g(1, B); @g(A, 2); return 3;");
}

#[test]
fn standard_functions_and_renamed_ones_keep_their_names() {
    let text = "#define assert(x) ((void)0)\n#define isdigit(c) table[c]\n#define twice lib_twice
        int twice(int a) { assert(a); return isdigit(a) + twice(a); }";
    check(text, "@assert(a); return (@isdigit(a) + @twice(a));");
}

#[test]
fn a_macros_own_nodes_span_its_use_and_arguments_keep_their_own() {
    let text = "#define ADD(a, b) a + b * 2\nint f(int x) { return ADD(x, -x); }";
    let function = expanded(text);
    let spans: Vec<_> = function.expressions.iter().map(|expression| &text[expression.span.range()]).collect();
    assert_eq!(spans, ["x", "x", "-x", "ADD(x, -x)", "ADD(x, -x)", "ADD(x, -x)"]);
}

#[test]
fn an_expansion_that_fails_is_given_up() {
    check("#define BROKEN(x) x +* /\nint f(int a) { return BROKEN(a); }", "return @BROKEN(a);");
    let doubling: String = (0..60).map(|n| format!("#define M{} (M{n} + M{n})\n", n + 1)).collect();
    check(&format!("{doubling}int f() {{ return M60 + M1; }}"), "return (M60 + (M0 + M0));");
}

#[test]
fn an_include_within_an_item_leaves_it_partly_unknown() {
    check("enum { A,\n#include \"more.def\"\nCOUNT };\nint f() { return A + COUNT; }", "return (0 + COUNT);");
    let text = "int f() {\n#include \"body.inc\"\nreturn 1; }";
    assert_eq!((body(&expanded(text)), expanded(text).skipped.len()), ("<>; return 1;".into(), 1));
    assert_eq!(body(&as_written(text)), "return 1;");
}

#[test]
fn conditions_are_evaluated_with_unknown_names_undefined() {
    for (condition, holds) in [
        ("defined LEVEL && LEVEL >= 2 + 1", true),
        ("defined(OTHER) || OTHER", false),
        ("AT_LEAST(4)", false),
        ("!__has_feature(x) && 1 << 40", true),
        ("-1 < 0u", false),
        ("UINT_MAX == 0xffffffff && 'a' == 97", true),
        ("0 && 1 / 0 || 1", true),
        ("LEVEL == 3 ? 0 : 1", false),
    ] {
        let text = format!(
            "#define LEVEL 3\n#define AT_LEAST(n) (LEVEL >= n)\nint f() {{ return\n#if {condition}\n1\n#else\n0\n#endif\n; }}"
        );
        assert_eq!(body(&expanded(&text)), format!("return {};", u8::from(holds)), "{condition}");
    }
}

#[test]
fn a_definition_whose_condition_holds_is_preferred() {
    let macros = "#ifndef FIXED\n#define ONE 1.0\ntypedef float value;\n#else\n#define ONE 256\ntypedef short value;\n#define SHIFT 8\n#endif\n";
    check(&format!("{macros}void f() {{ value v = ONE + SHIFT; }}"), "v: f32 = (1.0 + 8);");
    check("#ifndef A\n#define K 1\n#else\n#define K 2\nint f() { return K; }\n#endif", "return 2;");
    check("int size;\n#ifdef DEBUG\n#define size 0\n#endif\nint f() { return size; }", "return size;");
}

#[test]
fn macros_that_are_not_in_sight_leave_nothing_unread() {
    for statement in [
        "assert_that(a, ==, 1);",
        "use(a CONTEXT_ARG);",
        "p = (BOOL (WINAPI *)(HANDLE, DWORD))find(a);",
        "state->constexpr.value = a;",
    ] {
        assert_eq!(expanded(&format!("void f(int a) {{ {statement} }}")).skipped, [], "{statement}");
    }
    assert_eq!(expanded("void f(int a) { use(a b); }").skipped.len(), 1);
}
