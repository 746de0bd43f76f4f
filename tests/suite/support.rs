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

    /// The binary, set up to run here.
    pub fn command(&self, arguments: &[impl AsRef<OsStr>]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_plansight"));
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
