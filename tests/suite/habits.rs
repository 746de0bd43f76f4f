//! What any command-line tool is expected to do: settings, completions, manual pages, colour, pipes and schemas.

use std::process::Stdio;

use serde_json::Value;

use crate::support::{Run, Sandbox, assert_valid};

const SUM: &str = "int f(int *a, int n) { int s = 0; for (int i = 0; i < n; i++) s += a[i]; return s; }\n";

fn with_settings(settings: impl AsRef<[u8]>) -> Sandbox {
    let sandbox = Sandbox::with("plansight.toml", settings);
    sandbox.write("src/a.c", SUM).write("src/vendor/b.c", SUM.replace("f(", "g("));
    sandbox
}

fn names(run: Run) -> Vec<String> {
    run.json()["functions"].as_array().unwrap().iter().map(|it| it["name"].as_str().unwrap().into()).collect()
}

#[test]
fn the_command_line_wins_over_a_table_and_that_over_the_top() {
    let sandbox = with_settings("format = 'json'\nthreads = 1\n[check]\nformat = 'markdown'\n");
    assert_eq!(names(sandbox.run(&["recognize", "."])), ["f", "g"]);
    assert!(sandbox.run(&["plans", "list"]).json()["plans"].is_array());
    assert!(sandbox.run(&["check", "."]).text().starts_with("### plansight"));
    for option in ["--format=text", "--no-settings"] {
        assert!(sandbox.run(&["check", ".", option]).text().starts_with("No near misses"));
    }
}

#[test]
fn a_table_can_turn_a_flag_off() {
    let sandbox = with_settings("no-built-in = true\n[recognize]\nno-built-in = false\n");
    assert!(sandbox.run(&["recognize", "."]).text().contains("[sum]"));
    sandbox.run(&["plans", "show", "sum"]).fails_with("no plan is named `sum`");
}

#[test]
fn paths_in_settings_are_relative_to_the_file() {
    let sandbox =
        with_settings("format = 'json'\nexclude = ['src/vendor', 'mine']\nlibrary = 'mine'\nno-built-in = true\n");
    sandbox.write("mine/total.plan.c", include_str!("../library/total.plan.c"));
    for folder in ["", "src"] {
        let run = Run::of(sandbox.command(&["recognize", "."]).current_dir(sandbox.folder().join(folder)));
        assert_eq!(run.json()["functions"][0]["plans"][0]["plan"], "total");
        assert_eq!(names(run), ["f"]);
    }
    assert_eq!(names(sandbox.run(&["recognize", "src/vendor/b.c"])), [] as [&str; 0]);
}

#[test]
fn settings_are_not_taken_from_above_a_repository() {
    let sandbox = with_settings("format = 'json'\n");
    sandbox.write("src/.git/HEAD", "");
    let run = Run::of(sandbox.command(&["recognize", "."]).current_dir(sandbox.folder().join("src")));
    assert!(run.text().contains("[sum]"));
}

#[test]
fn settings_may_be_saved_in_any_usual_way() {
    let sandbox = with_settings(b"\xEF\xBB\xBF# Gr\xF6\xDFe\r\n[recognize]\r\n\tformat = \"json\"");
    assert_eq!(names(sandbox.run(&["recognize", "."])), ["f", "g"]);
}

#[test]
fn a_wrong_setting_is_named_with_its_file() {
    for (settings, message) in [
        ("formatt = 'json'", "plansight.toml: no option is named `formatt`; did you mean `format`?"),
        ("[chek]", "plansight.toml: no command is named `chek`; did you mean `check`?"),
        ("[locate]\nplan = 'sum'", "plansight.toml: [locate]: no option is named `plan`"),
        ("format = 'pdf'", "plansight.toml: `format`: invalid value 'pdf'"),
        ("no-cache = 'yes'", "`no-cache`: give true or false"),
        ("threads = [1]", "`threads`: give a string or a number"),
        ("format = json", "line 1"),
        ("unconfined = true", "only the command line may give this"),
        ("[repair]\napply = true", "only the command line may give this"),
        ("[locate]\nsave = 'notes.txt'", "only the command line may give this"),
    ] {
        with_settings(settings).run(&["check", "."]).fails_with(message);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn settings_can_name_the_tests_and_give_way_where_they_do_not_apply() {
    let sandbox = Sandbox::of_example("median");
    sandbox.write("plansight.toml", "tests = 'tests'\ncompare = 'exact'\n[locate]\nbudget = 0.5\nskip = ['warm*']\n");
    let tests =
        |run: Run| run.json()["tests"]["passed"].as_u64().unwrap() + run.json()["tests"]["failed"].as_u64().unwrap();
    assert_eq!(tests(sandbox.run(&["locate", "median.c", "--technique", "ochiai", "--format", "json"])), 9);

    let project = Sandbox::of_example("words");
    project.write("plansight.toml", "tests = 'elsewhere'\ncompare = 'exact'\n[locate]\ntechnique = 'cgfl'\n");
    for command in [&[][..], &["--", "make", "test"]] {
        assert_eq!(project.run(&[&["locate", "--format", "json"], command].concat()).json()["technique"], "cgfl");
    }
}

#[test]
fn bash_completes_commands_options_and_formats() {
    let sandbox = Sandbox::new();
    sandbox.write("script", sandbox.run(&["completions", "bash"]).text());
    let complete = |words: &str| {
        let ask = format!(
            "source ./script; COMP_WORDS=({words}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1)); \
             _plansight plansight \"${{COMP_WORDS[-1]}}\" \"${{COMP_WORDS[-2]}}\"; echo \"${{COMPREPLY[*]}}\""
        );
        Run::of(std::process::Command::new("bash").args(["-c", &ask]).current_dir(sandbox.folder())).text()
    };
    assert_eq!(complete("plansight sib"), "siblings\n");
    assert_eq!(complete("plansight check --sin"), "--since\n");
    assert_eq!(complete("plansight check --format sa"), "sarif\n");
}

#[test]
fn each_command_has_a_manual_page() {
    let sandbox = Sandbox::with("file", "");
    sandbox.run(&["man", "man1"]).text();
    let page = |name: &str| std::fs::read_to_string(sandbox.folder().join("man1").join(name)).unwrap();
    assert!(page("plansight.1").contains("plansight\\-repair(1)"));
    assert!(page("plansight-check.1").contains("\\-\\-since") && page("plansight-plans-learn.1").contains(".TH"));
    sandbox.run(&["man", "file"]).fails_with("file: the pages cannot be written");
}

#[test]
fn colour_is_off_with_no_color_even_where_it_is_forced() {
    let sandbox = Sandbox::with("a.c", SUM.replace('<', "<="));
    for arguments in [&["check", "a.c"][..], &["recognize", "a.c"], &["check", "missing.c"], &["--help"]] {
        let has_colour = |no_color: &str| {
            let run = Run::of(sandbox.command(arguments).env("CLICOLOR_FORCE", "1").env("NO_COLOR", no_color));
            (run.stdout + &run.stderr).contains('\x1b')
        };
        assert!(has_colour("") && !has_colour("1"), "{arguments:?}");
    }
}

#[test]
fn a_closed_pipe_ends_a_command_quietly() {
    let sandbox = Sandbox::with("a.c", SUM);
    let formats = ["text", "json", "html", "sarif", "markdown"].map(|it| vec!["check", "a.c", "--format", it]);
    let others = [&["plans", "list"][..], &["completions", "zsh"], &["schema", "check"], &["--help"]].map(Vec::from);
    for arguments in formats.into_iter().chain(others) {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let run = Run::of(sandbox.command(&arguments).stdout(Stdio::from(writer)));
        assert_eq!((run.status, &*run.stderr), (0, ""), "{arguments:?}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn each_output_fits_its_schema() {
    let sandbox = Sandbox::of_example("median");
    let faulty = SUM.replace('<', "<=");
    sandbox.write("two.c", format!("{faulty}{}", faulty.replace("f(", "g(")));
    sandbox.write("class/ann.c", std::fs::read(sandbox.folder().join("median.c")).unwrap()).write("class/bob.c", "int");
    sandbox.write("fix.diff", "--- a/two.c\n+++ b/two.c\n@@ -1 +1 @@\n-i <= n\n+i < n\n");
    let schema = |name: &str| sandbox.run(&["schema", name]).json();
    for (name, command) in [
        ("recognize", "recognize . --explain --trace --check"),
        ("check", "check two.c"),
        ("chunks", "chunks median.c"),
        ("locate", "locate median.c --tests tests --known-fault median.c:21"),
        ("repair", "repair median.c --tests tests"),
        ("rating", "repair --rate fix.diff"),
        ("siblings", "siblings two.c:1"),
        ("batch", "batch class --tests tests"),
        ("plans-list", "plans list"),
        ("plans-show", "plans show sum"),
        ("plans-lint", "plans lint sum"),
        ("plans-stats", "plans stats ."),
        ("plans-mine", "plans mine median.c --no-built-in --min-places 1"),
        ("plans-learn", "plans learn median.c:20 --name far --no-built-in"),
        ("plans-add", "plans remove swap"),
    ] {
        let output = sandbox.run(&[&command.split(' ').collect::<Vec<_>>()[..], &["--format", "json"]].concat()).json();
        assert!(schema(name)["required"].as_array().is_some_and(|it| !it.is_empty()), "{name} requires nothing");
        assert_valid(&schema(name), &output);
    }
    let lines = std::fs::read_to_string(sandbox.folder().join("plansight-results/results.jsonl")).unwrap();
    lines.lines().for_each(|it| assert_valid(&schema("submission"), &serde_json::from_str::<Value>(it).unwrap()));
}
