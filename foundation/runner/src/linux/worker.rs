//! Runs tests one after another, each as if it were the first.
//!
//! A confined program is started once, and serves: its runtime asks to start a process, the filter holds that call, and
//! letting it proceed starts the next test. When the server asks again, that test is over.

use std::fs::File;
use std::io::{self, Seek, SeekFrom};
use std::os::unix::fs::FileExt;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, iter, path};

use landlock::RulesetCreated;
use plansight_model::testing::{Ending, Suite, Test};
use rustix::fs::{MemfdFlags, memfd_create};

use super::folder::Folder;
use super::process::{Answer, Call, Event, OPEN_FILES, Process, Terms, ending};
use super::shared::Shared;
use super::snapshot::Snapshot;
use super::syscalls::{FILTER, FILTER_HOLDING_MAPPINGS, Request};
use super::wear::Wear;
use super::{Executable, Sandbox, TICK, access, room};
use crate::{Error, Result, Run, Setting};

// What one test may use, beside what `Wear` counts.
const MEMORY_BYTES: u64 = 2 << 30;
pub const FILE_BYTES: u64 = 16 << 20;

const TIME_TO_START: Duration = Duration::from_secs(30);
const INHERITED_VARIABLES: [&str; 4] = ["PATH", "LANG", "LC_ALL", "TZ"];

/// Where a test gets its memory.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Memory {
    /// It borrows the server's, which a [`Snapshot`] then restores.
    Borrowed,
    Forked,
    /// The program is started anew. Without a filter nothing says what a test has disturbed.
    Fresh,
}

impl Memory {
    fn clone_flags(self) -> u64 {
        let fork = libc::SIGCHLD | libc::CLONE_CHILD_SETTID | libc::CLONE_CHILD_CLEARTID;
        match self {
            Self::Borrowed => (fork | libc::CLONE_VM | libc::CLONE_VFORK) as u64,
            Self::Forked => fork as u64,
            Self::Fresh => 0,
        }
    }
}

/// A started program that waits to run a test.
struct Server<'a> {
    process: Process<'a>,
    /// Its held request to start the test.
    gate: Call,
    snapshot: Option<Snapshot>,
}

/// Runs the tests of one executable on one core.
pub struct Worker<'a> {
    sandbox: &'a Sandbox,
    executable: &'a Executable,
    rules: Option<RulesetCreated>,
    file_bytes: u64,
    memory: Memory,
    server: Option<Server<'a>>,
    folder: Folder,
    channels: Channels,
    output: Vec<u8>,
    counts: Vec<u32>,
    setting: Setting,
    hears_errors: bool,
}

/// All that a server and its tests share with the worker. A new server gets new ones.
struct Channels {
    shared: Shared,
    input: File,
    output: File,
}

impl Channels {
    fn new(counters: usize, memory: Memory) -> io::Result<Self> {
        let file = |name| memfd_create(name, MemfdFlags::CLOEXEC).map(File::from);
        Ok(Self {
            shared: Shared::new(counters, memory.clone_flags())?,
            input: file("input")?,
            output: file("output")?,
        })
    }

    fn lay_out(&mut self, test: &Test, fuel: u64, setting: &Setting) -> Result<()> {
        for (file, bytes) in [(&mut self.input, &test.input[..]), (&mut self.output, &[])] {
            file.write_all_at(bytes, 0)?;
            file.set_len(bytes.len() as u64)?;
            file.rewind()?;
        }
        self.shared.lay_out(test, fuel, setting)
    }
}

impl<'a> Worker<'a> {
    pub(super) fn new(sandbox: &'a Sandbox, executable: &'a Executable, suite: &Suite) -> Result<Self> {
        let confined = sandbox.setup.limits.confined;
        let mut folder = Folder::new(sandbox.new_folder()?, &suite.fixtures)?;
        let readable = iter::once(&executable.path).chain(&executable.libraries).chain(&suite.fixtures).cloned();
        let readable = readable.chain(executable.sanitized.then(|| "/proc".into()));
        let rules = confined.then(|| access::rules(readable, folder.path(), &sandbox.hidden)).transpose()?;
        if !confined {
            folder.make_private()?;
        }
        let memory = if confined { Memory::Borrowed } else { Memory::Fresh };
        let longest = suite.tests.iter().map(|test| test.expected.len() as u64).max().unwrap_or_default();
        let file_bytes = FILE_BYTES + 2 * longest;
        room::allows_files_of(file_bytes)?;
        Ok(Self {
            sandbox,
            executable,
            rules,
            file_bytes,
            memory,
            server: None,
            folder,
            channels: Channels::new(executable.counters, memory)?,
            output: Vec::new(),
            counts: Vec::new(),
            setting: Setting::default(),
            hears_errors: false,
        })
    }

    /// For the runs that follow.
    pub fn set(&mut self, setting: Setting) {
        self.setting = setting;
    }

    /// Makes standard error a part of the output, if it is called before the first run.
    pub fn hear_errors(&mut self) {
        self.hears_errors = true;
    }

    /// Runs a test, with this many steps to [`crate::probe::burn`].
    pub fn run(&mut self, test: &Test, fuel: u64) -> Result<Run<'_>> {
        let fuel = fuel.min(i64::MAX as u64);
        let mut wear = Wear::new();
        let ending = if self.memory == Memory::Fresh {
            self.run_alone(test, fuel)
        } else {
            self.run_served(test, fuel, &mut wear)
        }?;
        let Channels { shared, output, .. } = &mut self.channels;
        self.output.resize(output.seek(SeekFrom::End(0))? as usize, 0);
        output.read_exact_at(&mut self.output, 0)?;
        self.counts.clear();
        if !self.setting.ignores_counts {
            shared.read_counts(&mut self.counts);
        }
        let (ending, left) = shared.fuel_left().map_or((Ending::OutOfSteps(fuel), 0), |left| (ending, left));
        let steps = fuel.saturating_sub(left);
        Ok(Run { ending, output: &self.output, counts: &self.counts, steps, refused: wear.refused })
    }

    fn run_alone(&mut self, test: &Test, fuel: u64) -> Result<Ending> {
        let time = self.sandbox.setup.limits.time;
        self.channels = Channels::new(self.executable.counters, self.memory)?;
        self.channels.lay_out(test, fuel, &self.setting)?;
        let start = Instant::now();
        let event = self.start()?.next_event(start + time)?;
        room::try_out(self.folder.path(), start)?;
        let ending = if let Event::Ended(ending) = event { ending } else { Ending::OutOfTime(time) };
        self.folder.reset()?;
        self.channels.shared.stack_floor().map(|_| ending).ok_or(Error::NoStart(ending))
    }

    fn run_served(&mut self, test: &Test, fuel: u64, wear: &mut Wear) -> Result<Ending> {
        let mut server = self.server.take().map_or_else(|| self.start_server(), Ok)?;
        self.channels.lay_out(test, fuel, &self.setting)?;
        let (ending, gate) = self.supervise(&mut server, wear)?;

        if wear.changed_mappings {
            self.memory = Memory::Forked;
        }
        if let Some(gate) = gate.filter(|_| !wear.spoils_server())
            && server.snapshot.as_mut().is_none_or(Snapshot::restore)
        {
            self.server = Some(Server { gate, ..server });
        } else {
            drop(server);
        }
        if wear.spoils_folder() {
            room::try_out(self.folder.path(), wear.start)?;
            self.folder.reset()?;
        }
        Ok(ending)
    }

    /// Lets the server start the test, and rules on its calls. Returns the server's next request too, if it made one.
    fn supervise(&mut self, server: &mut Server, wear: &mut Wear) -> Result<(Ending, Option<Call>)> {
        let time = self.sandbox.setup.limits.time;
        let start = Instant::now();
        let (deadline, mut next_look) = (start + time, start + TICK);
        let process = &mut server.process;
        process.answer(&server.gate, Answer::Proceed);
        loop {
            let call = match process.next_event(deadline.min(next_look))? {
                Event::Held(call) => call,
                // The test has signalled its own group, and the server with it.
                Event::Ended(ending @ Ending::Signalled(_)) => return Ok((ending, None)),
                Event::Ended(_) => return Err(io::Error::other("the system has no room for another process").into()),
                Event::OutOfTime if next_look >= deadline => return Ok((Ending::OutOfTime(time), None)),
                Event::OutOfTime if wear.has_stored_too_much(&self.folder) => return Ok((Ending::WroteTooMuch, None)),
                Event::OutOfTime => {
                    next_look = Instant::now() + TICK;
                    continue;
                }
            };
            if call.caller == process.id()
                && let Some(status) = self.channels.shared.status()
            {
                return Ok((ending(status), Some(call)));
            }
            let Some(answer) = wear.rule(&call, process, &mut self.folder)? else {
                return Ok((Ending::WroteTooMuch, None));
            };
            process.answer(&call, answer);
        }
    }

    fn start_server(&mut self) -> Result<Server<'a>> {
        self.channels = Channels::new(self.executable.counters, self.memory)?;
        let mut process = self.start()?;
        let deadline = Instant::now() + TIME_TO_START;
        let gate = loop {
            match process.next_event(deadline)? {
                Event::Held(call) if call.request == Request::StartProcess => break call,
                Event::Held(
                    call @ Call { request: Request::ChangeMappings | Request::InspectFiles | Request::Harmless, .. },
                ) => process.answer(&call, Answer::Proceed),
                // Loading needs no more, and until the first test nothing keeps count.
                Event::Held(call) => process.answer(&call, Answer::Fail(libc::EPERM)),
                Event::Ended(ending) => return Err(Error::NoStart(ending)),
                Event::OutOfTime => return Err(Error::NoStart(Ending::OutOfTime(TIME_TO_START))),
            }
        };
        if self.memory != Memory::Borrowed {
            return Ok(Server { process, gate, snapshot: None });
        }
        match self.channels.shared.stack_floor().and_then(|floor| Snapshot::take(process.id(), floor)) {
            Some(snapshot) => Ok(Server { process, gate, snapshot: Some(snapshot) }),
            None => {
                drop(process);
                self.memory = Memory::Forked;
                self.start_server()
            }
        }
    }

    fn start(&self) -> Result<Process<'a>> {
        let Channels { shared, input, output } = &self.channels;
        let folder = self.folder.path();
        let mut command = Command::new(&self.executable.path);
        command.arg0("./program").current_dir(folder).env_clear().env("HOME", folder).env("TMPDIR", folder);
        command.envs(INHERITED_VARIABLES.into_iter().filter_map(|name| Some((name, env::var_os(name)?))));
        // The program runs in another folder than the user does.
        let libraries = access::listed_in("LD_LIBRARY_PATH").into_iter().flat_map(path::absolute);
        command.envs(env::join_paths(libraries).ok().filter(|list| !list.is_empty()).map(|it| ("LD_LIBRARY_PATH", it)));
        if self.executable.sanitized {
            let options = format!("abort_on_error=1:detect_leaks=0:symbolize=0:mmap_limit_mb={}", MEMORY_BYTES >> 20);
            command.env("ASAN_OPTIONS", options);
        }
        let errors = if self.hears_errors { output.try_clone()?.into() } else { Stdio::null() };
        command.stdin(input.try_clone()?).stdout(output.try_clone()?).stderr(errors);
        let filter = if self.memory == Memory::Borrowed { &*FILTER_HOLDING_MAPPINGS } else { &*FILTER };
        let terms = Terms {
            confinement: self.rules.as_ref().map(RulesetCreated::try_clone).transpose()?.map(|rules| (rules, filter)),
            memory_bytes: (!self.executable.sanitized).then_some(MEMORY_BYTES),
            file_bytes: self.file_bytes,
            open_files: OPEN_FILES,
            shared_memory: Some(shared.descriptor()),
        };
        Process::start(command, terms, &self.sandbox.janitor)
    }
}
