//! Siblings on a board, and edits that are carried over to them.

use std::sync::Arc;

use plansight_blackboard::{Board, Budget, Scheduler};
use plansight_model::siblings::{Among, Siblings, SiblingsWanted};
use plansight_model::source::{SourceFile, Span};
use plansight_model::spectra::{Routine, Spectra, Spectrum, Statement};
use plansight_model::syntax::ProgramFile;
use plansight_model::testing::{Failure, Suite};
use plansight_parser::{Project, UnitParser};
use plansight_transfer::carry;

/// Carries an edit, written as `[[old|new]]`, from the statement that follows `@` in one function to the one that
/// follows it in another. Gives the other function as it becomes.
fn carried(original: &str, sibling: &str) -> Option<String> {
    let (before, rest) = original.split_once("[[").unwrap();
    let (edit, after) = rest.split_once("]]").unwrap();
    let (old, new) = edit.split_once('|').unwrap();
    let marked = [format!("{before}{old}{after}"), sibling.into()];
    let starts = marked.each_ref().map(|text| text.find('@').unwrap());
    let files = [0, 1].map(|n| Arc::new(SourceFile::new(format!("absent/{n}.c"), marked[n].replace('@', ""))));

    let project = Project::new(files.to_vec());
    let mut board = Board::default();
    let span = Span::new(starts[0], starts[0] + 1);
    board.give(SiblingsWanted { file: files[0].clone(), span, among: Among::Failing, fix: None });
    files.iter().for_each(|file| _ = board.give(ProgramFile(file.clone())));
    plansight_siblings::join(Scheduler::default()).with(UnitParser::new(&project)).run(&mut board, Budget::UNLIMITED);

    let Siblings { found, doubtful, .. } = board.first().unwrap().1;
    let mut all = found.iter().chain(doubtful);
    let sibling = all.find(|it| it.place.file.path == files[1].path && it.place.span.start as usize == starts[1]);
    let start = before.replace('@', "").len();
    let span = Span::new(start, start + old.replace('@', "").len());
    let edit = carry(sibling.expect("they look alike"), span, new.as_bytes())?;
    let mut text = files[1].bytes.clone();
    text.splice(edit.span.range(), edit.text);
    Some(String::from_utf8(text).unwrap())
}

/// The same for statements alone, in functions that name their parameters differently.
fn statement(original: &str, sibling: &str) -> Option<String> {
    let head = "int g(int *b, int j, int m, int sum, char *name) { ";
    let original = format!("int f(int *a, int i, int n, int sum, char *text, double own) {{ {original} }}");
    Some(carried(&original, &format!("{head}{sibling}"))?.strip_prefix(head)?.into())
}

#[test]
fn a_part_is_replaced_in_the_siblings_names_and_layout() {
    for (original, sibling, expected) in [
        ("@if (a[i] [[<|<=]] n) sum++;", "@if(b[j]<m) sum++; }", "if(b[j]<=m) sum++; }"),
        ("@if ([[a[i] < n|a[i] <= n]]) sum++;", "@if(b[j]<m) sum++; }", "if(b[j]<=m) sum++; }"),
        ("@if (a[i] < [[n|n - i]]) sum++;", "@if (b[j] < m) sum++; }", "if (b[j] < m - j) sum++; }"),
        ("@if ([[|a && ]]a[i] < n) sum++;", "@if (b[j] < m) sum++; }", "if (b && b[j] < m) sum++; }"),
        ("@if ([[a[i] < n|!(a[i] < n)]]) sum++;", "@if (b[j] < m) sum++; }", "if (!(b[j] < m)) sum++; }"),
        ("@sum += a[ [[i|n]] ] * n;", "@sum += b[ j ] * m; }", "sum += b[ m ] * m; }"),
        ("@sum += [[abs|labs]](a[i]);", "@sum += abs(b[j]); }", "sum += labs(b[j]); }"),
        ("@for (i = [[1|0]]; i < n; i++) sum++;", "@for (j = 1; j < m; j++) ; }", "for (j = 0; j < m; j++) ; }"),
        ("[[@sum += a[i] * n;|]]", "@sum += b[j] * m; }", " }"),
    ] {
        assert_eq!(statement(original, sibling).as_deref(), Some(expected), "{original}");
    }
}

#[test]
fn statements_are_put_before_or_after() {
    let sibling = "@sum += b[j] * m; }";
    for (original, expected) in [
        ("[[|if (!a) return 0; ]]@sum += a[i] * n;", "if (!b) return 0; sum += b[j] * m; }"),
        ("[[|sum = 0; ]]@sum += a[i] * n;", "sum = 0; sum += b[j] * m; }"),
        ("@sum += a[i] * n;[[| a[i] = n;]]", "sum += b[j] * m; b[j] = m; }"),
        ("[[@sum += a[i] * n;|if (i < n) sum += a[i] * n;]]", "if (j < m) sum += b[j] * m; }"),
        // The only other string in scope.
        ("@sum += a[i] * n;[[| puts(text);]]", "sum += b[j] * m; puts(name); }"),
    ] {
        assert_eq!(statement(original, sibling).as_deref(), Some(expected), "{original}");
    }
}

#[test]
fn a_body_without_braces_gets_them() {
    let carried = statement("[[|if (!a) return 0; ]]@sum += a[i] * n;", "if (m) @sum += b[j] * m; }");
    assert_eq!(carried.as_deref(), Some("if (m) { if (!b) return 0; sum += b[j] * m; } }"));
}

#[test]
fn new_lines_take_the_siblings_indentation_and_line_breaks() {
    let original = "int f(int *a, int i) {\n[[|  if (!a)\n    return 0;\n]]  @return a[i] + 1;\n}\n";
    let sibling = "int g(int *b, int j) {\r\n\t@return b[j] + 1;\r\n}\r\n";
    let expected = "int g(int *b, int j) {\r\n\tif (!b)\r\n\t  return 0;\r\n\treturn b[j] + 1;\r\n}\r\n";
    assert_eq!(carried(original, sibling).as_deref(), Some(expected));
}

#[test]
fn a_name_can_answer_to_a_whole_expression() {
    let original = "@if (a[0] + sum * sum * sum * sum * 2 < n[[| && n * 2 > 0]]) sum++;";
    let carried = statement(original, "@if (b[0] + sum * sum * sum * sum * 2 < m - 1) sum++; }");
    assert_eq!(carried.as_deref(), Some("if (b[0] + sum * sum * sum * sum * 2 < m - 1 && (m - 1) * 2 > 0) sum++; }"));
}

#[test]
fn an_edit_does_not_carry_where_the_sibling_differs_or_lacks_a_variable() {
    assert_eq!(statement("@if (a[i] + sum [[<|<=]] n) sum++;", "@if (b[j] + sum > m) sum++; }"), None);
    assert_eq!(statement("@sum += a[i] * [[3|4]];", "@sum += b[j] * 7; }"), None);
    assert_eq!(statement("@sum += a[i] * [[n|own]];", "@sum += b[j] * m; }"), None);
}

#[test]
fn statements_that_failing_tests_run_are_preferred_or_alone_allowed() {
    const RETURN: &str = "return n * 2 + 1;";
    let text = ["f", "g", "h"].map(|name| format!("int {name}(int n) {{ {RETURN} }}\n")).concat();
    let spans: Vec<_> = text.match_indices(RETURN).map(|(at, _)| Span::new(at, at + RETURN.len())).collect();
    let file = Arc::new(SourceFile::new("absent/a.c", text));
    let routine = Arc::new(Routine { file: file.clone(), name: "f".into(), span: spans[0].join(spans[2]) });
    let statements = spans.iter().map(|&span| Statement { routine: routine.clone(), span, is_executable: true });

    let mut board = Board::default();
    let suite = board.give(Suite { tests: Vec::new(), fixtures: Vec::new() });
    let failure = Some(Failure::Status { expected: 0, actual: 1 });
    let failing = Spectrum { failure, output: Vec::new(), covered: [0, 2].into_iter().collect() };
    let passing = Spectrum { failure: None, output: Vec::new(), covered: [1].into_iter().collect() };
    board.give(Spectra::new(suite, statements.collect(), vec![failing, passing]));
    board.give(Project::isolated(file.clone()).unit(&file));
    for among in [Among::All, Among::PreferringFailing, Among::Failing] {
        board.give(SiblingsWanted { file: file.clone(), span: spans[0], among, fix: None });
    }
    plansight_siblings::join(Scheduler::default()).run(&mut board, Budget::UNLIMITED);

    let functions = |it: &Siblings| it.found.iter().chain(&it.doubtful).map(|it| &*it.place.function).collect();
    let answers: Vec<String> = board.all::<Siblings>().map(|(_, it)| functions(it)).collect();
    assert_eq!(answers, ["gh", "hg", "h"]);
}
