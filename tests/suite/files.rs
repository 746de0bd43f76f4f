//! Which files are read, and what is said of those that are not.

use crate::support::{Run, Sandbox};

#[test]
fn a_missing_path_is_named() {
    Sandbox::new().run(&["recognize", "absent.c"]).fails_with("absent.c: no such file or folder");
}

#[test]
fn a_folder_without_c_is_named() {
    Sandbox::with("notes/todo.txt", "").run(&["recognize", "notes"]).fails_with("notes: no C files");
}

#[test]
fn a_binary_file_is_named() {
    Sandbox::with("a.out", b"\x7fELF\0\0").run(&["recognize", "a.out"]).fails_with("a.out: this is a binary file");
}

const FUNCTION: &str = "int f(void) { return 0; }\n";

fn recognize(sandbox: &Sandbox, paths: &[&str]) -> (Vec<String>, Run) {
    let run = sandbox.run(&[&["recognize", "--no-built-in", "--format", "json"], paths].concat());
    let functions = run.json()["functions"].as_array().unwrap().clone();
    (functions.iter().map(|function| function["file"].as_str().unwrap().to_owned()).collect(), run)
}

#[test]
fn files_come_once_each_in_order_and_relative_to_the_working_folder() {
    let sandbox = Sandbox::new();
    ["z.c", "my lib/b.h", "my lib/a.c", "notes.txt"].iter().for_each(|path| _ = sandbox.write(path, FUNCTION));
    let absolute = sandbox.folder().canonicalize().unwrap().join("z.c");
    let (files, _) = recognize(&sandbox, &[absolute.to_str().unwrap(), ".", "./my lib/"]);
    assert_eq!(files, ["my lib/a.c", "my lib/b.h", "z.c"]);
}

#[test]
fn ignored_files_are_read_only_when_named() {
    let sandbox = Sandbox::with(".gitignore", "build/\n");
    sandbox.write("a.c", FUNCTION).write("build/made.c", FUNCTION);
    assert_eq!(recognize(&sandbox, &["."]).0, ["a.c"]);
    assert_eq!(recognize(&sandbox, &["build/made.c"]).0, ["build/made.c"]);
}

#[test]
fn a_repository_is_ruled_by_its_own_ignore_files_and_not_by_those_above_it() {
    let sandbox = Sandbox::with(".gitignore", "*\n");
    sandbox.write("project/.git/HEAD", "").write("project/.gitignore", "made.c\n");
    sandbox.write("project/src/a.c", FUNCTION).write("project/src/made.c", FUNCTION);
    assert_eq!(recognize(&sandbox, &["project/src"]).0, ["project/src/a.c"]);
}

#[test]
fn a_bad_file_in_a_folder_is_a_warning() {
    let sandbox = Sandbox::with("good.c", FUNCTION);
    sandbox.write("binary.c", b"\0\0").write("huge.c", "");
    std::fs::File::create(sandbox.folder().join("huge.c")).unwrap().set_len(33 << 20).unwrap();
    let (files, run) = recognize(&sandbox, &["."]);
    assert_eq!((files, run.status), (vec!["good.c".into()], 0));
    assert!(run.stderr.contains("warning: binary.c: this is a binary file"), "{run:#?}");
    assert!(run.stderr.contains("warning: huge.c: larger than the limit of 32 MiB"), "{run:#?}");
}

#[test]
fn a_bad_path_that_was_named_fails_the_command_once_the_rest_are_done() {
    let (files, run) = recognize(&Sandbox::with("good.c", FUNCTION), &["absent.c", "good.c"]);
    assert_eq!(files, ["good.c"]);
    run.fails_with("absent.c");
}

#[test]
fn compile_commands_give_include_paths_and_defines() {
    let source = "#include <step.h>\nint all(const int *v, int n) {\n int r = START;\n#ifdef WANTED\n \
                  for (int i = 0; i < n; i++) STEP(r, v[i]);\n#endif\n return r;\n}\n";
    let sandbox = Sandbox::with("src/all.c", source);
    sandbox
        .write("far/a way/step.h", "#define STEP(r, x) r += x\n")
        .write("include/step.h", "#define STEP(r, x) r *= x\n");
    let plans = || sandbox.run(&["recognize", "src", "--format", "json"]).json()["functions"][0]["plans"].to_string();
    assert_eq!(plans(), "[]");
    let command = "cc -DWANTED -D START=0 '-I../far/a way' -c ../src/all.c";
    let list =
        serde_json::json!([{"directory": sandbox.folder().join("build"), "file": "../src/all.c", "command": command}]);
    sandbox.write("build/compile_commands.json", list.to_string());
    assert!(plans().contains("\"plan\":\"sum\""), "{}", plans());
    let broken = sandbox.write("build/compile_commands.json", "[{").run(&["recognize", "src"]);
    assert!(broken.stderr.contains("compile_commands.json: EOF"), "{broken:?}");
}
