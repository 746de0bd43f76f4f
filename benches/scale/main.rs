//! Times every command in every format, on inputs of three sizes that are each ten times the last.
//!
//! ```sh
//! cargo bench --bench scale -- FOLDER [--only REGEX] [--sizes N]
//! ```
//!
//! `FOLDER` gives the trees, and needs 5 million lines of C for the largest. All other inputs are generated. *Growth* is
//! how many times the processor time and the memory are those of the size before, so over 10 is faster than the job
//! grows.

mod inputs;

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, ensure};
use clap::Parser;
use regex::Regex;

#[derive(Parser)]
struct Args {
    /// A folder of real C
    folder: PathBuf,
    /// Only the rows whose `INPUT: COMMAND` matches
    #[arg(long, default_value = "")]
    only: Regex,
    /// How many of the sizes to run
    #[arg(long, default_value_t = 3)]
    sizes: u32,
    /// The program to time
    #[arg(long, default_value = env!("CARGO_BIN_EXE_plansight"))]
    program: PathBuf,
    /// Cargo passes this to every benchmark
    #[arg(long, hide = true)]
    bench: bool,
}

struct Workload {
    unit: &'static str,
    smallest: usize,
    /// Fills a folder, given the real C and the size.
    make: fn(&Path, &Path, usize) -> anyhow::Result<()>,
    /// In order, each with its formats. A command that keeps its answer works it out for its first format alone.
    commands: &'static [(&'static str, &'static str)],
}

const REMARKS: &str = "text json html lines sarif markdown";
const PATCHES: &str = "text json diff html lines sarif markdown";

const WORKLOADS: [Workload; 5] = [
    Workload {
        unit: "lines",
        smallest: 50_000,
        make: inputs::tree,
        commands: &[
            ("recognize .", "text json html"),
            ("check .", REMARKS),
            ("siblings asked.c:3", "text json lines sarif markdown"),
            ("plans stats .", "text"),
            ("plans mine . --force", "text"),
        ],
    },
    Workload {
        unit: "lines in a function",
        smallest: 100,
        make: inputs::long_function,
        commands: &[
            ("recognize main.c", "text json html"),
            ("check main.c", REMARKS),
            ("chunks main.c", "text json dot values"),
            ("siblings main.c:7", "text json"),
            ("plans learn main.c:7 --name learnt --dry-run", "text"),
            ("locate main.c --tests tests", REMARKS),
            ("repair main.c --tests tests", PATCHES),
        ],
    },
    Workload {
        unit: "tests",
        smallest: 500,
        make: inputs::many_tests,
        commands: &[
            ("locate main.c --tests tests --technique cgfl", "text"),
            ("locate main.c --tests tests", REMARKS),
            ("repair main.c --tests tests", PATCHES),
        ],
    },
    Workload {
        unit: "submissions",
        smallest: 50,
        make: inputs::class,
        commands: &[("batch class --tests tests", "text json html")],
    },
    Workload {
        unit: "more plans",
        smallest: 30,
        make: inputs::library,
        commands: &[
            ("plans list", "text json html"),
            ("plans search total", "text json"),
            ("plans show sum", "text json html"),
            ("plans lint sum", "text"),
            ("plans export -o all.tar --force", "text"),
        ],
    },
];

/// Seconds, but for the memory.
#[derive(Clone, Copy)]
struct Cost {
    wall: f64,
    processor: f64,
    megabytes: f64,
}

fn main() -> anyhow::Result<()> {
    let args = Args::parse();
    println!("| Input | Command | Seconds | Processor | MB | Growth |\n|---|---|---|---|---|---|");
    for Workload { unit, smallest, make, commands } in WORKLOADS {
        let all =
            commands.iter().flat_map(|(it, formats)| formats.split(' ').map(move |f| format!("{it} --format {f}")));
        let chosen: Vec<_> = all.filter(|it| args.only.is_match(&format!("{unit}: {it}"))).collect();
        let mut smaller = BTreeMap::new();
        for size in (0..args.sizes).map(|power| smallest * 10_usize.pow(power)).filter(|_| !chosen.is_empty()) {
            let scratch = tempfile::tempdir()?;
            std::fs::create_dir(scratch.path().join("work"))?;
            make(&scratch.path().join("work"), &args.folder, size)?;
            // Users compile their plans once, and not for each job.
            measure(&args.program, scratch.path(), "plans show sum")?;
            for command in &chosen {
                let cost @ Cost { wall, processor, megabytes } = measure(&args.program, scratch.path(), command)?;
                let growth = smaller.insert(command, cost).map_or(String::new(), |it: Cost| {
                    format!("{:.1}, {:.1}", processor / it.processor.max(0.01), megabytes / it.megabytes)
                });
                println!("| {size} {unit} | `{command}` | {wall:.2} | {processor:.2} | {megabytes:.0} | {growth} |");
            }
        }
    }
    Ok(())
}

fn measure(program: &Path, scratch: &Path, command: &str) -> anyhow::Result<Cost> {
    let mut timed = Command::new("/usr/bin/time");
    timed.args(["-f", "%e %U %S %M"]).arg(program).args(command.split(' ')).current_dir(scratch.join("work"));
    timed.env("PLANSIGHT_CACHE", scratch.join("cache")).env("PLANSIGHT_PLANS", scratch.join("plans"));
    let output = timed.stdout(File::create(scratch.join("output"))?).output().context("GNU time is needed")?;
    let said = String::from_utf8_lossy(&output.stderr);
    ensure!(matches!(output.status.code(), Some(0 | 1)), "{command}: {said}");
    let numbers: Vec<f64> = said.lines().last().unwrap_or_default().split(' ').flat_map(str::parse).collect();
    let [wall, user, system, kilobytes] = numbers[..] else { anyhow::bail!("{command}: {said}") };
    Ok(Cost { wall, processor: user + system, megabytes: kilobytes / 1024.0 })
}
