//! Recognition: one board a function, in parallel, each turned into owned results and dropped.

mod apart;
mod callees;
mod explanation;
mod loops;
mod outline;
mod parts;
mod recogniser;
mod results;
mod selection;
mod wording;

use std::panic::{AssertUnwindSafe, catch_unwind};

use plansight_blackboard::{Board, Stop};
use plansight_library::Library;
use plansight_model::normal;
use plansight_model::plan::PlanId;
use plansight_model::recognition::{Candidates, Signed};
use plansight_model::source::SourceFile;
use plansight_model::syntax::{self, Definition, Parsed, Unparsed};
use plansight_parser::Project;
use rayon::prelude::*;

pub use apart::Apart;
pub use explanation::why_not;
pub use parts::{Part, merge};
pub use recogniser::{Recogniser, Settings, budget, settled, team};
pub use results::{FoundPlan, Function, Recognition, Step, StepKind, Summary, Unread, players};
pub use selection::{Reported, reported};
pub use wording::excerpt;

use crate::Sources;
use callees::{Call, Purpose};

/// What is wanted of each function, beyond its plans and its outline.
#[derive(Clone, Copy, Debug, Default, Hash)]
pub struct Request {
    pub settings: Settings,
    /// Keep each board's trace.
    pub trace: bool,
    /// Outline the small steps too.
    pub every_step: bool,
    /// The plan that is being looked for. It is outlined even if it is trivial, and its absence is explained.
    pub sought: Option<PlanId>,
}

/// A finished board, with the facts that every reader of it needs.
#[derive(Clone, Copy)]
struct Finished<'a> {
    board: &'a Board,
    library: &'a Library,
    file: &'a SourceFile,
    syntax: &'a syntax::Function,
    function: &'a normal::Function,
    reported: &'a [Reported<'a>],
}

/// What is kept of a board.
struct Kept {
    function: Function,
    calls: Vec<Call>,
    purpose: Option<Purpose>,
}

enum Failure {
    Unparsed(String),
    Crashed(String),
}

/// Every function of the files that a project was made of, ordered by file and line.
pub fn definitions(project: &Project, sources: &Sources) -> Vec<Definition> {
    (0..sources.files.len()).flat_map(|file| project.definitions(file)).collect()
}

/// Recognises the `chosen` functions. `all` are those of the whole project, which they may call. `done` is called
/// once for each chosen function.
pub fn recognise(
    project: &Project,
    library: &Library,
    all: &[Definition],
    chosen: &[usize],
    request: Request,
    done: impl Fn() + Sync,
) -> Recognition {
    let recogniser = Recogniser::with(project, library, request.settings);
    let run = |index: usize| {
        let definition = &all[index];
        contained(|| {
            let (board, stop) = recogniser.board(definition);
            keep(definition, &board, stop, library, request)
        })
        .unwrap_or_else(|cause| Err(Failure::Crashed(cause)))
    };
    let first_round: Vec<_> = chosen.par_iter().map(|&index| run(index)).inspect(|_| done()).collect();

    let mut recognition = Recognition::default();
    let mut callers = Vec::new();
    let mut purposes: Vec<Option<Option<Purpose>>> = all.iter().map(|_| None).collect();
    for (&index, result) in chosen.iter().zip(first_round) {
        let mut purpose = None;
        match result {
            Ok(kept) => {
                recognition.functions.push(kept.function);
                callers.push((index, kept.calls));
                purpose = kept.purpose;
            }
            Err(Failure::Unparsed(cause)) => recognition.unparsed.push(Unread::new(&all[index], cause)),
            Err(Failure::Crashed(cause)) => recognition.crashed.push(Unread::new(&all[index], cause)),
        }
        purposes[index] = Some(purpose);
    }

    // The second round is for callees that were not chosen.
    let names = callees::Names::new(all);
    let mut wanted: Vec<_> = (callers.iter())
        .flat_map(|(caller, calls)| calls.iter().filter_map(|call| names.resolve(*caller, &call.callee)))
        .filter(|&callee| purposes[callee].is_none())
        .collect();
    wanted.sort_unstable();
    wanted.dedup();
    let second_round: Vec<_> = wanted.par_iter().map(|&index| run(index).ok().and_then(|kept| kept.purpose)).collect();
    wanted.into_iter().zip(second_round).for_each(|(index, purpose)| purposes[index] = Some(purpose));

    recognition.functions.par_iter_mut().zip(callers).for_each(|(function, (caller, calls))| {
        let purpose_of = |call: &Call| purposes[names.resolve(caller, &call.callee)?].as_ref()?.as_ref();
        callees::add_steps(&mut function.outline, &calls, &all[caller].file, library, purpose_of);
    });
    recognition.summary = Summary::of(&recognition, library);
    recognition
}

/// Runs work on one function, so that a fault of plansight's own there does not stop the others.
pub fn contained<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        format!("met a fault in plansight itself, which please report: {}", message.unwrap_or("a panic"))
    })
}

/// Why a finished board has no normal form.
pub fn why_unread(board: &Board) -> String {
    board.first::<Unparsed>().map_or("it is too large for its budget", |(_, it)| &it.cause).into()
}

fn keep(
    definition: &Definition,
    board: &Board,
    stop: Stop,
    library: &Library,
    request: Request,
) -> Result<Kept, Failure> {
    let (Some((_, parsed)), Some((_, function))) = (board.first::<Parsed>(), board.first::<normal::Function>()) else {
        return Err(Failure::Unparsed(why_unread(board)));
    };
    let file = &*definition.file;
    let reported = &reported(board, library);
    let finished = Finished { board, library, file, syntax: &parsed.function, function, reported };
    let loops = loops::tally(finished);
    let (outline, calls) = outline::outline(finished, request);
    let sought = request.sought.filter(|_| request.settings.explain);
    let absent = sought.filter(|&plan| reported.iter().all(|found| !found.is(plan, library)));
    let (chunks_queried, plans_tried) = effort(board);
    let function = Function {
        file: file.path.display().to_string(),
        name: definition.name.clone(),
        line: *file.lines(definition.span).start(),
        end_line: *file.lines(definition.span).end(),
        plans: reported.iter().map(|found| FoundPlan::new(finished, found)).collect(),
        outline,
        loops: loops.total,
        unexplained_loops: loops.unexplained,
        skipped_lines: parsed.function.skipped.iter().map(|span| file.line(span.start)).collect(),
        partial: stop != Stop::Settled,
        why_not: absent.map(|plan| why_not(board, &library.plans[plan])).unwrap_or_default(),
        trace: request.trace.then(|| board.trace()),
        chunks_queried,
        plans_tried,
    };
    Ok(Kept { function, calls, purpose: Purpose::of(finished) })
}

/// How many chunks were put to retrieval, and how many pairs of a chunk and a plan it sent on to the matcher.
fn effort(board: &Board) -> (usize, usize) {
    fn distinct<T: Ord>(items: impl Iterator<Item = T>) -> usize {
        let mut items: Vec<_> = items.collect();
        items.sort_unstable();
        items.dedup();
        items.len()
    }
    let pairs = (board.all::<Candidates>())
        .flat_map(|(_, candidates)| candidates.forms.iter().map(|it| (candidates.chunk.any(), it.form.plan)));
    (distinct(board.all::<Signed>().map(|(_, signed)| signed.chunk.any())), distinct(pairs))
}
