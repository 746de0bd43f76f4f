//! Compiles a plan file, by running the same sources over its functions as over a user's.

use plansight_blackboard::{Board, Budget, Scheduler};
use plansight_model::normal;
use plansight_model::plan::{Form, Header, Plan};
use plansight_model::syntax::{Definition, Parsed, Unparsed};
use plansight_model::values::Values;
use plansight_normaliser::Normaliser;
use plansight_parser::{Parser, Project};

use super::{Effect, Part, PlanFile, Problem, header};
use crate::recognition::contained;

/// Each form is tried on each chunk, and lint holds each function against all of them.
const MOST_FUNCTIONS: usize = 200;

pub fn compile(file: &PlanFile) -> Result<(Effect, Plan), Problem> {
    let (effect, header) = header::read(file)?;
    let project = Project::isolated(file.source.clone());
    let mut definitions = project.definitions(0);
    if let Some(extra) = definitions.get(MOST_FUNCTIONS) {
        let message = format!("more functions than the limit of {MOST_FUNCTIONS}; make several plans of it");
        return Err(file.problem(file.source.line(extra.span.start), message));
    }
    definitions.sort_by_key(|definition| Part::of(&definition.name));
    if effect == Effect::Replaces && definitions.first().is_none_or(|first| Part::of(&first.name) != Part::Plan) {
        return Err(file.problem(1, "no function is named `plan`; write the plan's usual form under that name"));
    }

    let scheduler = Scheduler::default().with(Parser::new(&project)).with(Normaliser);
    let mut plan = Plan { name: file.name.clone(), header, forms: Vec::new(), bugs: Vec::new() };
    for definition in &definitions {
        let forms = match Part::of(&definition.name) {
            Part::Plan | Part::Variant | Part::Except => &mut plan.forms,
            Part::Bug => &mut plan.bugs,
            Part::Example | Part::Unlike | Part::Helper => continue,
        };
        let crashed = |cause| file.problem(file.source.line(definition.span.start), cause);
        forms.push(contained(|| form(file, &plan.header, &scheduler, definition)).map_err(crashed)??);
    }
    Ok((effect, plan))
}

fn form(file: &PlanFile, header: &Header, scheduler: &Scheduler, definition: &Definition) -> Result<Form, Problem> {
    let mut board = Board::default();
    board.give(definition.clone());
    scheduler.run(&mut board, Budget::UNLIMITED);

    let unreadable = |offset, cause: &str| {
        file.problem(file.source.line(offset), format!("`{}` cannot be read: {cause}", definition.name))
    };
    if let Some(skipped) = board.first::<Parsed>().and_then(|(_, parsed)| parsed.function.skipped.first()) {
        return Err(unreadable(skipped.start, "this is not valid C"));
    }
    let (Some((_, function)), Some((_, values))) = (board.first::<normal::Function>(), board.first::<Values>()) else {
        let cause = board.first::<Unparsed>().map_or("it has no normal form", |(_, unparsed)| &unparsed.cause);
        return Err(unreadable(definition.span.start, cause));
    };
    Ok(Form {
        comment: file.comment_above(definition.span),
        signature: plansight_signatures::of_plan(&file.name, header, function, values, &file.source.bytes),
        function: function.clone(),
        values: values.clone(),
    })
}
