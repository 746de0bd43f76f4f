//! What was learnt, mined, counted or moved, as text and JSON.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use plansight_model::Name;
use schemars::JsonSchema;
use serde::Serialize;

use super::plans::{problem, roles_as_code};
use super::{FAINT, HEADING, PLAN, count, outline, paint, printable, with_code};
use crate::curation::Place;
use crate::curation::changes::Changes;
use crate::curation::exchange::{Deed, Done};
use crate::curation::history::Bug;
use crate::curation::mining::Mined;
use crate::curation::stats::Stats;
use crate::plans::{Layer, Problem};

/// Text shows so many gained or lost matches. The JSON has them all.
const MATCHES_SHOWN: usize = 20;

#[derive(Serialize, JsonSchema)]
pub struct Learnt<'a> {
    pub plan: &'a str,
    pub file: &'a Path,
    pub written: bool,
    pub source: String,
    #[serde(flatten)]
    pub changes: Changes,
    pub problems: Vec<Problem>,
}

#[derive(Serialize, JsonSchema)]
pub struct Mining<'a> {
    pub folder: &'a Path,
    pub pieces: usize,
    pub drafts: Vec<Drafted>,
    /// How many small fixes were looked at, if history was.
    pub fixes: Option<usize>,
    pub bugs: Vec<Bug>,
}

#[derive(Serialize, JsonSchema)]
pub struct Drafted {
    plan: Name,
    file: PathBuf,
    summary: String,
    places: Vec<Place>,
}

#[derive(Serialize, JsonSchema)]
pub struct Deeds {
    pub files: Vec<Done>,
}

impl Drafted {
    pub fn new(Mined { file, summary, places }: Mined) -> Self {
        Self { plan: file.name, file: file.source.path.clone(), summary, places }
    }
}

fn rest(out: &mut dyn Write, all: usize, shown: usize) -> io::Result<()> {
    if all > shown { writeln!(out, "  {}", paint(FAINT, format_args!("and {} more", all - shown))) } else { Ok(()) }
}

pub fn learnt(out: &mut dyn Write, learnt: &Learnt) -> io::Result<()> {
    let Learnt { file, changes, problems, .. } = learnt;
    writeln!(out, "{}\n", learnt.source.trim_end())?;
    for (title, matches) in [("Gains", &changes.gained), ("Loses", &changes.lost)] {
        let title = format!("{title} {} in {}", count(matches.len(), "place"), count(changes.functions, "function"));
        writeln!(out, "{}", paint(HEADING, title))?;
        for it in matches.iter().take(MATCHES_SHOWN) {
            writeln!(out, "  {}  {}  [{}]", paint(FAINT, &it.place), with_code(&it.sentence), paint(PLAN, &it.plan))?;
        }
        rest(out, matches.len(), MATCHES_SHOWN)?;
    }
    writeln!(out)?;
    problems.iter().try_for_each(|it| problem(out, it))?;
    match (learnt.written, problems.len()) {
        (true, _) => writeln!(out, "Wrote {}.", file.display()),
        (false, 0) => writeln!(out, "Would write {}.", file.display()),
        (false, all) => {
            writeln!(out, "Wrote nothing, because of {}; --no-lint writes it for you to mend.", count(all, "problem"))
        }
    }
}

pub fn mining(out: &mut dyn Write, mining: &Mining) -> io::Result<()> {
    for (rank, draft) in (1..).zip(&mining.drafts) {
        writeln!(out, "{rank:>3}  {}  {}", paint(PLAN, &draft.plan), roles_as_code(&draft.summary))?;
        let some: Vec<_> = draft.places.iter().take(3).map(Place::to_string).collect();
        let more = if draft.places.len() > some.len() { ", ..." } else { "" };
        writeln!(out, "     {}: {}{more}", count(draft.places.len(), "place"), paint(FAINT, some.join(", ")))?;
    }
    for bug in &mining.bugs {
        writeln!(out, "bug  {}  {} {}", paint(PLAN, &bug.plan), paint(FAINT, &bug.commit), printable(&bug.subject))?;
        let remark = bug.problem.as_ref().map(|it| format!("; {}", with_code(it))).unwrap_or_default();
        writeln!(out, "     was at {}{remark}", paint(FAINT, &bug.place))?;
    }
    let explained: usize = mining.drafts.iter().map(|it| it.places.len()).sum();
    write!(
        out,
        "{} for {explained} of {} with no plan",
        count(mining.drafts.len(), "draft"),
        count(mining.pieces, "piece")
    )?;
    if let Some(fixes) = mining.fixes {
        write!(out, ", and {} from {}", count(mining.bugs.len(), "bug"), count(fixes, "small change"))?;
    }
    match mining.drafts.len() + mining.bugs.len() {
        0 => writeln!(out, "."),
        _ => writeln!(out, ", in {}. Keep one with `plansight plans add FILE`.", mining.folder.display()),
    }
}

pub fn stats(out: &mut dyn Write, stats: &Stats, top: usize) -> io::Result<()> {
    let title = format!("{} of {} fired", stats.fired.len(), count(stats.summary.library_plans, "plan"));
    writeln!(out, "{}", paint(HEADING, title))?;
    let shown = &stats.fired[..top.min(stats.fired.len())];
    let width = shown.iter().map(|it| it.plan.len()).max().unwrap_or(0);
    for it in shown {
        let (places, files) = (count(it.places, "place"), count(it.files, "file"));
        let (layer, trivial) = (it.layer.to_string(), if it.trivial { "  (trivial)" } else { "" });
        writeln!(
            out,
            "  {:<width$}  {places:>11}  {files:>9}  {layer:<8}  {}{trivial}",
            paint(PLAN, &it.plan),
            paint(FAINT, &it.first)
        )?;
    }
    rest(out, stats.fired.len(), top)?;
    let own: Vec<_> = stats.silent.iter().filter(|it| it.layer != Layer::BuiltIn).collect();
    if !own.is_empty() {
        writeln!(
            out,
            "\n{}",
            paint(HEADING, format_args!("{} that never fired, built-in ones aside", count(own.len(), "plan")))
        )?;
        own.iter().take(top).try_for_each(|it| writeln!(out, "  {}  {}", paint(PLAN, &it.plan), it.layer))?;
        rest(out, own.len(), top)?;
    }
    writeln!(out, "\n{}", paint(HEADING, format_args!("{} with no plan", count(stats.unexplained.len(), "step"))))?;
    for it in stats.unexplained.iter().take(top) {
        writeln!(
            out,
            "  {}  {}  {}",
            paint(FAINT, &it.place),
            count(it.lines as usize, "line"),
            with_code(&it.sentence)
        )?;
    }
    rest(out, stats.unexplained.len(), top)?;
    writeln!(out)?;
    outline::summary(out, &stats.summary)
}

pub fn deeds(out: &mut dyn Write, deeds: &Deeds) -> io::Result<()> {
    deeds.files.iter().try_for_each(|Done { plan, deed, file }| {
        let told = match deed {
            Deed::Written => "wrote",
            Deed::Unchanged => "nothing to change in",
            Deed::Removed => "deleted",
            Deed::Disabled => "disabled by",
            Deed::Enabled => "enabled again, by deleting",
        };
        writeln!(out, "{}: {told} {}", paint(PLAN, plan), file.display())
    })
}
