//! `plansight recognize`.

use plansight_library::Library;
use plansight_model::Name;
use plansight_model::plan::PlanId;
use plansight_model::syntax::Definition;
use plansight_parser::Project;

use super::scope::{Opened, Scope, report_unread};
use super::{LibraryArgs, Outcome};
use crate::checking;
use crate::plans::Catalogue;
use crate::plans::relations::is_a;
use crate::recognition::{self, Part, Recognition, Request, Settings};
use crate::report::{self, Format, count, outline, overview};
use crate::shard::Shard;

/// From this many files on, the outlines open with an overview by folder.
const LARGE_TREE_FILES: usize = 20;

const EXAMPLES: &str = "\
Examples:
  plansight recognize src                        Outline every function under src
  plansight recognize . --summary                Only the overview by folder
  plansight recognize stats.c:42 --explain       One function, and why each plan did or did not match
  plansight recognize . --plan string-length     Every place that works out a string's length
  plansight recognize src --format json          The same results for a program to read";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(flatten)]
    scope: Scope,
    /// Only the places that carry out this plan, or a special case of it
    #[arg(long, value_name = "ID")]
    plan: Option<String>,
    /// Say why each plan matched, or why the nearest did not
    #[arg(long)]
    explain: bool,
    /// Also look for near misses, as `check` does, and mark the plans that have one
    #[arg(long)]
    check: bool,
    /// Show which knowledge source posted what, and why
    #[arg(long)]
    trace: bool,
    /// Leave out the functions: give the overview by folder and the totals
    #[arg(long, conflicts_with_all = ["explain", "trace", "plan"])]
    summary: bool,
    /// How to give the results
    #[arg(long, default_value = "text", value_parser = Format::offering(&[Format::Html]))]
    format: Format,
    #[command(flatten)]
    library: LibraryArgs,
    /// Do only the Kth of N parts, and write it as JSON for --merge
    #[arg(long, value_name = "K/N", conflicts_with_all = ["merge", "format", "summary"])]
    shard: Option<Shard>,
    /// Take each PATH for the output of a shard, and give what one run would
    #[arg(long, requires = "paths", conflicts_with_all = ["function", "check"])]
    merge: bool,
    /// Try every plan on every chunk, to measure what retrieval loses
    #[arg(long, hide = true)]
    exhaustive: bool,
}

pub(super) fn run(args: Args) -> anyhow::Result<Outcome> {
    let places = args.scope.places();
    if args.merge {
        let (recognition, files) = recognition::merge(&Vec::from_iter(places.into_iter().map(|(path, _)| path)))?;
        let catalogue = args.library.load()?;
        return print(&args, recognition, None, &catalogue, files >= LARGE_TREE_FILES).map(|()| Outcome::Done);
    }
    let Some(mut opened) = args.scope.open(&args.library)? else { return Ok(Outcome::Failed) };
    let all_functions = opened.chosen.len();
    if let Some(shard) = args.shard {
        opened.chosen = opened.chosen[shard.range(all_functions)].into();
    }
    let Opened { catalogue, sources, project, all, chosen, .. } = &opened;
    let library = &catalogue.library;
    let sought = args.plan.as_deref().map(|name| catalogue.plan(name)).transpose()?;
    let narrowed = !args.scope.function.is_empty() || places.iter().all(|(_, line)| line.is_some());
    let settings = Settings { explain: args.explain, exhaustive: args.exhaustive };
    let request = Request { settings, trace: args.trace, every_step: narrowed, sought };
    let mut recognition = args.scope.memo((request, args.shard), &opened).or_else(|| {
        let progress = report::progress(chosen.len(), "functions");
        recognition::recognise(project, library, all, chosen, request, || progress.inc(1))
    });
    if args.check {
        let memo = args.scope.memo("check", &opened);
        checking::check_again(&memo, project, catalogue, &opened.definitions(), || ()).mark(&mut recognition);
    }
    report_unread(&recognition.unparsed, &recognition.crashed);
    // Someone who asks about one function wants to hear why the plan is not there.
    if let Some(plan) = sought.filter(|_| !(narrowed && args.explain)) {
        recognition.functions.retain(|function| function.plans.iter().any(|it| is_a(library, &it.plan, plan)));
    }
    // Someone who names functions wants no overview.
    let files = if narrowed { 1 } else { sources.files.len() };
    match args.shard {
        Some(shard) => report::print_json(&Part { shard, files, all_functions, recognition })?,
        None => print(&args, recognition, Some((all, project)), catalogue, files >= LARGE_TREE_FILES)?,
    }
    Ok(opened.leave())
}

/// Merged shards come without the `code` that they were made of.
fn print(
    args: &Args,
    mut recognition: Recognition,
    code: Option<(&[Definition], &Project)>,
    catalogue: &Catalogue,
    is_large: bool,
) -> anyhow::Result<()> {
    let sought = args.plan.as_deref().map(|name| catalogue.plan(name)).transpose()?;
    match args.format {
        Format::Json => {
            if args.summary {
                recognition.functions.clear();
            }
            report::print_json(&recognition)?;
        }
        Format::Html => report::html::recognize(&recognition, code, catalogue, args.summary)?,
        _ => print_text(args, &recognition, &catalogue.library, sought, is_large)?,
    }
    std::mem::forget(recognition);
    Ok(())
}

fn print_text(
    args: &Args,
    recognition: &Recognition,
    library: &Library,
    sought: Option<PlanId>,
    is_large: bool,
) -> anyhow::Result<()> {
    let Recognition { functions, summary, .. } = recognition;
    report::print(|out| {
        let Some(plan) = sought else {
            if is_large || args.summary {
                overview::overview(out, functions)?;
            }
            if !args.summary {
                outline::outlines(out, functions)?;
            }
            return outline::summary(out, summary);
        };
        let is_wanted = |name: &str| is_a(library, name, plan);
        if args.explain || args.trace {
            outline::outlines(out, functions)?;
        } else {
            outline::hits(out, functions, is_wanted)?;
        }
        let places = functions.iter().flat_map(|function| &function.plans).filter(|it| is_wanted(&it.plan)).count();
        let name: &Name = &library.plans[plan].name;
        writeln!(out, "{name}: {} in {} searched.", count(places, "place"), count(summary.functions, "function"))
    })
}
