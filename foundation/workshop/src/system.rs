//! Build systems: how to tell each, and the commands that configure and build with it.

use std::fs;
use std::path::{Path, PathBuf};

use regex::bytes::Regex;

use crate::{Error, ProjectSetup, Result};

/// Where CMake and Meson build, within the copy.
pub const BUILD: &str = "plansight-build";

const MAKEFILES: [&str; 3] = ["GNUmakefile", "makefile", "Makefile"];
const FOLDERS: [&str; 3] = ["", "test", "tests"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum System {
    /// With the folder of its first file.
    CMake(PathBuf),
    Meson,
    /// With the command that runs the tests, and builds what they still need.
    Autotools(Vec<String>),
    Command(Vec<String>),
}

fn words(text: &str) -> Vec<String> {
    text.split(' ').map(String::from).collect()
}

impl System {
    /// A command that needs the user's own build folder gives way to its build system, as the copy has none.
    pub fn of(setup: &ProjectSetup, files: &[PathBuf]) -> Result<Self> {
        let has = |path: &Path| files.iter().any(|file| file == path);
        let makefile = |folder: &Path| MAKEFILES.into_iter().map(|name| folder.join(name)).find(|it| has(it));
        let cmake = FOLDERS.into_iter().map(PathBuf::from).find(|folder| has(&folder.join("CMakeLists.txt")));
        let meson = has("meson.build".as_ref()).then_some(Self::Meson);
        let is_autotools = ["configure", "configure.ac"].iter().any(|it| has(it.as_ref()));
        let command = &setup.command;
        let named = match command.first().map(String::as_str) {
            None => None,
            Some("ctest") => cmake.clone().map(Self::CMake),
            Some("meson") => meson.clone(),
            Some("make" | "gmake" | "ninja") if makefile("".as_ref()).is_none() && is_autotools => {
                Some(Self::Autotools(command.clone()))
            }
            Some("make" | "gmake" | "ninja") => {
                let folder =
                    command.iter().skip_while(|word| *word != "-C").nth(1).map_or("", |it| it.trim_end_matches('/'));
                let is_own = makefile(folder.as_ref()).is_some() || command.iter().any(|word| word == "-f");
                cmake.clone().map(Self::CMake).or(meson.clone()).filter(|_| !is_own)
            }
            Some(_) => None,
        };
        if !command.is_empty() {
            return Ok(named.unwrap_or(Self::Command(command.clone())));
        }
        let by_make = || {
            let target =
                Regex::new(r"(?m-u)^(?:[\w-]+ +)*(test|check|tests)(?: +[\w-]+)* *:").expect("the pattern is valid");
            FOLDERS.into_iter().find_map(|folder| {
                let text = fs::read(setup.root.join(makefile(folder.as_ref())?)).ok()?;
                let target = String::from_utf8_lossy(&target.captures(&text)?[1]).into_owned();
                let place = if folder.is_empty() { String::new() } else { format!("-C {folder} ") };
                Some(Self::Command(words(&format!("make {place}{target}"))))
            })
        };
        let for_commands =
            || setup.commands.as_ref().map(|_| Self::Command(words(makefile("".as_ref()).map_or("true", |_| "make"))));
        // A project often has files for several systems, and tests in only one.
        let says = |name: &str, word: &str| {
            let mut own = files
                .iter()
                .filter(|file| file.ends_with(name))
                .filter_map(|file| fs::read(setup.root.join(file)).ok());
            own.any(|text| String::from_utf8_lossy(&text).to_lowercase().contains(word))
        };
        let cmake = cmake.map(Self::CMake);
        let with_tests = cmake
            .clone()
            .filter(|_| says("CMakeLists.txt", "test"))
            .or(meson.clone().filter(|_| says("meson.build", "test(")));
        let found = with_tests.or(is_autotools.then(|| Self::Autotools(words("make check"))));
        let found = found.or_else(|| by_make().filter(|_| setup.commands.is_none())).or(cmake).or(meson);
        found.or_else(for_commands).ok_or_else(|| Error::NoSystem(setup.root.clone()))
    }

    /// To be run once, in the root of a fresh copy.
    pub fn configuring(&self, copy: &Path, arguments: &[String]) -> Vec<Vec<String>> {
        let with_arguments = |command: &str| [words(command), arguments.into()].concat();
        match self {
            Self::CMake(folder) => vec![with_arguments(&format!("cmake -S ./{} -B {BUILD}", folder.display()))],
            Self::Meson => vec![with_arguments(&format!("meson setup {BUILD}"))],
            Self::Autotools(_) if copy.join("configure").exists() => vec![with_arguments("./configure")],
            Self::Autotools(_) => vec![words("autoreconf --install"), with_arguments("./configure")],
            Self::Command(_) => Vec::new(),
        }
    }

    /// Builds what has changed, and goes on past an error so that all of them are seen. For a system that lists no
    /// tests, it runs them too.
    pub fn building(&self, cores: usize) -> Vec<Vec<String>> {
        match self {
            Self::CMake(_) => vec![words(&format!("cmake --build {BUILD} --parallel {cores}"))],
            Self::Meson => vec![words(&format!("ninja -C {BUILD} -k 0 all meson-test-prereq"))],
            Self::Autotools(command) => vec![words(&format!("make -j{cores}")), command.clone()],
            Self::Command(command) => vec![command.clone()],
        }
    }

    pub fn command(&self) -> Option<&[String]> {
        if let Self::Autotools(command) | Self::Command(command) = self { Some(command) } else { None }
    }
}
