use plansight_history::diff::{Change, read};

const DIFF: &str = "\
A message.

diff --git a/a.c b/a.c
--- a/a.c
+++ b/a.c
@@ -3,4 +3,5 @@ int main(void)
 one
-two
+2
 three
+three and a half
 four
--- b.c\t2020-01-01 10:00:00
+++ b.c\t2020-01-02 10:00:00
@@ -7,0 +8 @@
+eight
";

fn change(old_line: u32, new_line: u32, removed: &str, added: &str) -> Change {
    Change { old_line, new_line, removed: removed.into(), added: added.into() }
}

#[test]
fn each_run_of_changed_lines_has_its_place() {
    let files = read(DIFF.as_bytes()).unwrap();
    assert_eq!(files.iter().map(|file| file.path.to_str().unwrap()).collect::<Vec<_>>(), ["a/a.c", "b.c"]);
    assert_eq!(files[0].changes, [change(4, 4, "two\n", "2\n"), change(6, 6, "", "three and a half\n")]);
    assert_eq!(files[1].changes, [change(8, 8, "", "eight\n")]);
}

#[test]
fn a_diff_that_windows_saved_is_read() {
    let files = read(format!("\u{feff}{}", DIFF.replace('\n', "\r\n")).as_bytes()).unwrap();
    assert_eq!(files[0].path.to_str(), Some("a/a.c"));
    assert_eq!(files[0].changes[0], change(4, 4, "two\r\n", "2\r\n"));
}

#[test]
fn other_text_is_refused() {
    for text in ["", "int main;\n", "--- a\n+++ b\n@@ -1,5 +1,5 @@\n-x\n"] {
        assert!(read(text.as_bytes()).unwrap_err().to_string().contains("not a unified diff"), "{text}");
    }
}
