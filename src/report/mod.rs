//! Output. Results go to standard output; messages and progress go to standard error.
//!
//! Text is always written with its styles, which are dropped on the way out unless a terminal is listening.

pub mod batch;
pub mod check;
pub mod chunks;
pub mod chunks_dot;
pub mod curation;
pub mod feedback;
mod format;
pub mod html;
pub mod locate;
pub mod outline;
pub mod overview;
pub mod plans;
pub mod rating;
pub mod remarks;
pub mod repair;
pub mod siblings;

use std::fmt::{self, Display};
use std::io::{self, BufWriter, ErrorKind, Write};

use anstyle::{AnsiColor, Style};
use anyhow::Context;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;

pub use format::Format;

/// A file, a function, or the title of a section.
pub const HEADING: Style = Style::new().bold();
/// A plan's name.
pub const PLAN: Style = AnsiColor::Green.on_default();
/// A piece of the user's code.
pub const CODE: Style = AnsiColor::Cyan.on_default();
/// Line numbers, and remarks that may be skipped.
pub const FAINT: Style = Style::new().dimmed();
pub const WARNING: Style = AnsiColor::Yellow.on_default().bold();
pub const ERROR: Style = AnsiColor::Red.on_default().bold();

/// Text in a style. Widths in a format string apply to the text alone.
pub fn paint(style: Style, text: impl Display) -> impl Display {
    struct Painted<T>(Style, T);
    impl<T: Display> Display for Painted<T> {
        fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
            write!(f, "{}", self.0)?;
            self.1.fmt(f)?;
            write!(f, "{:#}", self.0)
        }
    }
    Painted(style, text)
}

/// A number with its noun: "1 loop", "3 loops".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// A share in whole percent, rounded down so that 100% means all.
pub fn percent(part: usize, whole: usize) -> String {
    (100 * part).checked_div(whole).map_or_else(|| "-".into(), |share| format!("{share}%"))
}

/// A sentence with what stands between backticks painted as code.
pub fn with_code(sentence: &str) -> String {
    let piece = |(n, text): (usize, &str)| if n % 2 == 0 { text.into() } else { format!("`{}`", paint(CODE, text)) };
    sentence.split('`').enumerate().map(piece).collect()
}

/// The user's text must not steer a terminal.
pub fn printable(text: &str) -> String {
    text.replace(|it: char| it.is_control() && it != '\t', "?")
}

/// The name that a mistyped one most likely stands for.
pub fn nearest<'a>(typed: &str, names: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let scored = names.map(|name| (strsim::jaro_winkler(typed, name), name));
    scored.filter(|&(likeness, _)| likeness > 0.85).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, name)| name)
}

/// Writes a result as text.
pub fn print(draw: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> anyhow::Result<()> {
    deliver(anstream::stdout().lock(), |out| draw(out))
}

/// Writes a result as one line of JSON.
pub fn print_json(result: &impl Serialize) -> anyhow::Result<()> {
    deliver(io::stdout().lock(), |out| {
        serde_json::to_writer(&mut *out, result)?;
        writeln!(out)
    })
}

/// Writes a result that is not for a terminal to interpret.
pub fn print_bytes(bytes: &[u8]) -> anyhow::Result<()> {
    deliver(io::stdout().lock(), |out| out.write_all(bytes))
}

fn deliver<W: Write>(stream: W, draw: impl FnOnce(&mut BufWriter<W>) -> io::Result<()>) -> anyhow::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, stream);
    match draw(&mut out).and_then(|()| out.flush()) {
        // The reader, such as `head`, has all that it wants.
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to standard output"),
    }
}

/// A board's record, on standard error.
pub fn trace(record: &str) {
    // With standard error gone there is nowhere left to complain.
    let _ = io::stderr().write_all(record.as_bytes());
}

pub fn warning(message: impl Display) {
    tell(WARNING, "warning:", message);
}

pub fn error(message: impl Display) {
    tell(ERROR, "error:", message);
}

fn tell(style: Style, label: &str, message: impl Display) {
    // With standard error gone there is nowhere left to complain.
    let _ = writeln!(anstream::stderr(), "{} {message}", paint(style, label));
}

/// A bar on standard error, drawn only on a terminal and erased when it is dropped. `unit` names what is counted.
pub fn progress(total: usize, unit: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:30.green/dim} {human_pos}/{human_len} {msg}, {eta} left");
    ProgressBar::new(total as u64)
        .with_style(style.expect("the template is well formed"))
        .with_message(unit)
        .with_finish(ProgressFinish::AndClear)
}
