//! What crosses functions: a callee's plan, told in its caller's outline and in its caller's names.

use plansight_library::Library;
use plansight_model::Name;
use plansight_model::normal::StmtId;
use plansight_model::plan::FormId;
use plansight_model::source::{SourceFile, Span};
use plansight_model::syntax::{Definition, ExprKind};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Finished, Step, StepKind, wording};
use crate::plans::relations::builds_on;

/// A call as the source has it, whether or not the callee was inlined.
pub(super) struct Call {
    pub callee: Name,
    pub span: Span,
    arguments: Vec<Span>,
    /// The outermost statement that the source statement around it became.
    pub statement: Option<StmtId>,
    /// The position in the outline of the step that it is part of.
    pub within: Option<usize>,
}

/// The plan that a function as a whole carries out.
pub(super) struct Purpose {
    form: FormId,
    roles: Vec<(Name, String)>,
    parameters: Vec<Name>,
}

impl Purpose {
    /// The plan, if there is one, that has all of the function's loops and most of its work, alone or with plans that
    /// it builds on.
    pub fn of(finished: Finished) -> Option<Self> {
        let Finished { function, library, reported, .. } = finished;
        let telling = reported.iter().filter(|it| it.parent.is_none() && !library.plans[it.plan()].header.trivial);
        let chief = telling.clone().reduce(|chief, other| {
            let is_larger = other.instance.statements.len() > chief.instance.statements.len();
            let is_part = builds_on(library, chief.plan(), other.plan());
            if builds_on(library, other.plan(), chief.plan()) || (is_larger && !is_part) { other } else { chief }
        })?;
        let parts = telling.filter(|it| it.id == chief.id || builds_on(library, chief.plan(), it.plan()));
        let covered: FxHashSet<_> = parts.flat_map(|it| &it.instance.statements).collect();
        let work = function.statements.indices().filter(|&it| !function.statements[it].inlined && function.is_work(it));
        let (inside, outside): (Vec<_>, Vec<_>) = work.partition(|it| covered.contains(it));
        (inside.len() > outside.len() && !outside.iter().any(|&it| function.is_loop(it))).then(|| Self {
            form: chief.instance.form,
            roles: chief.instance.roles.clone(),
            parameters: function.parameters.iter().map(|&var| function.variables[var].name.clone()).collect(),
        })
    }

    fn sentence(&self, call: &Call, file: &SourceFile, library: &Library) -> String {
        let argument = |name: &str| {
            let position = self.parameters.iter().position(|parameter| parameter == name)?;
            Some(wording::excerpt(file, *call.arguments.get(position)?))
        };
        let roles: Vec<_> = self.roles.iter().map(|(role, code)| (role.clone(), substituted(code, argument))).collect();
        let sentence = library.plans[self.form.plan].sentence(self.form.form, &roles);
        let mut letters = sentence.chars();
        let initial: String = letters.next().into_iter().flat_map(char::to_lowercase).collect();
        format!("Calls `{}`, which {initial}{}", call.callee, letters.as_str())
    }
}

/// A piece of the callee's code, with the caller's arguments in place of the parameters.
fn substituted(code: &str, argument: impl Fn(&str) -> Option<String>) -> String {
    if let Some(whole) = argument(code) {
        return whole;
    }
    if let Some(place) = code.strip_prefix('*').and_then(&argument).as_deref().and_then(|it| it.strip_prefix('&')) {
        return place.into();
    }
    let is_in_name = |c: char| c.is_alphanumeric() || c == '_';
    let mut text = String::new();
    for piece in code.split_inclusive(|c| !is_in_name(c)) {
        let name = piece.trim_end_matches(|c| !is_in_name(c));
        let is_field = text.ends_with('.') || text.ends_with("->");
        match argument(name).filter(|_| !is_field) {
            Some(simple) if simple.chars().all(is_in_name) => text += &simple,
            Some(compound) => text += &format!("({compound})"),
            None => text += name,
        }
        text += &piece[name.len()..];
    }
    text
}

/// The function's calls by name, in order.
pub(super) fn calls(finished: Finished) -> Vec<Call> {
    let Finished { syntax, function, .. } = finished;
    let mut starts: Vec<_> = function.statements.iter_enumerated().map(|(id, it)| (it.span.start, id)).collect();
    starts.sort_unstable();
    starts.dedup_by_key(|&mut (start, _)| start);

    let mut calls = Vec::new();
    for expression in &syntax.expressions {
        if let ExprKind::Call { callee, arguments } = &expression.kind
            && let ExprKind::Function(callee) = &syntax.expressions[*callee].kind
        {
            let statement = starts[..starts.partition_point(|&(start, _)| start <= expression.span.start)].last();
            let arguments = arguments.iter().map(|&argument| syntax.expressions[argument].span);
            calls.push(Call {
                callee: callee.clone(),
                span: expression.span,
                // What a macro passes has no text of its own.
                arguments: arguments.take_while(|&span| span != expression.span).collect(),
                statement: statement.map(|&(_, statement)| statement),
                within: None,
            });
        }
    }
    calls.sort_by_key(|call| call.span);
    calls
}

/// Finds the definition that a call means, where the project leaves no doubt.
pub(super) struct Names<'a> {
    all: &'a [Definition],
    in_file: FxHashMap<(u32, &'a str), usize>,
    /// `None` for a name that several files export.
    exported: FxHashMap<&'a str, Option<usize>>,
}

impl<'a> Names<'a> {
    pub fn new(all: &'a [Definition]) -> Self {
        let mut names = Self { all, in_file: FxHashMap::default(), exported: FxHashMap::default() };
        for (index, definition) in all.iter().enumerate() {
            names.in_file.entry((definition.key.0, &definition.name)).or_insert(index);
            if is_exported(definition) {
                names.exported.entry(&definition.name).and_modify(|only| *only = None).or_insert(Some(index));
            }
        }
        names
    }

    /// A function's call to itself tells nothing new, and has no answer.
    pub fn resolve(&self, caller: usize, callee: &str) -> Option<usize> {
        let caller = Some(&self.all[caller]).filter(|caller| caller.name != callee)?;
        self.in_file.get(&(caller.key.0, callee)).copied().or_else(|| *self.exported.get(callee)?)
    }
}

/// Other files can call it: it is in a header, or it is not `static`.
fn is_exported(definition: &Definition) -> bool {
    let text = &definition.file.bytes[definition.span.range()];
    let specifiers = text.split(|&byte| byte == b'(').next().unwrap_or_default();
    definition.file.path.extension().is_some_and(|extension| extension == "h")
        || !specifiers.split(u8::is_ascii_whitespace).any(|word| word == b"static")
}

/// Adds a step for each function with a known purpose that a step, or the top level, calls.
pub(super) fn add_steps<'a>(
    outline: &mut Vec<Step>,
    calls: &[Call],
    file: &SourceFile,
    library: &Library,
    purpose_of: impl Fn(&Call) -> Option<&'a Purpose>,
) {
    // The steps still to be placed under each step, the last first.
    let mut waiting = FxHashMap::<Option<usize>, Vec<Step>>::default();
    let mut told = FxHashSet::default();
    for (call, purpose) in calls.iter().filter_map(|call| Some((call, purpose_of(call)?))) {
        if told.insert((call.within, &call.callee)) {
            let (line, end_line) = file.lines(call.span).into_inner();
            waiting.entry(call.within).or_default().push(Step {
                kind: StepKind::Call,
                depth: call.within.map_or(0, |step| outline[step].depth + 1),
                line,
                end_line,
                sentence: purpose.sentence(call, file, library),
                plan: Some(library.plans[purpose.form.plan].name.clone()),
                libc: None,
                reasons: Vec::new(),
            });
        }
    }
    if waiting.is_empty() {
        return;
    }
    waiting.values_mut().for_each(|steps| steps.reverse());

    // One list for each open step: a call goes before the first of its siblings that starts below it.
    let mut open = vec![waiting.remove(&None).unwrap_or_default()];
    for (position, step) in std::mem::take(outline).into_iter().enumerate() {
        outline.extend(open.drain(step.depth + 1..).rev().flat_map(|calls| calls.into_iter().rev()));
        while let Some(call) = open[step.depth].pop_if(|call| call.line < step.line) {
            outline.push(call);
        }
        open.push(waiting.remove(&Some(position)).unwrap_or_default());
        outline.push(step);
    }
    outline.extend(open.into_iter().rev().flat_map(|calls| calls.into_iter().rev()));
}
