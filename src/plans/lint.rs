//! Holds a plan file to its own examples, and to the rest of the library.

use std::io::{ErrorKind, Seek, Write};
use std::process::{Command, Stdio};

use plansight_blackboard::Board;
use plansight_model::near_miss::NearMiss;
use plansight_model::normal::Storage;
use plansight_model::plan::{Form, HOLE_PREFIX, Plan, PlanId};
use plansight_model::plans::Shelved;
use plansight_model::recognition::{Exempt, Instance};
use plansight_model::syntax::{Definition, ExprKind, Unparsed};
use plansight_parser::Project;

use super::overlaps::Overlaps;
use super::{Catalogue, Effect, Entry, Part, PlanFile, Problem, relations};
use crate::checking::critic;
use crate::recognition::{Recogniser, Settings, contained, reported, why_not};

/// A complete plan has a function of each of these kinds.
const EXPECTED: [(&str, &[Part]); 3] = [
    ("`variant_*` or `example_*`", &[Part::Variant, Part::Example]),
    ("`bug_*`", &[Part::Bug]),
    ("`unlike_*`", &[Part::Unlike, Part::Except]),
];

/// What was found of one file.
#[derive(Default)]
pub struct Verdict {
    pub problems: Vec<Problem>,
    /// How many of its functions were run against the library.
    pub examples: usize,
    /// The kinds of function that a complete plan has, and this one has not.
    pub lacks: Vec<&'static str>,
    pub lacks_compiler: bool,
    /// That it takes the place of a farther file, which may be meant.
    pub note: Option<Problem>,
}

pub struct Linter<'a> {
    catalogue: &'a Catalogue,
    overlaps: Overlaps<'a>,
}

impl<'a> Linter<'a> {
    pub fn new(catalogue: &'a Catalogue) -> Self {
        Self { catalogue, overlaps: Overlaps::new(catalogue) }
    }

    /// The problems of every file of a name.
    pub fn problems_of(&self, name: &str) -> Vec<Problem> {
        self.catalogue.namesakes(name).iter().flat_map(|it| self.lint(it).problems).collect()
    }

    /// A file that a nearer one replaces is held only to compiling.
    pub fn lint(&self, entry: &Entry) -> Verdict {
        let Self { catalogue, overlaps } = self;
        let mut verdict = Verdict { problems: catalogue.problems_in(entry), ..Verdict::default() };
        let (file, files) = (entry.file(), catalogue.files(entry.name()));
        let position = files.iter().position(|it| std::ptr::eq(&***it, entry));
        if position.is_some() || entry.breakage().is_some() {
            let compiler = compiler_errors(file);
            verdict.lacks_compiler = compiler.is_none();
            verdict.problems.extend(compiler.into_iter().flatten());
        }
        if let Some((id, position)) = catalogue.library.find(entry.name()).zip(position) {
            let projects: Vec<_> = files.iter().map(|it| Project::isolated(it.file().source.clone())).collect();
            let functions = |from: usize| projects[from..].iter().flat_map(|it| it.definitions(0)).map(|it| it.name);
            let (plan, replaced) = (&catalogue.library.plans[id], functions(position + 1).collect());
            let mut it =
                Inspection { catalogue, file, id, plan, own: entry.plan(), replaced, problems: &mut verdict.problems };
            it.relations();
            it.sentences();
            it.shapes();
            verdict.examples = it.functions(&projects[position]);
            if position + 1 == files.len() {
                let line = file.line_of_key("summary");
                let complaints = overlaps.complaints(id).into_iter();
                verdict.problems.extend(complaints.map(|it| file.problem(line, format!("`{}` {it}", file.name))));
                let has = |kinds: &[Part]| functions(0).any(|it| kinds.contains(&Part::of(&it)));
                verdict.lacks.extend(EXPECTED.iter().filter(|it| !has(it.1)).map(|it| it.0));
            }
            let farther = catalogue
                .namesakes(entry.name())
                .iter()
                .rfind(|it| it.layer < entry.layer && it.effect == Effect::Replaces);
            verdict.note = farther.filter(|_| position == 0).map(|it| {
                file.problem(1, format!("takes the place of {}; `extends = true` would add to it", it.path.display()))
            });
        }
        verdict.problems.sort();
        verdict.problems.dedup();
        verdict
    }
}

/// The work on one file.
struct Inspection<'a> {
    catalogue: &'a Catalogue,
    file: &'a PlanFile,
    id: PlanId,
    /// With all its extensions, and as this file alone has it.
    plan: &'a Plan,
    own: &'a Plan,
    /// The functions of nearer files, which take the place of this one's.
    replaced: Vec<plansight_model::Name>,
    problems: &'a mut Vec<Problem>,
}

impl Inspection<'_> {
    fn in_header(&mut self, key: &str, message: String) {
        self.problems.push(self.file.problem(self.file.line_of_key(key), message));
    }

    fn at(&mut self, offset: u32, message: String) {
        self.problems.push(self.file.problem(self.file.source.line(offset), message));
    }

    fn relations(&mut self) {
        let library = &self.catalogue.library;
        for (key, names) in [("uses", &self.own.header.uses), ("specialises", &self.own.header.specialises)] {
            for name in names.iter().filter(|name| self.catalogue.disabler(name).is_none()) {
                match self.catalogue.plan(name) {
                    Err(unknown) => self.in_header(key, format!("in `{key}`: {unknown}")),
                    Ok(other) if other == self.id || relations::builds_on(library, other, self.id) => {
                        self.in_header(
                            key,
                            format!("in `{key}`: `{name}` leads back to this plan, which makes a cycle"),
                        );
                    }
                    Ok(_) => {}
                }
            }
        }
    }

    fn sentences(&mut self) {
        for (index, form) in self.plan.forms.iter().enumerate() {
            let name = &form.function.name;
            let is_own = self.own.forms.iter().any(|it| it.function.name == *name) && !self.replaced.contains(name);
            if !is_own || self.plan.is_exception(index as u16) {
                continue;
            }
            let template = self.plan.template(index as u16);
            let place = if template == self.plan.header.summary { "the summary" } else { "its comment" };
            for role in template.split('{').skip(1).map(|piece| piece.split_once('}').map(|(role, _)| role)) {
                let message = match role {
                    Some(role) if has_role(form, role) || has_field(form, role) || role.starts_with(HOLE_PREFIX) => {
                        continue;
                    }
                    Some(role) => format!("`{name}` has no parameter or local `{role}`, which {place} names"),
                    None => format!("`{name}`: a `{{` in {place} is not closed"),
                };
                self.at(form.function.span.start, message);
            }
        }
        for bug in self.own.bugs.iter().filter(|bug| bug.comment.is_empty()) {
            let message = format!("`{}` needs a comment directly above it that says what is wrong", bug.function.name);
            self.at(bug.function.span.start, message);
        }
    }

    fn shapes(&mut self) {
        for role in self.own.header.shapes.keys() {
            if !self.plan.forms.iter().chain(&self.plan.bugs).any(|form| has_role(form, role)) {
                self.in_header("shapes", format!("in `shapes`: no form has a parameter `{role}`"));
            }
        }
    }

    /// Checks each function against what its name promises, and counts those that were run.
    fn functions(&mut self, project: &Project) -> usize {
        let settings = Settings { explain: true, ..Settings::default() };
        let recogniser = Recogniser::with(project, &self.catalogue.library, settings).joined_by(critic(self.catalogue));
        let definitions = project.definitions(0);
        let mut run = 0;
        for definition in &definitions {
            let part = Part::of(&definition.name);
            let complaint = match part {
                _ if self.replaced.contains(&definition.name) => None,
                Part::Helper => (!is_used(project, &definitions, definition)).then(|| {
                    "is never used; name it `plan`, or start its name with `variant_`, `example_`, `bug_` or `unlike_`".into()
                }),
                // A form has a parameter where the plan asks for a constant.
                Part::Plan | Part::Variant if self.needs_a_constant(definition) => None,
                _ => {
                    run += 1;
                    let complaint = || {
                        let (board, _) = recogniser.board(definition);
                        match part {
                            Part::Bug => self.unreported(definition, &board),
                            Part::Unlike | Part::Except => self.complaint(part, &board),
                            _ => self.complaint(part, &board).or_else(|| self.false_alarm(&board)),
                        }
                    };
                    contained(complaint).unwrap_or_else(Some)
                }
            };
            if let Some(complaint) = complaint {
                self.at(definition.span.start, format!("`{}` {complaint}", definition.name));
            }
        }
        run
    }

    fn needs_a_constant(&self, definition: &Definition) -> bool {
        let form = self.plan.forms.iter().find(|it| it.function.name == definition.name);
        form.is_some_and(|form| self.plan.header.constants.iter().any(|it| has_role(form, it)))
    }

    fn unreported(&self, bug: &Definition, board: &Board) -> Option<String> {
        let comment = &self.plan.bugs.iter().find(|it| it.function.name == bug.name)?.comment;
        let mut misses = board.all::<NearMiss>().map(|(_, miss)| miss);
        if misses.clone().any(|miss| miss.form.plan == self.id && miss.message == *comment) {
            return None;
        }
        Some(match misses.next() {
            Some(miss) => format!("is reported by `check` as {}, and not with its comment\n  {}", miss.name, miss.message),
            None => "is not reported by `check`\n  one small edit must mend it, and something must tell it from deliberate code".into(),
        })
    }

    fn false_alarm(&self, board: &Board) -> Option<String> {
        let (_, miss) = board.first::<NearMiss>()?;
        Some(format!("is reported by `check` as a faulty {}\n  {}: {}", miss.name, miss.message, miss.difference))
    }

    fn complaint(&self, part: Part, board: &Board) -> Option<String> {
        if let Some((_, unparsed)) = board.first::<Unparsed>() {
            return Some(format!("cannot be read: {}", unparsed.cause));
        }
        let reported = reported(board, &self.catalogue.library);
        let own = reported.iter().find(|found| found.instance.form.plan == self.id);
        let name = &self.plan.name;
        if matches!(part, Part::Unlike | Part::Except) {
            return own.map(|found| {
                let form = &self.plan.forms[usize::from(found.instance.form.form)].function.name;
                let proof = board.entry(found.id.any()).fact().describe(board);
                format!("is reported as {name}, and must not be\n  it matches `{form}`: {proof}")
            });
        }
        if own.is_some() {
            return None;
        }
        let mut message = format!("is not reported as {name}");
        if !reported.is_empty() {
            let others: Vec<_> = reported.iter().map(|found| found.instance.name.as_str()).collect();
            message += &format!(", but as {}", others.join(", "));
        }
        if let Some((_, Exempt(exception))) = board.all::<Exempt>().find(|(_, it)| it.0.form.plan == self.id) {
            let form = &self.plan.forms[usize::from(exception.form.form)].function.name;
            message += &format!("\n  `{form}` rules it out too; give that more of its code, or remove the plan");
        } else if board.all::<Instance>().any(|(_, instance)| instance.form.plan == self.id) {
            message += "\n  it matches, but only inside a helper, or where a plan that specialises it matches too";
        } else {
            why_not(board, self.plan).iter().for_each(|reason| message += &format!("\n  {reason}"));
        }
        Some(message)
    }
}

fn has_role(form: &Form, role: &str) -> bool {
    form.function.variables.iter().any(|variable| variable.name == role && variable.storage != Storage::Temporary)
}

fn has_field(form: &Form, role: &str) -> bool {
    form.function
        .expressions
        .iter()
        .any(|it| matches!(&it.kind, plansight_model::normal::ExprKind::Field(_, name) if name == role))
}

fn is_used(project: &Project, definitions: &[Definition], helper: &Definition) -> bool {
    let mut others = definitions.iter().filter(|it| it.key != helper.key).filter_map(|it| project.parse(it).ok());
    others.any(|parsed| {
        parsed
            .function
            .expressions
            .iter()
            .any(|it| matches!(&it.kind, ExprKind::Function(name) if *name == helper.name))
    })
}

/// What `cc` rejects in the file, or `None` where there is no `cc`.
fn compiler_errors(file: &PlanFile) -> Option<Vec<Problem>> {
    let run = || {
        // A built-in plan is not on disk.
        let mut text = tempfile::tempfile()?;
        text.write_all(&file.source.bytes)?;
        text.rewind()?;
        let mut cc = Command::new("cc");
        cc.args(["-fsyntax-only", "-Werror=implicit-function-declaration", "-x", "c", "-"]).env("LC_ALL", "C");
        cc.stdin(text).stdout(Stdio::null()).output()
    };
    let output = match run() {
        Ok(output) if output.status.success() => return Some(Vec::new()),
        Ok(output) => output,
        Err(error) if error.kind() == ErrorKind::NotFound => return None,
        Err(error) => return Some(vec![file.problem(1, format!("cannot run cc: {error}"))]),
    };
    let messages = String::from_utf8_lossy(&output.stderr);
    let errors: Vec<_> = (messages.lines())
        .filter_map(|line| {
            let (number, rest) = line.strip_prefix("<stdin>:")?.split_once(':')?;
            Some(file.problem(number.parse().ok()?, format!("cc: {}", rest.split_once("error: ")?.1)))
        })
        .collect();
    Some(if errors.is_empty() { vec![file.problem(1, format!("cc: {}", messages.trim()))] } else { errors })
}
