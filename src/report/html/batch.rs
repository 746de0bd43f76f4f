//! A class: charts of its approaches and mistakes, and a page for each submission.

use askama::Template;
use plansight_parser::Project;
use rayon::prelude::*;

use super::atlas::{Atlas, Spot, page_link};
use super::diff::{Diff, Side};
use super::marks::{self, Heat, Kind, Mark};
use super::{Frame, share};
use crate::Sources;
use crate::batch::{BatchOptions, Class, Fault, Marked, Status, Tally};
use crate::plans::Catalogue;
use crate::recognition::{Function, Request, definitions, recognise};
use crate::report::count;

/// How many of a submission's failing tests are shown with their output.
const TRANSCRIPTS: usize = 3;

#[derive(Template)]
#[template(path = "batch.html")]
struct Page<'a> {
    frame: Frame,
    class: &'a Class,
    charts: [Chart<'a>; 4],
    submissions: Vec<Submission<'a>>,
}

struct Chart<'a> {
    /// With a number, it names the submissions of one bar.
    id: &'static str,
    title: &'static str,
    tallies: &'a [Tally],
}

struct Submission<'a> {
    marked: &'a Marked,
    /// The bars that count it.
    tags: Vec<String>,
    files: Vec<String>,
    outlines: Vec<(Function, Vec<Spot>)>,
    fault: Option<Spot>,
}

pub fn batch(class: &Class, all: &[Marked], options: &BatchOptions, catalogue: &Catalogue) -> anyhow::Result<()> {
    // A record keeps only the names of plans, and finding them again costs little beside running tests.
    let read = |marked: &Marked| {
        let sources = marked.sources(options);
        let project = Project::new(sources.files.clone());
        let all = definitions(&project, &sources);
        let chosen = Vec::from_iter(0..all.len());
        let functions = recognise(&project, &catalogue.library, &all, &chosen, Request::default(), || ()).functions;
        (sources, project, all, functions)
    };
    let (mut atlas, mut submissions) = (Atlas::new(catalogue), Vec::new());
    for (marked, (sources, project, definitions, functions)) in
        all.iter().zip(all.par_iter().map(read).collect::<Vec<_>>())
    {
        submissions.push(Submission::new(marked, &sources, functions, &mut atlas));
        atlas.survey(&project, &definitions);
    }
    let charts = [
        Chart { id: "approaches", title: "Approaches", tallies: &class.approaches },
        Chart { id: "mistakes", title: "Mistakes", tallies: &class.mistakes },
        Chart { id: "tests", title: "Tests that fail", tallies: &class.failing_tests },
        Chart { id: "missing", title: "Required plans that are missing", tallies: &class.missing_plans },
    ];
    for Chart { id, tallies, .. } in &charts {
        for (tally, number) in tallies.iter().zip(1..) {
            tally.members.iter().for_each(|&it| submissions[it].tags.push(format!("{id}-{number}")));
        }
    }
    let title = format!("{} of {} passed", class.passed, count(class.submissions, "submission"));
    super::print(&Page { frame: Frame::new("batch", title, atlas), class, charts, submissions })
}

impl Chart<'_> {
    /// Of the bar for so many submissions.
    fn length(&self, number: usize) -> String {
        share(number, self.tallies[0].count)
    }

    fn has_passes(&self) -> bool {
        self.tallies.iter().any(|it| it.passed > 0)
    }
}

impl<'a> Submission<'a> {
    fn new(marked: &'a Marked, sources: &Sources, functions: Vec<Function>, atlas: &mut Atlas) -> Self {
        let files: Vec<_> = sources.files.iter().map(|file| atlas.sheet(file).path.clone()).collect();
        let source = |path: &String| Some(&sources.files[files.iter().position(|it| it == path)?]);
        let outlines = functions.into_iter().filter(|it| !it.outline.is_empty()).filter_map(|function| {
            let spots = atlas.outline(source(&function.file)?, &function);
            Some((function, spots))
        });
        let outlines = outlines.collect();
        let fault =
            marked.fault.as_ref().and_then(|Fault { file, function, line, chunk_lines, sentence, reasons, .. }| {
                let sheet = atlas.sheet(source(file)?);
                let note = "The most suspicious statement".into();
                sheet.heat.push(Heat { line: *line, end_line: *line, level: 5, rank: 1, note });
                Some(sheet.add(Mark {
                    kind: Kind::Suspect,
                    label: "likely fault".into(),
                    function: function.into(),
                    focus: Some(*line),
                    sentence: sentence.clone().unwrap_or_default(),
                    notes: reasons.clone(),
                    more: Some(page_link("submission", &marked.name)),
                    ..Mark::of_lines(chunk_lines)
                }))
            });
        Self { marked, tags: vec![<&str>::from(marked.status).into()], files, outlines, fault }
    }

    /// A sign and a word, so that colour need not tell.
    fn status(&self) -> (&'static str, &'static str) {
        match self.marked.status {
            Status::Passed => ("\u{2713}", "passed"),
            Status::Failed => ("\u{2715}", "failed"),
            Status::NotCompiled => ("!", "not compiled"),
            Status::NotRun => ("!", "not run"),
        }
    }
}
