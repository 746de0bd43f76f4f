//! Every kind of input gives the answers that a clean one does, however it was saved and wherever it lies.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;
use std::process::Command;

use serde_json::{Value, json};

use crate::locate::{add_tests, locate};
use crate::support::{Run, Sandbox};

/// `~` is a word of a comment, and `place` a name that a form may change.
const MAIN: &str = r#"#include <stdio.h>
#include <read.h>
#include "../place.h"

/* ~ */
int letters(const char *text, int length) {
    int count = START; // ~
    for (int i = 0; i <= length; i++) // ~
        if (IS_LETTER(text[i]))
            count++;
    return count;
}

int main(int argc, char **argv) {
    char text[40];
    int length = 0, c;
    while ((c = getchar()) != EOF && c != '\n')
        text[length++] = c;
    text[length] = 'x';
    printf("%s %d\n", argv[1], letters(text, length));
    return 3;
}
"#;
const OTHER: &str = "// ~\nint signs(const char *line, int size) {\n    int count = 0;\n    for (int k = 0; k <= size; k++)\n        \
                     if (line[k] != ' ')\n            count++;\n    return count;\n}\n\
                     int total(const int *v, int n) {\n    int s = 0;\n    for (int i = 0; i < n; i--) // ~\n        \
                     s += v[i];\n    return s;\n}\n";
const PLAN: &str = "/*---\n# ~\nsummary = \"Counts what is no space.\"\nfamily = \"own\"\nshapes = { items = \"array[n]\" }\n---*/\n\
                    int plan(const char *items, int n) {\n    int seen = 0; // ~\n    for (int i = 0; i <= n; i++)\n        \
                    if (items[i] != ' ') seen++;\n    return seen;\n}\n";
const ECHO: &str = "#include <stdio.h>\nint main(int argc, char **argv) {\n    // ~\n    printf(\"%s 0\\n\", argv[1]);\n    return 3;\n}\n";
const DIFF: &str = "Mend ~\n\n--- a/place/main.c\n+++ b/place/main.c\n@@ -8,2 +8,2 @@\n-    for (int i = 0; i <= length; i++)\n\
                    +    for (int i = 0; i < length; i++)\n \tif (IS_LETTER(text[i]))\n";

const FILES: [(&str, &str); 22] = [
    ("code/place/main.c", MAIN),
    ("code/place/other.c", OTHER),
    ("code/place.h", "// ~\n#define IS_LETTER(c) \\\n    ((c) != ' ')\n"),
    ("far/place/read.h", "#ifdef WANTED // ~\n#define START 0\n#endif\n"),
    (
        "compile_commands.json",
        "[\n    {\"directory\": \".\", \"file\": \"code/place/main.c\", \"command\": \"cc -DWANTED '-Ifar/place'\"}\n]\n",
    ),
    ("plansight.toml", "# ~\n[recognize]\nlibrary = [\"plans\"]\n"),
    ("plans/place/no-space.plan.c", PLAN),
    ("tests/place.in", "ab c\n"),
    ("tests/place.args", "'two words'\n"),
    ("tests/place.out", "two words 3\n"),
    ("tests/place.exit", "3\n"),
    ("tests/empty.in", "\n"),
    ("tests/empty.args", "none\nmore\n"),
    ("tests/empty.out", "none 0\n"),
    ("class/place.c", ECHO),
    ("class/team/place/main.c", ECHO),
    ("recorded/bad/place.info", "TN:\nSF:/build/code/place/main.c\nFN:6,~\nDA:8,1\nDA:9,1\nDA:10,1\nend_of_record\n"),
    (
        "recorded/good/gcov.json",
        "{\n    \"files\": [{\"file\": \"code/place/main.c\", \"lines\": [{\"line_number\": 8, \"count\": 1}]}]\n}\n",
    ),
    (
        "recorded/good/llvm.json",
        "{\"data\": [{\"files\": [{\"filename\": \"code/place/main.c\",\n    \"segments\": [[9, 1, 1], [10, 1, 0]]}]}]}\n",
    ),
    ("recorded/all.csv", "~,verdict,main.c:8,main.c:9\nplace,fail,1,1\nempty,pass,1,0\n"),
    ("recorded/fix.diff", DIFF),
    ("recorded/commands", "# ~\n./run 'two words' <tests/empty.in | grep -q 'words 0'\n\ntrue\n"),
];

/// Each with something that its answer must have.
const COMMANDS: [(&str, &str); 10] = [
    ("recognize code", "no-space"),
    ("check code", "its test cannot end it"),
    ("chunks code/place/main.c", "count-if"),
    ("siblings code/place/main.c:8 --in code", "code/place/other.c"),
    ("plans show no-space --library plans", "Counts what is no space."),
    ("locate code --tests tests --technique ochiai", "\"failed\":2"),
    ("locate code --failing recorded/bad --passing recorded/good", "\"passed\":2"),
    ("locate code --spectra recorded/all.csv", "\"passed\":1"),
    ("repair --rate recorded/fix.diff", "high"),
    ("batch class --tests tests --budget 0.01", "\"failed\":1"),
];

/// The fields that say nothing of bytes and columns.
const COMPARED: &str = "file name line end_line lines plan plans sentence summary message counterexample roles rank \
                        score similarity passed failed failing passing rating status skipped_lines";

#[derive(Clone, Copy)]
struct Form {
    word: &'static [u8],
    place: &'static str,
    save: fn(String) -> String,
}

const CLEAN: Form = Form { word: b"word", place: "place", save: |text| text };

impl Form {
    fn bytes(self, text: &str) -> Vec<u8> {
        let text = (self.save)(text.replace("place", self.place));
        text.split('~').map(str::as_bytes).collect::<Vec<_>>().join(self.word)
    }

    fn project(self) -> Sandbox {
        let sandbox = Sandbox::new();
        for (path, text) in FILES {
            sandbox.write(&path.replace("place", self.place), self.bytes(text));
        }
        sandbox
    }

    fn run(self, sandbox: &Sandbox, command: &str) -> Run {
        let words: Vec<_> = command.split(' ').map(|word| word.replace("place", self.place)).collect();
        Run::of(sandbox.command(&words).env("CFLAGS", format!("-DWANTED '-Ifar/{}'", self.place)))
    }

    fn answer(self, sandbox: &Sandbox, command: &str) -> String {
        let run = self.run(sandbox, &format!("{command} --format json"));
        let mut answer = run.json();
        if command.starts_with("batch") {
            let lines = fs::read_to_string(sandbox.folder().join("plansight-results/results.jsonl")).unwrap();
            answer = lines.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()).collect();
        }
        json!([run.status, compared(answer)]).to_string().replace(self.place, "place")
    }

    /// Runs every command, and then applies a patch.
    fn agrees(self, sandbox: &Sandbox) {
        static CLEAN_ANSWERS: std::sync::LazyLock<[String; COMMANDS.len()]> = std::sync::LazyLock::new(|| {
            let sandbox = CLEAN.project();
            COMMANDS.map(|(command, _)| CLEAN.answer(&sandbox, command))
        });
        for ((command, wanted), clean) in COMMANDS.into_iter().zip(&*CLEAN_ANSWERS) {
            assert!(clean.contains(wanted), "{command}: {clean}");
            assert_eq!(&self.answer(sandbox, command), clean, "{command}");
        }
        let main = sandbox.folder().join("code").join(self.place).join("main.c");
        let was_link = main.is_symlink();
        self.run(sandbox, "repair code --tests tests --apply").text();
        let mended = self.bytes(&MAIN.replace("i <= length", "i < length"));
        assert_eq!(fs::read(&main).unwrap().escape_ascii().to_string(), mended.escape_ascii().to_string());
        assert_eq!(main.is_symlink(), was_link);
    }

    fn check(self) {
        self.agrees(&self.project());
        let sandbox = Sandbox::with("Makefile", "run: run.c\n");
        let (_, commands) = FILES[FILES.len() - 1];
        sandbox.write("run.c", self.bytes(&ECHO.replace("// ~", "/* ~ */").replace("%s 0", "%s 1")));
        sandbox.write("tests/empty.in", "").write("commands", self.bytes(commands));
        let answer = self.run(&sandbox, "locate --commands commands --technique ochiai --format json").json();
        assert_eq!((&answer["tests"]["passed"], &answer["tests"]["failed"]), (&json!(1), &json!(1)));
    }
}

fn compared(value: Value) -> Value {
    let is_compared = |(key, value): &(String, Value)| {
        value.is_object() || value[0].is_object() || COMPARED.split_whitespace().any(|it| it == key)
    };
    match value {
        Value::Object(fields) => fields.into_iter().filter(is_compared).map(|(key, it)| (key, compared(it))).collect(),
        Value::Array(items) => items.into_iter().map(compared).collect(),
        other => other,
    }
}

#[test]
fn crlf() {
    Form { save: |text| text.replace('\n', "\r\n"), ..CLEAN }.check();
}

#[test]
fn a_byte_order_mark() {
    Form { save: |text| format!("\u{feff}{text}"), ..CLEAN }.check();
}

#[test]
fn no_last_newline() {
    Form { save: |text| text.trim_end_matches('\n').into(), ..CLEAN }.check();
}

#[test]
fn tabs() {
    Form { save: |text| text.replace("\n    ", "\n\t").replace(", ", ",\t"), ..CLEAN }.check();
}

#[test]
fn latin_1() {
    Form { word: b"gr\xF6\xDFer \xE9", ..CLEAN }.check();
}

#[test]
fn gbk() {
    Form { word: b"\xDF\x5C\xD6\xD0\xCE\xC4", ..CLEAN }.check();
}

#[test]
fn spaces_and_accents_in_paths() {
    Form { place: "pl ac\u{e9} (1)", ..CLEAN }.check();
}

#[test]
fn all_at_once() {
    let save = |text: String| format!("\u{feff}{}", text.trim_end_matches('\n').replace('\n', "\r\n"));
    Form { word: b"\xE9", place: "pl ac\u{e9}", save }.check();
}

/// Moves a file or a folder, and leaves a link in its place.
fn link(sandbox: &Sandbox, path: &str, new: &str) {
    let (old, new) = (sandbox.folder().join(path), sandbox.folder().join(new));
    fs::create_dir_all(new.parent().unwrap()).unwrap();
    fs::rename(&old, &new).unwrap();
    symlink(new, old).unwrap();
}

#[test]
fn links_to_files() {
    let sandbox = CLEAN.project();
    // A submission may not lead out of itself.
    for (path, _) in FILES.into_iter().filter(|(path, _)| !path.starts_with("class")) {
        link(&sandbox, path, &format!("store/{path}"));
    }
    CLEAN.agrees(&sandbox);
}

#[test]
fn links_to_folders() {
    let sandbox = CLEAN.project();
    for path in ["code/place", "code/place.h", "plans/place", "far", "tests", "class", "recorded/bad"] {
        link(&sandbox, path, &format!("store/{path}"));
    }
    // The header is only above the real folder, which is where a compiler looks.
    fs::remove_file(sandbox.folder().join("code/place.h")).unwrap();
    CLEAN.agrees(&sandbox);
}

#[test]
fn links_that_dangle_loop_or_repeat() {
    let sandbox = CLEAN.project();
    for folder in ["code", "plans", "tests", "class/team"] {
        for (name, target) in [("gone", "nowhere"), ("self", "self"), ("here", "."), ("again", "place")] {
            symlink(target, sandbox.folder().join(folder).join(name)).unwrap();
        }
    }
    for (name, target) in [("gone.c", "nowhere"), ("self.c", "self.c"), ("up", ".."), ("a.c", "place/other.c")] {
        symlink(target, sandbox.folder().join("code").join(name)).unwrap();
    }
    let warnings = CLEAN.run(&sandbox, "recognize code").stderr;
    assert!(warnings.contains("code/gone.c: this is a link that leads nowhere") && warnings.contains("code/self.c"));
    CLEAN.agrees(&sandbox);
}

#[test]
fn a_character_that_ends_like_a_backslash_does_not_splice_a_comment() {
    let has_sum = |comment: &[u8]| {
        let text = [b"int f(int *v, int n) {\n int s = 0;\n for (int i = 0; i < n; i++) { //", comment];
        let sandbox = Sandbox::with("a.c", [&text.concat()[..], b"\r\n s += v[i];\n }\n return s;\n}\n"].concat());
        sandbox.run_on_test_library(&["recognize", "a.c", "--format", "json"]).text().contains("\"total\"")
    };
    assert!(has_sum(b"\xD6\xD0\xDF\x5C") && has_sum(b"\x95\x5C "));
    assert!(!has_sum("\u{4e2d}\\".as_bytes()) && !has_sum(b"\xE9 \\ "));
}

#[test]
fn input_is_given_as_it_is_where_its_line_ends_may_be_what_is_tested() {
    let program = "#include <stdio.h>\nint main(void) {\n int n = 0;\n while (getchar() != EOF) n++;\n printf(\"%d\\r\\n\", n);\n}\n";
    let sandbox = Sandbox::with("main.c", program);
    add_tests(&sandbox, &[("bytes", "a\r\n", "3\n"), ("text", "a\r\n", "2\r\n")]);
    locate(&sandbox, &[]).fails_with("no test fails");
    add_tests(&sandbox, &[("bytes", "a\r\n", "3\r\n")]);
    locate(&sandbox, &["--compare", "exact", "--test", "bytes"]).fails_with("no test fails");
    add_tests(&sandbox, &[("bytes", "a\r\n", "2\n")]);
    let warnings = locate(&sandbox, &["--technique", "ochiai"]).stderr;
    assert!(warnings.contains("the input of failing test bytes has CRLF or a byte-order mark"), "{warnings}");
}

#[test]
fn a_name_in_latin_1_is_saved_in_spectra_and_kept_in_a_patch() {
    let sandbox = Sandbox::new();
    let file = sandbox.folder().join(OsStr::from_bytes(b"caf\xE9.c"));
    fs::write(
        &file,
        "#include <stdio.h>\nint main(void) {\n int n;\n scanf(\"%d\", &n);\n printf(\"%d\", n - 2);\n}\n",
    )
    .unwrap();
    add_tests(&sandbox, &[("one", "1", "3"), ("five", "5", "7")]);
    CLEAN.run(&sandbox, "locate . --tests tests --technique ochiai --save it.json").text();
    assert!(CLEAN.run(&sandbox, "locate . --spectra it.json").text().contains("2 of 2 tests fail"));
    let diff = sandbox.command(&["repair", ".", "--tests", "tests", "--format", "diff"]).output().unwrap().stdout;
    Run::of(Command::new("git").args(["apply", "fix.diff"]).current_dir(sandbox.write("fix.diff", diff).folder()))
        .text();
    assert!(fs::read_to_string(file).unwrap().contains("n + 2"));
}

#[test]
fn coverage_may_come_from_windows_or_a_spreadsheet() {
    let sandbox = CLEAN.project();
    let answer = |path: &str, option: &str| CLEAN.answer(&sandbox, &format!("locate code {option} {path}"));
    sandbox.write("windows.info", "SF:C:\\build\\code\\place\\main.c\nDA:8,1\nDA:9,1\nDA:10,1\n");
    let statements = |answer: String| serde_json::from_str::<Value>(&answer).unwrap()[1]["statements"].take();
    assert_eq!(statements(answer("windows.info", "--failing")), statements(answer("recorded/bad", "--failing")));
    sandbox.write("sheet.csv", ";;;;\n\"test\";verdict;main.c:8;main.c:9;\nplace;FAIL;1;1;\n;;;;\n \nempty;Pass;1;;\n");
    assert_eq!(answer("sheet.csv", "--spectra"), answer("recorded/all.csv", "--spectra"));
    for (matrix, message) in [
        ("", "the first row should name the test"),
        ("test,verdict,main.c:8\na,fail,NaN\n", "\"NaN\", in the row of \"a\", should be a count"),
        ("test,verdict,main.c:8\na,fail\n", "the row of \"a\" has 2 columns"),
        ("test,verdict,main.c:8\na,fail,1\na,pass,1\n", "two rows are of the test \"a\""),
    ] {
        CLEAN.run(sandbox.write("bad.csv", matrix), "locate code --spectra bad.csv").fails_with(message);
    }
}

#[test]
fn a_change_in_git_has_the_same_siblings_in_any_form() {
    let siblings = |form: Form| {
        let sandbox = form.project();
        let script = "git init -q && git add . && git -c user.name=a -c user.email=a@example.com commit -qm first";
        Run::of(Command::new("sh").args(["-c", script]).current_dir(sandbox.folder())).text();
        sandbox.write(&format!("code/{}/main.c", form.place), form.bytes(&MAIN.replace("i <= length", "i < length")));
        form.answer(&sandbox, "siblings --diff HEAD")
    };
    let save = |text: String| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let clean = siblings(CLEAN);
    assert!(clean.contains("code/place/other.c"), "{clean}");
    assert_eq!(siblings(Form { word: b"\xE9", place: "pl ac\u{e9}", save }), clean);
}
