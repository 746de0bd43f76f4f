//! Edits: the answers after each are those of a fresh run, and half-typed code disturbs nothing else.

use std::collections::BTreeSet;

use serde_json::Value;

use super::editor::{Editor, start_line};
use super::{MARKS, opened};
use crate::support::Sandbox;

/// Each piece of a file has several versions. Most of them change what some other piece means.
const MAIN: &[&[&str]] = &[
    &["#include \"marks.h\"\n", "#include \"marks.h\"\n\n\n", "#include <stdio.h>\n#include \"marks.h\"\n", ""],
    &[
        "#define WITHIN <\n",
        "#define WITHIN <=\n",
        "#ifdef LOOSE\n#define WITHIN <=\n#else\n#define WITHIN <\n#endif\n",
    ],
    &["typedef char unit;\n", "typedef int unit;\n", "typedef struct { int a; } *unit;\n"],
    &["static const int BASE = 10;\n", "static const int BASE = 0;\n", "static int BASE;\n"],
    &["static int pick(int a, int b) {\n"],
    &[
        "    return a > b;\n",
        "    return a < b;\n",
        "\n\n    return a == b;\n",
        "    return a > b;\n#undef STEP\n#define STEP *=\n",
    ],
    &["}\n\nstatic int prefers(int a, int b) { return pick(a, b); }\n"],
    &["", "\n", "/* A remark,\n   on two lines. */\n", "int unused(void) { return 1; }\n"],
    &["int best(const int *marks, int count) {\n    int top = marks[0];\n    for (int i = 1; i < count; i++)\n"],
    &["        if (prefers(marks[i], top)) top = marks[i];\n", "        if (BEATS(marks[i], top)) top = marks[i];\n"],
    &["    return top;\n}\n\nint total(const int *marks, int count) {\n    int sum = 0;\n"],
    &[
        "    for (int i = 0; i < count; i++)\n",
        "    for (int i = 0; i <= count; i++)\n",
        "    for (int i = 0; i WITHIN count; i++)\n",
    ],
    &["        sum STEP marks[i];\n", "        sum += marks[i];\n", "        sum += weight(marks[i]);\n"],
    &["    return sum;\n}\n", "    return sum / count;\n}\n"],
    &["", "// plansight: ignore\n"],
    &["void clear(int *marks, int size) { for (int i = 0; i <= size; i++) marks[i] = 0; }\n"],
    &[
        "int length(const unit *text) {\n    int count = 0;\n    while (text[count])\n        count++;\n    return count;\n}\n",
    ],
    &[
        "int digits(int n) {\n    int count = 0;\n    for (; n > 0; n /= BASE)\n        count++;\n    return count;\n}\n",
    ],
    &["void report(int *marks, int count) {\n    show(best(marks, count));\n    show(total(marks, count));\n}\n"],
];

const HEADER: &[&[&str]] = &[
    &["#define BEATS(a, b) ((a) > (b))\n", "#define BEATS(a, b) ((a) < (b))\n"],
    &["#define STEP +=\n", "#define STEP ^=\n"],
    &["", "#define LOOSE\n"],
    &["static inline int weight(int a) { return a; }\n", "static inline int weight(int a) { return a * a; }\n", ""],
];

/// A line for each function, each step and each finding, as the commands give them.
fn by_command(sandbox: &Sandbox) -> Vec<String> {
    let json = |command| sandbox.run(&[command, "marks.c", "--format", "json"]).json();
    let list = |it: &Value| it.as_array().unwrap().clone();
    let mut lines = Vec::new();
    for function in list(&json("recognize")["functions"]) {
        lines.push(format!("{} {}", function["line"], function["name"]));
        lines.extend(
            list(&function["outline"]).iter().map(|it| format!("{} {} {}", it["depth"], it["line"], it["sentence"])),
        );
    }
    let finding = |it: &Value| {
        let [happens, should] = ["happens", "should"].map(|key| it[key].as_str().unwrap());
        format!("{} {} result: {happens}, but {should}", it["line"], it["plan"])
    };
    lines.into_iter().chain(list(&json("check")["findings"]).iter().map(finding)).collect()
}

fn by_server(editor: &mut Editor) -> Vec<String> {
    fn add(symbols: &Value, depth: Option<usize>, lines: &mut Vec<String>) {
        for it in symbols.as_array().unwrap() {
            let line = it["selectionRange"]["start"]["line"].as_u64().unwrap() + 1;
            lines.push(
                depth.map_or(format!("{line} {}", it["name"]), |depth| format!("{depth} {line} {}", it["detail"])),
            );
            add(&it["children"], Some(depth.map_or(0, |depth| depth + 1)), lines);
        }
    }
    let mut lines = Vec::new();
    add(&editor.symbols("marks.c"), None, &mut lines);
    let finding = |it: &Value| {
        format!("{} {} {}", start_line(it) + 1, it["code"], it["message"].as_str().unwrap().lines().last().unwrap())
    };
    lines.into_iter().chain(editor.diagnostics("marks.c").iter().map(finding)).collect()
}

#[test]
fn after_each_edit_it_says_what_the_commands_say() {
    // The server's own disk never has the files.
    let (workspace, saved, mut random) = (Sandbox::new(), Sandbox::new(), fastrand::Rng::with_seed(8));
    let mut editor = Editor::start(&workspace);
    let mut files = [("marks.c", MAIN), ("marks.h", HEADER)].map(|(name, pieces)| {
        let chosen: Vec<_> = pieces.iter().map(|versions| versions[0]).collect();
        editor.open(name, &chosen.concat());
        (name, pieces, chosen)
    });
    let mut seen = BTreeSet::new();
    for _ in 0..80 {
        // Some edits come before the last has been analysed.
        for _ in 0..random.usize(1..=2) {
            let (name, pieces, chosen) = &mut files[usize::from(random.usize(..4) == 0)];
            let piece = random.choice(Vec::from_iter((0..pieces.len()).filter(|&it| pieces[it].len() > 1))).unwrap();
            let (start, new) = (chosen[..piece].concat().len(), *random.choice(pieces[piece]).unwrap());
            editor.splice(name, start..start + std::mem::replace(&mut chosen[piece], new).len(), new);
        }
        // It is asked at once, before a pause can have it analyse everything again.
        let answers = by_server(&mut editor);
        editor.buffers.iter().for_each(|(name, (_, text))| _ = saved.write(name, text));
        let wanted = by_command(&saved);
        assert_eq!(answers, wanted, "{}{}", editor.text("marks.h"), editor.text("marks.c"));
        seen.insert(wanted);
    }
    assert!(seen.len() > 25, "the edits gave only {} different answers", seen.len());
}

#[test]
fn once_typing_pauses_the_rest_of_the_file_has_its_say() {
    let (sandbox, mut editor) = opened(MARKS);
    assert_eq!(editor.diagnostics("marks.c").len(), 1);
    // A file that goes up to and including `count` time and again means to.
    editor.replace("marks.c", "return length", "for (int i = 1; i <= count; i++) show(i);\n    return length");
    sandbox.write("marks.c", editor.text("marks.c")).run(&["check", "marks.c"]).text();
    editor.diagnostics_once("marks.c", <[_]>::is_empty);
}

const AROUND: &str = "\
#ifndef LEFT_OUT
int first(int n) {
    n++;
    @
    return n;
}

@

typedef char unit;
#define WITHIN <=

/* Stops at the zero. */
int length(const unit *text) {
    int count = 0;
    while (text[count] != 0)
        count++;
    return count;
}

@

static int
total(const int *marks, /* not empty */ int count)
{
    int sum = 0;
    for (int i = 0; i <= count; i++)
        sum += marks[i];
    return sum;
}
#endif
";

#[test]
fn typing_a_key_at_a_time_leaves_the_rest_of_the_file_alone() {
    let in_body = ["if (n) { puts(\"a { b\"); } /* it's so */", "while (f('}', (n))) { n--; }", "#if 0\nn++;\n#endif"];
    let outside = [
        "/* A remark:\n * it's long (very). */",
        "static char *name = \"a (name\";",
        "int twice(int n,\n          int m) {\n    if (n) {\n        n *= m;\n    }\n    return n;\n}",
        "typedef struct {\n    int a[2];\n} pair;",
        "static const int table[] = {1, 2};",
        "#ifdef DEBUG\nvoid trace(void);\n#endif",
    ];
    let (_sandbox, mut editor) = opened(&AROUND.replace('@', ""));
    // Lines are counted from the end of their functions' headers, which typing does not touch.
    let rest = |editor: &mut Editor| {
        let symbols = editor.symbols("marks.c");
        let mut lines = Vec::new();
        for it in symbols.as_array().unwrap().iter().filter(|it| it["name"] == "length" || it["name"] == "total") {
            let end = it["range"]["end"]["line"].as_u64().unwrap();
            let steps = it["children"].as_array().unwrap().clone().into_iter();
            let findings = editor.diagnostics("marks.c").into_iter().filter(|_| it["name"] == "total");
            lines.extend(
                steps.chain(findings).map(|it| format!("{} {} {}", end - start_line(&it), it["detail"], it["code"])),
            );
        }
        lines
    };
    let wanted = rest(&mut editor);
    assert!(wanted.len() == 3 && wanted[2].ends_with("\"sum\""), "{wanted:?}");
    for (place, (marker, _)) in AROUND.match_indices('@').enumerate() {
        let start = marker - place;
        for phrase in if place == 0 { &in_body[..] } else { &outside } {
            for typed in 0..phrase.len() {
                editor.splice("marks.c", start + typed..start + typed, &phrase[typed..=typed]);
                assert_eq!(rest(&mut editor), wanted, "{}", editor.text("marks.c"));
            }
            editor.splice("marks.c", start..start + phrase.len(), "");
        }
    }
}

#[test]
fn a_file_may_be_opened_half_typed() {
    for opening in ["/* a remark", "if (count) {", "puts(\"so", "#if 0"] {
        let (_sandbox, mut editor) =
            opened(&MARKS.replacen("return count;", &format!("return count;\n    {opening}"), 1));
        assert_eq!(editor.diagnostics("marks.c").iter().map(start_line).collect::<Vec<_>>(), [10], "{opening}");
    }
}

#[test]
fn code_that_was_commented_out_stays_so() {
    let (_sandbox, mut editor) = opened(&format!("/*\n{MARKS}/* No more. */\n"));
    editor.splice("marks.c", 0..0, "\n");
    assert!(editor.hints("marks.c").is_empty() && editor.diagnostics("marks.c").is_empty());
}

#[test]
fn a_half_typed_function_keeps_its_finding_at_first() {
    let (_sandbox, mut editor) = opened(MARKS);
    editor.diagnostics("marks.c");
    editor.replace("marks.c", "    int sum", "    show(count, ;\n    int sum");
    let first =
        |editor: &Editor| editor.heard.iter().find(|it| it.1["version"] == 2).map(|it| it.1["diagnostics"].clone());
    editor.wait(|editor| first(editor).is_some());
    let kept = &first(&editor).unwrap()[0];
    assert!(start_line(kept) == 10 && kept["message"].to_string().contains("line 12 uses"), "{kept}");
    // `check` says nothing of a function that it cannot read.
    editor.diagnostics_once("marks.c", <[_]>::is_empty);
}

#[test]
fn a_half_typed_helper_leaves_its_callers_their_plans_at_first() {
    let text = MAIN.iter().map(|versions| versions[0]).collect::<String>();
    let (_sandbox, mut editor) = opened(&text);
    let has = |hints: Vec<String>, plan: &str| hints.iter().any(|it| it.ends_with(plan));
    assert!(has(editor.hints("marks.c"), "maximum"));
    editor.replace("marks.c", "a > b;", "a < ;");
    // No pause comes between the edit and this question.
    assert!(has(editor.hints("marks.c"), "maximum"));
    editor.replace("marks.c", "a < ;", "a < b;");
    assert!(has(editor.hints("marks.c"), "minimum"));
}

#[test]
fn a_long_function_is_checked_once_typing_pauses() {
    let calls = "    show(count + 1, count + 2, count + 3);\n".repeat(300);
    let (_sandbox, mut editor) =
        opened(&MARKS.replace("<=", "<").replace("    int sum", &format!("{calls}    int sum")));
    assert!(editor.diagnostics("marks.c").is_empty());
    editor.replace("marks.c", "i < count", "i <= count");
    assert_eq!(start_line(&editor.diagnostics_once("marks.c", |it| it.len() == 1)[0]), 309);
    editor.replace("marks.c", "    int sum", "\n    int sum");
    assert_eq!(start_line(&editor.diagnostics("marks.c")[0]), 310);
    editor.replace("marks.c", "i <= count", "i < count");
    assert!(editor.diagnostics("marks.c").is_empty());
}

#[test]
fn no_text_upsets_it() {
    let pieces = [
        "{",
        "}",
        "(",
        "/*",
        "*/",
        "//",
        "\"",
        "'",
        "\\\n",
        "\n",
        "\r",
        "\n#if 0\n",
        "\n#else\n",
        "\n#endif\n",
        "é",
        "𝄞",
        "\0",
        "",
    ];
    let ((_sandbox, mut editor), mut random) = (opened(MARKS), fastrand::Rng::with_seed(8));
    for edit in 0..600 {
        let places = editor.places("marks.c");
        let start = random.usize(..places.len());
        let end = places[(start + random.usize(..4)).min(places.len() - 1)];
        match edit % 12 {
            0 => editor.splice("marks.c", 0..editor.text("marks.c").len(), MARKS),
            _ => editor.splice("marks.c", places[start]..end, random.choice(pieces).unwrap()),
        }
        editor.symbols("marks.c");
    }
    assert!(editor.heard.iter().all(|it| it.0 != "window/showMessage"), "{:?}", editor.heard.last());
    editor.splice("marks.c", 0..editor.text("marks.c").len(), MARKS);
    assert_eq!(editor.diagnostics("marks.c").len(), 1);
}
