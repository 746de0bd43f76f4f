//! What goes wrong around the commands that run tests. Whatever it is, no verdict is wrong, nothing is left behind, and
//! no file of the user's changes.

mod machine;
mod signals;
mod unruly;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::locate::add_tests;
use crate::support::{Sandbox, in_repository};

const HEADERS: &str = "#include <fcntl.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <sys/prctl.h>\n\
                       #include <unistd.h>\n";
/// Takes a name by which a test can find the process, and waits for ever.
const STALL: &str = "#define STALL (prctl(PR_SET_NAME, \"stalled\"), pause())\n";

/// A sandbox with a `$TMPDIR` of its own.
struct Scene {
    sandbox: Sandbox,
    /// The real path of the folder that holds everything.
    root: PathBuf,
}

impl Scene {
    fn new() -> Self {
        let sandbox = Sandbox::new();
        let scene = Self { root: sandbox.folder().parent().unwrap().canonicalize().unwrap(), sandbox };
        fs::create_dir(scene.scratch()).unwrap();
        scene
    }

    /// Says whether its input is above 2, but is wrong for 2 itself. It does `first` before that.
    fn program(first: &str) -> Self {
        let scene = Self::new();
        let main = format!("int main(void) {{\n int n = getchar() - '0';\n {first}\n printf(\"%d\", n >= 2);\n}}\n");
        scene.sandbox.write("main.c", [HEADERS, STALL, &main].concat());
        add_tests(&scene.sandbox, &[("one", "1", "0"), ("two", "2", "0"), ("three", "3", "1")]);
        scene
    }

    /// The same as a project, with one test program that make starts for each input.
    fn project(first: &str) -> Self {
        let scene = Self::new();
        let test = "#include <stdlib.h>\nint above(int);\n\
                    int main(int argc, char **argv) { return above(atoi(argv[1])) != atoi(argv[2]); }\n";
        let makefile = "test: one two three\none: run\n\t./run 1 0\ntwo: run\n\t./run 2 0\nthree: run\n\t./run 3 1\n\
                        run: above.o tests/run.o\n\tcc -o $@ $^\n";
        let above = format!("{HEADERS}{STALL}int above(int n) {{\n {first}\n return n >= 2;\n}}\n");
        scene.sandbox.write("above.c", above).write("tests/run.c", test).write("Makefile", makefile);
        scene
    }

    fn scratch(&self) -> PathBuf {
        self.root.join("scratch")
    }

    /// `words` are parted by spaces. A program's files and tests are added.
    fn command(&self, words: &str) -> Command {
        let mut command = self.sandbox.command(&words.split(' ').collect::<Vec<_>>());
        if self.sandbox.folder().join("main.c").exists() {
            command.arg(if words.starts_with("batch") { "." } else { "main.c" }).args(["--tests", "tests"]);
        }
        command.args(["--format", "json", "--no-built-in", "--library"]).arg(in_repository("tests/library"));
        command.env("TMPDIR", self.scratch());
        command
    }

    /// The number and name of each process that runs a program of the scene's, or in one of its folders.
    fn processes(&self) -> Vec<(u32, String)> {
        let is_inside = |link| fs::read_link(link).is_ok_and(|target| target.starts_with(&self.root));
        let all = fs::read_dir("/proc").unwrap().flatten().map(|entry| entry.path());
        let own = all.filter(|it| is_inside(it.join("exe")) || is_inside(it.join("cwd")));
        let named = |it: PathBuf| {
            Some((it.file_name()?.to_str()?.parse().ok()?, fs::read_to_string(it.join("comm")).ok()?.trim().into()))
        };
        own.filter_map(named).collect()
    }

    fn is_clean(&self) -> bool {
        self.processes().is_empty() && listing(&self.scratch()).is_empty()
    }
}

/// All that is in a folder, with the bytes of its files.
fn listing(folder: &Path) -> Vec<(PathBuf, Vec<u8>)> {
    let entries = ignore::WalkBuilder::new(folder).standard_filters(false).sort_by_file_name(Ord::cmp).build();
    entries.flatten().skip(1).map(|it| (it.path().into(), fs::read(it.path()).unwrap_or_default())).collect()
}
