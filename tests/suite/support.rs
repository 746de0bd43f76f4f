//! Runs the real binary in a temporary folder.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

/// A working folder and a cache folder, both removed when it is dropped.
pub struct Sandbox(TempDir);

/// What a command printed, and its exit status.
#[derive(Debug)]
pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

/// A path in this repository, such as `examples/statistics`.
pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Formats, such as that of a URI, are checked too.
#[track_caller]
pub fn assert_valid(schema: &serde_json::Value, instance: &serde_json::Value) {
    let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
    compiler.enable_format_assertions();
    compiler.add_resource("urn:schema", schema.clone()).unwrap();
    let index = compiler.compile("urn:schema", &mut schemas).unwrap();
    schemas.validate(instance, index).unwrap_or_else(|error| panic!("{error:#}"));
}

impl Sandbox {
    pub fn new() -> Self {
        let sandbox = Self(TempDir::new().unwrap());
        fs::create_dir(sandbox.folder()).unwrap();
        sandbox
    }

    /// A sandbox that holds one file.
    pub fn with(path: &str, content: impl AsRef<[u8]>) -> Self {
        let sandbox = Self::new();
        sandbox.write(path, content);
        sandbox
    }

    /// A sandbox that holds a copy of one of the folders in `examples`.
    pub fn of_example(name: &str) -> Self {
        let (sandbox, root) = (Self::new(), in_repository("examples").join(name));
        for entry in ignore::Walk::new(&root).flatten().filter(|entry| entry.path().is_file()) {
            sandbox.write(entry.path().strip_prefix(&root).unwrap().to_str().unwrap(), fs::read(entry.path()).unwrap());
        }
        sandbox
    }

    /// The working folder of its commands.
    pub fn folder(&self) -> PathBuf {
        self.0.path().join("work")
    }

    pub fn cache(&self) -> PathBuf {
        self.0.path().join("cache")
    }

    /// The user's library.
    pub fn user_plans(&self) -> PathBuf {
        self.0.path().join("plans")
    }

    /// Writes a file, and makes the folders above it.
    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.folder().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    pub fn git(&self, arguments: &[&str]) {
        let settings = ["-c", "user.name=A", "-c", "user.email=a@example.org", "-c", "commit.gpgsign=false"];
        Run::of(Command::new("git").args(settings).args(arguments).current_dir(self.folder())).text();
    }

    /// Writes a file, and commits it with all else to a repository, which is made if there is none.
    pub fn commit(&self, path: &str, content: impl AsRef<[u8]>) {
        self.write(path, content);
        for arguments in [&["init"][..], &["add", "."], &["commit", "-m", "Change"]] {
            self.git(arguments);
        }
    }

    /// The binary, set up to run here.
    pub fn command(&self, arguments: &[impl AsRef<OsStr>]) -> Command {
        self.program(env!("CARGO_BIN_EXE_plansight"), arguments)
    }

    /// A line for the shell, with the binary on the path.
    pub fn shell(&self, line: &str) -> Command {
        let folder = Path::new(env!("CARGO_BIN_EXE_plansight")).with_file_name("");
        let mut shell = self.program("sh", &["-c", line]);
        shell.env("PATH", format!("{}:{}", folder.display(), std::env::var("PATH").unwrap()));
        shell
    }

    fn program(&self, program: &str, arguments: &[impl AsRef<OsStr>]) -> Command {
        let mut command = Command::new(program);
        command.args(arguments).current_dir(self.folder()).env("PLANSIGHT_CACHE", self.cache());
        command.env("PLANSIGHT_PLANS", self.user_plans());
        command.env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        Run::of(&mut self.command(arguments))
    }

    /// Runs with the three plans of `tests/library` in place of the built-in ones, for output that does not change as
    /// the library grows.
    pub fn run_on_test_library(&self, arguments: &[&str]) -> Run {
        Run::of(self.command(arguments).args(["--no-built-in", "--library"]).arg(in_repository("tests/library")))
    }
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        let status = output.status.code().expect("the command was ended by a signal");
        Self { status, stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    /// Standard output, of a command that must have succeeded.
    #[track_caller]
    pub fn text(self) -> String {
        assert_eq!(self.status, 0, "{}{}", self.stdout, self.stderr);
        self.stdout
    }

    /// Standard output as JSON, whatever the status.
    #[track_caller]
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:#?}"))
    }

    /// Asserts that the job could not be done, and that the message says this.
    #[track_caller]
    pub fn fails_with(&self, message: &str) {
        assert!(self.status == 2 && self.stderr.contains(message), "expected status 2 and {message:?}: {self:#?}");
    }
}
