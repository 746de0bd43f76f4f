//! `plansight lsp`: what it shows, and how it keeps to the protocol.

mod editor;
mod neovim;
mod typing;
mod workspace;

use std::io::Write;

use editor::{Editor, range, start_line};
use serde_json::{Value, json};

use crate::support::Sandbox;

const MARKS: &str = "\
int length(const char *text) {
    int count = 0;
    while (text[count] != 0)
        count++;
    return count;
}

int total(const int *marks, int count) {
    int sum = 0;
    for (int i = 0; i <= count; i++)
        sum += marks[i];
    return sum;
}

int is_long(const char *name) {
    return length(name) > 8;
}
";

fn opened(text: &str) -> (Sandbox, Editor) {
    let sandbox = Sandbox::new();
    let mut editor = Editor::start(&sandbox);
    editor.open("marks.c", text);
    (sandbox, editor)
}

#[test]
fn plans_are_hints_at_the_ends_of_their_first_lines() {
    let (_sandbox, mut editor) = opened(&MARKS.replace("<=", "<"));
    assert_eq!(editor.hints("marks.c"), ["2 string-length", "9 sum", "16 calls string-length"]);
    let params = json!({"textDocument": {"uri": editor.uri("marks.c")}, "range": range([7, 0], [12, 0])});
    let hints = editor.ask("textDocument/inlayHint", params).unwrap();
    assert_eq!(hints.as_array().unwrap().len(), 1);
    assert_eq!(hints[0]["position"], json!({"line": 8, "character": 16}));
}

#[test]
fn hover_explains_a_plan_and_outlines_a_function() {
    let (_sandbox, mut editor) = opened(MARKS);
    let hover = editor.hover("marks.c", "count++");
    let text = hover["value"].as_str().unwrap();
    assert_eq!(hover["kind"], "markdown");
    assert!(text.starts_with("**string-length**: ") && text.ends_with("libc has `strlen`."), "{text}");
    assert!(text.lines().any(|line| line.starts_with("- ") && line.ends_with(": `text`")), "{text}");
    let outline = editor.hover("marks.c", "is_long")["value"].to_string();
    assert!(outline.contains("- **string-length**: Calls `length`, which"), "{outline}");
    assert_eq!(editor.hover("marks.c", "\nint total"), Value::Null);
}

#[test]
fn a_plain_editor_gets_a_flat_outline_and_no_markdown() {
    let sandbox = Sandbox::new();
    let mut editor = Editor::start_with(&sandbox, json!({}));
    editor.open("marks.c", MARKS);
    let symbols = editor.symbols("marks.c");
    assert_eq!(
        json!([symbols[0]["name"], symbols[1]["name"], symbols[1]["containerName"]]),
        json!(["length", "string-length", "length"])
    );
    assert_eq!(symbols[1]["location"]["range"], range([1, 4], [3, 16]));
    let hover = editor.hover("marks.c", "count++");
    assert!(hover["kind"] == "plaintext" && !hover["value"].to_string().contains("**"), "{hover}");
}

#[test]
fn a_finding_is_mended_or_silenced_however_the_text_is_saved() {
    // Characters of two, three and four bytes stand before the fault, on its line.
    let accented = format!("\u{feff}{}", MARKS.replace("for (", "/* é€𝄞 */ for ("));
    for (encoding, line_break) in [("utf-16", "\n"), ("utf-8", "\r\n"), ("utf-16", "\r\n"), ("utf-8", "\r")] {
        let (sandbox, name, text) = (Sandbox::new(), "année 1/élèves.c", accented.replace('\n', line_break));
        let mut editor = Editor::start_with(&sandbox, json!({"general": {"positionEncodings": [encoding]}}));
        assert_eq!(editor.welcome["capabilities"]["positionEncoding"], encoding);
        editor.open(name, &text);
        let [finding] = &editor.diagnostics(name)[..] else { panic!("{:#?}", editor.heard) };
        assert_eq!(json!([finding["code"], finding["severity"], finding["source"]]), json!(["sum", 2, "plansight"]));
        assert!(["<=", "i <= count"].contains(&editor.marked(name, finding)), "{finding}");

        let [mend, silence] = &editor.fixes(name, finding)[..] else { panic!() };
        assert!(mend["isPreferred"] == true && mend["title"].as_str().unwrap().starts_with("Make this sum: change"));
        editor.apply(name, mend);
        assert_eq!(editor.text(name), text.replace("<=", "<"));
        assert!(editor.diagnostics(name).is_empty());

        editor.replace(name, "i < count", "i <= count");
        assert_eq!(editor.diagnostics(name), std::slice::from_ref(finding));
        editor.apply(name, silence);
        assert_eq!(
            editor.text(name),
            text.replace("/* é", &format!("/* plansight: ignore sum */{line_break}    /* é"))
        );
        assert!(editor.diagnostics(name).is_empty());
    }
}

#[test]
fn silencing_splits_no_comment() {
    let (_sandbox, mut editor) = opened(&MARKS.replace("    for (", "    /* Add them\n       up. */ for ("));
    let finding = editor.diagnostics("marks.c").remove(0);
    let silence = editor.fixes("marks.c", &finding).remove(1);
    editor.apply("marks.c", &silence);
    assert!(editor.text("marks.c").contains("up. */ for (int i = 0; i <= count; i++) /* plansight: ignore sum */\n"));
    assert!(editor.diagnostics("marks.c").is_empty());
}

#[test]
fn a_buffer_that_is_no_file_is_analysed_and_closing_clears_it() {
    let sandbox = Sandbox::new();
    let mut editor = Editor::start(&sandbox);
    for name in ["untitled:Untitled-1", "git:/marks.c?HEAD"] {
        editor.open(name, MARKS);
        assert_eq!(editor.diagnostics(name).iter().map(start_line).collect::<Vec<_>>(), [9]);
        editor.replace(name, "int total", "\nint total");
        assert_eq!(editor.diagnostics(name).iter().map(start_line).collect::<Vec<_>>(), [10]);
        editor.close(name);
        assert!(editor.diagnostics(name).is_empty());
        assert_eq!(editor.symbols(name), Value::Null);
    }
}

#[test]
fn every_request_in_a_burst_is_answered_once() {
    let (_sandbox, mut editor) = opened(&format!("{MARKS}{}", MARKS.replace("<=", "<").repeat(20)));
    let mut requests = Vec::new();
    for key in 0..100 {
        editor.splice("marks.c", 0..0, "\n");
        let id = editor.request("textDocument/inlayHint", editor.whole("marks.c"));
        if key % 2 == 0 {
            editor.tell("$/cancelRequest", json!({"id": id}));
        }
        requests.push(id);
    }
    for (key, id) in requests.into_iter().enumerate() {
        match editor.reply(id) {
            // An answer is of the text that was asked about.
            Ok(hints) => assert_eq!(hints[0]["position"]["line"], key + 2),
            Err(code) => assert!(key < 99 && code == [-32800, -32801][key % 2], "{key}: {code}"),
        }
    }
    assert_eq!(start_line(&editor.diagnostics("marks.c")[0]), 109);
}

#[test]
fn slips_in_the_protocol_do_not_end_it() {
    let (_sandbox, mut editor) = opened(MARKS);
    assert_eq!(editor.ask("textDocument/rename", json!({})), Err(-32601));
    assert_eq!(editor.ask("textDocument/hover", json!({"position": 3})), Err(-32602));
    editor.tell("textDocument/didChange", json!({"textDocument": 3}));
    editor.input.as_ref().unwrap().write_all(b"Content-Length: 5\r\n\r\n{oops").unwrap();
    let changes = json!([{"text": MARKS}, {"range": range([0, 900], [0, 901]), "text": "\n"}, {"range": range([99, 0], [98, 0]), "text": " "}]);
    editor.tell(
        "textDocument/didChange",
        json!({"textDocument": {"uri": editor.uri("marks.c"), "version": 2}, "contentChanges": changes}),
    );
    assert_eq!(editor.hints("marks.c")[0], "3 string-length");
}

#[test]
fn it_ends_with_the_status_that_the_protocol_gives() {
    let (_sandbox, mut editor) = opened(MARKS);
    assert_eq!(editor.ask("shutdown", Value::Null), Ok(Value::Null));
    assert_eq!(editor.ask("textDocument/inlayHint", editor.whole("marks.c")), Err(-32600));
    editor.tell("exit", Value::Null);
    assert_eq!(editor.server.wait().unwrap().code(), Some(0));

    let (sandbox, mut editor) = opened(MARKS);
    editor.input = None;
    assert_eq!(editor.server.wait().unwrap().code(), Some(1));

    let mut editor = Editor::launch(&sandbox);
    assert_eq!(editor.ask("textDocument/inlayHint", editor.whole("marks.c")), Err(-32002));
    editor.tell("exit", Value::Null);
    assert_eq!(editor.server.wait().unwrap().code(), Some(1));
}
