//! What crosses files: includes and helpers.

use std::sync::Arc;

use plansight_model::source::SourceFile;
use plansight_model::syntax::Parsed;
use plansight_parser::Project;

use crate::common::*;

/// Writes the files to disk, gives a project the first few, and parses the last function of the first.
fn parse(files: &[(&str, &str)], given: usize) -> Parsed {
    let root = tempfile::tempdir().unwrap();
    let sources = files.iter().map(|(name, text)| {
        let path = root.path().join("my project").join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, text).unwrap();
        Arc::new(SourceFile::new(path, *text))
    });
    let project = Project::new(sources.collect::<Vec<_>>()[..given].to_vec());
    project.parse(project.definitions(0).last().unwrap()).unwrap()
}

#[test]
fn headers_are_found_beside_the_file_and_in_include_folders() {
    let files = [
        (
            "src/a.c",
            "#include \"a.h\"\n#include <stdio.h>\n#include \"gone.h\"\nvoid f(item *p) { typeof(p->key) k = SIZE + OWN; }",
        ),
        ("src/a.h", "#include <lib/types.h>\n#include \"a.h\"\ntypedef struct { word key; } item;"),
        ("include/lib/types.h", "#include \"../../src/a.h\"\ntypedef unsigned short word;\n#define SIZE 8"),
        ("include/stdio.h", "#define OWN 1"),
    ];
    assert_eq!(body(&parse(&files, 1).function), "k: u16 = (8 + OWN);");
}

#[test]
fn the_nearest_header_of_a_name_is_taken() {
    let files = [
        ("one/src/a.c", "#include \"config.h\"\nint f() { return WHICH + UNSEEN; }"),
        ("two/gen/config.h", "#define WHICH 2\n#define UNSEEN 2"),
        ("one/gen/config.h", "#define WHICH 1"),
    ];
    assert_eq!(body(&parse(&files, 3).function), "return (1 + UNSEEN);");
}

#[test]
fn a_header_is_judged_by_what_its_includer_defines() {
    let files = [
        ("a.c", "#define WIDE\ntypedef long base;\n#include \"h.h\"\nvoid f() { number n = STEP; }"),
        ("h.h", "#ifdef WIDE\n#include \"wide.h\"\n#else\n#include \"narrow.h\"\n#endif"),
        ("wide.h", "typedef base number;\n#define STEP 2"),
        ("narrow.h", "typedef char number;\n#define STEP 1"),
    ];
    assert_eq!(body(&parse(&files, 1).function), "n: i64 = 2;");
}

#[test]
fn a_macro_does_not_reach_back_into_a_header() {
    let files = [("a.c", "#include \"h.h\"\n#define T char\nvoid f() { U u; }"), ("h.h", "typedef T U;")];
    assert_eq!(body(&parse(&files, 1).function), "u: ?;");
}

#[test]
fn only_regular_files_are_included() {
    let files = [("a.c", "#include \"folder.h\"\nint f() { return N; }"), ("folder.h/n.h", "#define N 1")];
    assert_eq!(body(&parse(&files, 1).function), "return N;");
}

#[test]
fn helpers_are_the_small_functions_that_calls_mean() {
    let large = format!("int large() {{ {} }}", "x++;".repeat(50));
    let files = [
        (
            "app/a.c",
            "#include \"h.h\"\nstatic int own() { return one(); } int strlen() { return 0; }
            int f() { return own() + inlined() + near() + tied() + hidden() + large() + strlen() + f(); }",
        ),
        ("app/h.h", "static int inlined() { return 2; }"),
        ("app/b.c", "#define K 3\nint near() { return K; } static int hidden() { } int own() { }"),
        ("app/c.c", "int one() { return two(); } int two() { return three(); } int three() { }"),
        ("lib/d.c", "int near() { } int tied() { }"),
        ("lib/e.c", "int tied() { }"),
        ("app/f.c", &large),
    ];
    let helpers: Vec<_> =
        parse(&files, 7).helpers.iter().map(|helper| format!("{} {}", helper.name, body(helper))).collect();
    assert_eq!(
        helpers,
        ["own return @one();", "inlined return 2;", "near return 3;", "one return @two();", "two return @three();"]
    );
}
