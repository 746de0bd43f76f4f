//! Finding functions, and reading their headers.

use plansight_blackboard::{Board, Budget, Scheduler};
use plansight_model::syntax::{Parsed, ProgramFile, Unit};
use plansight_parser::{Parser, Project, UnitParser};

use crate::common::*;

/// Each function's name, parameters, result and first line.
fn found(text: &str) -> Vec<String> {
    let project = Project::isolated(file(text));
    let describe = |definition| {
        let function = project.parse(definition).unwrap().function;
        let parameters = function.parameters.iter().map(|&id| &function.variables[id]);
        let parameters: Vec<_> = parameters.map(|found| format!("{}: {}", found.name, type_name(&found.ty))).collect();
        let line = definition.file.line(function.span.start);
        format!("{line} {}({}) {}", function.name, parameters.join(", "), type_name(&function.returns))
    };
    project.definitions(0).iter().map(describe).collect()
}

#[test]
fn old_style_headers_are_read() {
    let text = "main(argc, argv) int argc; char *argv[]; { }
        static char *\ncopy(to, from, n)\nregister char *to, *from;\n{ }
        token next(stream) token_stream stream; { }
        void nothing() { }";
    let expected = [
        "1 main(argc: i32, argv: **i8) i32",
        "2 copy(to: *i8, from: *i8, n: i32) *i8",
        "6 next(stream: ?) ?",
        "7 nothing() void",
    ];
    assert_eq!(found(text), expected);
}

#[test]
fn macros_and_attributes_around_a_header_are_passed_over() {
    let text = "REGISTER(module)
        API __attribute__((cold)) size_t WINAPI one(const char *RESTRICT s, ...) LOCKS(s) { }
        EXPORT(int) two(T t, int, U *) { }
        void (*three(int sig, void (*handler)(int)))(int) { }
        int (isdigit)(int c) { }
        struct point five(void) { }
        TEST(suite, name) { }
        struct pair { int a; } seven(struct pair p) { }";
    let expected = [
        "2 one(s: *i8) u64",
        "3 two(t: ?, : i32, : *?) ?",
        "4 three(sig: i32, handler: *()void) *()void",
        "5 isdigit(c: i32) i32",
        "6 five() point",
        "7 TEST(suite: i32, name: i32) i32",
        "8 seven(p: pair) pair",
    ];
    assert_eq!(found(text), expected);
}

#[test]
fn other_braces_are_not_functions() {
    let text = r#"extern "C" {
        struct __attribute__((packed)) a { int (*f)(void); };
        struct ALIGNED(8) b { int x; };
        enum e { A = F(1) };
        int (*table[])(int) = { f, g }, *literal = (int[]){ 1 };
        DECLARE(x, { 1, 2 });
        int f(void) { }
        }"#;
    assert_eq!(found(text), ["7 f() i32"]);
}

#[test]
fn every_branch_is_searched_but_if_0() {
    let text = "#ifdef A\nint a() { }\n#elif 0\nint b() { }\n#else\nlong a() { }\n#endif
        #if 0\nint c() { don't\n#endif
        #ifdef PROTOTYPES\nint d(char x) {\n#else\nint d(x) char x; {\n#endif\n}
        int e(\n#ifdef WIDE\nlong x\n#else\nint x\n#endif\n) { }";
    assert_eq!(found(text), ["2 a() i32", "6 a() i64", "12 d(x: i8) i32", "17 e(x: i64) i32"]);
}

#[test]
fn an_unclosed_brace_or_parenthesis_spoils_no_other_function() {
    assert_eq!(
        found("int a() {\n  if (1) {\n}\nint b() {\n  g(;\n}\nint c() {"),
        ["1 a() i32", "4 b() i32", "7 c() i32"]
    );
    assert_eq!(found("int a() {\n  }\n  x = 1;\n}\nint b( {\n}\nint c() { }"), ["1 a() i32", "7 c() i32"]);
    assert_eq!(expanded("int c() { return 1;").skipped.len(), 1);
}

#[test]
fn the_sources_post_trees() {
    let source = file("int f(void) { return 1; } int g(void) { return f(); }");
    let project = Project::isolated(source.clone());
    let mut board = Board::default();
    board.give(project.definitions(0).remove(1));
    board.give(ProgramFile(source));
    Scheduler::default().with(Parser::new(&project)).with(UnitParser::new(&project)).run(&mut board, Budget::UNLIMITED);
    let (parsed, unit) = (board.first::<Parsed>().unwrap().1, board.first::<Unit>().unwrap().1);
    assert_eq!((body(&parsed.function), body(&parsed.helpers[0])), ("return @f();".into(), "return 1;".into()));
    assert_eq!(unit.functions.len(), 2);
}
