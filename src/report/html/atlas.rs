//! The files that a report shows, each with what is drawn over it.

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::sync::Arc;

use askama::filters::urlencode;
use plansight_model::Name;
use plansight_model::source::{SourceFile, Span};
use plansight_model::syntax::Definition;
use plansight_parser::Project;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::highlight::{Highlighted, highlight};
use super::marks::{self, Heat, Kind, Mark, Match};
use crate::chunking::sketch;
use crate::plans::{Catalogue, Part};
use crate::recognition::{FoundPlan, Function, Step};

pub struct Atlas<'a> {
    catalogue: &'a Catalogue,
    sheets: Vec<Sheet>,
    by_key: FxHashMap<String, usize>,
}

/// One file.
#[derive(Serialize)]
pub struct Sheet {
    /// What links call it. That of a plan's file is kept apart from the user's paths.
    #[serde(skip)]
    pub key: String,
    pub path: String,
    pub is_plan: bool,
    #[serde(flatten)]
    code: Highlighted,
    /// Each one's name and first line.
    functions: Vec<(Name, u32)>,
    pub marks: Vec<Mark>,
    pub heat: Vec<Heat>,
    #[serde(skip)]
    pub underlined: Vec<Span>,
    #[serde(skip)]
    source: Arc<SourceFile>,
}

/// A place in a sheet. It is displayed as a link's fragment.
#[derive(Clone)]
pub struct Spot {
    key: String,
    pub line: u32,
    mark: Option<usize>,
}

impl Spot {
    /// Line 0 is the file as a whole.
    pub fn new(key: &str, line: u32) -> Self {
        Self { key: key.into(), line, mark: None }
    }
}

impl Display for Spot {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Ok(key) = urlencode(&self.key);
        write!(f, "#file={key}")?;
        if self.line > 0 {
            write!(f, "&line={}", self.line)?;
        }
        self.mark.iter().try_for_each(|mark| write!(f, "&mark={mark}"))
    }
}

/// The link to one of a report's further pages.
pub fn page_link(kind: &str, name: &str) -> String {
    let Ok(name) = urlencode(name);
    format!("#page={kind}/{name}")
}

impl Sheet {
    pub fn add(&mut self, mark: Mark) -> Spot {
        self.marks.push(mark);
        self.spot(self.marks.len() - 1)
    }

    pub fn spot(&self, index: usize) -> Spot {
        let mark = &self.marks[index];
        Spot { key: self.key.clone(), line: mark.focus.unwrap_or(mark.line), mark: Some(index) }
    }

    pub fn link(&self) -> Spot {
        Spot::new(&self.key, 0)
    }

    /// How many of its marks are of a kind.
    pub fn count(&self, kind: Kind) -> usize {
        self.marks.iter().filter(|mark| mark.kind == kind).count()
    }
}

impl<'a> Atlas<'a> {
    pub fn new(catalogue: &'a Catalogue) -> Self {
        Self { catalogue, sheets: Vec::new(), by_key: FxHashMap::default() }
    }

    /// The sheet of one of the user's files, which joins the report if it is new.
    pub fn sheet(&mut self, file: &Arc<SourceFile>) -> &mut Sheet {
        let index = self.index(file, false);
        &mut self.sheets[index]
    }

    fn index(&mut self, source: &Arc<SourceFile>, is_plan: bool) -> usize {
        let path = source.path.display().to_string();
        let key = if is_plan { format!("plan:{path}") } else { path.clone() };
        *self.by_key.entry(key.clone()).or_insert_with(|| {
            let (code, functions, marks, heat, underlined) = Default::default();
            self.sheets.push(Sheet {
                key,
                path,
                is_plan,
                code,
                functions,
                marks,
                heat,
                underlined,
                source: source.clone(),
            });
            self.sheets.len() - 1
        })
    }

    /// The sheets of a plan's files, in which each function is a mark.
    pub fn plan_sheets(&mut self, plan: &str) -> Vec<&Sheet> {
        let mut indices = Vec::new();
        for entry in self.catalogue.files(plan) {
            let (source, known) = (&entry.file().source, self.sheets.len());
            let index = self.index(source, true);
            indices.push(index);
            if index == known {
                self.sheets[index].marks = Project::isolated(source.clone()).definitions(0).iter().map(part).collect();
            }
        }
        indices.into_iter().map(|index| &self.sheets[index]).collect()
    }

    pub fn matched(&mut self, plan: &Name, form: &str, roles: &BTreeMap<Name, String>) -> Option<Match> {
        // Of two functions with one name, that of the nearer file counts.
        self.plan_sheets(plan).into_iter().rev().find_map(|sheet| {
            let mark = sheet.marks.iter().position(|it| it.function == form)?;
            Some(Match { name: plan.clone(), file: sheet.key.clone(), mark, roles: roles.clone() })
        })
    }

    /// Marks each step of a function's outline, and gives their places.
    pub fn outline(&mut self, file: &Arc<SourceFile>, function: &Function) -> Vec<Spot> {
        let mut plans = FxHashMap::<_, Vec<&FoundPlan>>::default();
        function.plans.iter().for_each(|it| plans.entry((&it.plan, it.lines.last())).or_default().push(it));
        let mut mark = |step: &Step| {
            let (kind, name) = marks::of_step(step.kind);
            let namesakes = step.plan.as_ref().and_then(|plan| plans.get(&(plan, Some(&step.end_line))));
            let found = namesakes.into_iter().flatten().find(|it| kind == Kind::Plan && it.sentence == step.sentence);
            let libc = step.libc.iter().map(|name| format!("`{name}` of the standard library does the same job."));
            Mark {
                kind,
                label: step.plan.as_deref().unwrap_or(name).into(),
                function: function.name.clone(),
                line: step.line,
                end_line: step.end_line,
                sentence: step.sentence.clone(),
                notes: libc.chain(step.reasons.iter().cloned()).collect(),
                plan: found.and_then(|it| self.matched(&it.plan, &it.form, &it.roles)),
                ..found.map(|it| Mark::of_lines(&it.lines)).unwrap_or_default()
            }
        };
        let marks: Vec<_> = function.outline.iter().map(&mut mark).collect();
        let sheet = self.sheet(file);
        marks.into_iter().map(|mark| sheet.add(mark)).collect()
    }

    /// Tells the sheets of a project's files their functions, and draws the graph of each mark there.
    pub fn survey(&mut self, project: &Project, definitions: &[Definition]) {
        // For each function with marks: its sheet, and their indices.
        let mut jobs = Vec::new();
        for of_file in definitions.chunk_by(|a, b| Arc::ptr_eq(&a.file, &b.file)) {
            let Some(&index) = self.by_key.get(&of_file[0].file.path.display().to_string()) else { continue };
            let sheet = &mut self.sheets[index];
            sheet.functions = of_file.iter().map(|it| (it.name.clone(), it.file.line(it.span.start))).collect();
            let mut marked = BTreeMap::<usize, Vec<usize>>::new();
            for (at, mark) in sheet.marks.iter().enumerate().filter(|(_, mark)| mark.kind != Kind::Call) {
                let above = &sheet.functions[..sheet.functions.partition_point(|it| it.1 <= mark.end_line)];
                let around = above.iter().rposition(|it| it.0 == mark.function);
                around.into_iter().for_each(|function| marked.entry(function).or_default().push(at));
            }
            jobs.extend(marked.into_iter().map(|(function, marks)| (&of_file[function], index, marks)));
        }
        let draw = |(definition, sheet, marks): &(&Definition, usize, Vec<usize>)| {
            let pieces: Vec<_> = marks.iter().map(|&at| self.sheets[*sheet].marks[at].own_lines()).collect();
            sketch(project, definition, &pieces)
        };
        let graphs: Vec<_> = jobs.par_iter().map(draw).collect();
        for ((_, sheet, marks), graphs) in jobs.into_iter().zip(graphs) {
            marks.into_iter().zip(graphs).for_each(|(at, graph)| self.sheets[sheet].marks[at].graph = graph);
        }
    }

    /// Draws the graph of each form in the plans' files.
    pub fn survey_plans(&mut self) {
        self.sheets.par_iter_mut().filter(|sheet| sheet.is_plan).for_each(|sheet| {
            let project = Project::isolated(sheet.source.clone());
            for (mark, definition) in sheet.marks.iter_mut().zip(project.definitions(0)) {
                if mark.kind == Kind::Plan {
                    mark.graph = sketch(&project, &definition, &[mark.own_lines()]).pop().flatten();
                }
            }
        });
    }

    pub fn finish(mut self) -> Vec<Sheet> {
        self.sheets.par_iter_mut().for_each(|sheet| sheet.code = highlight(&sheet.source, &sheet.underlined));
        self.sheets
    }
}

/// A function of a plan's file.
fn part(definition: &Definition) -> Mark {
    let (kind, label, sentence) = match Part::of(&definition.name) {
        Part::Plan => (Kind::Plan, "plan", "The plan in its usual form."),
        Part::Variant => (Kind::Plan, "variant", "Another form of the plan."),
        Part::Except => (Kind::Other, "exception", "Code of this form is not the plan."),
        Part::Bug => (Kind::Suspect, "known bug", "A known way to get the plan wrong."),
        Part::Example => (Kind::Other, "example", "A spelling that must match."),
        Part::Unlike => (Kind::Other, "look-alike", "It looks like the plan, and must not match."),
        Part::Helper => (Kind::Other, "helper", "The file's other functions call it."),
    };
    let (line, end_line) = definition.file.lines(definition.span).into_inner();
    let (label, function, sentence) = (label.into(), definition.name.clone(), sentence.into());
    Mark { kind, label, function, line, end_line, sentence, ..Mark::default() }
}
