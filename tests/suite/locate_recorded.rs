//! `locate` on coverage that is already recorded.

use std::process::Command;

use serde_json::{Value, json};

use crate::locate::{add_tests, columns, locate};
use crate::support::{Run, Sandbox};

const SIGN: &str = "#include <stdio.h>\nint main(void) {\n int n;\n scanf(\"%d\", &n);\n if (n < 0)\n  puts(\"+\");\n \
                    else puts(\"+\");\n return 0;\n}\n";

/// Each statement's line, and how many failing and passing tests run it.
fn spectra(sandbox: &Sandbox, options: &[&str]) -> Value {
    let answer = sandbox.run(&[&["locate", "--technique", "ochiai", "--format", "json"], options].concat()).json();
    columns(&answer, &["line", "failing", "passing"]).into()
}

fn expected() -> Value {
    json!([[6, 1, 0], [4, 1, 1], [5, 1, 1], [8, 1, 1], [7, 0, 1]])
}

#[test]
fn saved_spectra_are_merged_and_ranked_again() {
    let sandbox = Sandbox::with("main.c", SIGN);
    add_tests(&sandbox, &[("minus", "-1", "-"), ("plus", "1", "+")]);
    locate(&sandbox, &["--test", "minus", "--save", "a.json"]).text();
    locate(&sandbox, &["--test", "plus", "--save", "b.json"]).fails_with("no test fails");
    let both = ["--spectra", "a.json", "--spectra", "b.json"];
    assert_eq!(spectra(&sandbox, &both), expected());
    assert!(sandbox.run(&[&["locate"], &both[..]].concat()).text().contains("prints \"+\" instead of \"-\""));
    assert_eq!(spectra(sandbox.write("main.c", SIGN.replace('\n', "\r\n")), &both), expected());
    sandbox
        .write("main.c", format!("\n{SIGN}"))
        .run(&["locate", "--spectra", "a.json"])
        .fails_with("main.c has changed");
}

#[test]
fn the_json_of_gcov_is_read() {
    let sandbox = Sandbox::with("main.c", SIGN);
    let script = "cc --coverage -o sign main.c && for it in -1:bad 1:good; do rm -f *.gcda; echo ${it%:*} | ./sign;
                  mkdir -p ${it#*:}/one; gcov --json-format *.gcda; mv *.json.gz ${it#*:}/one; done";
    Run::of(Command::new("sh").args(["-ec", script]).current_dir(sandbox.folder())).text();
    assert_eq!(spectra(&sandbox, &["--failing", "bad", "--passing", "good"]), expected());
}

#[test]
fn lcov_llvm_cov_and_a_matrix_are_read() {
    let sandbox = Sandbox::with("src/main.c", SIGN);
    let lcov = "TN:minus\r\nSF:/build/src/main.c\r\nFNL:0,2,9\r\nFNA:0,1,main\r\nDA:4,1\r\nDA:5,1,x\r\nDA:6,1\r\nDA:7,0\r\nDA:8,1\r\n";
    let segments =
        json!([[2, 16, 1, true, true], [6, 3, 0, true, true], [7, 7, 1, true, true], [9, 2, 0, false, false]]);
    let llvm = json!({"data": [{"files": [{"filename": "/build/src/main.c", "segments": segments}]}]});
    sandbox.write("bad.info", lcov).write("good.json", llvm.to_string());
    assert_eq!(spectra(&sandbox, &["--failing", "bad.info", "--passing", "good.json"]), expected());

    let matrix =
        "\u{feff}test;verdict;main.c:4;main.c:5;main.c:6;main.c:7;main.c:8\nminus;FAIL;1;1;1;;1\nplus;pass;1;1;0;3;1\n";
    assert_eq!(spectra(sandbox.write("all.csv", matrix), &["--spectra", "all.csv"]), expected());

    let fails =
        |option, text: &str, message| sandbox.write("it", text).run(&["locate", option, "it"]).fails_with(message);
    fails("--spectra", &matrix.replace("FAIL", "1"), "it: the verdict of \"minus\" should be");
    fails("--spectra", "{\"plansight_spectra\": 2}", "a later plansight saved these");
    fails("--failing", "hello", "it: it names no source file");
    fails("--failing", &lcov.replace("main.c", "other.c"), "holds no line of these C files");
}
