//! `plansight plans learn`.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, bail};
use plansight_parser::Project;

use super::target::TargetArgs;
use crate::commands::scope::choose;
use crate::commands::{LibraryArgs, Outcome, report_skipped};
use crate::curation::additions::{self, Addition};
use crate::curation::changes;
use crate::curation::keeper::Over;
use crate::curation::learning::{self, Sample, Wish};
use crate::plans::layer;
use crate::report::{self, Format, curation};
use crate::{Sources, files, recognition};

const EXAMPLES: &str = "\
Examples:
  plansight plans learn src/url.c:88 --name decode-percent       A new plan, from the loop at that line
  plansight plans learn src/a.c:10-14 --name grow --dry-run      From these lines, and write nothing
  plansight plans learn src/b.c:31 --name gcd --variant          This is a gcd too
  plansight plans learn src/c.c:12 --name sum --unlike           This is not a sum
  plansight plans learn old.c:7 --name maximum --bug --summary 'Starts from 0.'";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// A line of a loop or a chunk, a function's first line, or FILE:FIRST-LAST
    #[arg(value_name = "FILE:LINE")]
    place: String,
    /// The plan's name
    #[arg(long, value_name = "ID")]
    name: String,
    /// Add the code to the plan as another way to carry it out
    #[arg(long, group = "addition")]
    variant: bool,
    /// Add the code to the plan as a known way to get it wrong
    #[arg(long, group = "addition")]
    bug: bool,
    /// Add the code to the plan as something that must not be reported as it
    #[arg(long, group = "addition")]
    unlike: bool,
    /// What the code does, with roles in braces; for a bug, what is wrong
    #[arg(long, value_name = "SENTENCE")]
    summary: Option<String>,
    /// The family of a new plan
    #[arg(long, default_value = "learnt", conflicts_with = "addition")]
    family: String,
    /// Look for gained and lost matches here (may be repeated) [default: the file's project, or else its folder]
    #[arg(long = "in", value_name = "PATH")]
    scope: Vec<PathBuf>,
    /// Keep the code's numbers, stops and outer loop, even if no other code has them
    #[arg(long, conflicts_with = "addition")]
    closely: bool,
    /// Show the plan and its matches, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Replace a plan that has this name
    #[arg(long, conflicts_with = "addition")]
    force: bool,
    /// Write it even if it would not pass `plans lint`
    #[arg(long)]
    no_lint: bool,
    #[command(flatten)]
    target: TargetArgs,
}

fn split_lines(place: &str) -> Option<(PathBuf, RangeInclusive<u32>)> {
    let (path, lines) = place.rsplit_once(':')?;
    let (first, last) = lines.split_once('-').unwrap_or((lines, lines));
    Some((files::shown(path.as_ref()), first.parse().ok()?..=last.parse().ok()?)).filter(|it| !it.1.is_empty())
}

fn surroundings(file: &Path) -> PathBuf {
    let file = std::path::absolute(file).unwrap_or_else(|_| file.into());
    let folder = file.parent().unwrap_or(&file);
    layer::project_root(folder).unwrap_or(folder).into()
}

pub(super) fn run(args: Args, library: LibraryArgs, format: Format) -> anyhow::Result<Outcome> {
    let (path, lines) =
        split_lines(&args.place).with_context(|| format!("`{}` is not FILE:LINE or FILE:FIRST-LAST", args.place))?;
    Sources::read(&path)?;
    let kinds = [(args.variant, Addition::Variant), (args.bug, Addition::Bug), (args.unlike, Addition::Unlike)];
    let addition = kinds.into_iter().find(|it| it.0).map(|it| it.1);
    let (mut target, name) = (args.target.open(library)?, args.name.as_str());
    let destination = &target.path_for(name, if addition.is_some() { "" } else { &args.family })?;
    let catalogue = &target.catalogue;
    if let Some(other) = catalogue.namesakes(name).last().filter(|_| addition.is_none() && !args.force) {
        let other = other.path.display();
        bail!(
            "{other} has the name `{name}`; choose another, add to it with --variant, --bug or --unlike, or give --force"
        );
    }

    let is_scoped = !args.scope.is_empty();
    let scope = if is_scoped { args.scope } else { vec![surroundings(&path)] };
    let sources = Sources::find(&[scope, vec![path.clone()]].concat());
    if is_scoped && report_skipped(&sources) == Outcome::Failed {
        return Ok(Outcome::Failed);
    }
    let project = Project::new(sources.files.clone());
    let all = recognition::definitions(&project, &sources);
    let at_line = choose(&all, &sources, &[(path.clone(), Some(*lines.start()))], &[]).unwrap_or_default();
    let definition = at_line.into_iter().map(|it| &all[it]).find(|it| it.file.path == path);
    let definition = definition.with_context(|| format!("{}: no function is at this line", args.place))?;
    let parsed = project
        .parse(definition)
        .map_err(|it| anyhow!("{}: the function cannot be parsed: {}", args.place, it.cause))?;
    let sample = Sample::at(definition, &parsed, lines)?;

    let wish =
        Wish { name, summary: args.summary.as_deref(), family: &args.family, layer: target.layer, path: destination };
    let proposal = match addition {
        Some(addition) => additions::add(catalogue, &sample, &wish, addition)?,
        None => learning::learn(catalogue, &sample, &wish, (!args.closely).then_some((&project, &all)))?,
    };
    let progress = report::progress(2 * all.len(), "functions");
    let changes =
        changes::between(&project, &all, [&catalogue.library, &proposal.catalogue.library], || progress.inc(1));
    drop(progress);

    let is_sound = proposal.problems.is_empty() || args.no_lint;
    let written = is_sound && !args.dry_run;
    if written {
        let own = catalogue.own_file(name, target.layer).map(|it| &it.file().source.bytes);
        let over = if args.force { Over::Anything } else { own.map_or(Over::Nothing, |it| Over::Exactly(it)) };
        target.keeper.write(destination, &proposal.file.source.bytes, over)?;
    }
    let source = proposal.file.text().into_owned();
    let learnt =
        curation::Learnt { plan: name, file: destination, written, source, changes, problems: proposal.problems };
    format.print(&learnt, curation::learnt)?;
    Ok(if is_sound { Outcome::Done } else { Outcome::Findings })
}
