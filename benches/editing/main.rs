//! Times `plansight lsp` from a keystroke until it has sent the hints and the diagnostics of the new text.
//!
//! ```sh
//! cargo bench --bench editing -- FILE [--binary PATH] [--edits N] [--pause MS] [--seed N]
//! ```

use std::io::BufReader;
use std::path::PathBuf;
use std::process::{ChildStdin, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use clap::Parser;
use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};
use url::Url;

/// What is typed, a key at a time, on a new line after a statement or after a function. Most of it is half-typed.
const IN_BODY: [&str; 2] = ["for (int k = 0; k < 8; k++) { puts(\"k\"); }", "/* a note */"];
const BETWEEN: [&str; 2] = ["#define LIMIT 8", "static int twice(int k) { return 2 * k; }"];

#[derive(Parser)]
struct Args {
    /// A C file, which is not changed
    file: PathBuf,
    #[arg(long, default_value = env!("CARGO_BIN_EXE_plansight"))]
    binary: PathBuf,
    /// About how many keys to type in each kind of place
    #[arg(long, default_value_t = 400)]
    edits: usize,
    /// Wait up to this long before each key, so that keys also come while the server is using a pause
    #[arg(long, value_name = "MS", default_value_t = 0)]
    pause: u64,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Passed by `cargo bench`
    #[arg(long, hide = true)]
    bench: bool,
}

struct Editor {
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    uri: Url,
    version: i32,
}

fn main() -> anyhow::Result<()> {
    let args = Args::parse();
    let path = args.file.canonicalize().with_context(|| args.file.display().to_string())?;
    let text = String::from_utf8_lossy(&std::fs::read(&path)?).into_owned();
    let mut server = Command::new(&args.binary).arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let mut editor = Editor {
        input: server.stdin.take().context("no input")?,
        output: BufReader::new(server.stdout.take().context("no output")?),
        uri: Url::from_file_path(&path).ok().context("no URI")?,
        version: 0,
    };

    let start = Instant::now();
    editor.send(Request::new((-1).into(), "initialize".into(), json!({"capabilities": {}})))?;
    let document = json!({"uri": editor.uri, "languageId": "c", "version": 0, "text": text});
    editor.send(Notification::new("textDocument/didOpen".into(), json!({"textDocument": document})))?;
    let hints = editor.answers()?;
    let lines = text.lines().count();
    println!("{}: {lines} lines, {hints} hints, {:.0?} from start to answers", args.file.display(), start.elapsed());

    let mut random = fastrand::Rng::with_seed(args.seed);
    let after =
        |is_wanted: fn(&str) -> bool| Vec::from_iter(text.lines().zip(1..).filter(|it| is_wanted(it.0)).map(|it| it.1));
    let statements = after(|line| line.starts_with([' ', '\t']) && line.contains('(') && line.ends_with(';'));
    for (place, lines, phrases) in
        [("in a body", statements, IN_BODY), ("between functions", after(|line| line == "}"), BETWEEN)]
    {
        ensure!(!lines.is_empty(), "there is no place to type {place}");
        let mut times = Vec::new();
        for phrase in phrases.iter().cycle() {
            if times.len() >= args.edits.max(1) {
                break;
            }
            let line = lines[random.usize(..lines.len())];
            times.push(editor.edit([line, 0], [line, 0], "    \n")?);
            for (key, column) in phrase.chars().zip(4..) {
                std::thread::sleep(Duration::from_millis(random.u64(..=args.pause)));
                times.push(editor.edit([line, column], [line, column], &key.to_string())?);
            }
            times.push(editor.edit([line, 0], [line + 1, 0], "")?);
        }
        times.sort();
        let [median, most, worst] = [50, 95, 100].map(|percent| times[(times.len() - 1) * percent / 100]);
        println!("{place}: {} edits; median {median:.1?}, 95% within {most:.1?}, worst {worst:.1?}", times.len());
    }
    let status = std::fs::read_to_string(format!("/proc/{}/status", server.id())).unwrap_or_default();
    status.lines().filter_map(|line| line.strip_prefix("VmHWM:")).for_each(|peak| println!("{} at most", peak.trim()));
    drop(editor);
    server.wait()?;
    Ok(())
}

impl Editor {
    fn send(&mut self, message: impl Into<Message>) -> std::io::Result<()> {
        message.into().write(&mut self.input)
    }

    fn edit(&mut self, start: [u32; 2], end: [u32; 2], text: &str) -> anyhow::Result<Duration> {
        self.version += 1;
        let document = json!({"uri": self.uri, "version": self.version});
        let params = json!({"textDocument": document, "contentChanges": [{"range": range(start, end), "text": text}]});
        let start = Instant::now();
        self.send(Notification::new("textDocument/didChange".into(), params))?;
        self.answers()?;
        Ok(start.elapsed())
    }

    /// Asks for the whole file's hints, and waits for those and for this version's diagnostics. Counts the hints.
    fn answers(&mut self) -> anyhow::Result<usize> {
        let params = json!({"textDocument": {"uri": self.uri}, "range": range([0, 0], [i32::MAX as u32, 0])});
        self.send(Request::new(self.version.into(), "textDocument/inlayHint".into(), params))?;
        let (mut hints, mut has_diagnostics) = (None, false);
        loop {
            match Message::read(&mut self.output)?.context("the server has ended")? {
                Message::Response(it) if it.id == self.version.into() => {
                    hints =
                        Some(it.response_result.ok().and_then(|it| it.as_array().map(Vec::len)).context("no hints")?);
                }
                Message::Notification(it) => has_diagnostics |= it.params["version"] == self.version,
                _ => {}
            }
            if let Some(hints) = hints.filter(|_| has_diagnostics) {
                return Ok(hints);
            }
        }
    }
}

fn range(start: [u32; 2], end: [u32; 2]) -> Value {
    let [start, end] = [start, end].map(|[line, character]| json!({"line": line, "character": character}));
    json!({"start": start, "end": end})
}
