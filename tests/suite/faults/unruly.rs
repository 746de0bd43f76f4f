//! Tests that fork, hang or flood.

use serde_json::{Value, json};

use super::{Scene, listing};
use crate::locate_running::wait_until;
use crate::support::Run;

/// Checks that input 3 fails so, and that the others go as usual.
#[track_caller]
fn check_failure(scene: &Scene, options: &str, failure: &str) -> Value {
    let answer = Run::of(&mut scene.command(&format!("locate --technique cgfl{options}"))).json();
    assert_eq!(answer["tests"], json!({"passed": 1, "failed": 2}), "{answer}");
    assert!(answer["failures"].to_string().contains(failure), "{answer}");
    wait_until("all is cleaned up", || scene.is_clean());
    answer
}

#[test]
fn a_daemon_goes_with_the_run_even_if_it_is_not_confined() {
    let daemon = "if (!fork()) { setsid(); clearenv(); chdir(\"/\"); if (fork()) _exit(0); STALL; }";
    for scene in [Scene::program(daemon), Scene::project(daemon)] {
        for words in ["locate --technique cgfl", "locate --technique cgfl --unconfined"] {
            assert_eq!(Run::of(&mut scene.command(words)).json()["tests"], json!({"passed": 2, "failed": 1}));
            wait_until("the daemons are gone", || scene.is_clean());
        }
    }
}

#[test]
fn a_test_that_hangs_does_not_hold_up_the_build_that_runs_it() {
    check_failure(&Scene::project("if (n == 3) STALL;"), " --timeout 1", "does not end within 1s");
}

#[test]
fn a_flood_of_processes_is_stopped() {
    let scene = Scene::project("if (n == 3) { for (int i = 0; i < 1100 && fork() > 0; i++); STALL; }");
    let answer = check_failure(&scene, "", "killed by signal 9");
    assert!(answer["caveats"].to_string().contains("run more than 1024 processes"), "{answer}");
}

/// The files are sparse, and take no room.
#[test]
fn a_flood_of_output_is_stopped() {
    let flood = "if (n == 3) { ftruncate(1, 300 << 20); STALL; }";
    check_failure(&Scene::program(flood), "", "writing too much");
    check_failure(&Scene::project(flood), "", "writing too much");
}

#[test]
fn a_flood_of_files_is_stopped_and_taken_away() {
    // All are open before any grows, and the test makes no other call that is held.
    let flood = |files: usize, megabytes: usize| {
        format!(
            "if (n == 3) {{ int all[{files}]; char name[9];\n\
             for (int i = 0; i < {files}; i++) sprintf(name, \"flood%d\", i), all[i] = creat(name, 0600);\n\
             for (int i = 0; i < {files}; i++) ftruncate(all[i], {megabytes} << 20);\n pause(); }}"
        )
    };
    check_failure(&Scene::program(&flood(40, 10)), "", "writing too much");
    let scene = Scene::project(&flood(3, 1000));
    check_failure(&scene, "", "writing too much");
    assert!(listing(&scene.sandbox.cache()).iter().all(|(path, _)| !path.ends_with("flood0")));
}
