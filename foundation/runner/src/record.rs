//! The file through which the processes of a project's test report, and the C that makes them do so. runtime/project.h
//! has the same layout.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::probe::{self, COUNTERS, SWITCH};
use crate::{Setting, system};

pub(crate) const BYTES: u64 = 240 << 20;
const LOG: u64 = 16 << 20;
const OUTPUT_PATH: u64 = LOG - 4096;
/// Where the words `counters`, `test`, `tests_left`, `output`, `process` and `log_words` are.
const WORDS: u64 = 72;
/// Where `lap`, `laps_of_a_test` and `laps_left` are.
const LAP_WORDS: u64 = 104;
/// Later statements of a test count as one.
const MAX_LAPS: u32 = 5000;
/// The states of a test that its log gives, but for that of one that was left.
const RETURNED: u32 = 1;
const GOES_ON: u32 = 2;
/// Later test functions of a process count as one.
const MAX_TESTS: u32 = 5000;

pub const RECORD_VARIABLE: &str = "PLANSIGHT_RECORD";
pub const GUESTS_VARIABLE: &str = "PLANSIGHT_GUESTS";
const GUEST_MARK: &[u8] = b"\0\0plansight\0";

/// The header that each file with probes includes first. Test code defines `PLANSIGHT_TEST_CODE` before it.
pub fn header(steps: u64) -> String {
    let steps = [("STEPS", steps.min(i64::MAX as u64).cast_signed())];
    let calls =
        system::CALLS.iter().chain(&steps).map(|(name, number)| format!("#define PLANSIGHT_{name} {number}L\n"));
    calls.chain([include_str!("../runtime/project.h").into()]).collect()
}

/// The header that comes next in a file that has points to watch.
pub const WATCH_HEADER: &str = concat!("#pragma GCC system_header\n", include_str!("../runtime/watch.c"));

/// The number of a run of one of the project's own programs, and the expression that begins one.
pub const RUN: u32 = 1;
pub const BEGIN_RUN: &str = "plansight_enter(1u,__builtin_frame_address(0))";

/// The declaration that begins a test function, whose number is above [`RUN`].
pub fn test_function(number: u32) -> String {
    format!(
        "int plansight_test __attribute__((cleanup(plansight_leave),unused))=\
         plansight_enter({number}u,__builtin_frame_address(0));"
    )
}

/// The expression that begins a statement of test code, whose number is not 0.
pub fn lap(number: u32) -> String {
    format!("plansight_lap({number}u)")
}

/// The expression that sets a counter to the time. The first counter is the clock: it ticks with each of these, and
/// starts again with each [`Lap`].
pub fn stamp(counter: usize) -> String {
    format!("{}[{counter}]={}", probe::counters(), probe::count(0))
}

/// What ran from one statement of test code to the next.
#[derive(Clone)]
pub struct Lap {
    /// That of the first of the two, or 0.
    pub number: u32,
    /// The length of the output at its end.
    pub printed: usize,
    /// The counters that are not 0, each after its number.
    pub counts: Vec<[u32; 2]>,
}

/// One call of a test function or one run, with whatever ran since the one before.
pub struct Stretch {
    /// 0 for what came after the last.
    pub function: u32,
    pub has_returned: bool,
    pub output: Range<usize>,
    /// There is just one, unless the [`Setting`] asks for them.
    pub laps: Vec<Lap>,
}

pub struct Record {
    path: PathBuf,
    file: File,
}

impl Record {
    pub fn new(path: PathBuf) -> io::Result<Self> {
        Ok(Self { file: File::options().read(true).write(true).create(true).truncate(true).open(&path)?, path })
    }

    /// Clears it for a command that writes to `output`.
    pub fn lay_out(
        &mut self,
        command: &mut Command,
        output: &Path,
        counters: usize,
        fuel: u64,
        setting: &Setting,
    ) -> io::Result<()> {
        self.file.set_len(0)?;
        self.file.set_len(BYTES)?;
        let counters = if setting.ignores_counts { 0 } else { counters as u32 };
        self.write(0, &fuel.min(i64::MAX as u64).to_ne_bytes())?;
        self.write(SWITCH as u64, &setting.bytes())?;
        self.write(WORDS, [counters, 0, MAX_TESTS].map(u32::to_ne_bytes).as_flattened())?;
        let laps = if setting.logs_laps { MAX_LAPS } else { 0 };
        self.write(LAP_WORDS, [0, laps, laps].map(u32::to_ne_bytes).as_flattened())?;
        command.env(RECORD_VARIABLE, &self.path);
        self.write(OUTPUT_PATH, output.as_os_str().as_encoded_bytes())
    }

    /// `None` where it ran out.
    pub fn fuel_left(&mut self) -> io::Result<Option<u64>> {
        let words = self.read(0, 2)?;
        Ok((u64::from(words[0]) | u64::from(words[1]) << 32).cast_signed().try_into().ok())
    }

    /// In order. The program can have written anything, so a log that makes no sense just ends.
    pub fn stretches(&mut self, output_bytes: usize) -> io::Result<Vec<Stretch>> {
        let head = self.read(WORDS, 6)?;
        let (counters, open, start, logged) = (head[0].min(probe::MAX_COUNTERS as u32), head[1], head[3], head[5]);
        let within =
            |start: u32, end: u32| (start as usize).min(output_bytes)..(end.max(start) as usize).min(output_bytes);
        let (log, mut stretches) = (self.read(LOG, logged.min(((BYTES - LOG) / 4) as u32))?, Vec::new());
        let (mut rest, mut laps) = (&log[..], Vec::new());
        while let [function, state, start, end, number, pairs, ref after @ ..] = *rest
            && let Some((counts, after)) = after.split_at_checked(2 * pairs as usize)
        {
            laps.push(Lap { number, printed: within(0, end).end, counts: counts.as_chunks().0.to_vec() });
            if state != GOES_ON {
                let (has_returned, laps) = (state == RETURNED, std::mem::take(&mut laps));
                stretches.push(Stretch { function, has_returned, output: within(start, end), laps });
            }
            rest = after;
        }
        let counts = (0..).zip(self.read(COUNTERS as u64, counters)?).filter(|&(_, count)| count != 0).map(Into::into);
        laps.push(Lap { number: self.read(LAP_WORDS, 1)?[0], printed: output_bytes, counts: counts.collect() });
        let output = within(if open == 0 { u32::MAX } else { start }, u32::MAX);
        stretches.push(Stretch { function: open, has_returned: open == 0, output, laps });
        Ok(stretches)
    }

    fn write(&mut self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        self.file.seek(SeekFrom::Start(offset))?;
        self.file.write_all(bytes)
    }

    fn read(&mut self, offset: u64, words: u32) -> io::Result<Vec<u32>> {
        let mut bytes = Vec::new();
        self.file.seek(SeekFrom::Start(offset))?;
        (&self.file).take(4 * u64::from(words)).read_to_end(&mut bytes)?;
        bytes.resize(4 * words as usize, 0);
        Ok(bytes.as_chunks().0.iter().map(|&word| u32::from_ne_bytes(word)).collect())
    }
}

/// A process that held test code, as it was started.
pub struct Guest {
    pub folder: PathBuf,
    pub program: PathBuf,
    /// From the first after its own name.
    pub arguments: Vec<OsString>,
    pub variables: Vec<(OsString, OsString)>,
}

/// Those that have written to the file that [`GUESTS_VARIABLE`] named, in order.
pub fn guests(path: &Path) -> io::Result<Vec<Guest>> {
    let bytes = fs::read(path)?;
    let starts: Vec<_> = memchr::memmem::find_iter(&bytes, GUEST_MARK).chain([bytes.len()]).collect();
    let parts: Vec<_> =
        starts.windows(2).map(|it| String::from_utf8_lossy(&bytes[it[0] + GUEST_MARK.len()..it[1]])).collect();
    let guest = |[place, words, variables]: &[std::borrow::Cow<str>; 3]| {
        let (folder, program) = place.split_once('\0')?;
        let variables = variables.split_terminator('\0').filter_map(|it| it.split_once('='));
        let variables =
            variables.filter(|&(name, _)| name != GUESTS_VARIABLE).map(|(name, value)| (name.into(), value.into()));
        let arguments = words.split_terminator('\0').skip(1).map(Into::into).collect();
        Some(Guest { folder: folder.into(), program: program.into(), arguments, variables: variables.collect() })
    };
    Ok(parts.as_chunks().0.iter().filter_map(guest).collect())
}
