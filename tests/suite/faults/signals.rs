//! A run that is stopped from outside.

use std::fs;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;

use super::{Scene, listing};
use crate::locate_running::wait_until;
use crate::support::Run;

/// No test comes here, but a mutant or an edit of the condition does.
const IF_EDITED: &str = "if (n > 7) STALL;";

fn send(signal: &str, target: impl ToString) {
    let kill = format!("kill -s {signal} -- {}", target.to_string());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

/// Returns once it waits for a process of this name.
fn stalled(scene: &Scene, words: &str, name: &str) -> Child {
    // A background job ignores SIGINT and `nohup` SIGHUP, and so would their children, unless the signal is handled.
    for signal in [signal_hook::consts::SIGINT, signal_hook::consts::SIGHUP] {
        signal_hook::flag::register_conditional_default(signal, Arc::new(true.into())).unwrap();
    }
    let child = scene.command(words).process_group(0).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    wait_until(&format!("`{words}` stalls"), || scene.processes().iter().any(|(_, it)| it == name));
    child
}

/// The signal goes to the whole group, as a terminal's does.
fn check_death(scene: &Scene, words: &str, name: &str, signals: &[&str]) {
    let before = listing(&scene.sandbox.folder());
    for signal in signals {
        let mut child = stalled(scene, words, name);
        send(signal, format!("-{}", child.id()));
        assert!(child.wait().unwrap().signal().is_some(), "{words}: {signal}");
        wait_until("all is cleaned up", || scene.is_clean());
        assert_eq!(listing(&scene.sandbox.folder()), before);
    }
}

#[test]
fn nothing_outlasts_a_death_in_the_build() {
    let scene = Scene::project("");
    let makefile = fs::read_to_string(scene.sandbox.folder().join("Makefile")).unwrap();
    // The object is half written, and the next run must not take it for whole.
    let gate = scene.root.join("gate");
    let slow = format!("above.o: above.c\n\t: >$@; [ -e {gate:?} ] || sleep 100; cc -c above.c\n");
    scene.sandbox.write("Makefile", makefile + &slow);
    check_death(&scene, "locate", "sleep", &["INT", "TERM", "HUP", "KILL"]);
    fs::write(gate, "").unwrap();
    assert_eq!(Run::of(&mut scene.command("locate --technique cgfl")).json()["tests"]["passed"], 2);
}

#[test]
fn nothing_outlasts_a_death_in_the_tests() {
    let forks = "fork(); fork(); STALL;";
    for words in ["repair --apply", "batch --out ../results"] {
        check_death(&Scene::program(forks), words, "stalled", &["INT", "TERM", "HUP", "KILL"]);
    }
    check_death(&Scene::project(forks), "locate", "stalled", &["INT", "KILL"]);
}

#[test]
fn nothing_outlasts_a_death_among_mutants_or_edits() {
    for words in ["locate", "repair --apply"] {
        check_death(&Scene::program(IF_EDITED), words, "stalled", &["TERM", "KILL"]);
        check_death(&Scene::project(IF_EDITED), words, "stalled", &["KILL"]);
    }
}

#[test]
fn an_interrupted_search_says_so_and_applies_nothing() {
    let scene = Scene::program(IF_EDITED);
    let before = listing(&scene.sandbox.folder());
    let child = stalled(&scene, "repair --apply", "stalled");
    send("INT", child.id());
    let output = child.wait_with_output().unwrap();
    let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(said.contains("the work was interrupted") && !output.status.success(), "{said}");
    assert!(scene.is_clean());
    assert_eq!(listing(&scene.sandbox.folder()), before);
}

#[test]
fn an_interruption_does_not_wait_for_the_build_of_mutants() {
    let scene = Scene::project("");
    let makefile = fs::read_to_string(scene.sandbox.folder().join("Makefile")).unwrap();
    let slow = "above.o: above.c\n\t[ ! -e $@ ] || sleep 1000; cc -c above.c\n";
    scene.sandbox.write("Makefile", makefile + slow);
    let child = stalled(&scene, "locate --budget 1000", "sleep");
    send("INT", child.id());
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && String::from_utf8_lossy(&output.stderr).contains("interrupted"), "{output:?}");
    assert!(scene.is_clean());
}

#[test]
fn names_in_tmp_are_put_back_after_a_kill_and_by_the_next_run_if_the_janitor_dies_too() {
    let lent = tempfile::Builder::new().prefix("a b").tempfile_in("/tmp").unwrap();
    let (old, new) = (lent.path(), lent.path().with_extension("new"));
    fs::write(old, "kept").unwrap();
    let scene = Scene::project(&format!("fopen({old:?}, \"w\"); fopen({new:?}, \"w\"); fork(); STALL;"));
    let is_as_it_was = || fs::read_to_string(old).unwrap() == "kept" && !new.exists();
    check_death(&scene, "locate", "stalled", &["KILL"]);
    assert!(is_as_it_was());

    let mut child = stalled(&scene, "locate", "stalled");
    let is_janitor =
        |id: &u32| fs::read(format!("/proc/{id}/cmdline")).is_ok_and(|it| it.starts_with(b"/bin/sh\0-c\0#"));
    send("KILL", scene.processes().into_iter().map(|(id, _)| id).find(is_janitor).unwrap());
    child.kill().and_then(|()| child.wait()).unwrap();
    wait_until("the janitor is gone", || !scene.processes().iter().any(|(id, _)| is_janitor(id)));
    assert!(!is_as_it_was() && !scene.is_clean());
    Run::of(Scene::program("").command("locate --technique cgfl").env("TMPDIR", scene.scratch())).text();
    assert!(is_as_it_was());
    wait_until("its processes are gone", || scene.is_clean());
}

#[test]
fn a_run_leaves_alone_the_folder_of_one_that_still_works() {
    let scene = Scene::program("STALL;");
    let mut child = stalled(&scene, "locate --timeout 100", "stalled");
    Run::of(Scene::program("").command("locate --technique cgfl").env("TMPDIR", scene.scratch())).text();
    assert!(scene.processes().iter().any(|(_, name)| name == "stalled") && !listing(&scene.scratch()).is_empty());
    child.kill().and_then(|()| child.wait()).unwrap();
    wait_until("all is cleaned up", || scene.is_clean());
}
