//! The shapes, types and values of expressions.

use plansight_model::syntax::{StmtKind, Storage};

use crate::common::*;

/// Checks each expression's tree and type, where these names are declared.
#[track_caller]
fn check_each(cases: &[(&str, &str, &str)]) {
    const CONTEXT: &str = "
        typedef struct node { struct node *next; unsigned char tag; union { short s; float f; }; unsigned bit : 1; } node;
        typedef struct { double x, y[2]; } point;
        enum { FIRST = 3, SECOND, THIRD = SECOND << 2 };
        static const long LIMIT = 2 * 50;
        static int table[] = {1, 2, 3};
        unsigned short (*handler)(int);
        char *lookup(const char *key);
        void f(int i, unsigned u, long l, char c, int *p, int *q, node *n, point at, int grid[][4], va_list ap) {";
    for (text, tree, ty) in cases {
        let function = expanded(&format!("{CONTEXT} return {text}; }}"));
        let StmtKind::Return(Some(value)) = function.statements[function.body - 1].kind else { panic!("{text}") };
        let found = (expression(&function, value), type_name(&function.expressions[value].ty));
        assert_eq!((found.0.as_str(), found.1.as_str()), (*tree, *ty), "{text}");
        assert_eq!(function.skipped, [], "{text}");
    }
}

#[test]
fn literals_are_typed_by_suffix_and_size() {
    check_each(&[
        ("2147483647", "2147483647", "i32"),
        ("2147483648", "2147483648", "i64"),
        ("0x80000000", "2147483648", "u32"),
        ("0xffffffffffffffff", "-1", "u64"),
        ("017u", "15", "u32"),
        ("0b1'01LL", "5", "i64"),
        ("1ul", "1", "u64"),
        ("0xe", "14", "i32"),
        ("1.e2", "100.0", "f64"),
        (".1f", "0.10000000149011612", "f32"),
        ("0x1.8p1", "3.0", "f64"),
        ("1.0L", "1.0", "f128"),
        (r"'\377'", "-1", "i32"),
        (r"'\''", "39", "i32"),
        ("'ab'", "24930", "i32"),
        ("L'é'", "233", "i32"),
        (r#""a\x41\0" "\n\u00e9""#, r#""aA\x00\n\xc3\xa9""#, "[7]i8"),
        (r#"L"ab""#, "<>", "[3]i32"),
        (r#"QUOTED(i) "s""#, "<>", "[]i8"),
        (r#""%" PRId64 "\n""#, "<>", "[]i8"),
    ]);
}

#[test]
fn standard_constants_and_enumerators_have_values() {
    check_each(&[
        ("NULL", "0", "*void"),
        ("EOF", "-1", "i32"),
        ("INT_MIN", "-2147483648", "i32"),
        ("UINT_MAX", "4294967295", "u32"),
        ("SIZE_MAX", "-1", "u64"),
        ("DBL_MAX", "1.7976931348623157e308", "f64"),
        ("UINT64_C(1)", "1", "u64"),
        ("THIRD", "16", "i32"),
        ("LIMIT", "100", "i64"),
        ("&LIMIT", "(&LIMIT)", "*i64"),
        ("&p[LIMIT]", "(&p[100])", "*i32"),
    ]);
}

#[test]
fn operators_give_the_types_that_c_does() {
    check_each(&[
        ("c + c", "(c + c)", "i32"),
        ("i + u", "(i + u)", "u32"),
        ("l + u", "(l + u)", "i64"),
        ("c << l", "(c << l)", "i32"),
        ("u < l", "(u < l)", "i32"),
        ("p - q", "(p - q)", "i64"),
        ("1 + table", "(1 + table)", "*i32"),
        ("i ? NULL : p", "(i ? 0 : p)", "*i32"),
        ("i ?: 1.5f", "(i ?  : 1.5)", "f32"),
        ("c += 1.0", "(c += 1.0)", "i8"),
        ("-c++", "(-(c++))", "i32"),
        ("*p++", "(*(p++))", "i32"),
        ("i[p]", "i[p]", "i32"),
        ("p[i, 2]", "p[(i, 2)]", "i32"),
        ("grid[1]", "grid[1]", "[4]i32"),
        ("n->next->tag", "n->next->tag", "u8"),
        ("n->f", "n->f", "f32"),
        ("n->bit - 2", "(n->bit - 2)", "i32"),
        ("at.y", "at.y", "[2]f64"),
        ("*lookup(0)", "(*@lookup(0))", "i8"),
        ("(*handler)(1)", "(*handler)(1)", "u16"),
        ("strlen(0)", "@strlen(0)", "u64"),
        ("mystery(i)", "@mystery(i)", "?"),
        ("({ long t = i; t; })", "({t: i64 = i; t;})", "i64"),
    ]);
}

#[test]
fn types_are_told_from_values() {
    check_each(&[
        ("(unknown_t)*p", "((*p) as ?)", "?"),
        ("(T)-1", "((-1) as ?)", "?"),
        ("(T)(i)", "(i as ?)", "?"),
        ("(EINTR) - 1", "(EINTR - 1)", "?"),
        ("(i)-1", "(i - 1)", "i32"),
        ("(i)*l", "(i * l)", "i64"),
        ("(uint8_t)-i + 1", "(((-i) as u8) + 1)", "i32"),
        ("(const T *)p", "(p as *?)", "*?"),
        ("(int (*)[3])p", "(p as *[3]i32)", "*[3]i32"),
        ("(typeof(n->tag))i", "(i as u8)", "u8"),
        ("sizeof(T)", "sizeof(?)", "u64"),
        ("sizeof(int) * i", "(sizeof(i32) * i)", "u64"),
        ("sizeof table / sizeof *table", "(sizeof([3]i32) / sizeof(i32))", "u64"),
        ("sizeof(struct node)", "sizeof(node)", "u64"),
        ("va_arg(ap, char *)", "@va_arg(ap, <>)", "*i8"),
        ("offsetof(node, tag)", "<>", "u64"),
        ("_Generic(l, int: 1, long: 2.0, default: 3)", "2.0", "f64"),
        ("_Generic(p, int: 1, default: c)", "c", "i8"),
        ("(point){1, 2, 3}", "{x: 1, y: {0: 2, 1: 3}}", "point"),
    ]);
}

#[test]
fn an_unknown_name_is_one_global() {
    let function = expanded("int f(void) { return errno == EINTR || errno; }");
    let variables: Vec<_> = function.variables.iter().map(|v| (v.name.as_str(), v.storage, type_name(&v.ty))).collect();
    assert_eq!(variables, [("errno", Storage::Global, "?".into()), ("EINTR", Storage::Global, "?".into())]);
}

#[test]
fn initialisers_get_slots_and_arrays_their_lengths() {
    check("void f() { int a[] = {1, [4] = 2, 3,}; }", "a: [6]i32 = {0: 1, 4: 2, 5: 3};");
    check("void f() { int m[][2] = {1, 2, {3}, 4}; }", "m: [3][2]i32 = {0: {0: 1, 1: 2}, 1: {0: 3}, 2: {0: 4}};");
    check(
        r#"void f() { char s[] = "hi", t[] = {"abc"}, w[][3] = {"a"}; }"#,
        r#"s: [3]i8 = "hi", t: [4]i8 = "abc", w: [1][3]i8 = {0: "a"};"#,
    );
    check(
        "struct p { int x, y, z; }; void f() { struct p a = {.y = 1, 2}, b[] = {a, {z: 3}}; }",
        "a: p = {y: 1, z: 2}, b: [2]p = {0: a, 1: {z: 3}};",
    );
    check("void f() { T t = {1, .b = 2, .c.d = 3}; int n = {4}; }", "t: ? = {?: 1, b: 2, ?: 3}; n: i32 = 4;");
}

/// A random expression: its tree, its text with as few parentheses as C allows, and its precedence.
fn random_expression(random: &mut Random, depth: usize) -> (String, String, usize) {
    const BINARY: [&str; 10] = ["||", "&&", "|", "^", "&", "== !=", "< <= > >=", "<< >>", "+ -", "* / %"];
    let (choice, level, which) = (if depth == 0 { 0 } else { random.below(14) }, random.below(10), random.below(60));
    let mut part = |least: usize| {
        let (tree, text, precedence) = random_expression(random, depth - 1);
        (tree, if precedence < least { format!("({text})") } else { text })
    };
    let one_of = |options: &'static str| options.split(' ').nth(which % options.split(' ').count()).unwrap();
    match choice {
        0 => (one_of("a b 1").into(), one_of("a b 1").into(), 14),
        1..=4 => {
            let (op, left, right) = (one_of(BINARY[level]), part(level + 3), part(level + 4));
            (format!("({} {op} {})", left.0, right.0), format!("{} {op} {}", left.1, right.1), level + 3)
        }
        5 | 6 => {
            let (op, value) = (one_of("- ! ~ * & ++"), part(13));
            (format!("({op}{})", value.0), format!("{op} {}", value.1), 13)
        }
        7 => {
            let value = part(14);
            (format!("({}--)", value.0), format!("{}--", value.1), 14)
        }
        8 => {
            let (op, target, value) = (one_of("= += <<="), part(13), part(1));
            (format!("((*{}) {op} {})", target.0, value.0), format!("* {} {op} {}", target.1, value.1), 1)
        }
        9 => {
            let value = part(1);
            (format!("(a = {})", value.0), format!("a = {}", value.1), 1)
        }
        10 => {
            let (test, then, other) = (part(3), part(0), part(2));
            (format!("({} ? {} : {})", test.0, then.0, other.0), format!("{} ? {} : {}", test.1, then.1, other.1), 2)
        }
        11 => {
            let value = part(13);
            (format!("({} as i64)", value.0), format!("(long){}", value.1), 13)
        }
        12 => {
            let (base, inner) = (part(14), part(1));
            let suffix = |inner| one_of("[#] (#) ->m").replace('#', inner);
            (base.0 + &suffix(&inner.0), base.1 + &suffix(&inner.1), 14)
        }
        _ => {
            // Commas nest to the right, which means the same.
            let (first, second) = (part(1), part(0));
            (format!("({}, {})", first.0, second.0), format!("{}, {}", first.1, second.1), 0)
        }
    }
}

#[test]
fn precedence_and_associativity_are_those_of_c() {
    let mut random = Random(1);
    for _ in 0..30 {
        let cases: Vec<_> = (0..100).map(|_| random_expression(&mut random, 4)).collect();
        let statements: String = cases.iter().map(|(_, text, _)| format!("{text};\n")).collect();
        let function = expanded(&format!("void f(int a, int b) {{ {statements} }}"));
        let StmtKind::Block(found) = &function.statements[function.body].kind else { panic!() };
        assert_eq!(found.len(), cases.len());
        for (&found, (tree, text, _)) in found.iter().zip(&cases) {
            assert_eq!(statement(&function, found), format!("{tree};"), "{text}");
        }
    }
}
