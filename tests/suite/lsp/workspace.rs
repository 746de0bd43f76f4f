//! What the server reads beside the buffer: headers, compiler commands, plans, settings and the last ranking.

use std::fs;

use serde_json::{Value, json};

use super::MARKS;
use super::editor::{Editor, start_line};
use crate::support::{Sandbox, in_repository};

const BEST: &str = "\
#include \"order.h\"
int best(const int *marks, int count) {
    int top = marks[0];
    for (int i = 1; i < count; i++)
        if (BEATS(marks[i], top)) top = marks[i];
    return top;
}
";
const ORDER: &str = "#ifdef GOLF\n#define BEATS(a, b) a < b\n#else\n#define BEATS(a, b) a > b\n#endif\n";

#[test]
fn a_header_counts_as_it_is_in_its_buffer_or_else_on_disk() {
    let sandbox = Sandbox::new();
    let mut editor = Editor::start(&sandbox);
    editor.open("best.c", BEST);
    assert_ne!(editor.hints("best.c"), ["3 maximum"]);
    sandbox.write("order.h", ORDER);
    editor.hints_become("best.c", &["3 maximum"]);

    editor.open("order.h", ORDER);
    editor.replace("order.h", "#ifdef", "#ifndef");
    assert_eq!(editor.hints("best.c"), ["3 minimum"]);
    editor.close("order.h");
    assert_eq!(editor.hints("best.c"), ["3 maximum"]);
    sandbox.write("order.h", format!("#define GOLF\n{ORDER}"));
    editor.hints_become("best.c", &["3 minimum"]);
}

#[test]
fn the_compilers_commands_are_followed() {
    let sandbox = Sandbox::with("far/away/order.h", ORDER);
    let commands = |flags: &str| {
        let command = json!({"directory": sandbox.folder(), "file": "best.c", "command": format!("cc {flags} best.c")});
        sandbox.write("build/compile_commands.json", json!([command]).to_string());
    };
    commands("-Ifar/away");
    let mut editor = Editor::start(&sandbox);
    editor.open("best.c", BEST);
    assert_eq!(editor.hints("best.c"), ["3 maximum"]);
    commands("-Ifar/away -DGOLF");
    editor.hints_become("best.c", &["3 minimum"]);
    sandbox.write("build/compile_commands.json", "[");
    editor.is_warned("compile_commands.json");
}

#[test]
fn plans_and_settings_are_the_workspaces_and_the_store_stays_free() {
    let plan = fs::read_to_string(in_repository("tests/library/total.plan.c")).unwrap();
    let sandbox = Sandbox::with("plansight.toml", "no-built-in = true\n");
    sandbox.write(".plansight/plans/tally.plan.c", &plan);
    let mut editor = Editor::start(&sandbox);
    editor.open("marks.c", &MARKS.replace("<=", "<"));
    assert_eq!(editor.hints("marks.c"), ["9 tally"]);
    if let Ok(open) = fs::read_dir(format!("/proc/{}/fd", editor.server.id())) {
        // sled calls its file `db`. The plans are loaded again as their files settle, so one look may meet that.
        let is_store = |path: &std::path::PathBuf| fs::read_link(path).is_ok_and(|file| file.ends_with("db"));
        let stores: Vec<_> = open.flatten().map(|it| it.path()).filter(is_store).collect();
        editor.hints("marks.c");
        assert!(!stores.iter().any(is_store));
    }

    fs::remove_file(sandbox.folder().join(".plansight/plans/tally.plan.c")).unwrap();
    sandbox.write("../plans/addition.plan.c", &plan).write("../plans/broken.plan.c", "int plan(");
    editor.hints_become("marks.c", &["9 addition"]);
    editor.is_warned("broken.plan.c");
    sandbox.write("plansight.toml", "no-such-key = true\n");
    editor.is_warned("no-such-key");
    assert_eq!(editor.hints("marks.c"), ["9 addition"]);
}

#[test]
#[cfg(target_os = "linux")]
fn the_last_ranking_comes_follows_edits_and_goes() {
    let sandbox = Sandbox::of_example("median");
    let text = fs::read_to_string(sandbox.folder().join("median.c")).unwrap();
    let mut editor = Editor::start(&sandbox);
    editor.open("median.c", &format!("\n\n{}", text.replace('\n', "\r\n")));
    assert!(editor.diagnostics("median.c").is_empty());

    let location = sandbox.run(&["locate", "median.c", "--tests", "tests", "--format", "json"]).json();
    let line = location["statements"][0]["line"].as_u64().unwrap();
    let first = editor.diagnostics_once("median.c", |it| !it.is_empty()).remove(0);
    let message = first["message"].as_str().unwrap();
    assert_eq!((start_line(&first), &first["code"]), (line + 1, &json!("locate")));
    assert!(editor.marked("median.c", &first).contains(">= TOLERANCE"));
    assert!(
        message.starts_with("Suspect 1 ") && message.contains(location["chunks"][0]["reasons"][0].as_str().unwrap())
    );

    editor.replace("median.c", "    int outliers", "    /* A remark. */\r\n    int outliers");
    assert_eq!(start_line(&editor.diagnostics("median.c")[0]), line + 2);
    editor.replace("median.c", ">= TOLERANCE", "> TOLERANCE");
    let rest = editor.diagnostics("median.c");
    assert!(!rest.is_empty() && rest.iter().all(|it| start_line(it) != line + 2));
    editor.close("median.c");
    editor.diagnostics_once("median.c", |it| it.first().map(start_line) == Some(line - 1));

    editor.open("median.c", &text);
    let first = editor.diagnostics("median.c").remove(0);
    let dismissal = editor.fixes("median.c", &first).pop().unwrap();
    editor.ask("workspace/executeCommand", dismissal["command"].clone()).unwrap();
    editor.diagnostics_once("median.c", <[Value]>::is_empty);
    sandbox.run(&["locate", "median.c", "--tests", "tests", "--technique", "ochiai"]).text();
    editor.diagnostics_once("median.c", |it| !it.is_empty());

    // The tests may pass from another folder.
    sandbox.write("median.c", format!("{}\n", text.replace(">= TOLERANCE", "> TOLERANCE")));
    let mut passing = sandbox.command(&["locate", "../median.c", "--tests", "."]);
    crate::support::Run::of(passing.current_dir(sandbox.folder().join("tests"))).fails_with("no test fails");
    editor.diagnostics_once("median.c", <[Value]>::is_empty);
}
