//! Which files are read, and what is said of those that are not.

use crate::support::Sandbox;

#[test]
fn a_missing_path_is_named() {
    Sandbox::new().run(&["recognize", "absent.c"]).fails_with("absent.c: no such file or folder");
}

#[test]
fn a_folder_without_c_is_named() {
    Sandbox::with("notes/todo.txt", "").run(&["recognize", "notes"]).fails_with("notes: no C files");
}

#[test]
fn a_binary_file_is_named() {
    Sandbox::with("a.out", b"\x7fELF\0\0").run(&["recognize", "a.out"]).fails_with("a.out: this is a binary file");
}
