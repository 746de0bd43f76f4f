//! `plansight batch`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::testing::{Bar, TestArgs, seconds};
use super::{LibraryArgs, Outcome};
use crate::batch::{BatchOptions, Class, Hint, Marked, Records, Secret, mark_all};
use crate::location::LocateOptions;
use crate::report::{self, Format, batch, feedback};
use crate::shard::Shard;

/// About a second of a tight loop, as graders allow.
const STEPS: u64 = 100_000_000;

const EXAMPLES: &str = "\
The folder of results gets results.csv, results.jsonl, class.json, and feedback/NAME.txt for each student. A run that was
interrupted goes on where it stopped. A test has 100 million steps here, unless --steps says otherwise.

Examples:
  plansight batch submissions --tests tests
  plansight batch submissions --tests tests --with harness.c --require binary-search --hint chunk
  plansight batch submissions --tests tests --shard 2/8
  plansight batch submissions --tests tests --format html > class.html";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_arg("tests", |tests| tests.required(true)))]
pub(super) struct Args {
    /// The class's folder: each .c file and each folder in it is a submission
    #[arg(value_name = "DIR")]
    files: PathBuf,
    /// Write the results in this folder
    #[arg(long, value_name = "DIR", default_value = "plansight-results")]
    out: PathBuf,
    /// Build each submission with this C file or header of yours; may be repeated
    #[arg(long, value_name = "FILE")]
    with: Vec<PathBuf>,
    /// Compare each with this correct program: a C file, or a folder of them
    #[arg(long, value_name = "PATH")]
    reference: Option<PathBuf>,
    /// Check that each carries out this plan, or a special case of it; may be repeated
    #[arg(long, value_name = "PLAN")]
    require: Vec<String>,
    /// How much a student is told of the fault
    #[arg(long, value_enum, value_name = "DEPTH", default_value_t)]
    hint: Hint,
    /// Let feedback show these
    #[arg(long, value_enum, value_name = "WHAT", value_delimiter = ',')]
    reveal: Vec<Secret>,
    /// Do only the Kth of N parts; a last run without this joins them
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    /// Spend about this much of one core's time on each fault [default: 1, and 5 more for a patch]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    budget: Option<Duration>,
    /// How to write the class's summary
    #[arg(long, default_value = "text", value_parser = Format::offering(&[Format::Html]))]
    format: Format,
    #[command(flatten)]
    library: LibraryArgs,
    #[command(flatten)]
    tests: TestArgs,
}

pub(super) fn run(args: Args) -> anyhow::Result<Outcome> {
    let usual = args.tests.of_a_folder(STEPS);
    let options = BatchOptions {
        submissions: args.files,
        locate: LocateOptions { harness: args.with, reference: args.reference, budget: args.budget, ..usual },
        required: args.require,
        hint: args.hint,
        revealed: args.reveal,
        shard: args.shard,
    };
    let (catalogue, records) = (args.library.load()?, Records::open(&args.out)?);
    let tell = |marked: &Marked| {
        let name = Path::new("feedback").join(format!("{}.txt", marked.name));
        records.put(&name, feedback::text(marked, options.hint, &options.revealed).as_bytes())
    };
    let all = mark_all(&options, &catalogue, &records, tell, &Bar::new("submissions"))?;
    let class = Class::of(&all);
    if options.shard.is_none() {
        records.put("results.csv".as_ref(), &batch::csv(&all)?)?;
        records.put("results.jsonl".as_ref(), &batch::json_lines(&all)?)?;
        records.put("class.json".as_ref(), &serde_json::to_vec_pretty(&class)?)?;
    }
    match args.format {
        Format::Json => report::print_json(&class)?,
        Format::Html => report::html::batch(&class, &all, &options, &catalogue)?,
        _ => report::print(|out| {
            batch::draw(out, &class)?;
            writeln!(out, "\nThe results and each student's feedback are in {}.", args.out.display())
        })?,
    }
    Ok(Outcome::Done)
}
