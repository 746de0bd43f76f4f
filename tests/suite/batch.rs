//! `batch`, and `--shard` for it and for `recognize`.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::locate::add_tests;
use crate::support::{Run, Sandbox, in_repository};

fn largest(comparison: &str) -> String {
    format!(
        "#include <stdio.h>\nint main(void) {{\n    int v[3];\n    scanf(\"%d %d %d\", v, v + 1, v + 2);\n    int top = v[0];\n    \
         for (int i = 1; i < 3; i++)\n        if (v[i] {comparison} top) top = v[i];\n    printf(\"%d\\n\", top);\n}}\n"
    )
}

fn class() -> Sandbox {
    let sandbox = Sandbox::with("class/ada.c", largest(">"));
    sandbox.write("class/bob/src/main.c", largest("<")).write("class/cy.c", largest("<"));
    sandbox.write("class/dee.c", "int main(void) { return oops; }\n").write("class/notes.txt", "");
    sandbox.write("class/=eve.c", "int main(void) { for (;;); }\n");
    add_tests(&sandbox, &[("rising", "711 712 713", "713\n"), ("falling", "9 8 7", "9\n"), ("level", "4 4 4", "4\n")]);
    sandbox
}

fn batch(sandbox: &Sandbox, options: &[&str]) -> Run {
    sandbox.run(&[&["batch", "class", "--tests", "tests", "--steps", "1000000"], options].concat())
}

fn read(sandbox: &Sandbox, name: &str) -> String {
    fs::read_to_string(sandbox.folder().join("plansight-results").join(name)).unwrap()
}

/// By name.
fn results(sandbox: &Sandbox) -> BTreeMap<String, Value> {
    let lines: Vec<Value> =
        read(sandbox, "results.jsonl").lines().map(|it| serde_json::from_str(it).unwrap()).collect();
    lines.into_iter().map(|it| (it["name"].as_str().unwrap().into(), it)).collect()
}

fn files(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let all = ignore::Walk::new(folder).flatten().filter(|it| it.path().is_file());
    all.map(|it| (it.path().strip_prefix(folder).unwrap().display().to_string(), fs::read(it.path()).unwrap()))
        .collect()
}

#[test]
fn a_class_gets_a_summary_a_table_and_feedback() {
    let sandbox = class();
    let summary = batch(&sandbox, &["--require", "maximum"]).text();
    insta::assert_snapshot!([summary, read(&sandbox, "results.csv"), read(&sandbox, "feedback/cy.c.txt")].join("\n"));
    assert!(read(&sandbox, "feedback/dee.c.txt").contains("class/dee.c:1:"));
}

#[test]
fn feedback_goes_as_deep_as_is_asked_and_keeps_the_tests_and_the_reference_secret() {
    let sandbox = class();
    sandbox.write("solution.c", largest("/* mine */ >="));
    let feedback = |options: &[&str]| {
        batch(&sandbox, &[&["--reference", "solution.c"], options].concat()).text();
        read(&sandbox, "feedback/cy.c.txt")
    };
    let [none, chunk, line, patch] = ["none", "chunk", "line", "patch"].map(|depth| feedback(&["--hint", depth]));
    assert!(
        !none.contains("`main`") && chunk.contains("`main`") && !chunk.contains("line 7:") && line.contains("line 7:")
    );
    assert!(!line.contains("v[i] > top") && patch.contains("+        if (v[i] > top)"), "{patch}");
    assert!(!patch.contains("71") && !patch.contains("reference"), "{patch}");
    let tests = feedback(&["--reveal", "tests"]);
    assert!(tests.contains("instead of \"713\"") && !tests.contains("reference"), "{tests}");
    assert!(feedback(&["--reveal", "tests,reference"]).contains("The reference has"));
}

#[test]
fn a_mistake_is_named_in_words_that_others_share() {
    let sandbox = Sandbox::with("class/ada.c", largest(">").replace("    int top", "    puts(\"?\");\n    int top"));
    sandbox.write("class/bob.c", largest(">").replace("int top", "float top"));
    add_tests(&sandbox, &[("rising", "1 2 3", "3\n"), ("falling", "9 8 7", "9\n")]);
    batch(&sandbox, &[]).text();
    let results = results(&sandbox);
    assert_eq!(results["ada.c"]["mistake"], "Removing a statement cures it");
    let warned = results["bob.c"]["mistake"].as_str().unwrap();
    assert!(warned.starts_with("The compiler warns: format") && !warned.contains("line"), "{warned}");
}

#[test]
fn a_harness_is_linked_into_each_and_is_never_blamed() {
    let sandbox = Sandbox::with("mine/twice.h", "int twice(int);\n");
    let harness = "#include <stdio.h>\n#include \"twice.h\"\nint main(void) { int n; scanf(\"%d\", &n);\nprintf(\"%d\\n\", twice(n)); }\n";
    sandbox
        .write("mine/harness.c", harness)
        .write("class/ada.c", "#include \"twice.h\"\nint twice(int n) { return 2 * n; }\n");
    sandbox.write("class/bob/twice.c", "int twice(int n) {\n    return n + 2;\n}\n");
    sandbox.write("class/bob/harness.c", "int main(void) { return 0; }\n");
    add_tests(&sandbox, &[("two", "2", "4\n"), ("five", "5", "10\n")]);
    batch(&sandbox, &["--with", "mine/harness.c", "--with", "mine/twice.h"]).text();
    let results = results(&sandbox);
    assert_eq!(results["ada.c"]["status"], "passed", "{results:#?}");
    assert_eq!(
        json!([results["bob"]["fault"]["file"], results["bob"]["tests"]["passed"]]),
        json!(["class/bob/twice.c", 1])
    );
}

#[test]
fn no_submission_reads_another_or_an_expected_output() {
    let sandbox = Sandbox::with("class/ada.c", largest(">"));
    add_tests(&sandbox, &[("only", "1 2 3", "3\n")]);
    let root = sandbox.folder().canonicalize().unwrap();
    let root = root.display();
    let showing = |path: &str| {
        format!(
            "#include <stdio.h>\nint main(void) {{ FILE *f = fopen(\"{path}\", \"r\"); if (f && fgetc(f) != EOF) puts(\"3\"); }}\n"
        )
    };
    sandbox.write("class/beside.c", "#include \"ada.c\"\n").write("class/up/main.c", "#include \"../ada.c\"\n");
    sandbox.write("class/absolute.c", format!("#include \"{root}/class/ada.c\"\n"));
    let answer = "#include <stdio.h>\nint main(void) { printf(\"%d\\n\",\n#include \"../tests/only.out\"\n); }\n";
    sandbox.write("class/answer.c", answer).write("class/opens_answer.c", showing(&format!("{root}/tests/only.out")));
    sandbox.write("class/opens_ada.c", showing(&format!("{root}/class/ada.c"))).write("class/linked/readme", "");
    std::os::unix::fs::symlink("../ada.c", sandbox.folder().join("class/linked/main.c")).unwrap();
    std::os::unix::fs::symlink("ada.c", sandbox.folder().join("class/link.c")).unwrap();
    batch(&sandbox, &[]).text();
    let statuses: Value = results(&sandbox).into_iter().map(|(name, it)| (name, it["status"].clone())).collect();
    let expected = json!({"ada.c": "passed", "beside.c": "not_compiled", "up": "not_compiled", "absolute.c": "not_compiled",
        "answer.c": "not_compiled", "opens_answer.c": "failed", "opens_ada.c": "failed", "linked": "not_run", "link.c": "not_run"});
    assert_eq!(statuses, expected);
}

#[test]
fn no_submission_stops_another() {
    let sandbox = Sandbox::with("class/zoe.c", largest(">"));
    add_tests(&sandbox, &[("only", "1 2 3", "3\n")]);
    sandbox.write("class/forks.c", "int fork(void);\nint main(void) { for (;;) fork(); }\n");
    sandbox.write("class/floods.c", "#include <stdio.h>\nint main(void) { for (;;) printf(\"%9999d\", 1); }\n");
    sandbox.write("class/utf16.c", b"\xFF\xFEi\0").write("class/empty/notes.txt", "");
    sandbox.write("class/piped/main.c", "#include \"pipe.h\"\nint main(void) {}\n");
    Run::of(Command::new("mkfifo").args(["class/pipe.c", "class/piped/pipe.h"]).current_dir(sandbox.folder())).text();
    batch(&sandbox, &["--hint", "none"]).text();
    let statuses: Vec<_> = results(&sandbox).into_values().map(|it| it["status"].clone()).collect();
    assert_eq!(statuses, ["not_run", "failed", "failed", "not_run", "not_compiled", "not_run", "passed"]);
}

#[test]
fn each_of_the_graders_layouts_gives_the_same_verdicts_and_hides_its_answers() {
    let layouts = [
        ["#.in", "#.ans"],
        ["input#.txt", "output#.txt"],
        ["in.#.txt", "out.#.txt"],
        ["input/#.txt", "output/#.txt"],
        ["input/input#.txt", "output/output#.txt"],
    ];
    for [input, output] in layouts {
        let sandbox = Sandbox::with("class/bob.c", largest("<"));
        let peek = format!(
            "#include <stdio.h>\nint main(void) {{ if (fopen(\"{}\", \"r\")) puts(\"4\"); }}\n",
            output.replace('#', "7")
        );
        sandbox.write("class/peek.c", peek);
        for (name, given, wanted) in [("7", "4 4 4", "4\r\n"), ("12", "1 2 3", "3")] {
            sandbox.write(&format!("tests/{}", input.replace('#', name)), given);
            sandbox.write(&format!("tests/{}", output.replace('#', name)), wanted);
        }
        batch(&sandbox, &["--hint", "none"]).text();
        let results = results(&sandbox);
        let verdicts = json!([
            results["bob.c"]["tests"]["passed"],
            results["bob.c"]["failures"][0]["test"],
            results["peek.c"]["tests"]["passed"]
        ]);
        assert_eq!(verdicts, json!([1, "12", 0]), "{input}");
    }
}

#[test]
fn a_run_that_is_killed_goes_on_and_only_what_changed_is_marked_again() {
    let (sandbox, whole) = (class(), class());
    batch(&whole, &[]).text();
    let mut child = sandbox
        .command(&["batch", "class", "--tests", "tests", "--steps", "1000000", "--threads", "1"])
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    let first = sandbox.folder().join("plansight-results/feedback/ada.c.txt");
    while !first.exists() && child.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    batch(&sandbox, &[]).text();
    assert_eq!(files(&sandbox.folder().join("plansight-results")), files(&whole.folder().join("plansight-results")));

    sandbox.write("plansight-results/feedback/bob.txt", "The teacher's own words.").write("class/cy.c", largest(">"));
    batch(&sandbox, &[]).text();
    assert_eq!(read(&sandbox, "feedback/bob.txt"), "The teacher's own words.");
    assert_eq!(results(&sandbox)["cy.c"]["status"], "passed");
}

#[test]
fn what_is_wrong_with_the_teachers_own_files_stops_the_run() {
    let sandbox = class();
    batch(&sandbox, &["--out", "tests"]).fails_with("tests holds other files");
    batch(&sandbox, &["--require", "maximun"]).fails_with("maximum");
    batch(&sandbox, &["--with", "absent.c"]).fails_with("absent.c: no such file");
    batch(&sandbox, &["--shard", "3/2"]).fails_with("K from 1 to N");
    Run::of(sandbox.command(&["batch", "class", "--tests", "tests"]).env("CC", "absent-cc")).fails_with("absent-cc");
    sandbox.run(&["batch", "tests", "--tests", "tests"]).fails_with("holds no submission");
}

#[test]
fn shards_merge_to_the_bytes_of_one_run() {
    let sandbox = class();
    batch(&sandbox, &["--out", "whole"]).text();
    for shard in ["2/3", "1/3", "3/3"] {
        batch(&sandbox, &["--shard", shard]).text();
    }
    let done = files(&sandbox.folder().join("plansight-results/records"));
    batch(&sandbox, &[]).text();
    assert_eq!((done.len(), &done), (5, &files(&sandbox.folder().join("whole/records"))));
    assert_eq!(files(&sandbox.folder().join("plansight-results")), files(&sandbox.folder().join("whole")));

    let code = in_repository("examples");
    let code = code.to_str().unwrap();
    for shard in ["1", "2", "3"] {
        sandbox.write(
            &format!("{shard}.json"),
            sandbox.run(&["recognize", code, "--shard", &format!("{shard}/3")]).text(),
        );
    }
    for format in ["json", "text"] {
        let merged = sandbox.run(&["recognize", "--merge", "3.json", "1.json", "2.json", "--format", format]).text();
        assert_eq!(merged, sandbox.run(&["recognize", code, "--format", format]).text());
    }
    sandbox.run(&["recognize", "--merge", "1.json", "3.json"]).fails_with("shard 2/3 is missing");
    sandbox.run(&["recognize", "--merge", "1.json", "1.json", "2.json"]).fails_with("shard 1/3 is named twice");
    sandbox.run(&["recognize", "--merge", "class/ada.c"]).fails_with("class/ada.c: this is not the whole output");
}

/// Runs the code block of the manual that has some words, with the binary on the path.
fn follow_recipe(sandbox: &Sandbox, words: &str) {
    let manual = fs::read_to_string(in_repository("docs/batch.md")).unwrap();
    let recipe =
        manual.split("```sh\n").skip(1).filter_map(|it| it.split("```").next()).find(|it| it.contains(words)).unwrap();
    let binary = Path::new(env!("CARGO_BIN_EXE_plansight")).parent().unwrap();
    let path =
        format!("{}:{}:{}", sandbox.folder().join("bin").display(), binary.display(), std::env::var("PATH").unwrap());
    let mut shell = Command::new("sh");
    Run::of(
        shell
            .args(["-ec", recipe])
            .current_dir(sandbox.folder())
            .env("PATH", path)
            .env("PLANSIGHT_CACHE", sandbox.cache()),
    )
    .text();
}

#[test]
#[ignore = "needs GNU parallel"]
fn the_recipes_for_gnu_parallel_work() {
    let sandbox = class();
    fs::remove_file(sandbox.folder().join("class/=eve.c")).unwrap();
    follow_recipe(&sandbox, "parallel plansight batch");
    assert_eq!(results(&sandbox).len(), 4);
    sandbox.write("src/ada.c", largest(">"));
    follow_recipe(&sandbox, "--merge");
    assert!(fs::read_to_string(sandbox.folder().join("outline.txt")).unwrap().contains("[maximum]"));
}

/// `sbatch` is a stand-in that runs each task of an array in turn, with the variables that Slurm documents.
#[test]
fn the_recipe_for_a_slurm_array_works() {
    let sandbox = class();
    fs::remove_file(sandbox.folder().join("class/=eve.c")).unwrap();
    let sbatch = r#"#!/bin/sh -e
last=1
for word; do case $word in --array=1-*) last=${word#*-*-*-} ;; --wrap=*) command=${word#*=} ;; esac; done
for task in $(seq "$last"); do SLURM_ARRAY_TASK_ID=$task SLURM_ARRAY_TASK_COUNT=$last sh -c "$command" >>slurm.out; done
echo 1
"#;
    sandbox.write("bin/sbatch", sbatch);
    fs::set_permissions(sandbox.folder().join("bin/sbatch"), std::os::unix::fs::PermissionsExt::from_mode(0o755))
        .unwrap();
    follow_recipe(&sandbox, "sbatch");
    assert_eq!(results(&sandbox).len(), 4);
    assert_eq!(fs::read_to_string(sandbox.folder().join("slurm.out")).unwrap().matches("1 submission:").count(), 4);
}
