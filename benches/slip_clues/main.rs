//! Writes the examples that `tools/fit_slips.py` fits `check`'s forests to: the clues of a project's own tokens, which
//! are taken to be right, and of faults that are seeded in its plans.
//!
//! ```sh
//! cargo bench --bench slip_clues -- FOLDER OUTPUT [--trials]
//! ```

#[allow(dead_code, reason = "the other benchmark uses the rest")]
#[path = "../seeded_faults/seeding.rs"]
mod seeding;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use clap::Parser;
use plansight::{Analyser, Sources};
use plansight_critic::Study;
use plansight_model::source::SourceFile;
use plansight_model::syntax::{Definition, STACK_BYTES};
use plansight_parser::Project;
use seeding::Site;

/// A site gets no more faults than this.
const TURNS: usize = 2;

#[derive(Parser)]
struct Args {
    /// A folder of C files
    folder: PathBuf,
    /// Gets a line of names, and then for each example its bytes: seeded or not, weight, suspicion (an `f32`), clues
    output: PathBuf,
    /// Write the clues of trials, and not those of guesses
    #[arg(long)]
    trials: bool,
    /// The most faults that one function is given, one at a time
    #[arg(long, default_value_t = 60)]
    rounds: usize,
    /// Keep one in so many of the right tokens that are not suspected
    #[arg(long, default_value_t = 5)]
    one_in: u8,
    /// Cargo passes this to every benchmark
    #[arg(long, hide = true)]
    bench: bool,
}

/// The sites of one function, in a random order.
struct Seedbed {
    file: usize,
    sites: Vec<Site>,
}

/// A fault that is in place.
struct Seeded {
    definition: Definition,
    at: u32,
    /// The token that was there.
    right: String,
}

#[derive(Default)]
struct Examples {
    names: String,
    rows: Vec<Vec<u8>>,
}

impl Examples {
    fn add(&mut self, study: &Study, is_seeded: bool, weight: u8) {
        if self.rows.is_empty() {
            self.names = study.clues.names().collect::<Vec<_>>().join(" ") + "\n";
        }
        let suspicion = study.suspicion.unwrap_or(f32::NEG_INFINITY).to_le_bytes();
        self.rows.push([&[is_seeded.into(), weight], &suspicion[..], study.clues.values()].concat());
    }
}

fn main() -> anyhow::Result<()> {
    let worker = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(|| write(Args::parse()))?;
    worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

fn write(args: Args) -> anyhow::Result<()> {
    let (analyser, sources) = (Analyser::new()?, Sources::find(std::slice::from_ref(&args.folder)));
    let (project, mut dice) = (Project::new(sources.files.clone()), fastrand::Rng::with_seed(0));
    let beds = seedbeds(&analyser, &sources, &project, &mut dice);
    let all: Vec<_> = (0..sources.files.len()).flat_map(|file| project.definitions(file)).collect();

    let (mut examples, mut written) = (Examples::default(), HashMap::new());
    for definition in &all {
        let Ok(parsed) = project.parse(definition) else { continue };
        Study::guesses(definition, parsed, None, |study| {
            let weight = if study.suspicion.is_some() { 1 } else { args.one_in };
            if !args.trials && dice.u8(..weight) == 0 {
                examples.add(&study, false, weight);
            }
            written.insert((definition.key.0 as usize, study.at), study.written);
        });
    }
    let examples = Mutex::new(examples);
    let add = |study: &Study, is_seeded, weight| examples.lock().expect("no panic").add(study, is_seeded, weight);
    if args.trials {
        let whole: Vec<_> = all.into_iter().map(|it| (it, None)).collect();
        analyser.study_trials(&project, &whole, |_, study| add(&study, false, 1));
    }

    let mut faults = 0;
    for round in 0..args.rounds {
        let (project, seeded) = sow(&sources, &beds, &written, round, &mut dice);
        faults += seeded.len();
        let keep = |fault: &Seeded, study: Study| {
            if study.other == fault.right {
                add(&study, true, 1);
            }
        };
        if args.trials {
            let places: Vec<_> = seeded.iter().map(|it| (it.definition.clone(), Some(it.at))).collect();
            analyser.study_trials(&project, &places, |index, study| keep(&seeded[index], study));
            continue;
        }
        for fault in &seeded {
            let Ok(parsed) = project.parse(&fault.definition) else { continue };
            Study::guesses(&fault.definition, parsed, Some(fault.at), |study| keep(fault, study));
        }
    }

    let Examples { names, mut rows } = examples.into_inner()?;
    rows.sort_unstable();
    let lines: u32 = sources.files.iter().map(|it| it.line(it.bytes.len() as u32)).sum();
    println!("{} examples from {lines} lines and {faults} faults", rows.len());
    Ok(std::fs::write(args.output, [format!("{lines} {faults} {names}").into_bytes(), rows.concat()].concat())?)
}

fn seedbeds(analyser: &Analyser, sources: &Sources, project: &Project, dice: &mut fastrand::Rng) -> Vec<Seedbed> {
    let mut found: HashMap<String, Vec<_>> = HashMap::new();
    for function in analyser.recognize(sources, None).functions {
        found.entry(function.file.clone()).or_default().push(function);
    }
    let mut beds: Vec<Seedbed> = Vec::new();
    for (file, source) in sources.files.iter().enumerate() {
        let functions = found.remove(&source.path.display().to_string()).unwrap_or_default();
        for site in seeding::sites_in(analyser, project, file, functions) {
            match beds.last_mut().filter(|it| it.file == file && it.sites[0].function == site.function) {
                Some(bed) => bed.sites.push(site),
                None => beds.push(Seedbed { file, sites: vec![site] }),
            }
        }
    }
    beds.iter_mut().for_each(|it| dice.shuffle(&mut it.sites));
    beds
}

/// The project with one fault in each function that has a site left. Reading a project is the larger cost.
fn sow(
    sources: &Sources,
    beds: &[Seedbed],
    written: &HashMap<(usize, u32), String>,
    round: usize,
    dice: &mut fastrand::Rng,
) -> (Project, Vec<Seeded>) {
    let (mut files, mut faults) = (sources.files.clone(), Vec::new());
    for beds in beds.chunk_by(|a, b| a.file == b.file) {
        let (file, source) = (beds[0].file, &sources.files[beds[0].file]);
        let (mut bytes, mut done) = (Vec::new(), 0);
        for site in beds.iter().filter(|it| round < TURNS * it.sites.len()).map(|it| &it.sites[round % it.sites.len()])
        {
            let Some(right) = written.get(&(file, site.token.start)) else { continue };
            let text = &site.replacements[dice.usize(..site.replacements.len())];
            bytes.extend(&source.bytes[done..site.token.start as usize]);
            let at = bytes.len() + usize::from(text.starts_with('('));
            faults.push((file, at as u32, right.clone()));
            bytes.extend(text.bytes());
            done = site.token.end as usize;
        }
        bytes.extend(&source.bytes[done..]);
        files[file] = Arc::new(SourceFile::new(&source.path, bytes));
    }
    let project = Project::new(files);
    let seeded = faults.into_iter().filter_map(|(file, at, right)| {
        let definition = project.definitions(file).into_iter().find(|it| it.span.range().contains(&(at as usize)))?;
        Some(Seeded { definition, at, right })
    });
    let seeded = seeded.collect();
    (project, seeded)
}
