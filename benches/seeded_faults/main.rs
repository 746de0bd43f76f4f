//! Measures `check`: seeds single-token faults in the plans of real code, and counts those that are reported.
//!
//! ```sh
//! cargo bench --bench seeded_faults -- FOLDER [--faults N] [--seed N] [--list]
//! ```

mod judge;
mod seeding;

use std::collections::BTreeMap;
use std::path::PathBuf;

use clap::Parser;
use judge::Verdict;
use plansight::{Analyser, Sources};
use plansight_model::syntax::STACK_BYTES;
use seeding::Site;

#[derive(Parser)]
struct Args {
    /// C files, or folders of them
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// How many faults to seed
    #[arg(long, default_value_t = 500)]
    faults: usize,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Print a line for each fault
    #[arg(long)]
    list: bool,
    /// Cargo passes this to every benchmark
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> anyhow::Result<()> {
    let worker = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(|| measure(Args::parse()))?;
    worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

fn measure(args: Args) -> anyhow::Result<()> {
    let analyser = Analyser::new()?;
    let mut sites: Vec<Site> =
        Sources::find(&args.paths).files.iter().flat_map(|it| seeding::sites(&analyser, it)).collect();
    println!("{} tokens in the lines of recognised plans", sites.len());
    let mut dice = fastrand::Rng::with_seed(args.seed);
    dice.shuffle(&mut sites);

    // For each group, how many were reported and how many there were.
    let mut scores: BTreeMap<String, (usize, usize)> = BTreeMap::new();
    for site in sites.iter().take(args.faults) {
        let text = &site.replacements[dice.usize(..site.replacements.len())];
        let mutant = site.mutant(text);
        let verdict = judge::judge(&analyser, site, &mutant);
        let finding = (verdict != Verdict::Same).then(|| judge::finding(&analyser, site, &mutant)).flatten();
        let mut groups = vec![format!("1 {verdict}")];
        if verdict != Verdict::Same {
            groups.push("2 all that change behaviour".into());
        }
        if verdict.breaks_the_plan() {
            let runnable = if site.is_runnable { "plans that can be run" } else { "plans with holes" };
            groups.extend([
                "3 ALL THAT BREAK THE PLAN".into(),
                format!("4   {runnable}"),
                format!("5   {}", site.kind),
            ]);
        }
        for group in groups {
            let (reported, all) = scores.entry(group).or_default();
            (*reported, *all) = (*reported + usize::from(finding.is_some()), *all + 1);
        }
        if args.list {
            let (path, line) = (site.file.path.display(), site.line());
            let code = mutant.text(mutant.line_span(line));
            let outcome = finding.map_or("missed".into(), |it| format!("reported {} {}", it.message, it.difference));
            println!(
                "{verdict:?}\t{}\t{path}:{line}\t{} -> {text}\t{}\t{outcome}",
                site.plan.plan,
                site.file.text(site.token),
                code.trim()
            );
        }
    }
    for (group, (reported, all)) in scores {
        println!("{:<44}{reported:>5} of {all:<5}{:>4}%", &group[2..], 100 * reported / all);
    }
    Ok(())
}
