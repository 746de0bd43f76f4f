//! Answers that are kept between runs are used only while all that they were made from stays the same.

use std::fs;
use std::path::PathBuf;

use crate::support::Sandbox;

/// Enough functions to be worth keeping. What they do is up to a header outside the folder.
fn tree() -> Sandbox {
    let function = |n| {
        format!("int f{n}(int *a, int n) {{ int s = START; for (int i = 0; i < n; i++) STEP(s, a[i]); return s; }}\n")
    };
    let sandbox =
        Sandbox::with("src/a.c", format!("#include \"step.h\"\n{}", String::from_iter((0..100).map(function))));
    sandbox.write("src/b.c", "int g(int *a, int n) { int s = 0; for (int i = 0; i <= n; i++) s += a[i]; return s; }\n");
    sandbox.write("include/step.h", "#ifndef STEP\n#define STEP(s, x) s += x\n#define START 0\n#endif\n");
    sandbox
}

fn kept(sandbox: &Sandbox) -> Vec<PathBuf> {
    fs::read_dir(sandbox.cache().join("answers")).into_iter().flatten().map(|it| it.unwrap().path()).collect()
}

/// The output, which is the same the first time, the second time and with no cache.
#[track_caller]
fn answer(sandbox: &Sandbox, command: &[&str]) -> String {
    let run = |more: &[&str]| sandbox.run(&[command, &["src", "--format", "json"], more].concat()).stdout;
    let fresh = run(&["--no-cache"]);
    assert!(run(&[]) == fresh && run(&[]) == fresh, "{command:?} differs from a fresh run");
    fresh
}

#[test]
fn an_answer_is_kept_and_is_not_written_again() {
    let sandbox = tree();
    sandbox.run(&["recognize", "src", "--no-cache"]).text();
    assert!(kept(&sandbox).is_empty());
    for command in ["recognize", "check"] {
        answer(&sandbox, &[command]);
    }
    let times = || Vec::from_iter(kept(&sandbox).iter().map(|it| it.metadata().unwrap().modified().unwrap()));
    let before = times();
    assert!(answer(&sandbox, &["recognize", "--check"]).contains("\"plan\":\"sum\""));
    assert_eq!((times(), before.len()), (before.clone(), 2));
}

#[test]
fn any_change_to_an_input_gives_a_new_answer() {
    let product = "#define STEP(s, x) s *= x\n#define START 1\n";
    let flags = r#"[{"directory": ".", "file": "src/a.c", "arguments": ["cc", "-DSTEP(s,x)=s*=x", "-DSTART=1"]}]"#;
    for (path, text) in [
        ("src/b.c", "int g(int *a, int n) { int s = 0; for (int i = 0; i <  n; i++) s += a[i]; return s; }\n"),
        ("include/step.h", product),
        ("src/.ignore", "b.c"),
        ("src/include/step.h", product),
        ("compile_commands.json", flags),
        (".plansight/plans/total.plan.c", include_str!("../library/total.plan.c")),
    ] {
        let sandbox = tree();
        let both = || [answer(&sandbox, &["recognize"]), answer(&sandbox, &["check"])];
        let before = both();
        sandbox.write(path, text);
        assert!(both() != before, "{path} made no difference");
    }
}

#[test]
fn other_options_get_other_answers() {
    let sandbox = tree();
    let plain = answer(&sandbox, &["recognize"]);
    for option in ["--explain", "--trace", "--exclude=src/b.c", "--no-built-in"] {
        assert!(answer(&sandbox, &["recognize", option]) != plain, "{option}");
    }
}

#[test]
fn a_damaged_answer_is_worked_out_again() {
    let sandbox = tree();
    let whole = answer(&sandbox, &["recognize"]);
    let path = &kept(&sandbox)[0];
    let mut bytes = fs::read(path).unwrap();
    let at = bytes.windows(5).position(|it| it == b"\"sum\"").unwrap();
    bytes[at + 1] = b'h';
    for damaged in [&bytes[..], &bytes[..100], b""] {
        fs::write(path, damaged).unwrap();
        assert!(answer(&sandbox, &["recognize"]) == whole);
    }
}
