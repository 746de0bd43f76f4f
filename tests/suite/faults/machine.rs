//! A machine that lacks room or tools.

use std::fs::{self, File};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;
use std::process::Command;

use serde_json::json;

use super::{Scene, listing};
use crate::support::Run;

/// Input 3 needs 4 MB for a moment, and goes wrong without them.
const SAVES: &str = "static char all[4000000]; FILE *f = fopen(\"f\", \"w\"); \
                     if (!f || n == 3 && !fwrite(all, sizeof all, 1, f) || fclose(f)) n = 0; remove(\"f\");";

/// The same command, as `"$@"` of a script. `shell` are the words up to `sh`.
fn within(shell: &[&str], script: &str, command: &Command) -> Command {
    let mut outer = Command::new(shell[0]);
    outer.args(&shell[1..]).args(["-c", script, "sh"]).arg(command.get_program()).args(command.get_args());
    outer.current_dir(command.get_current_dir().unwrap());
    outer.envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))));
    outer
}

/// With a disk of its own for a folder. It is mounted where no other process sees it.
fn on_a_disk(folder: &Path, size: &str, script: &str, command: &Command) -> Run {
    fs::create_dir_all(folder).unwrap();
    let script = format!("mount -t tmpfs -o size={size} disk {folder:?} || exit 99; {script}");
    Run::of(&mut within(&["unshare", "--map-root-user", "--mount", "sh"], &script, command))
}

#[test]
#[ignore = "needs unshare, and the right to use it"]
fn a_full_scratch_disk_is_no_failing_test() {
    for scene in [Scene::program(SAVES), Scene::project(SAVES)] {
        for words in ["locate --no-cache", "repair --no-cache"] {
            for size in ["16k", "3m"] {
                let script = "\"$@\"; status=$?; ls -A \"$TMPDIR\"; exit $status";
                let run = on_a_disk(&scene.scratch(), size, script, &scene.command(words));
                run.fails_with("the disk is full at");
                assert_eq!(run.stdout, "");
            }
        }
    }
}

#[test]
#[ignore = "needs unshare, and the right to use it"]
fn a_full_cache_disk_spoils_no_later_run() {
    let (scene, script) = (Scene::project(SAVES), "\"$@\" && exit 98; mount -o remount,size=50m disk && \"$@\"");
    let run = on_a_disk(&scene.sandbox.cache(), "3m", script, &scene.command("locate --technique cgfl"));
    assert!(run.stderr.contains("the disk is full at"), "{run:?}");
    assert_eq!(run.json()["tests"], json!({"passed": 2, "failed": 1}));
}

#[test]
#[ignore = "needs unshare, and the right to use it"]
fn a_batch_records_nothing_of_a_full_disk() {
    let scene = Scene::program(SAVES);
    let (results, batch) = (scene.root.join("results"), || scene.command("batch --hint none --out ../results"));
    on_a_disk(&results, "4k", "\"$@\"", &batch()).fails_with("No space left on device");
    on_a_disk(&scene.scratch(), "3m", "\"$@\"", &batch()).fails_with("the disk is full at");
    Run::of(&mut batch()).text();
    assert!(fs::read_to_string(results.join("results.jsonl")).unwrap().contains(r#""passed":2,"failed":1"#));
}

#[test]
#[ignore = "needs unshare, and the right to use it"]
fn a_patch_that_finds_no_room_changes_nothing() {
    let scene = Scene::program("");
    let script = "cp main.c ../disk; ln -sf ../disk/main.c .; \"$@\" >/dev/null; status=$?; ls -A ../disk; cat main.c; \
                  exit $status";
    let before = fs::read_to_string(scene.sandbox.folder().join("main.c")).unwrap();
    let run = on_a_disk(&scene.root.join("disk"), "4k", script, &scene.command("repair --apply"));
    run.fails_with("no file was changed, as main.c cannot be: No space left on device");
    assert_eq!(run.stdout, format!("main.c\n{before}"));
}

#[test]
fn saved_spectra_outlast_a_failure_to_save_them_again() {
    let scene = Scene::program("");
    Run::of(&mut scene.command("locate --technique cgfl --save spectra")).text();
    let before = listing(&scene.sandbox.folder());
    let again = scene.sandbox.command(&["locate", "main.c", "--spectra", "spectra", "--save", "spectra", "--no-cache"]);
    Run::of(&mut within(&["sh"], "ulimit -f 0; exec \"$@\"", &again)).fails_with("cannot save the spectra");
    assert_eq!(listing(&scene.sandbox.folder()), before);
}

#[test]
fn a_limit_on_files_and_a_full_standard_output_are_errors() {
    for (scene, words) in
        [(Scene::program(""), "locate"), (Scene::program(""), "batch --out ../results"), (Scene::project(""), "repair")]
    {
        let limited = Run::of(&mut within(&["sh"], "ulimit -f 8; exec \"$@\"", &scene.command(words)));
        limited.fails_with("which `ulimit -f` forbids");
        let full = File::options().write(true).open("/dev/full").unwrap();
        Run::of(scene.command(words).stdout(full)).fails_with("cannot write to standard output");
        assert!(scene.is_clean());
    }
}

#[test]
fn a_missing_tool_is_named() {
    let (program, project) = (Scene::program(""), Scene::project(""));
    let tools = project.root.join("tools");
    fs::create_dir(&tools).unwrap();
    let run = |scene: &Scene, words| Run::of(scene.command(words).env("PATH", &tools).env_remove("CC"));
    for words in ["locate", "repair", "batch --out ../results"] {
        run(&program, words).fails_with("cannot find the C compiler `cc`");
    }
    run(&program, "locate --since HEAD").fails_with("git cannot be run");
    run(&project, "locate").fails_with("cannot find `make`");
    let folders = std::env::split_paths(&std::env::var_os("PATH").unwrap()).collect::<Vec<_>>();
    let make = folders.iter().map(|it| it.join("make")).find(|it| it.exists()).unwrap();
    symlink(make, tools.join("make")).unwrap();
    run(&project, "locate").fails_with("cc: No such file");
    assert!(program.is_clean() && project.is_clean());
}

#[test]
fn a_broken_compiler_is_not_a_students_mistake() {
    let scene = Scene::program("");
    let compiler = scene.root.join("cc");
    fs::write(&compiler, "#!/bin/sh\necho 'cannot execute cc1' >&2; exit 1").unwrap();
    fs::set_permissions(&compiler, fs::Permissions::from_mode(0o700)).unwrap();
    let run = Run::of(scene.command("batch --out ../results").env("CC", compiler));
    run.fails_with("the C compiler can build no program");
    assert!(listing(&scene.root.join("results/records")).is_empty());
}
