//! The plan store, as a user meets it: it must never change a result or stop a command.

use std::fs;
use std::path::PathBuf;
use std::process::Stdio;

use crate::support::{Run, Sandbox, in_repository};

const SUM: &str = "int f(int *a, int n) { int s = 0; for (int i = 0; i < n; i++) s += a[i]; return s; }";

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::with("f.c", SUM);
    sandbox.write("plans/total.plan.c", fs::read(in_repository("tests/library/total.plan.c")).unwrap());
    sandbox
}

const RECOGNIZE: [&str; 5] = ["recognize", "f.c", "--no-built-in", "--library", "plans"];

#[track_caller]
fn assert_recognised(run: Run) {
    assert_eq!(run.stderr, "");
    let text = run.text();
    assert!(text.contains("Adds up `a` into `s`."), "{text}");
}

fn database(sandbox: &Sandbox) -> PathBuf {
    let entries = fs::read_dir(sandbox.cache().join("plans")).unwrap().map(|entry| entry.unwrap().path());
    let stores: Vec<_> = entries.filter(|path| path.is_dir()).collect();
    assert_eq!(stores.len(), 1);
    stores[0].join("index/db")
}

#[test]
fn the_store_is_made_on_first_use_and_gives_the_same_answers() {
    let sandbox = Sandbox::new();
    let example = in_repository("examples/statistics");
    let arguments = ["recognize", example.to_str().unwrap(), "--format", "json"];
    let cold = sandbox.run(&arguments).text();
    assert!(database(&sandbox).exists());
    assert_eq!(sandbox.run(&arguments).text(), cold);
}

#[test]
fn an_edited_plan_is_compiled_again() {
    let sandbox = sandbox();
    assert_recognised(sandbox.run(&RECOGNIZE));
    let plan = fs::read_to_string(sandbox.folder().join("plans/total.plan.c")).unwrap();
    sandbox.write("plans/total.plan.c", plan.replace("Adds up", "Sums up"));
    assert!(sandbox.run(&RECOGNIZE).text().contains("Sums up `a`"));
}

#[test]
fn a_damaged_store_is_rebuilt() {
    let sandbox = sandbox();
    assert_recognised(sandbox.run(&RECOGNIZE));
    fs::write(database(&sandbox), "rubbish").unwrap();
    assert_recognised(sandbox.run(&RECOGNIZE));
    assert!(fs::read(database(&sandbox)).unwrap().windows(5).any(|bytes| bytes == b"total"));
}

#[test]
fn eight_commands_at_once_all_succeed() {
    let sandbox = sandbox();
    // The first eight race to make the store, and the next to read it.
    for _ in 0..2 {
        std::thread::scope(|scope| {
            for _ in 0..8 {
                scope.spawn(|| assert_recognised(Run::of(sandbox.command(&RECOGNIZE).stdin(Stdio::null()))));
            }
        });
    }
}

#[test]
fn a_cache_folder_that_cannot_be_made_does_no_harm() {
    let sandbox = sandbox();
    assert_recognised(Run::of(sandbox.command(&RECOGNIZE).env("PLANSIGHT_CACHE", "f.c/cache")));
}

#[cfg(unix)]
#[test]
fn a_read_only_home_does_no_harm() {
    use std::os::unix::fs::PermissionsExt;

    let sandbox = sandbox();
    let read_only = sandbox.folder().join("home");
    fs::create_dir(&read_only).unwrap();
    fs::set_permissions(&read_only, fs::Permissions::from_mode(0o555)).unwrap();
    // Permissions do not stop root, but a home that is a file does.
    for home in [read_only, sandbox.folder().join("f.c")] {
        let mut command = sandbox.command(&RECOGNIZE);
        assert_recognised(Run::of(
            command.env_remove("PLANSIGHT_CACHE").env_remove("XDG_CACHE_HOME").env("HOME", home),
        ));
    }
}
