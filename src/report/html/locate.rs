//! Where a fault likely is and, after a search, the patches for it.

use std::cmp::Reverse;
use std::path::Path;

use askama::Template;
use plansight_model::syntax::Definition;

use super::Frame;
use super::atlas::{Atlas, Spot};
use super::diff::{Diff, Side};
use super::marks::{Heat, Kind, Mark};
use crate::location::{Located, LocatedChunk, LocatedStatement, Location};
use crate::plans::Catalogue;
use crate::recognition::{FoundPlan, Function, Request, excerpt, recognise};
use crate::report::locate::verdict;
use crate::report::{count, repair as words};
use crate::{Repair, Sanitizers};

const CHUNKS: usize = 10;
const STATEMENTS: usize = 100;
/// Up to each of these ranks a statement is one level hotter, if it has no less than that share of the best chance.
const HOTTER: [(u32, f64); 4] = [(30, 0.01), (10, 0.08), (3, 0.3), (1, 0.0)];

#[derive(Template)]
#[template(path = "locate.html")]
struct Page<'a> {
    frame: Frame,
    location: &'a Location,
    chunks: Vec<(&'a LocatedChunk, Spot)>,
    /// The result of a search, and whether its best patch has been applied.
    search: Option<(&'a Repair, bool)>,
}

impl Page<'_> {
    fn tied(&self) -> usize {
        self.location.statements.iter().take_while(|it| it.rank == 1).count()
    }
}

pub fn locate(location: &Location, located: &Located<Catalogue>) -> anyhow::Result<()> {
    print(location, located, None)
}

pub fn repair(repair: &Repair, located: &Located<Catalogue>, is_applied: bool) -> anyhow::Result<()> {
    print(&located.location()?, located, Some((repair, is_applied)))
}

fn print(location: &Location, located: &Located<Catalogue>, search: Option<(&Repair, bool)>) -> anyhow::Result<()> {
    let Located { project, files, catalogue, .. } = located;
    let all: Vec<_> = (0..files.len()).flat_map(|file| project.definitions(file)).collect();
    let ranked = &location.chunks[..location.chunks.len().min(CHUNKS)];
    // A chunk names its plan, but not the form that it has nor who plays the roles.
    let holds = |it: &Definition, chunk: &LocatedChunk| {
        chunk.plan.is_some() && it.name == chunk.function && it.file.path == chunk.statements[0].source.path
    };
    let chosen: Vec<_> = (0..all.len()).filter(|&it| ranked.iter().any(|chunk| holds(&all[it], chunk))).collect();
    let functions = recognise(project, &catalogue.library, &all, &chosen, Request::default(), || ()).functions;

    let mut atlas = Atlas::new(catalogue);
    let chunks =
        ranked.iter().zip(1..).map(|(it, number)| (it, mark(location, it, number, &functions, &mut atlas))).collect();
    for statement in location.suspects() {
        atlas.sheet(&statement.source).heat.push(location.heat(statement));
    }
    let edits = || search.iter().flat_map(|(repair, _)| &repair.patches).flat_map(|patch| &patch.edits);
    for file in files.iter().filter(|file| edits().any(|edit| file.path == Path::new(&edit.file))) {
        atlas.sheet(file);
    }
    atlas.survey(project, &all);
    let frame = match search {
        None => Frame::new("locate", verdict(&location.tests), atlas),
        Some((it, _)) if it.patches.is_empty() => Frame::new("repair", "No patch passes every test".into(), atlas),
        Some(_) => Frame::new("repair", "A patch passes every test".into(), atlas),
    };
    super::print(&Page { frame, location, chunks, search })
}

fn mark(location: &Location, chunk: &LocatedChunk, number: usize, functions: &[Function], atlas: &mut Atlas) -> Spot {
    let is_its = |it: &&FoundPlan| {
        Some(&it.sentence) == chunk.sentence.as_ref()
            && it.lines.iter().any(|line| chunk.lines.binary_search(line).is_ok())
    };
    let found = functions.iter().filter(|it| it.file == chunk.file).flat_map(|it| &it.plans).find(is_its);
    let worst = &chunk.statements[0];
    let mark = Mark {
        // Too many warnings would hide the ones that count.
        kind: match found {
            _ if location.heat(worst).level > 1 => Kind::Suspect,
            Some(_) => Kind::Plan,
            None => Kind::Other,
        },
        label: format!("#{} {}", chunk.rank, chunk.plan.as_deref().unwrap_or("chunk")),
        function: chunk.function.clone(),
        focus: Some(worst.line),
        sentence: chunk.sentence.clone().unwrap_or_default(),
        notes: chunk.reasons.clone(),
        plan: found.and_then(|it| atlas.matched(&it.plan, &it.form, &it.roles)),
        more: Some(format!("#chunk-{number}")),
        ..Mark::of_lines(&chunk.lines)
    };
    let sheet = atlas.sheet(&worst.source);
    if chunk.rank == 1 {
        sheet.underlined.extend(chunk.statements.iter().map(|it| it.span));
    }
    sheet.add(mark)
}

impl Location {
    /// The statements that a failing test runs, the most suspicious first.
    fn suspects(&self) -> impl Iterator<Item = &LocatedStatement> {
        self.statements.iter().filter(|it| it.failing > 0)
    }

    fn score(&self, statement: &LocatedStatement) -> String {
        match statement.score {
            Some(..0.001) if self.has_chances() => "<0.1%".into(),
            Some(chance) if self.has_chances() => format!("{:.1}%", 100.0 * chance),
            Some(f64::MAX) => "\u{221e}".into(),
            Some(score) => format!("{score:.3}"),
            None => "\u{2212}\u{221e}".into(),
        }
    }

    fn heat(&self, statement: &LocatedStatement) -> Heat {
        let &LocatedStatement { line, end_line, rank, failing, passing, score, .. } = statement;
        let best = self.statements[0].score.unwrap_or_default();
        let has_share = |share: f64| score.is_some_and(|it| !self.has_chances() || it >= share * best);
        let hotter = HOTTER.iter().filter(|&&(worst, share)| rank <= worst && has_share(share)).count();
        let note = format!(
            "Rank {rank}, score {}: {failing} failing and {passing} passing tests run it",
            self.score(statement)
        );
        Heat { line, end_line, level: 1 + hotter as u8, rank, note }
    }
}

/// The signals against a statement, the strongest first, each with its strength in percent.
fn signals(statement: &LocatedStatement) -> Vec<(String, usize)> {
    let percentage = |(name, strength): (&&str, &f64)| (name.replace('_', " "), (strength * 100.0).round() as usize);
    let mut signals: Vec<_> = statement.evidence.iter().map(percentage).filter(|it| it.1 > 0).collect();
    signals.sort_by_key(|it| Reverse(it.1));
    signals
}
