//! Layered libraries, the commands that change them, and what a kill leaves of them.

use std::fs;
use std::process::Stdio;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use serde_json::{Value, json};

use crate::support::{Run, Sandbox};

const CODE: &str = "int f(int *a, int n) { int s = 0; for (int i = 0; i < n; i++) s += a[i]; return s; }
int g(int *a, int n) { int s = 0; for (int i = 0; i < n; i++) s = (s >> 3) ^ (s & a[i]); return s; }";

fn function(name: &str, shift: usize) -> String {
    format!(
        "int {name}(int *items, int count) {{ int total = 0; for (int i = 0; i < count; i++) total = (total >> {shift}) ^ (total & items[i]); return total; }}\n"
    )
}

/// With a shift of 3, it is the plan of `g`.
fn plan(verb: &str, shift: usize) -> String {
    format!("/*---\nsummary = \"{verb} {{items}}.\"\nfamily = \"mixing\"\n---*/\n{}", function("plan", shift))
}

fn run(sandbox: &Sandbox, command: &str) -> Run {
    sandbox.run(&command.split(' ').collect::<Vec<_>>())
}

fn outline(sandbox: &Sandbox) -> String {
    run(sandbox, "recognize a.c").text()
}

fn shown(sandbox: &Sandbox, name: &str) -> Value {
    run(sandbox, &format!("plans show {name} --format json")).json()
}

#[test]
fn the_nearer_layer_wins_and_a_broken_file_leaves_the_farther_plan() {
    let sandbox = Sandbox::with("a.c", CODE);
    run(sandbox.write("mix.plan.c", plan("Mixes", 3)), "plans add mix.plan.c --user").text();
    assert!(outline(&sandbox).contains("Mixes `a`"));
    assert!(outline(sandbox.write(".plansight/plans/mix.plan.c", plan("Stirs", 3))).contains("Stirs `a`"));
    assert!(run(&sandbox, "plans lint mix").text().contains("takes the place of"));
    assert!(
        run(sandbox.write("own/mix.plan.c", plan("Beats", 3)), "recognize a.c --library own").text().contains("Beats")
    );

    let below =
        Run::of(sandbox.command(&["recognize", "../a.c", "--no-built-in"]).current_dir(sandbox.folder().join("own")));
    assert!(below.text().contains("Stirs `a`"));

    let broken =
        run(sandbox.write(".plansight/plans/mix.plan.c", plan("Stirs", 3).replace("family", "famly")), "recognize a.c");
    assert!(
        broken.stderr.contains(".plansight/plans/mix.plan.c:3: in the header: unknown field `famly`"),
        "{broken:#?}"
    );
    assert!(broken.text().contains("Mixes `a`"));
}

#[test]
fn an_extension_adds_forms_and_changes_keys() {
    let sandbox = Sandbox::with("a.c", CODE);
    let extension =
        format!("/*---\nextends = true\nsummary = \"Totals {{items}}.\"\n---*/\n{}", function("variant_odd", 3));
    let text = outline(sandbox.write(".plansight/plans/sum.plan.c", &extension));
    assert_eq!(text.matches("Totals `a`.  [sum]").count(), 2, "{text}");
    let sum = shown(&sandbox, "sum");
    assert_eq!((&sum["layer"], &sum["extended_by"]), (&json!("built-in"), &json!([".plansight/plans/sum.plan.c"])));

    let orphan = run(sandbox.write(".plansight/plans/summ.plan.c", extension), "plans lint summ");
    assert!(
        orphan.status == 1 && orphan.stdout.contains("summ.plan.c:2: no farther library has a plan"),
        "{orphan:#?}"
    );
}

#[test]
fn remove_deletes_an_own_plan_and_disables_a_farther_one() {
    let sandbox = Sandbox::with("a.c", CODE);
    run(sandbox.write("mix.plan.c", plan("Mixes", 3)), "plans add mix.plan.c").text();
    insta::assert_snapshot!(run(&sandbox, "plans remove mix sum").text(), @r"
    mix: deleted .plansight/plans/mixing/mix.plan.c
    sum: disabled by .plansight/plans/sum.plan.c
    ");
    assert!(!outline(&sandbox).contains("[sum]") && !outline(&sandbox).contains("[mix]"));
    run(&sandbox, "plans show sum").fails_with("`plansight plans add sum` brings it back");
    run(&sandbox, "plans add sum").text();
    assert!(outline(&sandbox).contains("[sum]"));
    run(&sandbox, "plans remove summ").fails_with("did you mean `sum`?");
}

#[test]
fn add_overwrites_nothing_unasked_and_one_bad_file_stops_no_other() {
    let sandbox = Sandbox::with("new/mix.plan.c", plan("Mixes", 3));
    sandbox.write("new/bad.plan.c", "int plan;").write("new/vague.plan.c", plan("Blends {nothing} and", 4));
    let added = run(&sandbox, "plans add new");
    added.fails_with("new/bad.plan.c:1: no header");
    added.fails_with("new/vague.plan.c:5: `plan` has no parameter or local `nothing`");
    assert_eq!(added.stdout, "mix: wrote .plansight/plans/mixing/mix.plan.c\n");

    run(sandbox.write("new/mix.plan.c", plan("Stirs", 3)), "plans add new/mix.plan.c").fails_with("give --force");
    assert_eq!(shown(&sandbox, "mix")["summary"], "Mixes {items}.");
    run(&sandbox, "plans add new/mix.plan.c --force").text();
    assert_eq!(shown(&sandbox, "mix")["summary"], "Stirs {items}.");
}

#[test]
fn an_export_comes_back_byte_for_byte() {
    let saved = [b"\xEF\xBB\xBF// caf\xE9\r\n", plan("M\u{e9}lange", 3).replace('\n', "\r\n").as_bytes()].concat();
    let from = Sandbox::with(".plansight/plans/mix.plan.c", &saved);
    run(&from, "plans remove sum").text();
    run(&from, "plans export -o all.tar").text();
    run(&from, "plans export mean -o all.tar").fails_with("give --force");
    run(&from, "plans export mean -o copies").text();
    assert!(from.folder().join("copies/mean.plan.c").exists());

    let to = Sandbox::with("all.tar", fs::read(from.folder().join("all.tar")).unwrap());
    run(to.write("a.c", CODE), "plans import all.tar").text();
    assert_eq!(fs::read(to.folder().join(".plansight/plans/mixing/mix.plan.c")).unwrap(), saved);
    assert!(outline(&to).contains("M\u{e9}lange `a`") && !outline(&to).contains("[sum]"));
    run(&to, "plans import a.c").fails_with("a.c: this is neither a tar archive");
}

#[test]
fn a_crowd_of_plans_gives_the_answers_of_a_few_even_from_a_damaged_store() {
    let sandbox = Sandbox::with("a.c", CODE);
    let few = outline(sandbox.write(".plansight/plans/mix.plan.c", plan("Mixes", 3)));
    for number in 0..520 {
        sandbox.write(
            &format!(".plansight/plans/p{number}.plan.c"),
            plan("Other", 3).replace(">> 3", &format!("% {}", number + 3)),
        );
    }
    assert_eq!(outline(&sandbox), few);
    let stores = fs::read_dir(sandbox.cache().join("plans")).unwrap().map(|it| it.unwrap().path());
    let packs: Vec<_> =
        stores.filter_map(|it| fs::read_dir(it.join("packs")).ok()).flatten().map(|it| it.unwrap().path()).collect();
    assert_eq!(packs.len(), 2);
    for pack in packs {
        // The seal at its end stays, so the damage is met only when a plan is fetched.
        let mut bytes = fs::read(&pack).unwrap();
        bytes.iter_mut().rev().skip(8).for_each(|it| *it ^= 1);
        fs::write(pack, bytes).unwrap();
    }
    assert_eq!([outline(&sandbox), outline(&sandbox)], [few.as_str(); 2]);
}

#[test]
fn commands_that_add_to_one_plan_at_once_all_count() {
    let sandbox = Sandbox::with(".plansight/plans/mix.plan.c", plan("Mixes", 3));
    sandbox.write("a.c", (4..8).map(|shift| function(&format!("f{shift}"), shift)).collect::<String>());
    std::thread::scope(|scope| {
        for line in 1..=4 {
            let sandbox = &sandbox;
            scope.spawn(move || {
                run(sandbox, &format!("plans learn a.c:{line} --name mix --variant --no-built-in")).text()
            });
        }
    });
    assert_eq!(shown(&sandbox, "mix")["forms"].as_array().unwrap().len(), 5);
}

#[test]
fn kills_at_random_moments_lose_nothing() {
    let sandbox = Sandbox::with("a.c", CODE);
    let versions = ["Mixes", "Stirs"];
    for (verb, shift) in versions.into_iter().flat_map(|verb| (3..13).map(move |shift| (verb, shift))) {
        sandbox.write(&format!("{verb}/mix{shift}.plan.c"), plan(verb, shift));
    }
    let import = |round: usize| sandbox.command(&["plans", "import", "--force", "--no-built-in", versions[round % 2]]);
    let start = Instant::now();
    Run::of(&mut import(0)).text();
    let (duration, is_over, mut random) = (start.elapsed(), AtomicBool::new(false), fastrand::Rng::with_seed(7));
    let assert_whole = || {
        let listed = run(&sandbox, "plans list --no-built-in --format json");
        assert_eq!((listed.json()["plans"].as_array().unwrap().len(), listed.stderr.as_str()), (10, ""));
    };
    std::thread::scope(|scope| {
        scope.spawn(|| std::iter::repeat_with(assert_whole).find(|()| is_over.load(Ordering::Relaxed)));
        for round in 1..25 {
            let mut child = import(round).stdout(Stdio::null()).spawn().unwrap();
            std::thread::sleep(duration.mul_f64(random.f64()));
            child.kill().and_then(|()| child.wait()).unwrap();
        }
        is_over.store(true, Ordering::Relaxed);
    });
    for shift in 3..13 {
        let kept =
            fs::read_to_string(sandbox.folder().join(format!(".plansight/plans/mixing/mix{shift}.plan.c"))).unwrap();
        assert!(versions.iter().any(|verb| kept == plan(verb, shift)), "{kept}");
        assert_eq!(shown(&sandbox, &format!("mix{shift}"))["summary"], format!("{} {{items}}.", &kept[17..22]));
    }
}
