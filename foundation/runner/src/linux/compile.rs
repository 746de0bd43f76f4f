//! Runs the user's compiler, confined.

use std::ffi::OsString;
use std::fs::{self, File, Permissions};
use std::io::Read;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::path::{self, Component, Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use plansight_model::source::without_mark;
use plansight_model::testing::Ending;

use super::process::{Answer, Event, OPEN_FILES, Process, Terms};
use super::syscalls::{FILTER, Request};
use super::{Sandbox, access, room};
use crate::toolchain::{INCLUDE_OPTIONS, paths_after, words};
use crate::{Error, Replacement, Result, Warning};

const RUNTIME: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/runtime.o"));

const QUIET: &str = "-w";
/// The user's own build has checked what libraries need. Checking a sanitizer's takes two fifths of the link.
const TRUST_LIBRARIES: &str = "-Wl,--allow-shlib-undefined";
const TIME: Duration = Duration::from_secs(120);
const MEMORY_BYTES: u64 = 4 << 30;
const FILE_BYTES: u64 = 1 << 30;
/// How much of the compiler's messages an error holds.
const MESSAGE_BYTES: u64 = 64 << 10;

/// A program with the runtime linked in. It lasts as long as its sandbox.
pub struct Executable {
    pub(super) path: PathBuf,
    pub(super) counters: usize,
    /// The libraries that it may load.
    pub(super) libraries: Vec<PathBuf>,
    /// A sanitizer reserves terabytes of addresses, and reads `/proc`.
    pub(super) sanitized: bool,
    /// Only a build of the user's own text has any.
    pub warnings: Vec<Warning>,
}

impl Sandbox {
    /// Builds the program as the user would. `files` are all of its files, with the headers.
    pub fn build(&self, files: &[&Path]) -> Result<Executable> {
        let start = Instant::now();
        let inputs = || self.setup.compiled.iter().map(|path| as_argument(path)).collect();
        let compile = |warnings| self.compile(self.new_folder()?, [Vec::new(), warnings], inputs(), files, 0);
        match compile(Warning::options().map(OsString::from).collect()) {
            // Warnings bury the errors, and a compiler may have made errors of some.
            Err(Error::Compile(_)) if start.elapsed() < TIME => compile(vec![QUIET.into()]),
            built => built,
        }
    }

    /// Builds a copy of the program, with other text for each of its files and this many [`crate::probe::count`]ers.
    /// Messages and `__FILE__` still name the user's files.
    pub fn build_edited(&self, files: &[Replacement], counters: usize) -> Result<Executable> {
        let folder = self.new_folder()?;
        // The copy has the shape of the whole file system, so that `#include "../x.h"` finds the copy of x.h.
        let copy_of = |path: &Path| mirror(&folder.join("copy"), path).map_err(Error::file("copy", path));
        for Replacement { path, text } in files {
            let text = [format!("#line 1 \"{}\"\n", escaped(path)).as_bytes(), without_mark(text)].concat();
            fs::write(copy_of(path)?, text).map_err(Error::file("copy", path))?;
        }
        let mut flags: Vec<OsString> = Vec::new();
        for option in INCLUDE_OPTIONS {
            for path in paths_after(&self.setup.toolchain, option).iter().filter(|path| path.is_dir()) {
                flags.extend([option.into(), copy_of(&path.join("_"))?.with_file_name("").into()]);
            }
        }
        // Whatever else the program includes is not in the copy.
        for folder in self.setup.compiled.iter().filter_map(|path| path.parent()) {
            flags.extend(["-idirafter".into(), Path::new(".").join(folder).into()]);
        }
        let inputs = self.setup.compiled.iter().map(|path| copy_of(path)).collect::<Result<_>>()?;
        let originals: Vec<_> = files.iter().map(|file| file.path).collect();
        // The user's flags may make errors of the warnings that probes draw.
        self.compile(folder, [flags, vec![QUIET.into(), TRUST_LIBRARIES.into()]], inputs, &originals, counters)
    }

    fn compile(
        &self,
        folder: PathBuf,
        [first_flags, last_flags]: [Vec<OsString>; 2],
        inputs: Vec<PathBuf>,
        files: &[&Path],
        counters: usize,
    ) -> Result<Executable> {
        let toolchain = &self.setup.toolchain;
        let compiler = find(Path::new(&toolchain.compiler[0]))?;
        let (runtime, program, log) = (folder.join("runtime.o"), folder.join("program"), folder.join("log"));
        fs::write(&runtime, RUNTIME).map_err(Error::file("write", &runtime))?;
        let messages = File::create(&log).map_err(Error::file("write", &log))?;

        let mut command = Command::new(&compiler);
        command.args(&toolchain.compiler[1..]).args(first_flags).args(&toolchain.flags);
        command.args(last_flags).arg("-pipe").args(inputs);
        command.args(["-x", "none"]).arg(runtime).arg("-Wl,--wrap=__libc_start_main").arg("-o").arg(&program);
        command.args(&toolchain.libraries).env("TMPDIR", &folder).env("CCACHE_DISABLE", "1");
        command.stdin(Stdio::null()).stdout(messages.try_clone()?).stderr(messages);

        let mut libraries = access::libraries(toolchain);
        // `$CC` may be a launcher followed by the compiler.
        let tools = toolchain.compiler.iter().filter_map(|word| find(Path::new(word)).ok());
        libraries.extend(tools.flat_map(|tool| access::installation(&tool)));
        let mut readable: Vec<PathBuf> = files.iter().map(PathBuf::from).chain(libraries.iter().cloned()).collect();
        let options = INCLUDE_OPTIONS.into_iter().chain(["-isystem", "-idirafter", "-B"]);
        readable.extend(options.flat_map(|option| paths_after(toolchain, option)));
        readable.extend(["CPATH", "C_INCLUDE_PATH", "LIBRARY_PATH"].into_iter().flat_map(access::listed_in));
        let rules = self.setup.limits.confined.then(|| access::rules(readable, &folder, &self.hidden)).transpose()?;
        let confinement = rules.map(|rules| (rules, &*FILTER));
        let terms = Terms {
            confinement,
            memory_bytes: Some(MEMORY_BYTES),
            file_bytes: FILE_BYTES,
            open_files: OPEN_FILES,
            shared_memory: None,
        };

        match supervise(Process::start(command, terms, &self.janitor)?, &folder)? {
            Ending::Exited(0) => {}
            ending => return Err(self.compile_error(&log, ending)),
        }
        fs::set_permissions(&program, Permissions::from_mode(0o700))
            .map_err(|_| Error::Compile("the compiler made no program; check $CC and $CFLAGS".into()))?;
        let sanitized = words(toolchain).map(|word| word.to_string_lossy()).any(|word| word.starts_with("-fsanitize="));
        Ok(Executable { path: program, counters, libraries, sanitized, warnings: Warning::all_in(&messages_in(&log)) })
    }

    fn compile_error(&self, log: &Path, ending: Ending) -> Error {
        let mut messages = messages_in(log);
        if let Ending::OutOfTime(time) = ending {
            messages += &format!("\nthe compiler did not end within {time:?}");
        } else if messages.is_empty() {
            messages = format!("the compiler {ending}");
        } else if self.setup.limits.confined && messages.contains("Permission denied") {
            messages += "\nThe compiler may read only C files and headers, the system's folders, and folders that \
                         $CFLAGS names with -I or -L; never the tests.";
        }
        Error::Compile(messages)
    }
}

fn messages_in(log: &Path) -> String {
    let mut bytes = Vec::new();
    let _ = File::open(log).and_then(|file| file.take(MESSAGE_BYTES).read_to_end(&mut bytes));
    String::from_utf8_lossy(&bytes).trim_end().replace('\x1b', "?")
}

fn supervise(mut compiler: Process, folder: &Path) -> Result<Ending> {
    let start = Instant::now();
    let ending = loop {
        match compiler.next_event(start + TIME)? {
            // Some linkers give up when they cannot mark their output executable, which is done for them.
            Event::Held(call) if call.request == Request::ChangeMode => compiler.answer(&call, Answer::Pretend(0)),
            Event::Held(call) => {
                if call.request == Request::ChangeFiles {
                    room::look(folder, start)?;
                }
                compiler.answer(&call, compiler.usual_answer(call.request));
            }
            Event::Ended(ending) => break ending,
            Event::OutOfTime => break Ending::OutOfTime(TIME),
        }
    };
    room::try_out(folder, start).map(|()| ending)
}

/// The file that a shell would run for a command.
fn find(command: &Path) -> Result<PathBuf> {
    let folders = if command.components().count() > 1 { vec![PathBuf::new()] } else { access::listed_in("PATH") };
    let found = folders.into_iter().map(|folder| folder.join(command)).find(|path| path.is_file());
    found.and_then(|path| path::absolute(path).ok()).ok_or_else(|| Error::NoCompiler(command.display().to_string()))
}

/// A path that a compiler cannot take for an option or a file of options.
fn as_argument(path: &Path) -> PathBuf {
    if matches!(path.as_os_str().as_bytes(), [b'-' | b'@', ..]) { Path::new(".").join(path) } else { path.into() }
}

/// Where a file goes in a copy of the file system under `root`. Makes the folders on the way.
fn mirror(root: &Path, file: &Path) -> std::io::Result<PathBuf> {
    let file = path::absolute(file)?;
    let mut folder = root.to_owned();
    for component in file.parent().into_iter().flat_map(Path::components) {
        match component {
            Component::Normal(name) => folder.push(name),
            Component::ParentDir if folder != root => {
                fs::create_dir_all(&folder)?;
                folder.pop();
            }
            _ => {}
        }
    }
    fs::create_dir_all(&folder)?;
    Ok(folder.join(file.file_name().unwrap_or_default()))
}

/// A path as the inside of a C string.
fn escaped(path: &Path) -> String {
    let escape = |&byte: &u8| match byte {
        b' '..=b'~' if !b"\"\\?".contains(&byte) => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    path.as_os_str().as_bytes().iter().map(escape).collect()
}
