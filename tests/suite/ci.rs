//! The formats for editors, code scanning and pull requests, and `check --since`.

use serde_json::{Value, json};

use crate::support::{Sandbox, assert_valid, in_repository};

const TOTAL: &str = "\
double total(const double *v, int len) {
    double s = 0;
    for (int k = 0; k <= len; k++) s += v[k];
    return s;
}
";

/// Another faulty function. Its array has a length, as `<=` twice in a file would otherwise be taken to be meant.
fn named(name: &str) -> String {
    format!(
        "int {name}(void) {{ static int v[8]; int s = 0; fill(v); for (int k = 0; k <= 8; k++) s += v[k]; return s; }}\n"
    )
}

fn results(sandbox: &Sandbox, command: &[&str]) -> Vec<Value> {
    let log = sandbox.run(&[command, &["--format", "sarif"]].concat()).json();
    log["runs"][0]["results"].as_array().unwrap().clone()
}

/// Makes a result's fix by its lines and UTF-16 columns, as an editor would.
fn fixed(text: &str, result: &Value) -> String {
    let mut units: Vec<_> = text.encode_utf16().collect();
    let starts = [0].into_iter().chain(units.iter().zip(1..).filter(|&(&it, _)| it == 10).map(|(_, at)| at));
    let starts: Vec<usize> = starts.collect();
    for it in result["fixes"][0]["artifactChanges"][0]["replacements"].as_array().unwrap().iter().rev() {
        let number = |key: &str| it["deletedRegion"][key].as_u64().unwrap() as usize - 1;
        let [start, end] =
            ["start", "end"].map(|it| starts[number(&format!("{it}Line"))] + number(&format!("{it}Column")));
        units.splice(start..end, it["insertedContent"]["text"].as_str().unwrap().encode_utf16());
    }
    String::from_utf16(&units).unwrap()
}

#[test]
fn a_line_gives_the_file_the_line_and_the_column() {
    let run = Sandbox::with("a.c", TOTAL).run(&["check", "a.c", "--format", "lines"]);
    let said = "a.c:3:23: warning: Reads one element past the end. Here the plan has `<` where this has `<=`. [sum]\n";
    assert_eq!((run.status, &*run.stdout), (1, said));
    assert_eq!(Sandbox::with("a.c", TOTAL.replace("<=", "<")).run(&["check", ".", "--format", "lines"]).text(), "");
}

#[test]
fn a_sarif_fix_mends_the_file_whatever_comes_before_it_on_the_line() {
    let code = TOTAL.replace("    for", "\t/* größe 😀 */ for").replace('\n', "\r\n");
    let sandbox = Sandbox::with("my src/ü[1].c", &code);
    let [result] = &results(&sandbox, &["check", "."])[..] else { panic!("expected one result") };
    let place = &result["locations"][0]["physicalLocation"]["artifactLocation"];
    assert_eq!(place, &json!({ "uri": "my%20src/%C3%BC%5B1%5D.c", "uriBaseId": "%SRCROOT%" }));
    assert_eq!(fixed(&code, result), code.replace("<=", "<"));
}

#[test]
fn a_fingerprint_outlasts_moves_and_layout_and_tells_findings_apart() {
    let prints = |code: &str| {
        let all = results(&Sandbox::with("a.c", code), &["check", "a.c"]);
        Vec::from_iter(all.iter().map(|it| it["partialFingerprints"]["plansight/v1"].as_str().unwrap().to_owned()))
    };
    // Users' alerts are filed under this very value.
    assert_eq!(prints(TOTAL), ["a1e2b08c014478f4:1"]);
    assert_eq!(prints(&format!("int x;\r\n\r\n{}", TOTAL.replace("k <= len", "k<=len"))), prints(TOTAL));
    let both = prints(&(named("f") + &named("g")));
    assert!(both[0] != both[1] && both[1] == prints(&named("g"))[0], "{both:?}");
}

#[test]
fn markdown_keeps_the_users_text_from_acting_as_markup() {
    let code = TOTAL.replace("double s = 0;", "double s = 0; /* ```` <b>@all</b> */");
    let comment = Sandbox::with("`<i>_a_.c", code).run(&["check", ".", "--format", "markdown"]).stdout;
    insta::assert_snapshot!(comment);
}

#[test]
fn a_long_comment_is_cut_to_what_a_pull_request_takes() {
    let code: String = (0..300).map(|n| named(&format!("f{n}"))).collect();
    let comment = Sandbox::with("a.c", code).run(&["check", ".", "--format", "markdown"]).stdout;
    let left_out = 300 - comment.matches("####").count();
    assert!(comment.len() < 65_536 && comment.ends_with(&format!("no room here for {left_out} more.\n")));
}

#[cfg(target_os = "linux")]
#[test]
fn a_ranking_and_a_patch_come_in_these_formats_too() {
    let sandbox = Sandbox::of_example("median");
    let lines = sandbox.run(&["locate", "median.c", "--tests", "tests", "--format", "lines", "--top", "2"]).text();
    assert!(lines.starts_with("median.c:21:") && lines.lines().count() == 2, "{lines}");
    let code = std::fs::read_to_string(in_repository("examples/median/median.c")).unwrap();
    let patch = &results(&sandbox, &["repair", "median.c", "--tests", "tests"])[0];
    assert_eq!(fixed(&code, patch), code.replace(">= TOLERANCE", "> TOLERANCE"));
}

#[test]
#[ignore = "needs $SARIF_SCHEMA, the path of OASIS's schema"]
fn every_log_is_valid_sarif() {
    let schema = std::fs::read(std::env::var_os("SARIF_SCHEMA").expect("SARIF_SCHEMA is set")).unwrap();
    let schema: Value = serde_json::from_slice(&schema).unwrap();
    let sandbox = Sandbox::of_example("median");
    sandbox.write("odd/a:b ü[1]|^%#?.c", format!("{TOTAL}{}{}", TOTAL.replace("total", "other"), named("f")));
    let outside = sandbox.folder().join("../out side.c");
    std::fs::write(&outside, TOTAL).unwrap();
    for command in [
        &["check", "odd", outside.to_str().unwrap()][..],
        &["locate", "median.c", "--tests", "tests"],
        &["repair", "median.c", "--tests", "tests", "--alternatives", "2"],
        &["siblings", "odd/a:b ü[1]|^%#?.c:3"],
    ] {
        let log = sandbox.run(&[command, &["--format", "sarif"]].concat()).json();
        assert!(log["runs"][0]["results"][0].is_object(), "{command:?} has no result");
        assert_valid(&schema, &log);
    }
}

fn new_since(sandbox: &Sandbox, revision: &str) -> Vec<String> {
    let check = sandbox.run(&["check", ".", "--since", revision, "--format", "json"]).json();
    check["findings"].as_array().unwrap().iter().map(|it| it["function"].as_str().unwrap().into()).collect()
}

#[test]
fn since_reports_only_what_is_new() {
    let sandbox = Sandbox::with("same.c", TOTAL);
    sandbox.write("moved.c", TOTAL.replace("total", "moved")).commit("edited.c", named("old"));
    assert_eq!(sandbox.run(&["check", ".", "--since", "HEAD"]).text(), "No near misses in 0 functions.\n");

    sandbox.git(&["mv", "moved.c", "renamed.c"]);
    sandbox.write("edited.c", named("added") + &named("old"));
    sandbox.write("untracked.c", TOTAL.replace("total", "untracked"));
    assert_eq!(new_since(&sandbox, "HEAD"), ["added", "untracked"]);
    let text = sandbox.run(&["check", ".", "--since", "HEAD"]).stdout;
    assert!(text.ends_with("2 near misses in 4 functions; 2 more from before the changes.\n"), "{text}");
    sandbox.run(&["check", ".", "--since", "nowhere"]).fails_with("--since: name a revision");
}

#[test]
fn since_works_from_a_folder_within_the_repository() {
    let sandbox = Sandbox::new();
    sandbox.commit("src/a.c", TOTAL.replace("<=", "<"));
    sandbox.write("src/a.c", TOTAL);
    let mut from_within = sandbox.command(&["check", "a.c", "--since", "HEAD"]);
    assert_eq!(from_within.current_dir(sandbox.folder().join("src")).output().unwrap().status.code(), Some(1));
}

#[test]
fn since_does_not_blame_a_branch_for_what_was_mended_after_it_parted() {
    let sandbox = Sandbox::new();
    sandbox.commit("a.c", TOTAL);
    sandbox.git(&["branch", "topic"]);
    sandbox.commit("a.c", TOTAL.replace("<=", "<"));
    sandbox.git(&["branch", "trunk"]);
    sandbox.git(&["checkout", "topic"]);
    sandbox.commit("b.c", TOTAL.replace("total", "own"));
    assert_eq!(new_since(&sandbox, "trunk"), ["own"]);
}
